//! A checked description of an input.

use std::io::BufRead;

use crate::lower::{self, Scope};
use crate::solve::{self, Implied, Ranges};
use crate::syntax::{self, Condition};
use crate::{
    Change, Constants, Expr, Fragment, Input, InputError, Model, Numeral, Rule, Span, SpecError,
    VarId, check, layout, text,
};

#[derive(Clone, Debug)]
pub struct Spec {
    model: Model,
    constants: Constants,
    conditions: Vec<(Condition, Span)>,
    rules: Vec<Rule>,
    /// How many of the rules are the problem's own; the others narrow them.
    declared: usize,
    implied: Vec<Implied>,
    ranges: Ranges,
}

impl Spec {
    pub fn parse(
        layout: &Fragment,
        constraints: &[Fragment],
        constants: &Constants,
    ) -> Result<Self, SpecError> {
        let mut model = layout::parse(layout, constants)?;
        let conditions = parse_conditions(constraints, Scope::new(&model, constants))?;
        lower::make_words(&mut model, &conditions)?;
        lower::add_positions(&mut model, constants, &conditions)?;
        let of_layout = lower::lower_actions(&mut model, constants)?;
        let scope = Scope::new(&model, constants);
        let mut rules = scope.rules(&conditions, &[])?;
        rules.extend(of_layout);
        rules.extend(scope.numeral_consequences(&rules)?);
        let mut ranges = Ranges::unbounded(&model);
        if !ranges.narrow(&model, &rules.iter().collect::<Vec<_>>()) {
            return Err(solve::explain(&model, &rules));
        }
        for _ in 0..model.variables.len() + model.states.len() {
            if !(ranges.bound_by_elements(&model, &rules) | ranges.bound_states(&model))
                || !ranges.narrow(&model, &rules.iter().collect::<Vec<_>>())
            {
                break;
            }
        }
        solve::settle_bounds(&mut model, &ranges)?;
        let (declared, constants) = (rules.len(), constants.clone());
        Self {
            model,
            constants,
            conditions,
            rules,
            declared,
            implied: Vec::new(),
            ranges,
        }
        .solved()
    }

    /// This description with more constraints. An [`Input`] of either is an input of the other.
    pub fn narrow(&self, more: &[Fragment]) -> Result<Self, SpecError> {
        let scope = Scope::new(&self.model, &self.constants);
        let conditions = parse_conditions(more, scope)?;
        let mut narrowed = self.clone();
        narrowed
            .rules
            .extend(scope.rules(&conditions, &self.rules[..self.declared])?);
        narrowed
            .rules
            .extend(scope.numeral_consequences(&narrowed.rules)?);
        narrowed.conditions.extend(conditions);
        narrowed.solved()
    }

    /// A constraint as it is written, whether or not it agrees with this description.
    pub fn syntax_of(&self, constraint: &Fragment) -> Result<Vec<Condition>, SpecError> {
        let scope = Scope::new(&self.model, &self.constants);
        syntax::parse_condition(&constraint.text, constraint.span(), &scope)
    }

    /// This description with one more rule, which has no written form.
    pub fn with_rule(&self, rule: Rule) -> Result<Self, SpecError> {
        let mut narrowed = self.clone();
        narrowed.rules.push(rule);
        narrowed.solved()
    }

    /// This description with another rule in place of one, or without it. `None` if that is impossible,
    /// or leaves a value without bounds or beyond what can be stored.
    pub fn replacing(&self, index: usize, rule: Option<Rule>) -> Option<Self> {
        let mut changed = self.clone();
        changed.declared -= usize::from(rule.is_none() && index < self.declared);
        changed.rules.splice(index..=index, rule);
        changed.ranges = Ranges::unbounded(&self.model);
        let rules: Vec<_> = changed.rules.iter().collect();
        changed.ranges.narrow(&self.model, &rules).then_some(())?;
        let is_stored = |var| {
            let (range, bias) = (changed.ranges.of(var), self.model.var(var).bias());
            [range.least, range.greatest].map(|it| i64::try_from(it - bias).is_ok()) == [true; 2]
        };
        self.model.ids().all(is_stored).then_some(())?;
        changed.solved().ok()
    }

    /// This description less the rules at these places. Its ranges stay as narrow as they were.
    pub fn without_rules(&self, places: &[usize]) -> Self {
        let mut relaxed = self.clone();
        let rules = self.rules.iter().enumerate();
        let kept = rules.filter(|(place, _)| !places.contains(place));
        relaxed.rules = kept.map(|(_, rule)| rule.clone()).collect();
        relaxed.declared = (0..self.declared).filter(|it| !places.contains(it)).count();
        relaxed
    }

    fn solved(mut self) -> Result<Self, SpecError> {
        let Self {
            model,
            rules,
            ranges,
            implied,
            ..
        } = &mut self;
        let mut all: Vec<&Rule> = rules.iter().collect();
        let mut is_possible = ranges.narrow(model, &all);
        *implied = solve::implied(model, rules, ranges);
        all.extend(implied.iter().map(|implied| &implied.rule));
        is_possible = is_possible && ranges.narrow(model, &all);
        if !is_possible {
            return Err(solve::explain(model, rules));
        }
        for rule in rules.iter() {
            solve::check_limits(model, ranges, rules, rule)?;
            if let Some(test) = rule.any_test() {
                solve::check_arithmetic(model, ranges, &test.clone().indicator(), rule.span)?;
            }
        }
        for action in &model.actions {
            for read in action.changes.iter().flat_map(Change::reads) {
                solve::check_arithmetic(model, ranges, &read, action.span)?;
            }
        }
        for series in &model.series {
            solve::check_arithmetic(model, ranges, &series.count, series.span)?;
        }
        Ok(self)
    }

    /// Reads a text strictly, and checks every constraint.
    pub fn read(&self, text: &[u8]) -> Result<Input, InputError> {
        let (input, format) = text::read(self, text);
        let broken = check::violations(self, &input, format.is_ok())
            .map(|violation| violation.located(self, &input, text));
        match broken.chain(format.err()).min_by_key(|error| error.offset) {
            Some(error) => Err(error),
            None => Ok(input),
        }
    }

    /// Whether a text is valid, in little memory. After a no, only [`Spec::read`] can tell for sure,
    /// and say why.
    pub fn vouches_for(&self, mut source: impl BufRead) -> bool {
        if !text::can_skim(&self.model) {
            let mut text = Vec::new();
            return source.read_to_end(&mut text).is_ok() && self.read(&text).is_ok();
        }
        text::skim(self, &mut source).is_some_and(|input| self.satisfied_by(&input))
    }

    /// Checks every constraint. Positions in the error are those of the input as it is written.
    pub fn check(&self, input: &Input) -> Result<(), InputError> {
        match check::violations(self, input, true).next() {
            Some(violation) => Err(violation.located(self, input, &self.write(input))),
            None => Ok(()),
        }
    }

    /// The first rule that the input breaks.
    pub fn broken_rule(&self, input: &Input) -> Option<&Rule> {
        self.broken_rules(input).next()
    }

    pub fn broken_rules<'a: 'b, 'b>(
        &'a self,
        input: &'b Input,
    ) -> impl Iterator<Item = &'a Rule> + 'b {
        check::violations(self, input, true).map(|violation| violation.rule)
    }

    pub fn satisfied_by(&self, input: &Input) -> bool {
        self.broken_rule(input).is_none()
    }

    pub fn write(&self, input: &Input) -> Vec<u8> {
        text::write(&self.model, input)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn constants(&self) -> &Constants {
        &self.constants
    }

    /// The constraints as written, the problem's own first.
    pub fn conditions(&self) -> &[(Condition, Span)] {
        &self.conditions
    }

    /// The constraints as rules. A text that has the layout and obeys these is valid.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// What else every valid input obeys.
    pub fn implied(&self) -> impl Iterator<Item = &Rule> {
        self.implied.iter().map(|implied| &implied.rule)
    }

    /// Every value of a valid input lies in its variable's range.
    pub fn ranges(&self) -> &Ranges {
        &self.ranges
    }

    /// The least and the greatest value of a `bigint`, where constants bound it.
    pub fn numeral_range(&self, var: VarId) -> [Option<Numeral>; 2] {
        let ends = lower::numeral_ranges(&self.model, &self.rules).swap_remove(var.0);
        ends.map(|end| Some(Numeral::Fixed(end?.0)))
    }

    /// The lower and upper bound that the problem's own constraints give `var` directly.
    pub fn declared_range(&self, var: VarId) -> [Option<Expr>; 2] {
        solve::declared_range(&self.model, &self.rules[..self.declared], var)
    }
}

fn parse_conditions(
    constraints: &[Fragment],
    scope: Scope,
) -> Result<Vec<(Condition, Span)>, SpecError> {
    let mut conditions = Vec::new();
    for fragment in constraints {
        conditions.extend(
            syntax::parse_condition(&fragment.text, fragment.span(), &scope)?
                .into_iter()
                .map(|condition| (condition, fragment.span())),
        );
    }
    Ok(conditions)
}
