//! The problem that an import is putting together, whatever it comes from.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use cairn_judge::{Pool, Progress};
use cairn_problem::{About, Diagnostic, Expected, Limits, Memory, Protocol, Scoring, file_name};

use super::cases::Cases;
use super::package_files::PackageFiles;
use crate::names::{Unique, portable, split_extension};

/// Solutions that `cairn judge` could do nothing with.
pub(super) const UNJUDGED: &str = "unjudged";

pub(super) struct Importer<'a> {
    pub files: &'a PackageFiles,
    pub pool: &'a Pool,
    pub progress: &'a dyn Progress,
    pub root: PathBuf,
    pub format: &'static str,
    pub name: String,
    pub about: About,
    /// `None` if the package leaves it to be derived, as `time_multiplier` times the slowest run.
    pub time: Option<Duration>,
    pub time_multiplier: f64,
    pub memory: Memory,
    pub output: Memory,
    pub constants: toml::Table,
    /// Each `{{name}}` in the package's programs, and the text that replaces it.
    pub placeholders: Vec<(String, String)>,
    pub validators: Vec<JuryCommand>,
    /// The keys of a comparison.
    pub comparison: toml::Table,
    pub checker: Option<JuryCommand>,
    pub interactor: Option<JuryCommand>,
    pub cases: Cases,
    pub subtasks: Vec<ImportedSubtask>,
    pub solutions: Vec<ImportedSolution>,
    pub notes: Vec<String>,
    places: Unique,
}

pub(super) struct JuryCommand {
    /// From the problem's folder.
    pub path: String,
    pub args: Vec<String>,
    pub protocol: Protocol,
}

pub(super) struct ImportedSubtask {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Indices of cases.
    pub tests: Vec<usize>,
}

pub(super) struct ImportedSolution {
    pub path: String,
    pub score: Option<[f64; 2]>,
}

impl<'a> Importer<'a> {
    pub fn new(
        files: &'a PackageFiles,
        root: PathBuf,
        pool: &'a Pool,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            files,
            pool,
            progress,
            root,
            format: "",
            name: String::new(),
            about: About::default(),
            time: None,
            time_multiplier: 1.0,
            memory: Limits::default().memory,
            output: Limits::default().output,
            constants: toml::Table::new(),
            placeholders: Vec::new(),
            validators: Vec::new(),
            comparison: toml::Table::new(),
            checker: None,
            interactor: None,
            cases: Cases::default(),
            subtasks: Vec::new(),
            solutions: Vec::new(),
            notes: Vec::new(),
            places: Unique::default(),
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        let text = text.into().replace(char::is_control, "?");
        if !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    /// The path for a file of the problem, whose folder is made.
    pub fn make_room(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.root.join(name);
        let folder = path.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, error))?;
        Ok(path)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let path = self.make_room(name)?;
        let written = fs::write(&path, &bytes).and_then(|()| match bytes.as_ref() {
            [b'#', b'!', ..] => cairn_os::make_executable(&path),
            _ => Ok(()),
        });
        written.map_err(|error| Diagnostic::io("write", &path, error))
    }

    pub fn fill_placeholders(&self, mut text: String) -> String {
        for (placeholder, value) in &self.placeholders {
            text = text.replace(placeholder, value);
        }
        text
    }

    /// Copies a file or a folder of the package to `place`.
    pub fn copy(&self, name: &str, place: &str) -> Result<(), Diagnostic> {
        let files = self.files.program_files(name);
        if files.is_empty() {
            return self.files.path(name).map(drop);
        }
        for file in files {
            let path = self.files.path(&file)?;
            let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
            let bytes = String::from_utf8(bytes).map(|text| self.fill_placeholders(text));
            let bytes = bytes.map_or_else(|error| error.into_bytes(), String::into_bytes);
            // To Kattis a capital C means C++.
            let place = match format!("{place}{}", &file[name.len()..]) {
                place if place.ends_with(".C") => split_extension(&place).0.to_owned() + ".cpp",
                place => place,
            };
            self.write(&place, bytes)?;
        }
        Ok(())
    }

    /// Copies a program into `folder`, under its own name if that is free, and returns its path.
    pub fn copy_program(&mut self, name: &str, folder: &str) -> Result<String, Diagnostic> {
        let own_name = portable(&file_name(name));
        let (stem, extension) = match split_extension(&own_name) {
            (stem, ".C") => (stem, ".cpp"),
            _ if !self.files.has(name) => (&*own_name.replace('.', "_"), ""),
            parts => parts,
        };
        let place = self.places.take(&format!("{folder}/{stem}"), extension);
        self.copy(name, &place)?;
        Ok(place)
    }

    /// `expected` is an error, that says why, for a solution that no folder describes.
    pub fn add_solution(
        &mut self,
        name: &str,
        expected: Result<Expected, String>,
        score: Option<[f64; 2]>,
    ) -> Result<(), Diagnostic> {
        match expected {
            Ok(expected) => {
                let path =
                    self.copy_program(name, &format!("submissions/{}", expected.folder()))?;
                self.solutions.push(ImportedSolution { path, score });
            }
            Err(why) => {
                let path = self.copy_program(name, UNJUDGED)?;
                self.note(format!("skipped {path}: {why}"));
            }
        }
        Ok(())
    }
}
