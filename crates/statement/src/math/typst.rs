//! A formula in Typst's math mode.
//!
//! Every character is written as an escape, so none can be taken for syntax or join into a name.

use super::{Class, Font, Formula, Node, Placement};
use crate::render::typst::string;

impl Formula {
    pub(crate) fn typst(&self, displayed: bool) -> String {
        let space = if displayed { " " } else { "" };
        format!("${space}{}{space}$", row(&self.nodes))
    }
}

/// The function that draws a mark, and its argument after the base. `None` if it is no accent.
pub(super) fn accent(mark: char, is_under: bool) -> Option<(&'static str, Option<char>)> {
    let combining = match (mark, is_under) {
        ('‾', false) => return Some(("overline", None)),
        ('_', true) => return Some(("underline", None)),
        ('⏞', false) => return Some(("overbrace", None)),
        ('⏟', true) => return Some(("underbrace", None)),
        ('`', false) => '\u{300}',
        ('´', false) => '\u{301}',
        ('^', false) => '\u{302}',
        ('~', false) => '\u{303}',
        ('˘', false) => '\u{306}',
        ('˙', false) => '\u{307}',
        ('¨', false) => '\u{308}',
        ('ˇ', false) => '\u{30c}',
        ('←', false) => '\u{20d6}',
        ('→', false) => '\u{20d7}',
        _ => return None,
    };
    Some(("accent", Some(combining)))
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(char::escape_unicode).collect()
}

fn row(nodes: &[Node]) -> String {
    match nodes {
        [] => string(""),
        _ => nodes.iter().map(node).collect(),
    }
}

/// Never empty, since it may be a function's argument.
fn node(current: &Node) -> String {
    let written = Some(content(current)).filter(|written| !written.is_empty());
    written.unwrap_or_else(|| string(""))
}

fn content(current: &Node) -> String {
    match current {
        Node::Word(word, Font::Usual) => escaped(word),
        Node::Word(word, font) | Node::Text(word, font) => styled(word, *font),
        Node::Function(name) if name == "mod" => r#"class("binary","mod")"#.to_owned(),
        Node::Function(name) => format!("op({})", string(name)),
        Node::Symbol(sign, Class::Relation) if sign.chars().count() > 1 => {
            format!("class(\"relation\",{})", string(sign))
        }
        Node::Symbol(sign, Class::Relation) => format!("class(\"relation\",{})", escaped(sign)),
        Node::Symbol(sign, _) => escaped(sign),
        Node::Space(ems) => format!("#h({ems:.2}em);"),
        Node::Row(nodes) => row(nodes),
        Node::Fenced(open, nodes, close) => {
            let fence = |sign: &Option<char>| sign.map(|sign| sign.escape_unicode().to_string());
            let (open, close) = (
                fence(open).unwrap_or_default(),
                fence(close).unwrap_or_default(),
            );
            format!("lr({open}{}{close})", row(nodes))
        }
        Node::Fraction {
            parts,
            has_bar: true,
        } => format!("frac({},{})", node(&parts[0]), node(&parts[1])),
        Node::Fraction { parts, .. } => {
            format!("vec(delim:#none,{},{})", node(&parts[0]), node(&parts[1]))
        }
        Node::Root { body, degree: None } => format!("sqrt({})", node(body)),
        Node::Root {
            body,
            degree: Some(degree),
        } => format!("root({},{})", node(degree), node(body)),
        Node::Scripts {
            base,
            below,
            above,
            placement,
        } => {
            let base = match placement {
                Placement::Beside => format!("scripts({})", node(base)),
                Placement::Stacked => format!("limits({})", node(base)),
                Placement::Movable => format!("limits(inline:#false,{})", node(base)),
            };
            let script = |side, script: &Option<Box<Node>>| {
                script
                    .as_ref()
                    .map_or(String::new(), |script| format!(",{side}:{}", node(script)))
            };
            format!("attach({base}{}{})", script('b', below), script('t', above))
        }
        Node::Accent {
            base,
            mark,
            is_under,
        } => match accent(*mark, *is_under) {
            Some((name, Some(mark))) => format!("{name}({},{})", node(base), mark.escape_unicode()),
            Some((name, None)) => format!("{name}({})", node(base)),
            None => node(base),
        },
        Node::Table {
            rows,
            are_equations: true,
            ..
        } => {
            let line = |cells: &Vec<Vec<Node>>| {
                cells
                    .iter()
                    .map(|cell| row(cell))
                    .collect::<Vec<_>>()
                    .join("&")
            };
            rows.iter().map(line).collect::<Vec<_>>().join("\\ ")
        }
        Node::Table { columns, rows, .. } => {
            let lines = rows.iter().map(|cells| {
                let cells: Vec<_> = cells
                    .iter()
                    .map(|cell| format!("${}$", row(cell)))
                    .collect();
                format!(",#({},)", cells.join(","))
            });
            let lines: String = lines.collect();
            let align = columns.first().map_or("center", |align| align.name());
            format!("lines(#{align}{lines})")
        }
    }
}

fn styled(text: &str, font: Font) -> String {
    let quoted = string(text);
    match font {
        _ if text.is_empty() => quoted,
        Font::Usual | Font::Upright => format!("upright({quoted})"),
        Font::Italic => format!("#text(font:\"New Computer Modern\",style:\"italic\",{quoted});"),
        Font::Mono => format!("#raw({quoted});"),
        Font::Bold => format!("bold(upright({quoted}))"),
        Font::Sans => format!("sans(upright({quoted}))"),
        Font::Blackboard => format!("bb({})", escaped(text)),
        Font::Script => format!("cal({})", escaped(text)),
        Font::Fraktur => format!("frak({})", escaped(text)),
    }
}
