//! Maps positions in decoded TOML strings, which the input language sees, back to the file.

use std::ops::Range;

use cairn_spec::{Fragment, Span, SpecError};

use crate::document::Document;
use crate::located::At;
use crate::{Diagnostic, Place};

/// Where each fragment handed to the input language came from. A fragment's id is its index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fragments {
    origins: Vec<Origin>,
}

#[derive(Clone, Debug)]
enum Origin {
    /// A key or a value, with its quotes if it has any.
    Toml(Place),
    /// Text that is not encoded in any way.
    Plain(Place),
}

impl Fragments {
    pub fn add<T>(&mut self, document: &Document, origin: &At<T>, text: &str) -> Fragment {
        self.push(Origin::Toml(document.place(origin)), text)
    }

    pub fn add_all(&mut self, document: &Document, strings: &[At<String>]) -> Vec<Fragment> {
        let add = |string: &At<String>| self.add(document, string, string);
        strings.iter().map(add).collect()
    }

    pub fn add_plain(&mut self, shown: &str, text: &str) -> Fragment {
        self.push(Origin::Plain(Place::new(shown, text, 0..0)), text)
    }

    fn push(&mut self, origin: Origin, text: &str) -> Fragment {
        self.origins.push(origin);
        Fragment::new(self.origins.len() - 1, text)
    }

    pub fn place(&self, span: &Span) -> Option<Place> {
        Some(match self.origins.get(span.fragment)? {
            Origin::Plain(place) => place.with_range(span.start..span.end),
            Origin::Toml(place) => within_string(place, span.start..span.end),
        })
    }

    pub fn explain(&self, error: SpecError) -> Diagnostic {
        let mut diagnostic = Diagnostic::usage(error.message);
        diagnostic.help = error.help;
        for label in &error.labels {
            if let Some(place) = self.place(&label.span) {
                diagnostic = diagnostic.at(&place, &label.text);
            }
        }
        let first = error.labels.first();
        match first.and_then(|label| self.origins.get(label.span.fragment)) {
            Some(Origin::Toml(place)) if has_swallowed_command(place.marked()) => diagnostic.help(
                r"between double quotes TOML reads \t and \n as a tab and a new line; use single quotes",
            ),
            _ => diagnostic,
        }
    }
}

/// Whether a double-quoted string holds a TeX command that TOML takes for an escape.
fn has_swallowed_command(source: &str) -> bool {
    let source = source.replace(r"\\", "");
    let commands = [r"\times", r"\text", r"\neq", r"\ne ", r"\bmod", r"\frac"];
    source.starts_with('"') && commands.iter().any(|command| source.contains(command))
}

/// The place of `decoded`, a byte range of the value of the TOML string at `string`.
pub(crate) fn within_string(string: &Place, decoded: Range<usize>) -> Place {
    let source = string.marked();
    if !source.starts_with(['"', '\'']) {
        // A number reaches the language in another spelling, so only the whole can be shown.
        return string.clone();
    }
    let base = string.range().start;
    let [start, end] = [decoded.start, decoded.end].map(|at| base + source_offset(source, at));
    string.with_range(start..end)
}

/// Where in `source`, a TOML string with its quotes, byte `target` of its value is written.
fn source_offset(source: &str, target: usize) -> usize {
    let multi_line = source.starts_with("'''") || source.starts_with("\"\"\"");
    let quotes = if multi_line { 3 } else { 1 };
    let has_escapes = source.starts_with('"');
    let end = source.len() - quotes;
    let mut offset = quotes + usize::from(multi_line && source[quotes..].starts_with('\n'));
    let mut decoded = 0;
    while offset < end {
        let rest = &source[offset..end];
        let (written, value) = match rest.chars().next() {
            Some('\\') if has_escapes => escape_lengths(rest),
            first => first.map_or((1, 1), |plain| (plain.len_utf8(), plain.len_utf8())),
        };
        if decoded + value > target {
            break;
        }
        offset += written;
        decoded += value;
    }
    offset.min(end)
}

/// The length of the escape that starts `source`, and of what it stands for.
fn escape_lengths(source: &str) -> (usize, usize) {
    let digits = match source.as_bytes().get(1) {
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        Some(b' ' | b'\t' | b'\n') => {
            let after = source[1..].trim_start_matches([' ', '\t', '\n']);
            return (source.len() - after.len(), 0);
        }
        _ => return (2, 1),
    };
    let code = source.get(2..2 + digits);
    let character = code.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    (2 + digits, character.map_or(1, char::len_utf8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_in_every_kind_of_string() {
        let sources = [
            r#""a WORD b""#,
            r"'a \le WORD'",
            "'''\nn\n≤ WORD\n'''",
            r#""\t\"\u2264\U0001F600\xe9\\WORD""#,
            "\"\"\"\none \\\n    WORD\"\"\"",
        ];
        for source in sources {
            let text = format!("key = {source}\n");
            let table: toml::Table = text.parse().unwrap();
            let start = table["key"].as_str().unwrap().find("WORD").unwrap();
            let string = Place::new("f", &text, 6..6 + source.len());
            assert_eq!(within_string(&string, start..start + 4).marked(), "WORD");
        }
    }
}
