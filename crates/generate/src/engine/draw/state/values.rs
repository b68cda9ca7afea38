//! Chooses other values for a line whose rule about state does not hold.

use cairn_spec::{Broken, Effect, Expr, Key, Line, StateId, Test, VarId};

use super::{Favourite, Pass};
use crate::engine::plan::Step;
use crate::lattice::Window;

/// Draws of one value, for the rules that read no state.
const TRIES: usize = 16;
/// So many attempts keep to the band that the recipe asks for.
const IN_BAND: usize = 3;
/// After so many attempts at random, the values are gone through in order.
const AT_RANDOM: usize = 8;

/// The parts of a tuple's spelling; see [`cairn_spec::Place::spell`].
fn parts<'k>(keys: &[Key], mut spelling: &'k [i64]) -> Vec<&'k [i64]> {
    let part = |key: &Key| {
        let (length, gap) = match key {
            Key::Number(_) | Key::Pair(_) => (2, 0),
            Key::Text(_) => (spelling.iter().take_while(|&&code| code != 0).count(), 1),
        };
        let (part, rest) = spelling.split_at(length);
        spelling = &rest[gap..];
        part
    };
    keys.iter().map(part).collect()
}

impl Pass<'_, '_> {
    /// `None` if no value of the line can help.
    pub(super) fn change_values(
        &mut self,
        line: &Line,
        (rule, state, at): Broken,
        attempt: usize,
    ) -> Option<()> {
        let model = self.partial.model;
        let action = &model.actions[line.action];
        self.partial
            .place
            .seek(&self.partial.input, rule.series, at);
        let mut test = state.test.clone();
        // What must hold after a change of a number is a condition on the values that make it.
        for change in action
            .changes
            .iter()
            .rev()
            .filter(|it| state.is_after && it.series == action.series)
        {
            let held = Expr::Held(change.state);
            let new = match &change.effect {
                Effect::Become(value) => value.clone(),
                Effect::Add(step) => held.clone().with(cairn_spec::Op::Add, step.clone()),
                _ => continue,
            };
            test = test.rewrite(&mut |part| (*part == held).then(|| new.clone()));
        }
        let is_own = |var: &VarId| {
            let holder = model.holder(*var);
            action.variables.contains(&holder)
                && model.encloses(model.var(holder).series, rule.series)
                && (holder == *var || self.strings.contains(var))
        };
        let own: Vec<VarId> = test.variables().into_iter().filter(is_own).collect();
        let mut lookups = Vec::new();
        test.walk(&mut |part| {
            if let Expr::Has(set, keys) = part {
                let movable: Vec<VarId> = part
                    .variables()
                    .into_iter()
                    .filter(|var| own.contains(var))
                    .collect();
                lookups.extend((!movable.is_empty()).then(|| (*set, keys.clone(), movable)));
            }
            true
        });
        if !lookups.is_empty() && (test.atoms().len() == 1 || !self.random.one_in(4)) {
            let (set, keys, movable) = lookups.swap_remove(self.random.index(lookups.len()));
            return match self.has(set, &keys) {
                true => self.leave_set(set, &keys, &movable, attempt),
                false => {
                    let member = self.member(set, attempt)?;
                    self.name_member(&keys, &movable, &member)
                }
            };
        }
        let start = self.random.index(own.len().max(1));
        own[start..]
            .iter()
            .chain(&own[..start])
            .find_map(|&var| self.solve_for(var, &test, attempt))
    }

    fn has(&mut self, set: StateId, keys: &[Key]) -> bool {
        let spelling = self.partial.place.spelling(&self.partial.input, keys);
        spelling.is_some_and(|key| self.partial.place.state[set.0].members.contains_key(&key))
    }

    fn member(&mut self, set: StateId, attempt: usize) -> Option<Vec<i64>> {
        let added = &mut self.histories[set.0].added;
        loop {
            let last = added.len().checked_sub(1)?;
            let (place, is_ordered) = match self.favourite {
                Favourite::Newest if attempt == 0 => (last, true),
                Favourite::Oldest if attempt == 0 => (0, true),
                _ => (self.random.index(last + 1), false),
            };
            if self.partial.place.state[set.0]
                .members
                .contains_key(&added[place])
            {
                return Some(added[place].clone());
            }
            _ = if is_ordered {
                added.remove(place)
            } else {
                added.swap_remove_back(place)
            };
        }
    }

    /// Gives each part of the tuple to a variable of its key, as far as it has one of its own.
    fn name_member(&mut self, keys: &[Key], movable: &[VarId], spelling: &[i64]) -> Option<()> {
        let mut free = movable.to_vec();
        self.random.shuffle(&mut free);
        for (key, part) in keys.iter().zip(parts(keys, spelling)) {
            let Some(place) = free.iter().position(|&var| key.as_expr().mentions(var)) else {
                continue;
            };
            let var = free.remove(place);
            let (step, at) = (self.plan.step(var), self.here(var));
            match key {
                Key::Text(_) => _ = self.partial.put_string(step, at, part)?,
                Key::Pair(_) => return None,
                Key::Number(_) if self.strings.contains(&var) => self.redraw(var, 1)?,
                Key::Number(expr) => {
                    let mut value = i128::from(part[0] as u64) | i128::from(part[1]) << 64;
                    if let Some(shift) =
                        crate::engine::plan::linear::offset(expr, &Expr::Value(var))
                    {
                        value -= shift;
                    }
                    self.partial.set(
                        step,
                        at,
                        step.lattice
                            .window(step.range)?
                            .clamp_rank(step.lattice.rank(value)),
                    );
                }
            }
        }
        Some(())
    }

    fn leave_set(
        &mut self,
        set: StateId,
        keys: &[Key],
        movable: &[VarId],
        attempt: usize,
    ) -> Option<()> {
        // What was in the set before is both a good test and, in a crowded set, the quickest find.
        let removed = &mut self.histories[set.0].removed;
        if !removed.is_empty() && (attempt % 2 == 1 || self.random.one_in(4)) {
            let key = removed.swap_remove(self.random.index(removed.len()));
            return self.name_member(keys, movable, &key);
        }
        let var = movable[movable.len() - 1];
        if self.strings.contains(&var)
            || (attempt < AT_RANDOM && !self.is_mending)
            || attempt % 2 == 1
        {
            return movable
                .iter()
                .try_for_each(|&var| self.redraw(var, attempt));
        }
        let (step, at) = (self.plan.step(var), self.here(var));
        let window = self.window(step)?;
        let is_full = keys.len() == 1
            && self.partial.place.state[set.0].members.len() as u64 > window.width();
        let start = if self.is_mending {
            step.lattice.rank(0).max(self.cursors[var.0])
        } else {
            self.cursors[var.0]
        };
        let mut rank = window.clamp_rank(start);
        for _ in 0..=if is_full { 0 } else { window.width() } {
            self.steps_left = self.steps_left.checked_sub(1)?;
            self.partial.set(step, at, rank);
            self.cursors[var.0] = rank;
            if !self.has(set, keys) && self.partial.accepts(step, at) {
                return Some(());
            }
            rank = if rank < window.greatest {
                rank + 1
            } else {
                window.least
            };
        }
        (movable.len() > 1 || (is_full && attempt < AT_RANDOM + 4)).then_some(())
    }

    /// Draws a number from the part of its range that the test leaves, at times from its very end.
    fn solve_for(&mut self, var: VarId, test: &Test, attempt: usize) -> Option<()> {
        if self.strings.contains(&var) {
            return self.redraw(var, attempt);
        }
        let (step, at) = (self.plan.step(var), self.here(var));
        let (all, old) = (self.window(step)?, self.partial.rank(step, at));
        let left = self
            .partial
            .cut(var, std::slice::from_ref(test), step.lattice.interval(all))?;
        let window = step.lattice.window(left)?;
        let rank = match self.random.up_to(3) {
            _ if self.is_mending && attempt == 0 => window.clamp_rank(old),
            0 => window.clamp_rank(old),
            _ => self.any_rank(step, window, attempt),
        };
        self.partial.set(step, at, rank);
        Some(())
    }

    pub(super) fn window(&mut self, step: &Step) -> Option<Window> {
        let window = self.partial.window(step, self.here(step.var))?;
        self.partial.chained(step, window)
    }

    fn any_rank(&mut self, step: &Step, mut window: Window, attempt: usize) -> i64 {
        if attempt < IN_BAND {
            let band = if self.is_mending {
                crate::style::Band::small(2)
            } else {
                self.recipe.style(step.var).band
            };
            window = band.within(window, &step.lattice);
        }
        self.random.between(window.least, window.greatest)
    }

    /// Draws a number or a string anew, by the rules that read no state.
    pub(super) fn redraw(&mut self, var: VarId, attempt: usize) -> Option<()> {
        let (step, at) = (self.plan.step(var), self.here(var));
        if self.strings.contains(&var) {
            for attempt in attempt..attempt + TRIES {
                let codes = self.any_string(step, attempt)?;
                if self.partial.put_string(step, at, &codes)? {
                    break;
                }
            }
            // The next drawing fits it to a pattern that chance has missed.
            return Some(());
        }
        let window = self.window(step)?;
        (attempt..attempt + TRIES).find_map(|attempt| {
            let rank = self.any_rank(step, window, attempt);
            self.partial.set(step, at, rank);
            self.partial.accepts(step, at).then_some(())
        })
    }

    /// A string of the list that it comes from; or another line's draft, which later attempts change more.
    fn any_string(&mut self, step: &Step, attempt: usize) -> Option<Vec<i64>> {
        let model = self.partial.model;
        if let Some(Expr::Find(_, list)) = model
            .position_of(step.var)
            .and_then(|it| model.var(it).found.as_ref())
        {
            let listed = self.partial.input.within(
                list.series,
                list.scope,
                self.partial.place.at(list.scope),
            );
            let at = listed.start + self.random.index(listed.len().max(1));
            return self
                .partial
                .input
                .string(list.term.variable()?, at)
                .map(<[i64]>::to_vec);
        }
        let (length, letters) = (
            self.plan.step(model.holder(step.var)),
            step.lattice.window(step.range)?,
        );
        let donor = self.random.index(self.drafted.run_count(step.series));
        let mut codes = self.drafted.string(step.var, donor)?.to_vec();
        if codes.is_empty() || (attempt >= IN_BAND && self.random.one_in(2)) {
            let window = self.window(length)?;
            codes.resize(
                length.stored(self.any_rank(length, window, attempt)) as usize,
                0,
            );
        }
        let one_in = (codes.len() >> (attempt / 2).min(30)).max(1) as u64;
        for code in &mut codes {
            if *code == 0 || (attempt > 0 && self.random.one_in(one_in)) {
                *code = step.stored(self.any_rank(step, letters, attempt));
            }
        }
        Some(codes)
    }
}
