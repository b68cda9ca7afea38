//! Chooses generator 2's tests: draws many more candidates than it keeps, asks for their answers, and
//! keeps those that differ most. A lock stores the outcome, so all here is free to change.

mod answer;
mod budget;
mod candidate;
mod evolve;
mod limits;
mod literals;
mod marks;
mod miniatures;
mod name;
mod observe;
mod pool;
mod proposals;
mod select;
mod sensitivity;
mod sizes;
mod survey;
mod themes;
mod thresholds;

use std::sync::Arc;
use std::time::Duration;

use cairn_spec::Input;

use crate::derive::v2::{Derivation, Start};
use crate::generator::Generator;
use crate::random::Seed;
pub use budget::Pace;
use candidate::Tier;
use pool::Pool;

/// Runs the problem's programs on a candidate.
pub trait Examiner: Sync {
    /// Calls `work` with each number below `count`, on as many threads as it likes.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync));

    fn examine(&self, text: &[u8]) -> Examined;

    /// The text of the reference, whose words and numbers are worth trying.
    fn source(&self) -> &str {
        ""
    }
}

pub struct Examined {
    /// What a repair program made of the input.
    pub repaired: Option<Input>,
    pub outcome: Outcome,
    /// The CPU time of the programs.
    pub time: Duration,
}

pub enum Outcome {
    Answer(Vec<u8>),
    /// It is valid, and the task has no answer to tell it from others by.
    Valid,
    /// It breaks a promise that the description cannot state.
    Refused,
    /// It is valid, and the reference gave no answer.
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub count: usize,
    pub seed: Seed,
    /// For the inputs and answers together.
    pub bytes: u64,
    pub pace: Pace,
    /// So many suites share the time for choosing.
    pub suites: usize,
}

#[derive(Debug, Default)]
pub struct Choice {
    /// Names and derivations, the small tests first.
    pub tests: Vec<(String, String)>,
    /// The inputs of some large tests, by their places in `tests`.
    pub texts: Vec<Option<Arc<[u8]>>>,
    /// The derivations of further candidates on which the reference failed, the smallest first.
    pub failures: Vec<String>,
    /// Traits that were asked for often, and that the rules never left room for.
    pub lacking: Vec<String>,
    /// The reference was so slow that fewer candidates were tried than elsewhere may be.
    pub is_cut_short: bool,
    pub tried: usize,
}

/// For choosing without running anything.
pub(crate) struct Unexamined;

impl Examiner for Unexamined {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }

    fn examine(&self, _: &[u8]) -> Examined {
        Examined {
            repaired: None,
            outcome: Outcome::Valid,
            time: Duration::ZERO,
        }
    }
}

impl Generator {
    /// At most `count` tests. If there are no more inputs than that, all of them.
    pub fn choose(&self, request: Request, examiner: &dyn Examiner) -> Choice {
        if let Ok(all) = self.exhaustive(request.count) {
            return self.keep_all(&all, request.count, examiner);
        }
        let mut pool = Pool::new(self, request, examiner);
        for tier in Tier::ALL {
            pool.search(tier);
        }
        pool.reach_bounds();
        pool.cover_short_ranges();
        pool.choice()
    }

    fn keep_all(&self, all: &[Input], of: usize, examiner: &dyn Examiner) -> Choice {
        let is_refused = |input| {
            matches!(
                examiner.examine(&self.spec.write(input)).outcome,
                Outcome::Refused
            )
        };
        let refused = pool::map(examiner, all, is_refused);
        let test = |place: usize| {
            let derivation = Derivation {
                start: Start::Listed { place, of },
                ..Derivation::default()
            };
            (
                format!("input-{}-of-all", place + 1),
                derivation.to_string(),
            )
        };
        Choice {
            tests: (0..all.len())
                .filter(|&it| !refused[it])
                .map(test)
                .collect(),
            tried: all.len(),
            ..Choice::default()
        }
    }
}

impl Pool<'_> {
    /// The shares are of the tier's budget, in hundredths. The last goes beyond it, so that it is never
    /// left with nothing.
    fn search(&mut self, tier: Tier) {
        self.try_edge_cases(tier);
        self.try_fresh(tier, if tier == Tier::Large { 50 } else { 40 });
        // Large runs are too few to find what thousands of smaller ones did not.
        if self.has_anything_to_learn() && (tier < Tier::Large || self.has_varied_outcomes()) {
            self.try_literals(tier, 60);
            self.evolve(tier, 75);
            self.find_thresholds(tier, 100);
            self.evolve(tier, 100);
            if matches!(tier, Tier::Small | Tier::Medium) {
                self.seek_sensitive(tier, 150);
            }
        }
    }

    fn choice(&self) -> Choice {
        let chosen = self.select();
        let mut failures: Vec<_> = self
            .candidates
            .iter()
            .filter(|it| it.has_failed && !it.label.is_edge_case)
            .collect();
        failures.sort_by_key(|it| it.bytes);
        let derivations = chosen
            .iter()
            .map(|&it| self.candidates[it].derivation.to_string());
        Choice {
            tests: self.names(&chosen).into_iter().zip(derivations).collect(),
            texts: chosen
                .iter()
                .map(|&it| self.candidates[it].text.clone())
                .collect(),
            failures: failures
                .iter()
                .map(|it| it.derivation.to_string())
                .collect(),
            lacking: self.lacking_traits(),
            is_cut_short: self.budgets.iter().any(|it| it.is_cut_short),
            tried: self.budgets.iter().map(|it| it.runs).sum(),
        }
    }
}
