//! Integers of any length, as the character codes of their decimal spelling.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::{Expr, Key, VarId};

/// The most digits that a constant may have.
pub const MAX_DIGITS: usize = 2_000_000;
const MINUS: i64 = b'-' as i64;

/// One side of a comparison with a `bigint`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numeral {
    /// By its character variable.
    Text(VarId),
    Fixed(Arc<[i64]>),
    Small(Expr),
}

impl Numeral {
    /// What it reads; see [`Key::as_expr`].
    pub fn as_expr(&self) -> Expr {
        match self {
            Numeral::Text(var) => Key::Text(*var).as_expr(),
            Numeral::Fixed(_) => Expr::Const(0),
            Numeral::Small(expr) => expr.clone(),
        }
    }

    pub fn text(&self) -> Option<VarId> {
        match self {
            Numeral::Text(var) => Some(*var),
            _ => None,
        }
    }
}

pub fn spell(number: impl ToString) -> Vec<i64> {
    number.to_string().bytes().map(i64::from).collect()
}

/// Whether it is negative, and its digits.
pub fn split(codes: &[i64]) -> (bool, &[i64]) {
    codes
        .strip_prefix(&[MINUS])
        .map_or((false, codes), |digits| (true, digits))
}

pub fn signed(is_negative: bool, digits: &[i64]) -> Vec<i64> {
    let sign = (is_negative && digits != [i64::from(b'0')]).then_some(MINUS);
    sign.into_iter().chain(digits.iter().copied()).collect()
}

pub fn compare(left: &[i64], right: &[i64]) -> Ordering {
    match (split(left), split(right)) {
        ((false, left), (false, right)) | ((true, right), (true, left)) => {
            (left.len(), left).cmp(&(right.len(), right))
        }
        ((left, _), (right, _)) => right.cmp(&left),
    }
}

/// The next integer above, or below.
pub fn neighbour(codes: &[i64], is_above: bool) -> Vec<i64> {
    let (zero, nine) = (i64::from(b'0'), i64::from(b'9'));
    let (is_negative, digits) = split(codes);
    let is_negative = is_negative || (digits == [zero] && !is_above);
    let (step, last, first) = if is_negative == is_above {
        (-1, zero, nine)
    } else {
        (1, nine, zero)
    };
    let mut digits = [&[zero], digits].concat();
    let carried = digits.iter().rposition(|&digit| digit != last).unwrap_or(0);
    digits[carried] += step;
    digits[carried + 1..].fill(first);
    signed(is_negative, trimmed(&digits))
}

/// Without leading zeros.
pub fn trimmed(digits: &[i64]) -> &[i64] {
    let start = digits.iter().position(|&digit| digit != i64::from(b'0'));
    &digits[start.unwrap_or(digits.len().saturating_sub(1))..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_and_neighbours_are_those_of_the_integers() {
        for a in -120..120 {
            assert_eq!(
                [false, true].map(|it| neighbour(&spell(a), it)),
                [a - 1, a + 1].map(spell)
            );
            for b in -120..120 {
                assert_eq!(compare(&spell(a), &spell(b)), a.cmp(&b));
            }
        }
    }
}
