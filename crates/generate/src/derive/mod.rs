//! Derives edge cases from the constraints alone.
//!
//! An input is seen as a size profile and some *features* (an array, a graph, a parameter), each with a
//! list of weighted traits. Every test takes a profile from a fixed schedule, and the traits that add
//! most to what the tests of its size class already cover, singly and in pairs.

mod cover;
mod features;
mod sizer;
mod sizes;
mod traits;

use std::collections::HashSet;

use cairn_spec::{Input, MAX_VALUES, SpecError};

use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Band, Shape, Style};
use cover::Cover;
pub(crate) use features::Feature;
use sizer::Profile;
use sizes::{Class, Profiles};

/// One derived test.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Says what it probes; unique among the probes of one call.
    pub name: String,
    pub recipe: Recipe,
}

/// How large an input [`Generator::explore`] should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    Tiny,
    Small,
    Medium,
    Large,
    Greatest,
}

/// Any prefix of this is a fair mix, so that a small budget is still well spent.
const SCHEDULE: [Class; 20] = {
    use Class::*;
    [
        Greatest, Tiny, Greatest, Least, Greatest, Tiny, Small, Lopsided, Tiny, Greatest, Medium,
        NextLeast, Lopsided, Tiny, Greatest, Small, Lopsided, Least, Greatest, Medium,
    ]
};

/// Inputs of up to this many values are drawn at once, to skip those that repeat another.
const CHEAP: i128 = 5_000;
const LONGEST_NAME: usize = 56;

impl Generator {
    /// Fails if no input can be built, or if the greatest would be too large to make.
    pub fn check_derivable(&self) -> Result<(), SpecError> {
        let (model, ranges) = (self.spec.model(), self.spec.ranges());
        for series in &model.series {
            let longest = ranges.span(model, &series.count).greatest;
            if longest > MAX_VALUES as i128 {
                let message = format!(
                    "this length can be {longest}, but a test may hold only {MAX_VALUES} values"
                );
                return Err(SpecError::at(series.span, message)
                    .help("lower its bound, or set `[auto] count = 0`"));
            }
        }
        let mut recipe = Recipe::default();
        self.roles
            .sizes
            .iter()
            .for_each(|&size| recipe.set(size, Style::band(Band::Low(0, 9))));
        self.draw(&recipe, Seed::for_test(0, "auto", 0)).map(drop)
    }

    /// At most `count` edge cases, the small ones first. If there are no more inputs than that, all of them.
    pub fn edge_cases(&self, count: usize, problem_seed: u64) -> Vec<Probe> {
        if let Ok(all) = self.exhaustive(count) {
            let probe = |(place, input)| Probe {
                name: format!("input-{}-of-all", place + 1),
                recipe: Recipe::of_input(input),
            };
            return all.into_iter().enumerate().map(probe).collect();
        }
        let seed = Seed::for_test(problem_seed, "auto", 0);
        let (mut random, profiles, features) =
            (Random::new(seed), Profiles::new(self), self.features());
        let mut cover = Cover::new(features, &self.roles);
        let mut probes: Vec<(Class, Probe)> = Vec::new();
        let mut drawn: HashSet<(String, Input)> = HashSet::new();
        let mut turns = [0; Class::COUNT];
        let (mut slot, mut misses) = (0, 0);
        for attempt in 0..8 * count as u64 {
            if probes.len() == count {
                break;
            }
            let class = profiles.available(SCHEDULE[slot % SCHEDULE.len()]);
            let profile = profiles.pick(class, turns[class as usize], &mut random);
            turns[class as usize] += 1;
            let traits = cover.choose(class, &profile.name, &mut random);
            let mut recipe = self.combine(&profile, features, &traits);
            let is_new = if profile.volume <= CHEAP {
                let input = self.draw(&recipe, seed.retry(attempt + 1)).ok();
                recipe.fixed.clone_from(&input);
                input.is_some_and(|input| drawn.insert((String::new(), input)))
            } else {
                // Traits that give the same input in miniature would give the same at full size.
                let miniature =
                    self.draw(&self.combine(&profiles.miniature, features, &traits), seed);
                miniature.map_or(true, |input| drawn.insert((profile.name.clone(), input)))
            };
            misses = if is_new { 0 } else { misses + 1 };
            // A class that has nothing new to give yields its place, after a few tries.
            slot += usize::from(misses % 4 == 0);
            if !is_new {
                continue;
            }
            let name = name(&profile, features, &traits);
            probes.push((class, Probe { name, recipe }));
        }
        probes.sort_by_key(|(class, _)| *class);
        let mut named: Vec<Probe> = Vec::new();
        for (_, Probe { name, recipe }) in probes {
            let name = unique(name, |name| named.iter().any(|probe| probe.name == name));
            named.push(Probe { name, recipe });
        }
        named
    }

    fn features(&self) -> &[Feature] {
        self.features.get_or_init(|| features::find(self))
    }

    fn combine(&self, profile: &Profile, features: &[Feature], traits: &[usize]) -> Recipe {
        let mut recipe = Recipe::default();
        recipe.insists = true;
        profile
            .styles
            .iter()
            .for_each(|&(var, style)| recipe.set(var, style));
        for (feature, &chosen) in features.iter().zip(traits) {
            for &(var, style) in &feature.traits[chosen].styles {
                let varies = profile.is_varied
                    && self
                        .roles
                        .cases
                        .is_some_and(|(_, cases)| self.spec.model().var(var).series != cases);
                recipe.set(
                    var,
                    if varies {
                        Style::shape(Shape::Varied)
                    } else {
                        style
                    },
                );
            }
        }
        recipe
    }

    /// An input with any mix of sizes, values and shapes. The same seed and step give the same input.
    pub fn explore(&self, seed: Seed, step: u64, scale: Scale) -> Option<Input> {
        let seed = seed.retry(step + 1);
        let mut random = Random::new(seed.retry(1));
        let mut recipe = Recipe::default();
        recipe.insists = true;
        sizes::explore(self, scale, &mut random)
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
}

/// The profile, then the traits that say most, for as long as the name stays short.
fn name(profile: &Profile, features: &[Feature], traits: &[usize]) -> String {
    let mut parts = vec![profile.name.clone()];
    if !profile.is_varied {
        let telling = features
            .iter()
            .zip(traits)
            .filter(|(_, chosen)| **chosen > 0);
        parts.extend(
            telling.map(|(feature, &chosen)| {
                format!("{}-{}", feature.name, feature.traits[chosen].name)
            }),
        );
        if parts.len() == 1 {
            parts.push("random".to_owned());
        }
    }
    let mut name = String::new();
    for part in parts {
        for word in part
            .split(['-', '_'])
            .filter(|word| !word.is_empty() && name.len() + part.len() <= LONGEST_NAME)
            .collect::<Vec<_>>()
        {
            name += if name.is_empty() { "" } else { "-" };
            name += word;
        }
    }
    if name.is_empty() {
        "edge".to_owned()
    } else {
        name
    }
}

fn unique(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    [name.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or(name)
}
