//! One solution, test by test.

use cairn_judge::{Judgement, Report};

use super::{Results, failure, memory, styled_verdict, time};
use crate::render::Align::{Left, Right};
use crate::render::{Table, count, points, style};

pub fn of(report: &Report, results: &Results) -> String {
    let mut table = Table::new(&[Left, Left, Right, Right, Left]);
    for (index, judgement) in report.results() {
        table.row([
            results.tests[index].name.clone(),
            styled_verdict(judgement.verdict),
            time(judgement),
            memory(judgement),
            remark(judgement),
        ]);
    }
    let parts = [
        table.to_string(),
        subtasks(report, results),
        line(report, results) + &failure::of(report, results.tests),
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
        // Of outputs that were handed in, each that is missing or wrong is worth a word.
        (judgement.time_limit.is_zero() && !judgement.verdict.is_accepted())
            .then(|| judgement.message.clone()),
        is_partial.then(|| style::warn(format!("{}%", (judgement.score * 1e4).round() / 100.0))),
        judgement
            .rerun
            .then(|| style::warn("close to the limit; run again alone")),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn subtasks(report: &Report, results: &Results) -> String {
    if report.compile_error.is_some() || results.is_partial() {
        return String::new();
    }
    let declared = results.problem.iter().flat_map(|problem| &problem.subtasks);
    let mut table = Table::new(&[Left, Left, Right]);
    let earned = report.subtasks.iter().zip(&report.subtask_verdicts);
    for (subtask, (&score, (_, verdict))) in declared.zip(earned) {
        table.row([
            format!("subtask {}", subtask.name),
            verdict.map(styled_verdict).unwrap_or_default(),
            format!("{} of {}", points(score), subtask.points),
        ]);
    }
    table.to_string()
}

/// All that there is to say of a solution in one line.
pub fn line(report: &Report, results: &Results) -> String {
    let (name, verdict) = (
        style::bold(&report.solution.name),
        styled_verdict(report.verdict),
    );
    let mut line = format!("{name}: {verdict}");
    // Samples are not run where outputs are handed in.
    let is_outputs = report.slowest().is_none();
    let tests = match is_outputs {
        true => count(report.results().count(), "test"),
        false => results.test_count(),
    };
    if let Some((index, _)) = report.first_failure() {
        let passed = report.results().filter(|(_, it)| it.verdict.is_accepted());
        let total = if is_outputs {
            report.results().count()
        } else {
            results.tests.len()
        };
        line += &format!(" on test {}", results.tests[index].name);
        line += &format!("; passed {} of {}", passed.count(), count(total, "test"));
        let skipped = total - report.results().count();
        if skipped > 0 {
            line += &format!(", {skipped} not run");
        }
    } else if report.compile_error.is_none() {
        line += &format!(" on {tests}");
        let largest = report.results().max_by_key(|(_, it)| it.memory);
        if let Some(((_, slowest), (_, largest))) = report.slowest().zip(largest) {
            line += &format!("; at most {} and {}", time(slowest), memory(largest));
        }
    }
    if results.shows_score(report) && report.compile_error.is_none() {
        line += &format!(
            "; {} of {} points",
            points(report.score),
            report.greatest_score
        );
    }
    match (report.solution.expected, results.surprise(report)) {
        (Some(_), Some(_)) => line += &format!("; {}", style::bad("unexpected")),
        (Some(_), None) if !results.is_partial() && !report.is_full_marks() => {
            line += "; as expected"
        }
        _ => {}
    }
    if report.results().any(|(_, it)| it.cached) {
        line += &style::dim(" (cached)");
    }
    line + "\n"
}
