//! What DOMjudge wants beyond a legacy package.

use cairn_problem::{Diagnostic, Problem};
use serde_json::json;

use crate::export::{Export, Exporter, Keys, short_name, yaml};
use cairn_statement::typst_is_installed;

pub(super) fn add_own_files(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    // The title is in problem.yaml, where it needs no quoting for PHP's INI parser.
    let seconds = exporter.problem.limits.time.as_secs_f64();
    let id = short_name(exporter.problem);
    let mut settings = format!("timelimit = {seconds}\nexternalid = \"{id}\"\n");
    if let Some(label) = exporter.label {
        settings += &format!("short-name = \"{}\"\n", label.replace(['"', '\\', '$'], ""));
    }
    export.package.add("domjudge-problem.ini", settings);

    if typst_is_installed() {
        export
            .package
            .add("problem.pdf", exporter.statements[0].pdf()?);
    } else {
        export
            .package
            .add("problem.html", exporter.statements[0].html());
        export.lose("the statement is HTML, because a PDF needs the typst program");
    }
    // DOMjudge shows one statement, and offers any attachment.
    for statement in &exporter.statements[1..] {
        let (extension, bytes) = match typst_is_installed() {
            true => ("pdf", statement.pdf()?),
            false => ("html", statement.html().into_bytes()),
        };
        export.package.add(
            format!("attachments/problem.{}.{extension}", statement.language),
            bytes,
        );
    }
    if !exporter.problem.subtasks.is_empty() {
        export.lose("subtasks: in DOMjudge a solution must pass every test");
    }
    Ok(())
}

/// problems.yaml, for the problems of a contest with their labels.
pub fn domjudge_problem_list(problems: &[(String, Problem)]) -> Result<String, Diagnostic> {
    let listed = problems.iter().map(|(label, problem)| {
        Keys(vec![
            ("id", json!(short_name(problem))),
            ("label", json!(label)),
            ("name", json!(problem.name)),
            ("time_limit", json!(problem.limits.time.as_secs_f64())),
        ])
    });
    yaml(&listed.collect::<Vec<_>>())
}
