//! Builds an input column by column, following the plan.
//!
//! Each run of each variable is drafted in its style, made distinct or sorted, moved off forbidden
//! values, and then adjusted until its totals are right.

mod arrange;
mod boundary_values;
mod constructions;
mod dead_ends;
mod draft;
mod edited;
mod filters;
mod folds;
mod goals;
mod graph;
mod grid;
mod lengths;
mod listed;
mod numerals;
mod pairs;
mod partial;
mod plane;
mod prefixes;
mod promised_graph;
mod regions;
mod state;
mod strings;
mod value_set;
mod whole_strings;

use std::ops::Range;

use cairn_spec::{Input, SeriesId, Spec, VarId};

use crate::engine::plan::{Plan, Step};
use crate::lattice::Window;
use crate::random::Random;
use crate::recipe::Recipe;
use crate::style::{Band, Shape, Style};
use edited::Edited;
pub(crate) use partial::PartialInput;
pub(crate) use plane::most_points;
pub(crate) use whole_strings::build_strings;

/// How often one run is drafted before the whole attempt is given up.
const TRIES_PER_RUN: usize = 12;

pub(crate) enum Failure {
    /// No value could be found for this variable.
    Stuck(VarId),
    /// The series would have more values than an input may.
    TooLarge(SeriesId),
}

pub(crate) struct Drawer<'a> {
    spec: &'a Spec,
    plan: &'a Plan,
    recipe: &'a Recipe,
    random: &'a mut Random,
    partial: PartialInput<'a>,
    edited: Option<Edited<'a>>,
    /// For each variable, stored values that were made along with another variable's.
    prepared: Vec<Vec<i64>>,
    /// The sorted ranks of the list that a variable last came from, with the variable and the list's scope.
    listed: (Option<(VarId, usize)>, Vec<i64>),
}

/// The repetitions of one run in which the variable is present, and the ranks allowed in each.
struct Run {
    span: Range<usize>,
    /// Set unless it is present throughout.
    present: Option<Vec<usize>>,
    /// One for all, or one for each.
    windows: Vec<Window>,
}

impl Run {
    fn len(&self) -> usize {
        self.present.as_ref().map_or(self.span.len(), Vec::len)
    }

    #[inline]
    fn repetition(&self, slot: usize) -> usize {
        self.present
            .as_ref()
            .map_or(self.span.start + slot, |present| present[slot])
    }

    #[inline]
    fn window(&self, slot: usize) -> Window {
        self.windows[slot.min(self.windows.len() - 1)]
    }
}

impl<'a> Drawer<'a> {
    pub fn new(spec: &'a Spec, plan: &'a Plan, recipe: &'a Recipe, random: &'a mut Random) -> Self {
        let prepared = vec![Vec::new(); spec.model().variables.len()];
        Self {
            spec,
            plan,
            recipe,
            random,
            partial: PartialInput::new(spec.model()),
            edited: None,
            listed: (None, Vec::new()),
            prepared,
        }
    }

    /// Takes the drafts from an input that may break the rules, to get a valid one close to it.
    pub fn following(mut self, edited: &'a Input) -> Self {
        self.edited = Some(Edited::new(self.partial.model, edited));
        self
    }

    /// The input, which is not checked yet, and how many values were drawn for it.
    pub fn draw(mut self) -> (Result<Input, Failure>, usize) {
        let outcome = self.columns().and_then(|()| self.follow_state());
        let work = self.partial.input.size();
        (outcome.map(|()| self.partial.input), work)
    }

    fn columns(&mut self) -> Result<(), Failure> {
        self.plan
            .steps
            .iter()
            .try_for_each(|step| self.column(step))?;
        self.partial.open_all()
    }

    fn column(&mut self, step: &Step) -> Result<(), Failure> {
        self.partial.open(step.series)?;
        self.partial.place.forget_totals();
        let stuck = || Failure::Stuck(step.var);
        for parent in 0..self.partial.input.run_count(step.series) {
            if self.recipe.copies_lines {
                self.replace_dead_ends(step, parent).ok_or_else(stuck)?;
            }
            let run = self.run(step, parent).ok_or_else(stuck)?;
            (0..TRIES_PER_RUN)
                .find(|&attempt| self.fill(step, &run, attempt).is_some())
                .ok_or_else(stuck)?;
        }
        self.meet_wider_goals(step).ok_or_else(stuck)?;
        self.finish_column(step).ok_or_else(stuck)
    }

    /// Moves to a run, and works out what its values may be. `None` if one of them has no room.
    fn run(&mut self, step: &Step, parent: usize) -> Option<Run> {
        let partial = &mut self.partial;
        let span = partial.input.run(step.series, parent);
        partial
            .place
            .seek(&partial.input, partial.model.parent(step.series), parent);
        let present = (!step.presence.is_empty()).then(|| {
            span.clone()
                .filter(|&at| partial.is_present(step, at))
                .collect()
        });
        let mut run = Run {
            span,
            present,
            windows: Vec::new(),
        };
        if let Some(stretches) = step.stretches.as_ref().filter(|_| run.present.is_none()) {
            for part in stretches.split(&partial.input, &mut partial.place, run.span.clone()) {
                let window = partial.window(step, part.start)?;
                run.windows.resize(part.end - run.span.start, window);
            }
            return Some(run);
        }
        for slot in 0..if step.is_steady {
            run.len().min(1)
        } else {
            run.len()
        } {
            run.windows
                .push(partial.window(step, run.repetition(slot))?);
        }
        Some(run)
    }

    fn fill(&mut self, step: &Step, run: &Run, attempt: usize) -> Option<()> {
        if run.len() > 0 {
            let style = self.style(step, attempt);
            let (mut ranks, is_arranged) = self.drafts(step, run, style, attempt)?;
            self.favour_alternatives(step, run, &mut ranks, style);
            if !is_arranged {
                self.arrange(step, run, &mut ranks, style)?;
            }
            self.choose_from_list(step, run, &mut ranks)?;
            self.avoid_list(step, run, &mut ranks)?;
            self.store(step, run, ranks);
            self.apply_filters(step, run, style)?;
        } else {
            self.partial
                .input
                .stored_mut(step.var)
                .resize(run.span.end, 0);
        }
        self.meet_goals(step, run)?;
        self.make_room_for_strings(step, run);
        self.construct_run(step, run)?;
        let PartialInput { input, place, .. } = &mut self.partial;
        if !step.checks.is_empty() {
            place.forget_totals();
        }
        step.checks
            .iter()
            .all(|check| {
                !place.passes(input, &check.guards) || place.test(input, &check.test) != Some(false)
            })
            .then_some(())
    }

    /// The style that was asked for; after it has failed twice, others.
    fn style(&mut self, step: &Step, attempt: usize) -> Style {
        let asked = self.recipe.style(step.var);
        match (attempt, asked.shape) {
            (2 | 3, _) => Style::default(),
            (4, _) => Style::band(Band::Narrow(2)),
            (0 | 1, shape) if shape != Shape::Varied => asked,
            _ => {
                let mut style = Style::any(self.random);
                if self
                    .plan
                    .pairs
                    .iter()
                    .any(|pair| pair.from == step.var && pair.is_declared)
                    || step.grows_with_position(self.partial.model)
                {
                    style = Style {
                        band: Band::Whole,
                        shape: Shape::Graph(crate::style::Form::any(self.random)),
                        ..style
                    };
                }
                style
            }
        }
    }

    /// A rank for each slot, and whether they are known to be distinct where they must be.
    fn drafts(
        &mut self,
        step: &Step,
        run: &Run,
        style: Style,
        attempt: usize,
    ) -> Option<(Vec<i64>, bool)> {
        let slots = 0..run.len();
        if let Some(edited) = self.edited.as_mut().filter(|_| attempt == 0) {
            edited.align(&self.partial.input, step.series);
            let edited = |slot| {
                edited
                    .value(step, run.repetition(slot))
                    .map_or(step.lattice.rank(0), |stored| step.rank(stored))
            };
            return Some((
                slots
                    .map(|slot| run.window(slot).clamp_rank(edited(slot)))
                    .collect(),
                false,
            ));
        }
        if self.edited.is_some() {
            return None;
        }
        self.prepare_graph(step, run, style)?;
        let prepared = &self.prepared[step.var.0];
        if prepared.len() >= run.span.end
            && (attempt < 2
                || self
                    .plan
                    .pairs
                    .iter()
                    .any(|pair| pair.is_declared && pair.from == step.var))
        {
            let ranks = slots.map(|slot| {
                run.window(slot)
                    .clamp_rank(step.rank(prepared[run.repetition(slot)]))
            });
            return Some((
                ranks.collect(),
                step.monotone.is_none() && !step.is_distinct(),
            ));
        }
        Some((self.draft(step, run, style), false))
    }

    fn store(&mut self, step: &Step, run: &Run, mut ranks: Vec<i64>) {
        if !step.lattice.is_contiguous() {
            ranks.iter_mut().for_each(|rank| *rank = step.stored(*rank));
        }
        let stored = self.partial.input.stored_mut(step.var);
        stored.truncate(run.span.start);
        match &run.present {
            None if stored.is_empty() => *stored = ranks,
            None => stored.append(&mut ranks),
            Some(present) => {
                stored.resize(run.span.end, 0);
                present
                    .iter()
                    .zip(ranks)
                    .for_each(|(&at, value)| stored[at] = value);
            }
        }
    }
}
