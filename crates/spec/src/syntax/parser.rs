//! Parses a condition: a chain of comparisons, a membership, or a structure word.

use super::scanner::Scanner;
use super::{Condition, Set, Term, TermKind, ellipsis};
use crate::{Relation, Span, SpecError};

/// What the parser must know of names, to split `a_i` and to tell `[a-z]` from `[1, n]`.
pub(crate) trait Names {
    fn is_declared(&self, name: &str) -> bool;
    fn is_variable(&self, name: &str) -> bool;
    fn is_string(&self, name: &str) -> bool;
    /// How often a variable repeats, as the layout writes that.
    fn length_of(&self, name: &str) -> Option<&str>;
    /// Whether a variable repeats within a `repeat`, and so can have two indices.
    fn is_nested(&self, name: &str) -> bool;
    /// Whether some string may have spaces.
    fn has_lines(&self) -> bool;
}

const RELATIONS: [(Relation, &[&str]); 6] = [
    (
        Relation::AtMost,
        &["<=", "≤", "⩽", "≦", "\\leqslant", "\\leqq", "\\leq", "\\le"],
    ),
    (
        Relation::AtLeast,
        &[">=", "≥", "⩾", "≧", "\\geqslant", "\\geqq", "\\geq", "\\ge"],
    ),
    (Relation::NotEqual, &["!=", "<>", "≠", "\\neq", "\\ne"]),
    (Relation::Equal, &["==", "="]),
    (Relation::Less, &["<", "\\lt"]),
    (Relation::Greater, &[">", "\\gt"]),
];

pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub names: &'a dyn Names,
    pub depth: usize,
    pub logic_depth: usize,
    pub terms: usize,
}

/// Gives the conditions that `and` joins, and two for `1 <= a_1 < ... < a_n <= 9`.
pub(crate) fn parse_condition(
    text: &str,
    span: Span,
    names: &dyn Names,
) -> Result<Vec<Condition>, SpecError> {
    let mut parser = Parser::new(text, span, names);
    let condition = parser.whole_condition()?;
    parser.expand(condition)
}

/// Parses `text`, which stands at `span`, as one expression.
pub(crate) fn parse_term(text: &str, span: Span, names: &dyn Names) -> Result<Term, SpecError> {
    let mut parser = Parser::new(text, span, names);
    let term = parser.listed_term()?;
    if parser.scanner.peek().is_some() {
        return Err(parser.scanner.unexpected("an operator"));
    }
    Ok(term)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, span: Span, names: &'a dyn Names) -> Self {
        Self {
            scanner: Scanner::new(text, span, names.has_lines()),
            names,
            depth: 0,
            logic_depth: 0,
            terms: 0,
        }
    }

    fn whole_condition(&mut self) -> Result<Condition, SpecError> {
        let condition = self.condition()?;
        self.scanner.eat(&[".", ";"]);
        if self.scanner.peek().is_some() {
            return Err(self.scanner.unexpected("the end of the constraint").help(
                "each constraint is a string of its own; multiply with `*`, and compare with <, <=, =, !=, >= or >",
            ));
        }
        Ok(condition)
    }

    fn expand(&self, condition: Condition) -> Result<Vec<Condition>, SpecError> {
        let one = |part: Condition| self.expand(part).map(Condition::all);
        Ok(match condition {
            Condition::And(parts) => parts
                .into_iter()
                .map(|part| self.expand(part))
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
            Condition::Or(parts) => vec![Condition::Or(
                parts.into_iter().map(one).collect::<Result<_, _>>()?,
            )],
            Condition::Not(inner) => vec![Condition::Not(one(*inner)?.into())],
            Condition::If(premise, conclusion) => vec![Condition::If(
                one(*premise)?.into(),
                one(*conclusion)?.into(),
            )],
            simple => {
                let parts = ellipsis::expand(simple, self.names)?;
                parts
                    .iter()
                    .try_for_each(|part| self.refuse_run_together(part))?;
                parts
            }
        })
    }

    pub fn comparison(&mut self) -> Result<Condition, SpecError> {
        let mut first = self.list()?;
        if self.scanner.eat_word("matches") {
            let (pattern, span) = self.scanner.pattern()?;
            return Ok(Condition::Matches {
                items: first,
                pattern: pattern.to_owned(),
                span,
            });
        }
        let is_negated = self.scanner.eat_word("not");
        if is_negated {
            self.scanner.expect(&["in"])?;
        }
        if is_negated || self.scanner.eat(&["∉", "\\notin"]) {
            let set = self.set(&first)?;
            let outside = |item| {
                Condition::Not(Box::new(Condition::Member {
                    items: vec![item],
                    set: set.clone(),
                }))
            };
            return Ok(Condition::all(first.into_iter().map(outside).collect()));
        }
        if self.scanner.eat(&["in", "∈", "\\in"]) {
            let set = self.set(&first)?;
            return Ok(Condition::Member { items: first, set });
        }
        let mut rest = Vec::new();
        while let Some(relation) = self.relation() {
            rest.push((relation, self.list()?));
        }
        match first.as_slice() {
            _ if !rest.is_empty() => Ok(Condition::Chain { first, rest }),
            [
                Term {
                    kind: TermKind::Call(..),
                    ..
                },
            ] => Ok(Condition::Fact(first.swap_remove(0))),
            _ => Err(self
                .scanner
                .unexpected("a comparison")
                .help("a constraint looks like `1 <= n <= 10^5`, `sum(n) <= 10^6`, `s in [a-z]`, `distinct(a)` or `tree(u, v)`")),
        }
    }

    fn relation(&mut self) -> Option<Relation> {
        let found = RELATIONS
            .iter()
            .find(|(_, spellings)| self.scanner.eat(spellings));
        found.map(|(relation, _)| *relation)
    }

    fn list(&mut self) -> Result<Vec<Term>, SpecError> {
        let mut terms = vec![self.listed_term()?];
        while self.scanner.eat(&[","]) {
            terms.push(self.listed_term()?);
        }
        Ok(terms)
    }

    /// One term of a list, unless it is the start of `1,000`.
    fn listed_term(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        let term = self.sum()?;
        let group = self.scanner.rest().strip_prefix(',').unwrap_or("");
        if self.scanner.follows_digit() && group.bytes().take_while(u8::is_ascii_digit).count() == 3
        {
            self.scanner.take_while(|c| c == ',' || c.is_ascii_digit());
            return Err(SpecError::at(self.scanner.span_from(start), "this could be one number or a list of numbers")
                .help("write a number without commas, as 1_000_000 or 10^6; in a list, put a space after each comma"));
        }
        Ok(term)
    }

    fn set(&mut self, items: &[Term]) -> Result<Set, SpecError> {
        let start = self.scanner.start();
        if self.scanner.eat(&["{", "\\{"]) {
            let values = self.arguments()?;
            self.scanner.expect(&["}", "\\}"])?;
            return Ok(Set::Values(values));
        }
        let is_pair = items[0].tuple().len() > 1;
        if self
            .scanner
            .peek()
            .is_some_and(|c| c.is_ascii_alphabetic() || c == '_' || (c == '(' && is_pair))
        {
            return Ok(Set::List(Box::new(self.sum()?)));
        }
        if !self.scanner.eat(&["["]) {
            return Err(self.scanner.unexpected("a set such as {1, 2} or [a-z]"));
        }
        let is_number = |name: &str| self.names.is_variable(name) && !self.names.is_string(name);
        if items[0].name().is_some_and(|name| !is_number(name)) {
            let (text, members) = self.scanner.character_class(start)?;
            return Ok(Set::Characters { text, members });
        }
        let mut range = || {
            let least = self.sum()?;
            self.scanner.expect(&[",", ".."])?;
            let greatest = self.sum()?;
            self.scanner.expect(&["]"])?;
            Ok(Set::Range(Box::new(least), Box::new(greatest)))
        };
        range().map_err(|error: SpecError| {
            error.help(format!(
                "`{}` is a number, so this is a range such as [1, n]; declare a string as `name:string`",
                items[0]
            ))
        })
    }

    /// `1 <= n <= 9, 1 <= m <= 9` parses as one chain with the list `9, 1`, which nobody means.
    fn refuse_run_together(&self, condition: &Condition) -> Result<(), SpecError> {
        let Condition::Chain { rest, .. } = condition else {
            return Ok(());
        };
        let has_variable = |term: &Term| {
            term.contains(&|part| {
                matches!(part.kind, TermKind::Count(_))
                    || part.name().is_some_and(|name| {
                        self.names.is_variable(name) || !self.names.is_declared(name)
                    })
            })
        };
        for (place, (_, terms)) in rest[..rest.len() - 1].iter().enumerate() {
            if terms.len() > 1 && (place > 0 || !terms.iter().all(has_variable)) {
                return Err(SpecError::at(terms[0].span.to(terms[1].span), "this looks like two constraints joined by a comma")
                    .help("give each its own string; a list comes first or second in a chain, as in `1 <= u, v <= n`"));
            }
        }
        Ok(())
    }
}
