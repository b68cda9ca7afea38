//! Turns a problem into another judge's package.
//!
//! What the target cannot express is an error if the package would be of no use without it, and
//! otherwise a line in [`Export::losses`].

mod cms;
mod groups;
pub(crate) mod jury;
mod kattis;
mod kinds;
mod polygon;
mod program_files;
mod solutions;

use cairn_judge::{Progress, Runner};
use cairn_problem::{Diagnostic, Expected, Limits, Memory, Problem, Subtask, Test};
use cairn_statement::{Statement, editorials};
use serde_json::Value;

use crate::archive::Package;
use crate::languages;
pub use cms::cms_contest;
pub use kattis::domjudge_problem_list;

const LOST_TOLERANCES: &str = "subtasks' own tolerances, for which the problem's is used";
const LOST_VALIDATOR_ARGS: &str = "subtasks' own validator_args";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The legacy Kattis/ICPC problem package
    Kattis,
    /// The Kattis/ICPC problem package, version 2025-09
    #[value(name = "kattis-2025")]
    Kattis2025,
    /// A DOMjudge problem archive
    Domjudge,
    /// A full Polygon package
    Polygon,
    /// A CMS task in the italy_yaml layout
    Cms,
}

/// All that a package is made from.
pub struct Exporter<'a> {
    pub problem: &'a Problem,
    pub tests: &'a [Test],
    /// With their samples; the main language first.
    pub statements: &'a [Statement],
    /// The problem's label, if a whole contest is exported.
    pub label: Option<&'a str>,
    pub runner: &'a Runner<'a>,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Export {
    pub package: Package,
    /// What the package lacks or does differently, a sentence each.
    pub losses: Vec<String>,
    /// Faults of the problem that the package carries along.
    pub warnings: Vec<Diagnostic>,
}

impl Format {
    pub fn export(self, exporter: &Exporter) -> Result<Export, Diagnostic> {
        if exporter.tests.iter().all(Test::is_sample) {
            return Err(Diagnostic::usage("the problem has no secret tests")
                .help("add a [[suite]] to problem.toml, or files to cases/"));
        }
        let mut export = Export::default();
        // Also for the formats that have no subtasks, since an empty one is a fault of the problem.
        exporter.groups()?;
        match self {
            Self::Kattis | Self::Kattis2025 | Self::Domjudge => {
                kattis::export(exporter, self, &mut export)?;
            }
            Self::Polygon => polygon::export(exporter, &mut export)?,
            Self::Cms => cms::export(exporter, &mut export)?,
        }
        if !exporter.problem.languages.is_empty() {
            export.lose("[languages]: the judge compiles with its own settings");
        }
        let factors = exporter
            .problem
            .time_factors()
            .map(|(id, factor)| format!("{id} {factor}"));
        export.lose_each(
            "time factors, which the judge sets for itself",
            &Vec::from_iter(factors),
        );
        if !exporter.problem.never_answer.is_empty() {
            export.lose("`never_answer`: the validator cannot check an answer");
        }
        exporter.lose_subtask_settings(self, &mut export);
        export.warnings = exporter.failing_accepted();
        for name in editorials(exporter.problem) {
            export.lose(format!("{name} is left out"));
        }
        Ok(export)
    }
}

impl Exporter<'_> {
    fn lose_subtask_settings(&self, format: Format, export: &mut Export) {
        let having = |has_it: fn(&Subtask) -> bool| -> Vec<_> {
            let subtasks = self.problem.subtasks.iter().filter(|it| has_it(it));
            subtasks.map(|it| it.name.clone()).collect()
        };
        export.lose_each(
            "subtasks' own time limits, for which the problem's is used",
            &having(|it| it.time.is_some()),
        );
        export.lose_each(
            "subtasks' limits on the answer, which the validator cannot check",
            &having(|it| !it.answer.is_empty() || !it.never_answer.is_empty()),
        );
        if !matches!(format, Format::Kattis | Format::Kattis2025) {
            export.lose_each(LOST_TOLERANCES, &having(|it| it.tolerance.is_some()));
            export.lose_each(
                LOST_VALIDATOR_ARGS,
                &having(|it| it.validator_args.is_some()),
            );
        }
    }

    /// The statements, each with the word by which Polygon and CMS know its language.
    fn statements_by_name(&self, export: &mut Export) -> Vec<(&'static str, &Statement)> {
        let mut named: Vec<(_, &Statement)> = Vec::new();
        for statement in self.statements {
            let code = &statement.language;
            match languages::name(code).or((named.is_empty()).then_some("english")) {
                Some(name) if named.iter().all(|it| it.0 != name) => named.push((name, statement)),
                _ => export.lose(format!(
                    "the statement in `{code}`, which the format has no name for"
                )),
            }
        }
        named
    }
}

impl Export {
    fn lose(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.losses.contains(&what) {
            self.losses.push(what);
        }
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

    fn add_images(&mut self, statement: &Statement, folder: &str) {
        for image in statement.images() {
            let name = format!("{folder}/{}", image.name);
            self.package.add(name, image.bytes.clone());
        }
        statement
            .tex_losses()
            .into_iter()
            .for_each(|it| self.lose(it));
    }

    /// For the formats that have no place for credit or an output limit.
    fn lose_credit_and_output_limit(&mut self, problem: &Problem) {
        let about = &problem.about;
        let credit = [&about.author, &about.source, &about.source_url];
        if credit.into_iter().any(Option::is_some) || about.license.is_some() {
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
    let title = (!problem.name.contains(is_foreign)).then(|| problem.name.clone());
    let plain = |name: String| name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
    let mut names = title.into_iter().chain([problem.slug()]).map(plain);
    let name = names.find(|name| !name.is_empty());
    name.map_or("problem".to_owned(), |name| name.to_lowercase())
}

/// The keys of a YAML file, in their order. Those that are null are left out.
struct Keys(Vec<(&'static str, Value)>);

impl serde::Serialize for Keys {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let given = self.0.iter().filter(|(_, value)| !value.is_null());
        serializer.collect_map(given.cloned())
    }
}

fn yaml(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    let written = serde_saphyr::to_string(value);
    written.map_err(|error| Diagnostic::judge(format!("cannot write YAML: {error}")))
}

/// A number that is written without a fraction when it has none.
fn amount(number: f64) -> Value {
    match number.fract() == 0.0 {
        true => Value::from(number as i64),
        false => Value::from(number),
    }
}
