//! A bound on the time that a search spends in programs which think long even on a small input.
//!
//! Brief runs are free: their number is fixed, so that a search with brief programs never depends on
//! the clock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A compiled program's run is quick up to this long, and others' in proportion to their start.
const QUICK: Duration = Duration::from_millis(10);

/// What starting a compiled program may cost.
const START: Duration = Duration::from_millis(3);

pub(crate) fn is_dear(cpu: Duration, thinning: usize) -> bool {
    cpu > QUICK * thinning as u32
}

#[derive(Default)]
pub(crate) struct Allowance {
    spent_micros: AtomicU64,
}

impl Allowance {
    pub fn charge(&self, cpu: Duration, thinning: usize) {
        // The start of an interpreter varies too much to be told from a little thinking.
        let free = if thinning == 1 {
            START
        } else {
            QUICK * thinning as u32
        };
        let charged = cpu.saturating_sub(free);
        self.spent_micros
            .fetch_add(charged.as_micros() as u64, Relaxed);
    }

    pub fn spent(&self) -> Duration {
        Duration::from_micros(self.spent_micros.load(Relaxed))
    }
}
