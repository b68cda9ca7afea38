//! Graphs that are built round a given core: chains for union-find, and directed cycles.

use std::collections::VecDeque;

use cairn_spec::{Input, Place, VarId};

use super::super::case::Case;
use super::{Pattern, Role, hard, pattern};
use crate::engine::plan::{Direction, Pair};

/// From, to, and a weight from 1, which is moved into the range of the weights.
pub(super) type Edge = (usize, usize, i128);

/// The part of a graph that matters. Its first vertex is the start, and its last the goal.
pub(super) struct Core {
    pub vertices: usize,
    pub edges: Vec<Edge>,
}

pub(super) const CHAINS: &[Pattern] = &[
    hard("chain-up", 2, |case, var| chain(case, var, false)),
    hard("chain-down", 2, |case, var| chain(case, var, true)),
];

pub(super) const CYCLES: &[Pattern] = &[
    pattern("directed-cycle", (5, 9), |case, var| {
        around(case, var, |size, _| path_back_to(size + 2, 0))
    }),
    pattern("tail-and-cycle", (6, 8), |case, var| {
        around(case, var, |size, _| {
            path_back_to(size + 3, size.div_ceil(2))
        })
    }),
    pattern("chain-of-cycles", (5, 5), |case, var| {
        around(case, var, |size, _| {
            let triangle = |at: usize| {
                [
                    (2 * at, 2 * at + 1, 1),
                    (2 * at + 1, 2 * at + 2, 1),
                    (2 * at + 2, 2 * at, 1),
                ]
            };
            Core {
                vertices: 2 * size + 1,
                edges: (0..size).flat_map(triangle).collect(),
            }
        })
    }),
];

/// A few groups in which all know each other, each joined to the next by one edge.
pub(super) const CLIQUES: &[Pattern] = &[pattern("chain-of-cliques", (4, 4), |case, var| {
    around(case, var, |size, _| {
        const GROUPS: usize = 3;
        let members = size.isqrt() + 2;
        let within = |to: usize| (to / members * members..to).map(move |from| (from, to, 1));
        let bridges = (1..GROUPS).map(|group| (group * members - 1, group * members, 1));
        Core {
            vertices: GROUPS * members,
            edges: (0..GROUPS * members)
                .flat_map(within)
                .chain(bridges)
                .collect(),
        }
    })
})];

/// The goal is the vertex that a search from the start reaches last.
pub(super) const ENDS: &[Pattern] = &[pattern("farthest", (8, 10), |case, var| {
    let from = *case.those(|role| role == Role::Edges).first()?;
    let pair = case
        .generator
        .plan
        .pairs
        .iter()
        .find(|it| it.from == from)?;
    let places = pair.lines(case);
    let (first, count) = pair.vertex_range(case.input, *places.first()?)?;
    let mut next = vec![Vec::new(); Some(count).filter(|&it| it <= 16 * places.len() + 1000)?];
    let vertex = |value: Option<i128>| {
        usize::try_from(value? - first)
            .ok()
            .filter(|&it| it < count)
    };
    for &at in &places {
        let (from, to) = (
            vertex(case.input.value(pair.from, at))?,
            vertex(case.input.value(pair.to, at))?,
        );
        next[from].push(to);
        if pair.is_tree {
            next[to].push(from);
        }
    }
    let earlier = case
        .those(|role| role == Role::Position)
        .into_iter()
        .rfind(|&it| it < var);
    let start = match earlier {
        Some(_) if next[0].is_empty() => vertex(case.input.value(pair.from, places[0]))?,
        _ => 0,
    };
    let (mut queue, mut is_seen, mut last) = (VecDeque::from([start]), vec![false; count], start);
    is_seen[start] = true;
    while let Some(vertex) = queue.pop_front() {
        last = vertex;
        queue.extend(
            next[vertex]
                .iter()
                .filter(|&&it| !std::mem::replace(&mut is_seen[it], true)),
        );
    }
    earlier
        .into_iter()
        .for_each(|it| case.set(it, [first + start as i128]));
    case.set(var, [first + last as i128]);
    Some(())
})];

impl Pair {
    /// The first vertex and the number of vertices, of the graph that has the line `at`.
    pub(crate) fn vertex_range(&self, input: &Input, at: usize) -> Option<(i128, usize)> {
        let ((first, last), series) = (self.vertices.as_ref()?, input.column(self.from).series);
        let mut place = Place::new(input);
        if at < input.repetitions(series) {
            place.seek(input, series, at);
        }
        let first = place.eval(input, first)?;
        let count = usize::try_from(place.eval(input, last)? - first + 1).ok()?;
        (count > 0).then_some((first, count))
    }

    pub(crate) fn oriented(&self, from: usize, to: usize) -> (usize, usize) {
        match self.direction {
            Direction::Free => (from, to),
            Direction::Ascending => (from.min(to), from.max(to)),
            Direction::Descending => (from.max(to), from.min(to)),
        }
    }

    /// The repetitions that hold both ends.
    fn lines(&self, case: &Case) -> Vec<usize> {
        let (mut places, second) = (case.places(self.from), case.places(self.to));
        places.retain(|at| second.binary_search(at).is_ok());
        places
    }
}

fn path_back_to(vertices: usize, target: usize) -> Core {
    let next = |at: usize| (at, if at + 1 < vertices { at + 1 } else { target }, 1);
    Core {
        vertices,
        edges: (0..vertices).map(next).collect(),
    }
}

/// Without ranks, each union hangs the whole chain below the next vertex. All later lines and queries
/// then name its far end.
fn chain(case: &mut Case, var: VarId, is_mirrored: bool) -> Option<()> {
    let pair = case.generator.plan.pairs.iter().find(|it| it.from == var)?;
    let places = pair.lines(case);
    let (first, count) = pair.vertex_range(case.input, *places.first()?)?;
    let (lines, later) = (
        places.len(),
        case.those(|role| matches!(role, Role::Edges | Role::Positions)),
    );
    let links = (count - 1).min(if pair.is_declared || later.len() > 1 {
        lines
    } else {
        lines.div_ceil(2)
    });
    let from_far_end =
        (0..links).flat_map(|end| (end + 2..=links).rev().map(move |other| (end, other)));
    let repeats = !pair.is_simple && !pair.is_distinct;
    let spare = from_far_end
        .take(if repeats { links } else { lines })
        .cycle();
    let edges: Vec<_> = (0..links)
        .map(|at| (at, at + 1))
        .chain(spare)
        .take(lines)
        .collect();
    let oriented = |&(a, b): &(usize, usize)| {
        if is_mirrored {
            pair.oriented(b, a)
        } else {
            pair.oriented(a, b)
        }
    };
    case.set_at(
        pair.from,
        &places,
        edges.iter().map(|it| first + oriented(it).0 as i128),
    );
    case.set_at(
        pair.to,
        &places,
        edges.iter().map(|it| first + oriented(it).1 as i128),
    );
    for query in later.into_iter().filter(|&it| it > pair.to) {
        case.fill(query, |_, _| first);
        if let Some(other) = case.generator.plan.pairs.iter().find(|it| it.from == query) {
            case.fill(other.to, |_, at| {
                first + (links - at % links.clamp(1, 8).min(links + 1)) as i128
            });
        }
    }
    Some(())
}

/// Writes the largest core that fits. `core` gets its size, from 1, and the greatest weight. The vertices
/// and edges that are left hang from the start by heavy edges, where they shorten no path.
pub(super) fn around(case: &mut Case, var: VarId, core: fn(usize, i128) -> Core) -> Option<()> {
    let (generator, model) = (case.generator, case.generator.spec.model());
    let pair = generator.plan.pairs.iter().find(|it| it.from == var)?;
    let places = pair.lines(case);
    let (lines, (first, count)) = (
        places.len(),
        pair.vertex_range(case.input, *places.first()?)?,
    );
    let mut weights = case.those(|role| role == Role::List);
    weights.retain(|&it| {
        model.var(it).series == model.var(var).series
            && model.var(it).presence == model.var(var).presence
    });
    let heaviest = weights
        .iter()
        .filter_map(|&it| Some(case.room(it)?.1.greatest))
        .max()
        .unwrap_or(1);
    let vertices = count.min(2 * lines + 2);
    let fits = |core: &Core| {
        let (left, spare) = (
            vertices.checked_sub(core.vertices)?,
            lines.checked_sub(core.edges.len())?,
        );
        let may_repeat = !pair.is_simple && !pair.is_distinct;
        ((spare >= left || !pair.is_connected) && (spare <= left * (left + 1) / 2 || may_repeat))
            .then_some(left)
    };
    let sizes = std::iter::successors(Some(vertices.min(lines)), |size| {
        Some(size * 7 / 8).filter(|&it| it > 0)
    });
    let (
        Core {
            vertices: used,
            mut edges,
        },
        left,
    ) = sizes
        .map(|size| core(size, heaviest))
        .find_map(|core| fits(&core).map(|left| (core, left)))?;
    let outside = |at: usize| if at == 0 { 0 } else { used + at - 1 };
    let chords = (1..=left).flat_map(|reach| {
        (reach..=left).map(move |to| (outside(to - reach), outside(to), heaviest))
    });
    let repeated = (edges.first()?.0, edges[0].1, heaviest);
    edges.extend(
        chords
            .chain(std::iter::repeat(repeated))
            .take(lines - edges.len()),
    );

    let mut labels: Vec<usize> = (0..vertices).collect();
    labels[used - 1..].rotate_right(1);
    labels[used - 1] = count - 1;
    if pair.direction == Direction::Free && used > 3 {
        case.random.shuffle(&mut labels[1..used - 1]);
    }
    case.random.shuffle(&mut edges);
    let ends = |edge: &Edge| pair.oriented(labels[edge.0], labels[edge.1]);
    case.set_at(
        pair.from,
        &places,
        edges.iter().map(|it| first + ends(it).0 as i128),
    );
    case.set_at(
        pair.to,
        &places,
        edges.iter().map(|it| first + ends(it).1 as i128),
    );
    // A core whose weights are all 1 leaves them as they were drawn, unless ties are its point.
    let has_weights = edges.iter().any(|it| it.2 != 1 && it.2 != heaviest);
    for weight in weights.into_iter().filter(|_| has_weights) {
        let range = case.room(weight)?.1;
        case.set(
            weight,
            edges
                .iter()
                .map(|it| it.2.clamp(range.least, range.greatest)),
        );
    }
    let terminals = case.those(|role| role == Role::Position);
    for (terminal, vertex) in terminals.into_iter().zip([0, count - 1]) {
        case.set(terminal, [first + vertex as i128]);
    }
    Some(())
}
