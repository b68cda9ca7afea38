//! The statement of a Polygon package: its sections for editing, and whole for reading.

use cairn_problem::Diagnostic;

use crate::export::{Export, Exporter};
use crate::polygon_xml::StatementFile;
use cairn_statement::{Statement, typst_is_installed};

pub(super) fn add(
    exporter: &Exporter,
    statement: &Statement,
    language: &str,
    export: &mut Export,
) -> Result<Vec<StatementFile>, Diagnostic> {
    let folder = format!("statement-sections/{language}");
    for (section, text) in statement.polygon_sections() {
        export.package.add(format!("{folder}/{section}.tex"), text);
    }
    export.add_images(statement, &folder);
    let mut samples = exporter.tests.iter().filter(|test| test.is_sample());
    if exporter.problem.task.has_plain_output() {
        for test in samples {
            let input = format!("{folder}/example.{}", test.stem());
            export.package.add_test(input.clone(), input + ".a", test);
        }
    } else if samples.next().is_some() {
        export.lose(
            "the samples' dialogues: Polygon shows the interactor's input until you enter them",
        );
    }

    let mut forms = vec![("html", "text/html", statement.html().into_bytes())];
    match typst_is_installed() {
        true => forms.push(("pdf", "application/pdf", statement.pdf()?)),
        false => export.lose("the statement as PDF, which needs the typst program"),
    }
    let add = |(extension, kind, bytes): (&str, &str, Vec<u8>)| {
        let path = format!("statements/.{extension}/{language}/problem.{extension}");
        export.package.add(&path, bytes);
        StatementFile {
            language: language.to_owned(),
            path,
            kind: kind.to_owned(),
        }
    };
    Ok(forms.into_iter().map(add).collect())
}
