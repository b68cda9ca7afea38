//! Candidates for what the description itself asks: each bound, and each value of a short range.

use cairn_spec::VarId;

use super::candidate::{Candidate, Proposal, Tier};
use super::pool::{Pool, map};
use crate::derive::v2::{Edit, Size, Start, WAYS_TO_BOUND};
use crate::lattice::Window;

/// A failed try at full size is slow, so only so many bounds get one.
const MAX_AT_FULL_SIZE: usize = 6;

impl Pool<'_> {
    pub(super) fn reach_bounds(&mut self) {
        for tier in [Tier::Large, Tier::Small, Tier::Least] {
            let is_wanted = |bound: &usize| {
                let mut reaching = self
                    .candidates
                    .iter()
                    .filter(|it| it.bounds.contains(bound));
                match tier {
                    Tier::Large => {
                        self.suits_full_size(*bound) && !reaching.any(|it| it.tier == tier)
                    }
                    _ => reaching.next().is_none(),
                }
            };
            let most = if tier == Tier::Large {
                MAX_AT_FULL_SIZE
            } else {
                usize::MAX
            };
            let wanted: Vec<usize> = (0..self.bounds.len())
                .filter(is_wanted)
                .take(most)
                .collect();
            let tries: Vec<Vec<Proposal>> = wanted
                .into_iter()
                .map(|it| self.ways_to(it, tier))
                .collect();
            let found = map(self.examiner, &tries, |tries| {
                let mut trials = tries
                    .iter()
                    .filter_map(|it| self.try_one(it, Some(self.build(it)?)).0);
                trials.find(|it| !it.is_refused)
            });
            found.into_iter().flatten().for_each(|it| _ = self.add(it));
        }
        self.sort_answers();
    }

    /// The least of a size is no matter for a large test.
    pub(super) fn suits_full_size(&self, bound: usize) -> bool {
        let sizes = &self.generator.roles.sizes;
        let is_least_size = |(var, value): (VarId, i128)| {
            sizes.contains(&var) && value < self.generator.plan.step(var).range.greatest
        };
        !sizes.is_empty() && !self.bounds[bound].end().is_some_and(is_least_size)
    }

    fn ways_to(&mut self, bound: usize, tier: Tier) -> Vec<Proposal> {
        let profile = self.sizes.first(tier).clone();
        let rounds = if tier == Tier::Large { 1 } else { 3 };
        // Narrowing the description comes last: it is slowest, and puts every value at the bound.
        let ways = (1..=WAYS_TO_BOUND)
            .map(|it| it % WAYS_TO_BOUND)
            .cycle()
            .take(rounds * WAYS_TO_BOUND);
        let proposal = |(turn, way)| {
            let traits = if turn < WAYS_TO_BOUND {
                Vec::new()
            } else {
                self.any_traits(tier, None)
            };
            let mut proposal = self.proposal(tier, &profile, traits);
            proposal.derivation.start = Start::AtBound { bound, way };
            proposal
        };
        ways.enumerate().map(proposal).collect()
    }

    /// Each proposal sets all such variables, so that few tests cover them together.
    pub(super) fn cover_short_ranges(&mut self) {
        const MAX_VARIABLES: usize = 6;
        let short = self
            .single_variables()
            .filter_map(|var| Some((var, self.short_range(var)?)));
        let short: Vec<(VarId, Window)> = short
            .filter(|it| it.1.width() > 2)
            .take(MAX_VARIABLES)
            .collect();
        for round in 0..3 {
            let mut missing: Vec<Vec<i64>> = short
                .iter()
                .map(|&(var, window)| self.missing_ranks(var, window, round))
                .collect();
            missing.iter_mut().for_each(|it| self.random.shuffle(it));
            let count = missing.iter().map(Vec::len).max().unwrap_or(0);
            let proposal = |turn| {
                let wishes = short
                    .iter()
                    .zip(&missing)
                    .filter_map(|(it, ranks)| Some((it.0, *ranks.get(turn)?)));
                self.with_ranks(wishes.collect(), round)
            };
            let proposals: Vec<_> = (0..count).map(proposal).collect();
            self.try_all(&proposals);
        }
    }

    /// At first those that fewer than two small candidates have, to leave something to choose.
    fn missing_ranks(&self, var: VarId, window: Window, round: usize) -> Vec<i64> {
        let has = |candidate: &Candidate, rank: i64| {
            candidate
                .singles
                .iter()
                .any(|it| it.var == var && it.ranks >> (rank - window.least) & 1 == 1)
        };
        let wanted = if round == 0 { 2 } else { 1 };
        let is_missing = |&rank: &i64| {
            self.candidates
                .iter()
                .filter(|it| has(it, rank))
                .take(wanted)
                .count()
                < wanted
        };
        (window.least..=window.greatest)
            .filter(is_missing)
            .collect()
    }

    fn with_ranks(&mut self, wishes: Vec<(VarId, i64)>, round: usize) -> Proposal {
        let tier = if round == 0 {
            Tier::Small
        } else {
            Tier::Medium
        };
        let traits = self.any_traits(tier, None);
        let mut proposal = self.with_any_sizes(tier, traits);
        proposal.label.profile.clear();
        // The wishes may contradict each other, so the last round keeps to one.
        let kept = if round == 2 { 1 } else { wishes.len() };
        for (var, rank) in wishes.into_iter().take(kept) {
            let stored = self.generator.plan.step(var).stored(rank);
            match self.generator.roles.sizes.iter().position(|&it| it == var) {
                Some(place) => proposal.derivation.sizes[place] = Size::Between(stored, stored),
                None => proposal.derivation.edits.push(Edit::Set {
                    var: var.0,
                    at: 0,
                    stored,
                }),
            }
        }
        proposal
    }
}
