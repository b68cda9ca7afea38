//! Hands a variable's needs on to the variables that are drawn before it.

use std::sync::Arc;

use cairn_spec::{Expr, Op, Relation, Test, Total, TotalKind, VarId};

use super::clause::at_most;
use super::linear::substitute;
use super::{Bound, Clause, Goal, Planner, Step};

/// A goal that allows a value at most this often makes it rare.
const RARE: i128 = 4;

impl Planner<'_> {
    pub(super) fn eliminate(&mut self, var: VarId) {
        let step = self.plan.step(var);
        let mut deduced = self.room_for_values(step);
        deduced.extend(self.room_for_alternatives(step));
        deduced.extend(
            step.goals
                .iter()
                .flat_map(|goal| self.room_for_total(step, goal)),
        );
        let rare = step
            .goals
            .iter()
            .filter_map(|goal| rare_value(var, goal))
            .collect();
        self.step_mut(var).rare = rare;
        deduced.into_iter().for_each(|clause| self.deduce(clause));
    }

    /// Every lower bound must stay below every upper bound, by enough for a run that must differ.
    fn room_for_values(&self, step: &Step) -> Vec<Clause> {
        let fixed = |value| Bound {
            guards: Vec::new(),
            expr: Expr::Const(value),
            origins: step.origins.clone(),
        };
        let lower: Vec<Bound> = step
            .lower
            .iter()
            .cloned()
            .chain([fixed(step.range.least)])
            .collect();
        let upper: Vec<Bound> = step
            .upper
            .iter()
            .cloned()
            .chain([fixed(step.range.greatest)])
            .collect();
        let gap = step
            .monotone
            .map_or(0, |monotone| monotone.gap)
            .max(step.is_distinct().into());
        let count = self.model.series[step.series.0].extent();
        let is_steady = |bound: &Bound| {
            bound.guards.is_empty() && self.model.is_steady(&bound.expr, step.series)
        };
        let mut clauses = Vec::new();
        for low in &lower {
            for high in &upper {
                let mut needed = low.expr.clone();
                if step.presence.is_empty() && is_steady(low) && is_steady(high) {
                    needed = needed.with(
                        Op::Add,
                        count.clone().plus(-1).with(Op::Multiply, Expr::Const(gap)),
                    );
                }
                let guards = [
                    step.presence.clone(),
                    low.guards.clone(),
                    high.guards.clone(),
                ]
                .concat();
                let origins = [low.origins.clone(), high.origins.clone()].concat();
                clauses.push(Clause {
                    series: step.series,
                    guards,
                    test: at_most(needed, high.expr.clone()),
                    origins,
                });
            }
        }
        if step.is_distinct() && step.presence.is_empty() && !step.lattice.is_contiguous() {
            let values = step
                .lattice
                .window(step.range)
                .map_or(0, |window| i128::from(window.width()) + 1);
            let test = at_most(count, Expr::Const(values));
            clauses.push(Clause {
                series: self.model.parent(step.series),
                guards: Vec::new(),
                test,
                origins: step.origins.clone(),
            });
        }
        clauses
    }

    /// The least that the sum can be must not pass an upper bound, and the same the other way.
    fn room_for_total(&self, step: &Step, goal: &Goal) -> Vec<Clause> {
        let reach = |is_greatest| {
            let expr = self.extreme_total(step, &goal.total, is_greatest)?;
            Some(Bound {
                guards: Vec::new(),
                expr,
                origins: step.origins.clone(),
            })
        };
        let lower: Vec<Bound> = goal.lower.iter().cloned().chain(reach(false)).collect();
        let upper: Vec<Bound> = goal.upper.iter().cloned().chain(reach(true)).collect();
        let mut clauses = Vec::new();
        for (first, low) in lower.iter().enumerate() {
            for high in if first < goal.lower.len() {
                &upper
            } else {
                &goal.upper
            } {
                clauses.push(Clause {
                    series: goal.total.scope,
                    guards: [low.guards.clone(), high.guards.clone()].concat(),
                    test: at_most(low.expr.clone(), high.expr.clone()),
                    origins: [low.origins.clone(), high.origins.clone()].concat(),
                });
            }
        }
        clauses
    }

    /// The least or greatest value of a total, in terms of earlier variables.
    fn extreme_total(&self, step: &Step, total: &Total, is_greatest: bool) -> Option<Expr> {
        let (ranges, value) = (self.spec.ranges(), Expr::Value(step.var));
        let end = |span: cairn_spec::solve::Interval| {
            Expr::Const(if is_greatest {
                span.greatest
            } else {
                span.least
            })
        };
        if total.kind != TotalKind::Sum {
            return Some(end(
                ranges.span(self.model, &Expr::Total(Arc::new(total.clone())))
            ));
        }
        if total
            .guards
            .iter()
            .any(|guard| guard.variables().contains(&step.var))
        {
            return None;
        }
        let term = if self.grows_with(&total.term, step.var) {
            let (bounds, op) = if is_greatest {
                (&step.upper, Op::Min)
            } else {
                (&step.lower, Op::Max)
            };
            let certain = bounds.iter().filter(|bound| {
                bound.guards.is_empty() && !bound.expr.contains(|part| matches!(part, Expr::At(..)))
            });
            let bound = certain.fold(end(step.range), |all, bound| {
                all.with(op, bound.expr.clone())
            });
            substitute(&total.term, &value, &self.without_idle_constant(bound))
        } else {
            end(ranges.span(self.model, &total.term))
        };
        let sum = Expr::Total(Arc::new(Total {
            term,
            ..total.clone()
        }));
        if !(step.is_distinct()
            && step.is_steady
            && total.term == value
            && total.guards.is_empty()
            && total.scope == self.model.parent(step.series))
        {
            return Some(sum);
        }
        let count = self.model.series[step.series.0].extent();
        let staircase = count
            .clone()
            .with(Op::Multiply, count.plus(-1))
            .with(Op::Divide, Expr::Const(2));
        Some(sum.with(if is_greatest { Op::Subtract } else { Op::Add }, staircase))
    }

    /// `max(n - 1, 0)` is `n - 1` where `n` is positive, and only that can be solved for `n`.
    fn without_idle_constant(&self, bound: Expr) -> Expr {
        let Expr::Binary(op @ (Op::Min | Op::Max), varying, fixed) = &bound else {
            return bound;
        };
        let relation = if *op == Op::Max {
            Relation::AtLeast
        } else {
            Relation::AtMost
        };
        let is_idle = self.spec.ranges().truth(
            self.model,
            &Test::Compare((**varying).clone(), relation, (**fixed).clone()),
        );
        if is_idle == Some(true) {
            (**varying).clone()
        } else {
            bound
        }
    }

    /// Whether `expr` certainly never falls when `var` rises.
    fn grows_with(&self, expr: &Expr, var: VarId) -> bool {
        let is_natural = |expr: &Expr| self.spec.ranges().span(self.model, expr).least >= 0;
        let grows = |expr: &Expr| self.grows_with(expr, var);
        match expr {
            _ if !expr.mentions(var) => true,
            Expr::Value(_) => true,
            Expr::Binary(Op::Add | Op::Min | Op::Max, left, right) => grows(left) && grows(right),
            Expr::Binary(Op::Subtract, left, right) => grows(left) && !right.mentions(var),
            Expr::Binary(Op::Divide, left, right) => {
                grows(left) && !right.mentions(var) && is_natural(right)
            }
            Expr::Binary(Op::Multiply | Op::Power, left, right) => [left, right]
                .iter()
                .all(|side| grows(side) && is_natural(side)),
            _ => false,
        }
    }
}

fn rare_value(var: VarId, goal: &Goal) -> Option<i128> {
    let Expr::Holds(test) = &goal.total.term else {
        return None;
    };
    let is_few = goal
        .upper
        .iter()
        .any(|bound| bound.expr.constant().is_some_and(|most| most <= RARE));
    test.about(var)
        .filter(|(relation, _)| is_few && *relation == Relation::Equal)?
        .1
        .constant()
}
