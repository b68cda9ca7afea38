//! Prints constraints in one plain spelling, for messages.

use std::fmt;

use super::{Condition, Set, Term, TermKind};
use crate::Op;

impl Term {
    /// How tightly the term holds together: 1 for a sum, 2 a product, 3 a negation, 4 a power and
    /// 5 for what never needs brackets.
    pub fn precedence(&self) -> u8 {
        match &self.kind {
            TermKind::Binary(Op::Add | Op::Subtract, ..) => 1,
            TermKind::Binary(Op::Power, ..) => 4,
            TermKind::Binary(..) => 2,
            TermKind::Negate(_) => 3,
            _ => 5,
        }
    }

    fn bracketed_below(&self, precedence: u8) -> String {
        if self.precedence() < precedence {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

fn list(terms: &[Term]) -> String {
    terms
        .iter()
        .map(Term::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            TermKind::Number(number) => write!(f, "{number}"),
            TermKind::Text(text) => write!(f, "\"{text}\""),
            TermKind::Name(name) => f.write_str(name),
            TermKind::Index(name, indices) => {
                f.write_str(name)?;
                indices.iter().try_for_each(|index| write!(f, "[{index}]"))
            }
            TermKind::Negate(inner) => write!(f, "-{}", inner.bracketed_below(4)),
            TermKind::Abs(inner) => write!(f, "|{inner}|"),
            TermKind::Binary(Op::Power, base, exponent) => {
                write!(
                    f,
                    "{}^{}",
                    base.bracketed_below(5),
                    exponent.bracketed_below(5)
                )
            }
            TermKind::Binary(op, left, right) => {
                let symbol = match op {
                    Op::Add => "+",
                    Op::Subtract => "-",
                    Op::Divide => "/",
                    Op::Remainder => "%",
                    _ => "*",
                };
                let own = self.precedence();
                write!(
                    f,
                    "{} {symbol} {}",
                    left.bracketed_below(own),
                    right.bracketed_below(own + 1)
                )
            }
            TermKind::Call(name, arguments) => write!(f, "{name}({})", list(arguments)),
            TermKind::Count(condition) => write!(f, "count({condition})"),
            TermKind::Range(from, to) => write!(f, "{from}..{to}"),
            TermKind::Ellipsis => f.write_str("..."),
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Set::Characters { text, .. } => write!(f, "[{text}]"),
            Set::List(list) => write!(f, "{list}"),
            Set::Values(values) => write!(f, "{{{}}}", list(values)),
            Set::Range(least, greatest) => write!(f, "[{least}, {greatest}]"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Chain { first, rest } => {
                f.write_str(&list(first))?;
                rest.iter().try_for_each(|(relation, terms)| {
                    write!(f, " {} {}", relation.symbol(), list(terms))
                })
            }
            Condition::Member { items, set } => write!(f, "{} in {set}", list(items)),
            Condition::Fact(call) => write!(f, "{call}"),
            Condition::Matches { items, pattern, .. } => {
                write!(f, "{} matches \"{pattern}\"", list(items))
            }
            Condition::Not(inner) => match &**inner {
                Condition::Member { items, set } if items.len() == 1 => {
                    write!(f, "{} not in {set}", items[0])
                }
                inner => write!(f, "not ({inner})"),
            },
            Condition::And(parts) => f.write_str(&joined(parts, " and ")),
            Condition::Or(parts) => f.write_str(&joined(parts, " or ")),
            Condition::If(premise, conclusion) => write!(f, "if {premise} then {conclusion}"),
        }
    }
}

fn joined(parts: &[Condition], word: &str) -> String {
    let spell = |part: &Condition| match part {
        Condition::And(_) | Condition::Or(_) | Condition::If(..) => format!("({part})"),
        _ => part.to_string(),
    };
    parts.iter().map(spell).collect::<Vec<_>>().join(word)
}
