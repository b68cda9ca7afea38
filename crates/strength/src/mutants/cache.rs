//! What an earlier audit learnt of one solution's mutants. Losing it costs only time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use cairn_problem::cache_file;
use cairn_problem::{Digest, Problem};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cached {
    /// Of the solution, the judge and the limits. With another, nothing here holds.
    pub setting: Option<Digest>,
    /// For each mutant, a test that catches it.
    pub caught: BTreeMap<String, Digest>,
    /// These passed `tests`, and `search` found nothing against them.
    pub undistinguished: BTreeSet<String>,
    pub tests: Option<Digest>,
    pub search: Option<Digest>,
}

fn file(problem: &Problem, solution: &str) -> Option<PathBuf> {
    let name = format!("{:.32}", Digest::of(solution.as_bytes()));
    Some(problem.cache_dir().ok()?.join("mutants").join(name))
}

impl Cached {
    pub fn load(problem: &Problem, solution: &str, setting: Digest) -> Self {
        let cached: Option<Self> = file(problem, solution).and_then(|it| cache_file::load(&it));
        let cached = cached.filter(|it| it.setting == Some(setting));
        cached.unwrap_or_default()
    }

    pub fn save(&self, problem: &Problem, solution: &str) -> Option<()> {
        let file = file(problem, solution)?;
        fs::create_dir_all(file.parent()?).ok()?;
        cache_file::save(&file, self).ok()
    }
}
