//! Finds a problem's statements and editorials, and the languages that their names give.

use std::fs;
use std::path::PathBuf;

use cairn_problem::{Diagnostic, Problem, file_name, is_litter};

/// What people write statements in. A PDF or a page beside them is likely Cairn's own output.
const SOURCE_EXTENSIONS: [&str; 8] = ["md", "markdown", "txt", "tex", "typ", "rst", "docx", "odt"];

pub(super) struct Text {
    pub path: PathBuf,
    /// `None` for `statement.md` itself.
    pub language: Option<String>,
}

/// A language's code as Cairn spells it, such as `de` or `pt-BR`.
pub fn parse_language(code: &str) -> Result<String, String> {
    let (base, region) = code.split_once(['-', '_']).unwrap_or((code, ""));
    let is_word = |word: &str, most| {
        (2..=most).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_alphabetic())
    };
    let base_code = base.to_ascii_lowercase();
    // Three letters would also take in `old`, `new` and `bak`.
    match (is_word(base, 2) || base_code == "fil", base == code) {
        (true, true) => Ok(base_code),
        (true, false) if is_word(region, 2) => Ok(format!("{base_code}-{}", region.to_uppercase())),
        _ => Err("a language is given by its code, such as en, ru or pt-BR".to_owned()),
    }
}

/// The files of the problem's folder whose names begin with `stem`, and the rest of each name.
fn named(problem: &Problem, stem: &str) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(&problem.root).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter(|entry| !is_litter(&entry.file_name()) && !entry.path().is_dir())
        .filter_map(|entry| {
            let name = file_name(entry.path()).to_lowercase();
            Some((entry.path(), name.strip_prefix(stem)?.to_owned()))
        })
        .collect();
    found.sort();
    found
}

/// `STEM.md`, then `STEM.en.md`, then each other `STEM.LANGUAGE.md`.
pub(super) fn texts(problem: &Problem, stem: &str) -> Vec<Text> {
    let text = |(path, rest): (PathBuf, String)| {
        let language = match rest.strip_suffix(".md")? {
            "" => None,
            code => Some(parse_language(code.strip_prefix('.')?).ok()?),
        };
        Some(Text { path, language })
    };
    let mut texts: Vec<_> = named(problem, stem)
        .into_iter()
        .rev()
        .filter_map(text)
        .collect();
    texts.sort_by_key(|text| text.language.clone().map(|code| (code != "en", code)));
    texts.dedup_by_key(|text| text.language.clone());
    texts
}

/// The names of the problem's editorials.
pub fn editorials(problem: &Problem) -> Vec<String> {
    let texts = texts(problem, "editorial");
    texts.iter().map(|text| file_name(&text.path)).collect()
}

/// A warning for each file that looks like a statement, and that Cairn never reads.
pub(super) fn unread(problem: &Problem) -> Vec<Diagnostic> {
    let read = texts(problem, "statement");
    let mut files = named(problem, "statement");
    files.retain(|(path, rest)| {
        let extension = rest.rsplit('.').next().unwrap_or_default();
        SOURCE_EXTENSIONS.contains(&extension) && read.iter().all(|text| text.path != *path)
    });
    let help =
        "a statement is statement.md, and a translation statement.de.md or statement.pt-BR.md";
    files
        .iter()
        .map(|(path, _)| unused(&file_name(path)).help(help))
        .collect()
}

pub(super) fn unused(name: &str) -> Diagnostic {
    Diagnostic::usage(format!("{name} is not used")).named("unused-statement")
}
