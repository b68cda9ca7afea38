//! Lowers functions and totals.

use std::sync::Arc;

use crate::lower::{Lowering, Operand, Scaled};
use crate::syntax::{Condition, Names, Term, TermKind};
use crate::{Expr, Key, Kind, Op, SeriesId, SpecError, Test, Total, TotalKind};

impl Lowering<'_> {
    pub(super) fn combined(
        &mut self,
        op: Op,
        terms: &[Term],
        call: &Term,
    ) -> Result<Scaled, SpecError> {
        let mut operand = |term| {
            if op == Op::Gcd {
                self.integer(term).map(Scaled::from)
            } else {
                self.number(term)
            }
        };
        let first = operand(&terms[0])?;
        terms[1..]
            .iter()
            .try_fold(first, |all, term| all.with(op, operand(term)?, call.span))
    }

    /// `|x|`, which for a string is its length.
    pub fn magnitude(&mut self, term: &Term) -> Result<Scaled, SpecError> {
        if term.name().is_some_and(|name| self.scope.is_string(name))
            || self.scope.set_named(term).is_some()
        {
            return self.length_of(term);
        }
        Ok(self.number(term)?.map(|expr| match expr {
            Expr::Const(value) => Expr::Const(value.abs()),
            expr => Expr::Abs(Box::new(expr)),
        }))
    }

    pub(super) fn length_of(&mut self, term: &Term) -> Result<Scaled, SpecError> {
        if let Some(size) = self.held(term, true)? {
            return Ok(size.into());
        }
        let model = self.scope.model;
        let var = term
            .name()
            .map(|name| self.variable(name, term))
            .transpose()?;
        match var.map(|var| (var, &model.var(var).kind)) {
            Some((_, Kind::Character { length })) => match &term.kind {
                TermKind::Index(_, indices) => match self.element(*length, indices, term)? {
                    Operand::Number(length) => Ok(length),
                    _ => Ok(Expr::Value(*length).into()),
                },
                _ => Ok(Expr::Value(*length).into()),
            },
            Some((var, Kind::Word { words })) => {
                let lengths = words.iter().zip(0..).map(|(word, place)| {
                    let is_this = Test::In(Expr::Value(var), vec![place]).indicator();
                    is_this.with(Op::Multiply, Expr::Const(word.len() as i128))
                });
                Ok(lengths
                    .fold(Expr::Const(0), |sum, length| sum.with(Op::Add, length))
                    .into())
            }
            Some((var, _)) if model.var(var).is_array => Ok(model.count_of(var).clone().into()),
            _ => Err(
                SpecError::at(term.span, format!("`{term}` is not a string or an array"))
                    .help("declare a string in the layout as `s:string`"),
            ),
        }
    }

    pub(super) fn total(&mut self, kind: TotalKind, term: &Term) -> Result<Scaled, SpecError> {
        let mut inner = self.inner(&[term])?;
        let value = if matches!(kind, TotalKind::Xor | TotalKind::Product | TotalKind::Gcd) {
            inner.integer(term)?.into()
        } else {
            inner.number(term)?
        };
        let expr = self.fold(inner, kind, value.expr.clone(), term)?;
        Ok(Scaled { expr, ..value })
    }

    /// A string that repeats counts as one value; of a single string, the characters count.
    pub(super) fn grouping(&mut self, kind: TotalKind, term: &Term) -> Result<Scaled, SpecError> {
        let mut inner = self.inner(&[term])?;
        let value = match inner.operand(term)? {
            Operand::Number(Scaled { expr, .. })
            | Operand::Character(expr)
            | Operand::Word(_, expr) => expr,
            Operand::String(var) if self.scope.whole(var) == SeriesId::ROOT => Expr::Value(var),
            Operand::String(var) => {
                let scope = self.scope.model.parent(self.scope.whole(var));
                Expr::Find(
                    Box::new(Key::Text(var)),
                    self.scope.list_of(var, scope, term.span)?,
                )
            }
            Operand::Literal(_) => Expr::Const(0),
        };
        if inner.slice.is_some() {
            return Err(SpecError::at(
                term.span,
                "this total takes no slice whose ends move",
            ));
        }
        if kind == TotalKind::Frequency && self.scope.is_every_cell(term) && !self.is_in_total {
            return Ok(self.frequency_in_matrix(value, term)?.into());
        }
        Ok(self.fold(inner, kind, value, term)?.into())
    }

    fn frequency_in_matrix(&self, term: Expr, written: &Term) -> Result<Expr, SpecError> {
        let model = self.scope.model;
        let series = self.scope.series_of(&term, written.span)?;
        Ok(Expr::Total(Arc::new(Total {
            kind: TotalKind::Frequency,
            series,
            scope: model.parent(model.parent(series)),
            guards: self.scope.presence_guards(&term, written.span)?,
            term,
        })))
    }

    pub fn count(&mut self, condition: &Condition, call: &Term) -> Result<Scaled, SpecError> {
        let mut inner = self.inner(&condition.terms())?;
        let test = inner.whole_condition(condition)?;
        Ok(self
            .fold(inner, TotalKind::Sum, test.indicator(), call)?
            .into())
    }

    /// For the terms within a total.
    fn inner(&self, terms: &[&Term]) -> Result<Self, SpecError> {
        Ok(Self {
            is_in_total: true,
            ..Self::new(self.scope, self.scope.position(terms)?)
        })
    }

    fn fold(
        &self,
        within: Self,
        kind: TotalKind,
        term: Expr,
        written: &Term,
    ) -> Result<Expr, SpecError> {
        let series = self.scope.series_of(&term, written.span)?;
        if series == SeriesId::ROOT {
            return Err(SpecError::at(written.span, format!("`{written}` has only one value, so it has no total"))
                .help("a total runs over an array, over characters as in `s[i]`, or over a value inside a `repeat`"));
        }
        if within.position.letters.reach_beyond(series) && !self.is_in_total {
            return Err(SpecError::at(written.span, "this total could be that of each row, or of all rows")
                .help("write `sum(a)` or `count(a[j] = 0)` for each row, and wrap that in `sum(...)`, `max(...)` or `min(...)` for all"));
        }
        let scope = self.scope.model.parent(series);
        let mut guards = self.scope.presence_guards(&term, written.span)?;
        let total = match term {
            // The sum of the rows' sums is one sum over the matrix.
            Expr::Total(inner)
                if inner.kind == kind
                    && !kind.groups()
                    && within.cell_guards.is_empty()
                    && within.slice.is_none() =>
            {
                Total {
                    scope,
                    ..Arc::unwrap_or_clone(inner)
                }
            }
            term => {
                guards.extend(within.cell_guards);
                Total {
                    kind,
                    series,
                    scope,
                    guards,
                    term,
                }
            }
        };
        Ok(match within.slice {
            None => Expr::Total(Arc::new(total)),
            Some((sliced, from, to)) if sliced == series => {
                Expr::Slice(Arc::new(total), Box::new(from), Box::new(to))
            }
            Some(_) => {
                return Err(SpecError::at(
                    written.span,
                    "this total does not run over the slice in it",
                ));
            }
        })
    }
}
