//! Checks an input against the layout and the promises that programs know, and repairs drawn ones.

use cairn_problem::{Diagnostic, Digest, Problem, Program, excerpt};
use cairn_spec::{Input, Spec};

use cairn_judge::{Data, Executable, Runner};

/// The outer error is a validator that broke; the inner one says why the input is invalid.
type Validity<T> = Result<Result<T, Diagnostic>, Diagnostic>;

pub struct Validators<'r> {
    problem: &'r Problem,
    runner: &'r Runner<'r>,
    outside: Vec<(&'r Program, Executable)>,
    repair: Option<(&'r Program, Executable)>,
}

impl<'r> Validators<'r> {
    /// Builds the outside validators and the repair program.
    pub fn prepare(runner: &'r Runner<'r>, problem: &'r Problem) -> Result<Self, Diagnostic> {
        let built = runner
            .pool()
            .try_map(&problem.validators, |program| runner.jury(program))?;
        Ok(Self {
            problem,
            runner,
            outside: problem.validators.iter().zip(built).collect(),
            repair: problem
                .repair
                .as_ref()
                .map(|it| runner.jury(it).map(|built| (it, built)))
                .transpose()?,
        })
    }

    /// Checks an input strictly, and gives its values if there is a layout.
    pub fn check(&self, name: &str, text: &[u8]) -> Validity<Option<Input>> {
        let read = self.problem.spec.as_ref().map(|spec| spec.read(text));
        match read.transpose() {
            Ok(input) => Ok(self.check_promises(name, text)?.map(|()| input)),
            Err(error) => Ok(Err(self.problem.explain_input(name, text, &error))),
        }
    }

    /// Asks the outside validators, and the reference if some answer is ruled out.
    pub fn check_promises(&self, name: &str, text: &[u8]) -> Validity<()> {
        let validity = self.check_outside(name, text)?;
        if validity.is_err() || self.problem.never_answer.is_empty() {
            return Ok(validity);
        }
        let answer = self
            .runner
            .answer(&self.runner.reference()?, name, Data::Bytes(text))?;
        Ok(self.problem.check_answer(name, &answer))
    }

    /// What the repair program, if there is one, makes of an input of `spec`: its text and values.
    pub fn repair(
        &self,
        name: &str,
        text: &[u8],
        spec: &Spec,
    ) -> Validity<Option<(Vec<u8>, Input)>> {
        let Some((program, built)) = &self.repair else {
            return Ok(Ok(None));
        };
        // It depends on the input alone, so that a stored test needs no seed of its own.
        let bytes = Digest::of(text).as_bytes()[..4]
            .iter()
            .fold(0, |sum, &it| sum << 8 | u64::from(it));
        let built = built.with_args(program.args_for(bytes % i32::MAX as u64 + 1, 1));
        let shown = |error: Diagnostic| {
            error
                .at(&program.place, "")
                .note(format!("it was given:\n{}", excerpt(text, 5)))
        };
        let output = self
            .runner
            .repair(&built, Data::Bytes(text))
            .map_err(shown)?;
        if output.is_empty() {
            return Ok(Err(Diagnostic::subject(format!(
                "{} printed nothing for {name}",
                program.name
            ))));
        }
        let explain = |error| {
            self.problem
                .explain_input(&format!("the output of {}", program.name), &output, &error)
        };
        // It knows nothing of `where`, so only the problem's own constraints are its to keep.
        self.problem
            .spec()?
            .read(&output)
            .map_err(|error| shown(explain(error)))?;
        let values = spec.read(&output).map_err(explain);
        Ok(values.map(|values| Some((output, values))))
    }

    /// The same, with the validators forked from started copies.
    pub(crate) fn served(&self) -> Self {
        let served = |(program, built): &(&'r Program, Executable)| (*program, built.served());
        Self {
            outside: self.outside.iter().map(served).collect(),
            repair: self.repair.clone(),
            ..*self
        }
    }

    pub(super) fn repair_program(&self) -> Option<&Executable> {
        Some(&self.repair.as_ref()?.1)
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &Executable> {
        self.outside
            .iter()
            .chain(&self.repair)
            .map(|(_, built)| built)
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
        let keys = self
            .outside
            .iter()
            .chain(&self.repair)
            .map(|(program, validator)| {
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
