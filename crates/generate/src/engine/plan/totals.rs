//! Turns a clause about a total over a variable into a goal, or into bounds on its values.

use std::sync::Arc;

use cairn_spec::{Expr, Op, Total, TotalKind, VarId};

use super::assign::Side;
use super::clause::at_most;
use super::linear::Linear;
use super::{Bound, Clause, Goal, Planner};

impl Planner<'_> {
    pub(super) fn assign_total(&mut self, var: VarId, clause: Clause) {
        let clause = merged_sums(var, clause);
        let mut totals: Vec<Arc<Total>> = Vec::new();
        let mut is_read_directly = false;
        clause.implication().walk(&mut |part| {
            match part {
                Expr::Total(total) if part.mentions(var) && !totals.contains(total) => {
                    totals.push(Arc::clone(total))
                }
                _ => is_read_directly |= part.variable() == Some(var),
            }
            !matches!(part, Expr::Total(_))
        });
        let is_own = |total: &Total| {
            total.series == self.model.var(var).series && total.scope == clause.series
        };
        let is_nested = |total: &Total| {
            total.term.contains(|part| {
                matches!(part, Expr::Total(_) | Expr::At(..)) && part.mentions(var)
            })
        };
        let [total] = totals.as_slice() else {
            return self.assign_check(var, clause);
        };
        let is_guarded_by_itself = clause
            .guards
            .iter()
            .any(|guard| guard.variables().contains(&var));
        let solved = self
            .solve(&clause, &Expr::Total(Arc::clone(total)))
            .filter(|_| !is_guarded_by_itself && !is_read_directly);
        if self.assign_fold(var, total, solved.as_ref(), &clause) {
            return;
        }
        match (total.kind, solved) {
            (TotalKind::Max | TotalKind::Min, Some((side, bound)))
                if total.scope == clause.series =>
            {
                self.assign_extreme(total, &side, bound, &clause)
            }
            (TotalKind::Sum | TotalKind::Xor, solved)
                if is_own(total) && !is_nested(total) && !is_read_directly =>
            {
                let goals = &mut self.step_mut(var).goals;
                let place = goals
                    .iter()
                    .position(|goal| goal.total == *total)
                    .unwrap_or_else(|| {
                        goals.push(Goal {
                            total: Arc::clone(total),
                            lower: Vec::new(),
                            upper: Vec::new(),
                            others: Vec::new(),
                        });
                        goals.len() - 1
                    });
                match solved {
                    Some((Side::Lower, bound)) => goals[place].lower.push(bound),
                    Some((Side::Upper, bound)) => goals[place].upper.push(bound),
                    None => goals[place].others.push(clause.implication()),
                }
            }
            _ => self.assign_check(var, clause),
        }
    }

    /// `max(a) <= k` bounds every element, and `max(a) >= k` asks for one that is that large.
    fn assign_extreme(&mut self, total: &Total, side: &Side, bound: Bound, clause: &Clause) {
        let test = match side {
            Side::Lower => at_most(bound.expr, total.term.clone()),
            Side::Upper => at_most(total.term.clone(), bound.expr),
        };
        if matches!(
            (total.kind, side),
            (TotalKind::Max, Side::Upper) | (TotalKind::Min, Side::Lower)
        ) {
            let guards = [clause.guards.clone(), total.guards.clone()].concat();
            return self.file(Clause {
                series: total.series,
                guards,
                ..clause.saying(test)
            });
        }
        let count = Total {
            kind: TotalKind::Sum,
            term: test.indicator(),
            ..total.clone()
        };
        self.file(clause.saying(at_most(Expr::Const(1), Expr::Total(Arc::new(count)))));
    }
}

/// `count(s[i] = "(") - count(s[i] = ")")` is one sum.
fn merged_sums(var: VarId, clause: Clause) -> Clause {
    let Some(mut linear) = clause.surplus().map(Linear::of) else {
        return clause;
    };
    let sum_of = |part: &Expr| match part {
        Expr::Total(total) if total.kind == TotalKind::Sum && part.mentions(var) => {
            Some(Arc::clone(total))
        }
        _ => None,
    };
    let sums: Vec<_> = linear
        .terms
        .iter()
        .filter_map(|(part, factor)| Some((sum_of(part)?, *factor)))
        .collect();
    let alike =
        |a: &Total, b: &Total| (a.series, a.scope, &a.guards) == (b.series, b.scope, &b.guards);
    if sums.len() < 2 || !sums.iter().all(|(sum, _)| alike(sum, &sums[0].0)) {
        return clause;
    }
    linear.terms.retain(|part, _| sum_of(part).is_none());
    let sign = sums[0].1.signum();
    let terms = sums.iter().map(|(sum, factor)| {
        sum.term
            .clone()
            .with(Op::Multiply, Expr::Const(factor * sign))
    });
    let term = terms.fold(Expr::Const(0), |all, term| all.with(Op::Add, term));
    linear.terms.insert(
        Expr::Total(Arc::new(Total {
            term,
            ..(*sums[0].0).clone()
        })),
        sign,
    );
    clause.saying(at_most(Expr::Const(0), linear.expr()))
}
