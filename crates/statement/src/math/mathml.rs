//! A formula as MathML Core, which browsers draw without a script or a download.

use maud::{Markup, html};

use super::{Class, Font, Formula, Node, Placement};

impl Formula {
    pub(crate) fn mathml(&self, displayed: bool) -> Markup {
        html! {
            math display=[displayed.then_some("block")] alttext=(self.tex) { (row(&self.nodes)) }
        }
    }
}

fn row(nodes: &[Node]) -> Markup {
    html! {
        @for (index, current) in nodes.iter().enumerate() {
            @let before = index.checked_sub(1).map(|index| &nodes[index]);
            @if before.is_some_and(|before| needs_space(before, current)) { mspace width="0.2em" {} }
            @match current {
                // A browser takes a sign for unary only at the very start of a row.
                Node::Symbol(sign, Class::Binary) if !before.is_some_and(ends_operand) => {
                    mo lspace="0" rspace="0" { (sign) }
                }
                _ => (node(current)),
            }
        }
    }
}

fn ends_operand(node: &Node) -> bool {
    !matches!(node, Node::Symbol(_, class) if *class != Class::Closing)
}

/// TeX sets `log` and `mod` off from their operands.
fn needs_space(before: &Node, after: &Node) -> bool {
    let is_function = |node: &Node| match node {
        Node::Scripts { base, .. } => matches!(**base, Node::Function(_)),
        other => matches!(other, Node::Function(_)),
    };
    let is_mod = matches!(before, Node::Function(name) if name == "mod");
    let starts_operand = !matches!(after, Node::Symbol(..) | Node::Fenced(..));
    is_mod || is_function(before) && starts_operand || is_function(after) && ends_operand(before)
}

fn node(current: &Node) -> Markup {
    match current {
        Node::Word(word, font) => self::word(word, *font),
        Node::Text(text, font) => {
            html! { mtext class=[class(*font)] { (text.replace(' ', "\u{a0}")) } }
        }
        Node::Function(name) => html! { mi mathvariant="normal" { (name) } },
        Node::Symbol(sign, Class::Opening | Class::Closing) => {
            html! { mo stretchy="false" lspace="0" rspace="0" { (sign) } }
        }
        Node::Symbol(sign, Class::Relation) => {
            html! { mo stretchy="false" lspace="0.28em" rspace="0.28em" { (sign) } }
        }
        Node::Symbol(sign, _) => html! { mo { (sign) } },
        Node::Space(ems) => html! { mspace width=(format!("{:.2}em", ems.max(0.0))) {} },
        Node::Row(nodes) => html! { mrow { (row(nodes)) } },
        Node::Fenced(open, nodes, close) => html! {
            mrow {
                @if let Some(open) = open { mo form="prefix" stretchy="true" { (open) } }
                mrow { (row(nodes)) }
                @if let Some(close) = close { mo form="postfix" stretchy="true" { (close) } }
            }
        },
        Node::Fraction { parts, has_bar } => html! {
            mfrac linethickness=[(!has_bar).then_some("0")] { (node(&parts[0])) (node(&parts[1])) }
        },
        Node::Root { body, degree: None } => html! { msqrt { (node(body)) } },
        Node::Root {
            body,
            degree: Some(degree),
        } => html! { mroot { (node(body)) (node(degree)) } },
        Node::Scripts {
            base,
            below,
            above,
            placement,
        } => scripts(base, below.as_deref(), above.as_deref(), *placement),
        // A border spans its text even where the system has no font with a stretchy bar.
        Node::Accent {
            base, mark: '‾', ..
        } => html! { mrow.overline { (node(base)) } },
        Node::Accent {
            base, mark: '_', ..
        } => html! { mrow.underline { (node(base)) } },
        Node::Accent {
            base,
            mark,
            is_under: true,
        } => {
            html! { munder accentunder="true" { (node(base)) mo { (mark) } } }
        }
        Node::Accent { base, mark, .. } => {
            html! { mover accent="true" { (node(base)) mo { (mark) } } }
        }
        Node::Table {
            columns,
            rows,
            are_equations,
        } => html! {
            mtable displaystyle=(are_equations) {
                @for cells in rows {
                    mtr {
                        @for (cell, align) in cells.iter().zip(columns.iter().cycle()) {
                            mtd class=(align.name()) { (row(cell)) }
                        }
                    }
                }
            }
        },
    }
}

fn scripts(
    base: &Node,
    below: Option<&Node>,
    above: Option<&Node>,
    placement: Placement,
) -> Markup {
    let base = match (base, placement) {
        (Node::Function(sign) | Node::Symbol(sign, _), Placement::Movable) => {
            let after = if matches!(base, Node::Function(_)) {
                "0"
            } else {
                "0.17em"
            };
            html! { mo movablelimits="true" lspace="0" rspace=(after) { (sign) } }
        }
        _ => node(base),
    };
    let parts = html! { (base) @for script in below.into_iter().chain(above) { (node(script)) } };
    match (placement == Placement::Beside, below, above) {
        (true, _, None) => html! { msub { (parts) } },
        (true, None, _) => html! { msup { (parts) } },
        (true, ..) => html! { msubsup { (parts) } },
        (false, _, None) => html! { munder { (parts) } },
        (false, None, _) => html! { mover { (parts) } },
        (false, ..) => html! { munderover { (parts) } },
    }
}

fn word(word: &str, font: Font) -> Markup {
    let word: String = word.chars().map(|letter| styled(letter, font)).collect();
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return html! { mn class=[class(font)] { (word) } };
    }
    let capital_greek = word.starts_with(|first| ('Α'..='Ω').contains(&first));
    let upright = font != Font::Usual || capital_greek;
    html! { mi mathvariant=[upright.then_some("normal")] class=[class(font)] { (word) } }
}

/// The fonts that the style sheet provides.
fn class(font: Font) -> Option<&'static str> {
    match font {
        Font::Italic => Some("italic"),
        Font::Bold => Some("bold"),
        Font::Sans => Some("sans"),
        Font::Mono => Some("mono"),
        _ => None,
    }
}

/// The others are letters of their own in Unicode, some of them outside their alphabet's block.
fn styled(letter: char, font: Font) -> char {
    let (capital_a, plain, special) = match font {
        Font::Blackboard => (0x1d538, "CHNPQRZ", "ℂℍℕℙℚℝℤ"),
        Font::Script => (0x1d49c, "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
        Font::Fraktur => (0x1d504, "CHIRZ", "ℭℌℑℜℨ"),
        _ => return letter,
    };
    let offset = ('A'..='Z')
        .chain('a'..='z')
        .position(|known| known == letter);
    let regular = || char::from_u32(capital_a + offset? as u32);
    let exception = plain
        .find(letter)
        .and_then(|index| special.chars().nth(index));
    exception.or_else(regular).unwrap_or(letter)
}
