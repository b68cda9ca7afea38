//! Lowers comparisons and memberships.

use std::sync::Arc;

use super::Scope;
use super::scaled::Scaled;
use super::terms::{Lowering, Operand};
use crate::syntax::{Condition, Set, Term, TermKind};
use crate::{
    Demand, Expr, Kind, Op, Relation, Rule, Span, SpecError, Test, Total, TotalKind, VarId,
};

/// The smallest part of a condition that can hold or fail.
enum Atom<'a> {
    Compare(&'a Term, Relation, &'a Term),
    Member(&'a Term, &'a Set),
}

fn atoms(condition: &Condition) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    match condition {
        Condition::Chain { first, rest } => {
            let mut lefts = first;
            for (relation, rights) in rest {
                for left in lefts {
                    atoms.extend(
                        rights
                            .iter()
                            .map(|right| Atom::Compare(left, *relation, right)),
                    );
                }
                lefts = rights;
            }
        }
        Condition::Member {
            items,
            set: Set::Range(least, greatest),
        } => {
            for item in items {
                atoms.push(Atom::Compare(least, Relation::AtMost, item));
                atoms.push(Atom::Compare(item, Relation::AtMost, greatest));
            }
        }
        Condition::Member { items, set } => {
            atoms.extend(items.iter().map(|item| Atom::Member(item, set)))
        }
        _ => {}
    }
    atoms
}

/// Two sums or counts over the same values as one sum, which the generator can steer.
fn difference_of_sums(left: &Expr, right: &Expr) -> Option<Expr> {
    let (Expr::Total(left), Expr::Total(right)) = (left, right) else {
        return None;
    };
    let frame = |it: &Total| {
        (
            it.kind,
            it.series,
            it.scope,
            it.guards.clone(),
            it.term.variables(),
        )
    };
    // A total leaves out the places at which an index is out of range.
    let is_whole = |it: &Total| !it.term.contains(|part| matches!(part, Expr::At(..)));
    let is_alike = left.kind == TotalKind::Sum && frame(left) == frame(right);
    (is_alike && is_whole(left) && is_whole(right)).then(|| {
        let term = left.term.clone().with(Op::Subtract, right.term.clone());
        Expr::Total(Arc::new(Total {
            term,
            ..Total::clone(left)
        }))
    })
}

/// A condition for each comparison or membership of a chain or list, and each part of an `and`.
pub(super) fn split(condition: &Condition) -> Vec<Condition> {
    let single = |atom| match atom {
        Atom::Compare(left, relation, right) => Condition::Chain {
            first: vec![left.clone()],
            rest: vec![(relation, vec![right.clone()])],
        },
        Atom::Member(item, set) => Condition::Member {
            items: vec![item.clone()],
            set: set.clone(),
        },
    };
    match condition {
        Condition::Chain { .. } | Condition::Member { .. } => {
            atoms(condition).into_iter().map(single).collect()
        }
        Condition::And(parts) => parts.iter().flat_map(split).collect(),
        other => vec![other.clone()],
    }
}

impl Scope<'_> {
    pub(crate) fn comparisons(
        &self,
        condition: &Condition,
        premises: &[&Condition],
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let mut rules = Vec::new();
        for atom in atoms(condition).into_iter().take(crate::MAX_RULES + 1) {
            let (terms, text) = match atom {
                Atom::Compare(left, relation, right) => (
                    [left, right],
                    format!("{left} {} {right}", relation.symbol()),
                ),
                Atom::Member(item, set) => ([item, item], format!("{item} in {set}")),
            };
            let span = terms[0].span.to(terms[1].span);
            if let Atom::Compare(left, relation, right) = atom
                && premises.is_empty()
                && let Some(degrees) =
                    self.degree_bound([left, right], relation, &text, declared)?
            {
                rules.extend(degrees);
                continue;
            }
            let lower =
                |lowering: &mut Lowering| Ok(self.with_position(lowering.atom(&atom, false)?));
            rules.extend(self.lowered(&terms, premises, span, text, lower)?);
        }
        Ok(rules)
    }

    pub(crate) fn rule(
        &self,
        test: Test,
        cell_guards: Vec<Test>,
        span: Span,
        text: String,
    ) -> Result<Rule, SpecError> {
        let whole =
            Test::all(cell_guards.iter().cloned().chain([test.clone()]).collect()).indicator();
        let mut guards = self.presence_guards(&whole, span)?;
        guards.extend(cell_guards);
        Ok(Rule {
            series: self.series_of(&whole, span)?,
            guards,
            demand: Demand::Test(test),
            span,
            text,
        })
    }
}

impl Lowering<'_> {
    /// A chain or a membership as one test.
    pub(super) fn joined_atoms(&mut self, condition: &Condition) -> Result<Test, SpecError> {
        let atoms = atoms(condition);
        let tests = atoms
            .iter()
            .take(crate::MAX_RULES)
            .map(|atom| self.atom(atom, true));
        Ok(Test::all(tests.collect::<Result<_, _>>()?))
    }

    /// With `is_joined`, the test is part of a larger one, and so must judge a string as a whole.
    fn atom(&mut self, atom: &Atom, is_joined: bool) -> Result<Test, SpecError> {
        match *atom {
            Atom::Compare(left, relation, right) => {
                if let Some(test) = self.order(left, relation, right)? {
                    return Ok(test);
                }
                let span = left.span.to(right.span);
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                match (left, relation, right) {
                    (
                        Operand::String(var),
                        Relation::Equal | Relation::NotEqual,
                        Operand::Literal(text),
                    ) if is_joined && !self.is_in_total => {
                        let same =
                            self.scope
                                .pattern_test(var, &regex_syntax::escape(&text), span)?;
                        Ok(if relation == Relation::Equal {
                            same
                        } else {
                            same.negated()
                        })
                    }
                    (left, _, right) => self.compare(left, relation, right, span),
                }
            }
            Atom::Member(item, Set::List(list)) => self.lookup(item, list),
            Atom::Member(item, set) => match (self.operand(item)?, set) {
                (Operand::String(_), Set::Characters { .. }) if self.is_in_total => {
                    Err(SpecError::at(item.span, "`count` needs one character here")
                        .help(format!("write `{item}[i] in {set}`")))
                }
                (Operand::String(var), Set::Characters { members, .. }) if is_joined => {
                    let class: String = members
                        .iter()
                        .map(|byte| format!("\\x{byte:02x}"))
                        .collect();
                    self.scope
                        .pattern_test(var, &format!("[{class}]*"), item.span)
                }
                (Operand::String(var), Set::Values(values)) if is_joined => {
                    let words = values
                        .iter()
                        .map(|value| quoted(value).map(regex_syntax::escape));
                    self.scope.pattern_test(
                        var,
                        &words.collect::<Result<Vec<_>, _>>()?.join("|"),
                        item.span,
                    )
                }
                (operand, set) => self.member(operand, set, item),
            },
        }
    }

    fn compare(
        &self,
        left: Operand,
        relation: Relation,
        right: Operand,
        span: Span,
    ) -> Result<Test, SpecError> {
        let same = match (left, right) {
            (Operand::Number(left), Operand::Number(right)) => {
                let (left, right, _) = left.aligned(right, span)?;
                return Ok(match difference_of_sums(&left, &right) {
                    Some(difference) => Test::Compare(difference, relation, Expr::Const(0)),
                    None => Test::Compare(left, relation, right),
                });
            }
            (Operand::Character(left), Operand::Character(right)) => {
                return Ok(Test::Compare(left, relation, right));
            }
            (Operand::Character(character), Operand::Literal(text)) => {
                return Ok(Test::Compare(
                    character,
                    relation,
                    Expr::Const(code(&text, span)?),
                ));
            }
            (literal @ Operand::Literal(_), other) if !matches!(other, Operand::Literal(_)) => {
                return self.compare(other, relation.flipped(), literal, span);
            }
            (Operand::Word(var, word), Operand::Literal(text)) => Test::Compare(
                word,
                Relation::Equal,
                Expr::Const(self.word(var, &text, span)?),
            ),
            (Operand::Word(first, left), Operand::Word(second, right))
                if self.scope.model.var(first).kind == self.scope.model.var(second).kind =>
            {
                Test::Compare(left, Relation::Equal, right)
            }
            (Operand::String(first), Operand::String(second)) => Test::SameText(first, second),
            (Operand::String(var), Operand::Literal(text)) => self.spelled(var, &text),
            _ => {
                return Err(SpecError::at(span, "these two sides cannot be compared").help(
                    "compare a number with a number, a string with a string, and `s[i]` with a character in quotes; a string's length is `len(s)`",
                ));
            }
        };
        match (relation, same) {
            (Relation::Equal, same) => Ok(same),
            (Relation::NotEqual, Test::Compare(left, _, right)) => {
                Ok(Test::Compare(left, relation, right))
            }
            (Relation::NotEqual, same) => Ok(Test::Not(Box::new(same))),
            _ => Err(SpecError::at(
                span,
                "strings can be compared only with `=` and `!=`",
            )),
        }
    }

    /// The test that a string is exactly `text`.
    fn spelled(&self, var: VarId, text: &str) -> Test {
        let equals = |expr, value| Test::Compare(expr, Relation::Equal, Expr::Const(value));
        let length = self.scope.model.count_of(var).clone();
        let characters = text
            .bytes()
            .zip(1..)
            .map(|(byte, at)| equals(Expr::At(var, Box::new(Expr::Const(at))), byte.into()));
        Test::All(
            [equals(length, text.len() as i128)]
                .into_iter()
                .chain(characters)
                .collect(),
        )
    }

    pub fn words(&self, var: VarId) -> &[String] {
        match &self.scope.model.var(var).kind {
            Kind::Word { words } => words,
            _ => &[],
        }
    }

    fn word(&self, var: VarId, text: &str, span: Span) -> Result<i128, SpecError> {
        let words = self.words(var);
        words
            .iter()
            .position(|word| word == text)
            .map(|place| place as i128)
            .ok_or_else(|| {
                SpecError::at(
                    span,
                    format!("`{}` is never \"{text}\"", self.scope.model.var(var).name),
                )
                .help(format!("it is one of {}", words.join(", ")))
            })
    }

    fn member(&mut self, operand: Operand, set: &Set, item: &Term) -> Result<Test, SpecError> {
        let codes = |members: &[u8]| members.iter().map(|&byte| i128::from(byte)).collect();
        let (expr, mut values): (Expr, Vec<i128>) = match (operand, set) {
            (Operand::String(var), Set::Characters { members, .. }) => {
                (Expr::Value(var), codes(members))
            }
            (Operand::Character(expr), Set::Characters { members, .. }) => (expr, codes(members)),
            (Operand::Word(var, expr), Set::Characters { members, .. }) => {
                let is_spelled =
                    |(word, _): &(&String, i128)| word.bytes().all(|byte| members.contains(&byte));
                (
                    expr,
                    self.words(var)
                        .iter()
                        .zip(0..)
                        .filter(is_spelled)
                        .map(|(_, place)| place)
                        .collect(),
                )
            }
            (Operand::Character(expr), Set::Values(values)) => (
                expr,
                values
                    .iter()
                    .map(|value| code(quoted(value)?, value.span))
                    .collect::<Result<_, _>>()?,
            ),
            (Operand::Word(var, expr), Set::Values(values)) => (
                expr,
                values
                    .iter()
                    .map(|value| self.word(var, quoted(value)?, value.span))
                    .collect::<Result<_, _>>()?,
            ),
            (Operand::Number(number), Set::Values(values)) => return self.listed(number, values),
            _ => {
                return Err(SpecError::at(item.span, format!("`{item}` cannot be tested against this set"))
                    .help("a list of words belongs in the constraints of `[input]`, as in `op in {\"L\", \"R\"}`"));
            }
        };
        values.sort_unstable();
        values.dedup();
        Ok(Test::In(expr, values))
    }

    fn listed(&mut self, number: Scaled, values: &[Term]) -> Result<Test, SpecError> {
        let mut tests = Vec::new();
        let mut fixed = Vec::new();
        for value in values {
            let (left, right, places) = number.clone().aligned(self.number(value)?, value.span)?;
            match right.constant() {
                Some(constant) if places == number.places => fixed.push(constant),
                _ => tests.push(Test::Compare(left, Relation::Equal, right).indicator()),
            }
        }
        fixed.sort_unstable();
        fixed.dedup();
        let is_fixed = Test::In(number.expr, fixed);
        if tests.is_empty() {
            return Ok(is_fixed);
        }
        let matches = tests
            .into_iter()
            .fold(is_fixed.indicator(), |sum, test| sum.with(Op::Add, test));
        Ok(Test::Compare(matches, Relation::AtLeast, Expr::Const(1)))
    }
}

pub(crate) fn quoted(term: &Term) -> Result<&str, SpecError> {
    match &term.kind {
        TermKind::Text(text) => Ok(text),
        _ => Err(SpecError::at(term.span, "expected a string in quotes")
            .help(format!("write \"{term}\""))),
    }
}

fn code(text: &str, span: Span) -> Result<i128, SpecError> {
    match text.as_bytes() {
        [byte] => Ok(i128::from(*byte)),
        _ => Err(SpecError::at(
            span,
            format!("\"{text}\" is not one character"),
        )),
    }
}
