//! Parses a layout into variables, series and lines.

mod declare;
mod items;

use crate::{
    Constants, Expr, Fragment, Item, Kind, Line, MAX_NESTING, Model, Node, Presence, Series,
    SeriesId, Span, SpecError,
};

const RESERVED: [&str; 3] = ["in", "mod", "repeat"];

/// A line of the layout without its indentation.
#[derive(Clone, Copy)]
struct Row<'a> {
    indent: usize,
    text: &'a str,
    span: Span,
}

struct Builder<'a> {
    model: Model,
    constants: &'a Constants,
}

impl Model {
    pub(crate) fn empty() -> Self {
        let root = Series {
            parent: SeriesId::ROOT,
            count: Expr::Const(1),
            presence: None,
            span: Span::default(),
            count_text: "1".to_owned(),
        };
        Self {
            variables: Vec::new(),
            series: vec![root],
            nodes: Vec::new(),
        }
    }
}

pub(crate) fn parse(layout: &Fragment, constants: &Constants) -> Result<Model, SpecError> {
    let rows = rows(layout);
    if rows.is_empty() {
        return Err(SpecError::at(layout.span(), "the layout is empty")
            .help("write one line for each line of the input, such as `n` and then `a[n]`"));
    }
    let mut builder = Builder {
        model: Model::empty(),
        constants,
    };
    builder.model.nodes = builder.block(&rows, SeriesId::ROOT)?;
    Ok(builder.model)
}

pub(crate) fn check_name(name: &str, span: Span) -> Result<(), SpecError> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_plain {
        return Err(
            SpecError::at(span, format!("`{}` is not a name", name.escape_debug()))
                .help("a name has ASCII letters, digits and `_`, and does not start with a digit"),
        );
    }
    if RESERVED.contains(&name) {
        return Err(
            SpecError::at(span, format!("`{name}` is a word of the language"))
                .help("choose another name"),
        );
    }
    Ok(())
}

fn rows(layout: &Fragment) -> Vec<Row<'_>> {
    let mut next = 0;
    let rows = layout.text.split('\n').map(|line| {
        let blanks = &line[..line.len() - line.trim_start().len()];
        let indent = blanks.chars().fold(0, |column, c| {
            if c == '\t' {
                column / 4 * 4 + 4
            } else {
                column + 1
            }
        });
        let (text, start) = (line.trim(), next + blanks.len());
        next += line.len() + 1;
        Row {
            indent,
            text,
            span: Span {
                start,
                end: start + text.len(),
                ..layout.span()
            },
        }
    });
    rows.filter(|row| !row.text.is_empty()).collect()
}

impl<'a> Row<'a> {
    /// The span of `part`, a slice of this row's text.
    fn span_of(&self, part: &str) -> Span {
        let start = self.span.start + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        Span {
            start,
            end: start + part.len(),
            ..self.span
        }
    }

    /// What stands between `repeat` and the colon, if this row opens such a block.
    fn repeat_count(&self) -> Option<&'a str> {
        let rest = self.text.strip_prefix("repeat")?;
        let is_keyword = !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        is_keyword.then(|| rest.strip_suffix(':').unwrap_or(rest).trim())
    }

    fn opens_choice(&self) -> bool {
        self.text
            .trim_end_matches(':')
            .split_whitespace()
            .eq(["one", "of"])
    }
}

impl Builder<'_> {
    fn block(&mut self, mut rows: &[Row], series: SeriesId) -> Result<Vec<Node>, SpecError> {
        let mut nodes = Vec::new();
        let indent = rows[0].indent;
        while let [row, rest @ ..] = rows {
            let (body, after) = rest.split_at(
                rest.iter()
                    .take_while(|next| next.indent > row.indent)
                    .count(),
            );
            let opens_block = row.repeat_count().is_some() || row.opens_choice();
            if let Some(stray) = (row.indent != indent)
                .then_some(row)
                .or(body.first().filter(|_| !opens_block))
            {
                return Err(
                    SpecError::at(stray.span, "this line does not line up with its block").help(
                        "indent the lines under `repeat m:` or `one of:` equally, and no others",
                    ),
                );
            }
            if opens_block && (body.is_empty() || !row.text.ends_with(':')) {
                return Err(SpecError::at(
                    row.span,
                    "expected a colon here, and then indented lines",
                )
                .help("end this line with `:`, and indent the lines that belong to it"));
            }
            nodes.push(match row.repeat_count() {
                Some(count) => self.repeat(row, count, body, series)?,
                None if opens_block => self.one_of(row, body, series)?,
                None => Node::Line(self.line(row, series, None)?),
            });
            rows = after;
        }
        Ok(nodes)
    }

    fn repeat(
        &mut self,
        row: &Row,
        count: &str,
        body: &[Row],
        parent: SeriesId,
    ) -> Result<Node, SpecError> {
        if count.is_empty() || count.starts_with("until ") || count.starts_with("while ") {
            return Err(SpecError::at(row.span, "`repeat` needs a count that the input gives earlier")
                .help("input that runs to a sentinel or to its end has no layout: use `[input] validator` and a suite's `generator` instead"));
        }
        if self.model.lineage(parent).count() >= MAX_NESTING {
            return Err(SpecError::at(
                row.span,
                format!("blocks nest more than {MAX_NESTING} deep"),
            ));
        }
        let series = self.series(count, row.span_of(count), parent, None)?;
        Ok(Node::Repeat {
            series,
            body: self.block(body, series)?,
        })
    }

    fn one_of(&mut self, row: &Row, body: &[Row], series: SeriesId) -> Result<Node, SpecError> {
        let choice = self.add(
            "",
            Kind::Choice {
                literals: Vec::new(),
            },
            series,
            None,
            row.span,
        )?;
        let mut lines: Vec<Line> = Vec::new();
        let mut literals = Vec::new();
        for option in body {
            let unlabelled = || {
                SpecError::at(
                    option.span,
                    "each line of a `one of` starts with a literal of its own",
                )
                .help("start it with a number or a quoted word, as in `1 l r` or `\"add\" x`")
            };
            if option.repeat_count().is_some() || option.opens_choice() {
                return Err(unlabelled());
            }
            let presence = Presence {
                choice,
                lines: vec![lines.len() as i128],
            };
            let line = self.line(option, series, Some(&presence))?;
            match line.items.first() {
                Some(Item::Literal(literal)) if !literals.contains(literal) => {
                    literals.push(literal.clone())
                }
                _ => return Err(unlabelled()),
            }
            lines.push(line);
        }
        self.model.variables[choice.0].kind = Kind::Choice { literals };
        Ok(Node::OneOf { choice, lines })
    }
}
