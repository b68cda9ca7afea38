//! Finds the grader that a solution is built with.

use std::path::Path;

use cairn_problem::Diagnostic;
use cairn_toolchain::Sources;

use super::{Explain, Runner, jury_reach};

impl Runner<'_> {
    /// The solution as it is, unless the problem has graders.
    pub(super) fn with_grader(
        &self,
        solution: Sources,
        path: &Path,
    ) -> Result<Sources, Diagnostic> {
        let Some(problem) = self.problem.filter(|it| !it.graders.is_empty()) else {
            return Ok(solution);
        };
        let language = solution.language();
        let Some(grader) = problem.grader(&language.id) else {
            let ids = problem.graders.keys();
            let known: Vec<_> = ids
                .filter_map(|id| Some(&*self.languages.get(id).ok()?.name))
                .collect();
            let (name, id) = (&language.name, &language.id);
            let message = format!(
                "{} is in {name}, for which the problem has no grader",
                self.name_of(path)
            );
            return Err(Diagnostic::usage(message)
                .named("no-grader")
                .note(format!("it has graders for {}", known.join(", ")))
                .help(format!(
                    "use one of those languages, or add `{id}` under [grader]"
                )));
        };
        let joined = solution.with_grader(&grader.path, &self.languages, &jury_reach(problem));
        joined
            .explain()
            .map_err(|error| error.at(&grader.place, ""))
    }
}
