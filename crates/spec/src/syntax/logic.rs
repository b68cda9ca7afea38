//! Parses `if`, `or`, `and` and `not`, which bind in that order, the last most tightly.

use super::Condition;
use super::parser::Parser;
use crate::{MAX_NESTING, SpecError, Word};

impl Parser<'_> {
    pub fn condition(&mut self) -> Result<Condition, SpecError> {
        self.nested(|parser| {
            if !parser.eat_prefix("if") {
                return parser.disjunction();
            }
            let premise = Box::new(parser.disjunction()?);
            if !parser.scanner.eat_word("then") {
                return Err(parser
                    .scanner
                    .unexpected("`then`")
                    .help("write `if kind = 2 then l < r`"));
            }
            let implication = Condition::If(premise.clone(), Box::new(parser.condition()?));
            if !parser.scanner.eat_word("else") {
                return Ok(implication);
            }
            let otherwise = Condition::If(
                Box::new(Condition::Not(premise)),
                Box::new(parser.condition()?),
            );
            Ok(Condition::And(vec![implication, otherwise]))
        })
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Condition, SpecError>,
    ) -> Result<Condition, SpecError> {
        let start = self.scanner.start();
        if self.logic_depth > MAX_NESTING {
            self.scanner.take_while(|_| true);
            let message = format!("this expression nests more than {MAX_NESTING} deep");
            return Err(SpecError::at(self.scanner.span_from(start), message));
        }
        self.logic_depth += 1;
        let condition = parse(self);
        self.logic_depth -= 1;
        condition
    }

    /// Where a term could start, a word of logic yields to a variable of that name.
    fn eat_prefix(&mut self, word: &str) -> bool {
        !self.names.is_declared(word) && self.scanner.eat_word(word)
    }

    fn disjunction(&mut self) -> Result<Condition, SpecError> {
        let mut parts = vec![self.conjunction()?];
        while self.scanner.eat_word("or") || self.scanner.eat(&["∨", "\\lor", "\\vee"]) {
            parts.push(self.conjunction()?);
        }
        Ok(if parts.len() == 1 {
            parts.swap_remove(0)
        } else {
            Condition::Or(parts)
        })
    }

    fn conjunction(&mut self) -> Result<Condition, SpecError> {
        let mut parts = vec![self.negation()?];
        while self.scanner.eat_word("and") || self.scanner.eat(&["∧", "\\land", "\\wedge"]) {
            parts.push(self.negation()?);
        }
        Ok(Condition::all(parts))
    }

    fn negation(&mut self) -> Result<Condition, SpecError> {
        if self.eat_prefix("not") || self.scanner.eat(&["¬", "\\neg", "\\lnot"]) {
            return Ok(Condition::Not(Box::new(self.nested(Self::negation)?)));
        }
        // A bracket may open a condition or a term. Terms read in vain still count, which bounds the work.
        let start = self.scanner.start();
        if !self.scanner.eat(&["("]) {
            return self.comparison();
        }
        let inner = self
            .condition()
            .and_then(|inner| self.scanner.expect(&[")"]).map(|()| inner));
        let is_number = |inner: &Condition| matches!(inner, Condition::Fact(call) if !matches!(call.word(), Some(Word::Fact(_))));
        let (refusal, reached) = match inner {
            Ok(inner) if !is_number(&inner) => return Ok(inner),
            other => (other.err(), self.scanner.position),
        };
        self.scanner.position = start;
        self.comparison().map_err(|error| match refusal {
            Some(refusal) if reached > self.scanner.position => refusal,
            _ => error,
        })
    }
}
