//! Judges one solution on one test. Each kind of task has a file here.

mod batch;
mod interactive;

use cairn_checker::Comparison;
use cairn_problem::{Diagnostic, Limits, Task};
use cairn_sandbox::Data;
use cairn_toolchain::Executable;

use crate::checker::BuiltChecker;
use crate::output_validator::OutputValidator;
use crate::runner::RunLimits;
use crate::{Check, Judgement, Runner};

pub struct Judge<'r> {
    runner: &'r Runner<'r>,
    checker: BuiltChecker,
    task: BuiltTask,
}

/// A [`Task`] with its programs built.
#[derive(Debug)]
enum BuiltTask {
    Batch,
    Interactive(Box<OutputValidator>),
}

/// One run of a solution on one test.
#[derive(Clone, Copy)]
pub(crate) struct TestRun<'a> {
    pub solution: &'a Executable,
    pub input: Data<'a>,
    pub answer: Data<'a>,
    pub limits: RunLimits,
}

impl<'r> Judge<'r> {
    /// Builds the problem's checker and interactor, if it has any.
    pub fn new(runner: &'r Runner) -> Result<Self, Diagnostic> {
        let Some(problem) = runner.problem() else {
            return Ok(Self::comparing(runner, Comparison::default()));
        };
        let interactor = |program| OutputValidator::build("interactor", program, runner);
        Ok(Self {
            runner,
            checker: BuiltChecker::build(&problem.checker, runner)?,
            task: match &problem.task {
                Task::Batch => BuiltTask::Batch,
                Task::Interactive(program) => BuiltTask::Interactive(interactor(program)?),
            },
        })
    }

    /// A judge that only compares, whatever the problem says.
    pub fn comparing(runner: &'r Runner, comparison: Comparison) -> Self {
        Self {
            runner,
            checker: BuiltChecker::Compare(comparison),
            task: BuiltTask::Batch,
        }
    }

    pub fn runner(&self) -> &'r Runner<'r> {
        self.runner
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.task, BuiltTask::Interactive(_))
    }

    /// Changes whenever its verdicts could.
    pub fn identity(&self) -> String {
        format!("{:?} {:?}", self.checker, self.task)
    }

    /// A checker that breaks gives the verdict JE, not an error.
    pub fn check(&self, input: Data, output: &[u8], answer: Data) -> Result<Check, Diagnostic> {
        self.checker.check(self.runner, input, output, answer)
    }

    /// Runs a solution as its kind of task asks, and gives the verdict.
    pub fn test(
        &self,
        solution: &Executable,
        input: Data,
        answer: Data,
        limits: Limits,
    ) -> Result<Judgement, Diagnostic> {
        self.judge(TestRun {
            solution,
            input,
            answer,
            limits: RunLimits::exactly(limits),
        })
    }

    pub(crate) fn judge(&self, test: TestRun) -> Result<Judgement, Diagnostic> {
        match &self.task {
            BuiltTask::Batch => batch::judge(self, test),
            BuiltTask::Interactive(interactor) => interactive::judge(self, interactor, test),
        }
    }
}
