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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_is_the_published_pcg64() {
        assert_eq!(Pcg64::new(42, 54).next_u64(), 0x86b1_da1d_7206_2b68);
    }

    /// The values were computed by a separate implementation of SHA-256 seeding, PCG and the sampler.
    #[test]
    fn golden_vectors() {
        let seed = Seed::for_test(2154, "all-ties", 3);
        let mut random = Random::new(seed.retry(2));
        assert_eq!(seed.to_u64(), 1651265942);
        assert_eq!(random.bits(), 9048918452621787425);
        assert_eq!(
            [(); 3].map(|()| random.between(-5, 1_000_000_000)),
            [626077132, 932581804, 755646967]
        );
        assert_eq!(
            [(); 3].map(|()| random.up_to(1 << 63)),
            [
                2301499005236972802,
                6804385867460375259,
                9153303525822502815
            ]
        );
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        random.shuffle(&mut items);
        assert_eq!(items, [2, 3, 5, 0, 6, 4, 7, 1]);
    }

    #[test]
    fn ranges_are_covered_evenly_and_not_passed() {
        let mut random = Random::new(Seed::for_test(0, "even", 0));
        let mut counts = [0; 7];
        (0..70_000).for_each(|_| counts[(random.between(-3, 3) + 3) as usize] += 1);
        assert!(
            counts.iter().all(|count| (9_500..10_500).contains(count)),
            "{counts:?}"
        );
        assert!((0..1_000).all(|most| random.any_magnitude(most) <= most));
    }
}
