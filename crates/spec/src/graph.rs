//! Finds where a list of edges lacks a property.

use crate::{GraphProperty, Incidence, Relation};

/// Disjoint sets of the vertices `0..count`.
pub struct Components {
    /// A vertex's parent, or at a root the negated size of its set.
    links: Vec<i32>,
}

impl Components {
    pub fn new(count: usize) -> Self {
        Self {
            links: vec![-1; count],
        }
    }

    pub fn root(&mut self, mut vertex: u32) -> u32 {
        while let Ok(parent) = u32::try_from(self.links[vertex as usize]) {
            let grandparent = self.links[parent as usize];
            if grandparent < 0 {
                return parent;
            }
            self.links[vertex as usize] = grandparent;
            vertex = grandparent as u32;
        }
        vertex
    }

    /// Returns false if the two were in one set already.
    pub fn join(&mut self, first: u32, second: u32) -> bool {
        let (mut large, mut small) = (self.root(first) as usize, self.root(second) as usize);
        if large == small {
            return false;
        }
        if self.links[large] > self.links[small] {
            std::mem::swap(&mut large, &mut small);
        }
        self.links[large] += self.links[small];
        self.links[small] = large as i32;
        true
    }
}

/// Edges are given by their places in the list.
pub(crate) enum GraphFault {
    Loop(usize),
    Repeated(usize),
    ClosesCycle(usize),
    OnCycle(usize),
    Disconnected,
    ClosesOddCycle(usize),
    /// Vertices count from 0.
    NoPath(i64, i64),
    Degree(i64, usize),
}

/// The vertices are `0..vertices`. An end outside them is another rule's fault, and does no harm here.
pub(crate) fn find_fault(
    property: GraphProperty,
    edges: impl ExactSizeIterator<Item = (i64, i64)> + Clone,
    vertices: i128,
    arguments: &[i128],
) -> Option<GraphFault> {
    if let GraphProperty::Degree(incidence, relation) = property {
        return degree_fault(edges, vertices, incidence, relation, arguments[0]);
    }
    let mut edges: Vec<_> = edges.collect();
    // The ends of a path are numbered as one more edge.
    let path = arguments
        .first_chunk()
        .map(|&[from, to]| (from as i64, to as i64));
    edges.extend(path);
    let (mut edges, count) = numbered(edges.iter().copied(), vertices);
    let ends = path.and_then(|_| edges.pop());
    if property.forbids_loops()
        && let Some(place) = edges.iter().position(|(from, to)| from == to)
    {
        return Some(GraphFault::Loop(place));
    }
    match property {
        GraphProperty::Simple => {
            let keys = || {
                edges
                    .iter()
                    .map(|&(from, to)| u64::from(from.min(to)) << 32 | u64::from(from.max(to)))
            };
            crate::check::first_repeat(keys).map(GraphFault::Repeated)
        }
        GraphProperty::Acyclic => edge_on_cycle(&edges, count).map(GraphFault::OnCycle),
        GraphProperty::Degree(..) => None,
        GraphProperty::Bipartite => {
            // Each vertex has a copy on either side.
            let mut sides = Components::new(2 * count);
            let closes = edges.iter().position(|&(from, to)| {
                sides.join(2 * from, 2 * to + 1);
                sides.join(2 * from + 1, 2 * to);
                sides.root(2 * from) == sides.root(2 * from + 1)
            });
            closes.map(GraphFault::ClosesOddCycle)
        }
        GraphProperty::Reaches | GraphProperty::Joins => {
            let ((from, to), path) = (ends?, path?);
            if property == GraphProperty::Joins {
                edges.extend(reversed(&edges));
            }
            (!reached(&edges, count, from)[to as usize])
                .then_some(GraphFault::NoPath(path.0, path.1))
        }
        GraphProperty::StronglyConnected if vertices <= 1 => None,
        GraphProperty::StronglyConnected if count as i128 != vertices => {
            Some(GraphFault::Disconnected)
        }
        GraphProperty::StronglyConnected => {
            let missed = |edges: &[(u32, u32)]| {
                reached(edges, count, 0)
                    .iter()
                    .position(|it| !it)
                    .map(|it| it as i64)
            };
            let onward = missed(&edges).map(|to| GraphFault::NoPath(0, to));
            onward.or_else(|| Some(GraphFault::NoPath(missed(&reversed(&edges))?, 0)))
        }
        GraphProperty::Tree | GraphProperty::Connected | GraphProperty::Forest => {
            let mut components = Components::new(count);
            let mut pieces = vertices;
            for (place, &(from, to)) in edges.iter().enumerate() {
                if components.join(from, to) {
                    pieces -= 1;
                } else if property != GraphProperty::Connected {
                    return Some(GraphFault::ClosesCycle(place));
                }
            }
            (pieces != 1 && property != GraphProperty::Forest).then_some(GraphFault::Disconnected)
        }
    }
}

/// The edges over small vertex numbers, and how many numbers there are.
fn numbered(
    edges: impl ExactSizeIterator<Item = (i64, i64)> + Clone,
    vertices: i128,
) -> (Vec<(u32, u32)>, usize) {
    let count = vertices.clamp(0, 4 * edges.len() as i128 + 4) as u64;
    if edges
        .clone()
        .all(|(from, to)| (from as u64).max(to as u64) < count)
    {
        return (
            edges.map(|(from, to)| (from as u32, to as u32)).collect(),
            count as usize,
        );
    }
    let mut labels: Vec<i64> = edges.clone().flat_map(|(from, to)| [from, to]).collect();
    labels.sort_unstable();
    labels.dedup();
    let number = |label| labels.partition_point(|&other| other < label) as u32;
    (
        edges.map(|(from, to)| (number(from), number(to))).collect(),
        labels.len(),
    )
}

fn edge_on_cycle(edges: &[(u32, u32)], count: usize) -> Option<usize> {
    const NONE: u32 = u32::MAX;
    let mut entering = vec![0u32; count];
    let mut last_leaving = vec![NONE; count];
    let mut earlier_leaving = Vec::with_capacity(edges.len());
    for (place, &(from, to)) in edges.iter().enumerate() {
        entering[to as usize] += 1;
        earlier_leaving.push(std::mem::replace(
            &mut last_leaving[from as usize],
            place as u32,
        ));
    }
    let mut free: Vec<usize> = (0..count).filter(|&vertex| entering[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        let mut edge = last_leaving[vertex];
        while edge != NONE {
            let to = edges[edge as usize].1 as usize;
            entering[to] -= 1;
            if entering[to] == 0 {
                free.push(to);
            }
            edge = earlier_leaving[edge as usize];
        }
    }
    // Every vertex that is left has an edge from another that is left; following those ends on a cycle.
    let mut vertex = entering.iter().position(|&left| left > 0)?;
    let mut way_back = vec![0; count];
    for (place, &(_, to)) in edges
        .iter()
        .enumerate()
        .filter(|(_, edge)| entering[edge.0 as usize] > 0)
    {
        way_back[to as usize] = place;
    }
    for _ in 0..count {
        vertex = edges[way_back[vertex]].0 as usize;
    }
    Some(way_back[vertex])
}

fn reversed(edges: &[(u32, u32)]) -> Vec<(u32, u32)> {
    edges.iter().map(|&(from, to)| (to, from)).collect()
}

fn reached(edges: &[(u32, u32)], count: usize, start: u32) -> Vec<bool> {
    let mut edges = edges.to_vec();
    edges.sort_unstable();
    let (mut is_reached, mut stack) = (vec![false; count], vec![start]);
    while let Some(vertex) = stack.pop() {
        if !std::mem::replace(&mut is_reached[vertex as usize], true) {
            let leaving = edges[edges.partition_point(|edge| edge.0 < vertex)..].iter();
            stack.extend(
                leaving
                    .take_while(|edge| edge.0 == vertex)
                    .map(|edge| edge.1),
            );
        }
    }
    is_reached
}

fn degree_fault(
    edges: impl Iterator<Item = (i64, i64)>,
    vertices: i128,
    incidence: Incidence,
    relation: Relation,
    bound: i128,
) -> Option<GraphFault> {
    let mut ends = Vec::new();
    for (from, to) in edges {
        ends.extend((incidence != Incidence::In).then_some(from));
        ends.extend((incidence != Incidence::Out).then_some(to));
    }
    ends.sort_unstable();
    let mut degrees: Vec<_> = ends
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len()))
        .collect();
    let bare = (0..)
        .zip(&degrees)
        .take_while(|(vertex, it)| it.0 == *vertex)
        .count() as i64;
    degrees.extend((i128::from(bare) < vertices).then_some((bare, 0)));
    let (vertex, degree) = degrees
        .into_iter()
        .find(|it| !relation.holds(it.1 as i128, bound))?;
    Some(GraphFault::Degree(vertex, degree))
}
