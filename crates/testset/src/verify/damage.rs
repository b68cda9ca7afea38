//! Changes a right output as a wrong solution might: it keeps its form, and its values are plausible.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use cairn_problem::Digest;

/// A line of up to so many tokens is a record, whose fields are like those above and below it.
const RECORD_LENGTH: usize = 3;
/// Tokens tried in one place of one answer.
const TRIES: usize = 4;
/// Reals closer than this, absolutely or relatively, may be within a tolerance.
const MIN_GAP: f64 = 0.1;

/// An output as lines of tokens.
pub type Lines = Vec<Vec<String>>;

/// What is done, and where. A checker that looks there rejects some such change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Damage {
    AnotherAnswer,
    /// An item of a list is dropped, and the count before it mended.
    OneFewer,
    AnotherValue(Place),
    /// In a list of distinct values.
    Repeat(Line),
    /// In a permutation, where no other value is to be had.
    Swap(Line),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: Line,
    is_number: bool,
    token: Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    First,
    Second,
    Inner,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    First,
    Inner,
    Last,
}

pub fn lines(text: &str) -> Lines {
    let tokens = |line: &str| line.split_ascii_whitespace().map(str::to_owned).collect();
    text.lines().map(tokens).collect()
}

pub fn text(lines: &Lines) -> String {
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

fn number(token: &str) -> Option<f64> {
    // A long run of digits is rather a string of them.
    let is_plain = token
        .trim_start_matches('-')
        .starts_with(|it: char| it.is_ascii_digit());
    let is_string =
        !token.contains('.') && (token.len() > 19 || (token.len() > 1 && token.starts_with('0')));
    token
        .parse()
        .ok()
        .filter(|it: &f64| is_plain && !is_string && it.is_finite())
}

/// The positions of an answer's tokens, by place.
pub fn places(answer: &Lines) -> BTreeMap<Place, Vec<(usize, usize)>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (row, tokens) in answer.iter().enumerate() {
        for (column, text) in tokens.iter().enumerate() {
            let line = match row {
                0 => Line::First,
                1 => Line::Second,
                _ if row + 1 == answer.len() => Line::Last,
                _ => Line::Inner,
            };
            let token = match column {
                0 => Token::First,
                _ if column + 1 == tokens.len() => Token::Last,
                _ => Token::Inner,
            };
            let is_number = number(text).is_some();
            places
                .entry(Place {
                    line,
                    is_number,
                    token,
                })
                .or_default()
                .push((row, column));
        }
    }
    places
}

/// Damaged forms of one answer. `words` has the words that any answer holds in each place.
pub fn of(answer: &Lines, words: &BTreeMap<Place, BTreeSet<String>>) -> Vec<(Damage, Lines)> {
    let mut dice = Dice(Digest::of(text(answer).as_bytes()));
    let mut damaged = Vec::new();
    for (place, positions) in places(answer) {
        for _ in 0..TRIES {
            let at = positions[dice.below(positions.len())];
            let peers = peers(answer, at);
            let get = |(row, column): (usize, usize)| answer[row][column].as_str();
            let with = |changes: &[((usize, usize), &str)]| {
                let mut changed = answer.clone();
                for ((row, column), token) in changes {
                    changed[*row][*column] = (*token).to_owned();
                }
                changed
            };
            let values: BTreeSet<_> = peers.iter().map(|it| get(*it)).collect();
            let are_distinct = values.len() == peers.len() && peers.len() > RECORD_LENGTH;
            let peer = peers[dice.below(peers.len())];
            let other = match place.is_number {
                true => another_number(get(at), &values, are_distinct, &mut dice),
                false => another_word(get(at), words.get(&place), &mut dice),
            };
            let is_sorted = peers.is_sorted_by_key(|it| number(get(*it)))
                || peers.iter().rev().is_sorted_by_key(|it| number(get(*it)));
            if are_distinct && peer != at {
                damaged.push((Damage::Repeat(place.line), with(&[(at, get(peer))])));
                if other.is_none() && !is_sorted {
                    damaged.push((
                        Damage::Swap(place.line),
                        with(&[(at, get(peer)), (peer, get(at))]),
                    ));
                }
            }
            damaged.extend(other.map(|other| (Damage::AnotherValue(place), with(&[(at, &other)]))));
        }
    }
    damaged
        .extend((0..TRIES).filter_map(|_| Some((Damage::OneFewer, one_fewer(answer, &mut dice)?))));
    damaged.retain(|(_, changed)| changed != answer);
    damaged.sort();
    damaged.dedup();
    damaged
}

/// The tokens that are of a kind with this one, itself included: its column, or else its line.
fn peers(answer: &Lines, (row, column): (usize, usize)) -> Vec<(usize, usize)> {
    let length = answer[row].len();
    // The first line is mostly a count or a cost.
    let rows = (usize::from(row > 0)..answer.len()).filter(|&it| answer[it].len() == length);
    let mut peers: Vec<_> = rows.map(|row| (row, column)).collect();
    if length > RECORD_LENGTH || peers.len() == 1 || row == 0 {
        peers = (0..length).map(|column| (row, column)).collect();
    }
    let is_number = |(row, column): &(usize, usize)| number(&answer[*row][*column]).is_some();
    peers.retain(|it| is_number(it) == is_number(&(row, column)));
    peers
}

/// A value within the range of its peers, or for a lone one, between it and 1.
fn another_number(
    token: &str,
    peers: &BTreeSet<&str>,
    are_distinct: bool,
    dice: &mut Dice,
) -> Option<String> {
    if let Ok(own) = token.parse::<i64>() {
        let values: BTreeSet<i64> = peers.iter().filter_map(|it| it.parse().ok()).collect();
        let (least, most) = match (*values.first()?, *values.last()?) {
            (least, most) if least < most => (least, most),
            _ if own > 0 => (1, own),
            _ => (own, own.max(-1)),
        };
        let width = usize::try_from(most.abs_diff(least)).ok()?.checked_add(1)?;
        let draws: Vec<_> = (0..16)
            .map(|_| least.wrapping_add(dice.below(width) as i64))
            .collect();
        let fresh = draws.iter().find(|it| !values.contains(it));
        // Where values repeat anyway, one of the others will do.
        let repeats = !are_distinct && peers.len() > 1 && values.len() < RECORD_LENGTH + 1;
        let other = draws.iter().find(|it| repeats && **it != own);
        return fresh.or(other).map(i64::to_string);
    }
    let own = number(token)?;
    let places = token.split_once('.').map_or(0, |(_, digits)| digits.len());
    let is_far = |other: &f64| (other - own).abs() >= MIN_GAP * own.abs().max(1.0);
    let halfway = peers
        .iter()
        .filter_map(|it| Some((number(it)? + own) / 2.0));
    let others: Vec<_> = halfway.chain([own / 2.0]).filter(is_far).collect();
    let other = others.get(dice.below(others.len().max(1)))?;
    Some(format!("{other:.places$}"))
}

/// A word that other answers have there, such as NO for YES, or else one letter changed.
fn another_word(token: &str, seen: Option<&BTreeSet<String>>, dice: &mut Dice) -> Option<String> {
    const MAX_KEYWORDS: usize = 6;
    let others: Vec<_> = seen?
        .iter()
        .filter(|it| !it.eq_ignore_ascii_case(token))
        .collect();
    if others.is_empty() {
        return None;
    }
    if others.len() < MAX_KEYWORDS {
        return Some(others[dice.below(others.len())].clone());
    }
    let mut letters: Vec<char> = token.chars().collect();
    let (at, from) = (dice.below(letters.len()), dice.below(letters.len()));
    let mut candidates = letters[from..].iter().chain(&letters);
    letters[at] = *candidates.find(|it| !it.eq_ignore_ascii_case(&letters[at]))?;
    Some(letters.into_iter().collect())
}

/// Finds a count of the lines below it, of the tokens on the next line, or of the rest of its own.
fn one_fewer(answer: &Lines, dice: &mut Dice) -> Option<Lines> {
    answer.iter().enumerate().take(2).find_map(|(row, tokens)| {
        let count = tokens
            .first()?
            .parse::<usize>()
            .ok()
            .filter(|it| *it >= 2)?;
        let (mut changed, item) = (answer.clone(), dice.below(count));
        changed[row][0] = (count - 1).to_string();
        if answer.len() - row - 1 == count {
            changed.remove(row + 1 + item);
        } else if tokens.len() == 1 && answer.get(row + 1)?.len() == count {
            changed[row + 1].remove(item);
        } else if tokens.len() == count + 1 {
            changed[row].remove(1 + item);
        } else {
            return None;
        }
        Some(changed)
    })
}

/// Choices that depend on the answer alone, so that a finding repeats.
struct Dice(Digest);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = Digest::of(self.0.as_bytes());
        let [bytes, ..] = self.0.as_bytes().as_chunks().0 else {
            return 0;
        };
        (u64::from_le_bytes(*bytes) % bound as u64) as usize
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::First => "line 1",
            Self::Second => "line 2",
            Self::Inner => "a line after the second",
            Self::Last => "the last line",
        })
    }
}

/// Completes "it always accepts ...".
impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnotherAnswer => f.write_str("the answer to another test"),
            Self::OneFewer => f.write_str("one item fewer, with the count mended"),
            Self::Repeat(line) => write!(f, "a value repeated on {line}"),
            Self::Swap(line) => write!(f, "two values swapped on {line}"),
            Self::AnotherValue(Place {
                line,
                is_number,
                token,
            }) => {
                let kind = if *is_number { "number" } else { "word" };
                let position = match token {
                    Token::First => "at the start of",
                    Token::Inner => "in the middle of",
                    Token::Last => "at the end of",
                };
                write!(f, "another {kind} {position} {line}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn damaged(answer: &str, is_wanted: impl Fn(Damage) -> bool) -> BTreeSet<String> {
        let all = of(&lines(answer), &BTreeMap::new()).into_iter();
        all.filter(|(damage, _)| is_wanted(*damage))
            .map(|(_, it)| text(&it))
            .collect()
    }

    #[test]
    fn a_count_is_mended_when_an_item_goes() {
        for (answer, expected) in [
            ("2\n7 7\n", "1\n7\n"),
            ("YES\n2\n1 2\n1 2\n", "YES\n1\n1 2\n"),
            ("2 5 5\n", "1 5\n"),
        ] {
            assert_eq!(
                damaged(answer, |it| it == Damage::OneFewer),
                BTreeSet::from([expected.to_owned()])
            );
        }
    }

    #[test]
    fn another_value_is_in_range_and_new() {
        let changed = damaged(
            "4\n10 20 30 40\n",
            |it| matches!(it, Damage::AnotherValue(at) if at.line == Line::Second),
        );
        assert!(changed.len() >= 3);
        for output in changed {
            let values: BTreeSet<u32> = lines(&output)[1]
                .iter()
                .map(|it| it.parse().unwrap())
                .collect();
            assert!(
                values.len() == 4 && values.iter().all(|it| (10..=40).contains(it)),
                "{output}"
            );
        }
    }

    #[test]
    fn a_permutation_is_swapped_and_a_sorted_list_is_not() {
        let is_swap = |it| matches!(it, Damage::Swap(_));
        assert!(!damaged("3 1 4 2 5\n", is_swap).is_empty());
        assert!(damaged("1 2 3 4 5\n", is_swap).is_empty());
    }
}
