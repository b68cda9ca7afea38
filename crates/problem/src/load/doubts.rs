//! Decides whether a constraint that was probably meant otherwise is a warning or an error.

use super::Loader;
use crate::{Diagnostic, Lock};

pub const MISREAD_CONSTRAINT: &str = "misread-constraint";
pub const AMBIGUOUS_CONSTRAINT: &str = "ambiguous-constraint";

impl Loader<'_> {
    /// The warnings. A mistake is an error, unless the tests of a lock of generator 1 were made with it.
    pub(super) fn settle_doubts(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut warnings = Vec::new();
        for doubt in &self.doubts {
            let diagnostic = self.fragments.explain(doubt.error.clone());
            warnings.push(match doubt.is_mistake {
                false => diagnostic.named(AMBIGUOUS_CONSTRAINT),
                true if Lock::read(self.root)?.is_some_and(|lock| lock.generator == 1) => diagnostic
                    .named(MISREAD_CONSTRAINT)
                    .note("this reading stays, because problem.lock records tests that were made with it"),
                true => return Err(diagnostic.named(MISREAD_CONSTRAINT)),
            });
        }
        Ok(warnings)
    }
}
