//! How firmly the tests catch the solutions that are known to be wrong.

use std::path::PathBuf;

use cairn_judge::Executable;
use cairn_problem::{Diagnostic, Expected, Submission, Test};

use crate::harness::Harness;

/// A solution that fails this many tests does not hang on one, and is run no further.
const ENOUGH: usize = 2;

pub struct WrongSolution {
    pub name: String,
    /// The first tests that it fails: none, the only one, or two of several.
    pub caught_by: Vec<String>,
    pub(crate) path: PathBuf,
    pub(crate) program: Executable,
    pub(crate) is_slow: bool,
}

impl WrongSolution {
    pub(crate) fn examine(
        harness: &Harness,
        submission: &Submission,
        program: Executable,
        tests: &[Test],
    ) -> Result<Self, Diagnostic> {
        let is_slow = submission.expected == Expected::TimeLimitExceeded;
        let mut tests: Vec<_> = tests.iter().collect();
        tests.sort_by_key(|test| test.input_size);
        if is_slow {
            tests.reverse();
        }
        let mut caught_by = Vec::new();
        for test in tests {
            if !harness.passes(&program, test, harness.time_limit())? {
                caught_by.push(test.name.clone());
            }
            if caught_by.len() == ENOUGH {
                break;
            }
        }
        Ok(Self {
            name: submission.name.clone(),
            caught_by,
            path: submission.path.clone(),
            program,
            is_slow,
        })
    }

    pub fn passes(&self) -> bool {
        self.caught_by.is_empty()
    }

    /// The one test that catches it, if there is no other.
    pub fn hangs_on(&self) -> Option<&str> {
        match &self.caught_by[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}
