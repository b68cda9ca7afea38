//! The result cache: one file for a solution under one set of rules.
//!
//! It only saves time, so a file that cannot be read or written counts as empty.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cairn_problem::{Diagnostic, Digest, Test, cache_file};
use cairn_toolchain::Executable;

use crate::terms::Terms;
use crate::{Judge, Judgement, Verdict};

const MAX_FILES: usize = 500;
const MAX_BYTES: u64 = 64 << 20;
/// How many results are kept that were not asked for this time.
const MAX_SPARE: usize = 500;

type Results = BTreeMap<Digest, Judgement>;

pub struct ResultCache {
    folder: PathBuf,
    file: PathBuf,
    earlier: Results,
    used: Mutex<Results>,
}

impl ResultCache {
    /// With `afresh`, what is remembered is ignored and will be replaced.
    pub fn open(judge: &Judge, program: &Executable, afresh: bool) -> Self {
        let runner = judge.runner();
        let rules = format!("{:?} {}", runner.limits(), runner.pool().isolation());
        let key = Digest::of_parts([program.key(), &judge.identity(), &rules]);
        let folder = runner.cache_dir().join("results");
        let file = folder.join(format!("{key:.32}"));
        let earlier = if afresh {
            None
        } else {
            cache_file::load(&file)
        };
        Self {
            folder,
            file,
            earlier: earlier.unwrap_or_default(),
            used: Mutex::default(),
        }
    }

    pub fn get_or_run(
        &self,
        test: &Test,
        terms: Terms,
        run: impl FnOnce() -> Result<Judgement, Diagnostic>,
    ) -> Result<Judgement, Diagnostic> {
        let terms = Digest::of(format!("{terms:?}").as_bytes());
        let key = Digest::of_parts([test.input_digest, test.answer_digest, terms]);
        let judgement = match self.earlier.get(&key) {
            Some(earlier) => Judgement {
                cached: true,
                ..earlier.clone()
            },
            None => run()?,
        };
        // A close call may go the other way next time.
        if !judgement.rerun && judgement.verdict != Verdict::JudgeError {
            let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
            used.insert(key, judgement.clone());
        }
        Ok(judgement)
    }

    pub fn save(self) {
        let mut results = self
            .used
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        if results.values().all(|it| it.cached) && !self.earlier.is_empty() {
            return;
        }
        let spare = self
            .earlier
            .into_iter()
            .filter(|(key, _)| !results.contains_key(key));
        let spare: Vec<_> = spare.take(MAX_SPARE).collect();
        results.extend(spare);
        let is_new = !self.file.exists();
        let _ = fs::create_dir_all(&self.folder);
        let _ = cache_file::save(&self.file, &results);
        if is_new {
            let _ = trim(&self.folder);
        }
    }
}

/// Removes the oldest files beyond the bounds.
fn trim(folder: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let metadata = entry.metadata()?;
        files.push((metadata.modified()?, metadata.len(), entry.path()));
    }
    files.sort();
    let mut total = 0;
    for (newer, (_, size, path)) in files.into_iter().rev().enumerate() {
        total += size;
        if newer >= MAX_FILES || total > MAX_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
