//! Inputs of any size and mix, for searches. Nothing here is stored, so it is free to change.

use cairn_spec::{Input, SeriesId, VarId};

use crate::derive::v1::sizer::{MAX, Sizer};
use crate::derive::v2::{Derivation, Feature, Size};
use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Band, Style};

/// How large an input [`Generator::explore`] should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    Tiny,
    Small,
    Medium,
    Large,
    Greatest,
}

impl Generator {
    /// An input with any mix of sizes, values and shapes. The same seed and step give the same input.
    pub fn explore(&self, seed: Seed, step: u64, scale: Scale) -> Option<Input> {
        let seed = seed.retry(step + 1);
        let mut random = Random::new(seed.retry(1));
        let mut recipe = Recipe::default();
        recipe.insists = true;
        let sizes = size_styles(self, scale, &mut random);
        if random.one_in(if scale >= Scale::Large { 2 } else { 4 })
            && let Some(input) = self.with_pattern(&sizes, seed, &mut random)
        {
            return Some(input);
        }
        sizes
            .into_iter()
            .for_each(|(var, style)| recipe.set(var, style));
        let shared: Option<Band> = random.one_in(3).then(|| Style::any(&mut random).band);
        for feature in self.features() {
            let is_free =
                feature.traits[0].styles.len() == 1 && !feature.is_structure && random.one_in(2);
            for &(var, style) in &feature.pick(&mut random).styles {
                let any = Style::any(&mut random);
                let style = match shared {
                    Some(band) if !feature.is_structure => Style { band, ..any },
                    _ if is_free => any,
                    _ => Style {
                        labels: any.labels,
                        ..style
                    },
                };
                recipe.set(var, style);
            }
        }
        self.draw(&recipe, seed).ok()
    }

    /// One feature has a pattern of generator 2, if any has room for one.
    fn with_pattern(
        &self,
        sizes: &[(VarId, Style)],
        seed: Seed,
        random: &mut Random,
    ) -> Option<Input> {
        let features = self.features_v2();
        let patterns = features.iter().enumerate().flat_map(|(feature, it)| {
            let traits = it.traits.iter().enumerate();
            traits.filter_map(move |(at, it)| it.pattern.map(|_| (feature, at)))
        });
        let patterns = Some(Vec::from_iter(patterns)).filter(|it| !it.is_empty())?;
        let (feature, pattern) = random.pick(&patterns);
        let any = |it: &Feature| match random.one_in(2) {
            true => 0,
            false => random.index(it.traits.len()),
        };
        let mut traits: Vec<_> = features.iter().map(any).collect();
        traits[feature] = pattern;
        let size = |var: &VarId| Some(Size::of_style(sizes.iter().find(|it| it.0 == *var)?.1));
        let derivation = Derivation {
            sizes: self.roles.sizes.iter().map(size).collect::<Option<_>>()?,
            traits,
            ..Derivation::default()
        };
        Some(self.build(&derivation, seed)?.input)
    }
}

/// Styles for the sizes of one explored input.
fn size_styles(generator: &Generator, scale: Scale, random: &mut Random) -> Vec<(VarId, Style)> {
    let sizer = Sizer::new(generator);
    let top = match scale {
        Scale::Tiny => 6,
        Scale::Small => 40,
        Scale::Medium => 1_000,
        Scale::Large | Scale::Greatest => {
            let mut wishes: Vec<(VarId, i128)> = generator
                .roles
                .sizes
                .iter()
                .map(|&size| (size, MAX))
                .collect();
            random.shuffle(&mut wishes);
            for (size, wish) in wishes.iter_mut().filter(|_| scale == Scale::Large) {
                let greatest = generator.spec.ranges().of(*size).greatest.max(0) as u64;
                *wish = if random.one_in(2) {
                    random.up_to(greatest)
                } else {
                    random.any_magnitude(greatest)
                }
                .into();
            }
            let is_balanced = scale == Scale::Greatest && random.one_in(2);
            return if is_balanced {
                sizer.balanced("", &[])
            } else {
                sizer.resolve(String::new(), &wishes)
            }
            .styles;
        }
    };
    let model = generator.spec.model();
    let depth = (0..model.series.len())
        .map(|series| {
            model
                .lineage(SeriesId(series))
                .filter(|&level| generator.roles.cases.is_none_or(|cases| cases.1 != level))
                .count()
        })
        .max();
    let top = if depth > Some(1) && top > 40 { 60 } else { top };
    let style = |&size: &VarId| {
        let band = match random.up_to(7) {
            _ if Some(size) == sizer.cases => Band::Low(0, 2),
            0 => Band::Low(0, 2),
            _ => Band::Values(top / 6, top),
        };
        (size, Style::band(band))
    };
    generator.roles.sizes.iter().map(style).collect()
}
