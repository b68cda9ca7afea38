//! What a build finds before it starts: the lock, the cases, the last record and `data/`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use cairn_generate::Version;
use cairn_problem::{
    Case, ChosenSuite, Content, Diagnostic, Digest, LOCK_FILE, Lock, Problem, is_litter, shown,
};
use walkdir::WalkDir;

use super::derived::{Choices, test_names};
use super::fingerprints::Fingerprints;
use super::jury::Jury;
use super::record::Record;
use super::{Files, Mode, Options};
use cairn_judge::Runner;

pub(super) struct Snapshot<'p> {
    problem: &'p Problem,
    pub lock: Option<Lock>,
    /// The version of the way of drawing to use.
    pub generator: Version,
    /// The samples, then the rest of `cases/`.
    pub cases: Vec<Case>,
    /// Of all that decides the tests, but for programs.
    pub sources: Digest,
    pub record: Option<Record>,
    pub data: DataFolder,
    is_upgrading: bool,
}

impl<'p> Snapshot<'p> {
    pub fn take(
        problem: &'p Problem,
        options: Options,
        fingerprints: &mut Fingerprints,
    ) -> Result<Self, Diagnostic> {
        let lock = Lock::read(&problem.root)?;
        let generator = generator_version(lock.as_ref(), options)?;
        let cases = [problem.samples.clone(), problem.cases()?].concat();
        let mut sources = vec![format!(
            "{} {generator:?} {}",
            own_identity(),
            problem.digest
        )];
        for case in &cases {
            for content in [Some(&case.input), case.answer.as_ref()] {
                sources.push(match content {
                    Some(Content::File(path)) => {
                        format!("{} {}", case.name, fingerprints.digest(path)?)
                    }
                    _ => String::new(),
                });
            }
        }
        Ok(Self {
            problem,
            lock,
            generator,
            cases,
            sources: Digest::of_parts(sources),
            record: Record::load(problem)?.filter(|_| options.mode != Mode::Check),
            data: DataFolder::of(problem, fingerprints)?,
            is_upgrading: options.upgrade,
        })
    }

    /// The last build's record, if building again would make what `data/` holds now.
    pub fn take_current_record(&mut self, runner: &Runner) -> Result<Option<Record>, Diagnostic> {
        let Some(record) = &self.record else {
            return Ok(None);
        };
        let current = record.sources == self.sources
            && !self.is_upgrading
            && [&record.locked, &record.derived].contains(&&self.locked_choices())
            && record.files() == self.data.files
            && record.programs == Jury::new(self.problem, runner, &self.cases).keys()?;
        Ok(self.record.take_if(|_| current))
    }

    pub fn locked_choices(&self) -> Choices {
        self.lock
            .as_ref()
            .map(|it| it.derived.clone())
            .unwrap_or_default()
    }

    /// What the lock, or else the last build, chose for this description, and the files that came of it.
    pub fn stored_choice(
        &self,
        suite: &str,
        description: Digest,
    ) -> Option<(&ChosenSuite, Cow<'_, Files>)> {
        let fits = |it: &&ChosenSuite| it.description == description && !self.is_upgrading;
        let locked = self.lock.as_ref().and_then(|it| {
            Some((
                it.derived.get(suite).filter(fits)?,
                Cow::Borrowed(&it.files),
            ))
        });
        locked.or_else(|| {
            let record = self.record.as_ref()?;
            Some((
                record.derived.get(suite).filter(fits)?,
                Cow::Owned(record.files()),
            ))
        })
    }

    /// The suites whose stored tests are no longer valid, or no longer have their answers.
    pub fn outdated_suites(&self, made: &Record) -> BTreeSet<String> {
        let now = made.files();
        let is_outdated = |(suite, chosen): &(&String, &ChosenSuite)| {
            let Some((_, then)) = self.stored_choice(suite, chosen.description) else {
                return false;
            };
            let differs = |file: String| {
                now.get(&file)
                    .zip(then.get(&file))
                    .is_some_and(|(now, then)| now != then)
            };
            test_names(suite, chosen).any(|name| {
                made.refused.contains(&name)
                    || differs(format!("{name}.in"))
                    || differs(format!("{name}.ans"))
            })
        };
        made.derived
            .iter()
            .filter(is_outdated)
            .map(|(suite, _)| suite.clone())
            .collect()
    }
}

/// Tells one build of Cairn from another, so that none trusts the shortcuts of another.
fn own_identity() -> String {
    let binary = env::current_exe().and_then(fs::metadata);
    let stamp = binary.map(|file| (file.len(), file.modified().ok()));
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), stamp.ok())
}

fn generator_version(lock: Option<&Lock>, options: Options) -> Result<Version, Diagnostic> {
    let newest = Version::NEWEST.number();
    match lock.map_or(newest, |lock| lock.generator) {
        newer if newer > newest => Err(Diagnostic::usage(format!(
            "{LOCK_FILE} was written by a newer Cairn, with generator {newer}"
        ))
        .help(format!(
            "this release has generator {newest} and would draw other tests; install a newer one"
        ))),
        _ if options.upgrade => Ok(Version::NEWEST),
        locked => Version::from_number(locked).ok_or_else(|| {
            Diagnostic::usage(format!(
                "{LOCK_FILE} asks for generator {locked}, and there is none"
            ))
            .help("`cairn gen --upgrade` draws the tests with the newest")
        }),
    }
}

/// What lies in `data/`.
pub(super) struct DataFolder {
    pub folder: PathBuf,
    pub files: Files,
    /// Hidden files and the litter of file managers, by their paths below `data/`. They are no tests,
    /// and are left where they are.
    pub bystanders: Vec<PathBuf>,
}

impl DataFolder {
    pub fn of(problem: &Problem, fingerprints: &mut Fingerprints) -> Result<Self, Diagnostic> {
        let folder = problem.data_dir();
        let (mut files, mut bystanders) = (Files::new(), Vec::new());
        if folder.is_file() {
            let message = format!(
                "{} is a file, but the tests need a folder of that name",
                shown(&folder)
            );
            return Err(Diagnostic::usage(message).help("move it away"));
        }
        let entries = folder.exists().then(|| WalkDir::new(&folder).min_depth(1));
        for entry in entries.into_iter().flatten() {
            let entry = entry.map_err(|error| Diagnostic::io("read", &folder, error.into()))?;
            let inside = entry.path().strip_prefix(&folder).unwrap_or(entry.path());
            let kind = entry.file_type();
            if kind.is_dir() {
                continue;
            } else if inside.iter().any(is_litter) {
                bystanders.push(inside.to_owned());
                continue;
            }
            // Reading a link or a pipe might fail or never end, and a build writes neither.
            let digest = match kind.is_file() {
                true => fingerprints.digest(entry.path())?,
                false => Digest::of(b"not a regular file"),
            };
            files.insert(inside.to_string_lossy().into_owned(), digest);
        }
        Ok(Self {
            folder,
            files,
            bystanders,
        })
    }
}
