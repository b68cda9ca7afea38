//! The few lines shown round a difference.

use std::fmt::Write;

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::scan::is_space;
use crate::text::{excerpt, excerpt_end};
use crate::{Comparison, Mode, Position};

/// Lines shown before, and after, the one that differs.
const CONTEXT_LINES: usize = 2;
/// Lines aligned. More than are shown, so that a missing line is seen as one.
const ALIGNED_LINES: usize = 8;
/// Characters shown of a line, and how many of them may precede the difference.
const WIDTH: usize = 70;
const LEAD: usize = 40;

/// The text round a place in a file.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) text: Vec<u8>,
    pub(crate) focus: usize,
    pub(crate) position: Position,
    pub(crate) cut_before: bool,
    pub(crate) cut_after: bool,
}

impl Window {
    pub(crate) fn before(&self) -> &[u8] {
        &self.text[..self.focus]
    }

    pub(crate) fn after(&self) -> &[u8] {
        &self.text[self.focus..]
    }

    fn line_start(&self) -> usize {
        memchr::memrchr(b'\n', self.before()).map_or(0, |last_break| last_break + 1)
    }

    /// The whole lines before the focus, nearest first.
    fn earlier_lines(&self) -> Vec<&[u8]> {
        let whole = lines(&self.text[..self.line_start()]).skip(usize::from(self.cut_before));
        let mut lines: Vec<_> = whole.collect();
        lines.reverse();
        lines
    }

    /// The line of the focus and those after it, without a last one that was cut very short.
    fn later_lines(&self) -> Vec<&[u8]> {
        let mut lines: Vec<_> = lines(&self.text[self.line_start()..]).collect();
        if self.cut_after && lines.len() > 1 {
            lines.pop_if(|last| last.len() <= WIDTH);
        }
        lines.truncate(ALIGNED_LINES);
        lines
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

#[derive(Clone, Debug)]
pub(crate) struct Diff {
    pub(crate) rules: Comparison,
    pub(crate) output: Window,
    pub(crate) answer: Window,
}

impl Diff {
    pub(crate) fn render(&self) -> String {
        let (output, answer) = (&self.output, &self.answer);
        let last = output.position.line.max(answer.position.line) + CONTEXT_LINES as u64;
        let mut page = Page {
            text: String::new(),
            digits: last.to_string().len(),
            exact: self.rules.mode == Mode::Exact,
        };
        let earlier = output.earlier_lines().into_iter().take(CONTEXT_LINES);
        for (back, line) in earlier.enumerate().rev() {
            page.line(' ', output.position.line - 1 - back as u64, line);
        }
        let (got, expected) = (output.later_lines(), answer.later_lines());
        for (tag, index) in self.align(&got, &expected) {
            let (sign, window, line) = match tag {
                ChangeTag::Delete => ('-', answer, expected[index]),
                ChangeTag::Insert => ('+', output, got[index]),
                ChangeTag::Equal => (' ', output, got[index]),
            };
            if index == 0 && tag != ChangeTag::Equal {
                page.focus_line(sign, window, line);
            } else if index <= CONTEXT_LINES {
                page.line(sign, window.position.line + index as u64, line);
            }
        }
        page.text
    }

    /// The lines to show, in order: an index into `expected` if deleted, else into `got`.
    fn align(&self, got: &[&[u8]], expected: &[&[u8]]) -> Vec<(ChangeTag, usize)> {
        // Lines that match by the rules get one key, so that only real faults show as changes.
        let key = |line: &&[u8]| {
            let matches = |other| self.rules.compare(*line, other);
            expected
                .iter()
                .position(|&other| matches(other).is_ok_and(|outcome| outcome.is_accepted()))
        };
        let old: Vec<_> = expected.iter().map(key).collect();
        let mut new: Vec<_> = got.iter().map(key).collect();
        if !new.is_empty() && new.first() == old.first() {
            // The files break their lines differently, and these two are alike by chance.
            new[0] = None;
        }
        let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
        let changes = operations.iter().flat_map(|op| op.iter_changes(&old, &new));
        changes
            .filter_map(|change| Some((change.tag(), change.new_index().or(change.old_index())?)))
            .collect()
    }
}

struct Page {
    text: String,
    digits: usize,
    /// Whether line ends and trailing blanks count, and so are shown.
    exact: bool,
}

impl Page {
    fn line(&mut self, sign: char, number: u64, line: &[u8]) {
        let shown = excerpt(self.visible(line), WIDTH);
        self.row(sign, &number.to_string(), &shown);
    }

    fn focus_line(&mut self, sign: char, window: &Window, line: &[u8]) {
        let (before, after) = line.split_at(window.focus - window.line_start());
        let lead = excerpt_end(before, LEAD);
        let indent = lead.chars().count();
        let rest = excerpt(self.visible(after), WIDTH.saturating_sub(indent));
        self.row(sign, &window.position.line.to_string(), &(lead + &rest));
        if sign == '+' {
            self.row(' ', "", &format!("{:indent$}^", ""));
        }
    }

    fn visible<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        let counts = |&byte: &u8| self.exact || !is_space(byte);
        &line[..line.iter().rposition(counts).map_or(0, |last| last + 1)]
    }

    fn row(&mut self, sign: char, number: &str, text: &str) {
        let (digits, gap) = (self.digits, if text.is_empty() { "" } else { " " });
        // Writing to a String cannot fail.
        let _ = writeln!(self.text, "{sign} {number:>digits$} |{gap}{text}");
    }
}
