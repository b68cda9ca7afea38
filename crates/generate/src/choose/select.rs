//! Keeps, one at a time, the candidate that adds most, from the tier that is furthest behind its quota.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Request;
use super::answer::Detail;
use super::candidate::{Gist, Tier};
use super::marks::Mark;
use super::pool::Pool;
use super::survey::Survey;
use crate::generator::Generator;

/// There is always room for a test of this size.
const TINY_BYTES: u64 = 1 << 10;

/// How many tests each tier should give.
pub(super) fn quotas(generator: &Generator, request: &Request) -> [usize; 4] {
    let count = request.count;
    let (least, small, medium) = match generator.roles.sizes.is_empty() {
        true => ((count + 6) / 12, (count + 1) / 4, count / 3),
        false => ((count + 6) / 12, (count + 2) / 4, count * 3 / 20),
    };
    // Many large tests have small values, and take fewer bytes than a uniform draw.
    let affordable = 3 * request.bytes / (2 * generator.full_size().bytes + 1);
    let large = (count - least - small - medium).min(affordable.max(1) as usize);
    [least, small, count - least - small - large, large]
}

struct Selection<'p, 'a> {
    pool: &'p Pool<'a>,
    survey: Survey,
    /// Each candidate's marks, by their places in `known`, with their weights.
    marks: Vec<Vec<(usize, u64)>>,
    /// Each mark, and how many of the chosen have it.
    known: Vec<(Mark, u64)>,
    chosen: BTreeSet<usize>,
    per_tier: [usize; 4],
    per_detail: BTreeMap<Detail, usize>,
    /// Only looked up.
    per_answer: HashMap<Gist, u64>,
    /// By the seed of the draw that they were edited from.
    per_origin: BTreeMap<u32, u64>,
    thresholds: usize,
    bytes: u64,
}

impl Pool<'_> {
    /// The places of the tests, the small ones first.
    pub(super) fn select(&self) -> Vec<usize> {
        let mut selection = Selection::new(self);
        let failed = (0..self.candidates.len())
            .filter(|&it| self.candidates[it].has_failed && self.candidates[it].label.is_edge_case);
        failed.for_each(|it| selection.take(it));
        while let Some(best) = selection.next() {
            let partner = selection.partner(best);
            selection.take(best);
            partner
                .filter(|&it| selection.has_room_for(it))
                .into_iter()
                .for_each(|it| selection.take(it));
        }
        let mut chosen: Vec<usize> = selection.chosen.into_iter().collect();
        chosen.sort_by_key(|&it| self.candidates[it].tier);
        chosen
    }
}

impl<'p, 'a> Selection<'p, 'a> {
    fn new(pool: &'p Pool<'a>) -> Self {
        let (survey, mut places, mut known) =
            (Survey::new(&pool.candidates), BTreeMap::new(), Vec::new());
        let mut place = |(mark, weight): (Mark, u64)| {
            let place = *places.entry(mark).or_insert(known.len());
            known.extend((place == known.len()).then_some((mark, 0)));
            (place, weight)
        };
        let candidates = pool.candidates.iter();
        let marks = candidates
            .map(|it| {
                if it.has_failed {
                    Vec::new()
                } else {
                    pool.marks(it, &survey)
                        .into_iter()
                        .map(&mut place)
                        .collect()
                }
            })
            .collect();
        Self {
            pool,
            survey,
            marks,
            known,
            chosen: BTreeSet::new(),
            per_tier: [0; 4],
            per_detail: BTreeMap::new(),
            per_answer: HashMap::new(),
            per_origin: BTreeMap::new(),
            thresholds: 0,
            bytes: 0,
        }
    }

    fn take(&mut self, place: usize) {
        let candidate = &self.pool.candidates[place];
        self.chosen.insert(place);
        self.marks[place]
            .iter()
            .for_each(|&(mark, _)| self.known[mark].1 += 1);
        self.per_tier[candidate.tier as usize] += 1;
        *self.per_detail.entry(candidate.detail).or_default() += 1;
        candidate
            .gist()
            .into_iter()
            .for_each(|it| *self.per_answer.entry(it).or_default() += 1);
        *self
            .per_origin
            .entry(candidate.derivation.seed)
            .or_default() += 1;
        self.thresholds += usize::from(candidate.threshold.is_some());
        self.bytes += candidate.total_bytes();
    }

    /// The other side of a threshold, while there are few pairs like it.
    fn partner(&self, place: usize) -> Option<usize> {
        let most = if self.survey.has_few_answers { 4 } else { 0 };
        let is_wanted = |&(mark, _): &(usize, u64)| matches!(self.known[mark], (Mark::Threshold(..), uses) if uses <= most);
        let partner = self.pool.candidates[place].threshold?.partner;
        partner.filter(|_| self.marks[place].iter().any(is_wanted))
    }

    /// One large test is made however few bytes are allowed.
    fn has_room_for(&self, place: usize) -> bool {
        let (candidate, request) = (&self.pool.candidates[place], &self.pool.request);
        let reserve = if candidate.tier == Tier::Large {
            request.bytes / 50
        } else {
            0
        };
        let tiny_ones = TINY_BYTES * request.count.saturating_sub(self.chosen.len() + 1) as u64;
        let fits = self.bytes + candidate.total_bytes() + reserve.max(tiny_ones) <= request.bytes
            || (candidate.tier == Tier::Large && self.per_tier[Tier::Large as usize] == 0)
            || candidate.total_bytes() <= TINY_BYTES;
        self.chosen.len() < request.count
            && fits
            && !candidate.has_failed
            && !self.chosen.contains(&place)
    }

    fn next(&self) -> Option<usize> {
        let candidates = &self.pool.candidates;
        let mut open: Vec<usize> = (0..candidates.len())
            .filter(|&it| self.has_room_for(it))
            .collect();
        let mut narrow = |is_wanted: &dyn Fn(usize) -> bool| {
            let is_possible = open.iter().any(|&it| is_wanted(it));
            open.retain(|&it| !is_possible || is_wanted(it));
            is_possible
        };
        let count = self.pool.request.count;
        if count - self.chosen.len().min(count) <= self.owed().min(count * 3 / 5) {
            narrow(&|it| self.marks[it].iter().any(|&(mark, _)| self.is_owed(mark)));
        }
        narrow(&|it| {
            3 * (self.per_detail.get(&candidates[it].detail).unwrap_or(&0) + 1) <= 2 * count
        });
        let mut tiers = Tier::ALL;
        tiers.reverse();
        tiers.sort_by_key(|&it| {
            (1000 * self.per_tier[it as usize])
                .checked_div(self.pool.budgets[it as usize].quota)
                .unwrap_or(usize::MAX)
        });
        // The last places go to whichever tier has most that is new.
        let is_short = |tier: Tier| {
            5 * self.per_tier[tier as usize] < 4 * self.pool.budgets[tier as usize].quota
        };
        tiers
            .into_iter()
            .find(|&tier| is_short(tier) && narrow(&|it| candidates[it].tier == tier));
        let most_thresholds = count / if self.survey.has_few_answers { 3 } else { 5 };
        if self.thresholds >= most_thresholds && !self.pool.generator.roles.sizes.is_empty() {
            narrow(&|it| candidates[it].threshold.is_none());
        }
        open.into_iter().rev().max_by_key(|&it| self.gain(it))
    }

    /// A bound, a value of a short range or a kind of slip that no test has yet.
    fn is_owed(&self, mark: usize) -> bool {
        matches!(
            self.known[mark],
            (
                Mark::Bound(_) | Mark::Value(..) | Mark::Misspelt(_, true),
                0
            )
        )
    }

    /// How many more tests they may take.
    fn owed(&self) -> usize {
        (0..self.known.len()).filter(|&it| self.is_owed(it)).count()
    }

    fn gain(&self, place: usize) -> u64 {
        let worth =
            |&(mark, weight): &(usize, u64)| self.known[mark].0.worth(weight, self.known[mark].1);
        let sum: u64 = self.marks[place].iter().map(worth).sum();
        let twins = self.pool.candidates[place]
            .gist()
            .and_then(|it| self.per_answer.get(&it));
        let patience = if self.survey.has_few_answers { 8 } else { 4 };
        let worth = 1024 * (sum + 1) * patience / (patience + twins.unwrap_or(&0));
        // Inputs that differ in a few values mostly catch the same solutions. A few numbers differ wholly.
        let candidate = &self.pool.candidates[place];
        let has_sizes = !self.pool.generator.roles.sizes.is_empty();
        let kin = self
            .per_origin
            .get(&candidate.derivation.seed)
            .filter(|_| has_sizes);
        (self.survey).by_sensitivity(candidate, 2 * worth / (2 + kin.unwrap_or(&0)))
    }
}
