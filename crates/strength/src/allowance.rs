//! A bound on the time that a search spends in programs which think long even on a small input.
//!
//! Quick runs are free: their number is fixed, so that a search with quick programs never depends on
//! the clock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A compiled program's run is quick up to this long, and others' in proportion to their start.
const QUICK: Duration = Duration::from_millis(10);

pub(crate) fn is_dear(cpu: Duration, thinning: usize) -> bool {
    cpu > QUICK * thinning as u32
}

#[derive(Default)]
pub(crate) struct Allowance {
    spent_micros: AtomicU64,
}

impl Allowance {
    pub fn charge(&self, cpu: Duration, thinning: usize) {
        if is_dear(cpu, thinning) {
            self.spent_micros.fetch_add(cpu.as_micros() as u64, Relaxed);
        }
    }

    pub fn spent(&self) -> Duration {
        Duration::from_micros(self.spent_micros.load(Relaxed))
    }
}
