//! One submission on one test, under the terms of each subtask that the test is in.

use std::path::Path;

use cairn_problem::{Diagnostic, Limits, Test};
use cairn_sandbox::Data;
use cairn_toolchain::Executable;

use super::result_cache::ResultCache;
use super::{OVERTIME, Schedule};
use crate::runner::RunLimits;
use crate::task::{Outputs, TestRun};
use crate::terms::Terms;
use crate::{Judge, Judgement, Verdict};

/// From this share of the time limit on, a run that was not killed is repeated alone.
const CLOSE_CALL: f64 = 0.9;
/// How much of a failed run's output is kept.
const KEPT_OUTPUT: usize = 1024;

/// A submission that is ready to be judged.
pub enum Built {
    Program(Executable, ResultCache),
    Outputs(Outputs),
}

impl Built {
    /// The inner error is the compiler's message.
    pub fn new(
        judge: &Judge,
        path: &Path,
        afresh: bool,
    ) -> Result<Result<Self, String>, Diagnostic> {
        if judge.runner().is_outputs(path) {
            return Ok(Ok(Self::Outputs(Outputs::open(path)?)));
        }
        Ok(match judge.runner().solution(path)? {
            Ok(program) => {
                let cache = ResultCache::open(judge, &program, afresh);
                Ok(Self::Program(program, cache))
            }
            Err(error) => Err(error.message),
        })
    }

    /// Nobody hands in the outputs of the samples.
    pub fn takes(&self, test: &Test) -> bool {
        matches!(self, Self::Program(..)) || !test.is_sample()
    }

    pub fn finish(self) {
        if let Self::Program(_, cache) = self {
            cache.save();
        }
    }
}

impl Schedule<'_> {
    /// The worst of its results in the test's subtasks, which carries the others.
    pub(super) fn judgement(&self, built: &Built, test: &Test) -> Result<Judgement, Diagnostic> {
        let runner = self.judge.runner();
        let terms_of = |subtask: Option<usize>| {
            let mut terms = Terms::of(subtask.map(|it| &runner.subtasks()[it]), runner);
            if let Some(time) = self.options.time {
                terms.time = terms
                    .scale(
                        Limits {
                            time,
                            ..runner.limits()
                        },
                        runner,
                    )
                    .time;
            }
            terms
        };
        let mut subtasks: Vec<_> = test
            .subtasks
            .iter()
            .map(|&it| (it, terms_of(Some(it))))
            .collect();
        if subtasks.iter().all(|it| it.1 == subtasks[0].1) {
            return self.under(terms_of(test.subtasks.first().copied()), built, test);
        }
        // The shortest time first: what ends well within it needs no second run.
        subtasks.sort_by_key(|(_, terms)| terms.time);
        let (mut results, mut by_subtask) = (Vec::<(Terms, Judgement)>::new(), Vec::new());
        for (subtask, terms) in subtasks {
            let holds = |(known, result): &(Terms, Judgement)| {
                known.tolerance == terms.tolerance
                    && (known.time == terms.time || result.verdict != Verdict::TimeLimit)
            };
            let at = results.iter().position(holds).unwrap_or(results.len());
            if at == results.len() {
                results.push((terms, self.under(terms, built, test)?));
            }
            by_subtask.push((subtask, results[at].1.verdict, results[at].1.score));
        }
        let rank = |it: &Judgement| (it.verdict != Verdict::JudgeError, it.score);
        let worse = |a, b| if rank(&b) < rank(&a) { b } else { a };
        let worst = results.into_iter().map(|it| it.1).reduce(worse);
        Ok(Judgement {
            by_subtask,
            ..worst.expect("the test is in two subtasks or more")
        })
    }

    fn under(&self, terms: Terms, built: &Built, test: &Test) -> Result<Judgement, Diagnostic> {
        let mut judgement = match built {
            Built::Program(program, cache) => cache.get_or_run(test, terms, || {
                self.run(program, test, terms).map(shortened)
            })?,
            Built::Outputs(outputs) => {
                shortened(outputs.judge(self.judge, test, terms.tolerance)?)
            }
        };
        self.scorer.convert_points(test, &mut judgement);
        Ok(judgement)
    }

    fn run(
        &self,
        program: &Executable,
        test: &Test,
        terms: Terms,
    ) -> Result<Judgement, Diagnostic> {
        let limits = Limits {
            time: terms.time,
            ..self.judge.runner().limits()
        };
        let limits = RunLimits::exactly(limits, program);
        let once = |alone| {
            let run = TestRun {
                solution: program,
                input: Data::File(&test.input),
                answer: Data::File(&test.answer),
                limits: RunLimits {
                    killed_at: limits.time().mul_f64(OVERTIME),
                    alone,
                    ..limits
                },
            };
            self.judge.judge(run, terms.tolerance)
        };
        let mut judgement = once(false)?;
        let depends_on_time = matches!(judgement.verdict, Verdict::Accepted | Verdict::TimeLimit);
        if depends_on_time
            && !judgement.stopped
            && judgement.cpu >= limits.time().mul_f64(CLOSE_CALL)
        {
            // Neighbours only ever slow a program down, so the faster run is the truer one.
            let again = once(true)?;
            if again.cpu < judgement.cpu {
                judgement = again;
            }
            judgement.rerun = true;
        }
        Ok(judgement)
    }
}

/// Without the texts that no report shows.
fn shortened(mut judgement: Judgement) -> Judgement {
    // Whether points are full marks is not known yet.
    if judgement.is_full_marks() && judgement.points.is_none() {
        (judgement.output, judgement.stderr, judgement.transcript) = Default::default();
    }
    judgement.output.truncate(KEPT_OUTPUT);
    judgement.output.shrink_to_fit();
    judgement
}
