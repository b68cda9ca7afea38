//! A result, told in the way of each protocol.

use anstyle::{AnsiColor, Style};

use super::args::Protocol;
use crate::Outcome;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// A comparison that was carried out.
pub struct Checked {
    pub outcome: Outcome,
    pub notes: Vec<String>,
    pub(super) has_tolerance: bool,
}

impl Checked {
    /// The verdict, a diff and the notes. It begins as testlib's messages do.
    pub(super) fn message(&self, colour: bool) -> String {
        let paint = |style: Style, text: &str| match colour {
            true => format!("{style}{text}{style:#}"),
            false => text.to_owned(),
        };
        let mut lines = Vec::new();
        if let Some(mismatch) = &self.outcome.mismatch {
            let place = mismatch.position().map_or("in any order:", |_| "at");
            lines.push(format!("{} {place} {mismatch}", paint(BAD, "wrong answer")));
            let diff = mismatch.diff();
            lines.extend(diff.lines().map(|line| paint(diff_style(line), line)));
            if !diff.is_empty() {
                lines.push("(- the answer, + the output)".to_owned());
            }
        } else {
            lines.push(format!("{} {}", paint(GOOD, "ok"), self.acceptance()));
        }
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.join("\n") + "\n"
    }

    fn acceptance(&self) -> String {
        let matches = "the output matches the answer";
        match self.outcome.largest_error {
            Some(error) => format!("{matches}; largest error {error}"),
            None if self.has_tolerance => format!("{matches}; largest error 0"),
            None => matches.to_owned(),
        }
    }
}

fn diff_style(line: &str) -> Style {
    match line.chars().next() {
        Some('-') => AnsiColor::Green.on_default(),
        Some('+') => AnsiColor::Red.on_default(),
        _ => Style::new(),
    }
}

/// Why there is no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Usage(String),
    /// The contestant's file cannot be read.
    #[error("{0}")]
    Output(String),
    /// A file of the jury's cannot be read or written.
    #[error("{0}")]
    Jury(String),
}

pub struct Report {
    pub(super) protocol: Protocol,
    pub result: Result<Checked, Failure>,
}

/// What to print and how to exit. `stderr` holds colour codes, for `anstream` to keep or strip.
pub struct Reply {
    pub stdout: &'static str,
    pub stderr: String,
    pub status: u8,
}

impl Report {
    pub fn reply(&self) -> Reply {
        let (stdout, stderr, status) = match &self.result {
            Ok(checked) => {
                let message = checked.message(true);
                match (self.protocol, checked.outcome.is_accepted()) {
                    (Protocol::Testlib, true) => ("", message, 0),
                    (Protocol::Testlib, false) => ("", message, 1),
                    (Protocol::Kattis, true) => ("", String::new(), 42),
                    (Protocol::Kattis, false) => ("", String::new(), 43),
                    // CMS shows the first line to the contestant, so it must not quote the answer.
                    (Protocol::Cms, true) => ("1.0\n", format!("translate:success\n{message}"), 0),
                    (Protocol::Cms, false) => ("0.0\n", format!("translate:wrong\n{message}"), 0),
                }
            }
            Err(failure) => {
                let (word, status) = match failure {
                    Failure::Usage(_) | Failure::Output(_) => ("error:", 2),
                    Failure::Jury(_) => ("FAIL", 3),
                };
                ("", format!("{BAD}{word}{BAD:#} {failure}\n"), status)
            }
        };
        Reply {
            stdout,
            stderr,
            status,
        }
    }
}
