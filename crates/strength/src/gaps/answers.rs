//! How answers are spread, token by token, and the kinds that they come in.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use cairn_checker::text::excerpt;

/// The tokens of a line from this place on are counted together.
const LAST_COLUMN: usize = 3;
/// A column with more different words holds free text, and not one of a few verdicts.
pub(super) const MAX_WORDS: usize = 6;
/// No more different values are counted in a column.
const MAX_VALUES: usize = 1000;
/// Free text would make every answer new.
const MAX_FEATURES: u32 = 61;
const SHOWN_VALUES: usize = 6;
const TOKEN_WIDTH: usize = 24;

/// What sets one token apart from another, as far as a solution's mistakes go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Class {
    Word(String),
    Negative,
    Zero,
    Positive,
    /// At least 2 to this power in magnitude.
    Beyond(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Kind {
    pub column: usize,
    pub class: Class,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Negative => f.write_str("negative"),
            Self::Zero => f.write_str("zero"),
            Self::Positive => f.write_str("positive"),
            Self::Beyond(bits) => write!(f, "beyond {bits} bits"),
        }
    }
}

/// Each token with its column, which is its place in its line.
fn tokens(answer: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    answer.split(|&byte| byte == b'\n').flat_map(|line| {
        let tokens = line
            .split(u8::is_ascii_whitespace)
            .filter(|it| !it.is_empty());
        tokens
            .enumerate()
            .map(|(place, it)| (place.min(LAST_COLUMN), it))
    })
}

fn number(token: &[u8]) -> Option<f64> {
    // A long run of digits is a string of them.
    let is_numeric = token.len() <= 40 && token.last()?.is_ascii_digit();
    is_numeric.then(|| str::from_utf8(token).ok()?.parse().ok())?
}

pub(super) fn kinds(answer: &[u8]) -> BTreeSet<Kind> {
    let mut kinds = BTreeSet::new();
    let mut words = [0; LAST_COLUMN + 1];
    for (column, token) in tokens(answer) {
        let mut add = |class| kinds.insert(Kind { column, class });
        let Some(value) = number(token) else {
            if words[column] <= MAX_WORDS {
                words[column] += usize::from(add(Class::Word(excerpt(token, TOKEN_WIDTH))));
            }
            continue;
        };
        add(match value {
            0.0 => Class::Zero,
            ..0.0 => Class::Negative,
            _ => Class::Positive,
        });
        for bits in [31, 32, 53] {
            if value.abs() >= (1_u64 << bits) as f64 {
                add(Class::Beyond(bits));
            }
        }
    }
    kinds
}

/// Numbers that stand for what an answer is like: its kinds, its length, and the magnitudes of the
/// tokens that it starts with.
pub(crate) fn answer_features(answer: &[u8]) -> Vec<u32> {
    const READ: usize = 4 << 10;
    let start = &answer[..answer.len().min(READ)];
    let of = |feature: &dyn Fn(&mut DefaultHasher)| {
        let mut hasher = DefaultHasher::new();
        feature(&mut hasher);
        // The greatest number stands for a total.
        hasher.finish() as u32 >> 1
    };
    let mut features = BTreeSet::new();
    for kind in kinds(start) {
        features.insert(of(&|hasher| kind.hash(hasher)) % MAX_FEATURES);
    }
    for (place, (_, token)) in tokens(start).take(2).enumerate() {
        let bits = number(token).map(|it| (it.abs() as u64).checked_ilog2());
        let magnitude = bits.map(|it| it.map(|bits| if bits < 4 { bits } else { 3 + bits / 4 }));
        features.insert(MAX_FEATURES + of(&|hasher| (place, magnitude).hash(hasher)) / 2);
    }
    let length = tokens(start).count().checked_ilog2();
    features.insert(MAX_FEATURES + of(&|hasher| length.hash(hasher)) / 2);
    features.into_iter().collect()
}

#[derive(Default)]
pub struct Spread {
    pub columns: Vec<Column>,
}

/// The tokens that stand at one place in the lines of all answers.
#[derive(Default)]
pub struct Column {
    pub place: usize,
    pub total: usize,
    counts: BTreeMap<Vec<u8>, usize>,
    /// The least and the greatest number, with their spelling.
    extremes: Option<[(f64, Vec<u8>); 2]>,
}

impl Spread {
    pub(super) fn add(&mut self, answer: &[u8]) {
        for (place, token) in tokens(answer) {
            if place == self.columns.len() {
                self.columns.push(Column {
                    place,
                    ..Column::default()
                });
            }
            self.columns[place].add(token);
        }
    }
}

impl Column {
    fn add(&mut self, token: &[u8]) {
        self.total += 1;
        let key = &token[..token.len().min(4 * TOKEN_WIDTH)];
        if let Some(count) = self.counts.get_mut(key) {
            *count += 1;
        } else if self.counts.len() < MAX_VALUES {
            self.counts.insert(key.to_vec(), 1);
        }
        if let Some(value) = number(token) {
            let spelt = || (value, token.to_vec());
            let [least, greatest] = self.extremes.get_or_insert_with(|| [spelt(), spelt()]);
            if value < least.0 {
                *least = spelt();
            } else if value > greatest.0 {
                *greatest = spelt();
            }
        }
    }

    pub fn label(&self) -> String {
        label(self.place)
    }

    /// How many different tokens there are, and whether counting stopped there.
    pub fn distinct(&self) -> (usize, bool) {
        (self.counts.len(), self.counts.len() == MAX_VALUES)
    }

    /// The commonest tokens, with their counts.
    pub fn commonest(&self) -> Vec<(String, usize)> {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let shown = counts.into_iter().take(SHOWN_VALUES);
        shown
            .map(|(token, count)| (excerpt(token, TOKEN_WIDTH), *count))
            .collect()
    }

    /// The least and the greatest of the tokens that are numbers.
    pub fn range(&self) -> Option<[String; 2]> {
        let extremes = self.extremes.as_ref()?.each_ref();
        Some(extremes.map(|(_, token)| excerpt(token, TOKEN_WIDTH)))
    }
}

pub(super) fn label(column: usize) -> String {
    match column {
        LAST_COLUMN => "later tokens".to_owned(),
        _ => format!("token {}", column + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_counted_by_their_place_in_the_line() {
        let mut spread = Spread::default();
        spread.add(b"Yes 3\nNo\n");
        spread.add(b"Yes -7 1 1 1\n");
        let commonest = [("Yes".to_owned(), 2), ("No".to_owned(), 1)];
        assert_eq!(spread.columns[0].commonest(), commonest);
        assert_eq!(spread.columns[0].range(), None);
        assert_eq!(spread.columns[1].range().unwrap(), ["-7", "3"]);
        assert_eq!(spread.columns[3].total, 2);
    }

    #[test]
    fn numbers_are_told_apart_by_sign_and_width_and_nan_is_a_word() {
        let classes = |answer| -> Vec<_> {
            kinds(answer)
                .iter()
                .map(|it| it.class.to_string())
                .collect()
        };
        assert_eq!(classes(b"2147483647\n0.00"), ["zero", "positive"]);
        assert_eq!(classes(b"-2147483649"), ["negative", "beyond 31 bits"]);
        assert_eq!(classes(b"nan"), ["nan"]);
    }
}
