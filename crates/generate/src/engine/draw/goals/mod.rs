//! Adjusts a variable's values until the sums, counts and xors over them are as required.

mod flip;
mod scale;

use cairn_spec::solve::Interval;
use cairn_spec::{Expr, TotalKind};
use foldhash::HashSet;

use super::partial::PartialInput;
use super::{Drawer, Run, arrange};
use crate::engine::plan::{Goal, Step};
use crate::random::Random;

/// Goals can undo each other, so they are visited again.
const ROUNDS: usize = 4;

/// A goal in one repetition of its scope.
struct Tally<'a> {
    goal: &'a Goal,
    allowed: Interval,
    current: i128,
}

struct Repair<'a, 'b> {
    partial: &'a mut PartialInput<'b>,
    random: &'a mut Random,
    step: &'a Step,
    run: &'a Run,
    tallies: Vec<Tally<'a>>,
    /// The ranks in use, if they must differ.
    used: Option<HashSet<i64>>,
    /// For each tally, its term before the last change.
    terms: Vec<i128>,
}

impl Drawer<'_> {
    /// The goals whose scope is the parent of the current run.
    pub(super) fn meet_goals(&mut self, step: &Step, run: &Run) -> Option<()> {
        let parent = self.partial.model.parent(step.series);
        match self.tallies(step, |goal| goal.total.scope == parent) {
            Some(tallies) => self.repair(step, run, tallies),
            None => Some(()),
        }
    }

    /// The goals that span several runs, such as a count over a whole grid.
    pub(super) fn meet_wider_goals(&mut self, step: &Step) -> Option<()> {
        let parent = self.partial.model.parent(step.series);
        let scopes: Vec<_> = self
            .partial
            .model
            .lineage(parent)
            .map(|series| self.partial.model.parent(series))
            .collect();
        for scope in scopes
            .into_iter()
            .filter(|&scope| step.goals.iter().any(|goal| goal.total.scope == scope))
        {
            for repetition in 0..self.partial.input.repetitions(scope) {
                self.partial
                    .place
                    .seek(&self.partial.input, scope, repetition);
                let Some(tallies) = self.tallies(step, |goal| goal.total.scope == scope) else {
                    continue;
                };
                let span = self.partial.input.within(step.series, scope, repetition);
                let mut all = Run {
                    span,
                    present: Some(Vec::new()),
                    windows: Vec::new(),
                };
                for parent in self.partial.input.within(parent, scope, repetition) {
                    let run = self.run(step, parent)?;
                    all.present
                        .get_or_insert_default()
                        .extend((0..run.len()).map(|slot| run.repetition(slot)));
                    all.windows
                        .extend((0..run.len()).map(|slot| run.window(slot)));
                }
                self.repair(step, &all, tallies)?;
            }
        }
        Some(())
    }

    /// The state of the chosen goals at the current place; `None` if all are met.
    fn tallies<'a>(
        &mut self,
        step: &'a Step,
        is_chosen: impl Fn(&Goal) -> bool,
    ) -> Option<Vec<Tally<'a>>> {
        let mut tallies = Vec::new();
        for goal in step.goals.iter().filter(|goal| is_chosen(goal)) {
            self.partial.place.forget_totals();
            let allowed = self
                .partial
                .bounded(Interval::ALL, &goal.lower, &goal.upper);
            let current = self
                .partial
                .place
                .eval(&self.partial.input, &Expr::Total(goal.total.clone()))
                .unwrap_or(0);
            tallies.push(Tally {
                goal,
                allowed,
                current,
            });
        }
        (!tallies
            .iter()
            .all(|tally| tally.accepts(&mut self.partial, tally.current)))
        .then_some(tallies)
    }

    fn repair<'a>(
        &'a mut self,
        step: &'a Step,
        run: &'a Run,
        tallies: Vec<Tally<'a>>,
    ) -> Option<()> {
        if run.len() == 0 {
            return None;
        }
        let terms = vec![0; tallies.len()];
        let mut repair = Repair {
            partial: &mut self.partial,
            random: self.random,
            step,
            run,
            tallies,
            used: None,
            terms,
        };
        for _ in 0..ROUNDS {
            let first = repair.tallies[0].current;
            for which in 0..repair.tallies.len() {
                repair.meet(which);
            }
            if (0..repair.tallies.len()).all(|which| repair.is_met(which)) {
                return repair.sort_again();
            }
            if matches!(&repair.tallies[..], [only] if only.current == first) {
                break;
            }
        }
        None
    }
}

impl Tally<'_> {
    fn accepts(&self, partial: &mut PartialInput, value: i128) -> bool {
        let total = Expr::Total(self.goal.total.clone());
        self.allowed.contains(value)
            && self.goal.others.iter().all(|test| {
                let test = test.rewrite(&mut |part| (*part == total).then_some(Expr::Const(value)));
                partial.place.test(&partial.input, &test) != Some(false)
            })
    }

    /// Acceptable totals near the current one, the nearest first.
    fn targets(&self, partial: &mut PartialInput) -> Vec<i128> {
        const FARTHEST: i128 = 2_000;
        let nearest = self
            .current
            .min(self.allowed.greatest)
            .max(self.allowed.least);
        let mut around = vec![nearest];
        // For `sum(a) % n = 0`, the next multiples may be far away.
        for test in &self.goal.others {
            test.walk(&mut |part| {
                if let Expr::Binary(cairn_spec::Op::Remainder, _, modulus) = part
                    && let Some(modulus @ 1..) = partial.place.eval(&partial.input, modulus)
                {
                    let below = nearest - nearest.rem_euclid(modulus);
                    around.extend([below, below + modulus]);
                }
                true
            });
        }
        let reach = if self.goal.others.is_empty() {
            0
        } else {
            FARTHEST
        };
        let outward = (1..=reach).flat_map(|distance| [nearest - distance, nearest + distance]);
        around
            .into_iter()
            .chain(outward)
            .filter(|&total| self.accepts(partial, total))
            .take(2)
            .collect()
    }
}

impl Repair<'_, '_> {
    fn is_met(&mut self, which: usize) -> bool {
        self.tallies[which].accepts(self.partial, self.tallies[which].current)
    }

    fn meet(&mut self, which: usize) {
        if self.is_met(which) {
            return;
        }
        let total = &self.tallies[which].goal.total;
        let is_count = total.term.contains(|part| {
            matches!(
                part,
                Expr::Holds(_) | Expr::Binary(cairn_spec::Op::Remainder, ..)
            ) && part.mentions(self.step.var)
        });
        for target in self.tallies[which].targets(self.partial) {
            match total.kind {
                TotalKind::Xor => self.mend_xor(which, target),
                _ if is_count => self.flip(which, target),
                _ => self.scale(which, target),
            }
            if self.is_met(which) {
                return;
            }
        }
    }

    fn rank(&self, slot: usize) -> i64 {
        self.partial.rank(self.step, self.run.repetition(slot))
    }

    /// What a slot adds to a tally.
    fn term(&mut self, which: usize, slot: usize) -> i128 {
        let (PartialInput { input, place, .. }, total) =
            (&mut *self.partial, &self.tallies[which].goal.total);
        place.seek(input, self.step.series, self.run.repetition(slot));
        if place.passes(input, &total.guards) {
            place.eval(input, &total.term).unwrap_or(0)
        } else {
            0
        }
    }

    /// What a slot would add with another rank.
    fn term_at(&mut self, which: usize, slot: usize, rank: i64) -> i128 {
        let (repetition, old) = (self.run.repetition(slot), self.rank(slot));
        self.partial.set(self.step, repetition, rank);
        let term = self.term(which, slot);
        self.partial.set(self.step, repetition, old);
        term
    }

    /// Changes a value, and keeps the tallies up to date.
    fn set(&mut self, slot: usize, rank: i64) {
        for which in 0..self.tallies.len() {
            self.terms[which] = self.term(which, slot);
        }
        self.partial.set(self.step, self.run.repetition(slot), rank);
        for which in 0..self.tallies.len() {
            let (before, after) = (self.terms[which], self.term(which, slot));
            let tally = &mut self.tallies[which];
            tally.current = match tally.goal.total.kind {
                TotalKind::Xor => tally.current ^ before ^ after,
                _ => tally.current.saturating_sub(before).saturating_add(after),
            };
        }
    }

    /// Whether the filters accept a slot, and the next, whose filters may read it.
    fn passes_filters(&mut self, slot: usize) -> bool {
        if self.step.filters.is_empty() && !self.step.is_chained {
            return true;
        }
        (slot..self
            .run
            .len()
            .min(slot + 1 + usize::from(self.step.is_chained)))
            .all(|slot| {
                self.partial.place.seek(
                    &self.partial.input,
                    self.step.series,
                    self.run.repetition(slot),
                );
                self.partial.accepts(self.step, self.run.repetition(slot))
            })
    }

    /// Changes single values, which may have disturbed a sorted run.
    fn sort_again(&mut self) -> Option<()> {
        if let Some(monotone) = self.step.monotone.filter(|_| self.run.present.is_none()) {
            let mut ranks: Vec<i64> = (0..self.run.len()).map(|slot| self.rank(slot)).collect();
            arrange::make_monotone(self.step, self.run, &mut ranks, monotone)?;
            ranks
                .into_iter()
                .enumerate()
                .for_each(|(slot, rank)| self.set(slot, rank));
        }
        (0..self.tallies.len())
            .all(|which| self.is_met(which))
            .then_some(())
    }
}
