//! Linear algebra on expressions: collecting like terms, and solving for one unknown.

use std::collections::BTreeMap;

use cairn_spec::arithmetic::{add, multiply};
use cairn_spec::{Expr, Op};

/// A constant plus multiples of parts that are not sums themselves.
#[derive(Default)]
pub(crate) struct Linear {
    pub terms: BTreeMap<Expr, i128>,
    pub constant: i128,
}

impl Linear {
    pub fn of(expr: &Expr) -> Self {
        let mut linear = Self::default();
        linear.collect(expr, 1);
        linear.terms.retain(|_, factor| *factor != 0);
        linear
    }

    fn collect(&mut self, expr: &Expr, factor: i128) {
        match expr {
            Expr::Const(value) => self.constant = add(self.constant, multiply(*value, factor)),
            Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                self.collect(left, factor);
                self.collect(right, if *op == Op::Add { factor } else { -factor });
            }
            Expr::Binary(Op::Multiply, inner, by) if let Some(by) = by.constant() => {
                self.collect(inner, multiply(factor, by))
            }
            part => {
                let sum = self.terms.entry(part.clone()).or_default();
                *sum = add(*sum, factor);
            }
        }
    }

    pub fn expr(self) -> Expr {
        let (added, taken): (Vec<_>, Vec<_>) =
            self.terms.into_iter().partition(|(_, factor)| *factor > 0);
        let multiple =
            |(part, factor): (Expr, i128)| part.with(Op::Multiply, Expr::Const(factor.abs()));
        let sum = added
            .into_iter()
            .map(multiple)
            .fold(Expr::Const(0), |sum, term| sum.with(Op::Add, term));
        taken
            .into_iter()
            .map(multiple)
            .fold(sum.plus(self.constant), |sum, term| {
                sum.with(Op::Subtract, term)
            })
    }
}

pub(crate) fn simplified(expr: &Expr) -> Expr {
    Linear::of(expr).expr()
}

pub(crate) fn negated(expr: Expr) -> Expr {
    simplified(&Expr::Const(0).with(Op::Subtract, expr))
}

/// How much `expr` exceeds `base`, if that is a constant.
pub(crate) fn offset(expr: &Expr, base: &Expr) -> Option<i128> {
    simplified(&expr.clone().with(Op::Subtract, base.clone())).constant()
}

pub(crate) fn substitute(expr: &Expr, old: &Expr, new: &Expr) -> Expr {
    expr.rewrite(&mut |part| (part == old).then(|| new.clone()))
}

/// Writes `expr` as `coefficient * unknown + rest`, with the unknown in neither.
pub(crate) fn split(expr: &Expr, unknown: &Expr) -> Option<(Expr, Expr)> {
    let has_unknown = |expr: &Expr| expr.contains(|part| part == unknown);
    let (coefficient, rest) = match expr {
        _ if expr == unknown => (Expr::Const(1), Expr::Const(0)),
        _ if !has_unknown(expr) => (Expr::Const(0), expr.clone()),
        Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
            let (left, right) = (split(left, unknown)?, split(right, unknown)?);
            (left.0.with(*op, right.0), left.1.with(*op, right.1))
        }
        Expr::Binary(Op::Multiply, left, right) if has_unknown(left) != has_unknown(right) => {
            let (inner, factor) = if has_unknown(left) {
                (left, right)
            } else {
                (right, left)
            };
            let (coefficient, rest) = split(inner, unknown)?;
            (
                coefficient.with(Op::Multiply, (**factor).clone()),
                rest.with(Op::Multiply, (**factor).clone()),
            )
        }
        _ => return None,
    };
    Some((simplified(&coefficient), simplified(&rest)))
}
