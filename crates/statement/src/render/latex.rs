//! A statement as TeX, in the few commands that both Kattis and Polygon can turn into a page.

use crate::Statement;
use crate::document::{Align, Block, Inline, Role, Row, Section, Style, Table, is_figure};

/// The characters that mean something to TeX, as text spells them.
pub(crate) const TEXT_ESCAPES: [(char, &str); 14] = [
    ('\\', "\\textbackslash{}"),
    ('^', "\\textasciicircum{}"),
    ('~', "\\textasciitilde{}"),
    ('<', "\\textless{}"),
    ('>', "\\textgreater{}"),
    ('|', "\\textbar{}"),
    ('{', "\\{"),
    ('}', "\\}"),
    ('$', "\\$"),
    ('&', "\\&"),
    ('#', "\\#"),
    ('_', "\\_"),
    ('%', "\\%"),
    ('\u{a0}', "~"),
];

/// Signs that people paste, and that TeX's usual fonts lack.
const MATH_SIGNS: [(char, &str); 11] = [
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('−', "-"),
    ('…', "\\ldots"),
    ('→', "\\to"),
    ('∈', "\\in"),
    ('⊕', "\\oplus"),
    ('∞', "\\infty"),
];

pub(crate) fn kattis(statement: &Statement) -> String {
    let mut parts = vec![format!("\\problemname{{{}}}\n", prose(&statement.title))];
    for section in &statement.sections {
        if !section.title.is_empty() {
            parts.push(format!("\\section*{{{}}}\n", inlines(&section.title)));
        }
        parts.extend(section.blocks.iter().filter_map(block));
    }
    parts.join("\n")
}

pub(crate) fn polygon(statement: &Statement) -> Vec<(&'static str, String)> {
    let mut parts = vec![("name", statement.title.clone())];
    let mut name = "legend";
    for section in &statement.sections {
        // Polygon heads its own sections; any other keeps its heading within one of them.
        let is_native;
        (name, is_native) = polygon_home(section).unwrap_or((name, false));
        let mut text = blocks(&section.blocks);
        if !is_native {
            text = format!("{}\n{text}", subheading(&section.title));
        }
        match parts.iter_mut().find(|part| part.0 == name) {
            Some((_, earlier)) => earlier.extend(["\n", &text]),
            None if text.is_empty() => {}
            None => parts.push((name, text)),
        }
    }
    parts
}

fn polygon_home(section: &Section) -> Option<(&'static str, bool)> {
    Some(match section.role {
        Role::Legend => ("legend", true),
        Role::Input => ("input", true),
        Role::Constraints => ("input", false),
        Role::Output => ("output", true),
        Role::Interaction => ("interaction", true),
        Role::Scoring => ("scoring", true),
        Role::Samples | Role::Notes => ("notes", true),
        Role::Editorial => ("tutorial", true),
        Role::Other => return None,
    })
}

fn spelling(table: &[(char, &'static str)], character: char) -> Option<&'static str> {
    let found = table.iter().find(|entry| entry.0 == character);
    found.map(|entry| entry.1)
}

pub(crate) fn escape(text: &str) -> String {
    let mut tex = String::new();
    for character in text.chars() {
        match spelling(&TEXT_ESCAPES, character) {
            Some(escaped) => tex.push_str(escaped),
            // Two hyphens would become a dash.
            None if character == '-' && tex.ends_with('-') => tex.push_str("{}-"),
            None => tex.push(character),
        }
    }
    tex
}

fn prose(text: &str) -> String {
    let mut tex = escape(text);
    for (sign, command) in MATH_SIGNS {
        tex = tex.replace(sign, &format!("${command}$"));
    }
    // Two signs in a row must not open a displayed formula.
    tex.replace("$$", "${}$")
}

fn math(tex: &str) -> String {
    let mut tex = tex.to_owned();
    for (sign, command) in MATH_SIGNS {
        tex = tex.replace(sign, &format!("{command} "));
    }
    // Web pages know `\lt` and `\gt`, but TeX does not.
    let mut pieces = tex.split('\\');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |tex, piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        match &piece[..piece.len() - rest.len()] {
            "lt" => tex + "<" + rest,
            "gt" => tex + ">" + rest,
            _ => tex + "\\" + piece,
        }
    })
}

fn blocks(blocks: &[Block]) -> String {
    blocks
        .iter()
        .filter_map(block)
        .collect::<Vec<_>>()
        .join("\n")
}

fn environment(name: &str, body: &str) -> String {
    format!("\\begin{{{name}}}\n{body}\\end{{{name}}}\n")
}

fn subheading(title: &[Inline]) -> String {
    format!("\\textbf{{{}}}\n", inlines(title))
}

/// `None` for a sample, which the judge shows from its tests.
fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Paragraph(body) if is_figure(body) => environment("center", &(inlines(body) + "\n")),
        Block::Paragraph(body) => inlines(body) + "\n",
        Block::Heading(_, title) => subheading(title),
        Block::Code(code) => environment(
            "verbatim",
            &(code.replace("\\end{verbatim}", "\\end {verbatim}") + "\n"),
        ),
        Block::Quote(body) => environment("quote", &blocks(body)),
        Block::List {
            first_number,
            items,
        } => {
            let items = items
                .iter()
                .zip(0..)
                .map(|(item, index)| match first_number {
                    Some(first) if *first != 1 => {
                        format!("\\item[{}.] {}", first + index, blocks(item))
                    }
                    _ => format!("\\item{{}} {}", blocks(item)),
                });
            let name = first_number.map_or("itemize", |_| "enumerate");
            environment(name, &items.collect::<String>())
        }
        Block::Table(content) => environment("center", &table(content)),
        Block::Rule => environment("center", "* * *\n"),
        Block::Sample { .. } | Block::Dialogue { .. } => return None,
    })
}

fn table(table: &Table) -> String {
    let columns = table.columns.iter().map(|align| match align {
        Align::Left => "l|",
        Align::Center => "c|",
        Align::Right => "r|",
    });
    let line = |row: &Row, open: &str| {
        let cells = row.iter().map(|cell| format!("{open}{}}}", inlines(cell)));
        cells.collect::<Vec<_>>().join(" & ") + " \\\\ \\hline\n"
    };
    let rows: String = table.rows.iter().map(|row| line(row, "{")).collect();
    let (columns, head) = (columns.collect::<String>(), line(&table.head, "\\textbf{"));
    format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n{head}{rows}\\end{{tabular}}\n")
}

fn inlines(inlines: &[Inline]) -> String {
    let mut tex = String::new();
    for piece in inlines.iter().map(inline) {
        if tex.ends_with('$') && piece.starts_with('$') {
            tex.push_str("{}");
        }
        tex.push_str(&piece);
    }
    tex
}

fn inline(inline: &Inline) -> String {
    match inline {
        Inline::Text(text) => prose(text),
        Inline::Code(text) => format!("\\texttt{{{}}}", prose(text)),
        Inline::Math(formula) => format!("${}$", math(&formula.tex)),
        Inline::DisplayMath(formula) => {
            format!("$${}$$", math(&as_inner_environment(&formula.tex)))
        }
        Inline::Styled(Style::Emphasis, body) => format!("\\emph{{{}}}", inlines(body)),
        Inline::Styled(Style::Strong, body) => format!("\\textbf{{{}}}", inlines(body)),
        Inline::Styled(Style::Struck, body) => format!("\\sout{{{}}}", inlines(body)),
        Inline::Link { url, body } => {
            let url = url
                .replace('\\', "%5C")
                .replace('{', "%7B")
                .replace('}', "%7D")
                .replace('^', "%5E");
            let url = url.replace('%', "\\%").replace('#', "\\#");
            format!("\\href{{{url}}}{{{}}}", inlines(body))
        }
        Inline::Image { image, .. } if image.suits_tex() => {
            let share = image.width.unwrap_or(1.0);
            format!(
                "\\includegraphics[width={share:.2}\\textwidth]{{{}}}",
                image.name
            )
        }
        Inline::Image { description, .. } => format!("\\emph{{{}}}", prose(description)),
        Inline::Break => "\\mbox{}\\newline{}".to_owned(),
    }
}

/// Markdown puts `align` inside `$$`, where TeX allows only `aligned`.
fn as_inner_environment(tex: &str) -> String {
    let pairs = [
        ("align", "aligned"),
        ("gather", "gathered"),
        ("equation", "gathered"),
    ];
    pairs.iter().fold(tex.to_owned(), |tex, (outer, inner)| {
        let tex = tex.replace(&format!("{{{outer}*}}"), &format!("{{{outer}}}"));
        ["begin", "end"].iter().fold(tex, |tex, word| {
            tex.replace(
                &format!("\\{word}{{{outer}}}"),
                &format!("\\{word}{{{inner}}}"),
            )
        })
    })
}
