//! Constraints as they were written, before names are resolved.

mod display;
mod ellipsis;
mod logic;
mod parser;
mod scanner;
mod terms;

pub(crate) use parser::{Names, parse_condition, parse_term};

use crate::{Number, Op, Relation, Span, Word};

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `1 <= u, v <= n`: each term of a list is compared with each term of the next.
    Chain {
        first: Vec<Term>,
        rest: Vec<(Relation, Vec<Term>)>,
    },
    /// `s, t in [a-z]`
    Member {
        items: Vec<Term>,
        set: Set,
    },
    /// `tree(u, v)`: always a [`TermKind::Call`].
    Fact(Term),
    /// `s matches "[a-z]+"`
    Matches {
        items: Vec<Term>,
        pattern: String,
        span: Span,
    },
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    /// `if` the first `then` the second.
    If(Box<Condition>, Box<Condition>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    /// `[a-z]`: the text between the brackets, and the sorted characters that it stands for.
    Characters { text: String, members: Vec<u8> },
    /// `{1, 2, 4}`
    Values(Vec<Term>),
    /// `[1, n]`, for a number.
    Range(Box<Term>, Box<Term>),
    /// The values of a variable.
    List(Box<Term>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    Number(Number),
    /// A quoted string.
    Text(String),
    /// A variable, a constant, or the position `i`.
    Name(String),
    /// `a[i]`, or with two indices `a[1][1]`.
    Index(String, Vec<Term>),
    Negate(Box<Term>),
    /// `|x|`: an absolute value, or the length of a string.
    Abs(Box<Term>),
    /// Never [`Op::Min`] or [`Op::Max`], which are calls.
    Binary(Op, Box<Term>, Box<Term>),
    /// Without a name, it is a tuple.
    Call(String, Vec<Term>),
    /// `count(a[i] = 0)`
    Count(Box<Condition>),
    /// `2..n`, as an index.
    Range(Box<Term>, Box<Term>),
    /// `...`, which only the parser sees.
    Ellipsis,
}

impl Term {
    /// The variable or constant that this term names, with or without indices.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Name(name) | TermKind::Index(name, _) => Some(name),
            _ => None,
        }
    }

    /// Whether it is a part of an array or string, such as `a[2..n]`.
    pub fn is_slice(&self) -> bool {
        self.arguments()
            .iter()
            .any(|index| matches!(index.kind, TermKind::Range(..)))
    }

    /// The parts of a tuple; any other term is its only part.
    pub fn tuple(&self) -> &[Term] {
        match &self.kind {
            TermKind::Call(name, parts) if name.is_empty() => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// The word that this term calls.
    pub fn word(&self) -> Option<Word> {
        match &self.kind {
            TermKind::Call(name, _) => Word::named(name),
            _ => None,
        }
    }

    /// The indices of an element, or the arguments of a call.
    pub fn arguments(&self) -> &[Term] {
        match &self.kind {
            TermKind::Index(_, parts) | TermKind::Call(_, parts) => parts,
            _ => &[],
        }
    }

    /// Calls `visit` on this term and all within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Term)) {
        visit(self);
        match &self.kind {
            TermKind::Negate(inner) | TermKind::Abs(inner) => inner.walk(visit),
            TermKind::Binary(_, left, right) | TermKind::Range(left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            TermKind::Count(condition) => condition.walk(visit),
            _ => self.arguments().iter().for_each(|part| part.walk(visit)),
        }
    }

    /// Whether this term or one within it is `wanted`. Does not look inside `count`.
    pub fn contains(&self, wanted: &dyn Fn(&Term) -> bool) -> bool {
        wanted(self)
            || match &self.kind {
                TermKind::Index(_, parts) | TermKind::Call(_, parts) => {
                    parts.iter().any(|part| part.contains(wanted))
                }
                TermKind::Negate(inner) | TermKind::Abs(inner) => inner.contains(wanted),
                TermKind::Binary(_, left, right) | TermKind::Range(left, right) => {
                    left.contains(wanted) || right.contains(wanted)
                }
                _ => false,
            }
    }
}

impl Condition {
    pub(crate) fn all(mut parts: Vec<Condition>) -> Condition {
        if parts.len() == 1 {
            parts.swap_remove(0)
        } else {
            Condition::And(parts)
        }
    }

    /// The comparisons, memberships and words that it joins with logic.
    pub fn parts(&self) -> Vec<&Condition> {
        match self {
            Self::Not(inner) => inner.parts(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::parts).collect(),
            Self::If(premise, conclusion) => [premise.parts(), conclusion.parts()].concat(),
            simple => vec![simple],
        }
    }

    /// Calls `visit` on every term in it, at any depth.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Term)) {
        for part in self.parts() {
            part.terms().into_iter().for_each(|term| term.walk(visit));
            match part {
                Self::Member {
                    set: Set::List(list),
                    ..
                } => list.walk(visit),
                Self::Member {
                    set: Set::Values(values),
                    ..
                } => values.iter().for_each(|value| value.walk(visit)),
                _ => {}
            }
        }
    }

    /// Every term in it, at any depth.
    pub fn all_terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        self.walk(&mut |term| terms.push(term));
        terms
    }

    /// Its outermost terms.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Chain { first, rest } => first
                .iter()
                .chain(rest.iter().flat_map(|it| &it.1))
                .collect(),
            Self::Member {
                items,
                set: Set::Range(least, greatest),
            } => items.iter().chain([&**least, greatest]).collect(),
            Self::Member { items, .. } | Self::Matches { items, .. } => items.iter().collect(),
            Self::Not(inner) => inner.terms(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::terms).collect(),
            Self::If(premise, conclusion) => [premise.terms(), conclusion.terms()].concat(),
            Self::Fact(call) => call.arguments().iter().collect(),
        }
    }
}
