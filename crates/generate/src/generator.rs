//! Draws valid inputs, and says which constraints are to blame when it cannot.

use std::sync::OnceLock;

use cairn_spec::{Fragment, Input, MAX_VALUES, Rule, Spec, SpecError, VarId};

use crate::derive::v1::features::Feature;
use crate::derive::{FullSize, v2};
use crate::engine::draw::Failure;
use crate::engine::plan::{Plan, all_rules};
use crate::engine::repair::{Repairs, draw_once, with_implied_counts};
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::roles::Roles;
use crate::style::{Band, Form, Shape, Style};
use crate::version::Version;

/// Attempts that follow the recipe; after those, only its sizes are kept; and then nothing.
const FAITHFUL_ATTEMPTS: usize = 3;
const SIZED_ATTEMPTS: usize = 8;
/// The last resort is bounded by attempts, and by the values drawn in all of them.
const MAX_ATTEMPTS: usize = 2_000;
const MAX_WORK: usize = 5_000_000;

/// Makes inputs for one specification.
#[derive(Debug)]
pub struct Generator {
    pub(crate) spec: Spec,
    pub(crate) version: Version,
    pub(crate) plan: Plan,
    pub(crate) roles: Roles,
    /// These are found when first needed.
    pub(crate) features: OnceLock<Vec<Feature>>,
    pub(crate) features_v2: OnceLock<Vec<v2::Feature>>,
    pub(crate) full_size: OnceLock<FullSize>,
    repairs: OnceLock<Option<Repairs>>,
}

impl Generator {
    pub fn new(spec: &Spec, version: Version) -> Self {
        let (mut spec, mut plan) = (spec.clone(), Plan::new(spec, version));
        let tighter = match version {
            Version::V1 => None,
            Version::V2 => with_implied_counts(&spec, &plan),
        };
        if let Some(tighter) = tighter {
            (plan, spec) = (Plan::new(&tighter, version), tighter);
        }
        Self {
            roles: Roles::new(&spec, &plan),
            spec,
            plan,
            version,
            features: OnceLock::new(),
            features_v2: OnceLock::new(),
            full_size: OnceLock::new(),
            repairs: OnceLock::new(),
        }
    }

    pub(crate) fn repairs(&self) -> Option<&Repairs> {
        let find = || Repairs::new(&self.spec, &self.plan, &self.roles.sizes, self.version);
        self.repairs.get_or_init(find).as_ref()
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The variables that decide how large an input is, in the order of the layout.
    pub fn sizes(&self) -> &[VarId] {
        &self.roles.sizes
    }

    /// The recipe for a suite's `shape` table, given as pairs of a variable and a shape.
    pub fn recipe(&self, shapes: &[(Fragment, Fragment)]) -> Result<Recipe, SpecError> {
        Recipe::from_shapes(self.spec.model(), &self.plan, shapes)
    }

    /// An input that has been checked against every constraint.
    pub fn draw(&self, recipe: &Recipe, seed: Seed) -> Result<Input, SpecError> {
        Ok(self.draw_as_asked(recipe, seed)?.0)
    }

    /// With whether the input follows the recipe's styles, and not only its sizes.
    pub(crate) fn draw_as_asked(
        &self,
        recipe: &Recipe,
        seed: Seed,
    ) -> Result<(Input, bool), SpecError> {
        if let Some(origins) = &self.plan.contradiction {
            return Err(self
                .blame(origins, "cannot hold together")
                .help("loosen or remove one of them"));
        }
        if let Some(input) = &recipe.fixed {
            return Ok((input.clone(), true));
        }
        if let Some((derivation, seed)) = &recipe.derived {
            let input = self.derived_input(derivation, *seed).map(|it| (it, true));
            return input.ok_or_else(|| {
                SpecError::new(format!("no input fits the derivation `{derivation}`"))
            });
        }
        let mut random = Random::new(seed);
        let (mut work, mut suspects) = (0, Vec::new());
        for attempt in 0..if recipe.insists {
            SIZED_ATTEMPTS
        } else {
            MAX_ATTEMPTS
        } {
            if work > MAX_WORK && attempt > 2 * SIZED_ATTEMPTS {
                break;
            }
            let relaxed = self.relaxed(recipe, attempt, &mut random);
            let (outcome, drawn) = self.attempt(&relaxed, None, &mut random);
            work += drawn;
            suspects = match outcome {
                Ok(input) => match self.spec.broken_rule(&input) {
                    None => return Ok((input, attempt < FAITHFUL_ATTEMPTS)),
                    Some(rule) => rule
                        .variables()
                        .iter()
                        .flat_map(|&var| self.plan.step(var).origins.clone())
                        .collect(),
                },
                Err(Failure::Stuck(var)) => self.plan.step(var).origins.clone(),
                Err(Failure::TooLarge(series)) => {
                    return Err(SpecError::at(
                        self.spec.model().series[series.0].span,
                        format!("this length makes a test of more than {MAX_VALUES} values"),
                    )
                    .help("lower its bound, or bound a total such as `sum(n)` or `n * m`"));
                }
            };
        }
        Err(self.blame(&suspects, "were not met by any attempt to build an input")
            .help("if they can hold together, narrow them further with `where`, or write the inputs with a `generator` (and set `[auto] count = 0`)"))
    }

    /// One try, and the number of values that it drew.
    fn attempt(
        &self,
        recipe: &Recipe,
        edited: Option<&Input>,
        random: &mut Random,
    ) -> (Result<Input, Failure>, usize) {
        match self.repairs() {
            Some(repairs) => repairs.draw(recipe, edited, random),
            None => draw_once(&self.spec, &self.plan, recipe, edited, random),
        }
    }

    fn relaxed(&self, recipe: &Recipe, attempt: usize, random: &mut Random) -> Recipe {
        let mut relaxed = recipe.clone();
        // Among many cases of small values, some are bound to have too little room.
        relaxed.copies_lines =
            self.version == Version::V2 && self.roles.is_list && attempt + 1 == FAITHFUL_ATTEMPTS;
        for var in self
            .spec
            .model()
            .ids()
            .filter(|_| attempt >= FAITHFUL_ATTEMPTS)
        {
            let mut style = if attempt == FAITHFUL_ATTEMPTS {
                Style::default()
            } else {
                Style::any(random)
            };
            if self
                .plan
                .pairs
                .iter()
                .any(|pair| pair.from == var && pair.is_declared)
            {
                style.shape = Shape::Graph(Form::any(random));
            }
            match self.roles.sizes.contains(&var) {
                true if attempt < SIZED_ATTEMPTS => {}
                true => relaxed.set(
                    var,
                    Style::band(random.pick(&[
                        Band::AnyMagnitude,
                        Band::Low(0, 3),
                        Band::Low(0, 30),
                    ])),
                ),
                false => relaxed.set(var, style),
            }
        }
        relaxed
    }

    /// A valid input as close as can be to `edited`, whose values and lengths may be off.
    pub fn mend(&self, edited: &Input) -> Option<Input> {
        let (recipe, mut random) = (Recipe::default(), Random::new(Seed::for_test(0, "mend", 0)));
        let (outcome, _) = self.attempt(&recipe, Some(edited), &mut random);
        outcome.ok().filter(|input| self.spec.satisfied_by(input))
    }

    fn blame(&self, origins: &[usize], verdict: &str) -> SpecError {
        let mut rules: Vec<&Rule> = all_rules(&self.spec)
            .enumerate()
            .filter(|(place, _)| origins.contains(place))
            .map(|(_, rule)| rule)
            .collect();
        rules.retain(|rule| {
            self.spec
                .rules()
                .iter()
                .any(|written| written.text == rule.text)
        });
        rules.sort_by_key(|rule| (rule.span, &rule.text));
        rules.dedup_by_key(|rule| &rule.text);
        let texts: Vec<String> = rules
            .iter()
            .map(|rule| format!("`{}`", rule.text))
            .collect();
        let error = SpecError::new(format!("the constraints {} {verdict}", texts.join(", ")));
        rules
            .iter()
            .rev()
            .fold(error, |error, rule| error.label(rule.span, ""))
    }
}
