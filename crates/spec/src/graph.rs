//! Finds where a list of edges fails to be simple, connected, a tree or acyclic.

use crate::GraphProperty;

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
}

/// The vertices are `0..vertices`. An end outside them is another rule's fault, and does no harm here.
pub(crate) fn find_fault(
    property: GraphProperty,
    edges: impl ExactSizeIterator<Item = (i64, i64)> + Clone,
    vertices: i128,
) -> Option<GraphFault> {
    let (edges, count) = numbered(edges, vertices);
    if property != GraphProperty::Connected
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
        GraphProperty::Tree | GraphProperty::Connected => {
            let mut components = Components::new(count);
            let mut pieces = vertices;
            for (place, &(from, to)) in edges.iter().enumerate() {
                if components.join(from, to) {
                    pieces -= 1;
                } else if property == GraphProperty::Tree {
                    return Some(GraphFault::ClosesCycle(place));
                }
            }
            (pieces != 1).then_some(GraphFault::Disconnected)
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
