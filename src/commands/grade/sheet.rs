//! The marks as CSV, in the form that spreadsheet programs open.

use std::io;

use cairn_judge::Report;
use cairn_problem::file_name;

use super::{person, remark};
use crate::commands::judge::Results;
use crate::commands::judge::json::millis;
use crate::render::points;

/// Without it, Excel takes UTF-8 for the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn of(results: &Results) -> io::Result<Vec<u8>> {
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let subtasks = results
        .reports
        .iter()
        .take(1)
        .flat_map(|it| &it.subtask_verdicts);
    let mut headings = ["name", "file", "verdict", "score", "max_score"]
        .map(String::from)
        .to_vec();
    headings.extend(subtasks.map(|(name, _)| format!("subtask {name}")));
    headings.extend(
        [
            "passed",
            "failed",
            "not_run",
            "cpu_ms",
            "memory_kib",
            "remark",
        ]
        .map(String::from),
    );
    sheet.write_record(headings)?;
    for report in &results.reports {
        sheet.write_record(row(report, results))?;
    }
    sheet.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn row(report: &Report, results: &Results) -> Vec<String> {
    let path = &report.solution.path;
    let mut row = vec![
        text(&person(path)),
        text(&file_name(path)),
        report.verdict.to_string(),
    ];
    let scores = [report.score, report.greatest_score].into_iter();
    row.extend(scores.chain(report.subtasks.iter().copied()).map(points));
    let run = report.results().count();
    let passed = report
        .results()
        .filter(|(_, it)| it.verdict.is_accepted())
        .count();
    row.extend([passed, run - passed, results.tests.len() - run].map(|it| it.to_string()));
    let cpu = report.results().map(|(_, it)| millis(it.cpu)).max();
    let memory = report.results().map(|(_, it)| it.memory.kib()).max();
    row.extend([cpu, memory].map(|it| it.map_or(String::new(), |it| it.to_string())));
    row.push(text(&remark(report, results.tests)));
    row
}

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe
/// comes first. Where semicolons separate the columns, a cell also starts after each of them.
fn text(cell: &str) -> String {
    let guarded = |part: &str| match part
        .trim_start_matches(|it: char| it.is_whitespace() || it == '"')
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    let cell = cell.replace(char::is_control, " ");
    cell.split(';').map(guarded).collect::<Vec<_>>().join(";")
}
