//! Joins a solution that holds only functions to the grader that calls them.

use std::fs;
use std::path::Path;

use crate::imports::Syntax;
use crate::sources::read_clean;
use crate::{Error, Languages, Reach, Sources};

/// The module that a grader imports, in a language that has modules.
const SOLUTION_STEM: &str = "solution";

impl Sources {
    /// The grader at `path` will be built with these sources, and be what starts.
    pub fn with_grader(
        mut self,
        path: &Path,
        languages: &Languages,
        reach: &Reach,
    ) -> Result<Self, Error> {
        let mut grader = Self::in_language(path, languages, Some(&self.language.id), reach)?;
        if self.language.imports == Some(Syntax::C) {
            // The solution may need a header that the grader itself does not.
            let folder = path.parent().unwrap_or(path);
            let entries = fs::read_dir(folder).map_err(|error| Error::unreadable(folder, error))?;
            for file in entries.flatten().map(|entry| entry.path()) {
                let is_header = file
                    .extension()
                    .is_some_and(|it| it == "h" || it == "hh" || it == "hpp");
                if let (true, Some(name)) = (is_header && file.is_file(), file.file_name()) {
                    grader
                        .files
                        .insert(grader.main.with_file_name(name), read_clean(&file)?);
                }
            }
        }
        self.grader = Some(Box::new(grader));
        Ok(self)
    }

    /// Moves the solution's files beside the grader's, which win where both have a name.
    pub(crate) fn join_grader(&mut self) {
        let Some(mut grader) = self.grader.take() else {
            return;
        };
        let folder = grader.main.with_file_name("");
        let mut solution = folder.join(&self.main);
        if !self.language.compiles_all_sources() {
            let extension = grader.main.extension().unwrap_or_default();
            solution = folder.join(SOLUTION_STEM).with_extension(extension);
        }
        // It may have found a stub of that name beside itself.
        grader.files.remove(&solution);
        let place = |file: &Path| match file == self.main {
            true => solution.clone(),
            false => folder.join(file),
        };
        let mut units: Vec<_> = self.units.iter().map(|unit| place(unit)).collect();
        units.retain(|unit| *unit != grader.main);
        units.push(grader.main.clone());
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.map(|(file, bytes)| (place(&file), bytes)).collect();
        self.files.extend(grader.files);
        (self.units, self.main, self.graded) = (units, grader.main, Some(solution));
    }

    /// What `{main}` is when compiling. An interpreter only checks that file's syntax, and it is
    /// the solution's that is in doubt.
    pub(crate) fn compiled_main(&self) -> &Path {
        let is_interpreted = self.language.run.placeholders().any(|name| name == "main");
        match &self.graded {
            Some(solution) if is_interpreted => solution,
            _ => &self.main,
        }
    }
}
