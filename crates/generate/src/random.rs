//! The random source. Its output is part of the format: changing any of it changes stored tests.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use sha2::{Digest, Sha256};

/// Identifies one stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// Depends on what a test is, and not on where it stands among the others.
    pub fn for_test(problem_seed: u64, suite: &str, index: u64) -> Self {
        let hash = Sha256::new_with_prefix(b"cairn test\0")
            .chain_update(problem_seed.to_le_bytes())
            .chain_update(index.to_le_bytes())
            .chain_update(suite);
        Self(hash.finalize().into())
    }

    /// The seed for drawing the same test again. Attempt 0 is this seed itself.
    #[must_use]
    pub fn retry(self, attempt: u64) -> Self {
        if attempt == 0 {
            return self;
        }
        Self(
            Sha256::new_with_prefix(self.0)
                .chain_update(attempt.to_le_bytes())
                .finalize()
                .into(),
        )
    }

    /// For outside generators. It has 31 bits, so that `atoi` reads it whole.
    pub fn to_u64(self) -> u64 {
        (self.half(0) & 0x7FFF_FFFF) as u64
    }

    fn half(self, which: usize) -> u128 {
        u128::from_le_bytes(self.0.as_chunks::<16>().0[which])
    }
}

pub(crate) struct Random(Pcg64);

impl Random {
    pub fn new(seed: Seed) -> Self {
        Self(Pcg64::new(seed.half(0), seed.half(1)))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..=most`, by Lemire's multiplication with rejection.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        let Some(count) = most.checked_add(1) else {
            return self.bits();
        };
        loop {
            let product = u128::from(self.bits()) * u128::from(count);
            let fraction = product as u64;
            if fraction >= count || fraction >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform in `least..=greatest`.
    #[inline]
    pub fn between(&mut self, least: i64, greatest: i64) -> i64 {
        least.wrapping_add_unsigned(self.up_to(greatest.abs_diff(least)))
    }

    /// Uniform in `0..count`, drawn as 64 bits whatever the width of `usize`.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        self.up_to(count as u64 - 1) as usize
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.up_to(count - 1) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// In `0..=most`, with every number of bits as likely as any other.
    pub fn any_magnitude(&mut self, most: u64) -> u64 {
        let bits = self.up_to((64 - most.leading_zeros()).into());
        let Some(least) = bits.checked_sub(1).map(|shift| 1u64 << shift) else {
            return 0;
        };
        least + self.up_to((least - 1).min(most - least))
    }

    /// Fisher-Yates, from the back.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
