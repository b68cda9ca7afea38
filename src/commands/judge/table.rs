//! The table of solutions against the subtasks or, without any, against the suites.

use cairn_judge::{Report, Verdict};

use super::overview::short_name;
use super::{Results, memory, styled_verdict, time};
use crate::render::Align::{Left, Right};
use crate::render::{self, Table, style};

const PARTLY_RUN: &str = "~";

/// A column is as narrow as its cells, and its name stands above it on a line of its own. In a
/// terminal that is too narrow, the memory and then the failing test are left out.
pub fn of(results: &Results, terminal_width: usize) -> String {
    let (names, cells) = columns(results);
    let widths: Vec<usize> = (0..names.len())
        .map(|column| {
            cells
                .iter()
                .map(|row| render::width(&row[column]))
                .max()
                .unwrap_or(1)
                .max(1)
        })
        .collect();
    let reports = &results.reports;
    let indent = reports
        .iter()
        .map(|it| render::width(short_name(it)))
        .max()
        .unwrap_or(0);
    let heading = |(column, name): (usize, &&str)| {
        let bars: String = widths[..column]
            .iter()
            .map(|width| format!("{:width$} ", "│"))
            .collect();
        style::dim(format!("{:indent$}  {bars}{name}", "")) + "\n"
    };
    let headings: String = names.iter().enumerate().map(heading).collect();

    let is_scored = reports.iter().any(|it| results.shows_score(it));
    let table = |left_out: usize| {
        let mut aligns = vec![Left, Left, Left, Right];
        aligns.extend(
            [is_scored, left_out < 1]
                .iter()
                .filter(|shown| **shown)
                .map(|_| Right),
        );
        aligns.push(Left);
        let mut table = Table::new(&aligns);
        for (report, cells) in reports.iter().zip(&cells) {
            let padded = |(cell, width): (&String, &usize)| {
                format!("{cell}{}", " ".repeat(width - render::width(cell)))
            };
            let marks: Vec<_> = cells.iter().zip(&widths).map(padded).collect();
            table.row(row(report, marks.join(" "), is_scored, left_out, results));
        }
        table.to_string()
    };
    let fits = |table: &String| {
        table
            .lines()
            .all(|line| render::width(line) <= terminal_width)
    };
    let table = (0..2).map(table).find(fits).unwrap_or_else(|| table(2));
    let legend = match cells.iter().flatten().any(|cell| cell.contains(PARTLY_RUN)) {
        true => {
            style::dim(format!(
                "{PARTLY_RUN} passed those of its tests that were run"
            )) + "\n"
        }
        false => String::new(),
    };
    format!("{headings}{table}{legend}")
}

/// The names of the columns, and each solution's cells.
fn columns<'a>(results: &'a Results) -> (Vec<&'a str>, Vec<Vec<String>>) {
    let reports = results.reports.iter();
    if let Some(first) = results.reports.first()
        && !first.subtasks.is_empty()
        && !results.is_partial()
    {
        let names = first.subtask_verdicts.iter().map(|(name, _)| name.as_str());
        let cells = |report: &Report| {
            (0..report.subtasks.len())
                .map(|at| subtask_cell(report, at, results))
                .collect()
        };
        return (names.collect(), reports.map(cells).collect());
    }
    let mut suites: Vec<&str> = Vec::new();
    for test in results.tests {
        if !suites.contains(&&*test.suite) {
            suites.push(&test.suite);
        }
    }
    let cells = |report| {
        suites
            .iter()
            .map(|suite| suite_mark(report, suite, results))
            .collect()
    };
    let cells = reports.map(cells).collect();
    (suites, cells)
}

fn row(
    report: &Report,
    marks: String,
    is_scored: bool,
    left_out: usize,
    results: &Results,
) -> Vec<String> {
    let is_surprise = results.surprise(report).is_some();
    let verdict = match report.verdict {
        verdict if is_surprise => style::bad(verdict),
        Verdict::Accepted => styled_verdict(Verdict::Accepted),
        verdict => verdict.to_string(),
    };
    let mut row = vec![short_name(report).to_owned(), marks, verdict];
    row.extend(is_scored.then(|| render::points(report.score)));
    row.push(report.slowest().map_or(String::new(), |(_, it)| time(it)));
    if left_out < 1 {
        let largest = report.results().max_by_key(|(_, it)| it.memory);
        row.push(largest.map_or(String::new(), |(_, it)| memory(it)));
    }
    let mut remarks = Vec::new();
    if is_surprise && report.solution.expected.is_some() {
        remarks.push(style::bad("unexpected"));
    }
    if let (Some((index, _)), ..2) = (report.first_failure(), left_out) {
        remarks.push(style::dim(&results.tests[index].name));
    }
    row.push(remarks.join("  "));
    row
}

fn failure_style(report: &Report, results: &Results, text: &str) -> String {
    match results.surprise(report) {
        Some(_) => style::bad(text),
        None => style::warn(text),
    }
}

/// Its points, its verdict, or both where it earns some points in spite of a failure.
fn subtask_cell(report: &Report, subtask: usize, results: &Results) -> String {
    let (points, verdict) = (report.subtasks[subtask], report.subtask_verdicts[subtask].1);
    let worth = results
        .problem
        .map_or(0.0, |it| it.subtasks[subtask].points);
    let shown = render::points(points);
    match verdict {
        None => " ".to_owned(),
        Some(Verdict::Accepted) if shown == render::points(worth) => style::good(shown),
        Some(Verdict::Accepted) => style::warn(shown),
        Some(verdict) if points > 0.0 => {
            failure_style(report, results, &format!("{verdict}:{shown}"))
        }
        Some(verdict) => failure_style(report, results, &verdict.to_string()),
    }
}

/// A dot for a suite passed, or the first letter of its first other verdict.
fn suite_mark(report: &Report, suite: &str, results: &Results) -> String {
    let all = || {
        let tests = results.tests.iter().zip(&report.tests);
        tests
            .filter(|(test, _)| test.suite == suite)
            .map(|(_, it)| it.as_ref())
    };
    match all().flatten().find(|it| !it.verdict.is_accepted()) {
        Some(failed) => failure_style(report, results, &failed.verdict.to_string()[..1]),
        None if all().all(|it| it.is_none()) => " ".to_owned(),
        None if all().flatten().any(|it| !it.is_full_marks()) => style::warn("%"),
        None if all().any(|it| it.is_none()) => style::dim(PARTLY_RUN),
        None => style::good("·"),
    }
}
