//! Finds where an input breaks its rules.

mod state;
mod structure;
mod violation;

use std::hash::Hash;
use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use crate::{
    Demand, Expr, Input, Model, Place, Relation, Rule, SeriesId, Spec, Stretches, Test, VarId,
};
pub(crate) use violation::{Fault, Violation};

/// A run is worth splitting beyond this length.
const LONG_RUN: usize = 16;

/// The first violation of each rule, and of those about state together. In an input that was not read to its end, only the rules about
/// single values are checked.
pub(crate) fn violations<'a: 'b, 'b>(
    spec: &'a Spec,
    input: &'b Input,
    is_whole: bool,
) -> impl Iterator<Item = Violation<'a>> + 'b {
    let is_local = |rule: &Rule| {
        rule.test()
            .is_some_and(|test| !test.contains(|part| matches!(part, Expr::Total(_))))
    };
    let rules = spec
        .rules()
        .iter()
        .filter(move |rule| is_whole || is_local(rule));
    let of_state =
        std::iter::once_with(move || is_whole.then(|| state::first_violation(spec, input))?);
    let others = rules.filter_map(|rule| {
        Checker {
            model: spec.model(),
            input,
            rule,
            place: Place::new(input),
            has_steady_guards: spec
                .model()
                .is_steady(&Test::All(rule.guards.clone()).indicator(), rule.series),
        }
        .first_violation()
    });
    others.chain(of_state.flatten())
}

/// The place of the first key that equals an earlier one.
pub(crate) fn first_repeat<K: Ord + Hash, I: Iterator<Item = K>>(
    keys: impl Fn() -> I,
) -> Option<usize> {
    // Sorting answers "none" much faster than hashing does.
    let mut sorted: Vec<K> = keys().collect();
    sorted.sort_unstable();
    if sorted.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }
    let mut seen = HashSet::new();
    keys().position(|key| !seen.insert(key))
}

struct Checker<'a, 'b> {
    model: &'a Model,
    input: &'b Input,
    rule: &'a Rule,
    place: Place,
    /// The guards pass throughout a run or nowhere in it.
    has_steady_guards: bool,
}

impl<'a> Checker<'a, '_> {
    fn first_violation(mut self) -> Option<Violation<'a>> {
        let (rule, series) = (self.rule, self.rule.series);
        let comparison = self.plain_comparison();
        let is_long = self.input.repetitions(series) > LONG_RUN * self.input.run_count(series);
        let stretches = (is_long && !self.has_steady_guards)
            .then(|| Stretches::of(self.model, series, &rule.guards))
            .flatten();
        (0..self.input.run_count(series)).find_map(|parent| {
            let run = self.input.run(series, parent);
            if series != SeriesId::ROOT {
                self.place
                    .seek(self.input, self.model.parent(series), parent);
            }
            let (repetition, fault) = match &rule.demand {
                Demand::Test(test) if stretches.is_some() => {
                    let parts = stretches.as_ref()?.split(self.input, &mut self.place, run);
                    let failure = parts.into_iter().find_map(|part| {
                        self.place.step(series, part.start);
                        let applies = self.place.passes(self.input, &rule.guards);
                        applies.then(|| self.first_failure(test, part))?
                    });
                    (Some(failure?), Fault::Test)
                }
                Demand::Test(test) => {
                    let suspects =
                        comparison.map_or(run.clone(), |comparison| self.suspects(comparison, run));
                    (Some(self.first_failure(test, suspects)?), Fault::Test)
                }
                Demand::Distinct(members) => {
                    (Some(self.first_repeated(members, run)?), Fault::Repeated)
                }
                Demand::Graph(graph) => self.graph_fault(graph, run)?,
                Demand::Pairs(pairs) => self.pair_fault(pairs, run)?,
                Demand::Points(points) => self.plane_fault(points, run)?,
                Demand::Brackets(var) => self.bracket_fault(*var, run)?,
                Demand::Region(region) => self.region_fault(region, run)?,
                Demand::State(_) => return None,
            };
            Some(Violation {
                rule,
                parent,
                repetition,
                fault,
            })
        })
    }

    /// The rule as `var relation other`, if `other` is steady or a variable beside `var`.
    fn plain_comparison(&self) -> Option<(VarId, Relation, &'a Expr)> {
        let (test, series) = (self.rule.test()?, self.rule.series);
        let is_beside = |var: VarId| self.model.var(var).series == series;
        test.variables().into_iter().filter(|&var| is_beside(var)).find_map(|var| {
            let (relation, other) = test.about(var)?;
            let is_column = matches!(other, Expr::Value(other) if is_beside(*other) && self.model.var(*other).bias() == self.model.var(var).bias());
            (is_column || self.model.is_steady(other, series)).then_some((var, relation, other))
        })
    }

    /// Skips, in a tight loop, the start of a run in which a comparison holds.
    fn suspects(
        &mut self,
        (var, relation, other): (VarId, Relation, &Expr),
        run: Range<usize>,
    ) -> Range<usize> {
        let column = self.input.column(var);
        let read = |stored: &'_ [i64]| run.start.min(stored.len())..run.end.min(stored.len());
        let values = &column.stored[read(&column.stored)];
        let sound = match other {
            Expr::Value(other) if self.input.column(*other).series == column.series => {
                let others = &self.input.column(*other).stored;
                values
                    .iter()
                    .zip(&others[read(others)])
                    .take_while(|(value, other)| relation.holds(value, other))
                    .count()
            }
            _ => match self
                .place
                .eval(self.input, other)
                .and_then(|bound| i64::try_from(bound - column.bias).ok())
            {
                Some(bound) if all_hold(values, relation, bound) => values.len(),
                _ => 0,
            },
        };
        run.start + sound..run.start + values.len()
    }

    fn first_failure(&mut self, test: &Test, mut run: Range<usize>) -> Option<usize> {
        if self.has_steady_guards && !self.place.passes(self.input, &self.rule.guards) {
            return None;
        }
        if let Test::In(Expr::Value(var), values) = test
            && let column = self.input.column(*var)
            && column.series == self.rule.series
            && column.bias == 0
        {
            let small = values
                .iter()
                .filter(|value| (0..128).contains(*value))
                .fold(0u128, |set, value| set | 1 << value);
            let is_small_member =
                |&&value: &&i64| (0..128).contains(&value) && small >> value & 1 == 1;
            run.end = run.end.min(column.stored.len());
            run.start += column
                .stored
                .get(run.clone())
                .map_or(0, |read| read.iter().take_while(is_small_member).count());
        }
        // In a text that ends early, a run can be far longer than what was read of it.
        run.end = run.end.min(self.input.size() + 1);
        run.find(|&repetition| {
            self.place.step(self.rule.series, repetition);
            self.place.passes(self.input, &self.rule.guards)
                && self.place.test(self.input, test) == Some(false)
        })
    }

    fn applying(&mut self, run: Range<usize>) -> Vec<usize> {
        if self.rule.guards.is_empty() {
            return run.collect();
        }
        let applies = |&repetition: &usize| {
            self.place.step(self.rule.series, repetition);
            self.place.passes(self.input, &self.rule.guards)
        };
        run.filter(applies).collect()
    }

    fn first_repeated(&mut self, members: &[VarId], run: Range<usize>) -> Option<usize> {
        let (repetitions, input, series) = (self.applying(run), self.input, self.rule.series);
        let is_string = |var: VarId| input.column(var).series != series;
        let part = |var: VarId, at: usize| match is_string(var) {
            true => input.string(var, at).unwrap_or_default(),
            false => &input.column(var).stored[at..=at],
        };
        let each = || repetitions.iter().copied();
        let place = match *members {
            [var] if !is_string(var) => first_repeat(|| each().map(|at| part(var, at)[0])),
            [var] => first_repeat(|| each().map(|at| part(var, at))),
            [x, y] if !is_string(x) && !is_string(y) => {
                first_repeat(|| each().map(|at| (part(x, at)[0], part(y, at)[0])))
            }
            _ => first_repeat(|| {
                each().map(|at| members.iter().map(|&var| part(var, at)).collect::<Vec<_>>())
            }),
        };
        Some(repetitions[place?])
    }
}

/// Without an early exit, so that it compiles to vector instructions.
pub(crate) fn all_hold(values: &[i64], relation: Relation, bound: i64) -> bool {
    let (least, greatest) = match relation {
        Relation::Less if bound > i64::MIN => (i64::MIN, bound - 1),
        Relation::AtMost => (i64::MIN, bound),
        Relation::Equal => (bound, bound),
        Relation::AtLeast => (bound, i64::MAX),
        Relation::Greater if bound < i64::MAX => (bound + 1, i64::MAX),
        _ => return values.iter().all(|&value| relation.holds(value, bound)),
    };
    let width = greatest.wrapping_sub(least) as u64;
    values.iter().fold(true, |all, value| {
        all & (value.wrapping_sub(least) as u64 <= width)
    })
}
