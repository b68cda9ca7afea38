//! Bringing `data/` up to date on behalf of a command.

use cairn_judge::Progress;
use cairn_problem::{Diagnostic, LOCK_FILE, Problem};
use cairn_testset::build::{self, Built, Options};

use super::App;
use crate::render;

impl App<'_> {
    /// The problem's tests, for a command that needs them. Says so if they had to change.
    pub fn build(&self, problem: &Problem) -> Result<Built, Diagnostic> {
        let built = self.build_with(problem, Options::default())?;
        self.warn_of(problem, &built.warnings);
        if built.had_lock && !built.drift.is_empty() {
            let files = render::count(built.drift.len(), "file");
            self.note(&format!(
                "{}updated {files} in data/, and {LOCK_FILE}",
                self.prefix(problem)
            ));
        }
        Ok(built)
    }

    /// Shows a progress bar, and leaves the warnings to the caller.
    pub fn build_with(&self, problem: &Problem, options: Options) -> Result<Built, Diagnostic> {
        let pool = self.pool()?;
        build::build(
            problem,
            pool,
            options,
            &self.console.bar(self.prefix(problem)),
        )
    }

    /// A progress bar that says which problem of the contest it is for.
    pub fn progress_of(&self, problem: &Problem) -> impl Progress {
        self.console.bar(self.prefix(problem))
    }

    /// Prints the warnings that the problem does not silence.
    pub fn warn_of(&self, problem: &Problem, warnings: &[Diagnostic]) {
        for warning in warnings.iter().filter(|warning| !problem.allows(warning)) {
            let mut warning = warning.clone();
            warning.message.insert_str(0, &self.prefix(problem));
            self.warn(&warning);
        }
    }

    /// Tells the problems of a contest apart in what is printed while they run.
    pub(super) fn prefix(&self, problem: &Problem) -> String {
        if self.all() {
            format!("{}: ", problem.slug())
        } else {
            String::new()
        }
    }
}
