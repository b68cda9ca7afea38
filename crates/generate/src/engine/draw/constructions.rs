//! Calls the constructions that a variable's rules need, once it is drafted.

use cairn_spec::{Demand, Relation, Rule, Test};

use super::{Drawer, Run, build_strings};
use crate::engine::plan::Step;
use crate::style::{Band, Shape, Style};

impl Drawer<'_> {
    pub(super) fn construct_run(&mut self, step: &Step, run: &Run) -> Option<()> {
        if run.len() == 0
            || (step.constructed.is_empty() && step.folds.is_empty() && step.prefixes.is_empty())
        {
            return Some(());
        }
        self.meet_folds(step, run)?;
        if self.meet_prefixes(step, run)? && !step.goals.is_empty() {
            self.meet_goals(step, run)?;
            self.meet_prefixes(step, run)?;
        }
        self.arrange_points(step, run)?;
        self.separate_pairs(step, run)?;
        // Laying intervals out changes their total length; shortening them again keeps them apart.
        let is_about_pairs = |rule: &Rule| matches!(rule.demand, Demand::Pairs(_));
        if !step.goals.is_empty() && step.constructed.iter().any(is_about_pairs) {
            self.meet_goals(step, run)?;
        }
        Some(())
    }

    pub(super) fn finish_column(&mut self, step: &Step) -> Option<()> {
        match step.builds_strings() {
            true => build_strings(&mut self.partial, self.random, step)?,
            false => self.separate_strings(step)?,
        }
        step.constructed
            .iter()
            .try_for_each(|rule| match &rule.demand {
                Demand::Region(region) => self.join_regions(step, region),
                _ => Some(()),
            })
    }

    /// A uniform draft would never take the first branch of `a = -1 or a >= 1`.
    pub(super) fn favour_alternatives(
        &mut self,
        step: &Step,
        run: &Run,
        ranks: &mut [i64],
        style: Style,
    ) {
        let alternatives = step
            .filters
            .iter()
            .filter(|filter| matches!(filter, Test::Any(_)))
            .flat_map(Test::atoms);
        let values: Vec<_> = alternatives
            .filter_map(|atom| atom.about(step.var))
            .filter(|it| it.0 == Relation::Equal)
            .map(|it| it.1)
            .collect();
        if values.is_empty()
            || self.edited.is_some()
            || step.is_distinct()
            || style.shape != Shape::Uniform
            || matches!(style.band, Band::Low(..) | Band::High(..))
        {
            return;
        }
        let one_in = self.random.pick(&[2, 4, 16]);
        for (slot, rank) in ranks.iter_mut().enumerate() {
            self.partial.place.step(step.series, run.repetition(slot));
            if self.random.one_in(one_in)
                && let Some(value) = self
                    .partial
                    .place
                    .eval(&self.partial.input, self.random.pick(&values))
            {
                *rank = run.window(slot).clamp_rank(step.lattice.rank(value));
            }
        }
    }

    /// Changes a value if its window and its filters allow that.
    pub(super) fn try_set(&mut self, step: &Step, run: &Run, slot: usize, rank: i64) -> bool {
        let (repetition, old) = (
            run.repetition(slot),
            self.partial.rank(step, run.repetition(slot)),
        );
        if !run.window(slot).contains(rank) {
            return false;
        }
        self.partial.set(step, repetition, rank);
        // A sorted run is sorted again afterwards.
        let is_accepted = (step.monotone.is_some() && step.filters.is_empty())
            || self.partial.accepts(step, repetition);
        if !is_accepted {
            self.partial.set(step, repetition, old);
        }
        is_accepted
    }
}
