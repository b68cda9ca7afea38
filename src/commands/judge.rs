//! `cairn judge`: runs solutions on the tests.

pub mod failure;
mod json;
mod listing;
mod overview;

use std::path::PathBuf;
use std::time::Duration;

use cairn_checker::Comparison;
use cairn_checker::cli::Rules;
use cairn_judge::{Judge, JudgeOptions, Pairs, Report, Runner, Solution, Verdict};
use cairn_problem::{
    Checker, Diagnostic, Fault, Limits, Memory, Problem, Test, parse_size, parse_time,
};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, count};

/// Run solutions on the tests
///
/// A FILE must be accepted. Without one, each solution in submissions/ must do what its folder
/// says.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn judge                    every solution in submissions/, against its folder
  cairn judge mine.cpp           one solution, test by test
  cairn judge mine.py --tests downloaded/ --time-limit 2s --tolerance 1e-6")]
pub struct Args {
    /// Solutions: source files, or folders of them
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run every test, even after a failure
    #[arg(short, long)]
    keep_going: bool,
    /// Run the tests again even if nothing has changed; builds stay cached
    #[arg(long)]
    no_cache: bool,
    /// Use the inputs and answers in DIR; no problem.toml is needed
    #[arg(long, value_name = "DIR", requires = "files")]
    tests: Option<PathBuf>,
    /// CPU time for a test, such as 2s or 500ms [default: the problem's, or 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for a test, such as 512MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<Memory>,
    /// Output for a test [default: the problem's, or 8MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<Memory>,
    /// The language of each FILE, such as pypy; `cairn doctor` lists them
    #[arg(long, value_name = "ID", requires = "files")]
    language: Option<String>,
    /// List every test, and show every failure, also for several solutions
    #[arg(short, long)]
    verbose: bool,
    #[command(
        flatten,
        next_help_heading = "Comparing, in place of the problem's checker"
    )]
    rules: Rules,
}

/// Everything that is shown.
struct Results<'a> {
    problem: Option<&'a Problem>,
    limits: Limits,
    tests: &'a [Test],
    reports: Vec<Report>,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() && !args.files.is_empty() {
        return Err(Diagnostic::usage(
            "a FILE solves one problem, so it cannot go with --all or --shard",
        ));
    }
    if let Some(missing) = args.files.iter().find(|file| !file.exists()) {
        return Err(Diagnostic::usage(format!(
            "there is no file {}",
            missing.display()
        )));
    }
    let Some(folder) = &args.tests else {
        return app.each_problem(|problem| {
            let built = app.build(problem)?;
            args.judge(Some(problem), &built.tests, app)
        });
    };
    let problem = app.problem_if_any()?;
    if let Some(problem) = &problem {
        app.note(&format!(
            "judging by the limits and the checker of \"{}\"",
            problem.name
        ));
    }
    let pairs = Pairs::read(folder, app.pool()?)?;
    if let Some(first) = pairs.unanswered.first() {
        let message = format!(
            "left out for want of an answer: {}",
            count(pairs.unanswered.len(), "input")
        );
        app.warn(
            &Diagnostic::subject(message)
                .named("no-answer")
                .note(format!("the first is {}", render::path(first))),
        );
    }
    args.judge(problem.as_ref(), &pairs.tests, app)
}

impl Args {
    fn judge(
        &self,
        problem: Option<&Problem>,
        tests: &[Test],
        app: &App,
    ) -> Result<Outcome, Diagnostic> {
        if tests.is_empty() {
            return Err(Diagnostic::usage("the problem has no tests")
                .help("add a [[sample]] or a [[suite]] to problem.toml"));
        }
        let runner = match problem {
            Some(problem) => Runner::new(problem, app.pool()?)?,
            None => Runner::bare(app.pool()?)?,
        };
        let limits = self.limits(runner.limits());
        let runner = runner
            .with_limits(limits)
            .in_language(self.language.clone());
        let (solutions, unjudged) = self.solutions(problem, &runner, app)?;
        let judge = match self.comparison(problem)? {
            Some(comparison) => Judge::comparing(&runner, comparison),
            None => Judge::new(&runner)?,
        };
        let options = JudgeOptions {
            keep_going: self.keep_going,
            no_cache: self.no_cache,
        };
        let reports = judge.solutions(&solutions, tests, &options, &app.progress())?;
        let mut outcome = self.outcome(
            &Results {
                problem,
                limits,
                tests,
                reports,
            },
            app,
        );
        if !unjudged.is_empty() {
            outcome.status = Status::Judge;
        }
        Ok(outcome.errors(unjudged))
    }

    /// The solutions to judge, and an error for each one in submissions/ that lacks its compiler.
    fn solutions(
        &self,
        problem: Option<&Problem>,
        runner: &Runner,
        app: &App,
    ) -> Result<(Vec<Solution>, Vec<Diagnostic>), Diagnostic> {
        let (Some(problem), []) = (problem, &self.files[..]) else {
            let solution = |path: &PathBuf| Solution {
                path: path.clone(),
                name: render::path(path),
                expected: None,
                score: None,
            };
            return Ok((self.files.iter().map(solution).collect(), Vec::new()));
        };
        let (solutions, mut unjudged) =
            runner.sift(problem.submissions()?.iter().map(Solution::from).collect());
        for foreign in unjudged.extract_if(.., |it| it.fault == Fault::Usage) {
            app.warn(&foreign);
        }
        if solutions.is_empty() {
            return Err(unjudged.pop().unwrap_or_else(|| {
                Diagnostic::usage("there are no solutions in submissions/")
                    .help("put some in submissions/accepted/, or name a FILE")
            }));
        }
        Ok((solutions, unjudged))
    }

    fn limits(&self, given: Limits) -> Limits {
        Limits {
            time: self.time_limit.unwrap_or(given.time),
            memory: self.memory_limit.unwrap_or(given.memory),
            output: self.output_limit.unwrap_or(given.output),
        }
    }

    /// `None` if no flag says how to compare.
    fn comparison(&self, problem: Option<&Problem>) -> Result<Option<Comparison>, Diagnostic> {
        if self.rules == Rules::default() {
            return Ok(None);
        }
        if problem.is_some_and(|it| it.task.interactor().is_some()) {
            return Err(Diagnostic::usage(
                "an interactive problem has no output to compare",
            ));
        }
        let base = match problem.map(|it| &it.checker) {
            Some(Checker::Compare(comparison)) => *comparison,
            _ => Comparison::default(),
        };
        Ok(Some(self.rules.over(base)))
    }

    fn outcome(&self, results: &Results, app: &App) -> Outcome {
        let reports = &results.reports;
        let status = if reports.iter().any(|it| it.verdict == Verdict::JudgeError) {
            Status::Judge
        } else {
            Status::failed_if(results.surprises() > 0)
        };
        if app.json() {
            return Outcome::new(status, String::new(), json::document(results));
        }
        let is_single = self.files.len() == 1;
        let mut parts = Vec::new();
        if is_single || self.verbose {
            parts.extend(reports.iter().map(|report| listing::of(report, results)));
        }
        if !is_single {
            parts.push(overview::of(results, !self.verbose));
        }
        Outcome::new(status, parts.join("\n"), serde_json::json!({}))
            .summary(overview::summary(results))
    }
}

impl Results<'_> {
    fn surprises(&self) -> usize {
        self.reports
            .iter()
            .filter(|it| it.surprise(self.tests).is_some())
            .count()
    }
}

fn styled_verdict(verdict: Verdict) -> String {
    if verdict.is_accepted() {
        render::style::good(verdict)
    } else {
        render::style::bad(verdict)
    }
}

/// The time of a run that was killed is a lower bound.
fn time(cpu: Duration, stopped: bool, limits: Limits) -> String {
    match stopped {
        true if cpu < limits.time => "asleep".to_owned(),
        true => format!(
            "> {}",
            render::duration(limits.time.mul_f64(cairn_judge::OVERTIME))
        ),
        false => render::duration(cpu.max(Duration::from_millis(1))),
    }
}
