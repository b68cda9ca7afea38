//! No block of a `repeat ... until` may be empty, or start with the line that ends it.

use super::Scope;
use super::actions::rule_at;
use crate::{
    Demand, Expr, Item, Kind, Line, Node, Relation, Rule, SeriesId, Span, SpecError, Test, Until,
    VarId,
};

/// Beyond this, the ways to share a sentinel out among arrays would be too many.
const MAX_TOKENS: usize = 12;

fn equals(expr: Expr, value: i128) -> Test {
    Test::Compare(expr, Relation::Equal, Expr::Const(value))
}

/// A token as a number with so many places, if it is one.
fn scaled(token: &str, places: u32) -> Option<i128> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let (fraction, width) = (fraction.trim_end_matches('0'), places as usize);
    (fraction.len() <= width).then(|| format!("{whole}{fraction:0<width$}").parse().ok())?
}

impl Scope<'_> {
    pub(super) fn sentinel_rules(&self) -> Result<Vec<Rule>, SpecError> {
        let mut rules = Vec::new();
        for node in self.model.all_nodes() {
            if let Node::Repeat {
                series,
                body,
                until: Some(until),
            } = node
            {
                let sentinel = match until {
                    Until::Line(line) => Some(line),
                    Until::End => None,
                };
                self.guard_start(*series, body, sentinel, &[], &mut rules)?;
            }
        }
        Ok(rules)
    }

    /// Adds the rules for the first line of `body`, which lies in `series`, where the guards hold.
    fn guard_start(
        &self,
        series: SeriesId,
        body: &[Node],
        sentinel: Option<&Line>,
        guards: &[Test],
        rules: &mut Vec<Rule>,
    ) -> Result<(), SpecError> {
        let span = self.model.series[series.0].span;
        let first = body.iter().find(|node| !matches!(node, Node::Let(_)));
        match first {
            None | Some(Node::If { .. }) => {
                return Err(SpecError::at(
                    span,
                    "the end of this block could not be told from its start",
                )
                .help("start it with a line, a `one of` or a `repeat`"));
            }
            Some(Node::Repeat {
                series: inner,
                body,
                ..
            }) => {
                let run = &self.model.series[inner.0];
                let test = Test::Compare(run.count.clone(), Relation::AtLeast, Expr::Const(1));
                rules.push(Rule {
                    series,
                    guards: guards.to_vec(),
                    demand: Demand::Test(test),
                    span: run.span,
                    text: format!("{} >= 1", run.count_text),
                });
                let guards = [guards, &[equals(Expr::Repetition(*inner), 1)]].concat();
                self.guard_start(*inner, body, sentinel, &guards, rules)?;
            }
            Some(_) => {}
        }
        let Some(sentinel) = sentinel else {
            return Ok(());
        };
        let (span, tokens) = (
            self.model.actions[sentinel.action].span,
            sentinel.literals(),
        );
        for line in first.into_iter().flat_map(Node::lines) {
            let arrays = line
                .items
                .iter()
                .filter(|item| item.series().is_some())
                .count();
            if arrays > 1 && tokens.len() + arrays > MAX_TOKENS {
                return Err(SpecError::at(
                    span,
                    "this sentinel is too long to tell from a line of several arrays",
                ));
            }
            let same = match line.items[..] {
                [Item::Token(var)] if self.model.var(var).is_line || tokens.is_empty() => {
                    self.is_spelled(var, None, &tokens.join(" "), span)
                }
                _ => self.is_line(&line.items, &tokens, span),
            };
            if let Some(same) = same {
                let (action, text) = (
                    &self.model.actions[line.action],
                    format!("{} is not the sentinel {}", line.text, sentinel.text),
                );
                let mut rule = rule_at(action, series, Demand::Test(same.negated()), span, text);
                rule.guards.extend_from_slice(guards);
                rules.push(rule);
            }
        }
        Ok(())
    }

    /// The test that the items are these tokens; `None` if they never are.
    fn is_line(&self, items: &[Item], tokens: &[&str], span: Span) -> Option<Test> {
        let Some((item, later)) = items.split_first() else {
            return tokens.is_empty().then(|| Test::All(Vec::new()));
        };
        let taking = |count: usize| {
            let (own, rest) = tokens.split_at_checked(count)?;
            let mut tests = match (item, own) {
                (Item::Literal(literal), [token]) if literal == token => Vec::new(),
                (&Item::Token(var), [_, more @ ..])
                    if more.is_empty() || self.model.var(var).is_line =>
                {
                    vec![self.is_spelled(var, None, &own.join(" "), span)?]
                }
                (&Item::Tokens(series, _) | &Item::Tuples(series, _), _)
                    if count.is_multiple_of(item.variables().len()) =>
                {
                    let (variables, width) = (item.variables(), item.variables().len());
                    let length = equals(
                        self.model.series[series.0].count.clone(),
                        (count / width) as i128,
                    );
                    let each = own.iter().enumerate().map(|(at, token)| {
                        self.is_spelled(
                            variables[at % width],
                            Some((at / width) as i128 + 1),
                            token,
                            span,
                        )
                    });
                    [Some(length)]
                        .into_iter()
                        .chain(each)
                        .collect::<Option<_>>()?
                }
                _ => return None,
            };
            match self.is_line(later, rest, span)? {
                Test::All(more) => tests.extend(more),
                test => tests.push(test),
            }
            Some(Test::all(tests))
        };
        let mut ways: Vec<Test> = (0..=tokens.len()).filter_map(taking).collect();
        if ways.len() > 1 {
            Some(Test::Any(ways))
        } else {
            ways.pop()
        }
    }

    /// The test that a value, or the element at a position, reads as this token.
    fn is_spelled(
        &self,
        var: VarId,
        position: Option<i128>,
        token: &str,
        span: Span,
    ) -> Option<Test> {
        let value = position.map_or(Expr::Value(var), |at| {
            Expr::At(var, Box::new(Expr::Const(at)))
        });
        Some(match (&self.model.var(var).kind, position) {
            (Kind::Word { words }, _) => {
                equals(value, words.iter().position(|word| word == token)? as i128)
            }
            (Kind::Real { places, .. }, _) => equals(value, scaled(token, *places)?),
            (Kind::Character { .. }, None) => self
                .pattern_test(var, &regex_syntax::escape(token), span)
                .ok()?,
            (Kind::Character { .. }, Some(at)) => {
                let series = self.whole(var);
                let here = vec![
                    equals(Expr::Repetition(series), at),
                    self.is_spelled(var, None, token, span)?,
                ];
                let (scope, term) = (self.model.parent(series), Test::All(here).indicator());
                let count = crate::Total {
                    kind: crate::TotalKind::Sum,
                    series,
                    scope,
                    guards: Vec::new(),
                    term,
                };
                equals(Expr::Total(count.into()), 1)
            }
            _ => equals(value, token.parse().ok()?),
        })
    }
}
