//! Names the few constraints that cannot hold together.

use super::{Implied, Ranges, implied};
use crate::{Model, Relation, Rule, SpecError, Test};

/// Above this, dropping the rules one by one would be slow, and all are named.
const MAX_TO_MINIMISE: usize = 200;

fn solve(model: &Model, rules: &[Rule]) -> Result<Ranges, Option<Box<(Implied, Ranges)>>> {
    let mut ranges = Ranges::unbounded(model);
    let mut all: Vec<&Rule> = rules.iter().collect();
    if !ranges.narrow(model, &all) {
        return Err(None);
    }
    let implied = implied(model, rules, &ranges);
    for next in &implied {
        let before = ranges.clone();
        all.push(&next.rule);
        if !ranges.narrow(model, &all) {
            return Err(Some(Box::new((next.clone(), before))));
        }
    }
    Ok(ranges)
}

/// The error for rules that no input satisfies.
pub(crate) fn explain(model: &Model, rules: &[Rule]) -> SpecError {
    let mut core = rules.to_vec();
    if core.len() <= MAX_TO_MINIMISE {
        let mut place = 0;
        while place < core.len() {
            let dropped = core.remove(place);
            if solve(model, &core).is_ok() {
                core.insert(place, dropped);
                place += 1;
            }
        }
    }
    core.sort_by_key(|rule| rule.span);
    let mut texts: Vec<_> = core.iter().map(|rule| format!("`{}`", rule.text)).collect();
    texts.dedup();
    let cause = solve(model, &core).err().flatten().map(|cause| *cause);
    if let Some((implied, _)) = cause.as_ref().filter(|cause| cause.0.counted.is_empty()) {
        texts.push(format!("`{}`, which the layout needs,", implied.rule.text));
    }
    let mut error = SpecError::new(match texts.split_last() {
        Some((last, [])) => format!("{last} can never hold"),
        Some((last, others)) => format!("{} and {last} cannot hold together", others.join(", ")),
        None => "no input satisfies the constraints".to_owned(),
    });
    for (place, rule) in core.iter().rev().enumerate() {
        let text = match (place, core.len()) {
            (0, 1) => "no input satisfies this".to_owned(),
            (0, _) => "this conflicts".to_owned(),
            _ => format!("with {}", rule.text),
        };
        error = error.label(rule.span, text);
    }
    match cause {
        Some((implied, _)) if implied.counted.is_empty() => error.label(implied.rule.span, "this length").help("correct the bounds of the length"),
        Some((implied, ranges)) => describe_limit(model, &implied, &ranges, error),
        None => error.help("loosen or remove one of them; `where` narrows the problem's constraints and cannot widen them"),
    }
}

/// Says how many edges or values the structure allows.
fn describe_limit(
    model: &Model,
    implied: &Implied,
    ranges: &Ranges,
    mut error: SpecError,
) -> SpecError {
    if let Some(Test::Compare(count, relation, bound)) = implied.rule.test() {
        let (count, bound) = (ranges.span(model, count), ranges.span(model, bound));
        let (text, counted) = (&implied.rule.text, implied.counted);
        let is_too_many = *relation == Relation::AtMost
            || (*relation == Relation::Equal && count.least > bound.greatest);
        error.message += &match is_too_many {
            true => format!(
                ": `{text}` allows at most {} {counted} here",
                bound.greatest.max(0)
            ),
            false => format!(": `{text}` needs at least {} {counted} here", bound.least),
        };
    }
    error.help("loosen or remove one of them")
}
