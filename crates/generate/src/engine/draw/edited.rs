//! Reads drafts from an input whose lengths may no longer match its runs.

use cairn_spec::{Input, Model, SeriesId};

use crate::engine::plan::Step;

pub(super) struct Edited<'a> {
    input: &'a Input,
    /// For each series, the edited repetition that each new one follows. A run that grew goes round again.
    origins: Vec<Vec<Option<usize>>>,
}

impl<'a> Edited<'a> {
    pub fn new(model: &Model, input: &'a Input) -> Self {
        let mut origins = vec![Vec::new(); model.series.len()];
        origins[SeriesId::ROOT.0].push(Some(0));
        Self { input, origins }
    }

    /// Matches the repetitions of `series` in the new input with the edited ones.
    pub fn align(&mut self, new: &Input, series: SeriesId) {
        if self.origins[series.0].len() == new.repetitions(series) {
            return;
        }
        let parent = new.parent(series);
        self.align(new, parent);
        let mut origins = Vec::with_capacity(new.repetitions(series));
        for (repetition, origin) in self.origins[parent.0].iter().enumerate() {
            let old = origin.map_or(0..0, |origin| self.input.run(series, origin));
            let positions = 0..new.run(series, repetition).len();
            origins.extend(
                positions.map(|position| Some(old.start + position.checked_rem(old.len())?)),
            );
        }
        self.origins[series.0] = origins;
    }

    /// The stored value that the edited input has for a repetition of the new input.
    pub fn value(&self, step: &Step, repetition: usize) -> Option<i64> {
        self.input
            .column(step.var)
            .stored
            .get(self.origins[step.series.0][repetition]?)
            .copied()
    }
}
