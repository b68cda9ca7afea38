//! Shows why a solution failed: the input, the difference, the conversation and standard error.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cairn_judge::{Judgement, Report, Verdict, last_lines};
use cairn_problem::Test;

use crate::render::{excerpt, path, printable, size, style};

const LINES: usize = 6;
const STDERR_LINES: usize = 8;
const TRANSCRIPT_LINES: usize = 14;
/// Enough of a file for its excerpt.
const READ_BYTES: u64 = 1 << 20;

/// The compiler's message, or the details of the test that shows what is wrong; indented.
pub fn of(report: &Report, tests: &[Test]) -> String {
    match (&report.compile_error, report.evidence()) {
        (Some(message), _) => message
            .lines()
            .map(|it| format!("  {}\n", printable(it)))
            .collect(),
        (None, Some((index, judgement))) => details(&tests[index], judgement),
        (None, None) => String::new(),
    }
}

fn details(test: &Test, judgement: &Judgement) -> String {
    let mut text = indented(&judgement.message, "  ");
    let origin = format!("input ({}, {})", path(&test.input), size(test.input_size));
    text += &section(&origin, &start_of(&test.input));
    let is_interactive = !judgement.transcript.is_empty();
    match judgement.verdict {
        Verdict::JudgeError => text += &section("the jury's standard error", &judgement.diff),
        _ if !judgement.diff.is_empty() => {
            text += &section(
                "difference (- answer, + output)",
                &coloured(&judgement.diff),
            )
        }
        Verdict::Accepted | Verdict::WrongAnswer if !is_interactive => {
            let output = if judgement.output.is_empty() {
                style::dim("(nothing)")
            } else {
                excerpt(&judgement.output, LINES)
            };
            text += &section("output", &output);
            text += &section("answer", &start_of(&test.answer));
        }
        Verdict::OutputLimit if !is_interactive => {
            text += &section("output", &excerpt(&judgement.output, LINES))
        }
        _ => {}
    }
    text += &section(
        "conversation (< jury, > solution)",
        &both_ends(&judgement.transcript),
    );
    text + &section(
        "standard error",
        &last_lines(&judgement.stderr, STDERR_LINES),
    )
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("  {}\n{}", style::dim(title), indented(body, "    "))
}

fn indented(text: &str, margin: &str) -> String {
    text.lines()
        .map(|line| format!("{margin}{line}\n"))
        .collect()
}

pub fn coloured(diff: &str) -> String {
    let colour = |line: &str| match line.chars().next() {
        Some('-') => style::good(line) + "\n",
        Some('+') => style::bad(line) + "\n",
        _ => format!("{line}\n"),
    };
    diff.lines().map(colour).collect()
}

fn start_of(file: &Path) -> String {
    let mut bytes = Vec::new();
    match File::open(file).and_then(|it| it.take(READ_BYTES).read_to_end(&mut bytes)) {
        Ok(0) => String::new(),
        Ok(_) => excerpt(&bytes, LINES),
        Err(error) => format!("(cannot be read: {error})"),
    }
}

fn both_ends(transcript: &str) -> String {
    let mut lines: Vec<_> = transcript.lines().collect();
    if lines.len() > TRANSCRIPT_LINES {
        lines.splice(
            TRANSCRIPT_LINES / 3..lines.len() - TRANSCRIPT_LINES / 2,
            ["..."],
        );
    }
    if lines.is_empty() {
        String::new()
    } else {
        excerpt(lines.join("\n").as_bytes(), lines.len())
    }
}
