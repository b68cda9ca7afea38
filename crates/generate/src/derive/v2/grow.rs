//! Makes a larger input that is like a small one, in the hope that its answer is of the same kind.

use cairn_spec::{Input, SeriesId, VarId};

use super::{Derivation, Role, Size};
use crate::engine::plan::Pair;
use crate::generator::Generator;
use crate::random::{Random, Seed};

/// How a run is lengthened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    /// Again and again from its start.
    Repeat,
    /// Each value several times.
    Stretch,
    /// The last value again and again; or the first, in front.
    PadEnd,
    PadStart,
    /// Followed by the least or the greatest value, or by what the traits draw.
    PadLeast,
    PadGreatest,
    PadDrawn,
    /// Its middle value again and again.
    PadMiddle,
}

/// With each, whether the parameters grow in proportion.
pub(crate) const GROWTHS: [(Growth, bool); 12] = {
    use Growth::*;
    [
        (Repeat, false),
        (PadEnd, false),
        (Stretch, false),
        (PadDrawn, false),
        (Repeat, true),
        (PadLeast, false),
        (PadGreatest, false),
        (PadStart, false),
        (Stretch, true),
        (PadMiddle, false),
        (PadDrawn, true),
        (PadEnd, true),
    ]
};

impl Growth {
    /// The old position that a new one copies.
    fn origin(self, position: usize, old: usize, new: usize) -> Option<usize> {
        let (last, added) = (old.checked_sub(1)?, new.saturating_sub(old));
        Some(match self {
            Self::Repeat => position % old,
            Self::Stretch => position * old / new,
            Self::PadEnd => position.min(last),
            Self::PadStart => position.saturating_sub(added),
            Self::PadMiddle if position > old / 2 => position.saturating_sub(added).max(old / 2),
            _ => Some(position).filter(|&it| it < old)?,
        })
    }
}

impl Generator {
    /// An input drawn at the new sizes, with the small one written into it. It still needs mending.
    pub(super) fn grown(
        &self,
        small: &Input,
        way: usize,
        sizes: &[i64],
        derivation: &Derivation,
        seed: Seed,
    ) -> Option<Input> {
        let &(growth, scales_parameters) = GROWTHS.get(way)?;
        let sizes: Vec<_> = sizes.iter().map(|&it| Size::Between(it, it)).collect();
        let seed = seed.retry(u64::from(derivation.seed) + 1).retry(3);
        let mut large = self
            .draw(&self.recipe_of(&sizes, &derivation.traits, false)?, seed)
            .ok()?;
        let origins = origins(self.spec.model().series.len(), small, &large, growth);
        let factor = (large.size() / small.size().max(1)).max(1) as i128;
        let mut random = Random::new(seed.retry(1));
        for feature in self.features_v2() {
            let graph = self
                .plan
                .pairs
                .iter()
                .find(|it| it.from == feature.var && it.is_declared);
            if let Some(pair) = graph.filter(|_| self.roles.cases.is_none()) {
                self.grow_graph(pair, small, &mut large, growth, &mut random);
                continue;
            }
            for &var in &feature.variables {
                let step = self.plan.step(var);
                let ends = |input: &Input| step.steady_range(self.spec.model(), input, 0);
                let (old, new) = (ends(small), ends(&large));
                let is_position =
                    matches!(feature.role, Role::Positions | Role::Position | Role::Edges);
                let (old_count, new_count) =
                    (old.greatest - old.least + 1, new.greatest - new.least + 1);
                let count = small.column(var).stored.len().max(1);
                for (at, origin) in origins[step.series.0].iter().enumerate() {
                    let value = match (origin.and_then(|it| small.value(var, it)), growth) {
                        (Some(value), Growth::Repeat) if is_position && at >= count => {
                            old.least
                                + (value - old.least + (at / count) as i128 * old_count) % new_count
                        }
                        (Some(value), Growth::Stretch) if is_position => {
                            let stride = (new_count / old_count).max(1);
                            old.least + (value - old.least) * stride + at as i128 % stride
                        }
                        (Some(value), Growth::PadEnd)
                            if is_position && step.is_distinct() && at >= count =>
                        {
                            value + at as i128
                        }
                        (Some(value), _)
                            if scales_parameters
                                && !self.repeats(var)
                                && feature.role != Role::Other =>
                        {
                            value * factor
                        }
                        (Some(value), _) => value,
                        (None, Growth::PadLeast) => new.least,
                        (None, Growth::PadGreatest) => new.greatest,
                        (None, _) => continue,
                    };
                    large.stored_mut(var)[at] =
                        (value.clamp(new.least, new.greatest) - step.bias) as i64;
                }
            }
        }
        for var in self.free_variables() {
            if !self.plan.step(var).presence.is_empty() {
                self.clear_absent(&mut large, var);
            }
        }
        Some(large)
    }

    /// Keeps the old edges, or copies them, and joins the other vertices by short new edges.
    fn grow_graph(
        &self,
        pair: &Pair,
        small: &Input,
        large: &mut Input,
        growth: Growth,
        random: &mut Random,
    ) {
        let (Some((first, old)), Some((_, new))) =
            (pair.vertex_range(small, 0), pair.vertex_range(large, 0))
        else {
            return;
        };
        let end = |var: VarId, at| (small.value(var, at).unwrap_or(first) - first).max(0) as usize;
        let (had, wanted) = (
            small.column(pair.from).stored.len(),
            large.column(pair.from).stored.len(),
        );
        // The last vertex often is the goal, and stays the last.
        let keeps_last = matches!(
            growth,
            Growth::PadStart | Growth::PadMiddle | Growth::Stretch
        );
        let copies = if growth == Growth::Repeat {
            (new / old).min(wanted / (had + 1)).max(1)
        } else {
            1
        };
        let mut edges = Vec::new();
        for copy in 0..copies {
            edges.extend((0..had).map(|at| {
                (
                    copy * old + end(pair.from, at),
                    copy * old + end(pair.to, at),
                )
            }));
        }
        if pair.is_connected {
            edges.extend((1..copies).map(|copy| (copy * old - 1, copy * old)));
        }
        let used = (copies * old).min(new);
        if pair.is_connected || growth != Growth::PadLeast {
            edges.extend((used..new).map(|vertex| match growth {
                Growth::PadGreatest => (0, vertex),
                Growth::PadDrawn if vertex > used => (used + random.index(vertex - used), vertex),
                _ if vertex == used => (random.index(used), vertex),
                _ => (vertex - 1, vertex),
            }));
        }
        let start = if new - used > 2 * wanted.isqrt() {
            used
        } else {
            0
        };
        let chords =
            (2..new).flat_map(|reach| (start + reach..new).map(move |to| (to - reach, to)));
        let known: std::collections::HashSet<_> =
            edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        let label = |vertex: usize| match vertex {
            _ if keeps_last && vertex == old - 1 => new - 1,
            _ if keeps_last && vertex == new - 1 => old - 1,
            _ => vertex,
        };
        let all = edges
            .into_iter()
            .chain(chords.filter(|chord| !known.contains(chord)));
        for (at, (from, to)) in all.take(wanted).enumerate() {
            let (from, to) = pair.oriented(label(from), label(to));
            large.stored_mut(pair.from)[at] = (first + from as i128) as i64;
            large.stored_mut(pair.to)[at] = (first + to as i128) as i64;
        }
    }
}

/// For each series, the repetition of the small input that each of the large one copies.
fn origins(count: usize, small: &Input, large: &Input, growth: Growth) -> Vec<Vec<Option<usize>>> {
    let mut origins = vec![vec![Some(0)]];
    for series in (1..count).map(SeriesId) {
        let mut own = Vec::with_capacity(large.repetitions(series));
        for (parent, origin) in origins[large.parent(series).0].iter().enumerate() {
            let old = origin.map_or(0..0, |origin| small.run(series, origin));
            let new = large.run(series, parent).len();
            own.extend((0..new).map(|at| Some(old.start + growth.origin(at, old.len(), new)?)));
        }
        origins.push(own);
    }
    origins
}
