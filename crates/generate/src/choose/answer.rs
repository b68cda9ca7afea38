//! Sorts answers into kinds: words, sentinels, magnitudes and lengths.

use std::collections::{BTreeMap, BTreeSet};

use super::pool::digest;

/// An answer with more different words than this is text, and none of them is a keyword.
const MAX_WORDS: usize = 12;
const LONGEST_WORD: usize = 24;
/// Only the start of a long answer is read.
const MAX_TOKENS: usize = 20_000;

const MINUS_ONE: u32 = 1;
const ZERO: u32 = 2;
const NEGATIVE: u32 = 4;
const POSITIVE: u32 = 8;
const FRACTION: u32 = 16;
const TEXT: u32 = 32;
const FIRST_KEYWORD: u32 = 64;

/// What is remembered of an answer.
#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub digest: u64,
    pub bytes: u64,
    tokens: usize,
    /// How many tokens differ from the one before.
    changes: usize,
    /// The most significant digits of a number, without the zeros at its ends.
    pub digits: usize,
    numbers: u32,
    /// With whether the input has it too.
    words: BTreeMap<Vec<u8>, bool>,
    has_more_words: bool,
    /// The whole part of the number that is farthest from 0.
    pub farthest: Option<i128>,
}

/// Which keywords, sentinels and sorts of number an answer has, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kind(u32);

/// A kind, with the magnitude of its numbers and of its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Detail(Kind, u8, u8);

impl Answer {
    pub fn new(output: &[u8], input: &[u8]) -> Self {
        let mut answer = Self {
            digest: digest(output),
            bytes: output.len() as u64,
            ..Self::default()
        };
        let tokens = output
            .split(u8::is_ascii_whitespace)
            .filter(|it| !it.is_empty());
        let mut before = None;
        for token in tokens.take(MAX_TOKENS) {
            answer.tokens += 1;
            answer.changes += usize::from(before.replace(token).is_some_and(|it| it != token));
            if let Some((whole, sort)) = number(token) {
                answer.digits = answer.digits.max(significant_digits(token));
                answer.numbers |= sort;
                answer.farthest = answer
                    .farthest
                    .into_iter()
                    .chain([whole])
                    .max_by_key(|it| it.abs());
            } else if token.len() > LONGEST_WORD || answer.words.len() > MAX_WORDS {
                answer.has_more_words = true;
            } else if !answer.words.contains_key(token) {
                let mut start = input[..input.len().min(4096)].windows(token.len());
                answer
                    .words
                    .insert(token.to_vec(), start.any(|it| it == token));
            }
        }
        answer
    }

    pub fn only_number(&self) -> Option<i128> {
        self.farthest
            .filter(|_| self.tokens == 1 && self.numbers == POSITIVE)
    }

    /// It repeats one token, but for a count or a total at either end.
    pub fn is_monotonous(&self) -> bool {
        self.changes <= 2 && self.tokens >= 3 + 10 * self.changes
    }
}

fn significant_digits(number: &[u8]) -> usize {
    let digits = number.iter().filter(|it| it.is_ascii_digit());
    let from_first = digits.skip_while(|&&it| it == b'0').zip(1..);
    from_first
        .filter(|it| *it.0 != b'0')
        .last()
        .map_or(0, |it| it.1)
}

/// The whole part, and the sort.
fn number(token: &[u8]) -> Option<(i128, u32)> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = digits.splitn(2, |&it| it == b'.');
    let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
    if whole.is_empty() || !whole.iter().chain(fraction).all(u8::is_ascii_digit) {
        return None;
    }
    let add = |sum: i128, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    let (size, is_negative) = (whole.iter().fold(0, add), digits.len() < token.len());
    let sort = match (size, is_negative, fraction.iter().all(|&it| it == b'0')) {
        (0, _, true) => ZERO,
        (1, true, true) => MINUS_ONE,
        (_, true, _) => NEGATIVE,
        (_, false, true) => POSITIVE,
        (_, false, false) => FRACTION,
    };
    Some((if is_negative { -size } else { size }, sort))
}

/// The words that stand for a kind of answer, such as `yes` and `impossible`.
#[derive(Default)]
pub(super) struct Keywords(Vec<Vec<u8>>);

impl Keywords {
    /// `source` is the reference's, or empty if it is not known.
    pub fn of<'a>(answers: impl Iterator<Item = &'a Answer>, source: &str) -> Self {
        // For each word: in how many answers it is, and in how many of their inputs.
        let mut counts: BTreeMap<&[u8], (usize, usize)> = BTreeMap::new();
        for answer in answers.filter(|it| !it.has_more_words) {
            for (word, &is_in_input) in &answer.words {
                let count = counts.entry(word).or_default();
                *count = (count.0 + 1, count.1 + usize::from(is_in_input));
            }
        }
        let letters: BTreeSet<u8> = counts
            .keys()
            .filter(|it| it.len() == 1)
            .map(|it| it[0])
            .collect();
        let is_vocabulary = counts.len() <= MAX_WORDS;
        // Among many words, a keyword recurs, is not taken from the input, and is no short run of letters.
        // What is computed may recur too, but the reference does not spell it out.
        let is_written =
            |word| source.is_empty() || str::from_utf8(word).is_ok_and(|it| source.contains(it));
        let is_keyword = |word: &'a [u8], (uses, echoes): (usize, usize)| {
            let is_spelt = word.len() < 4 && word.iter().all(|it| letters.contains(it));
            is_vocabulary
                || (uses >= 3
                    && is_written(word)
                    && 2 * echoes < uses
                    && !is_spelt
                    && word.iter().any(|it| *it != word[0]))
        };
        let mut words: Vec<_> = counts
            .into_iter()
            .filter(|&(word, count)| is_keyword(word, count))
            .collect();
        words.sort_by_key(|(_, count)| std::cmp::Reverse(count.0));
        words.truncate(if is_vocabulary { MAX_WORDS } else { 4 });
        Self(words.into_iter().map(|(word, _)| word.to_vec()).collect())
    }

    pub fn has(&self, word: &[u8]) -> bool {
        self.0.iter().any(|it| it == word)
    }

    pub fn kind(&self, answer: &Answer) -> Kind {
        let bit = |word| {
            self.0
                .iter()
                .position(|it| it == word)
                .map_or(TEXT, |at| FIRST_KEYWORD << at)
        };
        let words = answer
            .words
            .keys()
            .map(bit)
            .chain(answer.has_more_words.then_some(TEXT));
        let mut bits = words.fold(answer.numbers, |all, bit| all | bit);
        // Among other numbers, these are numbers like any other.
        for (plain, like) in [
            (POSITIVE | FRACTION, ZERO),
            (FRACTION, POSITIVE),
            (NEGATIVE, MINUS_ONE | ZERO),
        ] {
            bits &= if bits & plain == 0 { !0 } else { !like };
        }
        Kind(bits)
    }

    pub fn detail(&self, answer: &Answer) -> Detail {
        const MAGNITUDES: [i128; 11] = [
            1,
            2,
            3,
            10,
            100,
            10_000,
            1_000_000,
            1 << 31,
            1 << 32,
            1 << 53,
            1 << 63,
        ];
        let size = answer.farthest.map_or(0, i128::abs);
        let length = match answer.farthest {
            Some(_) => answer.tokens as u64,
            None => answer.bytes,
        };
        let magnitude = MAGNITUDES.partition_point(|&it| it <= size);
        Detail(
            self.kind(answer),
            magnitude as u8,
            (length + 2).ilog(4) as u8,
        )
    }

    /// For a test's name, if the kind is one word or sentinel.
    pub fn word(&self, Kind(bits): Kind) -> Option<String> {
        match bits {
            MINUS_ONE => Some("minus-1".to_owned()),
            ZERO => Some("0".to_owned()),
            NEGATIVE => Some("negative".to_owned()),
            _ if bits.is_power_of_two() && bits >= FIRST_KEYWORD => {
                let word = self.0[(bits / FIRST_KEYWORD).ilog2() as usize].iter();
                let word: String = word
                    .filter(|it| it.is_ascii_alphanumeric())
                    .map(|&it| char::from(it.to_ascii_lowercase()))
                    .collect();
                Some(word).filter(|it| !it.is_empty())
            }
            _ => None,
        }
    }
}

impl Kind {
    /// Stands for an input that was refused.
    pub const NONE: Self = Self(u32::MAX);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(outputs: &[&str], source: &str) -> Vec<Kind> {
        let answers: Vec<_> = outputs
            .iter()
            .map(|it| Answer::new(it.as_bytes(), b"abc bca\n"))
            .collect();
        let keywords = Keywords::of(answers.iter(), source);
        answers.iter().map(|it| keywords.kind(it)).collect()
    }

    #[test]
    fn sentinels_are_kinds_and_plain_numbers_are_one() {
        let found = kinds(
            &[
                "7",
                "1000000000000000000000000000000000000000000",
                "3 0 5",
                "0",
                "-0.00",
                "-1",
                "-7",
                "NO",
                "YES\n1 2",
            ],
            "",
        );
        assert!(found[0] == found[1] && found[1] == found[2] && found[3] == found[4]);
        assert_eq!(found.iter().collect::<BTreeSet<_>>().len(), 6);
    }

    #[test]
    fn a_keyword_is_told_from_the_words_of_a_text() {
        let mut outputs = vec!["abc"; 5];
        outputs.extend(["impossible"; 3]);
        outputs.extend("a b c d e f g h i j k l ab ab ab".split(' '));
        outputs.extend(["baaa"; 6]);
        let found = kinds(&outputs, "puts(is_possible ? text : \"impossible\");");
        assert!(found[8..].iter().all(|it| *it == found[0]));
        assert_ne!(found[5], found[0]);
    }
}
