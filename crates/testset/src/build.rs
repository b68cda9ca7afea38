//! Brings `data/` up to date with problem.toml.
//!
//! A build looks at what is there and stops if the record of the last build still holds. Otherwise it
//! makes every input while the reference compiles, then every answer, all in a staging folder, and
//! swaps that with `data/` in one step. Whatever the last build made by the same means is reused.

mod answers;
mod declared;
mod derived;
mod drift;
mod examiner;
mod failures;
mod fingerprints;
mod generators;
mod guard;
mod inputs;
mod jury;
mod maker;
mod record;
mod snapshot;
mod stage;
mod test_list;
mod validators;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use cairn_problem::{Diagnostic, Digest, LOCK_FILE, Lock, Problem, Test, write_atomically};

pub use self::drift::{Change, ChangeKind, EDITED_DATA, LINE_ENDS_HELP};
use self::fingerprints::Fingerprints;
use self::guard::Guard;
use self::jury::Jury;
use self::maker::Maker;
use self::record::{LastBuild, Record};
use self::snapshot::{DataFolder, Snapshot};
use self::stage::Stage;
pub use self::validators::Validators;
pub use self::warnings::WARNINGS;
use cairn_judge::{Pool, Progress, Runner};

/// The digests of files, by their paths below `data/`.
type Files = BTreeMap<String, Digest>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Writes `data/` and the lock.
    #[default]
    Update,
    /// Writes `data/`, but never the lock.
    KeepLock,
    /// Makes every test afresh, and writes neither.
    Check,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub mode: Mode,
    /// Replace files in `data/` that were added or edited by hand.
    pub force: bool,
    /// Draw in the newest way rather than in the lock's, and choose the derived tests afresh.
    pub upgrade: bool,
}

impl Options {
    pub fn keep_lock() -> Self {
        Self {
            mode: Mode::KeepLock,
            ..Self::default()
        }
    }
}

/// The tests of a problem. While this lives no other build replaces them, so drop it before building
/// the same problem again.
pub struct Built {
    /// Samples, cases, declared suites, derived suites.
    pub tests: Vec<Test>,
    pub had_lock: bool,
    /// How the tests differ from the lock as it was.
    pub drift: Vec<Change>,
    /// How the tests differ from `data/` as it was; `None` if there was none.
    pub data_drift: Option<Vec<Change>>,
    pub warnings: Vec<Diagnostic>,
    /// If this build chose the derived tests: what that could not do.
    pub choice_notes: Vec<String>,
    _guard: Guard,
}

pub fn build(
    problem: &Problem,
    pool: &Pool,
    options: Options,
    progress: &dyn Progress,
) -> Result<Built, Diagnostic> {
    // Only a lock of generator 1 excuses these, and the problem would not open without it.
    let mut mistakes = problem
        .doubts
        .iter()
        .filter(|it| it.name == Some(cairn_problem::MISREAD_CONSTRAINT));
    if let Some(mistake) = mistakes.next().filter(|_| options.upgrade) {
        return Err(Diagnostic {
            notes: Vec::new(),
            ..mistake.clone()
        });
    }
    let mut guard = Guard::acquire(&problem.root, progress)?;
    let runner = Runner::new(problem, pool)?.upgrading(options.upgrade);
    let mut build = Build {
        problem,
        runner: &runner,
        options,
        progress,
        fingerprints: Fingerprints::load(problem)?,
    };
    loop {
        let mut snapshot = Snapshot::take(problem, options, &mut build.fingerprints)?;
        if options.mode == Mode::Check {
            if guard.is_exclusive() {
                Stage::clear_leftovers(problem)?;
            }
            guard.share(progress)?;
            return build.check(snapshot, guard);
        }
        if let Some(record) = snapshot.take_current_record(&runner)? {
            build.write_lock(&snapshot, &record)?;
            return build.finish(&snapshot, &record, Some(Vec::new()), guard);
        }
        if guard.is_exclusive() {
            return build.update(snapshot, guard);
        }
        // Whoever is waited for may do this very work, so the snapshot is taken again.
        guard.exclude_others(progress)?;
    }
}

struct Build<'a> {
    problem: &'a Problem,
    runner: &'a Runner<'a>,
    options: Options,
    progress: &'a dyn Progress,
    fingerprints: Fingerprints,
}

impl Build<'_> {
    fn check(self, snapshot: Snapshot, guard: Guard) -> Result<Built, Diagnostic> {
        let (_stage, record) = self.make(&snapshot, &LastBuild::default())?;
        let data_drift = snapshot.data.detailed_drift(&record.files());
        self.finish(&snapshot, &record, data_drift, guard)
    }

    fn update(mut self, snapshot: Snapshot, guard: Guard) -> Result<Built, Diagnostic> {
        Stage::clear_leftovers(self.problem)?;
        let earlier = LastBuild::new(snapshot.record.as_ref(), &snapshot.data);
        let (stage, mut record) = self.make(&snapshot, &earlier)?;
        let files = record.files();

        // Making the tests may have taken long enough for someone to edit data/.
        let data = DataFolder::of(self.problem, &mut self.fingerprints)?;
        if !self.options.force {
            drift::refuse_to_lose(&data, &snapshot, &files)?;
        }
        let data_drift = data.drift(&files);
        // Saved first, so that after a kill both the old files and the new are known to be ours.
        record.note_replaced(&data.files);
        record.save(self.problem)?;
        let changed = data.files != files;
        if changed {
            stage.publish(&data, &files)?;
        }
        self.write_lock(&snapshot, &record)?;
        drop(stage);
        if changed {
            self.fingerprints.learn(&self.problem.data_dir(), &files);
        }
        self.finish(&snapshot, &record, data_drift, guard)
    }

    /// Makes every input and answer in a stage: twice, if stored choices turn out to have other answers.
    fn make(
        &self,
        snapshot: &Snapshot,
        earlier: &LastBuild,
    ) -> Result<(Stage, Record), Diagnostic> {
        let make = |outdated: &BTreeSet<String>| {
            let stage = Stage::new(self.problem)?;
            let jury = Jury::new(self.problem, self.runner, &snapshot.cases);
            let record = thread::scope(|scope| {
                scope.spawn(|| jury.compile_ahead());
                Maker::new(&jury, &stage, earlier, snapshot, self.progress)?.make(outdated)
            })?;
            Ok((stage, record))
        };
        let made = make(&BTreeSet::new())?;
        let outdated = snapshot.outdated_suites(&made.1);
        if outdated.is_empty() || self.options.mode == Mode::Check {
            return Ok(made);
        }
        drop(made);
        make(&outdated)
    }

    fn write_lock(&self, snapshot: &Snapshot, record: &Record) -> Result<(), Diagnostic> {
        let lock = Lock {
            generator: snapshot.generator.number(),
            files: record.files(),
            derived: record.derived.clone(),
        };
        if self.options.mode != Mode::Update || snapshot.lock.as_ref() == Some(&lock) {
            return Ok(());
        }
        let path = self.problem.root.join(LOCK_FILE);
        // A link stays, and what it points to is replaced.
        let path = path.canonicalize().unwrap_or(path);
        write_atomically(
            &path,
            lock.to_string().as_bytes(),
            &self.problem.cache_dir()?,
        )
    }

    fn finish(
        self,
        snapshot: &Snapshot,
        record: &Record,
        data_drift: Option<Vec<Change>>,
        mut guard: Guard,
    ) -> Result<Built, Diagnostic> {
        self.fingerprints.save();
        guard.share(self.progress)?;
        let locked = snapshot.lock.as_ref().map(|lock| &lock.files);
        let data = self.problem.data_dir();
        let warnings = record.warnings.iter();
        let tests: Vec<_> = record.tests.iter().map(|entry| entry.test(&data)).collect();
        let of_whole = crate::test_set::warnings(self.problem, &tests, self.runner);
        Ok(Built {
            tests,
            had_lock: locked.is_some(),
            drift: drift::between(locked.unwrap_or(&Files::new()), &record.files()),
            data_drift,
            warnings: warnings
                .map(|warning| warning.warning(self.problem))
                .chain(of_whole)
                .chain(self.problem.doubts.iter().cloned())
                .collect(),
            choice_notes: record.choice_notes.clone(),
            _guard: guard,
        })
    }
}
