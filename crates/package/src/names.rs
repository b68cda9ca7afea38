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
