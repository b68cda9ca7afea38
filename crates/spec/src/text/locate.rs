//! Finds a value's place in the text. Only errors need this, so reading records no places.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::{Input, Item, Kind, Line, Model, Node, Place, SeriesId, Until, VarId};

/// Each with a repetition of its series.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Cell(VarId, usize),
    Action(usize, usize),
}

struct Locator<'a> {
    model: &'a Model,
    input: &'a Input,
    wanted: Wanted,
    place: Place,
    text: &'a [u8],
    offset: usize,
}

/// The offset of a value or a line in the text that the input was read from.
pub(crate) fn locate(model: &Model, input: &Input, wanted: Wanted, text: &[u8]) -> Option<usize> {
    let mut locator = Locator {
        model,
        input,
        wanted,
        place: Place::new(input),
        text,
        offset: 0,
    };
    locator
        .nodes(&model.nodes)
        .break_value()
        .flatten()
        .map(|offset| offset.min(text.len()))
}

/// Breaks with the offset, or with nothing where the text or the input ends.
type Search = ControlFlow<Option<usize>>;

impl Locator<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Search {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::Let(action) => self.pass_action(*action)?,
                Node::OneOf { choice, lines } => {
                    let taken = self.taken(*choice)?;
                    self.line(&lines[taken])?
                }
                Node::If { choice, branches } => {
                    let taken = self.taken(*choice)?;
                    self.nodes(&branches[taken])?
                }
                Node::Repeat {
                    series,
                    body,
                    until,
                } => {
                    self.pass_counter(*series)?;
                    for repetition in self
                        .input
                        .run(*series, self.place.at(self.model.parent(*series)))
                    {
                        self.place.step(*series, repetition);
                        self.nodes(body)?;
                    }
                    if let Some(Until::Line(sentinel)) = until {
                        self.line(sentinel)?;
                    }
                }
            }
        }
        Continue(())
    }

    fn pass(&self, here: Wanted) -> Search {
        match self.wanted == here {
            true => Break(Some(self.offset)),
            false => Continue(()),
        }
    }

    fn pass_value(&self, var: VarId) -> Search {
        self.pass(Wanted::Cell(var, self.place.at(self.model.var(var).series)))
    }

    fn pass_action(&self, action: usize) -> Search {
        self.pass(Wanted::Action(
            action,
            self.place.at(self.model.actions[action].series),
        ))
    }

    /// A count that is not written stands where what it counts starts.
    fn pass_counter(&self, series: SeriesId) -> Search {
        self.model
            .counter(series)
            .map_or(Continue(()), |counter| self.pass_value(counter))
    }

    fn taken(&self, choice: VarId) -> ControlFlow<Option<usize>, usize> {
        self.pass_value(choice)?;
        let taken = self
            .input
            .value(choice, self.place.at(self.model.var(choice).series));
        taken.map_or(Break(None), |taken| Continue(taken as usize))
    }

    fn line(&mut self, line: &Line) -> Search {
        self.pass_action(line.action)?;
        let start = self.offset;
        for item in &line.items {
            match *item {
                Item::Literal(_) => self.skip_token(false)?,
                Item::Token(var) => self.token(var)?,
                Item::Tokens(series, _) | Item::Tuples(series, _) => {
                    self.pass_counter(series)?;
                    for repetition in self
                        .input
                        .run(series, self.place.at(self.model.parent(series)))
                    {
                        self.place.step(series, repetition);
                        item.variables()
                            .iter()
                            .try_for_each(|&var| self.token(var))?;
                    }
                }
            }
        }
        self.offset = self.offset.max(start + 1);
        Continue(())
    }

    fn token(&mut self, var: VarId) -> Search {
        let variable = self.model.var(var);
        self.pass_value(self.model.holder(var))?;
        if let (Kind::Character { .. }, Wanted::Cell(wanted, repetition)) =
            (&variable.kind, self.wanted)
        {
            let run = self.input.run(
                variable.series,
                self.place.at(self.model.parent(variable.series)),
            );
            if wanted == var && run.contains(&repetition) {
                return Break(Some(self.offset + repetition - run.start));
            }
        }
        self.skip_token(variable.is_line)
    }

    fn skip_token(&mut self, is_line: bool) -> Search {
        match self.text.get(self.offset..).and_then(|rest| {
            rest.iter()
                .position(|&byte| (byte == b' ' && !is_line) || byte == b'\n')
        }) {
            Some(length) => self.offset += length + 1,
            None => return Break(None),
        }
        Continue(())
    }
}
