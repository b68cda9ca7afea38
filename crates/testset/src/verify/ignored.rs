//! Finds the places of an output that a checker never looks at.
//!
//! Where several outputs are right, a damaged one may be right too. So one rejection clears a kind
//! of damage, and only a kind that is accepted every time, on several tests, is reported.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use cairn_judge::{Check, Data, Judge};
use cairn_problem::{Diagnostic, Program, Test, excerpt};

use super::damage::{self, Damage, Lines};
use super::rules::CHECKER_IGNORES_OUTPUT;
use super::{Finding, read, spread};

const PROBED_TESTS: usize = 40;
const MAX_ANSWER_BYTES: usize = 32 << 10;
const MAX_INPUT_BYTES: u64 = 256 << 10;
const MAX_OUTPUTS: usize = 60;
const MIN_OUTPUTS: usize = 6;
const MIN_TESTS: usize = 3;
const LINES_SHOWN: usize = 4;

struct Answered<'a> {
    test: &'a Test,
    answer: Lines,
    check: &'a Check,
}

/// `checks` has the checker's verdict on each test's own answer. Also counts the outputs tried.
pub fn examine(
    checker: &Program,
    judge: &Judge,
    tests: &[Test],
    checks: &[Check],
) -> Result<(Option<Finding>, usize), Diagnostic> {
    let answered = small_answers(tests, checks)?;
    let series: Vec<_> = damaged_outputs(&answered).into_iter().collect();
    let first_rejection = |(_, outputs): &(Damage, Vec<(usize, String)>)| {
        for (tried, (at, output)) in outputs.iter().enumerate() {
            let Answered {
                test, check: own, ..
            } = answered[*at];
            let check = judge.check(
                Data::File(&test.input),
                output.as_bytes(),
                Data::File(&test.answer),
            )?;
            if !check.is_as_good_as(own) {
                return Ok(Some(tried));
            }
        }
        Ok::<_, Diagnostic>(None)
    };
    let rejections = judge.runner().pool().try_map(&series, first_rejection)?;
    let results = || series.iter().zip(&rejections);
    let tried =
        results().map(|((_, outputs), rejection)| rejection.map_or(outputs.len(), |at| at + 1));
    let ignored: Vec<_> = results()
        .filter(|(_, it)| it.is_none())
        .map(|(it, _)| it)
        .collect();
    Ok((finding(checker, &ignored, &answered), tried.sum()))
}

/// Tests whose answers are outputs that the checker accepts, and not hints for it.
fn small_answers<'a>(
    tests: &'a [Test],
    checks: &'a [Check],
) -> Result<Vec<Answered<'a>>, Diagnostic> {
    let is_small = |test: &Test| {
        test.input_size <= MAX_INPUT_BYTES
            && test
                .answer
                .metadata()
                .is_ok_and(|it| it.len() <= MAX_ANSWER_BYTES as u64)
    };
    let mut small: Vec<_> = tests
        .iter()
        .zip(checks)
        .filter(|(test, check)| check.score >= 1.0 && is_small(test))
        .collect();
    small.sort_by_key(|(test, _)| test.input_size);
    let mut answered = Vec::new();
    for &(test, check) in spread(&small, PROBED_TESTS) {
        if let Ok(text) = String::from_utf8(read(&test.answer)?) {
            answered.push(Answered {
                test,
                answer: damage::lines(&text),
                check,
            });
        }
    }
    Ok(answered)
}

/// For each kind of damage that can be done often enough, outputs with the index of their test.
fn damaged_outputs(answered: &[Answered]) -> BTreeMap<Damage, Vec<(usize, String)>> {
    let mut words = BTreeMap::<_, BTreeSet<_>>::new();
    for Answered { answer, .. } in answered {
        for (place, positions) in damage::places(answer) {
            let tokens = positions
                .iter()
                .map(|&(row, column)| answer[row][column].clone());
            words
                .entry(place)
                .or_default()
                .extend(tokens.take(PROBED_TESTS));
        }
    }
    // By round, so that every test has had a turn before any has a second.
    let mut rounds = BTreeMap::<Damage, Vec<(usize, usize, String)>>::new();
    for (at, Answered { answer, .. }) in answered.iter().enumerate() {
        let others = answered.iter().cycle().skip(at + 1).take(answered.len());
        let others = others.filter(|it| it.answer != *answer).take(2);
        let mut damaged = damage::of(answer, &words);
        damaged.extend(others.map(|it| (Damage::AnotherAnswer, it.answer.clone())));
        for same in damaged.chunk_by(|a, b| a.0 == b.0) {
            let outputs = same
                .iter()
                .enumerate()
                .map(|(round, it)| (round, at, damage::text(&it.1)));
            rounds.entry(same[0].0).or_default().extend(outputs);
        }
    }
    let has_other_values = |line| {
        rounds
            .keys()
            .any(|it| matches!(it, Damage::AnotherValue(at) if at.line == line))
    };
    let mut series = BTreeMap::new();
    for (&damage, outputs) in &rounds {
        let tests: HashSet<_> = outputs.iter().map(|it| it.1).collect();
        // A list that is only sometimes a permutation is a set, whose order is free.
        let is_set = matches!(damage, Damage::Swap(line) if has_other_values(line) && tests.len() * 2 < answered.len());
        if outputs.len() >= MIN_OUTPUTS && tests.len() >= MIN_TESTS.min(answered.len()) && !is_set {
            let mut outputs = outputs.clone();
            outputs.sort();
            let outputs = outputs.into_iter().take(MAX_OUTPUTS);
            series.insert(
                damage,
                outputs.map(|(_, at, output)| (at, output)).collect(),
            );
        }
    }
    series
}

fn finding(
    checker: &Program,
    ignored: &[&(Damage, Vec<(usize, String)>)],
    answered: &[Answered],
) -> Option<Finding> {
    let is_value = |it: &&&(Damage, _)| matches!(it.0, Damage::AnotherValue(_));
    let (damage, outputs) = ignored.iter().find(is_value).or(ignored.first())?;
    let (at, output) = outputs.iter().min_by_key(|(_, output)| output.len())?;
    let Answered { test, answer, .. } = &answered[*at];
    let all: Vec<_> = ignored
        .iter()
        .map(|(damage, outputs)| format!("{damage} ({0} of {0})", outputs.len()))
        .collect();
    let warning = Diagnostic::subject(format!("the checker {} always accepts {damage}", checker.name))
        .note(format!("the answer to {}:\n{}", test.name, excerpt(damage::text(answer).as_bytes(), LINES_SHOWN)))
        .note(format!("it also accepts:\n{}", excerpt(output.as_bytes(), LINES_SHOWN)))
        .note(format!("all that it never rejected:\n{}", all.join("\n")))
        .help("check those values against the input; if any would be right there,\nadd \"checker-ignores-output\" to `allow` under [verify]");
    Some(CHECKER_IGNORES_OUTPUT.found(warning))
}
