//! Expressions after lowering: integers only, with names resolved.

use std::sync::Arc;

use crate::{SeriesId, StateId, Test, VarId, arithmetic};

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
    /// The variable at a row and a column, from 1, of the current matrix.
    Cell(VarId, Box<Expr>, Box<Expr>),
    /// The second position, from 1, of a rule about all pairs.
    OtherPosition,
    /// The first position, from 1, at which the total's term is the key; 0 if there is none.
    Find(Box<Key>, Arc<Total>),
    /// The total over the positions of the current run from the first to the second.
    Slice(Arc<Total>, Box<Expr>, Box<Expr>),
    /// The value of a `let` number, or the size of a set. It has one only while the lines are gone through.
    Held(StateId),
    /// How often a `let` set has this tuple.
    Has(StateId, Vec<Key>),
}

/// A value that can be looked up.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(Expr),
    /// Two integers, which are looked up as one that no other two give.
    Pair([Expr; 2]),
    /// A whole string, by its character variable.
    Text(VarId),
}

impl Key {
    /// More than any two integers of the input differ by.
    pub(crate) const PAIR_BASE: i128 = 1 << 65;

    /// For a string, its first character, which stands for all of it in a walk.
    pub fn as_expr(&self) -> Expr {
        match self {
            Key::Number(expr) => expr.clone(),
            Key::Pair([x, y]) => {
                let high = x.clone().with(Op::Multiply, Expr::Const(Self::PAIR_BASE));
                high.with(Op::Add, y.clone())
            }
            Key::Text(var) => Expr::At(*var, Box::new(Expr::Const(1))),
        }
    }

    fn rewrite(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Key {
        match self {
            Key::Number(expr) => Key::Number(expr.rewrite(replace)),
            Key::Pair(parts) => Key::Pair(parts.each_ref().map(|it| it.rewrite(replace))),
            Key::Text(_) => self.clone(),
        }
    }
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
    Gcd,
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
    Product,
    Gcd,
    /// How many different values there are.
    Distinct,
    /// How often the commonest value occurs.
    Frequency,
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
            Op::Gcd => Some(arithmetic::gcd(left, right)),
        }
    }
}

impl TotalKind {
    /// The total of nothing.
    pub fn empty(self) -> i128 {
        match self {
            TotalKind::Sum
            | TotalKind::Xor
            | TotalKind::Gcd
            | TotalKind::Distinct
            | TotalKind::Frequency => 0,
            TotalKind::Product => 1,
            TotalKind::Max => -arithmetic::INFINITY,
            TotalKind::Min => arithmetic::INFINITY,
        }
    }

    /// Whether it only looks at which terms are equal.
    pub fn groups(self) -> bool {
        matches!(self, TotalKind::Distinct | TotalKind::Frequency)
    }

    /// A total that groups must be given the size of each group.
    #[inline]
    pub fn fold(self, total: i128, term: i128) -> i128 {
        match self {
            TotalKind::Sum => arithmetic::add(total, term),
            TotalKind::Max | TotalKind::Frequency => total.max(term),
            TotalKind::Min => total.min(term),
            TotalKind::Xor => total ^ term,
            TotalKind::Product => arithmetic::multiply(total, term),
            TotalKind::Gcd => arithmetic::gcd(total, term),
            TotalKind::Distinct => total + 1,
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
            Expr::Const(_)
            | Expr::Value(_)
            | Expr::Repetition(_)
            | Expr::OtherPosition
            | Expr::Held(_) => {}
            Expr::Has(_, keys) => keys.iter().for_each(|key| key.as_expr().walk(visit)),
            Expr::At(_, inner) | Expr::Abs(inner) => inner.walk(visit),
            Expr::Binary(_, left, right) | Expr::Cell(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Expr::Total(total) => {
                total.guards.iter().for_each(|guard| guard.walk(visit));
                total.term.walk(visit);
            }
            Expr::Holds(test) => test.walk(visit),
            Expr::Find(key, list) => {
                key.as_expr().walk(visit);
                Expr::Total(Arc::clone(list)).walk(visit);
            }
            Expr::Slice(total, from, to) => {
                from.walk(visit);
                to.walk(visit);
                Expr::Total(Arc::clone(total)).walk(visit);
            }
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
            Expr::Value(var) | Expr::At(var, _) | Expr::Cell(var, ..) => Some(*var),
            _ => None,
        }
    }

    /// The `let` that this very node reads.
    pub fn state(&self) -> Option<StateId> {
        match self {
            Expr::Held(state) | Expr::Has(state, _) => Some(*state),
            _ => None,
        }
    }

    /// Every `let` that is read, in the order of the layout.
    pub fn states(&self) -> Vec<StateId> {
        self.gathered(Expr::state)
    }

    /// Whether this very node has no value where its index is out of range.
    pub fn is_indexed(&self) -> bool {
        matches!(self, Expr::At(..) | Expr::Cell(..))
    }

    /// Every variable that is read, in the order of the layout.
    pub fn variables(&self) -> Vec<VarId> {
        self.gathered(Expr::variable)
    }

    fn gathered<T: Ord>(&self, of: fn(&Expr) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        self.walk(&mut |part| {
            found.extend(of(part));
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
            Expr::Const(_)
            | Expr::Value(_)
            | Expr::Repetition(_)
            | Expr::OtherPosition
            | Expr::Held(_) => self.clone(),
            Expr::Has(set, keys) => {
                Expr::Has(*set, keys.iter().map(|key| key.rewrite(replace)).collect())
            }
            Expr::Cell(var, row, column) => Expr::Cell(
                *var,
                row.rewrite(replace).into(),
                column.rewrite(replace).into(),
            ),
            Expr::Find(key, list) => Expr::Find(key.rewrite(replace).into(), Arc::clone(list)),
            Expr::Slice(total, from, to) => Expr::Slice(
                Arc::clone(total),
                from.rewrite(replace).into(),
                to.rewrite(replace).into(),
            ),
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
