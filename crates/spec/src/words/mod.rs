//! The words of the language, and what each is lowered to. Each family has a file.

mod functions;
mod graphs;
mod lists;
mod plane;
mod strings;

use crate::lower::{Lowering, Scaled, Scope};
use crate::syntax::{Term, TermKind};
use crate::{GraphProperty, Incidence, Op, PlaneProperty, Rule, SpecError, TotalKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Function(Function),
    /// A constraint by itself.
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Total(TotalKind),
    Count,
    Len,
    Abs,
    Degree(Incidence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Distinct,
    Sorted,
    Permutation,
    Prime,
    Graph(GraphProperty),
    Plane(PlaneProperty),
    Brackets,
}

/// The first words are calls even where a variable has their name. Later ones must yield to it.
const FIRST_WORDS: usize = 15;

#[rustfmt::skip]
const WORDS: &[(&str, Word)] = &[
    ("sum", Word::Function(Function::Total(TotalKind::Sum))),
    ("max", Word::Function(Function::Total(TotalKind::Max))),
    ("min", Word::Function(Function::Total(TotalKind::Min))),
    ("xor", Word::Function(Function::Total(TotalKind::Xor))),
    ("count", Word::Function(Function::Count)),
    ("len", Word::Function(Function::Len)),
    ("abs", Word::Function(Function::Abs)),
    ("distinct", Word::Fact(Fact::Distinct)),
    ("sorted", Word::Fact(Fact::Sorted)),
    ("permutation", Word::Fact(Fact::Permutation)),
    ("prime", Word::Fact(Fact::Prime)),
    ("tree", Word::Fact(Fact::Graph(GraphProperty::Tree))),
    ("simple", Word::Fact(Fact::Graph(GraphProperty::Simple))),
    ("connected", Word::Fact(Fact::Graph(GraphProperty::Connected))),
    ("acyclic", Word::Fact(Fact::Graph(GraphProperty::Acyclic))),
    ("product", Word::Function(Function::Total(TotalKind::Product))),
    ("gcd", Word::Function(Function::Total(TotalKind::Gcd))),
    ("count_distinct", Word::Function(Function::Total(TotalKind::Distinct))),
    ("max_frequency", Word::Function(Function::Total(TotalKind::Frequency))),
    ("degree", Word::Function(Function::Degree(Incidence::Both))),
    ("in_degree", Word::Function(Function::Degree(Incidence::In))),
    ("out_degree", Word::Function(Function::Degree(Incidence::Out))),
    ("forest", Word::Fact(Fact::Graph(GraphProperty::Forest))),
    ("bipartite", Word::Fact(Fact::Graph(GraphProperty::Bipartite))),
    ("strongly_connected", Word::Fact(Fact::Graph(GraphProperty::StronglyConnected))),
    ("reaches", Word::Fact(Fact::Graph(GraphProperty::Reaches))),
    ("joins", Word::Fact(Fact::Graph(GraphProperty::Joins))),
    ("convex", Word::Fact(Fact::Plane(PlaneProperty::Convex))),
    ("simple_polygon", Word::Fact(Fact::Plane(PlaneProperty::SimplePolygon))),
    ("no_three_collinear", Word::Fact(Fact::Plane(PlaneProperty::NoThreeCollinear))),
    ("clockwise", Word::Fact(Fact::Plane(PlaneProperty::Clockwise))),
    ("counterclockwise", Word::Fact(Fact::Plane(PlaneProperty::Counterclockwise))),
    ("brackets", Word::Fact(Fact::Brackets)),
];

impl Word {
    pub(crate) fn hides_a_variable(name: &str) -> bool {
        WORDS[..FIRST_WORDS].iter().any(|it| it.0 == name)
    }

    pub fn named(name: &str) -> Option<Self> {
        WORDS.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}

fn unknown(name: &str, call: &Term, is_fact: bool) -> SpecError {
    let is_wanted = |word: &&(&str, Word)| matches!(word.1, Word::Fact(_)) == is_fact;
    let names: Vec<_> = WORDS.iter().filter(is_wanted).map(|it| it.0).collect();
    let (kind, list) = (
        if is_fact { "constraint" } else { "function" },
        names.join(", "),
    );
    let otherwise = format!("the {kind}s are {list}; for anything else use `[input] validator`");
    SpecError::at(call.span, format!("unknown {kind} `{name}`")).suggest(name, names, otherwise)
}

impl Lowering<'_> {
    pub fn call(&mut self, name: &str, terms: &[Term], call: &Term) -> Result<Scaled, SpecError> {
        let refuse = |what| Err(SpecError::at(call.span, format!("`{name}` {what}")));
        if name.is_empty() {
            return Err(
                SpecError::at(call.span, "a tuple can only be a member of a `let` set").help(
                    "compare its parts one by one, or look a pair up as in `(x, y) in (u, v)`",
                ),
            );
        }
        let function = match Word::named(name).ok_or_else(|| unknown(name, call, false))? {
            Word::Function(function) => function,
            Word::Fact(_) => return refuse("is a constraint by itself, not a number"),
        };
        match (function, terms) {
            (Function::Len, [term]) => self.length_of(term),
            (Function::Abs, [term]) => self.magnitude(term),
            (Function::Degree(_), _) => {
                refuse("can only be compared with a bound, as in `degree(u, v) <= 3`")
            }
            (Function::Total(kind), [term]) if kind.groups() => self.grouping(kind, term),
            (Function::Total(kind), [term]) => self.total(kind, term),
            (Function::Total(TotalKind::Gcd), _) => self.combined(Op::Gcd, terms, call),
            (Function::Total(TotalKind::Max), _) => self.combined(Op::Max, terms, call),
            (Function::Total(TotalKind::Min), _) => self.combined(Op::Min, terms, call),
            (Function::Len | Function::Abs | Function::Count | Function::Total(_), _) => {
                refuse("takes one argument")
            }
        }
    }
}

impl Scope<'_> {
    pub(crate) fn fact(&self, call: &Term, declared: &[Rule]) -> Result<Vec<Rule>, SpecError> {
        let TermKind::Call(name, terms) = &call.kind else {
            return Ok(Vec::new());
        };
        let refuse = |what| SpecError::at(call.span, format!("`{name}` {what}"));
        let Word::Fact(fact) = Word::named(name).ok_or_else(|| unknown(name, call, true))? else {
            let help = format!("compare it with something, as in `{call} <= 100`");
            return Err(refuse("is a number, not a constraint").help(help));
        };
        match (fact, terms.as_slice()) {
            (Fact::Prime, _) => terms.iter().map(|term| self.prime(term, call)).collect(),
            (Fact::Distinct, _) => self.distinct_lists(terms, call),
            (Fact::Brackets, [term]) => self.brackets(term, call, declared),
            (Fact::Brackets, _) => Err(refuse("takes one string")),
            (Fact::Plane(property), [_, _]) => self.points(property, call),
            (Fact::Plane(_), _) => Err(refuse("takes the two coordinates of a point")),
            (
                Fact::Graph(GraphProperty::Connected),
                [
                    grid,
                    Term {
                        kind: TermKind::Text(_),
                        ..
                    },
                    ..,
                ],
            ) => self.region(grid, call),
            (Fact::Graph(property @ (GraphProperty::Reaches | GraphProperty::Joins)), _) => {
                match terms.len() {
                    4 => self.path(property, call, declared),
                    _ => Err(
                        refuse("takes the two ends of an edge, and then those of the path")
                            .help(format!("write `{name}(u, v, 1, n)`")),
                    ),
                }
            }
            (Fact::Sorted, [term]) => self.sorted(term, call),
            (Fact::Permutation, [term]) => self.permutation(term, call, declared),
            (Fact::Sorted | Fact::Permutation, _) => Err(refuse("takes one array")),
            (Fact::Graph(property), [_, _]) => {
                Ok(vec![self.graph(property, call, Vec::new(), declared)?])
            }
            (Fact::Graph(_), _) => Err(refuse("takes the two ends of an edge").help(format!(
                "write `{name}(u, v)`; an array of parents needs only `1 <= parent[i] <= i`"
            ))),
        }
    }
}
