//! Turns constraints as written into rules over integers.

mod actions;
mod cells;
mod conditions;
mod listed;
mod logic;
mod lookup;
mod numerals;
mod position;
mod reused;
mod scaled;
mod sentinels;
mod state;
mod terms;

pub(crate) use actions::lower_actions;
pub(crate) use listed::make_words;
pub(crate) use lookup::add_positions;
pub(crate) use numerals::numeral_ranges;
pub(crate) use scaled::Scaled;
pub(crate) use terms::{Lowering, Operand};

use crate::syntax::{Condition, Names, Term};
use crate::{
    Constants, Expr, Kind, MAX_RULES, Model, Number, Presence, Rule, SeriesId, Span, SpecError,
    StateId, Test, VarId,
};
pub(crate) use position::Position;

/// The names that are known while lowering.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub model: &'a Model,
    pub constants: &'a Constants,
    /// What the names that several blocks use stand for.
    pub chosen: &'a [VarId],
}

impl Names for Scope<'_> {
    fn is_declared(&self, name: &str) -> bool {
        self.is_variable(name) || self.constants.get(name).is_some()
    }

    fn is_variable(&self, name: &str) -> bool {
        self.named(name).is_some() || self.state_named(name).is_some()
    }

    fn length_of(&self, name: &str) -> Option<&str> {
        let series = self.whole(self.named(name)?);
        Some(&self.model.series[series.0].count_text)
    }

    fn is_nested(&self, name: &str) -> bool {
        let depth = |var| self.model.lineage(self.model.var(var).series).count();
        self.named(name).is_some_and(|var| depth(var) > 1)
    }

    fn has_lines(&self) -> bool {
        self.model.variables.iter().any(|variable| variable.is_line)
    }

    fn is_string(&self, name: &str) -> bool {
        self.named(name)
            .is_some_and(|var| !self.model.var(var).is_number() && !self.model.var(var).is_big)
    }
}

impl<'a> Scope<'a> {
    pub fn new(model: &'a Model, constants: &'a Constants) -> Self {
        Self {
            model,
            constants,
            chosen: &[],
        }
    }

    pub fn named(&self, name: &str) -> Option<VarId> {
        let chosen = self
            .chosen
            .iter()
            .find(|&&var| self.model.var(var).name == name);
        chosen.copied().or_else(|| self.model.named(name))
    }

    pub fn state_named(&self, name: &str) -> Option<StateId> {
        self.model
            .states
            .iter()
            .position(|state| state.name == name)
            .map(StateId)
    }

    /// The rules for `conditions`. `declared` holds the problem's own rules if these narrow them.
    pub fn rules(
        &self,
        conditions: &[(Condition, Span)],
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let mut rules = Vec::new();
        // Words come second, because they refer to the ranges that the others declare.
        let (words, plain): (Vec<_>, Vec<_>) =
            conditions.iter().partition(|it| logic::has_word(&it.0));
        for group in [plain, words] {
            let known = if declared.is_empty() {
                rules.clone()
            } else {
                declared.to_vec()
            };
            for (condition, span) in group {
                for rule in self.rules_in_each_block(condition, &known)? {
                    rules.extend(self.placed_in_time(rule)?);
                }
                if rules.len() > MAX_RULES {
                    let message = format!("the constraints make more than {MAX_RULES} comparisons");
                    return Err(SpecError::at(*span, message));
                }
            }
        }
        let mirrored: Vec<Rule> = rules
            .iter()
            .filter_map(|rule| self.about_positions(rule))
            .collect();
        rules.extend(mirrored);
        Ok(rules)
    }

    /// The value of a term without variables.
    pub fn constant(&self, term: &Term) -> Result<Number, SpecError> {
        let value = Lowering::new(*self, Position::NONE).number(term)?;
        match value.expr.constant() {
            Some(digits) => Ok(Number {
                digits,
                places: value.places,
            }
            .trimmed()),
            None => Err(SpecError::at(
                term.span,
                format!("`{term}` is not a constant"),
            )),
        }
    }

    /// The length of an array or `repeat` that stands in `home`.
    pub fn length(
        &self,
        term: &Term,
        home: SeriesId,
        presence: Option<&Presence>,
    ) -> Result<Expr, SpecError> {
        let position = Position {
            series: Some(home).filter(|&home| home != SeriesId::ROOT),
            ..Position::NONE
        };
        let length = Lowering::new(*self, position)
            .integer(term)
            .map_err(|error| match error.help {
                Some(_) => error,
                None => {
                    error.help("a length is an expression of values that come earlier in the input")
                }
            })?;
        self.refuse_state(&length, term.span, "a length")?;
        if !self.is_readable(&length, home, presence, term.span)?
            || self.is_unfinished(&length, home)
        {
            return Err(SpecError::at(term.span, format!("`{term}` has no single value here"))
                .help("a length may use earlier values of its own block and the blocks round it, `i`, and totals such as `sum(a)`"));
        }
        Ok(length)
    }

    /// Whether `expr` has one value wherever something stands in `home` with that presence.
    fn is_readable(
        &self,
        expr: &Expr,
        home: SeriesId,
        presence: Option<&Presence>,
        span: Span,
    ) -> Result<bool, SpecError> {
        let is_in_reach = self
            .model
            .homes(expr)
            .iter()
            .all(|&series| self.model.encloses(series, home));
        Ok(is_in_reach
            && self
                .model
                .pass_within(&self.presence_guards(expr, span)?, home, presence))
    }

    /// Whether it needs more of a run than has been read while `home` is.
    fn is_unfinished(&self, expr: &Expr, home: SeriesId) -> bool {
        let model = self.model;
        expr.contains(|part| match part {
            Expr::Total(total) => model.encloses(total.series, home),
            Expr::At(var, _) => model.encloses(model.var(*var).series, home),
            Expr::Value(var) => model
                .lineage(home)
                .any(|series| model.counter(series) == Some(*var)),
            _ => false,
        })
    }

    /// The tests under which every variable that `expr` reads is present.
    pub fn presence_guards(&self, expr: &Expr, span: Span) -> Result<Vec<Test>, SpecError> {
        let mut presences: Vec<Presence> = Vec::new();
        expr.walk(&mut |part| {
            let presence = match part {
                Expr::Value(var) => &self.model.var(*var).presence,
                Expr::At(var, _) | Expr::Cell(var, ..) => {
                    &self.model.series[self.model.var(*var).series.0].presence
                }
                Expr::Total(total) => {
                    let outermost = self
                        .model
                        .lineage(total.series)
                        .find(|&s| self.model.parent(s) == total.scope);
                    &self.model.series[outermost.unwrap_or(total.series).0].presence
                }
                _ => &None,
            };
            for new in presence.iter().flat_map(Presence::levels) {
                match presences
                    .iter_mut()
                    .find(|known| known.choice == new.choice)
                {
                    Some(known) => known.lines.retain(|line| new.lines.contains(line)),
                    None => presences.push(Presence {
                        outer: None,
                        ..new.clone()
                    }),
                }
            }
            !matches!(part, Expr::Total(_))
        });
        if presences.iter().any(|presence| presence.lines.is_empty()) {
            return Err(SpecError::at(
                span,
                "these values never stand on the same line of the `one of`, or in the same branch of the `if`",
            ));
        }
        let is_needed = |presence: &&Presence| !matches!(&self.model.var(presence.choice).kind, Kind::Choice { literals } if literals.len() == presence.lines.len());
        Ok(presences
            .iter()
            .filter(is_needed)
            .map(Presence::test)
            .collect())
    }

    /// The series in whose repetitions `expr` has a value.
    pub fn series_of(&self, expr: &Expr, span: Span) -> Result<SeriesId, SpecError> {
        let innermost = self.model.home(expr);
        match self
            .model
            .homes(expr)
            .into_iter()
            .find(|&home| !self.model.encloses(home, innermost))
        {
            None => Ok(innermost),
            Some(other) => {
                let repeated = |series: SeriesId| &self.model.series[series.0];
                Err(SpecError::at(
                    span,
                    "these values repeat apart from each other, so they cannot be paired",
                )
                .label(repeated(other).span, "one repeats this often")
                .label(repeated(innermost).span, "and the other this often")
                .help(
                    "compare with a total such as `min(a)` or `max(a)`, or index both with `[i]`",
                ))
            }
        }
    }
}
