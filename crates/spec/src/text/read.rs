//! Reads a text into columns, by the layout and nothing else.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::Range;

use super::array::read_integers;
use super::fault::{self, Expected};
use super::numbers::number;
use super::skim::{Bound, Pieces, only_bounds};
use crate::check::all_hold;
use crate::{
    Input, InputError, Item, Kind, Line, MAX_VALUES, Model, Node, Place, Series, SeriesId, Spec,
    Until, VarId,
};

struct Reader<'a> {
    model: &'a Model,
    /// All of the text, or the current piece of it.
    text: Cow<'a, [u8]>,
    position: usize,
    is_at_line_start: bool,
    pieces: Option<Pieces<'a>>,
    /// For each variable, its bounds if its values are checked at once and not kept.
    skimmed: Vec<Option<Vec<Bound<'a>>>>,
    /// The longest run of each series that is worth reading.
    longest: Vec<usize>,
    input: Input,
    place: Place,
}

/// Boxed, so that success stays small in the inner loops.
type Step = Result<(), Box<InputError>>;

/// What could be read, and the fault of format that stopped the reading, if any.
pub(crate) fn read(spec: &Spec, text: &[u8]) -> (Input, Result<(), InputError>) {
    let mut reader = Reader::new(spec, text);
    let outcome = reader.all();
    (reader.input, outcome.map_err(|error| *error))
}

/// Reads a piece at a time, and cannot say where a fault is. Arrays that only have bounds are checked,
/// and left empty.
pub(crate) fn skim(spec: &Spec, source: &mut dyn BufRead) -> Option<Input> {
    let mut reader = Reader::new(spec, b"");
    reader.pieces = Some(Pieces::new(source));
    for var in spec.model().ids() {
        reader.skimmed[var.0] = only_bounds(spec, var);
    }
    reader.next_piece();
    reader.all().ok()?;
    (!reader.pieces?.has_failed).then_some(reader.input)
}

/// Also for the ends that are faults, so that they are named as such.
fn is_line_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b'\n' | b'\r', ..] | [b' ', b'\n', ..])
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, text: &'a [u8]) -> Self {
        let model = spec.model();
        let input = Input::blank(model);
        // A run longer than both is at fault for certain, and could take long if its blocks are empty.
        let longest = |series: &Series| {
            let allowed = spec.ranges().span(model, &series.count).greatest;
            (allowed.clamp(0, MAX_VALUES as i128) as usize).max(text.len())
        };
        Self {
            model,
            text: Cow::Borrowed(text),
            position: 0,
            is_at_line_start: true,
            pieces: None,
            skimmed: vec![None; model.variables.len()],
            longest: model.series.iter().map(longest).collect(),
            place: Place::new(&input),
            input,
        }
    }

    fn all(&mut self) -> Step {
        self.nodes(&self.model.nodes)?;
        if self.position < self.text.len() {
            return self.fail(Expected::End);
        }
        self.fill_absent();
        Ok(())
    }

    /// Steps over a space or a line feed, where alone a piece can end.
    #[inline(always)]
    fn pass_gap(&mut self) {
        self.position += 1;
        if self.position == self.text.len() {
            self.next_piece();
        }
    }

    #[cold]
    fn next_piece(&mut self) {
        if let Some(pieces) = &mut self.pieces {
            pieces.advance(self.text.to_mut());
            self.position = 0;
        }
    }

    #[cold]
    fn fail(&self, expected: Expected) -> Step {
        Err(Box::new(fault::describe(
            &self.text,
            self.position,
            expected,
        )))
    }

    fn nodes(&mut self, nodes: &[Node]) -> Step {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::OneOf { choice, lines } => self.one_of(*choice, lines)?,
                Node::Let(_) => {}
                Node::If { choice, branches } => {
                    let condition = self.model.var(*choice).condition.as_slice();
                    let holds = self.place.passes(&self.input, condition);
                    self.store(*choice, holds.into());
                    self.nodes(&branches[usize::from(holds)])?;
                }
                Node::Repeat {
                    series,
                    body,
                    until: Some(until),
                } => self.repeat_until(*series, body, until)?,
                Node::Repeat { series, body, .. } => {
                    for repetition in self.run(*series)? {
                        self.place.step(*series, repetition);
                        self.nodes(body)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn repeat_until(&mut self, series: SeriesId, body: &[Node], until: &Until) -> Step {
        let Until::Line(sentinel) = until else {
            return self.open_ended(series, |rest| rest.is_empty(), |reader| reader.nodes(body));
        };
        let spelling = sentinel.literals().join(" ");
        let is_over = |rest: &[u8]| {
            rest.is_empty()
                || rest
                    .strip_prefix(spelling.as_bytes())
                    .is_some_and(|after| is_line_end(after) && !after.starts_with(b" "))
        };
        self.open_ended(series, is_over, |reader| reader.nodes(body))?;
        if self.position == self.text.len() {
            return self.fail(Expected::Sentinel(sentinel));
        }
        self.line(sentinel)
    }

    /// Reads repetitions until the rest of the text `is_over`, and stores how many there were.
    fn open_ended(
        &mut self,
        series: SeriesId,
        is_over: impl Fn(&[u8]) -> bool,
        read: impl Fn(&mut Self) -> Step,
    ) -> Step {
        let parent = self.place.at(self.model.parent(series));
        self.open_run(series, parent, 0);
        while !is_over(&self.text[self.position..]) {
            let (start, repetition) = (self.position, self.input.grow_run(series));
            self.place.step(series, repetition);
            read(self)?;
            if self.position == start {
                return self.fail(Expected::End);
            }
        }
        if let Some(counter) = self.model.counter(series) {
            self.store(counter, self.input.run(series, parent).len() as i64);
        }
        Ok(())
    }

    /// The run of `series` here. The first item to ask for it decides its length.
    fn run(&mut self, series: SeriesId) -> Result<Range<usize>, Box<InputError>> {
        let declared = &self.model.series[series.0];
        let parent = self.place.at(declared.parent);
        if self.input.run_count(series) <= parent {
            let count = self.place.eval(&self.input, &declared.count);
            let room = self.longest[series.0].min(MAX_VALUES - self.input.repetitions(series));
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
        for var in self.model.ids().filter(|var| self.skimmed[var.0].is_none()) {
            let length = self.input.repetitions(self.model.var(var).series);
            self.input.stored_mut(var).resize(length, 0);
        }
        for var in self.model.ids() {
            let variable = self.model.var(var);
            let Some(found) = &variable.found else {
                continue;
            };
            for repetition in 0..self.input.repetitions(variable.series) {
                self.place.seek(&self.input, variable.series, repetition);
                let position = self.place.eval(&self.input, found).unwrap_or(0);
                self.input.stored_mut(var)[repetition] = position as i64;
            }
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
        let rest = &self.text[self.position..];
        let has = |(place, literal): &(usize, String)| match place {
            0 => self.word() == literal.as_bytes(),
            _ => {
                let line = rest.split(|byte| !(b' '..=b'~').contains(byte)).next();
                line.and_then(|line| line.split(|&byte| byte == b' ').nth(*place))
                    == Some(literal.as_bytes())
            }
        };
        let leads = |line: &Line| line.marks.iter().all(has);
        let Some(taken) = lines.iter().position(leads) else {
            return self.fail(Expected::Token(self.model.var(choice)));
        };
        self.store(choice, taken as i64);
        self.line(&lines[taken])
    }

    fn line(&mut self, line: &Line) -> Step {
        self.is_at_line_start = true;
        for (place, item) in line.items.iter().enumerate() {
            match *item {
                Item::Tokens(series, _) | Item::Tuples(series, _)
                    if line.is_open_ended && place + 1 == line.items.len() =>
                {
                    self.open_ended(series, is_line_end, |reader| reader.tuple(item, line))?
                }
                Item::Tuples(series, _) => {
                    for repetition in self.run(series)? {
                        self.place.step(series, repetition);
                        self.tuple(item, line)?;
                    }
                }
                Item::Literal(ref literal) => {
                    self.separator(line)?;
                    if self.word() != literal.as_bytes() {
                        return self.fail(Expected::Literal(literal));
                    }
                    self.position += literal.len();
                }
                Item::Token(var) => {
                    self.separator(line)?;
                    self.token(var, line.items.len() == 1)?;
                }
                Item::Tokens(series, var) => self.tokens(series, var, line)?,
            }
        }
        if self.text.get(self.position) != Some(&b'\n') {
            return self.fail(Expected::LineEnd(line));
        }
        self.pass_gap();
        Ok(())
    }

    #[inline(always)]
    fn separator(&mut self, line: &Line) -> Step {
        if !std::mem::take(&mut self.is_at_line_start) {
            if self.text.get(self.position) != Some(&b' ') {
                return self.fail(Expected::Space(line));
            }
            self.pass_gap();
        }
        Ok(())
    }

    fn tuple(&mut self, item: &Item, line: &Line) -> Step {
        item.variables().iter().try_for_each(|&var| {
            self.separator(line)?;
            self.token(var, false)
        })
    }

    fn tokens(&mut self, series: SeriesId, var: VarId, line: &Line) -> Step {
        let mut run = self.run(series)?;
        if self.skimmed[var.0].is_some() {
            return self.skim_integers(series, var, run.len(), line);
        }
        let is_plain =
            self.model.var(var).kind == Kind::Integer && !self.model.var(var).is_unsigned;
        while let Some(repetition) = run.next() {
            self.place.step(series, repetition);
            self.separator(line)?;
            self.token(var, false)?;
            if is_plain {
                run.start += self.more_integers(var, run.len());
            }
        }
        Ok(())
    }

    fn skim_integers(
        &mut self,
        series: SeriesId,
        var: VarId,
        mut left: usize,
        line: &Line,
    ) -> Step {
        // The column starts afresh for each piece.
        self.place.step(series, 0);
        while left > 0 {
            self.separator(line)?;
            self.token(var, false)?;
            left -= 1 + self.more_integers(var, left - 1);
            for &(relation, bound) in self.skimmed[var.0].iter().flatten() {
                let bound = self.place.eval(&self.input, bound);
                let bound = bound.and_then(|bound| i64::try_from(bound).ok());
                let values = &self.input.column(var).stored;
                if !bound.is_some_and(|bound| all_hold(values, relation, bound)) {
                    return self.fail(Expected::Token(self.model.var(var)));
                }
            }
            self.input.stored_mut(var).clear();
        }
        Ok(())
    }

    /// Reads up to `most` further integers of an array, and leaves anything odd to the general path.
    fn more_integers(&mut self, var: VarId, most: usize) -> usize {
        let stored = self.input.stored_mut(var);
        let before = stored.len();
        self.position = read_integers(&self.text, self.position, most, stored);
        stored.len() - before
    }

    #[inline(always)]
    fn token(&mut self, var: VarId, may_be_empty: bool) -> Step {
        let variable = self.model.var(var);
        let places = match variable.kind {
            Kind::Integer => 0,
            Kind::Real { places, .. } => places,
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
        let variable = self.model.var(var);
        let rest = self.text[self.position..].iter();
        let length = rest
            .take_while(|&&byte| byte.is_ascii_graphic() || (byte == b' ' && variable.is_line))
            .count();
        let span = self.position..self.position + length;
        let is_empty_line = may_be_empty && self.text.get(self.position) == Some(&b'\n');
        let is_spelled = |known: &String| *known.as_bytes() == self.text[span.clone()];
        match &variable.kind {
            Kind::Character { length } if !span.is_empty() || is_empty_line => {
                self.store(*length, span.len() as i64);
                self.run(variable.series)?;
                let codes = self.text[span.clone()].iter().map(|&byte| i64::from(byte));
                self.input.stored_mut(var).extend(codes);
            }
            Kind::Word { words } if let Some(place) = words.iter().position(is_spelled) => {
                self.store(var, place as i64)
            }
            _ => return self.fail(Expected::Token(variable)),
        }
        self.position = span.end;
        Ok(())
    }
}
