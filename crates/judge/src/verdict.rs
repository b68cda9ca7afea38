//! What can be said of a solution on one test.

use std::time::Duration;

use cairn_problem::Verdict;
use cairn_sandbox::Memory;
use serde::{Deserialize, Serialize};

/// Why a run does not count, whatever it printed.
#[derive(Clone, Debug)]
pub struct RunFailure {
    pub verdict: Verdict,
    /// The rest of a sentence that begins with the program's name.
    pub reason: String,
}

/// A solution's run, before its output is checked.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub failure: Option<RunFailure>,
    pub cpu: Duration,
    pub memory: Memory,
    /// Whether it was killed for its time, which makes `cpu` a lower bound.
    pub stopped: bool,
    pub output: Vec<u8>,
    /// Its first and last few KiB.
    pub stderr: String,
    /// For [`crate::Counter::read_all`], if it was built with counters.
    pub counters: Vec<u8>,
}

/// What a checker or an interactor makes of an output.
#[derive(Clone, Debug)]
pub struct Check {
    /// AC, WA or JE. A partial score is AC.
    pub verdict: Verdict,
    /// From 0 to 1.
    pub score: f64,
    /// A score that the checker gave in points, to be set against what the test is worth.
    pub points: Option<f64>,
    /// One printable line.
    pub message: String,
    /// The lines round the first difference; for JE, the end of the checker's standard error.
    pub diff: String,
    /// The input of the next pass, if one was asked for.
    pub(crate) next_pass: Option<Vec<u8>>,
}

impl Check {
    /// Whether it has full marks. Where the checker gives points, those of `answer` are full.
    pub fn is_as_good_as(&self, answer: &Self) -> bool {
        let has_fewer_points = match (self.points, answer.points) {
            (Some(own), Some(full)) => own < full,
            (own, None) => own.is_some(),
            (None, Some(_)) => false,
        };
        self.score >= 1.0 && !has_fewer_points
    }

    pub(crate) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let score = if verdict.is_accepted() { 1.0 } else { 0.0 };
        Self {
            verdict,
            score,
            points: None,
            message: message.into(),
            diff: String::new(),
            next_pass: None,
        }
    }
}

/// A solution's result on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// From 0 to 1.
    pub score: f64,
    pub(crate) points: Option<f64>,
    pub cpu: Duration,
    /// The limit that applied, after its language's factor. Zero where nothing ran.
    pub time_limit: Duration,
    pub memory: Memory,
    /// Whether it was killed for its time, which makes `cpu` a lower bound.
    pub stopped: bool,
    pub message: String,
    pub diff: String,
    /// In a report only its start, and only without full marks.
    pub output: Vec<u8>,
    pub stderr: String,
    /// The interactor's lines after `<`, the solution's after `>`.
    pub transcript: String,
    /// Whether it came close to the time limit, and so was run again alone.
    pub rerun: bool,
    /// Whether it is remembered from an earlier run.
    #[serde(skip)]
    pub cached: bool,
    #[serde(skip)]
    pub counters: Vec<u8>,
    /// Its verdict and score in each subtask whose own time or tolerance it was judged by.
    #[serde(skip)]
    pub(crate) by_subtask: Vec<(usize, Verdict, f64)>,
}

impl Judgement {
    pub(crate) fn new(run: Run, check: Check) -> Self {
        Self {
            verdict: check.verdict,
            score: check.score,
            points: check.points,
            cpu: run.cpu,
            memory: run.memory,
            stopped: run.stopped,
            message: check.message,
            diff: check.diff,
            output: run.output,
            stderr: run.stderr,
            transcript: String::new(),
            rerun: false,
            cached: false,
            counters: run.counters,
            time_limit: Duration::ZERO,
            by_subtask: Vec::new(),
        }
    }

    /// Its verdict and score in one of the test's subtasks.
    pub fn in_subtask(&self, subtask: usize) -> (Verdict, f64) {
        let own = self.by_subtask.iter().find(|it| it.0 == subtask);
        own.map_or((self.verdict, self.score), |it| (it.1, it.2))
    }

    pub fn is_full_marks(&self) -> bool {
        self.verdict.is_accepted() && self.score >= 1.0
    }
}

impl From<&RunFailure> for Check {
    fn from(failure: &RunFailure) -> Self {
        Self::new(failure.verdict, &failure.reason)
    }
}
