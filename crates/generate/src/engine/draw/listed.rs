//! Draws numbers that must come from a list, or stay out of one.

use cairn_spec::{Expr, Total};

use super::{Drawer, Run};
use crate::engine::plan::Step;

impl Drawer<'_> {
    /// A draft picks the value that stands as high in the list as the draft does in its window, so shapes last.
    pub(super) fn choose_from_list(
        &mut self,
        step: &Step,
        run: &Run,
        ranks: &mut [i64],
    ) -> Option<()> {
        let Some((guards, list)) = &step.list else {
            return Some(());
        };
        self.rank_list(step, list)?;
        let input = &self.partial.input;
        let (listed, mut chosen) = (&self.listed.1, Vec::new());
        for (slot, &rank) in ranks.iter().enumerate() {
            self.partial.place.step(step.series, run.repetition(slot));
            if !self.partial.place.passes(input, guards) {
                continue;
            }
            let window = run.window(slot);
            let first = listed.partition_point(|&it| it < window.least);
            let count = listed
                .partition_point(|&it| it <= window.greatest)
                .checked_sub(first)
                .filter(|&it| it > 0)?;
            let share = u128::from(rank.abs_diff(window.least)) * count as u128
                / (u128::from(window.width()) + 1);
            let place = match listed.binary_search(&rank) {
                Ok(place) | Err(place) if self.edited.is_some() => place,
                _ => first + share as usize,
            };
            chosen.push((place.clamp(first, first + count - 1), rank, slot));
        }
        if step.is_distinct() {
            chosen.sort_unstable();
            let (mut floor, spare) = (0, listed.len().checked_sub(chosen.len())?);
            for (order, choice) in chosen.iter_mut().enumerate() {
                choice.0 = choice.0.max(floor).min(spare + order);
                floor = choice.0 + 1;
            }
        }
        chosen
            .into_iter()
            .for_each(|(place, _, slot)| ranks[slot] = listed[place]);
        Some(())
    }

    /// Moves distinct drafts onto values that are not listed, in the same order. Moving them one at a time
    /// takes very long where few are free.
    pub(super) fn avoid_list(&mut self, step: &Step, run: &Run, ranks: &mut [i64]) -> Option<()> {
        let (Some((guards, list)), &[window]) = (&step.excluded, &run.windows[..]) else {
            return Some(());
        };
        if !step.is_distinct()
            || step.list.is_some()
            || guards.iter().any(|it| !step.presence.contains(it))
        {
            return Some(());
        }
        self.rank_list(step, list)?;
        let taken = self.listed.1.iter().filter(|&&it| window.contains(it));
        let taken = Vec::from_iter(taken.map(|it| it.abs_diff(window.least)));
        let spare = (u128::from(window.width()) + 1)
            .checked_sub((taken.len() + ranks.len()) as u128)? as u64;
        // For each listed value, how many free ones lie below it.
        let free_below = Vec::from_iter((0..).zip(&taken).map(|(before, it)| it - before));
        let mut slots = Vec::from_iter(0..ranks.len());
        slots.sort_by_key(|&it| ranks[it]);
        let mut floor = 0;
        for (order, slot) in (0..).zip(slots) {
            let offset = window.clamp_rank(ranks[slot]).abs_diff(window.least);
            let place = offset - taken.partition_point(|&it| it < offset) as u64;
            let place = place.max(floor).min(spare + order);
            floor = place.saturating_add(1);
            ranks[slot] =
                window.above_least(place + free_below.partition_point(|&it| it <= place) as u64);
        }
        Some(())
    }

    /// Brings `self.listed` up to date.
    fn rank_list(&mut self, step: &Step, list: &Total) -> Option<()> {
        let (input, scope) = (&self.partial.input, self.partial.place.at(list.scope));
        if self.listed.0 != Some((step.var, scope)) {
            let mut place = self.partial.place.clone();
            let term: &Expr = &list.term;
            let values = input
                .within(list.series, list.scope, scope)
                .filter_map(|at| {
                    place.seek(input, list.series, at);
                    place
                        .passes(input, &list.guards)
                        .then(|| place.eval(input, term))?
                });
            let all = step.lattice.window(step.range)?;
            let rank = |value| {
                Some(step.lattice.rank(value))
                    .filter(|&it| all.contains(it) && step.lattice.value(it) == value)
            };
            let mut listed: Vec<i64> = values.filter_map(rank).collect();
            listed.sort_unstable();
            listed.dedup();
            self.listed = (Some((step.var, scope)), listed);
        }
        Some(())
    }
}
