//! Searches for inputs on which a slow mutant breaks the time limit.

use std::time::Duration;

use cairn_judge::Progress;
use cairn_problem::Diagnostic;

use super::{Fate, MutantSet, Proof};
use crate::harness::{Harness, InputSource};
use crate::search::{Budget, Search};
use crate::stress::Subject;

impl MutantSet<'_> {
    /// The budget and the time are each mutant's.
    pub fn search_slow(
        &mut self,
        harness: &Harness,
        source: &InputSource,
        seed: u64,
        (budget, time): (Budget, Duration),
        progress: &dyn Progress,
    ) -> Result<(), Diagnostic> {
        let slow = std::mem::take(&mut self.slow).into_iter();
        for mutant in slow.take_while(|_| !budget.is_late()) {
            let Some(program) = self.builds.program(&[mutant]) else {
                continue;
            };
            let text = self.builds.mutants[mutant].apply(&self.builds.source);
            let subject = Subject {
                program: &program,
                path: &self.builds.path,
                text: Some(&text),
            };
            let search = Search::new(harness, source, seed, progress);
            if let (_, Some(run)) = search.for_most_work(subject, budget, time)?
                && !run.judgement.is_full_marks()
                && harness
                    .confirm(&self.original, &run.candidate, 1)?
                    .is_none()
            {
                let first = run.candidate.clone();
                self.fates[mutant] = Fate::Missed(Box::new(Proof {
                    program,
                    first,
                    smallest: run,
                }));
            }
        }
        Ok(())
    }
}
