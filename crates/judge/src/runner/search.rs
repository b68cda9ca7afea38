//! Builds programs for a search: with a fork server, and with counters.

use std::path::Path;

use cairn_problem::Diagnostic;
use cairn_toolchain::{Executable, Extras, SourceLine};

use super::{Explain, Runner};

impl Runner<'_> {
    /// Every program that it builds, the jury's too, is then run by forking a started copy. That is
    /// several times as fast on small inputs. What is reported or saved must rest on an ordinary
    /// run, by [`Executable::spawned`] or by another runner.
    #[must_use]
    pub fn served(self) -> Self {
        Self {
            builder: self.builder.serving(),
            ..self
        }
    }

    /// Builds a solution, or another text of its main file, so that its runs give counters. `None`
    /// if its language has none, or it does not compile.
    pub fn with_counters(
        &self,
        path: &Path,
        text: Option<&str>,
    ) -> Result<Option<Executable>, Diagnostic> {
        let mut sources = self.solution_sources(path)?;
        if !sources.language().has_counters() {
            return Ok(None);
        }
        if let Some(text) = text {
            sources = sources.with_main_text(text);
        }
        let extras = Extras {
            has_counters: true,
            ..Extras::default()
        };
        Ok(self
            .builder
            .build(&self.name_of(path), sources, &extras)
            .explain()?
            .ok())
    }

    /// Where the sites of a program's counters are in its main file.
    pub fn source_lines(
        &self,
        program: &Executable,
        sites: &[u32],
    ) -> Option<Vec<Option<SourceLine>>> {
        self.builder.source_lines(program, sites)
    }
}
