//! Parses the blocks of a layout: `repeat`, `one of` and `if`.

use super::items::{literal, words};
use super::{Builder, Home, Row, split_body, too_deep};
use crate::lower::Scope;
use crate::{
    Item, Kind, Line, MAX_NESTING, Node, Presence, SeriesId, SpecError, Test, Until, VarId, syntax,
};

fn presence(choice: VarId, line: usize, home: Home) -> Presence {
    Presence {
        choice,
        lines: vec![line as i128],
        outer: home.presence.cloned().map(Box::new),
    }
}

/// The literals whose places on the line are fixed.
fn marks(line: &Line) -> Vec<(usize, String)> {
    let fixed = line.items.iter().take_while(|item| item.series().is_none());
    let marks = fixed.enumerate().filter_map(|(place, item)| match item {
        Item::Literal(literal) => Some((place, literal.clone())),
        _ => None,
    });
    marks.collect()
}

fn differ(one: &[(usize, String)], other: &[(usize, String)]) -> bool {
    one.iter()
        .any(|a| other.iter().any(|b| a.0 == b.0 && a.1 != b.1))
}

impl Builder<'_> {
    pub(super) fn repeat(
        &mut self,
        row: &Row,
        count: &str,
        body: &[Row],
        home: Home,
        is_last: bool,
    ) -> Result<Node, SpecError> {
        if count.is_empty() || count.starts_with("until ") || count.starts_with("while ") {
            return Err(SpecError::at(row.span, "`repeat` needs a count that the input gives earlier, or a name for one")
                .help("for input that runs to a sentinel or to its end, write `repeat t until 0 0:` or `repeat t until end:`, and bound `t`"));
        }
        if self.model.lineage(home.series).count() >= MAX_NESTING {
            return Err(too_deep(row.span));
        }
        let (count, until) = match &words(count)[..] {
            [name, "until", ending @ ..] if !ending.is_empty() => {
                self.counter(name, row.span_of(name), home)?;
                (*name, Some(self.until(row, ending, home, is_last)?))
            }
            _ => (count, None),
        };
        let series = self.series(count, row.span_of(count), home)?;
        let inner = Home {
            series,
            presence: None,
        };
        let body = self.within(row.span, |builder| builder.block(body, inner))?;
        Ok(Node::Repeat {
            series,
            body,
            until,
        })
    }

    fn until(
        &mut self,
        row: &Row,
        ending: &[&str],
        home: Home,
        is_last: bool,
    ) -> Result<Until, SpecError> {
        if ending == ["end"] {
            if !is_last || home.series != SeriesId::ROOT || home.presence.is_some() {
                return Err(SpecError::at(row.span, "this runs to the end of the file, so nothing can follow it")
                    .help("put it last in the layout, in no other block; for the line `end`, write `until \"end\"`"));
            }
            return Ok(Until::End);
        }
        let mut items = Vec::new();
        for word in ending.iter().filter(|_| ending != ["\"\""]) {
            let literal = literal(word, row.span_of(word))?.ok_or_else(|| {
                SpecError::at(row.span_of(word), "a sentinel has only literals")
                    .help("write `until 0 0`, `until \"END\"`, `until \"\"` for an empty line, or `until end` for the end of the file")
            })?;
            items.push(Item::Literal(literal.to_owned()));
        }
        let text = ending.join(" ");
        self.action(&text, row.span, home);
        Ok(Until::Line(Line {
            items,
            text,
            is_open_ended: false,
            marks: Vec::new(),
            action: self.model.actions.len() - 1,
        }))
    }

    pub(super) fn one_of(
        &mut self,
        row: &Row,
        body: &[Row],
        home: Home,
    ) -> Result<Node, SpecError> {
        let choice = self.add(
            "",
            Kind::Choice {
                literals: Vec::new(),
            },
            home,
            row.span,
        )?;
        let mut lines: Vec<Line> = Vec::new();
        for option in body {
            let unlabelled = || {
                SpecError::at(option.span, "each line of a `one of` needs a literal of its own")
                    .help("give it a number or a quoted word where the other lines have another, as in `1 l r` or `time \"add\" x`")
            };
            if option.opens_block() {
                return Err(unlabelled());
            }
            let presence = Some(&presence(choice, lines.len(), home));
            let mut line = self.within(option.span, |builder| {
                builder.line(option, Home { presence, ..home })
            })?;
            line.marks = marks(&line);
            if line.marks.is_empty() || !lines.iter().all(|other| differ(&line.marks, &other.marks))
            {
                return Err(unlabelled());
            }
            lines.push(line);
        }
        let first_decides = |(place, line): (usize, &Line)| {
            lines[..place]
                .iter()
                .all(|other| differ(&line.marks[..1], &other.marks[..1]))
        };
        if lines.iter().enumerate().all(first_decides) {
            lines.iter_mut().for_each(|line| line.marks.truncate(1));
        }
        let name =
            |line: &Line| Vec::from_iter(line.marks.iter().map(|mark| mark.1.as_str())).join(" ");
        let literals = lines.iter().map(name).collect();
        self.model.variables[choice.0].kind = Kind::Choice { literals };
        Ok(Node::OneOf { choice, lines })
    }

    /// An `if`, with the `else` that it takes from the start of `after`.
    pub(super) fn branches(
        &mut self,
        row: &Row,
        body: &[Row],
        after: &mut &[Row],
        home: Home,
    ) -> Result<Node, SpecError> {
        let Some(text) = row.header("if") else {
            return Err(SpecError::at(row.span, "this follows no `if`")
                .help("write `else:` or `else if n > 0:` straight after the block of an `if`"));
        };
        let conditions = syntax::parse_condition(
            text,
            row.span_of(text),
            &Scope::new(&self.model, self.constants),
        )?;
        let literals = ["else", "if"].map(|it| format!("{it} {text}")).into();
        let choice = self.add("", Kind::Choice { literals }, home, row.span)?;
        // It is lowered once the constraints have said which strings are words.
        self.model.variables[choice.0].condition = Some(Test::All(Vec::new()));
        let action = self.action(row.text, row.span_of(text), home);
        (action.choice, action.when) = (Some(choice), Some(syntax::Condition::all(conditions)));
        let [otherwise, then] = [0, 1].map(|branch| presence(choice, branch, home));
        let inside = |presence| Home {
            presence: Some(presence),
            ..home
        };
        let mut branches = [
            Vec::new(),
            self.within(row.span, |builder| builder.block(body, inside(&then)))?,
        ];
        if let Some(next) = after
            .first()
            .filter(|next| next.indent == row.indent && next.opens_block())
            && let Some(rest) = next.header("else")
        {
            let body;
            (body, *after) = split_body(after);
            next.check_opening(body)?;
            branches[0] = self.within(next.span, |builder| {
                if rest.is_empty() {
                    return builder.block(body, inside(&otherwise));
                }
                let text = next.text["else".len()..].trim_start();
                let inner = Row {
                    text,
                    span: next.span_of(text),
                    ..*next
                };
                Ok(vec![builder.branches(
                    &inner,
                    body,
                    after,
                    inside(&otherwise),
                )?])
            })?;
        }
        Ok(Node::If { choice, branches })
    }
}
