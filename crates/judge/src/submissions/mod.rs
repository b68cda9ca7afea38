//! Judges whole solutions on whole sets of tests.
//!
//! Tests run in parallel and so sometimes in vain. A report is then put together in test order,
//! from the results that judging one test after another would have needed; so `-j` changes nothing.

mod advice;
mod early_stop;
mod report;
mod result_cache;
mod scoring;

use std::sync::{Mutex, MutexGuard, PoisonError};

use cairn_problem::{Diagnostic, Test};
use cairn_sandbox::Data;
use cairn_toolchain::{CompileError, Executable};

pub use self::advice::{Advice, HEADROOM, Timing, advise};
use self::early_stop::EarlyStop;
pub use self::report::{Report, Solution};
use self::result_cache::ResultCache;
use self::scoring::Scorer;
use crate::runner::RunLimits;
use crate::task::TestRun;
use crate::{Judge, Judgement, Progress, Verdict};

/// A run is killed at this many times the time limit, so that a near miss can be told from a wide one.
pub const OVERTIME: f64 = 1.5;
/// From this share of the time limit on, a run that was not killed is repeated alone.
const CLOSE_CALL: f64 = 0.9;
/// How much of a failed run's output is kept.
const KEPT_OUTPUT: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct JudgeOptions {
    /// Run every test, even after a failure.
    pub keep_going: bool,
    /// Run tests whose results are remembered.
    pub no_cache: bool,
}

/// One solution that has compiled, while it is being judged.
struct Judging<'a> {
    program: &'a Executable,
    cache: ResultCache,
    /// As yet without a result.
    at_start: EarlyStop,
    state: Mutex<(EarlyStop, Vec<Option<Judgement>>)>,
}

impl Judging<'_> {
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
        let (runner, pool) = (self.runner(), self.runner().pool());
        progress.begin("compiling", solutions.len() as u64);
        let builds = pool.try_map(solutions, |solution| {
            runner
                .solution(&solution.path)
                .inspect(|_| progress.advance(1))
        })?;

        let subtasks = runner
            .problem()
            .map_or(&[][..], |problem| &problem.subtasks);
        let schedule = Schedule {
            judge: self,
            tests,
            scorer: Scorer::new(subtasks, tests),
            options: *options,
        };
        let judgings: Vec<_> = (solutions.iter().zip(&builds))
            .map(|(solution, build)| {
                build
                    .as_ref()
                    .map(|program| schedule.judging(solution, program))
            })
            .collect();

        // Test by test, so that a solution's failure is mostly known before its next test starts.
        let runs: Vec<_> = (0..tests.len())
            .flat_map(|index| {
                judgings
                    .iter()
                    .flatten()
                    .map(move |judging| (judging, index))
            })
            .collect();
        progress.begin("judging", runs.len() as u64);
        pool.try_map(&runs, |&(judging, index)| {
            schedule
                .attempt(judging, index)
                .inspect(|()| progress.advance(1))
        })?;

        let report = |(solution, judging): (_, Result<Judging, &CompileError>)| {
            let (results, error) = match judging {
                Ok(judging) => (schedule.conclude(&judging)?, None),
                Err(error) => (vec![None; tests.len()], Some(error.message.clone())),
            };
            Ok(Report::new(solution, results, error, &schedule.scorer))
        };
        solutions.iter().zip(judgings).map(report).collect()
    }
}

impl Schedule<'_> {
    fn judging<'a>(&self, solution: &Solution, program: &'a Executable) -> Judging<'a> {
        let at_start = EarlyStop::new(solution.expected, self.options.keep_going);
        let state = Mutex::new((at_start.clone(), vec![None; self.tests.len()]));
        Judging {
            program,
            cache: ResultCache::open(self.judge, program, self.options.no_cache),
            at_start,
            state,
        }
    }

    fn attempt(&self, judging: &Judging, index: usize) -> Result<(), Diagnostic> {
        let test = &self.tests[index];
        if judging.state().0.needs(index, test, &self.scorer) {
            let judgement = self.judgement(judging, test)?;
            let (early_stop, results) = &mut *judging.state();
            early_stop.record(index, test, &judgement);
            results[index] = Some(judgement);
        }
        Ok(())
    }

    fn conclude(&self, judging: &Judging) -> Result<Vec<Option<Judgement>>, Diagnostic> {
        let mut early_stop = judging.at_start.clone();
        let mut results = std::mem::take(&mut judging.state().1);
        for (index, (test, result)) in self.tests.iter().zip(&mut results).enumerate() {
            let found = result.take();
            if early_stop.needs(index, test, &self.scorer) {
                let judgement = found.map_or_else(|| self.judgement(judging, test), Ok)?;
                early_stop.record(index, test, result.insert(judgement));
            }
        }
        judging.cache.save(self.tests, &results);
        Ok(results)
    }

    fn judgement(&self, judging: &Judging, test: &Test) -> Result<Judgement, Diagnostic> {
        let mut judgement = match judging.cache.recall(test) {
            Some(judgement) => judgement,
            None => self.run(judging.program, test)?,
        };
        self.scorer.convert_points(test, &mut judgement);
        Ok(judgement)
    }

    fn run(&self, program: &Executable, test: &Test) -> Result<Judgement, Diagnostic> {
        let limits = self.judge.runner().limits();
        let once = |alone| {
            self.judge.judge(TestRun {
                solution: program,
                input: Data::File(&test.input),
                answer: Data::File(&test.answer),
                limits: RunLimits {
                    limits,
                    killed_at: limits.time.mul_f64(OVERTIME),
                    alone,
                },
            })
        };
        let mut judgement = once(false)?;
        let depends_on_time = matches!(judgement.verdict, Verdict::Accepted | Verdict::TimeLimit);
        if depends_on_time && !judgement.stopped && judgement.cpu >= limits.time.mul_f64(CLOSE_CALL)
        {
            // Neighbours only ever slow a program down, so the faster run is the truer one.
            let again = once(true)?;
            if again.cpu < judgement.cpu {
                judgement = again;
            }
            judgement.rerun = true;
        }
        // Whether points are full marks is not known yet.
        if judgement.is_full_marks() && judgement.points.is_none() {
            (judgement.output, judgement.stderr, judgement.transcript) = Default::default();
        }
        judgement.output.truncate(KEPT_OUTPUT);
        judgement.output.shrink_to_fit();
        Ok(judgement)
    }
}
