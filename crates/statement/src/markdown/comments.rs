//! Takes the comments out before Markdown is parsed, which would end one at an empty line.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Word processors turn two hyphens into a dash.
const OPENINGS: [&str; 3] = ["<!--", "<!—", "<!–"];
const CLOSINGS: [&str; 4] = ["-->", "--!>", "—>", "–>"];
/// A definition of a link that nothing uses, which is text unless an empty line precedes it.
const LINE_COMMENTS: [&str; 2] = ["[//]:", "[comment]:"];
const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];

/// A text with parts taken out.
pub(super) struct Uncommented {
    pub text: String,
    /// Where each part was taken out, in order, and its length.
    cuts: Vec<(usize, usize)>,
}

impl Uncommented {
    /// Fails with the place of a comment that is never closed.
    pub fn of(original: &str) -> Result<Self, Range<usize>> {
        let mut this = Self {
            text: original.to_owned(),
            cuts: Vec::new(),
        };
        let (mut code, mut from) = (code_ranges(original), 0);
        while let Some(start) = this.text[from..].find(['<', '[']).map(|at| from + at) {
            from = start + 1;
            let (before, rest) = this.text.split_at(start);
            if before.ends_with('\\') || code.iter().any(|range| range.contains(&start)) {
                continue;
            }
            let indent = before.len() - before.trim_end_matches([' ', '\t']).len();
            let earlier = &before[..start - indent];
            let starts_line = earlier.is_empty() || earlier.ends_with('\n');
            let starts_with =
                |marks: &[&'static str]| marks.iter().copied().find(|it| rest.starts_with(it));
            let length = if let Some(opening) = starts_with(&OPENINGS) {
                let ends = CLOSINGS
                    .iter()
                    .filter_map(|it| Some(rest.find(it)? + it.len()));
                ends.min()
                    .ok_or_else(|| this.original_range(&(start..start + opening.len())))?
            } else if starts_line && starts_with(&LINE_COMMENTS).is_some() {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(tag) = starts_with(&BREAKS)
                && starts_line
                && (earlier.is_empty() || earlier.ends_with("\n\n"))
            {
                // Markdown would take the whole paragraph for HTML.
                tag.len()
            } else {
                continue;
            };
            let (mut cut, after) = (start..start + length, &rest[length..]);
            if after.starts_with('\n') {
                cut.start -= indent;
                // An empty line would end a table.
                let is_in_table = starts_line && earlier.ends_with("|\n");
                cut.end += usize::from(is_in_table);
            } else if starts_line {
                cut.end += after.len() - after.trim_start_matches(' ').len();
            }
            this.text.replace_range(cut.clone(), "");
            this.cuts.push((cut.start, cut.len()));
            // What was taken out may have opened or closed code.
            (code, from) = (code_ranges(&this.text), cut.start);
        }
        Ok(this)
    }

    pub fn original_range(&self, range: &Range<usize>) -> Range<usize> {
        let restore = |offset: usize, is_end: bool| {
            self.cuts
                .iter()
                .rev()
                .fold(offset, |offset, &(at, length)| {
                    match offset >= at + usize::from(is_end) {
                        true => offset + length,
                        false => offset,
                    }
                })
        };
        let start = restore(range.start, false);
        start..restore(range.end, true).max(start)
    }
}

/// Indented code is not among them: an indented comment is far likelier.
fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let code = events.filter(|(event, _)| {
        matches!(
            event,
            Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        )
    });
    code.map(|(_, range)| range).collect()
}
