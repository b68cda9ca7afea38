//! Makes whole strings differ, where `distinct` asks for it.

use foldhash::{HashMap, HashMapExt};

use super::Drawer;
use crate::engine::plan::Step;

impl Drawer<'_> {
    /// A string that came before is counted up, like a number, until it is new.
    pub(super) fn separate_strings(&mut self, step: &Step) -> Option<()> {
        let Some(members) = &step.unique_strings else {
            return Some(());
        };
        let letters = step.lattice.window(step.range)?;
        let strings = self.partial.model.parent(step.series);
        for block in 0..self.partial.input.run_count(strings) {
            // For each string in use, where counting from it last ended.
            let mut resume: HashMap<Vec<i64>, Vec<i64>> = HashMap::new();
            let block = self.partial.input.run(strings, block);
            for repetition in block.clone() {
                let run = self.partial.input.run(step.series, repetition);
                let others = members.iter().filter(|&&var| var != step.var);
                let stored = |&var| self.partial.input.column(var).stored.get(repetition);
                let mut key: Vec<i64> = others.map(|var| *stored(var).unwrap_or(&0)).collect();
                let prefix = key.len();
                key.extend(run.clone().map(|at| self.partial.rank(step, at)));
                let mut passed = Vec::new();
                while let Some(further) = resume.get(&key).filter(|_| !run.is_empty()) {
                    passed.push(std::mem::replace(&mut key, further.clone()));
                    let carried = key[prefix..]
                        .iter()
                        .rposition(|&rank| rank < letters.greatest);
                    key[prefix + carried.map_or(0, |at| at + 1)..].fill(letters.least);
                    carried.into_iter().for_each(|at| key[prefix + at] += 1);
                    if passed.len() > block.len() {
                        return None;
                    }
                }
                run.zip(&key[prefix..])
                    .for_each(|(at, &rank)| self.partial.set(step, at, rank));
                resume.extend(
                    passed
                        .into_iter()
                        .chain([key.clone()])
                        .map(|start| (start, key.clone())),
                );
            }
        }
        Some(())
    }
}
