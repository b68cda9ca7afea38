//! Whether the time limit separates the accepted solutions from those that are too slow.

use std::time::Duration;

use cairn_problem::{Diagnostic, Expected, Test};

use super::{JudgeOptions, OVERTIME, Report};
use crate::{Judge, Progress, Verdict};

/// The limit should be at least this many times the slowest accepted run.
pub const HEADROOM: u32 = 2;

/// A solution's slowest run.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The index of the solution's report.
    pub report: usize,
    /// Set against the problem's limit: divided by any factor of its language or its subtask.
    pub cpu: Duration,
    /// Whether it was killed, which makes `cpu` a lower bound.
    pub stopped: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub slowest_accepted: Timing,
    pub fastest_too_slow: Option<Timing>,
    /// Whether every accepted solution ended on every test, so that its time is known.
    pub is_measured: bool,
    /// Whether the limit keeps its distance from both.
    pub fits: bool,
    /// If not, the nearest round limit that was seen to.
    pub suggested: Option<Duration>,
}

impl Judge<'_> {
    /// `None` without a solution in `accepted/` that has run. Before a longer limit is advised,
    /// the slow solutions are judged again under it.
    pub fn advise(
        &self,
        reports: &[Report],
        tests: &[Test],
        options: &JudgeOptions,
        progress: &dyn Progress,
    ) -> Result<Option<Advice>, Diagnostic> {
        let limit = self.runner().limits().time;
        let relevant = |expected| {
            reports.iter().enumerate().filter(move |(_, it)| {
                it.solution.expected == Some(expected)
                    && matches!(it.verdict, Verdict::Accepted | Verdict::TimeLimit)
            })
        };
        let timings =
            |expected| relevant(expected).filter_map(|(at, it)| Timing::of(at, it, limit));
        let Some(slowest_accepted) = timings(Expected::Accepted).max_by_key(|it| it.cpu) else {
            return Ok(None);
        };
        let is_measured = !slowest_accepted.stopped
            && relevant(Expected::Accepted)
                .all(|(_, it)| it.results().count() == tests.len() || it.verdict.is_accepted());
        let least = slowest_accepted.cpu * HEADROOM;
        let mut slow: Vec<_> = timings(Expected::TimeLimitExceeded).collect();
        if is_measured
            && least > limit
            && let Some(longer) = round_limits().find(|it| *it >= least)
            && slow.iter().all(|it| it.stopped)
        {
            let solutions: Vec<_> = slow
                .iter()
                .map(|it| reports[it.report].solution.clone())
                .collect();
            let options = JudgeOptions {
                time: Some(longer),
                keep_going: false,
                ..*options
            };
            let again = self.solutions(&solutions, tests, &options, progress)?;
            for (timing, report) in slow.iter_mut().zip(&again) {
                *timing = Timing::of(timing.report, report, longer).unwrap_or(*timing);
            }
        }
        let fastest_too_slow = slow.into_iter().min_by_key(|it| it.cpu);
        let separates = |time: &Duration| {
            is_measured
                && least <= *time
                && fastest_too_slow.is_none_or(|it| time.mul_f64(OVERTIME) <= it.cpu)
        };
        let fits = separates(&limit);
        let suggested = round_limits().filter(|it| !fits && separates(it));
        Ok(Some(Advice {
            slowest_accepted,
            fastest_too_slow,
            is_measured,
            fits,
            suggested: suggested.min_by_key(|it| it.abs_diff(limit)),
        }))
    }
}

impl Timing {
    /// `limit` is the problem's, as it was when the solution was judged.
    pub fn of(index: usize, report: &Report, limit: Duration) -> Option<Self> {
        let runs = report.results().filter(|(_, it)| !it.time_limit.is_zero());
        let timings = runs.map(|(_, run)| Self {
            report: index,
            cpu: match run.stopped {
                true => limit.mul_f64(OVERTIME),
                false => run.cpu.mul_f64(limit.div_duration_f64(run.time_limit)),
            },
            stopped: run.stopped,
        });
        timings.max_by_key(|it| (it.stopped, it.cpu))
    }
}

/// The limits that people choose, in ascending order.
pub fn round_limits() -> impl Iterator<Item = Duration> {
    let short = [100, 200, 250, 300, 500, 750, 1000, 1500, 2000, 2500].map(Duration::from_millis);
    short.into_iter().chain((3..=600).map(Duration::from_secs))
}
