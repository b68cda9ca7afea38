//! The solution talks to an interactor, which alone reads the input.

use cairn_problem::{Diagnostic, Protocol};
use cairn_sandbox::End;

use super::{Judge, TestRun};
use crate::checker::BuiltChecker;
use crate::output_validator::{OutputValidator, TESTLIB_LOG};
use crate::runner::Explain;
use crate::{Check, Judgement, Verdict};

pub fn judge(
    judge: &Judge,
    interactor: &OutputValidator,
    test: TestRun,
) -> Result<Judgement, Diagnostic> {
    let (runner, job) = (judge.runner, test.limits.job(test.solution));
    let partner = interactor.as_interactor(test.input, test.answer, runner.jury_limits(test.input));
    let talk = runner.lane(test.limits)?.interact(&job, &partner);
    let talk = talk.explain()?;
    let was_waiting = talk.solution.end == End::WallLimit;
    let run = test.limits.assess(test.solution, talk.solution);
    let said = interactor.verdict(&talk.partner, &partner.job.limits);
    let has_second_stage = interactor.program.protocol == Protocol::Testlib
        && matches!(judge.checker, BuiltChecker::Program(_));
    let check = match (said.verdict, &run.failure) {
        (Verdict::JudgeError, _) => said,
        (Verdict::WrongAnswer, _) if talk.partner_first => said,
        (_, Some(failure)) if was_waiting => {
            let hint = "does it flush its output after each line?";
            Check::new(failure.verdict, format!("{}; {hint}", failure.reason))
        }
        (_, Some(failure)) => failure.into(),
        (Verdict::Accepted, None) if has_second_stage => {
            let log = talk.partner.files.get(TESTLIB_LOG);
            judge.check(test.input, log.map_or(&[], Vec::as_slice), test.answer)?
        }
        (_, None) => said,
    };
    Ok(Judgement {
        transcript: String::from_utf8_lossy(&talk.transcript).into_owned(),
        ..Judgement::new(run, check)
    })
}
