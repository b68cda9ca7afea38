//! Many solutions at a glance: a table against the suites, the surprises, and the time limit.

use cairn_judge::{Advice, Report, Timing, Verdict, advise};

use super::{Results, failure, styled_verdict, time};
use crate::render::Align::{Left, Right};
use crate::render::{Table, count, duration, size, style};

pub fn of(results: &Results, with_details: bool) -> String {
    let mut text = table(results);
    for report in &results.reports {
        let Some(surprise) = report.surprise(results.tests) else {
            continue;
        };
        text += &format!("\n{} {surprise}\n", style::bad(short_name(report)));
        if with_details {
            text += &failure::of(report, results.tests);
        }
    }
    text += "\n";
    if let Some(advice) = advise(&results.reports, results.limits.time) {
        text += &time_limit(&advice, results);
    }
    let colour = if results.surprises() == 0 {
        style::good
    } else {
        style::bad
    };
    text += &colour(summary(results));
    if results
        .reports
        .iter()
        .flat_map(Report::results)
        .any(|(_, it)| it.cached)
    {
        text += &style::dim(" (with cached results)");
    }
    text + "\n"
}

pub fn summary(results: &Results) -> String {
    let (solutions, tests) = (
        count(results.reports.len(), "solution"),
        count(results.tests.len(), "test"),
    );
    let has_folders = results
        .reports
        .iter()
        .any(|it| it.solution.expected.is_some());
    let wanted = if has_folders {
        "as expected"
    } else {
        "accepted"
    };
    match results.surprises() {
        0 => format!("{solutions} {wanted} on {tests}"),
        surprises => format!("{surprises} of {solutions} not {wanted} on {tests}"),
    }
}

fn short_name(report: &Report) -> &str {
    let name = &report.solution.name;
    match report.solution.expected {
        Some(_) => name.strip_prefix("submissions/").unwrap_or(name),
        None => name,
    }
}

/// A suite's column is one letter wide, and its name stands above it on a line of its own.
fn table(results: &Results) -> String {
    let mut suites: Vec<&str> = Vec::new();
    for test in results.tests {
        if !suites.contains(&&*test.suite) {
            suites.push(&test.suite);
        }
    }
    let width = results
        .reports
        .iter()
        .map(|it| short_name(it).chars().count())
        .max()
        .unwrap_or(0);
    let heading = |(column, suite)| {
        style::dim(format!("{:width$}  {}{suite}", "", "│ ".repeat(column))) + "\n"
    };
    let headings: String = suites.iter().enumerate().map(heading).collect();

    let is_scored = results.reports.iter().any(Report::is_scored);
    let mut aligns = vec![Left, Left, Left, Right, Right, Left];
    aligns.splice(3..3, is_scored.then_some(Right));
    let mut table = Table::new(&aligns);
    for report in &results.reports {
        table.row(row(report, &suites, is_scored, results));
    }
    format!("{headings}{table}")
}

fn row(report: &Report, suites: &[&str], is_scored: bool, results: &Results) -> Vec<String> {
    let is_surprise = report.surprise(results.tests).is_some();
    let marks: Vec<_> = suites
        .iter()
        .map(|suite| mark(report, suite, is_surprise, results))
        .collect();
    let verdict = match report.verdict {
        verdict if is_surprise => style::bad(verdict),
        Verdict::Accepted => styled_verdict(Verdict::Accepted),
        verdict => verdict.to_string(),
    };
    let mut row = vec![short_name(report).to_owned(), marks.join(" "), verdict];
    row.extend(is_scored.then(|| report.score.to_string()));
    row.push(report.slowest().map_or(String::new(), |(_, it)| {
        time(it.cpu, it.stopped, results.limits)
    }));
    row.push(
        report
            .results()
            .map(|(_, it)| it.memory.bytes())
            .max()
            .map_or(String::new(), size),
    );
    let test = report
        .first_failure()
        .map(|(index, _)| style::dim(&results.tests[index].name));
    let alarm =
        (is_surprise && report.solution.expected.is_some()).then(|| style::bad("unexpected"));
    row.push(alarm.into_iter().chain(test).collect::<Vec<_>>().join("  "));
    row
}

/// A dot for a suite passed, or the first letter of its first other verdict.
fn mark(report: &Report, suite: &str, is_surprise: bool, results: &Results) -> String {
    let judged = || {
        report
            .results()
            .filter(|(index, _)| results.tests[*index].suite == suite)
            .map(|(_, it)| it)
    };
    match judged().find(|it| !it.verdict.is_accepted()) {
        Some(failed) if is_surprise => style::bad(&failed.verdict.to_string()[..1]),
        Some(failed) => style::warn(&failed.verdict.to_string()[..1]),
        None if judged().next().is_none() => " ".to_owned(),
        None if judged().all(|it| it.is_full_marks()) => style::good("·"),
        None => style::warn("%"),
    }
}

fn time_limit(advice: &Advice, results: &Results) -> String {
    let limits = results.limits;
    let timing = |it: Timing| {
        format!(
            "{} ({})",
            time(it.cpu, it.stopped, limits),
            short_name(&results.reports[it.report])
        )
    };
    let mut table = Table::new(&[Left]);
    table.row([
        "slowest accepted".to_owned(),
        timing(advice.slowest_accepted),
    ]);
    if let Some(fastest) = advice.fastest_too_slow {
        table.row(["fastest too slow".to_owned(), timing(fastest)]);
    }
    let limit = duration(limits.time);
    let judgement = match advice.suggested {
        _ if advice.fits => format!("{limit} fits"),
        Some(better) if advice.slowest_accepted.stopped => style::warn(format!(
            "{limit} is too tight; try {} or more",
            duration(better)
        )),
        Some(better) if better > limits.time => style::warn(format!(
            "{limit} is tight; {} would leave a margin",
            duration(better)
        )),
        Some(better) => style::warn(format!(
            "{limit} is loose; {} would leave a margin, as would harder tests",
            duration(better)
        )),
        None => style::warn(
            "none keeps a margin from both; make the tests harder for the slow solution",
        ),
    };
    table.row(["time limit".to_owned(), judgement]);
    table.to_string()
}
