//! Says a constraint in words, where mathematics alone would not.

use cairn_spec::syntax::{Condition, Set, Term, TermKind};
use cairn_spec::{Fact, Function, GraphProperty, Incidence, PlaneProperty, TotalKind, Word};

use super::{Writer, math};
use crate::document::Inline;

impl Writer<'_> {
    pub(super) fn sentence(&self, condition: &Condition) -> Vec<Inline> {
        let mut letters: Vec<&str> = Vec::new();
        condition.walk(&mut |term| {
            letters.extend(term.name().filter(|it| {
                ["i", "j", "k"].contains(it)
                    && self.variable(it).is_none()
                    && self.problem.constants.get(it).is_none()
            }))
        });
        letters.sort_unstable();
        letters.dedup();
        let mut series = Vec::new();
        let mut is_matrix = false;
        condition.walk(&mut |term| {
            if let TermKind::Index(name, indices) = &term.kind {
                is_matrix |= indices.len() > 1;
                series.extend(self.variable(name).map(|it| it.series));
            }
        });
        match letters[..] {
            [first, second] if !is_matrix && series.windows(2).all(|two| two[0] == two[1]) => {
                self.phrases.fill(
                    "{0}, for all {1}",
                    [
                        self.clause(condition),
                        vec![math(&format!("{first} \\ne {second}"))],
                    ],
                )
            }
            _ => self.clause(condition),
        }
    }

    pub(super) fn clause(&self, condition: &Condition) -> Vec<Inline> {
        let subject = |items: &[Term]| vec![math(&self.list(items))];
        let is_of_state = |it: &Condition| matches!(it, Condition::Member { set: Set::List(set), .. } if self.is_state(set));
        match condition {
            _ if is_of_state(condition) => self.formula(condition),
            Condition::Not(inner) if is_of_state(inner) => self.formula(condition),
            Condition::Member {
                items,
                set: Set::Characters { members, .. },
            } => {
                let phrase = match items.len() {
                    1 => "{0} has only the characters {1}",
                    _ => "{0} have only the characters {1}",
                };
                self.phrases
                    .fill(phrase, [subject(items), character_ranges(members)])
            }
            Condition::Member {
                items,
                set: Set::List(list),
            } => {
                let phrase = match items.len() {
                    1 => "{0} is one of the values {1}",
                    _ => "{0} are among the values {1}",
                };
                self.phrases
                    .fill(phrase, [subject(items), vec![math(&self.term(list))]])
            }
            Condition::Matches { items, pattern, .. } => {
                let phrase = match items.len() {
                    1 => "{0} matches the regular expression {1}",
                    _ => "{0} match the regular expression {1}",
                };
                self.phrases.fill(
                    phrase,
                    [subject(items), vec![Inline::Code(pattern.clone())]],
                )
            }
            Condition::Not(inner) => match &**inner {
                Condition::Member {
                    items,
                    set: Set::List(list),
                } if items.len() == 1 => self.phrases.fill(
                    "{0} is none of the values {1}",
                    [subject(items), vec![math(&self.term(list))]],
                ),
                inner => self
                    .phrases
                    .fill("It is not the case that {0}", [self.part(inner)]),
            },
            Condition::And(parts) => self.chained("{0} and {1}", parts),
            Condition::Or(parts) => self.chained("{0} or {1}", parts),
            Condition::If(premise, conclusion) => self.phrases.fill(
                "If {0}, then {1}",
                [premise, conclusion].map(|it| lower_case(self.clause(it))),
            ),
            Condition::Fact(call) if let Some(Word::Fact(fact)) = call.word() => {
                self.fact(fact, call.arguments())
            }
            Condition::Chain { .. } | Condition::Member { .. } | Condition::Fact(_) => {
                self.formula(condition)
            }
        }
    }

    /// A clause within another, in brackets if it has parts of its own.
    fn part(&self, condition: &Condition) -> Vec<Inline> {
        let clause = lower_case(self.clause(condition));
        match condition {
            Condition::And(_) | Condition::Or(_) | Condition::If(..) => [Inline::text("(")]
                .into_iter()
                .chain(clause)
                .chain([Inline::text(")")])
                .collect(),
            _ => clause,
        }
    }

    fn chained(&self, phrase: &str, parts: &[Condition]) -> Vec<Inline> {
        let parts = parts.iter().map(|part| self.part(part));
        parts
            .reduce(|all, part| self.phrases.fill(phrase, [all, part]))
            .unwrap_or_default()
    }

    /// Mathematics, with words for the signs that are not common knowledge.
    fn formula(&self, condition: &Condition) -> Vec<Inline> {
        let formula = || vec![math(&self.condition(condition))];
        let explained = condition.terms().into_iter().find_map(|term| {
            let phrase = match term.word()? {
                Word::Function(Function::Degree(Incidence::Both)) => {
                    "{0} for the degree {1} of every vertex, with the edges {2}"
                }
                Word::Function(Function::Degree(Incidence::In)) => {
                    "{0} for the in-degree {1} of every vertex, with the edges {2}"
                }
                Word::Function(Function::Degree(Incidence::Out)) => {
                    "{0} for the out-degree {1} of every vertex, with the edges {2}"
                }
                Word::Function(Function::Total(TotalKind::Distinct)) => {
                    "{0}, where {1} is the number of different values {2}"
                }
                Word::Function(Function::Total(TotalKind::Frequency)) => {
                    "{0}, where {1} is how often the commonest of the values {2} occurs"
                }
                _ => return None,
            };
            Some(self.phrases.fill(
                phrase,
                [
                    formula(),
                    vec![math(&self.term(term))],
                    self.tuple(term.arguments()),
                ],
            ))
        });
        explained.unwrap_or_else(formula)
    }

    fn tuple(&self, terms: &[Term]) -> Vec<Inline> {
        vec![math(&match terms {
            [single] => self.term(single),
            several => format!("({})", self.list(several)),
        })]
    }

    fn fact(&self, fact: Fact, terms: &[Term]) -> Vec<Inline> {
        let series = |term: &Term| {
            Some(
                self.spec
                    .model()
                    .var(
                        self.spec
                            .model()
                            .holder(self.spec.model().named(term.name()?)?),
                    )
                    .series,
            )
        };
        let phrase = match fact {
            Fact::Distinct if terms.iter().any(|term| series(term) != series(&terms[0])) => {
                return self.phrases.fill(
                    "The values {0} are all distinct from each other",
                    [vec![math(&self.list(terms))]],
                );
            }
            Fact::Distinct if terms.len() == 1 => "The values {0} are distinct",
            Fact::Distinct if terms.len() == 2 => "The pairs {0} are distinct",
            Fact::Distinct => "The tuples {0} are distinct",
            Fact::Sorted => "The values {0} are in non-decreasing order",
            Fact::Permutation if self.may_be_zero(&terms[0]) => {
                "The values {0} are 0, 1, 2, … in some order"
            }
            Fact::Permutation => "The values {0} are 1, 2, 3, … in some order",
            Fact::Prime if terms.len() == 1 => "{0} is prime",
            Fact::Prime => "The values {0} are prime",
            Fact::Brackets => "The brackets in {0} match",
            Fact::Graph(GraphProperty::Connected) if matches!(terms[1].kind, TermKind::Text(_)) => {
                return self.region(terms);
            }
            Fact::Graph(GraphProperty::Tree) => "The edges {0} form a tree",
            Fact::Graph(GraphProperty::Simple) => {
                "The edges {0} include no loop, and no two join the same vertices"
            }
            Fact::Graph(GraphProperty::Connected) => "The edges {0} form a connected graph",
            Fact::Graph(GraphProperty::Acyclic) => "The directed edges {0} form no cycle",
            Fact::Graph(GraphProperty::Forest) => "The edges {0} form a forest",
            Fact::Graph(GraphProperty::Bipartite) => "The edges {0} form a bipartite graph",
            Fact::Graph(GraphProperty::StronglyConnected) => {
                "The directed edges {0} form a strongly connected graph"
            }
            Fact::Graph(GraphProperty::Reaches) => {
                return self.path(
                    "The directed edges {0} include a path from {1} to {2}",
                    terms,
                );
            }
            Fact::Graph(GraphProperty::Joins) => {
                return self.path("The edges {0} include a path between {1} and {2}", terms);
            }
            Fact::Graph(GraphProperty::Degree(..)) => "{0}",
            Fact::Plane(PlaneProperty::Convex) => {
                "The points {0}, in order, are the vertices of a strictly convex polygon"
            }
            Fact::Plane(PlaneProperty::SimplePolygon) => {
                "The points {0}, in order, are the vertices of a simple polygon"
            }
            Fact::Plane(PlaneProperty::NoThreeCollinear) => {
                "No three of the points {0} lie on a line"
            }
            Fact::Plane(PlaneProperty::Clockwise) => "The points {0} are in clockwise order",
            Fact::Plane(PlaneProperty::Counterclockwise) => {
                "The points {0} are in counterclockwise order"
            }
        };
        self.phrases.fill(phrase, [self.tuple(terms)])
    }

    fn path(&self, phrase: &str, terms: &[Term]) -> Vec<Inline> {
        self.phrases.fill(
            phrase,
            [&terms[..2], &terms[2..3], &terms[3..]].map(|it| self.tuple(it)),
        )
    }

    fn region(&self, terms: &[Term]) -> Vec<Inline> {
        let characters = |term: &Term| match &term.kind {
            TermKind::Text(text) => character_ranges(text.as_bytes()),
            _ => Vec::new(),
        };
        match terms {
            [_, open, marked] => self.phrases.fill("The cells with {0} can reach each other by steps between side-adjacent cells with {1}", [marked, open].map(characters)),
            _ => self.phrases.fill("The cells with {0} form one region, joined by their sides", [characters(&terms[1])]),
        }
    }

    fn may_be_zero(&self, term: &Term) -> bool {
        let id = term.name().and_then(|name| self.spec.model().named(name));
        id.is_some_and(|id| self.spec.ranges().of(id).contains(0))
    }
}

/// For a clause that no longer starts its sentence.
pub(super) fn lower_case(mut clause: Vec<Inline>) -> Vec<Inline> {
    if let Some(Inline::Text(text)) = clause.first_mut()
        && let Some(first) = text.chars().next()
    {
        text.replace_range(..first.len_utf8(), &first.to_lowercase().to_string());
    }
    clause
}

/// Sorted characters as `a`–`z`, `_`.
fn character_ranges(members: &[u8]) -> Vec<Inline> {
    let code = |&byte: &u8| Inline::Code(char::from(byte).to_string());
    let follows =
        |a: &u8, b: &u8| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let mut inlines = Vec::new();
    for run in members.chunk_by(follows) {
        if let [first, _, _, .., last] = run {
            inlines.extend([
                code(first),
                Inline::text("–"),
                code(last),
                Inline::text(", "),
            ]);
        } else {
            inlines.extend(run.iter().flat_map(|byte| [code(byte), Inline::text(", ")]));
        }
    }
    inlines.pop();
    inlines
}
