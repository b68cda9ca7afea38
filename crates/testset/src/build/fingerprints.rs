//! The digests of files in `data/` and `cases/`, remembered so that unchanged ones are not read.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use cairn_os::FileStamp;
use cairn_problem::{Diagnostic, Digest, Problem, cache_file};

use super::Files;

pub(super) struct Fingerprints {
    path: PathBuf,
    remembered: HashMap<FileStamp, Digest>,
    /// What was asked for this time; the rest is forgotten.
    used: HashMap<FileStamp, Digest>,
}

fn settled_stamp(file: &Metadata) -> Option<FileStamp> {
    Some(FileStamp::of(file)).filter(FileStamp::is_settled)
}

impl Fingerprints {
    pub fn load(problem: &Problem) -> Result<Self, Diagnostic> {
        let path = problem.cache_dir()?.join("fingerprints");
        let remembered: Vec<(FileStamp, Digest)> = cache_file::load(&path).unwrap_or_default();
        Ok(Self {
            path,
            remembered: remembered.into_iter().collect(),
            used: HashMap::new(),
        })
    }

    pub fn digest(&mut self, path: &Path) -> Result<Digest, Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", path, error);
        let stamp = settled_stamp(&fs::metadata(path).map_err(unreadable)?);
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
            Some((
                settled_stamp(&fs::metadata(folder.join(name)).ok()?)?,
                digest,
            ))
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
