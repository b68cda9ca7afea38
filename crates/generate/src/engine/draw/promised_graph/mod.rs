//! Builds a graph that must have a path, be a forest, be bipartite or strongly connected, or keep to degrees.
//!
//! The edges that the promises need come first. Every edge passes through [`Edges::offer`], which
//! refuses one that would break a promise.

mod edges;

use cairn_spec::{GraphProperty, Relation};

use super::graph::parent;
use super::{Drawer, Run};
use crate::engine::plan::{Direction, Pair};
use crate::random::Random;
use crate::style::{Form, Labels};
use edges::Edges;

/// The labels of its ends, counted from the first vertex.
type Path = [u64; 2];

struct Builder<'a> {
    edges: Edges<'a>,
    random: &'a mut Random,
    form: Form,
    /// The label of each vertex. The order of the vertices is topological if the graph is acyclic.
    names: Vec<u64>,
}

impl Drawer<'_> {
    pub(super) fn prepare_promised_graph(
        &mut self,
        pair: &Pair,
        lines: &Run,
        (first, count): (i128, u64),
        form: Form,
        labels: Labels,
    ) -> Option<()> {
        let (mut paths, mut least, mut most) = (Vec::new(), [0; 3], [u32::MAX; 3]);
        for promise in &pair.promises {
            let arguments = promise
                .arguments
                .iter()
                .map(|it| self.partial.place.eval(&self.partial.input, it));
            match (
                promise.property,
                &arguments.collect::<Option<Vec<_>>>()?[..],
            ) {
                (GraphProperty::Degree(side, relation), &[bound]) => {
                    let (side, bound) = (side as usize, bound.clamp(0, u32::MAX.into()) as u32);
                    match relation {
                        Relation::AtMost => most[side] = most[side].min(bound),
                        _ => least[side] = least[side].max(bound),
                    }
                }
                (_, &[from, to]) if from != to => paths.push([
                    u64::try_from(from - first).ok()?,
                    u64::try_from(to - first).ok()?,
                ]),
                _ => {}
            }
        }
        let vertices = count.min(4 * lines.len() as u64 + 4 + 2 * paths.len() as u64) as u32;
        // A form may not leave enough edges or room for the promises; a cycle leaves the most.
        let edges = [form, Form::Cycle].into_iter().find_map(|form| {
            let edges = Edges::new(pair, vertices, lines.len(), least, most);
            let mut builder = Builder {
                edges,
                random: self.random,
                form,
                names: Vec::new(),
            };
            builder.name_vertices(count, &paths, labels);
            builder.build(&paths)?;
            Some(builder.labelled(labels))
        })?;
        for (side, end) in [pair.from, pair.to].into_iter().enumerate() {
            let (origin, prepared) = (first - self.plan.step(end).bias, &mut self.prepared[end.0]);
            prepared.resize(lines.span.end, 0);
            for (slot, edge) in edges.iter().enumerate() {
                prepared[lines.repetition(slot)] = (origin + i128::from(edge[side])) as i64;
            }
        }
        Some(())
    }
}

impl Builder<'_> {
    fn any_below(&mut self, end: u32) -> u32 {
        self.random.up_to((end - 1).into()) as u32
    }

    fn name_vertices(&mut self, count: u64, paths: &[Path], labels: Labels) {
        let last = u128::from(self.edges.vertices - 1);
        self.names = (0..=last)
            .map(|vertex| (vertex * u128::from(count - 1) / last.max(1)) as u64)
            .collect();
        let ends = paths.concat();
        for &end in &ends {
            if let Err(above) = self.names.binary_search(&end) {
                let place = if self.names.get(above).is_none_or(|it| ends.contains(it)) {
                    above - 1
                } else {
                    above
                };
                self.names[place] = end;
            }
        }
        match (self.edges.pair.direction, labels) {
            (Direction::Descending, _) | (Direction::Free, Labels::Reversed) => {
                self.names.reverse()
            }
            (Direction::Free, Labels::Shuffled | Labels::KeepEnds) => {
                self.random.shuffle(&mut self.names)
            }
            _ => {}
        }
    }

    fn build(&mut self, paths: &[Path]) -> Option<()> {
        let mut path_end = 0;
        if self.edges.has(GraphProperty::StronglyConnected) {
            self.ears()?;
        } else {
            for (place, &path) in paths.iter().enumerate() {
                path_end = path_end.max(self.path(path, place == 0, paths.len() - place - 1)?);
            }
            self.tree()?;
        }
        let needed = self.edges.list.len();
        self.edges.raise_degrees(self.random);
        self.shape(path_end);
        self.edges.fill(needed, self.random)
    }

    /// Lays a path whose length suits the form, and returns the vertex at which it ends.
    fn path(&mut self, [from, to]: Path, is_first: bool, more_paths: usize) -> Option<u32> {
        let room = self
            .edges
            .room()
            .checked_sub(more_paths)
            .filter(|&room| room > 0)?;
        let longest = (room as u64).min(u64::from(self.edges.vertices) - 1).max(1);
        let length = match self.form {
            _ if more_paths > 0 || !is_first => 1 + self.random.any_magnitude((longest - 1) / 4),
            Form::Path | Form::Cycle | Form::Deep => longest,
            Form::Caterpillar | Form::Broom | Form::Fork | Form::Spider => longest.div_ceil(2),
            Form::Star | Form::Dense => longest.min(2),
            _ => 1 + self.random.any_magnitude(longest - 1),
        } as usize;
        let vertex = |names: &[u64], label| names.iter().position(|&it| it == label);
        if is_first && self.edges.pair.direction == Direction::Free {
            for (place, label) in [(0, from), (length, to)] {
                let old = vertex(&self.names, label)?;
                self.names.swap(place, old);
            }
        }
        let (start, end) = (vertex(&self.names, from)?, vertex(&self.names, to)?);
        let (distance, length) = (
            end as i64 - start as i64,
            length.min(start.abs_diff(end)) as i64,
        );
        let stop = |step: i64| (start as i64 + distance * step / length) as u32;
        // An edge that is refused is mostly there already, from another path. The whole input is checked anyway.
        (0..length).for_each(|step| _ = self.edges.offer(stop(step), stop(step + 1)));
        Some(end as u32)
    }

    /// Every strongly connected graph is a cycle with paths added, each from and to what is there.
    fn ears(&mut self) -> Option<()> {
        let all = self.edges.vertices;
        let shortest = if self.edges.pair.is_simple { 3 } else { 2 };
        let most = self
            .edges
            .room()
            .saturating_sub(all as usize)
            .min(all.saturating_sub(shortest) as usize) as u64;
        let ears = match self.form {
            Form::Path | Form::Cycle => 0,
            Form::Star | Form::Binary | Form::Dense => most,
            _ => self.random.any_magnitude(most),
        };
        let mut cuts: Vec<u32> = (shortest..all).collect();
        self.random.shuffle(&mut cuts);
        cuts.truncate(ears as usize);
        cuts.sort_unstable();
        let mut start = 0;
        for end in cuts.into_iter().chain((all > 1).then_some(all)) {
            (start + 1..end)
                .all(|vertex| self.edges.offer(vertex - 1, vertex))
                .then_some(())?;
            if start == 0 {
                self.edges.offer(end - 1, 0).then_some(())?;
            }
            for is_entry in [true, false]
                .into_iter()
                .take(if start == 0 { 0 } else { 2 })
            {
                (0..32).find(|&attempt| {
                    let old = if attempt == 0 && self.form == Form::Star {
                        0
                    } else {
                        self.any_below(start)
                    };
                    if is_entry {
                        self.edges.offer(old, start)
                    } else {
                        self.edges.offer(end - 1, old)
                    }
                })?;
            }
            start = end;
        }
        Some(())
    }

    /// Hangs each vertex from an earlier one, leaving out at random those for which there is no edge.
    fn tree(&mut self) -> Option<()> {
        let (all, pair) = (self.edges.vertices, self.edges.pair);
        let is_loose = matches!(
            self.form,
            Form::Random | Form::Dense | Form::Disconnected | Form::Islands
        );
        if is_loose && !pair.is_connected && !self.edges.has(GraphProperty::Forest) {
            return Some(());
        }
        let mut open = 0;
        for vertex in 1..all {
            let is_left_out = is_loose
                && !pair.is_connected
                && self.random.index((all - vertex) as usize) >= self.edges.room();
            if is_left_out || self.edges.room() == 0 || self.edges.are_joined(vertex - 1, vertex) {
                continue;
            }
            let formed = parent(self.form, vertex.into(), all.into(), self.random) as u32;
            while open + 1 < vertex && !self.edges.may_leave(open) {
                open += 1;
            }
            let is_hung = [formed, open, vertex - 1].into_iter().any(|parent| {
                self.edges.are_joined(parent, vertex) || self.edges.offer(parent, vertex)
            });
            (is_hung || !pair.is_connected).then_some(())?;
        }
        Some(())
    }

    /// Offers the edges that are typical of the form. The path on the vertices up to `path_end` gets no shortcut from the long forms.
    fn shape(&mut self, path_end: u32) {
        let (all, offers) = (self.edges.vertices, 4 * self.edges.room() + 16);
        let near = (2..all).flat_map(|reach| (reach..all).map(move |to| (to - reach, to)));
        match self.form {
            Form::Path | Form::Broom | Form::Fork if path_end > 0 => {
                let may_go_back =
                    self.edges.has(GraphProperty::Reaches) && !self.edges.is_ordered();
                for _ in 0..offers {
                    let (a, b) = (self.any_below(all), self.any_below(all));
                    let (low, high) = (a.min(b), a.max(b));
                    match () {
                        () if low > path_end => self.edges.offer(a, b),
                        () if may_go_back && high <= path_end => self.edges.offer(high, low),
                        () if self.edges.has(GraphProperty::Reaches) && high > path_end => {
                            self.edges.offer(low, high)
                        }
                        () => false,
                    };
                }
            }
            Form::Path
            | Form::Cycle
            | Form::Deep
            | Form::Caterpillar
            | Form::Spider
            | Form::Lattice => {
                if self.form == Form::Cycle && all > 2 {
                    self.edges.offer(all - 1, 0);
                }
                near.take(offers)
                    .for_each(|(from, to)| _ = self.edges.offer(from, to));
            }
            Form::Dense => (1..all)
                .flat_map(|to| (0..to).map(move |from| (from, to)))
                .take(offers)
                .for_each(|(from, to)| _ = self.edges.offer(from, to)),
            Form::Disconnected | Form::Islands => {
                let size = if self.form == Form::Islands {
                    (offers / all as usize + 3) as u32
                } else {
                    all.div_ceil(2)
                };
                for _ in 0..offers {
                    let from = self.any_below(all);
                    let start = from / size * size;
                    let to = start + self.any_below(size.min(all - start));
                    self.edges.offer(from, to);
                }
            }
            Form::Parallel => {
                for _ in 0..offers.min(offers * self.edges.list.len()) {
                    let (from, to) = self.random.pick(&self.edges.list);
                    self.edges.offer(from, to);
                }
            }
            _ => {}
        }
    }

    fn labelled(self, labels: Labels) -> Vec<[u64; 2]> {
        let may_turn = labels == Labels::Shuffled && !self.edges.is_directed();
        let name = |&(from, to): &(u32, u32)| {
            let ends = if may_turn && self.random.one_in(2) {
                [to, from]
            } else {
                [from, to]
            };
            ends.map(|end| self.names[end as usize])
        };
        let mut edges: Vec<_> = self.edges.list.iter().map(name).collect();
        match labels {
            Labels::Natural | Labels::Reversed => {}
            Labels::Backward => edges.reverse(),
            Labels::Shuffled | Labels::KeepEnds => self.random.shuffle(&mut edges),
        }
        edges
    }
}
