//! Keeps an upper bound on how often a value occurs, by replacing the surplus all at once.

use std::sync::Arc;

use cairn_spec::{Expr, Input, Place, Relation, Rule, Spec, Test, Total, TotalKind, VarId};

use super::Repair;
use crate::engine::plan::Plan;
use crate::random::Random;

#[derive(Debug)]
pub(super) struct Thinning {
    var: VarId,
    count: Arc<Total>,
    most: Expr,
    /// As stored: a value that no rule counts.
    filler: i64,
}

pub(super) fn find(spec: &Spec, plan: &Plan, rule: &Rule) -> Option<Repair> {
    let (count, relation, bound) = match rule.test()? {
        Test::Compare(Expr::Total(count), relation, bound) => (count, *relation, bound),
        Test::Compare(bound, relation, Expr::Total(count)) => (count, relation.flipped(), bound),
        _ => return None,
    };
    let most = match relation {
        Relation::AtMost => bound.clone(),
        Relation::Less => bound.clone().plus(-1),
        _ => return None,
    };
    let &[var] = &count.term.variables()[..] else {
        return None;
    };
    let step = plan.step(var);
    let is_count =
        |total: &Total| total.kind == TotalKind::Sum && matches!(total.term, Expr::Holds(_));
    let is_free = step.filters.is_empty()
        && step.uniques.is_empty()
        && step.is_steady
        && !step.is_chained
        && step.monotone.is_none()
        && step.goals.iter().all(|goal| is_count(&goal.total));
    let is_own = count.series == step.series && count.scope == rule.series;
    if !(is_count(count) && is_own && is_free && rule.guards.is_empty()) || most.mentions(var) {
        return None;
    }
    let blank = Input::blank(spec.model());
    let is_uncounted = |value: &i128| {
        step.goals.iter().all(|goal| {
            let term = (goal.total.term)
                .rewrite(&mut |it| (*it == Expr::Value(var)).then_some(Expr::Const(*value)));
            Place::new(&blank).eval(&blank, &term) == Some(0)
        })
    };
    let window = step.lattice.window(step.range)?;
    let ranks = (0..8)
        .map(|steps| window.above_least(steps))
        .chain([window.greatest]);
    let filler = ranks
        .map(|rank| step.lattice.value(rank))
        .find(is_uncounted)?;
    Some(Repair::Thinning(Thinning {
        var,
        count: Arc::clone(count),
        most,
        filler: (filler - step.bias) as i64,
    }))
}

impl Thinning {
    pub fn apply(&self, input: &mut Input, random: &mut Random) {
        let Total {
            series,
            scope,
            guards,
            term,
            ..
        } = &*self.count;
        let mut place = Place::new(input);
        for repetition in 0..input.repetitions(*scope) {
            place.seek(input, *scope, repetition);
            let most = place.eval(input, &self.most).unwrap_or(0).clamp(0, 1 << 40) as usize;
            let is_counted = |&at: &usize| {
                place.seek(input, *series, at);
                place.passes(input, guards) && place.eval(input, term) == Some(1)
            };
            let mut counted: Vec<usize> = input
                .within(*series, *scope, repetition)
                .filter(is_counted)
                .collect();
            for kept in 0..most.min(counted.len()) {
                let chosen = kept + random.index(counted.len() - kept);
                counted.swap(kept, chosen);
            }
            for &at in counted.iter().skip(most) {
                input.stored_mut(self.var)[at] = self.filler;
            }
        }
    }
}
