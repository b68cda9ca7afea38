//! Puts a broken rule into words, at its place in the text.

use crate::arithmetic::is_finite;
use crate::text::Wanted;
use crate::{
    Demand, Expr, Input, InputError, Kind, Model, Place, Rule, SeriesId, Spec, Test, VarId, text,
};

pub(crate) struct Violation<'a> {
    pub rule: &'a Rule,
    /// The repetition of the parent series in which it happens.
    pub parent: usize,
    /// `None` if the fault is that a run is empty.
    pub repetition: Option<usize>,
    pub fault: Fault,
}

pub(crate) enum Fault {
    Test,
    Repeated,
    Edge(&'static str),
    Other(String),
    /// At this repetition of a grid's characters.
    Cell(usize, String),
    /// At this action, and at one of its values if the rule reads one.
    State(usize, Option<Cell>, String),
}

/// One value of an input: a variable and a repetition of its series.
type Cell = (VarId, usize);

impl Violation<'_> {
    pub fn located(&self, spec: &Spec, input: &Input, text: &[u8]) -> InputError {
        let (model, rule) = (spec.model(), self.rule);
        let mut place = Place::new(input);
        match self.repetition {
            Some(repetition) => place.seek(input, rule.series, repetition),
            None => place.seek(input, model.parent(rule.series), self.parent),
        }
        let cells = self.cells(model, input, &mut place);
        let values = || {
            cells
                .iter()
                .filter_map(|&cell| {
                    self.whole_string(model, input, cell)
                        .or_else(|| describe(model, input, cell))
                })
                .collect::<Vec<_>>()
        };
        let what = match (&self.fault, rule.test()) {
            (Fault::Edge(fault), _) => format!("the edge with {} {fault}", values().join(" and ")),
            (Fault::Other(what) | Fault::Cell(_, what) | Fault::State(.., what), _) => what.clone(),
            (Fault::Test, Some(test)) => {
                let facts: Vec<_> = totals(model, input, &mut place, test)
                    .into_iter()
                    .chain(values())
                    .collect();
                if facts.is_empty() {
                    "the input".to_owned()
                } else {
                    facts.join(" and ")
                }
            }
            _ => format!("{} came before", values().join(" with ")),
        };
        let offsets = self
            .blamed(model, input, &place, cells)
            .into_iter()
            .filter_map(|cell| text::locate(model, input, Wanted::Cell(cell.0, cell.1), text));
        let offset = match self.fault {
            Fault::Test => offsets.max(),
            Fault::State(action, cell, _) => {
                let line = Wanted::Action(action, place.at(model.actions[action].series));
                text::locate(
                    model,
                    input,
                    cell.map_or(line, |it| Wanted::Cell(it.0, it.1)),
                    text,
                )
            }
            _ => offsets.min(),
        };
        let message = format!("{what}, which breaks `{}`", rule.text);
        InputError {
            constraint: Some(rule.span),
            ..InputError::at(text, offset.unwrap_or(0), message)
        }
    }

    /// `s = "abc"`, if the cell is the length of a string that the rule takes as a whole.
    fn whole_string(&self, model: &Model, input: &Input, (var, at): Cell) -> Option<String> {
        let strings = match self.rule.test() {
            Some(test) => test.whole_strings(),
            None => self
                .rule
                .variables()
                .into_iter()
                .filter_map(|it| model.string_at(it))
                .collect(),
        };
        let string = strings.into_iter().find(|&it| model.holder(it) == var)?;
        Some(format!(
            "{} = {}",
            model.var(var).name,
            quoted(input.string(string, at)?)
        ))
    }

    /// The values that the rule reads here, outside totals.
    fn cells(&self, model: &Model, input: &Input, place: &mut Place) -> Vec<Cell> {
        let mut cells = Vec::new();
        let Demand::Test(test) = &self.rule.demand else {
            let Some(at) = self.repetition else {
                return cells;
            };
            let first_of = |var: VarId| match (&self.fault, model.string_at(var)) {
                (Fault::Cell(at, _), _) => (var, *at),
                (_, Some(string)) => (model.holder(string), at),
                _ => (
                    var,
                    input
                        .within(model.var(var).series, self.rule.series, at)
                        .start,
                ),
            };
            let is_inside = |var: &VarId| model.encloses(self.rule.series, model.var(*var).series);
            return self
                .rule
                .variables()
                .into_iter()
                .filter(is_inside)
                .map(first_of)
                .collect();
        };
        let strings = test.whole_strings();
        test.walk(&mut |part| {
            match part {
                Expr::At(var, _) if strings.contains(var) => {
                    let length = model.holder(*var);
                    cells.push((length, place.at(model.var(length).series)));
                }
                Expr::Value(var) if model.var(*var).found.is_some() => {}
                Expr::Cell(var, row, column) => {
                    let (series, mut skipped) = (model.var(*var).series, |index| {
                        usize::try_from(place.eval(input, index)? - 1).ok()
                    });
                    if let (Some(row), Some(column)) = (skipped(row), skipped(column)) {
                        let rows = model.parent(series);
                        let row = input.run(rows, place.at(model.parent(rows))).start + row;
                        cells.push((*var, input.run(series, row).start + column));
                    }
                }
                Expr::Slice(total, _, to)
                    if let Some(var) = total.term.variables().pop()
                        && model.var(var).series == total.series =>
                {
                    let run = input.run(total.series, place.at(total.scope));
                    let last = place
                        .eval(input, to)
                        .and_then(|to| run.take(usize::try_from(to).ok()?).next_back());
                    cells.extend(last.map(|at| (var, at)));
                }
                Expr::Value(var) => cells.push((*var, place.at(model.var(*var).series))),
                Expr::At(var, index) => {
                    let series = model.var(*var).series;
                    let start = input.run(series, place.at(model.parent(series))).start;
                    cells.extend(
                        place
                            .eval(input, part)
                            .and(place.eval(input, index))
                            .map(|index| (*var, start + index as usize - 1)),
                    );
                }
                _ => {}
            }
            !matches!(part, Expr::Total(_))
        });
        cells.sort();
        cells.dedup();
        cells
    }

    /// The cells to point at: for a total, the first that it runs over; for a frequency, the value.
    fn blamed(
        &self,
        model: &Model,
        input: &Input,
        place: &Place,
        mut cells: Vec<Cell>,
    ) -> Vec<Cell> {
        if let Some(test) = self.rule.test() {
            test.walk(&mut |part| {
                if let Expr::Total(total) = part {
                    let inner = total
                        .term
                        .variables()
                        .into_iter()
                        .rfind(|&var| model.encloses(total.scope, model.var(var).series));
                    let run = |var: VarId| {
                        input.within(model.var(var).series, total.scope, place.at(total.scope))
                    };
                    let is_frequency = |var| {
                        total.kind == crate::TotalKind::Frequency && total.term == Expr::Value(var)
                    };
                    let blamed = |var: VarId| match is_frequency(var) {
                        true => last_of_commonest(&input.column(var).stored, run(var)),
                        false => run(var).next(),
                    };
                    cells.extend(inner.and_then(|var| Some((var, blamed(var)?))));
                }
                !matches!(part, Expr::Find(..) | Expr::Slice(..))
            });
        }
        cells
    }
}

fn last_of_commonest(stored: &[i64], run: std::ops::Range<usize>) -> Option<usize> {
    let mut places = Vec::from_iter(run.filter(|&at| at < stored.len()));
    places.sort_by_key(|&at| stored[at]);
    let groups = places.chunk_by(|&a, &b| stored[a] == stored[b]);
    groups.max_by_key(|it| it.len())?.last().copied()
}

/// "the total is 7", for each total that the test reads.
fn totals(model: &Model, input: &Input, place: &mut Place, test: &Test) -> Vec<String> {
    let mut facts = Vec::new();
    test.walk(&mut |part| {
        let (Expr::Total(total) | Expr::Slice(total, ..)) = part else {
            return !matches!(part, Expr::Find(..));
        };
        let name = match (total.kind, &total.term) {
            (_, Expr::Holds(_)) => "count",
            (crate::TotalKind::Sum, _) => "sum",
            (crate::TotalKind::Max, _) => "maximum",
            (crate::TotalKind::Min, _) => "minimum",
            (crate::TotalKind::Xor, _) => "xor",
            (crate::TotalKind::Product, _) => "product",
            (crate::TotalKind::Gcd, _) => "gcd",
            (crate::TotalKind::Distinct, _) => "number of different values",
            (crate::TotalKind::Frequency, _) => "greatest frequency of a value",
        };
        let is_string = |var: VarId| {
            matches!(model.var(var).kind, Kind::Character { .. })
                && model.parent(model.var(var).series) == total.scope
        };
        let within = match total.scope != SeriesId::ROOT
            && total.term.variables().into_iter().any(is_string)
        {
            true => " in this string alone (`sum(count(...))` counts over all of them)",
            false => "",
        };
        let is_scaled = total
            .term
            .variables()
            .iter()
            .any(|&var| matches!(model.var(var).kind, Kind::Real { .. }));
        match (
            place.eval(input, part).filter(|&value| is_finite(value)),
            &total.term,
        ) {
            (Some(value), _) if total.kind.groups() => facts.push(format!("the {name} is {value}")),
            (Some(value), Expr::Value(var)) => facts.push(format!(
                "the {name} of {} is {}",
                model.var(*var).name,
                model.var(*var).show(value)
            )),
            (Some(value), term) if !is_scaled || matches!(term, Expr::Holds(_)) => {
                facts.push(format!("the {name}{within} is {value}"))
            }
            _ => facts.push(format!("the {name} is out of range")),
        }
        false
    });
    facts
}

/// "a[3] = 7"
pub(super) fn describe(model: &Model, input: &Input, (var, repetition): Cell) -> Option<String> {
    let variable = model.var(var);
    let value = variable.show(input.value(var, repetition)?);
    let is_indexed = variable.is_array || matches!(variable.kind, Kind::Character { .. });
    if is_indexed && variable.series != SeriesId::ROOT {
        let start = input
            .run(variable.series, input.owner(variable.series, repetition))
            .start;
        return Some(format!(
            "{}[{}] = {value}",
            variable.name,
            repetition - start + 1
        ));
    }
    Some(format!("{} = {value}", variable.title()))
}

/// A string in quotes, cut short if it is long.
pub(super) fn quoted(codes: &[i64]) -> String {
    const LONGEST: usize = 30;
    let start: String = codes
        .iter()
        .take(LONGEST)
        .map(|&code| char::from(code as u8))
        .collect();
    format!(
        "\"{start}{}\"",
        if codes.len() > LONGEST { "..." } else { "" }
    )
}
