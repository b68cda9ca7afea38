//! A position in an input, at which expressions are evaluated.

use std::sync::Arc;

use crate::{Expr, Input, SeriesId, Test, Total, TotalKind, arithmetic};

/// The current repetition of every series.
#[derive(Clone, Debug)]
pub struct Place {
    at: Vec<usize>,
    /// The latest value of each total, so that `a[i] <= max(a)` stays linear.
    totals: Vec<(Arc<Total>, usize, i128)>,
}

impl Place {
    pub fn new(input: &Input) -> Self {
        Self {
            at: vec![0; input.series_count()],
            totals: Vec::new(),
        }
    }

    #[inline]
    pub fn at(&self, series: SeriesId) -> usize {
        self.at[series.0]
    }

    /// Moves within the current run.
    #[inline]
    pub fn step(&mut self, series: SeriesId, repetition: usize) {
        self.at[series.0] = repetition;
    }

    /// Moves to any repetition, and the enclosing series with it.
    #[inline]
    pub fn seek(&mut self, input: &Input, mut series: SeriesId, mut repetition: usize) {
        while series != SeriesId::ROOT {
            self.at[series.0] = repetition;
            let parent = input.parent(series);
            let current = self.at[parent.0];
            repetition = [current, current + 1]
                .into_iter()
                .find(|&near| input.run(series, near).contains(&repetition))
                .unwrap_or_else(|| input.owner(series, repetition));
            series = parent;
        }
    }

    /// Must be called after a change to a value that a total reads.
    pub fn forget_totals(&mut self) {
        self.totals.clear();
    }

    #[inline]
    pub fn eval(&mut self, input: &Input, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Value(var) => input.value(*var, self.at(input.column(*var).series)),
            _ => self.eval_compound(input, expr),
        }
    }

    fn eval_compound(&mut self, input: &Input, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Const(_) | Expr::Value(_) => self.eval(input, expr),
            Expr::At(var, index) => {
                let series = input.column(*var).series;
                let skipped = usize::try_from(self.eval(input, index)? - 1).ok()?;
                let mut run = input.run(series, self.at(input.parent(series)));
                input.value(*var, run.nth(skipped)?)
            }
            Expr::Repetition(series) => {
                let start = input.run(*series, self.at(input.parent(*series))).start;
                Some(self.at(*series) as i128 - start as i128 + 1)
            }
            Expr::Abs(inner) => Some(self.eval(input, inner)?.abs()),
            Expr::Binary(op, left, right) => {
                op.apply(self.eval(input, left)?, self.eval(input, right)?)
            }
            Expr::Total(total) => self.total(input, total),
            Expr::Holds(test) => self.test(input, test).map(i128::from),
        }
    }

    /// `None` where the test reads a value that is not there.
    pub fn test(&mut self, input: &Input, test: &Test) -> Option<bool> {
        Some(match test {
            Test::Compare(left, relation, right) => {
                relation.holds(self.eval(input, left)?, self.eval(input, right)?)
            }
            Test::In(inner, values) => values.binary_search(&self.eval(input, inner)?).is_ok(),
            Test::Prime(inner) => arithmetic::is_prime(self.eval(input, inner)?),
            Test::SameText(first, second) => {
                let owner = |var| self.at(input.parent(input.column(var).series));
                input.string(*first, owner(*first))? == input.string(*second, owner(*second))?
            }
            Test::Not(inner) => !self.test(input, inner)?,
            Test::All(parts) => {
                for part in parts {
                    if !self.test(input, part)? {
                        return Some(false);
                    }
                }
                true
            }
        })
    }

    #[inline]
    pub fn passes(&mut self, input: &Input, guards: &[Test]) -> bool {
        guards
            .iter()
            .all(|guard| self.test(input, guard) == Some(true))
    }

    fn total(&mut self, input: &Input, total: &Arc<Total>) -> Option<i128> {
        let scope = self.at(total.scope);
        let slot = self
            .totals
            .iter()
            .position(|(known, ..)| Arc::ptr_eq(known, total));
        if let Some((_, known_scope, value)) = slot.map(|slot| &self.totals[slot])
            && *known_scope == scope
        {
            return Some(*value);
        }
        let value = self.fold(input, total)?;
        match slot {
            Some(slot) => self.totals[slot] = (Arc::clone(total), scope, value),
            None => self.totals.push((Arc::clone(total), scope, value)),
        }
        Some(value)
    }

    fn fold(&mut self, input: &Input, total: &Total) -> Option<i128> {
        let repetitions = input.within(total.series, total.scope, self.at(total.scope));
        if let (Expr::Value(var), []) = (&total.term, total.guards.as_slice()) {
            let column = input.column(*var);
            if column.series == total.series {
                return Some(fold_plain(
                    total.kind,
                    column.stored.get(repetitions)?,
                    column.bias,
                ));
            }
        }
        let outside = self.at.clone();
        let mut value = total.kind.empty();
        for repetition in repetitions {
            self.seek(input, total.series, repetition);
            if self.passes(input, &total.guards)
                && let Some(term) = self.eval(input, &total.term)
            {
                value = total.kind.fold(value, term);
            }
        }
        self.at = outside;
        Some(value)
    }
}

fn fold_plain(kind: TotalKind, stored: &[i64], bias: i128) -> i128 {
    let value = |stored: &i64| i128::from(*stored) + bias;
    match kind {
        TotalKind::Sum => stored.iter().map(value).sum(),
        TotalKind::Xor => stored.iter().map(value).fold(0, |total, term| total ^ term),
        TotalKind::Max => stored.iter().max().map_or(kind.empty(), value),
        TotalKind::Min => stored.iter().min().map_or(kind.empty(), value),
    }
}
