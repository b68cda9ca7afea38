//! Compares tokens in any order, in bounded memory.

mod lines;
mod sketch;
mod sorter;
mod tally;

use std::ops::Range;

use crate::number::{self, Gauge, LONGEST_NUMBER};
use crate::scan::{Tokens, is_space};
use crate::source::Source;
use crate::{Comparison, Deviation, Error, Mismatch, Outcome};
pub(crate) use lines::compare_lines;
use sorter::Sorter;
use tally::{Side, Tally};

pub(crate) fn compare(
    rules: Comparison,
    mut output: Source,
    mut answer: Source,
) -> Result<Outcome, Error> {
    // Under a tolerance, two equal numbers may each be needed as the partner of another.
    if !rules.has_tolerance() {
        skip_identical_start(&mut output, &mut answer)?;
    }
    let mut words = Tally::new(rules.ignore_case);
    let got = collect(&rules, output, Side::Output, &mut words)?;
    let expected = collect(&rules, answer, Side::Answer, &mut words)?;

    let mut gauge = Gauge::new(&rules);
    let reason = match words.imbalance("tokens") {
        None => pair_numbers(got, expected, &mut gauge).map_err(Error::Scratch)?,
        imbalance => imbalance,
    };
    Ok(Outcome {
        mismatch: reason.map(|reason| Mismatch { reason, diff: None }),
        largest_error: gauge.largest_error(),
    })
}

/// Stops at the first difference, or at the first token of some length.
fn skip_identical_start(output: &mut Source, answer: &mut Source) -> Result<(), Error> {
    const LONG: usize = 4096;
    while output.skip(is_space)?.is_some() && answer.skip(is_space)?.is_some() {
        let token = output.token(LONG)?;
        let length = token.len();
        if length == LONG || token != answer.token(LONG)? {
            break;
        }
        output.advance(length);
        answer.advance(length);
        output.skip_identical_tokens(answer);
    }
    Ok(())
}

/// Adds a file's words to the tally, and returns its numbers.
fn collect(
    rules: &Comparison,
    mut source: Source,
    side: Side,
    words: &mut Tally,
) -> Result<Sorter, Error> {
    let mut numbers = Sorter::default();
    let has_tolerance = rules.has_tolerance();
    let mut add = |text: &[u8], token: Range<usize>, words: &mut Tally| {
        match has_tolerance.then(|| number::parse(&text[token.clone()])) {
            Some(Some(number)) => numbers.push(number).map_err(Error::Scratch)?,
            _ => words.add(words.begin_within(text, token), side),
        }
        Ok(())
    };
    loop {
        let buffered = source.ahead();
        let mut done = 0;
        for token in Tokens::new(buffered).take_while(|token| token.len() <= LONGEST_NUMBER) {
            done = token.end;
            add(buffered, token, words)?;
        }
        source.advance(done);

        if source.skip(is_space)?.is_none() {
            return Ok(numbers);
        }
        let token = source.token(LONGEST_NUMBER + 1)?;
        if token.len() > LONGEST_NUMBER {
            add_giant(&mut source, side, words)?;
        } else {
            let length = token.len();
            add(token, 0..length, words)?;
            source.advance(length);
        }
    }
}

/// Hashes a token in pieces of one size, so that its hash does not depend on how it was read.
fn add_giant(source: &mut Source, side: Side, words: &mut Tally) -> Result<(), Error> {
    let mut word = words.begin(source.token(LONGEST_NUMBER)?);
    source.advance(LONGEST_NUMBER);
    loop {
        let piece = source.token(LONGEST_NUMBER)?;
        let length = piece.len();
        if length == 0 {
            words.add(word, side);
            return Ok(());
        }
        words.extend(&mut word, piece);
        source.advance(length);
    }
}

/// Pairs the numbers in ascending order. If any pairing fits the tolerance, that one does.
fn pair_numbers(
    got: Sorter,
    expected: Sorter,
    gauge: &mut Gauge,
) -> std::io::Result<Option<String>> {
    if got.count() != expected.count() {
        let (expected, got) = (expected.count(), got.count());
        let noun = if expected == 1 { "number" } else { "numbers" };
        return Ok(Some(format!("expected {expected} {noun}, got {got}")));
    }
    let (mut output, mut answer) = (got.finish()?, expected.finish()?);
    let mut place = 0_u64;
    while let (Some(got), Some(expected)) = (output.next()?, answer.next()?) {
        place += 1;
        if !gauge.accepts(got, expected) {
            return Ok(Some(format!(
                "number {place} in ascending order: expected {}, got {}; {}",
                number::written(expected),
                number::written(got),
                gauge.explain(Deviation { got, expected })
            )));
        }
    }
    Ok(None)
}
