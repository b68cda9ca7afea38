//! The gate before a contest: everything that can be checked without a person, as named findings.

mod checker;
mod checks;
mod damage;
mod data;
mod ignored;
mod interactor;
mod probes;
pub(crate) mod rules;
mod solutions;
mod transcript;
mod validator;

use std::time::Duration;

use cairn_problem::{Checker, Diagnostic, Problem, Task};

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
        /// Whether there is a layout or a validator.
        is_validated: bool,
    },
    Lock,
    Validator {
        corrupted_inputs: usize,
        /// For how many of the description's `constraints` one of those was made.
        broken_constraints: usize,
        constraints: usize,
    },
    Checker {
        answers: usize,
        bad_outputs: usize,
    },
    Interactor {
        dialogues: usize,
        transcripts: usize,
    },
    /// The setter's own, in `checks/`.
    Checks {
        total: usize,
    },
    Solutions {
        total: usize,
        /// How many of them the tests caught.
        wrong: usize,
    },
    Time {
        slowest: Duration,
        has_slow_solution: bool,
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

    let mut steps = vec![
        data::examine_tests(problem, &built),
        data::examine_lock(&built),
    ];
    if !problem.validators.is_empty() {
        steps.push(validator::examine(problem, &runner, tests)?);
    }
    match (&problem.task, &problem.checker) {
        // After an interactor, a checker reads a log whose form only the two of them know.
        (
            Task::Interactive(program)
            | Task::MultiPass {
                interactor: Some(program),
                ..
            },
            _,
        )
        | (
            Task::MultiPass {
                interactor: None, ..
            },
            Checker::Program(program),
        ) => {
            steps.push(interactor::examine(problem, program, &judge, tests)?);
        }
        (Task::Batch | Task::Files(_) | Task::OutputOnly, Checker::Program(program)) => {
            steps.push(checker::examine(program, &judge, tests, progress)?);
        }
        (_, Checker::Compare(_)) => {}
    }
    steps.extend(checks::examine(problem, &judge)?);
    steps.extend(solutions::examine(problem, &judge, tests, progress)?);

    for step in &mut steps {
        step.findings
            .retain(|finding| !problem.allows(&finding.diagnostic));
    }
    Ok(steps)
}

/// The tests on which a jury program is probed: the first and the last, and others evenly between,
/// which spreads them over the suites.
fn spread<T>(tests: &[T], most: usize) -> Vec<&T> {
    let count = most.min(tests.len());
    let position = |index: usize| index * (tests.len() - 1) / (count - 1).max(1);
    (0..count).map(|index| &tests[position(index)]).collect()
}

fn read(path: &std::path::Path) -> Result<Vec<u8>, Diagnostic> {
    std::fs::read(path).map_err(|error| Diagnostic::io("read", path, error))
}
