//! An audit as JSON.

use cairn_strength::{Audit, Branches, Column, Edit, Mutated};
use serde_json::{Map, Value, json};

use crate::render::counterexample;

pub fn of(audit: &Audit) -> Value {
    let bounds = audit.bounds.iter().map(
        |it| json!({"bound": it.bound, "subtask": it.subtask, "tests": it.tests, "gap": it.is_gap}),
    );
    let missing = audit.missing_answers.iter().map(|it| {
        json!({"token": it.column, "kind": it.kind, "large": it.only_when_large, "gap": it.is_gap})
    });
    let wrong = audit
        .wrong_solutions
        .iter()
        .map(|it| json!({"path": it.name, "caught": !it.passes(), "only_test": it.hangs_on()}));
    let reasons = |all: &[(String, String)]| {
        Value::from_iter(
            all.iter()
                .map(|(path, reason)| json!({"path": path, "reason": reason})),
        )
    };
    json!({
        "tests": audit.tests,
        "searched": audit.searched,
        "mutants": counts(audit),
        "solutions": Value::from_iter(audit.mutated.iter().map(solution)),
        "bounds": Value::from_iter(bounds),
        "answers": Value::from_iter(audit.spread.columns.iter().map(column)),
        "missing_answers": Value::from_iter(missing),
        "wrong_solutions": Value::from_iter(wrong),
        "skipped": reasons(&audit.skipped),
        "branches": Value::from_iter(audit.branches.iter().map(branches)),
        "uncounted": reasons(&audit.uncounted),
        "unjudged": reasons(&audit.unjudged),
        "cut_short": audit.is_cut_short,
    })
}

fn branches(branches: &Branches) -> Value {
    let unreached = branches.unreached.iter().map(
        |it| json!({"line": it.line, "code": it.code, "input": String::from_utf8_lossy(&it.input)}),
    );
    json!({
        "path": branches.name,
        "reached": branches.reached,
        "unreached": Value::from_iter(unreached),
        "tests_work": branches.tests_work,
        "most_work": branches.most_work,
    })
}

fn counts(audit: &Audit) -> Value {
    let counts = audit.mutants();
    json!({
        "caught": counts.caught,
        "missed": counts.missed,
        "undistinguished": counts.undistinguished,
    })
}

fn column(column: &Column) -> Value {
    let commonest = column.commonest().into_iter();
    let commonest = commonest.map(|(value, count)| json!({"value": value, "count": count}));
    json!({
        "token": column.label(),
        "count": column.total,
        "distinct": column.distinct().0,
        "commonest": Value::from_iter(commonest),
        "range": column.range(),
    })
}

fn solution(solution: &Mutated) -> Value {
    let missed = solution.missed.iter().map(|missed| {
        let mut fields = edit(&missed.edit);
        fields.extend(counterexample::json(Some(&missed.example)));
        fields
    });
    json!({
        "path": solution.name,
        "caught": solution.caught,
        "missed": Value::from_iter(missed),
        "undistinguished": Value::from_iter(solution.undistinguished.iter().map(edit)),
        "untried": solution.left_out,
        "fails_on": solution.flaw.as_ref().map(|it| counterexample::json(Some(it))),
    })
}

fn edit(edit: &Edit) -> Map<String, Value> {
    let fields = [
        ("mistake", json!(edit.mistake.to_string())),
        ("line", json!(edit.line)),
        ("before", json!(edit.before)),
        ("after", json!(edit.after)),
        ("more_lines", json!(edit.more_lines)),
    ];
    fields
        .map(|(name, value)| (name.to_owned(), value))
        .into_iter()
        .collect()
}
