//! Makes more candidates with the answers that a tier has few of, from those that have them.

use std::collections::BTreeMap;

use super::candidate::{Candidate, Label, Proposal, Tier};
use super::pool::Pool;
use super::proposals::by_weight;
use crate::derive::v2::{Edit, GROWTHS, Size, Start};

const MAX_RUNS_WITHOUT_NEWS: usize = 120;

/// Each edit is made again whenever a test is, which takes long at full size.
fn max_edits(candidate: &Candidate) -> usize {
    if candidate.built.is_some() { 24 } else { 5 }
}

impl Pool<'_> {
    pub(super) fn evolve(&mut self, tier: Tier, share: u64) {
        let (mut known, mut runs_at_news) = (Vec::new(), 0);
        self.try_rounds(tier, share, |pool, count| {
            // Constant inputs often have the rare answer, and catch little.
            let groups = [
                pool.groups(|it| (it.kind, it.is_irregular)),
                pool.groups(|it| it.detail),
            ];
            let (now, runs) = (
                pool.achievements(&groups[1], tier),
                pool.budgets[tier as usize].runs,
            );
            if now != known {
                (known, runs_at_news) = (now, runs);
            } else if runs > runs_at_news + MAX_RUNS_WITHOUT_NEWS {
                return Vec::new();
            }
            let child = |_| {
                let parent = match pool.random.up_to(9) {
                    0..=5 => pool.of_rare_group(&groups[0], tier),
                    6 => pool.of_rare_group(&groups[1], tier),
                    7 => pool.with_extreme_answer(tier, -1),
                    _ => pool.with_extreme_answer(tier, 1),
                };
                let parent = parent.or_else(|| pool.of_rare_group(&groups[0], tier))?;
                Some(pool.child(parent, tier))
            };
            (0..count).filter_map(child).collect()
        });
    }

    /// Changes while the search gets somewhere: while a group has too few members for the tier's
    /// tests, or the greatest answer grows.
    fn achievements(&self, groups: &[Vec<usize>], tier: Tier) -> Vec<i128> {
        let quota = self.budgets[tier as usize].quota;
        let members = |group: &Vec<usize>| {
            group
                .iter()
                .filter(|&&it| self.candidates[it].tier == tier)
                .take(quota)
                .count() as i128
        };
        let numbers = self
            .candidates
            .iter()
            .filter(|it| it.tier == tier)
            .filter_map(Candidate::number);
        let leading_bits = |number: i128| number >> number.max(1).ilog2().saturating_sub(4);
        groups
            .iter()
            .map(members)
            .chain(numbers.max().map(leading_bits))
            .collect()
    }

    /// The places of the candidates, by some property of their answers.
    pub(super) fn groups<K: Ord>(&self, key: impl Fn(&Candidate) -> K) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        for (at, candidate) in self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.has_failed)
        {
            groups.entry(key(candidate)).or_default().push(at);
        }
        groups.into_values().collect()
    }

    /// The fewer members a group has in the tier, the likelier it is.
    pub(super) fn of_rare_group(&mut self, groups: &[Vec<usize>], tier: Tier) -> Option<usize> {
        let within = |group: &[usize], tier| {
            group
                .iter()
                .copied()
                .filter(|&it| self.candidates[it].tier == tier)
                .collect::<Vec<_>>()
        };
        let weights: Vec<u64> = groups
            .iter()
            .map(|it| (1 << 24) / (3 + within(it, tier).len() as u64).pow(2))
            .collect();
        let group = groups.get(by_weight(&mut self.random, &weights))?;
        let own = within(group, tier);
        // One member's children are all alike, so smaller inputs go on being grown.
        if !own.is_empty() && !self.random.one_in(1 + own.len() as u64 / 2) {
            return Some(self.random.pick(&own));
        }
        let tiers: Vec<_> = Tier::ALL
            .iter()
            .map(|&it| within(group, it))
            .filter(|it| !it.is_empty())
            .collect();
        let members = &tiers[self
            .random
            .index(tiers.len())
            .max(self.random.index(tiers.len()))];
        Some(self.random.pick(members))
    }

    fn with_extreme_answer(&mut self, tier: Tier, sign: i128) -> Option<usize> {
        let tier = if tier > Tier::Small && self.random.one_in(4) {
            Tier::ALL[tier as usize - 1]
        } else {
            tier
        };
        let numbers = self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, it)| it.tier == tier);
        Some(
            numbers
                .filter_map(|(at, it)| Some((it.number()? * sign, at)))
                .max()?
                .1,
        )
    }

    pub(super) fn child(&mut self, parent: usize, tier: Tier) -> Proposal {
        let own = &self.candidates[parent];
        let (traits, own_tier) = (own.derivation.traits.clone(), own.tier);
        let has_sizes = !self.generator.roles.sizes.is_empty();
        let may_edit = own.derivation.edits.len() < max_edits(own);
        // What edits found is lost in a new draw.
        let is_edited = !own.derivation.edits.is_empty() || own.derivation.start != Start::Drawn;
        let is_drawn_anew = !may_edit || self.random.one_in(if is_edited { 6 } else { 2 });
        let is_spelt = (self.candidates[parent].derivation.edits.iter())
            .any(|it| matches!(it, Edit::Spell { .. }));
        if is_spelt
            && may_edit
            && own_tier == tier
            && self.random.one_in(2)
            && let Some(child) = self.with_literal(parent, tier)
        {
            return child;
        }
        match () {
            () if is_drawn_anew || (has_sizes && own_tier > tier) => {
                self.drawn_like(traits, tier, own_tier == tier)
            }
            () if own_tier < tier && has_sizes => self.grown(parent, tier),
            () if tier > Tier::Least
                && self.random.one_in(if own_tier < tier { 2 } else { 10 }) =>
            {
                let way = self.random.index(4);
                self.edited(parent, Edit::Enlarge { way }, tier)
            }
            () if has_sizes && self.random.one_in(4) => {
                let seed = self.short_seed();
                self.edited(parent, Edit::Swap { seed }, tier)
            }
            () => {
                let seed = self.short_seed();
                self.edited(parent, Edit::Vary { seed }, tier)
            }
        }
    }

    fn drawn_like(&mut self, mut traits: Vec<usize>, tier: Tier, should_differ: bool) -> Proposal {
        let features = self.generator.features_v2();
        traits.resize(features.len(), 0);
        if !features.is_empty() && !self.random.one_in(if should_differ { 5 } else { 1 }) {
            let at = self.random.index(features.len());
            traits[at] = self.pick_trait(&features[at], tier, |_| 1);
        }
        self.with_any_sizes(tier, traits)
    }

    fn grown(&mut self, parent: usize, tier: Tier) -> Proposal {
        let profile = match tier == Tier::Large && !self.random.one_in(3) {
            true => self.sizes.first(tier).clone(),
            false => self.sizes.any(tier, &mut self.random).clone(),
        };
        let size = |(var, style): &(_, _)| match Size::of_style(*style) {
            Size::Between(_, greatest) => greatest,
            Size::AboveLeast(_, steps) => {
                self.generator.spec.ranges().of(*var).least as i64 + steps
            }
            Size::OneHuge => 1,
        };
        let sizes = profile.styles.iter().map(size).collect();
        let way = self
            .random
            .index(GROWTHS.len())
            .min(self.random.index(2 * GROWTHS.len()));
        let mut proposal = self.edited(parent, Edit::Grow { way, sizes }, tier);
        proposal.label.profile = if profile
            .styles
            .iter()
            .all(|it| matches!(Size::of_style(it.1), Size::Between(..)))
            && !profile.is_varied
        {
            profile.name
        } else {
            String::new()
        };
        proposal
    }

    pub(super) fn edited(&self, parent: usize, edit: Edit, tier: Tier) -> Proposal {
        let own = &self.candidates[parent];
        Proposal {
            derivation: own.derivation.then(edit),
            parent: Some(parent),
            tier,
            label: Label {
                profile: own.label.profile.clone(),
                ..Label::default()
            },
        }
    }
}
