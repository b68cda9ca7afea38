//! Runs one solution on one test in the way that its task asks. Each kind of task has a file here.

mod batch;
mod files;
mod interactive;
mod multi_pass;
mod output_only;

use cairn_checker::Comparison;
use cairn_problem::{Diagnostic, Limits, NamedFiles, Task};
use cairn_sandbox::Data;
use cairn_toolchain::Executable;

use self::interactive::Interactive;
use self::multi_pass::MultiPass;
pub use self::output_only::Outputs;
use crate::checker::BuiltChecker;
use crate::runner::RunLimits;
use crate::terms::Terms;
use crate::{Check, Judgement, Run, Runner};

/// A [`Task`] with its programs built.
#[derive(Debug)]
pub(crate) enum BuiltTask {
    Batch,
    Files(NamedFiles),
    Interactive(Interactive),
    MultiPass(MultiPass),
}

/// One run of a solution on one test.
#[derive(Clone, Copy)]
pub(crate) struct TestRun<'a> {
    pub solution: &'a Executable,
    pub input: Data<'a>,
    pub answer: Data<'a>,
    pub limits: RunLimits,
}

impl BuiltTask {
    pub fn build(runner: &Runner) -> Result<Self, Diagnostic> {
        let Some(problem) = runner.problem() else {
            return Ok(Self::Batch);
        };
        Ok(match &problem.task {
            Task::Batch | Task::OutputOnly => Self::Batch,
            Task::Files(names) => Self::Files(names.clone()),
            Task::Interactive(program) => {
                Self::Interactive(Interactive::build(program, problem, runner)?)
            }
            Task::MultiPass { passes, .. } => {
                Self::MultiPass(MultiPass::build(*passes, problem, runner)?)
            }
        })
    }

    pub fn needs_answers(&self) -> bool {
        match self {
            Self::Batch | Self::Files(_) => true,
            Self::Interactive(task) => task.has_answers(),
            Self::MultiPass(_) => false,
        }
    }

    /// Runs a solution without an answer. The run's output is what the checker would get.
    pub fn run(&self, runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
        match self {
            Self::Batch => batch::run(runner, test),
            Self::Files(names) => files::run(names, runner, test),
            Self::Interactive(task) => task.run(runner, test),
            Self::MultiPass(task) => task.run(runner, test),
        }
    }
}

/// Runs a solution on an input with no program of the jury's beside it.
pub(crate) fn run_alone(runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
    match runner.problem().map(|it| &it.task) {
        Some(Task::Files(names)) => files::run(names, runner, test),
        _ => batch::run(runner, test),
    }
}

pub struct Judge<'r> {
    runner: &'r Runner<'r>,
    checker: BuiltChecker,
    task: &'r BuiltTask,
}

impl<'r> Judge<'r> {
    /// Builds the problem's checker and interactor, if it has any.
    pub fn new(runner: &'r Runner) -> Result<Self, Diagnostic> {
        let checker = match runner.problem() {
            Some(problem) => BuiltChecker::build(&problem.checker, runner)?,
            None => BuiltChecker::Compare(Comparison::default()),
        };
        let task = runner.task()?;
        Ok(Self {
            runner,
            checker,
            task,
        })
    }

    /// A judge that compares in this way, whatever the problem and its subtasks say.
    pub fn comparing(runner: &'r Runner, comparison: Comparison) -> Result<Self, Diagnostic> {
        Ok(Self {
            runner,
            checker: BuiltChecker::Imposed(comparison),
            task: runner.task()?,
        })
    }

    pub fn runner(&self) -> &'r Runner<'r> {
        self.runner
    }

    /// Whether a verdict depends on the reference's answer.
    pub fn needs_answers(&self) -> bool {
        self.task.needs_answers()
    }

    /// Changes whenever its verdicts could.
    pub fn identity(&self) -> String {
        let subtasks = self
            .runner
            .subtasks()
            .iter()
            .map(|it| (it.time, it.tolerance))
            .collect::<Vec<_>>();
        format!("{:?} {:?} {subtasks:?}", self.checker, self.task)
    }

    /// A checker that breaks gives the verdict JE, not an error.
    pub fn check(&self, input: Data, output: &[u8], answer: Data) -> Result<Check, Diagnostic> {
        self.checker.check(self.runner, input, output, answer, None)
    }

    /// Runs a solution as its kind of task asks, and gives the verdict. The time in `limits` is
    /// scaled as the problem's is for the solution's language and the input's subtasks.
    pub fn test(
        &self,
        solution: &Executable,
        input: Data,
        answer: Data,
        limits: Limits,
    ) -> Result<Judgement, Diagnostic> {
        let terms = Terms::strictest(self.runner, input)?;
        let test = TestRun {
            solution,
            input,
            answer,
            limits: RunLimits::exactly(terms.scale(limits, self.runner), solution),
        };
        self.judge(test, terms.tolerance)
    }

    /// Like [`Judge::test`], with a program of its own for each pass.
    pub fn test_passes(
        &self,
        programs: &[Executable],
        input: Data,
        answer: Data,
    ) -> Result<Judgement, Diagnostic> {
        let test = TestRun {
            solution: &programs[0],
            input,
            answer,
            limits: RunLimits::exactly(self.runner.limits(), &programs[0]),
        };
        match self.task {
            BuiltTask::MultiPass(task) => task.judge(self.runner, test, &programs[1..]),
            _ => self.judge(test, None),
        }
    }

    /// `tolerance` is a subtask's own.
    pub(crate) fn judge(
        &self,
        test: TestRun,
        tolerance: Option<f64>,
    ) -> Result<Judgement, Diagnostic> {
        let runner = self.runner;
        let judgement = match self.task {
            BuiltTask::Batch | BuiltTask::Files(_) => self.judge_run(
                self.task.run(runner, test)?,
                test.input,
                test.answer,
                tolerance,
            )?,
            BuiltTask::Interactive(task) => task.judge(self, test)?,
            BuiltTask::MultiPass(task) => task.judge(runner, test, &[])?,
        };
        Ok(Judgement {
            time_limit: test.limits.time(),
            ..judgement
        })
    }

    fn judge_run(
        &self,
        run: Run,
        input: Data,
        answer: Data,
        tolerance: Option<f64>,
    ) -> Result<Judgement, Diagnostic> {
        let check = match &run.failure {
            Some(failure) => failure.into(),
            None => (self.checker).check(self.runner, input, &run.output, answer, tolerance)?,
        };
        Ok(Judgement::new(run, check))
    }
}
