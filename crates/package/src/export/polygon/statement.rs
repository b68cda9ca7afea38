//! The statement of a Polygon package: its sections for editing, and whole for reading.

use cairn_problem::{Diagnostic, Task};

use super::LANGUAGE;
use crate::export::{Export, Exporter};
use crate::polygon_xml::{StatementFile, Statements};
use cairn_statement::typst_is_installed;

pub(super) fn add(exporter: &Exporter, export: &mut Export) -> Result<Statements, Diagnostic> {
    let folder = format!("statement-sections/{LANGUAGE}");
    for (section, text) in exporter.statement.polygon_sections() {
        export.package.add(format!("{folder}/{section}.tex"), text);
    }
    export.add_images(exporter, &folder);
    let mut samples = exporter.tests.iter().filter(|test| test.is_sample());
    match exporter.problem.task {
        Task::Batch | Task::Files(_) | Task::OutputOnly => {
            for test in samples {
                let input = format!("{folder}/example.{}", test.stem());
                export.package.add_test(input.clone(), input + ".a", test);
            }
        }
        Task::Interactive(_) | Task::MultiPass { .. } if samples.next().is_none() => {}
        Task::Interactive(_) | Task::MultiPass { .. } => export.lose(
            "the samples' dialogues: Polygon shows the interactor's input until you enter them",
        ),
    }

    let mut forms = vec![("html", "text/html", exporter.statement.html().into_bytes())];
    match typst_is_installed() {
        true => forms.push(("pdf", "application/pdf", exporter.statement.pdf()?)),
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
