//! Candidates that owe nothing to answers: generator 1's edge cases, the patterns, and random mixes.

use super::candidate::{Label, Proposal, Tier};
use super::pool::Pool;
use crate::derive::v1::cover::Cover;
use crate::derive::v1::sizer::Profile;
use crate::derive::v1::sizes::Class;
use crate::derive::v1::traits::Size as Magnitude;
use crate::derive::v2::{Derivation, Feature, Role, Size, Start};
use crate::random::Random;

impl Pool<'_> {
    pub(super) fn proposal(
        &mut self,
        tier: Tier,
        profile: &Profile,
        traits: Vec<usize>,
    ) -> Proposal {
        Proposal {
            derivation: Derivation {
                start: if profile.is_varied {
                    Start::VariedCases
                } else {
                    Start::Drawn
                },
                sizes: profile
                    .styles
                    .iter()
                    .map(|it| Size::of_style(it.1))
                    .collect(),
                traits,
                seed: self.short_seed(),
                edits: Vec::new(),
            },
            parent: None,
            tier,
            label: Label {
                profile: profile.name.clone(),
                ..Label::default()
            },
        }
    }

    pub(super) fn with_any_sizes(&mut self, tier: Tier, traits: Vec<usize>) -> Proposal {
        let profile = self.sizes.any(tier, &mut self.random).clone();
        self.proposal(tier, &profile, traits)
    }

    /// Short, as a lock shows it.
    pub(super) fn short_seed(&mut self) -> u32 {
        self.random.up_to(99_999) as u32
    }

    /// As many as the tier should give tests: in the large tier, themes for up to half of them.
    pub(super) fn try_edge_cases(&mut self, tier: Tier) {
        /// So many of a class's first turns are generator 1's themes: all values least, or greatest.
        const THEMES: usize = 3;
        let (generator, quota) = (self.generator, self.budgets[tier as usize].quota);
        let mut themes = self.themes(tier);
        let mut later = themes.split_off(themes.len().min(quota / 2));
        let mut cover = Cover::new(generator.features(), &generator.roles);
        let (mut proposals, mut turns) = (Vec::new(), [0; Class::COUNT]);
        let profiles = self.sizes.by_tier[tier as usize].clone();
        let has_structure = generator.features().iter().any(|it| it.is_structure);
        for (class, profile) in profiles.iter().cycle().take(quota - themes.len()) {
            let turn = turns[*class as usize];
            // Lopsided sizes are a trait by themselves. A graph has too many forms to spare them.
            let traits = match (class, turn % 2) {
                (Class::Lopsided, 1) if !has_structure => self.with_plain_lists(tier),
                _ => cover.choose(*class, &profile.name, &mut self.random),
            };
            let mut proposal = self.proposal(tier, profile, traits);
            let is_theme = matches!(
                (class, turn),
                (Class::Greatest, ..THEMES) | (Class::Least, ..2) | (Class::NextLeast, 1)
            );
            proposal.label.theme = is_theme.then_some(*class as usize * THEMES + turn);
            proposal.label.is_fixed = is_theme;
            turns[*class as usize] += 1;
            proposals.push(proposal);
        }
        proposals.extend(themes);
        proposals
            .iter_mut()
            .for_each(|it| it.label.is_edge_case = true);
        self.screen(&mut proposals);
        self.try_all(&proposals);
        let count = self.runs_left(tier, 90, later.len());
        self.screen(&mut later[..count]);
        self.try_all(&later[..count]);
    }

    /// Every other one has the trait that the tier has tried least for its weight, and one in four has plain lists.
    pub(super) fn try_fresh(&mut self, tier: Tier, share: u64) {
        let features = self.generator.features_v2();
        let mut uses: Vec<Vec<u64>> = features.iter().map(|it| vec![0; it.traits.len()]).collect();
        for candidate in self.candidates.iter().filter(|it| it.tier == tier) {
            (candidate.derivation.traits.iter().zip(&mut uses))
                .for_each(|(&chosen, uses)| uses[chosen] += 1);
        }
        // Where few draws are valid, it takes more to find some to start from.
        for share in [share, 100] {
            self.try_rounds(tier, share, |pool, count| {
                if share == 100 && (pool.refusals == 0 || pool.candidates.len() >= 4) {
                    return Vec::new();
                }
                let fresh = |turn: usize| {
                    let all = uses
                        .iter()
                        .enumerate()
                        .flat_map(|(at, uses)| (0..uses.len()).map(move |it| (at, it)));
                    let need = |&(at, it): &(usize, usize)| {
                        64 * weight(&features[at], it, tier) / (1 + 2 * uses[at][it])
                    };
                    let traits = match all
                        .max_by_key(need)
                        .filter(|_| turn.is_multiple_of(2) || tier == Tier::Large)
                    {
                        _ if turn % 4 == 3 && tier < Tier::Large => pool.with_plain_lists(tier),
                        Some(due) => pool.traits_with(tier, due),
                        None => pool.any_traits(tier, None),
                    };
                    (traits.iter().zip(&mut uses)).for_each(|(&chosen, uses)| uses[chosen] += 1);
                    pool.with_any_sizes(tier, traits)
                };
                let mut proposals: Vec<_> = (0..count).map(fresh).collect();
                pool.screen(&mut proposals);
                proposals
            });
        }
    }

    /// The parameters go with the magnitude of one of the lists.
    pub(super) fn with_plain_lists(&mut self, tier: Tier) -> Vec<usize> {
        let features = self.generator.features_v2();
        let lists = (0..features.len()).filter(|&it| self.generator.repeats(features[it].var));
        let plain = |at: usize| (at, self.random.pick(&plain_traits(&features[at])));
        let plain: Vec<_> = lists.map(plain).collect();
        let mut traits = self.any_traits(tier, plain.last().copied());
        plain.into_iter().for_each(|(at, it)| traits[at] = it);
        traits
    }

    /// In the large tier, the other traits are those with which a smaller input had a rare answer.
    pub(super) fn traits_with(
        &mut self,
        tier: Tier,
        (feature, chosen): (usize, usize),
    ) -> Vec<usize> {
        let is_miniature = |it: &&super::candidate::Candidate| {
            it.tier == Tier::Medium
                && it.answer.is_some()
                && it.derivation.edits.is_empty()
                && it.derivation.traits.get(feature) == Some(&chosen)
        };
        if tier == Tier::Large {
            let twins = |digest| {
                self.candidates
                    .iter()
                    .filter(|it| it.tier == Tier::Medium && it.answer_digest() == digest)
                    .count()
            };
            let features = self.generator.features_v2();
            let merit = |traits: &[usize]| {
                traits
                    .iter()
                    .zip(features)
                    .map(|(&it, feature)| weight(feature, it, tier))
                    .sum::<u64>()
            };
            let miniatures = self.candidates.iter().filter(is_miniature);
            let best = miniatures.max_by_key(|it| {
                64 * merit(&it.derivation.traits) / (3 + twins(it.answer_digest()) as u64)
            });
            if let Some(best) = best.filter(|_| !self.random.one_in(4)) {
                return best.derivation.traits.clone();
            }
        }
        self.any_traits(tier, Some((feature, chosen)))
    }

    /// At random, by weight and by how well the magnitudes go together.
    pub(super) fn any_traits(&mut self, tier: Tier, given: Option<(usize, usize)>) -> Vec<usize> {
        let features = self.generator.features_v2();
        let parameters = features
            .iter()
            .filter(|it| it.role == Role::Parameter)
            .count();
        let has_own_magnitudes = parameters > 1 && tier >= Tier::Medium && self.random.one_in(3);
        let is_scalar = self.generator.roles.sizes.is_empty();
        let first = given.or_else(|| {
            let at = (!features.is_empty()).then(|| self.random.index(features.len()))?;
            Some((
                at,
                self.pick_trait(&features[at], tier, |it| {
                    if is_scalar { suits(tier, it) } else { 1 }
                }),
            ))
        });
        let Some((first, chosen)) = first else {
            return Vec::new();
        };
        let (lead, is_shared) = (&features[first].traits[chosen], self.random.one_in(4));
        let pick = |(at, feature): (usize, &Feature)| {
            let same = feature.traits.iter().position(|it| it.name == lead.name);
            match same.filter(|_| at == first || is_shared) {
                Some(_) if at == first => chosen,
                Some(same) => same,
                None if has_own_magnitudes && feature.role == Role::Parameter => {
                    let names = [
                        "max",
                        "random",
                        "magnitude",
                        "up-to-1000",
                        "up-to-20",
                        "small",
                        "min",
                        "above-min",
                    ];
                    let name = self.random.pick(&names);
                    feature
                        .traits
                        .iter()
                        .position(|it| it.name == name)
                        .unwrap_or(0)
                }
                None => self.pick_trait(feature, tier, |it| {
                    let harmony = lead.size.harmony(it, tier < Tier::Large).pow(3) as u64;
                    harmony * if is_scalar { suits(tier, it) } else { 1 }
                }),
            }
        };
        features.iter().enumerate().map(pick).collect()
    }

    pub(super) fn pick_trait(
        &mut self,
        feature: &Feature,
        tier: Tier,
        favour: impl Fn(Magnitude) -> u64,
    ) -> usize {
        let traits = feature.traits.iter().enumerate();
        let weights: Vec<u64> = traits
            .map(|(at, it)| weight(feature, at, tier).pow(2) * favour(it.size))
            .collect();
        by_weight(&mut self.random, &weights)
    }
}

/// The places of the traits that draw each value by itself.
pub(super) fn plain_traits(feature: &Feature) -> Vec<usize> {
    let has = |name| feature.traits.iter().any(|it| it.name == name);
    // Scattered numbers would all be at their bounds.
    let is_plain = |&at: &usize| match feature.traits[at].name.as_str() {
        "up-to-100" | "two-letters" | "three-letters" => true,
        "scattered" => !has("up-to-10"),
        _ => at == 0,
    };
    (0..feature.traits.len()).filter(is_plain).collect()
}

/// Where the input is a few numbers, their magnitudes make its tier.
fn suits(tier: Tier, magnitude: Magnitude) -> u64 {
    match (tier, magnitude) {
        (Tier::Least, Magnitude::Least | Magnitude::Small) | (Tier::Small, Magnitude::Small) => 16,
        (Tier::Least | Tier::Small, Magnitude::Any | Magnitude::Large | Magnitude::Greatest) => 0,
        _ => 4,
    }
}

pub(super) fn weight(feature: &Feature, chosen: usize, tier: Tier) -> u64 {
    let (small, large) = feature.traits[chosen].weights;
    u64::from(match tier {
        Tier::Small => small,
        Tier::Large => large,
        Tier::Least | Tier::Medium => (small + large).div_ceil(2),
    })
}

/// A place in `weights`.
pub(super) fn by_weight(random: &mut Random, weights: &[u64]) -> usize {
    let mut left = random.up_to(weights.iter().sum::<u64>().saturating_sub(1));
    let is_reached = |&weight: &u64| left.checked_sub(weight).map(|rest| left = rest).is_none();
    weights.iter().position(is_reached).unwrap_or(0)
}
