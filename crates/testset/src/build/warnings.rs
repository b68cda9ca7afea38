//! What a build warns of. These are kept in its record, so that a cached build warns too.

use cairn_problem::{AMBIGUOUS_CONSTRAINT, Diagnostic, MISREAD_CONSTRAINT, Problem};
use serde::{Deserialize, Serialize};

const DUPLICATE_INPUT: &str = "duplicate-input";
const TOO_FEW_INPUTS: &str = "too-few-inputs";
const DROPPED_EDGE_CASES: &str = "dropped-edge-cases";

/// The names of a build's warnings.
pub const WARNINGS: [&str; 5] = [
    MISREAD_CONSTRAINT,
    AMBIGUOUS_CONSTRAINT,
    DUPLICATE_INPUT,
    TOO_FEW_INPUTS,
    DROPPED_EDGE_CASES,
];

#[derive(Serialize, Deserialize)]
pub(super) enum Warning {
    /// Tests of one suite that repeat earlier ones, as (earlier, later).
    Duplicates {
        suite: String,
        pairs: Vec<(String, String)>,
    },
    TooFewInputs {
        suite: String,
        wanted: usize,
        found: usize,
    },
    /// Derived inputs that could not be built, or that an outside validator refused.
    DroppedEdgeCases { count: usize, first_reason: String },
}

impl Warning {
    pub fn warning(&self, problem: &Problem) -> Diagnostic {
        let at_suite = |name: &str, warning: Diagnostic| match problem
            .suites
            .iter()
            .find(|suite| suite.name == name)
        {
            Some(suite) => warning.at(&suite.place, ""),
            None => warning,
        };
        match self {
            Self::Duplicates { suite, pairs } => {
                let first = pairs
                    .iter()
                    .take(1)
                    .map(|(a, b)| format!("{b} has the same input as {a}"));
                let mut warning = Diagnostic::subject(first.collect::<String>());
                if pairs.len() > 1 {
                    warning = warning.note(format!(
                        "{} tests of \"{suite}\" repeat others",
                        pairs.len()
                    ));
                }
                at_suite(suite, warning.named(DUPLICATE_INPUT))
            }
            Self::TooFewInputs {
                suite,
                wanted,
                found,
            } => {
                let message = format!(
                    "suite \"{suite}\" has only {found} of its {wanted} tests: every other draw was a repeat"
                );
                let help = "lower its `count`, widen its `where`, or list all its inputs with `exhaustive = true`";
                at_suite(
                    suite,
                    Diagnostic::subject(message)
                        .named(TOO_FEW_INPUTS)
                        .help(help),
                )
            }
            Self::DroppedEdgeCases {
                count,
                first_reason,
            } => {
                let message = format!("{count} of the derived edge cases had to be left out");
                Diagnostic::subject(message)
                    .named(DROPPED_EDGE_CASES)
                    .note(first_reason)
                    .help("state in `constraints` what rules them out, so that others are derived in their place")
            }
        }
    }
}
