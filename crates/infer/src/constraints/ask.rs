//! Asks the validator about each guess and each bound, with inputs that break only that one.

use cairn_generate::{Generator, Scale, Seed, Version};
use cairn_spec::{Input, Spec};

use super::guesses::Guess;
use super::ranges::{End, Values};
use super::rounding::round_above;
use super::{Draft, narrowed};
use crate::{Acceptance, Validator};

/// A refusal may have another cause, so it takes this many to confirm a rule.
const REFUSALS: usize = 3;
/// So many inputs show whether the validator accepts what keeps every guess.
const CONTROLS: usize = 9;
const MAX_DRAWS: u64 = 24;
/// No size is tried beyond this.
const MAX_SIZE: i128 = 3_000_000;

/// What the validator made of some inputs.
#[derive(Clone, Copy, PartialEq)]
enum Reply {
    AcceptsOne,
    RefusesAll,
    /// None could be built.
    Unasked,
}

impl Draft<'_> {
    pub(super) fn ask<E>(&mut self, validator: Validator<E>) -> Result<Acceptance, E> {
        let mut passed = self.passed(validator)?;
        // Rounding may have moved a bound past the true one. Tiny inputs stand on the lower ones.
        for directions in [&[-1][..], &[-1, 1]] {
            if passed == CONTROLS || (passed > 0 && directions.len() > 1) {
                break;
            }
            let mut tight = self.clone();
            for place in 0..tight.ranges.len() {
                for &direction in directions {
                    if let Some(end) = tight.end(place, direction) {
                        end.bound = end.seen;
                    }
                }
            }
            let passed_if_tight = tight.passed(validator)?;
            if passed_if_tight > passed {
                (*self, passed) = (tight, passed_if_tight);
            }
        }
        // Refusals mean nothing if it refuses even what keeps every guess.
        let means_it = self.explain_refusals(0, validator)?.accepted > 0;
        self.break_guesses(means_it, validator)?;
        if means_it {
            self.search_ends(validator)?;
        }
        let asked = self.guesses.len();
        let acceptance = self.explain_refusals(1, validator)?;
        for place in (asked..self.guesses.len()).filter(|_| means_it) {
            self.guesses[place].is_confirmed =
                self.reply_without(place, validator)? == Reply::RefusesAll;
        }
        Ok(acceptance)
    }

    /// What the validator says to inputs that break one guess and keep the others.
    fn reply_without<E>(&self, place: usize, validator: Validator<E>) -> Result<Reply, E> {
        let mut without = self.clone();
        let guess = without.guesses.remove(place);
        let specs = without
            .spec()
            .and_then(|it| Some((narrowed(&it, &guess.text)?, it)));
        specs.map_or(Ok(Reply::Unasked), |(strict, loose)| {
            reply(&loose, Some(&strict), 2 * REFUSALS, validator)
        })
    }

    fn break_guesses<E>(&mut self, means_it: bool, validator: Validator<E>) -> Result<(), E> {
        for place in (0..self.guesses.len()).rev() {
            match self.reply_without(place, validator)? {
                Reply::RefusesAll if means_it => self.guesses[place].is_confirmed = true,
                Reply::AcceptsOne => _ = self.guesses.remove(place),
                _ if self.guesses[place].is_speculative => _ = self.guesses.remove(place),
                _ => {}
            }
        }
        // Beside a confirmed bound another holds by chance, and would hide which vertices a graph has.
        let subject = |it: &Guess| it.bounds.as_ref().map(|it| it.0.clone());
        let confirmed = self.guesses.iter().filter(|it| it.is_confirmed);
        let bounded = Vec::from_iter(confirmed.filter_map(subject));
        let mut fewer = self.clone();
        fewer
            .guesses
            .retain(|it| it.is_confirmed || subject(it).is_none_or(|it| !bounded.contains(&it)));
        if fewer.spec().is_some() {
            *self = fewer;
        }
        Ok(())
    }

    fn search_ends<E>(&mut self, validator: Validator<E>) -> Result<(), E> {
        // A size may have had no room to grow until the range of its distinct values was known.
        let places = 0..self.ranges.len();
        let sizes = Vec::from_iter(places.clone().filter(|&it| self.ranges[it].is_size));
        for place in places.chain(sizes) {
            let subject = &self.ranges[place].subject;
            let bound = self
                .guesses
                .iter()
                .find_map(|it| it.bounds.as_ref().filter(|it| it.0 == *subject));
            let directions: &[i128] = match bound {
                Some((_, rest)) if rest.starts_with('=') => &[],
                Some(_) => &[-1],
                None => &[1, -1],
            };
            for &direction in directions {
                self.search_end(place, direction, validator)?;
            }
        }
        Ok(())
    }

    /// How many of a few small inputs that keep the whole description are accepted.
    fn passed<E>(&self, validator: Validator<E>) -> Result<usize, E> {
        let Some(spec) = self.spec() else {
            return Ok(0);
        };
        let inputs = small_inputs(&spec, 4 * MAX_DRAWS).take(CONTROLS);
        inputs
            .map(|it| validator(&spec.write(&it)).map(usize::from))
            .sum()
    }

    fn end(&mut self, range: usize, direction: i128) -> Option<&mut End> {
        match &mut self.ranges[range].values {
            Values::Between(_, high) if direction > 0 => Some(high),
            Values::Between(low, _) => low.as_mut(),
            Values::Other(_) => None,
        }
    }

    /// Moves an end to the last value that the validator accepts. All is mirrored for a lower end.
    fn search_end<E>(
        &mut self,
        range: usize,
        direction: i128,
        validator: Validator<E>,
    ) -> Result<(), E> {
        let Some(End {
            bound,
            seen,
            is_confirmed: false,
        }) = self.end(range, direction).copied()
        else {
            return Ok(());
        };
        let (guessed, mut accepted) = (bound * direction, seen * direction);
        let at = |value: i128| self.reply_at(range, direction, value * direction, validator);
        let mut refused = None;
        // A refusal beyond the tests' own extreme counts only if an input at that extreme can pass.
        let mut is_shown = at(accepted)? == Reply::AcceptsOne;
        let mut outwards: Vec<i128> = round_above(0)
            .map(|it| -it)
            .chain([0])
            .chain(round_above(0))
            .filter(|&it| it > guessed + 1)
            .collect();
        outwards.sort_unstable();
        let tries = [guessed]
            .into_iter()
            .chain(outwards)
            .flat_map(|it| [it, it + 1]);
        for value in tries.filter(|&it| it > seen * direction).take(120) {
            match if value > accepted {
                at(value)?
            } else {
                continue;
            } {
                Reply::AcceptsOne => (accepted, is_shown) = (value, true),
                Reply::RefusesAll => refused = Some(value),
                Reply::Unasked => {}
            }
            if value > accepted {
                break;
            }
        }
        while let Some(beyond) = refused.filter(|&it| is_shown && it > accepted + 1) {
            // A bound is likelier just below a round number than halfway.
            let middle = if round_above(beyond.abs() - 1).next() == Some(beyond.abs())
                && beyond > accepted + 2
            {
                beyond - 1
            } else {
                accepted.midpoint(beyond)
            };
            match at(middle)? {
                Reply::AcceptsOne => accepted = middle,
                Reply::RefusesAll => refused = Some(middle),
                Reply::Unasked => is_shown = false,
            }
        }
        let is_confirmed = is_shown && refused == Some(accepted + 1);
        let is_too_wide = refused.is_some_and(|it| it <= guessed);
        // A validator that takes every value says nothing of the bound.
        if let Some(end) = self
            .end(range, direction)
            .filter(|_| is_confirmed || is_too_wide)
        {
            (end.bound, end.is_confirmed) = (accepted * direction, is_confirmed);
        }
        Ok(())
    }

    fn reply_at<E>(
        &self,
        range: usize,
        direction: i128,
        value: i128,
        validator: Validator<E>,
    ) -> Result<Reply, E> {
        let mut wider = self.clone();
        let (subject, is_size) = (
            self.ranges[range].subject.clone(),
            self.ranges[range].is_size,
        );
        if let Some(end) = wider.end(range, direction) {
            end.bound = (end.bound * direction).max(value * direction) * direction;
        }
        // Below no length at all there is nothing to refuse.
        if is_size && value < 0 {
            return Ok(Reply::RefusesAll);
        }
        let spec = wider.spec().filter(|_| !is_size || value <= MAX_SIZE);
        let with = |relation| narrowed(spec.as_ref()?, &format!("{subject} {relation} {value}"));
        let Some(at_value) = with("=") else {
            return Ok(Reply::Unasked);
        };
        let is_large = is_size && value > 10_000;
        // An empty list keeps any bound, and so says nothing of this one.
        let without_value = with("!=").filter(|_| !is_large);
        let most = if is_large { 2 } else { REFUSALS };
        reply(&at_value, without_value.as_ref(), most, validator)
    }
}

fn small_inputs(spec: &Spec, draws: u64) -> impl Iterator<Item = Input> + use<> {
    let generator = Generator::new(spec, Version::NEWEST);
    let seed = Seed::for_test(0, "infer", 0);
    (0..draws).filter_map(move |step| {
        let scale = if step < MAX_DRAWS {
            Scale::Tiny
        } else {
            Scale::Small
        };
        generator.explore(seed, step, scale)
    })
}

/// Shows the validator up to `most` small inputs of `spec` that break `strict`.
fn reply<E>(
    spec: &Spec,
    strict: Option<&Spec>,
    most: usize,
    validator: Validator<E>,
) -> Result<Reply, E> {
    let draws = if strict.is_some() {
        4 * MAX_DRAWS
    } else {
        most as u64 + 2
    };
    let mut refused = 0;
    for input in small_inputs(spec, draws)
        .filter(|it| strict.is_none_or(|strict| !strict.satisfied_by(it)))
        .take(most)
    {
        if validator(&spec.write(&input))? {
            return Ok(Reply::AcceptsOne);
        }
        refused += 1;
    }
    Ok(if refused >= most.min(REFUSALS) {
        Reply::RefusesAll
    } else {
        Reply::Unasked
    })
}
