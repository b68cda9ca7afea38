//! Builds a formula's tree from the events of a LaTeX parser.

use std::iter::Peekable;
use std::thread;

use pulldown_latex::event::{
    self, ArrayColumn, ColumnAlignment, Content, DelimiterType, Dimension, DimensionUnit,
    EnvironmentFlow, Event, Grouping, ScriptPosition, ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};

use super::{Class, Font, Formula, Node, Placement};
use crate::document::Align;
use crate::render::latex::TEXT_ESCAPES;

const MAX_BYTES: usize = 4000;
/// The parser recurses once a level and has no limit of its own. This fits the longest formula.
const PARSER_STACK: usize = 64 << 20;
const MAX_NESTING: usize = 40;
/// A macro would last to the end of its formula here, but could outlive it in an exported file.
const DEFINITIONS: [&str; 6] = [
    "def",
    "let",
    "futurelet",
    "newcommand",
    "renewcommand",
    "providecommand",
];

type Parsed<T> = Result<T, String>;

impl Formula {
    pub(crate) fn parse(tex: &str) -> Parsed<Formula> {
        check_source(tex)?;
        let nodes = thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(PARSER_STACK);
            let parser = roomy.spawn_scoped(scope, || nodes(tex));
            let finished = parser.map_err(|error| error.to_string())?.join();
            finished.unwrap_or_else(|_| Err("the LaTeX parser failed on it".to_owned()))
        })?;
        let tex = tex.split_whitespace().collect::<Vec<_>>().join(" ") + trailing_space(tex);
        Ok(Formula { tex, nodes })
    }
}

fn nodes(tex: &str) -> Parsed<Vec<Node>> {
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(tex, &storage).collect();
    let events = events.map_err(|error| {
        let message = error.to_string();
        let reason = message.lines().next().unwrap_or_default();
        reason.trim_start_matches("parsing error: ").to_owned()
    })?;
    let mut builder = Builder {
        events: events.into_iter().peekable(),
        depth: 0,
    };
    builder.row(Font::Usual)
}

/// A final `\ ` is a command, and keeps its space.
fn trailing_space(tex: &str) -> &'static str {
    let backslashes = tex.trim_end().chars().rev().take_while(|&c| c == '\\');
    if backslashes.count() % 2 == 1 {
        " {}"
    } else {
        ""
    }
}

fn check_source(tex: &str) -> Parsed<()> {
    if tex.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let mut characters = tex.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let command = rest.split(|c: char| !c.is_ascii_alphabetic()).next();
        match character {
            '%' => return Err("`%` starts a comment in TeX; write `\\%` or `\\bmod`".to_owned()),
            '\\' if command.is_some_and(|name| DEFINITIONS.contains(&name)) => {
                return Err("a formula cannot define macros".to_owned());
            }
            '\\' if characters.next().is_none_or(|next| !next.is_ascii()) => {
                return Err("`\\` must be followed by a command".to_owned());
            }
            _ => {}
        }
    }
    Ok(())
}

struct Builder<'a> {
    events: Peekable<std::vec::IntoIter<Event<'a>>>,
    depth: usize,
}

impl Builder<'_> {
    /// The nodes up to the end of the group or of the table's cell.
    fn row(&mut self, mut font: Font) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            match self.events.peek() {
                None | Some(Event::End | Event::EnvironmentFlow(_)) => return Ok(nodes),
                Some(&Event::StateChange(change)) => {
                    if let StateChange::Font(chosen) = change {
                        font = chosen.map_or(Font::Usual, nearest_font);
                    }
                    self.events.next();
                }
                Some(_) => match (self.node(font)?, nodes.last_mut()) {
                    // `\mathit{piles}` is one word, not a product of five letters.
                    (Node::Word(more, _), Some(Node::Word(word, same)))
                        if font != Font::Usual && *same == font =>
                    {
                        word.push_str(&more);
                    }
                    (node, _) => nodes.push(node),
                },
            }
        }
    }

    fn node(&mut self, font: Font) -> Parsed<Node> {
        if self.depth == MAX_NESTING {
            return Err(format!("it nests more than {MAX_NESTING} deep"));
        }
        self.depth += 1;
        let node = match self.events.next() {
            Some(Event::Content(content)) => atom(content, font)?,
            Some(Event::Begin(grouping)) => self.group(grouping, font)?,
            Some(Event::Visual(visual)) => self.visual(visual, font)?,
            Some(Event::Script { ty, position }) => self.scripts(ty, position, font)?,
            Some(Event::Space { width, .. }) => Node::Space(width.map_or(0.0, ems)),
            _ => return Err("a command lacks its argument".to_owned()),
        };
        self.depth -= 1;
        Ok(node)
    }

    fn group(&mut self, grouping: Grouping, font: Font) -> Parsed<Node> {
        let mut rows = vec![vec![self.row(font)?]];
        while let Some(Event::EnvironmentFlow(flow)) = self.events.next() {
            let cell = self.row(font)?;
            match (flow, rows.last_mut()) {
                (EnvironmentFlow::Alignment, Some(row)) => row.push(cell),
                (EnvironmentFlow::StartLines { .. }, Some(row)) => *row = vec![cell],
                _ => rows.push(vec![cell]),
            }
        }
        let flat = |rows: Vec<Vec<Vec<Node>>>| rows.into_iter().flatten().flatten().collect();
        let columns = match &grouping {
            Grouping::Normal => return Ok(single(flat(rows))),
            &Grouping::LeftRight(open, close) => return Ok(Node::Fenced(open, flat(rows), close)),
            environment => columns(environment),
        };
        rows.pop_if(|last| last.iter().all(Vec::is_empty));
        let are_equations = !matches!(
            grouping,
            Grouping::Array(_)
                | Grouping::Matrix { .. }
                | Grouping::SubArray { .. }
                | Grouping::Cases { .. }
        );
        let table = Node::Table {
            columns,
            rows,
            are_equations,
        };
        Ok(match grouping {
            Grouping::Cases { left: true } => Node::Fenced(Some('{'), vec![table], None),
            Grouping::Cases { left: false } => Node::Fenced(None, vec![table], Some('}')),
            _ => table,
        })
    }

    fn visual(&mut self, visual: Visual, font: Font) -> Parsed<Node> {
        let first = self.node(font)?;
        Ok(match (visual, first) {
            (Visual::Fraction(bar), top) => Node::Fraction {
                parts: Box::new([top, self.node(font)?]),
                has_bar: bar.is_none_or(|thickness| thickness.value > 0.0),
            },
            (Visual::SquareRoot | Visual::Root, body) => Node::Root {
                body: Box::new(body),
                degree: self.node_if(visual == Visual::Root, font)?,
            },
            (Visual::Negation, Node::Symbol(sign, class)) => Node::Symbol(negated(&sign), class),
            (Visual::Negation, _) => return Err("only a relation can be struck out".to_owned()),
        })
    }

    fn node_if(&mut self, present: bool, font: Font) -> Parsed<Option<Box<Node>>> {
        present.then(|| self.node(font).map(Box::new)).transpose()
    }

    fn scripts(&mut self, kind: ScriptType, position: ScriptPosition, font: Font) -> Parsed<Node> {
        let base = Box::new(self.node(font)?);
        if position == ScriptPosition::AboveBelow
            && kind != ScriptType::SubSuperscript
            && let Some(&Event::Content(Content::Ordinary { content: mark, .. })) =
                self.events.peek()
            && super::typst::accent(mark, kind == ScriptType::Subscript).is_some()
        {
            self.events.next();
            let is_under = kind == ScriptType::Subscript;
            return Ok(Node::Accent {
                base,
                mark,
                is_under,
            });
        }
        Ok(Node::Scripts {
            base,
            below: self.node_if(kind != ScriptType::Superscript, font)?,
            above: self.node_if(kind != ScriptType::Subscript, font)?,
            placement: match position {
                ScriptPosition::Right => Placement::Beside,
                ScriptPosition::AboveBelow => Placement::Stacked,
                ScriptPosition::Movable => Placement::Movable,
            },
        })
    }
}

fn single(nodes: Vec<Node>) -> Node {
    match <[Node; 1]>::try_from(nodes) {
        Ok([node]) => node,
        Err(nodes) => Node::Row(nodes),
    }
}

fn atom(content: Content, font: Font) -> Parsed<Node> {
    let symbol = |sign: char, class| Node::Symbol(sign.to_string(), class);
    Ok(match content {
        // This is how the parser hands over `~` and `\ `.
        Content::Text("&nbsp;") => Node::Space(0.33),
        Content::Text(text) => text_with_math(text, font)?,
        Content::Function(name) => Node::Function(unescape(name)?),
        Content::Number(digits) => Node::Word(digits.to_owned(), font),
        Content::Ordinary { content, .. } => Node::Word(content.to_string(), font),
        Content::Punctuation('.')
        | Content::Delimiter { content: '/', .. }
        | Content::BinaryOp { content: '/', .. } => {
            let is_point = matches!(content, Content::Punctuation(_));
            Node::Word(if is_point { "." } else { "/" }.to_owned(), font)
        }
        Content::Punctuation(sign) => symbol(sign, Class::Punctuation),
        Content::LargeOp { content, .. } => symbol(content, Class::Large),
        Content::BinaryOp { content, .. } => symbol(content, Class::Binary),
        Content::Relation { content, .. } => {
            let sign = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into();
            Node::Symbol(sign, Class::Relation)
        }
        Content::Delimiter { content, ty, .. } => match ty {
            DelimiterType::Open => symbol(content, Class::Opening),
            DelimiterType::Close => symbol(content, Class::Closing),
            DelimiterType::Fence => Node::Word(content.to_string(), font),
        },
    })
}

/// The inside of `\text{if $x$ is odd}`.
fn text_with_math(text: &str, font: Font) -> Parsed<Node> {
    if text.contains("\\$") {
        return Ok(Node::Text(unescape(text)?, font));
    }
    let pieces = text
        .split('$')
        .enumerate()
        .map(|(index, piece)| match index % 2 {
            0 => Ok(Node::Text(unescape(piece)?, font)),
            _ => Ok(Node::Row(Formula::parse(piece)?.nodes)),
        });
    Ok(single(pieces.collect::<Parsed<_>>()?))
}

/// The parser leaves text as it is, so any command in it would reach an exported file unchecked.
fn unescape(mut tex: &str) -> Parsed<String> {
    let mut text = String::new();
    let spaces = [(' ', "\\ "), ('\u{2009}', "\\,"), ('\u{2005}', "\\;")];
    while let Some(first) = tex.chars().next() {
        let mut escapes = TEXT_ESCAPES.iter().chain(&spaces);
        let (character, length) = match escapes.find(|(_, written)| tex.starts_with(written)) {
            Some(&(character, written)) => (character, written.len()),
            None if first == '\\' => return Err("`\\text` cannot hold commands".to_owned()),
            None => (first, first.len_utf8()),
        };
        if length > 1 || !matches!(character, '{' | '}') {
            text.push(character);
        }
        tex = &tex[length..];
    }
    Ok(text)
}

fn negated(sign: &str) -> String {
    match sign {
        "=" => "≠".to_owned(),
        "≡" => "≢".to_owned(),
        "∈" => "∉".to_owned(),
        "∣" => "∤".to_owned(),
        other => format!("{other}\u{338}"),
    }
}

fn columns(environment: &Grouping) -> Vec<Align> {
    let align = |alignment: &ColumnAlignment| match alignment {
        ColumnAlignment::Left => Align::Left,
        ColumnAlignment::Center => Align::Center,
        ColumnAlignment::Right => Align::Right,
    };
    match environment {
        Grouping::Array(columns) => {
            let aligned = columns.iter().filter_map(|column| match column {
                ArrayColumn::Column(alignment) => Some(align(alignment)),
                ArrayColumn::Separator(_) => None,
            });
            aligned.chain([Align::Center]).collect()
        }
        Grouping::Matrix { alignment } | Grouping::SubArray { alignment } => vec![align(alignment)],
        Grouping::Cases { .. } => vec![Align::Left],
        Grouping::Equation { .. }
        | Grouping::Gather { .. }
        | Grouping::Gathered
        | Grouping::Multline => vec![Align::Center],
        _ => vec![Align::Right, Align::Left],
    }
}

fn nearest_font(font: event::Font) -> Font {
    use event::Font as Tex;
    match font {
        Tex::UpRight => Font::Upright,
        Tex::Italic => Font::Italic,
        Tex::Bold | Tex::BoldItalic | Tex::BoldSymbol => Font::Bold,
        Tex::Monospace => Font::Mono,
        Tex::DoubleStruck | Tex::DoubleStruckItalic => Font::Blackboard,
        Tex::Script | Tex::BoldScript => Font::Script,
        Tex::Fraktur | Tex::BoldFraktur => Font::Fraktur,
        Tex::SansSerif | Tex::SansSerifItalic | Tex::SansSerifBoldItalic | Tex::BoldSansSerif => {
            Font::Sans
        }
    }
}

fn ems(width: Dimension) -> f32 {
    let per_unit = match width.unit {
        DimensionUnit::Em => 1.0,
        DimensionUnit::Mu => 1.0 / 18.0,
        DimensionUnit::Ex => 0.43,
        DimensionUnit::Mm => 0.28,
        DimensionUnit::Cm => 2.8,
        DimensionUnit::In => 7.2,
        DimensionUnit::Pc | DimensionUnit::Cc => 1.2,
        DimensionUnit::Pt | DimensionUnit::Bp | DimensionUnit::Dd => 0.1,
        DimensionUnit::Sp => 0.0,
    };
    (width.value * per_unit).clamp(-20.0, 20.0)
}
