//! Lowers a term: resolves names and indices.

use super::Scope;
use super::position::Position;
use super::scaled::Scaled;
use crate::syntax::{Names, Term, TermKind};
use crate::{Expr, Kind, Op, Relation, SeriesId, SpecError, Test, VarId};

/// What a term stands for.
#[derive(Clone)]
pub(crate) enum Operand {
    Number(Scaled),
    Literal(String),
    /// A whole string, by its character variable.
    String(VarId),
    /// One character of a string.
    Character(Expr),
    /// A string from the variable's fixed list.
    Word(VarId, Expr),
}

/// Lowers the terms of one comparison, or of one total.
pub(crate) struct Lowering<'a> {
    pub scope: Scope<'a>,
    pub position: Position,
    /// `row[1][2]` is "the value, where the row is 1 and the column is 2": these are those tests.
    pub cell_guards: Vec<Test>,
    pub is_in_total: bool,
    /// Within a total, the positions of `a[from..to]`.
    pub slice: Option<(SeriesId, Expr, Expr)>,
}

impl<'a> Lowering<'a> {
    pub fn new(scope: Scope<'a>, position: Position) -> Self {
        Self {
            scope,
            position,
            cell_guards: Vec::new(),
            is_in_total: false,
            slice: None,
        }
    }

    pub fn integer(&mut self, term: &Term) -> Result<Expr, SpecError> {
        match self.number(term)? {
            Scaled {
                expr, places: 0, ..
            } => Ok(expr),
            _ => Err(SpecError::at(
                term.span,
                format!("`{term}` must be an integer"),
            )),
        }
    }

    pub fn number(&mut self, term: &Term) -> Result<Scaled, SpecError> {
        let operand = self.operand(term)?;
        self.as_number(operand, term)
    }

    /// A character moves by an integer, and two characters differ by one.
    fn binary(
        &mut self,
        op: Op,
        [left, right]: [&Term; 2],
        term: &Term,
    ) -> Result<Operand, SpecError> {
        let code = |operand: &Operand| match operand {
            Operand::Character(code) => Some(code.clone()),
            Operand::Literal(text) if text.len() == 1 => {
                Some(Expr::Const(text.as_bytes()[0].into()))
            }
            _ => None,
        };
        let (first, second) = (self.operand(left)?, self.operand(right)?);
        Ok(match (op, code(&first), code(&second), &second) {
            (Op::Subtract, Some(one), Some(other), _) => {
                Operand::Number(one.with(op, other).into())
            }
            (Op::Add | Op::Subtract, Some(code), _, Operand::Number(steps))
                if steps.places == 0 =>
            {
                Operand::Character(code.with(op, steps.expr.clone()))
            }
            _ => Operand::Number(self.as_number(first, left)?.with(
                op,
                self.as_number(second, right)?,
                term.span,
            )?),
        })
    }

    fn as_number(&self, operand: Operand, term: &Term) -> Result<Scaled, SpecError> {
        match operand {
            Operand::Number(number) => Ok(number),
            Operand::String(var) if self.scope.model.var(var).is_big => Err(SpecError::at(term.span, format!("`{term}` is a bigint, which can be compared but not computed with"))
                .help("compare it as a whole, as in `1 <= l <= r <= 10^100`; say the rest with `matches` and `len`")),
            _ => Err(SpecError::at(term.span, format!("`{term}` is text, but a number is needed here"))
                .help("bound a string's length as in `1 <= len(s) <= 100`, and its characters as in `s in [a-z]`")),
        }
    }

    pub fn operand(&mut self, term: &Term) -> Result<Operand, SpecError> {
        let number = match &term.kind {
            TermKind::Number(number) => (*number).into(),
            TermKind::Text(text) => return Ok(Operand::Literal(text.clone())),
            TermKind::Name(name) => return self.name(name, term),
            TermKind::Index(name, indices) => {
                return self.element(self.variable(name, term)?, indices, term);
            }
            TermKind::Negate(inner) => self
                .number(inner)?
                .map(|expr| Expr::Const(0).with(Op::Subtract, expr)),
            TermKind::Abs(inner) => self.magnitude(inner)?,
            TermKind::Binary(op, left, right) => return self.binary(*op, [left, right], term),
            TermKind::Call(name, arguments) => self.call(name, arguments, term)?,
            TermKind::Count(condition) => self.count(condition, term)?,
            TermKind::Ellipsis | TermKind::Range(..) => {
                return Err(SpecError::at(term.span, "`...` cannot stand here"));
            }
        };
        Ok(Operand::Number(number))
    }

    pub fn variable(&self, name: &str, term: &Term) -> Result<VarId, SpecError> {
        let Scope {
            model, constants, ..
        } = self.scope;
        self.scope.named(name).ok_or_else(|| {
            let variables = model
                .variables
                .iter()
                .map(|variable| variable.name.as_str());
            let mut known: Vec<_> = variables
                .chain(constants.iter().map(|entry| entry.0))
                .chain(model.states.iter().map(|state| state.name.as_str()))
                .collect();
            known.retain(|name| !name.is_empty());
            known.dedup();
            let otherwise = match known.len() {
                0 => "nothing is declared before this".to_owned(),
                _ => format!("the names that can be used here are {}", known.join(", ")),
            };
            SpecError::at(term.span, format!("unknown name `{name}`"))
                .suggest(name, known, otherwise)
        })
    }

    fn name(&mut self, name: &str, term: &Term) -> Result<Operand, SpecError> {
        if self.is_other(term) {
            return Ok(Operand::Number(Expr::OtherPosition.into()));
        }
        if let Some(series) = self.position.letters.series(term) {
            return Ok(Operand::Number(Expr::Repetition(series).into()));
        }
        if self.scope.is_position(term)
            && (self.position.is_index || (name == "i" && !self.scope.is_declared(name)))
        {
            return match self.position.series {
                Some(series) => Ok(Operand::Number(Expr::Repetition(series).into())),
                None => Err(SpecError::at(term.span, "`i` is a position, but nothing here repeats")
                    .help("use it with an array or a value inside a `repeat`, as in `1 <= parent[i] <= i`")),
            };
        }
        if let Some(number) = self.scope.constants.get(name) {
            return Ok(Operand::Number(number.into()));
        }
        if let Some(number) = self.held(term, false)? {
            return Ok(Operand::Number(number.into()));
        }
        let var = self.variable(name, term)?;
        Ok(match self.scope.model.var(var).kind {
            Kind::Character { .. } => Operand::String(var),
            _ => self.typed(var, Expr::Value(var)),
        })
    }

    fn is_other(&self, term: &Term) -> bool {
        self.position
            .other
            .as_ref()
            .is_some_and(|other| term.name() == Some(&other.0))
    }

    /// The tests that the position in `series` is the index, or lies in its range.
    fn pin(&mut self, series: SeriesId, index: &Term) -> Result<(), SpecError> {
        let bounds = match &index.kind {
            TermKind::Range(from, to) => vec![
                (Relation::AtLeast, self.index(from)?),
                (Relation::AtMost, self.integer(to)?),
            ],
            _ => vec![(Relation::Equal, self.index(index)?)],
        };
        let guard = |(relation, bound)| Test::Compare(Expr::Repetition(series), relation, bound);
        self.cell_guards.extend(bounds.into_iter().map(guard));
        Ok(())
    }

    fn sliced(
        &mut self,
        var: VarId,
        index: &Term,
        [from, to]: [&Term; 2],
    ) -> Result<Operand, SpecError> {
        let model = self.scope.model;
        let is_strings =
            model.var(var).is_array && matches!(model.var(var).kind, Kind::Character { .. });
        let series = if is_strings {
            self.scope.whole(var)
        } else {
            model.var(var).series
        };
        let slice = (series, self.index(from)?, self.integer(to)?);
        let is_fixed = |end: &Expr| {
            model
                .homes(end)
                .iter()
                .all(|&home| model.encloses(home, model.parent(series)))
        };
        if is_fixed(&slice.1) && is_fixed(&slice.2) {
            self.pin(series, index)?;
        } else if !self.is_in_total || self.slice.as_ref().is_some_and(|known| *known != slice) {
            return Err(SpecError::at(
                index.span,
                "a slice whose ends move must stand alone in a total",
            )
            .help("write, for example, `sum(a[1..i]) >= 0` or `min(a[l..r]) >= 1`"));
        } else {
            self.slice = Some(slice);
        }
        Ok(if is_strings {
            Operand::String(var)
        } else {
            self.typed(var, Expr::Value(var))
        })
    }

    fn typed(&self, var: VarId, expr: Expr) -> Operand {
        match self.scope.model.var(var).kind {
            Kind::Real { places, .. } => Operand::Number(Scaled {
                expr,
                places,
                is_rounded: false,
            }),
            Kind::Word { .. } => Operand::Word(var, expr),
            Kind::Character { .. } => Operand::Character(expr),
            _ => Operand::Number(expr.into()),
        }
    }

    pub fn element(
        &mut self,
        var: VarId,
        indices: &[Term],
        term: &Term,
    ) -> Result<Operand, SpecError> {
        let model = self.scope.model;
        let variable = model.var(var);
        let lineage: Vec<SeriesId> = model.lineage(variable.series).collect();
        if indices.len() > lineage.len() {
            return Err(SpecError::at(
                term.span,
                format!(
                    "`{}` does not repeat, so it cannot have this index",
                    variable.name
                ),
            )
            .label(variable.span, "declared here")
            .help("declare an array as `a[n]`, or put the value inside a `repeat`"));
        }
        if let [index] = indices
            && let TermKind::Range(from, to) = &index.kind
        {
            return self.sliced(var, index, [from, to]);
        }
        let spelling = super::cells::spelled(term);
        if let [row, column] = indices
            && !self.position.cell.is_empty()
            && spelling != self.position.cell
        {
            let (row, column) = (self.index(row)?, self.index(column)?);
            // A cell and its mirror image are two positions, which the diagonal does not have.
            if row == Expr::Repetition(lineage[0]) && column == Expr::Repetition(lineage[1]) {
                self.cell_guards.push(Test::Compare(
                    row.clone(),
                    Relation::NotEqual,
                    column.clone(),
                ));
            }
            return Ok(self.typed(var, Expr::Cell(var, Box::new(row), Box::new(column))));
        }
        if indices.len() > 2 && spelling != self.position.cell {
            return Err(SpecError::at(
                term.span,
                "one comparison cannot name two cells that have three indices",
            ));
        }
        let is_other = indices
            .iter()
            .any(|index| index.contains(&|part| self.is_other(part)));
        let is_plain = !is_other && indices.iter().all(|index| self.scope.is_position(index));
        let picks_string = variable.is_array
            && matches!(variable.kind, Kind::Character { .. })
            && indices.len() == 1;
        if picks_string && is_plain {
            return Ok(Operand::String(var));
        }
        let letters = self.position.letters;
        let counted = |index: &Term| letters.series(index).or(self.position.series);
        let mut levels = indices.iter().rev().zip(&lineage);
        let is_here = levels.all(|(index, &series)| counted(index) == Some(series));
        if is_plain && (is_here || variable.presence.is_some() && indices.len() == 1) {
            return Ok(self.typed(var, Expr::Value(var)));
        }
        if picks_string || (!model.is_everywhere(var) && !is_other) {
            return Err(SpecError::at(
                term.span,
                format!("`{}` can only be indexed by `i`", variable.name),
            ));
        }
        if let [index] = indices {
            let index = self.index(index)?;
            return Ok(self.typed(var, Expr::At(var, Box::new(index))));
        }
        for (index, &series) in indices.iter().rev().zip(&lineage) {
            let bound = letters.series(index);
            if bound == Some(series) {
                continue;
            }
            // Only a row's number may stand in a later place too, as in `a[i][i]`.
            if bound.is_some_and(|rows| !model.encloses(rows, series)) {
                return Err(SpecError::at(
                    term.span,
                    "this repeats apart from the rest, so they cannot be paired",
                ));
            }
            self.pin(series, index)?;
        }
        Ok(self.typed(var, Expr::Value(var)))
    }

    fn index(&mut self, term: &Term) -> Result<Expr, SpecError> {
        match self.integer(term)? {
            Expr::Const(..1) => Err(SpecError::at(term.span, "positions count from 1")),
            index => Ok(index),
        }
    }
}
