//! A problem: all that problem.toml declares, and where its files are.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cairn_checker::{Comparison, Mode};
use cairn_os::Memory;
use cairn_spec::{Constants, Fragment, InputError, Spec, SpecError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::Document;
use crate::files::{file_name, list, walk_files};
use crate::fragments::Fragments;
use crate::load;
use crate::program::Scope;
use crate::submission::Declared;
use crate::{
    AnswerFilter, CONTEST_FILE, Case, Diagnostic, Digest, Limits, Place, Program, Subtask, Suite,
    Task,
};

pub const PROBLEM_FILE: &str = "problem.toml";

#[derive(Clone)]
pub struct Problem {
    /// The absolute folder of problem.toml.
    pub root: PathBuf,
    /// Whether problem.toml exists. If not, nothing is cached in the folder.
    pub is_written: bool,
    pub name: String,
    pub seed: u64,
    pub about: About,
    pub limits: Limits,
    pub constants: Constants,
    /// `None` without a layout.
    pub spec: Option<Spec>,
    /// These two as written.
    pub layout: Option<String>,
    pub constraints: Vec<Fragment>,
    /// Warnings about constraints that may have been meant otherwise.
    pub doubts: Vec<Diagnostic>,
    /// An input is invalid if the reference's answer matches one of these.
    pub never_answer: Vec<AnswerFilter>,
    /// Makes a drawn input keep a promise that the constraints cannot state.
    pub repair: Option<Program>,
    pub validators: Vec<Program>,
    pub checker: Checker,
    pub task: Task,
    /// By language id. If there are any, a solution holds only functions.
    pub graders: BTreeMap<String, Program>,
    /// The values that only the interactor reads; `None` if `[input] hidden` is absent.
    pub hidden: Option<Vec<(String, Place)>>,
    /// `None` only if every test is in `cases/`.
    pub reference: Option<Program>,
    /// Those in problem.toml, then those in `cases/sample/`.
    pub samples: Vec<Case>,
    pub suites: Vec<Suite>,
    pub auto_count: usize,
    pub auto_bytes: Memory,
    pub subtasks: Vec<Subtask>,
    /// The `[languages]` table, for the toolchain to check.
    pub languages: toml::Table,
    /// The warnings that `[verify] allow` silences.
    pub allowed_warnings: Vec<(String, Place)>,
    /// Of the text of problem.toml.
    pub digest: Digest,
    pub(crate) declared: Vec<(PathBuf, Declared)>,
    pub(crate) fragments: Fragments,
}

/// Credit, which exported packages carry.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct About {
    /// Who made the problem.
    pub author: Option<String>,
    /// The contest that it first appeared in.
    pub source: Option<String>,
    /// That contest's web address.
    pub source_url: Option<String>,
    /// Such as "cc by-sa".
    pub license: Option<String>,
}

/// What decides whether an output is right.
#[derive(Clone, Debug)]
pub enum Checker {
    Compare(Comparison),
    Program(Program),
}

impl Checker {
    /// Whether blanks at the end of an answer's line may be meant.
    pub(crate) fn minds_spaces(&self) -> bool {
        matches!(self, Self::Compare(comparison) if comparison.mode == Mode::Exact)
    }
}

impl Problem {
    /// Reads and checks the problem.toml in `dir`.
    pub fn load(dir: &Path) -> Result<Self, Diagnostic> {
        load::load(dir)
    }

    /// A problem with every default, for a folder that has no problem.toml.
    pub fn unwritten(dir: &Path) -> Result<Self, Diagnostic> {
        let document = Document::new(PROBLEM_FILE, "name = 'unnamed'\n[input]");
        Ok(Self {
            is_written: false,
            ..load::from_document(&load::absolute(dir)?, &document)?
        })
    }

    /// The same problem with another description, whose errors are blamed on `origin`. It derives no tests.
    pub fn described(
        &self,
        origin: &str,
        layout: &str,
        constraints: &[String],
    ) -> Result<Self, Diagnostic> {
        let mut fragments = self.fragments.clone();
        let written = fragments.add_plain(origin, layout);
        let add = |text: &String| fragments.add_plain("--where", text);
        let constraints: Vec<Fragment> = constraints.iter().map(add).collect();
        let spec = Spec::parse(&written, &constraints, &self.constants);
        let spec = spec.map_err(|error| fragments.explain(error))?;
        if let Some(mistake) = spec
            .doubts(&constraints)
            .into_iter()
            .find(|it| it.is_mistake)
        {
            return Err(fragments.explain(mistake.error));
        }
        Ok(Self {
            spec: Some(spec),
            layout: Some(layout.to_owned()),
            constraints,
            fragments,
            auto_count: 0,
            ..self.clone()
        })
    }

    /// A generator as the flag `origin` names it, from the current folder.
    pub fn generator(&self, origin: &str, command: &str) -> Result<Program, Diagnostic> {
        let kept = ["seed", "index"].map(|name| (name.to_owned(), format!("{{{name}}}")));
        let constants = self
            .constants
            .iter()
            .map(|(name, value)| (name.to_owned(), value.to_string()));
        let scope = Scope {
            root: &load::absolute(Path::new("."))?,
            placeholders: kept.into_iter().chain(constants).collect(),
        };
        Program::parse(
            command,
            Place::new(origin, command, 0..command.len()),
            &scope,
        )
    }

    /// The input's description, for work that cannot do without.
    pub fn spec(&self) -> Result<&Spec, Diagnostic> {
        self.spec.as_ref().ok_or_else(|| {
            Diagnostic::usage("this needs a description of the input, and the problem has none")
                .help("add `layout` and `constraints` under [input]; `cairn infer` works them out from the tests")
        })
    }

    /// The reference solution, for work that cannot do without.
    pub fn reference(&self) -> Result<&Program, Diagnostic> {
        self.reference.as_ref().ok_or_else(no_reference)
    }

    /// Points an error of the input language at problem.toml.
    pub fn explain(&self, error: SpecError) -> Diagnostic {
        self.fragments.explain(error)
    }

    /// The input's description with the constraints of `--where` added.
    pub fn narrow(&self, extra: &[String]) -> Result<Spec, Diagnostic> {
        let mut fragments = self.fragments.clone();
        let add = |text: &String| fragments.add_plain("--where", text);
        let extra: Vec<Fragment> = extra.iter().map(add).collect();
        let narrowed = self.spec()?.narrow(&extra);
        let narrowed = narrowed.map_err(|error| fragments.explain(error))?;
        match narrowed
            .doubts(&extra)
            .into_iter()
            .find(|doubt| doubt.is_mistake)
        {
            Some(mistake) => Err(fragments.explain(mistake.error)),
            None => Ok(narrowed),
        }
    }

    /// Shows where an input is invalid, and the constraint that it breaks.
    pub fn explain_input(&self, name: &str, text: &[u8], error: &InputError) -> Diagnostic {
        let place = Place::in_input(name, text, error.offset, (error.line, error.column));
        let invalid = Diagnostic::subject(format!("{name} is invalid: {}", error.message));
        let invalid = invalid.named("invalid-input").at(&place, "");
        let broken = error.constraint.as_ref();
        match broken.and_then(|span| self.fragments.place(span)) {
            Some(constraint) => invalid.at(&constraint, "the constraint that it breaks"),
            None => invalid,
        }
    }

    /// Fails if the reference's answer to the input called `name` is one that `never_answer` rules out.
    pub fn check_answer(&self, name: &str, answer: &[u8]) -> Result<(), Diagnostic> {
        AnswerFilter::forbid(&self.never_answer, name, answer)
    }

    /// Whether `[verify] allow` silences a warning.
    pub fn allows(&self, warning: &Diagnostic) -> bool {
        let mut allowed = self.allowed_warnings.iter();
        allowed.any(|(name, _)| Some(name.as_str()) == warning.name)
    }

    /// The name of the problem's folder.
    pub fn slug(&self) -> String {
        file_name(&self.root)
    }

    pub fn data_dir(&self) -> PathBuf {
        self.root.join("data")
    }

    pub fn cases_dir(&self) -> PathBuf {
        self.root.join("cases")
    }

    pub fn attachments_dir(&self) -> PathBuf {
        self.root.join("attachments")
    }

    /// The files for contestants.
    pub fn attachments(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        walk_files(&self.attachments_dir())
    }

    /// The nearest folder with a contest.toml, from the problem's own upwards.
    pub fn contest_root(&self) -> Option<&Path> {
        let mut folders = self.root.ancestors();
        folders.find(|folder| folder.join(CONTEST_FILE).is_file())
    }

    /// The grader for solutions in a language. PyPy runs Python's, unless it has its own.
    pub fn grader(&self, language: &str) -> Option<&Program> {
        let shared = if language == "pypy" {
            "python"
        } else {
            language
        };
        self.graders.get(language).or(self.graders.get(shared))
    }

    /// Each language to which problem.toml gives a `time_factor`.
    pub fn time_factors(&self) -> impl Iterator<Item = (&str, f64)> {
        self.languages.iter().filter_map(|(id, language)| {
            let factor = language.get("time_factor")?;
            let whole = factor.as_integer().map(|it| it as f64);
            Some((id.as_str(), factor.as_float().or(whole)?))
        })
    }

    pub fn statement_path(&self) -> Option<PathBuf> {
        self.file_in_any_case("statement.md")
    }

    pub fn editorial_path(&self) -> Option<PathBuf> {
        self.file_in_any_case("editorial.md")
    }

    fn file_in_any_case(&self, name: &str) -> Option<PathBuf> {
        let mut files = list(&self.root).ok()?.into_iter();
        files.rfind(|file| file_name(file).eq_ignore_ascii_case(name))
    }

    /// The cache, which is made on demand and hides itself from git.
    pub fn cache_dir(&self) -> Result<PathBuf, Diagnostic> {
        let cache = self.root.join(".cairn");
        let ignore = cache.join(".gitignore");
        if !fs::metadata(&ignore).is_ok_and(|file| file.len() > 0) {
            let made = fs::create_dir_all(&cache).and_then(|()| fs::write(&ignore, "*\n"));
            made.map_err(|error| Diagnostic::io("create", &cache, error))?;
        }
        Ok(cache)
    }
}

pub(crate) fn no_reference() -> Diagnostic {
    Diagnostic::usage("problem.toml has no `reference`").help(
        "name the solution that writes the answers, before the first [table]: \
         reference = \"submissions/accepted/solution.cpp\"",
    )
}
