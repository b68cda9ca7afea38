//! Searches for an input on which one solution fails.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cairn_generate::{Generator, Scale, Version};
use cairn_judge::{Executable, Judgement, Progress, Verdict, compile_failure};
use cairn_problem::{Diagnostic, Fault};
use cairn_spec::Input;

use crate::counterexample::{Budget, Counterexample, Failure};
use crate::lab::{Lab, Oracle, Skip, Source, Trial, decided};
use crate::stream::Stream;

/// Shrinking may take as long as the search was allowed, and at least this long.
const LEAST_SHRINKING: Duration = Duration::from_secs(10);
/// The share of the time that may go to inputs of one scale which the oracle cannot answer.
const WASTE_SHARE: u32 = 10;

pub struct StressOptions {
    pub time: Duration,
    pub seed: u64,
    /// Constraints on top of the problem's.
    pub narrowing: Vec<String>,
    /// The solution that gives the answers, in place of the reference.
    pub against: Option<PathBuf>,
}

#[derive(Default)]
pub struct Stress {
    /// Distinct valid inputs on which the solution ran.
    pub tried: u64,
    /// Inputs that an outside validator refused.
    pub invalid: u64,
    /// Inputs that the oracle gave up on.
    pub unanswered: u64,
    /// Whether the search came to the end of all valid inputs.
    pub is_exhaustive: bool,
    pub largest_input: usize,
    pub longest_run: Duration,
    pub elapsed: Duration,
    pub found: Option<Found>,
}

impl Stress {
    pub(crate) fn count(&mut self, skip: Skip) {
        match skip {
            Skip::Invalid => self.invalid += 1,
            Skip::Unanswered => self.unanswered += 1,
        }
    }

    pub(crate) fn record(&mut self, trial: &Trial, judgement: &Judgement) {
        self.tried += 1;
        self.largest_input = self.largest_input.max(trial.text.len());
        self.longest_run = self.longest_run.max(judgement.cpu);
    }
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

/// A solution and what it is tried against.
pub(crate) struct Duel {
    pub program: Executable,
    pub source: Source,
}

impl Lab<'_> {
    pub fn stress(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let Duel { program, source } = self.duel(solution, options, progress)?;
        progress.begin("searching", 0);
        let search = Search::new(self, &source, &program, options.seed);
        let (mut stress, failure) = search.run(options.time, progress)?;
        if let Some(first) = failure {
            progress.begin("shrinking", 0);
            let budget = Budget::Until(Instant::now() + options.time.max(LEAST_SHRINKING));
            let failure = self.shrink(&source, &program, &first, budget, progress)?;
            stress.found = Some(Found {
                first_size: first.trial.text.len(),
                may_shrink_further: budget.is_spent(),
                is_repeatable: self.confirm(&program, &failure.trial, 2)?.is_some(),
                example: failure.into(),
            });
        }
        Ok(stress)
    }

    pub(crate) fn duel(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Duel, Diagnostic> {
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
            Some(_) => Oracle::StandIn(oracle),
            None if oracle.key() == program.key() => Oracle::Itself(oracle),
            None => Oracle::Reference(oracle),
        };
        let source = Source { generator, oracle };
        Ok(Duel { program, source })
    }
}

/// Workers take the steps of one stream in turn. The earliest step that fails counts, so that the
/// result does not depend on their number.
pub(crate) struct Search<'s> {
    lab: &'s Lab<'s>,
    source: &'s Source,
    program: &'s Executable,
    stream: Stream<'s>,
    start: Instant,
    next_step: AtomicU64,
    is_over: AtomicBool,
    hasher: RandomState,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    stress: Stress,
    seen: HashSet<u64>,
    /// Time lost to an oracle that gave up, for the opening and for each scale.
    wasted: [Duration; 6],
}

impl<'s> Search<'s> {
    pub fn new(lab: &'s Lab, source: &'s Source, program: &'s Executable, seed: u64) -> Self {
        Self {
            lab,
            source,
            program,
            start: Instant::now(),
            stream: Stream::new(&source.generator, seed),
            next_step: AtomicU64::new(0),
            is_over: AtomicBool::new(false),
            hasher: RandomState::new(),
            tally: Mutex::default(),
        }
    }

    pub fn run(
        self,
        time: Duration,
        progress: &dyn Progress,
    ) -> Result<(Stress, Option<Failure>), Diagnostic> {
        let ends = self.lab.pool().each_worker(|_| self.work(time, progress));
        let earliest = ends.into_iter().flatten().min_by_key(|(step, _)| *step);
        let failure = earliest.map(|(_, end)| end).transpose()?;
        let mut stress = std::mem::take(&mut self.tally().stress);
        let steps = self.next_step.load(Relaxed);
        stress.is_exhaustive =
            self.stream.length().is_some_and(|length| steps > length) && stress.unanswered == 0;
        stress.elapsed = self.start.elapsed();
        Ok((stress, failure))
    }

    fn tally(&self) -> std::sync::MutexGuard<'_, Tally> {
        crate::lock(&self.tally)
    }

    fn work(
        &self,
        time: Duration,
        progress: &dyn Progress,
    ) -> Option<(u64, Result<Failure, Diagnostic>)> {
        while !self.is_over.load(Relaxed) && self.start.elapsed() < time {
            let step = self.next_step.fetch_add(1, Relaxed);
            if self.stream.length().is_some_and(|length| step >= length) {
                break;
            }
            let class = self
                .stream
                .scale(step)
                .map_or(0, |it: Scale| it as usize + 1);
            if let Some(input) = self.fresh_input(step, class)
                && let Some(end) = self.attempt(input, class, progress).transpose()
            {
                self.is_over.store(true, Relaxed);
                return Some((step, end));
            }
        }
        None
    }

    fn fresh_input(&self, step: u64, class: usize) -> Option<Input> {
        let allowed = self.start.elapsed() * self.lab.pool().jobs() as u32 / WASTE_SHARE;
        if self.tally().wasted[class] > allowed {
            return None;
        }
        let input = self.stream.input(step)?;
        let hash = self.hasher.hash_one(&input);
        self.tally().seen.insert(hash).then_some(input)
    }

    fn attempt(
        &self,
        input: Input,
        class: usize,
        progress: &dyn Progress,
    ) -> Result<Option<Failure>, Diagnostic> {
        let began = Instant::now();
        let trial = match self.lab.trial(self.source, input)? {
            Ok(trial) => trial,
            Err(skip) => {
                let mut tally = self.tally();
                tally.stress.count(skip);
                // The opening is short, and is never cut.
                if skip == Skip::Unanswered && class > 0 {
                    tally.wasted[class] += began.elapsed();
                }
                return Ok(None);
            }
        };
        let mut judgement = self.lab.run(self.program, &trial, self.lab.time_limit())?;
        if judgement.verdict == Verdict::TimeLimit {
            // The machine may have been busy.
            judgement = self.lab.run(self.program, &trial, self.lab.time_limit())?;
        }
        let judgement = decided(judgement, &trial)?;
        progress.advance(1);
        self.tally().stress.record(&trial, &judgement);
        Ok((!judgement.is_full_marks()).then_some(Failure { trial, judgement }))
    }
}
