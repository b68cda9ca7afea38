//! An input that may become a test, and what is known of it.

use std::sync::Arc;

use cairn_spec::VarId;

use super::answer::{Answer, Detail, Kind};
use super::literals::Slip;
use crate::derive::v2::{Built, Derivation};

/// How large an input is; or, where it is a few numbers, how large they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Tier {
    Least,
    Small,
    Medium,
    Large,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Least, Self::Small, Self::Medium, Self::Large];
}

/// Why a candidate was proposed.
#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    /// Of its sizes, such as `max-size`.
    pub profile: String,
    /// It would be a test if nothing were chosen, so the reference must not fail on it.
    pub is_edge_case: bool,
    /// A combination of traits that should have a test.
    pub theme: Option<usize>,
    /// Its traits are the whole point, whatever its answer is.
    pub is_fixed: bool,
    pub slip: Option<Slip>,
}

#[derive(Clone)]
pub(super) struct Proposal {
    pub derivation: Derivation,
    /// The candidate whose derivation this is with one more edit.
    pub parent: Option<usize>,
    pub tier: Tier,
    pub label: Label,
}

/// One side of a pair of inputs that differ in one value, and in their answers.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    pub var: VarId,
    /// `None` if the other side breaks a promise.
    pub partner: Option<usize>,
    pub other_kind: Kind,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub derivation: Derivation,
    pub tier: Tier,
    pub label: Label,
    pub parent: Option<usize>,
    /// Some list of it is neither constant nor a short block repeated.
    pub is_irregular: bool,
    /// Kept while it is small, to be edited.
    pub built: Option<Built>,
    /// Kept while there is room, as drawing a large input again is slow.
    pub text: Option<Arc<[u8]>>,
    pub digest: u64,
    pub bytes: u64,
    /// For each feature, the name of its trait if the input has it.
    pub traits: Vec<Option<String>>,
    /// The places of the bounds that it reaches.
    pub bounds: Vec<usize>,
    /// Of the variables that stand once in a test case.
    pub singles: Vec<Single>,
    pub answer: Option<Answer>,
    pub kind: Kind,
    pub detail: Detail,
    pub is_refused: bool,
    pub has_failed: bool,
    pub threshold: Option<Threshold>,
    /// Of a hundred changes to one value, how many change its answer, if that was measured.
    pub sensitivity: Option<u64>,
}

#[derive(Clone)]
pub(super) struct Single {
    pub var: VarId,
    /// In the first test case.
    pub value: i128,
    /// If the range is short: the ranks in all test cases, counted from the least.
    pub ranks: u64,
}

/// What answers have in common if they come about in the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gist {
    /// One token again and again, as when every query fails.
    Repeated(Kind),
    /// One of the input's sizes or parameters.
    Echo(VarId),
    Digest(u64),
}

impl Candidate {
    pub fn gist(&self) -> Option<Gist> {
        let answer = self.answer.as_ref()?;
        let is_echoed = |it: &&Single| it.value > 2 && answer.only_number() == Some(it.value);
        Some(match self.singles.iter().find(is_echoed) {
            Some(single) => Gist::Echo(single.var),
            None if answer.is_monotonous() => Gist::Repeated(self.kind),
            None => Gist::Digest(answer.digest),
        })
    }

    pub fn digits(&self) -> usize {
        self.answer.as_ref().map_or(0, |it| it.digits)
    }

    pub fn answer_digest(&self) -> Option<u64> {
        Some(self.answer.as_ref()?.digest)
    }

    pub fn number(&self) -> Option<i128> {
        self.answer.as_ref()?.farthest
    }

    pub fn total_bytes(&self) -> u64 {
        self.bytes + self.answer.as_ref().map_or(0, |it| it.bytes)
    }
}
