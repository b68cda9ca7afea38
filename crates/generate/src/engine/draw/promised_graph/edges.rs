//! A growing list of edges that never breaks a promise which more edges could not mend.

use cairn_spec::{Components, GraphProperty, Incidence};
use foldhash::{HashSet, HashSetExt};

use crate::engine::plan::{Direction, Pair};
use crate::random::Random;

const BOTH: usize = Incidence::Both as usize;
const IN: usize = Incidence::In as usize;
const OUT: usize = Incidence::Out as usize;
const ROUNDS: usize = 40;

pub(super) struct Edges<'a> {
    pub pair: &'a Pair,
    pub vertices: u32,
    pub list: Vec<(u32, u32)>,
    wanted: usize,
    seen: HashSet<(u32, u32)>,
    /// These three go by [`Incidence`].
    degrees: Vec<[u32; 3]>,
    least: [u32; 3],
    most: [u32; 3],
    components: Components,
    /// For a bipartite graph, with a copy of each vertex on either side.
    sides: Option<Components>,
}

impl<'a> Edges<'a> {
    pub fn new(
        pair: &'a Pair,
        vertices: u32,
        wanted: usize,
        least: [u32; 3],
        most: [u32; 3],
    ) -> Self {
        let count = vertices as usize;
        let is_bipartite = pair
            .promises
            .iter()
            .any(|it| it.property == GraphProperty::Bipartite);
        Self {
            pair,
            vertices,
            wanted,
            least,
            most,
            list: Vec::with_capacity(wanted),
            seen: HashSet::new(),
            degrees: vec![[0; 3]; count],
            components: Components::new(count),
            sides: is_bipartite.then(|| Components::new(2 * count)),
        }
    }

    pub fn has(&self, property: GraphProperty) -> bool {
        self.pair.promises.iter().any(|it| it.property == property)
    }

    pub fn room(&self) -> usize {
        self.wanted - self.list.len()
    }

    /// Every edge runs from an earlier vertex to a later.
    pub fn is_ordered(&self) -> bool {
        self.pair.is_acyclic || self.pair.direction != Direction::Free
    }

    /// Turning an edge round could break a rule.
    pub fn is_directed(&self) -> bool {
        use GraphProperty::{Degree, Reaches, StronglyConnected};
        let minds = |property| {
            matches!(
                property,
                Reaches | StronglyConnected | Degree(Incidence::In | Incidence::Out, _)
            )
        };
        self.is_ordered()
            || (self.pair.is_distinct && !self.pair.is_simple)
            || self.pair.promises.iter().any(|it| minds(it.property))
    }

    pub fn are_joined(&mut self, first: u32, second: u32) -> bool {
        self.components.root(first) == self.components.root(second)
    }

    fn has_room(&self, vertex: u32, side: usize) -> bool {
        [BOTH, side]
            .iter()
            .all(|&it| self.degrees[vertex as usize][it] < self.most[it])
    }

    pub fn may_leave(&self, vertex: u32) -> bool {
        self.has_room(vertex, OUT)
    }

    fn key(&self, (from, to): (u32, u32)) -> (u32, u32) {
        if self.pair.is_simple {
            (from.min(to), from.max(to))
        } else {
            (from, to)
        }
    }

    fn count(&mut self, (from, to): (u32, u32), change: i32) {
        for (vertex, side) in [(from, OUT), (from, BOTH), (to, IN), (to, BOTH)] {
            let degree = &mut self.degrees[vertex as usize][side];
            *degree = degree.wrapping_add_signed(change);
        }
    }

    /// Adds an edge if there is room for it and it is allowed.
    pub fn offer(&mut self, from: u32, to: u32) -> bool {
        let (from, to) = if self.is_ordered() {
            (from.min(to), from.max(to))
        } else {
            (from, to)
        };
        let is_refused = self.room() == 0
            || (from == to
                && (self.pair.is_loopless
                    || self.degrees[from as usize][BOTH] + 2 > self.most[BOTH]))
            || !self.has_room(from, OUT)
            || !self.has_room(to, IN)
            || ((self.pair.is_tree || self.has(GraphProperty::Forest))
                && self.are_joined(from, to))
            || self
                .sides
                .as_mut()
                .is_some_and(|sides| sides.root(2 * from) == sides.root(2 * to))
            || ((self.pair.is_simple || self.pair.is_distinct)
                && !self.seen.insert(self.key((from, to))));
        if is_refused {
            return false;
        }
        self.components.join(from, to);
        if let Some(sides) = &mut self.sides {
            sides.join(2 * from, 2 * to + 1);
            sides.join(2 * from + 1, 2 * to);
        }
        self.count((from, to), 1);
        self.list.push((from, to));
        true
    }

    fn remove(&mut self, place: usize) -> (u32, u32) {
        let edge = self.list.swap_remove(place);
        self.seen.remove(&self.key(edge));
        self.count(edge, -1);
        edge
    }

    /// Joins vertices that lack edges to each other, and at last to any.
    pub fn raise_degrees(&mut self, random: &mut Random) {
        for round in 0..ROUNDS {
            let lacking = |side: usize| {
                let lack = |vertex: u32| {
                    self.least[side]
                        .saturating_sub(self.degrees[vertex as usize][side])
                        .min(self.wanted as u32)
                };
                (0..self.vertices)
                    .flat_map(|vertex| std::iter::repeat_n(vertex, lack(vertex) as usize))
                    .take(2 * self.wanted)
                    .collect::<Vec<_>>()
            };
            let (mut sources, mut targets) = (lacking(OUT), lacking(IN));
            if sources.is_empty() && targets.is_empty() {
                sources = lacking(BOTH);
                random.shuffle(&mut sources);
                targets = sources.split_off(if round < ROUNDS / 2 {
                    sources.len() / 2
                } else {
                    sources.len()
                });
            }
            if (sources.is_empty() && targets.is_empty()) || self.room() == 0 {
                return;
            }
            random.shuffle(&mut sources);
            random.shuffle(&mut targets);
            if round >= ROUNDS / 2 && !sources.is_empty() {
                targets.clear();
            }
            for place in 0..sources.len().max(targets.len()) {
                let [from, to] = [&sources, &targets].map(|ends| {
                    ends.get(place)
                        .copied()
                        .unwrap_or_else(|| random.up_to((self.vertices - 1).into()) as u32)
                });
                self.offer(from, to);
            }
        }
    }

    /// Adds random edges until there are enough. The first `needed` stay.
    pub fn fill(&mut self, needed: usize, random: &mut Random) -> Option<()> {
        let mut has_tried_all = false;
        for _ in 0..ROUNDS {
            let open = |side| {
                (0..self.vertices)
                    .filter(|&it| self.has_room(it, side))
                    .collect::<Vec<_>>()
            };
            let (sources, targets) = (open(OUT), open(IN));
            if self.room() == 0 || sources.is_empty() || targets.is_empty() {
                break;
            }
            if has_tried_all {
                for _ in 0..(8 * self.room() + 64).min(64 * (self.list.len() - needed)) {
                    self.switch(
                        random.pick(&sources),
                        random.pick(&targets),
                        needed + random.index(self.list.len() - needed),
                    );
                }
            } else if sources.len() * targets.len() <= 8 * self.wanted
                && (self.pair.is_simple || self.pair.is_distinct || sources.len() <= 2)
            {
                let mut every: Vec<_> = sources
                    .iter()
                    .flat_map(|&from| targets.iter().map(move |&to| (from, to)))
                    .collect();
                random.shuffle(&mut every);
                let before = self.room();
                every
                    .into_iter()
                    .for_each(|(from, to)| _ = self.offer(from, to));
                has_tried_all = self.room() == before;
            } else {
                (0..4 * self.room() + 16)
                    .for_each(|_| _ = self.offer(random.pick(&sources), random.pick(&targets)));
            }
        }
        let is_enough = |degrees: &[u32; 3]| {
            degrees
                .iter()
                .zip(self.least)
                .all(|(&degree, least)| degree >= least)
        };
        (self.room() == 0 && self.degrees.iter().all(is_enough)).then_some(())
    }

    /// Where `from` and `to` cannot be joined, splits another edge between them: its ends keep their degrees.
    fn switch(&mut self, from: u32, to: u32, place: usize) {
        let (start, end) = self.remove(place);
        if self.offer(from, end) {
            if self.offer(start, to) {
                return;
            }
            self.remove(self.list.len() - 1);
        }
        self.seen.insert(self.key((start, end)));
        self.count((start, end), 1);
        self.list.push((start, end));
    }
}
