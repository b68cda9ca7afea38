//! Many solutions at a glance: the table, the surprises, and the time limit.

use std::time::Duration;

use cairn_judge::{Advice, HEADROOM, OVERTIME, Report, Timing};

use super::{Results, failure, table};
use crate::render::Align::Left;
use crate::render::{Table, count, duration, style};

pub fn of(results: &Results, with_details: bool, terminal_width: usize) -> String {
    let mut text = table::of(results, terminal_width);
    for report in &results.reports {
        let Some(surprise) = results.surprise(report) else {
            continue;
        };
        text += &format!("\n{} {surprise}\n", style::bad(short_name(report)));
        if with_details {
            text += &failure::of(report, results.tests);
        }
    }
    text += "\n";
    if let Some(advice) = &results.advice {
        text += &time_limit(advice, results);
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
        results.test_count(),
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
        0 if has_folders && results.is_partial() => {
            format!("{solutions} judged on {tests}; none that must pass has failed")
        }
        0 => format!("{solutions} {wanted} on {tests}"),
        surprises => format!("{surprises} of {solutions} not {wanted} on {tests}"),
    }
}

pub fn short_name(report: &Report) -> &str {
    let name = &report.solution.name;
    match report.solution.expected {
        Some(_) => name.strip_prefix("submissions/").unwrap_or(name),
        None => name,
    }
}

fn time_limit(advice: &Advice, results: &Results) -> String {
    let timing = |it: Timing| {
        let time = duration(it.cpu.max(Duration::from_millis(1)));
        let more = if it.stopped { "> " } else { "" };
        format!("{more}{time} ({})", short_name(&results.reports[it.report]))
    };
    let mut table = Table::new(&[Left]);
    table.row(["slowest accepted", &timing(advice.slowest_accepted)]);
    if let Some(fastest) = advice.fastest_too_slow {
        table.row(["fastest too slow", &timing(fastest)]);
    }
    let limit = duration(results.limits.time);
    let judgement = match advice.suggested {
        _ if !advice.is_measured => style::warn(format!(
            "{limit} is too tight; `cairn time` measures what would do"
        )),
        _ if advice.fits && advice.fastest_too_slow.is_none() => {
            format!("{limit} leaves a margin; no slow solution was tried against it")
        }
        _ if advice.fits => format!("{limit} fits"),
        Some(better) if better > results.limits.time => style::warn(format!(
            "{limit} is tight; {} would leave a margin",
            duration(better)
        )),
        Some(better) => style::warn(format!(
            "{limit} is loose; {} would leave a margin, as would harder tests",
            duration(better)
        )),
        None => {
            let apart = f64::from(HEADROOM) * OVERTIME;
            table.row([
                "time limit",
                &style::warn(format!("none fits: the two are not {apart} times apart")),
            ]);
            table.row([
                "",
                &style::warn("make the tests harder for the slow solution"),
            ]);
            return table.to_string();
        }
    };
    table.row(["time limit", &judgement]);
    table.to_string()
}
