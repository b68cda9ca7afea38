//! A fixed-size summary of how two multisets differ.
//!
//! Each word is added to one cell for the output and subtracted for the answer, so equal multisets
//! leave every cell at zero. Unequal ones do so only if keyed 64-bit hashes cancel by chance.
//! Each row of cells takes half as many words as the one before. However many words differ, some
//! cell is then likely to be left with just one of them, which division recovers.

use super::tally::{LABEL_SIZE, Side, Word};

const ROWS: usize = 32;
const COLUMNS: usize = 64;

/// The hash, a scrambled copy that tells one word from a sum of several, and the label.
type Fields = [u64; 2 + LABEL_SIZE / 8];

#[derive(Clone, Copy, Default, PartialEq)]
struct Cell {
    count: i64,
    sums: [i128; 2 + LABEL_SIZE / 8],
}

pub(super) struct Sketch {
    cells: Vec<Cell>,
}

impl Sketch {
    pub(super) fn new() -> Sketch {
        let cells = vec![Cell::default(); ROWS * COLUMNS];
        Sketch { cells }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, word: Word, side: Side) {
        let row = (word.hash.leading_zeros() as usize).min(ROWS - 1);
        let cell = &mut self.cells[row * COLUMNS + word.hash as usize % COLUMNS];
        cell.count += side as i64;
        for (sum, field) in cell.sums.iter_mut().zip(fields(word)) {
            match side {
                Side::Output => *sum += i128::from(field),
                Side::Answer => *sum -= i128::from(field),
            }
        }
    }

    pub(super) fn is_balanced(&self) -> bool {
        self.cells.iter().all(|cell| *cell == Cell::default())
    }

    /// Some of the words that differ, each with how many more of it the output has.
    pub(super) fn surpluses(&self) -> impl Iterator<Item = (Word, i64)> {
        let cells = self.cells.iter();
        cells.filter_map(|cell| Some((cell.sole_word()?, cell.count)))
    }
}

impl Cell {
    fn sole_word(&self) -> Option<Word> {
        let mut means = Fields::default();
        for (mean, sum) in means.iter_mut().zip(self.sums) {
            *mean = sum.checked_div(self.count.into())?.try_into().ok()?;
        }
        let [hash, _, label @ ..] = means;
        let label = label.map(u64::to_le_bytes).as_flattened().try_into().ok()?;
        let word = Word { label, hash };
        (fields(word) == means).then_some(word)
    }
}

#[inline(always)]
fn fields(word: Word) -> Fields {
    let square = u128::from(word.hash).pow(2);
    let scrambled = square as u64 ^ (square >> 64) as u64;
    let label = |index: usize| u64::from_le_bytes(word.label.as_chunks().0[index]);
    [word.hash, scrambled, label(0), label(1), label(2)]
}
