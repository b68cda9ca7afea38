//! The solution reads the input, and prints an output for the checker.

use cairn_problem::Diagnostic;

use super::{Judge, TestRun};
use crate::Judgement;

pub fn judge(judge: &Judge, test: TestRun) -> Result<Judgement, Diagnostic> {
    let run = (judge.runner).run_within(test.solution, test.input, test.limits)?;
    let check = match &run.failure {
        Some(failure) => failure.into(),
        None => judge.check(test.input, &run.output, test.answer)?,
    };
    Ok(Judgement::new(run, check))
}
