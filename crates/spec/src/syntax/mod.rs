//! Constraints as they were written, before names are resolved.

mod display;
mod ellipsis;
mod parser;
mod scanner;
mod terms;

pub(crate) use parser::{Names, parse_condition, parse_term};

use crate::{Number, Op, Relation, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `1 <= u, v <= n`: each term of a list is compared with each term of the next.
    Chain {
        first: Vec<Term>,
        rest: Vec<(Relation, Vec<Term>)>,
    },
    /// `s, t in [a-z]`
    Member { items: Vec<Term>, set: Set },
    /// `tree(u, v)`: always a [`TermKind::Call`].
    Fact(Term),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    /// `[a-z]`: the text between the brackets, and the sorted characters that it stands for.
    Characters { text: String, members: Vec<u8> },
    /// `{1, 2, 4}`
    Values(Vec<Term>),
    /// `[1, n]`, for a number.
    Range(Box<Term>, Box<Term>),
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
    Call(String, Vec<Term>),
    /// `count(a[i] = 0)`
    Count(Box<Condition>),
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

    /// The indices of an element, or the arguments of a call.
    pub fn arguments(&self) -> &[Term] {
        match &self.kind {
            TermKind::Index(_, parts) | TermKind::Call(_, parts) => parts,
            _ => &[],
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
                TermKind::Binary(_, left, right) => left.contains(wanted) || right.contains(wanted),
                _ => false,
            }
    }
}

impl Condition {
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
            Self::Member { items, .. } => items.iter().collect(),
            Self::Fact(call) => call.arguments().iter().collect(),
        }
    }
}
