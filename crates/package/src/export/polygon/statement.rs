//! The statement of a Polygon package: its sections for editing, and whole for reading.

use cairn_problem::{Diagnostic, Test};

use super::LANGUAGE;
use crate::export::{Export, Job};
use crate::polygon_xml::{StatementFile, Statements};
use cairn_statement::typst_is_installed;

pub(super) fn add(job: &Job, export: &mut Export) -> Result<Statements, Diagnostic> {
    let folder = format!("statement-sections/{LANGUAGE}");
    for (section, text) in job.statement.polygon_sections() {
        export.package.add(format!("{folder}/{section}.tex"), text);
    }
    export.add_images(job, &folder);
    let is_shown = job.problem.task.interactor().is_none();
    if !is_shown && job.tests.iter().any(Test::is_sample) {
        export.lose(
            "the samples' dialogues: Polygon shows the interactor's input until you enter them",
        );
    }
    for test in job.tests.iter().filter(|test| is_shown && test.is_sample()) {
        let input = format!("{folder}/example.{}", test.stem());
        export.package.add_test(input.clone(), input + ".a", test);
    }

    let mut forms = vec![("html", "text/html", job.statement.html().into_bytes())];
    match typst_is_installed() {
        true => forms.push(("pdf", "application/pdf", job.statement.pdf()?)),
        false => export.lose("the statement as PDF, which needs the typst program"),
    }
    let add = |(extension, kind, bytes): (&str, &str, Vec<u8>)| {
        let path = format!("statements/.{extension}/{LANGUAGE}/problem.{extension}");
        export.package.add(&path, bytes);
        StatementFile {
            language: LANGUAGE.to_owned(),
            path,
            kind: kind.to_owned(),
        }
    };
    let statement = forms.into_iter().map(add).collect();
    Ok(Statements { statement })
}
