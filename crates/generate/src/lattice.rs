//! The values that a variable can take at all, numbered in order by their *ranks*.
//!
//! Shapes and repairs work on ranks, so that they need not know of lists, steps or primes.

use cairn_spec::solve::Interval;

/// The ranks from `least` to `greatest`; never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Window {
    pub least: i64,
    pub greatest: i64,
}

#[derive(Clone, Debug)]
pub(crate) enum Lattice {
    /// `origin + rank * step`
    Steps { origin: i128, step: i128 },
    /// Sorted.
    List(Vec<i128>),
}

impl Window {
    pub fn new(least: i64, greatest: i64) -> Self {
        Self { least, greatest }
    }

    /// How many ranks follow the first.
    pub fn width(self) -> u64 {
        self.greatest.abs_diff(self.least)
    }

    pub fn contains(self, rank: i64) -> bool {
        self.least <= rank && rank <= self.greatest
    }

    #[inline]
    pub fn clamp_rank(self, rank: i64) -> i64 {
        rank.clamp(self.least, self.greatest)
    }

    /// The rank so many above the least, or the greatest.
    pub fn above_least(self, steps: u64) -> i64 {
        self.least.wrapping_add_unsigned(steps.min(self.width()))
    }

    pub fn below_greatest(self, steps: u64) -> i64 {
        self.greatest.wrapping_sub_unsigned(steps.min(self.width()))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(
            self.least.min(other.least),
            self.greatest.max(other.greatest),
        )
    }
}

impl Default for Lattice {
    fn default() -> Self {
        Self::Steps { origin: 0, step: 1 }
    }
}

impl Lattice {
    #[inline]
    pub fn value(&self, rank: i64) -> i128 {
        match self {
            Lattice::Steps { origin, step } => origin + i128::from(rank) * step,
            Lattice::List(values) => values[rank as usize],
        }
    }

    /// The rank of the greatest value that is at most `value`. It may lie outside the lattice.
    #[inline]
    fn floor(&self, value: i128) -> i128 {
        match self {
            Lattice::Steps { origin, step: 1 } => value - origin,
            Lattice::Steps { origin, step } => (value - origin).div_euclid(*step),
            Lattice::List(values) => values.partition_point(|&known| known <= value) as i128 - 1,
        }
    }

    /// The rank of `value`, or of the next value above it. It must be clamped before use.
    #[inline]
    pub fn rank(&self, value: i128) -> i64 {
        (self.floor(value - 1) + 1).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The ranks of the values in `interval`, if there are any.
    #[inline]
    pub fn window(&self, interval: Interval) -> Option<Window> {
        let least = (self.floor(interval.least - 1) + 1).max(i64::MIN.into());
        let greatest = self.floor(interval.greatest).min(i64::MAX.into());
        (least <= greatest).then(|| Window::new(least as i64, greatest as i64))
    }

    pub fn interval(&self, window: Window) -> Interval {
        Interval::new(self.value(window.least), self.value(window.greatest))
    }

    pub fn is_contiguous(&self) -> bool {
        matches!(self, Lattice::Steps { step: 1, .. })
    }

    pub fn primes(range: Interval) -> Self {
        let end = range.greatest.max(0) as usize + 1;
        let mut is_composite = vec![false; end];
        for factor in (2..end).take_while(|factor| factor * factor < end) {
            if !is_composite[factor] {
                (factor * factor..end)
                    .step_by(factor)
                    .for_each(|multiple| is_composite[multiple] = true);
            }
        }
        let primes = (2..end)
            .filter(|&number| !is_composite[number])
            .map(|prime| prime as i128);
        Lattice::List(primes.filter(|&prime| prime >= range.least).collect())
    }
}
