//! What a search costs. Work is counted, so that a seed repeats a search; the clock only cuts it short.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cairn_spec::Input;

/// In bytes of input, each of which takes about this many nanoseconds to draw, write and read.
pub(crate) type Work = u64;
const BYTE_NANOS: u64 = 50;
/// Starting the programs of one step, if they are compiled.
const RUN: Work = 8000;
/// An input of more values is large: reading it takes longer than starting a program.
pub(super) const LARGE: usize = 2000;

/// Tests of up to so many bytes are run however late it is.
pub(crate) const QUICK_BYTES: u64 = 16 << 10;
pub(crate) const OUT_OF_TIME: &str = "the time ran out";

#[derive(Clone, Copy, Default)]
pub(crate) struct Deadline(pub Option<Instant>);

impl Deadline {
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|it| Instant::now() >= it)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub work: Work,
    pub deadline: Deadline,
}

impl Budget {
    /// As much as this many runs of compiled programs on a tiny input.
    pub const fn runs(runs: u64) -> Self {
        Self {
            work: runs.saturating_mul(RUN),
            deadline: Deadline(None),
        }
    }

    pub const ANY: Self = Self::runs(u64::MAX);

    /// Or until its own deadline, if that is earlier.
    pub fn until(self, deadline: Instant) -> Self {
        Self {
            deadline: Deadline(Some(
                self.deadline.0.map_or(deadline, |it| it.min(deadline)),
            )),
            ..self
        }
    }

    pub fn is_late(&self) -> bool {
        self.deadline.has_passed()
    }
}

pub(crate) fn of_run(bytes: usize, start_cost: usize) -> Work {
    RUN * start_cost as u64 + (bytes * start_cost.min(4)) as u64
}

/// A step that takes far longer than its work explains is charged its time, lest a program that
/// thinks long on inputs of one size keep the others from their turn.
pub(crate) fn with_time(work: Work, time: Duration) -> Work {
    let timed = time.as_nanos() as u64 / BYTE_NANOS;
    if timed > 20 * work + 500 * RUN {
        timed
    } else {
        work
    }
}

pub(crate) fn is_large(input: &Input) -> bool {
    input.size() > LARGE
}

/// A compiled program's run is quick up to this long, and others' in proportion to their start.
const QUICK: Duration = Duration::from_millis(10);

/// What starting a compiled program may cost.
const START: Duration = Duration::from_millis(3);

pub(crate) fn is_slow(cpu: Duration, start_cost: usize) -> bool {
    cpu > QUICK * start_cost as u32
}

/// The time that a program thinks, beyond its start.
pub(crate) fn thought(cpu: Duration, start_cost: usize) -> Duration {
    // The start of an interpreter varies too much to be told from a little thinking.
    cpu.saturating_sub(if start_cost == 1 {
        START
    } else {
        QUICK * start_cost as u32
    })
}

#[derive(Default)]
pub(crate) struct CpuMeter {
    spent_micros: AtomicU64,
}

impl CpuMeter {
    pub fn charge(&self, cpu: Duration, start_cost: usize) {
        self.spent_micros
            .fetch_add(thought(cpu, start_cost).as_micros() as u64, Relaxed);
    }

    pub fn spent(&self) -> Duration {
        Duration::from_micros(self.spent_micros.load(Relaxed))
    }
}
