//! A place in a file, for a diagnostic to point at.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use cairn_checker::text::escape;

/// A byte range of a text file, with enough of the text to show it.
#[derive(Clone)]
pub struct Place {
    path: Arc<str>,
    text: Arc<str>,
    range: Range<usize>,
    /// The line and column in the file, if `text` is only a window of one line.
    position: Option<(usize, usize)>,
}

impl Place {
    pub fn new(path: &str, text: &str, range: Range<usize>) -> Self {
        let whole = Self {
            path: path.into(),
            text: text.into(),
            range: 0..0,
            position: None,
        };
        whole.with_range(range)
    }

    /// The token at `offset` of a test's input, which may be huge or not text at all. Only a short,
    /// escaped window of its line is kept.
    pub fn in_input(path: &str, input: &[u8], offset: usize, position: (usize, usize)) -> Self {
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
            position: Some(position),
        }
    }

    /// Another range of the same text.
    pub(crate) fn with_range(&self, range: Range<usize>) -> Self {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.ceil_char_boundary(range.end).max(start);
        Self {
            range: start..end,
            ..self.clone()
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line in the file, from 1.
    pub fn line(&self) -> usize {
        let counted = || self.before().matches('\n').count() + 1;
        self.position.map_or_else(counted, |(line, _)| line)
    }

    /// The column in the file, from 1.
    pub fn column(&self) -> usize {
        self.position
            .map_or_else(|| self.column_in_text(), |(_, column)| column)
    }

    /// The column in [`Self::text`], from 1.
    pub fn column_in_text(&self) -> usize {
        let line = self
            .before()
            .chars()
            .rev()
            .take_while(|&character| character != '\n');
        line.count() + 1
    }

    fn before(&self) -> &str {
        &self.text[..self.range.start]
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
        self.position.map_or(1, |(line, _)| line)
    }

    pub(crate) fn marked(&self) -> &str {
        &self.text[self.range()]
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line(), self.column())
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
