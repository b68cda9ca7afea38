//! What a build warns of. These are kept in its record, so that a cached build warns too.

use cairn_problem::{AMBIGUOUS_CONSTRAINT, Diagnostic, MISREAD_CONSTRAINT, Problem};
use serde::{Deserialize, Serialize};

use super::failures::WAYS_OUT;
use super::maker::Refusal;

const DUPLICATE_INPUT: &str = "duplicate-input";
const TOO_FEW_INPUTS: &str = "too-few-inputs";
const DROPPED_EDGE_CASES: &str = "dropped-edge-cases";
const REFERENCE_FAILS: &str = "reference-fails";

/// The names of a build's warnings.
pub const WARNINGS: [&str; 6] = [
    MISREAD_CONSTRAINT,
    AMBIGUOUS_CONSTRAINT,
    DUPLICATE_INPUT,
    TOO_FEW_INPUTS,
    DROPPED_EDGE_CASES,
    REFERENCE_FAILS,
];

#[derive(Clone, Serialize, Deserialize)]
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
    /// On a candidate that did not become a test.
    ReferenceFails { message: String, notes: Vec<String> },
}

impl Warning {
    pub fn of_refusals(refusals: &[Refusal]) -> Option<Self> {
        let (_, first) = refusals.first()?;
        Some(Self::DroppedEdgeCases {
            count: refusals.len(),
            first_reason: [std::slice::from_ref(&first.message), &first.notes]
                .concat()
                .join(": "),
        })
    }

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
                    .help("`cairn gen --upgrade` derives others in their place")
            }
            Self::ReferenceFails { message, notes } => {
                let warning = Diagnostic::subject(message)
                    .named(REFERENCE_FAILS)
                    .help(WAYS_OUT);
                notes.iter().fold(warning, Diagnostic::note)
            }
        }
    }
}
