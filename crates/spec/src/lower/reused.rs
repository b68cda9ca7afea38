//! A constraint on a name that several blocks use holds in each of them.

use super::Scope;
use super::conditions::split;
use crate::syntax::{Condition, Term};
use crate::{Demand, Fact, MAX_RULES, Model, Presence, Rule, SpecError, VarId, Word};

/// How many blocks lie round both declarations.
fn closeness(model: &Model, one: VarId, other: VarId) -> usize {
    let [one, other] = [one, other].map(|var| {
        // One that several lines share belongs to none of them.
        let variable = model.var(model.holder(var));
        let is_shared = variable
            .presence
            .as_ref()
            .is_some_and(|it| it.lines.len() > 1);
        &variable.block[..variable.block.len() - usize::from(is_shared)]
    });
    one.iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}

/// Whether no other declaration of either name is closer to its partner.
fn go_together(model: &Model, one: VarId, other: VarId) -> bool {
    let is_reused = |&var: &VarId| model.declarations(&model.var(var).name).count() > 1;
    if [one, other].iter().any(is_reused) && exclude_each_other(model, [one, other]) {
        return false;
    }
    [(one, other), (other, one)]
        .into_iter()
        .all(|(own, partner)| {
            let mut rivals = model.declarations(&model.var(own).name);
            rivals.all(|rival| closeness(model, rival, partner) <= closeness(model, own, partner))
        })
}

/// Whether they stand on different lines of a `one of`, or in different branches.
fn exclude_each_other(model: &Model, variables: [VarId; 2]) -> bool {
    let [one, other] = variables.map(|var| {
        let variable = model.var(var);
        let around = model
            .lineage(variable.series)
            .map(|series| &model.series[series.0].presence);
        Vec::from_iter(
            around
                .chain([&variable.presence])
                .flatten()
                .flat_map(Presence::levels),
        )
    });
    let are_apart = |a: &Presence, b: &Presence| {
        a.choice == b.choice && !a.lines.iter().any(|line| b.lines.contains(line))
    };
    one.iter().any(|a| other.iter().any(|b| are_apart(a, b)))
}

impl Scope<'_> {
    fn is_reused(&self, term: &Term) -> bool {
        term.name()
            .is_some_and(|name| self.model.declarations(name).count() > 1)
    }

    /// Each way to give the names among these terms declarations that go together.
    pub(super) fn bindings(&self, terms: &[&Term]) -> Result<Vec<Vec<VarId>>, SpecError> {
        let mut names: Vec<&str> = terms.iter().filter_map(|term| term.name()).collect();
        names.sort_unstable();
        names.dedup();
        names.retain(|name| self.named(name).is_some());
        let mut bindings = vec![Vec::new()];
        for name in names {
            let mut longer = Vec::new();
            for (chosen, var) in bindings
                .iter()
                .flat_map(|chosen| self.model.declarations(name).map(move |var| (chosen, var)))
            {
                if chosen
                    .iter()
                    .all(|&other| go_together(self.model, var, other))
                {
                    longer.push([&chosen[..], &[var]].concat());
                }
            }
            if longer.is_empty() || longer.len() > MAX_RULES {
                return Err(SpecError::at(
                    terms[0].span,
                    format!("cannot tell which `{name}` this means"),
                )
                .help("give the values of each block names of their own"));
            }
            bindings = longer;
        }
        Ok(bindings)
    }

    pub(super) fn rules_in_each_block(
        &self,
        condition: &Condition,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let mut rules = Vec::new();
        if !condition
            .all_terms()
            .iter()
            .any(|term| self.is_reused(term))
        {
            rules = self.condition_rules(condition, &[], declared)?;
        } else {
            self.refuse_unclear_word(condition)?;
            for part in split(condition) {
                for chosen in &self.bindings(&part.all_terms())? {
                    rules.extend(Scope { chosen, ..*self }.condition_rules(
                        &part,
                        &[],
                        declared,
                    )?);
                }
            }
        }
        let is_state = |term: &&Term| {
            term.name()
                .is_some_and(|name| self.state_named(name).is_some())
        };
        match condition.all_terms().into_iter().find(is_state) {
            Some(term)
                if !rules
                    .iter()
                    .all(|rule| matches!(rule.demand, Demand::Test(_))) =>
            {
                Err(SpecError::at(
                    term.span,
                    format!("`{term}` changes from line to line, but this is about a whole list"),
                ))
            }
            _ => Ok(rules),
        }
    }

    /// `tree(u, v)` is seldom meant for the queries too.
    fn refuse_unclear_word(&self, condition: &Condition) -> Result<(), SpecError> {
        for part in condition.parts() {
            let Condition::Fact(call) = part else {
                continue;
            };
            if matches!(call.word(), Some(Word::Fact(Fact::Prime | Fact::Brackets))) {
                continue;
            }
            let terms = part.all_terms();
            let firsts: Vec<VarId> = self
                .bindings(&terms)?
                .iter()
                .filter_map(|chosen| chosen.iter().max().copied())
                .collect();
            let mut pairs = firsts
                .iter()
                .enumerate()
                .flat_map(|(place, &one)| firsts[..place].iter().map(move |&other| [other, one]));
            if let Some([one, other]) = pairs.find(|&pair| !exclude_each_other(self.model, pair)) {
                return Err(SpecError::at(
                    call.span,
                    format!("`{call}` could be about one block or about each"),
                )
                .label(self.model.var(one).span, "one has this name")
                .label(self.model.var(other).span, "and so does another")
                .help("give the values of each block names of their own"));
            }
        }
        Ok(())
    }
}
