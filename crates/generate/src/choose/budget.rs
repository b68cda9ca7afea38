//! How much may be tried in one tier. Work is counted, so that every machine chooses alike; the clock
//! only stops a reference that is far slower than its language suggests.

use std::time::Duration;

use super::Request;
use super::candidate::Tier;

/// The usual cost of examining an input, which depends on the languages of the programs alone.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub micros_per_run: u64,
    pub nanos_per_value: u64,
}

impl Pace {
    /// So slow that nothing is tried beyond the least.
    pub const SLOWEST: Self = Self {
        micros_per_run: 10_000_000,
        nanos_per_value: 0,
    };

    pub(super) fn work(self, values: usize) -> u64 {
        self.micros_per_run + values as u64 * self.nanos_per_value / 1000
    }
}

/// What some trials took.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub runs: usize,
    /// In microseconds, by the [`Pace`].
    pub work: u64,
    pub time: Duration,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.runs += more.runs;
        self.work += more.work;
        self.time += more.time;
    }
}

pub(super) struct Budget {
    /// How many tests the tier should give.
    pub quota: usize,
    max_work: u64,
    pub runs: usize,
    work: u64,
    time: Duration,
    pub is_cut_short: bool,
}

/// Runs for each hundred tests that are made whatever they cost. With the run that writes each test's
/// answer, that is less than three times the work of not choosing.
const SURE_RUNS: usize = 160;
/// The clock allows this many times the work that is counted.
const PATIENCE: u64 = 2;
/// And this much more, for the start of an interpreter or a busy moment.
const GRACE_MICROS: u64 = 400_000;
const MAX_SHARING_SUITES: usize = 5;

impl Budget {
    pub fn new(tier: Tier, quota: usize, request: &Request) -> Self {
        let micros_per_test = match tier {
            Tier::Least => 2_000,
            Tier::Small => 20_000,
            Tier::Medium => 14_000,
            Tier::Large => 45_000,
        };
        let sharing = request.suites.clamp(1, MAX_SHARING_SUITES) as u64;
        Self {
            quota,
            max_work: micros_per_test * request.count as u64 / sharing,
            runs: 0,
            work: 0,
            time: Duration::ZERO,
            is_cut_short: false,
        }
    }

    pub fn spend(&mut self, cost: Cost) {
        self.runs += cost.runs;
        self.work += cost.work;
        self.time += cost.time;
    }

    /// How many more runs, up to `most`, fit in so many hundredths of the budget.
    pub fn runs_left(&mut self, share: u64, most: usize) -> usize {
        let fitting = |allowed: u64, spent: u64| {
            let each = spent / self.runs.max(1) as u64;
            (allowed.saturating_sub(spent) / each.max(1)).min(most as u64) as usize
        };
        let sure = self.quota * SURE_RUNS * share as usize / 10_000;
        let sure = sure.saturating_sub(self.runs).min(most);
        let allowed = self.max_work * share / 100;
        let by_work = fitting(allowed, self.work).max(sure);
        let by_clock = fitting(
            PATIENCE * allowed + GRACE_MICROS,
            self.time.as_micros() as u64,
        )
        .max(sure);
        self.is_cut_short |= by_clock < by_work;
        by_work.min(by_clock)
    }
}
