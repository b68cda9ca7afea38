//! Lowers what is said of strings and grids: patterns, `brackets` and `connected`.

use std::sync::Arc;

use crate::lower::{Lowering, Operand, Scope};
use crate::regions::bracket;
use crate::syntax::{Term, TermKind};
use crate::{
    Demand, Expr, Op, Pattern, Region, Relation, Rule, SeriesId, Span, SpecError, Test, VarId,
};

fn has_remainder(length: &Expr, period: i128, rest: i128) -> Test {
    Test::Compare(
        length.clone().with(Op::Remainder, Expr::Const(period)),
        Relation::Equal,
        Expr::Const(rest),
    )
}

fn no_string(term: &Term) -> SpecError {
    SpecError::at(term.span, format!("`{term}` is not a whole string"))
        .help("declare a string in the layout as `s:string` or `s:line`")
}

impl Lowering<'_> {
    pub(crate) fn matches(
        &mut self,
        item: &Term,
        pattern: &str,
        span: Span,
    ) -> Result<Test, SpecError> {
        match self.operand(item)? {
            Operand::String(var) => self.scope.pattern_test(var, pattern, span),
            Operand::Word(var, word) => {
                let pattern = Pattern::new(pattern, true, span)?;
                let fits = |it: &(i128, &String)| {
                    pattern.matches(&it.1.bytes().map(i64::from).collect::<Vec<_>>())
                };
                Ok(Test::In(
                    word,
                    (0..)
                        .zip(self.words(var))
                        .filter(fits)
                        .map(|it| it.0)
                        .collect(),
                ))
            }
            _ => Err(no_string(item)),
        }
    }
}

impl Scope<'_> {
    pub(crate) fn pattern_test(
        &self,
        var: VarId,
        pattern: &str,
        span: Span,
    ) -> Result<Test, SpecError> {
        let pattern = Pattern::new(pattern, self.model.var(var).is_line, span)?;
        Ok(Test::Matches(var, Arc::new(pattern)))
    }

    /// A match, with the characters and the lengths that it allows.
    pub(crate) fn with_consequences(&self, test: Test) -> Test {
        let Test::Matches(var, pattern) = &test else {
            return test;
        };
        let length = self.model.count_of(*var);
        let bound = |relation, bound: usize| {
            Test::Compare(length.clone(), relation, Expr::Const(bound as i128))
        };
        let (shortest, period) = (
            pattern.shortest_from(Pattern::START).unwrap_or(0),
            pattern.period(),
        );
        let mut tests = vec![test.clone(), bound(Relation::AtLeast, shortest)];
        tests.extend(
            pattern
                .longest()
                .map(|longest| bound(Relation::AtMost, longest)),
        );
        tests.push(Test::In(
            Expr::Value(*var),
            Some(pattern.alphabet())
                .filter(|it| !it.is_empty())
                .unwrap_or(vec![b'a'.into()]),
        ));
        match pattern.longest() {
            Some(longest @ ..128) => {
                let lengths =
                    (shortest..=longest).filter(|&it| pattern.may_end_in(Pattern::START, it));
                tests.push(Test::In(
                    length.clone(),
                    lengths.map(|it| it as i128).collect(),
                ));
            }
            _ if period > 1 => tests.push(has_remainder(length, period, shortest as i128 % period)),
            _ => {}
        }
        Test::All(tests)
    }

    fn string(&self, term: &Term) -> Result<VarId, SpecError> {
        match Lowering::new(*self, self.position(&[term])?).operand(term)? {
            Operand::String(var) if !term.is_slice() => Ok(var),
            _ => Err(no_string(term)),
        }
    }

    /// A string with no characters of its own has round brackets.
    pub(super) fn brackets(
        &self,
        term: &Term,
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let var = self.string(term)?;
        let allowed = declared
            .iter()
            .filter(|rule| self.model.covers(&rule.guards, var))
            .find_map(|rule| match rule.test()? {
                Test::In(Expr::Value(own), codes) if *own == var => Some(codes.clone()),
                _ => None,
            });
        let allowed = allowed.unwrap_or_else(|| vec![b'('.into(), b')'.into()]);
        let characters = self.rule_for(Test::In(Expr::Value(var), allowed.clone()), call)?;
        let mut rules = vec![
            Rule {
                demand: Demand::Brackets(var),
                ..characters.clone()
            },
            characters,
        ];
        if allowed.iter().all(|&code| bracket(code as i64).is_some()) {
            rules.push(self.rule_for(has_remainder(self.model.count_of(var), 2, 0), call)?);
        }
        Ok(rules)
    }

    /// `connected(row, ".ST")`, or `connected(row, ".ST", "ST")` if only `S` and `T` must be joined.
    pub(super) fn region(&self, grid: &Term, call: &Term) -> Result<Vec<Rule>, SpecError> {
        let cells = self.string(grid)?;
        let (series, lists) = (self.whole(cells), &call.arguments()[1..]);
        let characters = |term: &Term| match &term.kind {
            TermKind::Text(text) => Some(text.as_bytes().to_vec()),
            _ => None,
        };
        match lists.iter().map(characters).collect::<Option<Vec<_>>>() {
            Some(lists) if lists.len() <= 2 && series != SeriesId::ROOT => {
                let demand = Demand::Region(Region {
                    cells,
                    open: lists.concat(),
                    marked: lists[lists.len() - 1].clone(),
                });
                Ok(vec![Rule {
                    series,
                    guards: Vec::new(),
                    demand,
                    span: call.span,
                    text: call.to_string(),
                }])
            }
            _ => Err(SpecError::at(
                call.span,
                "this takes the rows of a grid, and the characters of its open cells",
            )
            .help("write `connected(row, \".ST\")`, with `row:string` inside a `repeat`")),
        }
    }
}
