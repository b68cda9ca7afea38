//! The bounds that are written for a variable.

use crate::{Expr, Model, Op, Relation, Rule, VarId};

/// The least and greatest value that the rules give `var` directly, each the same throughout a run.
pub(crate) fn declared_range(model: &Model, rules: &[Rule], var: VarId) -> [Option<Expr>; 2] {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for rule in rules.iter().filter(|rule| model.covers(&rule.guards, var)) {
        let Some((relation, other)) = rule.test().and_then(|test| test.about(var)) else {
            continue;
        };
        if !model.is_steady(other, model.var(var).series) || other.mentions(var) {
            continue;
        }
        let strictness = i128::from(matches!(relation, Relation::Less | Relation::Greater));
        if matches!(
            relation,
            Relation::Greater | Relation::AtLeast | Relation::Equal
        ) {
            lower.push(other.clone().plus(strictness));
        }
        if matches!(
            relation,
            Relation::Less | Relation::AtMost | Relation::Equal
        ) {
            upper.push(other.clone().plus(-strictness));
        }
    }
    [(lower, Op::Max), (upper, Op::Min)].map(|(mut bounds, op)| {
        bounds.sort();
        bounds.into_iter().reduce(|all, bound| all.with(op, bound))
    })
}

/// Whether a chain of at most `depth` written comparisons keeps `var` at or below `bound`.
pub(crate) fn is_at_most(
    model: &Model,
    rules: &[Rule],
    var: VarId,
    bound: &Expr,
    depth: u32,
) -> bool {
    let own = rules.iter().filter(|rule| model.covers(&rule.guards, var));
    own.filter_map(|rule| rule.test()?.about(var)).any(|(relation, other)| {
matches!(relation, Relation::Less | Relation::AtMost | Relation::Equal)
&& (other == bound || *other == bound.clone().plus(-1)
|| matches!(other, Expr::Value(next) if depth > 0 && is_at_most(model, rules, *next, bound, depth - 1)))
})
}
