//! Counts the words of the output against those of the answer.

use std::hash::{BuildHasher, Hasher, RandomState};
use std::ops::Range;

use foldhash::SharedSeed;
use foldhash::quality::SeedableRandomState;

use super::sketch::Sketch;
use crate::text::escape;

/// Up to this many words are listed one by one; more go into a sketch.
const MAX_LISTED: usize = 1 << 14;
pub(super) const LABEL_SIZE: usize = 24;
/// A window of it keeps any number of leading bytes of a label.
const MASKS: [u8; 2 * LABEL_SIZE] = {
    let mut masks = [0; 2 * LABEL_SIZE];
    masks
        .split_at_mut(LABEL_SIZE)
        .0
        .copy_from_slice(&[0xff; LABEL_SIZE]);
    masks
};

#[derive(Clone, Copy)]
pub(super) enum Side {
    Output = 1,
    Answer = -1,
}

/// A token of any length, in constant space.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word {
    /// Its first bytes, for messages. The last byte holds its length, capped.
    pub(super) label: [u8; LABEL_SIZE],
    pub(super) hash: u64,
}

impl Word {
    fn quoted(&self) -> String {
        let [start @ .., length] = &self.label;
        match start.get(..usize::from(*length)) {
            Some(whole) => format!("\"{}\"", escape(whole)),
            None => format!("\"{}…\"", escape(start)),
        }
    }
}

pub(super) struct Tally {
    ignore_case: bool,
    /// Fresh keys, so that no output can be made to collide with the answer.
    keys: SeedableRandomState,
    listed: Vec<(Word, Side)>,
    sketch: Option<Sketch>,
}

impl Tally {
    pub(super) fn new(ignore_case: bool) -> Tally {
        Tally {
            ignore_case,
            keys: SeedableRandomState::with_seed(
                RandomState::new().hash_one(0),
                SharedSeed::global_random(),
            ),
            listed: Vec::new(),
            sketch: None,
        }
    }

    pub(super) fn begin(&self, start: &[u8]) -> Word {
        let mut label = [0; LABEL_SIZE];
        let kept = start.len().min(LABEL_SIZE);
        label[..kept].copy_from_slice(&start[..kept]);
        if self.ignore_case {
            label.make_ascii_lowercase();
        }
        label[LABEL_SIZE - 1] = kept as u8;
        if kept < LABEL_SIZE {
            let part = |index: usize| u64::from_le_bytes(label.as_chunks().0[index]);
            return self.short([part(0), part(1), part(2)]);
        }
        let hash = self.hash(self.keys.build_hasher(), start);
        Word { label, hash }
    }

    /// [`Tally::begin`], which for a short token copies whole numbers from the text round it.
    #[inline(always)]
    pub(super) fn begin_within(&self, text: &[u8], token: Range<usize>) -> Word {
        let length = token.len();
        match text[token.start..].first_chunk::<LABEL_SIZE>() {
            Some(bytes) if length < LABEL_SIZE && !self.ignore_case => {
                let mask = &MASKS[LABEL_SIZE - length..][..LABEL_SIZE];
                let part =
                    |text: &[u8], index: usize| u64::from_le_bytes(text.as_chunks().0[index]);
                let kept = |index| part(bytes, index) & part(mask, index);
                self.short([kept(0), kept(1), kept(2) | (length as u64) << 56])
            }
            _ => self.begin(&text[token]),
        }
    }

    /// A token that its label holds whole.
    #[inline(always)]
    fn short(&self, parts: [u64; 3]) -> Word {
        let mut hasher = self.keys.build_hasher();
        let mut label = [0; LABEL_SIZE];
        for (bytes, part) in label.as_chunks_mut().0.iter_mut().zip(parts) {
            hasher.write_u64(part);
            *bytes = part.to_le_bytes();
        }
        let hash = hasher.finish();
        Word { label, hash }
    }

    pub(super) fn extend(&self, word: &mut Word, piece: &[u8]) {
        let mut hasher = self.keys.build_hasher();
        hasher.write_u64(word.hash);
        word.hash = self.hash(hasher, piece);
    }

    fn hash(&self, mut hasher: impl Hasher, text: &[u8]) -> u64 {
        hasher.write_usize(text.len());
        if !self.ignore_case {
            hasher.write(text);
            return hasher.finish();
        }
        let mut folded = [0; 64];
        for chunk in text.chunks(folded.len()) {
            let folded = &mut folded[..chunk.len()];
            folded.copy_from_slice(chunk);
            folded.make_ascii_lowercase();
            hasher.write(folded);
        }
        hasher.finish()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, word: Word, side: Side) {
        match &mut self.sketch {
            Some(sketch) => sketch.add(word, side),
            None => self.list(word, side),
        }
    }

    fn list(&mut self, word: Word, side: Side) {
        self.listed.push((word, side));
        if self.listed.len() == MAX_LISTED {
            let sketch = self.sketch.insert(Sketch::new());
            for (word, side) in self.listed.drain(..) {
                sketch.add(word, side);
            }
        }
    }

    /// Names a word that the output lacks and one that it has too often, if there is either.
    pub(super) fn imbalance(mut self, items: &str) -> Option<String> {
        let surpluses: Vec<(Word, i64)> = match &self.sketch {
            Some(sketch) if sketch.is_balanced() => return None,
            Some(sketch) => sketch.surpluses().collect(),
            None => {
                self.listed.sort_unstable_by_key(|&(word, _)| word);
                let groups = self.listed.chunk_by(|a, b| a.0 == b.0);
                let surplus = |group: &[(Word, Side)]| group.iter().map(|x| x.1 as i64).sum();
                let counted = groups.map(|group| (group[0].0, surplus(group)));
                let uneven = counted.filter(|&(_, surplus)| surplus != 0);
                Some(uneven.collect::<Vec<_>>()).filter(|uneven| !uneven.is_empty())?
            }
        };
        let clause = |sign: i64, how: &str| {
            let candidates = surpluses.iter().filter(|x| x.1.signum() == sign);
            let (word, surplus) = candidates.min_by_key(|(word, surplus)| (word.label, surplus))?;
            Some(format!("{} too {how} of {}", surplus.abs(), word.quoted()))
        };
        Some(match (clause(-1, "few"), clause(1, "many")) {
            (Some(few), Some(many)) => format!("the output has {few} and {many}"),
            (Some(only), None) | (None, Some(only)) => format!("the output has {only}"),
            (None, None) => format!("the output's {items} are not the answer's, in any order"),
        })
    }
}
