//! `cairn report`.

mod page;
mod solutions;
mod strength;

use std::path::PathBuf;

use cairn_judge::{JudgeOptions, Report, Solution};
use cairn_problem::{Diagnostic, Expected, Limits, Problem, Test};
use cairn_strength::{Audit, Harness};
use serde_json::json;

use super::audit::{Depth, with_harness};
use super::statement::save;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{count, size, style};

/// Write one HTML page on the solutions and the strength of the tests
///
/// Judges the solutions in submissions/ and audits the tests. The page needs no other file and no
/// network. With --all it covers the contest. What it finds does not change the exit status.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn report -o report.html
  cairn report --all -o contest.html")]
pub struct Args {
    /// The .html file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Run every test also for the solutions that are meant to be too slow
    #[arg(short, long)]
    keep_going: bool,
    #[command(flatten)]
    depth: Depth,
}

/// All that the page says of one problem.
struct ProblemReport {
    name: String,
    limits: Limits,
    tests: Vec<Test>,
    reports: Vec<Report>,
    audit: Audit,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let extension = args.output.extension().unwrap_or_default();
    if !["html", "htm"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
    {
        let message = format!(
            "a report is HTML, so it cannot be {}",
            args.output.display()
        );
        return Err(Diagnostic::usage(message).help("give it a name that ends in .html"));
    }
    let mut problems = app.map_problems(|problem| {
        with_harness(problem, app, |harness, tests| {
            Ok(ProblemReport {
                name: problem.name.clone(),
                limits: problem.limits,
                tests: tests.to_vec(),
                reports: judge(problem, harness, tests, &args, app)?,
                audit: harness.audit(tests, &args.depth.options(), &app.progress_of(problem))?,
            })
        })
    })?;
    let html = match app.contest()? {
        Some(contest) => page::of_contest(&contest.name, &problems),
        None => page::of_problem(&problems.remove(0).1?),
    };
    save(&args.output, html.as_bytes())?;
    let broken = problems
        .iter()
        .filter_map(|(entry, result)| Some(result.as_ref().err()?.clone().within(&entry.shown)));
    let errors: Vec<_> = broken.collect();
    let status = errors.iter().map(|it| Status::from(it.fault)).max();
    let covered = if app.all() { problems.len() } else { 1 };
    let text = format!(
        "{} {} ({}, {})",
        style::good("wrote"),
        args.output.display(),
        count(covered, "problem"),
        size(html.len() as u64)
    );
    let json = json!({"path": args.output.to_string_lossy(), "problems": covered});
    Ok(Outcome::new(status.unwrap_or(Status::Ok), text, json).errors(errors))
}

/// A wrong answer is quick to get, so those solutions run on every test. Each time-out costs a wait.
fn judge(
    problem: &Problem,
    harness: &Harness,
    tests: &[Test],
    args: &Args,
    app: &App,
) -> Result<Vec<Report>, Diagnostic> {
    use Expected::{Accepted, RunTimeError, WrongAnswer};
    let solutions = problem.submissions()?.iter().map(Solution::from).collect();
    let (solutions, unjudged) = harness.judge().runner().sift(solutions);
    app.warn_of(problem, &unjudged);
    let goes_on = |it: &Solution| {
        args.keep_going || matches!(it.expected, Some(Accepted | WrongAnswer | RunTimeError))
    };
    let mut reports = Vec::new();
    for alike in solutions.chunk_by(|a, b| goes_on(a) == goes_on(b)) {
        let options = JudgeOptions {
            keep_going: goes_on(&alike[0]),
            no_cache: args.depth.no_cache,
            ..JudgeOptions::default()
        };
        reports.extend(harness.judge().solutions(
            alike,
            tests,
            &options,
            &app.progress_of(problem),
        )?);
    }
    Ok(reports)
}

impl ProblemReport {
    fn surprises(&self) -> impl Iterator<Item = (&Report, String)> {
        (self.reports.iter()).filter_map(|it| Some((it, it.surprise(&self.tests)?)))
    }
}
