//! What `let` declares: numbers and sets that are not in the input, and that its lines change.

use foldhash::HashMap;

use crate::syntax::{Condition, Term};
use crate::{
    Demand, Expr, Input, Key, Model, Place, Presence, Rule, SeriesId, Span, Test, VarId, arithmetic,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateId(pub usize);

#[derive(Clone, Debug)]
pub struct StateVariable {
    pub name: String,
    pub kind: StateKind,
    /// Its `let`.
    pub action: usize,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Number,
    Set,
    Multiset,
}

/// A line, a `let` or an `if`: where it stands, what it needs and what it changes.
#[derive(Clone, Debug)]
pub struct Action {
    /// Without `when` and `then`.
    pub text: String,
    pub span: Span,
    pub series: SeriesId,
    pub presence: Option<Presence>,
    pub(crate) block: Vec<usize>,
    /// How many variables are declared by its end.
    pub(crate) known: usize,
    /// Those on the line; of a string, the length.
    pub variables: Vec<VarId>,
    /// Set for an `if`, whose condition `when` then is.
    pub choice: Option<VarId>,
    pub when: Option<Condition>,
    pub then: Vec<Assignment>,
    /// What `then` is lowered to.
    pub changes: Vec<Change>,
}

/// A change as it was written.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub state: StateId,
    pub sign: Sign,
    /// `None` for the empty set.
    pub value: Option<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Becomes,
    Gains,
    Loses,
}

/// Happens in each repetition of `series` on the line: once, or for each element of an array.
#[derive(Clone, Debug)]
pub struct Change {
    pub state: StateId,
    pub series: SeriesId,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Become(Expr),
    Add(Expr),
    Insert(Vec<Key>),
    Remove(Vec<Key>),
    Clear,
}

/// A test that reads state, just before an action or just after it.
#[derive(Clone, Debug)]
pub struct StateTest {
    pub test: Test,
    pub action: usize,
    pub is_after: bool,
}

/// The value of a number, or the size of a set and how often it has each key.
#[derive(Clone, Debug, Default)]
pub struct Held {
    pub number: i128,
    pub members: HashMap<Vec<i64>, u64>,
}

/// What a change replaced.
pub enum Undo {
    Whole(StateId, Held),
    /// A key, and whether it came or went.
    Member(StateId, Vec<i64>, bool),
}

impl Change {
    /// All that it reads, for finding variables and faults of arithmetic.
    pub fn reads(&self) -> Vec<Expr> {
        match &self.effect {
            Effect::Become(value) | Effect::Add(value) => vec![value.clone()],
            Effect::Insert(keys) | Effect::Remove(keys) => keys.iter().map(Key::as_expr).collect(),
            Effect::Clear => Vec::new(),
        }
    }
}

impl Held {
    fn count(&mut self, key: &[i64], comes: bool) {
        self.number += if comes { 1 } else { -1 };
        match self.members.get_mut(key) {
            None => _ = self.members.insert(key.to_vec(), 1),
            Some(count) if comes => *count += 1,
            Some(1) => _ = self.members.remove(key),
            Some(count) => *count -= 1,
        }
    }
}

/// The rules about state, by the action that each belongs to.
pub struct StateRules<'a>(Vec<Vec<(&'a Rule, &'a StateTest)>>);

/// A rule that does not hold, with the repetition of its series.
pub type Broken<'a> = (&'a Rule, &'a StateTest, usize);

impl<'a> StateRules<'a> {
    pub fn new(model: &Model, rules: &'a [Rule]) -> Self {
        let mut by_action = vec![Vec::new(); model.actions.len()];
        for rule in rules {
            if let Demand::State(test) = &rule.demand {
                by_action[test.action].push((rule, test));
            }
        }
        Self(by_action)
    }

    pub fn concern(&self, model: &Model, action: usize) -> bool {
        !self.0[action].is_empty() || !model.actions[action].changes.is_empty()
    }

    /// Tests the rules of an action and makes its changes. Those that were made are logged, also on failure.
    pub fn perform(
        &self,
        model: &Model,
        action: usize,
        input: &Input,
        place: &mut Place,
        log: &mut Vec<Undo>,
    ) -> Result<(), Broken<'a>> {
        let (rules, action) = (&self.0[action], &model.actions[action]);
        let here = place.at(action.series);
        let test = |place: &mut Place, is_after: bool| {
            for &(rule, state) in rules.iter().filter(|it| it.1.is_after == is_after) {
                for at in input.within(rule.series, action.series, here) {
                    place.seek(input, rule.series, at);
                    if place.passes(input, &rule.guards)
                        && place.test(input, &state.test) == Some(false)
                    {
                        return Err((rule, state, at));
                    }
                }
            }
            Ok(())
        };
        test(place, false)?;
        for change in &action.changes {
            for at in input.within(change.series, action.series, here) {
                place.seek(input, change.series, at);
                log.extend(place.apply(model, change, input));
            }
        }
        test(place, true)
    }
}

impl Place {
    /// One spelling for a tuple of keys.
    pub fn spelling(&mut self, input: &Input, keys: &[Key]) -> Option<Vec<i64>> {
        let mut spelling = Vec::new();
        keys.iter()
            .try_for_each(|key| self.spell(input, key, &mut spelling))?;
        Some(spelling)
    }

    /// `None` if nothing changes.
    fn apply(&mut self, model: &Model, change: &Change, input: &Input) -> Option<Undo> {
        let id = change.state;
        self.state.resize_with(model.states.len(), Held::default);
        let number = match &change.effect {
            Effect::Clear => 0,
            Effect::Become(value) => self.eval(input, value)?,
            Effect::Add(value) => {
                arithmetic::add(self.state[id.0].number, self.eval(input, value)?)
            }
            Effect::Insert(keys) | Effect::Remove(keys) => {
                let (key, comes) = (
                    self.spelling(input, keys)?,
                    matches!(change.effect, Effect::Insert(_)),
                );
                let may_repeat = comes && model.states[id.0].kind == StateKind::Multiset;
                if self.state[id.0].members.contains_key(&key) == comes && !may_repeat {
                    return None;
                }
                self.state[id.0].count(&key, comes);
                return Some(Undo::Member(id, key, comes));
            }
        };
        let new = Held {
            number,
            ..Held::default()
        };
        Some(Undo::Whole(
            id,
            std::mem::replace(&mut self.state[id.0], new),
        ))
    }

    /// Takes back the logged changes, the last first.
    pub fn undo(&mut self, log: &mut Vec<Undo>) {
        while let Some(undo) = log.pop() {
            match undo {
                Undo::Whole(id, old) => self.state[id.0] = old,
                Undo::Member(id, key, came) => self.state[id.0].count(&key, !came),
            }
        }
    }
}
