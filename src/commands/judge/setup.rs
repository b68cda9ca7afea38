//! The flags that say how solutions are run and compared, for every command that judges.

use std::path::Path;
use std::time::Duration;

use cairn_checker::Comparison;
use cairn_checker::cli::{Rules, conflict};
use cairn_judge::{Judge, Pairs, Runner, Solution};
use cairn_problem::{
    Checker, Diagnostic, Limits, Memory, Problem, Test, nearest, parse_size, parse_time,
};
use globset::Glob;

use crate::app::App;
use crate::render::{self, count};

/// A sanitizer's bookkeeping takes up to this many times the program's own memory.
const SANITIZER_MEMORY_FACTOR: u64 = 4;

// A doc comment here would replace the help of every command that has these flags.
#[derive(Default, PartialEq, clap::Args)]
pub struct Setup {
    /// CPU time for a test, such as 2s or 500ms [default: the problem's, or 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for a test, such as 512MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<Memory>,
    /// Output for a test [default: the problem's, or 8MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<Memory>,
    /// Build with the address and undefined-behaviour sanitizers; a finding is RTE
    #[arg(long)]
    sanitize: bool,
    #[command(
        flatten,
        next_help_heading = "Comparing, in place of the problem's checker"
    )]
    rules: Rules,
}

impl Setup {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn sanitizes(&self) -> bool {
        self.sanitize
    }

    pub fn runner<'a>(
        &self,
        problem: Option<&'a Problem>,
        app: &'a App,
    ) -> Result<Runner<'a>, Diagnostic> {
        let mut runner = match problem {
            Some(problem) => Runner::new(problem, app.pool()?)?,
            None => Runner::bare(app.pool()?)?,
        };
        let mut given = runner.limits();
        if self.sanitize {
            given.memory = Memory::from_bytes(given.memory.bytes() * SANITIZER_MEMORY_FACTOR);
            runner = runner.sanitizing();
        }
        let limits = Limits {
            memory: self.memory_limit.unwrap_or(given.memory),
            output: self.output_limit.unwrap_or(given.output),
            ..given
        };
        Ok(runner.with_limits(limits).with_time(self.time_limit))
    }

    /// Passing under `--sanitize` must not seem to say more than it does.
    pub fn note_unsanitized(&self, solutions: &[Solution], runner: &Runner, app: &App) {
        if !self.sanitize {
            return;
        }
        let plain = solutions.iter().filter(|it| !runner.is_sanitized(&it.path));
        let names: Vec<_> = plain.map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            let names = names.join(", ");
            app.note(&format!(
                "only C, C++ and Rust are sanitized, and so not {names}"
            ));
        }
    }

    pub fn judge<'r>(
        &self,
        problem: Option<&Problem>,
        runner: &'r Runner,
    ) -> Result<Judge<'r>, Diagnostic> {
        match comparison(&self.rules, problem)? {
            Some(comparison) => Judge::comparing(runner, comparison),
            None => Judge::new(runner),
        }
    }
}

/// What the flags put in place of the problem's checker, if any is given.
pub fn comparison(
    rules: &Rules,
    problem: Option<&Problem>,
) -> Result<Option<Comparison>, Diagnostic> {
    if *rules == Rules::default() {
        return Ok(None);
    }
    if let Some(problem) = problem.filter(|it| !it.task.has_plain_output()) {
        let kind = match problem.task.interactor() {
            Some(_) => "an interactive",
            None => "a multi-pass",
        };
        return Err(Diagnostic::usage(format!(
            "{kind} problem has no output to compare"
        )));
    }
    let base = match problem.map(|it| &it.checker) {
        Some(Checker::Compare(comparison)) => *comparison,
        _ => Comparison::default(),
    };
    let comparison = rules.over(base);
    match conflict(&comparison) {
        Some(why) => Err(Diagnostic::usage(why)),
        None => Ok(Some(comparison)),
    }
}

#[derive(clap::Args)]
pub struct TestFilter {
    /// Only the tests whose name or suite matches, such as 'max-*'; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
}

impl TestFilter {
    pub fn apply(&self, tests: &[Test]) -> Result<Vec<Test>, Diagnostic> {
        if tests.is_empty() {
            return Err(Diagnostic::usage("the problem has no tests")
                .help("add a [[sample]] or a [[suite]] to problem.toml"));
        }
        matching(&self.only, tests)
    }
}

/// The tests that any pattern matches, in order; all if there is no pattern.
pub fn matching(patterns: &[String], tests: &[Test]) -> Result<Vec<Test>, Diagnostic> {
    let mut chosen = vec![patterns.is_empty(); tests.len()];
    for written in patterns {
        // As a shell completes the path of a test.
        let pattern = written.trim_start_matches("./").trim_start_matches("data/");
        let pattern = pattern.trim_end_matches(".in").trim_end_matches('/');
        let glob = Glob::new(pattern).map_err(|error| {
            Diagnostic::usage(format!("`{written}` is not a valid glob: {}", error.kind()))
        })?;
        let glob = glob.compile_matcher();
        let numbered = format!("{pattern}-");
        // A derived test is known by its number alone.
        let is_number_of = |test: &Test| {
            pattern.ends_with(|it: char| it.is_ascii_digit())
                && [&*test.name, test.stem()]
                    .iter()
                    .any(|it| it.starts_with(&numbered))
        };
        let is_match = |test: &Test| {
            let folder = test.name.split('/').next().unwrap_or_default();
            [&*test.name, test.stem(), &test.suite, folder]
                .iter()
                .any(|it| glob.is_match(it))
                || is_number_of(test)
        };
        if !tests.iter().any(is_match) {
            let names = tests.iter().flat_map(|test| [test.stem(), &test.suite]);
            let help = match nearest(pattern, names) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`cairn tests` lists them".to_owned(),
            };
            return Err(Diagnostic::usage(format!("no test matches `{written}`")).help(help));
        }
        for (chosen, test) in chosen.iter_mut().zip(tests) {
            *chosen |= is_match(test);
        }
    }
    let kept = tests.iter().zip(chosen).filter(|(_, chosen)| *chosen);
    Ok(kept.map(|(test, _)| test.clone()).collect())
}

pub fn must_exist(file: &Path) -> Result<(), Diagnostic> {
    match file.exists() {
        true => Ok(()),
        false => Err(Diagnostic::usage(format!(
            "there is no file {}",
            file.display()
        ))),
    }
}

/// The tests of `--tests DIR`, and the problem whose rules apply if there is one.
pub fn pairs(folder: &Path, app: &App) -> Result<(Option<Problem>, Pairs), Diagnostic> {
    let problem = app.problem_if_any()?;
    if let Some(problem) = &problem {
        app.note(&format!(
            "judging by the limits and the checker of \"{}\"",
            problem.name
        ));
    }
    let pairs = Pairs::read(folder, app.pool()?)?;
    if let Some(first) = pairs.unanswered.first() {
        let inputs = count(pairs.unanswered.len(), "input");
        app.warn(
            &Diagnostic::subject(format!("left out for want of an answer: {inputs}"))
                .named("no-answer")
                .note(format!("the first is {}", render::path(first))),
        );
    }
    Ok((problem, pairs))
}
