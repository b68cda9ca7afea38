//! Says how solutions are run and judged: the limits, the kind of task and the tolerance.

use std::time::Duration;

use cairn_problem::{Checker, Diagnostic, Problem, Task, file_name};

use super::document::{Block, Inline};
use super::math::Formula;
use super::phrases::Phrases;

pub(super) fn seconds(time: Duration, phrases: &Phrases) -> String {
    match time == Duration::from_secs(1) {
        true => phrases.text("1 second"),
        false => phrases.format("{0} seconds", [&time.as_secs_f64()]),
    }
}

/// The time and the memory, as the cover lists them.
pub(super) fn limits(problem: &Problem, phrases: &Phrases) -> [String; 2] {
    match problem.task {
        Task::OutputOnly => ["–", "–"].map(str::to_owned),
        _ => [
            seconds(problem.limits.time, phrases),
            problem.limits.memory.to_string(),
        ],
    }
}

/// The line below the title.
pub(super) fn limits_line(problem: &Problem, phrases: &Phrases) -> String {
    let [mut time, memory] = limits(problem, phrases);
    let scaled = |(id, factor): (&str, f64)| {
        let milliseconds = (problem.limits.time.as_secs_f64() * factor * 1e3).round();
        format!(
            "{}: {}",
            language_name(id),
            seconds(Duration::from_millis(milliseconds as u64), phrases)
        )
    };
    let others: Vec<_> = problem.time_factors().map(scaled).collect();
    if !others.is_empty() {
        time += &format!(" ({})", others.join(", "));
    }
    let mut parts = vec![
        phrases.format("Time limit: {0}", [&time]),
        phrases.format("Memory limit: {0}", [&memory]),
    ];
    match &problem.task {
        Task::OutputOnly => return phrases.text("Output only"),
        Task::Files(files) => {
            parts.extend(
                files
                    .input
                    .iter()
                    .map(|it| phrases.format("Input file: {0}", [it])),
            );
            parts.extend(
                files
                    .output
                    .iter()
                    .map(|it| phrases.format("Output file: {0}", [it])),
            );
        }
        Task::Batch | Task::Interactive(_) | Task::MultiPass { .. } => {}
    }
    parts.join(" · ")
}

fn language_name(id: &str) -> String {
    match id {
        "cpp" => "C++".to_owned(),
        "csharp" => "C#".to_owned(),
        "pypy" => "PyPy".to_owned(),
        "javascript" => "JavaScript".to_owned(),
        _ => id
            .chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(id.chars().skip(1))
            .collect(),
    }
}

/// What contestants submit and are given, where that is not the usual.
pub(super) fn submission(problem: &Problem, phrases: &Phrases) -> Result<Vec<Block>, Diagnostic> {
    let mut sentences = Vec::from_iter(match problem.task {
Task::OutputOnly => Some(phrases.text("Submit an output file for each input file, not a program.")),
Task::MultiPass { passes, .. } => Some(phrases.format("Your program is run up to {0} times on each test, and keeps nothing from one run to the next.", [&passes])),
Task::Batch | Task::Files(_) | Task::Interactive(_) => None,
});
    if !problem.graders.is_empty() {
        let names: Vec<_> = problem.graders.keys().map(|id| language_name(id)).collect();
        sentences.push(phrases.format(
            "Submit only the functions: the jury's grader calls them. Languages: {0}.",
            [&names.join(", ")],
        ));
    }
    let mut paragraphs: Vec<_> = sentences
        .into_iter()
        .map(|it| vec![Inline::text(it)])
        .collect();
    let attachments = problem.attachments()?;
    let mut names: Vec<_> = attachments
        .iter()
        .flat_map(|it| [Inline::Code(file_name(it)), Inline::text(", ")])
        .collect();
    if names.pop().is_some() {
        paragraphs.push(phrases.fill("Attachments: {0}.", [names]));
    }
    Ok(paragraphs.into_iter().map(Block::Paragraph).collect())
}

/// The subtasks' own time limits and tolerances.
pub(super) fn subtasks(problem: &Problem, phrases: &Phrases) -> Vec<Block> {
    let mut sentences = Vec::new();
    for subtask in &problem.subtasks {
        let name = || vec![Inline::text(&subtask.name)];
        if let Some(time) = subtask.time {
            sentences.push(phrases.fill(
                "In subtask {0}, the time limit is {1}.",
                [name(), vec![Inline::text(seconds(time, phrases))]],
            ));
        }
        if let Some(tolerance) = subtask.tolerance {
            sentences.push(phrases.fill(
                "In subtask {0}, the absolute or relative error may be at most {1}.",
                [name(), error(tolerance)],
            ));
        }
    }
    sentences.into_iter().map(Block::Paragraph).collect()
}

pub(super) fn tolerance(problem: &Problem, phrases: &Phrases) -> Option<Block> {
    let (Checker::Compare(comparison), None) = (&problem.checker, problem.task.interactor()) else {
        return None;
    };
    let given = |tolerance: Option<f64>| tolerance.filter(|it| *it > 0.0);
    let sentence = match (given(comparison.absolute_tolerance), given(comparison.relative_tolerance)) {
        (None, None) => return None,
        (Some(absolute), None) => phrases.fill("A number is accepted if its absolute error is at most {0}.", [error(absolute)]),
        (None, Some(relative)) => phrases.fill("A number is accepted if its relative error is at most {0}.", [error(relative)]),
        (Some(absolute), Some(relative)) if absolute == relative => phrases.fill("A number is accepted if its absolute or relative error is at most {0}.", [error(absolute)]),
        (Some(absolute), Some(relative)) => phrases.fill("A number is accepted if its absolute error is at most {0}, or its relative error at most {1}.", [error(absolute), error(relative)]),
    };
    Some(Block::Paragraph(sentence))
}

/// To five digits, which leaves out the slack that a checker allows for rounding.
fn error(tolerance: f64) -> Vec<Inline> {
    let written = format!("{tolerance:.4e}");
    let (digits, exponent) = written.split_once('e').unwrap_or((&written, "0"));
    let tex = match digits.trim_end_matches('0').trim_end_matches('.') {
        _ if tolerance >= 0.01 || tolerance == 0.0 => {
            written.parse().unwrap_or(tolerance).to_string()
        }
        "1" => format!("10^{{{exponent}}}"),
        digits => format!("{digits} \\cdot 10^{{{exponent}}}"),
    };
    vec![Formula::parse(&tex).map_or(Inline::Code(tex), Inline::Math)]
}
