//! Listing a folder as people keep it, and replacing a file without a moment in which it is partial.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::Diagnostic;

/// Whether a file is the litter of an editor, a file manager or an interpreter, or is hidden.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || ["__pycache__", "__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// The entries of a folder that are not litter, by name. A missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let unreadable = |error| Diagnostic::io("read", folder, error);
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(unreadable)?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(unreadable)?;
        if !is_litter(&entry.file_name()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The files in and below a folder that are not litter, by name, through symbolic links. A missing
/// folder is empty.
pub fn walk_files(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    let wanted = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_litter(entry.file_name());
    for entry in walk.into_iter().filter_entry(wanted) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Diagnostic::io("read", &path, error.into())
        })?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The last part of a path.
pub fn file_name(path: impl AsRef<Path>) -> String {
    let name = path.as_ref().file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// A key that sorts names as people do: 2 before 10, whatever the case.
pub fn natural_order(name: &str) -> Vec<(Option<u128>, String)> {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(String::from_iter)
        .map(|run| (run.parse().ok(), run))
        .collect()
}

/// The extension in lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// A finished file in `scratch`, ready to be renamed.
pub(crate) fn draft(scratch: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(cairn_os::new_file_permissions())
        .tempfile_in(scratch)?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// Replaces `path` in one step. The draft is written in `scratch` if that is on the same disk, so
/// that a kill leaves nothing beside the file.
pub fn write_atomically(path: &Path, bytes: &[u8], scratch: &Path) -> Result<(), Diagnostic> {
    let through = |folder| -> io::Result<()> { Ok(draft(folder, bytes)?.persist(path).map(drop)?) };
    let written = through(scratch).or_else(|error| match path.parent() {
        Some(beside) if error.kind() == io::ErrorKind::CrossesDevices => through(beside),
        _ => Err(error),
    });
    written.map_err(|error| Diagnostic::io("write", path, error))
}
