//! The digests of files in `data/` and `cases/`, remembered so that unchanged ones are not read.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cairn_problem::{Diagnostic, Digest, Problem};
use serde::{Deserialize, Serialize};

use super::{Files, cache_file};

pub(super) struct Fingerprints {
    path: PathBuf,
    remembered: HashMap<Stamp, Digest>,
    /// What was asked for this time; the rest is forgotten.
    used: HashMap<Stamp, Digest>,
}

/// One state of one file: its device, inode, size, and change time in seconds and nanoseconds. Unlike
/// the modification time, the change time cannot be set back.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Stamp(u64, u64, u64, i64, i64);

impl Stamp {
    /// `None` for a file that changed so lately that it could change again within the same tick of
    /// the disk's clock.
    fn of(file: &Metadata) -> Option<Self> {
        let (seconds, nanoseconds) = (file.ctime(), file.ctime_nsec());
        let tick = Duration::from_millis(if nanoseconds == 0 { 2000 } else { 20 });
        let changed = Duration::new(seconds.try_into().ok()?, nanoseconds.try_into().ok()?);
        let settled = SystemTime::UNIX_EPOCH.elapsed().ok()? > changed + tick;
        settled.then(|| Self(file.dev(), file.ino(), file.len(), seconds, nanoseconds))
    }
}

impl Fingerprints {
    pub fn load(problem: &Problem) -> Result<Self, Diagnostic> {
        let path = problem.cache_dir()?.join("fingerprints");
        let remembered: Vec<(Stamp, Digest)> = cache_file::load(&path).unwrap_or_default();
        Ok(Self {
            path,
            remembered: remembered.into_iter().collect(),
            used: HashMap::new(),
        })
    }

    pub fn digest(&mut self, path: &Path) -> Result<Digest, Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", path, error);
        let stamp = Stamp::of(&fs::metadata(path).map_err(unreadable)?);
        let known = stamp.and_then(|stamp| self.remembered.get(&stamp).or(self.used.get(&stamp)));
        let digest = match known {
            Some(&digest) => digest,
            None => Digest::of_file(path).map_err(unreadable)?,
        };
        self.used.extend(stamp.map(|stamp| (stamp, digest)));
        Ok(digest)
    }

    /// Takes the digests of files that were just written on trust.
    pub fn learn(&mut self, folder: &Path, files: &Files) {
        let stamped = files.iter().filter_map(|(name, &digest)| {
            Some((Stamp::of(&fs::metadata(folder.join(name)).ok()?)?, digest))
        });
        self.used.extend(stamped);
    }

    pub fn save(&self) {
        if self.used != self.remembered {
            // Losing these costs only time.
            let _ = cache_file::save(&self.path, &self.used.iter().collect::<Vec<_>>());
        }
    }
}
