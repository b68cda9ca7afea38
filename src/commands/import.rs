//! `cairn import`.

use std::path::PathBuf;
use std::time::Duration;

use cairn_package::import::import;
use cairn_problem::{Diagnostic, parse_time};
use serde_json::json;

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, count, style};

/// Make a problem from a Kattis, DOMjudge, Polygon or CMS package
///
/// The tests, groups, limits, validators, checker, interactor and solutions are taken over, so that
/// `cairn judge` works at once. What is left out is listed. The validators are tried on the tests,
/// and if the package states no time limit, its accepted solutions are run to derive one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn import different.zip -o different
  cairn import ~/contest/guess -o problems/guess --time 2s")]
pub struct Args {
    /// The package: a folder or a zip
    #[arg(value_name = "PATH")]
    package: PathBuf,

    /// The new problem's folder, which must not exist or be empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The time limit, in place of the package's
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() {
        let message = "this imports one package, so it cannot take --all or --shard";
        return Err(Diagnostic::usage(message));
    }
    let (pool, progress) = (app.pool()?, app.progress());
    let imported = import(&args.package, &args.output, args.time, pool, &progress)?;

    let shown = args.output.display().to_string();
    let mut sizes = vec![count(imported.tests, "test")];
    sizes.extend((imported.subtasks > 0).then(|| count(imported.subtasks, "subtask")));
    sizes.push(count(imported.solutions, "solution"));
    let text = format!(
        "{} {shown}: {:?} (from {}, {})\n{}",
        style::good("wrote"),
        imported.name,
        imported.format,
        sizes.join(", "),
        render::bullets("notes:", &imported.notes),
    );
    let json = json!({
        "format": imported.format,
        "output": shown,
        "name": imported.name,
        "tests": imported.tests,
        "subtasks": imported.subtasks,
        "solutions": imported.solutions,
        "notes": imported.notes,
    });
    Ok(Outcome::new(Status::Ok, text, json))
}
