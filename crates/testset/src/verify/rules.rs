//! The names of the findings, and which of them problem.toml may silence. A name is for ever.

use cairn_problem::{Diagnostic, Problem, nearest};

use crate::build;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// Fails the verification, with the diagnostic's fault.
    Error,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    /// Always has a name.
    pub diagnostic: Diagnostic,
}

impl Finding {
    pub(super) fn error(diagnostic: Diagnostic) -> Self {
        Self {
            severity: Severity::Error,
            diagnostic,
        }
    }

    pub(super) fn warning(diagnostic: Diagnostic) -> Self {
        Self {
            severity: Severity::Warning,
            diagnostic,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Warning,
    /// An error that rests on a guess about the problem, which its setter may overrule.
    Presumed,
    Certain,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rule {
    pub name: &'static str,
    kind: Kind,
}

macro_rules! rules {
    ($($constant:ident = $name:literal, $kind:ident;)*) => {
        $(pub(crate) const $constant: Rule = Rule { name: $name, kind: Kind::$kind };)*
        const RULES: &[Rule] = &[$($constant),*];
    };
}

rules! {
    NO_SECRET_TESTS = "no-secret-tests", Certain;
    NO_SAMPLES = "no-samples", Warning;
    EMPTY_SUBTASK = "empty-subtask", Certain;
    LOPSIDED_ANSWERS = "lopsided-answers", Warning;
    UNCHECKED_OUTPUT = "unchecked-interactor-output", Warning;
    NO_LOCK = "no-lock", Certain;
    LOCK_DRIFT = "lock-drift", Certain;
    VALIDATOR_ACCEPTS_ALL = "validator-accepts-all", Presumed;
    LENIENT_VALIDATOR = "lenient-validator", Warning;
    CHECKER_CRASHES = "checker-crashes", Certain;
    CHECKER_REJECTS_ANSWER = "checker-rejects-answer", Presumed;
    CHECKER_ACCEPTS_EMPTY = "checker-accepts-empty", Presumed;
    CHECKER_ACCEPTS_TRUNCATED = "checker-accepts-truncated", Presumed;
    CHECKER_ACCEPTS_JUNK = "checker-accepts-junk", Presumed;
    CHECKER_ACCEPTS_EXTRA = "checker-accepts-extra", Warning;
    CHECKER_IGNORES_OUTPUT = "checker-ignores-output", Warning;
    INTERACTOR_CRASHES = "interactor-crashes", Certain;
    INTERACTOR_ACCEPTS_JUNK = "interactor-accepts-junk", Presumed;
    WRONG_TRANSCRIPT = "wrong-transcript", Presumed;
    INVALID_INPUT_ACCEPTED = "invalid-input-accepted", Certain;
    RIGHT_OUTPUT_REJECTED = "right-output-rejected", Certain;
    WRONG_OUTPUT_ACCEPTED = "wrong-output-accepted", Certain;
    UNUSED_CHECK = "unused-check", Warning;
    REFERENCE_OUTVOTED = "reference-outvoted", Certain;
    UNEXPECTED_VERDICT = "unexpected-verdict", Certain;
    JUDGE_ERROR = "judge-error", Certain;
    MISSING_COMPILER = "missing-compiler", Presumed;
    UNKNOWN_LANGUAGE = "unknown-language", Warning;
    NO_GRADER = "no-grader", Presumed;
    NO_ACCEPTED_SOLUTION = "no-accepted-solution", Warning;
    THIN_MARGIN = "thin-margin", Warning;
    BARELY_TOO_SLOW = "barely-too-slow", Warning;
}

/// The errors that stop the tests from being built.
const BUILD_ERRORS: [&str; 5] = [
    "invalid-input",
    "wrong-sample-answer",
    "edited-data",
    "unrepeatable-generator",
    "ignored-seed",
];

impl Rule {
    pub(super) fn found(self, diagnostic: Diagnostic) -> Finding {
        let diagnostic = diagnostic.named(self.name);
        match self.kind {
            Kind::Warning => Finding::warning(diagnostic),
            Kind::Certain => Finding::error(diagnostic),
            Kind::Presumed => {
                let name = self.name;
                let way_out = format!(
                    "if that is right for this problem, add \"{name}\" to `allow` under [verify]"
                );
                Finding::error(diagnostic.note(way_out))
            }
        }
    }
}

fn all_rules() -> impl Iterator<Item = Rule> {
    let errors = BUILD_ERRORS.iter().map(|&name| Rule {
        name,
        kind: Kind::Certain,
    });
    let warnings = build::WARNINGS.iter().map(|&name| Rule {
        name,
        kind: Kind::Warning,
    });
    errors.chain(warnings).chain(RULES.iter().copied())
}

pub fn finding_names() -> impl Iterator<Item = &'static str> {
    all_rules().map(|rule| rule.name)
}

/// Refuses a name in `[verify] allow` that would silence nothing, or too much.
pub(super) fn check_allowed_names(problem: &Problem) -> Result<(), Diagnostic> {
    let allowable = || {
        all_rules()
            .filter(|rule| rule.kind != Kind::Certain)
            .map(|rule| rule.name)
    };
    let mut allowed = problem.allowed_warnings.iter();
    let Some((name, place)) = allowed.find(|(name, _)| !allowable().any(|known| known == name))
    else {
        return Ok(());
    };
    if finding_names().any(|known| known == name) {
        let error = Diagnostic::usage(format!("\"{name}\" cannot be silenced"));
        return Err(error
            .at(place, "this is always an error")
            .help("remove it from `allow`, and mend what it reports"));
    }
    let help = match nearest(name, allowable()) {
        Some(known) => format!("did you mean \"{known}\"?"),
        None => format!(
            "these can be silenced: {}",
            allowable().collect::<Vec<_>>().join(", ")
        ),
    };
    Err(
        Diagnostic::usage(format!("no finding is called \"{name}\""))
            .at(place, "")
            .help(help),
    )
}
