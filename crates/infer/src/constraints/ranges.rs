//! The constant bounds of each value, length and total, and the characters of each string.

use super::guesses::Guess;
use super::rounding::{lower, upper, written};
use super::{Constraint, Evidence};
use crate::layout::{Sort, Variable};

/// With fewer tests than this, the extremes that they hold say little.
const SCANT_TESTS: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Range {
    /// Such as `a[i]`, `len(s)` or `sum(n)`.
    pub subject: String,
    pub values: Values,
    /// A wide range of it makes large inputs.
    pub is_size: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Values {
    /// The lower end and the upper. A total has no lower.
    Between(Option<End>, End),
    /// The rest of the constraint.
    Other(String),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub bound: i128,
    /// The farthest value of any test.
    pub seen: i128,
    pub is_confirmed: bool,
}

impl Variable {
    /// How a constraint speaks of one value.
    pub(super) fn element(&self) -> String {
        match self.length {
            Some(_) => format!("{}[i]", self.name),
            None => self.name.clone(),
        }
    }

    /// The words that it is always one of.
    pub(super) fn words(&self) -> Option<Vec<String>> {
        let is_word = |it: &String| !it.contains(['"', '\\']) && it.is_ascii();
        self.column.choices().filter(|words| {
            self.sort == Sort::String
                && words.iter().all(is_word)
                && words
                    .iter()
                    .any(|it| it.len() != 1 || self.length.is_some() || !self.blocks.is_empty())
        })
    }
}

pub(super) fn of_variables(
    variables: &[Variable],
    tests: usize,
    has_wide_gaps: bool,
) -> Vec<Range> {
    let (mut ranges, is_scant) = (Vec::new(), tests < SCANT_TESTS);
    for variable in variables {
        let (column, element) = (&variable.column, variable.element());
        let mut add = |subject: String, values, is_size| {
            ranges.push(Range {
                subject,
                values,
                is_size,
            })
        };
        let (shortest, longest) = column.lengths.unwrap_or((1, 1));
        match variable.sort {
            Sort::Integer => add(
                element,
                between(column.range.unwrap_or((0, 0)), is_scant),
                variable.is_size,
            ),
            Sort::Real(places) => {
                let range = column.range.unwrap_or((0, 1));
                let (is_positive, digits) = (
                    range.0 == 0 && !column.has_zero,
                    10i128.pow(18 - places as u32) - 1,
                );
                let bound = upper(range.1, is_scant).min(digits);
                let least = if is_positive {
                    "0 <".to_owned()
                } else {
                    format!(
                        "{} <=",
                        written(lower(range.0, bound, is_scant).max(-digits))
                    )
                };
                add(
                    format!("{least} {element}"),
                    Values::Other(format!("<= {}", written(bound))),
                    false,
                );
            }
            Sort::Bigint => {
                let is_signed = column.characters >> b'-' & 1 == 1;
                let subject = if is_signed {
                    format!("|{element}|")
                } else {
                    format!("{} <= {element}", column.range.map_or(1, |it| it.0.min(1)))
                };
                add(
                    subject,
                    Values::Other(format!("< 10^{}", upper(longest as i128, false))),
                    false,
                );
            }
            Sort::String | Sort::Line => match variable.words() {
                Some(words) => add(
                    variable.name.clone(),
                    Values::Other(format!("in {{\"{}\"}}", words.join("\", \""))),
                    false,
                ),
                None => {
                    add(
                        format!("len({element})"),
                        between((shortest as i128, longest as i128), is_scant),
                        true,
                    );
                    add(
                        variable.name.clone(),
                        Values::Other(characters(column.characters, is_scant, has_wide_gaps)),
                        false,
                    );
                }
            },
        }
    }
    ranges
}

fn between((least, greatest): (i128, i128), is_scant: bool) -> Values {
    let is_fixed = least == greatest && !is_scant;
    let high = if is_fixed {
        greatest
    } else {
        upper(greatest, is_scant)
    };
    let low = if is_fixed {
        least
    } else {
        lower(least, high, is_scant)
    };
    Values::Between(Some(End::new(low, least)), End::new(high, greatest))
}

impl End {
    pub fn new(bound: i128, seen: i128) -> Self {
        Self {
            bound,
            seen,
            is_confirmed: false,
        }
    }
}

/// Where many letters or digits occur, all may.
fn characters(mut seen: u128, is_scant: bool, has_wide_gaps: bool) -> String {
    let mut text = String::new();
    for (first, last, enough) in [(b'a', b'z', 16), (b'A', b'Z', 16), (b'0', b'9', 10)] {
        let mask = ((1 << (last - first + 1)) - 1) << first;
        if (seen & mask).count_ones() >= if is_scant { 5 } else { enough } {
            text += &format!("{}-{}", char::from(first), char::from(last));
            seen &= !mask;
        }
    }
    for code in (b'!'..=b'~').filter(|it| seen >> it & 1 == 1) {
        text.extend(
            b"\\]^-,["
                .contains(&code)
                .then_some('\\')
                .into_iter()
                .chain([char::from(code)]),
        );
    }
    let gap = if has_wide_gaps { " +" } else { " " };
    match seen >> b' ' & 1 == 1 {
        // Tests are read with one space between words, and none at a line's ends.
        true => format!(
            "matches \"[{0}]+({gap}[{0}]+)*\"",
            text.replace('"', "\\x22")
                .replace('&', "\\&")
                .replace('~', "\\~")
                .replace("\\,", ",")
        ),
        false => format!("in [{text}]"),
    }
}

impl Range {
    /// With `bound` in place of its upper end.
    pub fn constraint(&self, bound: Option<&Guess>) -> Constraint {
        let subject = &self.subject;
        let (low, high) = match &self.values {
            Values::Between(low, high) => (low, high),
            Values::Other(rest) => {
                return Constraint {
                    text: format!("{subject} {rest}"),
                    evidence: Evidence::Tests,
                };
            }
        };
        let (upper, is_high_confirmed) =
            match bound.and_then(|it| Some((it.bounds.as_ref()?, it.is_confirmed))) {
                Some(((_, upper), is_confirmed)) => (upper.clone(), is_confirmed),
                None => (format!("<= {}", written(high.bound)), high.is_confirmed),
            };
        let low = low.filter(|_| !upper.starts_with('='));
        let text = match low {
            Some(low) if bound.is_none() && low.bound == high.bound => {
                format!("{subject} = {}", written(low.bound))
            }
            Some(low) => format!("{} <= {subject} {upper}", written(low.bound)),
            None => format!("{subject} {upper}"),
        };
        let evidence = match (
            low.map_or(is_high_confirmed, |it| it.is_confirmed),
            is_high_confirmed,
        ) {
            (true, true) => Evidence::Validator,
            (true, false) => Evidence::LowerBound,
            (false, true) => Evidence::UpperBound,
            (false, false) => Evidence::Tests,
        };
        Constraint { text, evidence }
    }
}
