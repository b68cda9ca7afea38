//! How a solution did, and whether that is what its folder promises.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use cairn_problem::{Expected, Submission, Test};

use super::scoring::Scorer;
use crate::{Judgement, Verdict};

/// A solution to judge.
#[derive(Clone, Debug)]
pub struct Solution {
    pub path: PathBuf,
    pub name: String,
    /// `None` if nothing is promised, so that any failure ends its judging.
    pub expected: Option<Expected>,
    pub score: Option<RangeInclusive<f64>>,
    /// Indices of subtasks, each with the verdicts allowed there.
    pub subtasks: Vec<(usize, Vec<Verdict>)>,
}

impl Solution {
    /// One of which nothing is promised.
    pub fn new(path: PathBuf, name: String) -> Self {
        Self {
            path,
            name,
            expected: None,
            score: None,
            subtasks: Vec::new(),
        }
    }
}

impl From<&Submission> for Solution {
    fn from(submission: &Submission) -> Self {
        Self {
            expected: Some(submission.expected),
            score: submission.score.clone(),
            subtasks: submission.subtasks.clone(),
            ..Self::new(submission.path.clone(), submission.name.clone())
        }
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub solution: Solution,
    /// That of the first test that failed; but JE outranks all.
    pub verdict: Verdict,
    pub score: f64,
    /// The sum of the subtasks' points, or 100.
    pub greatest_score: f64,
    /// The points earned in each subtask.
    pub subtasks: Vec<f64>,
    /// The name of each subtask, with its verdict if that is known.
    pub subtask_verdicts: Vec<(String, Option<Verdict>)>,
    pub compile_error: Option<String>,
    /// One for each test; `None` where it was not run.
    pub tests: Vec<Option<Judgement>>,
}

/// One of these must be seen of a solution in that folder. Kattis packages have no folders for the
/// memory and output limits, and file such solutions as shown here.
pub fn promised_verdicts(expected: Expected) -> &'static [Verdict] {
    match expected {
        Expected::WrongAnswer => &[Verdict::WrongAnswer, Verdict::OutputLimit],
        Expected::TimeLimitExceeded => &[Verdict::TimeLimit],
        Expected::RunTimeError => &[Verdict::RunTimeError, Verdict::MemoryLimit],
        Expected::MemoryLimitExceeded => &[Verdict::MemoryLimit],
        Expected::Accepted
        | Expected::PartiallyAccepted
        | Expected::Rejected
        | Expected::BruteForce => &[],
    }
}

impl Report {
    pub(super) fn new(
        solution: &Solution,
        tests: Vec<Option<Judgement>>,
        compile_error: Option<String>,
        scorer: &Scorer,
    ) -> Self {
        let (score, subtasks) = scorer.score(&tests);
        let verdict = if compile_error.is_some() {
            Verdict::CompileError
        } else {
            Verdict::Accepted
        };
        let greatest_score = scorer.greatest();
        let mut report = Self {
            solution: solution.clone(),
            verdict,
            score,
            greatest_score,
            subtasks,
            subtask_verdicts: scorer.verdicts(&tests),
            compile_error,
            tests,
        };
        report.verdict = report.first_failure().map_or(verdict, |(_, it)| it.verdict);
        report
    }

    /// The tests that were run, with their indices.
    pub fn results(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        self.tests
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.as_ref()?)))
    }

    pub fn slowest(&self) -> Option<(usize, &Judgement)> {
        self.results()
            .filter(|(_, it)| !it.time_limit.is_zero())
            .max_by_key(|(_, it)| (it.stopped, it.cpu))
    }

    /// The test that gives the solution its verdict.
    pub fn first_failure(&self) -> Option<(usize, &Judgement)> {
        self.first_with(&[Verdict::JudgeError])
            .or_else(|| self.results().find(|(_, it)| !it.verdict.is_accepted()))
    }

    /// The test that best shows what is wrong with it, a partial score included.
    pub fn evidence(&self) -> Option<(usize, &Judgement)> {
        let wrong = match self.solution.expected {
            Some(Expected::BruteForce) => {
                self.first_with(&[Verdict::JudgeError, Verdict::WrongAnswer])
            }
            _ => None,
        };
        wrong
            .or(self.first_failure())
            .or_else(|| self.results().find(|(_, it)| !it.is_full_marks()))
    }

    pub fn is_full_marks(&self) -> bool {
        self.verdict.is_accepted() && self.results().all(|(_, it)| it.is_full_marks())
    }

    /// Whether its score says more than its verdict does.
    pub fn is_scored(&self) -> bool {
        !self.subtasks.is_empty() || (self.score > 0.0 && !self.is_full_marks())
    }

    fn first_with(&self, verdicts: &[Verdict]) -> Option<(usize, &Judgement)> {
        self.results()
            .find(|(_, it)| verdicts.contains(&it.verdict))
    }

    /// How it differs from what its folder and its declared score promise, as the rest of a
    /// sentence that begins with its name. A solution without a folder should be accepted.
    pub fn surprise(&self, tests: &[Test]) -> Option<String> {
        let does = match self.evidence() {
            _ if self.compile_error.is_some() => return Some("does not compile".to_owned()),
            None => "passes every test".to_owned(),
            Some((index, it)) if it.verdict.is_accepted() => {
                format!("gets only part of the score on {}", tests[index].name)
            }
            Some((index, it)) => format!("gets {} on {}", it.verdict, tests[index].name),
        };
        if self.verdict == Verdict::JudgeError {
            return Some(does);
        }
        match self.broken_promise() {
            Some(promise) if self.solution.expected.is_some() => {
                Some(format!("{does}, but should {promise}"))
            }
            Some(_) => Some(does),
            None => self.wrong_subtask().or_else(|| self.wrong_score()),
        }
    }

    /// Like [`Report::surprise`], where it was judged on only some of the problem's tests.
    pub fn surprise_on_some(&self, tests: &[Test]) -> Option<String> {
        let is_broken = matches!(self.verdict, Verdict::CompileError | Verdict::JudgeError);
        let holds_for_each = matches!(
            self.solution.expected,
            None | Some(Expected::Accepted | Expected::BruteForce)
        );
        match is_broken || (holds_for_each && self.broken_promise().is_some()) {
            true => self.surprise(tests),
            false => None,
        }
    }

    fn broken_promise(&self) -> Option<String> {
        let expected = self.solution.expected.unwrap_or(Expected::Accepted);
        let (kept, promise) = match (expected, promised_verdicts(expected)) {
            (_, verdicts @ [first, ..]) => {
                (self.first_with(verdicts).is_some(), format!("get {first}"))
            }
            // A declared score says exactly how much of a partial checker's marks is expected.
            (Expected::Accepted, _) if self.solution.score.is_some() => {
                (self.verdict.is_accepted(), "be accepted".to_owned())
            }
            (Expected::Accepted, _) => (self.is_full_marks(), "be accepted".to_owned()),
            (Expected::PartiallyAccepted, _) => (
                0.0 < self.score && self.score < self.greatest_score,
                format!("earn some but not all points, and earns {}", self.score),
            ),
            (Expected::BruteForce, _) => (
                self.first_with(&[Verdict::WrongAnswer]).is_none(),
                "never be wrong".to_owned(),
            ),
            _ => (!self.is_full_marks(), "fail".to_owned()),
        };
        (!kept).then_some(promise)
    }

    fn wrong_subtask(&self) -> Option<String> {
        self.solution.subtasks.iter().find_map(|(index, allowed)| {
            let (name, verdict) = self.subtask_verdicts.get(*index)?;
            let verdict = verdict.filter(|it| !allowed.contains(it))?;
            let allowed: Vec<_> = allowed.iter().map(Verdict::to_string).collect();
            let allowed = allowed.join(" or ");
            Some(format!(
                "gets {verdict} on subtask {name}, but should get {allowed}"
            ))
        })
    }

    fn wrong_score(&self) -> Option<String> {
        /// Declared scores are written with few places.
        const SLACK: f64 = 0.005;
        let (&low, &high) = self
            .solution
            .score
            .as_ref()
            .map(|it| (it.start(), it.end()))?;
        let declared = if low == high {
            low.to_string()
        } else {
            format!("{low} to {high}")
        };
        let fits = (low - SLACK..=high + SLACK).contains(&self.score);
        (!fits).then(|| format!("scores {}, but should score {declared}", self.score))
    }
}
