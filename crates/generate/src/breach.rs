//! Makes an invalid input for each constraint, which keeps the layout and as many others as it can.

use cairn_spec::{Demand, Input, Kind, Relation, Rule, Test};

use crate::explore::Scale;
use crate::generator::Generator;
use crate::random::{Random, Seed};

/// Valid inputs in which one value is changed.
const CHANGED_INPUTS: u64 = 24;
/// Draws from a description without the constraint.
const DRAWS: u64 = 12;
/// Larger inputs are not changed again and again.
const MAX_CHANGED_VALUES: usize = 20_000;

pub struct Breach {
    /// The constraint, or the part of one, such as `l <= r`.
    pub constraint: String,
    /// `None` if no input was found that breaks it, as when the others imply it.
    pub text: Option<Vec<u8>>,
}

/// The best input so far for one constraint.
struct Best<'a> {
    constraint: &'a str,
    /// How many constraints it breaks, and the input.
    found: Option<(usize, Input)>,
}

impl Best<'_> {
    fn is_alone(&self) -> bool {
        self.found.as_ref().is_some_and(|it| it.0 == 1)
    }
}

impl Generator {
    pub fn breaches(&self, seed: Seed) -> Vec<Breach> {
        let mut all: Vec<Best> = Vec::new();
        for rule in self.spec.rules() {
            if all.iter().all(|it| it.constraint != rule.text) {
                all.push(Best {
                    constraint: &rule.text,
                    found: None,
                });
            }
        }
        // Drawn inputs come first: their lengths agree with their sizes.
        for (index, rule) in self.spec.rules().iter().enumerate() {
            let Some(generator) = self.past(index, rule) else {
                continue;
            };
            for step in 0..DRAWS {
                if (all.iter()).any(|it| it.constraint == rule.text && it.is_alone()) {
                    break;
                }
                let Some(input) = generator.explore(seed, step, Scale::Tiny) else {
                    continue;
                };
                self.consider(&input, &mut all);
                if input.size() > MAX_CHANGED_VALUES {
                    break;
                }
            }
        }
        let mut random = Random::new(seed);
        for step in 0..CHANGED_INPUTS {
            let valid = self.explore(seed, step, Scale::Tiny);
            let Some(valid) = valid.filter(|it| it.size() <= MAX_CHANGED_VALUES) else {
                continue;
            };
            for (_, changed) in self.changed_values(&valid, &mut random) {
                self.consider(&changed, &mut all);
            }
            if all.iter().all(Best::is_alone) {
                break;
            }
        }
        let breach = |best: Best| Breach {
            constraint: best.constraint.to_owned(),
            text: (best.found)
                .map(|(_, input)| self.spec.write(&input))
                .filter(|text| self.spec.read(text).is_err()),
        };
        all.into_iter().map(breach).collect()
    }

    /// Draws inputs that are just past a rule if it is a bound, and otherwise free of it.
    fn past(&self, index: usize, rule: &Rule) -> Option<Generator> {
        let model = self.spec.model();
        // Beyond its list, a word has no spelling.
        let is_listed =
            |&var: &_| matches!(model.var(var).kind, Kind::Word { .. } | Kind::Choice { .. });
        if rule.variables().iter().any(is_listed) {
            return None;
        }
        let opposite = match rule.test() {
            Some(Test::Compare(left, relation, right)) => {
                let step = match relation {
                    Relation::AtMost | Relation::Equal => 1,
                    Relation::AtLeast => -1,
                    Relation::Less | Relation::Greater | Relation::NotEqual => 0,
                };
                let test = Test::Compare(left.clone(), Relation::Equal, right.clone().plus(step));
                Some(Rule {
                    demand: Demand::Test(test),
                    ..rule.clone()
                })
            }
            _ => None,
        };
        let spec = self.spec.replacing(index, opposite)?;
        Some(Generator::new(&spec, self.version))
    }

    fn consider(&self, input: &Input, all: &mut [Best]) {
        let mut broken: Vec<&str> = self.spec.broken_rules(input).map(|it| &*it.text).collect();
        broken.sort_unstable();
        broken.dedup();
        for best in all.iter_mut().filter(|it| broken.contains(&it.constraint)) {
            if best.found.as_ref().is_none_or(|it| broken.len() < it.0) {
                best.found = Some((broken.len(), input.clone()));
            }
        }
    }
}
