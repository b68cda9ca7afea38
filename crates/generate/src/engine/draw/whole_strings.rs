//! Builds strings one at a time where a rule is about the whole: a pattern, a list or matching brackets.
//!
//! Each stays as close to its draft as the rule allows, so that shapes and edits last.

use cairn_spec::regions::{BRACKETS, bracket, unmatched};
use cairn_spec::solve::Interval;
use cairn_spec::{Demand, Expr, Key, Pattern, Rule, SeriesId, Test, Total, TotalKind, VarId};
use foldhash::{HashMap, HashMapExt};

use super::{PartialInput, numerals};
use crate::engine::plan::Step;
use crate::random::Random;

const TRIES: usize = 400;

/// A way to make a string that a rule may accept.
#[derive(Clone, Copy)]
enum Maker<'a> {
    Pattern(&'a Pattern),
    List(&'a Total),
    Brackets,
}

struct Builder<'a, 'b> {
    partial: &'a mut PartialInput<'b>,
    random: &'a mut Random,
    step: &'a Step,
    /// The series with one repetition for each string.
    strings: SeriesId,
    position: Option<VarId>,
    letters: Vec<i64>,
    makers: Vec<(&'a Rule, Maker<'a>)>,
    /// How often each string is in the current run, where that matters.
    seen: HashMap<Vec<i64>, i128>,
    in_order: Vec<usize>,
}

fn makers_for(rule: &Rule, var: VarId) -> Vec<Maker<'_>> {
    let Some(test) = rule.test() else {
        return matches!(rule.demand, Demand::Brackets(_))
            .then_some(Maker::Brackets)
            .into_iter()
            .collect();
    };
    let maker = |atom| match (atom, Test::lookup(atom)) {
        (Test::Matches(own, pattern), _) if *own == var => Some(Maker::Pattern(pattern)),
        (_, Some((key, list))) if *key == Key::Text(var) => Some(Maker::List(list)),
        _ => None,
    };
    test.atoms().into_iter().filter_map(maker).collect()
}

/// Replaces the drafted strings of the step's variable, and their lengths.
pub(crate) fn build_strings(
    partial: &mut PartialInput,
    random: &mut Random,
    step: &Step,
) -> Option<()> {
    let (model, all) = (partial.model, step.lattice.window(step.range)?);
    let strings = model.parent(step.series);
    let drafts = std::mem::take(partial.input.stored_mut(step.var));
    let runs: Vec<_> = (0..partial.input.repetitions(strings))
        .map(|at| partial.input.run(step.series, at))
        .collect();
    partial.input.clear_runs(step.series);
    partial.place.forget_totals();
    let makers = step.constructed.iter().flat_map(|rule| {
        makers_for(rule, step.var)
            .into_iter()
            .map(move |it| (rule, it))
    });
    let mut builder = Builder {
        position: model.position_of(step.var),
        letters: (all.least..=all.greatest)
            .map(|rank| step.stored(rank))
            .collect(),
        makers: makers.collect(),
        partial,
        random,
        step,
        strings,
        seen: HashMap::new(),
        in_order: Vec::new(),
    };
    for block in 0..builder.partial.input.run_count(strings) {
        let block = builder.partial.input.run(strings, block);
        (builder.seen, builder.in_order) = Default::default();
        for at in block.clone() {
            builder.string(at, &drafts[runs[at].clone()], block.end - at)?;
        }
    }
    builder.partial.place.forget_totals();
    Some(())
}

impl PartialInput<'_> {
    /// Stores a string in place of any from `at` on, and tells whether it passes its rules. `None` if the input grows too large.
    pub(super) fn put_string(&mut self, step: &Step, at: usize, codes: &[i64]) -> Option<bool> {
        let Self {
            input,
            place,
            model,
            most,
        } = self;
        input.keep_runs(step.series, at);
        let start = input.repetitions(step.series);
        (start + codes.len() <= *most).then_some(())?;
        input.push_run(step.series, codes.len());
        input.stored_mut(step.var).truncate(start);
        input.stored_mut(step.var).extend(codes);
        input.stored_mut(model.holder(step.var))[at] = codes.len() as i64;
        place.forget_totals_in(model.parent(step.series));
        if let Some(position) = model.position_of(step.var) {
            input.stored_mut(position)[at] =
                place.eval(input, model.var(position).found.as_ref()?)? as i64;
        }
        let input = &*input;
        Some(step.string_rules.iter().all(|rule| {
            let places = if rule.series == step.series {
                start..start + codes.len()
            } else {
                at..at + 1
            };
            places.into_iter().all(|repetition| {
                place.step(rule.series, repetition);
                !place.passes(input, &rule.guards)
                    || rule
                        .test()
                        .is_none_or(|test| place.test(input, test) != Some(false))
            })
        }))
    }
}

impl Builder<'_, '_> {
    /// `left` strings of the run, this one included, are still to come.
    fn string(&mut self, at: usize, draft: &[i64], left: usize) -> Option<()> {
        let (
            step,
            PartialInput {
                input,
                place,
                model,
                ..
            },
        ) = (self.step, &mut *self.partial);
        place.seek(input, self.strings, at);
        if model.series[step.series.0]
            .presence
            .as_ref()
            .is_some_and(|it| place.test(input, &it.test()) != Some(true))
        {
            input.push_run(step.series, 0);
            return Some(());
        }
        let applying = self
            .makers
            .iter()
            .filter(|it| place.passes(input, &it.0.guards));
        let makers: Vec<Maker> = applying.map(|it| it.1).collect();
        let [different, frequency] = [TotalKind::Distinct, TotalKind::Frequency].map(|kind| {
            let goal = step
                .folds
                .iter()
                .find(|goal| goal.total.series == self.strings && goal.total.kind == kind);
            goal.map_or(Interval::ALL, |goal| {
                self.partial
                    .bounded(Interval::ALL, &goal.lower, &goal.upper)
            })
        });
        let is_counted = step
            .folds
            .iter()
            .any(|goal| goal.total.series == self.strings);
        let first_uses = self.in_order.first().and_then(|&first| {
            self.seen
                .get(&self.key(first, self.partial.input.string(step.var, first)?))
        });
        let must_be_first = first_uses.is_some_and(|uses| uses + left as i128 <= frequency.least);
        let count = self.seen.len() as i128;
        let must_be_new = step.unique_strings.is_some() || count + left as i128 <= different.least;
        let is_full = count >= different.greatest && count > 0;
        for attempt in 0..TRIES {
            let codes = match attempt {
                _ if must_be_first => self
                    .partial
                    .input
                    .string(step.var, self.in_order[0])?
                    .to_vec(),
                0 if self.position.is_none() => draft.to_vec(),
                _ if is_full => self
                    .partial
                    .input
                    .string(step.var, self.random.pick(&self.in_order))?
                    .to_vec(),
                _ => self.candidate(&makers, at, draft, attempt)?,
            };
            let key = (must_be_new || is_counted).then(|| self.key(at, &codes));
            let uses = key
                .as_ref()
                .and_then(|key| self.seen.get(key))
                .map_or(0, |&uses| uses);
            let is_new = uses == 0;
            let is_balanced = !makers.iter().any(|it| matches!(it, Maker::Brackets))
                || unmatched(&codes).is_none();
            if (if is_new {
                !is_full
            } else {
                !must_be_new && uses < frequency.greatest
            }) && is_balanced
                && self.partial.put_string(step, at, &codes)?
            {
                self.in_order.extend(is_new.then_some(at));
                self.seen.extend(key.map(|key| (key, uses + 1)));
                return Some(());
            }
            // A long string is not worth as many tries.
            if attempt > 4 && attempt * draft.len() > 2_000_000 {
                break;
            }
        }
        None
    }

    fn key(&self, at: usize, codes: &[i64]) -> Vec<i64> {
        let others = self
            .step
            .unique_strings
            .iter()
            .flatten()
            .filter(|&&var| var != self.step.var);
        others
            .filter_map(|&var| self.partial.input.column(var).stored.get(at))
            .chain(codes)
            .copied()
            .collect()
    }

    /// Later attempts stray further from the draft.
    fn candidate(
        &mut self,
        makers: &[Maker],
        at: usize,
        draft: &[i64],
        attempt: usize,
    ) -> Option<Vec<i64>> {
        let mut codes = draft.to_vec();
        if attempt >= 16 && attempt.is_multiple_of(2) {
            codes.resize(self.random.index(draft.len() + attempt / 16 + 1), 0);
        }
        let one_in = match attempt {
            ..2 => 0,
            2..6 => codes.len() as u64 >> (attempt - 2),
            _ => self.random.pick(&[1, 2, 4]),
        };
        for code in &mut codes {
            if *code == 0 || (attempt >= 2 && self.random.one_in(one_in.max(1))) {
                *code = self.random.pick(&self.letters);
            }
        }
        // A `bigint` always has the pattern of an integer; another maker gets every second turn.
        if self.partial.model.var(self.step.var).is_big
            && self.position.is_none()
            && (makers.len() == 1 || attempt % 2 == 1)
        {
            return Some(numerals::near(self.partial, self.random, self.step, &codes));
        }
        let listed = makers
            .iter()
            .find(|it| matches!(it, Maker::List(_)) && self.position.is_some());
        Some(
            match listed
                .copied()
                .or_else(|| (!makers.is_empty()).then(|| self.random.pick(makers)))
            {
                None => codes,
                Some(Maker::Pattern(pattern)) => self.following_pattern(pattern, &codes),
                Some(Maker::Brackets) => self.balanced(codes),
                Some(Maker::List(list)) => {
                    let input = &self.partial.input;
                    let all =
                        input.within(list.series, list.scope, self.partial.place.at(list.scope));
                    let place = match self.position {
                        _ if all.is_empty() => return None,
                        Some(position) if attempt == 0 => {
                            (input.value(position, at)?.max(1) as usize - 1).min(all.len() - 1)
                        }
                        _ => self.random.index(all.len()),
                    };
                    input
                        .string(Expr::variable(&list.term)?, all.start + place)?
                        .to_vec()
                }
            },
        )
    }

    fn following_pattern(&mut self, pattern: &Pattern, draft: &[i64]) -> Vec<i64> {
        let fits = |length: &usize| pattern.may_end_in(Pattern::START, *length);
        let length = (0..=draft.len())
            .rfind(fits)
            .or_else(|| pattern.shortest_from(Pattern::START))
            .unwrap_or(0);
        let (mut codes, mut state) = (Vec::with_capacity(length), Pattern::START);
        loop {
            let left = length.saturating_sub(codes.len());
            let leads_on =
                |&code: &i64| left > 0 && pattern.may_end_in(pattern.step(state, code), left - 1);
            let drafted = draft.get(codes.len()).copied().filter(leads_on);
            let chosen = drafted.or_else(|| {
                let options: Vec<i64> = self.letters.iter().copied().filter(leads_on).collect();
                (!options.is_empty()).then(|| self.random.pick(&options))
            });
            // The length cannot be had after all, so the string ends as soon as it can.
            let nearer = |&code: &i64| {
                pattern
                    .shortest_from(pattern.step(state, code))
                    .is_some_and(|it| Some(it) < pattern.shortest_from(state))
            };
            let Some(code) = chosen.or_else(|| self.letters.iter().copied().find(nearer)) else {
                return codes;
            };
            codes.push(code);
            state = pattern.step(state, code);
        }
    }

    /// Opens where the draft opens and closes where it closes, for as long as that can end well.
    fn balanced(&mut self, mut codes: Vec<i64>) -> Vec<i64> {
        let is_allowed = |kind: &usize| {
            [0, 1]
                .iter()
                .all(|end| self.letters.contains(&BRACKETS[kind + end].into()))
        };
        let kinds: Vec<usize> = (0..BRACKETS.len()).step_by(2).filter(is_allowed).collect();
        let mut places: Vec<usize> = (0..codes.len())
            .filter(|&at| bracket(codes[at]).is_some())
            .collect();
        let other = self
            .letters
            .iter()
            .copied()
            .find(|&code| bracket(code).is_none());
        if let (Some(other), true) = (other, places.len() % 2 == 1) {
            codes[places.remove(self.random.index(places.len()))] = other;
        }
        let mut open = Vec::new();
        for (done, &at) in places.iter().enumerate() {
            let drafted = bracket(codes[at]).unwrap_or(0);
            let closes =
                !open.is_empty() && (drafted % 2 == 1 || open.len() >= places.len() - done);
            let kind = match closes {
                true => open.pop().unwrap_or(0) + 1,
                false => {
                    let kind = kinds
                        .iter()
                        .find(|&&kind| kind == drafted / 2 * 2)
                        .or(kinds.first());
                    open.push(*kind.unwrap_or(&0));
                    open[open.len() - 1]
                }
            };
            codes[at] = BRACKETS[kind].into();
        }
        codes
    }
}
