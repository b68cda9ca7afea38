//! Judges whole solutions on whole sets of tests.
//!
//! Tests run in parallel and so sometimes in vain. A report is then put together in test order,
//! from the results that judging one test after another would have needed; so `-j` changes nothing.

mod advice;
mod early_stop;
mod entry;
mod measure;
mod report;
mod result_cache;
mod scoring;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cairn_problem::{Diagnostic, Test};

pub use self::advice::{Advice, HEADROOM, Timing, round_limits};
use self::early_stop::EarlyStop;
use self::entry::Built;
pub use self::measure::Measured;
pub use self::report::{Report, Solution};
use self::scoring::Scorer;
use crate::{Judge, Judgement, Progress};

/// A run is killed at this many times the time limit, so that a near miss can be told from a wide one.
pub const OVERTIME: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct JudgeOptions {
    /// Run every test, even after a failure.
    pub keep_going: bool,
    /// Run tests whose results are remembered.
    pub no_cache: bool,
    /// A submission that cannot even be handed to a compiler gets CE, and stops no other.
    pub forgiving: bool,
    /// Without subtasks, a solution scores the share of the tests that it passes.
    pub by_share: bool,
    /// In place of the problem's time limit. Those of the subtasks change in proportion.
    pub time: Option<Duration>,
}

/// One solution that has been built, while it is being judged.
struct Judging {
    built: Built,
    /// As yet without a result.
    at_start: EarlyStop,
    state: Mutex<(EarlyStop, Vec<Option<Judgement>>)>,
}

impl Judging {
    fn state(&self) -> MutexGuard<'_, (EarlyStop, Vec<Option<Judgement>>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What all solutions are judged on.
struct Schedule<'a> {
    judge: &'a Judge<'a>,
    tests: &'a [Test],
    scorer: Scorer,
    options: JudgeOptions,
}

impl Judge<'_> {
    /// One report for each solution, in order.
    pub fn solutions(
        &self,
        solutions: &[Solution],
        tests: &[Test],
        options: &JudgeOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Report>, Diagnostic> {
        let pool = self.runner().pool();
        let schedule = Schedule {
            judge: self,
            tests,
            scorer: Scorer::new(self.runner(), tests, options.by_share),
            options: *options,
        };
        progress.begin("compiling", solutions.len() as u64);
        let judgings = pool.try_map(solutions, |solution| {
            schedule.start(solution).inspect(|_| progress.advance(1))
        })?;

        // Test by test, so that a solution's failure is mostly known before its next test starts.
        let runs: Vec<_> = (0..tests.len())
            .flat_map(|index| judgings.iter().flatten().map(move |it| (it, index)))
            .collect();
        progress.begin("judging", runs.len() as u64);
        pool.try_map(&runs, |&(judging, index)| {
            schedule
                .attempt(judging, index)
                .inspect(|()| progress.advance(1))
        })?;

        let report = |(solution, judging)| {
            let (results, error) = match judging {
                Ok(judging) => (schedule.conclude(judging)?, None),
                Err(message) => (vec![None; tests.len()], Some(message)),
            };
            Ok(Report::new(solution, results, error, &schedule.scorer))
        };
        solutions.iter().zip(judgings).map(report).collect()
    }
}

impl Schedule<'_> {
    /// The inner error is the compiler's message.
    fn start(&self, solution: &Solution) -> Result<Result<Judging, String>, Diagnostic> {
        let built = match Built::new(self.judge, &solution.path, self.options.no_cache) {
            Err(error) if self.options.forgiving => Err(error.message),
            built => built?,
        };
        let runs_all = self.options.keep_going || self.scorer.counts_every_test();
        let at_start = EarlyStop::new(solution.expected, runs_all);
        Ok(built.map(|built| Judging {
            built,
            state: Mutex::new((at_start.clone(), vec![None; self.tests.len()])),
            at_start,
        }))
    }

    fn needs(&self, judging: &Judging, so_far: &EarlyStop, index: usize) -> bool {
        let test = &self.tests[index];
        judging.built.takes(test) && so_far.needs(index, test, &self.scorer)
    }

    fn attempt(&self, judging: &Judging, index: usize) -> Result<(), Diagnostic> {
        let test = &self.tests[index];
        if self.needs(judging, &judging.state().0, index) {
            let judgement = self.judgement(&judging.built, test)?;
            let (so_far, results) = &mut *judging.state();
            so_far.record(index, test, &judgement);
            results[index] = Some(judgement);
        }
        Ok(())
    }

    fn conclude(&self, judging: Judging) -> Result<Vec<Option<Judgement>>, Diagnostic> {
        let mut so_far = judging.at_start.clone();
        let mut results = std::mem::take(&mut judging.state().1);
        for (index, (test, result)) in self.tests.iter().zip(&mut results).enumerate() {
            let found = result.take();
            if self.needs(&judging, &so_far, index) {
                let judgement = found.map_or_else(|| self.judgement(&judging.built, test), Ok)?;
                so_far.record(index, test, result.insert(judgement));
            }
        }
        judging.built.finish();
        Ok(results)
    }
}
