//! The problem that an import is putting together, whatever it comes from.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use cairn_judge::{Pool, Progress};
use cairn_problem::{About, Diagnostic, Expected, Limits, Memory, Protocol, Scoring, file_name};

use super::cases::Cases;
use super::package_files::PackageFiles;
use crate::modules::rename_module;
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
    /// The keys of `[files]`.
    pub named_files: toml::Table,
    pub is_output_only: bool,
    /// The most runs of a solution on one test, if there may be several.
    pub passes: Option<i64>,
    /// The keys of `[grader]`.
    pub graders: toml::Table,
    /// Each one's text, by the name of its file.
    pub statements: BTreeMap<String, String>,
    /// The answers that the statement shows in place of the jury's, by the samples' indices.
    pub shown_answers: Vec<(usize, String)>,
    pub validators: Vec<JuryCommand>,
    /// Tried in turn on a validator that rejects a test with its own.
    pub other_validator_args: Vec<Vec<String>>,
    /// The keys of a comparison.
    pub comparison: toml::Table,
    pub checker: Option<JuryCommand>,
    pub interactor: Option<JuryCommand>,
    pub cases: Cases,
    pub subtasks: Vec<ImportedSubtask>,
    pub solutions: Vec<ImportedSolution>,
    /// The solutions that are set aside, by the reason.
    pub unjudged: BTreeMap<String, Vec<String>>,
    pub notes: Vec<String>,
    pub places: Unique,
}

pub(super) struct JuryCommand {
    /// From the problem's folder.
    pub path: String,
    pub args: Vec<String>,
    pub protocol: Protocol,
    /// The value of its `points` key.
    pub points: Option<String>,
}

impl JuryCommand {
    pub fn new(path: String, args: Vec<String>, protocol: Protocol) -> Self {
        Self {
            path,
            args,
            protocol,
            points: None,
        }
    }
}

#[derive(Default)]
pub(super) struct ImportedSubtask {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Indices of cases.
    pub tests: Vec<usize>,
    pub validator_args: Option<Vec<String>>,
    pub tolerance: Option<f64>,
}

pub(super) struct ImportedSolution {
    pub path: String,
    pub expectation: Expectation,
}

/// What is expected of a solution, beyond what its folder says.
#[derive(Default)]
pub(super) struct Expectation {
    pub score: Option<[f64; 2]>,
    /// The verdicts allowed on subtasks, by their indices.
    pub verdicts: Vec<(usize, Vec<String>)>,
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
            named_files: toml::Table::new(),
            is_output_only: false,
            passes: None,
            graders: toml::Table::new(),
            statements: BTreeMap::new(),
            shown_answers: Vec::new(),
            other_validator_args: Vec::new(),
            validators: Vec::new(),
            comparison: toml::Table::new(),
            checker: None,
            interactor: None,
            cases: Cases::default(),
            subtasks: Vec::new(),
            solutions: Vec::new(),
            unjudged: BTreeMap::new(),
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

    /// One note for several things of a kind.
    pub fn note_each(&mut self, what: &str, names: &[String]) {
        const SHOWN: usize = 6;
        let listed = names[..names.len().min(SHOWN)].join(", ");
        match names.len() {
            0 => {}
            count if count <= SHOWN => self.note(format!("{what}: {listed}")),
            count => self.note(format!("{what}: {listed} and {} more", count - SHOWN)),
        }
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
            let bytes = String::from_utf8(bytes).map(|text| self.files.fill_constants(text));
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

    /// Copies a grader, and the files that go with it, for the language that its name shows.
    /// `module` is the name by which it imports the solution.
    pub fn add_grader(
        &mut self,
        name: &str,
        beside: &[&str],
        module: &str,
    ) -> Result<(), Diagnostic> {
        let language = match split_extension(name).1 {
            ".c" => "c",
            ".cpp" | ".cc" | ".cxx" => "cpp",
            ".java" => "java",
            ".py" => "python",
            ".rs" => "rust",
            _ => {
                self.note(format!(
                    "{name} is left out: a grader may be in C, C++, Java, Python or Rust"
                ));
                return Ok(());
            }
        };
        for other in beside {
            self.copy(other, &format!("grader/{language}/{}", file_name(other)))?;
        }
        let place = format!("grader/{language}/{}", portable(&file_name(name)));
        let text = self.files.fill_constants(self.files.text(name)?);
        // task-maker has a name of its own for a solution in Rust.
        let module = if text.contains("mod source;") {
            "source"
        } else {
            module
        };
        self.write(&place, rename_module(name, &text, module, "solution"))?;
        self.graders.insert(language.to_owned(), place.into());
        Ok(())
    }

    /// `expected` is an error, that says why, for a solution that no folder describes.
    pub fn add_solution(
        &mut self,
        name: &str,
        expected: Result<Expected, String>,
        expectation: Expectation,
    ) -> Result<(), Diagnostic> {
        let expected = match self.files.text(name) {
            Ok(text) if name.ends_with(".py") && is_python_2(&text) => {
                Err("it is in Python 2".to_owned())
            }
            _ => expected,
        };
        let outputs = self
            .files
            .below(name)
            .filter_map(|file| Some((file, self.cases.output_name(file)?)));
        let outputs: Vec<_> = outputs.collect();
        match expected {
            Ok(expected) if self.is_output_only && !outputs.is_empty() => {
                let stem = format!(
                    "submissions/{}/{}",
                    expected.folder(),
                    portable(&file_name(name))
                );
                let path = self.places.take(&stem, "");
                for (file, own_name) in outputs {
                    self.copy(file, &format!("{path}/{own_name}"))?;
                }
                self.solutions.push(ImportedSolution { path, expectation });
            }
            Ok(expected) => {
                let path =
                    self.copy_program(name, &format!("submissions/{}", expected.folder()))?;
                self.solutions.push(ImportedSolution { path, expectation });
            }
            Err(why) => {
                let path = self.copy_program(name, UNJUDGED)?;
                self.unjudged.entry(why).or_default().push(path);
            }
        }
        Ok(())
    }
}

/// By its first line, or by what Python 3 lacks.
fn is_python_2(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    if first.starts_with("#!") && first.contains(['2', '3']) {
        return first.contains("python2") || first.contains("pypy2");
    }
    let prints = |line: &str| {
        let printed = line
            .trim_start()
            .strip_prefix("print ")
            .map(str::trim_start);
        printed.is_some_and(|it| {
            it.starts_with(|first: char| first.is_alphanumeric() || "\"'".contains(first))
        })
    };
    let calls = |name| {
        text.contains(&format!("{name}(")) && !text.replace(' ', "").contains(&format!("{name}="))
    };
    (text.lines().any(prints) && !text.contains("print(")) || calls("raw_input") || calls("xrange")
}
