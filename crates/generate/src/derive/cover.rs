//! Chooses, for each test, the combination of traits that covers most that is new.

use std::collections::{BTreeMap, BTreeSet};

use super::features::{Feature, Trait};
use super::sizes::Class;
use super::traits::Size;
use crate::random::Random;

/// A trait of a feature.
type Key = (usize, usize);

const RESTARTS: usize = 6;
/// Pairs are scored only among this many features, to bound the work on a huge layout.
const MOST_PAIRED: usize = 12;

pub(super) struct Cover<'a> {
    features: &'a [Feature],
    singles: BTreeMap<(Class, Key), i64>,
    pairs: BTreeMap<(Class, Key, Key), i64>,
    taken: BTreeSet<(String, Vec<usize>)>,
    turns: BTreeMap<Class, usize>,
}

/// Classes that share their coverage.
fn group(class: Class) -> Class {
    match class {
        Class::Small => Class::Tiny,
        class => class,
    }
}

impl<'a> Cover<'a> {
    pub fn new(features: &'a [Feature]) -> Self {
        Self {
            features,
            singles: BTreeMap::new(),
            pairs: BTreeMap::new(),
            taken: BTreeSet::new(),
            turns: BTreeMap::new(),
        }
    }

    /// One trait for each feature.
    pub fn choose(&mut self, class: Class, profile: &str, random: &mut Random) -> Vec<usize> {
        let class = group(class);
        let turn = self.turns.entry(class).or_default();
        *turn += 1;
        let theme = match (class, *turn) {
            (Class::Greatest, 1) => Some(Size::Any),
            (Class::Greatest | Class::Least | Class::NextLeast, 2) => Some(Size::Greatest),
            (Class::Greatest, 3) | (Class::Least, 1) => Some(Size::Least),
            _ => None,
        };
        let chosen = match theme {
            Some(theme) => self
                .features
                .iter()
                .map(|feature| {
                    feature
                        .traits
                        .iter()
                        .position(|each| each.size == theme)
                        .unwrap_or(0)
                })
                .collect(),
            None => {
                let climbs: Vec<_> = (0..RESTARTS)
                    .map(|_| self.climb(class, profile, random))
                    .collect();
                climbs
                    .into_iter()
                    .max_by_key(|(score, _)| *score)
                    .unwrap_or_default()
                    .1
            }
        };
        self.record(class, profile, &chosen);
        chosen
    }

    /// From a random combination, improves one feature at a time.
    fn climb(&self, class: Class, profile: &str, random: &mut Random) -> (i64, Vec<usize>) {
        let mut chosen: Vec<usize> = self
            .features
            .iter()
            .map(|feature| random.index(feature.traits.len()))
            .collect();
        for feature in (0..chosen.len()).cycle().take(2 * chosen.len()) {
            let mut best = (i64::MIN, 0);
            for candidate in 0..self.features[feature].traits.len() {
                chosen[feature] = candidate;
                let is_repeat = class >= Class::Lopsided
                    && self.taken.contains(&(profile.to_owned(), chosen.clone()));
                let gain = if is_repeat {
                    -1
                } else {
                    self.gain(class, &chosen, feature)
                };
                best = best.max((gain * 16 + random.between(0, 15), candidate));
            }
            chosen[feature] = best.1;
        }
        (
            (0..chosen.len())
                .map(|feature| self.gain(class, &chosen, feature))
                .sum(),
            chosen,
        )
    }

    fn weight(&self, class: Class, (feature, chosen): Key) -> i64 {
        let weights = self.features[feature].traits[chosen].weights;
        match class {
            Class::Tiny | Class::Small => weights.0.into(),
            Class::Lopsided | Class::Greatest => weights.1.into(),
            _ => (i64::from(weights.0) + i64::from(weights.1) + 1) / 2,
        }
    }

    /// What one feature's trait adds, alone and with the others.
    fn gain(&self, class: Class, chosen: &[usize], feature: usize) -> i64 {
        let own = (feature, chosen[feature]);
        let weight = self.weight(class, own);
        let Trait { name, size, .. } = &self.features[feature].traits[own.1];
        let mut together = 0;
        let others = chosen
            .iter()
            .copied()
            .enumerate()
            .take(MOST_PAIRED)
            .filter(|other| other.0 != feature);
        for other in others {
            let uses = self
                .pairs
                .get(&(class, own.min(other), own.max(other)))
                .copied()
                .unwrap_or(0);
            let partner = &self.features[other.0].traits[other.1];
            let harmony = match self.features[feature].is_text && self.features[other.0].is_text {
                true if partner.name == *name => 2 * size.text_harmony(partner.size),
                true => size.text_harmony(partner.size),
                false => size.harmony(partner.size, class <= Class::Medium),
            };
            together += 5 * weight * self.weight(class, other) * harmony / (1 + uses).pow(2);
        }
        let uses = self.singles.get(&(class, own)).copied().unwrap_or(0);
        120 * weight / (1 + uses) + together / (chosen.len().min(MOST_PAIRED) as i64 - 1).max(1)
    }

    fn record(&mut self, class: Class, profile: &str, chosen: &[usize]) {
        let keys: Vec<Key> = chosen.iter().copied().enumerate().collect();
        for (place, &key) in keys.iter().enumerate() {
            *self.singles.entry((class, key)).or_default() += 1;
            for &earlier in keys[..place].iter().take(MOST_PAIRED) {
                *self.pairs.entry((class, earlier, key)).or_default() += 1;
            }
        }
        self.taken.insert((profile.to_owned(), chosen.to_vec()));
    }
}
