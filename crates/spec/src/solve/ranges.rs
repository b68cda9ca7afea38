//! The range of each variable over all valid inputs.

use super::{Interval, shave, span_of, truth_of};
use crate::arithmetic::INFINITY;
use crate::{
    Effect, Expr, Kind, MAX_VALUES, Model, Op, Rule, SeriesId, Test, Total, TotalKind, VarId,
};

/// Narrowing that still goes on after this many rounds creeps, and stopping it loses only precision.
const MAX_ROUNDS: usize = 24;

#[derive(Clone, Debug)]
pub struct Ranges {
    intervals: Vec<Interval>,
    /// Of each `let` number, and of the size of each set.
    states: Vec<Interval>,
}

/// Evaluates with one value of a variable confined to part of its range.
#[derive(Clone, Copy)]
struct Evaluator<'a> {
    model: &'a Model,
    ranges: &'a Ranges,
    cut: Option<(VarId, Interval)>,
}

impl Ranges {
    pub(crate) fn unbounded(model: &Model) -> Self {
        let interval = |variable: &crate::Variable| match &variable.kind {
            Kind::Word { words: list } | Kind::Choice { literals: list } => {
                Interval::new(0, list.len() as i128 - 1)
            }
            _ => Interval::ALL,
        };
        Self {
            intervals: model.variables.iter().map(interval).collect(),
            states: vec![Interval::ALL; model.states.len()],
        }
    }

    fn evaluator<'a>(&'a self, model: &'a Model, cut: Option<(VarId, Interval)>) -> Evaluator<'a> {
        let ranges = self;
        Evaluator { model, ranges, cut }
    }

    pub fn of(&self, var: VarId) -> Interval {
        self.intervals[var.0]
    }

    pub fn set(&mut self, var: VarId, interval: Interval) {
        self.intervals[var.0] = interval;
    }

    /// An interval that holds every value of `expr`.
    pub fn span(&self, model: &Model, expr: &Expr) -> Interval {
        self.evaluator(model, None).span(expr)
    }

    /// Whether the test always holds or always fails; `None` if neither is certain.
    pub fn truth(&self, model: &Model, test: &Test) -> Option<bool> {
        self.evaluator(model, None).truth(test)
    }

    /// How many repetitions of `series` one repetition of `scope` holds.
    pub fn repetitions(&self, model: &Model, series: SeriesId, scope: SeriesId) -> Interval {
        self.evaluator(model, None).repetitions(series, scope)
    }

    /// Narrows the ranges by the rules. Returns false if no input satisfies them.
    pub fn narrow(&mut self, model: &Model, rules: &[&Rule]) -> bool {
        let mut tests: Vec<_> = rules
            .iter()
            .filter_map(|rule| Some((*rule, rule.any_test()?, affected(model, rule))))
            .collect();
        for _ in 0..MAX_ROUNDS {
            let before = self.intervals.clone();
            for (rule, test, variables) in &tests {
                if !self.narrow_by(model, rule, test, variables) && !self.rule_out(model, rule) {
                    return false;
                }
            }
            if self.intervals == before {
                break;
            }
            // Lower bounds travel along a chain one way, and upper bounds the other.
            tests.reverse();
        }
        true
    }

    /// Returns false if the rule fails wherever it applies.
    fn narrow_by(&mut self, model: &Model, rule: &Rule, test: &Test, variables: &[VarId]) -> bool {
        if test.contains(Expr::is_indexed) {
            // It does not apply where an index is out of range.
            let is_in_range = |part: &Expr| match part {
                Expr::At(var, index) => {
                    let count = self.span(model, &model.series[model.var(*var).series.0].extent());
                    let index = self.span(model, index);
                    index.least >= 1 && index.greatest <= count.least
                }
                Expr::Cell(..) => false,
                _ => true,
            };
            return test.contains(|part| !is_in_range(part))
                || self.truth(model, test) != Some(false);
        }
        match self.truth(model, test) {
            Some(holds) => return holds,
            None if rule.guards.is_empty()
                || variables.iter().any(|&var| model.covers(&rule.guards, var)) => {}
            None => return true,
        }
        for &var in variables {
            let own = model.var(var).series;
            let reaches_every_value = !model.encloses(own, rule.series)
                || self.repetitions(model, rule.series, own).least >= 1;
            if !reaches_every_value || !model.covers(&rule.guards, var) {
                continue;
            }
            let mut is_possible =
                |cut| self.evaluator(model, Some((var, cut))).truth(test) != Some(false);
            match shave(self.of(var), &mut is_possible) {
                Some(interval) => self.set(var, interval),
                // A variable of an empty series has no value to be wrong.
                None if !model.encloses(own, rule.series)
                    && self.repetitions(model, own, rule.series).least < 1 => {}
                None => return false,
            }
        }
        true
    }

    /// Bounds what is still unbounded by the list that it comes from, or by an element such as `a[p]`.
    /// Returns whether that changed a range. Other ranges stay, since stored bytes depend on them.
    pub(crate) fn bound_by_elements(&mut self, model: &Model, rules: &[Rule]) -> bool {
        let before = self.intervals.clone();
        let is_in_range = |ranges: &Self, part: &Expr| {
            let Expr::At(var, index) = part else {
                return !part.is_indexed();
            };
            let (count, span) = (model.count_of(*var), ranges.span(model, index));
            let is_last = |last: &Expr| last == count || *last == count.clone().plus(-1);
            let is_below = |index: &Expr| {
                is_last(index)
                    || matches!(index, Expr::Value(index) if super::is_at_most(model, rules, *index, count, 4))
            };
            let is_position = matches!(**index, Expr::Repetition(series) if model.series[series.0].count == *count);
            span.least >= 1
                && (is_position
                    || is_below(index)
                    || span.greatest <= ranges.span(model, count).least)
        };
        for (rule, test) in rules.iter().filter_map(|rule| Some((rule, rule.test()?))) {
            let mut inherited = Vec::new();
            if let Some((key, list)) = test.lookup()
                && let (Some(item), Some(listed)) = (key.as_expr().variable(), list.term.variable())
            {
                inherited = vec![(item, listed), (model.holder(item), model.holder(listed))];
            }
            for (item, listed) in inherited {
                let (own, other) = (self.of(item), self.of(listed));
                if model.covers(&rule.guards, item)
                    && !own.is_finite()
                    && own.least.max(other.least) <= own.greatest.min(other.greatest)
                {
                    self.set(
                        item,
                        Interval::new(own.least.max(other.least), own.greatest.min(other.greatest)),
                    );
                }
            }
            if !test.contains(Expr::is_indexed) || test.contains(|part| !is_in_range(self, part)) {
                continue;
            }
            for var in test.variables() {
                let is_everywhere =
                    model.var(var).series == rule.series && model.covers(&rule.guards, var);
                let mut is_possible =
                    |cut| self.evaluator(model, Some((var, cut))).truth(test) != Some(false);
                if is_everywhere
                    && !self.of(var).is_finite()
                    && let Some(range) = shave(self.of(var), &mut is_possible)
                {
                    self.set(var, range);
                }
            }
        }
        self.intervals != before
    }

    /// Bounds each `let` by the values that it is given and all that may be added. Returns whether that changed a range.
    pub(crate) fn bound_states(&mut self, model: &Model) -> bool {
        const TRIES: usize = 4;
        let before = self.states.clone();
        for state in 0..model.states.len() {
            let changes = || {
                model
                    .actions
                    .iter()
                    .flat_map(|it| &it.changes)
                    .filter(|it| it.state.0 == state)
            };
            let reach = |ranges: &Self, changes_taken: usize| {
                let (mut given, mut added) = (None::<Interval>, Interval::point(0));
                for change in changes().take(changes_taken) {
                    let times = Interval::new(
                        0,
                        ranges
                            .repetitions(model, change.series, SeriesId::ROOT)
                            .greatest,
                    );
                    let (value, step) = match &change.effect {
                        Effect::Become(value) => {
                            (Some(ranges.span(model, value)), Interval::point(0))
                        }
                        Effect::Add(step) => (None, ranges.span(model, step)),
                        Effect::Insert(_) => (None, Interval::point(1)),
                        Effect::Remove(_) | Effect::Clear => {
                            (Some(Interval::point(0)), Interval::point(0))
                        }
                    };
                    given = given.into_iter().chain(value).reduce(Interval::hull);
                    added = added.apply(Op::Add, times.apply(Op::Multiply, step));
                }
                given.unwrap_or(Interval::ALL).apply(Op::Add, added)
            };
            // A change may read the value itself, so a range counts only if no change leads out of it.
            let (mut trial, general) = (self.clone(), reach(self, usize::MAX));
            trial.states[state] = reach(self, 1);
            let closed = (0..TRIES).find_map(|_| {
                let (old, new) = (trial.states[state], reach(&trial, usize::MAX));
                trial.states[state] = old.hull(new);
                (old.hull(new) == old).then_some(old)
            });
            self.states[state] = closed.unwrap_or(general);
        }
        self.states != before
    }

    /// A rule that cannot hold is no conflict if it may be applied to nothing. Returns whether so.
    fn rule_out(&mut self, model: &Model, rule: &Rule) -> bool {
        let may_be_skipped = rule
            .guards
            .iter()
            .any(|guard| self.truth(model, guard) != Some(true));
        may_be_skipped || self.repetitions(model, rule.series, SeriesId::ROOT).least < 1
    }
}

impl Evaluator<'_> {
    fn span(self, expr: &Expr) -> Interval {
        span_of(expr, &mut |part| self.leaf(part))
    }

    fn truth(self, test: &Test) -> Option<bool> {
        truth_of(test, &mut |part| self.leaf(part))
    }

    fn leaf(self, expr: &Expr) -> Option<Interval> {
        Some(match (expr, self.cut) {
            (Expr::Value(var), Some((cut_var, cut))) if *var == cut_var => cut,
            (Expr::Value(var) | Expr::At(var, _) | Expr::Cell(var, ..), _) => self.ranges.of(*var),
            (Expr::Repetition(series), _) => Interval::new(
                1,
                self.span(&self.model.series[series.0].count)
                    .greatest
                    .max(1),
            ),
            (Expr::Total(total), _) => self.total(total),
            (Expr::Held(state), _) => self.ranges.states[state.0],
            (Expr::OtherPosition, _) => Interval::new(1, MAX_VALUES as i128),
            (Expr::Find(..) | Expr::Has(..), _) => Interval::new(0, MAX_VALUES as i128),
            (Expr::Slice(total, ..), _) => {
                let uncut = Evaluator { cut: None, ..self };
                uncut
                    .total(total)
                    .hull(uncut.span(&total.term))
                    .hull(Interval::point(total.kind.empty()))
            }
            _ => return None,
        })
    }

    fn repetitions(self, series: SeriesId, scope: SeriesId) -> Interval {
        let levels = self
            .model
            .lineage(series)
            .take_while(|&level| level != scope);
        levels.fold(Interval::point(1), |product, level| {
            let count = self.span(&self.model.series[level.0].extent());
            product.apply(
                Op::Multiply,
                Interval::new(count.least.max(0), count.greatest.max(0)),
            )
        })
    }

    fn total(self, total: &Total) -> Interval {
        // A cut of a variable that repeats within the total confines one term only.
        let inner_cut = self.cut.filter(|(var, _)| {
            !self
                .model
                .encloses(self.model.var(*var).series, total.scope)
        });
        let others = if inner_cut.is_some() {
            Evaluator { cut: None, ..self }
        } else {
            self
        };
        let term = others.span(&total.term);
        let mut count = others.repetitions(total.series, total.scope);
        let is_skippable = total.term.contains(Expr::is_indexed);
        if is_skippable
            || total
                .guards
                .iter()
                .any(|guard| others.truth(guard) != Some(true))
        {
            count.least = 0;
        }
        let is_one_term = |var| {
            !is_skippable
                && self.model.var(var).series == total.series
                && self.model.covers(&total.guards, var)
        };
        let one = inner_cut
            .filter(|(var, _)| is_one_term(*var))
            .map(|_| self.span(&total.term));
        if one.is_some() {
            count = Interval::new(count.least.max(1), count.greatest.max(1))
                .apply(Op::Subtract, Interval::point(1));
        }
        let empty = Interval::point(total.kind.empty());
        let rest = match total.kind {
            TotalKind::Sum => count.apply(Op::Multiply, term),
            _ if count.greatest == 0 => empty,
            TotalKind::Product if term.least >= 0 => term.apply(Op::Power, count),
            TotalKind::Product => {
                let most = term.abs().apply(Op::Power, count).greatest;
                Interval::new(-most, most)
            }
            TotalKind::Gcd => Interval::new(
                (count.least > 0 && !term.contains(0)).into(),
                term.abs().greatest,
            ),
            TotalKind::Distinct => Interval::new(
                count.least.min(1),
                count
                    .greatest
                    .min(term.apply(Op::Subtract, term).greatest + 1),
            ),
            TotalKind::Frequency => Interval::new(count.least.min(1), count.greatest),
            TotalKind::Xor if count.single() == Some(1) => term,
            TotalKind::Xor => bit_range(term),
            _ if count.least == 0 => term.hull(empty),
            _ => term,
        };
        match (one, total.kind) {
            (None, _) => rest,
            (Some(one), TotalKind::Sum) => one.apply(Op::Add, rest),
            (Some(one), TotalKind::Max) => one.apply(Op::Max, rest),
            (Some(one), TotalKind::Min) => one.apply(Op::Min, rest),
            (Some(one), TotalKind::Xor) if count.greatest == 0 => one,
            (Some(_), TotalKind::Xor) => bit_range(term),
            (Some(one), TotalKind::Product) => one.apply(Op::Multiply, rest),
            (Some(one), TotalKind::Gcd) => one.apply(Op::Gcd, rest),
            (Some(_), TotalKind::Distinct | TotalKind::Frequency) => {
                Interval::new(1, (rest.greatest + 1).min(INFINITY))
            }
        }
    }
}

/// Where the xor of any values in `term` lies.
fn bit_range(term: Interval) -> Interval {
    let widest = term.greatest.max(-term.least).max(0) as u128;
    let bound = ((widest + 1).next_power_of_two()).min(INFINITY as u128 + 1) as i128 - 1;
    Interval::new(
        if term.least < 0 {
            (-bound - 1).max(-INFINITY)
        } else {
            0
        },
        bound,
    )
}

/// The variables that a rule reads, and the lengths of what its totals run over.
fn affected(model: &Model, rule: &Rule) -> Vec<VarId> {
    let mut variables = rule.variables();
    if let Some(test) = rule.test() {
        test.walk(&mut |part| {
            if let Expr::Total(total) = part {
                let levels = model
                    .lineage(total.series)
                    .take_while(|&level| level != total.scope);
                variables.extend(levels.flat_map(|level| model.series[level.0].count.variables()));
            }
            true
        });
    }
    variables
}
