//! What became of a search's inputs, size by size.

use std::collections::BTreeMap;

use super::Origin;
use crate::harness::Skip;

/// A size at which inputs were skipped counts as covered with this many tried, or a quarter of them.
const ENOUGH: u64 = 100;

#[derive(Clone, Default)]
pub struct Tally {
    /// By the power of ten that their bytes do not exceed.
    sizes: BTreeMap<u32, SizeTally>,
    /// The bytes of the largest that was tried.
    pub largest: usize,
}

/// Distinct inputs of about one size.
#[derive(Clone, Copy, Default)]
pub struct SizeTally {
    pub tried: u64,
    /// A validator refused them, or their answer is one that the problem rules out.
    pub invalid: u64,
    /// The oracle gave up on them.
    pub unanswered: u64,
    /// Those tried and those skipped of the inputs that were not varied from another, which show
    /// how much of what the description allows is within reach.
    drawn: [u64; 2],
}

impl SizeTally {
    pub fn is_covered(&self) -> bool {
        let [tried, skipped] = self.drawn;
        self.tried > 0 && (tried >= ENOUGH || 3 * tried >= skipped)
    }
}

impl Tally {
    pub(super) fn count(&mut self, origin: Origin, bytes: usize, skip: Option<Skip>) {
        let size = self
            .sizes
            .entry((bytes.max(2) - 1).ilog10() + 1)
            .or_default();
        match skip {
            None => size.tried += 1,
            Some(Skip::Invalid) => size.invalid += 1,
            Some(Skip::Unanswered) => size.unanswered += 1,
        }
        if matches!(
            origin,
            Origin::Listed | Origin::Drawn(_) | Origin::Generated
        ) {
            size.drawn[usize::from(skip.is_some())] += 1;
        }
        if skip.is_none() {
            self.largest = self.largest.max(bytes);
        }
    }

    /// Each with the most bytes that its inputs have, from the smallest up.
    pub fn sizes(&self) -> impl Iterator<Item = (u64, SizeTally)> {
        self.sizes
            .iter()
            .map(|(&power, &it)| (10_u64.pow(power), it))
    }

    pub fn total(&self) -> SizeTally {
        let sum = |count: fn(&SizeTally) -> u64| self.sizes.values().map(count).sum();
        SizeTally {
            tried: sum(|it| it.tried),
            invalid: sum(|it| it.invalid),
            unanswered: sum(|it| it.unanswered),
            drawn: [0; 2],
        }
    }

    /// Whether refusals and skips left more than half of the sizes all but untried.
    pub fn misses_most_sizes(&self) -> bool {
        2 * self.sizes.values().filter(|it| !it.is_covered()).count() > self.sizes.len()
    }
}
