//! The rules by which an output is compared.

use std::fmt;
use std::io::Read;

use crate::source::Source;
use crate::{Error, Outcome, ordered, unordered};

/// What the spacing and order of tokens mean.
///
/// A token is a run of bytes other than space, tab, LF, VT, FF and CR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The same tokens in the same order, however they are spaced.
    #[default]
    Tokens,
    /// The same tokens on each line. Blank lines count, except at the end.
    Lines,
    /// The same tokens, and the same whitespace byte for byte.
    Exact,
    /// The same tokens, each as often, in any order.
    Unordered,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Mode; 4] = [Mode::Tokens, Mode::Lines, Mode::Exact, Mode::Unordered];

    /// The mode's name in `--compare` and in problem.toml.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Tokens => "tokens",
            Mode::Lines => "lines",
            Mode::Exact => "exact",
            Mode::Unordered => "unordered",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How to compare. The default compares tokens as case-sensitive text.
///
/// With either tolerance set, a token of the answer that is a finite decimal number is compared as
/// a number, and passes if it is within either tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// What spacing and order mean.
    pub mode: Mode,
    /// Whether the items of [`Mode::Unordered`] are whole lines: the tokens of each, in order.
    /// Blank lines do not count, and no tolerance applies.
    pub by_lines: bool,
    /// Whether `A` to `Z` equal `a` to `z`.
    pub ignore_case: bool,
    /// The greatest `|output - answer|` that passes.
    pub absolute_tolerance: Option<f64>,
    /// The greatest `|output - answer|` that passes, as a multiple of `|answer|`.
    pub relative_tolerance: Option<f64>,
}

impl Comparison {
    /// Compares the bytes of `output` with those of `answer`. Neither needs buffering.
    ///
    /// # Errors
    ///
    /// Only if reading fails: a wrong output is an [`Outcome`].
    pub fn compare(&self, mut output: impl Read, mut answer: impl Read) -> Result<Outcome, Error> {
        let output = Source::new(&mut output, Error::Output);
        let answer = Source::new(&mut answer, Error::Answer);
        match self.mode {
            Mode::Unordered if self.by_lines => unordered::compare_lines(*self, output, answer),
            Mode::Unordered => unordered::compare(*self, output, answer),
            Mode::Tokens | Mode::Lines | Mode::Exact => ordered::compare(*self, output, answer),
        }
    }

    pub(crate) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }
}
