//! The gate before a contest: everything that can be checked without a person, as named findings.

mod checker;
mod data;
mod interactor;
mod probes;
mod rules;
mod solutions;
mod validator;

use std::time::Duration;

use cairn_problem::{Checker, Diagnostic, Problem, Task, Test};

pub use self::rules::{Finding, Severity, finding_names};
use crate::build::{Options, build};
use cairn_judge::{Judge, Pool, Progress, Runner};

/// One part of the problem, and what was found there.
pub struct Step {
    pub examined: Examined,
    pub findings: Vec<Finding>,
}

/// What a step looked at, and how much of it.
#[derive(Clone, Copy, Debug)]
pub enum Examined {
    /// The tests could not be built, so no step follows.
    NoTests,
    Tests {
        total: usize,
        samples: usize,
    },
    Lock,
    Validator {
        corrupted_inputs: usize,
    },
    Checker {
        answers: usize,
        bad_outputs: usize,
    },
    Interactor {
        dialogues: usize,
    },
    Solutions {
        total: usize,
    },
    Time {
        slowest: Duration,
        limit: Duration,
    },
}

/// Runs every step that applies. `data/` is brought up to date, but the lock is left as it is.
/// What `[verify] allow` names is left out of the findings.
pub fn verify(
    problem: &Problem,
    pool: &Pool,
    progress: &dyn Progress,
) -> Result<Vec<Step>, Diagnostic> {
    rules::check_allowed_names(problem)?;
    let built = match build(problem, pool, Options::keep_lock(), progress) {
        Ok(built) => built,
        Err(error) if error.name.is_some() => {
            let findings = vec![Finding::error(error)];
            return Ok(vec![Step {
                examined: Examined::NoTests,
                findings,
            }]);
        }
        Err(error) => return Err(error),
    };
    let tests = &built.tests;
    let runner = Runner::new(problem, pool)?;
    let judge = Judge::new(&runner)?;

    let mut steps = vec![data::examine_tests(&built), data::examine_lock(&built)];
    if !problem.validators.is_empty() {
        steps.push(validator::examine(problem, &runner, tests)?);
    }
    match (&problem.task, &problem.checker) {
        // After an interactor, a checker reads a log whose form only the two of them know.
        (Task::Interactive(program), _) => steps.push(interactor::examine(program, &judge, tests)?),
        (Task::Batch, Checker::Program(program)) => {
            steps.push(checker::examine(program, &judge, tests, progress)?)
        }
        (Task::Batch, Checker::Compare(_)) => {}
    }
    steps.extend(solutions::examine(problem, &judge, tests, progress)?);

    for step in &mut steps {
        step.findings
            .retain(|finding| !problem.allows(&finding.diagnostic));
    }
    Ok(steps)
}

/// The tests on which a jury program is probed: the first and the last, and others evenly between,
/// which spreads them over the suites.
fn spread(tests: &[Test], most: usize) -> Vec<&Test> {
    let count = most.min(tests.len());
    let position = |index: usize| index * (tests.len() - 1) / (count - 1).max(1);
    (0..count).map(|index| &tests[position(index)]).collect()
}

fn read(path: &std::path::Path) -> Result<Vec<u8>, Diagnostic> {
    std::fs::read(path).map_err(|error| Diagnostic::io("read", path, error))
}
