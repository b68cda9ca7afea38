//! `cairn check`: the `checker` binary as a subcommand.

use cairn_checker::cli::{self, Checked, Failure};
use cairn_problem::Diagnostic;
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::Outcome;

/// Compare an output with an answer
///
/// Needs no problem.toml and reads none: the flags say how to compare.
#[derive(clap::Args)]
#[command(
    override_usage = "cairn check [OPTIONS] [INPUT] OUTPUT ANSWER",
    after_help = cli::EXAMPLES.replace("{command}", "cairn check")
)]
pub struct Args {
    #[command(flatten)]
    checker: cli::Args,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() {
        let message = "`cairn check` compares two files, so it cannot take --all or --shard";
        return Err(Diagnostic::usage(message));
    }
    let report = cli::run(&args.checker);
    let reply = report.reply();
    let json = match &report.result {
        Ok(checked) => document(checked),
        Err(_) if !app.json() => Value::Null,
        Err(Failure::Usage(why) | Failure::Output(why)) => return Err(Diagnostic::usage(why)),
        Err(Failure::Jury(why)) => return Err(Diagnostic::judge(why)),
    };
    Ok(Outcome::foreign(
        reply.stdout.to_owned(),
        reply.stderr,
        reply.status,
        json,
    ))
}

fn document(checked: &Checked) -> Value {
    let mismatch = checked.outcome.mismatch.as_ref();
    let position = mismatch.and_then(|mismatch| mismatch.position());
    let largest_error = checked.outcome.largest_error;
    json!({
        "verdict": if mismatch.is_none() { "AC" } else { "WA" },
        "message": mismatch.map(ToString::to_string),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
        "diff": position.and(mismatch).map(|mismatch| mismatch.diff()),
        "largest_error": largest_error.map(|error| {
            json!({ "absolute": error.absolute(), "relative": error.relative() })
        }),
        "notes": checked.notes,
    })
}
