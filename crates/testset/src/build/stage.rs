//! The folder in which the next `data/` is put together, and the swap that publishes it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, Problem, write_atomically};
use tempfile::TempDir;

use super::Files;
use super::snapshot::DataFolder;

pub(super) const STAGES: &str = "staging";

/// Removed when dropped, by which time it may hold the old tests.
pub(super) struct Stage {
    scratch: TempDir,
    staged: PathBuf,
    data: PathBuf,
}

impl Stage {
    /// Removes the stages of builds that were killed. No other build may be running.
    pub fn clear_leftovers(problem: &Problem) -> Result<(), Diagnostic> {
        let stages = problem.cache_dir()?.join(STAGES);
        let removed = match stages.is_dir() {
            true => fs::remove_dir_all(&stages),
            false => remove_if_present(&stages),
        };
        removed.map_err(|error| Diagnostic::io("remove", &stages, error))
    }

    pub fn new(problem: &Problem) -> Result<Self, Diagnostic> {
        let stages = problem.cache_dir()?.join(STAGES);
        let make = || {
            fs::create_dir_all(&stages)?;
            let scratch = TempDir::new_in(&stages)?;
            let staged = scratch.path().join("data");
            fs::create_dir_all(staged.join("sample"))?;
            fs::create_dir(staged.join("secret"))?;
            let data = problem.data_dir();
            // If data/ is a link, the folder behind it is what gets replaced.
            let data = data.canonicalize().unwrap_or(data);
            Ok(Self {
                scratch,
                staged,
                data,
            })
        };
        make().map_err(|error| Diagnostic::io("create", &stages, error))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.staged.join(file)
    }

    /// Reads a file of the present `data/`.
    pub fn read_published(&self, file: &str) -> Result<Vec<u8>, Diagnostic> {
        let path = self.data.join(file);
        fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))
    }

    /// Stages the file that `data/` has under the same name, without copying if the disk allows.
    pub fn keep(&self, file: &str) -> Result<(), Diagnostic> {
        let (from, to) = (self.data.join(file), self.path(file));
        self.replace(file, || link_or_copy(&from, &to))
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.replace(file, || File::create_new(self.path(file))?.write_all(bytes))
    }

    /// A staged file may be a link to a published one, so it is never written over.
    fn replace(&self, file: &str, create: impl Fn() -> io::Result<()>) -> Result<(), Diagnostic> {
        let created = create().or_else(|error| match error.kind() {
            ErrorKind::AlreadyExists => fs::remove_file(self.path(file)).and_then(|()| create()),
            _ => Err(error),
        });
        created.map_err(|error| Diagnostic::io("write", &Path::new("data").join(file), error))
    }

    pub fn discard(&self, file: &str) -> Result<(), Diagnostic> {
        let path = self.path(file);
        remove_if_present(&path).map_err(|error| Diagnostic::io("remove", &path, error))
    }

    /// Puts the staged `files` in the place of `old`.
    pub fn publish(&self, old: &DataFolder, files: &Files) -> Result<(), Diagnostic> {
        let swapped = self
            .carry_over(&old.bystanders)
            .and_then(|()| match self.data.exists() {
                true => cairn_os::swap_folders(&self.staged, &self.data),
                false => fs::rename(&self.staged, &self.data),
            });
        match swapped {
            Err(error) if cannot_swap(&error) => self.publish_file_by_file(old, files),
            swapped => swapped.map_err(|error| Diagnostic::io("replace", &self.data, error)),
        }
    }

    fn carry_over(&self, bystanders: &[PathBuf]) -> io::Result<()> {
        bystanders.iter().try_for_each(|file| {
            let staged = self.staged.join(file);
            fs::create_dir_all(staged.parent().unwrap_or(&self.staged))?;
            link_or_copy(&self.data.join(file), &staged)
        })
    }

    /// For a mount point, a network disk or a container's lower layer. Every old test goes before the
    /// first new one comes, so a kill leaves too few tests but never a mix.
    fn publish_file_by_file(&self, old: &DataFolder, files: &Files) -> Result<(), Diagnostic> {
        for path in old.files.keys().map(|file| self.data.join(file)) {
            remove_if_present(&path).map_err(|error| Diagnostic::io("remove", &path, error))?;
        }
        for file in files.keys() {
            let (from, to) = (self.path(file), self.data.join(file));
            let unwritable = |error| Diagnostic::io("write", &to, error);
            fs::create_dir_all(to.parent().unwrap_or(&self.data)).map_err(unwritable)?;
            if fs::rename(&from, &to).is_err() {
                write_atomically(
                    &to,
                    &fs::read(&from).map_err(unwritable)?,
                    self.scratch.path(),
                )?;
            }
        }
        Ok(())
    }
}

fn cannot_swap(error: &io::Error) -> bool {
    use ErrorKind::{CrossesDevices, InvalidInput, ResourceBusy, Unsupported};
    matches!(
        error.kind(),
        CrossesDevices | InvalidInput | ResourceBusy | Unsupported
    )
}

fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|error| match error.kind() {
        ErrorKind::AlreadyExists => Err(error),
        _ => io::copy(&mut File::open(from)?, &mut File::create_new(to)?).map(drop),
    })
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
