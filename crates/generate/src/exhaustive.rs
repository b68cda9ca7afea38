//! Lists every input, by trying each allowed value of each variable in turn.

use std::collections::HashSet;

use cairn_spec::{Expr, Input, SeriesId, SpecError, TotalKind};

use crate::engine::draw::{PartialInput, build_strings};
use crate::engine::plan::Step;
use crate::generator::Generator;
use crate::lattice::Window;
use crate::random::{Random, Seed};
use crate::shrink::weight;
use crate::style::Band;

/// Values tried for each input that may be found, and besides.
const TRIES_PER_INPUT: usize = 400;
const SPARE_TRIES: usize = 100_000;
/// The most values in one series of an input that is to be listed.
const LONGEST: usize = 100_000;

/// One value being tried: a repetition of the variable of a step.
struct Frame {
    step: usize,
    repetition: usize,
    /// The ranks not tried yet; `None` when all are. An absent value has one, which is not used.
    left: Option<Window>,
    is_present: bool,
    /// Which series were laid out before this value was reached.
    opened: Vec<bool>,
}

struct Search<'a> {
    generator: &'a Generator,
    partial: PartialInput<'a>,
    band: Band,
    stack: Vec<Frame>,
    found: Vec<Input>,
    /// Something was left out, because it was too long.
    is_partial: bool,
}

impl Generator {
    /// Every valid input, the smallest first. An error if there are more than `most`.
    pub fn exhaustive(&self, most: usize) -> Result<Vec<Input>, SpecError> {
        let (mut all, is_complete) =
            self.search(Band::Whole, most + 1, TRIES_PER_INPUT * most + SPARE_TRIES);
        let help = "narrow the suite with `where`, or draw some of the inputs with `count`";
        if all.len() > most {
            return Err(
                SpecError::new(format!("there are more than {most} such inputs")).help(help),
            );
        }
        if !is_complete {
            return Err(
                SpecError::new("there are too many candidates to list every such input").help(help),
            );
        }
        if all.is_empty() {
            return Err(SpecError::new("no input satisfies the constraints")
                .help("loosen or remove one of them"));
        }
        all.sort_by_cached_key(|input| weight(self, input));
        Ok(all)
    }

    /// Up to `count` of the tiniest inputs: all with sizes and values within 1 of the simplest, then 2, and so on.
    pub fn smallest(&self, count: usize) -> Vec<Input> {
        const WIDEST: i128 = 64;
        let (mut seen, mut all) = (HashSet::new(), Vec::new());
        for reach in 1..=WIDEST {
            let (mut found, is_complete) =
                self.search(Band::small(reach), 4 * count, 40 * count + 1_000);
            found.sort_by_cached_key(|input| weight(self, input));
            all.extend(found.into_iter().filter(|input| seen.insert(input.clone())));
            if all.len() >= count || !is_complete {
                break;
            }
        }
        all.truncate(count);
        all
    }

    /// The valid inputs with all values in `band`, and whether those are all of them.
    fn search(&self, band: Band, most: usize, mut tries: usize) -> (Vec<Input>, bool) {
        let mut partial = PartialInput::new(self.spec.model());
        partial.most = LONGEST;
        let mut search = Search {
            generator: self,
            partial,
            band,
            stack: Vec::new(),
            found: Vec::new(),
            is_partial: false,
        };
        search.descend(0, 0);
        while !search.stack.is_empty() {
            let cost = 1 + search.stack.len() / 64;
            if search.found.len() >= most || tries < cost {
                return (search.found, false);
            }
            tries -= cost;
            search.advance();
        }
        (search.found, !search.is_partial)
    }
}

impl Search<'_> {
    /// Goes on to the first value at or after this one, or records the input if there is none.
    fn descend(&mut self, mut place: usize, mut repetition: usize) {
        let steps = &self.generator.plan.steps;
        while let Some(step) = steps.get(place) {
            if self.partial.open(step.series).is_err() {
                self.is_partial = true;
                return;
            }
            if repetition < self.partial.input.repetitions(step.series) {
                return self.push(place, repetition);
            }
            (place, repetition) = (place + 1, 0);
        }
        if self.partial.open_all().is_ok()
            && let Some(input) = self.with_copied_strings()
            && self.generator.spec.satisfied_by(&input)
        {
            self.found.push(input);
        }
    }

    /// The input with each string that comes from a list taken from the position that is being tried.
    fn with_copied_strings(&self) -> Option<Input> {
        let (model, tried) = (self.partial.model, &self.partial.input);
        let mut copy = PartialInput::new(model);
        copy.input = tried.clone();
        for (position, string) in model
            .ids()
            .filter_map(|var| Some((var, model.string_at(var)?)))
        {
            build_strings(
                &mut copy,
                &mut Random::new(Seed::for_test(0, "copy", 0)),
                self.generator.plan.step(string),
            )?;
            (copy.input.column(position) == tried.column(position)).then_some(())?;
        }
        Some(copy.input)
    }

    fn push(&mut self, place: usize, repetition: usize) {
        let (step, partial) = (&self.generator.plan.steps[place], &mut self.partial);
        partial.place.forget_totals();
        partial.place.seek(&partial.input, step.series, repetition);
        let is_present = partial.is_present(step, repetition);
        let left = match is_present {
            true => partial
                .window(step, repetition)
                .and_then(|window| partial.chained(step, window))
                .map(|window| self.band.within(window, &step.lattice)),
            false => Some(Window::new(0, 0)),
        };
        let opened = (0..partial.model.series.len())
            .map(|series| partial.input.run_count(SeriesId(series)) > 0)
            .collect();
        self.stack.push(Frame {
            step: place,
            repetition,
            left,
            is_present,
            opened,
        });
    }

    /// Tries the next rank of the innermost value, or steps back.
    fn advance(&mut self) {
        let Some(frame) = self.stack.last_mut() else {
            return;
        };
        let (step, repetition) = (&self.generator.plan.steps[frame.step], frame.repetition);
        for series in (0..frame.opened.len()).filter(|&series| !frame.opened[series]) {
            self.partial.input.clear_runs(SeriesId(series));
        }
        self.partial.input.stored_mut(step.var).truncate(repetition);
        let Some(window) = frame.left else {
            self.stack.pop();
            return;
        };
        frame.left = (window.width() > 0).then(|| Window::new(window.least + 1, window.greatest));
        let (place, is_present) = (frame.step, frame.is_present);
        self.partial.input.stored_mut(step.var).push(if is_present {
            step.stored(window.least)
        } else {
            0
        });
        self.partial.place.forget_totals();
        self.partial
            .place
            .seek(&self.partial.input, step.series, repetition);
        if !is_present
            || (self.partial.accepts(step, repetition) && !self.is_dead_end(step, repetition))
        {
            self.descend(place, repetition + 1);
        }
    }

    /// Whether the values so far already repeat one that must differ, or pass a bound on a sum.
    fn is_dead_end(&mut self, step: &Step, repetition: usize) -> bool {
        let input = &self.partial.input;
        let value = |var, at: usize| input.column(var).stored[at];
        let earlier = input
            .run(
                step.series,
                self.partial.place.at(input.parent(step.series)),
            )
            .start..repetition;
        let repeats = step.presence.is_empty()
            && step
                .uniques
                .iter()
                .filter(|unique| unique.later.is_empty())
                .any(|unique| {
                    earlier.clone().any(|at| {
                        unique
                            .earlier
                            .iter()
                            .chain([&step.var])
                            .all(|&var| value(var, at) == value(var, repetition))
                    })
                });
        let is_second_end = |pair: &&crate::engine::plan::Pair| {
            pair.to == step.var
                && pair.from < pair.to
                && pair.is_declared
                && step.presence.is_empty()
        };
        let is_bad_edge = self
            .generator
            .plan
            .pairs
            .iter()
            .filter(is_second_end)
            .any(|pair| {
                let ends = |at| {
                    input
                        .value(pair.from, at)
                        .zip(input.value(pair.to, at))
                        .map(|(from, to)| (from.min(to), from.max(to)))
                };
                ends(repetition).is_some_and(|edge| {
                    (pair.is_loopless && edge.0 == edge.1)
                        || (pair.is_simple && earlier.clone().any(|at| ends(at) == Some(edge)))
                })
            });
        let (spec, partial) = (&self.generator.spec, &mut self.partial);
        let mut sums = step.goals.iter().filter(|goal| {
            goal.total.kind == TotalKind::Sum && goal.total.term == Expr::Value(step.var)
        });
        repeats
            || is_bad_edge
            || sums.any(|goal| {
                let start = partial
                    .input
                    .within(
                        step.series,
                        goal.total.scope,
                        partial.place.at(goal.total.scope),
                    )
                    .start;
                let sum: i128 = (start..=repetition)
                    .filter_map(|at| partial.input.value(step.var, at))
                    .sum();
                let is_growing =
                    spec.ranges().of(step.var).least >= 0 && goal.total.guards.is_empty();
                is_growing
                    && sum
                        > partial
                            .bounded(cairn_spec::solve::Interval::ALL, &[], &goal.upper)
                            .greatest
            })
    }
}
