//! Takes whole lines as the items: each is its tokens with one space between them.

use super::tally::{Side, Tally, Word};
use crate::scan::is_space;
use crate::source::Source;
use crate::{Comparison, Error, Mismatch, Outcome};

/// A line is hashed in pieces of this size, so that its hash does not depend on how it was read.
const PIECE: usize = 4096;

pub(crate) fn compare_lines(
    rules: Comparison,
    output: Source,
    answer: Source,
) -> Result<Outcome, Error> {
    let mut lines = Tally::new(rules.ignore_case);
    collect(output, Side::Output, &mut lines)?;
    collect(answer, Side::Answer, &mut lines)?;
    let reason = lines.imbalance("lines");
    Ok(Outcome {
        mismatch: reason.map(|reason| Mismatch { reason, diff: None }),
        largest_error: None,
    })
}

fn collect(mut source: Source, side: Side, lines: &mut Tally) -> Result<(), Error> {
    let mut line = Line::default();
    loop {
        let buffered = source.ready()?;
        let (length, mut start) = (buffered.len(), 0);
        if length == 0 {
            line.finish(side, lines);
            return Ok(());
        }
        for end in memchr::memchr_iter(b'\n', buffered) {
            let text = &buffered[start..end];
            if line.is_empty() && is_tidy(text) {
                lines.add(lines.begin_within(buffered, start..end), side);
            } else {
                line.push(text, lines);
                line.finish(side, lines);
            }
            start = end + 1;
        }
        line.push(&buffered[start..], lines);
        source.advance(length);
    }
}

/// Whether a line is one short piece that is spaced as it will be hashed. Most are.
fn is_tidy(text: &[u8]) -> bool {
    let ([first, ..], [.., last]) = (text, text) else {
        return false;
    };
    // Without early exits, so that these loops are vectorised.
    let has_control = text
        .iter()
        .fold(false, |found, &byte| found | (byte < b' '));
    let pairs = text.iter().zip(&text[1..]);
    let has_gap = pairs.fold(false, |found, (&a, &b)| found | (a | b == b' '));
    text.len() <= PIECE && !has_control && !has_gap && *first != b' ' && *last != b' '
}

#[derive(Default)]
struct Line {
    /// Of the pieces before this one.
    hashed: Option<Word>,
    piece: Vec<u8>,
    owes_space: bool,
}

impl Line {
    fn is_empty(&self) -> bool {
        self.piece.is_empty()
    }

    fn push(&mut self, text: &[u8], lines: &Tally) {
        for &byte in text {
            if is_space(byte) {
                self.owes_space = !self.is_empty();
                continue;
            }
            if std::mem::take(&mut self.owes_space) {
                self.put(b' ', lines);
            }
            self.put(byte, lines);
        }
    }

    fn put(&mut self, byte: u8, lines: &Tally) {
        if self.piece.len() == PIECE {
            self.hashed = Some(self.hash(lines));
        }
        self.piece.push(byte);
    }

    fn hash(&mut self, lines: &Tally) -> Word {
        let word = match self.hashed.take() {
            Some(mut word) => {
                lines.extend(&mut word, &self.piece);
                word
            }
            None => lines.begin(&self.piece),
        };
        self.piece.clear();
        word
    }

    fn finish(&mut self, side: Side, lines: &mut Tally) {
        self.owes_space = false;
        if !self.is_empty() {
            let word = self.hash(lines);
            lines.add(word, side);
        }
    }
}
