//! One test case of an input under edit, as a pattern sees it: lists of numbers, and strings.

use cairn_spec::solve::Interval;
use cairn_spec::{Input, Kind, Place, VarId};

use crate::generator::Generator;
use crate::random::Random;

/// How many of the values that a pattern writes at once are remembered.
const SAMPLED: usize = 48;

/// A value that a pattern wrote, by which it is told whether the finished input still has the pattern.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Written {
    pub var: VarId,
    pub at: usize,
    pub value: i128,
}

pub(crate) struct Case<'a> {
    pub generator: &'a Generator,
    pub input: &'a mut Input,
    pub random: &'a mut Random,
    pub number: usize,
    written: &'a mut Vec<Written>,
}

impl<'a> Case<'a> {
    pub fn new(
        generator: &'a Generator,
        input: &'a mut Input,
        number: usize,
        random: &'a mut Random,
        written: &'a mut Vec<Written>,
    ) -> Self {
        Self {
            generator,
            input,
            random,
            number,
            written,
        }
    }

    /// The repetitions of this case in which the variable is present.
    pub fn places(&self, var: VarId) -> Vec<usize> {
        let (step, cases) = (self.generator.plan.step(var), self.generator.case_series());
        let all = match self.generator.spec.model().encloses(cases, step.series) {
            true => self.input.within(step.series, cases, self.number),
            false => 0..self.input.repetitions(step.series),
        };
        if step.presence.is_empty() {
            return all.collect();
        }
        let mut place = Place::new(self.input);
        let is_present = |&at: &usize| {
            place.seek(self.input, step.series, at);
            place.passes(self.input, &step.presence)
        };
        all.filter(is_present).collect()
    }

    pub fn values(&self, var: VarId) -> Vec<i128> {
        let places = self.places(var).into_iter();
        places.filter_map(|at| self.input.value(var, at)).collect()
    }

    /// How many values the variable has here, and their range. `None` if it has none.
    pub fn room(&self, var: VarId) -> Option<(usize, Interval)> {
        let (places, model) = (self.places(var), self.generator.spec.model());
        let range = self
            .generator
            .plan
            .step(var)
            .steady_range(model, self.input, *places.first()?);
        Some((places.len(), range))
    }

    /// Writes the variable's values in turn, each moved into its range.
    pub fn set(&mut self, var: VarId, values: impl IntoIterator<Item = i128>) {
        self.set_at(var, &self.places(var), values);
    }

    pub fn set_at(&mut self, var: VarId, places: &[usize], values: impl IntoIterator<Item = i128>) {
        let step = self.generator.plan.step(var);
        let stride = places.len() / SAMPLED + 1;
        for (turn, (&at, value)) in places.iter().zip(values).enumerate() {
            self.input.stored_mut(var)[at] =
                (value.clamp(step.range.least, step.range.greatest) - step.bias) as i64;
            if turn % stride == 0 && self.number < 4 {
                self.written.push(Written { var, at, value });
            }
        }
    }

    /// Writes each of the variable's values from the random source and its place.
    pub fn fill(&mut self, var: VarId, mut value: impl FnMut(&mut Random, usize) -> i128) {
        let places = self.places(var);
        let values: Vec<_> = (0..places.len()).map(|at| value(self.random, at)).collect();
        self.set_at(var, &places, values);
    }

    /// The lengths of the runs in this case: a grid's rows, or the strings.
    pub fn run_lengths(&self, var: VarId) -> Vec<usize> {
        let series = self.input.column(var).series;
        let (parent, cases) = (self.input.parent(series), self.generator.case_series());
        let runs = self.input.within(parent, cases, self.number);
        runs.map(|run| self.input.run(series, run).len()).collect()
    }

    /// The codes that a string's characters, or a small number, may have.
    pub fn alphabet(&self, var: VarId) -> Vec<i128> {
        let step = self.generator.plan.step(var);
        let Some(window) = step.lattice.window(step.range) else {
            return Vec::new();
        };
        let ranks = window.least..=window.above_least(255);
        ranks.map(|rank| step.lattice.value(rank)).collect()
    }

    /// Replaces the strings of the whole input, once: their lengths may change, and with them all places.
    pub fn set_all_strings(
        &mut self,
        var: VarId,
        mut string: impl FnMut(&mut Random, usize) -> Vec<i128>,
    ) {
        let (generator, series) = (self.generator, self.input.column(var).series);
        let (Kind::Character { length }, 0) = (&generator.spec.model().var(var).kind, self.number)
        else {
            return;
        };
        let lengths = generator.plan.step(*length).range;
        let is_tied = generator.plan.tied(*length).is_some();
        let old: Vec<usize> = (0..self.input.run_count(series))
            .map(|run| self.input.run(series, run).len())
            .collect();
        let mut characters = Vec::new();
        self.input.clear_runs(series);
        for (run, old) in old.into_iter().enumerate() {
            let new = string(self.random, old);
            let wanted = (new.len() as i128).clamp(lengths.least, lengths.greatest) as usize;
            let count = if is_tied || old == 0 || new.is_empty() {
                old
            } else {
                wanted
            };
            let letter = |at: usize| new.get(at % new.len().max(1)).copied().unwrap_or(0);
            characters.extend((0..count).map(letter));
            self.input.push_run(series, count);
            self.input.stored_mut(*length)[run] = count as i64;
        }
        self.input.stored_mut(var).resize(characters.len(), 0);
        self.set_at(var, &(0..characters.len()).collect::<Vec<_>>(), characters);
    }

    /// The variables of the features that have some role.
    pub fn those(&self, is_wanted: impl Fn(super::Role) -> bool) -> Vec<VarId> {
        let features = self.generator.features_v2().iter();
        features
            .filter(|it| is_wanted(it.role))
            .map(|it| it.var)
            .collect()
    }
}

/// Uniform in a range of at most 2^64 values.
pub(super) fn within(random: &mut Random, least: i128, greatest: i128) -> i128 {
    least + i128::from(random.up_to((greatest - least).clamp(0, u64::MAX.into()) as u64))
}
