//! Changes the lengths of strings that must differ, where more are short than there are short strings.

use cairn_spec::solve::Interval;
use cairn_spec::{Expr, TotalKind};

use super::{Drawer, Run};
use crate::engine::plan::Step;

/// With two letters or more, there are strings enough of this length.
const ROOMY: usize = 40;

impl Drawer<'_> {
    /// Surplus strings get the next length that has room, and the longest pay for that if the total is bounded.
    pub(super) fn make_room_for_strings(&mut self, step: &Step, run: &Run) {
        let (Some(letters), &[window]) = (step.letters_of_distinct, &run.windows[..]) else {
            return;
        };
        let allowed = step.lattice.interval(window);
        let length = |slot| {
            step.lattice
                .value(self.partial.rank(step, run.repetition(slot))) as usize
        };
        let mut lengths = Vec::from_iter((0..run.len()).map(length));
        let mut room = Vec::from_iter((0..ROOMY as u32).map(|it| letters.saturating_pow(it)));
        let (least, greatest) = (allowed.least as usize, allowed.greatest as usize);
        let has_room = |room: &[u64], length: usize| room.get(length).is_none_or(|&it| it > 0);
        let take = |room: &mut [u64], length: usize| {
            room.get_mut(length).into_iter().for_each(|it| *it -= 1);
            length
        };
        let mut surplus = Vec::new();
        for (slot, &length) in lengths.iter().enumerate() {
            match has_room(&room, length) {
                true => _ = take(&mut room, length),
                false => surplus.push(slot),
            }
        }
        if surplus.is_empty() {
            return;
        }
        for slot in surplus {
            let mut others = (lengths[slot]..=greatest).chain((least..lengths[slot]).rev());
            let Some(other) = others.find(|&it| has_room(&room, it)) else {
                return;
            };
            lengths[slot] = take(&mut room, other);
        }
        let total = lengths.iter().sum::<usize>() as i128;
        let mut excess = total.saturating_sub(self.greatest_total(step)).max(0) as usize;
        let mut slots = Vec::from_iter(0..lengths.len());
        slots.sort_by_key(|&it| std::cmp::Reverse(lengths[it]));
        for slot in slots {
            let old = lengths[slot];
            let shortest = least.max(old.saturating_sub(excess));
            if let Some(new) = (shortest..old).find(|&it| has_room(&room, it)) {
                room.get_mut(old).into_iter().for_each(|it| *it += 1);
                (lengths[slot], excess) = (take(&mut room, new), excess - (old - new));
            }
        }
        for (slot, length) in lengths.into_iter().enumerate() {
            let rank = step.lattice.rank(length as i128);
            self.partial.set(step, run.repetition(slot), rank);
        }
    }

    fn greatest_total(&mut self, step: &Step) -> i128 {
        let sums = step.goals.iter().filter(|goal| {
            goal.total.kind == TotalKind::Sum && goal.total.term == Expr::Value(step.var)
        });
        let greatest = sums.map(|goal| {
            self.partial
                .bounded(Interval::ALL, &[], &goal.upper)
                .greatest
        });
        greatest.min().unwrap_or(i128::MAX)
    }
}
