//! What the last build made and by what means, so that the next need not do it again.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cairn_problem::{Diagnostic, Digest, Problem, Test};
use serde::{Deserialize, Serialize};

use super::Files;
use super::derived::Choices;
use super::jury::Keys;
use super::snapshot::DataFolder;
use super::warnings::Warning;
use cairn_problem::cache_file;

const FILE: &str = "tests";

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// Of problem.toml, `cases/` and Cairn itself.
    pub sources: Digest,
    pub programs: Keys,
    pub tests: Vec<TestRecord>,
    pub derived: Choices,
    /// What the lock had chosen at the time.
    pub locked: Choices,
    /// The names of the derived tests that had to be left out.
    pub refused: BTreeSet<String>,
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub choice_notes: Vec<String>,
    /// The draws that an `answer` glob turned down.
    pub turned_down: BTreeSet<Digest>,
    /// The files of `data/` that this build was about to replace.
    pub replaced: Files,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TestRecord {
    pub input: InputRecord,
    pub answer: Digest,
    /// Whether a person wrote the answer, which may then differ from the reference's.
    pub by_hand: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct InputRecord {
    pub name: String,
    pub suite: String,
    pub digest: Digest,
    pub size: u64,
    pub subtasks: Vec<usize>,
    /// Of the outside generator that wrote it, and its arguments.
    pub command: Option<Digest>,
}

impl InputRecord {
    pub fn file(&self) -> String {
        format!("{}.in", self.name)
    }

    pub fn answer_file(&self) -> String {
        format!("{}.ans", self.name)
    }
}

impl TestRecord {
    pub fn test(&self, data: &Path) -> Test {
        let input = &self.input;
        Test {
            name: input.name.clone(),
            suite: input.suite.clone(),
            input: data.join(input.file()),
            answer: data.join(input.answer_file()),
            input_digest: input.digest,
            answer_digest: self.answer,
            input_size: input.size,
            subtasks: input.subtasks.clone(),
        }
    }
}

impl Record {
    pub fn load(problem: &Problem) -> Result<Option<Self>, Diagnostic> {
        Ok(cache_file::load(&problem.cache_dir()?.join(FILE)))
    }

    pub fn save(&self, problem: &Problem) -> Result<(), Diagnostic> {
        cache_file::save(&problem.cache_dir()?.join(FILE), self)
    }

    pub fn files(&self) -> Files {
        let pair = |TestRecord { input, answer, .. }: &TestRecord| {
            [(input.file(), input.digest), (input.answer_file(), *answer)]
        };
        self.tests.iter().flat_map(pair).collect()
    }

    pub fn note_replaced(&mut self, old: &Files) {
        let new = self.files();
        self.replaced = old.clone();
        self.replaced
            .retain(|name, digest| new.get(name) != Some(digest));
    }
}

/// The tests of the last build that are still whole in `data/`.
#[derive(Default)]
pub(super) struct LastBuild<'a> {
    record: Option<&'a Record>,
    files: Option<&'a Files>,
    by_input: HashMap<Digest, &'a TestRecord>,
    by_command: HashMap<Digest, &'a TestRecord>,
}

impl<'a> LastBuild<'a> {
    pub fn new(record: Option<&'a Record>, data: &'a DataFolder) -> Self {
        let mut earlier = Self {
            record,
            files: Some(&data.files),
            ..Self::default()
        };
        for entry in record.iter().flat_map(|record| &record.tests) {
            let input = &entry.input;
            if earlier.has(&input.file(), input.digest)
                && earlier.has(&input.answer_file(), entry.answer)
            {
                earlier.by_input.insert(input.digest, entry);
                earlier
                    .by_command
                    .extend(input.command.map(|command| (command, entry)));
            }
        }
        earlier
    }

    /// Whether `data/` has this very file.
    pub fn has(&self, name: &str, digest: Digest) -> bool {
        self.files
            .is_some_and(|files| files.get(name) == Some(&digest))
    }

    pub fn generated_by(&self, command: Digest) -> Option<&'a TestRecord> {
        self.by_command.get(&command).copied()
    }

    pub fn was_validated(&self, input: Digest, validators: Digest) -> bool {
        let same = |record: &Record| record.programs.validators == validators;
        self.record.is_some_and(same) && self.by_input.contains_key(&input)
    }

    /// The test with this input, if answers are still made and checked in the same way.
    pub fn answered(&self, input: Digest, answerer: Digest) -> Option<&'a TestRecord> {
        self.record
            .filter(|record| record.programs.answerer == answerer)?;
        self.by_input.get(&input).copied()
    }

    pub fn turned_down(&self, draw: Digest) -> bool {
        self.record
            .is_some_and(|record| record.turned_down.contains(&draw))
    }
}
