//! What is wrong with a finished set of tests as a whole.

use std::collections::HashMap;

use cairn_judge::{Data, Runner};
use cairn_problem::{
    Checker, Diagnostic, Problem, Protocol, Task, Test, caps, excerpt, read_up_to,
};

use crate::verify::rules::{EMPTY_SUBTASK, LOPSIDED_ANSWERS, UNCHECKED_OUTPUT};

/// Fewer tests than this may well share an answer by chance.
const MIN_TESTS: usize = 4;
/// An answer is too common if fewer than one test in so many has another.
const MIN_OTHERS: usize = 20;

pub fn warnings(problem: &Problem, tests: &[Test], runner: &Runner) -> Vec<Diagnostic> {
    let mut warnings = empty_subtasks(problem, tests);
    warnings.extend(lopsided_answers(problem, tests));
    warnings.extend(unchecked_output(problem, tests, runner));
    warnings
}

/// A sample is public, so a subtask of samples alone is as good as empty, unless it is worth nothing.
fn empty_subtasks(problem: &Problem, tests: &[Test]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (index, subtask) in problem.subtasks.iter().enumerate() {
        let own: Vec<_> = tests
            .iter()
            .filter(|it| it.subtasks.contains(&index))
            .collect();
        let wants_samples = subtask.points == 0.0 || subtask.picks_by_name();
        let has = match own.iter().all(|it| it.is_sample()) {
            _ if own.is_empty() => "no tests",
            true if !wants_samples => "no tests but samples",
            _ => continue,
        };
        let message = format!(
            "subtask \"{}\" is worth {} points and has {has}",
            subtask.name, subtask.points
        );
        let warning = Diagnostic::subject(message)
            .named(EMPTY_SUBTASK.name)
            .at(&subtask.place, "");
        warnings.push(match tests.iter().any(|it| subtask.admits_name(&it.name)) {
            true => warning.help("add a [[suite]] whose tests meet its `where`"),
            false => {
                warning.help("no test's name matches its `tests`; `cairn tests` lists the names")
            }
        });
    }
    warnings
}

fn lopsided_answers(problem: &Problem, tests: &[Test]) -> Option<Diagnostic> {
    let secret: Vec<_> = tests.iter().filter(|it| !it.is_sample()).collect();
    let mut counts = HashMap::new();
    for test in &secret {
        counts.entry(test.answer_digest).or_insert((0, test)).0 += 1;
    }
    let (count, example) = counts.into_values().max_by_key(|it| it.0)?;
    let total = secret.len();
    if total < MIN_TESTS || (total - count) * MIN_OTHERS >= total {
        return None;
    }
    let answer = read_up_to(&example.answer, caps::TEST_MIB).ok()?;
    // An empty file stands where the jury's program needs no answer.
    let is_compared =
        matches!(problem.checker, Checker::Compare(_)) && problem.task.has_plain_output();
    if !is_compared && (answer.trim_ascii().is_empty() || problem.reference.is_none()) {
        return None;
    }
    let message = match count == total {
        true => format!("all {total} secret tests have the same answer"),
        false => format!("{count} of the {total} secret tests have the same answer"),
    };
    let warning = Diagnostic::subject(message).named(LOPSIDED_ANSWERS.name);
    Some(
        warning
            .note(format!("the answer:\n{}", excerpt(&answer, 3)))
            .help("add a [[suite]] with another `answer`, or inputs in cases/ that have one"),
    )
}

/// An interactor that writes an output which, for the sake of an old lock, nothing compares.
fn unchecked_output(problem: &Problem, tests: &[Test], runner: &Runner) -> Option<Diagnostic> {
    let (Task::Interactive(interactor), Checker::Compare(_)) = (&problem.task, &problem.checker)
    else {
        return None;
    };
    if interactor.protocol != Protocol::Testlib || runner.answer_rules().ok()?.is_some() {
        return None;
    }
    let (reference, test) = (
        runner.reference().ok()?,
        tests.iter().min_by_key(|it| it.input_size)?,
    );
    let run = runner
        .run(&reference, Data::File(&test.input), problem.limits)
        .ok()?;
    let message = format!(
        "{} writes an output, but nothing compares it",
        interactor.name
    );
    (!run.output.trim_ascii().is_empty()).then(|| {
        Diagnostic::subject(message)
            .named(UNCHECKED_OUTPUT.name)
            .at(&interactor.place, "")
            .note("problem.lock is of generator 1, whose interactive tests have empty answers")
            .help("`cairn gen --upgrade` makes the reference's output the answer")
    })
}
