//! Whether the time limit separates the accepted solutions from those that are too slow.

use std::time::Duration;

use cairn_problem::Expected;

use super::{OVERTIME, Report};
use crate::Verdict;

/// The limit should be at least this many times the slowest accepted run.
pub const HEADROOM: u32 = 2;

/// A solution's slowest run.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The index of the solution's report.
    pub report: usize,
    pub cpu: Duration,
    /// Whether it was killed, which makes `cpu` a lower bound.
    pub stopped: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub slowest_accepted: Timing,
    pub fastest_too_slow: Option<Timing>,
    /// Whether the limit keeps its distance from both.
    pub fits: bool,
    /// If not, the nearest round limit that would.
    pub suggested: Option<Duration>,
}

/// `None` without a solution in `accepted/` that has run.
pub fn advise(reports: &[Report], limit: Duration) -> Option<Advice> {
    let timings = |expected| {
        let relevant = move |report: &Report| {
            report.solution.expected == Some(expected)
                && matches!(report.verdict, Verdict::Accepted | Verdict::TimeLimit)
        };
        reports
            .iter()
            .enumerate()
            .filter(move |(_, it)| relevant(it))
            .filter_map(move |(report, it)| {
                let (_, run) = it.slowest()?;
                let cpu = if run.stopped {
                    limit.mul_f64(OVERTIME)
                } else {
                    run.cpu
                };
                Some(Timing {
                    report,
                    cpu,
                    stopped: run.stopped,
                })
            })
    };
    let slowest_accepted = timings(Expected::Accepted).max_by_key(|it| it.cpu)?;
    let fastest_too_slow = timings(Expected::TimeLimitExceeded).min_by_key(|it| it.cpu);
    let greatest = fastest_too_slow
        .filter(|it| !it.stopped)
        .map_or(Duration::MAX, |it| it.cpu.div_f64(OVERTIME));
    let good = slowest_accepted.cpu * HEADROOM..=greatest;
    let fits = good.contains(&limit);
    let suggested = round_limits()
        .filter(|it| !fits && good.contains(it))
        .min_by_key(|it| it.abs_diff(limit));
    Some(Advice {
        slowest_accepted,
        fastest_too_slow,
        fits,
        suggested,
    })
}

fn round_limits() -> impl Iterator<Item = Duration> {
    let short = [100, 200, 250, 300, 500, 750, 1000, 1500, 2000, 2500].map(Duration::from_millis);
    short.into_iter().chain((3..=600).map(Duration::from_secs))
}
