//! Judges one solution on one test, with the problem's checker or interactor.

use std::fs::File;

use cairn_checker::Comparison;
use cairn_problem::{Checker, Diagnostic, Limits, Protocol};
use cairn_sandbox::{Data, End};
use cairn_toolchain::Executable;

use crate::protocol::{Arbiter, TESTLIB_LOG};
use crate::runner::{Allowance, Explain};
use crate::{Check, Judgement, Runner, Verdict};

pub struct Judge<'r> {
    runner: &'r Runner<'r>,
    checker: BuiltChecker,
    interactor: Option<Arbiter>,
}

enum BuiltChecker {
    Compare(Comparison),
    Program(Box<Arbiter>),
}

impl<'r> Judge<'r> {
    /// Builds the problem's checker and interactor, if it has any.
    pub fn new(runner: &'r Runner) -> Result<Self, Diagnostic> {
        let Some(problem) = runner.problem() else {
            return Ok(Self::comparing(runner, Comparison::default()));
        };
        let checker = match &problem.checker {
            Checker::Compare(comparison) => BuiltChecker::Compare(*comparison),
            Checker::Program(program) => {
                BuiltChecker::Program(Box::new(Arbiter::build("checker", program, runner)?))
            }
        };
        let interactor = problem.task.interactor();
        let interactor = interactor.map(|program| Arbiter::build("interactor", program, runner));
        Ok(Self {
            runner,
            checker,
            interactor: interactor.transpose()?,
        })
    }

    /// A judge that only compares, whatever the problem says.
    pub fn comparing(runner: &'r Runner, comparison: Comparison) -> Self {
        Self {
            runner,
            checker: BuiltChecker::Compare(comparison),
            interactor: None,
        }
    }

    pub fn runner(&self) -> &'r Runner<'r> {
        self.runner
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// Changes whenever its verdicts could.
    pub fn identity(&self) -> String {
        let checker = match &self.checker {
            BuiltChecker::Compare(comparison) => format!("{comparison:?}"),
            BuiltChecker::Program(checker) => checker.identity(),
        };
        format!(
            "{checker} {:?}",
            self.interactor.as_ref().map(Arbiter::identity)
        )
    }

    /// A checker that breaks gives the verdict JE, not an error.
    pub fn check(&self, input: Data, output: &[u8], answer: Data) -> Result<Check, Diagnostic> {
        match &self.checker {
            BuiltChecker::Compare(comparison) => compare(comparison, output, answer),
            BuiltChecker::Program(checker) => {
                let limits = self.runner.jury_limits(input);
                let job = checker.as_checker(input, Data::Bytes(output), answer, limits);
                let outcome = self.runner.pool().lanes.run(&job).explain()?;
                Ok(checker.verdict(&outcome, &limits))
            }
        }
    }

    /// Runs a solution and checks its output, or lets it talk to the interactor.
    pub fn test(
        &self,
        solution: &Executable,
        input: Data,
        answer: Data,
        limits: Limits,
    ) -> Result<Judgement, Diagnostic> {
        self.test_within(solution, input, answer, Allowance::exactly(limits))
    }

    pub(crate) fn test_within(
        &self,
        solution: &Executable,
        input: Data,
        answer: Data,
        allowance: Allowance,
    ) -> Result<Judgement, Diagnostic> {
        if let Some(interactor) = &self.interactor {
            return self.interact(interactor, solution, input, answer, allowance);
        }
        let run = self.runner.run_within(solution, input, allowance)?;
        let check = match &run.failure {
            Some(failure) => failure.into(),
            None => self.check(input, &run.output, answer)?,
        };
        Ok(Judgement::new(run, check))
    }

    fn interact(
        &self,
        interactor: &Arbiter,
        solution: &Executable,
        input: Data,
        answer: Data,
        allowance: Allowance,
    ) -> Result<Judgement, Diagnostic> {
        let partner = interactor.as_interactor(input, answer, self.runner.jury_limits(input));
        let talk = self
            .runner
            .lane(allowance)?
            .interact(&allowance.job(solution), &partner)
            .explain()?;
        let was_waiting = talk.solution.end == End::WallLimit;
        let run = allowance.assess(solution, talk.solution);
        let said = interactor.verdict(&talk.partner, &partner.job.limits);
        let has_second_stage = interactor.program.protocol == Protocol::Testlib
            && matches!(self.checker, BuiltChecker::Program(_));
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
                self.check(input, log.map_or(&[], Vec::as_slice), answer)?
            }
            (_, None) => said,
        };
        let transcript = String::from_utf8_lossy(&talk.transcript).into_owned();
        Ok(Judgement {
            transcript,
            ..Judgement::new(run, check)
        })
    }
}

fn compare(comparison: &Comparison, output: &[u8], answer: Data) -> Result<Check, Diagnostic> {
    let compared = match answer {
        Data::Bytes(answer) => comparison.compare(output, answer),
        Data::File(path) => {
            let answer = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
            comparison.compare(output, answer)
        }
    };
    Ok(match compared.map_err(Diagnostic::judge)?.mismatch {
        None => Check::new(Verdict::Accepted, ""),
        Some(mismatch) => Check {
            diff: mismatch.diff(),
            ..Check::new(Verdict::WrongAnswer, mismatch.to_string())
        },
    })
}
