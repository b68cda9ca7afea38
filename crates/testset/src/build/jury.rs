//! The programs that a build runs, each compiled when first needed, and the keys that tell if they changed.

use std::sync::OnceLock;

use cairn_problem::{Case, Checker, Diagnostic, Digest, Problem, Program, SuiteSource};
use serde::{Deserialize, Serialize};

use super::Validators;
use cairn_judge::{Executable, Judge, Runner};

pub(super) struct Jury<'a> {
    pub problem: &'a Problem,
    pub runner: &'a Runner<'a>,
    has_written_answers: bool,
    answerer: OnceLock<Result<Answerer<'a>, Diagnostic>>,
}

/// What writes answers, and checks the hand-written ones.
pub(super) struct Answerer<'a> {
    /// `None` if the problem has none, or its task has no use for its output.
    pub reference: Option<Executable>,
    /// Only if there are hand-written answers to compare with the reference's.
    pub judge: Option<Judge<'a>>,
    pub key: Digest,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Keys {
    pub answerer: Digest,
    pub validators: Digest,
    generators: Digest,
}

impl<'a> Jury<'a> {
    pub fn new(problem: &'a Problem, runner: &'a Runner<'a>, cases: &[Case]) -> Self {
        Self {
            problem,
            runner,
            has_written_answers: cases.iter().any(|case| case.answer.is_some()),
            answerer: OnceLock::new(),
        }
    }

    /// Compiles every program in parallel. Errors are left for whoever needs the program to meet.
    pub fn compile_ahead(&self) {
        let outside = self
            .generators()
            .chain(&self.problem.validators)
            .chain(&self.problem.repair);
        let programs: Vec<_> = outside.map(Some).chain([None]).collect();
        self.runner.pool().map(&programs, |program| match program {
            Some(program) => self.runner.jury(program).is_ok(),
            None => self.answerer().is_ok(),
        });
    }

    fn generators(&self) -> impl Iterator<Item = &'a Program> {
        self.problem
            .suites
            .iter()
            .flat_map(|suite| match &suite.source {
                SuiteSource::Generator { programs, .. } => &programs[..],
                _ => &[],
            })
    }

    /// Waits if another thread is compiling it.
    pub fn answerer(&self) -> Result<&Answerer<'a>, Diagnostic> {
        let built = self.answerer.get_or_init(|| self.build_answerer());
        built.as_ref().map_err(Diagnostic::clone)
    }

    fn build_answerer(&self) -> Result<Answerer<'a>, Diagnostic> {
        let Self {
            problem, runner, ..
        } = *self;
        let rules = runner.answer_rules()?;
        let writes_answers = problem.reference.is_some() && rules.is_some();
        let reference = writes_answers.then(|| runner.reference()).transpose()?;
        let compares =
            writes_answers && self.has_written_answers && problem.task.has_plain_output();
        let checker = match &problem.checker {
            _ if !compares => String::new(),
            Checker::Compare(comparison) => format!("{comparison:?}"),
            Checker::Program(program) => {
                format!(
                    "{} {:?} {:?}",
                    runner.jury(program)?.key(),
                    program.args,
                    program.protocol
                )
            }
        };
        let reference_key = reference.as_ref().map_or("", Executable::key);
        let setting = format!("{rules:?}");
        Ok(Answerer {
            key: Digest::of_parts([reference_key, &checker, &setting]),
            judge: compares.then(|| Judge::new(runner)).transpose()?,
            reference,
        })
    }

    pub fn keys(&self) -> Result<Keys, Diagnostic> {
        let key = |program| Ok(self.runner.jury(program)?.key().to_owned());
        let generators: Result<Vec<_>, Diagnostic> = self.generators().map(key).collect();
        Ok(Keys {
            answerer: self.answerer()?.key,
            validators: Validators::prepare(self.runner, self.problem)?.key(),
            generators: Digest::of_parts(generators?),
        })
    }
}
