//! The solutions against the tests, and their running times against the limit.

use std::time::Duration;

use cairn_judge::{Judgement, OVERTIME, Report, Verdict};
use cairn_problem::Test;
use maud::{Markup, html};

use super::ProblemReport;
use crate::commands::audit::wording::short;
use crate::render::{counterexample, duration};

/// The time axis is logarithmic, and starts here.
const SHORTEST: Duration = Duration::from_micros(500);
const LEGEND: [(&str, &str); 6] = [
    ("ac", "accepted"),
    ("part", "part of the score"),
    ("wa", "wrong answer"),
    ("tle", "time limit"),
    ("rte", "crash, memory or output limit"),
    ("none", "not run"),
];

pub fn of(dossier: &ProblemReport) -> Markup {
    html! {
        @if !dossier.reports.is_empty() {
            h2 { "Solutions against tests" }
            (grid(dossier))
            p.legend {
                @for (class, meaning) in LEGEND { span { i class=(class) {} (meaning) } }
            }
            @for (report, surprise) in dossier.surprises() {
                p.bad { code { (short(&report.solution.name)) } " " (surprise) }
                @if let Some(message) = &report.compile_error { pre { (message) } }
            }
            h2 { "Running times" }
            (times(dossier))
        }
    }
}

fn class(judgement: Option<&Judgement>) -> &'static str {
    match judgement.map(|it| (it.verdict, it.is_full_marks())) {
        None => "none",
        Some((_, true)) => "ac",
        Some((Verdict::Accepted, _)) => "part",
        Some((Verdict::WrongAnswer, _)) => "wa",
        Some((Verdict::TimeLimit, _)) => "tle",
        Some(_) => "rte",
    }
}

fn tooltip(test: &Test, judgement: Option<&Judgement>) -> String {
    let Some(it) = judgement else {
        return format!("{}: not run", test.name);
    };
    let verdict = if it.is_full_marks() {
        it.verdict.to_string()
    } else {
        counterexample::verdict(it)
    };
    let text = format!(
        "{}: {verdict}, {}, {}\n{}",
        test.name,
        duration(it.cpu),
        it.memory,
        it.message
    );
    text.trim_end().to_owned()
}

fn grid(dossier: &ProblemReport) -> Markup {
    let suites: Vec<_> = dossier.tests.chunk_by(|a, b| a.suite == b.suite).collect();
    html! {
        div.wide { table.grid {
            tr {
                th colspan="2" {}
                @for suite in &suites { th.suite { span { (suite[0].suite) } } }
            }
            @for report in &dossier.reports { (row(report, &suites, dossier)) }
        } }
    }
}

fn row(report: &Report, suites: &[&[Test]], dossier: &ProblemReport) -> Markup {
    let mut results = report.tests.iter().map(Option::as_ref);
    let is_surprise = report.surprise(&dossier.tests).is_some();
    html! {
        tr {
            td { code.bad[is_surprise] { (short(&report.solution.name)) } }
            td.verdict.bad[is_surprise] {
                (report.verdict)
                @if report.is_scored() { " " (report.score) }
            }
            @for suite in suites {
                td.cells {
                    @for (test, result) in suite.iter().zip(results.by_ref()) {
                        i class=(class(result)) title=(tooltip(test, result)) {}
                    }
                }
            }
        }
    }
}

fn times(dossier: &ProblemReport) -> Markup {
    let limit = dossier.limits.time;
    let longest = limit.mul_f64(OVERTIME * 1.2).max(SHORTEST * 10);
    let left = |time: Duration| {
        let decades = |time: Duration| time.div_duration_f64(SHORTEST).ln();
        let share = decades(time.clamp(SHORTEST, longest)) / decades(longest);
        format!("left:{:.1}%", 100.0 * share)
    };
    let ticks = (0..6).map(|power| Duration::from_millis(10_u64.pow(power)));
    let ticks: Vec<_> = ticks.filter(|&tick| tick * 2 < limit).collect();
    html! {
        table.times {
            tr {
                th {}
                th.track {
                    @for &tick in &ticks { span style=(left(tick)) { (duration(tick)) } }
                    span.bad style=(left(limit)) { "limit " (duration(limit)) }
                }
                th.number { "slowest" }
            }
            @for report in &dossier.reports {
                tr {
                    td { code { (short(&report.solution.name)) } }
                    td.track {
                        @for &tick in &ticks { u style=(left(tick)) {} }
                        u.limit style=(left(limit)) {}
                        @for (index, run) in report.results() {
                            i class=(class(Some(run))) style=(left(run.cpu))
                                title=(tooltip(&dossier.tests[index], Some(run))) {}
                        }
                    }
                    td.number {
                        @if let Some((_, run)) = report.slowest() {
                            @if run.stopped { "> " }
                            (duration(run.cpu.max(Duration::from_millis(1))))
                        }
                    }
                }
            }
        }
    }
}
