//! Builds the edges of a graph of a given form, with the declared properties.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Drawer, Run};
use crate::engine::plan::{Direction, Pair, Step};
use crate::random::Random;
use crate::style::{Form, Labels, Shape, Style};

/// One multiplication: the keys are our own, and the set is never iterated.
#[derive(Default)]
struct EdgeHasher(u64);

impl Hasher for EdgeHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|&byte| self.write_u64(self.0 ^ u64::from(byte)));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Edges over the vertices `0..vertices`, whose order is topological if the graph is acyclic.
struct Builder<'a> {
    pair: &'a Pair,
    random: &'a mut Random,
    vertices: u32,
    wanted: usize,
    edges: Vec<(u32, u32)>,
    /// Kept only where edges may not repeat.
    seen: Option<HashSet<u64, BuildHasherDefault<EdgeHasher>>>,
}

/// The parent of a vertex, from 1, in a tree of this form on the vertices `0..vertices`.
pub(super) fn parent(form: Form, vertex: u64, vertices: u64, random: &mut Random) -> u64 {
    let half = (vertices / 2).max(1);
    match form {
        Form::Path | Form::Cycle => vertex - 1,
        Form::Star => 0,
        Form::Binary => (vertex - 1) / 2,
        Form::Caterpillar | Form::Broom if vertex < half => vertex - 1,
        Form::Caterpillar => (vertex - half).min(half - 1),
        Form::Broom => half - 1,
        Form::Fork if vertex == vertices - vertices / 4 => 0,
        Form::Fork => vertex - 1,
        Form::Spider => vertex.saturating_sub(3),
        Form::Deep | Form::Parallel => vertex - 1 - random.up_to((vertex - 1).min(2)),
        Form::Lattice if vertex.is_multiple_of(vertices.isqrt()) => vertex - vertices.isqrt(),
        Form::Lattice => vertex - 1,
        Form::Bipartite => vertex - 1 - 2 * random.up_to((vertex - 1) / 2),
        Form::Random | Form::Dense | Form::Disconnected | Form::Islands => random.up_to(vertex - 1),
    }
}

impl Drawer<'_> {
    /// Drafts both ends of the edges, when the first of them is drawn.
    pub(super) fn prepare_graph(&mut self, step: &Step, run: &Run, style: Style) -> Option<()> {
        let leads = |pair: &&Pair| {
            [pair.from, pair.to]
                .into_iter()
                .min_by_key(|&end| self.plan.place(end))
                == Some(step.var)
        };
        let Some((pair, (first, last))) = self
            .plan
            .pairs
            .iter()
            .find(leads)
            .and_then(|pair| Some((pair, pair.vertices.as_ref()?)))
        else {
            return Some(());
        };
        let style = if step.var == pair.from {
            style
        } else {
            self.recipe.style(pair.from)
        };
        let form = match style.shape {
            Shape::Graph(form) if pair.allows(form) => form,
            _ if pair.is_declared => Form::Random,
            _ => return Some(()),
        };
        let first = self.partial.place.eval(&self.partial.input, first)?;
        let count = u64::try_from(self.partial.place.eval(&self.partial.input, last)? - first + 1)
            .ok()
            .filter(|&count| count > 0)?;
        let (lines, lone) = self.edge_lines(pair, run);
        if !pair.promises.is_empty() {
            return self.prepare_promised_graph(pair, &lines, (first, count), form, style.labels);
        }
        // Most vertices of a very sparse graph have no edge, and need no place in a table.
        let vertices = count.min(4 * lines.len() as u64 + 4) as u32;
        let seen = (!pair.is_tree && (pair.is_simple || pair.is_distinct))
            .then(|| HashSet::with_capacity_and_hasher(lines.len(), Default::default()));
        let mut builder = Builder {
            pair,
            random: self.random,
            vertices,
            wanted: lines.len(),
            edges: Vec::with_capacity(lines.len()),
            seen,
        };
        if !builder.is_full() {
            builder.build(form)?;
        }
        let edges = builder.labelled(style.labels);
        let spread = |vertex: u32| match u64::from(vertices) == count {
            true => i128::from(vertex),
            false => i128::from(vertex) * i128::from(count - 1) / i128::from(vertices - 1),
        };
        for (end, is_from) in [(pair.from, true), (pair.to, false)] {
            let origin = first - self.plan.step(end).bias;
            let prepared = &mut self.prepared[end.0];
            prepared.resize(run.span.end, 0);
            for (slot, &(from, to)) in edges.iter().enumerate() {
                prepared[lines.repetition(slot)] =
                    (origin + spread(if is_from { from } else { to })) as i64;
            }
            // An end by itself asks about the graph, so it names a vertex that has edges if one has.
            for &at in &lone {
                let vertex = match edges.is_empty() {
                    true => self.random.up_to((vertices - 1).into()) as u32,
                    false => self.random.pick(&edges).0,
                };
                prepared[at] = (origin + spread(vertex)) as i64;
            }
        }
        Some(())
    }

    /// The repetitions that hold both ends, and those that hold one, as `2 u` does beside `1 u v`.
    fn edge_lines(&mut self, pair: &Pair, run: &Run) -> (Run, Vec<usize>) {
        let ends = [pair.from, pair.to].map(|end| self.plan.step(end));
        let (mut present, mut lone) = (run.present.clone(), Vec::new());
        if ends[0].presence != ends[1].presence {
            let both = present.insert(Vec::new());
            for at in run.span.clone() {
                match ends.map(|end| self.partial.is_present(end, at)) {
                    [true, true] => both.push(at),
                    [false, false] => {}
                    _ => lone.push(at),
                }
            }
        }
        let lines = Run {
            span: run.span.clone(),
            present,
            windows: Vec::new(),
        };
        (lines, lone)
    }
}

impl Builder<'_> {
    fn is_full(&self) -> bool {
        self.edges.len() >= self.wanted
    }

    /// Whether the edge from `a` to `b` differs from that from `b` to `a`.
    fn has_directions(&self) -> bool {
        !self.pair.is_simple && !self.pair.is_acyclic && self.pair.direction == Direction::Free
    }

    /// Adds an edge if there is room for it and it is allowed.
    fn offer(&mut self, from: u32, to: u32) {
        if self.is_full() || (from == to && self.pair.is_loopless) {
            return;
        }
        let (from, to) = if self.has_directions() {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        };
        if self
            .seen
            .as_mut()
            .is_none_or(|seen| seen.insert(u64::from(from) << 32 | u64::from(to)))
        {
            self.edges.push((from, to));
        }
    }

    fn offer_all(&mut self, edges: impl Iterator<Item = (u32, u32)>) {
        for (from, to) in edges {
            if self.is_full() {
                return;
            }
            self.offer(from, to);
        }
    }

    /// Offers random edges a bounded number of times; `second` picks an edge's other end.
    fn offer_random(&mut self, second: impl Fn(&mut Random, u32) -> u32) {
        for _ in 0..4 * (self.wanted - self.edges.len()) + 16 {
            if self.is_full() {
                return;
            }
            let from = self.random.up_to((self.vertices - 1).into()) as u32;
            let to = second(self.random, from);
            self.offer(from, to);
        }
    }

    fn build(&mut self, form: Form) -> Option<()> {
        let all = self.vertices;
        let needs_tree = self.pair.is_connected
            || !matches!(
                form,
                Form::Random | Form::Dense | Form::Disconnected | Form::Islands
            );
        let room = match form {
            _ if self.pair.is_connected => self.wanted + 1,
            Form::Cycle => self.wanted,
            Form::Parallel | Form::Lattice => self.wanted / 2 + 1,
            _ => self.wanted + 1,
        };
        let used = (all as usize).min(room) as u32;
        if needs_tree {
            self.tree(form, used);
        }
        self.extra_edges(form, used);
        if matches!(form, Form::Path | Form::Deep | Form::Lattice) && used < all {
            // The far end is the last vertex.
            let moved = |end: u32| {
                if end == used - 1 && end > 0 {
                    all - 1
                } else {
                    end
                }
            };
            let edges: Vec<_> = self
                .edges
                .drain(..)
                .map(|(from, to)| (moved(from), moved(to)))
                .collect();
            self.seen.iter_mut().for_each(HashSet::clear);
            self.offer_all(edges.into_iter());
        }
        self.fill();
        self.is_full().then_some(())
    }

    fn tree(&mut self, form: Form, used: u32) {
        if form == Form::Random && self.random.one_in(2) {
            return self.uniform_tree(used);
        }
        for vertex in 1..used {
            let parent = parent(form, vertex.into(), used.into(), self.random);
            self.offer(parent as u32, vertex);
        }
    }

    /// Aldous's construction: with shuffled labels, every tree is as likely as any other.
    fn uniform_tree(&mut self, used: u32) {
        for vertex in 1..used {
            let parent = (self.random.up_to((used - 1).into()) as u32).min(vertex - 1);
            self.offer(parent, vertex);
        }
    }

    /// Adds the edges that the form has beyond its tree.
    fn extra_edges(&mut self, form: Form, used: u32) {
        let all = self.vertices;
        let within = |size: u32| {
            move |random: &mut Random, from: u32| {
                let start = from / size * size;
                start + random.up_to((size.min(all - start) - 1).into()) as u32
            }
        };
        match form {
            Form::Path
            | Form::Cycle
            | Form::Deep
            | Form::Caterpillar
            | Form::Spider
            | Form::Fork => {
                if form == Form::Cycle {
                    self.offer(used - 1, 0);
                }
                // Short chords, so that distances stay long.
                self.offer_all(
                    (2..used).flat_map(|reach| (reach..used).map(move |to| (to - reach, to))),
                );
            }
            Form::Lattice => {
                let side = used.isqrt();
                self.offer_all(
                    (side..used)
                        .filter(|to| to % side != 0)
                        .map(|to| (to - side, to)),
                );
            }
            Form::Dense => {
                self.offer_all((1..all).flat_map(|to| (0..to).map(move |from| (from, to))))
            }
            Form::Parallel => self.double_edges(),
            Form::Bipartite if all > 1 => self.offer_random(|random, from| {
                let other_side = (all + from % 2) / 2;
                2 * random.up_to((other_side - 1).into()) as u32 + 1 - from % 2
            }),
            Form::Disconnected | Form::Islands => {
                let smallest = (2 * self.wanted as u64 / u64::from(all) + 2) as u32;
                let sizes = [smallest, 2 * smallest, all.div_ceil(2), all - 1];
                for size in sizes
                    .into_iter()
                    .skip(if form == Form::Islands { 0 } else { 2 })
                    .filter(|size| (1..all).contains(size))
                {
                    self.offer_random(within(size));
                }
            }
            _ => {}
        }
    }

    /// Repeats edges, in both directions, and adds loops where those are allowed.
    fn double_edges(&mut self) {
        let originals = self.edges.len();
        while !self.is_full() && originals > 0 {
            let (from, to) = self.edges[self.random.index(originals)];
            match self.random.up_to(7) {
                0 => self.offer(from, from),
                1 | 2 => self.offer(to, from),
                _ => self.offer(from, to),
            }
        }
    }

    fn fill(&mut self) {
        let all = self.vertices;
        let is_crowded = self.seen.is_some() && u64::from(all).pow(2) <= 8 * self.wanted as u64;
        if !is_crowded {
            for _ in 0..8 {
                self.offer_random(|random, _| random.up_to((all - 1).into()) as u32);
            }
        } else if !self.is_full() {
            let has_directions = self.has_directions();
            let mut every: Vec<_> = (0..all)
                .flat_map(|to| {
                    (0..if has_directions { all } else { to + 1 }).map(move |from| (from, to))
                })
                .collect();
            self.random.shuffle(&mut every);
            self.offer_all(every.into_iter());
        }
    }

    /// The edges with their vertices renumbered, and in their final order.
    fn labelled(self, labels: Labels) -> Vec<(u32, u32)> {
        let mut names: Vec<u32> = (0..self.vertices).collect();
        match (labels, names.as_mut_slice()) {
            (Labels::Shuffled, names) | (Labels::KeepEnds, [_, names @ .., _]) => {
                self.random.shuffle(names)
            }
            (Labels::Reversed, names) => names.reverse(),
            _ => {}
        }
        let may_turn = labels == Labels::Shuffled
            && !self.pair.is_acyclic
            && (self.pair.is_simple || !self.pair.is_distinct)
            && self.pair.is_declared;
        let oriented = |(from, to): (u32, u32)| {
            let (from, to) = (names[from as usize], names[to as usize]);
            let turns = match self.pair.direction {
                Direction::Ascending => from > to,
                Direction::Descending => from < to,
                Direction::Free => may_turn && self.random.one_in(2),
            };
            if turns { (to, from) } else { (from, to) }
        };
        let mut edges: Vec<_> = self.edges.into_iter().map(oriented).collect();
        match labels {
            Labels::Natural | Labels::Reversed => {}
            Labels::Backward => edges.reverse(),
            Labels::Shuffled | Labels::KeepEnds => self.random.shuffle(&mut edges),
        }
        edges
    }
}
