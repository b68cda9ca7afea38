//! Checking an input against the layout and the outside validators.

use cairn_problem::{Diagnostic, Digest, Problem, Program};
use cairn_spec::Input;

use cairn_judge::{Data, Executable, Runner};

/// The outer error is a validator that broke; the inner one says why the input is invalid.
type Validity<T> = Result<Result<T, Diagnostic>, Diagnostic>;

pub struct Validators<'r> {
    problem: &'r Problem,
    runner: &'r Runner<'r>,
    outside: Vec<(&'r Program, Executable)>,
}

impl<'r> Validators<'r> {
    /// Builds the outside validators.
    pub fn prepare(runner: &'r Runner<'r>, problem: &'r Problem) -> Result<Self, Diagnostic> {
        let built = runner
            .pool()
            .try_map(&problem.validators, |program| runner.jury(program))?;
        Ok(Self {
            problem,
            runner,
            outside: problem.validators.iter().zip(built).collect(),
        })
    }

    /// Checks an input strictly, and gives its values if there is a layout.
    pub fn check(&self, name: &str, text: &[u8]) -> Validity<Option<Input>> {
        let read = self.problem.spec.as_ref().map(|spec| spec.read(text));
        match read.transpose() {
            Ok(input) => Ok(self.check_outside(name, text)?.map(|()| input)),
            Err(error) => Ok(Err(self.problem.explain_input(name, text, &error))),
        }
    }

    /// Asks only the outside validators.
    pub fn check_outside(&self, name: &str, text: &[u8]) -> Validity<()> {
        for (program, validator) in &self.outside {
            let verdict = self.runner.validate(validator, program, Data::Bytes(text));
            if let Err(reason) = verdict.map_err(|broken| broken.within(name))? {
                let message = format!("{name} is invalid, says {}", program.name);
                let invalid = Diagnostic::subject(message).named("invalid-input");
                return Ok(Err(invalid.note(reason)));
            }
        }
        Ok(Ok(()))
    }

    /// Asks the outside validators again for each of these subtasks that has arguments for them.
    pub fn check_in_subtasks(
        &self,
        name: &str,
        text: &[u8],
        subtasks: &[usize],
    ) -> Result<(), Diagnostic> {
        for subtask in subtasks.iter().map(|&index| &self.problem.subtasks[index]) {
            let Some(args) = &subtask.validator_args else {
                continue;
            };
            for (program, validator) in &self.outside {
                let program = Program {
                    args: args.clone(),
                    ..(*program).clone()
                };
                let verdict = self.runner.validate(validator, &program, Data::Bytes(text));
                if let Err(reason) = verdict.map_err(|broken| broken.within(name))? {
                    let message = format!(
                        "{name} is invalid in subtask \"{}\", says {}",
                        subtask.name, program.name
                    );
                    return Err(Diagnostic::subject(message)
                        .named("invalid-input")
                        .at(&subtask.place, "")
                        .note(reason)
                        .help("keep the test out of the subtask with `where` or `tests`"));
                }
            }
        }
        Ok(())
    }

    /// Changes whenever the outside validators might decide otherwise.
    pub(super) fn key(&self) -> Digest {
        let keys = self.outside.iter().map(|(program, validator)| {
            format!(
                "{} {:?} {:?}",
                validator.key(),
                program.args,
                program.protocol
            )
        });
        Digest::of_parts(keys)
    }
}
