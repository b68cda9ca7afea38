//! The solution reads the input, and prints an output for the checker.

use cairn_problem::Diagnostic;

use super::TestRun;
use crate::runner::Explain;
use crate::{Run, Runner};

pub fn run(runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
    let mut job = runner.job(test);
    job.stdin = test.input;
    let outcome = runner.lane(test.limits)?.run(&job).explain()?;
    Ok(test.limits.assess(test.solution, outcome))
}
