//! Moves each value that a filter or a chained bound refuses to one that they accept.

use cairn_spec::solve::Interval;
use cairn_spec::{Expr, Op, Test};
use foldhash::HashMap;

use super::{Drawer, Run};
use crate::engine::plan::Step;
use crate::lattice::Window;
use crate::style::{Shape, Style};

/// The slot that has each rank, for values that must differ: keyed by the earlier members' values too.
type Holders = HashMap<(Vec<i64>, i64), usize>;

impl Drawer<'_> {
    pub(super) fn apply_filters(&mut self, step: &Step, run: &Run, style: Style) -> Option<()> {
        if step.filters.is_empty()
            && !step.is_chained
            && (step.is_steady || step.uniques.is_empty())
        {
            return Some(());
        }
        let mut holders = None;
        for slot in 0..run.len() {
            if self.fits(step, run, slot) {
                continue;
            }
            if step.uniques.iter().any(|unique| unique.later.is_empty()) {
                let holders = holders.get_or_insert_with(|| {
                    (0..run.len())
                        .map(|slot| (self.key(step, run, slot), slot))
                        .collect()
                });
                self.move_distinct(step, run, slot, holders)?;
            } else {
                self.move_freely(step, run, slot, style)?;
            }
        }
        Some(())
    }

    pub(super) fn fits(&mut self, step: &Step, run: &Run, slot: usize) -> bool {
        let repetition = run.repetition(slot);
        run.window(slot)
            .contains(self.partial.rank(step, repetition))
            && self.partial.accepts(step, repetition)
    }

    fn key(&self, step: &Step, run: &Run, slot: usize) -> (Vec<i64>, i64) {
        let repetition = run.repetition(slot);
        let earlier = step
            .uniques
            .iter()
            .find(|unique| unique.later.is_empty())
            .into_iter()
            .flat_map(|unique| &unique.earlier);
        (
            earlier
                .map(|&var| self.partial.input.column(var).stored[repetition])
                .collect(),
            self.partial.rank(step, repetition),
        )
    }

    fn try_rank(&mut self, step: &Step, repetition: usize, rank: i64) -> bool {
        self.partial.set(step, repetition, rank);
        self.partial.accepts(step, repetition)
    }

    fn move_freely(&mut self, step: &Step, run: &Run, slot: usize, style: Style) -> Option<()> {
        let repetition = run.repetition(slot);
        let drafted = self.partial.rank(step, repetition);
        self.partial.place.step(step.series, repetition);
        let window = self.partial.chained(step, run.window(slot))?;
        // Drawing again keeps the values uniform; the nearest would pile up beside what is forbidden.
        if style.shape == Shape::Uniform && self.edited.is_none() && step.monotone.is_none() {
            let band = style.band.within(window, &step.lattice);
            for _ in 0..4 {
                let rank = self.random.between(band.least, band.greatest);
                if self.try_rank(step, repetition, rank) {
                    return Some(());
                }
            }
        }
        self.settle_near(step, repetition, window.clamp_rank(drafted), window)
            .then_some(())
    }

    /// Takes a free value, or exchanges values with the slot that has it.
    fn move_distinct(
        &mut self,
        step: &Step,
        run: &Run,
        slot: usize,
        holders: &mut Holders,
    ) -> Option<()> {
        const TRIES: u32 = 200;
        let repetition = run.repetition(slot);
        let old = self.key(step, run, slot);
        self.partial.place.step(step.series, repetition);
        let window = self.partial.chained(step, run.window(slot))?;
        for attempt in 0..TRIES {
            let reach = (1u64 << attempt.min(62)) - 1;
            let near = window.clamp_rank(old.1);
            let start = self.random.between(
                Window::new(window.least, near).below_greatest(reach),
                Window::new(near, window.greatest).above_least(reach),
            );
            if !self.settle_near(step, repetition, start, window) {
                return None;
            }
            let new = self.key(step, run, slot);
            match holders.get(&new).copied() {
                None => drop(holders.remove(&old)),
                Some(other) if other != slot => {
                    self.partial.set(step, run.repetition(other), old.1);
                    if !self.fits(step, run, other) {
                        self.partial.set(step, run.repetition(other), new.1);
                        continue;
                    }
                    holders.insert(old, other);
                }
                Some(_) => {}
            }
            holders.insert(new, slot);
            return Some(());
        }
        None
    }

    /// Sets an accepted value near `rank`, if it finds one.
    fn settle_near(&mut self, step: &Step, repetition: usize, rank: i64, window: Window) -> bool {
        /// More than the widest gap between 64-bit primes.
        const PRIME_GAP: i64 = 1_600;
        if self.try_rank(step, repetition, rank) {
            return true;
        }
        let reach = if step
            .filters
            .iter()
            .any(|filter| matches!(filter, Test::Prime(_)))
        {
            PRIME_GAP
        } else {
            8
        };
        let outward = (1..=reach)
            .flat_map(|distance| [rank.saturating_sub(distance), rank.saturating_add(distance)]);
        let mut hints: Vec<i64> = self
            .hints(step, step.lattice.value(rank))
            .into_iter()
            .map(|value| step.lattice.rank(value))
            .collect();
        hints.sort_by_key(|hint| hint.abs_diff(rank));
        if hints
            .into_iter()
            .chain(outward)
            .any(|other| window.contains(other) && self.try_rank(step, repetition, other))
        {
            return true;
        }
        let (value, all) = (step.lattice.value(rank), step.lattice.interval(window));
        let above = self
            .partial
            .cut(step.var, &step.filters, Interval::new(value, all.greatest))
            .map(|cut| cut.least);
        let below = self
            .partial
            .cut(step.var, &step.filters, Interval::new(all.least, value))
            .map(|cut| cut.greatest);
        let mut ends: Vec<i64> = above
            .into_iter()
            .chain(below)
            .map(|value| window.clamp_rank(step.lattice.rank(value)))
            .collect();
        ends.sort_by_key(|end| end.abs_diff(rank));
        ends.extend((0..64).map(|_| self.random.between(window.least, window.greatest)));
        ends.into_iter()
            .any(|other| self.try_rank(step, repetition, other))
    }

    /// Values that would put right a filter about a remainder, where the variable is now `value`.
    fn hints(&mut self, step: &Step, value: i128) -> Vec<i128> {
        const LARGEST_TRIAL_DIVISOR: i128 = 2_000;
        let mut hints = Vec::new();
        for filter in &step.filters {
            let Test::Compare(Expr::Binary(Op::Remainder, dividend, divisor), _, rest) = filter
            else {
                continue;
            };
            let mut eval = |expr| self.partial.place.eval(&self.partial.input, expr);
            let (Some(whole), Some(modulus @ 1..), Some(rest)) =
                (eval(dividend), eval(divisor), eval(rest))
            else {
                continue;
            };
            let multiple = whole - rest;
            if divisor.mentions(step.var) {
                let small = (1..=LARGEST_TRIAL_DIVISOR.min(multiple.abs().isqrt()))
                    .filter(|divisor| multiple % divisor == 0);
                hints.extend(small.flat_map(|divisor| [divisor, multiple.abs() / divisor]));
            } else {
                let excess = multiple.rem_euclid(modulus);
                hints.extend([
                    value - excess,
                    value - excess + modulus,
                    value + excess,
                    value + excess - modulus,
                ]);
            }
        }
        hints
    }
}
