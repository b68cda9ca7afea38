//! Parses an expression, by precedence.

use super::parser::Parser;
use super::{Term, TermKind};
use crate::{MAX_NESTING, MAX_TERMS, Number, Op, SpecError};

const MINUS: [&str; 4] = ["-", "−", "–", "—"];
const TIMES: [&str; 7] = ["*", "·", "⋅", "×", "∗", "\\cdot", "\\times"];
const SUM: [&str; 3] = ["\\sum", "∑", "Σ"];
const ELLIPSIS: [&str; 6] = ["...", "…", "⋯", "\\dots", "\\ldots", "\\cdots"];

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Parser<'_> {
    fn term(&mut self, start: usize, kind: TermKind) -> Result<Term, SpecError> {
        let span = self.scanner.span_from(start);
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(
                SpecError::at(span, format!("this has more than {MAX_TERMS} terms"))
                    .help("split it into several constraints"),
            );
        }
        Ok(Term { kind, span })
    }

    fn binary(&mut self, start: usize, op: Op, left: Term, right: Term) -> Result<Term, SpecError> {
        self.term(start, TermKind::Binary(op, Box::new(left), Box::new(right)))
    }

    pub fn arguments(&mut self) -> Result<Vec<Term>, SpecError> {
        let mut terms = vec![self.sum()?];
        while self.scanner.eat(&[","]) {
            terms.push(self.sum()?);
        }
        Ok(terms)
    }

    pub fn sum(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        let mut left = self.product()?;
        loop {
            let op = if self.scanner.eat(&["+"]) {
                Op::Add
            } else if self.scanner.eat(&MINUS) {
                Op::Subtract
            } else {
                return Ok(left);
            };
            let right = self.product()?;
            left = self.binary(start, op, left, right)?;
        }
    }

    fn product(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        let mut left = self.signed()?;
        loop {
            let op = if self.starts_adjoining_factor(&left) || self.scanner.eat(&TIMES) {
                Op::Multiply
            } else if self.scanner.eat(&["/", "÷"]) {
                Op::Divide
            } else if self.scanner.eat(&["%", "\\%", "mod", "\\bmod", "\\mod"]) {
                Op::Remainder
            } else {
                return Ok(left);
            };
            let right = self.signed()?;
            left = self.binary(start, op, left, right)?;
        }
    }

    /// `2n` and `n(n-1)` are products.
    fn starts_adjoining_factor(&self, left: &Term) -> bool {
        let rest = self.scanner.rest();
        let name = &rest[..rest.find(|c| !is_name_part(c)).unwrap_or(rest.len())];
        let after_number = matches!(left.kind, TermKind::Number(_));
        rest.starts_with('(') || (after_number && self.names.is_declared(name))
    }

    fn signed(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.scanner.take_while(|_| true);
            let message = format!("this expression nests more than {MAX_NESTING} deep");
            return Err(SpecError::at(self.scanner.span_from(start), message));
        }
        let term = if self.scanner.eat(&MINUS) {
            let inner = self.signed()?;
            self.term(start, TermKind::Negate(Box::new(inner)))
        } else {
            self.scanner.eat(&["+"]);
            self.power()
        };
        self.depth -= 1;
        term
    }

    fn power(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        let base = self.atom()?;
        let raised = self.scanner.position;
        let exponent = if let Some(value) = self.scanner.superscript() {
            self.term(raised, TermKind::Number(Number::integer(value)))?
        } else if self.scanner.eat(&["^", "**"]) {
            self.signed()?
        } else {
            return Ok(base);
        };
        self.binary(start, Op::Power, base, exponent)
    }

    fn enclosed(&mut self, closing: &[&str]) -> Result<Term, SpecError> {
        let inner = self.sum()?;
        self.scanner.expect(closing)?;
        Ok(inner)
    }

    fn atom(&mut self) -> Result<Term, SpecError> {
        let start = self.scanner.start();
        let kind = if let Some(text) = self.scanner.quoted()? {
            TermKind::Text(text.to_owned())
        } else if self.scanner.eat(&ELLIPSIS) {
            TermKind::Ellipsis
        } else if self.scanner.eat(&["("]) {
            let mut parts = self.arguments()?;
            self.scanner.expect(&[")"])?;
            match parts.len() {
                1 => parts.swap_remove(0).kind,
                _ => TermKind::Call(String::new(), parts),
            }
        } else if self.scanner.eat(&["{"]) {
            self.enclosed(&["}"])?.kind
        } else if self.scanner.eat(&["⌊", "\\lfloor"]) {
            self.enclosed(&["⌋", "\\rfloor"])?.kind
        } else if self.scanner.eat(&["|", "∣", "\\lvert"]) {
            TermKind::Abs(Box::new(self.enclosed(&["|", "∣", "\\rvert"])?))
        } else if self.scanner.eat(&["\\frac", "\\dfrac"]) {
            self.scanner.expect(&["{"])?;
            let above = self.enclosed(&["}"])?;
            self.scanner.expect(&["{"])?;
            TermKind::Binary(
                Op::Divide,
                Box::new(above),
                Box::new(self.enclosed(&["}"])?),
            )
        } else if self.scanner.eat(&SUM) {
            self.summed(start)?
        } else if self.scanner.peek().is_some_and(|c| c.is_ascii_digit()) {
            TermKind::Number(self.scanner.number()?)
        } else {
            self.named()?
        };
        self.term(start, kind)
    }

    /// What follows a summation sign, which has no brackets to show its end.
    fn summed(&mut self, start: usize) -> Result<TermKind, SpecError> {
        let term = self.product()?;
        let after = self.scanner.position;
        let goes_on =
            (self.scanner.eat(&["+", ","]) || self.scanner.eat(&MINUS)) && !self.scanner.eat(&SUM);
        if goes_on {
            return Err(SpecError::at(
                self.scanner.span_from(start),
                "cannot tell where this sum ends",
            )
            .help("write `sum(n + m)`, `sum(n) + m` or `sum(n), sum(m)`"));
        }
        self.scanner.position = after;
        Ok(TermKind::Call("sum".to_owned(), vec![term]))
    }

    fn named(&mut self) -> Result<TermKind, SpecError> {
        let rest = self.scanner.rest();
        if rest.starts_with("\\min") || rest.starts_with("\\max") {
            self.scanner.position += 1;
        } else if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.scanner.unexpected("a number or a name"));
        }
        let start = self.scanner.position;
        let word = self.scanner.take_while(is_name_part);
        let is_declared = self.names.is_declared(word);
        let is_call = !is_declared || crate::Word::hides_a_variable(word);
        if is_call && self.scanner.eat(&["("]) {
            let kind = match word {
                "count" => TermKind::Count(Box::new(self.condition()?)),
                _ => TermKind::Call(word.to_owned(), self.arguments()?),
            };
            self.scanner.expect(&[")"])?;
            return Ok(kind);
        }
        let name = match word.rsplit_once('_') {
            Some((base, _)) if !is_declared && self.names.is_variable(base) => base,
            _ => word,
        };
        self.scanner.position = start + name.len();
        let is_subscript = self.scanner.rest().starts_with('_');
        let indices = self.indices()?;
        if let [
            Term {
                kind: TermKind::Number(index),
                span,
            },
        ] = &indices[..]
            && is_subscript
            && index.digits > 10
            && self.names.is_nested(name)
        {
            return Err(
                SpecError::at(*span, "this could be one index or two").help(format!(
                    "write `{name}[11]` for one, and `{name}[1][1]` for two"
                )),
            );
        }
        Ok(match indices.len() {
            0 => TermKind::Name(name.to_owned()),
            _ => TermKind::Index(name.to_owned(), indices),
        })
    }

    /// Reads what follows a name: `[i]`, `[i][j]`, `_i`, `_{i+1}`, `_{i,j}` or `ᵢ`.
    fn indices(&mut self) -> Result<Vec<Term>, SpecError> {
        let mut indices = Vec::new();
        loop {
            let start = self.scanner.position;
            let rest = self.scanner.rest();
            let both = ["_{ij}", "_ij", "ᵢⱼ"]
                .into_iter()
                .find(|both| rest.starts_with(both));
            if let Some(both) = both {
                self.scanner.position += both.len();
                for name in ["i", "j"] {
                    indices.push(self.term(start, TermKind::Name(name.to_owned()))?);
                }
            } else if rest.starts_with(['ᵢ', 'ⱼ']) {
                self.scanner.eat(&["ᵢ", "ⱼ"]);
                let letter = if rest.starts_with('ᵢ') { "i" } else { "j" };
                indices.push(self.term(start, TermKind::Name(letter.to_owned()))?);
            } else if rest.starts_with('[') || rest.starts_with("_{") {
                self.scanner.eat(&["[", "_{"]);
                let inner = self.scanner.start();
                let mut more = self.arguments()?;
                if self.scanner.eat(&ELLIPSIS) || self.scanner.eat(&[".."]) {
                    let (from, to) = (more.remove(more.len() - 1), self.sum()?);
                    more.push(self.term(inner, TermKind::Range(Box::new(from), Box::new(to)))?);
                }
                indices.extend(more);
                self.scanner
                    .expect(&[if rest.starts_with('[') { "]" } else { "}" }])?;
            } else if rest.starts_with('_') {
                self.scanner.position += 1;
                let word = self.scanner.take_while(|c| c.is_ascii_alphanumeric());
                let kind = match word.parse::<u64>() {
                    Ok(index) => TermKind::Number(Number::integer(index.into())),
                    Err(_) => TermKind::Name(word.to_owned()),
                };
                indices.push(self.term(start + 1, kind)?);
            } else {
                return Ok(indices);
            }
        }
    }
}
