//! Searches for inputs that prove wrong the mutants which passed the tests.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cairn_judge::{Executable, Silent, Verdict};
use cairn_problem::Diagnostic;

use super::exam::SWITCHING_COST;
use super::groups::{self, Group};
use super::{Brood, Fate, Proof};
use crate::allowance::{Allowance, is_dear};
use crate::counterexample::{Budget, Failure};
use crate::lab::{Lab, Source, Trial};
use crate::plan::{is_kept, is_large};

/// A mutant must fail this many runs in a row: one that reads stray memory may fail by chance.
const CONFIRMING_RUNS: usize = 5;
/// After this many failures that could not be repeated, a mutant is left alone.
const MAX_FALSE_ALARMS: usize = 3;
/// A mutant with a build of its own shares no run, and mostly needs large inputs anyway.
const THINNING_APART: usize = 4;
const SHRINKING_RUNS: usize = 600;
/// The allowance of a mutant, or of a group together: for small inputs, and for large ones.
const TIME_TOGETHER: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1000)];
const TIME_APART: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(600)];

/// What the search has cost for one mutant.
#[derive(Default)]
pub(super) struct Account {
    false_alarms: AtomicUsize,
    allowances: [Allowance; 2],
}

/// What came of a mutant's failure in the combined program.
enum Finding {
    Fate(Box<Fate>),
    /// The solution itself fails there.
    Flaw(Box<Failure>),
}

impl Brood<'_> {
    /// Tries the mutants that are still in doubt on `trials`; `afresh` renews their allowances.
    pub fn hunt(
        &mut self,
        lab: &Lab,
        source: &Source,
        trials: &[Trial],
        afresh: bool,
    ) -> Result<(), Diagnostic> {
        for account in self.accounts.iter_mut().filter(|_| afresh) {
            account.allowances = Default::default();
        }
        let sifted = lab.pool().try_map(&self.hunted, |group| {
            groups::sift(
                group,
                &self.share(group, trials),
                |members, trial| self.passes(lab, source, members, trial),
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

    /// Past their allowance, mutants get only the inputs that the reference finds easy; past twice
    /// that, none.
    fn can_afford(&self, source: &Source, members: &[usize], trial: &Trial) -> bool {
        let class = usize::from(is_large(&trial.input));
        let factor = if is_dear(trial.oracle_time, source.thinning()) {
            1
        } else {
            2
        };
        members.iter().all(|&member| {
            let is_shared = self.builds.mutants[member].is_switchable();
            let time = if is_shared { TIME_TOGETHER } else { TIME_APART };
            self.accounts[member].allowances[class].spent() < time[class] * factor
        })
    }

    fn passes(
        &self,
        lab: &Lab,
        source: &Source,
        members: &[usize],
        trial: &Trial,
    ) -> Result<bool, Diagnostic> {
        let program = self.builds.program(members);
        let Some(program) = program.filter(|_| self.can_afford(source, members, trial)) else {
            return Ok(true);
        };
        // On a small input the switches cost little, and a loop need not be waited for.
        let slack = if is_large(&trial.input) {
            SWITCHING_COST
        } else {
            1
        };
        let judgement = lab.run(&program, trial, lab.time_limit() * slack)?;
        // A failure is free, so that what it raises can be followed up.
        for &member in members.iter().filter(|_| judgement.is_full_marks()) {
            let allowance = &self.accounts[member].allowances[usize::from(is_large(&trial.input))];
            allowance.charge(judgement.cpu, self.builds.dialect.thinning());
        }
        Ok(judgement.is_full_marks())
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
        let false_alarms = &self.accounts[mutant].false_alarms;
        if false_alarms.load(Relaxed) >= MAX_FALSE_ALARMS
            || self.passes(lab, source, &[mutant], trial)?
        {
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
