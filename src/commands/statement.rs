//! `cairn statement`.

mod samples;

use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Fault, Problem, write_atomically};
use cairn_statement::{Appearance, Booklet, Statement, parse_language, phrases_file};
use serde_json::json;

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render;

/// Write the statement as HTML or PDF
///
/// The text comes from statement.md. Limits, constraints, subtasks and samples come from
/// problem.toml. With --all, the contest's problems make one booklet.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn statement -o statement.html
  cairn statement --all -o booklet.pdf
  cairn statement --lang ru -o ru.pdf
  cairn statement --editorial -o jury.pdf")]
pub struct Args {
    /// The file to write: NAME.html, or NAME.pdf (which needs the typst program)
    #[arg(short, long, value_name = "FILE", required_unless_present = "phrases")]
    output: Option<PathBuf>,

    /// Add editorial.md, which makes this the jury's copy
    #[arg(long)]
    editorial: bool,

    /// The language, such as ru for statement.ru.md
    #[arg(long, value_name = "CODE", value_parser = parse_language)]
    lang: Option<String>,

    /// A Typst file that changes the look of the PDF, in place of contest.toml's
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    /// An image for the cover or the first page, in place of contest.toml's
    #[arg(long, value_name = "FILE")]
    logo: Option<PathBuf>,

    /// The date to show, in place of contest.toml's
    #[arg(long, value_name = "TEXT")]
    date: Option<String>,

    /// Print the headings and sentences that Cairn adds, as a phrases.CODE.toml to edit
    #[arg(long, conflicts_with = "output")]
    phrases: bool,
}

#[derive(Clone, Copy)]
enum Format {
    Html,
    Pdf,
}

impl Format {
    fn of(path: &Path) -> Result<Format, Diagnostic> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("html" | "htm") => Ok(Format::Html),
            Some("pdf") => Ok(Format::Pdf),
            _ => Err(
                Diagnostic::usage(format!("cannot tell a format from `{}`", path.display()))
                    .help("end the name in .html or .pdf"),
            ),
        }
    }
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let Some(output) = &args.output else {
        let text = phrases_file(args.lang.as_deref().unwrap_or("en"));
        return Ok(Outcome::new(
            Status::Ok,
            text.clone(),
            json!({ "phrases": text }),
        ));
    };
    let format = Format::of(output)?;
    let (mut problems, mut errors) = (Vec::new(), Vec::new());
    for (entry, result) in app.map_problems(|problem| prepare(problem, &args, app))? {
        match result {
            Ok(statement) => problems.push((entry.label, statement)),
            Err(error) if app.all() => errors.push(error.within(&entry.shown)),
            Err(error) => errors.push(error),
        }
    }
    // A booklet that lacks a problem must not look finished, so nothing is written.
    if let Some(status) = errors.iter().map(|error| Status::from(error.fault)).max() {
        return Ok(Outcome::new(status, String::new(), json!({})).errors(errors));
    }

    if let Some(language) = &args.lang
        && !problems.is_empty()
        && problems.iter().all(|(_, it)| it.language != *language)
    {
        let message = format!("there is no statement.{language}.md");
        return Err(
            Diagnostic::usage(message).help("write the translation there, or leave --lang out")
        );
    }
    problems
        .iter()
        .flat_map(|(_, it)| it.warnings())
        .for_each(|it| app.warn(it));

    let count = problems.len();
    let with_flags = |appearance: Appearance| {
        appearance.with(
            args.template.as_deref(),
            args.logo.as_deref(),
            args.date.as_deref(),
        )
    };
    let bytes = match app.contest()? {
        None => {
            let statement = &mut problems[0].1;
            statement.appearance = with_flags(statement.appearance.clone())?;
            match format {
                Format::Html => statement.html().into_bytes(),
                Format::Pdf => statement.pdf()?,
            }
        }
        Some(contest) => {
            let booklet = Booklet {
                appearance: with_flags(Appearance::of(&contest)?)?,
                name: contest.name,
                language: args.lang.clone(),
                problems,
            };
            match format {
                Format::Html => booklet.html().into_bytes(),
                Format::Pdf => booklet.pdf()?,
            }
        }
    };
    save(output, &bytes)?;

    let copy = if args.editorial {
        ", with editorials"
    } else {
        ""
    };
    let text = format!(
        "{} {} ({}{copy}, {})",
        render::style::good("wrote"),
        output.display(),
        render::count(count, "problem"),
        render::size(bytes.len() as u64)
    );
    let json = json!({
        "path": output.to_string_lossy(),
        "problems": count,
        "editorial": args.editorial,
    });
    Ok(Outcome::new(Status::Ok, text, json))
}

fn prepare(problem: &Problem, args: &Args, app: &App) -> Result<Statement, Diagnostic> {
    // The text is read first, so that a slip in it does not wait for the reference to be built.
    let mut statement = match &args.lang {
        Some(language) => Statement::load_in(problem, language)?,
        None => Statement::load(problem)?,
    };
    if args.editorial {
        statement = statement.with_editorial(problem)?;
    }
    let samples = match problem.task.has_plain_output() && !problem.samples.is_empty() {
        true => samples::build(problem, app)?,
        false => Vec::new(),
    };
    Ok(statement.with_samples(problem, &samples))
}

pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::io("create", folder, error).blame(Fault::Usage))?;
    write_atomically(path, bytes, folder)
}
