//! Keeps commands that run at once from changing `data/` under each other.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use cairn_problem::Diagnostic;

use cairn_judge::Progress;

/// A lock on the problem's folder itself, which outlasts a deleted cache and ends with the process.
/// Readers of `data/` share it, and a writer holds it alone.
pub(super) struct Guard {
    folder: File,
    path: PathBuf,
    exclusive: bool,
}

impl Guard {
    /// Exclusive if no one else is at work, and otherwise shared.
    pub fn acquire(root: &Path, progress: &dyn Progress) -> Result<Self, Diagnostic> {
        let folder = File::open(root).map_err(|error| Diagnostic::io("open", root, error))?;
        // Some network disks cannot lock a folder. Refusing to work there would help no one.
        let exclusive = !matches!(folder.try_lock(), Err(TryLockError::WouldBlock));
        let guard = Self {
            folder,
            path: root.to_owned(),
            exclusive,
        };
        if !exclusive {
            guard.wait(File::try_lock_shared, File::lock_shared, progress)?;
        }
        Ok(guard)
    }

    pub fn is_exclusive(&self) -> bool {
        self.exclusive
    }

    pub fn exclude_others(&mut self, progress: &dyn Progress) -> Result<(), Diagnostic> {
        self.exclusive = true;
        self.wait(File::try_lock, File::lock, progress)
    }

    pub fn share(&mut self, progress: &dyn Progress) -> Result<(), Diagnostic> {
        self.exclusive = false;
        self.wait(File::try_lock_shared, File::lock_shared, progress)
    }

    /// `flock` lets go of the lock that it holds before it waits, so two waiters cannot deadlock.
    fn wait(
        &self,
        try_lock: fn(&File) -> Result<(), TryLockError>,
        lock: fn(&File) -> io::Result<()>,
        progress: &dyn Progress,
    ) -> Result<(), Diagnostic> {
        if !matches!(try_lock(&self.folder), Err(TryLockError::WouldBlock)) {
            return Ok(());
        }
        progress.waiting("waiting for another cairn command that is using data/");
        lock(&self.folder).map_err(|error| Diagnostic::io("lock", &self.path, error))
    }
}
