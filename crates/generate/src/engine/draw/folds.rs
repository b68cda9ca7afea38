//! Adjusts a run until its product, its gcd, its greatest frequency or its number of different values is as required.

use std::collections::BTreeSet;

use cairn_spec::arithmetic::{gcd, multiply, power};
use cairn_spec::solve::Interval;
use cairn_spec::{Expr, TotalKind};
use foldhash::{HashMap, HashMapExt, HashSet};

use super::value_set::ValueSet;
use super::{Drawer, Run, arrange};
use crate::engine::plan::Step;

/// How many neighbouring values are tried in one slot.
const TRIES: i128 = 64;

struct Folder<'a, 'b> {
    drawer: &'a mut Drawer<'b>,
    step: &'a Step,
    run: &'a Run,
    /// In random order.
    slots: Vec<usize>,
    /// The values in use, if they must differ.
    used: Option<HashSet<i128>>,
}

impl Drawer<'_> {
    pub(super) fn meet_folds(&mut self, step: &Step, run: &Run) -> Option<()> {
        for goal in step
            .folds
            .iter()
            .filter(|goal| goal.total.series == step.series)
        {
            let allowed = self
                .partial
                .bounded(Interval::ALL, &goal.lower, &goal.upper);
            let total = |drawer: &mut Self| {
                drawer.partial.place.forget_totals_in(goal.total.scope);
                drawer
                    .partial
                    .place
                    .eval(&drawer.partial.input, &Expr::Total(goal.total.clone()))
            };
            let current = total(self)?;
            if allowed.contains(current) {
                continue;
            }
            let mut slots: Vec<usize> = (0..run.len()).collect();
            self.random.shuffle(&mut slots);
            let mut folder = Folder {
                drawer: self,
                step,
                run,
                slots,
                used: None,
            };
            folder.used = step.is_distinct().then(|| folder.values().collect());
            match goal.total.kind {
                TotalKind::Product => folder.product(allowed),
                TotalKind::Gcd => folder.gcd(allowed, current),
                TotalKind::Frequency if current > allowed.greatest => {
                    folder.thin_out(allowed.greatest)
                }
                TotalKind::Frequency => folder.repeat_one(allowed.least),
                _ if current > allowed.greatest => folder.merge_values(allowed.greatest),
                _ => folder.add_values(allowed.least),
            }
            if let Some(monotone) = step.monotone {
                let mut ranks: Vec<i64> = (0..run.len())
                    .map(|slot| self.partial.rank(step, run.repetition(slot)))
                    .collect();
                arrange::make_monotone(step, run, &mut ranks, monotone)?;
                self.store(step, run, ranks);
            }
            allowed.contains(total(self)?).then_some(())?;
        }
        Some(())
    }
}

impl Folder<'_, '_> {
    fn value(&self, slot: usize) -> i128 {
        self.step.lattice.value(
            self.drawer
                .partial
                .rank(self.step, self.run.repetition(slot)),
        )
    }

    fn values(&self) -> impl Iterator<Item = i128> + '_ {
        (0..self.run.len()).map(|slot| self.value(slot))
    }

    fn range(&self, slot: usize) -> Interval {
        self.step.lattice.interval(self.run.window(slot))
    }

    /// Gives a slot the first of the values that it may have.
    fn set_first(&mut self, slot: usize, values: impl IntoIterator<Item = i128>) -> Option<i128> {
        let (old, range, step) = (self.value(slot), self.range(slot), self.step);
        let new = values.into_iter().find(|&value| {
            let is_free = range.contains(value)
                && self.used.as_ref().is_none_or(|used| !used.contains(&value));
            let rank = step.lattice.rank(value);
            value == old
                || (is_free
                    && step.lattice.value(rank) == value
                    && self.drawer.try_set(step, self.run, slot, rank))
        })?;
        if let Some(used) = &mut self.used {
            used.remove(&old);
            used.insert(new);
        }
        Some(new)
    }

    fn merge_values(&mut self, most: i128) {
        let mut kept = BTreeSet::new();
        for slot in self.slots.clone() {
            let value = self.value(slot);
            let (below, above) = (
                kept.range(..=value).rev().take(4),
                kept.range(value..).take(4),
            );
            if (kept.len() as i128) < most
                || self.set_first(slot, below.chain(above).copied()).is_none()
            {
                kept.insert(value);
            }
        }
    }

    /// From the first slot on, since a window may grow with the position, as that of a parent does.
    fn thin_out(&mut self, most: i128) {
        let (lattice, mut uses) = (&self.step.lattice, HashMap::new());
        let mut next = self.run.window(0).least;
        for slot in 0..self.run.len() {
            let (window, value) = (self.run.window(slot), self.value(slot));
            let has_room = |value: &i128| uses.get(value).is_none_or(|&uses| uses < most);
            while next < window.greatest && !has_room(&lattice.value(next)) {
                next += 1;
            }
            let others = [
                self.drawer.random.between(window.least, window.greatest),
                next,
                window.greatest,
            ];
            let values = [value, value + 1]
                .into_iter()
                .chain(others.map(|rank| lattice.value(rank)));
            let new = self.set_first(slot, values.filter(has_room));
            *uses.entry(new.unwrap_or(value)).or_insert(0) += 1;
        }
    }

    fn repeat_one(&mut self, mut least: i128) {
        let value = self.value(0);
        for slot in self.slots.clone() {
            least -= i128::from(least > 0 && self.set_first(slot, [value]).is_some());
        }
    }

    fn add_values(&mut self, least: i128) {
        let hull = (0..self.run.len())
            .map(|slot| self.range(slot))
            .reduce(Interval::hull);
        let new_set = || ValueSet::new(hull.unwrap_or(Interval::ALL), self.run.len());
        let (mut present, mut seen) = (new_set(), new_set());
        self.values().for_each(|it| _ = present.insert(it));
        let (lattice, mut next) = (&self.step.lattice, self.run.window(0).least);
        for slot in self.slots.clone() {
            if seen.insert(self.value(slot)) || present.len() as i128 >= least {
                continue;
            }
            let window = self.run.window(slot);
            while next < window.greatest && present.contains(lattice.value(next)) {
                next += 1;
            }
            let ranks = [
                self.drawer.random.between(window.least, window.greatest),
                next,
                window.greatest,
            ];
            let unused = ranks
                .map(|rank| lattice.value(rank))
                .into_iter()
                .filter(|&it| !present.contains(it));
            let new = self.set_first(slot, unused);
            new.into_iter().for_each(|it| _ = present.insert(it));
        }
    }

    fn gcd(&mut self, allowed: Interval, current: i128) {
        let unit = if current < allowed.least {
            allowed.least
        } else {
            (1..=allowed.greatest.min(TRIES))
                .rfind(|it| current % it == 0 && *it >= allowed.least)
                .unwrap_or(allowed.greatest)
        }
        .max(1);
        let near = |value: i128| {
            (0..TRIES).flat_map(move |step| [value - step * unit, value + (step + 1) * unit])
        };
        for slot in self.slots.clone() {
            let value = self.value(slot);
            self.set_first(slot, near(value - value.rem_euclid(unit)));
        }
        for slot in self.slots.clone().into_iter().take(4) {
            let others = (0..self.run.len())
                .filter(|&it| it != slot)
                .map(|it| self.value(it))
                .fold(0, gcd);
            let fitting = near(self.value(slot))
                .chain([unit])
                .filter(|&value| allowed.contains(gcd(others, value)));
            if self.set_first(slot, fitting).is_some() {
                return;
            }
            self.set_first(slot, near(self.value(slot)).skip(1));
        }
    }

    /// Shares the greatest product out among a random number of the values, and then raises those that can rise.
    fn product(&mut self, allowed: Interval) {
        let smallest = |range: Interval| range.least.max(-range.greatest).max(1);
        let mut budget = allowed.greatest.max(1).min(if allowed.least < 0 {
            -allowed.least
        } else {
            i128::MAX
        });
        budget =
            (0..self.run.len()).fold(budget, |budget, slot| budget / smallest(self.range(slot)));
        let sharers = 1 + self
            .drawer
            .random
            .index(self.run.len().min(budget.max(2).ilog2() as usize))
            as i128;
        let share = (1..127)
            .map(|bits| 1 << bits)
            .find(|&it| power(it, sharers) >= Some(budget))
            .unwrap_or(budget);
        let is_exact = allowed.single().is_some();
        let mut left = allowed.greatest;
        for slot in self.slots.clone() {
            let (value, floor) = (self.value(slot), smallest(self.range(slot)));
            let top = multiply(floor, share.min(budget).max(1));
            let size = match value.abs() {
                size if size <= top => size,
                _ => floor + i128::from(self.drawer.random.up_to((top - floor) as u64)),
            };
            let sign = if value < 0 && (allowed.least < 0 || self.range(slot).greatest < 0) {
                -1
            } else {
                1
            };
            let lower = (1..=size.max(1))
                .rev()
                .take(TRIES as usize)
                .chain([floor])
                .chain(floor..floor + TRIES);
            let fitting = lower
                .filter(|size| !is_exact || left % size == 0)
                .map(|size| sign * size);
            let size = self.set_first(slot, fitting).unwrap_or(value).abs().max(1);
            (budget, left) = (multiply(budget, floor) / size, left / size);
        }
        let mut product = self.values().fold(1, multiply);
        for slot in self.slots.clone() {
            let (value, greatest) = (self.value(slot), self.range(slot).greatest);
            if product >= allowed.least || product <= 0 || value <= 0 {
                continue;
            }
            let others = product / value;
            let needed = ((allowed.least + others - 1) / others).min(greatest);
            let raised = (value..=needed)
                .rev()
                .take(16 * TRIES as usize)
                .filter(|it| !is_exact || allowed.least / others % it == 0);
            product = multiply(others, self.set_first(slot, raised).unwrap_or(value));
        }
    }
}
