//! `cairn check`: the `checker` binary as a subcommand.

use std::path::{Path, PathBuf};

use cairn_checker::Comparison;
use cairn_checker::cli::{self, Checked, Failure};
use cairn_judge::{Data, Judge, Runner, Verdict};
use cairn_problem::{Checker, Diagnostic, Problem, caps, read_input_file, read_up_to};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};

/// Compare an output with an answer
///
/// Needs no problem.toml: the flags say how to compare, unless --problem is given.
#[derive(clap::Args)]
#[command(
    override_usage = "cairn check [OPTIONS] [INPUT] OUTPUT ANSWER",
    after_help = cli::EXAMPLES.replace("{command}", "cairn check")
)]
pub struct Args {
    #[command(flatten)]
    checker: cli::Args,
    /// Decide as [checker] in problem.toml says; a checker program needs INPUT
    #[arg(long)]
    problem: bool,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() {
        let message = "`cairn check` compares two files, so it cannot take --all or --shard";
        return Err(Diagnostic::usage(message));
    }
    let mut base = None;
    if args.problem {
        let problem = app.problem()?;
        match &problem.checker {
            _ if !problem.task.has_plain_output() => {
                return Err(Diagnostic::usage(
                    "this problem's solutions have no one output to check",
                )
                .help("`cairn run` judges one dialogue"));
            }
            Checker::Compare(comparison) => base = Some(*comparison),
            Checker::Program(_) => return ask_program(&args.checker, &problem, app),
        }
    }
    let mut report = cli::run_over(&args.checker, base);
    if let (Ok(checked), false) = (&mut report.result, args.problem) {
        checked.notes.extend(unused_checker(&args.checker, app));
    }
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

/// Another protocol's caller is a judge, which has its own idea of the problem.
fn unused_checker(args: &cli::Args, app: &App) -> Option<String> {
    args.testlib_files()?;
    let problem = app.problem_if_any().ok()??;
    let differs = match &problem.checker {
        Checker::Compare(own) => *own != Comparison::default() && !args.has_rules(),
        Checker::Program(_) => problem.task.has_plain_output(),
    };
    differs.then(|| "the [checker] of problem.toml was not used; --problem uses it".to_owned())
}

fn ask_program(args: &cli::Args, problem: &Problem, app: &App) -> Result<Outcome, Diagnostic> {
    if args.has_rules() {
        return Err(
            Diagnostic::usage("the problem's checker program does its own comparing")
                .help("leave out --problem, or the flags that say how to compare"),
        );
    }
    let Some([input, output, answer]) = args.testlib_files() else {
        return Err(Diagnostic::usage(
            "the problem's checker program needs INPUT OUTPUT ANSWER, and no --protocol",
        ));
    };
    let path = |file: &PathBuf| {
        if file == Path::new("-") {
            "/dev/stdin".into()
        } else {
            file.clone()
        }
    };
    let input = read_up_to(&path(input), caps::TEST_MIB)?;
    let (output, answer) = (
        read_input_file(&path(output))?,
        read_input_file(&path(answer))?,
    );
    let runner = Runner::new(problem, app.pool()?)?;
    let check = Judge::new(&runner)?.check(Data::Bytes(&input), &output, Data::Bytes(&answer))?;
    let (word, status) = match (check.verdict, check.points) {
        (Verdict::JudgeError, _) if check.diff.is_empty() => {
            return Err(Diagnostic::judge(check.message));
        }
        (Verdict::JudgeError, _) => return Err(Diagnostic::judge(check.message).note(check.diff)),
        (Verdict::Accepted, Some(points)) => (format!("points {points}"), Status::Ok),
        (Verdict::Accepted, None) if check.score < 1.0 => {
            (format!("points {}", check.score), Status::Subject)
        }
        (Verdict::Accepted, None) => ("ok".to_owned(), Status::Ok),
        _ => ("wrong answer".to_owned(), Status::Subject),
    };
    let json = json!({
        "verdict": check.verdict,
        "message": check.message,
        "score": check.score,
        "points": check.points,
        "line": null,
        "column": null,
        "diff": null,
        "largest_error": null,
        "notes": [],
    });
    let said = format!("{word} {}", check.message);
    Ok(Outcome::foreign(String::new(), said, status as u8, json))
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
