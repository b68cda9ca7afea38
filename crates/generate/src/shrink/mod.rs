//! Makes a failing input as small as it can be while it still fails.
//!
//! Each step edits the input freely (drops a stretch of a series, lowers values) and has the generator
//! mend the result, so that lengths, indices, order and totals hold again.

mod remove;
mod values;

use std::collections::HashSet;

use cairn_spec::{Input, SeriesId};

use crate::generator::Generator;
pub(crate) use remove::without_any;

/// Stretches tried at one width, and runs tried one by one, while the input is still large.
const MAX_CHUNKS: usize = 48;
/// Up to this many values, everything is tried.
const SMALL: usize = 400;

/// How complex an input is: its number of values, then how far they are from the simplest.
pub(crate) fn weight(generator: &Generator, input: &Input) -> (usize, u128) {
    let distances = generator.plan.steps.iter().flat_map(|step| {
        let simplest = values::simplest(step);
        input
            .column(step.var)
            .stored
            .iter()
            .map(move |stored| u128::from(stored.abs_diff(simplest)))
    });
    (input.size(), distances.sum())
}

struct Shrinker<'a> {
    generator: &'a Generator,
    best: Input,
    weight: (usize, u128),
    still_fails: &'a mut dyn FnMut(&Input) -> Option<bool>,
    /// Small inputs that were tried and did not fail.
    passed: HashSet<Input>,
}

impl Generator {
    /// `still_fails` gets only valid inputs that are smaller than the best so far. When it returns
    /// `None`, shrinking stops with that best.
    pub fn shrink(
        &self,
        input: Input,
        still_fails: &mut dyn FnMut(&Input) -> Option<bool>,
    ) -> Input {
        let mut shrinker = Shrinker {
            generator: self,
            weight: weight(self, &input),
            best: input,
            still_fails,
            passed: HashSet::new(),
        };
        shrinker.run();
        shrinker.best
    }
}

impl Shrinker<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            let before = self.weight;
            self.remove_stretches()?;
            self.lower_together()?;
            if self.weight.0 == before.0 {
                self.lower_apart()?;
            }
            if self.weight == before {
                self.remove_and_nudge()?;
            }
            if self.weight == before {
                return Some(());
            }
        }
    }

    /// Mends an edited input and keeps it if it is smaller and still fails. Returns whether it did.
    fn offer(&mut self, edited: &Input) -> Option<bool> {
        let Some(candidate) = self.generator.mend(edited) else {
            return Some(false);
        };
        let weight = weight(self.generator, &candidate);
        if weight >= self.weight || self.passed.contains(&candidate) {
            return Some(false);
        }
        let fails = (self.still_fails)(&candidate)?;
        if fails {
            (self.best, self.weight) = (candidate, weight);
        } else if weight.0 <= SMALL {
            self.passed.insert(candidate);
        }
        Some(fails)
    }

    /// Tries to drop halves, quarters and so on of what each size counts.
    fn remove_stretches(&mut self) -> Option<()> {
        for &size in &self.generator.roles.sizes {
            let series = self.generator.spec.model().var(size).series;
            let mut repetition = 0;
            while repetition
                < self
                    .best
                    .repetitions(series)
                    .min(if series == SeriesId::ROOT {
                        1
                    } else {
                        MAX_CHUNKS
                    })
            {
                let count = |best: &Input| {
                    best.value(size, repetition)
                        .map_or(0, |count| count.clamp(0, 1 << 62) as u64)
                };
                let mut width = count(&self.best).div_ceil(2);
                while width > 0 {
                    let (mut start, mut misses) = (0, 0);
                    while start < count(&self.best)
                        && (misses < MAX_CHUNKS
                            || self.weight.0 <= SMALL && count(&self.best) <= SMALL as u64)
                    {
                        let stretch = start..count(&self.best).min(start + width);
                        if !self.offer(&remove::without(
                            self.generator,
                            &self.best,
                            size,
                            repetition,
                            stretch,
                        ))? {
                            (start, misses) = (start + width, misses + 1);
                        }
                    }
                    width = (width / 2).min(count(&self.best));
                }
                repetition += 1;
            }
        }
        Some(())
    }

    /// When nothing else helps: drops one or two elements and changes values at once, since the values
    /// that fail often depend on the size.
    fn remove_and_nudge(&mut self) -> Option<()> {
        const TRIES: u64 = 300;
        if self.weight.0 > SMALL {
            return Some(());
        }
        let seed = crate::Seed::for_test(0, "trade", self.weight.0 as u64);
        for attempt in 0..TRIES {
            let mut random = crate::random::Random::new(seed.retry(attempt));
            let smaller = remove::without_any(self.generator, &self.best, &mut random)
                .and_then(|edited| self.generator.mend(&edited));
            let edited = crate::vary::nudged(
                self.generator,
                smaller.as_ref().unwrap_or(&self.best),
                &mut random,
            );
            if self.offer(&edited)? {
                break;
            }
        }
        Some(())
    }
}
