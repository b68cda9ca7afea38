//! A constraint does not apply where an index is out of range. If that is everywhere, it says nothing.

use super::Reader;
use crate::{Expr, Kind, Op, Rule, SeriesId, SpecError, Test};

/// `expr` as a part and a constant that is added to it.
fn shifted(expr: &Expr) -> (&Expr, i128) {
    match expr {
        Expr::Binary(op @ (Op::Add | Op::Subtract), part, amount)
            if let Some(amount) = amount.constant() =>
        {
            let (part, more) = shifted(part);
            (
                part,
                more.saturating_add(if *op == Op::Add { amount } else { -amount }),
            )
        }
        _ => (expr, 0),
    }
}

impl Reader<'_> {
    pub(super) fn never_applying(&mut self, rule: &Rule) {
        let (model, ranges) = (self.spec.model(), self.spec.ranges());
        let mut missed = None;
        rule.with_guards().walk(&mut |part| {
            let series = |var: &crate::VarId| model.var(*var).series;
            let indices = match part {
                Expr::At(var, index) => vec![(series(var), &**index)],
                Expr::Cell(var, row, column) => vec![
                    (model.parent(series(var)), &**row),
                    (series(var), &**column),
                ],
                _ => Vec::new(),
            };
            missed = missed.or(indices
                .into_iter()
                .find(|it| self.is_outside(it.0, it.1))
                .map(|it| it.0));
            true
        });
        let is_choice = |guard: &Test| matches!(guard, Test::In(Expr::Value(var), _) if matches!(model.var(*var).kind, Kind::Choice { .. }));
        let mut is_barred = false;
        for guard in rule.guards.iter().filter(|guard| !is_choice(guard)) {
            if let Test::Compare(
                Expr::Repetition(series),
                crate::Relation::Equal | crate::Relation::AtLeast,
                index,
            ) = guard
                && self.is_outside(*series, index)
                && !matches!(ranges.span(model, index).greatest, ..1)
            {
                missed = Some(*series);
            }
            is_barred |= ranges.truth(model, guard) == Some(false);
        }
        let error =
            |why| SpecError::at(rule.span, format!("`{}` can never apply: {why}", rule.text));
        if let Some(series) = missed.map(|series| &model.series[series.0]) {
            let help = format!(
                "positions run from 1 to `{}`; correct the index, or remove the constraint",
                series.count_text
            );
            self.note(
                error("its index is always out of range")
                    .label(series.span, "this is the length")
                    .help(help),
                true,
            );
        } else if is_barred {
            self.note(
                error("its condition never holds")
                    .help("correct the condition, or remove the constraint"),
                true,
            );
        }
    }

    fn is_outside(&self, series: SeriesId, index: &Expr) -> bool {
        let (model, ranges) = (self.spec.model(), self.spec.ranges());
        let count = &model.series[series.0].count;
        let (span, ((part, more), (length, longer))) =
            (ranges.span(model, index), (shifted(index), shifted(count)));
        // The least by which the index passes what the length is made of, as in `a[n + 1]` and `a[i + n]`.
        let excess = match part {
            _ if part == length => Some(0),
            Expr::Binary(Op::Add, left, right) if **left == *length => {
                Some(ranges.span(model, right).least)
            }
            Expr::Binary(Op::Add, left, right) if **right == *length => {
                Some(ranges.span(model, left).least)
            }
            _ => None,
        };
        span.greatest < 1
            || span.least > ranges.span(model, count).greatest
            || excess.is_some_and(|it| it.saturating_add(more) > longer)
    }
}
