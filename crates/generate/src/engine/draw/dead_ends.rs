//! Saves a long list from the few lines whose earlier values leave a variable no room.

use super::Drawer;
use crate::engine::plan::Step;

/// With more dead ends than this for each other line, the copies would be all there is.
const MAX_COPIES: usize = 3;

impl Drawer<'_> {
    /// Gives each such line what is drawn of another. Rules between lines are left to the final check.
    pub(super) fn replace_dead_ends(&mut self, step: &Step, parent: usize) -> Option<()> {
        let partial = &mut self.partial;
        let (model, span) = (partial.model, partial.input.run(step.series, parent));
        (partial.place).seek(&partial.input, model.parent(step.series), parent);
        let has_room =
            |&at: &usize| !partial.is_present(step, at) || partial.window(step, at).is_some();
        let (open, dead): (Vec<_>, Vec<_>) = span.clone().partition(has_room);
        (dead.len() <= MAX_COPIES * open.len()).then_some(())?;
        for line in dead {
            let other = self.random.pick(&open);
            for var in (model.ids()).filter(|&it| model.var(it).series == step.series) {
                let stored = partial.input.stored_mut(var);
                if stored.len() >= span.end {
                    stored[line] = stored[other];
                }
            }
        }
        Some(())
    }
}
