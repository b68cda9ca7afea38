//! Hands each rule that bounds and filters cannot meet to the construction that can.

use std::sync::Arc;

use cairn_spec::{
    Demand, Expr, Key, Kind, Model, Op, Pairs, PlaneProperty, Relation, Rest, Rule, Test, Total,
    TotalKind, VarId,
};

use super::assign::Side;
use super::clause::at_most;
use super::linear::{offset, simplified, split, substitute};
use super::{Bound, Clause, Goal, Planner, Step};
use crate::engine::draw::most_points;

/// Whether the variable is the characters or the length of a string that is copied from a list.
pub(super) fn is_copied(model: &Model, var: VarId) -> bool {
    model
        .ids()
        .filter_map(|it| model.string_at(it))
        .any(|string| string == var || model.holder(string) == var)
}

impl Planner<'_> {
    fn last_of(&self, rule: &Rule) -> Option<VarId> {
        let read = [rule.variables(), rule.with_guards().variables()].concat();
        read.into_iter().max_by_key(|&var| self.plan.place(var))
    }

    /// Whether a test whose last variable is `var` is met when the whole string is built.
    pub(super) fn is_built_whole(&self, var: VarId, test: &Test) -> bool {
        is_copied(self.model, var)
            || (matches!(self.model.var(var).kind, Kind::Character { .. })
                && !test.whole_strings().is_empty())
    }

    /// Returns true if nothing else need be done for the rule.
    pub(super) fn add_construction(&mut self, origin: usize, rule: &Rule) -> bool {
        let Some(last) = self.last_of(rule) else {
            return false;
        };
        let clause = |series, guards, test| Clause {
            series,
            guards,
            test,
            origins: vec![origin],
        };
        match &rule.demand {
            Demand::Test(_) if self.is_built_whole(last, &rule.with_guards()) => {}
            Demand::Test(test) => {
                if let Some((Key::Number(Expr::Value(item)), list)) = test.lookup()
                    && *item == last
                {
                    self.step_mut(last).list = Some((rule.guards.clone(), Arc::clone(list)));
                }
                if let Some((Key::Number(Expr::Value(item)), list)) = test.exclusion()
                    && *item == last
                {
                    self.step_mut(last).excluded = Some((rule.guards.clone(), Arc::clone(list)));
                }
                let mut views = Vec::new();
                test.walk(&mut |part| {
                    views.extend(self.seen_from(part, rule, test));
                    true
                });
                for (guards, test) in views {
                    self.file(clause(rule.series, guards, test));
                }
                return false;
            }
            Demand::Distinct(_) => return is_copied(self.model, last),
            Demand::Graph(_) | Demand::State(_) => return false,
            Demand::Points(points) => {
                let (ranges, series) = (self.spec.ranges(), &self.model.series[rule.series.0]);
                let side =
                    [points.x, points.y].map(|var| ranges.of(var).greatest - ranges.of(var).least);
                let wanted = ranges.span(self.model, &series.count).greatest;
                if matches!(
                    points.property,
                    PlaneProperty::Convex | PlaneProperty::NoThreeCollinear
                ) && let Some(most) = most_points(points.property, side[0].min(side[1]), wanted)
                {
                    self.file(clause(
                        series.parent,
                        Vec::new(),
                        at_most(series.extent(), Expr::Const(most)),
                    ));
                }
            }
            Demand::Pairs(_) | Demand::Brackets(_) | Demand::Region(_) => {}
        }
        self.step_mut(last).constructed.push(rule.clone());
        true
    }

    /// A rule between cells must be met when the last is drawn. This is the rule as `cell` sees it.
    fn seen_from(&self, cell: &Expr, rule: &Rule, test: &Test) -> Option<(Vec<Test>, Test)> {
        let Expr::Cell(_, row, column) = cell else {
            return None;
        };
        let here = [self.model.parent(rule.series), rule.series].map(Expr::Repetition);
        let back = |index: &Expr, own: &Expr| Some(own.clone().plus(-offset(index, own)?));
        let old = match (**row == here[1], **column == here[0]) {
            (true, true) => [here[1].clone(), here[0].clone()],
            _ => [back(row, &here[0])?, back(column, &here[1])?],
        };
        let old_index = |part: &Expr| Some(old[here.iter().position(|it| it == part)?].clone());
        let moved_index =
            |index: &Expr| Box::new(simplified(&index.rewrite(&mut |part| old_index(part))));
        let moved = &mut |part: &Expr| match part {
            Expr::Cell(var, own_row, own_column) if (own_row, own_column) == (row, column) => {
                Some(Expr::Value(*var))
            }
            Expr::Cell(var, row, column) => {
                Some(Expr::Cell(*var, moved_index(row), moved_index(column)))
            }
            Expr::Value(var) if self.model.var(*var).series == rule.series => Some(Expr::Cell(
                *var,
                old[0].clone().into(),
                old[1].clone().into(),
            )),
            Expr::Value(var) if self.model.var(*var).series == self.model.parent(rule.series) => {
                Some(Expr::At(*var, old[0].clone().into()))
            }
            Expr::Total(_) => Some(part.clone()),
            _ => old_index(part),
        };
        Some((
            rule.guards
                .iter()
                .map(|guard| guard.rewrite(moved))
                .collect(),
            test.rewrite(moved),
        ))
    }

    /// Tells each construction of the other rules that it must not break.
    pub(super) fn finish_constructions(&mut self) {
        for var in self.model.ids() {
            let step = self.plan.step(var);
            let moved: Vec<VarId> = step
                .constructed
                .iter()
                .filter(|it| matches!(it.demand, Demand::Pairs(_)))
                .flat_map(Rule::variables)
                .collect();
            let (series, strings, length) = (
                step.series,
                self.model.parent(step.series),
                self.model.holder(var),
            );
            for rule in self.spec.rules() {
                let is_ready = self
                    .last_of(rule)
                    .is_some_and(|last| self.plan.place(last) <= self.plan.place(var));
                let whole = rule.with_guards();
                let is_own = |expr: &Expr| expr.mentions(var) || expr.mentions(length);
                match &rule.demand {
                    Demand::Distinct(members)
                        if is_ready
                            && rule.series == series
                            && members.iter().any(|it| moved.contains(it)) =>
                    {
                        let keys = members.iter().copied().map(Expr::Value).collect();
                        let demand = Demand::Pairs(Pairs {
                            test: Test::All(Vec::new()),
                            other: series,
                            keys,
                            rest: Rest::Nothing,
                        });
                        self.step_mut(var).constructed.push(Rule {
                            demand,
                            ..rule.clone()
                        });
                    }
                    Demand::Test(_)
                        if is_ready
                            && length != var
                            && [series, strings].contains(&rule.series)
                            && whole.contains(is_own) =>
                    {
                        let is_wider = |part: &Expr| matches!(part, Expr::Total(total) if total.scope != strings && is_own(part));
                        if !whole.contains(is_wider) {
                            self.step_mut(var).string_rules.push(rule.clone());
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// Takes a bound on a product, a gcd, a frequency or a number of different values. False if it is none of those.
    pub(super) fn assign_fold(
        &mut self,
        var: VarId,
        total: &Arc<Total>,
        solved: Option<&(Side, Bound)>,
        clause: &Clause,
    ) -> bool {
        let is_of_values = total.term == Expr::Value(var) && self.model.covers(&total.guards, var);
        let is_of_strings = matches!(&total.term, Expr::Find(key, _) if **key == Key::Text(var));
        let is_fold = matches!(
            total.kind,
            TotalKind::Product | TotalKind::Gcd | TotalKind::Distinct | TotalKind::Frequency
        );
        let is_of_matrix = total.kind.groups() && total.scope != self.model.parent(total.series);
        let is_fold = is_fold && !is_of_matrix;
        let (Some((side, bound)), true) = (
            solved,
            is_fold && (is_of_values || is_of_strings) && total.scope == clause.series,
        ) else {
            return false;
        };
        let folds = &mut self.step_mut(var).folds;
        if folds.iter().all(|goal| goal.total != *total) {
            folds.push(Goal {
                total: Arc::clone(total),
                lower: Vec::new(),
                upper: Vec::new(),
                others: Vec::new(),
            });
        }
        for goal in folds.iter_mut().filter(|goal| goal.total == *total) {
            match side {
                Side::Lower => goal.lower.push(bound.clone()),
                Side::Upper => goal.upper.push(bound.clone()),
            }
        }
        if let (TotalKind::Frequency, Side::Upper, [Some(least), Some(greatest)]) =
            (total.kind, side, self.spec.declared_range(var))
            && is_of_values
            && total.guards.is_empty()
        {
            let room = greatest
                .with(Op::Subtract, least)
                .plus(1)
                .with(Op::Multiply, bound.expr.clone());
            self.deduce(clause.saying(at_most(self.model.series[total.series.0].extent(), room)));
        }
        if total.kind.groups() && matches!(side, Side::Lower) {
            self.deduce(clause.saying(at_most(
                bound.expr.clone(),
                self.model.series[total.series.0].extent(),
            )));
        }
        true
    }

    /// For each `or` among the filters, what earlier variables must do if no value of this one can help.
    pub(super) fn room_for_alternatives(&self, step: &Step) -> Vec<Clause> {
        let value = Expr::Value(step.var);
        let end = |bounds: &[Bound], fixed, op| {
            let certain = bounds.iter().filter(|bound| bound.guards.is_empty());
            certain.fold(Expr::Const(fixed), |all, bound| {
                all.with(op, bound.expr.clone())
            })
        };
        let ends = [
            end(&step.lower, step.range.least, Op::Max),
            end(&step.upper, step.range.greatest, Op::Min),
        ];
        let possible = |test: &Test| match test {
            _ if !test.variables().contains(&step.var) => Some(test.clone()),
            Test::Compare(left, relation, right) => {
                let difference = left.clone().with(Op::Subtract, right.clone());
                let rises = split(&difference, &value)?.0.constant()? > 0;
                let at = |end: bool, relation| {
                    Test::Compare(
                        substitute(&difference, &value, &ends[usize::from(end)]),
                        relation,
                        Expr::Const(0),
                    )
                };
                match relation {
                    Relation::Less | Relation::AtMost => Some(at(!rises, *relation)),
                    Relation::Greater | Relation::AtLeast => Some(at(rises, *relation)),
                    Relation::Equal => Some(Test::All(vec![
                        at(!rises, Relation::AtMost),
                        at(rises, Relation::AtLeast),
                    ])),
                    Relation::NotEqual => None,
                }
            }
            _ => None,
        };
        let needed = |filter: &Test| {
            let Test::Any(parts) = filter else {
                return None;
            };
            let weakened = |part: &Test| match part {
                Test::All(parts) => Some(Test::All(parts.iter().filter_map(possible).collect())),
                part => possible(part),
            };
            let test = Test::Any(parts.iter().map(weakened).collect::<Option<_>>()?);
            let (guards, origins) = (step.presence.clone(), step.origins.clone());
            (!test.variables().contains(&step.var)).then_some(Clause {
                series: step.series,
                guards,
                test,
                origins,
            })
        };
        step.filters.iter().filter_map(needed).collect()
    }
}
