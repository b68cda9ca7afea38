//! The Kattis problem package: the legacy version, 2025-09, and DOMjudge's reading of the former.

mod data;
mod domjudge;
mod flags;
mod metadata;
mod submissions;
mod validators;

use cairn_problem::{Diagnostic, Problem, Task};

use super::groups::Group;
use super::kinds::unsupported;
use super::{Export, Exporter, Format};
pub use domjudge::domjudge_problem_list;
use validators::Validation;

/// What all parts of the package must agree on.
struct KattisExporter<'a> {
    exporter: &'a Exporter<'a>,
    format: Format,
    /// Empty if the problem passes or fails.
    groups: Vec<Group>,
    /// The kind of task, as `type` or `validation` says it.
    task_words: Vec<&'static str>,
}

impl KattisExporter<'_> {
    fn is_legacy(&self) -> bool {
        self.format != Format::Kattis2025
    }

    fn is_scoring(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The judge copies `include/LANGUAGE/` over each submission, and starts a file of a set name.
    fn add_graders(&self, export: &mut Export) -> Result<(), Diagnostic> {
        for mut grader in self.exporter.graders()? {
            let language = language_code(&grader.language).to_owned();
            match &*language {
                "python3" => grader.rename_main(if self.is_legacy() { "main" } else { "__main__" }),
                "rust" => grader.rename_main("main"),
                "java" if grader.main != "Main.java" => export.lose(format!(
                    "the grader {}: the judge starts the class Main",
                    grader.main
                )),
                _ => {}
            }
            if matches!(&*language, "python3" | "rust") {
                export.lose(format!(
                    "a submission in {} must be a file called `solution`, which the grader imports",
                    grader.language_name
                ));
            }
            for (name, text) in grader.files {
                export
                    .package
                    .add(format!("include/{language}/{name}"), text);
            }
        }
        Ok(())
    }
}

fn language_code(id: &str) -> &str {
    match id {
        "python" | "pypy" => "python3",
        same => same,
    }
}

fn task_words(problem: &Problem, format: Format) -> Result<Vec<&'static str>, Diagnostic> {
    let name = match format {
        Format::Domjudge => "DOMjudge",
        Format::Kattis => "Kattis's legacy format",
        _ => "Kattis's format",
    };
    if format == Format::Domjudge && !problem.graders.is_empty() {
        return Err(unsupported(
            name,
            "graders",
            "kattis, kattis-2025, polygon or cms",
        ));
    }
    match &problem.task {
        Task::Batch => Ok(vec![]),
        Task::Files(_) => Err(unsupported(
            name,
            "named input and output files",
            "polygon or cms, or take out [files]",
        )),
        Task::OutputOnly if format == Format::Kattis2025 => Ok(vec!["submit-answer"]),
        Task::OutputOnly => Err(unsupported(name, "output-only tasks", "kattis-2025 or cms")),
        Task::Interactive(_) => Ok(vec!["interactive"]),
        Task::MultiPass { .. } if format == Format::Kattis => Err(unsupported(
            name,
            "multi-pass tasks",
            "kattis-2025 or domjudge",
        )),
        Task::MultiPass {
            interactor: None, ..
        } => Ok(vec!["multi-pass"]),
        Task::MultiPass { .. } => Ok(vec!["interactive", "multi-pass"]),
    }
}

pub(super) fn export(
    exporter: &Exporter,
    format: Format,
    export: &mut Export,
) -> Result<(), Diagnostic> {
    let groups = match format {
        Format::Domjudge => Vec::new(),
        _ => exporter.groups()?,
    };
    let kattis = KattisExporter {
        exporter,
        format,
        groups,
        task_words: task_words(exporter.problem, format)?,
    };
    let validation: Validation = kattis.add_output_validator(export)?;
    kattis.add_input_validators(export)?;
    kattis.add_metadata(export, &validation)?;
    kattis.add_data(export, &validation)?;
    kattis.add_submissions(export)?;
    kattis.add_graders(export)?;
    exporter.add_attachments("attachments", export)?;
    if !kattis.is_scoring() {
        export.lose_partial_scores(exporter.problem)?;
    }

    let folder = match kattis.is_legacy() {
        true => "problem_statement",
        false => "statement",
    };
    for statement in exporter.statements {
        let name = format!("{folder}/problem.{}.tex", statement.language);
        export.package.add(name, statement.kattis_tex());
        export.add_images(statement, folder);
    }
    if format == Format::Domjudge {
        domjudge::add_own_files(exporter, export)?;
    }
    Ok(())
}
