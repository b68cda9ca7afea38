//! Checks that every value is bounded, and that no expression can divide by zero or lose digits.

use super::{Interval, Ranges};
use crate::arithmetic::is_finite;
use crate::{Expr, Kind, Model, Op, Span, SpecError, Test, TotalKind, Variable};

/// Refuses a variable that lacks a bound or does not fit 64 bits, and marks the unsigned ones.
pub(crate) fn settle_bounds(model: &mut Model, ranges: &Ranges) -> Result<(), SpecError> {
    for var in model.ids().collect::<Vec<_>>() {
        let (range, variable) = (ranges.of(var), model.var(var));
        if !range.is_finite() {
            return Err(unbounded(variable, range));
        }
        let is_signed = i64::try_from(range.least).is_ok() && i64::try_from(range.greatest).is_ok();
        let is_unsigned = variable.kind == Kind::Integer
            && range.least >= 0
            && u64::try_from(range.greatest).is_ok();
        if !is_signed && !is_unsigned {
            let (least, greatest) = (variable.show(range.least), variable.show(range.greatest));
            return Err(SpecError::at(
                variable.span,
                format!(
                    "`{}` runs from {least} to {greatest}, which does not fit 64 bits",
                    variable.title()
                ),
            )
            .help(match variable.kind {
                Kind::Real { .. } => {
                    "a real may have 18 digits in all; give it fewer places or narrower bounds"
                }
                _ => "narrow its bounds, or read a longer number as a string with `s in [0-9]`",
            }));
        }
        model.variables[var.0].is_unsigned = !is_signed;
    }
    Ok(())
}

fn unbounded(variable: &Variable, range: Interval) -> SpecError {
    let (name, title) = (&variable.name, variable.title());
    if let Kind::Character { .. } = variable.kind {
        return SpecError::at(
            variable.span,
            format!("nothing says which characters `{name}` may have"),
        )
        .help(format!("add a constraint such as `{name} in [a-z]`"));
    }
    let lacking = match (is_finite(range.least), is_finite(range.greatest)) {
        (true, _) => "no upper bound",
        (_, true) => "no lower bound",
        _ => "no bounds",
    };
    SpecError::at(variable.span, format!("`{title}` has {lacking}"))
        .help(format!("add a constraint such as `1 <= {title} <= 100`"))
}

/// Saturation is harmless as long as the saturated value is only made larger, then compared with an
/// exact one. Anything else is refused.
pub(crate) fn check_arithmetic(
    model: &Model,
    ranges: &Ranges,
    whole: &Expr,
    span: Span,
) -> Result<(), SpecError> {
    let of = |expr: &Expr| ranges.span(model, expr);
    let is_exact = |expr: &Expr| of(expr).is_finite();
    let is_small = |expr: &Expr| of(expr).least > -(1 << 100) && of(expr).greatest < 1 << 100;
    let is_comparable =
        |a: &Expr, b: &Expr| is_small(a) || is_small(b) || (is_exact(a) && is_exact(b));
    let is_empty_extreme = |expr: &Expr| matches!(expr, Expr::Total(total) if total.kind != TotalKind::Sum && is_exact(&total.term));
    let mut fault = None;
    whole.walk(&mut |part| {
        let is_safe = match part {
            Expr::Binary(Op::Divide | Op::Remainder, _, divisor) if of(divisor).contains(0) => {
                fault = Some((
                    "this may divide by zero",
                    "bound the divisor away from zero, or multiply instead",
                ));
                true
            }
            Expr::Binary(Op::Power, _, exponent) if of(exponent).least < 0 => {
                fault = Some((
                    "this exponent may be negative",
                    "give it a lower bound of 0 or more",
                ));
                true
            }
            Expr::Binary(Op::Divide | Op::Remainder, left, right) => {
                is_exact(left) && is_exact(right)
            }
            Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                let grows = *op == Op::Add && of(left).least >= 0 && of(right).least >= 0;
                grows || is_comparable(left, right) || is_empty_extreme(left)
            }
            Expr::Total(total) if matches!(total.kind, TotalKind::Sum | TotalKind::Xor) => {
                is_exact(part) || (total.kind == TotalKind::Sum && of(&total.term).least >= 0)
            }
            Expr::Holds(test) => match &**test {
                Test::Compare(left, _, right) => {
                    is_comparable(left, right) || is_empty_extreme(left)
                }
                Test::Prime(inner) => of(inner).greatest <= u64::MAX.into(),
                _ => true,
            },
            _ => true,
        };
        if !is_safe {
            fault.get_or_insert((
                "this may involve numbers too large to compute exactly",
                "keep intermediate values below 2^126, and those in `prime` below 2^64",
            ));
        }
        true
    });
    fault.map_or(Ok(()), |(message, help)| {
        Err(SpecError::at(span, message).help(help))
    })
}
