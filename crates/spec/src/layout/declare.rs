//! Makes the variables and series that a declaration stands for.

use super::Builder;
use super::items::{Declaration, Token};
use crate::lower::Scope;
use crate::{
    Expr, Item, Kind, MAX_VARIABLES, Presence, Series, SeriesId, Span, SpecError, VarId, Variable,
    syntax,
};

impl Builder<'_> {
    pub(super) fn declare(
        &mut self,
        declaration: &Declaration,
        home: SeriesId,
        presence: Option<&Presence>,
    ) -> Result<Item, SpecError> {
        let &Declaration {
            name,
            span,
            length,
            token,
        } = declaration;
        if let Some(constant) = self.constants.span_of(name) {
            return Err(SpecError::at(span, format!("`{name}` is also a constant"))
                .label(constant, "defined here"));
        }
        if let Some(earlier) = self.model.named(name) {
            return self.declare_again(declaration, earlier, presence);
        }
        let (series, presence) = match length {
            Some((count, span)) => (self.series(count, span, home, presence)?, None),
            None => (home, presence),
        };
        let var = match token {
            Token::Integer => self.add(name, Kind::Integer, series, presence, span)?,
            Token::Real(places) => self.add(name, Kind::Real { places }, series, presence, span)?,
            Token::String | Token::Line => self.string(name, series, presence, span)?,
        };
        for part in [var, self.model.holder(var)] {
            self.model.variables[part.0].is_line = token == Token::Line;
        }
        self.model.variables[var.0].is_array = length.is_some();
        Ok(if length.is_some() {
            Item::Tokens(series, var)
        } else {
            Item::Token(var)
        })
    }

    /// A name may stand on several lines of one `one of`, and is then one variable.
    fn declare_again(
        &mut self,
        declaration: &Declaration,
        var: VarId,
        presence: Option<&Presence>,
    ) -> Result<Item, SpecError> {
        let earlier = self.model.var(var).clone();
        let (token, holder) = match earlier.kind {
            Kind::Real { places } => (Token::Real(places), var),
            Kind::Character { length } if earlier.is_line => (Token::Line, length),
            Kind::Character { length } => (Token::String, length),
            _ => (Token::Integer, var),
        };
        let is_same = token == declaration.token && declaration.length.is_none();
        match (&mut self.model.variables[holder.0].presence, presence) {
            (Some(known), Some(new))
                if is_same && known.choice == new.choice && !known.lines.contains(&new.lines[0]) =>
            {
                known.lines.push(new.lines[0]);
                if holder != var {
                    self.model.series[earlier.series.0].presence = Some(known.clone());
                }
                Ok(Item::Token(var))
            }
            _ => Err(SpecError::at(declaration.span, format!("`{}` is declared twice", earlier.name))
                .label(earlier.span, "first here")
                .help("give each value a name of its own; only single values of one type, on different lines of a `one of`, may share one")),
        }
    }

    fn string(
        &mut self,
        name: &str,
        home: SeriesId,
        presence: Option<&Presence>,
        span: Span,
    ) -> Result<VarId, SpecError> {
        let length = self.add(name, Kind::Length, home, presence, span)?;
        self.model.series.push(Series {
            parent: home,
            count: Expr::Value(length),
            presence: presence.cloned(),
            span,
            count_text: format!("len({name})"),
        });
        let characters = SeriesId(self.model.series.len() - 1);
        self.add(name, Kind::Character { length }, characters, None, span)
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        kind: Kind,
        series: SeriesId,
        presence: Option<&Presence>,
        span: Span,
    ) -> Result<VarId, SpecError> {
        if self.model.variables.len() >= MAX_VARIABLES {
            return Err(SpecError::at(
                span,
                format!("the layout has more than {MAX_VARIABLES} variables"),
            )
            .help("use an array or a `repeat` for values of one kind"));
        }
        self.model.variables.push(Variable {
            name: name.to_owned(),
            kind,
            series,
            presence: presence.cloned(),
            is_array: false,
            is_unsigned: false,
            is_line: false,
            found: None,
            span,
        });
        Ok(VarId(self.model.variables.len() - 1))
    }

    /// The series of that length within `parent`: an existing one, if there is one.
    pub(super) fn series(
        &mut self,
        text: &str,
        span: Span,
        parent: SeriesId,
        presence: Option<&Presence>,
    ) -> Result<SeriesId, SpecError> {
        let scope = Scope::new(&self.model, self.constants);
        let term = syntax::parse_term(text, span, &scope)?;
        let count = scope.length(&term, parent, presence)?;
        let is_same = |series: &Series| {
            presence.is_none()
                && series.presence.is_none()
                && series.parent == parent
                && series.count == count
        };
        // A string's series is left alone, since the string may turn out to be a word.
        let is_text = |series: &Series| matches!(series.count, Expr::Value(var) if self.model.var(var).kind == Kind::Length);
        if let Some(found) = self
            .model
            .series
            .iter()
            .skip(1)
            .position(|series| is_same(series) && !is_text(series))
        {
            return Ok(SeriesId(found + 1));
        }
        let (presence, count_text) = (presence.cloned(), term.to_string());
        self.model.series.push(Series {
            parent,
            count,
            presence,
            span,
            count_text,
        });
        Ok(SeriesId(self.model.series.len() - 1))
    }
}
