//! Searches for an input on which one solution fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cairn_generate::{Generator, Scale, Version};
use cairn_judge::{Executable, Judgement, Progress, Verdict, compile_failure};
use cairn_problem::{Diagnostic, Fault};

use crate::harness::{Candidate, Harness, InputSource, Oracle, decided};
use crate::search::{
    Batch, Budget, Corpus, Counterexample, FailedRun, Feedback, Origin, Scheduler, Search,
    ShrinkBudget, Tally,
};

/// Shrinking may take as long as the search was allowed, and at least this long.
const LEAST_SHRINKING: Duration = Duration::from_secs(10);
pub(crate) const ALL_SIZES: [(Origin, u64); 6] = [
    (Origin::Drawn(Scale::Tiny), 3),
    (Origin::Drawn(Scale::Small), 6),
    (Origin::Drawn(Scale::Medium), 3),
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Drawn(Scale::Greatest), 2),
    (Origin::Varied, 4),
];

pub struct StressOptions {
    pub time: Duration,
    pub seed: u64,
    /// Constraints on top of the problem's.
    pub narrowing: Vec<String>,
    /// The solution that gives the answers, in place of the reference.
    pub against: Option<PathBuf>,
}

pub struct Stress {
    pub tally: Tally,
    /// Whether the search came to the end of all valid inputs.
    pub is_exhaustive: bool,
    pub longest_run: Duration,
    pub elapsed: Duration,
    pub found: Option<Found>,
}

pub struct Found {
    pub example: Counterexample,
    /// The size of the input before it was shrunk.
    pub first_size: usize,
    /// Whether shrinking ran out of time.
    pub may_shrink_further: bool,
    /// Whether it failed again when run again.
    pub is_repeatable: bool,
}

impl Harness<'_> {
    pub fn stress(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let (program, source) = self.subject(solution, options, progress)?;
        progress.begin("searching", 0);
        let (mut stress, failure) =
            self.find_failure(&source, &program, options.seed, options.time, progress)?;
        if let Some(first) = failure {
            progress.begin("shrinking", 0);
            let budget = ShrinkBudget::Until(Instant::now() + options.time.max(LEAST_SHRINKING));
            let failure = self.shrink(&source, &program, &first, budget, progress)?;
            stress.found = Some(Found {
                first_size: first.candidate.text.len(),
                may_shrink_further: budget.is_spent(),
                is_repeatable: self.confirm(&program, &failure.candidate, 2)?.is_some(),
                example: failure.into(),
            });
        }
        Ok(stress)
    }

    pub(crate) fn find_failure(
        &self,
        source: &InputSource,
        program: &Executable,
        seed: u64,
        time: Duration,
        progress: &dyn Progress,
    ) -> Result<(Stress, Option<FailedRun>), Diagnostic> {
        let start = Instant::now();
        let mut feedback = FirstFailure {
            harness: self,
            program,
            longest_run: Duration::ZERO,
            failure: None,
        };
        let mut search = Search::new(self, source, seed, progress);
        let scheduler = Scheduler::from_smallest(source, &ALL_SIZES);
        let is_whole = search.run(scheduler, Budget::until(start + time), &mut feedback)?;
        let stress = Stress {
            tally: search.tally,
            is_exhaustive: is_whole && search.tally.unanswered == 0,
            longest_run: feedback.longest_run,
            elapsed: start.elapsed(),
            found: None,
        };
        Ok((stress, feedback.failure))
    }

    /// Builds a solution, and what it is tried against.
    pub(crate) fn subject(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<(Executable, InputSource), Diagnostic> {
        if self.problem.spec.is_none() {
            let message = "inputs cannot be drawn or shrunk: problem.toml does not describe them";
            return Err(Diagnostic::usage(message).help(
                "add `layout` and `constraints` under [input]; without them, \
                 `cairn judge FILE` runs a solution on the tests that there are",
            ));
        }
        let generator = Generator::new(&self.problem.narrow(&options.narrowing)?, Version::NEWEST);
        progress.begin("compiling", 0);
        let build = |path: &Path, fault| {
            let compiled = self.runner.solution(path)?;
            compiled.map_err(|error| compile_failure(&error, fault))
        };
        let built = self.pool().try_map(&[true, false], |&is_subject| {
            match (is_subject, &options.against) {
                (true, _) => build(solution, Fault::Subject),
                (false, Some(other)) => build(other, Fault::Judge),
                (false, None) => self.runner.reference(),
            }
        })?;
        let (program, oracle) = (built[0].clone(), built[1].clone());
        let oracle = match options.against {
            Some(_) => Oracle::Other(oracle),
            None if oracle.key() == program.key() => Oracle::Itself(oracle),
            None => Oracle::Reference(oracle),
        };
        Ok((program, InputSource { generator, oracle }))
    }
}

struct FirstFailure<'f> {
    harness: &'f Harness<'f>,
    program: &'f Executable,
    longest_run: Duration,
    failure: Option<FailedRun>,
}

impl Feedback for FirstFailure<'_> {
    type Observation = Judgement;

    fn observe(&self, candidate: &Candidate) -> Result<Judgement, Diagnostic> {
        let run = || {
            self.harness
                .run(self.program, candidate, self.harness.time_limit())
        };
        let judgement = run()?;
        // The machine may have been busy.
        let is_doubtful = judgement.verdict == Verdict::TimeLimit;
        decided(if is_doubtful { run()? } else { judgement }, candidate)
    }

    fn is_final(judgement: &Judgement) -> bool {
        !judgement.is_full_marks()
    }

    fn update(&mut self, batch: Batch<Self>, _: &mut Corpus) -> Result<(), Diagnostic> {
        for (candidate, judgement) in batch {
            self.longest_run = self.longest_run.max(judgement.cpu);
            if !judgement.is_full_marks() {
                self.failure = Some(FailedRun {
                    candidate,
                    judgement,
                });
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.failure.is_some()
    }
}
