//! `cairn judge`: runs solutions on the tests.

pub mod failure;
pub mod json;
mod listing;
mod overview;
pub mod setup;
mod table;

use std::path::{Path, PathBuf};

use cairn_judge::{
    Advice, Judge, JudgeOptions, Judgement, OVERTIME, Report, Runner, Solution, Verdict,
};
use cairn_problem::{Diagnostic, Expected, Fault, Limits, Problem, Test, file_name};
use cairn_testset::disagreement::{self, Disagreement};

use self::setup::{Setup, TestFilter};
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render;

/// Run solutions on the tests
///
/// A FILE must be accepted. Without one, each solution in submissions/ must do what its folder
/// says.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn judge                    every solution in submissions/, by its folder
  cairn judge mine.cpp           one solution, test by test
  cairn judge mine.cpp --only 'max-*' --sanitize
  cairn judge mine.cpp --watch --quiet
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
    #[command(flatten)]
    only: TestFilter,
    /// Expect of each FILE what the name of its folder says
    #[arg(long, requires = "files")]
    expect: bool,
    /// Judge again whenever a solution or the problem is saved
    #[arg(short, long)]
    watch: bool,
    /// The language of each FILE, such as pypy; `cairn doctor` lists them
    #[arg(long, value_name = "ID", requires = "files")]
    language: Option<String>,
    /// List every test, and show every failure, also for several solutions
    #[arg(short, long)]
    verbose: bool,
    /// Print one line for each solution
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    #[command(flatten)]
    setup: Setup,
}

/// Everything that is shown.
pub struct Results<'a> {
    pub problem: Option<&'a Problem>,
    pub limits: Limits,
    pub tests: &'a [Test],
    /// How many tests there are, with those that `--only` left out.
    pub total: usize,
    pub reports: Vec<Report>,
    pub advice: Option<Advice>,
    pub disagreement: Option<Disagreement>,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() && !args.files.is_empty() {
        return Err(Diagnostic::usage(
            "a FILE solves one problem, so it cannot go with --all or --shard",
        ));
    }
    args.files
        .iter()
        .try_for_each(|file| setup::must_exist(file))?;
    if args.watch {
        let mut paths = args.files.clone();
        paths.extend(args.tests.clone());
        return app.watch(&paths, || args.once(app));
    }
    args.once(app)
}

impl Args {
    fn once(&self, app: &App) -> Result<Outcome, Diagnostic> {
        let Some(folder) = &self.tests else {
            return app.each_problem(|problem| {
                let built = app.build(problem)?;
                self.judge(Some(problem), &built.tests, app)
            });
        };
        let (problem, pairs) = setup::pairs(folder, app)?;
        self.judge(problem.as_ref(), &pairs.tests, app)
    }

    fn judge(
        &self,
        problem: Option<&Problem>,
        all: &[Test],
        app: &App,
    ) -> Result<Outcome, Diagnostic> {
        let tests = &self.only.apply(all)?;
        let runner = self
            .setup
            .runner(problem, app)?
            .in_language(self.language.clone());
        let (solutions, unjudged) = self.solutions(problem, &runner, app)?;
        self.setup.note_unsanitized(&solutions, &runner, app);
        let judge = self.setup.judge(problem, &runner)?;
        let options = JudgeOptions {
            keep_going: self.keep_going,
            no_cache: self.no_cache,
            ..JudgeOptions::default()
        };
        let reports = judge.solutions(&solutions, tests, &options, &app.progress())?;
        // Times on some of the tests, or under a sanitizer, say nothing of the limit.
        let advice =
            match tests.len() == all.len() && !self.setup.sanitizes() && self.files.is_empty() {
                true => judge.advise(&reports, tests, &options, &app.progress())?,
                false => None,
            };
        let results = Results {
            disagreement: self.disagreement(problem, &judge, &reports, tests)?,
            problem,
            limits: runner.limits(),
            tests,
            total: all.len(),
            reports,
            advice,
        };
        let mut outcome = self.outcome(&results, app);
        if !unjudged.is_empty() {
            outcome.status = Status::Judge;
        }
        Ok(outcome.errors(unjudged))
    }

    fn disagreement(
        &self,
        problem: Option<&Problem>,
        judge: &Judge,
        reports: &[Report],
        tests: &[Test],
    ) -> Result<Option<Disagreement>, Diagnostic> {
        match problem {
            Some(problem) if self.tests.is_none() && self.setup.is_default() => {
                disagreement::among(reports, tests, problem, judge)
            }
            _ => Ok(None),
        }
    }

    /// The solutions to judge, and an error for each one in submissions/ that lacks its compiler.
    fn solutions(
        &self,
        problem: Option<&Problem>,
        runner: &Runner,
        app: &App,
    ) -> Result<(Vec<Solution>, Vec<Diagnostic>), Diagnostic> {
        let (Some(problem), []) = (problem, &self.files[..]) else {
            let solution = |path: &PathBuf| match self.expect {
                true => with_expectation(path, problem),
                false => Ok(Solution::new(path.clone(), render::path(path))),
            };
            let solutions: Result<_, _> = self.files.iter().map(solution).collect();
            return Ok((solutions?, Vec::new()));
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
        if self.quiet {
            parts.push(
                reports
                    .iter()
                    .map(|it| listing::line(it, results))
                    .collect(),
            );
        } else if is_single || self.verbose {
            parts.extend(reports.iter().map(|report| listing::of(report, results)));
        }
        if !is_single && !self.quiet {
            parts.push(overview::of(results, !self.verbose, app.width()));
        }
        if let Some(disagreement) = &results.disagreement {
            let text = render::warning(&disagreement.diagnostic()) + "\n";
            match (disagreement.is_against_reference(), self.quiet) {
                (true, _) => parts.insert(0, text),
                (false, false) => parts.push(text),
                (false, true) => {}
            }
        }
        Outcome::new(status, parts.join("\n"), serde_json::json!({}))
            .summary(overview::summary(results))
    }
}

/// With what its folder promises and, if it is one of the problem's own, its `[[submission]]`.
fn with_expectation(path: &Path, problem: Option<&Problem>) -> Result<Solution, Diagnostic> {
    let name = render::path(path);
    let absolute =
        std::path::absolute(path).map_err(|error| Diagnostic::io("find", path, error))?;
    let own = problem
        .map(Problem::submissions)
        .transpose()?
        .unwrap_or_default();
    if let Some(known) = own
        .iter()
        .find(|it| it.path.canonicalize().ok() == path.canonicalize().ok())
    {
        return Ok(Solution {
            name,
            ..known.into()
        });
    }
    let Some(expected) = Expected::from_folder(&file_name(absolute.parent().unwrap_or(path)))
    else {
        let folders = Expected::ALL.map(Expected::folder).join("/, ");
        let error = Diagnostic::usage(format!(
            "the folder of {name} says nothing of what to expect"
        ));
        return Err(error.help(format!("--expect knows {folders}/")));
    };
    Ok(Solution {
        expected: Some(expected),
        ..Solution::new(path.to_owned(), name)
    })
}

impl Results<'_> {
    fn is_partial(&self) -> bool {
        self.tests.len() < self.total
    }

    /// On some of the tests, only a promise that holds for each test can be seen broken.
    fn surprise(&self, report: &Report) -> Option<String> {
        match self.is_partial() {
            true => report.surprise_on_some(self.tests),
            false => report.surprise(self.tests),
        }
    }

    fn surprises(&self) -> usize {
        let surprises = self.reports.iter().filter_map(|it| self.surprise(it));
        surprises.count()
    }

    /// A score means nothing unless every test had its turn.
    fn shows_score(&self, report: &Report) -> bool {
        report.is_scored() && !self.is_partial()
    }

    /// Such as "45 tests" or "3 of 45 tests".
    fn test_count(&self) -> String {
        match self.is_partial() {
            true => format!("{} of {} tests", self.tests.len(), self.total),
            false => render::count(self.total, "test"),
        }
    }
}

pub fn styled_verdict(verdict: Verdict) -> String {
    if verdict.is_accepted() {
        render::style::good(verdict)
    } else {
        render::style::bad(verdict)
    }
}

/// The time of a run that was killed is a lower bound. Outputs that were handed in have none.
pub fn time(run: &Judgement) -> String {
    match run.stopped {
        _ if run.time_limit.is_zero() => String::new(),
        true if run.cpu < run.time_limit => "asleep".to_owned(),
        true => format!("> {}", render::duration(run.time_limit.mul_f64(OVERTIME))),
        false => render::duration(run.cpu.max(std::time::Duration::from_millis(1))),
    }
}

pub fn memory(run: &Judgement) -> String {
    match run.memory.bytes() {
        0 => String::new(),
        bytes => render::size(bytes),
    }
}
