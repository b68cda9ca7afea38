//! `cairn new`: a small working problem to edit.

mod language;
mod templates;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Fault, is_litter};
use serde_json::json;

use self::language::Language;
use self::templates::Template;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{Align, Table, style};

/// Start a small working problem to edit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn new largest
  cairn new problems/paths --language python
  cairn new guess --kind interactive
  cairn new spring --kind contest")]
pub struct Args {
    /// The problem's folder, which must be new or empty
    dir: PathBuf,
    /// What to start
    #[arg(long, short, value_enum, default_value_t, ignore_case = true)]
    kind: Kind,
    /// The language of its solutions
    #[arg(long, short, value_enum, default_value_t, ignore_case = true)]
    language: Language,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// One right output for each input
    #[default]
    Batch,
    /// Several right outputs, and a program that decides
    Checker,
    /// A solution talks to the jury's program
    Interactive,
    /// Points for each part of the problem
    Subtasks,
    /// A solution is a function that the jury's program calls
    Grader,
    /// A contest.toml, and a first problem
    Contest,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let dir = &args.dir;
    refuse_occupied(dir)?;
    let templates = templates::of(args.kind, &title(dir), args.language)?;
    let mut table = Table::new(&[Align::Left]).within(app.width());
    for Template {
        path,
        purpose,
        text,
    } in &templates
    {
        let file = dir.join(path);
        add(&file, text).map_err(|error| Diagnostic::io("write", &file, error))?;
        table.row([path.clone(), style::dim(purpose)]);
    }
    let shown = dir.display().to_string();
    let quoted = shlex::try_quote(&shown).unwrap_or_default();
    let all = if matches!(args.kind, Kind::Contest) {
        " --all"
    } else {
        ""
    };
    let text =
        format!("In {shown}:\n{table}\nNext: cd {quoted} && cairn gen{all} && cairn judge{all}");
    let files: Vec<_> = templates.iter().map(|template| &template.path).collect();
    Ok(Outcome::new(
        Status::Ok,
        text,
        json!({ "path": shown, "files": files }),
    ))
}

/// "two-sum" becomes "Two Sum".
fn title(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    let words = name.split(['-', '_', ' ']).filter_map(|word| {
        let mut letters = word.chars().filter(|letter| !letter.is_control());
        Some(
            letters
                .next()?
                .to_uppercase()
                .chain(letters)
                .collect::<String>(),
        )
    });
    let title = words.collect::<Vec<_>>().join(" ");
    if title.trim().is_empty() {
        "Untitled".to_owned()
    } else {
        title
    }
}

/// Hidden files do not count, so that a fresh git repository will do.
fn refuse_occupied(dir: &Path) -> Result<(), Diagnostic> {
    let mut entries = match fs::read_dir(dir) {
        Ok(entries) => entries.flatten(),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(Diagnostic::io("use", dir, error).blame(Fault::Usage)),
    };
    match entries.any(|entry| !is_litter(&entry.file_name())) {
        true => Err(
            Diagnostic::usage(format!("{} exists and is not empty", dir.display()))
                .help("name a new folder for the problem"),
        ),
        false => Ok(()),
    }
}

/// Appends, since git's own files may be there already.
fn add(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::options().append(true).create(true).open(path)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    write!(file, "{gap}{text}")
}
