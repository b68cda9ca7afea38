//! Makes whole strings differ, where `distinct` asks for it.

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::Drawer;
use crate::engine::plan::Step;

/// A string's letters, counted from the least.
type Ranks = SmallVec<[u8; 16]>;

impl Drawer<'_> {
    /// A string that came before is counted up, like a number, until it is new.
    pub(super) fn separate_strings(&mut self, step: &Step) -> Option<()> {
        let Some(members) = &step.unique_strings else {
            return Some(());
        };
        let letters = step.lattice.window(step.range)?;
        let strings = self.partial.model.parent(step.series);
        for block in 0..self.partial.input.run_count(strings) {
            let block = self.partial.input.run(strings, block);
            let mut used = HashMap::with_capacity(block.len());
            // For each string so far, the one at which counting from it last ended.
            let (mut resume, mut passed) = (Vec::with_capacity(block.len()), Vec::new());
            for (place, repetition) in block.clone().enumerate() {
                let run = self.partial.input.run(step.series, repetition);
                let ranks = |drawer: &Self, place: usize| -> Ranks {
                    let run = drawer.partial.input.run(step.series, block.start + place);
                    run.map(|at| (drawer.partial.rank(step, at) - letters.least) as u8)
                        .collect()
                };
                let others = members.iter().filter(|&&var| var != step.var);
                let stored = |&var| self.partial.input.column(var).stored.get(repetition);
                let others: SmallVec<[i64; 1]> =
                    others.map(|var| *stored(var).unwrap_or(&0)).collect();
                let mut key = (others, ranks(self, place));
                while let Some(&earlier) = used.get(&key).filter(|_| !run.is_empty()) {
                    passed.push(earlier);
                    key.1 = ranks(self, resume[earlier]);
                    let carried = key
                        .1
                        .iter()
                        .rposition(|&it| u64::from(it) < letters.width());
                    key.1[carried.map_or(0, |at| at + 1)..].fill(0);
                    carried.into_iter().for_each(|at| key.1[at] += 1);
                    if passed.len() > block.len() {
                        return None;
                    }
                }
                for (at, &rank) in run.zip(&key.1).filter(|_| !passed.is_empty()) {
                    self.partial.set(step, at, letters.above_least(rank.into()));
                }
                passed.drain(..).for_each(|it| resume[it] = place);
                resume.push(place);
                used.insert(key, place);
            }
        }
        Some(())
    }
}
