//! Lowers `if`, `or`, `and` and `not`, and conditions on all pairs of positions.

use super::{Lowering, Scope};
use crate::syntax::{Condition, Term};
use crate::{Demand, Expr, Fact, Function, Pairs, Relation, Rule, Span, SpecError, Test, Word};

/// Whether lowering the condition needs the declared ranges.
pub(super) fn has_word(condition: &Condition) -> bool {
    let is_degree = |term: &&Term| matches!(term.word(), Some(Word::Function(Function::Degree(_))));
    condition
        .parts()
        .iter()
        .any(|part| matches!(part, Condition::Fact(_)))
        || condition.terms().iter().any(is_degree)
}

pub(super) fn span_of(condition: &Condition) -> Span {
    let spans = condition.parts().into_iter().flat_map(|part| match part {
        Condition::Fact(call) => vec![call.span],
        Condition::Matches { items, span, .. } => vec![items[0].span, *span],
        part => part.all_terms().iter().map(|term| term.span).collect(),
    });
    spans.reduce(Span::to).unwrap_or_default()
}

impl Scope<'_> {
    /// The rules for a condition that must hold wherever the premises do.
    pub(crate) fn condition_rules(
        &self,
        condition: &Condition,
        premises: &[&Condition],
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let mut rules = match condition {
            Condition::And(parts) => {
                let each = parts
                    .iter()
                    .map(|part| self.condition_rules(part, premises, declared));
                return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
            }
            Condition::If(premise, conclusion) => {
                return self.condition_rules(
                    conclusion,
                    &[premises, &[premise]].concat(),
                    declared,
                );
            }
            Condition::Chain { .. } | Condition::Member { .. } => {
                self.comparisons(condition, premises, declared)?
            }
            Condition::Or(_) | Condition::Not(_) => {
                let lower = |lowering: &mut Lowering| lowering.whole_condition(condition);
                self.lowered(
                    &condition.terms(),
                    premises,
                    span_of(condition),
                    condition.to_string(),
                    lower,
                )?
            }
            Condition::Matches {
                items,
                pattern,
                span,
            } => {
                let mut rules = Vec::new();
                for item in items {
                    let text = format!("{item} matches \"{pattern}\"");
                    let lower = |lowering: &mut Lowering| {
                        Ok(self.with_consequences(lowering.matches(item, pattern, *span)?))
                    };
                    rules.extend(self.lowered(
                        &[item],
                        premises,
                        item.span.to(*span),
                        text,
                        lower,
                    )?);
                }
                rules
            }
            Condition::Fact(call) => {
                let rules = self.fact(call, declared)?.into_iter();
                rules
                    .map(|rule| self.word_under(rule, call, premises))
                    .collect::<Result<_, _>>()?
            }
        };
        for premise in premises.iter().rev() {
            rules
                .iter_mut()
                .for_each(|rule| rule.text = format!("if {premise} then {}", rule.text));
        }
        Ok(rules)
    }

    /// A rule for each part of the test that `lower` makes of the terms.
    pub(super) fn lowered(
        &self,
        terms: &[&Term],
        premises: &[&Condition],
        span: Span,
        text: String,
        lower: impl FnOnce(&mut Lowering) -> Result<Test, SpecError>,
    ) -> Result<Vec<Rule>, SpecError> {
        let seen: Vec<&Term> = premises
            .iter()
            .flat_map(|premise| premise.terms())
            .chain(terms.iter().copied())
            .collect();
        let mut lowering = Lowering::new(*self, self.position_with_pairs(&seen)?);
        let mut tests = match lower(&mut lowering)? {
            Test::All(tests) => tests,
            test => vec![test],
        };
        let mut guards = Vec::new();
        for premise in premises {
            let premise = lowering.whole_condition(premise)?;
            // The generator steers a rule by its test, so a premise that reads other places joins that.
            if premise.contains(|part| {
                part.is_indexed() || matches!(part, Expr::Total(_) | Expr::OtherPosition)
            }) && premise.whole_strings().is_empty()
                && tests.iter().all(|test| test.whole_strings().is_empty())
            {
                tests = tests
                    .into_iter()
                    .map(|test| any(vec![premise.clone().negated(), test]))
                    .collect();
            } else {
                guards.push(premise);
            }
        }
        let guards = [lowering.cell_guards.clone(), guards].concat();
        let rule = |test: Test| {
            let mut rule = self.rule(test.clone(), guards.clone(), span, text.clone())?;
            if let (Some(series), &Some((_, other))) =
                (lowering.position.series, &lowering.position.other)
                && test.contains(|part| *part == Expr::OtherPosition)
            {
                if !self.model.encloses(rule.series, series)
                    || !self.model.encloses(self.model.parent(other), series)
                {
                    return Err(SpecError::at(
                        span,
                        "these values repeat apart from each other, so they cannot be paired",
                    ));
                }
                (rule.series, rule.demand) = (
                    series,
                    Demand::Pairs(Pairs::new(self.model, test, series, other)),
                );
            }
            Ok(rule)
        };
        tests.into_iter().map(rule).collect()
    }

    /// A rule of a word, for the places in which the premises hold.
    fn word_under(
        &self,
        mut rule: Rule,
        call: &Term,
        premises: &[&Condition],
    ) -> Result<Rule, SpecError> {
        let mut is_partial = call.arguments().iter().any(Term::is_slice);
        for premise in premises {
            let mut lowering = Lowering::new(
                *self,
                self.position(&[premise.terms(), call.arguments().iter().collect()].concat())?,
            );
            let test = lowering.whole_condition(premise)?;
            let guards = self.rule(test.clone(), lowering.cell_guards, call.span, String::new())?;
            let is_steady = self.model.is_steady(&test.clone().indicator(), rule.series);
            let is_allowed = match call.word() {
                Some(Word::Fact(Fact::Distinct | Fact::Prime)) => true,
                Some(Word::Fact(Fact::Sorted | Fact::Permutation)) => is_steady,
                _ => false,
            };
            if !is_allowed || !self.model.encloses(guards.series, rule.series) {
                return Err(SpecError::at(call.span, format!("`{call}` cannot depend on this condition"))
                    .help("state it for all inputs, in the `where` of a subtask, or on values under an `if` of the layout"));
            }
            rule.guards.extend(guards.guards.into_iter().chain([test]));
            is_partial = true;
        }
        // The generator makes whole runs distinct, and parts of them pair by pair.
        if let Demand::Distinct(members) = &rule.demand
            && is_partial
            && members
                .iter()
                .all(|&var| self.model.var(var).series == rule.series)
        {
            let differs = |&var| {
                Test::Compare(
                    Expr::Value(var),
                    Relation::NotEqual,
                    Expr::At(var, Box::new(Expr::OtherPosition)),
                )
            };
            let test = any(members.iter().map(differs).collect());
            rule.demand = Demand::Pairs(Pairs::new(self.model, test, rule.series, rule.series));
        }
        Ok(rule)
    }
}

fn any(tests: Vec<Test>) -> Test {
    let flat = |test| {
        if let Test::Any(parts) = test {
            parts
        } else {
            vec![test]
        }
    };
    let mut parts: Vec<Test> = tests.into_iter().flat_map(flat).collect();
    if parts.len() == 1 {
        parts.swap_remove(0)
    } else {
        Test::Any(parts)
    }
}

impl Lowering<'_> {
    /// A condition as one test.
    pub fn whole_condition(&mut self, condition: &Condition) -> Result<Test, SpecError> {
        let mut each = |parts: &[Condition]| {
            parts
                .iter()
                .map(|part| self.whole_condition(part))
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(match condition {
            Condition::And(parts) => Test::all(each(parts)?),
            Condition::Or(parts) => any(each(parts)?),
            Condition::Not(inner) => self.whole_condition(inner)?.negated(),
            Condition::If(premise, conclusion) => any(vec![
                self.whole_condition(premise)?.negated(),
                self.whole_condition(conclusion)?,
            ]),
            Condition::Matches {
                items,
                pattern,
                span,
            } => Test::all(
                items
                    .iter()
                    .map(|item| self.matches(item, pattern, *span))
                    .collect::<Result<_, _>>()?,
            ),
            Condition::Fact(call) => match (call.word(), call.arguments()) {
                (Some(Word::Fact(Fact::Prime)), [term]) => Test::Prime(self.integer(term)?),
                _ => {
                    return Err(SpecError::at(
                        call.span,
                        format!("`{call}` must be a constraint by itself"),
                    )
                    .help("`count`, `or` and `not` take comparisons, as in `count(a[i] = 0)`"));
                }
            },
            Condition::Chain { .. } | Condition::Member { .. } => self.joined_atoms(condition)?,
        })
    }
}
