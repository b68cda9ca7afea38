//! The mutants of one accepted solution, from their source to their fate.

mod builds;
mod cache;
mod groups;
mod proof;
mod slow_search;
pub(crate) mod source;
mod timed_tests;

use std::collections::HashSet;
use std::path::Path;

use cairn_judge::{Executable, Progress};
use cairn_problem::{Diagnostic, Digest, Test};

use self::builds::Builds;
use self::cache::Cached;
use self::groups::Group;
use self::proof::Costs;
use self::timed_tests::{TimedTests, identity};
use crate::harness::{Candidate, Harness};
use crate::mutants::source::{Dialect, Edit};
use crate::search::{Counterexample, Deadline, FailedRun};

/// What became of the mutants of one solution.
pub struct Mutated {
    pub name: String,
    pub caught: usize,
    pub missed: Vec<Missed>,
    /// They pass the tests, and no input was found on which they fail.
    pub undistinguished: Vec<Edit>,
    /// Mutants beyond the sample.
    pub left_out: usize,
    /// A valid input on which the solution itself fails.
    pub flaw: Option<Counterexample>,
}

/// A mutant that passes the tests, and an input on which it is wrong.
pub struct Missed {
    pub edit: Edit,
    pub example: Counterexample,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MutantCounts {
    pub caught: usize,
    pub missed: usize,
    pub undistinguished: usize,
}

pub(crate) struct Proof {
    pub program: Executable,
    /// The input that the search found, and the same shrunk.
    pub first: Candidate,
    pub smallest: FailedRun,
}

/// When mutants are no longer run on costly tests, and when no more are built or begun.
#[derive(Clone, Copy)]
pub(crate) struct Deadlines {
    pub costly: Deadline,
    pub any: Deadline,
}

enum Fate {
    /// The time ran out before its turn.
    Untried,
    Uncompilable,
    Caught(Digest),
    /// The checker or the interactor broke on it, with these words.
    Unjudged(String),
    Missed(Box<Proof>),
    Undistinguished,
}

pub(crate) struct MutantSet<'t> {
    pub name: String,
    original: Executable,
    builds: Builds,
    tests: TimedTests<'t>,
    fates: Vec<Fate>,
    /// The undistinguished mutants that are still searched against.
    searched: Vec<Group>,
    /// Those of them that are meant to be slow, which each get a search of their own.
    pub slow: Vec<usize>,
    costs: Vec<Costs>,
    flaw: Option<FailedRun>,
    is_stopped: bool,
    /// The time ran out, so an undistinguished mutant may not have met every test or input.
    is_hurried: bool,
    /// Where there is no time for all the tests, there is none for proofs. These mutants pass the
    /// quick tests, and each fails on its small input.
    suspects: Vec<(usize, Candidate)>,
    /// The cache's keys, with nothing under them.
    keys: Cached,
}

/// The inner error says why a solution gives no mutants.
type OrSkipped<T> = Result<Result<T, String>, Diagnostic>;

impl<'t> MutantSet<'t> {
    /// Makes at most `most` mutants of a solution, and runs them on the tests.
    pub fn examine(
        harness: &Harness,
        (path, name): (&Path, &str),
        (tests, deadlines): (&'t [Test], Deadlines),
        most: usize,
        remembers: bool,
        progress: &dyn Progress,
    ) -> OrSkipped<Self> {
        let mut set = match Self::prepare(harness, (path, name), (tests, deadlines), most)? {
            Ok(set) => set,
            Err(reason) => return Ok(Err(reason)),
        };
        let cached = match set.keys.setting {
            Some(setting) if remembers => Cached::load(harness.problem, name, setting),
            _ => Cached::default(),
        };
        set.run_tests(harness, tests, &cached, deadlines, progress)?;
        Ok(Ok(set))
    }

    fn prepare(
        harness: &Harness,
        (path, name): (&Path, &str),
        (tests, deadlines): (&'t [Test], Deadlines),
        most: usize,
    ) -> OrSkipped<Self> {
        let (language, source) = harness.runner.source(path)?;
        let Some(dialect) = Dialect::of(&language) else {
            return Ok(Err(
                "only C, C++, Rust, Java and Python are mutated".to_owned()
            ));
        };
        let Ok(original) = harness.runner.solution(path)? else {
            return Ok(Err("it does not compile".to_owned()));
        };
        let mut builds = Builds::new(path.to_owned(), source, dialect, most);
        let is_whole = builds.compile(harness, deadlines.any)?;
        let timing = (tests, deadlines.costly);
        let combined = builds
            .unswitched()
            .map(|it| TimedTests::new(harness, (&it, dialect.start_cost()), timing));
        let timed = match combined.transpose()? {
            Some(Ok(timed)) => timed,
            _ => match TimedTests::new(harness, (&original, dialect.start_cost()), timing)? {
                Ok(timed) => builds.compile_apart(harness).map(|()| timed)?,
                Err(test) => return Ok(Err(format!("it fails on {}", test.name))),
            },
        };
        let count = builds.mutants.len();
        Ok(Ok(Self {
            name: name.to_owned(),
            keys: keys(harness, &original, tests)?,
            original,
            builds,
            tests: timed,
            fates: (0..count).map(|_| Fate::Undistinguished).collect(),
            searched: Vec::new(),
            slow: Vec::new(),
            costs: (0..count).map(|_| Costs::default()).collect(),
            flaw: None,
            is_stopped: false,
            is_hurried: !is_whole,
            suspects: Vec::new(),
        }))
    }

    fn run_tests(
        &mut self,
        harness: &Harness,
        tests: &[Test],
        cached: &Cached,
        deadlines: Deadlines,
        progress: &dyn Progress,
    ) -> Result<(), Diagnostic> {
        let present: HashSet<_> = tests.iter().map(identity).collect();
        let (mut untested, mut passed_others) = (Vec::new(), Vec::new());
        for (index, mutant) in self.builds.mutants.iter().enumerate() {
            let id = mutant.id();
            if !self.builds.is_built(index) {
                self.fates[index] = Fate::Uncompilable;
            } else if let Some(test) = cached.caught.get(&id).filter(|it| present.contains(it)) {
                self.fates[index] = Fate::Caught(*test);
            } else if !cached.undistinguished.contains(&id) {
                untested.push(index);
            } else if cached.tests != self.keys.tests {
                passed_others.push(index);
            }
        }
        let mutants = [untested, passed_others];
        for (index, fate) in
            self.tests
                .catch_all(harness, &self.builds, mutants, deadlines, progress)?
        {
            self.fates[index] = fate;
        }
        self.is_hurried |= self.tests.has_skipped() || self.untried() > 0;
        let was_searched = cached.search == self.keys.search;
        self.search_for(|id| !(was_searched && cached.undistinguished.contains(id)));
        Ok(())
    }

    /// Chooses, among the undistinguished mutants, those to search against.
    pub fn search_for(&mut self, is_wanted: impl Fn(&String) -> bool) {
        let is_open = |&index: &usize| {
            matches!(self.fates[index], Fate::Undistinguished)
                && is_wanted(&self.builds.mutants[index].id())
                && !self.is_stopped
                && self.suspects.iter().all(|it| it.0 != index)
                && !(self.tests.has_skipped() && self.builds.is_slow(index))
        };
        let open = (0..self.fates.len()).filter(is_open);
        let (slow, open): (Vec<_>, Vec<_>) = open.partition(|&it| self.builds.is_slow(it));
        self.slow = slow;
        self.searched = groups::form(&open, |a, b| self.builds.can_run_together(a, b));
    }

    /// Keeps the results for the next audit. A missed mutant is not kept, as its proof may be large.
    pub fn remember(&self, harness: &Harness) {
        let mut cached = Cached {
            caught: Default::default(),
            undistinguished: Default::default(),
            search: self.keys.search.filter(|_| !self.is_hurried),
            ..self.keys
        };
        for (mutant, fate) in self.builds.mutants.iter().zip(&self.fates) {
            match fate {
                Fate::Caught(test) => _ = cached.caught.insert(mutant.id(), *test),
                Fate::Undistinguished if self.flaw.is_none() && !self.tests.has_skipped() => {
                    cached.undistinguished.insert(mutant.id());
                }
                _ => {}
            }
        }
        cached.save(harness.problem, &self.name);
    }

    /// What to say of the mutants on which the jury's program broke, if there are any.
    pub fn unjudged(&self) -> Option<String> {
        let mut causes = self.fates.iter().filter_map(|fate| match fate {
            Fate::Unjudged(cause) => Some(cause),
            _ => None,
        });
        let first = causes.next()?;
        Some(format!(
            "{} of its mutants got no verdict; {first}",
            1 + causes.count()
        ))
    }

    fn untried(&self) -> usize {
        self.fates
            .iter()
            .filter(|it| matches!(it, Fate::Untried))
            .count()
    }

    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    pub fn is_hurried(&self) -> bool {
        self.is_hurried
    }

    /// Each with its program, and an input that it fails.
    pub fn suspects(&self) -> impl Iterator<Item = (Edit, Executable, &Candidate)> {
        self.suspects.iter().filter_map(|(mutant, candidate)| {
            let edit = self.builds.mutants[*mutant].edit(&self.builds.source);
            Some((edit, self.builds.program(&[*mutant])?, candidate))
        })
    }

    pub fn missed(&self) -> impl Iterator<Item = (Edit, &Proof)> {
        self.edits()
            .into_iter()
            .filter_map(|(edit, fate)| match fate {
                Fate::Missed(proof) => Some((edit, &**proof)),
                _ => None,
            })
    }

    /// In the order of the source.
    fn edits(&self) -> Vec<(Edit, &Fate)> {
        let mut mutants: Vec<_> = self.builds.mutants.iter().zip(&self.fates).collect();
        mutants.sort_by_key(|(mutant, _)| (mutant.span.start, &mutant.replacement));
        let source = &self.builds.source;
        mutants
            .iter()
            .map(|(it, fate)| (it.edit(source), *fate))
            .collect()
    }

    pub fn summary(&self) -> Mutated {
        let undistinguished = self.edits().into_iter();
        let undistinguished = undistinguished.filter(|it| matches!(it.1, Fate::Undistinguished));
        let missed = self.missed().map(|(edit, proof)| Missed {
            edit,
            example: proof.smallest.clone().into(),
        });
        Mutated {
            name: self.name.clone(),
            caught: self
                .fates
                .iter()
                .filter(|it| matches!(it, Fate::Caught(_)))
                .count(),
            missed: missed.collect(),
            undistinguished: undistinguished.map(|(edit, _)| edit).collect(),
            left_out: self.builds.left_out + self.untried(),
            flaw: self.flaw.clone().map(Counterexample::from),
        }
    }
}

fn keys(harness: &Harness, original: &Executable, tests: &[Test]) -> Result<Cached, Diagnostic> {
    let problem = harness.problem;
    let rules = format!("{} {:?}", harness.judge().identity(), problem.limits);
    let jury = problem.reference.iter().chain(&problem.validators);
    let jury = jury.map(|program| harness.runner.fingerprint(program));
    let mut search = jury.collect::<Result<Vec<_>, _>>()?;
    search.push(problem.digest.to_string());
    Ok(Cached {
        setting: Some(Digest::of_parts([original.key(), &rules])),
        tests: Some(Digest::of_parts(
            tests.iter().map(|it| identity(it).to_string()),
        )),
        search: Some(Digest::of_parts(search)),
        ..Cached::default()
    })
}
