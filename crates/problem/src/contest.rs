//! contest.toml: which problems make up a contest, and their labels.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::document::Document;
use crate::files::{file_name, list, natural_order};
use crate::located::At;
use crate::suite::glob;
use crate::{Diagnostic, PROBLEM_FILE, caps};

pub const CONTEST_FILE: &str = "contest.toml";

#[derive(Clone, Debug)]
pub struct Contest {
    pub root: PathBuf,
    pub name: String,
    pub problems: Vec<Entry>,
    /// As statements show it.
    pub date: Option<String>,
    pub logo: Option<PathBuf>,
    /// A Typst file that changes the look of the PDFs.
    pub template: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// One problem of a contest, not yet loaded.
#[derive(Clone, Debug)]
pub struct Entry {
    pub dir: PathBuf,
    /// The path from the contest's folder.
    pub shown: String,
    pub label: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: Option<At<u32>>,
    name: Option<String>,
    problems: At<Vec<At<String>>>,
    labels: Option<At<Vec<At<String>>>>,
    /// Text, or one of TOML's own dates.
    date: Option<toml::Value>,
    logo: Option<String>,
    template: Option<String>,
}

impl Contest {
    /// Reads the contest.toml of an absolute folder.
    pub fn load(root: &Path) -> Result<Self, Diagnostic> {
        let document = Document::read(&root.join(CONTEST_FILE), caps::MANIFEST_MIB)?;
        let written: Written = document.parse(|_| None)?;
        document.check_format(written.format.as_ref())?;
        let mut dirs: Vec<PathBuf> = Vec::new();
        let mut warnings = Vec::new();
        for pattern in written.problems.iter() {
            let mut found = expand(root, pattern, &document)?;
            found.retain(|dir| !dirs.contains(dir));
            warnings.extend(odd_order(&found, root).map(|it| it.at(&document.place(pattern), "")));
            dirs.extend(found);
        }
        if dirs.is_empty() {
            return Err(document.fault(&written.problems, "the contest has no problems"));
        }
        let labels = match &written.labels {
            Some(labels) => checked_labels(labels, dirs.len(), &document)?,
            None => (0..dirs.len()).map(letters).collect(),
        };
        let entry = |(dir, label): (PathBuf, String)| Entry {
            shown: match dir.strip_prefix(root).unwrap_or(&dir).display().to_string() {
                empty if empty.is_empty() => ".".to_owned(),
                inside => inside,
            },
            dir,
            label,
        };
        Ok(Self {
            root: root.to_owned(),
            warnings,
            name: written.name.unwrap_or_else(|| file_name(root)),
            date: written.date.map(|date| match date {
                toml::Value::String(text) => text,
                toml::Value::Datetime(date) => date.to_string(),
                other => other.to_string(),
            }),
            logo: written.logo.map(|name| root.join(name.replace('\\', "/"))),
            template: written
                .template
                .map(|name| root.join(name.replace('\\', "/"))),
            problems: dirs.into_iter().zip(labels).map(entry).collect(),
        })
    }
}

/// The folders that a pattern names. A plain path is kept even if it holds no problem, so that
/// its absence is reported beside the results of the others.
fn expand(
    root: &Path,
    pattern: &At<String>,
    document: &Document,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_glob = |text: &str| text.contains(['*', '?', '[', '{']);
    let start = if pattern.starts_with('/') {
        Path::new("/")
    } else {
        root
    };
    let mut dirs = vec![start.to_owned()];
    for part in pattern
        .split(['/', '\\'])
        .filter(|&part| !matches!(part, "" | "."))
    {
        if !is_glob(part) {
            dirs.iter_mut().for_each(|dir| dir.push(part));
            continue;
        }
        let matcher = glob(part, &document.place(pattern))?;
        let mut matches = Vec::new();
        for dir in dirs.iter().filter(|dir| dir.is_dir()) {
            let children = list(dir)?.into_iter();
            matches.extend(children.filter(|child| matcher.is_match(file_name(child))));
        }
        dirs = matches;
    }
    if is_glob(pattern) {
        dirs.retain(|dir| dir.join(PROBLEM_FILE).is_file());
        if dirs.is_empty() {
            let message = format!(
                "no folder that matches `{}` has a {PROBLEM_FILE}",
                pattern.value
            );
            return Err(document.fault(pattern, message));
        }
    }
    Ok(dirs)
}

/// A glob sorts letter by letter, and stored contests have their labels from that.
fn odd_order(dirs: &[PathBuf], root: &Path) -> Option<Diagnostic> {
    let name = |dir: &PathBuf| dir.strip_prefix(root).unwrap_or(dir).display().to_string();
    let names: Vec<_> = dirs.iter().map(name).collect();
    let has_greater_number = |pair: &&[String]| {
        let mut runs = natural_order(&pair[0])
            .into_iter()
            .zip(natural_order(&pair[1]));
        matches!(runs.find(|(a, b)| a != b), Some(((Some(a), _), (Some(b), _))) if a > b)
    };
    let pair = names.windows(2).find(has_greater_number)?;
    let warning = Diagnostic::usage(format!("this glob puts {} before {}", pair[0], pair[1]));
    let help = "list the problems in the order that is meant, or pad their numbers with zeros";
    Some(warning.named("problem-order").help(help))
}

fn checked_labels(
    labels: &At<Vec<At<String>>>,
    problems: usize,
    document: &Document,
) -> Result<Vec<String>, Diagnostic> {
    if labels.len() != problems {
        let message = format!(
            "the number of labels is {}, but of problems {problems}",
            labels.len()
        );
        return Err(document
            .fault(labels, message)
            .help("give one label for each problem, or leave `labels` out for A, B, C…"));
    }
    for (index, label) in labels.iter().enumerate() {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if label.is_empty() || !label.chars().all(plain) {
            return Err(document.fault(label, "a label is made of letters, digits, - and _"));
        }
        if labels[..index]
            .iter()
            .any(|earlier| earlier.value == label.value)
        {
            return Err(document.fault(label, format!("two problems are labelled {}", label.value)));
        }
    }
    Ok(labels.iter().map(|label| label.value.clone()).collect())
}

/// A, B, …, Z, AA, AB, …
fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rounds => format!("{}{last}", letters(rounds - 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_on_past_z() {
        assert_eq!([0, 25, 26, 52].map(letters), ["A", "Z", "AA", "BA"]);
    }
}
