//! The solution runs several times, each on an input that the jury's program wrote after the pass
//! before. Only that program's feedback folder lasts from one pass to the next.

use std::fs;
use std::path::Path;

use cairn_problem::{Checker, Diagnostic, Problem, excerpt};
use cairn_sandbox::Data;
use cairn_toolchain::Executable;

use super::interactive::{Dialogue, talk};
use super::{TestRun, batch};
use crate::output_validator::{NEXT_PASS, OutputValidator};
use crate::runner::{WorkingFolder, read};
use crate::{Check, Judgement, Run, Runner, Verdict};

/// Of each pass's input and output, so many lines go into the transcript.
const TRANSCRIPT_LINES: usize = 40;

#[derive(Debug)]
pub struct MultiPass {
    passes: u32,
    validator: Box<OutputValidator>,
    is_interactive: bool,
}

impl MultiPass {
    pub fn build(passes: u32, problem: &Problem, runner: &Runner) -> Result<Self, Diagnostic> {
        let (role, program) = match (problem.task.interactor(), &problem.checker) {
            (Some(interactor), _) => ("interactor", interactor),
            (None, Checker::Program(checker)) => ("checker", checker),
            (None, Checker::Compare(_)) => {
                return Err(Diagnostic::usage("`passes` needs a `program`"));
            }
        };
        let mut validator = OutputValidator::build(role, program, runner)?;
        validator.may_ask_for_pass = true;
        Ok(Self {
            passes,
            validator,
            is_interactive: problem.task.interactor().is_some(),
        })
    }

    /// The last pass, with the greatest time and memory of all.
    pub fn run(&self, runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
        Ok(self.all_passes(runner, test, &[])?.run)
    }

    /// The passes after the first are run by the programs in `later`, as far as there are any.
    pub fn judge(
        &self,
        runner: &Runner,
        test: TestRun,
        later: &[Executable],
    ) -> Result<Judgement, Diagnostic> {
        let Dialogue {
            run,
            check,
            transcript,
        } = self.all_passes(runner, test, later)?;
        Ok(Judgement {
            transcript,
            ..Judgement::new(run, check)
        })
    }

    fn all_passes(
        &self,
        runner: &Runner,
        test: TestRun,
        later: &[Executable],
    ) -> Result<Dialogue, Diagnostic> {
        let feedback = WorkingFolder::new()?;
        let mut all = self.pass(runner, test, feedback.path())?;
        let (mut number, mut later) = (1, later.iter());
        while let Some(input) = all.check.next_pass.take() {
            if number == self.passes {
                let name = self.validator.title();
                let message = format!("{name} asked for another pass, but `passes` is {number}");
                all.check = Check::new(Verdict::JudgeError, message);
                return Ok(all);
            }
            number += 1;
            let request = feedback.path().join(NEXT_PASS);
            fs::remove_file(&request).map_err(|error| Diagnostic::io("remove", &request, error))?;
            let next = TestRun {
                solution: later.next().unwrap_or(test.solution),
                input: Data::Bytes(&input),
                ..test
            };
            let mut pass = self.pass(runner, next, feedback.path())?;
            pass.run.cpu = pass.run.cpu.max(all.run.cpu);
            pass.run.memory = pass.run.memory.max(all.run.memory);
            pass.transcript = format!("{}---\n{}", all.transcript, pass.transcript);
            all = pass;
        }
        if !all.check.verdict.is_accepted() {
            let message = format!("{} (in pass {number})", all.check.message);
            all.check.message = message.trim_start().to_owned();
        }
        Ok(all)
    }

    fn pass(
        &self,
        runner: &Runner,
        test: TestRun,
        feedback: &Path,
    ) -> Result<Dialogue, Diagnostic> {
        if self.is_interactive {
            return talk(&self.validator, runner, test, Some(feedback));
        }
        let run = batch::run(runner, test)?;
        let check = match &run.failure {
            Some(failure) => failure.into(),
            None => (self.validator).check(
                runner,
                test.input,
                &run.output,
                test.answer,
                Some(feedback),
            )?,
        };
        let transcript = marked('<', &read(test.input)?) + &marked('>', &run.output);
        Ok(Dialogue {
            run,
            check,
            transcript,
        })
    }
}

fn marked(mark: char, text: &[u8]) -> String {
    if text.is_empty() {
        return String::new();
    }
    let shown = excerpt(text, TRANSCRIPT_LINES);
    shown
        .split('\n')
        .map(|line| format!("{mark}{line}\n"))
        .collect()
}
