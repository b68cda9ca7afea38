//! Keeps the guesses that every test bears out.

use std::collections::BTreeSet;

use cairn_spec::{Input, Place, Spec, Test};

use super::guesses::{self, Guess};
use super::ranges::{End, Range, Values};
use super::rounding::upper;
use super::{Draft, narrowed};

/// Bounds by other values are first tried on tests of up to so many bytes, as structure words need them.
const SMALL_TEST: u64 = 200_000;

/// A rule on trial: the description with that rule alone.
struct Trial {
    text: String,
    spec: Spec,
}

impl Trial {
    fn new(base: &Spec, text: &str) -> Option<Self> {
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

fn borne_out(guesses: &[Guess], trials: &[Trial]) -> Vec<Guess> {
    let holds = |text: &String| trials.iter().any(|it| it.text == *text);
    let is_kept =
        |it: &&Guess| holds(&it.text) && !it.unless.iter().chain(&it.implied_by).any(holds);
    guesses.iter().filter(is_kept).cloned().collect()
}

impl Draft<'_> {
    /// `tests` are numbers for `read` and sizes, the smallest first.
    pub(super) fn check<E>(
        &mut self,
        tests: &[(usize, u64)],
        read: &dyn Fn(usize) -> Result<Vec<u8>, E>,
    ) -> Result<(), E> {
        let Some(plain) = self.spec() else {
            return Ok(());
        };
        let reader = plain.without_rules(&(0..plain.rules().len()).collect::<Vec<_>>());
        let variables = &self.named.variables;
        let (comparisons, structures) = (
            guesses::comparisons(variables),
            [
                guesses::structures(variables),
                guesses::speculations(variables),
            ]
            .concat(),
        );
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
        let total = |(text, parts): (String, i128)| {
            Some((
                Trial::new(&plain, &format!("{text} <= {parts} - 1"))?,
                text,
                parts,
                0,
            ))
        };
        let mut totals: Vec<_> = guesses::totals(variables)
            .into_iter()
            .filter_map(total)
            .collect();
        for &(test, _) in tests {
            if let Ok(input) = reader.read(&read(test)?) {
                open.retain(|it| it.spec.satisfied_by(&input));
                totals
                    .iter_mut()
                    .for_each(|it| it.3 = it.0.measure(&input).unwrap_or(0).max(it.3));
            }
        }
        self.accept(borne_out(&[comparisons, structures].concat(), &open));
        // A total is bounded if it stays far below what its parts allow, and that is a great deal.
        for (_, subject, _, seen) in totals
            .into_iter()
            .filter(|it| it.2 > 1_000_000 && it.3 > 0 && 8 * it.3 <= it.2)
        {
            let is_sum_or_grid = subject.starts_with("sum")
                || self
                    .named
                    .variables
                    .iter()
                    .any(|it| it.length.is_some() && !it.blocks.is_empty());
            let values = Values::Between(None, End::new(upper(seen, false), seen));
            self.ranges.extend(is_sum_or_grid.then_some(Range {
                subject,
                values,
                is_size: true,
            }));
        }
        Ok(())
    }

    /// Those of the guesses that the language takes together. With `a <= b`, `b <= a` leaves no bound.
    fn accept(&mut self, guesses: Vec<Guess>) {
        self.guesses.clear();
        for guess in guesses {
            if self.guesses.iter().any(|it| it.text == guess.text) {
                continue;
            }
            self.guesses.push(guess);
            if self.spec().is_none() {
                self.guesses.pop();
            }
        }
    }
}
