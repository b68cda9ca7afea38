//! A finished test, and how tests are named.

use std::path::PathBuf;

use crate::Digest;

pub const SAMPLE_SUITE: &str = "sample";
/// The suite of the files that lie directly in `cases/`.
pub const CASES_SUITE: &str = "cases";
/// The suite of derived edge cases; a subtask's is `SUBTASK-auto`.
pub const DERIVED_SUITE: &str = "auto";

/// An input in `data/` with its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// The path below `data/` without its extension: `sample/01`, `secret/max-01`.
    pub name: String,
    pub suite: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub input_digest: Digest,
    pub answer_digest: Digest,
    pub input_size: u64,
    /// Indices of the problem's subtasks for which the test counts.
    pub subtasks: Vec<usize>,
}

impl Test {
    pub fn is_sample(&self) -> bool {
        self.suite == SAMPLE_SUITE
    }

    /// The name without `sample/` or `secret/`.
    pub fn stem(&self) -> &str {
        stem(&self.name)
    }
}

pub(crate) fn stem(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, stem)| stem)
}

/// The number of test `index` (from 0) of `count`, padded so that the suite's names sort in order.
pub fn numbered(index: usize, count: usize) -> String {
    let width = count.to_string().len().max(2);
    format!("{:0width$}", index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_as_wide_as_their_own_suite_needs() {
        assert_eq!(numbered(0, 1), "01");
        assert_eq!(numbered(98, 99), "99");
        assert_eq!(numbered(1, 100), "002");
    }
}
