//! Searches for inputs that prove wrong the mutants which passed the tests.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cairn_judge::{Executable, Silent, Verdict};
use cairn_problem::Diagnostic;

use super::groups::{self, Group};
use super::timed_tests::SWITCHING_COST;
use super::{Fate, MutantSet, Proof};
use crate::harness::{Candidate, Harness, InputSource};
use crate::search::{CpuMeter, Deadline, FailedRun, ShrinkBudget, is_large, is_slow};

/// A mutant must fail this many runs in a row: one that reads stray memory may fail by chance.
const CONFIRMING_RUNS: usize = 5;
/// After this many failures that could not be repeated, a mutant is left alone.
const MAX_FALSE_ALARMS: usize = 3;
/// A mutant with a build of its own shares no run, and mostly needs large inputs anyway.
const SEPARATE_BUILD_COST: usize = 4;
const SHRINKING_RUNS: usize = 600;
/// The allowance of a mutant, or of a group together: for small inputs, and for large ones.
const TIME_TOGETHER: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1000)];
const TIME_APART: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(600)];

/// What the search has cost for one mutant.
#[derive(Default)]
pub(super) struct Costs {
    false_alarms: AtomicUsize,
    allowances: [CpuMeter; 2],
}

/// What came of a mutant's failure in the combined program.
enum Finding {
    Fate(Box<Fate>),
    /// The solution itself fails there.
    Flaw(Box<FailedRun>),
    Suspect(Box<Candidate>),
}

impl MutantSet<'_> {
    /// Tries the mutants that are still in doubt on `candidates`; `afresh` renews their allowances.
    pub fn search(
        &mut self,
        harness: &Harness,
        source: &InputSource,
        candidates: &[&Candidate],
        afresh: bool,
        deadline: Deadline,
    ) -> Result<(), Diagnostic> {
        if afresh {
            self.costs
                .iter_mut()
                .for_each(|it| it.allowances = Default::default());
        }
        let sifted =
            harness.pool().try_map(&self.searched, |group| {
                groups::sift(
                    group,
                    &self.share(source, group, candidates),
                    |members, candidate| {
                        Ok(deadline.has_passed()
                            || self.passes(harness, source, members, candidate)?)
                    },
                    |member, candidate| match deadline.has_passed() {
                        true => Ok(None),
                        false => self.prove(harness, source, member, candidate),
                    },
                )
            })?;
        self.searched.clear();
        for part in sifted {
            self.searched.extend(part.passing);
            for (mutant, finding) in part.failed {
                match finding {
                    Finding::Fate(fate) => self.fates[mutant] = *fate,
                    Finding::Flaw(flaw) => _ = self.flaw.get_or_insert(*flaw),
                    Finding::Suspect(candidate) => self.suspects.push((mutant, *candidate)),
                }
            }
        }
        if let Some(flaw) = &self.flaw
            && !self.is_stopped
        {
            self.flaw = Some(self.shrunk(harness, source, &self.original, flaw)?);
            self.is_stopped = true;
            self.searched.clear();
        }
        Ok(())
    }

    /// Mutants that cost more to start than the oracle get a part of the inputs, and a larger part
    /// of the large ones.
    fn share<'t>(
        &self,
        source: &InputSource,
        group: &Group,
        candidates: &[&'t Candidate],
    ) -> Vec<&'t Candidate> {
        let is_apart = group
            .iter()
            .any(|&it| !self.builds.mutants[it].is_switchable());
        let ratio = self.builds.dialect.start_cost().div_ceil(source.start_cost);
        let for_small = ratio * if is_apart { SEPARATE_BUILD_COST } else { 1 };
        let kept = |it: &&Candidate| {
            let one_in = if is_large(&it.input) {
                ratio.min(4)
            } else {
                for_small
            };
            it.is_one_in(one_in) && !(self.tests.has_skipped() && is_large(&it.input))
        };
        candidates.iter().copied().filter(kept).collect()
    }

    /// Past their allowance, mutants get only the inputs that the reference finds easy; past twice
    /// that, none.
    fn can_afford(&self, source: &InputSource, members: &[usize], candidate: &Candidate) -> bool {
        let class = usize::from(is_large(&candidate.input));
        let factor = if is_slow(candidate.oracle_time, source.start_cost) {
            1
        } else {
            2
        };
        members.iter().all(|&member| {
            let is_shared = self.builds.mutants[member].is_switchable();
            let time = if is_shared { TIME_TOGETHER } else { TIME_APART };
            self.costs[member].allowances[class].spent() < time[class] * factor
        })
    }

    fn passes(
        &self,
        harness: &Harness,
        source: &InputSource,
        members: &[usize],
        candidate: &Candidate,
    ) -> Result<bool, Diagnostic> {
        let program = self.builds.program(members);
        let Some(program) = program.filter(|_| self.can_afford(source, members, candidate)) else {
            return Ok(true);
        };
        // On a small input the switches cost little, and a loop need not be waited for.
        let slack = if is_large(&candidate.input) {
            SWITCHING_COST
        } else {
            1
        };
        let judgement = harness.run(&program, candidate, harness.time_limit() * slack)?;
        // A failure is free, so that what it raises can be followed up.
        if judgement.is_full_marks() {
            let class = usize::from(is_large(&candidate.input));
            for &member in members {
                self.costs[member].allowances[class]
                    .charge(judgement.cpu, self.builds.dialect.start_cost());
            }
        }
        Ok(judgement.is_full_marks())
    }

    /// The combined program only raises the suspicion. The proof comes from the edited source built
    /// on its own, which is what a user would try.
    fn prove(
        &self,
        harness: &Harness,
        source: &InputSource,
        mutant: usize,
        candidate: &Candidate,
    ) -> Result<Option<Finding>, Diagnostic> {
        let false_alarms = &self.costs[mutant].false_alarms;
        if false_alarms.load(Relaxed) >= MAX_FALSE_ALARMS
            || self.passes(harness, source, &[mutant], candidate)?
        {
            return Ok(None);
        }
        let Some(candidate) = &harness.confirmed(source, &candidate.input)? else {
            return Ok(None);
        };
        let failure = |judgement| FailedRun {
            candidate: candidate.clone(),
            judgement,
        };
        if let Some(judgement) = harness.confirm(&self.original, candidate, CONFIRMING_RUNS)? {
            return Ok(Some(Finding::Flaw(Box::new(failure(judgement)))));
        }
        if self.tests.has_skipped() {
            return Ok(Some(Finding::Suspect(Box::new(candidate.clone()))));
        }
        let fate = |fate| Ok(Some(Finding::Fate(Box::new(fate))));
        let Some(program) = self.builds.alone(harness, mutant)? else {
            return fate(Fate::Uncompilable);
        };
        let Some(judgement) = harness.confirm(&program, candidate, CONFIRMING_RUNS)? else {
            false_alarms.fetch_add(1, Relaxed);
            return Ok(None);
        };
        if let Some(on_tests) = self.tests.catch(harness, &program)? {
            return fate(on_tests);
        }
        let first = failure(judgement);
        let smallest = self.shrunk(harness, source, &program, &first)?;
        // Shrinking may have led to where the solution itself is wrong.
        let is_fair = smallest.judgement.verdict == Verdict::TimeLimit
            || harness
                .confirm(&self.original, &smallest.candidate, 1)?
                .is_none();
        let smallest = if is_fair { smallest } else { first.clone() };
        fate(Fate::Missed(Box::new(Proof {
            program,
            first: first.candidate,
            smallest,
        })))
    }

    fn shrunk(
        &self,
        harness: &Harness,
        source: &InputSource,
        program: &Executable,
        failure: &FailedRun,
    ) -> Result<FailedRun, Diagnostic> {
        let start_cost = self.builds.dialect.start_cost().max(source.start_cost);
        let budget = ShrinkBudget::Runs(SHRINKING_RUNS / start_cost);
        harness.shrink(source, program, failure, budget, &Silent)
    }
}
