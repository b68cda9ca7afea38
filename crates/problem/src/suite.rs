//! A `[[suite]]`: a named group of generated tests.

use cairn_spec::{Fragment, Spec};
use globset::{GlobBuilder, GlobMatcher};

use crate::{Diagnostic, Place, Program, excerpt};

#[derive(Clone)]
pub struct Suite {
    pub name: String,
    pub place: Place,
    /// The problem's specification narrowed by `where`; `None` without a layout.
    pub spec: Option<Spec>,
    pub source: SuiteSource,
    pub answer: Option<AnswerFilter>,
}

/// Where a suite's inputs come from.
#[derive(Clone)]
pub enum SuiteSource {
    Drawn {
        count: usize,
        /// Each variable with its shape.
        shapes: Vec<(Fragment, Fragment)>,
    },
    Exhaustive,
    /// Every case, many to an input.
    Packed,
    /// `count` tests from each command in turn.
    Generator {
        count: usize,
        programs: Vec<Program>,
    },
}

/// A glob that answers must match. In both, any run of whitespace counts as one space.
#[derive(Clone, Debug)]
pub struct AnswerFilter {
    matcher: GlobMatcher,
    pub place: Place,
}

impl AnswerFilter {
    pub(crate) fn new(pattern: &str, place: Place) -> Result<Self, Diagnostic> {
        let matcher = glob(&on_one_line(pattern), &place)?;
        Ok(Self { matcher, place })
    }

    pub fn pattern(&self) -> &str {
        self.matcher.glob().glob()
    }

    pub fn matches(&self, answer: &[u8]) -> bool {
        let answer = on_one_line(&String::from_utf8_lossy(answer));
        self.matcher.is_match(answer)
    }

    pub(crate) fn forbid(filters: &[Self], name: &str, answer: &[u8]) -> Result<(), Diagnostic> {
        match filters.iter().find(|it| it.matches(answer)) {
            Some(filter) => Err(filter.refusal(name, answer, "this promises that it is not")),
            None => Ok(()),
        }
    }

    pub(crate) fn refusal(&self, name: &str, answer: &[u8], label: &str) -> Diagnostic {
        let message = format!(
            "{name} is invalid: the reference's answer is `{}`",
            excerpt(answer, 1).replace('\n', " ")
        );
        Diagnostic::subject(message)
            .named("invalid-input")
            .at(&self.place, label)
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A glob whose `*` matches anything, slashes too.
pub(crate) fn glob(pattern: &str, place: &Place) -> Result<GlobMatcher, Diagnostic> {
    match GlobBuilder::new(pattern).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(Diagnostic::usage("this is not a valid glob").at(place, error.kind())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_matches_whatever_its_spacing() {
        let filter = AnswerFilter::new("Yes  1 *", Place::new("f", "", 0..0)).unwrap();
        assert!(filter.matches(b"Yes\r\n1 2/3\n4\n"));
        assert!(!filter.matches(b"Yes\n12\n"));
    }
}
