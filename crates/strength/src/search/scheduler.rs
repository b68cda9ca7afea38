//! Shares a search's work among the places that its inputs come from.

use std::time::Duration;

use cairn_generate::Scale;
use cairn_spec::Input;

use super::{Corpus, Work};
use crate::harness::{Harness, InputSource};
use crate::supply::Trust;

/// How many of the tiniest inputs are listed.
const SMALLEST: usize = 200;
/// A problem with no more inputs than this is searched to its end.
const EXHAUSTIBLE: usize = 2000;
/// Batches grow to this many steps, unless they hold as much work as so many small ones.
const MAX_STEPS: usize = 256;
const MAX_RUNS: u64 = 1024;
const FIRST_STEPS: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Listed,
    Drawn(Scale),
    /// Printed by an outside generator.
    Generated,
    /// From a small input of the corpus, or from a large one.
    Varied,
    VariedLarge,
    /// A small input of the corpus, at full size.
    Grown,
}

pub(crate) const SMALL_SIZES: [(Origin, u64); 4] = [
    (Origin::Drawn(Scale::Tiny), 3),
    (Origin::Drawn(Scale::Small), 6),
    (Origin::Drawn(Scale::Medium), 3),
    (Origin::Varied, 8),
];
pub(crate) const ALL_SIZES: [(Origin, u64); 7] = [
    (Origin::Drawn(Scale::Tiny), 2),
    (Origin::Drawn(Scale::Small), 6),
    (Origin::Drawn(Scale::Medium), 3),
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Drawn(Scale::Greatest), 2),
    (Origin::Varied, 12),
    (Origin::Grown, 2),
];
pub(crate) const FOR_WORK: [(Origin, u64); 7] = [
    (Origin::Drawn(Scale::Small), 1),
    (Origin::Drawn(Scale::Medium), 1),
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Drawn(Scale::Greatest), 6),
    (Origin::Varied, 6),
    (Origin::VariedLarge, 2),
    (Origin::Grown, 7),
];

impl Origin {
    pub fn index(self) -> usize {
        match self {
            Self::Listed => 0,
            Self::Drawn(scale) => 1 + scale as usize,
            Self::Varied => 6,
            Self::VariedLarge => 7,
            Self::Grown => 8,
            Self::Generated => 9,
        }
    }
}

/// The `number`th input of its origin.
pub(crate) struct Step {
    pub origin: Origin,
    pub number: u64,
}

struct Queue {
    origin: Origin,
    share: u64,
    steps: u64,
    spent: Work,
}

pub(crate) struct Scheduler {
    listed: Vec<Input>,
    queues: Vec<Queue>,
    start_cost: usize,
    /// Whether the listed inputs are all that are valid.
    pub is_exhaustive: bool,
    /// The work of all steps so far, which the clock has no part in.
    pub counted: Work,
}

impl Scheduler {
    /// Each origin that the supply allows gets a part of the work in proportion to its share. The listed
    /// inputs get as much as all of them, and outside generators a third of that.
    pub fn new(
        harness: &Harness,
        source: &InputSource,
        listed: Vec<Input>,
        shares: &[(Origin, u64)],
    ) -> Self {
        let total = shares.iter().map(|it| it.1).sum::<u64>();
        let generated = (total > 0).then_some((Origin::Generated, total.div_ceil(3)));
        let all = [(Origin::Listed, total.max(1))]
            .into_iter()
            .chain(shares.iter().copied())
            .chain(generated);
        let queue = |(origin, share)| Queue {
            origin,
            share,
            steps: 0,
            spent: 0,
        };
        Self {
            listed,
            queues: all
                .filter(|it| harness.supply.allows(it.0))
                .map(queue)
                .collect(),
            start_cost: source.start_cost,
            is_exhaustive: false,
            counted: 0,
        }
    }

    pub fn only(harness: &Harness, source: &InputSource, listed: Vec<Input>) -> Self {
        Self::new(harness, source, listed, &[])
    }

    /// All valid inputs if they are few; otherwise the given ones and the tiniest, beside `shares`.
    pub fn from_smallest(
        harness: &Harness,
        source: &InputSource,
        shares: &[(Origin, u64)],
    ) -> Self {
        let mut listed = source.outside.given.clone();
        if harness.supply.draws() {
            if let Ok(all) = source.generator.exhaustive(EXHAUSTIBLE) {
                return Self {
                    is_exhaustive: harness.supply.trust == Trust::Stated,
                    ..Self::only(harness, source, [listed, all].concat())
                };
            }
            listed.extend(source.generator.smallest(SMALLEST));
        }
        Self::new(harness, source, listed, shares)
    }

    /// Whether it draws nothing, and so comes to an end.
    pub fn is_finite(&self) -> bool {
        self.queues.iter().all(|it| it.origin == Origin::Listed)
    }

    /// Also if it was never to draw any.
    pub fn has_drawn_greatest(&self) -> bool {
        let is_greatest = |it: &&Queue| it.origin == Origin::Drawn(Scale::Greatest);
        self.queues
            .iter()
            .filter(is_greatest)
            .all(|it| it.steps > 0)
    }

    pub fn listed(&self, step: &Step) -> Option<&Input> {
        self.listed.get(step.number as usize)
    }

    /// The next batch: always a step of the origin that is furthest behind its share.
    pub fn plan(&self, budget: Work, corpus: &Corpus) -> Vec<Step> {
        let run = super::work::of_run(0, self.start_cost);
        let taken: u64 = self.queues.iter().map(|it| it.steps).sum();
        let room = (budget - self.counted).min(MAX_RUNS * super::work::of_run(0, 1));
        let (mut steps, mut work) = (Vec::new(), 0);
        let mut planned = vec![0; self.queues.len()];
        while steps.len() < (taken as usize).clamp(8, MAX_STEPS) && work < room {
            let open = self
                .queues
                .iter()
                .zip(&mut planned)
                .filter(|(queue, planned)| match queue.origin {
                    Origin::Listed => queue.steps + **planned < self.listed.len() as u64,
                    // What its steps cost is not known yet.
                    _ if queue.steps == 0 && **planned > 0 => false,
                    Origin::Varied | Origin::Grown => !corpus.small.is_empty(),
                    Origin::VariedLarge => !corpus.large.is_empty(),
                    Origin::Drawn(_) | Origin::Generated => true,
                });
            let mean = |queue: &Queue| queue.spent.checked_div(queue.steps).unwrap_or(run);
            let next = open.min_by_key(|(queue, planned)| {
                // However slow the programs, no origin waits long for its first turn.
                let is_overdue = queue.steps == 0 && taken >= FIRST_STEPS;
                if is_overdue {
                    0
                } else {
                    (queue.spent + (**planned + 1) * mean(queue)) / queue.share
                }
            });
            let Some((queue, planned)) = next else { break };
            steps.push(Step {
                origin: queue.origin,
                number: queue.steps + *planned,
            });
            *planned += 1;
            work += mean(queue);
        }
        steps
    }

    pub fn charge(&mut self, step: &Step, bytes: usize, time: Duration) {
        let work = super::work::of_run(bytes, self.start_cost);
        self.counted += work;
        if let Some(queue) = self.queues.iter_mut().find(|it| it.origin == step.origin) {
            queue.steps += 1;
            queue.spent += super::work::with_time(work, time);
        }
    }
}
