//! Tries the traits of a large candidate on a miniature first. A large draw is costly, and tells little
//! if its answer is settled at once, as when the target is out of reach.

use cairn_spec::SeriesId;

use super::budget::Cost;
use super::candidate::{Label, Proposal, Tier};
use super::pool::{Pool, map};
use super::proposals::{by_weight, weight};
use super::survey::Survey;
use crate::derive::v2::{Derivation, Role, Size, Start};

/// The longest list of a miniature, and the longest side where lists nest.
const LENGTH: i64 = 120;
const SIDE: i64 = 20;
/// A size up to this is part of what a profile is, and stays.
const TINY: i64 = 8;
const ROUNDS: usize = 5;
/// A miniature must be so many times cheaper than the large input.
const SAVING: u64 = 8;
/// One dull candidate in so many stays: a solution may be slow or wrong just there.
const DULL_KEPT: usize = 4;

impl Pool<'_> {
    /// Gives proposals whose miniature has a dull answer, or is refused, some traits of inputs that did better.
    pub(super) fn screen(&mut self, proposals: &mut [Proposal]) {
        if proposals.iter().all(|it| it.tier != Tier::Large) {
            return;
        }
        let (pace, full) = (self.request.pace, self.generator.full_size().values);
        let is_worth_it = SAVING * pace.work(4 * LENGTH as usize) <= pace.work(full);
        let is_hurried = self.budgets[Tier::Medium as usize].is_cut_short;
        if !is_worth_it || is_hurried || !self.has_varied_outcomes() {
            return;
        }
        let is_open = |&at: &usize| {
            proposals[at].derivation.start == Start::Drawn && !proposals[at].label.is_fixed
        };
        let mut open: Vec<usize> = (0..proposals.len()).filter(is_open).collect();
        let mut donors = Vec::new();
        for round in 0..ROUNDS {
            let miniature = |&at: &usize| {
                let mut miniature = self.miniature(&proposals[at]);
                if round > 0 {
                    let is_last = round + 1 == ROUNDS;
                    miniature.derivation.traits = self.crossed(&proposals[at], &donors, is_last);
                }
                miniature
            };
            let miniatures: Vec<_> = open.iter().map(miniature).collect();
            let places = self.try_miniatures(&miniatures);
            let survey = Survey::new(&self.candidates);
            let is_telling = |&place: &usize| !survey.is_dull(&self.candidates[place]);
            let mut outcomes = miniatures.into_iter().zip(places);
            open.retain(|&at| match outcomes.next() {
                Some((miniature, Some(place))) if is_telling(&place) => {
                    proposals[at].derivation.traits = miniature.derivation.traits;
                    false
                }
                Some((_, Some(_))) if round == 0 => !at.is_multiple_of(DULL_KEPT),
                _ => true,
            });
            donors = (0..self.candidates.len()).filter(is_telling).collect();
            donors.retain(|&it| {
                let own = &self.candidates[it];
                own.tier == Tier::Medium && own.derivation.edits.is_empty() && !own.has_failed
            });
            if open.is_empty() || donors.is_empty() {
                return;
            }
        }
    }

    /// The same traits, with the sizes in proportion.
    fn miniature(&mut self, large: &Proposal) -> Proposal {
        let model = self.generator.spec.model();
        let depth = |series| model.lineage(SeriesId(series)).count();
        let is_nested = (0..model.series.len()).any(|it| depth(it) > 1);
        let longest = if is_nested { SIDE } else { LENGTH };
        let top = |size: &Size| match *size {
            Size::Between(_, greatest) => greatest,
            Size::AboveLeast(..) | Size::OneHuge => 0,
        };
        let greatest = large.derivation.sizes.iter().map(top).max().unwrap_or(0);
        let scaled = |own: i64| {
            let share = i128::from(own) * i128::from(longest) / i128::from(greatest.max(longest));
            (share as i64).max(own.min(TINY))
        };
        let shrunk = |size: &Size| match *size {
            Size::Between(least, most) => Size::Between(scaled(least), scaled(most)),
            Size::AboveLeast(..) => *size,
            Size::OneHuge => Size::Between(1, longest),
        };
        Proposal {
            derivation: Derivation {
                sizes: large.derivation.sizes.iter().map(shrunk).collect(),
                seed: self.short_seed(),
                ..large.derivation.clone()
            },
            parent: None,
            tier: Tier::Medium,
            label: Label::default(),
        }
    }

    /// Their places among the candidates. The large tier pays for them.
    fn try_miniatures(&mut self, miniatures: &[Proposal]) -> Vec<Option<usize>> {
        let trials = map(self.examiner, miniatures, |it| {
            let built = self.build(it)?;
            let text = self.generator.spec.write(&built.input);
            Some(self.examine(it, built, &text))
        });
        let add = |trial: Option<_>| {
            let (candidate, cost) = trial?;
            self.budgets[Tier::Large as usize].spend(Cost { runs: 0, ..cost });
            self.add(candidate)
        };
        let places = trials.into_iter().map(add).collect();
        self.sort_answers();
        places
    }

    /// A donor's traits, but for those that are the point of the proposal. The last try keeps only a theme's.
    fn crossed(&mut self, large: &Proposal, donors: &[usize], is_last: bool) -> Vec<usize> {
        let (features, own) = (self.generator.features_v2(), &large.derivation.traits);
        let is_single = |at: usize| matches!(features[at].role, Role::Parameter | Role::Position);
        let merit = |(at, &chosen): (usize, &usize)| match chosen {
            0 => 0,
            _ => weight(&features[at], chosen, Tier::Large) * if is_single(at) { 1 } else { 4 },
        };
        let merits: Vec<u64> = own.iter().enumerate().map(merit).collect();
        let lead = by_weight(&mut self.random, &merits);
        let donor = &self.candidates[self.random.pick(donors)].derivation.traits;
        let cross = |(at, &chosen): (usize, &usize)| {
            let is_kept = match large.label.theme {
                Some(_) => chosen > 0 && !is_single(at),
                None => at == lead && !is_last,
            };
            match is_kept {
                true => chosen,
                false => donor.get(at).copied().unwrap_or(0),
            }
        };
        own.iter().enumerate().map(cross).collect()
    }
}
