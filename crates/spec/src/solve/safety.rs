//! Checks that every value is bounded, and that no expression can divide by zero or lose digits.

use super::{Interval, Ranges};
use crate::arithmetic::is_finite;
use crate::plane::MAX_COORDINATE;
use crate::{
    Demand, Expr, Kind, MAX_PAIRED, Model, Op, PlaneProperty, Rest, Rule, Span, SpecError, Test,
    TotalKind, Variable,
};

/// Refuses a variable that lacks a bound or does not fit 64 bits, and marks the unsigned ones.
pub(crate) fn settle_bounds(model: &mut Model, ranges: &Ranges) -> Result<(), SpecError> {
    for var in model.ids().collect::<Vec<_>>() {
        let (range, variable) = (ranges.of(var), model.var(var));
        if !range.is_finite() {
            return Err(unbounded(variable, range));
        }
        if matches!(variable.kind, Kind::Character { .. })
            && !variable.is_line
            && range.contains(b' '.into())
        {
            return Err(SpecError::at(
                variable.span,
                format!(
                    "`{}` is one token, so it cannot have a space",
                    variable.name
                ),
            )
            .help(format!("declare it as `{}:line`", variable.name)));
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
                _ => "narrow its bounds, or declare it as `name:bigint`",
            }));
        }
        model.variables[var.0].is_unsigned = !is_signed;
    }
    Ok(())
}

fn unbounded(variable: &Variable, range: Interval) -> SpecError {
    let (name, title) = (&variable.name, variable.title());
    if variable.is_big {
        return SpecError::at(
            variable.span,
            format!("`{name}` needs a lower and an upper bound"),
        )
        .help(format!("add a constraint such as `|{name}| <= 10^1000`"));
    }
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
    let is_empty_extreme = |expr: &Expr| matches!(expr, Expr::Total(total) if !matches!(total.kind, TotalKind::Sum | TotalKind::Product) && is_exact(&total.term));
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
            Expr::Binary(Op::Divide | Op::Remainder | Op::Gcd, left, right) => {
                is_exact(left) && is_exact(right)
            }
            Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                let grows = *op == Op::Add && of(left).least >= 0 && of(right).least >= 0;
                grows || is_comparable(left, right) || is_empty_extreme(left)
            }
            Expr::Total(total) if matches!(total.kind, TotalKind::Sum | TotalKind::Xor) => {
                is_exact(part) || (total.kind == TotalKind::Sum && of(&total.term).least >= 0)
            }
            Expr::Total(total) if total.kind == TotalKind::Gcd || total.kind.groups() => {
                is_exact(&total.term)
            }
            Expr::Holds(test) => {
                let atoms = if matches!(**test, Test::Any(_)) {
                    test.atoms()
                } else {
                    vec![&**test]
                };
                atoms.into_iter().all(|atom| match atom {
                    Test::Compare(left, _, right) => {
                        is_comparable(left, right) || is_empty_extreme(left)
                    }
                    Test::Prime(inner) => of(inner).greatest <= u64::MAX.into(),
                    _ => true,
                })
            }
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

/// Refuses a rule that would take too long to check, or whose points are too far out.
pub(crate) fn check_limits(
    model: &Model,
    ranges: &Ranges,
    rules: &[Rule],
    rule: &Rule,
) -> Result<(), SpecError> {
    let longest =
        |series: crate::SeriesId| ranges.span(model, &model.series[series.0].count).greatest;
    let (pairs, help) = match &rule.demand {
        Demand::Pairs(pairs) => {
            check_arithmetic(model, ranges, &pairs.test.clone().indicator(), rule.span)?;
            let count = if pairs.rest == Rest::Test {
                longest(pairs.other)
            } else {
                0
            };
            (
                count,
                "any length is possible for `a[i] != a[j]`, `r[i] < l[j] or r[j] < l[i]`, `|x[i] - x[j]| >= d` and `x[i] * y[j] != x[j] * y[i]`, and for the first two between two lists; for others use `[input] validator`",
            )
        }
        Demand::Points(points) => {
            if [points.x, points.y]
                .iter()
                .any(|&var| ranges.of(var).abs().greatest > MAX_COORDINATE)
            {
                return Err(SpecError::at(
                    rule.span,
                    "these coordinates may be too large to compute with exactly",
                )
                .help("keep them within 2^61, a real's places included"));
            }
            let is_convex = |other: &Rule| matches!(&other.demand, Demand::Points(it) if it.property == PlaneProperty::Convex && it.x == points.x);
            let is_slow =
                points.property == PlaneProperty::NoThreeCollinear && !rules.iter().any(is_convex);
            (
                if is_slow { longest(rule.series) } else { 0 },
                "lower the bound, or use `[input] validator`",
            )
        }
        _ => return Ok(()),
    };
    if pairs.saturating_mul(longest(rule.series)) > (MAX_PAIRED * MAX_PAIRED) as i128 {
        let message = format!(
            "`{}` compares every pair, which is done for at most {MAX_PAIRED} × {MAX_PAIRED}",
            rule.text
        );
        return Err(SpecError::at(rule.span, message)
            .label(
                model.series[rule.series.0].span,
                format!("this can be {}", longest(rule.series)),
            )
            .help(help));
    }
    Ok(())
}
