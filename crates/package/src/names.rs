//! Names that every judge and file system allows.

use std::collections::HashSet;

const LONGEST: usize = 200;

/// `name` in letters, digits and `_.-`, starting with neither a dot nor a dash.
pub(crate) fn portable(name: &str) -> String {
    let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter);
    let plain = name.replace(is_odd, "_");
    let end = &plain[plain.len().saturating_sub(LONGEST)..];
    match end.trim_start_matches(['.', '-']) {
        "" => "_".to_owned(),
        name => name.to_owned(),
    }
}

/// The name up to its last dot, and the rest with the dot.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    let dot = name
        .rfind(['.', '/'])
        .filter(|&at| name[at..].starts_with('.'));
    name.split_at(dot.unwrap_or(name.len()))
}

/// Hands out names that differ by more than case.
#[derive(Default)]
pub(crate) struct Unique {
    taken: HashSet<String>,
}

impl Unique {
    /// `stem` and `extension`, with a number between them if that name is taken.
    pub fn take(&mut self, stem: &str, extension: &str) -> String {
        let mut name = format!("{stem}{extension}");
        for number in 2.. {
            if self.taken.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{stem}_{number}{extension}");
        }
        name
    }
}

/// The name of `path` as seen from `folder`; `None` if it is above the top.
pub(crate) fn resolve(folder: &str, path: &str) -> Option<String> {
    let is_absolute = path.starts_with('/') || path.as_bytes().get(1) == Some(&b':');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!is_absolute && !path.contains('\0')).then(|| parts.join("/"))
}

pub(crate) fn is_header(name: &str) -> bool {
    [".h", ".hpp", ".hh"].contains(&split_extension(name).1)
}
