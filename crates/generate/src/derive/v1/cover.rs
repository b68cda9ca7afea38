//! Chooses, for each test, the combination of traits that covers most that is new.

use std::collections::{BTreeMap, BTreeSet};

use super::features::{Feature, Trait};
use super::sizes::Class;
use super::traits::{CASES, COORDINATES, Size};
use crate::random::Random;
use crate::roles::Roles;
use crate::style::{Band, Style};

/// A trait of a feature.
type Key = (usize, usize);

const RESTARTS: usize = 6;
/// Pairs are scored only among this many features, to bound the work on a huge layout.
const MAX_PAIRED: usize = 12;
/// More than any trait can gain otherwise.
const FIRST_TURN: i64 = 10_000;

pub(crate) struct Cover<'a> {
    features: &'a [Feature],
    roles: &'a Roles,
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
    pub fn new(features: &'a [Feature], roles: &'a Roles) -> Self {
        Self {
            features,
            roles,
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
        let turn = *turn;
        let chosen = match self.theme(class, turn) {
            Some(chosen) => chosen,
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

    /// The combinations that are too important, or of too many traits, to leave to the search.
    fn theme(&self, class: Class, turn: usize) -> Option<Vec<usize>> {
        let all = |size| {
            self.features
                .iter()
                .map(|it| it.first_of(size).unwrap_or(0))
                .collect::<Vec<_>>()
        };
        // Everything at its greatest but one, as when the weights are least so that all items fit.
        let features = self.features.iter().enumerate();
        let valued: Vec<_> = features
            .filter_map(|(place, it)| Some((place, it.first_of(Size::Least)?)))
            .collect();
        let all_but = |&(place, least): &Key| {
            let mut chosen = all(Size::Greatest);
            chosen[place] = least;
            chosen
        };
        match (class, turn) {
            (Class::Greatest, 1) => Some(all(Size::Any)),
            (Class::Greatest | Class::Least | Class::NextLeast, 2) => Some(all(Size::Greatest)),
            (Class::Greatest, 3) | (Class::Least, 1) => Some(all(Size::Least)),
            (Class::Greatest, 5 | 7 | 9 | 11) if valued.len() > 2 => {
                valued.get((turn - 5) / 2).map(all_but)
            }
            (Class::Least, 6) if valued.len() > 1 => valued.last().map(all_but),
            // Counts of pairs and ranges are greatest where the values and the target are all 0.
            (Class::Greatest, 6) => {
                let zero = |it: &Feature| {
                    let is_zero = |each: &Trait| each.styles[0].1 == Style::band(Band::exactly(0));
                    it.traits.iter().position(is_zero)
                };
                let chosen: Vec<_> = self.features.iter().map(zero).collect();
                let is_shared = chosen.iter().flatten().count() > 1;
                is_shared.then(|| chosen.iter().map(|it| it.unwrap_or(0)).collect())
            }
            (Class::Tiny, 6 | 7) | (Class::Medium, 3 | 4) => {
                self.everywhere(COORDINATES[turn % COORDINATES.len()].0, all(Size::Small))
            }
            (Class::Greatest, 12..) if self.roles.is_list => {
                self.everywhere(CASES.get(turn - 12)?, all(Size::Any))
            }
            _ => None,
        }
    }

    /// The trait of this name wherever there is one, if there is one at all, and `others` elsewhere.
    fn everywhere(&self, name: &str, others: Vec<usize>) -> Option<Vec<usize>> {
        let named = |it: &Feature| it.traits.iter().position(|each| each.name == name);
        self.features.iter().find_map(named)?;
        let features = self.features.iter().zip(others);
        Some(
            features
                .map(|(it, other)| named(it).unwrap_or(other))
                .collect(),
        )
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
            .take(MAX_PAIRED)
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
        // Where the input is a few numbers, a test tries only one value of each, so every trait gets a turn.
        let is_due = self.roles.sizes.is_empty() && class == Class::Medium && uses == 0;
        let alone = if is_due { FIRST_TURN } else { 0 } + 120 * weight / (1 + uses);
        alone + together / (chosen.len().min(MAX_PAIRED) as i64 - 1).max(1)
    }

    fn record(&mut self, class: Class, profile: &str, chosen: &[usize]) {
        let keys: Vec<Key> = chosen.iter().copied().enumerate().collect();
        for (place, &key) in keys.iter().enumerate() {
            *self.singles.entry((class, key)).or_default() += 1;
            for &earlier in keys[..place].iter().take(MAX_PAIRED) {
                *self.pairs.entry((class, earlier, key)).or_default() += 1;
            }
        }
        self.taken.insert((profile.to_owned(), chosen.to_vec()));
    }
}
