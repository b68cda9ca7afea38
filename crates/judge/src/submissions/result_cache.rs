//! The result cache: one file for a solution under one set of rules.
//!
//! It only saves time, so a file that cannot be read or written counts as empty.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use cairn_problem::{Digest, Test, cache_file};
use cairn_toolchain::Executable;

use crate::{Judge, Judgement, Verdict};

const MAX_FILES: usize = 500;
const MAX_BYTES: u64 = 64 << 20;
/// How many results are kept for tests that are not among the present ones.
const MAX_SPARE: usize = 500;

type Results = BTreeMap<Digest, Judgement>;

pub struct ResultCache {
    folder: PathBuf,
    file: PathBuf,
    results: Results,
}

impl ResultCache {
    /// With `afresh`, what is remembered is ignored and will be replaced.
    pub fn open(judge: &Judge, program: &Executable, afresh: bool) -> Self {
        let runner = judge.runner();
        let rules = format!("{:?} {}", runner.limits(), runner.pool().isolation());
        let key = Digest::of_parts([program.key(), &judge.identity(), &rules]);
        let folder = runner.cache_dir().join("results");
        let file = folder.join(format!("{key:.32}"));
        let results = if afresh {
            None
        } else {
            cache_file::load(&file)
        };
        Self {
            folder,
            file,
            results: results.unwrap_or_default(),
        }
    }

    pub fn recall(&self, test: &Test) -> Option<Judgement> {
        if self.results.is_empty() {
            return None;
        }
        Some(Judgement {
            cached: true,
            ..self.results.get(&key_of(test))?.clone()
        })
    }

    pub fn save(&self, tests: &[Test], judged: &[Option<Judgement>]) {
        // A close call may go the other way next time, and points depend on the subtasks.
        let is_settled =
            |it: &&Judgement| !it.rerun && it.verdict != Verdict::JudgeError && it.points.is_none();
        let settled = (tests.iter().zip(judged))
            .filter_map(|(test, it)| Some((key_of(test), it.as_ref().filter(is_settled)?)));
        let mut results: BTreeMap<_, _> = settled.collect();
        if results.values().all(|it| it.cached) && !self.results.is_empty() {
            return;
        }
        let spare = self
            .results
            .iter()
            .filter(|(key, _)| !results.contains_key(key));
        let spare: Vec<_> = spare.take(MAX_SPARE).map(|(key, it)| (*key, it)).collect();
        results.extend(spare);
        let is_new = !self.file.exists();
        let _ = fs::create_dir_all(&self.folder);
        let _ = cache_file::save(&self.file, &results);
        if is_new {
            let _ = trim(&self.folder);
        }
    }
}

fn key_of(test: &Test) -> Digest {
    Digest::of_parts([test.input_digest, test.answer_digest])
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
