//! Drops a stretch of what a size counts: elements, test cases, columns or vertices.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use cairn_spec::{Expr, Input, SeriesId, VarId};

use crate::engine::plan::Pair;
use crate::engine::plan::linear::{Linear, offset};
use crate::generator::Generator;
use crate::random::Random;

/// An input with some values changed, and some repetitions marked to go.
struct Edit<'a> {
    generator: &'a Generator,
    input: Input,
    dropped: Vec<Vec<bool>>,
    size: VarId,
    /// The repetition of the size's series that the edit is about.
    repetition: usize,
    /// Positions, from 0.
    stretch: Range<i128>,
}

/// Where `size` in the given repetition is smaller by the stretch. The result still needs mending.
pub(super) fn without(
    generator: &Generator,
    input: &Input,
    size: VarId,
    repetition: usize,
    stretch: Range<u64>,
) -> Input {
    let model = generator.spec.model();
    let dropped = (0..model.series.len())
        .map(|series| vec![false; input.repetitions(SeriesId(series))])
        .collect();
    let stretch = i128::from(stretch.start)..i128::from(stretch.end);
    let mut edit = Edit {
        generator,
        input: input.clone(),
        dropped,
        size,
        repetition,
        stretch,
    };
    let graphs: Vec<&Pair> = generator
        .plan
        .pairs
        .iter()
        .filter(|pair| {
            pair.vertices
                .as_ref()
                .is_some_and(|ends| ends.1.mentions(size))
        })
        .collect();
    let graphs: Vec<&Pair> = graphs
        .into_iter()
        .filter(|pair| pair.is_declared && edit.is_inside(model.var(pair.from).series))
        .collect();
    let merged = graphs
        .first()
        .map(|pair| edit.contract(pair))
        .unwrap_or_default();
    for series in (1..model.series.len()).map(SeriesId) {
        if edit.is_inside(series)
            && graphs
                .first()
                .is_none_or(|pair| model.var(pair.from).series != series)
        {
            edit.drop_positions(series);
        }
    }
    model.ids().for_each(|var| edit.renumber(var, &merged));
    edit.input.stored_mut(size)[repetition] -= (edit.stretch.end - edit.stretch.start) as i64;
    edit.applied()
}

/// Drops a short stretch of any size, if there is one.
pub(crate) fn without_any(
    generator: &Generator,
    input: &Input,
    random: &mut Random,
) -> Option<Input> {
    let sizes = &generator.roles.sizes;
    let size = *sizes.get(random.index(sizes.len().max(1)))?;
    let repetition = random.index(input.column(size).stored.len().max(1));
    let count = u64::try_from(input.value(size, repetition)?)
        .ok()
        .filter(|&count| count > 0)?;
    let start = random.up_to(count - 1);
    Some(without(
        generator,
        input,
        size,
        repetition,
        start..count.min(start + 1 + random.up_to(1)),
    ))
}

impl Edit<'_> {
    fn scope(&self) -> SeriesId {
        self.generator.spec.model().var(self.size).series
    }

    fn is_inside(&self, series: SeriesId) -> bool {
        self.generator.spec.model().encloses(self.scope(), series)
    }

    fn repetitions(&self, series: SeriesId) -> Range<usize> {
        self.input.within(series, self.scope(), self.repetition)
    }

    /// In a series of `size - 1` elements, such as parents, the first position has no element.
    fn drop_positions(&mut self, series: SeriesId) {
        let length = Linear::of(&self.generator.roles.lengths[series.0]);
        let Some(&factor @ 1..) = length
            .terms
            .get(&Expr::Value(self.size))
            .filter(|_| series != self.scope())
        else {
            return;
        };
        let start = (self.stretch.start * factor + length.constant.min(0)).max(0);
        let count = (self.stretch.end - self.stretch.start) * factor;
        for parent in self.repetitions(self.input.parent(series)) {
            let run = self
                .input
                .run(series, parent)
                .skip(start as usize)
                .take(count as usize);
            run.for_each(|at| self.dropped[series.0][at] = true);
        }
    }

    /// Merges each dropped vertex into a neighbour, so that what was connected stays so. Returns, by
    /// position, the vertex that each has become.
    fn contract(&mut self, pair: &Pair) -> BTreeMap<i128, i128> {
        let series = self.generator.spec.model().var(pair.from).series;
        let first = pair
            .vertices
            .as_ref()
            .and_then(|ends| ends.0.constant())
            .unwrap_or(1);
        let position = |var, at| self.input.value(var, at).unwrap_or(first) - first;
        let edges: Vec<(usize, i128, i128)> = self
            .repetitions(series)
            .map(|at| (at, position(pair.from, at), position(pair.to, at)))
            .collect();
        let mut neighbours: BTreeMap<i128, Vec<i128>> = BTreeMap::new();
        for (from, to) in edges
            .iter()
            .flat_map(|&(_, from, to)| [(from, to), (to, from)])
            .filter(|edge| self.stretch.contains(&edge.1))
        {
            neighbours.entry(from).or_default().push(to);
        }
        let mut merged = BTreeMap::new();
        let mut queue: VecDeque<(i128, i128)> = neighbours
            .keys()
            .filter(|vertex| !self.stretch.contains(vertex))
            .map(|&kept| (kept, kept))
            .collect();
        while let Some((vertex, kept)) = queue.pop_front() {
            for &next in neighbours.get(&vertex).into_iter().flatten() {
                merged.entry(next).or_insert_with(|| {
                    queue.push_back((next, kept));
                    kept
                });
            }
        }
        let (mut seen, mut removed) = (BTreeSet::new(), 0);
        for (at, from, to) in edges {
            let image = |end: i128| {
                if self.stretch.contains(&end) {
                    merged.get(&end).copied()
                } else {
                    Some(end)
                }
            };
            let stays = image(from)
                .zip(image(to))
                .is_some_and(|(new_from, new_to)| {
                    let key = if pair.is_simple {
                        (new_from.min(new_to), new_from.max(new_to))
                    } else {
                        (new_from, new_to)
                    };
                    (new_from != new_to || from == to)
                        && (seen.insert(key) || !(pair.is_simple || pair.is_distinct))
                });
            self.dropped[series.0][at] = !stays;
            removed += i64::from(!stays);
        }
        if let Expr::Value(count) = self.generator.roles.lengths[series.0]
            && count != self.size
            && self.input.column(count).series == self.scope()
        {
            self.input.stored_mut(count)[self.repetition] -= removed;
        }
        merged
    }

    /// Moves down the values that name a position or vertex beyond the stretch.
    fn renumber(&mut self, var: VarId, merged: &BTreeMap<i128, i128>) {
        let (generator, step) = (self.generator, self.generator.plan.step(var));
        let counts = |expr: &Expr| {
            offset(
                &crate::roles::untied(&generator.plan, expr),
                &Expr::Value(self.size),
            )
            .is_some_and(|by| by.abs() <= 1)
        };
        let is_parent = step.grows_with_position(generator.spec.model())
            && counts(&generator.roles.lengths[step.series.0]);
        let is_position = is_parent || step.upper.iter().any(|bound| counts(&bound.expr));
        if !is_position
            || !self.is_inside(step.series)
            || generator.roles.sizes.contains(&var)
            || step.bias != 0
        {
            return;
        }
        let first = generator
            .plan
            .pairs
            .iter()
            .find(|pair| pair.to == var)
            .map_or(step, |pair| generator.plan.step(pair.from))
            .range
            .least
            .clamp(0, 1);
        let (repetitions, width) = (
            self.repetitions(step.series),
            self.stretch.end - self.stretch.start,
        );
        let old = self.input.column(var).stored[repetitions.clone()].to_vec();
        let mut new_parents: Vec<i128> = Vec::new();
        for (at, &stored) in repetitions.zip(&old) {
            let mut position = i128::from(stored) - first;
            if is_parent {
                // The children of a dropped vertex go to its parent.
                let inherited = usize::try_from(position - 1)
                    .ok()
                    .and_then(|element| new_parents.get(element));
                position = inherited
                    .filter(|_| self.stretch.contains(&position))
                    .copied()
                    .unwrap_or(position);
                new_parents.push(position);
            }
            let position = merged.get(&position).copied().unwrap_or(position);
            let moved = if position >= self.stretch.end {
                position - width
            } else {
                position.min(self.stretch.start)
            };
            self.input.stored_mut(var)[at] = (moved + first) as i64;
        }
    }

    /// The input without the marked repetitions and all that lies in them.
    fn applied(mut self) -> Input {
        let model = self.generator.spec.model();
        let mut result = Input::blank(model);
        for series in (1..model.series.len()).map(SeriesId) {
            let parent = model.parent(series);
            for repetition in 0..self.input.repetitions(parent) {
                let run = self.input.run(series, repetition);
                if self.dropped[parent.0][repetition] {
                    self.dropped[series.0][run].fill(true);
                } else {
                    result.push_run(
                        series,
                        self.dropped[series.0][run]
                            .iter()
                            .filter(|&&dropped| !dropped)
                            .count(),
                    );
                }
            }
        }
        for var in model.ids() {
            let column = self.input.column(var);
            let kept = column
                .stored
                .iter()
                .zip(&self.dropped[column.series.0])
                .filter(|(_, dropped)| !**dropped);
            result
                .stored_mut(var)
                .extend(kept.map(|(stored, _)| stored));
        }
        result
    }
}
