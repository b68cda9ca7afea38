//! Interval arithmetic over expressions.

use crate::arithmetic::{self, INFINITY, is_finite};
use crate::{Expr, Op, Relation, Test};

/// The integers from `least` to `greatest`; either may be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub least: i128,
    pub greatest: i128,
}

impl Interval {
    pub const ALL: Self = Self {
        least: -INFINITY,
        greatest: INFINITY,
    };

    pub fn new(least: i128, greatest: i128) -> Self {
        Self { least, greatest }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    /// Its only value, if it has just one.
    pub fn single(self) -> Option<i128> {
        (self.least == self.greatest && is_finite(self.least)).then_some(self.least)
    }

    pub fn contains(self, value: i128) -> bool {
        self.least <= value && value <= self.greatest
    }

    pub fn is_finite(self) -> bool {
        is_finite(self.least) && is_finite(self.greatest)
    }

    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self::new(
            self.least.min(other.least),
            self.greatest.max(other.greatest),
        )
    }

    fn corners(self, other: Self, op: Op) -> Option<Self> {
        let mut result: Option<Self> = None;
        for left in [self.least, self.greatest] {
            for right in [other.least, other.greatest] {
                let corner = Self::point(op.apply(left, right)?);
                result = Some(result.map_or(corner, |all| all.hull(corner)));
            }
        }
        result
    }

    pub(crate) fn abs(self) -> Self {
        Self::new(
            self.least.max(-self.greatest).max(0),
            self.greatest.max(-self.least),
        )
    }

    #[must_use]
    pub fn apply(self, op: Op, other: Self) -> Self {
        let result = match op {
            _ if self.single().is_some() && other.single().is_some() => {
                op.apply(self.least, other.least).map(Self::point)
            }
            Op::Add => Some(Self::new(
                if other.least == -INFINITY {
                    -INFINITY
                } else {
                    arithmetic::add(self.least, other.least)
                },
                if other.greatest == INFINITY {
                    INFINITY
                } else {
                    arithmetic::add(self.greatest, other.greatest)
                },
            )),
            Op::Subtract => Some(self.apply(Op::Add, Self::new(-other.greatest, -other.least))),
            Op::Multiply | Op::Min | Op::Max => self.corners(other, op),
            Op::Divide if other.contains(0) => None,
            Op::Divide => self.corners(other, op),
            Op::Remainder => Some(self.remainder(other)),
            Op::Power => self.power(other),
            Op::Gcd => {
                let sizes = [self.abs(), other.abs()];
                let nonzero = sizes
                    .iter()
                    .filter(|size| size.least > 0)
                    .map(|size| size.greatest)
                    .min();
                Some(
                    nonzero.map_or(Self::new(0, sizes[0].hull(sizes[1]).greatest), |most| {
                        Self::new(1, most)
                    }),
                )
            }
        };
        result.unwrap_or(Self::ALL)
    }

    fn remainder(self, divisor: Self) -> Self {
        if let Some(positive @ 1..) = divisor.single()
            && self.is_finite()
            && self.least.div_euclid(positive) == self.greatest.div_euclid(positive)
        {
            return Self::new(
                self.least.rem_euclid(positive),
                self.greatest.rem_euclid(positive),
            );
        }
        if self.least >= 0 && self.greatest < divisor.least {
            return self;
        }
        Self::new(
            arithmetic::add(divisor.least, 1).min(0),
            arithmetic::add(divisor.greatest, -1).max(0),
        )
    }

    fn power(self, exponent: Self) -> Option<Self> {
        let exponent = Self::new(exponent.least.max(0), exponent.greatest.max(0));
        match exponent.single() {
            Some(even) if even % 2 == 0 => self.abs().corners(exponent, Op::Power),
            Some(_) => self.corners(exponent, Op::Power),
            None if self.least > 0 => self.corners(exponent, Op::Power),
            None => {
                let most = arithmetic::power(self.abs().greatest.max(1), exponent.greatest)?;
                Some(Self::new(if self.least < 0 { -most } else { 0 }, most))
            }
        }
    }
}

/// Gives the interval of any part of an expression that it knows; it must know the variables.
type Known<'a> = dyn FnMut(&Expr) -> Option<Interval> + 'a;

/// An interval that holds every value of `expr`.
pub fn span_of(expr: &Expr, known: &mut Known) -> Interval {
    if let Some(interval) = known(expr) {
        return interval;
    }
    match expr {
        Expr::Const(value) => Interval::point(*value),
        Expr::Abs(inner) => span_of(inner, known).abs(),
        Expr::Binary(Op::Multiply, left, right) if left == right => {
            span_of(left, known).apply(Op::Power, Interval::point(2))
        }
        Expr::Binary(op, left, right) => span_of(left, known).apply(*op, span_of(right, known)),
        Expr::Holds(test) => {
            truth_of(test, known).map_or(Interval::new(0, 1), |holds| Interval::point(holds.into()))
        }
        _ => Interval::ALL,
    }
}

/// Whether a test holds everywhere, or fails everywhere; `None` if neither is certain.
pub fn truth_of(test: &Test, known: &mut Known) -> Option<bool> {
    match test {
        Test::Compare(left, relation, right) => {
            compare(span_of(left, known), *relation, span_of(right, known))
        }
        Test::In(inner, values) => {
            let span = span_of(inner, known);
            let inside = values.partition_point(|&value| value <= span.greatest)
                - values.partition_point(|&value| value < span.least);
            if inside == 0 {
                Some(false)
            } else {
                (span.least + inside as i128 - 1 == span.greatest).then_some(true)
            }
        }
        Test::Prime(inner) => {
            let span = span_of(inner, known);
            if span.greatest < 2 {
                Some(false)
            } else {
                span.single().map(arithmetic::is_prime)
            }
        }
        Test::SameText(..) | Test::Matches(..) | Test::Order(..) => None,
        Test::Any(parts) => {
            let truths: Vec<_> = parts.iter().map(|part| truth_of(part, known)).collect();
            if truths.contains(&Some(true)) {
                Some(true)
            } else {
                (!truths.contains(&None)).then_some(false)
            }
        }
        Test::Not(inner) => truth_of(inner, known).map(|holds| !holds),
        Test::All(parts) => {
            let truths: Vec<_> = parts.iter().map(|part| truth_of(part, known)).collect();
            if truths.contains(&Some(false)) {
                Some(false)
            } else {
                (!truths.contains(&None)).then_some(true)
            }
        }
    }
}

fn compare(left: Interval, relation: Relation, right: Interval) -> Option<bool> {
    // Two infinite ends say nothing of each other.
    let below = |a: Interval, b: Interval| a.greatest < b.least;
    let at_most =
        |a: Interval, b: Interval| below(a, b) || (a.greatest == b.least && is_finite(b.least));
    let decide = |yes: bool, no: bool| (yes || no).then_some(yes);
    match relation {
        Relation::Less => decide(below(left, right), at_most(right, left)),
        Relation::AtMost => decide(at_most(left, right), below(right, left)),
        Relation::Equal => decide(
            at_most(left, right) && at_most(right, left),
            below(left, right) || below(right, left),
        ),
        Relation::NotEqual => compare(left, Relation::Equal, right).map(|equal| !equal),
        Relation::AtLeast | Relation::Greater => compare(right, relation.flipped(), left),
    }
}

/// Cuts from both ends of `range` what `is_possible` rules out. `None` if nothing is left.
pub fn shave(range: Interval, is_possible: &mut dyn FnMut(Interval) -> bool) -> Option<Interval> {
    let least = shave_least(range, is_possible)?;
    let mirrored = |interval: Interval| Interval::new(-interval.greatest, -interval.least);
    let greatest = -shave_least(mirrored(Interval::new(least, range.greatest)), &mut |cut| {
        is_possible(mirrored(cut))
    })?;
    Some(Interval::new(least, greatest))
}

fn shave_least(range: Interval, is_possible: &mut dyn FnMut(Interval) -> bool) -> Option<i128> {
    /// Beyond any 64-bit value.
    const FAR: i128 = 1 << 70;
    /// Enough to cross the widest gap between 64-bit primes.
    const MAX_CUTS: usize = 5_000;
    let mut least = range.least;
    if least < -FAR {
        if is_possible(Interval::new(least, (-FAR).min(range.greatest))) {
            return Some(least);
        }
        least = 1 - FAR;
    }
    let mut width: i128 = 1;
    for _ in 0..MAX_CUTS {
        if least > range.greatest.min(FAR) {
            return (least <= range.greatest && is_possible(Interval::new(least, range.greatest)))
                .then_some(least);
        }
        let end = (least + width - 1).min(range.greatest);
        if !is_possible(Interval::new(least, end)) {
            least = end + 1;
            width *= 2;
        } else if width == 1 {
            break;
        } else {
            width /= 2;
        }
    }
    (least <= range.greatest).then_some(least)
}
