//! An input on which a program fails: made sure of, and made small.

use std::time::{Duration, Instant};

use cairn_judge::{Executable, Judgement, OVERTIME, Progress, Verdict};
use cairn_problem::Diagnostic;

use crate::harness::{Candidate, Harness, InputSource};
use crate::search::is_slow;
use crate::supply::Trust;

/// A program that takes this many times as long as another, and this much more, is taken to be stuck.
const STUCK_FACTOR: u32 = 10;
const STUCK_MARGIN: Duration = Duration::from_millis(200);
/// A run costs about as much as this many bytes of input.
const BYTES_OF_A_RUN: usize = 20_000;
/// An input on which the oracle is not quick counts as this many more runs.
const SLOW_RUNS: usize = 6;

/// A valid input, the right answer, and how a program fared.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    /// Empty in an interactive problem.
    pub expected: Vec<u8>,
    pub judgement: Judgement,
}

#[derive(Clone)]
pub(crate) struct FailedRun {
    pub candidate: Candidate,
    pub judgement: Judgement,
}

impl From<FailedRun> for Counterexample {
    fn from(
        FailedRun {
            candidate,
            judgement,
        }: FailedRun,
    ) -> Self {
        Self {
            input: candidate.text,
            expected: candidate.answer,
            judgement,
        }
    }
}

/// When shrinking ends, if it has not ended by itself.
#[derive(Clone, Copy)]
pub(crate) enum ShrinkBudget {
    Until(Instant),
    /// Runs on small inputs. Unlike time, it gives the same result on every machine.
    Runs(usize),
}

impl ShrinkBudget {
    fn spend(&mut self, runs: usize) {
        if let Self::Runs(left) = self {
            *left = left.saturating_sub(runs);
        }
    }

    pub fn is_spent(self) -> bool {
        match self {
            Self::Until(deadline) => Instant::now() >= deadline,
            Self::Runs(left) => left == 0,
        }
    }
}

/// When to stop waiting for a program, given how long a sound one takes.
pub(crate) fn stuck_after(sound: Duration) -> Duration {
    sound * STUCK_FACTOR + STUCK_MARGIN
}

impl Harness<'_> {
    /// How `program` fails, if it does in each of `runs` ordinary runs. Being too slow counts only by a clear
    /// margin, as a close call would go the other way on another day.
    pub(crate) fn confirm(
        &self,
        program: &Executable,
        candidate: &Candidate,
        runs: usize,
    ) -> Result<Option<Judgement>, Diagnostic> {
        let mut last = None;
        for _ in 0..runs {
            let judgement =
                self.run_ordinarily(program, candidate, self.time_limit().mul_f64(OVERTIME))?;
            if judgement.is_full_marks() || judgement.verdict == Verdict::JudgeError {
                return Ok(None);
            }
            if judgement.verdict == Verdict::TimeLimit {
                return Ok(Some(judgement));
            }
            last = Some(judgement);
        }
        Ok(last)
    }

    /// The smallest input found on which `program` still fails with the same verdict.
    pub(crate) fn shrink(
        &self,
        source: &InputSource,
        program: &Executable,
        failure: &FailedRun,
        mut budget: ShrinkBudget,
        progress: &dyn Progress,
    ) -> Result<FailedRun, Diagnostic> {
        if self.supply.trust == Trust::None {
            return Ok(failure.clone());
        }
        let verdict = failure.judgement.verdict;
        let mut smallest = None;
        let start = failure.candidate.input.clone();
        source.generator.shrink(start, &mut |input| {
            if budget.is_spent() {
                return None;
            }
            progress.advance(1);
            // What breaks the jury on the way is no reason to lose the failure in hand.
            let Ok(Ok(candidate)) = self.candidate(source, input.clone()) else {
                budget.spend(1);
                return Some(false);
            };
            let time = stuck_after(candidate.oracle_time).min(self.time_limit());
            let time = if verdict == Verdict::TimeLimit {
                time
            } else {
                self.time_limit()
            };
            let judgement = self.run(program, &candidate, time).ok()?;
            let waited = if judgement.stopped { 50 } else { 1 };
            let is_slow = is_slow(candidate.oracle_time, source.start_cost);
            let thought = if is_slow { SLOW_RUNS } else { 0 };
            budget.spend(waited + thought + candidate.text.len() / BYTES_OF_A_RUN);
            let fails = judgement.verdict == verdict && !judgement.is_full_marks();
            if fails {
                smallest = Some(candidate);
            }
            Some(fails)
        });
        // A program that is slow and not stuck fails only on what is large, and one that reads
        // stray memory may have failed by chance.
        if let Some(candidate) = smallest
            && let Ok(Some(candidate)) = self.confirmed(source, &candidate.input)
            && let Some(judgement) = self.confirm(program, &candidate, 2)?
        {
            return Ok(FailedRun {
                candidate,
                judgement,
            });
        }
        Ok(failure.clone())
    }
}
