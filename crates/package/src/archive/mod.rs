//! The files of a package, and writing them as a folder or a zip.
//!
//! A package is marked with a digest of its files. That is how a later export knows that what it
//! replaces is Cairn's own work, and that nobody has changed it since.

mod checksum;
mod write;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Digest, Test};
use walkdir::WalkDir;

pub use checksum::{Replace, check_destination, save_marked_text};
pub(crate) use write::DraftFolder;

#[derive(Clone, Default)]
pub struct Package {
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone)]
enum Entry {
    Bytes(Vec<u8>),
    Executable(Vec<u8>),
    /// Copied only when the package is written, so that tests are never all in memory.
    Copy(PathBuf, Digest),
    Link(String),
}

impl Entry {
    fn of_file(path: &Path) -> std::io::Result<Self> {
        match cairn_os::is_executable(&fs::metadata(path)?) {
            true => fs::read(path).map(Self::Executable),
            false => Ok(Self::Copy(path.to_owned(), Digest::of_file(path)?)),
        }
    }
}

impl Package {
    /// The files below a folder, as they are.
    pub fn of_folder(folder: &Path) -> Result<Self, Diagnostic> {
        let mut package = Self::default();
        for found in WalkDir::new(folder).min_depth(1) {
            let found = found.map_err(|error| Diagnostic::io("read", folder, error.into()))?;
            let (path, kind) = (found.path(), found.file_type());
            let read = || match () {
                _ if kind.is_symlink() => Ok(Entry::Link(lossy(&fs::read_link(path)?))),
                _ if !kind.is_file() => Ok(Entry::Bytes(Vec::new())),
                _ => Entry::of_file(path),
            };
            if !kind.is_dir() {
                let entry = read().map_err(|error| Diagnostic::io("read", path, error))?;
                let name = lossy(path.strip_prefix(folder).unwrap_or(path));
                package.entries.insert(name, entry);
            }
        }
        Ok(package)
    }

    pub fn file_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.entries.insert(name.into(), Entry::Bytes(bytes.into()));
    }

    pub(crate) fn add_executable(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let entry = Entry::Executable(bytes.into());
        self.entries.insert(name.into(), entry);
    }

    pub(crate) fn add_test(&mut self, input: String, answer: String, test: &Test) {
        let copy = |path: &PathBuf, digest| Entry::Copy(path.clone(), digest);
        self.entries.extend([
            (input, copy(&test.input, test.input_digest)),
            (answer, copy(&test.answer, test.answer_digest)),
        ]);
    }

    /// Keeps the mode of a script.
    pub(crate) fn add_file(&mut self, name: String, path: &Path) -> Result<(), Diagnostic> {
        let entry = Entry::of_file(path).map_err(|error| Diagnostic::io("read", path, error))?;
        self.entries.insert(name, entry);
        Ok(())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub(crate) fn add_link(&mut self, name: String, target: String) {
        self.entries.insert(name, Entry::Link(target));
    }

    /// Adds the files of `inner` below `folder`.
    pub(crate) fn nest(&mut self, folder: &str, inner: Package) {
        let moved = |(name, entry)| (format!("{folder}/{name}"), entry);
        self.entries.extend(inner.entries.into_iter().map(moved));
    }

    fn digests(&self) -> BTreeMap<String, Digest> {
        let digest = |entry: &Entry| match entry {
            Entry::Bytes(bytes) | Entry::Executable(bytes) => Digest::of(bytes),
            Entry::Copy(_, digest) => *digest,
            Entry::Link(target) => Digest::of(target.as_bytes()),
        };
        let entries = self.entries.iter();
        entries
            .map(|(name, entry)| (name.clone(), digest(entry)))
            .collect()
    }
}

/// Whether a path names a zip rather than a folder.
pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn lossy(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
