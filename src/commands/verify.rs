//! `cairn verify`: the gate before a contest and in CI.

use cairn_problem::{Diagnostic, Problem};
use cairn_testset::verify::{Examined, Finding, Severity, Step, verify};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, Align, Table, count, style};

/// Check the lock, the tests, the jury's programs and every solution
///
/// The gate before a contest and in CI. Every finding has a stable name; `allow` under [verify] in
/// problem.toml silences a warning by that name. problem.lock is never rewritten.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cairn verify\n  cairn verify --all --shard 2/4")]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|problem| {
        let steps = verify(problem, app.pool()?, &app.progress())?;
        warn(app, problem, &steps);
        Ok(outcome(&steps))
    })
}

fn findings(steps: &[Step], severity: Severity) -> impl Iterator<Item = &Diagnostic> {
    let all = steps.iter().flat_map(|step| &step.findings);
    all.filter(move |it| it.severity == severity)
        .map(|it| &it.diagnostic)
}

fn warn(app: &App, problem: &Problem, steps: &[Step]) {
    for warning in findings(steps, Severity::Warning) {
        if app.all() {
            app.warn(&warning.clone().within(&problem.slug()));
        } else {
            app.warn(warning);
        }
    }
}

fn outcome(steps: &[Step]) -> Outcome {
    let errors: Vec<_> = findings(steps, Severity::Error).cloned().collect();
    let status = errors.iter().map(|error| Status::from(error.fault)).max();
    let mut table = Table::new(&[Align::Left]);
    for step in steps {
        let (word, detail) = match severity(step) {
            None => (style::good("ok"), success(step.examined)),
            Some(Severity::Warning) => (
                style::warn("warning"),
                names(step.findings.iter().map(|it| &it.diagnostic)),
            ),
            Some(Severity::Error) => (
                style::bad("failed"),
                names(step.findings.iter().map(|it| &it.diagnostic)),
            ),
        };
        table.row([topic(step.examined), &word, &detail]);
    }
    let all_findings = steps
        .iter()
        .flat_map(|step| step.findings.iter().map(|it| finding_json(step, it)));
    let json = json!({
        "steps": steps.iter().map(step_json).collect::<Value>(),
        "findings": all_findings.collect::<Value>(),
    });
    let summary = if errors.is_empty() {
        summary(steps)
    } else {
        names(&errors)
    };
    Outcome::new(status.unwrap_or(Status::Ok), table.to_string(), json)
        .summary(summary)
        .errors(errors)
}

fn severity(step: &Step) -> Option<Severity> {
    step.findings.iter().map(|finding| finding.severity).max()
}

fn names<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut names: Vec<_> = findings.into_iter().filter_map(|it| it.name).collect();
    names.dedup();
    names.join(", ")
}

fn topic(examined: Examined) -> &'static str {
    match examined {
        Examined::NoTests | Examined::Tests { .. } => "tests",
        Examined::Lock => "lock",
        Examined::Validator { .. } => "validator",
        Examined::Checker { .. } => "checker",
        Examined::Interactor { .. } => "interactor",
        Examined::Checks { .. } => "checks",
        Examined::Solutions { .. } => "solutions",
        Examined::Time { .. } => "time",
    }
}

/// Says what was tried, not that all of it held: a finding may have been silenced.
fn success(examined: Examined) -> String {
    match examined {
        Examined::NoTests => String::new(),
        Examined::Tests {
            total,
            samples,
            is_validated,
        } => format!(
            "{}, {} among them",
            count(
                total,
                if is_validated {
                    "valid input"
                } else {
                    "unvalidated input"
                }
            ),
            count(samples, "sample")
        ),
        Examined::Lock => "every input and answer is as recorded".to_owned(),
        Examined::Validator {
            corrupted_inputs,
            broken_constraints,
            constraints,
        } => {
            let tried = format!("tried on {}", count(corrupted_inputs, "corrupted input"));
            match constraints {
                0 => tried,
                _ => format!(
                    "{tried}, which break {broken_constraints} of {}",
                    count(constraints, "constraint")
                ),
            }
        }
        Examined::Checker {
            answers,
            bad_outputs,
        } => format!(
            "tried on {} and {}",
            count(answers, "answer"),
            count(bad_outputs, "bad output")
        ),
        Examined::Interactor {
            dialogues,
            transcripts,
        } => {
            let tried = format!("tried in {}", count(dialogues, "bad dialogue"));
            match transcripts {
                0 => tried,
                _ => format!("{tried}; {} replayed", count(transcripts, "transcript")),
            }
        }
        Examined::Checks { total } => format!("{total} run, as expected"),
        Examined::Solutions { total, wrong: 0 } => {
            format!("{total} judged, as expected; no wrong one tried the tests")
        }
        Examined::Solutions { total, .. } => format!("{total} judged, as expected"),
        Examined::Time {
            slowest,
            limit,
            has_slow_solution,
        } => format!(
            "the slowest accepted run takes {} of {}{}",
            render::duration(slowest),
            render::duration(limit),
            if has_slow_solution {
                ""
            } else {
                "; no slow one tried"
            }
        ),
    }
}

/// A passing problem's line under `--all`.
fn summary(steps: &[Step]) -> String {
    let figure = |step: &Step| match step.examined {
        Examined::Tests { total, .. } => Some(count(total, "test")),
        Examined::Solutions { total, .. } => Some(count(total, "solution")),
        Examined::Time { slowest, limit, .. } => Some(format!(
            "{} of {}",
            render::duration(slowest),
            render::duration(limit)
        )),
        _ => None,
    };
    let figures = steps
        .iter()
        .filter_map(figure)
        .collect::<Vec<_>>()
        .join(", ");
    match findings(steps, Severity::Warning).count() {
        0 => figures,
        warnings => format!("{figures}; {}", style::warn(count(warnings, "warning"))),
    }
}

fn step_json(step: &Step) -> Value {
    json!({ "name": topic(step.examined), "passed": severity(step) != Some(Severity::Error) })
}

fn finding_json(step: &Step, finding: &Finding) -> Value {
    let severity = match finding.severity {
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let Diagnostic { name, message, .. } = &finding.diagnostic;
    json!({ "name": name, "severity": severity, "step": topic(step.examined), "message": message })
}
