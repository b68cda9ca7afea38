//! Moves the values of a run until no two positions break a rule about all pairs.

use std::collections::BTreeMap;

use cairn_spec::{Demand, Expr, Op, PairIndex, Pairs, Rest, Rule, VarId};
use smallvec::SmallVec;

use super::{Drawer, Run};
use crate::engine::plan::Step;
use crate::lattice::Window;

const TRIES: u32 = 120;

/// A value that each position reads.
struct Read {
    expr: Expr,
    /// It is a length, a radius or a far end, so that small values make room.
    is_extent: bool,
}

impl Drawer<'_> {
    pub(super) fn separate_pairs(&mut self, step: &Step, run: &Run) -> Option<()> {
        let about_pairs = |rule| match rule {
            &Rule {
                demand: Demand::Pairs(ref pairs),
                series,
                ..
            } if series == step.series => Some((rule, pairs)),
            _ => None,
        };
        let rules: Vec<(&Rule, &Pairs)> = step.constructed.iter().filter_map(about_pairs).collect();
        if rules.is_empty() || self.place_each(step, run, &rules, &[], None).is_some() {
            return Some(());
        }
        for (rule, pairs) in &rules {
            self.lay_out_intervals(step, run, rule, pairs);
        }
        let reads = self.reads(step, &rules);
        let (width, count) = (run.window(0).width(), run.len() as u64);
        let extents = [width / count.isqrt() / 2, width / count / 2, 0].map(Some);
        let extents = extents
            .into_iter()
            .take(if reads.iter().any(|it| it.is_extent) {
                3
            } else {
                0
            });
        [None]
            .into_iter()
            .chain(extents)
            .find_map(|most| self.place_each(step, run, &rules, &reads, most))
    }

    fn own_reads(&self, step: &Step, expr: &Expr) -> Vec<Expr> {
        let mut reads = Vec::new();
        expr.walk(&mut |part| {
            let is_own = part
                .variable()
                .is_some_and(|var| self.partial.model.var(var).series == step.series);
            if is_own && !part.contains(|it| *it == Expr::OtherPosition) && !reads.contains(part) {
                reads.push(part.clone());
            }
            !matches!(part, Expr::Total(_))
        });
        reads
    }

    /// In the order of drawing.
    fn reads(&self, step: &Step, rules: &[(&Rule, &Pairs)]) -> Vec<Read> {
        let whole =
            cairn_spec::Test::All(rules.iter().map(|it| it.1.test.clone()).collect()).indicator();
        let mut exprs = self.own_reads(step, &whole);
        exprs.sort_by_key(|expr| expr.variable().map(|var| self.plan.place(var)));
        let is_extent = |var: VarId| {
            let follows = |bound: &Expr| {
                exprs
                    .iter()
                    .filter_map(Expr::variable)
                    .any(|other| bound.mentions(other))
            };
            let is_added = |part: &Expr| matches!(part, Expr::Binary(Op::Add, a, b) if a.variable() == Some(var) && b.variable() == Some(var));
            let is_length = |rest: &Rest| matches!(rest, Rest::Apart(from, to) if to.mentions(var) && !from.mentions(var) && to.variables().len() > 1);
            self.plan
                .step(var)
                .lower
                .iter()
                .any(|bound| follows(&bound.expr))
                || whole.contains(is_added)
                || rules.iter().any(|it| is_length(&it.1.rest))
        };
        exprs
            .iter()
            .map(|expr| Read {
                is_extent: expr.variable().is_some_and(is_extent),
                expr: expr.clone(),
            })
            .collect()
    }

    /// The variable and repetition that a read names at the current position.
    fn cell(&mut self, run: &Run, expr: &Expr) -> Option<(VarId, usize)> {
        let (input, place) = (&self.partial.input, &mut self.partial.place);
        match expr {
            Expr::At(var, index) => Some((
                *var,
                run.span
                    .clone()
                    .nth(usize::try_from(place.eval(input, index)? - 1).ok()?)?,
            )),
            _ => expr
                .variable()
                .map(|var| (var, place.at(input.column(var).series))),
        }
    }

    /// Takes the positions in one by one, drawing each again while it conflicts. With `most`, no extent passes it.
    fn place_each(
        &mut self,
        step: &Step,
        run: &Run,
        rules: &[(&Rule, &Pairs)],
        reads: &[Read],
        most: Option<u64>,
    ) -> Option<()> {
        let mut indexes: Vec<_> = rules.iter().map(|_| PairIndex::new(run.len())).collect();
        for at in run.span.clone() {
            let mut attempts = u32::from(most.is_some())..if reads.is_empty() { 1 } else { TRIES };
            let entries = attempts.find_map(|attempt| {
                if attempt > 0 && !self.redraw(run, at, reads, attempt, most) {
                    return None;
                }
                let (input, place, mut entries) = (
                    &self.partial.input,
                    &mut self.partial.place,
                    SmallVec::<[_; 2]>::new(),
                );
                place.step(step.series, at);
                for ((rule, pairs), index) in rules.iter().zip(&indexes) {
                    let entry = place
                        .passes(input, &rule.guards)
                        .then(|| PairIndex::entry(pairs, step.series, input, place))
                        .flatten();
                    if entry.as_ref().is_some_and(|entry| {
                        index
                            .conflict(pairs, step.series, entry, input, place)
                            .is_some()
                    }) {
                        return None;
                    }
                    entries.push(entry);
                }
                Some(entries)
            })?;
            for ((index, entry), (_, pairs)) in indexes.iter_mut().zip(entries).zip(rules) {
                entry
                    .into_iter()
                    .for_each(|entry| index.insert(pairs, entry));
            }
        }
        Some(())
    }

    /// Moves a position's values, further with each attempt. False if a filter refuses one.
    fn redraw(
        &mut self,
        run: &Run,
        at: usize,
        reads: &[Read],
        attempt: u32,
        most: Option<u64>,
    ) -> bool {
        reads.iter().all(|read| {
            let Some(var) = read.expr.variable() else {
                return true;
            };
            let step = self.plan.step(var);
            self.partial.place.step(step.series, at);
            let Some((_, cell)) = self
                .cell(run, &read.expr)
                .filter(|it| self.partial.is_present(step, it.1))
            else {
                return true;
            };
            let Some(window) = self
                .partial
                .window(step, cell)
                .and_then(|it| self.partial.chained(step, it))
            else {
                return false;
            };
            let (old, reach) = (
                window.clamp_rank(self.partial.rank(step, cell)),
                1 << (2 * attempt).min(63),
            );
            let rank = match most {
                Some(most) if read.is_extent => {
                    window.above_least(self.random.up_to(most >> (attempt / 4).min(63)))
                }
                _ => self.random.between(
                    Window::new(window.least, old).below_greatest(reach),
                    Window::new(old, window.greatest).above_least(reach),
                ),
            };
            self.partial.set(step, cell, rank);
            self.partial.accepts(step, cell)
        })
    }

    /// Sorts all ends of intervals that must lie apart and pairs neighbours up, which also packs them tightly.
    fn lay_out_intervals(
        &mut self,
        step: &Step,
        run: &Run,
        rule: &Rule,
        pairs: &Pairs,
    ) -> Option<()> {
        let Rest::Apart(from, to) = &pairs.rest else {
            return None;
        };
        let ([start], [end]) = (
            &self.own_reads(step, from)[..],
            &self.own_reads(step, to)[..],
        ) else {
            return None;
        };
        let (mut groups, mut frame) = (BTreeMap::<Vec<i128>, Vec<_>>::new(), None);
        for at in run.span.clone() {
            self.partial.place.step(step.series, at);
            let (Some(first), Some(last)) = (self.cell(run, start), self.cell(run, end)) else {
                continue;
            };
            let (input, place) = (&self.partial.input, &mut self.partial.place);
            if !place.passes(input, &rule.guards) {
                continue;
            }
            let key = pairs
                .keys
                .iter()
                .map(|key| place.eval(input, key))
                .collect::<Option<_>>()?;
            let ends = [input.value(first.0, first.1)?, input.value(last.0, last.1)?];
            groups.entry(key).or_default().push((ends, first, last));
            if frame.is_none() {
                let between =
                    (place.eval(input, to)? - ends[1]) - (place.eval(input, from)? - ends[0]) + 1;
                let [low, high] = [first, last].map(|(var, at)| {
                    let step = self.plan.step(var);
                    Some(step.lattice.interval(self.partial.window(step, at)?))
                });
                // Two elements of one array are kept different, in case the first must be less.
                let within = match first.0 == last.0 {
                    true => i128::from(first != last),
                    false => (high?.least - ends[0]).max(0),
                };
                frame = Some((low?.least, high?.greatest, between, within));
            }
        }
        let (least, greatest, between, within) = frame?;
        for mut group in groups.into_values() {
            group.sort_by_key(|it| it.0[0]);
            let is_point = group[0].1 == group[0].2;
            let mut ends: Vec<i128> = group.iter().flat_map(|it| it.0).collect();
            ends.sort_unstable();
            let gap = |before: usize| {
                if before.is_multiple_of(2) {
                    within
                } else {
                    between
                }
            };
            let (mut floor, mut ceiling) = (least, greatest);
            for (place, value) in ends.iter_mut().enumerate() {
                *value = floor.max(*value);
                floor = *value + gap(place);
            }
            for (place, value) in ends.iter_mut().enumerate().rev() {
                *value = ceiling.min(*value);
                ceiling = *value - gap(place + 1);
            }
            (ends[0] >= least).then_some(())?;
            for (&(_, first, last), ends) in group.iter().zip(ends.chunks(2)) {
                for ((var, at), value) in [(first, ends[0]), (last, ends[usize::from(!is_point)])] {
                    let step = self.plan.step(var);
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
}
