//! Conditions after lowering: tests of integers and of strings.

use std::sync::Arc;

use crate::{Expr, Key, Numeral, Pattern, Total, VarId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Compare(Expr, Relation, Expr),
    /// The list is sorted.
    In(Expr, Vec<i128>),
    Prime(Expr),
    /// Two strings, given by their character variables, are the same.
    SameText(VarId, VarId),
    Not(Box<Test>),
    /// Stops at the first part that fails.
    All(Vec<Test>),
    /// Stops at the first part that holds.
    Any(Vec<Test>),
    /// A whole string, given by its character variable, has the pattern.
    Matches(VarId, Arc<Pattern>),
    /// Compares integers of any length.
    Order(Numeral, Relation, Numeral),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Relation {
    #[inline]
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::AtLeast => left >= right,
            Relation::Greater => left > right,
        }
    }

    /// The relation that says the same with its sides exchanged.
    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::AtLeast => Relation::AtMost,
            Relation::Greater => Relation::Less,
            symmetric => symmetric,
        }
    }

    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Relation::Less => Relation::AtLeast,
            Relation::AtMost => Relation::Greater,
            Relation::Equal => Relation::NotEqual,
            Relation::NotEqual => Relation::Equal,
            Relation::AtLeast => Relation::Less,
            Relation::Greater => Relation::AtMost,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "=",
            Relation::NotEqual => "!=",
            Relation::AtLeast => ">=",
            Relation::Greater => ">",
        }
    }
}

impl Test {
    pub fn all(mut tests: Vec<Test>) -> Test {
        if tests.len() == 1 {
            tests.swap_remove(0)
        } else {
            Test::All(tests)
        }
    }

    /// This test as an expression: 1 where it holds, else 0.
    pub fn indicator(self) -> Expr {
        Expr::Holds(Box::new(self))
    }

    /// See [`Expr::walk`].
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr) -> bool) {
        match self {
            Test::Compare(left, _, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Test::In(inner, _) | Test::Prime(inner) => inner.walk(visit),
            Test::SameText(first, second) => {
                visit(&Expr::At(*first, Box::new(Expr::Const(1))));
                visit(&Expr::At(*second, Box::new(Expr::Const(1))));
            }
            Test::Not(inner) => inner.walk(visit),
            Test::Order(left, _, right) => {
                left.as_expr().walk(visit);
                right.as_expr().walk(visit);
            }
            Test::Matches(var, _) => Key::Text(*var).as_expr().walk(visit),
            Test::All(parts) | Test::Any(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }

    pub fn contains(&self, wanted: impl Fn(&Expr) -> bool) -> bool {
        self.clone().indicator().contains(wanted)
    }

    pub fn variables(&self) -> Vec<VarId> {
        self.clone().indicator().variables()
    }

    /// See [`Expr::rewrite`].
    #[must_use]
    pub fn rewrite(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Test {
        match self {
            Test::Compare(left, relation, right) => {
                Test::Compare(left.rewrite(replace), *relation, right.rewrite(replace))
            }
            Test::In(inner, values) => Test::In(inner.rewrite(replace), values.clone()),
            Test::Prime(inner) => Test::Prime(inner.rewrite(replace)),
            Test::SameText(..) | Test::Matches(..) => self.clone(),
            Test::Order(left, relation, right) => {
                let [left, right] = [left, right].map(|side| match side {
                    Numeral::Small(expr) => Numeral::Small(expr.rewrite(replace)),
                    other => other.clone(),
                });
                Test::Order(left, *relation, right)
            }
            Test::Any(parts) => Test::Any(parts.iter().map(|part| part.rewrite(replace)).collect()),
            Test::Not(inner) => Test::Not(Box::new(inner.rewrite(replace))),
            Test::All(parts) => Test::All(parts.iter().map(|part| part.rewrite(replace)).collect()),
        }
    }

    #[must_use]
    pub fn negated(self) -> Test {
        let each = |parts: Vec<Test>| parts.into_iter().map(Test::negated).collect();
        match self {
            Test::Compare(left, relation, right) => Test::Compare(left, relation.negated(), right),
            Test::Order(left, relation, right) => Test::Order(left, relation.negated(), right),
            Test::Not(inner) => *inner,
            Test::All(parts) => Test::Any(each(parts)),
            Test::Any(parts) => Test::All(each(parts)),
            test => Test::Not(Box::new(test)),
        }
    }

    /// The value and the list, if the test is `value in list`.
    pub fn lookup(&self) -> Option<(&Key, &Arc<Total>)> {
        match self {
            Test::Compare(Expr::Find(key, list), Relation::AtLeast, Expr::Const(1)) => {
                Some((key, list))
            }
            _ => None,
        }
    }

    /// The value and the list, if the test is `value not in list`.
    pub fn exclusion(&self) -> Option<(&Key, &Arc<Total>)> {
        match self {
            Test::Compare(Expr::Find(key, list), Relation::Less, Expr::Const(1)) => {
                Some((key, list))
            }
            Test::Not(inner) => inner.lookup(),
            _ => None,
        }
    }

    /// The tests that this one joins with `and`, `or` and `not`.
    pub fn atoms(&self) -> Vec<&Test> {
        match self {
            Test::All(parts) | Test::Any(parts) => parts.iter().flat_map(Test::atoms).collect(),
            Test::Not(inner) => inner.atoms(),
            atom => vec![atom],
        }
    }

    /// The strings that it matches with a pattern, reads as numbers or looks up in a list.
    pub fn whole_strings(&self) -> Vec<VarId> {
        let matched = |atom: &Test| match atom {
            Test::Matches(var, _) => [Some(*var), None],
            Test::Order(left, _, right) => [left.text(), right.text()],
            _ => [None; 2],
        };
        let mut strings: Vec<VarId> = self
            .atoms()
            .into_iter()
            .flat_map(matched)
            .flatten()
            .collect();
        self.walk(&mut |part| {
            if let Expr::Find(key, _) = part
                && let Key::Text(var) = **key
            {
                strings.push(var);
            }
            !matches!(part, Expr::Total(_))
        });
        strings
    }

    /// As [`Test::about`], for a `bigint`.
    pub fn about_numeral(&self, var: VarId) -> Option<(Relation, &Numeral)> {
        match self {
            Test::Order(own, relation, other) if own.text() == Some(var) => {
                Some((*relation, other))
            }
            Test::Order(other, relation, own) if own.text() == Some(var) => {
                Some((relation.flipped(), other))
            }
            _ => None,
        }
    }

    /// Reads a comparison as `var relation other`, whichever side the variable stands on.
    pub fn about(&self, var: VarId) -> Option<(Relation, &Expr)> {
        match self {
            Test::Compare(Expr::Value(own), relation, other) if *own == var => {
                Some((*relation, other))
            }
            Test::Compare(other, relation, Expr::Value(own)) if *own == var => {
                Some((relation.flipped(), other))
            }
            _ => None,
        }
    }
}
