//! Reads the setter's Markdown into blocks.

use std::iter::Peekable;
use std::ops::Range;
use std::path::Path;

use cairn_problem::{Diagnostic, Place, Problem, read_text, shown};
use pulldown_cmark::{Alignment, Event, OffsetIter, Options, Parser, Tag, TextMergeWithOffset};

use super::Image;
use super::document::{Align, Block, Inline, Row, Style, Table, plain_text};
use super::math::Formula;
use comments::Uncommented;
use placeholders::Setting;

mod comments;
mod placeholders;

const MAX_NESTING: usize = 24;
const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];
const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub(super) fn read(
    problem: &Problem,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Block>, Diagnostic> {
    let original = without_stray_spaces(&read_text(path)?);
    let uncommented = Uncommented::of(&original).map_err(|range| {
        Diagnostic::usage("this comment is never closed")
            .at(&Place::new(&shown(path), &original, range), "")
            .help("end it with `-->`, or write `\\<!--` to show it")
    })?;
    let text = &uncommented.text;
    let options = Options::ENABLE_MATH
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_SMART_PUNCTUATION;
    let events = Parser::new_ext(text, options).into_offset_iter();
    let mut reader = Reader {
        problem,
        file: shown(path),
        text,
        original: &original,
        uncommented: &uncommented,
        events: TextMergeWithOffset::new(events).peekable(),
        depth: 0,
        warnings,
    };
    reader.blocks()
}

/// To Markdown, unseen blanks at a line's end break the line, and a pasted non-breaking space
/// after `##` undoes the heading.
fn without_stray_spaces(text: &str) -> String {
    let plain = text.replace('\u{a0}', " ");
    let lines = plain.lines().map(str::trim_end);
    lines.flat_map(|line| [line, "\n"]).collect()
}

struct Reader<'a> {
    problem: &'a Problem,
    file: String,
    text: &'a str,
    original: &'a str,
    uncommented: &'a Uncommented,
    events: Peekable<TextMergeWithOffset<'a, OffsetIter<'a>>>,
    depth: usize,
    warnings: &'a mut Vec<Diagnostic>,
}

type Read<T> = Result<T, Diagnostic>;

impl<'a> Reader<'a> {
    /// The blocks up to the end of the enclosing element.
    fn blocks(&mut self) -> Read<Vec<Block>> {
        let mut blocks = Vec::new();
        loop {
            // The text of a tight list's item is in no paragraph.
            let loose = self.inlines()?;
            if !loose.is_empty() {
                blocks.push(Block::Paragraph(loose));
            }
            match self
                .events
                .next_if(|(event, _)| !matches!(event, Event::End(_)))
            {
                Some((Event::Start(tag), range)) => {
                    blocks.extend(self.within(&range, |reader| reader.block(tag, &range))?);
                }
                Some(_) => blocks.push(Block::Rule),
                None => return Ok(blocks),
            }
        }
    }

    /// Reads the content of an element that has just started, and then its end.
    fn within<T>(
        &mut self,
        range: &Range<usize>,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        if self.depth == MAX_NESTING {
            let message = format!("lists, quotes and styles may nest only {MAX_NESTING} deep");
            return Err(self.diagnostic(message, range, ""));
        }
        self.depth += 1;
        let content = read(self)?;
        self.depth -= 1;
        self.events.next();
        Ok(content)
    }

    /// Reads each element within the current one: the items of a list, or the cells of a row.
    fn children<T>(&mut self, read: impl Fn(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut children = Vec::new();
        while let Some((_, range)) = self.events.next_if(|(e, _)| matches!(e, Event::Start(_))) {
            children.push(self.within(&range, &read)?);
        }
        Ok(children)
    }

    fn block(&mut self, tag: Tag, range: &Range<usize>) -> Read<Option<Block>> {
        Ok(Some(match tag {
            Tag::Paragraph => Block::Paragraph(self.inlines()?),
            Tag::Heading { level, .. } => Block::Heading(level as u8, self.inlines()?),
            Tag::CodeBlock(_) => {
                let code = self.literal_text();
                Block::Code(self.fill(code.trim_end_matches('\n'), Setting::Code, range)?)
            }
            Tag::HtmlBlock => {
                let html = self.literal_text();
                return Ok(self
                    .html(&html, range)
                    .map(|text| Block::Paragraph(vec![text])));
            }
            Tag::List(first_number) => Block::List {
                first_number,
                items: self.children(Self::blocks)?,
            },
            Tag::Table(alignments) => Block::Table(self.table(&alignments)?),
            _ => Block::Quote(self.blocks()?),
        }))
    }

    fn literal_text(&mut self) -> String {
        let mut literal = String::new();
        while let Some((Event::Text(text) | Event::Html(text), _)) = self
            .events
            .next_if(|(event, _)| !matches!(event, Event::End(_)))
        {
            literal.push_str(&text);
        }
        literal
    }

    fn table(&mut self, alignments: &[Alignment]) -> Read<Table> {
        let rows: Vec<Row> = self.children(|row| row.children(Self::inlines))?;
        let mut rows = rows.into_iter();
        let columns = alignments.iter().map(|alignment| match alignment {
            Alignment::None | Alignment::Left => Align::Left,
            Alignment::Center => Align::Center,
            Alignment::Right => Align::Right,
        });
        Ok(Table {
            columns: columns.collect(),
            head: rows.next().unwrap_or_default(),
            rows: rows.collect(),
        })
    }

    fn inlines(&mut self) -> Read<Vec<Inline>> {
        let mut inlines = Vec::new();
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            let inline = match event {
                Event::Text(text) => {
                    let text = self.take_width(&text, inlines.last_mut(), &range)?;
                    Some(Inline::Text(self.fill(text, Setting::Prose, &range)?))
                }
                Event::Code(code) => Some(Inline::Code(self.fill(&code, Setting::Code, &range)?)),
                Event::InlineMath(tex) => Some(self.math(&tex, Inline::Math, &range)?),
                Event::DisplayMath(tex) => Some(self.math(&tex, Inline::DisplayMath, &range)?),
                Event::InlineHtml(html) => self.html(&html, &range),
                Event::HardBreak => Some(Inline::Break),
                Event::Start(tag) => {
                    let body = self.within(&range, Self::inlines)?;
                    Some(self.span(tag, body, &range)?)
                }
                _ => Some(Inline::text(" ")),
            };
            inlines.extend(inline);
        }
        Ok(inlines)
    }

    /// Gives an image the `{width=40%}` that follows it, and returns the rest of the text.
    fn take_width<'t>(
        &self,
        text: &'t str,
        before: Option<&mut Inline>,
        range: &Range<usize>,
    ) -> Read<&'t str> {
        let braces = text.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (Some(Inline::Image { image, .. }), Some((setting, rest))) = (before, braces) else {
            return Ok(text);
        };
        let Some(width) = setting.trim().strip_prefix("width") else {
            return Ok(text);
        };
        image
            .set_width(width.trim_matches(['=', ' ', '“', '”']))
            .ok_or_else(|| {
                self.diagnostic("cannot read this image's width", range, "")
                    .help("write {width=40%}, {width=5cm} or {width=300px}")
            })?;
        Ok(rest)
    }

    fn span(&mut self, tag: Tag, body: Vec<Inline>, range: &Range<usize>) -> Read<Inline> {
        Ok(match tag {
            Tag::Strong => Inline::Styled(Style::Strong, body),
            Tag::Strikethrough => Inline::Styled(Style::Struck, body),
            Tag::Image { dest_url, .. } => Inline::Image {
                image: Image::load(&self.problem.root, &dest_url).map_err(|why| {
                    self.diagnostic(format!("cannot show the image `{dest_url}`"), range, &why)
                })?,
                description: plain_text(&body),
            },
            Tag::Link { dest_url, .. } if LINK_SCHEMES.iter().any(|s| dest_url.starts_with(s)) => {
                let url = dest_url.into_string();
                Inline::Link { url, body }
            }
            // `a[i](j)` is far likelier than a link that could lead anywhere from a PDF.
            Tag::Link { .. } => Inline::text(&self.text[range.clone()]),
            _ => Inline::Styled(Style::Emphasis, body),
        })
    }

    fn math(
        &mut self,
        tex: &str,
        wrap: fn(Formula) -> Inline,
        range: &Range<usize>,
    ) -> Read<Inline> {
        let tex = self.fill(tex, Setting::Math, range)?;
        Ok(Formula::parse(&tex).map(wrap).unwrap_or_else(|why| {
            let message = "this formula cannot be typeset, so it is shown as it was written";
            self.warnings.push(self.diagnostic(message, range, &why));
            Inline::Code(tex.replace('\n', " "))
        }))
    }

    /// HTML is text, as in `vector<int>`. Only `<br>` has its usual meaning.
    fn html(&mut self, text: &str, range: &Range<usize>) -> Option<Inline> {
        if text.contains("</") || text.contains("<img") {
            let warning = self.diagnostic("HTML in a statement is shown as text", range, "");
            let help = "use Markdown: **bold**, ![description](picture.png), $x_1$";
            self.warnings.push(warning.help(help));
        }
        match text.trim() {
            "" => None,
            text if BREAKS.contains(&text) => Some(Inline::Break),
            text => Some(Inline::text(text.replace('\n', " "))),
        }
    }

    fn fill(&self, text: &str, setting: Setting, range: &Range<usize>) -> Read<String> {
        placeholders::fill(text, setting, &self.problem.constants).map_err(|unknown| {
            let written = format!("{{{{{}}}}}", unknown.name);
            let found = self.text[range.clone()].find(&written);
            let start = found.map(|offset| range.start + offset);
            let range = start.map_or(range.clone(), |start| start..start + written.len());
            let message = format!("there is no constant `{}`", unknown.name);
            self.diagnostic(message, &range, "").help(unknown.help)
        })
    }

    fn diagnostic(&self, message: impl ToString, range: &Range<usize>, label: &str) -> Diagnostic {
        let place = Place::new(
            &self.file,
            self.original,
            self.uncommented.original_range(range),
        );
        Diagnostic::usage(message.to_string()).at(&place, label)
    }
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
        ),
        Event::End(_) | Event::Rule => false,
        _ => true,
    }
}
