//! Searches for inputs that prove wrong the mutants which passed the tests.

use std::sync::atomic::Ordering::Relaxed;

use cairn_judging::{Executable, Silent, Verdict};
use cairn_problem::Diagnostic;

use super::exam::SWITCHING_COST;
use super::groups::{self, Group};
use super::{Brood, Fate, Proof};
use crate::counterexample::{Budget, Failure};
use crate::lab::{Lab, Source, Trial};
use crate::plan::is_kept;

/// A mutant must fail this many runs in a row: one that reads stray memory may fail by chance.
const CONFIRMING_RUNS: usize = 5;
/// After this many failures that could not be repeated, a mutant is left alone.
const MOST_FALSE_ALARMS: usize = 3;
/// A mutant with a build of its own shares no run, and mostly needs large inputs anyway.
const THINNING_APART: usize = 4;
const SHRINKING_RUNS: usize = 600;

/// What came of a mutant's failure in the combined program.
enum Finding {
    Fate(Box<Fate>),
    /// The solution itself fails there.
    Flaw(Box<Failure>),
}

impl Brood<'_> {
    /// Tries the mutants that are still in doubt on each of `trials`.
    pub fn hunt(&mut self, lab: &Lab, source: &Source, trials: &[Trial]) -> Result<(), Diagnostic> {
        let sifted = lab.pool().try_map(&self.hunted, |group| {
            groups::sift(
                group,
                &self.share(group, trials),
                |members, trial| self.passes(lab, members, trial),
                |member, trial| self.convict(lab, source, member, trial),
            )
        })?;
        self.hunted.clear();
        for part in sifted {
            self.hunted.extend(part.standing);
            for (mutant, finding) in part.fallen {
                match finding {
                    Finding::Fate(fate) => self.fates[mutant] = *fate,
                    Finding::Flaw(flaw) => _ = self.flaw.get_or_insert(*flaw),
                }
            }
        }
        if let Some(flaw) = self.flaw.as_ref().filter(|_| !self.is_stopped) {
            self.flaw = Some(self.shrunk(lab, source, &self.original, flaw)?);
            self.is_stopped = true;
            self.hunted.clear();
        }
        Ok(())
    }

    fn share<'t>(&self, group: &Group, trials: &'t [Trial]) -> Vec<&'t Trial> {
        let is_apart = group
            .iter()
            .any(|&it| !self.builds.mutants[it].is_switchable());
        let thinning = self.builds.dialect.thinning();
        let for_small = thinning * if is_apart { THINNING_APART } else { 1 };
        let kept = |trial: &&Trial| is_kept(&trial.input, for_small, thinning);
        trials.iter().filter(kept).collect()
    }

    fn passes(&self, lab: &Lab, members: &[usize], trial: &Trial) -> Result<bool, Diagnostic> {
        let Some(program) = self.builds.program(members) else {
            return Ok(true);
        };
        // On a small input the switches cost nothing, and a loop need not be waited for.
        let slack = if trial.text.len() < 1000 {
            1
        } else {
            SWITCHING_COST
        };
        Ok(lab
            .run(&program, trial, lab.time_limit() * slack)?
            .is_full_marks())
    }

    /// The combined program only raises the suspicion. The proof comes from the edited source built
    /// on its own, which is what a user would try.
    fn convict(
        &self,
        lab: &Lab,
        source: &Source,
        mutant: usize,
        trial: &Trial,
    ) -> Result<Option<Finding>, Diagnostic> {
        let false_alarms = &self.false_alarms[mutant];
        if false_alarms.load(Relaxed) >= MOST_FALSE_ALARMS || self.passes(lab, &[mutant], trial)? {
            return Ok(None);
        }
        let failure = |judgement| Failure {
            trial: trial.clone(),
            judgement,
        };
        if let Some(judgement) = lab.confirm(&self.original, trial, CONFIRMING_RUNS)? {
            return Ok(Some(Finding::Flaw(Box::new(failure(judgement)))));
        }
        let fate = |fate| Ok(Some(Finding::Fate(Box::new(fate))));
        let Some(program) = self.builds.alone(lab, mutant)? else {
            return fate(Fate::Uncompilable);
        };
        let Some(judgement) = lab.confirm(&program, trial, CONFIRMING_RUNS)? else {
            false_alarms.fetch_add(1, Relaxed);
            return Ok(None);
        };
        if let Some(test) = self.exam.catch(lab, &program)? {
            return fate(Fate::Caught(test));
        }
        let first = failure(judgement);
        let smallest = self.shrunk(lab, source, &program, &first)?;
        // Shrinking may have led to where the solution itself is wrong.
        let is_fair = smallest.judgement.verdict == Verdict::TimeLimit
            || lab.confirm(&self.original, &smallest.trial, 1)?.is_none();
        let smallest = if is_fair { smallest } else { first.clone() };
        fate(Fate::Missed(Box::new(Proof {
            program,
            first: first.trial,
            smallest,
        })))
    }

    fn shrunk(
        &self,
        lab: &Lab,
        source: &Source,
        program: &Executable,
        failure: &Failure,
    ) -> Result<Failure, Diagnostic> {
        let thinning = self.builds.dialect.thinning().max(source.thinning());
        let budget = Budget::Runs(SHRINKING_RUNS / thinning);
        lab.shrink(source, program, failure, budget, &Silent)
    }
}
