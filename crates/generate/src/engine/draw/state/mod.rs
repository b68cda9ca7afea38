//! Goes through a drawn input line by line, and changes the lines that its `let`s do not allow.
//!
//! A line keeps its kind if other values will do, and else becomes another line of its `one of`. What
//! such a change means for arrays and totals is left to a new drawing that follows the edited input.

mod values;

use std::collections::VecDeque;

use cairn_spec::{Broken, Expr, Input, Item, Kind, Line, Node, StateRules, Undo, VarId};

use super::{Drawer, Failure, PartialInput};
use crate::engine::plan::{Plan, Step, state_suspect};
use crate::random::Random;
use crate::recipe::Recipe;

/// Editing lines and drawing again can undo each other.
const ROUNDS: usize = 6;
const TRIES_PER_LINE: usize = 24;

/// The keys that a set was given, some of which have left it, and those that were taken out.
#[derive(Clone, Default)]
struct History {
    added: VecDeque<Vec<i64>>,
    removed: Vec<Vec<i64>>,
}

/// Which member a line names when it must name one.
#[derive(Clone, Copy)]
enum Favourite {
    Any,
    Newest,
    Oldest,
}

struct Pass<'a, 'b> {
    partial: &'a mut PartialInput<'b>,
    plan: &'b Plan,
    recipe: &'b Recipe,
    random: &'a mut Random,
    rules: &'a StateRules<'b>,
    /// The input before the pass.
    drafted: Input,
    /// The strings that are stored anew as the pass reaches them, since they may change their lengths.
    strings: Vec<VarId>,
    histories: Vec<History>,
    favourite: Favourite,
    /// Tries for each kind of line before the next gets its turn. Few keep small values small.
    patience: usize,
    /// Values are to stay simple, as for shrinking.
    is_mending: bool,
    /// For each variable, where the search for a value that a set lacks goes on; and how many steps are left to all.
    cursors: Vec<i64>,
    steps_left: usize,
    /// The variable to blame for the last line that did not hold.
    suspect: Option<VarId>,
}

impl Drawer<'_> {
    pub(super) fn follow_state(&mut self) -> Result<(), Failure> {
        let model = self.spec.model();
        if model.states.is_empty() {
            return Ok(());
        }
        let rules = StateRules::new(model, self.spec.rules());
        let is_concerned = |line: &Line| rules.concern(model, line.action);
        let concerned = model
            .all_nodes()
            .into_iter()
            .map(Node::lines)
            .filter(|lines| lines.iter().any(is_concerned));
        let mut strings: Vec<VarId> = concerned
            .flatten()
            .flat_map(singles)
            .filter(|&var| model.holder(var) != var)
            .collect();
        strings.sort();
        strings.dedup();
        for _ in 0..ROUNDS {
            let mut pass = Pass {
                drafted: self.partial.input.clone(),
                steps_left: 20 * self.partial.input.size() + 1_000,
                partial: &mut self.partial,
                plan: self.plan,
                recipe: self.recipe,
                favourite: self.random.pick(&[
                    Favourite::Any,
                    Favourite::Any,
                    Favourite::Newest,
                    Favourite::Oldest,
                ]),
                patience: self.random.pick(&[3, TRIES_PER_LINE, TRIES_PER_LINE]),
                random: self.random,
                rules: &rules,
                strings: strings.clone(),
                histories: vec![History::default(); model.states.len()],
                is_mending: self.edited.is_some(),
                cursors: vec![i64::MIN; model.variables.len()],
                suspect: model.ids().next(),
            };
            if pass.whole_input().is_none() {
                // An input without values has nothing to change, and fails its check.
                return pass.suspect.map_or(Ok(()), |var| Err(Failure::Stuck(var)));
            }
            if pass.drafted == pass.partial.input {
                break;
            }
            let mut again = Drawer::new(self.spec, self.plan, self.recipe, self.random)
                .following(&self.partial.input);
            again.columns()?;
            let input = again.partial.input;
            let is_settled = input == self.partial.input;
            self.partial.input = input;
            if is_settled {
                break;
            }
        }
        Ok(())
    }
}

/// The values on a line that are no arrays.
fn singles(line: &Line) -> impl Iterator<Item = VarId> + '_ {
    line.items.iter().filter_map(|item| match item {
        Item::Token(var) => Some(*var),
        _ => None,
    })
}

impl<'b> Pass<'_, 'b> {
    fn whole_input(&mut self) -> Option<()> {
        self.partial.place = cairn_spec::Place::new(&self.partial.input);
        for &var in &self.strings {
            self.partial.input.clear_runs(self.plan.step(var).series);
            self.partial.input.stored_mut(var).clear();
        }
        self.nodes(&self.partial.model.nodes)?;
        for var in self.strings.clone() {
            self.keep_strings(var, self.drafted.run_count(self.plan.step(var).series));
        }
        Some(())
    }

    /// Stores the drafts of those of the first `count` strings that are not there yet.
    fn keep_strings(&mut self, var: VarId, count: usize) {
        let (series, input) = (self.plan.step(var).series, &mut self.partial.input);
        for at in input.run_count(series)..count {
            let codes = self.drafted.string(var, at).unwrap_or_default();
            input.push_run(series, codes.len());
            input.stored_mut(var).extend(codes);
        }
    }

    /// The current repetition of the series in which a variable, or a string as a whole, has one value.
    fn here(&self, var: VarId) -> usize {
        let model = self.partial.model;
        self.partial.place.at(model.var(model.holder(var)).series)
    }

    fn nodes(&mut self, nodes: &'b [Node]) -> Option<()> {
        for node in nodes {
            for var in node.lines().iter().flat_map(singles) {
                if self.strings.contains(&var) {
                    self.keep_strings(var, self.here(var) + 1);
                }
            }
            match node {
                Node::Let(action) => self.perform(*action).ok()?,
                Node::Line(line) => self.line(line, 2 * TRIES_PER_LINE)?,
                Node::OneOf { choice, lines } => self.one_of(self.plan.step(*choice), lines)?,
                Node::If { choice, branches } => {
                    let condition = self.partial.model.var(*choice).condition.as_slice();
                    let drafted = self.partial.input.value(*choice, self.here(*choice))? == 1;
                    // A branch that a changed value leads to has no values until the next drawing.
                    if self.partial.place.passes(&self.partial.input, condition) == drafted {
                        self.nodes(&branches[usize::from(drafted)])?;
                    }
                }
                Node::Repeat { series, body, .. } => {
                    let parent = self.partial.place.at(self.partial.model.parent(*series));
                    for at in self.partial.input.run(*series, parent) {
                        self.partial.place.step(*series, at);
                        self.nodes(body)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Changes the state only if all rules hold.
    fn perform(&mut self, action: usize) -> Result<(), Broken<'b>> {
        let (
            PartialInput {
                model,
                input,
                place,
                ..
            },
            mut log,
        ) = (&mut *self.partial, Vec::new());
        if let Err(broken) = self.rules.perform(model, action, input, place, &mut log) {
            place.undo(&mut log);
            self.suspect = state_suspect(model, broken.0);
            return Err(broken);
        }
        for change in log {
            match change {
                Undo::Whole(state, _) => self.histories[state.0] = History::default(),
                Undo::Member(state, key, true) => self.histories[state.0].added.push_back(key),
                Undo::Member(state, key, false) => self.histories[state.0].removed.push(key),
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &Line, tries: usize) -> Option<()> {
        for attempt in 0..tries {
            let Err(broken) = self.perform(line.action) else {
                return Some(());
            };
            self.change_values(line, broken, attempt)?;
            self.settle(line)?;
        }
        self.perform(line.action).ok()
    }

    fn one_of(&mut self, choice: &Step, lines: &[Line]) -> Option<()> {
        let at = self.here(choice.var);
        let drafted = self.partial.input.value(choice.var, at)? as usize;
        if self.line(&lines[drafted], self.patience).is_some() {
            return Some(());
        }
        let mut others: Vec<usize> = (0..lines.len()).filter(|&kind| kind != drafted).collect();
        self.random.shuffle(&mut others);
        let mut current = drafted;
        for kind in others.into_iter().chain([drafted]) {
            self.partial.input.stored_mut(choice.var)[at] = kind as i64;
            let is_allowed = self
                .partial
                .window(choice, at)
                .is_some_and(|window| choice.lattice.interval(window).contains(kind as i128))
                && choice.stored(choice.rank(kind as i64)) == kind as i64
                && self.partial.accepts(choice, at);
            if !is_allowed {
                continue;
            }
            let old = &lines[std::mem::replace(&mut current, kind)];
            if self
                .replace(old, &lines[kind])
                .and_then(|()| self.line(&lines[kind], TRIES_PER_LINE))
                .is_some()
            {
                return Some(());
            }
        }
        None
    }

    /// Drops the values that only the old line has, and draws those that only the new one has.
    fn replace(&mut self, old: &Line, new: &Line) -> Option<()> {
        let model = self.partial.model;
        for var in singles(old).filter(|&var| singles(new).all(|other| other != var)) {
            let at = self.here(var);
            match model.var(var).kind {
                Kind::Character { .. } => _ = self.partial.put_string(self.plan.step(var), at, &[]),
                _ => self.partial.input.stored_mut(var)[at] = 0,
            }
        }
        let counts = model.actions[new.action]
            .variables
            .iter()
            .copied()
            .filter(|&var| model.var(var).is_count);
        let mut fresh: Vec<VarId> = singles(new)
            .chain(counts)
            .filter(|&var| singles(old).all(|other| other != var))
            .collect();
        fresh.sort_by_key(|&var| self.plan.place(var));
        for var in fresh {
            self.redraw(var, 0)?;
        }
        self.settle(new)
    }

    /// Moves the numbers of a line to what the rules that read no state allow.
    fn settle(&mut self, line: &Line) -> Option<()> {
        let model = self.partial.model;
        let mut numbers: Vec<VarId> = singles(line)
            .filter(|&var| model.holder(var) == var)
            .collect();
        numbers.sort_by_key(|&var| self.plan.place(var));
        for var in numbers {
            let (step, at) = (self.plan.step(var), self.here(var));
            let window = self.window(step)?;
            let rank = self
                .partial
                .place
                .eval(&self.partial.input, &Expr::Value(var))
                .map(|value| step.lattice.rank(value))?;
            self.partial.set(step, at, window.clamp_rank(rank));
            if !self.partial.accepts(step, at) {
                self.redraw(var, 0)?;
            }
        }
        Some(())
    }
}
