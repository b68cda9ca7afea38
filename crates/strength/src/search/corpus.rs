//! The inputs that a search varies.

use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::guide::Entry;
use super::{Random, is_large};
use crate::harness::Candidate;

pub(crate) struct Parent {
    pub entry: Arc<Entry>,
    pub weight: u64,
}

/// Apart by size, since varying a large input costs as much as hundreds of small ones.
#[derive(Default)]
pub(crate) struct Corpus {
    pub(super) small: Vec<Parent>,
    pub(super) large: Vec<Parent>,
}

impl Corpus {
    pub fn new(parents: impl Iterator<Item = Parent>) -> Self {
        let (large, small) = parents.partition(|it| is_large(&it.entry.candidate.input));
        Self { small, large }
    }

    /// Adds small inputs that are together varied a quarter as often as all the others.
    pub fn add(&mut self, candidates: &[&Candidate]) {
        let total: u64 = self.small.iter().map(|it| it.weight).sum();
        for candidate in candidates.iter().filter(|it| !is_large(&it.input)) {
            self.small.push(Parent {
                entry: Arc::new(Entry::new(candidate, &Vec::new(), 0)),
                weight: 1 + total / 4 / candidates.len() as u64,
            });
        }
    }
}

pub(super) fn choose<'p>(parents: &'p [Parent], random: &mut Random) -> Option<&'p Entry> {
    Some(&parents.choose_weighted(random, |it| it.weight).ok()?.entry)
}
