//! An audit's findings in plain words, for the terminal and for the report alike.

use cairn_strength::{Audit, BoundReached, Branches, Column, Edit, MissingAnswer};

use crate::render::{count, size};

/// A token that makes up less than this share of its column is not named.
const NOTABLE_PERCENT: usize = 10;
const FEW_TOKENS: usize = 4;
const CUT_SHORT: &str = "cut short for lack of time";

pub const WITHOUT_SEARCH: &str = "without a layout and a reference no input can be drawn, so no bound \
     or branch is measured and no mutant can be proved wrong";

/// The gaps, counted by kind.
pub fn gaps(audit: &Audit) -> Vec<String> {
    let gaps = [
        (audit.mutants().missed, "mutant", "missed"),
        (
            audit.passing_wrong_solutions(),
            "wrong solution",
            "not caught",
        ),
        (audit.unreached_bounds(), "bound", "not reached"),
        (audit.unseen_answers(), "answer", "never seen"),
        (
            audit.failing_accepted_solutions(),
            "accepted solution",
            "proved wrong",
        ),
    ];
    let present = gaps.into_iter().filter(|(number, ..)| *number > 0);
    present
        .map(|(number, noun, state)| format!("{} {state}", count(number, noun)))
        .collect()
}

pub fn summary(audit: &Audit) -> String {
    let tests = count(audit.tests, "test");
    match audit.has_gaps() {
        true if audit.is_cut_short => {
            format!("gaps in {tests}: {}; {CUT_SHORT}", gaps(audit).join(", "))
        }
        true => format!("gaps in {tests}: {}", gaps(audit).join(", ")),
        false => format!("no gap found in {tests}; {}", grounds(audit)),
    }
}

/// What an audit without gaps rests on, and what it leaves open.
pub fn grounds(audit: &Audit) -> String {
    let mut parts = vec![match audit.mutated.is_empty() {
        true => "no mutant was tried".to_owned(),
        false => format!("{} caught", count(audit.mutants().caught, "mutant")),
    }];
    if audit.searched.is_none() {
        parts.push("no search was made".to_owned());
    }
    if audit.is_cut_short {
        parts.push(CUT_SHORT.to_owned());
    }
    let bounds = audit.bounds.iter().filter(|it| it.tests == 0).count();
    let lines = audit.branches.iter().map(|it| it.unreached.len()).sum();
    let open = [(bounds, "bound"), (lines, "line")]
        .into_iter()
        .filter(|it| it.0 > 0);
    parts.extend(open.map(|(number, noun)| format!("{} not reached", count(number, noun))));
    parts.join(", ")
}

/// How near the tests come to the most work that any input was found to cause.
pub fn work(branches: &Branches) -> String {
    let Branches {
        tests_work,
        most_work,
        ..
    } = branches;
    match branches.most_work_bytes {
        None => format!("no input tried takes more than the tests' {tests_work} steps"),
        Some(bytes) => format!(
            "the tests reach {}% of the most work found ({most_work} steps, on {})",
            percent(*tests_work as usize, *most_work as usize),
            size(bytes as u64)
        ),
    }
}

pub fn lines(branches: &Branches) -> String {
    match branches.reached {
        Some(reached) => format!("{reached} of {} lines", reached + branches.unreached.len()),
        None => "lines unknown".to_owned(),
    }
}

/// The solutions of which a part of the audit says nothing, and why.
pub fn omissions(audit: &Audit) -> Vec<String> {
    let skipped = audit
        .skipped
        .iter()
        .map(|(name, why)| format!("{} is left out: {why}", short(name)));
    let uncounted = audit
        .uncounted
        .iter()
        .map(|(name, why)| format!("the branches of {} are not measured: {why}", short(name)));
    let cut = audit
        .is_cut_short
        .then(|| "slow solutions cut the search short; `cairn harden` searches on".to_owned());
    let unjudged = (audit.unjudged.iter()).map(|(name, why)| format!("{}: {why}", short(name)));
    skipped
        .chain(unjudged)
        .chain(uncounted)
        .chain(cut)
        .collect()
}

pub fn bound(bound: &BoundReached) -> String {
    match &bound.subtask {
        Some(subtask) => format!("{} in {subtask}", bound.bound),
        None => bound.bound.clone(),
    }
}

pub fn reached(bound: &BoundReached) -> String {
    match bound.tests {
        0 if bound.is_gap => "no test".to_owned(),
        0 => "not reached: no test, and no valid input found that does".to_owned(),
        tests => count(tests, "test"),
    }
}

/// Rounded, but never to none or to all.
pub fn percent(part: usize, whole: usize) -> usize {
    match part == whole {
        true => 100,
        false => ((200 * part + whole) / (2 * whole)).clamp(1, 99),
    }
}

/// The tokens worth naming, with their counts: all if there are few, else the common ones.
pub fn notable(column: &Column) -> Vec<(String, usize)> {
    let mut commonest = column.commonest();
    if column.distinct().0 > FEW_TOKENS {
        commonest.retain(|it| it.1 > 1 && percent(it.1, column.total) >= NOTABLE_PERCENT);
    }
    commonest
}

/// Such as `always A`, `98% Yes, 2% No` or `57 values from 1 to 1999`.
pub fn spread(column: &Column) -> String {
    let commonest = notable(column);
    let share =
        |(token, times): &(String, usize)| format!("{}% {token}", percent(*times, column.total));
    let (distinct, is_capped) = column.distinct();
    if let ([(only, _)], 1) = (&commonest[..], distinct) {
        return format!("always {only}");
    }
    if distinct <= FEW_TOKENS {
        return commonest.iter().map(share).collect::<Vec<_>>().join(", ");
    }
    let mut text = format!(
        "{distinct}{} values",
        if is_capped { " or more" } else { "" }
    );
    if let Some([least, greatest]) = column.range() {
        text += &format!(" from {least} to {greatest}");
    }
    commonest
        .iter()
        .take(2)
        .fold(text, |text, it| format!("{text}, {}", share(it)))
}

pub fn missing_answer(missing: &MissingAnswer) -> String {
    let among = if missing.only_when_large {
        " in a large test"
    } else {
        ""
    };
    format!("{} is never {}{among}", missing.column, missing.kind)
}

pub fn edit(solution: &str, edit: &Edit) -> String {
    let more = match edit.more_lines {
        0 => String::new(),
        lines => format!(", here and in {}", count(lines, "more line")),
    };
    format!("{}:{}  {}{more}", short(solution), edit.line, edit.mistake)
}

pub fn short(solution: &str) -> &str {
    solution.strip_prefix("submissions/").unwrap_or(solution)
}
