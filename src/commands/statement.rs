//! `cairn statement`.

use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Fault, Problem, write_atomically};
use cairn_statement::{Booklet, Statement};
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
  cairn statement --editorial -o jury.pdf")]
pub struct Args {
    /// The file to write: NAME.html, or NAME.pdf (which needs the typst program)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Add editorial.md, which makes this the jury's copy
    #[arg(long)]
    editorial: bool,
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
    let format = Format::of(&args.output)?;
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

    let count = problems.len();
    let bytes = match (app.contest()?, format) {
        (None, Format::Html) => problems[0].1.html().into_bytes(),
        (None, Format::Pdf) => problems[0].1.pdf()?,
        (Some(contest), format) => {
            let name = contest.name;
            let booklet = Booklet { name, problems };
            match format {
                Format::Html => booklet.html().into_bytes(),
                Format::Pdf => booklet.pdf()?,
            }
        }
    };
    save(&args.output, &bytes)?;

    let copy = if args.editorial {
        ", with editorials"
    } else {
        ""
    };
    let text = format!(
        "{} {} ({}{copy}, {})",
        render::style::good("wrote"),
        args.output.display(),
        render::count(count, "problem"),
        render::size(bytes.len() as u64)
    );
    let json = json!({
        "path": args.output.to_string_lossy(),
        "problems": count,
        "editorial": args.editorial,
    });
    Ok(Outcome::new(Status::Ok, text, json))
}

fn prepare(problem: &Problem, args: &Args, app: &App) -> Result<Statement, Diagnostic> {
    // The text is read first, so that a slip in it does not wait for the tests to be built.
    let mut statement = Statement::load(problem)?;
    if args.editorial {
        statement = statement.with_editorial(problem)?;
    }
    if !problem.samples.is_empty() {
        statement = statement.with_samples(problem, &app.build(problem)?.tests)?;
    }
    statement
        .warnings()
        .iter()
        .for_each(|warning| app.warn(warning));
    Ok(statement)
}

pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::io("create", folder, error).blame(Fault::Usage))?;
    write_atomically(path, bytes, folder)
}
