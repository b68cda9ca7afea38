//! One solution, test by test.

use cairn_judge::{Judgement, Report};

use super::{Results, failure, styled_verdict, time};
use crate::render::Align::{Left, Right};
use crate::render::{Table, count, size, style};

pub fn of(report: &Report, results: &Results) -> String {
    let mut table = Table::new(&[Left, Left, Right, Right, Left]);
    for (index, judgement) in report.results() {
        table.row([
            results.tests[index].name.clone(),
            styled_verdict(judgement.verdict),
            time(judgement.cpu, judgement.stopped, results.limits),
            size(judgement.memory.bytes()),
            remark(judgement),
        ]);
    }
    let parts = [
        table.to_string(),
        subtasks(report, results),
        conclusion(report, results) + &failure::of(report, results.tests),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn remark(judgement: &Judgement) -> String {
    let is_partial = judgement.verdict.is_accepted() && !judgement.is_full_marks();
    let remarks = [
        is_partial.then(|| style::warn(format!("{}%", (judgement.score * 1e4).round() / 100.0))),
        judgement
            .rerun
            .then(|| style::warn("close to the limit; run again alone")),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn subtasks(report: &Report, results: &Results) -> String {
    if report.compile_error.is_some() {
        return String::new();
    }
    let declared = results.problem.iter().flat_map(|problem| &problem.subtasks);
    let mut table = Table::new(&[Left, Right]);
    for (subtask, points) in declared.zip(&report.subtasks) {
        table.row([
            format!("subtask {}", subtask.name),
            format!("{points} of {}", subtask.points),
        ]);
    }
    table.to_string()
}

fn conclusion(report: &Report, results: &Results) -> String {
    let mut line = format!(
        "{}: {}",
        style::bold(&report.solution.name),
        styled_verdict(report.verdict)
    );
    if let Some((index, _)) = report.first_failure() {
        line += &format!(" on test {}", results.tests[index].name);
        let passed = report
            .results()
            .filter(|(_, it)| it.verdict.is_accepted())
            .count();
        line += &format!(
            "; passed {passed} of {}",
            count(results.tests.len(), "test")
        );
        let skipped = report.tests.iter().filter(|it| it.is_none()).count();
        if skipped > 0 {
            line += &format!(", {skipped} not run");
        }
    } else if let Some((_, slowest)) = report.slowest() {
        let memory = report
            .results()
            .map(|(_, it)| it.memory.bytes())
            .max()
            .unwrap_or(0);
        let slowest = time(slowest.cpu, false, results.limits);
        line += &format!(
            " on {}; at most {slowest} and {}",
            count(results.tests.len(), "test"),
            size(memory)
        );
    }
    if report.is_scored() && report.compile_error.is_none() {
        line += &format!("; {} of {} points", report.score, report.greatest_score);
    }
    if report.results().any(|(_, it)| it.cached) {
        line += &style::dim(" (cached)");
    }
    line + "\n"
}
