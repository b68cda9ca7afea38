//! What each test is worth, for an adapter whose judge does not say.
//!
//! Judges rename and repeat tests, so the adapter knows a test by a hash of its input.

use std::collections::BTreeMap;
use std::fs;

use cairn_problem::Diagnostic;

use super::JuryProgram;
use crate::export::Exporter;

/// Stands for the worth of a sample, whose points do not count.
const SAMPLE: f64 = -1.0;

pub(crate) type Worths = BTreeMap<u64, f64>;

impl Exporter<'_> {
    /// Empty if no program gives points. A test in several subtasks has its greatest worth.
    pub(in crate::export) fn worths(&self, programs: &[JuryProgram]) -> Result<Worths, Diagnostic> {
        let mut worths = Worths::new();
        if !programs.iter().any(JuryProgram::may_give_scores) {
            return Ok(worths);
        }
        let groups = self.groups()?;
        for test in self.tests {
            let own = test.subtasks.iter().map(|&number| groups[number].worth());
            let worth = if test.is_sample() {
                Some(SAMPLE)
            } else {
                own.reduce(f64::max)
            };
            if let Some(worth) = worth {
                let input =
                    fs::read(&test.input).map_err(|it| Diagnostic::io("read", &test.input, it))?;
                let known = worths.entry(hash(&input)).or_insert(worth);
                *known = known.max(worth);
            }
        }
        Ok(worths)
    }
}

/// FNV-1a, as in adapter.c. Polygon changes line ends, so CR does not count.
fn hash(input: &[u8]) -> u64 {
    let bytes = input.iter().filter(|&&byte| byte != b'\r');
    bytes.fold(0xcbf29ce484222325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3)
    })
}
