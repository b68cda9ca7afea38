//! What is usual among the candidates, and so what makes one of them stand out.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidate::{Candidate, Gist, Tier};

pub(super) struct Survey {
    /// Only looked up.
    answers: HashMap<(Tier, Gist), usize>,
    sizes: [usize; 4],
    extremes: BTreeMap<(Tier, bool), i128>,
    /// All answers are among a few, as `yes` and `no`.
    pub has_few_answers: bool,
    pub most_digits: usize,
    /// The mean of each tier.
    sensitivities: [u64; 4],
}

impl Survey {
    pub fn new(candidates: &[Candidate]) -> Self {
        let mut survey = Self {
            answers: HashMap::new(),
            sizes: [0; 4],
            extremes: BTreeMap::new(),
            has_few_answers: false,
            most_digits: candidates.iter().map(Candidate::digits).max().unwrap_or(0),
            sensitivities: Tier::ALL.map(|tier| {
                let own = candidates.iter().filter(|it| it.tier == tier);
                let all: Vec<_> = own.filter_map(|it| it.sensitivity).collect();
                all.iter().sum::<u64>() / all.len().max(1) as u64
            }),
        };
        let mut different = HashSet::new();
        for candidate in candidates {
            // Varied inputs repeat their parents' answers, and would make a rare one look common.
            if let Some(gist) = candidate
                .gist()
                .filter(|_| candidate.derivation.edits.is_empty())
            {
                *survey.answers.entry((candidate.tier, gist)).or_default() += 1;
                survey.sizes[candidate.tier as usize] += 1;
                different.insert(candidate.answer_digest());
            }
            for (is_greatest, number) in [false, true]
                .into_iter()
                .filter_map(|it| Some((it, candidate.number()?)))
            {
                let extreme = survey
                    .extremes
                    .entry((candidate.tier, is_greatest))
                    .or_insert(number);
                *extreme = if is_greatest {
                    number.max(*extreme)
                } else {
                    number.min(*extreme)
                };
            }
        }
        survey.has_few_answers = different.len() <= 4;
        survey
    }

    pub fn extreme(&self, tier: Tier, is_greatest: bool) -> Option<i128> {
        self.extremes.get(&(tier, is_greatest)).copied()
    }

    /// More, if its answer depends on its values more than is usual in its tier.
    pub fn by_sensitivity(&self, candidate: &Candidate, worth: u64) -> u64 {
        /// One whose every value matters is worth four times one with none that does.
        const BASE: u64 = 33;
        let usual = self.sensitivities[candidate.tier as usize];
        let own = candidate.sensitivity.unwrap_or(usual * 3 / 4);
        let least = candidate.threshold.map_or(0, |_| usual);
        worth * (BASE + own.max(least)) / (BASE + usual)
    }

    /// Its answer is the one that draws get when they miss the point of the problem.
    pub fn is_dull(&self, candidate: &Candidate) -> bool {
        let twins = candidate
            .gist()
            .and_then(|it| self.answers.get(&(candidate.tier, it)));
        let (twins, all) = (
            twins.copied().unwrap_or(0),
            self.sizes[candidate.tier as usize],
        );
        let is_common = if self.has_few_answers {
            3 * twins > 2 * all
        } else {
            twins >= 3 && 12 * twins > all
        };
        let is_close = self.has_few_answers && candidate.threshold.is_some();
        is_common && twins < all && !is_close && candidate.tier > Tier::Least
    }
}
