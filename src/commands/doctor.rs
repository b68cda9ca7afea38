//! `cairn doctor`: the toolchains found, and the isolation in force.

use std::sync::Arc;

use cairn_judge::{Pool, Runner};
use cairn_problem::Diagnostic;
use cairn_sandbox::Protection;
use cairn_toolchain::{Language, Languages, Tool};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{Align, Table, style};

/// Show the compilers that were found, and the isolation in force
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn doctor
  cairn doctor --isolation limits   as on a kernel without Landlock and seccomp")]
pub struct Args {}

type Found<'a> = (&'a Language, Result<Arc<Tool>, Diagnostic>);

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let pool = app.pool()?;
    let protection = pool.protection()?;
    // The doctor is also called when problem.toml is broken.
    let problem = app.problem_if_any().ok().flatten();
    let runner = problem
        .as_ref()
        .map_or_else(|| Runner::bare(pool), |it| Runner::new(it, pool))?;
    let languages: Vec<_> = runner
        .languages()
        .iter()
        .filter(|it| !it.extensions.is_empty())
        .collect();
    let found = pool.map(&languages, |language| (&***language, pool.tool(language)));

    let mut text = format!(
        "{}\n{}",
        toolchains(&found, app.width()),
        isolation(pool, protection)
    );
    if let Some(file) = Languages::user_file() {
        text += &style::dim(format!(
            "\nLanguages can be changed and added in {}",
            file.display()
        ));
        text += "\n";
    }
    let prevents = protection.promises().map(|it| (it.name, it.is_kept));
    let document = json!({
        "languages": Value::from_iter(found.iter().map(language_json)),
        "isolation": {
            "level": pool.isolation().to_string(),
            "landlock_abi": protection.landlock,
            "seccomp": protection.seccomp,
            "enforced": Value::from_iter(prevents),
        },
    });
    Ok(Outcome::new(Status::Ok, text, document))
}

fn toolchains(found: &[Found], width: usize) -> String {
    let header = ["language", "files", "tool"];
    let mut table = Table::new(&[Align::Left]).header(header).within(width);
    for (language, tool) in found {
        let mut state = match tool {
            Ok(tool) => format!("{}  {}", tool.path.display(), style::dim(&tool.version)),
            Err(error) => style::warn(&error.message),
        };
        if tool.is_ok() && !language.tested {
            state += &style::warn("  (untested)");
        }
        table.row([
            language.id.clone(),
            format!(".{}", language.extensions.join(" .")),
            state,
        ]);
    }
    table.to_string()
}

fn isolation(pool: &Pool, protection: Protection) -> String {
    let landlock = protection.landlock.map_or("no Landlock".to_owned(), |abi| {
        format!("Landlock ABI {abi}")
    });
    let seccomp = match (protection.seccomp, protection.supervised) {
        (true, true) => "seccomp",
        (true, false) => "seccomp without notifications",
        (false, _) => "no seccomp",
    };
    let mut table = Table::new(&[Align::Left]);
    table.row([
        "  pass the time, memory or output limit".to_owned(),
        style::good("prevented"),
    ]);
    for promise in protection.promises() {
        let state = if promise.is_kept {
            style::good("prevented")
        } else {
            style::bad("possible")
        };
        table.row([format!("  {}", promise.deed), state]);
    }
    format!(
        "Isolation {} ({landlock}, {seccomp}). A program's attempt to\n{table}",
        pool.isolation()
    )
}

fn language_json((language, tool): &Found) -> Value {
    let found = tool.as_ref().ok();
    json!({
        "id": language.id,
        "name": language.name,
        "extensions": language.extensions,
        "tested": language.tested,
        "found": found.is_some(),
        "path": found.map(|tool| tool.path.to_string_lossy()),
        "version": found.map(|tool| &tool.version),
        "error": tool.as_ref().err().map(|error| &error.message),
    })
}
