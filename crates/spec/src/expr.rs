//! Expressions and tests after lowering: integers only, with names resolved.

use std::sync::Arc;

use crate::{SeriesId, VarId, arithmetic};

/// An expression has no value where an index is out of range; a rule then does not apply.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expr {
    Const(i128),
    /// The variable in the current repetition of its series.
    Value(VarId),
    /// The variable at a position, from 1, of the current run of its series.
    At(VarId, Box<Expr>),
    /// The current position in a series, from 1.
    Repetition(SeriesId),
    Abs(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Total(Arc<Total>),
    /// 1 if the test holds, else 0.
    Holds(Box<Test>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// Folds `term` over the repetitions of `series` that lie in the current repetition of `scope`
/// and pass the guards. Repetitions in which the term has no value are left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Total {
    pub kind: TotalKind,
    pub series: SeriesId,
    pub scope: SeriesId,
    pub guards: Vec<Test>,
    pub term: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TotalKind {
    Sum,
    Max,
    Min,
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Compare(Expr, Relation, Expr),
    /// The list is sorted.
    In(Expr, Vec<i128>),
    Prime(Expr),
    /// Two strings, given by their character variables, are the same.
    SameText(VarId, VarId),
    Not(Box<Test>),
    /// Stops at the first part that fails.
    All(Vec<Test>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Op {
    #[inline]
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Op::Add => Some(arithmetic::add(left, right)),
            Op::Subtract => Some(arithmetic::add(left, -right)),
            Op::Multiply => Some(arithmetic::multiply(left, right)),
            Op::Divide => arithmetic::divide(left, right),
            Op::Remainder => arithmetic::remainder(left, right),
            Op::Power => arithmetic::power(left, right),
            Op::Min => Some(left.min(right)),
            Op::Max => Some(left.max(right)),
        }
    }
}

impl TotalKind {
    /// The total of nothing.
    pub fn empty(self) -> i128 {
        match self {
            TotalKind::Sum | TotalKind::Xor => 0,
            TotalKind::Max => -arithmetic::INFINITY,
            TotalKind::Min => arithmetic::INFINITY,
        }
    }

    #[inline]
    pub fn fold(self, total: i128, term: i128) -> i128 {
        match self {
            TotalKind::Sum => arithmetic::add(total, term),
            TotalKind::Max => total.max(term),
            TotalKind::Min => total.min(term),
            TotalKind::Xor => total ^ term,
        }
    }
}

impl Relation {
    #[inline]
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::AtLeast => left >= right,
            Relation::Greater => left > right,
        }
    }

    /// The relation that says the same with its sides exchanged.
    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::AtLeast => Relation::AtMost,
            Relation::Greater => Relation::Less,
            symmetric => symmetric,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "=",
            Relation::NotEqual => "!=",
            Relation::AtLeast => ">=",
            Relation::Greater => ">",
        }
    }
}

impl Expr {
    /// Builds `self op right`, folding constants and dropping neutral operands.
    #[must_use]
    pub fn with(self, op: Op, right: Expr) -> Expr {
        if let (Expr::Const(a), Expr::Const(b)) = (&self, &right)
            && let Some(value) = op.apply(*a, *b)
        {
            return Expr::Const(value);
        }
        match (op, self, right) {
            (Op::Add | Op::Subtract, kept, Expr::Const(0))
            | (Op::Add, Expr::Const(0), kept)
            | (Op::Multiply | Op::Divide | Op::Power, kept, Expr::Const(1))
            | (Op::Multiply, Expr::Const(1), kept) => kept,
            (Op::Min | Op::Max, left, right) if left == right => left,
            // One order for the operands, so that `2*n` and `n*2` are the same length.
            (Op::Add | Op::Multiply | Op::Min | Op::Max, left, right) if left < right => {
                Expr::Binary(op, Box::new(right), Box::new(left))
            }
            (op, left, right) => Expr::Binary(op, Box::new(left), Box::new(right)),
        }
    }

    #[must_use]
    pub fn plus(self, amount: i128) -> Expr {
        if amount < 0 {
            self.with(Op::Subtract, Expr::Const(-amount))
        } else {
            self.with(Op::Add, Expr::Const(amount))
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Expr::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// Calls `visit` on this expression and, where it returns true, on what that contains.
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr) -> bool) {
        if !visit(self) {
            return;
        }
        match self {
            Expr::Const(_) | Expr::Value(_) | Expr::Repetition(_) => {}
            Expr::At(_, inner) | Expr::Abs(inner) => inner.walk(visit),
            Expr::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Expr::Total(total) => {
                total.guards.iter().for_each(|guard| guard.walk(visit));
                total.term.walk(visit);
            }
            Expr::Holds(test) => test.walk(visit),
        }
    }

    pub fn contains(&self, wanted: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found |= wanted(part);
            !found
        });
        found
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.contains(|part| part.variable() == Some(var))
    }

    /// The variable that this very node reads.
    pub fn variable(&self) -> Option<VarId> {
        match self {
            Expr::Value(var) | Expr::At(var, _) => Some(*var),
            _ => None,
        }
    }

    /// Every variable that is read, in the order of the layout.
    pub fn variables(&self) -> Vec<VarId> {
        let mut found = Vec::new();
        self.walk(&mut |part| {
            found.extend(part.variable());
            true
        });
        found.sort();
        found.dedup();
        found
    }

    /// A copy in which each outermost part for which `replace` has a value is replaced by it.
    #[must_use]
    pub fn rewrite(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        if let Some(new) = replace(self) {
            return new;
        }
        match self {
            Expr::Const(_) | Expr::Value(_) | Expr::Repetition(_) => self.clone(),
            Expr::At(var, index) => Expr::At(*var, Box::new(index.rewrite(replace))),
            Expr::Abs(inner) => match inner.rewrite(replace) {
                Expr::Const(value) => Expr::Const(value.abs()),
                inner => Expr::Abs(Box::new(inner)),
            },
            Expr::Binary(op, left, right) => {
                left.rewrite(replace).with(*op, right.rewrite(replace))
            }
            Expr::Total(total) => Expr::Total(Arc::new(Total {
                guards: total
                    .guards
                    .iter()
                    .map(|guard| guard.rewrite(replace))
                    .collect(),
                term: total.term.rewrite(replace),
                ..**total
            })),
            Expr::Holds(test) => test.rewrite(replace).indicator(),
        }
    }
}

impl Test {
    /// This test as an expression: 1 where it holds, else 0.
    pub fn indicator(self) -> Expr {
        Expr::Holds(Box::new(self))
    }

    /// See [`Expr::walk`].
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr) -> bool) {
        match self {
            Test::Compare(left, _, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Test::In(inner, _) | Test::Prime(inner) => inner.walk(visit),
            Test::SameText(first, second) => {
                visit(&Expr::At(*first, Box::new(Expr::Const(1))));
                visit(&Expr::At(*second, Box::new(Expr::Const(1))));
            }
            Test::Not(inner) => inner.walk(visit),
            Test::All(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }

    pub fn contains(&self, wanted: impl Fn(&Expr) -> bool) -> bool {
        self.clone().indicator().contains(wanted)
    }

    pub fn variables(&self) -> Vec<VarId> {
        self.clone().indicator().variables()
    }

    /// See [`Expr::rewrite`].
    #[must_use]
    pub fn rewrite(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Test {
        match self {
            Test::Compare(left, relation, right) => {
                Test::Compare(left.rewrite(replace), *relation, right.rewrite(replace))
            }
            Test::In(inner, values) => Test::In(inner.rewrite(replace), values.clone()),
            Test::Prime(inner) => Test::Prime(inner.rewrite(replace)),
            Test::SameText(..) => self.clone(),
            Test::Not(inner) => Test::Not(Box::new(inner.rewrite(replace))),
            Test::All(parts) => Test::All(parts.iter().map(|part| part.rewrite(replace)).collect()),
        }
    }

    /// Reads a comparison as `var relation other`, whichever side the variable stands on.
    pub fn about(&self, var: VarId) -> Option<(Relation, &Expr)> {
        match self {
            Test::Compare(Expr::Value(own), relation, other) if *own == var => {
                Some((*relation, other))
            }
            Test::Compare(other, relation, Expr::Value(own)) if *own == var => {
                Some((relation.flipped(), other))
            }
            _ => None,
        }
    }
}
