//! What the formats share in exporting graders, attachments and submitted outputs.

use std::path::PathBuf;

use cairn_judge::{Outputs, jury_reach};
use cairn_problem::{Diagnostic, Expected, Test, file_name, list};

use super::program_files::ProgramFiles;
use super::{Export, Exporter};
use crate::names::{Unique, is_header, portable, split_extension};

/// The refusal of a kind of task that a format lacks.
pub(super) fn unsupported(format: &str, what: &str, others: &str) -> Diagnostic {
    Diagnostic::usage(format!("{format} has no {what}"))
        .named("unsupported-task")
        .help(format!("export as {others}"))
}

impl Exporter<'_> {
    /// Each grader with all its files side by side, which is how judges build it.
    pub(super) fn graders(&self) -> Result<Vec<ProgramFiles>, Diagnostic> {
        let mut graders = Vec::new();
        for (language, program) in &self.problem.graders {
            let mut grader = ProgramFiles::gather(
                &program.path,
                self.runner.languages(),
                &jury_reach(self.problem),
            )?;
            grader.language = language.clone();
            let files = std::mem::take(&mut grader.files).into_iter();
            // What a grader imports under this name is the solution, and any file of it a stub.
            let own = files.map(|(name, text)| (file_name(name), text));
            grader.files = own
                .filter(|(name, _)| split_extension(name).0 != "solution" || is_header(name))
                .collect();
            grader.main = file_name(&grader.main);
            if grader.is_c_family() {
                for path in list(program.path.parent().unwrap_or(&program.path))? {
                    if is_header(&file_name(&path)) {
                        let text =
                            std::fs::read(&path).map_err(|it| Diagnostic::io("read", &path, it))?;
                        grader.files.insert(file_name(&path), text);
                    }
                }
            }
            graders.push(grader);
        }
        Ok(graders)
    }

    /// Judges keep attachments in one folder. Returns their names in the package.
    pub(super) fn add_attachments(
        &self,
        folder: &str,
        export: &mut Export,
    ) -> Result<Vec<String>, Diagnostic> {
        let (mut places, mut added) = (Unique::default(), Vec::new());
        let mut paths: Vec<PathBuf> = self.problem.attachments()?;
        paths.sort_by_key(|path| path.components().count());
        for path in paths {
            let own = portable(&file_name(&path));
            let (stem, extension) = split_extension(&own);
            let place = loop {
                let place = places.take(&format!("{folder}/{stem}"), extension);
                if !export.package.has(&place) {
                    break place;
                }
            };
            let name = path
                .strip_prefix(&self.problem.root)
                .unwrap_or(&path)
                .display()
                .to_string();
            if name != format!("attachments/{}", file_name(&place)) {
                export.lose(format!("{name} is called {}", file_name(&place)));
            }
            export.package.add_file(place.clone(), &path)?;
            added.push(place);
        }
        Ok(added)
    }

    /// Adds each submission that is outputs as a folder below `folder`, with a file of each name
    /// that `names` gives for a test. Returns whether an accepted one was among them.
    pub(super) fn add_outputs(
        &self,
        folder: &str,
        names: impl Fn(usize, &Test) -> Vec<String>,
        export: &mut Export,
    ) -> Result<bool, Diagnostic> {
        let (mut places, mut has_accepted) = (Unique::default(), false);
        for submission in self
            .problem
            .submissions()?
            .iter()
            .filter(|it| it.is_outputs)
        {
            let outputs = Outputs::open(&submission.path)?;
            let own = portable(split_extension(&file_name(&submission.path)).0);
            let place = places.take(
                &format!("{folder}/{}/{own}", submission.expected.folder()),
                "",
            );
            for (index, test) in self.tests.iter().enumerate() {
                if let Ok(output) = outputs.output(test, self.problem.limits.output.bytes()) {
                    for name in names(index, test) {
                        export
                            .package
                            .add(format!("{place}/{name}"), output.clone());
                    }
                }
            }
            if submission.score.is_some() || !submission.subtasks.is_empty() {
                export.lose(format!("the expected score of {}", submission.name));
            }
            has_accepted |= submission.expected == Expected::Accepted;
        }
        Ok(has_accepted)
    }
}
