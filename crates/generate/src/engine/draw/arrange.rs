//! Makes a run's drafts sorted or distinct, moving them as little as it can.

use cairn_spec::{Kind, Relation, Test, VarId};

use super::{Drawer, Run};
use crate::engine::plan::{Monotone, Step};
use crate::lattice::Window;
use crate::style::{Shape, Style};

/// The least difference in rank between neighbours of a sorted run.
fn rank_gap(step: &Step, monotone: Monotone) -> i128 {
    let gap = if step.lattice.is_contiguous() {
        monotone.gap
    } else {
        monotone.gap.min(1)
    };
    gap.max(step.is_distinct().into())
}

/// The slots in rising order of value, and for each the ranks that leave room for the others.
pub(super) fn rising_windows(
    step: &Step,
    run: &Run,
    ranks: &[i64],
) -> Option<(Vec<usize>, Vec<Window>)> {
    let mut slots: Vec<usize> = (0..run.len()).collect();
    match step.monotone {
        Some(Monotone {
            is_descending: true,
            ..
        }) => slots.reverse(),
        Some(_) => {}
        None => slots.sort_by_key(|&slot| ranks[slot]),
    }
    let gap = step.monotone.map_or(1, |monotone| rank_gap(step, monotone));
    let mut windows: Vec<Window> = slots.iter().map(|&slot| run.window(slot)).collect();
    for at in 1..windows.len() {
        windows[at].least = windows[at]
            .least
            .max(i64::try_from(i128::from(windows[at - 1].least) + gap).ok()?);
        let mirror = windows.len() - 1 - at;
        windows[mirror].greatest = windows[mirror]
            .greatest
            .min(i64::try_from(i128::from(windows[mirror + 1].greatest) - gap).ok()?);
    }
    windows
        .iter()
        .all(|window| window.least <= window.greatest)
        .then_some((slots, windows))
}

/// Sorts the ranks, and pushes them apart by the gap.
pub(super) fn make_monotone(
    step: &Step,
    run: &Run,
    ranks: &mut [i64],
    monotone: Monotone,
) -> Option<()> {
    let (slots, windows) = rising_windows(step, run, ranks)?;
    let mut rising = ranks.to_vec();
    rising.sort_unstable();
    let (gap, mut floor) = (rank_gap(step, monotone), i128::MIN);
    for ((slot, window), rank) in slots.into_iter().zip(windows).zip(rising) {
        ranks[slot] = floor
            .max(rank.into())
            .clamp(window.least.into(), window.greatest.into()) as i64;
        floor = i128::from(ranks[slot]) + gap;
    }
    Some(())
}

impl Drawer<'_> {
    pub(super) fn arrange(
        &mut self,
        step: &Step,
        run: &Run,
        ranks: &mut [i64],
        style: Style,
    ) -> Option<()> {
        if let Some(monotone) = step.monotone {
            make_monotone(step, run, ranks, monotone)?;
        }
        if step.monotone.is_some() && step.is_distinct() {
            return Some(());
        }
        for unique in &step.uniques {
            // The first of the earlier members is copied beside each rank, where sorting finds it.
            let mut entries: Vec<(i64, i64, u64, usize)> = (0..run.len())
                .map(|slot| (0, ranks[slot], self.tie_break(style, slot), slot))
                .collect();
            let input = &self.partial.input;
            let value = |var: VarId, slot: usize| input.column(var).stored[run.repetition(slot)];
            let others = |slot: usize| {
                unique
                    .earlier
                    .iter()
                    .skip(1)
                    .map(move |&var| value(var, slot))
            };
            if let Some(&first) = unique.earlier.first() {
                entries.iter_mut().for_each(|it| it.0 = value(first, it.3));
            }
            match unique.earlier.len() {
                0 | 1 => entries.sort_unstable(),
                _ => entries.sort_unstable_by(|a, b| {
                    (a.0.cmp(&b.0))
                        .then_with(|| others(a.3).cmp(others(b.3)))
                        .then(a.cmp(b))
                }),
            }
            let sizes: Vec<usize> = entries
                .chunk_by(|a, b| a.0 == b.0 && others(a.3).eq(others(b.3)))
                .map(<[_]>::len)
                .collect();
            let mut slots = entries.iter().map(|entry| entry.3);
            for size in sizes {
                let group: Vec<usize> = slots.by_ref().take(size).collect();
                self.spread(step, run, &group, ranks, &unique.later)?;
            }
        }
        Some(())
    }

    /// Equal drafts are pushed apart in this order, which must keep a sorted shape sorted.
    fn tie_break(&mut self, style: Style, slot: usize) -> u64 {
        match style.shape {
            _ if self.edited.is_some() => slot as u64,
            Shape::Ascending | Shape::Counting | Shape::Halves => slot as u64,
            Shape::Descending => !(slot as u64),
            _ => self.random.bits(),
        }
    }

    /// Moves ranks up until none is used more often than the later members can tell apart, and then
    /// down if that went past the end. `slots` are in rising order of rank.
    fn spread(
        &mut self,
        step: &Step,
        run: &Run,
        slots: &[usize],
        ranks: &mut [i64],
        later: &[VarId],
    ) -> Option<()> {
        let hull = slots
            .iter()
            .map(|&slot| run.window(slot))
            .reduce(Window::hull)?;
        let mut has_room = |rank: i64, uses: usize, slot: usize| {
            uses == 0 || self.capacity(step, run, slot, rank, later) > uses as i128
        };
        let (mut current, mut uses, mut overflowed) = (hull.least, 0, false);
        for &slot in slots {
            if ranks[slot] > current {
                (current, uses) = (ranks[slot], 0);
            } else if !has_room(current, uses, slot) {
                overflowed |= current == hull.greatest;
                (current, uses) = (hull.clamp_rank(current.saturating_add(1)), 0);
            }
            ranks[slot] = current;
            uses += 1;
        }
        (current, uses) = (hull.greatest, 0);
        for &slot in slots.iter().rev().filter(|_| overflowed) {
            if ranks[slot] < current {
                (current, uses) = (ranks[slot], 0);
            } else if !has_room(current, uses, slot) {
                (current, uses) = (
                    current
                        .checked_sub(1)
                        .filter(|&lower| lower >= hull.least)?,
                    0,
                );
            }
            ranks[slot] = current;
            uses += 1;
        }
        Some(())
    }

    /// How many different values the later members can have where this variable has `rank`.
    fn capacity(
        &mut self,
        step: &Step,
        run: &Run,
        slot: usize,
        rank: i64,
        later: &[VarId],
    ) -> i128 {
        if later.is_empty() {
            return 1;
        }
        let repetition = run.repetition(slot);
        self.partial
            .input
            .stored_mut(step.var)
            .resize(run.span.end, 0);
        self.partial.set(step, repetition, rank);
        let count =
            |window: Option<Window>| window.map_or(0, |window| i128::from(window.width()) + 1);
        let mut product: i128 = 1;
        for &var in later {
            let other = self.plan.step(var);
            let values = match self.partial.model.var(var).kind {
                Kind::Character { length } if other.series != step.series => {
                    let length = self
                        .partial
                        .input
                        .value(length, repetition)
                        .unwrap_or(self.plan.step(length).range.greatest);
                    count(other.lattice.window(other.range)).saturating_pow(length.min(128) as u32)
                }
                _ => {
                    let excluded = other
                        .filters
                        .iter()
                        .filter(|filter| matches!(filter, Test::Compare(_, Relation::NotEqual, _)));
                    count(self.partial.window(other, repetition)) - excluded.count() as i128
                }
            };
            product = product.saturating_mul(values);
        }
        product
    }
}
