//! Judges whole solutions on whole sets of tests.
//!
//! Tests run in parallel and so sometimes in vain. A report is then put together in test order,
//! from the results that judging one test after another would have needed; so `-j` changes nothing.

mod advice;
mod course;
mod memo;
mod report;
mod scoring;

use std::sync::{Mutex, MutexGuard, PoisonError};

use cairn_problem::{Diagnostic, Test};
use cairn_sandbox::Data;
use cairn_toolchain::Executable;

pub use self::advice::{Advice, HEADROOM, Timing, advise};
use self::course::Course;
use self::memo::Memo;
pub use self::report::{Report, Solution};
use self::scoring::Scheme;
use crate::runner::Allowance;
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
struct Trial<'a> {
    program: &'a Executable,
    memo: Memo,
    /// As yet without a result.
    outset: Course,
    state: Mutex<(Course, Vec<Option<Judgement>>)>,
}

impl Trial<'_> {
    fn state(&self) -> MutexGuard<'_, (Course, Vec<Option<Judgement>>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What all solutions are judged on.
struct Bench<'a> {
    judge: &'a Judge<'a>,
    tests: &'a [Test],
    scheme: Scheme,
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
        let bench = Bench {
            judge: self,
            tests,
            scheme: Scheme::new(subtasks, tests),
            options: *options,
        };
        let trials: Vec<_> = (solutions.iter().zip(&builds))
            .map(|(solution, build)| build.as_ref().map(|program| bench.trial(solution, program)))
            .collect();

        // Test by test, so that a solution's failure is mostly known before its next test starts.
        let runs: Vec<_> = (0..tests.len())
            .flat_map(|index| trials.iter().flatten().map(move |trial| (trial, index)))
            .collect();
        progress.begin("judging", runs.len() as u64);
        pool.try_map(&runs, |&(trial, index)| {
            bench
                .attempt(trial, index)
                .inspect(|()| progress.advance(1))
        })?;

        let report =
            |(solution, trial): (&Solution, &Result<Trial, &crate::CompileError>)| match trial {
                Ok(trial) => Ok(Report::new(
                    solution,
                    bench.conclude(trial)?,
                    None,
                    &bench.scheme,
                )),
                Err(error) => Ok(Report::new(
                    solution,
                    vec![None; tests.len()],
                    Some(error.message.clone()),
                    &bench.scheme,
                )),
            };
        solutions.iter().zip(&trials).map(report).collect()
    }
}

impl Bench<'_> {
    fn trial<'a>(&self, solution: &Solution, program: &'a Executable) -> Trial<'a> {
        let outset = Course::new(solution.expected, self.options.keep_going);
        let state = Mutex::new((outset.clone(), vec![None; self.tests.len()]));
        Trial {
            program,
            memo: Memo::open(self.judge, program, self.options.no_cache),
            outset,
            state,
        }
    }

    fn attempt(&self, trial: &Trial, index: usize) -> Result<(), Diagnostic> {
        let test = &self.tests[index];
        if trial.state().0.needs(index, test, &self.scheme) {
            let judgement = self.judgement(trial, test)?;
            let (course, results) = &mut *trial.state();
            course.record(index, test, &judgement);
            results[index] = Some(judgement);
        }
        Ok(())
    }

    fn conclude(&self, trial: &Trial) -> Result<Vec<Option<Judgement>>, Diagnostic> {
        let mut course = trial.outset.clone();
        let mut results = std::mem::take(&mut trial.state().1);
        for (index, (test, result)) in self.tests.iter().zip(&mut results).enumerate() {
            let found = result.take();
            if course.needs(index, test, &self.scheme) {
                let judgement = found.map_or_else(|| self.judgement(trial, test), Ok)?;
                course.record(index, test, result.insert(judgement));
            }
        }
        trial.memo.save(self.tests, &results);
        Ok(results)
    }

    fn judgement(&self, trial: &Trial, test: &Test) -> Result<Judgement, Diagnostic> {
        let mut judgement = match trial.memo.recall(test) {
            Some(judgement) => judgement,
            None => self.run(trial.program, test)?,
        };
        self.scheme.convert_points(test, &mut judgement);
        Ok(judgement)
    }

    fn run(&self, program: &Executable, test: &Test) -> Result<Judgement, Diagnostic> {
        let limits = self.judge.runner().limits();
        let once = |alone| {
            let allowance = Allowance {
                limits,
                killed_at: limits.time.mul_f64(OVERTIME),
                alone,
            };
            self.judge.test_within(
                program,
                Data::File(&test.input),
                Data::File(&test.answer),
                allowance,
            )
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
