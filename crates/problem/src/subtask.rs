//! A `[[subtask]]`: a scored part of the problem, and which tests belong to it.

use std::time::Duration;

use cairn_spec::{Fragment, Input, Spec};
use globset::GlobMatcher;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::test::stem;
use crate::{AnswerFilter, Diagnostic, Place};

/// The score of a problem without subtasks.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// The problem's specification narrowed by `where`; `None` without `where`.
    pub spec: Option<Spec>,
    /// `where`, as written.
    pub constraints: Vec<Fragment>,
    /// If there are any, its tests' answers match one.
    pub answer: Vec<AnswerFilter>,
    pub never_answer: Vec<AnswerFilter>,
    /// Absolute and relative, in place of the problem's.
    pub tolerance: Option<f64>,
    /// In place of the problem's time limit.
    pub time: Option<Duration>,
    /// The outside validators must accept its tests with these in place of their own arguments.
    pub validator_args: Option<Vec<String>>,
    pub place: Place,
    pub(crate) names: Vec<GlobMatcher>,
}

/// How the scores of a subtask's tests become its own. The default is min.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The worst test decides.
    #[default]
    Min,
    /// The tests share the points equally.
    Sum,
}

impl Subtask {
    /// Whether an input meets `where`. A problem without a layout has no parsed inputs.
    pub fn admits_input(&self, input: Option<&Input>) -> bool {
        let both = self.spec.as_ref().zip(input);
        both.is_none_or(|(spec, input)| spec.check(input).is_ok())
    }

    pub fn restricts_answers(&self) -> bool {
        !self.answer.is_empty() || !self.never_answer.is_empty()
    }

    /// Fails if the answer keeps the input called `name` out of the subtask.
    pub fn check_answer(&self, name: &str, answer: &[u8]) -> Result<(), Diagnostic> {
        match self.answer.first() {
            Some(first) if !self.answer.iter().any(|it| it.matches(answer)) => {
                Err(first.refusal(name, answer, "this promises another"))
            }
            _ => AnswerFilter::forbid(&self.never_answer, name, answer),
        }
    }

    /// Whether `tests` was given.
    pub fn picks_by_name(&self) -> bool {
        !self.names.is_empty()
    }

    /// Whether a test's name matches `tests`.
    pub fn admits_name(&self, name: &str) -> bool {
        let short = if name.starts_with("secret/") {
            stem(name)
        } else {
            name
        };
        let matches = |glob: &GlobMatcher| glob.is_match(name) || glob.is_match(short);
        self.names.is_empty() || self.names.iter().any(matches)
    }
}
