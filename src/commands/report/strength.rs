//! The audit's part of the report: bounds, answers, wrong solutions and mutants.

use cairn_strength::{Audit, Column, Counterexample, Edit, Mutated};
use maud::{Markup, html};

use crate::commands::audit::wording::{self, short};
use crate::render::{count, counterexample, excerpt};

const SHOWN_LINES: usize = 10;

pub fn of(audit: &Audit) -> Markup {
    html! {
        div.columns {
            @if !audit.bounds.is_empty() { section { (bounds(audit)) } }
            @if !audit.spread.columns.is_empty() { section { (answers(audit)) } }
        }
        (wrong_solutions(audit))
        @if !audit.branches.is_empty() { (branches(audit)) }
        @if !audit.mutated.is_empty() { (mutants(audit)) }
        @if audit.searched.is_none() { p.quiet { "Note: " (wording::WITHOUT_SEARCH) "." } }
        @for note in wording::omissions(audit) { p.quiet { "Note: " (note) "." } }
    }
}

fn bounds(audit: &Audit) -> Markup {
    html! {
        h2 { "Bounds" }
        table.plain {
            @for bound in &audit.bounds {
                tr {
                    td { code { (wording::bound(bound)) } }
                    td.number.bad[bound.is_gap] { (wording::reached(bound)) }
                }
            }
        }
    }
}

fn answers(audit: &Audit) -> Markup {
    html! {
        h2 { "Answers" }
        @for column in &audit.spread.columns {
            p { b { (column.label()) } ": " (wording::spread(column)) }
            (shares(column))
        }
        @for missing in &audit.missing_answers {
            p.bad[missing.is_gap].quiet[!missing.is_gap] {
                (wording::missing_answer(missing)) ", though it can be"
            }
        }
    }
}

/// The commonest tokens side by side; what is left of the bar stands for all others.
fn shares(column: &Column) -> Markup {
    html! {
        div.bar {
            @for (token, times) in wording::notable(column) {
                span style=(format!("width:{:.1}%", 100.0 * times as f64 / column.total as f64))
                    title={ (token) ": " (count(times, "time")) } { (token) }
            }
        }
    }
}

fn wrong_solutions(audit: &Audit) -> Markup {
    let weak = audit
        .wrong_solutions
        .iter()
        .filter(|it| it.caught_by.len() < 2);
    let weak: Vec<_> = weak.collect();
    html! {
        @if !weak.is_empty() {
            h2 { "Wrong solutions that pass, or nearly" }
            table.plain {
                @for wrong in weak {
                    tr {
                        td { code { (short(&wrong.name)) } }
                        @match wrong.hangs_on() {
                            Some(test) => td { "hangs on " code { (test) } " alone" },
                            None => td.bad { "passes every test" },
                        }
                    }
                }
            }
        }
    }
}

fn branches(audit: &Audit) -> Markup {
    html! {
        h2 { "Branches" }
        table.plain {
            @for solution in &audit.branches {
                tr {
                    td { code { (short(&solution.name)) } }
                    td.number { (wording::lines(solution)) }
                    td { (wording::work(solution)) }
                }
            }
        }
        @for solution in &audit.branches {
            @for branch in &solution.unreached {
                div.finding {
                    p { "No test reaches " code { (short(&solution.name)) ":" (branch.line) } }
                    pre { (branch.code) }
                    dl { div { dt { "input" } dd { pre { (excerpt(&branch.input, SHOWN_LINES)) } } } }
                }
            }
        }
    }
}

fn mutants(audit: &Audit) -> Markup {
    html! {
        h2 { "Mutants" }
        table.plain {
            tr { th {} @for fate in ["caught", "missed", "undistinguished"] { th.number { (fate) } } }
            @for solution in &audit.mutated {
                tr {
                    td { code { (short(&solution.name)) } }
                    td.number { (solution.caught) }
                    td.number.bad[!solution.missed.is_empty()] { (solution.missed.len()) }
                    td.number { (solution.undistinguished.len()) }
                }
            }
        }
        @for solution in &audit.mutated { (findings(solution)) }
    }
}

fn findings(solution: &Mutated) -> Markup {
    let name = &solution.name;
    html! {
        @if let Some(example) = &solution.flaw {
            div.finding { p.bad { code { (short(name)) } " fails on a valid input" } (proof(example)) }
        }
        @for missed in &solution.missed {
            div.finding {
                p { b.bad { "missed " } (wording::edit(name, &missed.edit)) }
                (diff(&missed.edit))
                (proof(&missed.example))
            }
        }
        @if !solution.undistinguished.is_empty() {
            details {
                summary { "Undistinguished in " code { (short(name)) } ": no input was found on which they fail" }
                @for edit in &solution.undistinguished {
                    div.finding { p { (wording::edit(name, edit)) } (diff(edit)) }
                }
            }
        }
    }
}

fn diff(edit: &Edit) -> Markup {
    html! { pre { del { "- " (edit.before) } ins { "+ " (edit.after) } } }
}

fn proof(example: &Counterexample) -> Markup {
    html! {
        dl {
            @for (label, text) in counterexample::outcome_parts(example, SHOWN_LINES) {
                div { dt { (label) } dd { pre { (text) } } }
            }
        }
    }
}
