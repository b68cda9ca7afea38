//! The one form in which errors and warnings reach the user: what, where, and how to mend it.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use cairn_checker::text::escape;

/// Who is to blame, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The thing examined: a solution, an input, a file in `data/`.
    Subject,
    /// The command line or a configuration file.
    Usage,
    /// The judging itself: a jury program or the machine.
    Judge,
}

/// An error or a warning.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub fault: Fault,
    /// A stable name, by which scripts know it and `[verify] allow` silences a warning.
    pub name: Option<&'static str>,
    pub message: String,
    /// The first is where the fault lies; the others give context.
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

/// A place that a diagnostic points at, with the words to show beside it.
#[derive(Clone, Debug)]
pub struct Mark {
    pub place: Place,
    pub label: String,
}

impl Diagnostic {
    fn new(fault: Fault, message: impl Display) -> Self {
        Self {
            fault,
            name: None,
            message: message.to_string(),
            marks: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn subject(message: impl Display) -> Self {
        Self::new(Fault::Subject, message)
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Fault::Usage, message)
    }

    pub fn judge(message: impl Display) -> Self {
        Self::new(Fault::Judge, message)
    }

    /// "cannot ACTION PATH: why".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let diagnostic = Self::judge(format!("cannot {action} {}: {error}", path.display()));
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                diagnostic.help("free some space on that disk and run the command again")
            }
            _ => diagnostic,
        }
    }

    #[must_use]
    pub fn at(mut self, place: &Place, label: impl Display) -> Self {
        self.marks.push(Mark {
            place: place.clone(),
            label: label.to_string(),
        });
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        self.name = Some(name);
        self
    }

    /// Says what was being worked on: "CONTEXT: message".
    #[must_use]
    pub fn within(mut self, context: &str) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    #[must_use]
    pub fn blame(mut self, fault: Fault) -> Self {
        self.fault = fault;
        self
    }
}

/// A byte range of a text file, with enough of the text to show it.
#[derive(Clone)]
pub struct Place {
    path: Arc<str>,
    text: Arc<str>,
    range: Range<usize>,
    line: usize,
    column: usize,
}

impl Place {
    pub fn new(path: &str, text: &str, range: Range<usize>) -> Self {
        let whole = Self {
            path: path.into(),
            text: text.into(),
            range: 0..0,
            line: 1,
            column: 1,
        };
        whole.with_range(range)
    }

    /// The token at `offset` of a test's input, which may be huge or not text at all. Only a short,
    /// escaped window of its line is kept.
    pub(crate) fn in_input(
        path: &str,
        input: &[u8],
        offset: usize,
        (line, column): (usize, usize),
    ) -> Self {
        const REACH: usize = 40;
        let (before, after) = input.split_at(offset.min(input.len()));
        let near = &before[before.len().saturating_sub(REACH)..];
        let line_start = near.iter().rposition(|&byte| byte == b'\n');
        let mut text = match line_start {
            Some(newline) => escape(&near[newline + 1..]),
            None if near.len() < before.len() => format!("…{}", escape(near)),
            None => escape(near),
        };
        let rest_of_line = after.iter().take(REACH).take_while(|&&byte| byte != b'\n');
        let (shown, hidden) = after.split_at(rest_of_line.count());
        let token = shown.iter().take_while(|&&byte| byte != b' ').count();
        let (token, tail) = shown.split_at(token.max(1).min(shown.len()));
        let start = text.len();
        text += &escape(token);
        let range = start..text.len();
        text += &escape(tail);
        if hidden.first().is_some_and(|&byte| byte != b'\n') {
            text.push('…');
        }
        Self {
            path: path.into(),
            text: text.into(),
            range,
            line,
            column,
        }
    }

    /// Another range of the same text.
    pub(crate) fn with_range(&self, range: Range<usize>) -> Self {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.ceil_char_boundary(range.end).max(start);
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            path: self.path.clone(),
            text: self.text.clone(),
            range: start..end,
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line in the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in the file, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The file's text, or a window of it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The marked bytes of [`Self::text`].
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line of the file at which [`Self::text`] starts.
    pub fn first_line(&self) -> usize {
        let above = self.text[..self.range.start].matches('\n').count();
        self.line.saturating_sub(above)
    }

    pub(crate) fn marked(&self) -> &str {
        &self.text[self.range()]
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_counts_columns_in_characters() {
        let text = "a\n≤ b\n";
        let place = Place::new("f", text, text.find('b').unwrap()..text.len() - 1);
        assert_eq!((place.line(), place.column(), place.marked()), (2, 3, "b"));
    }

    #[test]
    fn a_place_in_a_long_input_keeps_a_window_and_the_true_position() {
        let mut input = b"1\n".to_vec();
        input.extend(b"7 ".repeat(1000));
        let offset = input.len();
        input.extend(b"x\0y ");
        input.extend(b"7 ".repeat(1000));
        let place = Place::in_input("f", &input, offset, (2, 2001));
        assert_eq!(place.marked(), r"x\0y");
        assert_eq!((place.first_line(), place.column()), (2, 2001));
        assert!(place.text().starts_with('…') && place.text().ends_with('…'));
        assert!(place.text().len() < 100);
    }
}
