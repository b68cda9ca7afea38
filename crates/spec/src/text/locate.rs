//! Finds a value's place in the text. Only errors need this, so reading records no places.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::{Input, Item, Kind, Line, Model, Node, Place, VarId};

struct Locator<'a> {
    model: &'a Model,
    input: &'a Input,
    wanted: (VarId, usize),
    place: Place,
    text: &'a [u8],
    offset: usize,
}

/// The offset of one repetition of a variable in the text that the input was read from.
pub(crate) fn locate(
    model: &Model,
    input: &Input,
    wanted: (VarId, usize),
    text: &[u8],
) -> Option<usize> {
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
                Node::OneOf { choice, lines } => {
                    let repetition = self.place.at(self.model.var(*choice).series);
                    match self.input.value(*choice, repetition) {
                        _ if self.wanted == (*choice, repetition) => {
                            return Break(Some(self.offset));
                        }
                        Some(taken) => self.line(&lines[taken as usize])?,
                        None => return Break(None),
                    }
                }
                Node::Repeat { series, body } => {
                    for repetition in self
                        .input
                        .run(*series, self.place.at(self.model.parent(*series)))
                    {
                        self.place.step(*series, repetition);
                        self.nodes(body)?;
                    }
                }
            }
        }
        Continue(())
    }

    fn line(&mut self, line: &Line) -> Search {
        let start = self.offset;
        for item in &line.items {
            match *item {
                Item::Literal(_) => self.skip_token(false)?,
                Item::Token(var) => self.token(var)?,
                Item::Tokens(series, var) => {
                    for repetition in self
                        .input
                        .run(series, self.place.at(self.model.parent(series)))
                    {
                        self.place.step(series, repetition);
                        self.token(var)?;
                    }
                }
            }
        }
        self.offset = self.offset.max(start + 1);
        Continue(())
    }

    fn token(&mut self, var: VarId) -> Search {
        let variable = self.model.var(var);
        let (wanted, repetition) = self.wanted;
        if let Kind::Character { length } = variable.kind {
            let owner = self.place.at(self.model.parent(variable.series));
            let run = self.input.run(variable.series, owner);
            if self.wanted == (length, owner) {
                return Break(Some(self.offset));
            }
            if wanted == var && run.contains(&repetition) {
                return Break(Some(self.offset + repetition - run.start));
            }
        } else if self.wanted == (var, self.place.at(variable.series)) {
            return Break(Some(self.offset));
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
