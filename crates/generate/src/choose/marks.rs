//! What a candidate would add to a suite, as marks with weights.

use std::cmp::Ordering;

use cairn_spec::VarId;

use super::answer::{Detail, Kind};
use super::candidate::{Candidate, Single, Tier};
use super::literals::Slip;
use super::pool::{Pool, digest};
use super::proposals::{plain_traits, weight};
use super::survey::Survey;
use crate::derive::v2::{Derivation, Edit};

/// Pairs are marked only among so many features, or single values.
const MAX_PAIRED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Bound(usize),
    Value(VarId, u32),
    BoundAtFullSize(usize),
    Theme(usize),
    Profile(u64),
    /// It has words that the reference names.
    Spelt(Tier),
    /// It has one such word with a slip in it. With whether that is the only one.
    Misspelt(Slip, bool),
    /// The kind of answer, of an input that is no mere repetition.
    Irregular(Tier, Kind),
    /// Its lists are drawn with no pattern, where the most things can go wrong at once.
    Plain(Tier),
    /// The same in the large tier, once for each profile of sizes.
    PlainProfile(u64),
    /// One small change to an irregular input gave this kind of answer. With whether it was a swap,
    /// which no count or sum notices.
    NearMiss(Tier, Kind, bool),
    /// With whether the answer is dull: a trait tells little if the answer was settled without it.
    Trait(Tier, bool, usize, usize),
    Traits(Tier, bool, [usize; 4]),
    Hard(usize, usize, bool),
    Kind(Tier, Kind),
    Detail(Tier, Detail),
    Extreme(Tier, bool),
    /// The answer has the most significant digits, where rounding shows first.
    Digits,
    /// The answer is one of the input's sizes or parameters, as when all items fit.
    Echo(Tier, VarId),
    Threshold(Tier, VarId, Kind, Kind),
    Magnitudes([(VarId, u8); 2]),
    Order(Tier, VarId, VarId, Ordering),
    Parity(Tier, VarId, bool),
}

impl Mark {
    /// What it is worth, of `weight`, after so many tests have it.
    pub fn worth(self, weight: u64, uses: u64) -> u64 {
        match self {
            _ if uses == 0 => weight,
            Self::Trait(..) | Self::Profile(_) | Self::Spelt(_) => weight / (1 + uses) / 2,
            Self::Irregular(..) | Self::Plain(_) => weight / (1 + uses),
            Self::NearMiss(..)
            | Self::Kind(..)
            | Self::Traits(..)
            | Self::Detail(..)
            | Self::Threshold(..) => weight / (1 + uses).pow(2),
            _ => 0,
        }
    }
}

impl Pool<'_> {
    pub(super) fn marks(&self, candidate: &Candidate, survey: &Survey) -> Vec<(Mark, u64)> {
        let (tier, mut marks) = (candidate.tier, Vec::new());
        for &bound in &candidate.bounds {
            marks.push((Mark::Bound(bound), 150));
            marks.extend(
                (tier == Tier::Large && self.suits_full_size(bound))
                    .then_some((Mark::BoundAtFullSize(bound), 250)),
            );
        }
        let is_dull = survey.is_dull(candidate);
        let theme_weight = if is_dull && !candidate.label.is_fixed {
            250
        } else {
            500
        };
        marks.extend(
            candidate
                .label
                .theme
                .map(|it| (Mark::Theme(it), theme_weight)),
        );
        let profile = digest(candidate.label.profile.as_bytes());
        marks.push((
            Mark::Profile(profile),
            if tier == Tier::Large { 160 } else { 60 },
        ));
        self.mark_traits(candidate, is_dull, &mut marks);
        let is_spelt =
            (candidate.derivation.edits.iter()).any(|it| matches!(it, Edit::Spell { .. }));
        marks.extend(is_spelt.then_some((Mark::Spelt(tier), 200)));
        let is_alone = |it: &Edit| !matches!(it, Edit::Spell { words, .. } if words.contains(&0));
        let misspelt = |it| Mark::Misspelt(it, candidate.derivation.edits.iter().all(is_alone));
        marks.extend(candidate.label.slip.map(|it| (misspelt(it), 500)));
        marks.extend(
            candidate
                .is_irregular
                .then_some((Mark::Irregular(tier, candidate.kind), 250)),
        );
        let is_plain = candidate.is_irregular && self.is_plain(&candidate.derivation);
        marks.extend((is_plain && !is_dull).then_some(match tier {
            Tier::Large => (Mark::PlainProfile(profile), 200),
            _ => (Mark::Plain(tier), 700),
        }));
        marks.extend(self.near_miss(candidate).map(|it| (it, 350)));
        self.mark_singles(candidate, &mut marks);
        if candidate.answer.is_some() {
            mark_answer(candidate, survey, &mut marks);
        }
        if let Some(threshold) = candidate.threshold {
            let (one, other) = (candidate.kind, threshold.other_kind);
            marks.push((
                Mark::Threshold(tier, threshold.var, one.min(other), one.max(other)),
                if one == other { 350 } else { 600 },
            ));
        }
        marks
    }

    fn is_plain(&self, derivation: &Derivation) -> bool {
        let is_grown = derivation
            .edits
            .iter()
            .any(|it| matches!(it, Edit::Grow { .. }));
        let mut all = self.generator.features_v2().iter().zip(&derivation.traits);
        !is_grown
            && all.all(|(feature, &chosen)| {
                !self.generator.repeats(feature.var) || plain_traits(feature).contains(&chosen)
            })
    }

    fn near_miss(&self, candidate: &Candidate) -> Option<Mark> {
        let parent = &self.candidates[candidate.parent?];
        let is_swap = match candidate.derivation.edits.last()? {
            Edit::Swap { .. } => true,
            Edit::Vary { .. } => false,
            _ => return None,
        };
        (parent.is_irregular && parent.kind != candidate.kind).then_some(Mark::NearMiss(
            candidate.tier,
            candidate.kind,
            is_swap,
        ))
    }

    fn mark_traits(&self, candidate: &Candidate, is_dull: bool, marks: &mut Vec<(Mark, u64)>) {
        let (features, tier) = (self.generator.features_v2(), candidate.tier);
        let chosen = |feature: usize| {
            candidate
                .derivation
                .traits
                .get(feature)
                .copied()
                .unwrap_or(0)
        };
        let had: Vec<usize> = (0..features.len())
            .filter(|&it| candidate.traits[it].is_some())
            .collect();
        let discount = if is_dull { 4 } else { 1 };
        let partners = features.len().clamp(2, MAX_PAIRED) as u64 - 1;
        for (place, &one) in had.iter().enumerate() {
            let (own, own_weight) = (
                &features[one].traits[chosen(one)],
                weight(&features[one], chosen(one), tier),
            );
            marks.push((
                Mark::Trait(tier, is_dull, one, chosen(one)),
                24 * own_weight / (1 + partners) / discount,
            ));
            if tier == Tier::Large && own.pattern.is_some_and(|it| it.is_hard) {
                marks.push((Mark::Hard(one, chosen(one), is_dull), 200 / discount));
            }
            for &other in had[..place].iter().take(MAX_PAIRED) {
                let harmony = own.size.harmony(
                    features[other].traits[chosen(other)].size,
                    tier < Tier::Large,
                ) as u64;
                let both = own_weight * weight(&features[other], chosen(other), tier) * harmony;
                marks.push((
                    Mark::Traits(tier, is_dull, [one, chosen(one), other, chosen(other)]),
                    both / (1 + partners) / partners / discount,
                ));
            }
        }
    }

    fn mark_singles(&self, candidate: &Candidate, marks: &mut Vec<(Mark, u64)>) {
        let tier = candidate.tier;
        for single in &candidate.singles {
            let ranks = (0..u64::BITS).filter(|it| single.ranks >> it & 1 == 1);
            marks.extend(ranks.map(|rank| (Mark::Value(single.var, rank), 100)));
        }
        let singles = &candidate.singles[..candidate.singles.len().min(MAX_PAIRED)];
        let partners = singles.len().max(2) as u64 - 1;
        for (place, one) in singles.iter().enumerate() {
            marks.push((Mark::Parity(tier, one.var, one.value % 2 == 0), 30));
            for other in &singles[..place] {
                marks.push((
                    Mark::Magnitudes([one, other].map(|it| (it.var, self.magnitude(it)))),
                    80 / partners,
                ));
                marks.push((
                    Mark::Order(tier, one.var, other.var, one.value.cmp(&other.value)),
                    60 / partners,
                ));
            }
        }
    }

    fn magnitude(&self, single: &Single) -> u8 {
        let range = self.generator.plan.step(single.var).range;
        let distance = (single.value - 0.clamp(range.least, range.greatest)).abs();
        match distance {
            0..=2 => distance as u8,
            _ if 2 * distance
                >= range.greatest.max(-range.least)
                    - 0.clamp(range.least, range.greatest).abs() =>
            {
                3
            }
            3..=30 => 4,
            _ => 5,
        }
    }
}

fn mark_answer(candidate: &Candidate, survey: &Survey, marks: &mut Vec<(Mark, u64)>) {
    let tier = candidate.tier;
    marks.push((
        Mark::Kind(tier, candidate.kind),
        if tier == Tier::Least { 400 } else { 700 },
    ));
    marks.push((Mark::Detail(tier, candidate.detail), 70));
    let Some(number) = candidate.number() else {
        return;
    };
    for is_greatest in [false, true] {
        if survey.extreme(tier, is_greatest) == Some(number) {
            marks.push((
                Mark::Extreme(tier, is_greatest),
                if tier == Tier::Large { 500 } else { 150 },
            ));
        }
    }
    marks.extend((candidate.digits() == survey.most_digits).then_some((Mark::Digits, 400)));
    let echoed = candidate
        .singles
        .iter()
        .filter(|it| it.value == number && number > 2);
    marks.extend(echoed.map(|it| (Mark::Echo(tier, it.var), 120)));
}
