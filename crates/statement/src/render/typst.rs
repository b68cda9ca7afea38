//! A statement or a booklet as Typst source. The setter's text goes only into string literals.

use super::is_wide;
use crate::document::{Block, Inline, Speaker, Style, Table, is_figure};
use crate::{Appearance, Booklet, Statement, base_language};

/// The definitions that a user's template follows, and may replace.
pub(crate) const DEFAULTS: &str = include_str!("statement.typ");

pub(crate) fn statement(statement: &Statement) -> String {
    preamble(&statement.title, &statement.language, &statement.appearance)
        + "#masthead()\n"
        + &problem(&statement.title, statement)
}

pub(crate) fn booklet(booklet: &Booklet) -> String {
    let cells = booklet.problems.iter().flat_map(|(label, statement)| {
        let [time, memory] = &statement.limits;
        [label, &statement.title, time, memory].map(|cell| string(cell))
    });
    let (language, heads) = booklet.cover();
    let heads = listed(heads.iter().map(|head| string(head)));
    let mut source = preamble(&booklet.name, language, &booklet.appearance);
    source += &format!("#cover(({heads}), {})\n", listed(cells));
    for (label, statement) in &booklet.problems {
        source += "#pagebreak(weak: true)\n";
        source += &problem(&format!("{label}. {}", statement.title), statement);
    }
    source
}

pub(crate) fn string(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => character.escape_unicode().to_string(),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn listed(arguments: impl Iterator<Item = String>) -> String {
    arguments.collect::<Vec<_>>().join(", ")
}

/// Its first line holds the values that templates use. Without a date of its own, the PDF's bytes
/// do not depend on when it was made.
fn preamble(title: &str, language: &str, appearance: &Appearance) -> String {
    let optional = |text: Option<&str>| text.map_or("none".to_owned(), string);
    format!(
        "#let (title, date, logo, language) = ({}, {}, {}, {})\n{DEFAULTS}{}\n\
         #set document(title: title, date: none)\n",
        string(title),
        optional(appearance.date.as_deref()),
        optional(appearance.logo.as_ref().map(|logo| &*logo.name)),
        string(base_language(language)),
        appearance.template.as_ref().map_or("", |(_, text)| text),
    )
}

fn problem(heading: &str, statement: &Statement) -> String {
    let mut source = format!(
        "#set text(lang: {})\n#problem({}, {})\n\n",
        string(base_language(&statement.language)),
        string(heading),
        string(&statement.limits_line)
    );
    for section in &statement.sections {
        if !section.title.is_empty() {
            source += &format!("#heading(level: 2){}\n\n", inlines(&section.title));
        }
        source += &format!("#{}\n\n", blocks(&section.blocks));
    }
    source
}

fn blocks(blocks: &[Block]) -> String {
    let calls: Vec<_> = blocks
        .iter()
        .map(|each| format!("#{}", block(each)))
        .collect();
    format!("[{}]", calls.join("\n\n"))
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(body) if is_figure(body) => format!("align(center){}", inlines(body)),
        Block::Paragraph(body) => inlines(body),
        Block::Heading(_, title) => format!("heading(level: 3){}", inlines(title)),
        Block::Code(code) => format!("verbatim({})", string(code)),
        Block::Quote(body) => format!("quote(block: true){}", blocks(body)),
        Block::List {
            first_number,
            items,
        } => {
            let items = listed(items.iter().map(|item| blocks(item)));
            match first_number {
                Some(first) => format!("enum(start: {first}, spacing: 0.8em, {items})"),
                None => format!("list(spacing: 0.8em, {items})"),
            }
        }
        Block::Table(content) => table(content),
        Block::Rule => "line(length: 100%, stroke: 0.5pt)".to_owned(),
        Block::Sample {
            captions,
            input,
            output,
        } => {
            let wide = is_wide(input, output);
            format!(
                "sample(({}), {}, {}, {wide})",
                listed(captions.iter().map(|it| string(it))),
                string(input),
                string(output)
            )
        }
        Block::Dialogue { captions, turns } => {
            let turns = turns.iter().map(|(speaker, text)| {
                format!("({}, {})", *speaker == Speaker::Judge, string(text))
            });
            format!(
                "dialogue(({}), {})",
                listed(captions.iter().map(|it| string(it))),
                listed(turns)
            )
        }
    }
}

fn table(table: &Table) -> String {
    let aligns = listed(table.columns.iter().map(|align| align.name().to_owned()));
    let head = listed(
        table
            .head
            .iter()
            .map(|cell| format!("strong{}", inlines(cell))),
    );
    let cells = listed(table.rows.iter().flatten().map(|cell| inlines(cell)));
    let columns = table.columns.len();
    format!(
        "align(center, table(columns: {columns}, align: ({aligns},), table.header({head}), {cells}))"
    )
}

fn inlines(inlines: &[Inline]) -> String {
    let calls = inlines.iter().map(|each| format!("#{};", inline(each)));
    format!("[{}]", calls.collect::<String>())
}

fn inline(inline: &Inline) -> String {
    match inline {
        Inline::Text(text) => string(text),
        Inline::Code(text) => format!("raw({})", string(text)),
        Inline::Math(formula) => format!("[{}]", formula.typst(false)),
        Inline::DisplayMath(formula) => format!("[{}]", formula.typst(true)),
        Inline::Styled(Style::Emphasis, body) => format!("emph{}", inlines(body)),
        Inline::Styled(Style::Strong, body) => format!("strong{}", inlines(body)),
        Inline::Styled(Style::Struck, body) => format!("strike{}", inlines(body)),
        Inline::Link { url, body } => format!("link({}){}", string(url), inlines(body)),
        Inline::Image { image, description } => {
            let width = image
                .width
                .map_or("auto".to_owned(), |share| format!("{:.0}%", share * 100.0));
            format!(
                "box(image({}, width: {width}, alt: {}))",
                string(&image.name),
                string(description)
            )
        }
        Inline::Break => "linebreak()".to_owned(),
    }
}
