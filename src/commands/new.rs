//! `cairn new`: a small working problem to edit.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Fault, is_litter};
use serde_json::json;

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{Align, Table, style};

/// Start a small working problem to edit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn new largest
  cairn new problems/paths --language python")]
pub struct Args {
    /// The problem's folder, which must be new or empty
    dir: PathBuf,
    /// The language of its solutions
    #[arg(long, short, value_enum, default_value_t, ignore_case = true)]
    language: Language,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Language {
    C,
    #[default]
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
    #[value(aliases = ["py", "python3"])]
    Python,
    Pypy,
    Java,
    #[value(aliases = ["js", "node"])]
    Javascript,
    Go,
    #[value(alias = "kt")]
    Kotlin,
}

impl Language {
    /// The extension and the text of the reference solution.
    fn solution(self) -> (&'static str, &'static str) {
        match self {
            Self::C => ("c", include_str!("new/solution.c")),
            Self::Cpp => ("cpp", include_str!("new/solution.cpp")),
            Self::Rust => ("rs", include_str!("new/solution.rs")),
            Self::Python => ("py", include_str!("new/solution.py")),
            Self::Pypy => ("pypy", include_str!("new/solution.py")),
            Self::Java => ("java", include_str!("new/solution.java")),
            Self::Javascript => ("js", include_str!("new/solution.js")),
            Self::Go => ("go", include_str!("new/solution.go")),
            Self::Kotlin => ("kt", include_str!("new/solution.kt")),
        }
    }
}

struct Template {
    path: String,
    purpose: &'static str,
    text: String,
}

pub fn run(args: Args, _: &App) -> Result<Outcome, Diagnostic> {
    let dir = &args.dir;
    refuse_occupied(dir)?;
    let templates = templates(&title(dir), args.language);
    let mut table = Table::new(&[Align::Left]);
    for Template {
        path,
        purpose,
        text,
    } in &templates
    {
        let file = dir.join(path);
        add(&file, text).map_err(|error| Diagnostic::io("write", &file, error))?;
        table.row([file.display().to_string(), style::dim(purpose)]);
    }
    let shown = dir.display().to_string();
    let quoted = shlex::try_quote(&shown).unwrap_or_default();
    let text = format!("{table}\nNext: cd {quoted} && cairn gen && cairn judge");
    let files: Vec<_> = templates.iter().map(|template| &template.path).collect();
    Ok(Outcome::new(
        Status::Ok,
        text,
        json!({ "path": shown, "files": files }),
    ))
}

fn templates(title: &str, language: Language) -> Vec<Template> {
    let (extension, solution) = language.solution();
    let reference = format!("submissions/accepted/solution.{extension}");
    let manifest = include_str!("new/problem.toml.in")
        .replace("{reference}", &reference)
        // A JSON string is a TOML string too.
        .replace("{name}", &json!(title).to_string());
    let wrong = format!("submissions/wrong_answer/starts_at_zero.{extension}");
    let files = [
        (
            "problem.toml",
            "the input's format, the samples and the suites",
            &*manifest,
        ),
        (
            "statement.md",
            "the task in words",
            include_str!("new/statement.md"),
        ),
        (&reference, "writes the answers", solution),
        (
            &wrong,
            "a mistake that the tests must catch",
            &solution.replace("-1000000000", "0"),
        ),
        (
            ".gitignore",
            "data/ stays out of git: the lock pins it",
            "/.cairn/\n/data/\n",
        ),
        (
            ".gitattributes",
            "git leaves the line ends of tests alone",
            "data/** -text\ncases/** -text\n",
        ),
    ];
    let template = |(path, purpose, text): (&str, _, &str)| Template {
        path: path.to_owned(),
        purpose,
        text: text.to_owned(),
    };
    files.map(template).into()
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
