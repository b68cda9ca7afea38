//! Meets a count or an xor by changing a few values outright.

use cairn_spec::Expr;

use super::Repair;
use crate::lattice::Window;

/// After so many slots in a row that cannot help, the rest are taken to be no different.
const MAX_FRUITLESS: usize = 500;

impl Repair<'_, '_> {
    /// Makes a change if it is allowed and `is_wanted` likes the new total. With `spares_others`, no
    /// goal that is met may suffer.
    fn try_change(
        &mut self,
        which: usize,
        slot: usize,
        rank: i64,
        spares_others: bool,
        is_wanted: impl Fn(i128) -> bool,
    ) -> bool {
        let old = self.rank(slot);
        if rank == old || !self.run.window(slot).contains(rank) {
            return false;
        }
        if self.used.is_none() && self.step.is_distinct() {
            self.used = Some((0..self.run.len()).map(|slot| self.rank(slot)).collect());
        }
        if self.used.as_ref().is_some_and(|used| used.contains(&rank)) {
            return false;
        }
        let spared: Vec<usize> = (0..self.tallies.len())
            .filter(|&other| spares_others && other != which && self.is_met(other))
            .collect();
        self.set(slot, rank);
        if !(is_wanted(self.tallies[which].current)
            && spared.into_iter().all(|other| self.is_met(other))
            && self.passes_filters(slot))
        {
            self.set(slot, old);
            return false;
        }
        if let Some(used) = &mut self.used {
            used.remove(&old);
            used.insert(rank);
        }
        true
    }

    /// Every slot once: from either end, so that a maze's start and goal can be far apart, or scattered.
    fn slot_order(&mut self, which: usize, changes: i128) -> impl Iterator<Item = usize> + use<> {
        let length = self.run.len();
        let from_ends = changes == 1
            && !self.step.rare.is_empty()
            && self.tallies.len() > 1
            && !length.is_multiple_of(3);
        let mut slots: Vec<usize> = Vec::new();
        if changes > 8 {
            slots.extend(0..length);
            self.random.shuffle(&mut slots);
        }
        let start = self.random.index(length);
        (0..length).map(move |turn| match slots.get(turn) {
            Some(&slot) => slot,
            None if from_ends && which.is_multiple_of(2) => turn,
            None if from_ends => length - 1 - turn,
            None => (start + turn) % length,
        })
    }

    /// Values worth trying in a slot: random ones, then those at which the term changes.
    fn candidates(&mut self, which: usize, slot: usize) -> Vec<i64> {
        let window = self.run.window(slot);
        let near = Window::new(
            window.clamp_rank(self.rank(slot).saturating_sub(2)),
            window.clamp_rank(self.rank(slot).saturating_add(2)),
        );
        let mut ranks: Vec<i64> = [near, near, window, window]
            .map(|window| self.random.between(window.least, window.greatest))
            .to_vec();
        let (partial, step) = (&mut *self.partial, self.step);
        partial
            .place
            .seek(&partial.input, step.series, self.run.repetition(slot));
        let mut marks = Vec::new();
        self.tallies[which].goal.total.term.walk(&mut |part| {
            if let Expr::Holds(test) = part
                && let cairn_spec::Test::In(_, values) = &**test
            {
                marks.extend(values.iter().take(8));
            }
            let is_mark = !part.mentions(step.var);
            marks.extend(partial.place.eval(&partial.input, part).filter(|_| is_mark));
            !is_mark
        });
        let around = marks
            .into_iter()
            .flat_map(|mark: i128| [mark, mark + 1, mark - 1, -mark]);
        ranks.extend(
            around
                .map(|value| step.lattice.rank(value))
                .chain([window.least, window.greatest]),
        );
        ranks
    }

    pub(super) fn flip(&mut self, which: usize, target: i128) {
        let is_count = matches!(self.tallies[which].goal.total.term, Expr::Holds(_));
        for spares_others in [true, false] {
            let mut fruitless = 0;
            for slot in self.slot_order(which, (self.tallies[which].current - target).abs()) {
                let (current, allowed) = (self.tallies[which].current, self.tallies[which].allowed);
                if current == target || (allowed.contains(current) && self.is_met(which)) {
                    return;
                }
                if is_count && (self.term(which, slot) == 1) == (current < target) {
                    continue;
                }
                let is_closer = |total: i128| (total - target).abs() < (current - target).abs();
                let has_changed = self
                    .candidates(which, slot)
                    .into_iter()
                    .any(|rank| self.try_change(which, slot, rank, spares_others, is_closer));
                fruitless = if has_changed { 0 } else { fruitless + 1 };
                if fruitless == MAX_FRUITLESS {
                    break;
                }
            }
        }
    }

    /// One value can usually absorb the whole difference. If none can, another is drawn again first.
    pub(super) fn mend_xor(&mut self, which: usize, target: i128) {
        const TRIES: usize = 200;
        const SLOTS_PER_TRY: usize = 64;
        for attempt in 0..TRIES {
            let spares_others = attempt % 8 != 7;
            let slots = self.slot_order(which, 0).take(if attempt == 0 {
                usize::MAX
            } else {
                SLOTS_PER_TRY
            });
            for slot in slots {
                let value =
                    self.step.lattice.value(self.rank(slot)) ^ self.tallies[which].current ^ target;
                if self.try_change(
                    which,
                    slot,
                    self.step.lattice.rank(value),
                    spares_others,
                    |total| total == target,
                ) {
                    return;
                }
            }
            let slot = self.random.index(self.run.len());
            let window = self.run.window(slot);
            let rank = self.random.between(window.least, window.greatest);
            self.try_change(which, slot, rank, spares_others, |_| true);
            if self.tallies[which].current == target {
                return;
            }
        }
    }
}
