//! Turns a problem into another judge's package.
//!
//! What the target cannot express is an error if the package would be of no use without it, and
//! otherwise a line in [`Export::losses`].

mod cms;
mod groups;
pub(crate) mod jury;
mod kattis;
mod polygon;
mod solutions;
mod source;

use std::collections::BTreeMap;
use std::path::Path;

use cairn_problem::{Diagnostic, Expected, Limits, Memory, Problem, Test};
use cairn_toolchain::{Languages, Reach};

use crate::archive::Package;
use cairn_statement::Statement;
pub use kattis::domjudge_problem_list;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Kattis,
    Kattis2025,
    Domjudge,
    Polygon,
    Cms,
}

/// All that a package is made from.
pub struct Job<'a> {
    pub problem: &'a Problem,
    pub tests: &'a [Test],
    /// With its samples.
    pub statement: &'a Statement,
    /// The problem's label, if a whole contest is exported.
    pub label: Option<&'a str>,
    pub languages: &'a Languages,
    /// Where the jury's programs find what they include.
    pub reach: &'a Reach,
    pub workshop: &'a dyn Workshop,
}

/// What an export needs of the judge, since this crate runs no programs of the problem's.
pub trait Workshop {
    /// Runs the `build` script of a folder, and returns the file `run` that it makes.
    fn build(&self, folder: &Path) -> Result<Vec<u8>, Diagnostic>;
    /// The scores of those among the named solutions that can be judged here.
    fn scores(&self, solutions: &[&str]) -> Result<BTreeMap<String, f64>, Diagnostic>;
}

#[derive(Default)]
pub struct Export {
    pub package: Package,
    /// What the package lacks or does differently, a sentence each.
    pub losses: Vec<String>,
}

impl Format {
    pub fn export(self, job: &Job) -> Result<Export, Diagnostic> {
        if job.tests.iter().all(Test::is_sample) {
            return Err(Diagnostic::usage("the problem has no secret tests")
                .help("add a [[suite]] to problem.toml, or files to cases/"));
        }
        let mut export = Export::default();
        match self {
            Self::Kattis | Self::Kattis2025 | Self::Domjudge => {
                kattis::export(job, self, &mut export)?;
            }
            Self::Polygon => polygon::export(job, &mut export)?,
            Self::Cms => cms::export(job, &mut export)?,
        }
        if !job.problem.languages.is_empty() {
            export.lose("[languages]: the judge compiles with its own settings");
        }
        if job.problem.editorial_path().is_some() {
            export.lose("editorial.md is left out");
        }
        Ok(export)
    }
}

impl Export {
    fn lose(&mut self, what: impl Into<String>) {
        self.losses.push(what.into());
    }

    /// One line for several things that are lost for one reason.
    fn lose_each(&mut self, reason: &str, names: &[String]) {
        if !names.is_empty() {
            self.lose(format!("{reason}: {}", names.join(", ")));
        }
    }

    fn whole_mib(&mut self, limit: &str, size: Memory) -> u64 {
        let mib = size.bytes().div_ceil(1 << 20);
        if Memory::from_mib(mib) != size {
            self.lose(format!("the {limit} limit is rounded up to {mib} MiB"));
        }
        mib
    }

    fn add_images(&mut self, job: &Job, folder: &str) {
        for image in job.statement.images() {
            let name = format!("{folder}/{}", image.name);
            self.package.add(name, image.bytes.clone());
        }
        self.losses.extend(job.statement.tex_losses());
    }

    /// For the formats that have no place for credit or an output limit.
    fn lose_credit_and_output_limit(&mut self, problem: &Problem) {
        let about = &problem.about;
        let credit = [&about.author, &about.source, &about.source_url];
        if credit
            .into_iter()
            .chain([&about.license])
            .any(Option::is_some)
        {
            self.lose("[about]: the format has no place for it");
        }
        if problem.limits.output != Limits::default().output {
            self.lose("the output limit: the judge applies its own");
        }
    }

    /// For the formats in which a problem without subtasks passes or fails.
    fn lose_partial_scores(&mut self, problem: &Problem) -> Result<(), Diagnostic> {
        let mut expectations = problem.submissions()?.into_iter().map(|it| it.expected);
        if problem.subtasks.is_empty() && expectations.any(|it| it == Expected::PartiallyAccepted) {
            self.lose("partial scores: without a [[subtask]] they count as wrong answers");
        }
        Ok(())
    }
}

/// The problem's id in packages. It comes from the title, which every checkout has in common.
pub fn short_name(problem: &Problem) -> String {
    let is_foreign = |letter: char| letter.is_alphabetic() && !letter.is_ascii();
    let title = Some(problem.name.clone()).filter(|title| !title.contains(is_foreign));
    let plain = |name: String| name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
    let mut names = title.into_iter().chain([problem.slug()]).map(plain);
    let name = names.find(|name| !name.is_empty());
    name.map_or("problem".to_owned(), |name| name.to_lowercase())
}

/// `value` as a YAML file. Keys keep the order of their fields.
fn yaml(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    let written = serde_saphyr::to_string(value);
    written.map_err(|error| Diagnostic::judge(format!("cannot write YAML: {error}")))
}

/// A number that is written without a fraction when it has none.
#[derive(Clone, Copy)]
struct Amount(f64);

impl serde::Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}
