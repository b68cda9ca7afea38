//! What DOMjudge wants beyond a legacy package.

use cairn_problem::{Diagnostic, Problem};
use serde::Serialize;

use crate::export::{Export, Job, short_name, yaml};
use cairn_statement::typst_is_installed;

pub(super) fn add_own_files(job: &Job, export: &mut Export) -> Result<(), Diagnostic> {
    // The title is in problem.yaml, where it needs no quoting for PHP's INI parser.
    let seconds = job.problem.limits.time.as_secs_f64();
    let id = short_name(job.problem);
    let mut settings = format!("timelimit = {seconds}\nexternalid = \"{id}\"\n");
    if let Some(label) = job.label {
        settings += &format!("short-name = \"{}\"\n", label.replace(['"', '\\', '$'], ""));
    }
    export.package.add("domjudge-problem.ini", settings);

    if typst_is_installed() {
        export.package.add("problem.pdf", job.statement.pdf()?);
    } else {
        export.package.add("problem.html", job.statement.html());
        export.lose("the statement is HTML, because a PDF needs the typst program");
    }
    if !job.problem.subtasks.is_empty() {
        export.lose("subtasks: in DOMjudge a solution must pass every test");
    }
    Ok(())
}

/// problems.yaml, for the problems of a contest with their labels.
pub fn domjudge_problem_list(problems: &[(String, Problem)]) -> Result<String, Diagnostic> {
    #[derive(Serialize)]
    struct Listed<'a> {
        id: String,
        label: &'a str,
        name: &'a str,
        time_limit: f64,
    }

    let listed = problems.iter().map(|(label, problem)| Listed {
        id: short_name(problem),
        label,
        name: &problem.name,
        time_limit: problem.limits.time.as_secs_f64(),
    });
    yaml(&listed.collect::<Vec<_>>())
}
