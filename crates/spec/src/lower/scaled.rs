//! Arithmetic on decimals, carried out on integers scaled by a power of ten.

use crate::arithmetic::is_finite;
use crate::{Expr, Number, Op, Span, SpecError};

/// The number `expr / 10^places`.
#[derive(Clone)]
pub(crate) struct Scaled {
    pub expr: Expr,
    pub places: u32,
    /// A division in it rounded down, which would surprise next to a real.
    pub is_rounded: bool,
}

const MAX_PLACES: u32 = 36;

impl From<Number> for Scaled {
    fn from(number: Number) -> Self {
        let Number { digits, places } = number.trimmed();
        Self {
            expr: Expr::Const(digits),
            places,
            is_rounded: false,
        }
    }
}

impl From<Expr> for Scaled {
    fn from(expr: Expr) -> Self {
        Self {
            expr,
            places: 0,
            is_rounded: false,
        }
    }
}

impl Scaled {
    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self {
            expr: change(self.expr),
            ..self
        }
    }

    fn at_places(self, places: u32) -> Expr {
        self.expr
            .with(Op::Multiply, Expr::Const(10i128.pow(places - self.places)))
    }

    /// Both at the same number of places, which is given last.
    pub fn aligned(self, other: Self, span: Span) -> Result<(Expr, Expr, u32), SpecError> {
        let places = self.places.max(other.places);
        if places > 0 && (self.is_rounded || other.is_rounded) {
            return Err(SpecError::at(
                span,
                "`/` rounds down to an integer, but here it meets a real",
            )
            .help("write a decimal such as 0.5, or multiply the other side instead"));
        }
        Ok((self.at_places(places), other.at_places(places), places))
    }

    pub fn with(self, op: Op, right: Self, span: Span) -> Result<Self, SpecError> {
        let mut is_rounded = self.is_rounded || right.is_rounded;
        let (expr, places) = match op {
            Op::Multiply => (self.expr.with(op, right.expr), self.places + right.places),
            Op::Power => self.power(&right, span)?,
            Op::Divide | Op::Remainder => {
                if self.places + right.places > 0 {
                    return Err(SpecError::at(span, "`/` and `%` work on integers only")
                        .help("multiply by a decimal instead, as in `x * 0.5`"));
                }
                if right.expr == Expr::Const(0) {
                    return Err(SpecError::at(span, "this divides by zero"));
                }
                is_rounded |= op == Op::Divide
                    && self.expr.clone().with(Op::Remainder, right.expr.clone()) != Expr::Const(0);
                (self.expr.with(op, right.expr), 0)
            }
            _ => {
                let (left, right, places) = self.aligned(right, span)?;
                (left.with(op, right), places)
            }
        };
        if places > MAX_PLACES || expr.constant().is_some_and(|value| !is_finite(value)) {
            return Err(SpecError::at(span, "this number has too many digits")
                .help("a value of the input fits 64 bits, and any other number 126; declare a longer one as `x:bigint`"));
        }
        Ok(match expr {
            Expr::Const(digits) => Self {
                is_rounded,
                ..Number { digits, places }.into()
            },
            expr => Self {
                expr,
                places,
                is_rounded,
            },
        })
    }

    fn power(self, exponent: &Self, span: Span) -> Result<(Expr, u32), SpecError> {
        let fixed = exponent.expr.constant();
        match (fixed, exponent.places, self.places) {
            (Some(power @ -18..0), 0, 0) if self.expr == Expr::Const(10) => {
                Ok((Expr::Const(1), -power as u32))
            }
            (None | Some(0..), 0, 0) => Ok((self.expr.with(Op::Power, exponent.expr.clone()), 0)),
            (Some(power @ 0..=36), 0, places) => Ok((
                self.expr.with(Op::Power, Expr::Const(power)),
                places * power as u32,
            )),
            _ => Err(SpecError::at(span, "this power is not an exact decimal")
                .help("an exponent is an integer, and only that of 10 may be negative")),
        }
    }
}
