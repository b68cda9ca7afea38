//! `cairn export`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use cairn_judge::Runner;
use cairn_package::archive::{Package, Replace, check_destination, is_zip, save_marked_text};
use cairn_package::export::{Exporter, Format, cms_contest, domjudge_problem_list, short_name};
use cairn_problem::{Contest, Diagnostic, Fault, Problem, Test};
use cairn_statement::{Sample, Statement};
use serde_json::json;
use tempfile::TempDir;

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, count, style};

/// Write a package for another judge
///
/// The package holds the tests, limits, statement, solutions, an input validator in C++, and the
/// checker or interactor in the judge's own protocol. What the format cannot express is listed.
/// With --all, PATH gets one package for each problem.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn export kattis -o out/laststone
  cairn export polygon -o laststone.zip
  cairn export domjudge --all -o contest")]
pub struct Args {
    /// The judge's format
    format: Format,

    /// The folder to write, or a zip if it ends in .zip
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// Replace an earlier export even if its files were edited. Nothing else is ever replaced
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let Some(contest) = app.contest()? else {
        let problem = app.problem()?;
        args.warn_of_name(app);
        return args.export(&problem, None, &args.output, &args.output, app);
    };
    if !is_zip(&args.output) {
        return args.export_contest(&contest, &args.output, app);
    }
    check_destination(&args.output, args.replace())?;
    let folder = TempDir::with_prefix("cairn-");
    let folder =
        folder.map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), error))?;
    let outcome = args.export_contest(&contest, folder.path(), app)?;
    // A zip that lacks a problem must not look finished.
    if outcome.status == Status::Ok {
        Package::of_folder(folder.path())?.save(&args.output, args.replace())?;
    }
    Ok(outcome)
}

impl Args {
    fn replace(&self) -> Replace {
        match self.force {
            true => Replace::Edited,
            false => Replace::Untouched,
        }
    }

    fn warn_of_name(&self, app: &App) {
        let name = match is_zip(&self.output) {
            true => self.output.file_stem(),
            false => self.output.file_name(),
        };
        let name = name.unwrap_or_default().to_string_lossy();
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
        if matches!(self.format, Format::Kattis | Format::Kattis2025) && !name.chars().all(is_plain)
        {
            let message = format!("Kattis will refuse a package called `{name}`");
            app.warn(&Diagnostic::usage(message).help("name it with a-z and 0-9 only"));
        }
    }

    fn export_contest(
        &self,
        shard: &Contest,
        folder: &Path,
        app: &App,
    ) -> Result<Outcome, Diagnostic> {
        // Names must differ across shards too. A problem that does not load is reported in its turn.
        let entries = Contest::load(&shard.root)?.problems;
        let count = entries.len();
        let loaded = entries.into_iter().filter_map(|entry| {
            let problem = Problem::load(&entry.dir).ok()?;
            Some((entry.label, problem))
        });
        let problems: Vec<_> = loaded.collect();
        check_names(&problems)?;

        let mut outcome = app.each_problem(|problem| {
            let listed = problems
                .iter()
                .find(|(_, other)| other.root == problem.root);
            let label = listed.map(|(label, _)| label.as_str());
            // DOMjudge takes each problem as a zip of its own.
            let name = match self.format {
                Format::Domjudge => short_name(problem) + ".zip",
                _ => short_name(problem),
            };
            let (path, shown) = (folder.join(&name), self.output.join(&name));
            self.export(problem, label, &path, &shown, app)
        })?;
        let (file, list) = match self.format {
            _ if outcome.status != Status::Ok || problems.len() != count => return Ok(outcome),
            Format::Domjudge => ("problems.yaml", domjudge_problem_list(&problems)?),
            Format::Cms => ("contest.yaml", cms_contest(&shard.name, &problems)?),
            Format::Kattis | Format::Kattis2025 | Format::Polygon => return Ok(outcome),
        };
        save_marked_text(&folder.join(file), &list, self.replace())?;
        let shown = self.output.join(file);
        outcome.text += &format!("{} {}\n", style::good("wrote"), shown.display());
        Ok(outcome)
    }

    /// Writes the package at `path`, and speaks of it as `shown`.
    fn export(
        &self,
        problem: &Problem,
        label: Option<&str>,
        path: &Path,
        shown: &Path,
        app: &App,
    ) -> Result<Outcome, Diagnostic> {
        check_outside_inputs(problem, path)?;
        check_destination(path, self.replace())?;
        let statements = Statement::load_all(problem)?;
        let built = app.build(problem)?;
        let statements = with_samples(statements, problem, &built.tests)?;
        let mut said = HashSet::new();
        let warnings = statements.iter().flat_map(Statement::warnings);
        // Translations share the warnings about the problem.
        let new = warnings.filter(|it| !it.marks.is_empty() || said.insert(&it.message));
        new.for_each(|it| app.warn(it));

        let (runner, tests) = (Runner::new(problem, app.pool()?)?, &built.tests[..]);
        let export = self.format.export(&Exporter {
            problem,
            tests,
            statements: &statements,
            label,
            runner: &runner,
            progress: &app.progress_of(problem),
        })?;
        app.warn_of(problem, &export.warnings);
        let files = export.package.file_count();
        // DOMjudge's web page takes the zip, and its import-contest the folder.
        if self.format == Format::Domjudge && app.all() {
            export
                .package
                .clone()
                .save(&path.with_extension(""), self.replace())?;
        }
        export.package.save(path, self.replace())?;

        let value = clap::ValueEnum::to_possible_value(&self.format).unwrap_or_default();
        let (format, shown) = (value.get_name(), shown.display().to_string());
        let sizes = format!("{}, {}", count(tests.len(), "test"), count(files, "file"));
        let mut text = format!("{} {shown} ({format}, {sizes})\n", style::good("wrote"));
        text += &render::bullets("not carried over:", &export.losses);
        if app.all() && !export.losses.is_empty() {
            let heading = format!("not carried over to {shown}:");
            app.note(render::bullets(&heading, &export.losses).trim_end());
        }
        let json = json!({
            "format": format,
            "output": shown,
            "tests": tests.len(),
            "files": files,
            "losses": export.losses,
        });
        Ok(Outcome::new(Status::Ok, text, json).summary(format!("{shown} ({sizes})")))
    }
}

fn with_samples(
    statements: Vec<Statement>,
    problem: &Problem,
    tests: &[Test],
) -> Result<Vec<Statement>, Diagnostic> {
    let read = |path: &Path| std::fs::read(path).map_err(|it| Diagnostic::io("read", path, it));
    let mut samples = Vec::new();
    for test in tests.iter().filter(|test| test.is_sample()) {
        samples.push(Sample {
            input: read(&test.input)?,
            answer: read(&test.answer)?,
        });
    }
    let whole = statements
        .into_iter()
        .map(|it| it.with_samples(problem, &samples));
    Ok(whole.collect())
}

fn check_names(problems: &[(String, Problem)]) -> Result<(), Diagnostic> {
    let mut labels = HashMap::new();
    for (label, problem) in problems {
        let name = short_name(problem);
        if let Some(other) = labels.insert(name.clone(), label) {
            let message =
                format!("problems {other} and {label} would both be exported as `{name}`");
            return Err(Diagnostic::usage(message).help("give one of them another `name`"));
        }
    }
    Ok(())
}

/// A package in one of these folders would be taken for tests or solutions.
fn check_outside_inputs(problem: &Problem, path: &Path) -> Result<(), Diagnostic> {
    let absolute = std::path::absolute(path);
    let absolute =
        absolute.map_err(|error| Diagnostic::io("write", path, error).blame(Fault::Usage))?;
    // The part that exists may hold `..` or a link.
    let existing = absolute
        .ancestors()
        .find_map(|it| Some((it, it.canonicalize().ok()?)));
    let absolute = existing.map_or(absolute.clone(), |(written, real)| {
        real.join(absolute.strip_prefix(written).unwrap_or(written))
    });
    let mut folders = ["data", "cases", "submissions"].into_iter();
    match folders.find(|folder| absolute.starts_with(problem.root.join(folder))) {
        Some(folder) => Err(
            Diagnostic::usage(format!("a package cannot go into {folder}/"))
                .help("choose a path outside it"),
        ),
        None => Ok(()),
    }
}
