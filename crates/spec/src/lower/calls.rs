//! Lowers functions and totals.

use std::sync::Arc;

use super::scaled::Scaled;
use super::terms::{Lowering, Operand};
use super::{FACTS, FUNCTIONS};
use crate::syntax::{Condition, Names, Set, Term, TermKind};
use crate::{Expr, Kind, Op, SeriesId, SpecError, Test, Total, TotalKind};

impl Lowering<'_> {
    pub fn call(
        &mut self,
        name: &str,
        arguments: &[Term],
        call: &Term,
    ) -> Result<Scaled, SpecError> {
        match (name, arguments) {
            ("len", [term]) => self.length_of(term),
            ("abs", [term]) => self.magnitude(term),
            ("sum", [term]) => self.total(TotalKind::Sum, term),
            ("max", [term]) => self.total(TotalKind::Max, term),
            ("min", [term]) => self.total(TotalKind::Min, term),
            ("xor", [term]) => self.total(TotalKind::Xor, term),
            ("max" | "min", [first, rest @ ..]) => {
                let op = if name == "max" { Op::Max } else { Op::Min };
                let first = self.number(first)?;
                rest.iter().try_fold(first, |all, term| {
                    all.with(op, self.number(term)?, call.span)
                })
            }
            _ if FUNCTIONS.contains(&name) => Err(SpecError::at(
                call.span,
                format!("`{name}` takes one argument"),
            )),
            _ if FACTS.contains(&name) => Err(SpecError::at(
                call.span,
                format!("`{name}` is a constraint by itself, not a number"),
            )),
            _ => Err(
                SpecError::at(call.span, format!("unknown function `{name}`")).suggest(
                    name,
                    FUNCTIONS,
                    format!(
                        "the functions are {}; for anything else use `[input] validator`",
                        FUNCTIONS.join(", ")
                    ),
                ),
            ),
        }
    }

    /// `|x|`, which for a string is its length.
    pub fn magnitude(&mut self, term: &Term) -> Result<Scaled, SpecError> {
        if term.name().is_some_and(|name| self.scope.is_string(name)) {
            return self.length_of(term);
        }
        Ok(self.number(term)?.map(|expr| match expr {
            Expr::Const(value) => Expr::Const(value.abs()),
            expr => Expr::Abs(Box::new(expr)),
        }))
    }

    fn length_of(&mut self, term: &Term) -> Result<Scaled, SpecError> {
        let model = self.scope.model;
        let var = term
            .name()
            .map(|name| self.variable(name, term))
            .transpose()?;
        match var.map(|var| (var, model.var(var))) {
            Some((
                _,
                crate::Variable {
                    kind: Kind::Character { length },
                    ..
                },
            )) => match &term.kind {
                TermKind::Index(_, indices) => match self.element(*length, indices, term)? {
                    Operand::Number(length) => Ok(length),
                    _ => Ok(Expr::Value(*length).into()),
                },
                _ => Ok(Expr::Value(*length).into()),
            },
            Some((
                var,
                crate::Variable {
                    kind: Kind::Word { words },
                    ..
                },
            )) => {
                let lengths = words.iter().zip(0..).map(|(word, place)| {
                    let is_this = Test::In(Expr::Value(var), vec![place]).indicator();
                    is_this.with(Op::Multiply, Expr::Const(word.len() as i128))
                });
                Ok(lengths
                    .fold(Expr::Const(0), |sum, length| sum.with(Op::Add, length))
                    .into())
            }
            Some((_, array)) if array.is_array => {
                Ok(model.series[array.series.0].count.clone().into())
            }
            _ => Err(
                SpecError::at(term.span, format!("`{term}` is not a string or an array"))
                    .help("declare a string in the layout as `s:string`"),
            ),
        }
    }

    fn total(&mut self, kind: TotalKind, term: &Term) -> Result<Scaled, SpecError> {
        let mut inner = self.inner(&[term])?;
        let value = if kind == TotalKind::Xor {
            inner.integer(term)?.into()
        } else {
            inner.number(term)?
        };
        let expr = self.fold(inner, kind, value.expr.clone(), term)?;
        Ok(Scaled { expr, ..value })
    }

    pub fn count(&mut self, condition: &Condition, call: &Term) -> Result<Scaled, SpecError> {
        let terms: Vec<&Term> = match condition {
            Condition::Chain { first, rest } => first
                .iter()
                .chain(rest.iter().flat_map(|link| &link.1))
                .collect(),
            Condition::Member {
                items,
                set: Set::Range(least, greatest),
            } => items.iter().chain([&**least, greatest]).collect(),
            Condition::Member { items, .. }
            | Condition::Fact(Term {
                kind: TermKind::Call(_, items),
                ..
            }) => items.iter().collect(),
            Condition::Fact(_) => Vec::new(),
        };
        let mut inner = self.inner(&terms)?;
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
            Expr::Total(inner) if inner.kind == kind && within.cell_guards.is_empty() => Total {
                scope,
                ..Arc::unwrap_or_clone(inner)
            },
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
        Ok(Expr::Total(Arc::new(total)))
    }
}
