//! The one search loop.
//!
//! The scheduler plans a batch of steps. Each step makes an input, by drawing one or by varying one
//! of the corpus; has it validated and answered; and lets the feedback observe it. The feedback then
//! takes the batch in the order of its steps, so the number of threads changes nothing.

mod corpus;
mod grow;
mod guide;
mod scheduler;
mod shrink;
mod tally;
mod variations;
mod work;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use cairn_generate::Seed;
use cairn_judge::Progress;
use cairn_problem::Diagnostic;
use cairn_spec::Input;
use rand::SeedableRng;

pub(crate) use self::corpus::Corpus;
pub(crate) use self::guide::{Behaviour, Entry, Focus, Guide, Profile, Site, TOTAL, total};
pub(crate) use self::scheduler::{ALL_SIZES, FOR_WORK, Origin, SMALL_SIZES, Scheduler, Step};
pub use self::shrink::Counterexample;
pub(crate) use self::shrink::{FailedRun, ShrinkBudget, stuck_after};
pub use self::tally::{SizeTally, Tally};
pub(crate) use self::work::{
    Budget, CpuMeter, Deadline, OUT_OF_TIME, QUICK_BYTES, Work, is_large, is_slow, thought,
};
use crate::harness::{Candidate, Harness, InputSource, Skip};

/// What a search looks for.
pub(crate) trait Feedback: Sync {
    type Observation: Send;

    /// Runs programs on one input. Many threads call it at once.
    fn observe(&self, candidate: &Candidate) -> Result<Self::Observation, Diagnostic>;

    /// Whether the rest of the batch is needless after this observation.
    fn is_final(_: &Self::Observation) -> bool {
        false
    }

    /// Takes in a batch, and puts what was new or better in the corpus.
    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic>;

    fn is_done(&self) -> bool {
        false
    }
}

pub(crate) type Batch<F> = Vec<(Candidate, <F as Feedback>::Observation)>;

type Random = rand_pcg::Pcg64Mcg;

pub(crate) struct Search<'s> {
    pub harness: &'s Harness<'s>,
    pub source: &'s InputSource,
    pub progress: &'s dyn Progress,
    seed: Seed,
    seen: HashSet<u64>,
    pub corpus: Corpus,
    pub tally: Tally,
}

/// A new input's hash, and what came of it.
type Attempt<F> = (
    u64,
    Result<(Candidate, <F as Feedback>::Observation), (Skip, usize)>,
);

impl<'s> Search<'s> {
    pub fn new(
        harness: &'s Harness,
        source: &'s InputSource,
        seed: u64,
        progress: &'s dyn Progress,
    ) -> Self {
        Self {
            harness,
            source,
            progress,
            seed: Seed::for_test(seed, "search", 0),
            seen: HashSet::new(),
            corpus: Corpus::default(),
            tally: Tally::default(),
        }
    }

    /// Goes on from where the last run ended, and says whether every step of `scheduler` was taken.
    pub fn run<F: Feedback>(
        &mut self,
        scheduler: &mut Scheduler,
        budget: Budget,
        feedback: &mut F,
    ) -> Result<bool, Diagnostic> {
        self.seed = self.seed.retry(1);
        while !feedback.is_done() && !budget.is_late() && scheduler.counted < budget.work {
            let steps = scheduler.plan(budget.work, &self.corpus);
            if steps.is_empty() {
                return Ok(true);
            }
            let last = AtomicUsize::new(usize::MAX);
            let numbered: Vec<_> = steps.iter().enumerate().collect();
            let attempts = self.harness.pool().map(&numbered, |&(place, step)| {
                if place > last.load(Relaxed) || budget.is_late() {
                    return None;
                }
                let start = Instant::now();
                let attempt = self.attempt(scheduler, step, feedback);
                if attempt.as_ref().map_or(
                    true,
                    |it| matches!(it, Some((_, Ok((_, seen)))) if F::is_final(seen)),
                ) {
                    last.fetch_min(place, Relaxed);
                }
                Some((attempt, start.elapsed()))
            });
            let (mut batch, is_whole) = (Vec::new(), attempts.iter().all(Option::is_some));
            let taken = attempts
                .into_iter()
                .take(last.into_inner().saturating_add(1));
            for (step, (attempt, time)) in steps.iter().zip(taken.map_while(|it| it)) {
                let new = attempt?.filter(|(hash, _)| self.seen.insert(*hash));
                let counted = new.map(|(_, result)| match result {
                    Ok(observed) => {
                        let bytes = observed.0.text.len();
                        batch.push(observed);
                        (bytes, None)
                    }
                    Err((skip, bytes)) => (bytes, Some(skip)),
                });
                if let Some((bytes, skip)) = counted {
                    self.tally.count(step.origin, bytes, skip);
                }
                scheduler.charge(step, counted.map_or(0, |it| it.0), time);
            }
            feedback.update(batch, &mut self.corpus)?;
            if !is_whole {
                break;
            }
        }
        Ok(false)
    }

    fn input(&self, scheduler: &Scheduler, step: &Step) -> Result<Option<Input>, Diagnostic> {
        let generator = &self.source.generator;
        let seed = self.seed.retry(step.origin.index() as u64 + 2);
        let varied = |parents| {
            let seed = seed.retry(step.number);
            variations::vary(
                generator,
                parents,
                seed,
                &mut Random::seed_from_u64(seed.to_u64()),
            )
        };
        Ok(match step.origin {
            Origin::Listed => scheduler.listed(step).cloned(),
            Origin::Drawn(scale) => generator.explore(seed, step.number, scale),
            Origin::Varied => varied(&self.corpus.small),
            Origin::VariedLarge => varied(&self.corpus.large),
            Origin::Grown => {
                let random = &mut Random::seed_from_u64(seed.retry(step.number).to_u64());
                corpus::choose(&self.corpus.small, random).and_then(|parent| {
                    grow::grow(
                        generator,
                        &parent.candidate.input,
                        self.source.most_values(),
                        random,
                    )
                })
            }
            Origin::Generated => {
                let (problem, runner) = (self.harness.problem, self.harness.runner);
                let seed = seed.retry(step.number).to_u64();
                self.source
                    .outside
                    .generate(problem, runner, step.number, seed)?
            }
        })
    }

    /// `None` if the step gives no input, or one that was tried before.
    fn attempt<F: Feedback>(
        &self,
        scheduler: &Scheduler,
        step: &Step,
        feedback: &F,
    ) -> Result<Option<Attempt<F>>, Diagnostic> {
        let input = self.input(scheduler, step)?;
        let hashed = input.map(|input| (hash(&input), input));
        let Some((hash, input)) = hashed.filter(|(hash, _)| !self.seen.contains(hash)) else {
            return Ok(None);
        };
        let result = match self.harness.candidate(self.source, input)? {
            Ok(candidate) => Ok(feedback.observe(&candidate).map(|it| (candidate, it))?),
            Err(skip) => Err(skip),
        };
        self.progress.advance(1);
        Ok(Some((hash, result)))
    }
}

/// The same on every run.
pub(crate) fn hash(input: &Input) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(input)
}
