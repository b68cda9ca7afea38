//! Keeps the guesses that every test bears out.

use std::collections::BTreeSet;

use cairn_spec::{Input, Place, Spec, Test};

use super::guesses::{self, Guess};
use super::ranges::{End, Range, Values};
use super::rounding::{round_above, upper, written};
use super::{Draft, narrowed};

/// Bounds by other values are first tried on tests of up to so many bytes, as structure words need them.
const SMALL_TEST: u64 = 200_000;

/// No statement lets a test hold so many values.
const MAX_SIZE: i128 = 20_000_000;

/// A rule on trial: the description with that rule alone.
pub(super) struct Trial {
    text: String,
    pub spec: Spec,
}

impl Trial {
    pub fn new(base: &Spec, text: &str) -> Option<Self> {
        let others: Vec<usize> = (0..base.rules().len()).collect();
        Some(Self {
            text: text.to_owned(),
            spec: narrowed(base, text)?.without_rules(&others),
        })
    }

    /// The greatest value of its left side.
    fn measure(&self, input: &Input) -> Option<i128> {
        let rule = self.spec.rules().first()?;
        let Test::Compare(left, ..) = rule.test()? else {
            return None;
        };
        let mut place = Place::new(input);
        let value = |repetition| {
            place.seek(input, rule.series, repetition);
            place.eval(input, left)
        };
        (0..input.repetitions(rule.series)).filter_map(value).max()
    }
}

fn trials(base: &Spec, guesses: &[Guess]) -> Vec<Trial> {
    let texts: BTreeSet<&String> = guesses
        .iter()
        .flat_map(|it| it.unless.iter().chain([&it.text]))
        .collect();
    texts
        .into_iter()
        .filter_map(|it| Trial::new(base, it))
        .collect()
}

fn is_among(trials: &[Trial], text: &str) -> bool {
    trials.iter().any(|it| it.text == text)
}

fn borne_out(guesses: &[Guess], trials: &[Trial]) -> Vec<Guess> {
    let holds = |text: &String| is_among(trials, text);
    let is_kept = |it: &&Guess| {
        holds(&it.text) && !it.is_speculative && !it.unless.iter().chain(&it.implied_by).any(holds)
    };
    guesses.iter().filter(is_kept).cloned().collect()
}

impl Draft<'_> {
    /// `tests` are numbers for `read` and sizes, the smallest first.
    pub(super) fn check<E>(
        &mut self,
        tests: &[(usize, u64)],
        read: &dyn Fn(usize) -> Result<Vec<u8>, E>,
        has_validator: bool,
    ) -> Result<(), E> {
        let Some(plain) = self.spec() else {
            return Ok(());
        };
        let reader = plain.without_rules(&(0..plain.rules().len()).collect::<Vec<_>>());
        let variables = &self.named.variables;
        let (comparisons, mut structures) = (
            guesses::comparisons(variables),
            guesses::structures(variables),
        );
        structures.extend(guesses::speculations(variables));
        structures.retain(|it| has_validator || !it.is_speculative);
        let mut open = trials(&plain, &comparisons);
        for &(test, _) in &tests[..tests.partition_point(|it| it.1 <= SMALL_TEST).max(1)] {
            if let Ok(input) = reader.read(&read(test)?) {
                open.retain(|it| it.spec.satisfied_by(&input));
            }
        }
        self.accept(borne_out(&comparisons, &open));
        open.extend(
            self.spec()
                .iter()
                .flat_map(|bounded| trials(bounded, &structures)),
        );
        let total = |total: guesses::Total| {
            let trial = Trial::new(&plain, &format!("{} <= {} - 1", total.subject, total.most))?;
            (has_validator || total.is_size).then_some((trial, total, 0))
        };
        let untried = structures.iter().filter(|it| !is_among(&open, &it.text));
        let untried = Vec::from_iter(untried.cloned());
        let mut totals = Vec::from_iter(guesses::totals(variables).into_iter().filter_map(total));
        for &(test, _) in tests {
            if let Ok(input) = reader.read(&read(test)?) {
                open.retain(|it| it.spec.satisfied_by(&input));
                for (trial, _, seen) in &mut totals {
                    *seen = trial.measure(&input).unwrap_or(0).max(*seen);
                }
            }
        }
        let all = [comparisons, structures].concat();
        self.accept(borne_out(&all, &open));
        // A graph may have strings for vertices, but only once they are known to come from a list.
        if let Some(listed) = self
            .spec()
            .filter(|it| it.model().variables.len() > plain.model().variables.len())
        {
            let mut more = trials(&listed, &untried);
            for &(test, _) in tests {
                if more.is_empty() {
                    break;
                }
                let input = listed.read(&read(test)?);
                more.retain(|it| {
                    input
                        .as_ref()
                        .is_ok_and(|input| it.spec.satisfied_by(input))
                });
            }
            open.extend(more);
        }
        let holds = |guess: &Guess| is_among(&open, &guess.text);
        self.reserve = all.into_iter().filter(holds).map(|it| it.text).collect();
        // A bound by another value takes the place of the constant one, which may hold as well.
        for range in &self.ranges {
            let mut bounded = self.guesses.iter().filter_map(|it| it.bounds.as_ref());
            if let Values::Between(_, high) = range.values
                && bounded.any(|it| it.0 == range.subject && !it.1.starts_with('='))
            {
                let bound = format!("{} <= {}", range.subject, written(high.bound));
                self.reserve_bounds.push(bound);
            }
        }
        for (_, total, seen) in totals.into_iter().filter(|it| it.2 > 0) {
            let (subject, bound) = (total.subject, upper(seen, false));
            // It is bounded if it stays far below what its parts allow, and that is a great deal.
            if total.is_size && total.most > 1_000_000 && 8 * seen <= total.most {
                self.ranges.push(Range {
                    subject,
                    values: Values::Between(None, End::new(bound, seen)),
                    is_size: true,
                });
            } else if seen <= total.most / 2 || total.is_size {
                // The parts of a size may yet be found to go far beyond the tests.
                let (most, count) = if total.is_size {
                    (MAX_SIZE, 40)
                } else {
                    (total.most, 12)
                };
                let greater = round_above(bound).take_while(|&it| it < most).take(count);
                let bounds = [bound].into_iter().chain(greater);
                self.reserve_bounds
                    .extend(bounds.map(|it| format!("{subject} <= {}", written(it))));
            }
        }
        Ok(())
    }

    /// Those of the guesses that the language takes together.
    fn accept(&mut self, guesses: Vec<Guess>) {
        self.guesses.clear();
        for guess in guesses {
            // With `n <= m`, `m <= n + 1` must leave the constant bound where it is.
            let beside = Guess {
                bounds: None,
                ..guess.clone()
            };
            let is_relation = guess.bounds.is_some();
            let _ = self.add(guess) || is_relation && self.add(beside);
        }
    }

    /// Whether it is in force afterwards.
    pub(super) fn add(&mut self, guess: Guess) -> bool {
        if self.guesses.iter().any(|it| it.text == guess.text) {
            return true;
        }
        self.guesses.push(guess);
        let is_taken = self.spec().is_some();
        if !is_taken {
            self.guesses.pop();
        }
        is_taken
    }
}
