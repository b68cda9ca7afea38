//! Checks the rules that are about a run as a whole.

use std::ops::Range;

use super::{Checker, Fault};
use crate::{Graph, PairIndex, Pairs, Points, Region, VarId, graph, plane, regions};

/// The repetition to point at, and what is wrong.
type Found = Option<(Option<usize>, Fault)>;

impl Checker<'_, '_> {
    /// False on the lines of a `one of`, and in the branches of an `if`, that lack the run.
    fn is_present(&mut self) -> bool {
        let presence = &self.model.series[self.rule.series.0].presence;
        presence
            .as_ref()
            .is_none_or(|it| self.place.test(self.input, &it.test()) == Some(true))
    }

    pub(super) fn graph_fault(&mut self, graph: &Graph, run: Range<usize>) -> Found {
        if !self.is_present() {
            return None;
        }
        let first = self.place.eval(self.input, &graph.first)?;
        let last = self.place.eval(self.input, &graph.last)?;
        let repetitions = self.applying(run);
        let input = self.input;
        let end = |var: VarId, at: usize| {
            input
                .value(var, at)
                .map_or(0, |label| (label - first) as i64)
        };
        let edges = repetitions
            .iter()
            .map(|&at| (end(graph.from, at), end(graph.to, at)));
        let origin = if graph.arguments.len() == 2 { first } else { 0 };
        let arguments = graph
            .arguments
            .iter()
            .map(|it| Some(self.place.eval(self.input, it)? - origin));
        let arguments: Vec<i128> = arguments.collect::<Option<_>>()?;
        let vertex = |number: i64| self.vertex(graph, first + i128::from(number));
        let whole = |what| Some((repetitions.last().copied(), Fault::Other(what)));
        let (place, text) =
            match graph::find_fault(graph.property, edges, last - first + 1, &arguments)? {
                graph::GraphFault::ClosesOddCycle(place) => (place, "closes a cycle of odd length"),
                graph::GraphFault::NoPath(from, to) => {
                    return whole(format!(
                        "no path leads from {} to {}",
                        vertex(from),
                        vertex(to)
                    ));
                }
                graph::GraphFault::Degree(number, degree) => {
                    let touches = |&&at: &&usize| {
                        [graph.from, graph.to]
                            .iter()
                            .any(|&var| end(var, at) == number)
                    };
                    let what = format!("the degree of vertex {} is {degree}", vertex(number));
                    return Some((
                        repetitions
                            .iter()
                            .rfind(touches)
                            .or(repetitions.last())
                            .copied(),
                        Fault::Other(what),
                    ));
                }
                graph::GraphFault::Loop(place) => (place, "is a loop"),
                graph::GraphFault::Repeated(place) => {
                    (place, "joins the same vertices as an earlier one")
                }
                graph::GraphFault::ClosesCycle(place) => (place, "closes a cycle"),
                graph::GraphFault::OnCycle(place) => (place, "lies on a cycle"),
                graph::GraphFault::Disconnected => {
                    return whole(format!(
                        "the edges do not connect the vertices {} to {}",
                        vertex(0),
                        self.vertex(graph, last)
                    ));
                }
            };
        Some((Some(repetitions[place]), Fault::Edge(text)))
    }

    /// As the input spells it.
    fn vertex(&self, graph: &Graph, label: i128) -> String {
        let name = || {
            let crate::Expr::Find(_, list) = self.model.var(graph.from).found.as_ref()? else {
                return None;
            };
            let mut listed = self
                .input
                .within(list.series, list.scope, self.place.at(list.scope));
            let codes = self.input.string(
                list.term.variable()?,
                listed.nth(usize::try_from(label - 1).ok()?)?,
            )?;
            Some(super::violation::quoted(codes))
        };
        name().unwrap_or_else(|| label.to_string())
    }

    pub(super) fn pair_fault(&mut self, pairs: &Pairs, run: Range<usize>) -> Found {
        let (mut index, series, start) = (PairIndex::new(run.len()), self.rule.series, run.start);
        self.applying(run).into_iter().find_map(|at| {
            self.place.step(series, at);
            let entry = PairIndex::entry(pairs, series, self.input, &mut self.place)?;
            let Some(other) = index.conflict(pairs, series, &entry, self.input, &mut self.place)
            else {
                index.insert(pairs, entry);
                return None;
            };
            Some((
                Some(at),
                Fault::Other(format!(
                    "the values at positions {other} and {} conflict",
                    at - start + 1
                )),
            ))
        })
    }

    pub(super) fn plane_fault(&mut self, points: &Points, run: Range<usize>) -> Found {
        if !self.is_present() {
            return None;
        }
        let repetitions = self.applying(run);
        let [x, y] = [points.x, points.y].map(|var| &self.input.column(var).stored);
        let listed: Vec<_> = repetitions.iter().map(|&at| (x[at], y[at])).collect();
        let (place, what) = plane::find_fault(points.property, &listed)?;
        Some((
            repetitions.get(place).copied(),
            Fault::Other(what.to_owned()),
        ))
    }

    pub(super) fn bracket_fault(&mut self, var: VarId, run: Range<usize>) -> Found {
        let place = regions::unmatched(&self.input.column(var).stored[run.clone()])?;
        Some((
            Some(run.start + place),
            Fault::Other("this bracket has no partner".to_owned()),
        ))
    }

    pub(super) fn region_fault(&mut self, region: &Region, run: Range<usize>) -> Found {
        let grid = regions::Grid::new(self.input, region, run.clone());
        let cells = grid.cut_off(self.input, region)?;
        let [first, other] =
            cells.map(|(row, column)| format!("row {}, column {}", row + 1, column + 1));
        let what = format!("the cell in {other} cannot be reached from that in {first}");
        Some((
            Some(run.start + cells[1].0),
            Fault::Cell(grid.at(cells[1]), what),
        ))
    }
}
