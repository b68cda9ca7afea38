//! Tries the words and numbers that the reference names. A draw never meets `"pancakes"` by chance.

use super::candidate::{Proposal, Tier};
use super::pool::Pool;
use crate::derive::v2::{Derivation, Edit, Role};
use crate::generator::Generator;
use crate::random::Random;

const MAX_WORDS: usize = 24;
const LONGEST_WORD: usize = 32;
/// In one edit.
const WORDS_AT_ONCE: u64 = 4;

/// Only those that some part of the input has room for.
pub(super) struct Literals {
    words: Vec<Vec<u8>>,
    numbers: Vec<i64>,
}

/// How a word is misspelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    Dropped,
    Added,
    Swapped,
    Changed,
}

impl Slip {
    const ALL: [Self; 4] = [Self::Dropped, Self::Added, Self::Swapped, Self::Changed];

    /// Inside the word, which has at least three letters: at an end, a neighbour may mend the slip.
    fn apply(self, word: &mut Vec<u8>, random: &mut Random) {
        let touches_next = usize::from(matches!(self, Self::Added | Self::Swapped));
        let at = 1 + random.index((word.len() - 2 - touches_next).max(1));
        let far = word[(at + word.len() / 2) % word.len()];
        match self {
            Self::Dropped => _ = word.remove(at),
            Self::Added => word.insert(at + 1, word[0]),
            Self::Swapped => word.swap(at, at + 1),
            Self::Changed => word[at] = far,
        }
    }
}

/// Whether the text had room for the first of the words that were last spelt.
pub(super) fn has_first_word(derivation: &Derivation, text: &[u8]) -> bool {
    let Some(Edit::Spell { words, .. }) = derivation.edits.last() else {
        return false;
    };
    let mut first = words.split(|&it| it == 0).take(1);
    first.any(|word| text.windows(word.len()).any(|it| it == word))
}

impl Literals {
    pub fn new(generator: &Generator, source: &str) -> Self {
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for line in source
            .lines()
            .filter(|it| !it.trim_start().starts_with(['#', '/']))
        {
            let quoted = ['"', '\'']
                .into_iter()
                .flat_map(|quote| line.split(quote).skip(1).step_by(2));
            words.extend(
                quoted
                    .filter(|it| (2..=LONGEST_WORD).contains(&it.len()))
                    .map(|it| it.as_bytes().to_vec()),
            );
            let tokens = line.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.');
            numbers.extend(
                tokens
                    .filter_map(|it| it.trim_end_matches(['l', 'L']).parse::<i64>().ok())
                    .filter(|&it| it > 3),
            );
        }
        words.sort();
        words.dedup();
        // Any short run of a small alphabet is drawn anyway.
        let is_rare = |word: &Vec<u8>| {
            let letters = |var| {
                generator
                    .plan
                    .step(var)
                    .lattice
                    .window(generator.plan.step(var).range)
                    .map_or(1, |it| it.width() + 1)
            };
            generator
                .strings_for(word)
                .into_iter()
                .any(|var| letters(var).saturating_pow(word.len() as u32) > 30)
        };
        words.retain(is_rare);
        words.truncate(MAX_WORDS);
        numbers.sort_unstable();
        numbers.dedup();
        Self { words, numbers }
    }
}

impl Pool<'_> {
    pub(super) fn try_literals(&mut self, tier: Tier, share: u64) {
        let parents: Vec<usize> = (0..self.candidates.len())
            .filter(|&it| {
                self.candidates[it].tier == tier && self.candidates[it].derivation.edits.is_empty()
            })
            .collect();
        let mut left = 10 * self.literals.words.len().min(16)
            + 20 * self.literals.words.len().min(1)
            + 2 * self.literals.numbers.len().min(16);
        self.try_rounds(tier, share, |pool, count| {
            let count = if parents.is_empty() {
                0
            } else {
                count.min(left)
            };
            left -= count;
            let child = |_| {
                let parent = pool.random.pick(&parents);
                pool.with_literal(parent, tier)
            };
            (0..count).filter_map(child).collect()
        });
    }

    pub(super) fn with_literal(&mut self, parent: usize, tier: Tier) -> Option<Proposal> {
        let mut slip = None;
        let edit = match self.literals.words.is_empty() || self.random.one_in(8) {
            true => self.number(parent)?,
            false => {
                let (seed, mut words) = (self.short_seed(), self.literals.words.clone());
                self.random.shuffle(&mut words);
                words.truncate(
                    1 + self
                        .random
                        .up_to(WORDS_AT_ONCE - 1)
                        .max(self.random.up_to(WORDS_AT_ONCE - 1)) as usize,
                );
                // A word that the reference prints is seldom one that it looks for.
                let is_sought = words[0].len() >= 3 && !self.keywords.has(&words[0]);
                if is_sought && self.random.one_in(2) {
                    let way = self.random.pick(&Slip::ALL);
                    way.apply(&mut words[0], &mut self.random);
                    // Beside the right word, a wrong one may go unnoticed.
                    words.truncate(self.random.pick(&[1, words.len()]));
                    slip = Some(way);
                }
                Edit::Spell {
                    seed,
                    words: words.join(&0),
                }
            }
        };
        let mut proposal = self.edited(parent, edit, tier);
        proposal.label.slip = slip;
        Some(proposal)
    }

    /// Sets one value to a number of the reference's, or next to it.
    fn number(&mut self, parent: usize) -> Option<Edit> {
        let features = self
            .generator
            .features_v2()
            .iter()
            .filter(|it| matches!(it.role, Role::Parameter | Role::List));
        let steps = features
            .map(|it| self.generator.plan.step(it.var))
            .filter(|it| it.bias == 0);
        let fitting = steps.flat_map(|step| {
            self.literals
                .numbers
                .iter()
                .filter(|&&it| step.range.contains(it.into()))
                .map(|&it| (step.var, it))
        });
        let fitting = Some(fitting.collect::<Vec<_>>()).filter(|it| !it.is_empty())?;
        let (var, number) = self.random.pick(&fitting);
        let count = self.candidates[parent]
            .built
            .as_ref()
            .map_or(1, |it| it.input.column(var).stored.len().max(1));
        Some(Edit::Set {
            var: var.0,
            at: self.random.index(count),
            stored: number.saturating_add(self.random.pick(&[0, 0, -1, 1])),
        })
    }
}
