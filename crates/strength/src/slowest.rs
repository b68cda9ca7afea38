//! Searches for the input on which a solution takes longest: all shapes at full size, then neighbours
//! of the slowest ones.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cairn_generate::{Scale, Seed};
use cairn_judge::{Executable, OVERTIME, Progress, Verdict};
use cairn_problem::Diagnostic;
use cairn_spec::Input;

use crate::counterexample::Failure;
use crate::lab::{Lab, Source, decided};
use crate::stress::{Duel, Found, Stress, StressOptions};

/// How many of the slowest inputs are kept to start from.
const LEADERS: usize = 4;
/// Neighbours are tried only after this many draws, and then in every other step.
const SURVEY_STEPS: u64 = 40;

impl Lab<'_> {
    /// `found` holds the slowest input, or the first on which the solution fails.
    pub fn slowest(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let Duel { program, source } = self.duel(solution, options, progress)?;
        progress.begin("searching", 0);
        let climb = Climb::new(self, &source, &program, options.seed);
        let (mut stress, slowest) = climb.run(options.time, progress)?;
        stress.found = slowest.map(|slowest| Found {
            first_size: slowest.trial.text.len(),
            may_shrink_further: false,
            is_repeatable: true,
            example: slowest.into(),
        });
        Ok(stress)
    }
}

pub(crate) struct Climb<'c> {
    lab: &'c Lab<'c>,
    source: &'c Source,
    program: &'c Executable,
    seed: Seed,
    next_step: AtomicU64,
    /// The leaders are sorted: failures, then the slowest.
    state: Mutex<(Stress, Vec<Failure>)>,
}

impl<'c> Climb<'c> {
    pub fn new(lab: &'c Lab, source: &'c Source, program: &'c Executable, seed: u64) -> Self {
        Self {
            lab,
            source,
            program,
            seed: Seed::for_test(seed, "slowest", 0),
            next_step: AtomicU64::new(0),
            state: Mutex::default(),
        }
    }

    pub fn run(
        self,
        time: Duration,
        progress: &dyn Progress,
    ) -> Result<(Stress, Option<Failure>), Diagnostic> {
        let start = Instant::now();
        let ends = self.lab.pool().each_worker(|_| {
            while start.elapsed() < time && !self.has_failed() {
                if let Some(input) = self.next_input() {
                    self.attempt(input)?;
                    progress.advance(1);
                }
            }
            Ok(())
        });
        ends.into_iter().collect::<Result<(), Diagnostic>>()?;
        let (mut stress, leaders) = std::mem::take(&mut *self.state());
        let mut slowest = leaders.into_iter().next();
        if let Some(Failure { judgement, .. }) = &mut slowest
            && judgement.is_full_marks()
            && judgement.cpu > self.lab.time_limit()
        {
            judgement.verdict = Verdict::TimeLimit;
            judgement.message = "took longer than the time limit".to_owned();
        }
        stress.elapsed = start.elapsed();
        Ok((stress, slowest))
    }

    fn state(&self) -> std::sync::MutexGuard<'_, (Stress, Vec<Failure>)> {
        crate::lock(&self.state)
    }

    fn has_failed(&self) -> bool {
        let leaders = &self.state().1;
        leaders.iter().any(|it| !it.judgement.is_full_marks())
    }

    fn next_input(&self) -> Option<Input> {
        let step = self.next_step.fetch_add(1, Relaxed);
        let generator = &self.source.generator;
        if step < SURVEY_STEPS || step.is_multiple_of(2) {
            let scale = if step % 8 == 6 {
                Scale::Large
            } else {
                Scale::Greatest
            };
            return generator.explore(self.seed, step, scale);
        }
        let place = (step / 2) as usize % LEADERS;
        let parent = self.state().1.get(place)?.trial.input.clone();
        generator.vary(&parent, self.seed.retry(step))
    }

    fn attempt(&self, input: Input) -> Result<(), Diagnostic> {
        let trial = match self.lab.trial(self.source, input)? {
            Ok(trial) => trial,
            Err(skip) => {
                self.state().0.count(skip);
                return Ok(());
            }
        };
        let time = self.lab.time_limit().mul_f64(OVERTIME);
        let mut judgement = self.lab.run(self.program, &trial, time)?;
        let to_beat = self.state().1.get(LEADERS - 1).map(|it| it.judgement.cpu);
        if judgement.is_full_marks() && to_beat < Some(judgement.cpu) {
            // Noise only ever adds time, and must not make a leader.
            let again = self.lab.run(self.program, &trial, time)?;
            judgement.cpu = judgement.cpu.min(again.cpu);
        }
        let judgement = decided(judgement, &trial)?;
        let (stress, leaders) = &mut *self.state();
        stress.record(&trial, &judgement);
        leaders.push(Failure { trial, judgement });
        leaders.sort_by_key(|it| (it.judgement.is_full_marks(), Reverse(it.judgement.cpu)));
        leaders.truncate(LEADERS);
        Ok(())
    }
}
