//! The solution talks to an interactor, which alone reads the input.
//!
//! In testlib's protocol the interactor may write a file, which is then the solution's output.

use std::path::Path;

use cairn_problem::{Diagnostic, Digest, Lock, Problem, Program, Protocol};
use cairn_sandbox::{Data, End};

use super::{Judge, TestRun};
use crate::checker::BuiltChecker;
use crate::output_validator::{OutputValidator, TESTLIB_LOG};
use crate::runner::Explain;
use crate::{Check, Judgement, Run, RunFailure, Runner, Verdict};

#[derive(Debug)]
pub struct Interactive {
    interactor: Box<OutputValidator>,
    /// Whether the reference's output, as the interactor writes it, is a test's answer.
    has_answers: bool,
    /// Answers written by hand may be meant for an interactor that writes no output.
    has_written_answers: bool,
}

/// One conversation, before any checker has seen its output.
pub struct Dialogue {
    pub run: Run,
    pub check: Check,
    pub transcript: String,
}

impl Interactive {
    pub fn build(
        program: &Program,
        problem: &Problem,
        runner: &Runner,
    ) -> Result<Self, Diagnostic> {
        let cases = problem.cases()?;
        let all = problem.samples.iter().chain(&cases);
        let written = all.filter(|it| it.answer.is_some()).count();
        let has_answers = program.protocol == Protocol::Testlib
            && problem.reference.is_some()
            && (runner.is_upgrading() || !keeps_empty_answers(problem, written));
        Ok(Self {
            interactor: OutputValidator::build("interactor", program, runner)?,
            has_answers,
            has_written_answers: written > 0,
        })
    }

    pub fn has_answers(&self) -> bool {
        self.has_answers
    }

    /// A solution that the interactor rejects may have left no output, and that is no failure of
    /// its run: judging it says more. But what a broken interactor leaves is never an answer.
    pub fn run(&self, runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
        let Dialogue { mut run, check, .. } = talk(&self.interactor, runner, test, None)?;
        let is_broken = check.verdict == Verdict::JudgeError;
        // The solution may have failed only because its partner was gone.
        run.failure.take_if(|_| is_broken);
        if is_broken || !check.verdict.is_accepted() && !run.output.is_empty() {
            run.failure.get_or_insert(RunFailure {
                verdict: check.verdict,
                reason: format!(
                    "gets {} from the interactor ({})",
                    check.verdict, check.message
                ),
            });
        }
        Ok(run)
    }

    pub fn judge(&self, judge: &Judge, test: TestRun) -> Result<Judgement, Diagnostic> {
        let Dialogue {
            run,
            mut check,
            transcript,
        } = talk(&self.interactor, judge.runner, test, None)?;
        if check.verdict.is_accepted() && self.checks(&judge.checker, &run.output, test.answer) {
            check = judge.check(test.input, &run.output, test.answer)?;
        }
        Ok(Judgement {
            transcript,
            ..Judgement::new(run, check)
        })
    }

    /// Whether the checker has the last word after the interactor has accepted.
    fn checks(&self, checker: &BuiltChecker, output: &[u8], answer: Data) -> bool {
        let is_empty = match answer {
            Data::Bytes(answer) => answer.is_empty(),
            Data::File(path) => path.metadata().is_ok_and(|it| it.len() == 0),
        };
        match checker {
            _ if self.interactor.program.protocol != Protocol::Testlib => false,
            BuiltChecker::Program(_) => true,
            _ if output.is_empty() => self.has_answers && !is_empty && !self.has_written_answers,
            _ => self.has_answers,
        }
    }
}

/// Whether the tests were locked before an interactor's output became the answer: by generator 1,
/// with an empty answer wherever none of the `written` ones stands.
fn keeps_empty_answers(problem: &Problem, written: usize) -> bool {
    let Ok(Some(lock)) = Lock::read(&problem.root) else {
        return false;
    };
    let answers = || lock.files.iter().filter(|(name, _)| name.ends_with(".ans"));
    let has_empty = answers().any(|(_, digest)| *digest == Digest::of(b""));
    lock.generator == 1 && (has_empty || answers().count() <= written)
}

/// `folder` is the interactor's, if its files must outlast the run.
pub fn talk(
    interactor: &OutputValidator,
    runner: &Runner,
    test: TestRun,
    folder: Option<&Path>,
) -> Result<Dialogue, Diagnostic> {
    let job = runner.job(test);
    let mut partner =
        interactor.as_interactor(test.input, test.answer, runner.jury_limits(test.input));
    partner.job.folder = folder;
    let talk = runner.lane(test.limits)?.interact(&job, &partner);
    let mut talk = talk.explain()?;
    let was_waiting = talk.solution.end == End::WallLimit;
    let mut run = test.limits.assess(test.solution, talk.solution);
    let said = interactor.verdict(&talk.partner, &partner.job.limits);
    run.output = talk.partner.files.remove(TESTLIB_LOG).unwrap_or_default();
    let check = match (said.verdict, &run.failure) {
        (_, Some(failure)) if talk.partner.end == End::Dismissed => failure.into(),
        (Verdict::JudgeError, _) => said,
        (Verdict::WrongAnswer, _) if talk.partner_first => said,
        (_, Some(failure)) if was_waiting => {
            let hint = "does it flush its output after each line?";
            Check::new(failure.verdict, format!("{}; {hint}", failure.reason))
        }
        (_, Some(failure)) => failure.into(),
        (_, None) => said,
    };
    let transcript = String::from_utf8_lossy(&talk.transcript).into_owned();
    Ok(Dialogue {
        run,
        check,
        transcript,
    })
}
