//! The candidates so far, and the trying of more.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::answer::{Answer, Keywords, Kind};
use super::budget::{Budget, Cost};
use super::candidate::{Candidate, Proposal, Tier};
use super::literals::{Literals, has_first_word};
use super::sizes::Sizes;
use super::{Examiner, Outcome, Request};
use crate::bounds::Bound;
use crate::derive::v2::Built;
use crate::generator::Generator;
use crate::random::Random;

/// Inputs of more values than this are built again when they are needed.
const MAX_KEPT_VALUES: usize = 20_000;

/// The texts of larger ones are kept up to so many bytes, for all suites together.
const MAX_KEPT_BYTES: u64 = 320 << 20;

/// A draw is given up after several attempts, which cost about as much as so many draws.
const FAILED_DRAW: usize = 4;

pub(super) struct Pool<'a> {
    pub generator: &'a Generator,
    pub request: Request,
    pub examiner: &'a dyn Examiner,
    pub random: Random,
    pub sizes: Sizes<'a>,
    pub literals: Literals,
    pub bounds: Vec<Bound>,
    /// None is refused, and no two are alike.
    pub candidates: Vec<Candidate>,
    pub keywords: Keywords,
    pub budgets: [Budget; 4],
    pub refusals: usize,
    seen: HashSet<u64>,
    /// Which texts it lets in depends on the threads, and changes only the time taken.
    kept_bytes: AtomicU64,
}

impl<'a> Pool<'a> {
    pub fn new(generator: &'a Generator, request: Request, examiner: &'a dyn Examiner) -> Self {
        let mut random = Random::new(request.seed);
        let quotas = super::select::quotas(generator, &request);
        Self {
            generator,
            request,
            examiner,
            sizes: Sizes::new(generator, &mut random),
            random,
            literals: Literals::new(generator, examiner.source()),
            bounds: generator.all_bounds(),
            candidates: Vec::new(),
            keywords: Keywords::default(),
            budgets: Tier::ALL.map(|tier| Budget::new(tier, quotas[tier as usize], &request)),
            refusals: 0,
            seen: HashSet::new(),
            kept_bytes: AtomicU64::new(0),
        }
    }

    pub fn has_anything_to_learn(&self) -> bool {
        self.refusals > 0 || self.candidates.iter().any(|it| it.answer.is_some())
    }

    /// Whether some two candidates so far had different answers, or one was refused.
    pub fn has_varied_outcomes(&self) -> bool {
        let mut digests = self.candidates.iter().filter_map(Candidate::answer_digest);
        let first = digests.next();
        self.refusals > 0 || digests.any(|it| Some(it) != first)
    }

    pub fn runs_left(&mut self, tier: Tier, share: u64, most: usize) -> usize {
        self.budgets[tier as usize].runs_left(share, most)
    }

    /// Proposes and tries, a batch at a time, until a share of the tier's budget is spent.
    pub fn try_rounds(
        &mut self,
        tier: Tier,
        share: u64,
        mut propose: impl FnMut(&mut Self, usize) -> Vec<Proposal>,
    ) {
        const MAX_BARREN_ROUNDS: usize = 3;
        let mut barren = 0;
        while barren < MAX_BARREN_ROUNDS {
            let batch = (self.budgets[tier as usize].runs / 8).clamp(4, 48);
            let count = self.runs_left(tier, share, batch);
            if count == 0 {
                break;
            }
            let (proposals, known) = (propose(self, count), self.seen.len());
            self.try_all(&proposals);
            barren = if self.seen.len() == known {
                barren + 1
            } else {
                0
            };
        }
    }

    pub fn try_all(&mut self, proposals: &[Proposal]) {
        let trials = map(self.examiner, proposals, |it| {
            self.try_one(it, self.build(it))
        });
        for (proposal, (candidate, cost)) in proposals.iter().zip(trials) {
            self.budgets[proposal.tier as usize].spend(cost);
            candidate.and_then(|it| self.add(it));
        }
        self.sort_answers();
    }

    /// The candidate's place, unless it is refused.
    pub fn add(&mut self, candidate: Candidate) -> Option<usize> {
        if !self.seen.insert(candidate.digest) {
            return self
                .candidates
                .iter()
                .position(|it| it.digest == candidate.digest);
        }
        if candidate.is_refused {
            self.refusals += 1;
            return None;
        }
        self.candidates.push(candidate);
        Some(self.candidates.len() - 1)
    }

    /// Which words are keywords depends on all the answers.
    pub fn sort_answers(&mut self) {
        let answers = self.candidates.iter().filter_map(|it| it.answer.as_ref());
        self.keywords = Keywords::of(answers, self.examiner.source());
        for candidate in &mut self.candidates {
            if let Some(answer) = &candidate.answer {
                (candidate.kind, candidate.detail) =
                    (self.keywords.kind(answer), self.keywords.detail(answer));
            }
        }
    }

    pub fn built(&self, candidate: usize) -> Option<Cow<'_, Built>> {
        let candidate = &self.candidates[candidate];
        let again = || {
            self.generator
                .build(&candidate.derivation, self.request.seed)
        };
        (candidate.built.as_ref().map(Cow::Borrowed)).or_else(|| again().map(Cow::Owned))
    }

    pub fn build(&self, proposal: &Proposal) -> Option<Built> {
        match proposal.parent {
            Some(parent) => self.generator.with_last_edit(
                &*self.built(parent)?,
                &proposal.derivation,
                self.request.seed,
            ),
            None => self
                .generator
                .build(&proposal.derivation, self.request.seed),
        }
    }

    /// Spends no run on an input that is known.
    pub fn try_one(&self, proposal: &Proposal, built: Option<Built>) -> (Option<Candidate>, Cost) {
        let Some(built) = built else {
            let values = if proposal.tier == Tier::Large {
                self.generator.full_size().values
            } else {
                0
            };
            return (
                None,
                Cost {
                    runs: 1,
                    work: self.request.pace.work(values * FAILED_DRAW),
                    ..Cost::default()
                },
            );
        };
        let text = self.generator.spec.write(&built.input);
        match self.seen.contains(&digest(&text)) {
            true => (
                None,
                Cost {
                    work: self.request.pace.work(built.input.size()) / 4,
                    ..Cost::default()
                },
            ),
            false => {
                let (candidate, cost) = self.examine(proposal, built, &text);
                (Some(candidate), cost)
            }
        }
    }

    pub fn examine(&self, proposal: &Proposal, built: Built, text: &[u8]) -> (Candidate, Cost) {
        let (examined, values) = (self.examiner.examine(text), built.input.size());
        let mut candidate = match examined.repaired {
            Some(input) => self.observe(
                proposal,
                &Built {
                    input,
                    is_as_asked: false,
                    written: built.written.clone(),
                },
            ),
            None => self.observe(proposal, &built),
        };
        (candidate.digest, candidate.bytes) = (digest(text), text.len() as u64);
        (candidate.label.slip).take_if(|_| !has_first_word(&proposal.derivation, text));
        candidate.built = Some(built).filter(|_| values <= MAX_KEPT_VALUES);
        if candidate.built.is_none() {
            let kept = self
                .kept_bytes
                .fetch_add(candidate.bytes, Ordering::Relaxed);
            let room = MAX_KEPT_BYTES / self.request.suites.max(1) as u64;
            candidate.text = (kept + candidate.bytes <= room).then(|| text.into());
        }
        match examined.outcome {
            Outcome::Answer(output) => {
                let answer = Answer::new(&output, text);
                candidate.kind = self.keywords.kind(&answer);
                candidate.answer = Some(answer);
            }
            Outcome::Valid => {}
            Outcome::Refused => (candidate.is_refused, candidate.kind) = (true, Kind::NONE),
            Outcome::Failed => candidate.has_failed = true,
        }
        (
            candidate,
            Cost {
                runs: 1,
                work: self.request.pace.work(values),
                time: examined.time,
            },
        )
    }
}

/// Only ever compared for equality, so the hasher may differ between releases.
pub(super) fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// In parallel, with the results in order.
pub(super) fn map<'a, T: Sync, R: Send>(
    examiner: &dyn Examiner,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    examiner.each(items.len(), &|at| {
        let result = work(&items[at]);
        if let Ok(mut place) = results[at].lock() {
            *place = Some(result);
        }
    });
    results
        .into_iter()
        .filter_map(|it| it.into_inner().ok()?)
        .collect()
}
