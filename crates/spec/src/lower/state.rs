//! Lowers the names of `let`, and finds the lines at which a constraint that reads them applies.

use super::{Lowering, Operand, Scope};
use crate::syntax::{Term, TermKind};
use crate::{
    Action, Demand, Effect, Expr, Key, Relation, Rule, Span, SpecError, StateId, StateKind,
    StateTest, Test,
};

impl Lowering<'_> {
    fn state(&self, term: &Term) -> Result<Option<StateId>, SpecError> {
        let state = term.name().and_then(|name| self.scope.state_named(name));
        match state {
            Some(_) if self.is_in_total => Err(SpecError::at(
                term.span,
                format!("`{term}` changes from line to line, so a total cannot read it"),
            )
            .help("keep the total in a `let` of its own")),
            Some(_) if !matches!(term.kind, TermKind::Name(_)) => {
                Err(SpecError::at(term.span, "a `let` has no positions"))
            }
            state => Ok(state),
        }
    }

    /// The number that a term names, or with `is_size` the size of its set. `None` if it names no `let`.
    pub(crate) fn held(&self, term: &Term, is_size: bool) -> Result<Option<Expr>, SpecError> {
        let state = self.state(term)?;
        match (state, self.scope.set_named(term)) {
            (Some(_), Some(_)) if !is_size => Err(SpecError::at(
                term.span,
                format!("`{term}` is a set, but a number is needed here"),
            )
            .help(format!(
                "write `len({term})` for its size, or `x in {term}`"
            ))),
            (Some(_), None) if is_size => Err(not_a_set(term)),
            _ => Ok(state.map(Expr::Held)),
        }
    }

    /// `None` if the list is no `let`.
    pub(super) fn membership(
        &mut self,
        item: &Term,
        set: &Term,
    ) -> Result<Option<Test>, SpecError> {
        if self.state(set)?.is_none() {
            return Ok(None);
        }
        let state = self.scope.set_named(set).ok_or_else(|| not_a_set(set))?;
        let count = Expr::Has(state, self.keys(state, item)?);
        Ok(Some(Test::Compare(
            count,
            Relation::AtLeast,
            Expr::Const(1),
        )))
    }

    /// All members of a set must be alike, or none would ever be found.
    pub(super) fn keys(&mut self, set: StateId, member: &Term) -> Result<Vec<Key>, SpecError> {
        let mut keys = Vec::new();
        for part in member.tuple() {
            keys.push(match self.operand(part)? {
                Operand::String(var) => Key::Text(var),
                Operand::Number(number) if number.places == 0 => Key::Number(number.expr),
                _ => return Err(SpecError::at(part.span, "a set holds integers, strings, or tuples of them")
                    .help("for a string from a few fixed ones, write `s matches \"red|green\"` instead of a list")),
            });
        }
        let form =
            |keys: &[Key]| Vec::from_iter(keys.iter().map(|key| matches!(key, Key::Text(_))));
        for action in &self.scope.model.actions {
            for change in action.changes.iter().filter(|change| change.state == set) {
                if let Effect::Insert(known) | Effect::Remove(known) = &change.effect
                    && form(known) != form(&keys)
                {
                    return Err(SpecError::at(
                        member.span,
                        format!("`{member}` is not like the other members of this set"),
                    )
                    .label(action.span, "this line gives it others"));
                }
            }
        }
        Ok(keys)
    }
}

fn not_a_set(term: &Term) -> SpecError {
    SpecError::at(term.span, format!("`{term}` is a number, not a set"))
        .help(format!("declare a set as `let {term} = {{}}`"))
}

impl Scope<'_> {
    pub(crate) fn set_named(&self, term: &Term) -> Option<StateId> {
        let state = self.state_named(term.name()?)?;
        (self.model.states[state.0].kind != StateKind::Number).then_some(state)
    }

    /// The form of the input must be known before its lines are gone through.
    pub(super) fn refuse_state(
        &self,
        expr: &Expr,
        span: Span,
        what: &str,
    ) -> Result<(), SpecError> {
        match expr.states().first() {
            Some(state) => Err(SpecError::at(
                span,
                format!(
                    "{what} cannot depend on `{}`, which a `let` declares",
                    self.model.states[state.0].name
                ),
            )
            .help("use values of the input here; `when` makes a line depend on a `let`")),
            None => Ok(()),
        }
    }

    /// The first of these whose `let` does not come before the action, in its block or one round it.
    pub(super) fn out_of_sight(&self, states: &[StateId], action: usize) -> Option<StateId> {
        let actions = &self.model.actions;
        states.iter().copied().find(|state| {
            let start = self.model.states[state.0].action;
            start > action || !actions[action].block.starts_with(&actions[start].block)
        })
    }

    pub(super) fn no_value_yet(&self, state: StateId, action: &Action, span: Span) -> SpecError {
        let state = &self.model.states[state.0];
        SpecError::at(
            span,
            format!("`{}` has no value at `{}`", state.name, action.text),
        )
        .label(state.span, "declared here")
        .help("put the `let` before that line, in its block or in one round it")
    }

    /// A rule that reads state holds before each line of its last value. If its values stand outside
    /// the changes, it holds after each change.
    pub(super) fn placed_in_time(&self, rule: Rule) -> Result<Vec<Rule>, SpecError> {
        let (model, whole) = (self.model, rule.with_guards().indicator());
        let states = whole.states();
        let (Some(test), Some(latest)) = (rule.test(), states.last()) else {
            return Ok(vec![rule]);
        };
        let changing = |action: &usize| {
            model.actions[*action]
                .changes
                .iter()
                .any(|change| states.contains(&change.state))
        };
        let changing: Vec<usize> = (0..model.actions.len()).filter(changing).collect();
        let is_start = |action: &usize| model.states.iter().any(|state| state.action == *action);
        let written = whole.variables().into_iter().map(|var| model.holder(var));
        let last = written
            .filter(|&var| !model.var(var).name.is_empty() && model.var(var).found.is_none())
            .max();
        let declaring = |action: &usize| {
            last.is_some_and(|last| model.actions[*action].variables.contains(&last))
        };
        let declaring: Vec<usize> = (0..model.actions.len()).filter(declaring).collect();
        let start = &model.actions[model.states[latest.0].action];
        let is_after = model.encloses(rule.series, start.series)
            && changing
                .iter()
                .filter(|it| !is_start(it))
                .all(|change| declaring.iter().all(|line| line < change));
        let mut rules = Vec::new();
        for &place in if is_after { &changing } else { &declaring } {
            let action = &model.actions[place];
            match self.out_of_sight(&states, place) {
                None => {}
                Some(_) if is_after => continue,
                Some(state) => return Err(self.no_value_yet(state, action, rule.span)),
            }
            let series = rule.series.max(action.series);
            if !model.encloses(rule.series.min(action.series), series) {
                return Err(SpecError::at(
                    rule.span,
                    "these values repeat apart from each other, so they cannot be paired",
                ));
            }
            let (varying, guards): (Vec<_>, Vec<_>) = rule
                .guards
                .iter()
                .cloned()
                .partition(|guard| guard.contains(|it| it.state().is_some()));
            let test = match varying.is_empty() {
                true => test.clone(),
                false => Test::Any(vec![Test::all(varying).negated(), test.clone()]),
            };
            rules.push(Rule {
                series,
                guards: action
                    .presence
                    .iter()
                    .flat_map(|it| it.tests())
                    .chain(guards)
                    .collect(),
                demand: Demand::State(StateTest {
                    test,
                    action: place,
                    is_after,
                }),
                ..rule.clone()
            });
        }
        if rules.is_empty() {
            return Err(SpecError::at(
                rule.span,
                "there is no line at which all of these have a value",
            ));
        }
        // What must hold from the start can be solved like any other rule.
        if let (true, [_], [change]) = (
            is_after && start.presence.is_none() && rule.guards.is_empty(),
            &states[..],
            &start.changes[..],
        ) {
            let first = test.rewrite(&mut |part| {
                part.state()
                    .map(|_| change.reads().pop().unwrap_or(Expr::Const(0)))
            });
            if !first.contains(|part| part.state().is_some()) {
                let text = format!("{} at `{}`", rule.text, start.text).replace('`', "");
                rules.push(Rule {
                    series: start.series,
                    demand: Demand::Test(first),
                    text,
                    ..rule
                });
            }
        }
        Ok(rules)
    }
}
