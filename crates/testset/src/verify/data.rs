//! Findings about the set of tests, and about the lock.

use cairn_problem::{Diagnostic, Problem};

use super::rules::{EMPTY_SUBTASK, LOCK_DRIFT, NO_LOCK, NO_SAMPLES, NO_SECRET_TESTS};
use super::{Examined, Finding, Step};
use crate::build::{Built, Change, ChangeKind};

const MAX_CHANGES_SHOWN: usize = 8;

/// Building has already validated every input and compared every hand-written answer.
pub fn examine_tests(problem: &Problem, built: &Built) -> Step {
    let total = built.tests.len();
    let samples = built.tests.iter().filter(|test| test.is_sample()).count();
    let mut findings: Vec<_> = built
        .warnings
        .iter()
        .cloned()
        .map(|it| match it.name == Some(EMPTY_SUBTASK.name) {
            true => Finding::error(it),
            false => Finding::warning(it),
        })
        .collect();
    if samples == total {
        let error = Diagnostic::subject("there are no secret tests");
        findings.push(NO_SECRET_TESTS.found(error.help(
            "add a [[suite]], a file in cases/, or derived tests with `count` under [auto]",
        )));
    }
    if samples == 0 {
        let warning = Diagnostic::subject("there is no sample to show in the statement");
        findings.push(NO_SAMPLES.found(warning.help("add a [[sample]] to problem.toml")));
    }
    Step {
        examined: Examined::Tests {
            total,
            samples,
            is_validated: problem.spec.is_some() || !problem.validators.is_empty(),
        },
        findings,
    }
}

pub fn examine_lock(built: &Built) -> Step {
    let finding = if !built.had_lock {
        let error = Diagnostic::subject("there is no problem.lock, so nothing pins the tests");
        Some(NO_LOCK.found(error.help("run `cairn gen`, and commit problem.lock")))
    } else if !built.drift.is_empty() {
        let error = Diagnostic::subject("the tests are not those that problem.lock records")
            .note(list(&built.drift))
            .help("if the change is meant, run `cairn gen` and commit problem.lock");
        Some(LOCK_DRIFT.found(error))
    } else {
        None
    };
    Step {
        examined: Examined::Lock,
        findings: finding.into_iter().collect(),
    }
}

fn list(changes: &[Change]) -> String {
    let line = |change: &Change| {
        let how = match change.kind {
            ChangeKind::Added => "is new",
            ChangeKind::Removed => "is gone",
            ChangeKind::Changed | ChangeKind::LineEnds => "has changed",
        };
        format!("{} {how}", change.file)
    };
    let mut lines: Vec<_> = changes.iter().take(MAX_CHANGES_SHOWN).map(line).collect();
    if changes.len() > lines.len() {
        lines.push(format!("and {} more", changes.len() - lines.len()));
    }
    lines.join("\n")
}
