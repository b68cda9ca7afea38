//! Arranges the rules so that an input can be built one variable at a time, without going back.
//!
//! Each rule goes to the last variable that it reads, where it becomes a bound, a filter or a goal for
//! a total. Variables are visited last to first, and each hands its needs on to earlier ones (bucket
//! elimination): `l <= r <= n` leaves `l <= n`, and `sum(n) <= S` with `n >= 1` leaves `t <= S`.

mod assign;
mod clause;
mod constructed;
mod eliminate;
pub(crate) mod linear;
mod order;
mod pair;
mod step;
mod totals;

use cairn_spec::{Demand, Expr, Model, Rule, Spec, Test, VarId};

pub(crate) use clause::Clause;
pub(crate) use pair::{Direction, Pair};
pub(crate) use step::{Bound, Goal, Monotone, Step};

use crate::version::Version;

/// What elimination hands on is only a help, so it can stop when there is too much of it.
const MAX_DEDUCTIONS: usize = 3_000;

#[derive(Debug)]
pub(crate) struct Plan {
    /// In the order in which the variables are drawn.
    pub steps: Vec<Step>,
    /// Each variable's place in `steps`.
    places: Vec<usize>,
    pub pairs: Vec<Pair>,
    /// Rules that elimination showed to contradict each other.
    pub contradiction: Option<Vec<usize>>,
}

struct Planner<'a> {
    spec: &'a Spec,
    model: &'a Model,
    plan: Plan,
    /// The clauses that wait for each step.
    buckets: Vec<Vec<Clause>>,
    deductions: usize,
}

/// The written rules and the implied ones, in the order by which clauses refer to them.
pub(crate) fn all_rules(spec: &Spec) -> impl Iterator<Item = &Rule> {
    spec.rules().iter().chain(spec.implied())
}

/// The variable whose step names a rule about state when it cannot be met: its kind of line, if it has one.
pub(crate) fn state_suspect(model: &Model, rule: &Rule) -> Option<VarId> {
    let choice = rule.with_guards().variables().pop();
    choice.or(rule.variables().pop()).or(model.ids().next())
}

impl Plan {
    /// If `length` is that of strings which must all differ, how many letters they have.
    fn letters_if_distinct(&self, model: &Model, length: VarId) -> Option<u64> {
        let is_own = |step: &&Step| {
            step.var != length
                && model.holder(step.var) == length
                && step.unique_strings.as_ref().is_some_and(|it| it.len() == 1)
        };
        let step = self.steps.iter().find(is_own)?;
        let is_plain = self.step(length).lattice.is_contiguous();
        Some(
            step.lattice
                .window(step.range)
                .filter(|_| is_plain)?
                .width()
                + 1,
        )
    }

    /// Generator 2 draws distinct values before those that they are compared with, and leaves
    /// distinct strings room to differ.
    pub fn new(spec: &Spec, version: Version) -> Self {
        match version {
            Version::V1 => Self::in_order(spec, order::drawing_order(spec, &[])),
            Version::V2 => {
                let order = order::drawing_order(spec, &order::distinct_first(spec));
                let mut plan = Self::in_order(spec, order);
                for place in 0..plan.steps.len() {
                    let letters = plan.letters_if_distinct(spec.model(), plan.steps[place].var);
                    plan.steps[place].letters_of_distinct = letters;
                }
                plan
            }
        }
    }

    fn in_order(spec: &Spec, order: Vec<VarId>) -> Self {
        let model = spec.model();
        let mut places = vec![usize::MAX; model.variables.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(place, var)| places[var.0] = place);
        let steps = order.iter().map(|&var| Step::new(spec, var)).collect();
        let plan = Plan {
            steps,
            places,
            pairs: pair::find(spec),
            contradiction: None,
        };
        let mut planner = Planner {
            spec,
            model,
            plan,
            buckets: vec![Vec::new(); order.len()],
            deductions: 0,
        };
        for (origin, rule) in all_rules(spec).enumerate() {
            planner.add_rule(origin, rule);
        }
        planner.finish_constructions();
        for &var in order.iter().rev() {
            planner.assign_bucket(var);
            planner.eliminate(var);
        }
        for step in planner.plan.steps.iter_mut().filter(|it| !it.is_steady) {
            step.stretches = step.find_stretches(model);
        }
        planner.plan
    }

    pub fn step(&self, var: VarId) -> &Step {
        &self.steps[self.place(var)]
    }

    pub fn place(&self, var: VarId) -> usize {
        self.places[var.0]
    }

    /// The expression that `var` must equal, as `len(row)` must equal `m`.
    pub fn tied(&self, var: VarId) -> Option<&Expr> {
        let step = self.step(var);
        step.lower
            .iter()
            .find(|bound| step.upper.contains(bound) && bound.guards.is_empty())
            .map(|bound| &bound.expr)
    }
}

impl Planner<'_> {
    fn step_mut(&mut self, var: VarId) -> &mut Step {
        let place = self.plan.place(var);
        &mut self.plan.steps[place]
    }

    fn add_rule(&mut self, origin: usize, rule: &Rule) {
        for var in rule.variables() {
            self.step_mut(var).origins.push(origin);
        }
        if matches!(rule.demand, Demand::State(_)) {
            state_suspect(self.model, rule)
                .into_iter()
                .for_each(|var| self.step_mut(var).origins.push(origin));
        }
        if self.add_construction(origin, rule) {
            return;
        }
        match &rule.demand {
            Demand::Test(test) => self.file(Clause {
                series: rule.series,
                guards: rule.guards.clone(),
                test: test.clone(),
                origins: vec![origin],
            }),
            Demand::Distinct(members) => self.add_distinct(rule, members),
            Demand::Graph(_)
            | Demand::Pairs(_)
            | Demand::Points(_)
            | Demand::Brackets(_)
            | Demand::Region(_)
            | Demand::State(_) => {}
        }
    }

    fn add_distinct(&mut self, rule: &Rule, members: &[VarId]) {
        let is_string = |var: &VarId| self.model.var(*var).series != rule.series;
        let length_of = |var| self.model.count_of(var).variable().unwrap_or(var);
        let mut key: Vec<VarId> = members
            .iter()
            .map(|var| {
                if is_string(var) {
                    length_of(*var)
                } else {
                    *var
                }
            })
            .collect();
        key.sort_by_key(|&var| self.plan.place(var));
        let strings: Vec<VarId> = members.iter().copied().filter(is_string).collect();
        if !members
            .iter()
            .all(|&var| self.model.covers(&rule.guards, var))
        {
            return;
        }
        for (place, &var) in key.iter().enumerate() {
            let later = key[place + 1..].iter().chain(&strings).copied().collect();
            self.step_mut(var).uniques.push(step::Unique {
                earlier: key[..place].to_vec(),
                later,
            });
        }
        if let [string] = *members
            .iter()
            .filter(|var| strings.contains(var))
            .collect::<Vec<_>>()
        {
            self.step_mut(*string).unique_strings = Some(members.to_vec());
        }
    }

    /// Puts a clause into the bucket of the last variable that it reads.
    fn file(&mut self, clause: Clause) {
        for clause in clause.normalised(self.spec) {
            let whole = Test::All(
                clause
                    .guards
                    .iter()
                    .cloned()
                    .chain([clause.test.clone()])
                    .collect(),
            );
            match whole
                .variables()
                .into_iter()
                .map(|var| self.plan.place(var))
                .max()
            {
                Some(place) if self.is_built_whole(self.plan.steps[place].var, &whole) => {}
                Some(place) => self.buckets[place].push(clause),
                None if clause.is_absurd(self.spec) => {
                    self.plan.contradiction = Some(clause.origins)
                }
                None => {}
            }
        }
    }

    /// Files a clause that follows from others.
    fn deduce(&mut self, clause: Clause) {
        const MAX_PARTS: usize = 300;
        let mut parts = 0;
        clause.test.walk(&mut |_| {
            parts += 1;
            true
        });
        self.deductions += 1;
        if self.deductions <= MAX_DEDUCTIONS && parts <= MAX_PARTS {
            self.file(clause);
        }
    }
}
