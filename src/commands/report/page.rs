//! The frame of the report, and what it says first. All text from users goes through maud's escaping.

use cairn_problem::{Diagnostic, Entry};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{ProblemReport, solutions, strength};
use crate::commands::audit::wording;
use crate::render::{count, duration, size};

const STYLE: &str = include_str!("style.css");

pub fn of_problem(dossier: &ProblemReport) -> String {
    let body = html! { h1 { (dossier.name) } (problem(dossier)) };
    frame(&dossier.name, &body)
}

pub fn of_contest(name: &str, problems: &[(Entry, Result<ProblemReport, Diagnostic>)]) -> String {
    let name = if name.is_empty() { "Contest" } else { name };
    let title = |entry: &Entry, result: &Result<ProblemReport, _>| {
        let name = result.as_ref().map_or(&entry.shown, |it| &it.name);
        format!("{}. {name}", entry.label)
    };
    let body = html! {
        h1 { (name) }
        table.plain {
            tr { th { "Problem" } th.number { "Tests" } th { "Solutions" } th { "Strength" } }
            @for (index, (entry, result)) in problems.iter().enumerate() {
                tr {
                    td { a href={ "#problem-" (index) } { (title(entry, result)) } }
                    @match result {
                        Ok(dossier) => (overview(dossier)),
                        Err(error) => td.bad colspan="3" { (error.message) },
                    }
                }
            }
        }
        @for (index, (entry, result)) in problems.iter().enumerate() {
            h1.problem id={ "problem-" (index) } { (title(entry, result)) }
            @match result {
                Ok(dossier) => (problem(dossier)),
                Err(error) => {
                    p.bad { (error.message) }
                    @for note in &error.notes { pre { (note) } }
                }
            }
        }
    };
    frame(name, &body)
}

fn frame(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) ": report" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (body)
                footer { "Made by Cairn " (env!("CARGO_PKG_VERSION")) ". It shows secret tests: keep it from contestants." }
            }
        }
    };
    page.into_string()
}

fn overview(dossier: &ProblemReport) -> Markup {
    let (all, surprises) = (dossier.reports.len(), dossier.surprises().count());
    html! {
        td.number { (dossier.tests.len()) }
        td.bad[surprises > 0] { (all - surprises) " of " (all) " as expected" }
        @if dossier.audit.has_gaps() {
            td.bad { (wording::gaps(&dossier.audit).join(", ")) }
        } @else {
            td { "no gap found; " (wording::grounds(&dossier.audit)) }
        }
    }
}

fn problem(dossier: &ProblemReport) -> Markup {
    let ProblemReport {
        limits,
        tests,
        audit,
        ..
    } = dossier;
    let bytes = tests.iter().map(|it| it.input_size).sum();
    let (solutions, surprises) = (dossier.reports.len(), dossier.surprises().count());
    let mutants = audit.mutants();
    let reached = audit.bounds.iter().filter(|it| it.tests > 0).count();
    html! {
        p.quiet {
            (count(tests.len(), "test")) ", " (size(bytes)) " of input · "
            (duration(limits.time)) " · " (limits.memory)
        }
        div.figures {
            (figure(solutions - surprises, solutions, "solutions as expected", surprises > 0))
            (figure(mutants.caught, mutants.caught + mutants.missed, "wrong mutants caught", mutants.missed > 0))
            (figure(reached, audit.bounds.len(), "bounds reached", audit.unreached_bounds() > 0))
        }
        @if audit.has_gaps() { p.bad { "Gaps: " (wording::gaps(audit).join(", ")) "." } }
        (solutions::of(dossier))
        (strength::of(audit))
    }
}

fn figure(part: usize, whole: usize, label: &str, is_bad: bool) -> Markup {
    html! { @if whole > 0 { div { b.bad[is_bad] { (part) " / " (whole) } (label) } } }
}
