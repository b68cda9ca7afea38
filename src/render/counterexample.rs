//! An input on which a program fails, with what was expected and what came.

use cairn_judge::{Judgement, Verdict, last_lines};
use cairn_strength::Counterexample;
use serde_json::{Map, Value, json};

use super::{excerpt, style};

const SHOWN_LINES: usize = 24;
const STDERR_LINES: usize = 6;
const LABEL_WIDTH: usize = 10;

/// A partial score has the verdict AC, which would not read as a failure.
pub fn verdict(judgement: &Judgement) -> String {
    match judgement.verdict {
        Verdict::Accepted => format!("{:.0}%", judgement.score * 100.0),
        verdict => verdict.to_string(),
    }
}

/// The parts worth showing, each with its label.
fn parts(example: &Counterexample, lines: usize) -> Vec<(&'static str, String)> {
    let judgement = &example.judgement;
    let mut parts = vec![("input", excerpt(&example.input, lines))];
    if judgement.is_full_marks() {
        return parts;
    }
    if !example.expected.is_empty() {
        parts.push(("expected", excerpt(&example.expected, lines)));
    }
    if !judgement.transcript.is_empty() {
        parts.push(("dialogue", excerpt(judgement.transcript.as_bytes(), lines)));
    } else if !judgement.output.is_empty() {
        parts.push(("got", excerpt(&judgement.output, lines)));
    } else if judgement.verdict == Verdict::WrongAnswer {
        parts.push(("got", "(nothing)".to_owned()));
    }
    if !judgement.stderr.trim().is_empty() {
        parts.push(("stderr", last_lines(&judgement.stderr, STDERR_LINES)));
    }
    parts
}

/// For where no heading tells the verdict: a failure other than a wrong output is named.
pub fn outcome_parts(example: &Counterexample, lines: usize) -> Vec<(&'static str, String)> {
    let judgement = &example.judgement;
    let mut parts = parts(example, lines);
    parts.retain(|(label, _)| *label != "stderr");
    if judgement.verdict != Verdict::WrongAnswer || example.expected.is_empty() {
        parts.push((
            "verdict",
            format!("{}: {}", verdict(judgement), judgement.message),
        ));
    }
    parts
}

pub fn blocks(example: &Counterexample) -> String {
    let parts = parts(example, SHOWN_LINES).into_iter();
    parts.map(|(label, text)| block(label, &text)).collect()
}

/// Lines with a label in the margin of the first.
pub fn block(label: &str, text: &str) -> String {
    let label = style::dim(format!("{label:LABEL_WIDTH$}"));
    let lines: Vec<_> = text.lines().collect();
    let margin = format!("\n  {:LABEL_WIDTH$}", "");
    format!("  {label}{}\n", lines.join(&margin))
}

/// Whether [`blocks`] shows less than the whole input.
pub fn is_cut(example: &Counterexample) -> bool {
    excerpt(&example.input, SHOWN_LINES).trim_end().as_bytes() != example.input.trim_ascii_end()
}

/// The same fields with or without an example, so that a reader need not test for them.
pub fn json(example: Option<&Counterexample>) -> Map<String, Value> {
    let field = |name: &str, value: &dyn Fn(&Counterexample) -> Value| {
        (name.to_owned(), example.map_or(Value::Null, value))
    };
    let text = |bytes: &[u8]| json!(String::from_utf8_lossy(bytes));
    Map::from_iter([
        field("input", &|it| text(&it.input)),
        field("expected", &|it| text(&it.expected)),
        field("got", &|it| text(&it.judgement.output)),
        field("verdict", &|it| json!(it.judgement.verdict)),
        field("message", &|it| json!(it.judgement.message)),
    ])
}
