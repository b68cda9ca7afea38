//! Generator 2. A [`Derivation`] says in a few numbers how one input is built: sizes, a trait for each
//! feature, and some edits. A lock stores derivations, so all here is frozen with the version. Which of
//! them become tests is for [`crate::choose`] to say, and that is free to change.

mod bound;
mod case;
mod derivation;
mod edit;
mod features;
mod grow;
mod patterns;
mod spell;

use cairn_spec::{Input, SeriesId, VarId};

use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Shape, Style};
pub(crate) use bound::WAYS_TO_BOUND;
use case::Case;
pub(crate) use case::Written;
pub(crate) use derivation::{Derivation, Edit, Size, Start};
pub(crate) use features::{Feature, Role, Trait, find_features};
pub(crate) use grow::GROWTHS;

/// An input, and for each feature some of the values that its pattern wrote.
#[derive(Clone)]
pub(crate) struct Built {
    pub input: Input,
    pub written: Vec<Vec<Written>>,
    /// It was drawn in the styles of its traits, and not edited since.
    pub is_as_asked: bool,
}

impl Generator {
    /// The input that a derivation in a lock stands for. `None` if it is none, or fits no input.
    pub fn derived_input(&self, derivation: &str, seed: Seed) -> Option<Input> {
        Some(self.build(&derivation.parse().ok()?, seed)?.input)
    }

    pub(crate) fn features_v2(&self) -> &[Feature] {
        self.features_v2.get_or_init(|| find_features(self))
    }

    pub(crate) fn build(&self, derivation: &Derivation, seed: Seed) -> Option<Built> {
        let Derivation { sizes, traits, .. } = derivation;
        let own_seed = seed.retry(u64::from(derivation.seed) + 1);
        let plain = |input| Built {
            input,
            written: Vec::new(),
            is_as_asked: false,
        };
        let mut built = match derivation.start {
            Start::Drawn => self.draw_with_patterns(sizes, traits, false, own_seed)?,
            Start::VariedCases => self.draw_with_patterns(sizes, traits, true, own_seed)?,
            Start::Listed { place, of } => plain(self.exhaustive(of).ok()?.into_iter().nth(place)?),
            Start::AtBound { bound, way } => {
                let recipe = self.recipe_of(sizes, traits, false)?;
                plain(self.at_bound(self.all_bounds().get(bound)?, way, &recipe, own_seed)?)
            }
        };
        for edit in &derivation.edits {
            built.input = self.edited(&built.input, edit, derivation, seed)?;
            built.is_as_asked = false;
        }
        Some(built)
    }

    /// As [`Generator::build`], given what the derivation makes without its last edit.
    pub(crate) fn with_last_edit(
        &self,
        before: &Built,
        derivation: &Derivation,
        seed: Seed,
    ) -> Option<Built> {
        Some(Built {
            input: self.edited(&before.input, derivation.edits.last()?, derivation, seed)?,
            written: before.written.clone(),
            is_as_asked: false,
        })
    }

    fn chosen_traits(&self, traits: &[usize]) -> Option<Vec<&Trait>> {
        let features = self.features_v2().iter().enumerate();
        let chosen = features.map(|(at, it)| it.traits.get(traits.get(at).copied().unwrap_or(0)));
        chosen.collect()
    }

    pub(crate) fn recipe_of(
        &self,
        sizes: &[Size],
        traits: &[usize],
        is_varied: bool,
    ) -> Option<Recipe> {
        let mut recipe = Recipe::default();
        recipe.insists = true;
        for (&var, size) in self.roles.sizes.iter().zip(sizes) {
            recipe.set(var, size.style());
        }
        for &(var, style) in self.chosen_traits(traits)?.iter().flat_map(|it| &it.styles) {
            let varies = is_varied && self.spec.model().var(var).series != self.case_series();
            recipe.set(
                var,
                if varies {
                    Style::shape(Shape::Varied)
                } else {
                    style
                },
            );
        }
        Some(recipe)
    }

    fn draw_with_patterns(
        &self,
        sizes: &[Size],
        traits: &[usize],
        is_varied: bool,
        seed: Seed,
    ) -> Option<Built> {
        let recipe = self.recipe_of(sizes, traits, is_varied)?;
        let (drawn, is_as_asked) = self.draw_as_asked(&recipe, seed).ok()?;
        let chosen = self.chosen_traits(traits)?.into_iter().enumerate();
        let mut patterns: Vec<_> = chosen
            .filter_map(|(at, it)| Some((at, it.pattern?)))
            .collect();
        let mut written = vec![Vec::new(); self.features_v2().len()];
        if patterns.is_empty() || is_varied {
            return Some(Built {
                input: drawn,
                written,
                is_as_asked: is_as_asked && !is_varied,
            });
        }
        // A parameter is set by the lists, wherever it stands.
        patterns.sort_by_key(|(at, _)| !self.repeats(self.features_v2()[*at].var));
        let (mut input, mut random) = (drawn.clone(), Random::new(seed.retry(1)));
        for (at, pattern) in patterns {
            for number in 0..input.repetitions(self.case_series()) {
                let mut case = Case::new(self, &mut input, number, &mut random, &mut written[at]);
                (pattern.apply)(&mut case, self.features_v2()[at].var);
            }
        }
        // Where the rules leave no room for the patterns, the input has none, and `written` shows it.
        let input = self.valid_or_mended(input).unwrap_or(drawn);
        Some(Built {
            input,
            written,
            is_as_asked,
        })
    }

    fn valid_or_mended(&self, input: Input) -> Option<Input> {
        match self.lengths_fit(&input) && self.spec.satisfied_by(&input) {
            true => Some(input),
            false => self.mend(&input),
        }
    }

    /// Whether every run is as long as the values before it say.
    fn lengths_fit(&self, input: &Input) -> bool {
        let mut place = cairn_spec::Place::new(input);
        let mut all = self.spec.model().series.iter().enumerate().skip(1);
        all.all(|(id, series)| {
            let extent = series.extent();
            (0..input.repetitions(series.parent)).all(|parent| {
                place.seek(input, series.parent, parent);
                place.eval(input, &extent) == Some(input.run(SeriesId(id), parent).len() as i128)
            })
        })
    }

    /// The series of the test cases, or else the input as a whole.
    pub(crate) fn case_series(&self) -> SeriesId {
        self.roles.cases.map_or(SeriesId::ROOT, |cases| cases.1)
    }

    /// The variables that some trait draws.
    pub(crate) fn free_variables(&self) -> Vec<VarId> {
        self.features_v2()
            .iter()
            .flat_map(|it| it.variables.clone())
            .collect()
    }
}
