//! Makes the variables and series that a declaration stands for.

use super::items::{Declaration, Token};
use super::{Builder, Home, check_name};
use crate::lower::Scope;
use crate::{
    Expr, Item, Kind, MAX_VARIABLES, Series, SeriesId, Span, SpecError, VarId, Variable, syntax,
};

fn token_of(variable: &Variable) -> Token {
    match variable.kind {
        Kind::Real { places, is_short } => Token::Real { places, is_short },
        Kind::Character { .. } if variable.is_line => Token::Line,
        Kind::Character { .. } if variable.is_big => Token::Big,
        Kind::Character { .. } => Token::String,
        _ => Token::Integer,
    }
}

impl Builder<'_> {
    /// One item, whose parts all have the same length.
    pub(super) fn declare(&mut self, parts: &[Declaration], home: Home) -> Result<Item, SpecError> {
        let (mut series, mut variables) = (None, Vec::new());
        for &Declaration {
            name,
            span,
            length,
            token,
        } in parts
        {
            self.check_free(name, span)?;
            if let Some(earlier) = self.model.named(name) {
                if length.is_none() && self.share(earlier, token, home) {
                    return Ok(Item::Token(earlier));
                }
                self.check_reuse(earlier, token, span, home)?;
            }
            if let (None, Some((count, span))) = (series, length) {
                series = Some(self.series(count, span, home)?);
            }
            let home = series.map_or(home, |series| Home {
                series,
                presence: None,
            });
            let var = match token {
                Token::Integer => self.add(name, Kind::Integer, home, span)?,
                Token::Real { places, is_short } => {
                    self.add(name, Kind::Real { places, is_short }, home, span)?
                }
                Token::String | Token::Line | Token::Big => self.string(name, home, span)?,
            };
            for part in [var, self.model.holder(var)] {
                self.model.variables[part.0].is_line = token == Token::Line;
                self.model.variables[part.0].is_big = token == Token::Big;
            }
            self.model.variables[var.0].is_array = length.is_some();
            variables.push(var);
        }
        Ok(match (series, &variables[..]) {
            (None, _) => Item::Token(variables[0]),
            (Some(series), &[var]) => Item::Tokens(series, var),
            (Some(series), _) => Item::Tuples(series, variables),
        })
    }

    /// Declares the count of `until` or `...`.
    pub(super) fn counter(
        &mut self,
        name: &str,
        span: Span,
        home: Home,
    ) -> Result<VarId, SpecError> {
        check_name(name, span).map_err(|error| error.help("this names the count, which is not in the input, as in `a[k...]` or `repeat t until end:`"))?;
        self.check_free(name, span)?;
        if let Some(earlier) = self.model.named(name) {
            self.check_reuse(earlier, Token::Integer, span, home)?;
        }
        let var = self.add(name, Kind::Integer, home, span)?;
        self.model.variables[var.0].is_count = true;
        Ok(var)
    }

    /// Refuses the name of a constant or of a `let`.
    pub(super) fn check_free(&self, name: &str, span: Span) -> Result<(), SpecError> {
        let state = self.model.states.iter().find(|state| state.name == name);
        let (what, earlier) = match (self.constants.span_of(name), state) {
            (Some(constant), _) => ("also a constant", constant),
            (_, Some(state)) => ("declared twice", state.span),
            _ => return Ok(()),
        };
        Err(SpecError::at(span, format!("`{name}` is {what}")).label(earlier, "defined here"))
    }

    pub(super) fn declared_twice(&self, earlier: VarId, span: Span) -> SpecError {
        let earlier = self.model.var(earlier);
        SpecError::at(span, format!("`{}` is declared twice", earlier.name))
            .label(earlier.span, "first here")
            .help("give each value a name of its own; only values of one type, in different blocks, may share one")
    }

    /// A name is free again once its block has ended.
    fn check_reuse(
        &self,
        var: VarId,
        token: Token,
        span: Span,
        home: Home,
    ) -> Result<(), SpecError> {
        let (earlier, holder) = (self.model.var(var), self.model.var(self.model.holder(var)));
        let is_shared_here =
            holder
                .presence
                .as_ref()
                .zip(home.presence)
                .is_some_and(|(known, new)| {
                    known.choice == new.choice && known.lines.contains(&new.lines[0])
                });
        match token_of(earlier) != token
            || is_shared_here
            || self.blocks.starts_with(&earlier.block)
        {
            true => Err(self.declared_twice(var, span)),
            false => Ok(()),
        }
    }

    /// A single value on several lines of a `one of`, or in both branches of an `if`, is one variable.
    fn share(&mut self, var: VarId, token: Token, home: Home) -> bool {
        let (holder, series) = (self.model.holder(var), self.model.var(var).series);
        let is_alike = token_of(self.model.var(var)) == token && !self.model.var(var).is_count;
        match (&mut self.model.variables[holder.0].presence, home.presence) {
            (Some(known), Some(new))
                if is_alike
                    && known.choice == new.choice
                    && !known.lines.contains(&new.lines[0]) =>
            {
                known.lines.push(new.lines[0]);
                known.lines.sort_unstable();
                if holder != var {
                    self.model.series[series.0].presence = Some(known.clone());
                }
                true
            }
            _ => false,
        }
    }

    fn string(&mut self, name: &str, home: Home, span: Span) -> Result<VarId, SpecError> {
        let length = self.add(name, Kind::Length, home, span)?;
        self.model.series.push(Series {
            parent: home.series,
            count: Expr::Value(length),
            presence: home.presence.cloned(),
            span,
            count_text: format!("len({name})"),
        });
        let characters = Home {
            series: SeriesId(self.model.series.len() - 1),
            presence: None,
        };
        self.add(name, Kind::Character { length }, characters, span)
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        kind: Kind,
        home: Home,
        span: Span,
    ) -> Result<VarId, SpecError> {
        let Home { series, presence } = home;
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
            is_big: false,
            is_count: false,
            condition: None,
            block: self.blocks.clone(),
            span,
        });
        Ok(VarId(self.model.variables.len() - 1))
    }

    /// The series of that length in `home`: an existing one, if there is one.
    pub(super) fn series(
        &mut self,
        text: &str,
        span: Span,
        home: Home,
    ) -> Result<SeriesId, SpecError> {
        let Home {
            series: parent,
            presence,
        } = home;
        let scope = Scope::new(&self.model, self.constants);
        let term = syntax::parse_term(text, span, &scope)?;
        let count = scope.length(&term, parent, presence)?;
        let is_same = |series: &Series| {
            presence.is_none_or(|it| self.model.var(it.choice).condition.is_some())
                && series.presence.as_ref() == presence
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
