//! Parses `let`, and the `when` and `then` of a line.

use super::items::words;
use super::{Builder, Home, Row, check_name};
use crate::lower::Scope;
use crate::syntax::{self, Condition};
use crate::{Assignment, Node, Sign, SpecError, StateId, StateKind, StateVariable};

/// The text before a word of it, and the text after.
pub(super) fn round<'a>(text: &'a str, word: &str) -> (&'a str, &'a str) {
    let (before, after) = text.split_at(word.as_ptr() as usize - text.as_ptr() as usize);
    (before.trim_end(), after[word.len()..].trim_start())
}

/// Splits at the commas that are not within brackets.
fn listed(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_gap = move |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    text.split(is_gap).map(str::trim)
}

fn kind_of(value: &str) -> StateKind {
    match value.replace(' ', "").as_str() {
        "{}" => StateKind::Set,
        "[]" => StateKind::Multiset,
        _ => StateKind::Number,
    }
}

impl Builder<'_> {
    pub(super) fn define(&mut self, row: &Row, text: &str, home: Home) -> Result<Node, SpecError> {
        let (name, value) = text
            .split_once('=')
            .map_or((text, text), |it| (it.0.trim(), it.1.trim()));
        let span = row.span_of(name);
        check_name(name, span)?;
        self.check_free(name, span)?;
        if let Some(earlier) = self.model.named(name) {
            return Err(self.declared_twice(earlier, span));
        }
        if value.starts_with(['{', '[']) && kind_of(value) == StateKind::Number {
            return Err(SpecError::at(row.span_of(value), "a set starts empty")
                .help(format!("write `let {name} = {{}}`, and fill it as in `a[n] then {name} += a`; for a set that starts full, keep what is gone instead")));
        }
        let action = self.model.actions.len();
        self.model.states.push(StateVariable {
            name: name.to_owned(),
            kind: kind_of(value),
            action,
            span,
        });
        let start = self.assignment(row, text)?;
        self.action(row.text, row.span, home).then = vec![start];
        Ok(Node::Let(action))
    }

    /// Gives the last action what follows the items of its line, from `when` or `then` on.
    pub(super) fn clauses(&mut self, row: &Row, text: &str) -> Result<(), SpecError> {
        let words = words(text);
        let then = words.iter().rposition(|&word| word == "then");
        let (condition, changes) = then.map_or((text, None), |at| {
            let (before, after) = round(text, words[at]);
            (before, Some(after))
        });
        let when = condition.strip_prefix("when").map(|text| {
            let scope = Scope::new(&self.model, self.constants);
            syntax::parse_condition(text, row.span_of(text), &scope).map(Condition::all)
        });
        let (when, then) = (when.transpose()?, changes.into_iter().flat_map(listed));
        let then = then
            .map(|change| self.assignment(row, change))
            .collect::<Result<_, _>>()?;
        if let Some(action) = self.model.actions.last_mut() {
            (action.when, action.then) = (when, then);
        }
        Ok(())
    }

    fn assignment(&self, row: &Row, text: &str) -> Result<Assignment, SpecError> {
        let Some((target, value)) = text.split_once('=') else {
            return Err(SpecError::at(row.span_of(text), "expected a change").help(
                "write `size += 1`, `live -= x` or `last = x`, with commas between several",
            ));
        };
        let (name, sign) = match (target.strip_suffix('+'), target.strip_suffix(['-', '−'])) {
            (Some(name), _) => (name.trim(), Sign::Gains),
            (_, Some(name)) => (name.trim(), Sign::Loses),
            _ => (target.trim(), Sign::Becomes),
        };
        let states = &self.model.states;
        let state = states
            .iter()
            .position(|state| state.name == name)
            .ok_or_else(|| {
                SpecError::at(row.span_of(name), format!("no `let` declares `{name}`")).suggest(
                    name,
                    states.iter().map(|it| it.name.as_str()),
                    format!("write `let {name} = 0` or `let {name} = {{}}` above"),
                )
            })?;
        let (value, is_set) = (value.trim(), states[state].kind != StateKind::Number);
        let is_emptied = kind_of(value) != StateKind::Number;
        if is_emptied != (is_set && sign == Sign::Becomes) {
            let kind = if is_set { "a set" } else { "a number" };
            return Err(SpecError::at(
                row.span_of(text),
                format!("`{name}` is {kind}, so it cannot change like this"),
            )
            .help(
                "a number takes `+= 1`, `-= 1` and `= 0`; a set takes `+= x`, `-= x` and `= {}`",
            ));
        }
        let scope = Scope::new(&self.model, self.constants);
        let value = (!is_emptied).then(|| syntax::parse_term(value, row.span_of(value), &scope));
        Ok(Assignment {
            state: StateId(state),
            sign,
            value: value.transpose()?,
        })
    }
}
