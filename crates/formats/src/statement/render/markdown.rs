//! A statement as plain Markdown, with its constants and constraints written out.

use crate::statement::Statement;
use crate::statement::document::{Align, Block, Inline, Row, Style, Table};

pub(in crate::statement) fn kattis(statement: &Statement) -> String {
    let mut parts = Vec::new();
    for section in &statement.sections {
        if !section.title.is_empty() {
            parts.push(format!("## {}", inlines(&section.title)));
        }
        parts.extend(section.blocks.iter().filter_map(block));
    }
    parts.join("\n\n") + "\n"
}

fn blocks(blocks: &[Block]) -> String {
    blocks
        .iter()
        .filter_map(block)
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// `None` for a sample, which the judge shows from its tests.
fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Paragraph(body) => inlines(body),
        Block::Heading(_, title) => format!("### {}", inlines(title)),
        Block::Code(code) => format!("{0}\n{code}\n{0}", fence(code, 3)),
        Block::Quote(body) => prefixed(&blocks(body), "> ", "> "),
        Block::List {
            first_number,
            items,
        } => {
            let items = items.iter().zip(0..).map(|(item, index)| {
                let marker =
                    first_number.map_or("- ".to_owned(), |first| format!("{}. ", first + index));
                prefixed(&blocks(item), &marker, &" ".repeat(marker.len()))
            });
            items.collect::<Vec<_>>().join("\n")
        }
        Block::Table(content) => table(content),
        Block::Rule => "***".to_owned(),
        Block::Sample { .. } | Block::Dialogue { .. } => return None,
    })
}

fn prefixed(text: &str, first: &str, others: &str) -> String {
    first.to_owned() + &text.replace('\n', &format!("\n{others}"))
}

/// More backticks than any run of them in the code.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max();
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

fn table(table: &Table) -> String {
    let line = |row: &Row| {
        // A bar would end the cell, even within a formula.
        let cells = row.iter().map(|cell| {
            let pieces = cell.iter().map(|piece| match piece {
                Inline::Math(_) => inline(piece)
                    .replace("\\|", "\\Vert{}")
                    .replace('|', "\\vert{}"),
                Inline::Code(_) => inline(piece).replace('|', "\\|"),
                Inline::Break => " ".to_owned(),
                _ => inline(piece),
            });
            pieces.collect::<String>()
        });
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let rule = table.columns.iter().map(|align| match align {
        Align::Left => ":--|",
        Align::Center => ":-:|",
        Align::Right => "--:|",
    });
    let head = [line(&table.head), format!("|{}", rule.collect::<String>())];
    let lines = head.into_iter().chain(table.rows.iter().map(line));
    lines.collect::<Vec<_>>().join("\n")
}

fn inlines(inlines: &[Inline]) -> String {
    inlines.iter().map(inline).collect()
}

fn inline(inline: &Inline) -> String {
    match inline {
        Inline::Text(text) => escape(text),
        Inline::Code(code) if code.contains('`') => format!("{0} {code} {0}", fence(code, 1)),
        Inline::Code(code) => format!("`{code}`"),
        Inline::Math(formula) => format!("${}$", formula.tex),
        Inline::DisplayMath(formula) => format!("$${}$$", formula.tex),
        Inline::Styled(Style::Emphasis, body) => format!("*{}*", inlines(body)),
        Inline::Styled(Style::Strong, body) => format!("**{}**", inlines(body)),
        Inline::Styled(Style::Struck, body) => format!("~~{}~~", inlines(body)),
        Inline::Link { url, body } => {
            format!(
                "[{}](<{}>)",
                inlines(body),
                url.replace('<', "%3C").replace('>', "%3E")
            )
        }
        Inline::Image { image, description } => {
            format!("![{}]({})", escape(description), image.name)
        }
        Inline::Break => "\\\n".to_owned(),
    }
}

fn escape(text: &str) -> String {
    // At the start of a paragraph, `- ` or `1. ` would begin a list.
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        let markers = if digits == 0 { "-+=" } else { ".)" };
        if "\\`*_[]<>$&#|~".contains(character) || index == digits && markers.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
