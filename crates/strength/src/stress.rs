//! Searches for an input on which one solution fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cairn_judge::{Counter, Executable, Judgement, Progress, Verdict, compile_failure};
use cairn_problem::{Diagnostic, Fault};

use crate::harness::{Candidate, Harness, InputSource, Role, decided, start_cost};
use crate::search::{
    ALL_SIZES, Batch, Budget, Corpus, Counterexample, FailedRun, Feedback, Focus, Guide, Scheduler,
    Search, ShrinkBudget, Tally, is_large,
};

/// Shrinking has what is left of the time, and at least this long.
const LEAST_SHRINKING: Duration = Duration::from_secs(3);
/// Most failures show within this much work, which is less than building with counters takes.
const UNGUIDED_RUNS: u64 = 3000;
/// With less time left, those builds would take most of it.
const LEAST_GUIDED: Duration = Duration::from_secs(3);

pub struct StressOptions {
    pub time: Duration,
    pub seed: u64,
    /// Constraints on top of the problem's.
    pub narrowing: Vec<String>,
    /// The solution that gives the answers, in place of the reference.
    pub against: Option<PathBuf>,
    /// Whether what is found will be saved.
    pub saves: bool,
}

pub struct Stress {
    pub tally: Tally,
    /// Whether the search came to the end of all valid inputs.
    pub is_exhaustive: bool,
    /// Whether it got as far as the greatest size.
    pub has_seen_all_sizes: bool,
    /// Whether the solution's own counters steered it.
    pub is_guided: bool,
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
    /// The branches and comparisons that the solution passes on it, if they were counted.
    pub work: Option<u64>,
    /// For an input that is to be saved, and too large to be saved as text.
    pub recipe: Option<String>,
}

/// A program that a search is aimed at.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'s> {
    pub program: &'s Executable,
    pub path: &'s Path,
    /// Its main file, if that is not the one at `path`.
    pub text: Option<&'s str>,
}

impl Harness<'_> {
    pub fn stress(
        &self,
        path: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let (program, source) = self.build_pair(path, options, progress)?;
        let deadline = Instant::now() + options.time;
        let subject = Subject {
            program: &program,
            path,
            text: None,
        };
        let oracle = options.against.as_deref().or_else(|| {
            let reference = self
                .problem
                .reference
                .as_ref()
                .filter(|it| it.args.is_empty());
            Some(&reference?.path)
        });
        let search = Search::new(self, &source, options.seed, progress);
        let (mut stress, failure) = search.for_failure(subject, oracle, deadline)?;
        if let Some(first) = failure {
            let deadline = deadline.max(Instant::now() + LEAST_SHRINKING);
            let (bytes, seconds) = (
                first.candidate.text.len(),
                (deadline - Instant::now()).as_secs_f64(),
            );
            progress.waiting(&format!(
                "found a failure on {bytes} bytes; shrinking it for at most {seconds:.0} s"
            ));
            progress.begin("shrinking", 0);
            let budget = ShrinkBudget::Until(deadline);
            let mut failure = self.shrink(&source, &program, &first, budget, progress)?;
            let may_shrink_further = budget.is_spent();
            let recipe = options
                .saves
                .then(|| self.recipe_for_run(&source, &program, &mut failure));
            let is_slow = failure.judgement.verdict == Verdict::TimeLimit;
            stress.found = Some(Found {
                first_size: bytes,
                may_shrink_further,
                recipe: recipe.transpose()?.flatten(),
                is_repeatable: is_slow || self.confirm(&program, &failure.candidate, 2)?.is_some(),
                work: None,
                example: failure.into(),
            });
        }
        Ok(stress)
    }

    /// Builds a solution, and what it is tried against.
    pub(crate) fn build_pair(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<(Executable, InputSource), Diagnostic> {
        let spec = self.problem.narrow(&options.narrowing)?;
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
        let role = match options.against {
            Some(_) => Role::Other,
            None if oracle.key() == program.key() => Role::Subject,
            None => Role::Reference,
        };
        let mut source = InputSource::new(self, &spec, oracle, role)?;
        source.start_cost = source.start_cost.max(start_cost(&program));
        Ok((program, source))
    }
}

impl Search<'_> {
    /// At first only the answers guide it. Then the subject gets counters, and so does the solution
    /// at `oracle`: a mistake is often a branch that only the right solution has.
    pub(crate) fn for_failure(
        mut self,
        subject: Subject,
        oracle: Option<&Path>,
        deadline: Instant,
    ) -> Result<(Stress, Option<FailedRun>), Diagnostic> {
        let (start, harness, source) = (Instant::now(), self.harness, self.source);
        let mut feedback = FirstFailure {
            harness,
            source,
            program: subject.program,
            counted: None,
            guide: Guide::default(),
            longest_run: Duration::ZERO,
            failure: None,
        };
        self.progress.begin("searching", 0);
        let mut scheduler = Scheduler::from_smallest(harness, source, &ALL_SIZES);
        let unguided = Budget::runs(UNGUIDED_RUNS).until(deadline);
        let mut is_whole = self.run(&mut scheduler, unguided, &mut feedback)?;
        if !feedback.is_done() && !scheduler.is_finite() && Instant::now() + LEAST_GUIDED < deadline
        {
            self.progress.begin("compiling with counters", 0);
            let wanted = [
                Some((subject.path, subject.text)),
                oracle.map(|it| (it, None)),
            ];
            let mut built = harness.pool().map(&wanted, |it| {
                it.and_then(|(path, text)| harness.with_counters(path, text))
            });
            if let Some(oracle) = built.pop().flatten() {
                source.counted_oracle.get_or_init(|| oracle);
            }
            feedback.counted = built.pop().flatten();
            self.progress.begin("searching", 0);
        }
        is_whole =
            is_whole || self.run(&mut scheduler, Budget::ANY.until(deadline), &mut feedback)?;
        let stress = Stress {
            is_exhaustive: is_whole
                && scheduler.is_exhaustive
                && self.tally.total().unanswered == 0,
            has_seen_all_sizes: scheduler.has_drawn_greatest(),
            is_guided: feedback.counted.is_some(),
            tally: self.tally,
            longest_run: feedback.longest_run,
            elapsed: start.elapsed(),
            found: None,
        };
        Ok((stress, feedback.failure))
    }
}

struct FirstFailure<'f> {
    harness: &'f Harness<'f>,
    source: &'f InputSource,
    program: &'f Executable,
    counted: Option<Executable>,
    guide: Guide,
    longest_run: Duration,
    failure: Option<FailedRun>,
}

impl Harness<'_> {
    /// Follows up a served run. The result is a failure only if ordinary runs show it too; for a
    /// time-out, that also rules out a machine that was busy.
    pub(crate) fn failure(
        &self,
        source: &InputSource,
        program: &Executable,
        candidate: &Candidate,
        time: Duration,
    ) -> Result<Option<FailedRun>, Diagnostic> {
        let Some(candidate) = self.confirmed(source, &candidate.input)? else {
            return Ok(None);
        };
        let judgement = decided(self.run_ordinarily(program, &candidate, time)?, &candidate)?;
        Ok((!judgement.is_full_marks()).then_some(FailedRun {
            candidate,
            judgement,
        }))
    }
}

impl Feedback for FirstFailure<'_> {
    type Observation = (Judgement, Option<Box<FailedRun>>);

    fn observe(&self, candidate: &Candidate) -> Result<Self::Observation, Diagnostic> {
        let program = match &self.counted {
            // Counters can hide undefined behaviour, so the real build keeps a share.
            Some(counted) if !is_large(&candidate.input) && !candidate.is_one_in(8) => counted,
            _ => self.program,
        };
        let time = self.harness.time_limit();
        let judgement = self.harness.run(program, candidate, time)?;
        if judgement.is_full_marks() {
            return Ok((judgement, None));
        }
        let failure = self
            .harness
            .failure(self.source, self.program, candidate, time)?;
        Ok((judgement, failure.map(Box::new)))
    }

    fn is_final((_, failure): &Self::Observation) -> bool {
        failure.is_some()
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        for (mut candidate, (judgement, failure)) in batch {
            if judgement.counters.is_empty() && judgement.is_full_marks() {
                self.longest_run = self.longest_run.max(judgement.cpu);
            }
            self.failure = failure.map(|it| *it);
            let profile = vec![
                Counter::read_all(&judgement.counters),
                std::mem::take(&mut candidate.counters),
            ];
            self.guide.offer(&candidate, &profile);
        }
        *corpus = self.guide.corpus(Focus::Rarity);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.failure.is_some()
    }
}
