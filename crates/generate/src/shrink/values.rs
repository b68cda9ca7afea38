//! Lowers the values of a failing input.

use cairn_spec::{Input, VarId};

use super::{MAX_CHUNKS, SMALL, Shrinker};
use crate::engine::plan::Step;

/// The stored value nearest to zero.
pub(super) fn simplest(step: &Step) -> i64 {
    (0.clamp(step.range.least, step.range.greatest) - step.bias) as i64
}

/// `stored` moved so far towards `goal`, and no further.
fn towards(stored: i64, goal: i64, distance: u64) -> i64 {
    let distance = distance.min(stored.abs_diff(goal));
    if stored > goal {
        stored.wrapping_sub_unsigned(distance)
    } else {
        stored.wrapping_add_unsigned(distance)
    }
}

impl Shrinker<'_> {
    /// The best input, with each stored value of these variables changed by a function of its variable's
    /// simplest value, its repetition and itself.
    fn edited(&self, variables: &[VarId], edit: impl Fn(i64, usize, i64) -> i64) -> Input {
        let mut edited = self.best.clone();
        for &var in variables {
            let goal = simplest(self.generator.plan.step(var));
            edited
                .stored_mut(var)
                .iter_mut()
                .enumerate()
                .for_each(|(at, stored)| *stored = edit(goal, at, *stored));
        }
        edited
    }

    fn distinct_values(&self, variables: &[VarId]) -> Vec<i64> {
        let mut values: Vec<i64> = variables
            .iter()
            .flat_map(|&var| self.best.column(var).stored.iter().copied())
            .collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    /// Each variable that is not a size by itself, and then all the numbers among them at once.
    fn groups(&self) -> Vec<Vec<VarId>> {
        let (model, roles) = (self.generator.spec.model(), &self.generator.roles);
        let data: Vec<VarId> = model
            .ids()
            .filter(|var| !roles.sizes.contains(var) && self.generator.plan.tied(*var).is_none())
            .collect();
        let numbers: Vec<VarId> = data
            .iter()
            .copied()
            .filter(|&var| model.var(var).is_number() && !model.var(var).is_unsigned)
            .collect();
        data.into_iter()
            .map(|var| vec![var])
            .chain(Some(numbers).filter(|numbers| numbers.len() > 1))
            .collect()
    }

    /// Changes that keep equal values equal.
    pub(super) fn lower_together(&mut self) -> Option<()> {
        for group in self.groups() {
            if self.offer(&self.edited(&group, |goal, _, _| goal))? {
                continue;
            }
            let values = self.distinct_values(&group);
            self.offer(&self.edited(&group, |goal, _, stored| {
                goal.saturating_add(values.partition_point(|&other| other < stored) as i64)
            }))?;
            for cap in self.distinct_values(&group).into_iter().take(4) {
                self.offer(&self.edited(&group, |_, _, stored| stored.min(cap)))?;
            }
            while self.offer(&self.edited(&group, |goal, _, stored| {
                towards(stored, goal, stored.abs_diff(goal).div_ceil(2))
            }))? {}
            self.descend(&group, self.reach(&group), |_, _| true)?;
            let values = self.distinct_values(&group);
            for &value in values.iter().filter(|_| values.len() <= MAX_CHUNKS) {
                self.lower_value(&group, value)?;
            }
        }
        Some(())
    }

    /// How far the farthest value is from the simplest.
    fn reach(&self, group: &[VarId]) -> u64 {
        let distances = group.iter().flat_map(|&var| {
            let goal = simplest(self.generator.plan.step(var));
            self.best
                .column(var)
                .stored
                .iter()
                .map(move |stored| stored.abs_diff(goal))
        });
        distances.max().unwrap_or(0)
    }

    /// Moves the chosen values towards the simplest, by distances that halve.
    fn descend(
        &mut self,
        group: &[VarId],
        mut distance: u64,
        is_chosen: impl Fn(usize, i64) -> bool,
    ) -> Option<()> {
        while distance > 0 {
            let edited = self.edited(group, |goal, at, stored| {
                if is_chosen(at, stored) {
                    towards(stored, goal, distance)
                } else {
                    stored
                }
            });
            if !self.offer(&edited)? {
                distance /= 2;
            }
        }
        Some(())
    }

    /// Lowers every occurrence of one value: first to the smallest values, which need not lie on the way down.
    fn lower_value(&mut self, group: &[VarId], mut value: i64) -> Option<()> {
        const SMALLEST_TRIED: u64 = 8;
        let goal = simplest(self.generator.plan.step(group[group.len() - 1]));
        let mut replace = |old: i64, new: i64| {
            self.offer(&self.edited(
                group,
                |_, _, stored| if stored == old { new } else { stored },
            ))
        };
        for distance in 0..value.abs_diff(goal).min(SMALLEST_TRIED) {
            if replace(value, towards(goal, value, distance))? {
                return Some(());
            }
        }
        let mut distance = value.abs_diff(goal) / 2;
        while distance > 0 {
            let lower = towards(value, goal, distance);
            if lower != value && replace(value, lower)? {
                value = lower
            } else {
                distance /= 2
            }
        }
        // A step of two keeps the parity.
        replace(value, towards(value, goal, 2)).map(drop)
    }

    /// Changes to stretches of values, and at last to single ones.
    pub(super) fn lower_apart(&mut self) -> Option<()> {
        for var in self.generator.spec.model().ids() {
            let length = |shrinker: &Self| shrinker.best.column(var).stored.len();
            let mut width = length(self).div_ceil(2);
            while width > 0 && (length(self) / width <= MAX_CHUNKS || self.weight.0 <= SMALL) {
                for start in (0..length(self)).step_by(width) {
                    self.offer(&self.edited(&[var], |goal, at, stored| {
                        if (start..start + width).contains(&at) {
                            goal
                        } else {
                            stored
                        }
                    }))?;
                }
                width /= 2;
            }
            let goal = simplest(self.generator.plan.step(var));
            for chosen in (0..length(self))
                .filter(|_| self.weight.0 <= SMALL)
                .collect::<Vec<_>>()
            {
                let distance = self
                    .best
                    .column(var)
                    .stored
                    .get(chosen)
                    .map_or(0, |stored| stored.abs_diff(goal));
                self.descend(&[var], distance.div_ceil(2), |at, _| at == chosen)?;
            }
        }
        Some(())
    }
}
