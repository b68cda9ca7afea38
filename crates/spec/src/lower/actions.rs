//! Lowers what the layout itself says: the conditions of `if` and `when`, and the changes of `then`.

use super::conditions::split;
use super::{Lowering, Scope};
use crate::syntax::{Condition, Term};
use crate::{
    Action, Assignment, Change, Constants, Demand, Effect, Expr, Kind, Model, Op, Relation, Rule,
    SeriesId, Sign, Span, SpecError, StateKind, StateTest, Test, VarId,
};

/// Completes the model, and returns the rules that its layout makes.
pub(crate) fn lower_actions(
    model: &mut Model,
    constants: &Constants,
) -> Result<Vec<Rule>, SpecError> {
    let mut rules = Vec::new();
    for place in 0..model.actions.len() {
        for assignment in model.actions[place].then.clone() {
            let chosen = &in_sight(model, place);
            let change = Scope {
                chosen,
                ..Scope::new(model, constants)
            }
            .change(place, &assignment)?;
            model.actions[place].changes.push(change);
        }
    }
    for place in 0..model.actions.len() {
        let Some(condition) = &model.actions[place].when else {
            continue;
        };
        let (chosen, action) = (&in_sight(model, place), &model.actions[place]);
        let scope = Scope {
            chosen,
            ..Scope::new(model, constants)
        };
        let Some(choice) = action.choice else {
            for part in split(condition) {
                rules.push(scope.precondition(place, &part)?);
            }
            continue;
        };
        let test = scope.branching(place, condition)?;
        let decided = Test::Compare(
            Expr::Value(choice),
            Relation::Equal,
            test.clone().indicator(),
        );
        rules.push(rule_at(
            action,
            action.series,
            Demand::Test(decided),
            action.span,
            action.text.clone(),
        ));
        model.variables[choice.0].condition = Some(test);
    }
    let scope = Scope::new(model, constants);
    rules.extend(scope.sentinel_rules()?);
    rules.extend(scope.spelling_rules()?);
    Ok(rules)
}

pub(super) fn rule_at(
    action: &Action,
    series: SeriesId,
    demand: Demand,
    span: Span,
    text: String,
) -> Rule {
    let guards = action.presence.iter().flat_map(|it| it.tests()).collect();
    Rule {
        series,
        guards,
        demand,
        span,
        text,
    }
}

/// The variables that names stand for at an action: its own, and then the latest.
fn in_sight(model: &Model, action: usize) -> Vec<VarId> {
    let action = &model.actions[action];
    let holders = action
        .variables
        .iter()
        .copied()
        .chain((0..action.known).rev().map(VarId));
    let characters = |length| {
        model
            .ids()
            .find(|&var| model.var(var).kind == Kind::Character { length })
    };
    let named = holders.map(|var| characters(var).unwrap_or(var));
    named
        .filter(|&var| model.var(var).kind != Kind::Unused)
        .collect()
}

impl<'a> Scope<'a> {
    /// Where nothing else repeats, `i` is the position of the action's own block.
    fn lowering_at(&self, action: usize, terms: &[&Term]) -> Result<Lowering<'a>, SpecError> {
        let (mut position, home) = (self.position(terms)?, self.model.actions[action].series);
        if !position.is_index && position.series.is_none_or(|series| series < home) {
            position.series = Some(home).filter(|&home| home != SeriesId::ROOT);
        }
        Ok(Lowering::new(*self, position))
    }

    /// The series in which `expr` has its values at an action: the action's, or that of an array on its line.
    fn series_at(
        &self,
        place: usize,
        lowering: &Lowering,
        expr: &Expr,
        span: Span,
    ) -> Result<SeriesId, SpecError> {
        let (model, action) = (self.model, &self.model.actions[place]);
        if let Some(state) = self.out_of_sight(&expr.states(), place) {
            return Err(self.no_value_yet(state, action, span));
        }
        let inner = model.home(expr);
        let is_on_line = action.variables.iter().any(|&var| {
            model.encloses(model.var(var).series, inner) && model.var(var).series != action.series
        });
        let series = if is_on_line { inner } else { action.series };
        let is_known = expr.variables().iter().all(|var| var.0 < action.known);
        if !is_known
            || !lowering.cell_guards.is_empty()
            || !self.is_readable(expr, series, action.presence.as_ref(), span)?
        {
            return Err(SpecError::at(span, "this has no single value here")
                .help("it may use the values of its line, and earlier ones of its block and the blocks round it"));
        }
        Ok(series)
    }

    fn precondition(&self, place: usize, condition: &Condition) -> Result<Rule, SpecError> {
        let (action, span) = (&self.model.actions[place], super::logic::span_of(condition));
        let mut lowering = self.lowering_at(place, &condition.terms())?;
        let test = lowering.whole_condition(condition)?;
        let whole = test.clone().indicator();
        let series = self.series_at(place, &lowering, &whole, span)?;
        let demand = match whole.states().is_empty() {
            true => Demand::Test(test),
            false => Demand::State(StateTest {
                test,
                action: place,
                is_after: false,
            }),
        };
        Ok(rule_at(
            action,
            series,
            demand,
            span,
            format!("{} when {condition}", action.text),
        ))
    }

    fn branching(&self, place: usize, condition: &Condition) -> Result<Test, SpecError> {
        let action = &self.model.actions[place];
        let mut lowering = self.lowering_at(place, &condition.terms())?;
        let test = lowering.whole_condition(condition)?;
        let whole = test.clone().indicator();
        self.refuse_state(&whole, action.span, "an `if` of the layout")?;
        self.series_at(place, &lowering, &whole, action.span)?;
        let has_element = condition
            .all_terms()
            .iter()
            .any(|term| term.name().is_some() && !term.arguments().is_empty());
        if has_element || self.is_unfinished(&whole, action.series) {
            return Err(SpecError::at(
                action.span,
                "this may have no value when the `if` is reached",
            )
            .help("test single values, whole strings, `i`, and totals of what has been read"));
        }
        Ok(test)
    }

    fn change(&self, place: usize, assignment: &Assignment) -> Result<Change, SpecError> {
        let (action, state) = (&self.model.actions[place], assignment.state);
        if self.out_of_sight(&[state], place).is_some() {
            return Err(self.no_value_yet(state, action, action.span));
        }
        let mut change = Change {
            state,
            series: action.series,
            effect: Effect::Clear,
        };
        let Some(value) = &assignment.value else {
            return Ok(change);
        };
        let mut lowering = self.lowering_at(place, &[value])?;
        change.effect = match (self.model.states[state.0].kind, assignment.sign) {
            (StateKind::Number, Sign::Becomes) => Effect::Become(lowering.integer(value)?),
            (StateKind::Number, Sign::Gains) => Effect::Add(lowering.integer(value)?),
            (StateKind::Number, Sign::Loses) => {
                Effect::Add(Expr::Const(0).with(Op::Subtract, lowering.integer(value)?))
            }
            (_, Sign::Loses) => Effect::Remove(lowering.keys(state, value)?),
            _ => Effect::Insert(lowering.keys(state, value)?),
        };
        let all = change
            .reads()
            .into_iter()
            .fold(Expr::Const(0), |all, read| all.with(Op::Add, read));
        if self.model.states[state.0].action == place && all.states().contains(&state) {
            return Err(self.no_value_yet(state, action, value.span));
        }
        change.series = self.series_at(place, &lowering, &all, value.span)?;
        Ok(change)
    }
}
