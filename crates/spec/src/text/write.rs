//! Writes an input in its one valid spelling.

use super::numbers::push_number;
use crate::{Input, Item, Kind, Line, Model, Node, Place, SeriesId, Until, VarId};

struct Writer<'a> {
    model: &'a Model,
    input: &'a Input,
    place: Place,
    text: Vec<u8>,
}

pub(crate) fn write(model: &Model, input: &Input) -> Vec<u8> {
    let mut writer = Writer {
        model,
        input,
        place: Place::new(input),
        text: Vec::with_capacity(room(model, input)),
    };
    writer.nodes(&model.nodes);
    writer.text
}

/// Enough for most texts, so that a large one is not copied as it grows. Unused room is never touched.
fn room(model: &Model, input: &Input) -> usize {
    let width = |var| {
        if matches!(model.var(var).kind, Kind::Character { .. }) {
            1
        } else {
            12
        }
    };
    model
        .ids()
        .map(|var| input.column(var).stored.len() * width(var))
        .sum()
}

impl Writer<'_> {
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line),
                Node::OneOf { choice, lines } => self.line(&lines[self.stored(*choice) as usize]),
                Node::If { choice, branches } => {
                    self.nodes(&branches[self.stored(*choice) as usize])
                }
                Node::Let(_) => {}
                Node::Repeat {
                    series,
                    body,
                    until,
                } => {
                    for repetition in self
                        .input
                        .run(*series, self.place.at(self.model.parent(*series)))
                    {
                        self.place.step(*series, repetition);
                        self.nodes(body);
                    }
                    if let Some(Until::Line(sentinel)) = until {
                        self.line(sentinel);
                    }
                }
            }
        }
    }

    /// Each token is written with a space after it, and the last space becomes the line feed.
    fn line(&mut self, line: &Line) {
        let start = self.text.len();
        for item in &line.items {
            match *item {
                Item::Literal(ref literal) => self.word(literal),
                Item::Token(var) => self.token(var),
                Item::Tokens(series, var) => self.tokens(series, var),
                Item::Tuples(series, ref variables) => {
                    for repetition in self
                        .input
                        .run(series, self.place.at(self.model.parent(series)))
                    {
                        self.place.step(series, repetition);
                        variables.iter().for_each(|&var| self.token(var));
                    }
                }
            }
        }
        match self.text[start..].last_mut() {
            Some(space) => *space = b'\n',
            None => self.text.push(b'\n'),
        }
    }

    #[inline(always)]
    fn stored(&self, var: VarId) -> i64 {
        let column = self.input.column(var);
        column.stored[self.place.at(column.series)]
    }

    #[inline(always)]
    fn word(&mut self, word: &str) {
        self.text.extend_from_slice(word.as_bytes());
        self.text.push(b' ');
    }

    #[inline(always)]
    fn token(&mut self, var: VarId) {
        let variable = self.model.var(var);
        match &variable.kind {
            Kind::Character { .. } => {
                let codes = self
                    .input
                    .string(var, self.place.at(self.model.parent(variable.series)));
                self.text
                    .extend(codes.unwrap_or_default().iter().map(|&code| code as u8));
                self.text.push(b' ');
            }
            Kind::Word { words } => self.word(&words[self.stored(var) as usize]),
            Kind::Real { places, is_short } => self.decimal(self.stored(var), *places, *is_short),
            _ if variable.is_unsigned => {
                let value = self.stored(var) as u64 ^ (1 << 63);
                push_number(&mut self.text, value);
            }
            _ => self.integer(self.stored(var)),
        }
    }

    #[inline(always)]
    fn integer(&mut self, value: i64) {
        if value < 0 {
            self.text.push(b'-');
        }
        push_number(&mut self.text, value.unsigned_abs());
    }

    fn tokens(&mut self, series: SeriesId, var: VarId) {
        let run = self
            .input
            .run(series, self.place.at(self.model.parent(series)));
        let (variable, column) = (self.model.var(var), self.input.column(var));
        if variable.kind == Kind::Integer && !variable.is_unsigned {
            return column.stored[run]
                .iter()
                .for_each(|&value| self.integer(value));
        }
        for repetition in run {
            self.place.step(series, repetition);
            self.token(var);
        }
    }

    fn decimal(&mut self, scaled: i64, places: u32, is_short: bool) {
        let (size, unit) = (scaled.unsigned_abs(), 10u64.pow(places));
        if scaled < 0 {
            self.text.push(b'-');
        }
        self.text
            .extend_from_slice(itoa::Buffer::new().format(size / unit).as_bytes());
        // The leading 1 keeps the zeros of the fraction.
        let mut digits = itoa::Buffer::new();
        let mut fraction = &digits.format(size % unit + unit)[1..];
        if is_short {
            fraction = fraction.trim_end_matches('0');
        }
        self.text.extend((!fraction.is_empty()).then_some(b'.'));
        self.word(fraction);
    }
}
