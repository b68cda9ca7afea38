//! Reads a text into columns, by the layout and nothing else.

use std::ops::Range;

use super::array::read_integers;
use super::fault::{self, Expected};
use super::numbers::number;
use crate::{
    Input, InputError, Item, Kind, Line, MOST_VALUES, Model, Node, Place, Series, SeriesId, Spec,
    VarId,
};

struct Reader<'a> {
    model: &'a Model,
    text: &'a [u8],
    position: usize,
    /// The longest run of each series that is worth reading.
    longest: Vec<usize>,
    input: Input,
    place: Place,
}

/// Boxed, so that success stays small in the inner loops.
type Step = Result<(), Box<InputError>>;

/// What could be read, and the fault of format that stopped the reading, if any.
pub(crate) fn read(spec: &Spec, text: &[u8]) -> (Input, Result<(), InputError>) {
    let model = spec.model();
    let input = Input::blank(model);
    // A run longer than both is at fault for certain, and could take long if its blocks are empty.
    let allowed = |series: &Series| {
        spec.ranges()
            .span(model, &series.count)
            .greatest
            .clamp(0, MOST_VALUES as i128) as usize
    };
    let longest = model
        .series
        .iter()
        .map(|series| allowed(series).max(text.len()))
        .collect();
    let mut reader = Reader {
        model,
        text,
        position: 0,
        longest,
        place: Place::new(&input),
        input,
    };
    let mut outcome = reader.nodes(&model.nodes);
    if outcome.is_ok() && reader.position < text.len() {
        outcome = reader.fail(Expected::End);
    }
    if outcome.is_ok() {
        reader.fill_absent();
    }
    (reader.input, outcome.map_err(|error| *error))
}

impl Reader<'_> {
    #[cold]
    fn fail(&self, expected: Expected) -> Step {
        Err(Box::new(fault::describe(
            self.text,
            self.position,
            expected,
        )))
    }

    fn nodes(&mut self, nodes: &[Node]) -> Step {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::OneOf { choice, lines } => self.one_of(*choice, lines)?,
                Node::Repeat { series, body } => {
                    for repetition in self.run(*series)? {
                        self.place.step(*series, repetition);
                        self.nodes(body)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The run of `series` here. The first item to ask for it decides its length.
    fn run(&mut self, series: SeriesId) -> Result<Range<usize>, Box<InputError>> {
        let declared = &self.model.series[series.0];
        let parent = self.place.at(declared.parent);
        if self.input.run_count(series) <= parent {
            let count = self.place.eval(&self.input, &declared.count);
            let room = self.longest[series.0].min(MOST_VALUES - self.input.repetitions(series));
            match count
                .and_then(|count| usize::try_from(count).ok())
                .filter(|&count| count <= room)
            {
                Some(count) => self.open_run(series, parent, count),
                None => self.fail(Expected::Length(&declared.count_text, count))?,
            }
        }
        Ok(self.input.run(series, parent))
    }

    /// Runs that were skipped, on other lines of a `one of`, are empty.
    fn open_run(&mut self, series: SeriesId, parent: usize, count: usize) {
        while self.input.run_count(series) < parent {
            self.input.push_run(series, 0);
        }
        self.input.push_run(series, count);
    }

    #[inline(always)]
    fn store(&mut self, var: VarId, value: i64) {
        let repetition = self.place.at(self.input.column(var).series);
        let stored = self.input.stored_mut(var);
        if stored.len() < repetition {
            stored.resize(repetition, 0);
        }
        stored.push(value);
    }

    /// Gives every series and column its full length, after the last line on which it stood.
    fn fill_absent(&mut self) {
        for series in (1..self.model.series.len()).map(SeriesId) {
            while self.input.run_count(series) < self.input.repetitions(self.model.parent(series)) {
                self.input.push_run(series, 0);
            }
        }
        for var in self.model.ids() {
            let length = self.input.repetitions(self.model.var(var).series);
            self.input.stored_mut(var).resize(length, 0);
        }
    }

    fn word(&self) -> &[u8] {
        let rest = &self.text[self.position..];
        &rest[..rest
            .iter()
            .take_while(|byte| byte.is_ascii_graphic())
            .count()]
    }

    fn one_of(&mut self, choice: VarId, lines: &[Line]) -> Step {
        let word = self.word();
        let leads = |line: &Line| matches!(&line.items[0], Item::Literal(literal) if literal.as_bytes() == word);
        let Some(taken) = lines.iter().position(leads) else {
            return self.fail(Expected::Token(self.model.var(choice)));
        };
        self.store(choice, taken as i64);
        self.line(&lines[taken])
    }

    fn line(&mut self, line: &Line) -> Step {
        let start = self.position;
        for item in &line.items {
            match *item {
                Item::Literal(ref literal) => {
                    self.separator(start, line)?;
                    if self.word() != literal.as_bytes() {
                        return self.fail(Expected::Literal(literal));
                    }
                    self.position += literal.len();
                }
                Item::Token(var) => {
                    self.separator(start, line)?;
                    self.token(var, line.items.len() == 1)?;
                }
                Item::Tokens(series, var) => self.tokens(series, var, start, line)?,
            }
        }
        if self.text.get(self.position) != Some(&b'\n') {
            return self.fail(Expected::LineEnd(line));
        }
        self.position += 1;
        Ok(())
    }

    #[inline(always)]
    fn separator(&mut self, line_start: usize, line: &Line) -> Step {
        if self.position > line_start {
            if self.text.get(self.position) != Some(&b' ') {
                return self.fail(Expected::Space(line));
            }
            self.position += 1;
        }
        Ok(())
    }

    fn tokens(&mut self, series: SeriesId, var: VarId, line_start: usize, line: &Line) -> Step {
        let mut run = self.run(series)?;
        let is_plain =
            self.model.var(var).kind == Kind::Integer && !self.model.var(var).is_unsigned;
        while let Some(repetition) = run.next() {
            self.place.step(series, repetition);
            self.separator(line_start, line)?;
            self.token(var, false)?;
            if is_plain {
                run.start += self.more_integers(var, run.len());
            }
        }
        Ok(())
    }

    /// Reads up to `most` further integers of an array, and leaves anything odd to the general path.
    fn more_integers(&mut self, var: VarId, most: usize) -> usize {
        let stored = self.input.stored_mut(var);
        let before = stored.len();
        self.position = read_integers(self.text, self.position, most, stored);
        stored.len() - before
    }

    #[inline(always)]
    fn token(&mut self, var: VarId, may_be_empty: bool) -> Step {
        let variable = self.model.var(var);
        let places = match variable.kind {
            Kind::Integer => 0,
            Kind::Real { places } => places,
            _ => return self.text_token(var, may_be_empty),
        };
        let rest = &self.text[self.position..];
        if let Some((value, length)) = number(rest, places)
            && rest.get(length).is_none_or(u8::is_ascii_whitespace)
            && let Ok(stored) = i64::try_from(value - variable.bias())
        {
            self.store(var, stored);
            self.position += length;
            return Ok(());
        }
        self.fail(Expected::Token(variable))
    }

    fn text_token(&mut self, var: VarId, may_be_empty: bool) -> Step {
        let (variable, text) = (self.model.var(var), self.text);
        let word = &text[self.position..self.position + self.word().len()];
        let is_empty_line = may_be_empty && text.get(self.position) == Some(&b'\n');
        match &variable.kind {
            Kind::Character { length } if !word.is_empty() || is_empty_line => {
                self.store(*length, word.len() as i64);
                self.run(variable.series)?;
                self.input
                    .stored_mut(var)
                    .extend(word.iter().map(|&byte| i64::from(byte)));
            }
            Kind::Word { words }
                if let Some(place) = words.iter().position(|known| known.as_bytes() == word) =>
            {
                self.store(var, place as i64)
            }
            _ => return self.fail(Expected::Token(variable)),
        }
        self.position += word.len();
        Ok(())
    }
}
