//! Measures solutions with care: beyond the time limit, alone, and several times.

use std::cmp::Reverse;
use std::time::Duration;

use cairn_problem::{Diagnostic, Limits, Test};
use cairn_sandbox::Data;

use super::{JudgeOptions, OVERTIME, Solution};
use crate::{Judge, Judgement, Progress, Verdict};

/// A first round in parallel may misjudge which test is the slowest, so this many are repeated.
const REPEATED_TESTS: usize = 3;

/// A solution's times on its slowest test, divided by any factor of its language or its subtask.
#[derive(Clone, Debug)]
pub struct Measured {
    pub solution: Solution,
    /// The verdict of its first failure other than by time. Later tests were then not run.
    pub failure: Option<Verdict>,
    /// The index of the test; `None` if nothing ran.
    pub test: Option<usize>,
    /// In ascending order.
    pub times: Vec<Duration>,
    /// Whether it was killed, which makes its one time a lower bound.
    pub stopped: bool,
}

impl Measured {
    pub fn median(&self) -> Duration {
        self.times
            .get(self.times.len() / 2)
            .copied()
            .unwrap_or_default()
    }
}

impl Judge<'_> {
    /// A run is killed after `most`.
    pub fn measure(
        &self,
        solutions: &[Solution],
        tests: &[Test],
        (runs, most): (usize, Duration),
        progress: &dyn Progress,
    ) -> Result<Vec<Measured>, Diagnostic> {
        let limit = most.div_f64(OVERTIME);
        let options = JudgeOptions {
            time: Some(limit),
            no_cache: true,
            ..JudgeOptions::default()
        };
        let scaled = |run: &Judgement, limit: Duration| {
            run.cpu.mul_f64(limit.div_duration_f64(run.time_limit))
        };
        let reports = self.solutions(solutions, tests, &options, progress)?;
        progress.begin("timing alone", reports.len() as u64);
        let mut all = Vec::new();
        for report in reports {
            let is_other = |it: &Verdict| !matches!(it, Verdict::Accepted | Verdict::TimeLimit);
            let mut ran: Vec<_> = report
                .results()
                .filter(|(_, it)| !it.time_limit.is_zero())
                .collect();
            ran.sort_by_key(|(_, it)| Reverse((it.stopped, scaled(it, limit))));
            let mut measured = Measured {
                solution: report.solution.clone(),
                failure: Some(report.verdict).filter(is_other),
                test: ran.first().map(|it| it.0),
                times: Vec::new(),
                stopped: ran.first().is_some_and(|it| it.1.stopped),
            };
            if measured.stopped {
                measured.times.push(most);
            } else if measured.test.is_some()
                && let Ok(program) = self.runner().solution(&report.solution.path)?
            {
                let limits = Limits {
                    time: most,
                    ..self.runner().limits()
                };
                for &(index, _) in ran.iter().take(REPEATED_TESTS) {
                    let Test { input, answer, .. } = &tests[index];
                    // One after another, so that nothing else runs.
                    let once = |_| {
                        Ok(scaled(
                            &self.test(&program, Data::File(input), Data::File(answer), limits)?,
                            most,
                        ))
                    };
                    let mut times = (0..runs)
                        .map(once)
                        .collect::<Result<Vec<_>, Diagnostic>>()?;
                    times.sort();
                    if times[runs / 2] >= measured.median() {
                        (measured.test, measured.times) = (Some(index), times);
                    }
                }
            }
            progress.advance(1);
            all.push(measured);
        }
        Ok(all)
    }
}
