//! What a comparison found.

use std::{fmt, io};

use crate::diff::Diff;
use crate::{Deviation, Position};

/// The result of a comparison that could be carried out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Why the output is wrong, if it is.
    pub mismatch: Option<Mismatch>,
    /// Of the numbers compared, the one that used most of its tolerance. `None` if none differed.
    pub largest_error: Option<Deviation>,
}

impl Outcome {
    /// Whether the output is right.
    pub fn is_accepted(&self) -> bool {
        self.mismatch.is_none()
    }
}

/// The first difference. It displays as one short line of printable text.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub(crate) reason: String,
    pub(crate) diff: Option<Box<Diff>>,
}

impl Mismatch {
    /// Where in the output it is. `None` when order does not count.
    pub fn position(&self) -> Option<Position> {
        self.diff.as_ref().map(|diff| diff.output.position)
    }

    /// A few lines round the difference: `-` starts the answer's and `+` the output's.
    /// Empty when order does not count.
    pub fn diff(&self) -> String {
        self.diff.as_deref().map(Diff::render).unwrap_or_default()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        f.write_str(&self.reason)
    }
}

/// Why a comparison could not be carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading the contestant's output failed.
    #[error("cannot read the output: {0}")]
    Output(io::Error),
    /// Reading the jury's answer failed.
    #[error("cannot read the answer: {0}")]
    Answer(io::Error),
    /// The temporary file in which very many unordered numbers are sorted failed.
    #[error("cannot sort the numbers in a temporary file: {0}")]
    Scratch(io::Error),
}
