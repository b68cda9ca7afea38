//! Parses a layout into variables, series and lines.

mod blocks;
mod declare;
mod items;
mod state;

use crate::{
    Action, Constants, Expr, Fragment, MAX_NESTING, Model, Node, Presence, Series, SeriesId, Span,
    SpecError,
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
    /// The blocks that are open; see [`crate::Variable::block`].
    blocks: Vec<usize>,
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
            states: Vec::new(),
            actions: Vec::new(),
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
        blocks: Vec::new(),
    };
    let home = Home {
        series: SeriesId::ROOT,
        presence: None,
    };
    builder.model.nodes = builder.block(&rows, home)?;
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

    /// What stands between the keyword and a colon, if the row starts with it.
    fn header(&self, keyword: &str) -> Option<&'a str> {
        let rest = self.text.strip_prefix(keyword)?;
        let is_keyword = !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        is_keyword.then(|| rest.strip_suffix(':').unwrap_or(rest).trim())
    }

    /// Without a colon or a comparison, `if` and `else` are names of values.
    fn opens_block(&self) -> bool {
        let is_branch = |keyword| {
            self.header(keyword).is_some_and(|rest| {
                self.text.ends_with(':') || (rest.contains(['<', '>', '=']) && !rest.contains('"'))
            })
        };
        self.header("repeat").is_some()
            || self.opens_choice()
            || is_branch("if")
            || is_branch("else")
    }

    fn check_opening(&self, body: &[Row]) -> Result<(), SpecError> {
        if self.opens_block() && (body.is_empty() || !self.text.ends_with(':')) {
            return Err(
                SpecError::at(self.span, "expected a colon here, and then indented lines")
                    .help("end this line with `:`, and indent the lines that belong to it"),
            );
        }
        Ok(())
    }

    fn opens_choice(&self) -> bool {
        self.text
            .trim_end_matches(':')
            .split_whitespace()
            .eq(["one", "of"])
    }
}

/// Where a row stands.
#[derive(Clone, Copy)]
struct Home<'a> {
    series: SeriesId,
    presence: Option<&'a Presence>,
}

/// The rows that are indented under the first, and those after them.
fn split_body<'a, 'b>(rows: &'b [Row<'a>]) -> (&'b [Row<'a>], &'b [Row<'a>]) {
    let inner = rows[1..]
        .iter()
        .take_while(|next| next.indent > rows[0].indent);
    rows[1..].split_at(inner.count())
}

impl Builder<'_> {
    fn block(&mut self, mut rows: &[Row], home: Home) -> Result<Vec<Node>, SpecError> {
        let mut nodes = Vec::new();
        let indent = rows[0].indent;
        while let [row, ..] = rows {
            let (body, mut after) = split_body(rows);
            if let Some(stray) = (row.indent != indent)
                .then_some(row)
                .or(body.first().filter(|_| !row.opens_block()))
            {
                return Err(SpecError::at(stray.span, "this line does not line up with its block")
                    .help("indent the lines under `repeat m:`, `one of:` or `if n > 0:` equally, and no others"));
            }
            row.check_opening(body)?;
            nodes.push(if let Some(count) = row.header("repeat") {
                self.repeat(row, count, body, home, after.is_empty())?
            } else if row.opens_choice() {
                self.one_of(row, body, home)?
            } else if row.opens_block() {
                self.branches(row, body, &mut after, home)?
            } else if let Some(definition) = row.header("let").filter(|it| it.contains('=')) {
                self.define(row, definition, home)?
            } else {
                Node::Line(self.line(row, home)?)
            });
            rows = after;
        }
        Ok(nodes)
    }

    /// Builds what lies in the block that starts at `span`.
    fn within<T>(
        &mut self,
        span: Span,
        build: impl FnOnce(&mut Self) -> Result<T, SpecError>,
    ) -> Result<T, SpecError> {
        // The lines of a `one of` are blocks too, so one more than the limit is allowed.
        if self.blocks.len() > MAX_NESTING {
            return Err(too_deep(span));
        }
        self.blocks.push(span.start);
        let built = build(self);
        self.blocks.pop();
        built
    }

    fn action(&mut self, text: &str, span: Span, home: Home) -> &mut Action {
        let place = self.model.actions.len();
        self.model.actions.push(Action {
            text: text.to_owned(),
            span,
            series: home.series,
            presence: home.presence.cloned(),
            block: self.blocks.clone(),
            known: self.model.variables.len(),
            variables: Vec::new(),
            choice: None,
            when: None,
            then: Vec::new(),
            changes: Vec::new(),
        });
        &mut self.model.actions[place]
    }
}

fn too_deep(span: Span) -> SpecError {
    SpecError::at(span, format!("blocks nest more than {MAX_NESTING} deep"))
}
