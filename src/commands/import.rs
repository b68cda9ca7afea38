//! `cairn import`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_judge::{Judge, JudgeOptions, Pool, Runner, Solution};
use cairn_package::import::{Examiner, import};
use cairn_problem::{Diagnostic, Expected, Problem, parse_time};
use cairn_testset::build::Options;
use cairn_toolchain::{Languages, Reach, Sources};
use serde_json::json;

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, count, style};

/// Make a problem from a Kattis, DOMjudge or Polygon package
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
    let languages = Languages::configured(&Default::default()).map_err(Diagnostic::usage)?;
    let machine = Machine {
        app,
        pool: app.pool()?,
        languages,
    };
    let imported = import(&args.package, &args.output, args.time, &machine)?;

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

struct Machine<'a> {
    app: &'a App<'a>,
    pool: &'a Pool,
    languages: Languages,
}

impl Examiner for Machine<'_> {
    fn obstacle(&self, program: &Path) -> Option<String> {
        match Sources::of(program, &self.languages, &Reach::own_folder(None)) {
            Ok(sources) => Some(self.pool.tool(sources.language()).err()?.message),
            Err(error) => Some(error.message.replace(&*program.to_string_lossy(), "it")),
        }
    }

    fn build(&self, problem: &Problem) -> Result<(), Diagnostic> {
        self.app.build_with(problem, Options::default()).map(drop)
    }

    fn slowest_accepted(&self, problem: &Problem) -> Result<Option<Duration>, Diagnostic> {
        let mut accepted = problem.submissions()?;
        accepted.retain(|solution| solution.expected == Expected::Accepted);
        let solutions: Vec<_> = accepted.iter().map(Solution::from).collect();
        let built = self.app.build_with(problem, Options::default())?;
        let (runner, options) = (Runner::new(problem, self.pool)?, JudgeOptions::default());
        let judge = Judge::new(&runner)?;
        let reports = judge.solutions(&solutions, &built.tests, &options, &self.app.progress())?;
        let passed = reports.iter().filter(|it| it.verdict.is_accepted());
        Ok(passed.filter_map(|it| Some(it.slowest()?.1.cpu)).max())
    }
}
