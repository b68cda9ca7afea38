//! Puts a broken rule into words, at its place in the text.

use crate::arithmetic::is_finite;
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
    Disconnected { first: i128, last: i128 },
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
                .filter_map(|&cell| describe(model, input, cell))
                .collect::<Vec<_>>()
        };
        let what = match (&self.fault, rule.test()) {
            (Fault::Edge(fault), _) => format!("the edge with {} {fault}", values().join(" and ")),
            (Fault::Disconnected { first, last }, _) => {
                format!("the edges do not connect the vertices {first} to {last}")
            }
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
            .filter_map(|cell| text::locate(model, input, cell, text));
        let offset = if matches!(self.fault, Fault::Test) {
            offsets.max()
        } else {
            offsets.min()
        };
        let message = format!("{what}, which breaks `{}`", rule.text);
        InputError {
            constraint: Some(rule.span),
            ..InputError::at(text, offset.unwrap_or(0), message)
        }
    }

    /// The values that the rule reads here, outside totals.
    fn cells(&self, model: &Model, input: &Input, place: &mut Place) -> Vec<Cell> {
        let mut cells = Vec::new();
        let Demand::Test(test) = &self.rule.demand else {
            let first_of = |var: VarId, at| {
                (
                    var,
                    input
                        .within(model.var(var).series, self.rule.series, at)
                        .start,
                )
            };
            return self
                .repetition
                .iter()
                .flat_map(|&at| {
                    self.rule
                        .variables()
                        .into_iter()
                        .map(move |var| first_of(var, at))
                })
                .collect();
        };
        test.walk(&mut |part| {
            match part {
                Expr::Value(var) => cells.push((*var, place.at(model.var(*var).series))),
                Expr::At(var, index) => {
                    let series = model.var(*var).series;
                    let start = input.run(series, place.at(model.parent(series))).start;
                    cells.extend(
                        place
                            .eval(input, index)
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

    /// The cells to point at: for a total, the first that it runs over.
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
                    cells.extend(
                        inner
                            .filter(|&var| !run(var).is_empty())
                            .map(|var| (var, run(var).start)),
                    );
                }
                true
            });
        }
        cells
    }
}

/// "the total is 7", for each total that the test reads.
fn totals(model: &Model, input: &Input, place: &mut Place, test: &Test) -> Vec<String> {
    let mut facts = Vec::new();
    test.walk(&mut |part| {
        let Expr::Total(total) = part else {
            return true;
        };
        let name = match (total.kind, &total.term) {
            (_, Expr::Holds(_)) => "count",
            (crate::TotalKind::Sum, _) => "sum",
            (crate::TotalKind::Max, _) => "maximum",
            (crate::TotalKind::Min, _) => "minimum",
            (crate::TotalKind::Xor, _) => "xor",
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
fn describe(model: &Model, input: &Input, (var, repetition): Cell) -> Option<String> {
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
