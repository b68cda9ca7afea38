//! Writes a package beside its destination, and then moves it there in one step.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use cairn_problem::{Diagnostic, Fault, file_name};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::{Entry, Package, Replace, check_destination, is_zip};

/// On tests, which are mostly digits, higher levels take far longer and save little.
const COMPRESSION_LEVEL: i64 = 3;

const DRAFT_PREFIX: &str = ".cairn-draft-";

impl Package {
    /// Writes a zip if `path` ends in `.zip`, else a folder. The same files give the same bytes.
    pub fn save(mut self, path: &Path, replace: Replace) -> Result<(), Diagnostic> {
        self.add_checksum();
        let beside = DraftFolder::beside(path)?;
        let draft = beside.path().join("new");
        let written = match is_zip(path) {
            true => self.write_zip(&draft),
            false => self.write_folder(&draft),
        };
        written.map_err(|error| Diagnostic::io("write", path, error))?;
        check_destination(path, replace)?;
        self.check_nothing_added(path)?;
        beside.replace_destination(&draft)
    }

    pub(crate) fn write_folder(&self, folder: &Path) -> io::Result<()> {
        for (name, entry) in &self.entries {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            if let Entry::Link(target) = entry {
                cairn_os::symlink(target, path)?;
                continue;
            }
            entry.write_to(&mut File::create_new(&path)?)?;
            if let Entry::Executable(_) = entry {
                cairn_os::make_executable(&path)?;
            }
        }
        Ok(())
    }

    fn write_zip(&self, path: &Path) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?)).set_auto_large_file();
        zip.set_comment(self.zip_comment())?;
        let oldest = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT);
        let later = DateTime::from_date_and_time(1980, 1, 3, 0, 0, 0).unwrap_or_default();
        let (usual, mut folders) = (oldest.last_modified_time(later), HashSet::new());
        for (name, entry) in &self.entries {
            // DOMjudge finds a solution that is a folder by the folder's own entry.
            for (end, _) in name.match_indices('/') {
                if folders.insert(&name[..end]) {
                    zip.add_directory(&name[..=end], usual.unix_permissions(0o755))?;
                }
            }
            // CMS skips a task whose files are older than its mark. Unpacking sets that back.
            for (main, mark) in [("task.yaml", ".itime"), ("contest.yaml", ".itime_contest")] {
                if let Some(folder) = name.strip_suffix(main)
                    && file_name(name) == main
                    && !self.has(&format!("{folder}{mark}"))
                {
                    zip.start_file(format!("{folder}{mark}"), oldest.unix_permissions(0o644))?;
                }
            }
            let options = usual.unix_permissions(entry.mode());
            if let Entry::Link(target) = entry {
                zip.add_symlink(name, target, options)?;
            } else {
                zip.start_file(name, options.compression_level(Some(COMPRESSION_LEVEL)))?;
                entry.write_to(&mut zip)?;
            }
        }
        zip.finish()?.flush()
    }
}

impl Entry {
    fn mode(&self) -> u32 {
        match self {
            Self::Executable(_) | Self::Link(_) => 0o755,
            Self::Bytes(_) | Self::Copy(..) => 0o644,
        }
    }

    fn write_to(&self, writer: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) | Self::Executable(bytes) => writer.write_all(bytes),
            Self::Copy(path, _) => io::copy(&mut File::open(path)?, writer).map(drop),
            Self::Link(target) => writer.write_all(target.as_bytes()),
        }
    }
}

/// A hidden folder on the destination's disk, which goes away when this is dropped. If the process
/// is killed first, the next one made beside it removes it.
pub(crate) struct DraftFolder {
    folder: TempDir,
    /// Tells other processes that the folder is in use.
    _lock: File,
    destination: std::path::PathBuf,
}

impl DraftFolder {
    pub fn beside(destination: &Path) -> Result<Self, Diagnostic> {
        let prepare = || {
            let destination = (destination.canonicalize())
                .or_else(|_| std::path::absolute(destination.components().as_path()))?;
            let parent = destination.parent().unwrap_or(&destination);
            fs::create_dir_all(parent)?;
            remove_abandoned_drafts(parent);
            loop {
                let folder = TempDir::with_prefix_in(DRAFT_PREFIX, parent)?;
                let lock = File::open(folder.path()).and_then(|file| file.lock().map(|()| file));
                // Until it is locked, another process may take it for abandoned.
                if folder.path().exists() {
                    return Ok(Self {
                        folder,
                        _lock: lock?,
                        destination,
                    });
                }
            }
        };
        prepare().map_err(|error| Diagnostic::io("create", destination, error).blame(Fault::Usage))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Fails if the destination is a folder that holds anything.
    pub fn fill_destination(&self, draft: &Path) -> Result<(), Diagnostic> {
        let moved = fs::rename(draft, &self.destination);
        moved.map_err(|error| Diagnostic::io("write", &self.destination, error))
    }

    fn replace_destination(&self, draft: &Path) -> Result<(), Diagnostic> {
        let old = self.path().join("old");
        let is_set_aside = self.destination.is_dir() && fs::rename(&self.destination, &old).is_ok();
        self.fill_destination(draft).inspect_err(|_| {
            if is_set_aside {
                fs::rename(&old, &self.destination).ok();
            }
        })
    }
}

fn remove_abandoned_drafts(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if file_name(entry.path()).starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            // One that cannot be removed is in nobody's way.
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
