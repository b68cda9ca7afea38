//! The jury's programs: validators, the checker and the interactor.

mod adapter;
mod comparison;
mod worths;

use cairn_checker::Comparison;
use cairn_judge::jury_reach;
use cairn_problem::{Checker, Diagnostic, Digest, Program, Protocol, Task, Test};
use serde::Deserialize;

use super::Exporter;
use super::program_files::ProgramFiles;
use crate::CppValidator;
pub(super) use adapter::{Adapter, Launch, Scores, static_folder};
pub(super) use comparison::comparison_source;
pub(super) use worths::Worths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Validator,
    Checker,
    Interactor,
}

/// Emitted sources say what they were made from, in TOML on lines that begin so. Import reads
/// that back, and so undoes the translation.
pub(crate) const ORIGIN_MARK: &str = "//cairn ";

/// The line between an adapter and the program that shares its file.
pub(crate) const END_OF_PRELUDE: &str = "// ---- The program itself.\n";

/// Tells whether an emitted source was edited below the comment at its top.
pub(crate) fn code_digest(source: &str) -> String {
    let is_heading = |line: &&str| line.is_empty() || line.starts_with("//");
    let code = source.trim_end().lines().skip_while(is_heading);
    format!("{:.16}", Digest::of_parts(code))
}

fn origin_lines(table: &toml::Table) -> String {
    let text = table.to_string();
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| format!("{ORIGIN_MARK}{line}\n")).collect()
}

pub(super) struct JuryProgram<'a> {
    pub role: Role,
    pub program: &'a Program,
    pub source: ProgramFiles,
    /// Those of the problem's constants that it may read from its environment.
    pub constants: Vec<(String, String)>,
}

impl JuryProgram<'_> {
    /// Whether a judge can call it as it stands.
    pub fn speaks(&self, protocol: Protocol) -> bool {
        self.program.protocol == protocol
            && self.program.args.is_empty()
            && self.constants.is_empty()
    }

    /// Whether it may give a part of a test's score. No program can without one of these words.
    pub fn may_give_scores(&self) -> bool {
        let words: &[&str] = match self.program.protocol {
            Protocol::Testlib => &["quitp", "_pc", "points", "partially"],
            Protocol::Kattis => &["score"],
            Protocol::Cms => return true,
        };
        self.source.mentions(words.iter().copied())
    }

    /// Whether it calls testlib's `quitp`, or prints what that does.
    pub fn gives_testlib_points(&self) -> bool {
        let words = ["quitp", "\"points", "'points"];
        self.program.protocol == Protocol::Testlib && self.source.mentions(words.into_iter())
    }

    pub fn refusal(&self, why: &str) -> Diagnostic {
        let (role, name) = (self.role, &self.program.name);
        let role = format!("{role:?}").to_lowercase();
        Diagnostic::usage(format!("cannot export the {role} {name}: {why}"))
            .at(&self.program.place, "")
    }

    pub fn language_refusal(&self) -> Diagnostic {
        let language = &self.source.language_name;
        self.refusal(&format!(
            "the judge cannot be counted on to have {language}"
        ))
        .help("write it in C, C++ or Python")
    }
}

impl<'a> Exporter<'a> {
    fn jury_program(
        &self,
        role: Role,
        program: &'a Program,
    ) -> Result<JuryProgram<'a>, Diagnostic> {
        let source = ProgramFiles::gather(
            &program.path,
            self.runner.languages(),
            &jury_reach(self.problem),
        )?;
        let reads_environment = source.language == "scripts"
            || source.language == "shell"
            || source.mentions(["getenv", "environ"].into_iter());
        let mut constants = Vec::new();
        if reads_environment {
            let all = self.problem.constants.iter();
            constants.extend(all.map(|(name, value)| (name.to_owned(), value.to_string())));
        }
        Ok(JuryProgram {
            role,
            program,
            source,
            constants,
        })
    }

    /// The programs that judge a solution, in the order in which they run. Empty for a comparison.
    pub(super) fn judging_programs(&self) -> Result<Vec<JuryProgram<'a>>, Diagnostic> {
        let checker = match &self.problem.checker {
            Checker::Program(checker) => Some(checker),
            Checker::Compare(_) => None,
        };
        let (interactor, checker) = match &self.problem.task {
            Task::Batch | Task::Files(_) | Task::OutputOnly => (None, checker),
            Task::MultiPass {
                interactor: None, ..
            } => (None, checker),
            Task::MultiPass { interactor, .. } => (interactor.as_ref(), None),
            // Only a testlib interactor leaves something for a checker to read.
            Task::Interactive(it) if it.protocol == Protocol::Testlib => (Some(it), checker),
            Task::Interactive(it) => (Some(it), None),
        };
        let programs = [(Role::Interactor, interactor), (Role::Checker, checker)].into_iter();
        programs
            .filter_map(|(role, program)| Some(self.jury_program(role, program?)))
            .collect()
    }

    /// The comparison of what a testlib interactor writes with the answer, if there is one.
    pub(super) fn comparison_after_interaction(&self) -> Result<Option<Comparison>, Diagnostic> {
        let has_answer = |test: &Test| test.answer.metadata().is_ok_and(|it| it.len() > 0);
        match (&self.problem.task, &self.problem.checker) {
            (Task::Interactive(interactor), Checker::Compare(comparison))
                if interactor.protocol == Protocol::Testlib
                    && self.tests.iter().any(has_answer)
                    && self.runner.answer_rules()?.is_some() =>
            {
                Ok(Some(*comparison))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn may_give_scores(&self) -> Result<bool, Diagnostic> {
        Ok(self
            .judging_programs()?
            .iter()
            .any(JuryProgram::may_give_scores))
    }

    pub(super) fn outside_validators(&self) -> Result<Vec<JuryProgram<'a>>, Diagnostic> {
        let programs = self.problem.validators.iter();
        programs
            .map(|program| self.jury_program(Role::Validator, program))
            .collect()
    }

    /// The layout and the constraints as a C++ program; `None` without a layout.
    pub(super) fn layout_validator(&self, protocol: Protocol) -> Option<String> {
        let mut validator = CppValidator::new(self.problem.spec.as_ref()?);
        for subtask in &self.problem.subtasks {
            if let Some(narrowed) = &subtask.spec {
                validator.add_group(&subtask.name, narrowed);
            }
        }
        Some(validator.source(protocol))
    }
}
