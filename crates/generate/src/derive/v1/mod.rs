//! Generator 1, which derives edge cases from the constraints alone. Frozen: locks depend on all of it.
//!
//! An input is seen as a size profile and some *features* (an array, a graph, a parameter), each with a
//! list of weighted traits. Every test takes a profile from a fixed schedule, and the traits that add
//! most to what the tests of its size class already cover, singly and in pairs.

pub(crate) mod cover;
pub(crate) mod features;
pub(crate) mod sizer;
pub(crate) mod sizes;
pub(crate) mod traits;

use std::collections::HashSet;

use cairn_spec::Input;

use super::Probe;
use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Shape, Style};
use cover::Cover;
use features::Feature;
use sizer::Profile;
use sizes::{Class, Profiles};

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
    pub(super) fn edge_cases_v1(&self, count: usize, problem_seed: u64) -> Vec<Probe> {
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

    pub(crate) fn features(&self) -> &[Feature] {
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
