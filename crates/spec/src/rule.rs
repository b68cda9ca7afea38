//! The rules that constrain an input.

use crate::{Expr, Pairs, Relation, SeriesId, Span, StateTest, Test, VarId};

/// A demand on every repetition of `series` that passes the guards, in their order.
#[derive(Clone, Debug)]
pub struct Rule {
    pub series: SeriesId,
    pub guards: Vec<Test>,
    pub demand: Demand,
    pub span: Span,
    /// The part of the constraint that this rule stands for, such as `l <= r`.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Demand {
    Test(Test),
    /// Within a run no two repetitions agree in all of these. A character variable of a series
    /// below the rule's stands for its whole string.
    Distinct(Vec<VarId>),
    Graph(Graph),
    Pairs(Pairs),
    Points(Points),
    /// The brackets among the run's characters match.
    Brackets(VarId),
    Region(Region),
    State(StateTest),
}

/// The run is a list of points in the plane.
#[derive(Clone, Debug)]
pub struct Points {
    pub property: PlaneProperty,
    pub x: VarId,
    pub y: VarId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaneProperty {
    /// Strictly, in either direction.
    Convex,
    SimplePolygon,
    NoThreeCollinear,
    Clockwise,
    Counterclockwise,
}

/// The run is the rows of a grid, in which the marked cells are joined side to side by open ones.
#[derive(Clone, Debug)]
pub struct Region {
    pub cells: VarId,
    /// Includes the marked characters.
    pub open: Vec<u8>,
    pub marked: Vec<u8>,
}

/// The run is the list of edges of a graph on the vertices `first..=last`.
#[derive(Clone, Debug)]
pub struct Graph {
    pub property: GraphProperty,
    pub from: VarId,
    pub to: VarId,
    pub first: Expr,
    pub last: Expr,
    /// The two ends of a path, or the bound on a degree.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphProperty {
    Tree,
    /// No loops, and no two edges between the same vertices in either direction.
    Simple,
    /// With the edges taken as undirected.
    Connected,
    /// With the edges taken as directed.
    Acyclic,
    Forest,
    Bipartite,
    StronglyConnected,
    /// A directed path.
    Reaches,
    /// An undirected path.
    Joins,
    /// Of every vertex: at most or at least the bound.
    Degree(Incidence, Relation),
}

/// The ends of edges that a degree counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incidence {
    Both,
    In,
    Out,
}

impl GraphProperty {
    pub fn forbids_loops(self) -> bool {
        matches!(
            self,
            Self::Tree | Self::Simple | Self::Acyclic | Self::Forest | Self::Bipartite
        )
    }
}

impl Rule {
    pub fn test(&self) -> Option<&Test> {
        match &self.demand {
            Demand::Test(test) => Some(test),
            _ => None,
        }
    }

    /// Its test, also if that reads state.
    pub fn any_test(&self) -> Option<&Test> {
        match &self.demand {
            Demand::State(state) => Some(&state.test),
            _ => self.test(),
        }
    }

    /// The guards and the test together, for finding what they read.
    pub fn with_guards(&self) -> Test {
        Test::All(self.guards.iter().chain(self.test()).cloned().collect())
    }

    /// The variables that the demand reads, in the order of the layout.
    pub fn variables(&self) -> Vec<VarId> {
        match &self.demand {
            Demand::Test(test) | Demand::State(StateTest { test, .. }) => test.variables(),
            Demand::Distinct(members) => members.clone(),
            Demand::Pairs(pairs) => pairs.test.variables(),
            Demand::Points(Points { x, y, .. }) => vec![*x.min(y), *x.max(y)],
            Demand::Brackets(cells) | Demand::Region(Region { cells, .. }) => vec![*cells],
            Demand::Graph(Graph { from, to, .. }) => vec![*from.min(to), *from.max(to)],
        }
    }
}
