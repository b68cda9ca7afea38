//! The mutants of one accepted solution, from their source to their fate.

mod builds;
mod exam;
mod groups;
mod hunt;
mod memo;

use std::collections::HashSet;
use std::path::Path;

use cairn_judge::{Executable, Progress};
use cairn_problem::{Diagnostic, Digest, Test};

use self::builds::Builds;
use self::exam::{Exam, identity};
use self::groups::Group;
use self::hunt::Account;
use self::memo::Memo;
use crate::counterexample::{Counterexample, Failure};
use crate::lab::{Lab, Trial};
use crate::mutate::{Dialect, Edit};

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
    pub first: Trial,
    pub smallest: Failure,
}

enum Fate {
    Uncompilable,
    Caught(Digest),
    Missed(Box<Proof>),
    Undistinguished,
}

pub(crate) struct Brood<'t> {
    pub name: String,
    original: Executable,
    builds: Builds,
    exam: Exam<'t>,
    fates: Vec<Fate>,
    /// The undistinguished mutants that are still searched against.
    hunted: Vec<Group>,
    accounts: Vec<Account>,
    flaw: Option<Failure>,
    is_stopped: bool,
    /// The memo's keys, with nothing under them.
    keys: Memo,
}

/// The inner error says why a solution gives no mutants.
type Unfit<T> = Result<Result<T, String>, Diagnostic>;

impl<'t> Brood<'t> {
    /// Makes at most `most` mutants of a solution, and runs them on the tests.
    pub fn examine(
        lab: &Lab,
        (path, name): (&Path, &str),
        tests: &'t [Test],
        most: usize,
        remembers: bool,
        progress: &dyn Progress,
    ) -> Unfit<Self> {
        let mut brood = match Self::prepare(lab, (path, name), tests, most)? {
            Ok(brood) => brood,
            Err(reason) => return Ok(Err(reason)),
        };
        let setting = brood.keys.setting.filter(|_| remembers);
        let memo = setting.map(|setting| Memo::load(lab.problem, name, setting));
        brood.take_exam(lab, tests, &memo.unwrap_or_default(), progress)?;
        Ok(Ok(brood))
    }

    fn prepare(
        lab: &Lab,
        (path, name): (&Path, &str),
        tests: &'t [Test],
        most: usize,
    ) -> Unfit<Self> {
        let (language, source) = lab.runner.source(path)?;
        let Some(dialect) = Dialect::of(&language) else {
            return Ok(Err(
                "only C, C++, Rust, Java and Python are mutated".to_owned()
            ));
        };
        let Ok(original) = lab.runner.solution(path)? else {
            return Ok(Err("it does not compile".to_owned()));
        };
        let mut builds = Builds::new(path.to_owned(), source, dialect, most);
        builds.compile(lab)?;
        let combined = builds
            .unswitched()
            .map(|it| Exam::set(lab, (&it, dialect.thinning()), tests));
        let exam = match combined.transpose()? {
            Some(Ok(exam)) => exam,
            _ => match Exam::set(lab, (&original, dialect.thinning()), tests)? {
                Ok(exam) => builds.compile_apart(lab).map(|()| exam)?,
                Err(test) => return Ok(Err(format!("it fails on {}", test.name))),
            },
        };
        let count = builds.mutants.len();
        Ok(Ok(Self {
            name: name.to_owned(),
            keys: keys(lab, &original, tests)?,
            original,
            builds,
            exam,
            fates: (0..count).map(|_| Fate::Undistinguished).collect(),
            hunted: Vec::new(),
            accounts: (0..count).map(|_| Account::default()).collect(),
            flaw: None,
            is_stopped: false,
        }))
    }

    fn take_exam(
        &mut self,
        lab: &Lab,
        tests: &[Test],
        memo: &Memo,
        progress: &dyn Progress,
    ) -> Result<(), Diagnostic> {
        let present: HashSet<_> = tests.iter().map(identity).collect();
        let (mut novices, mut veterans) = (Vec::new(), Vec::new());
        for (index, mutant) in self.builds.mutants.iter().enumerate() {
            let id = mutant.id();
            if !self.builds.is_built(index) {
                self.fates[index] = Fate::Uncompilable;
            } else if let Some(test) = memo.caught.get(&id).filter(|it| present.contains(it)) {
                self.fates[index] = Fate::Caught(*test);
            } else if !memo.undistinguished.contains(&id) {
                novices.push(index);
            } else if memo.tests != self.keys.tests {
                veterans.push(index);
            }
        }
        for (index, test) in self
            .exam
            .hold(lab, &self.builds, [novices, veterans], progress)?
        {
            self.fates[index] = Fate::Caught(test);
        }
        let was_searched = memo.search == self.keys.search;
        self.hunt_for(|id| !(was_searched && memo.undistinguished.contains(id)));
        Ok(())
    }

    /// Chooses, among the undistinguished mutants, those to search against.
    pub fn hunt_for(&mut self, is_wanted: impl Fn(&String) -> bool) {
        let is_open = |&index: &usize| {
            matches!(self.fates[index], Fate::Undistinguished)
                && is_wanted(&self.builds.mutants[index].id())
                && !self.is_stopped
        };
        let open: Vec<_> = (0..self.fates.len()).filter(is_open).collect();
        self.hunted = groups::form(&open, |a, b| self.builds.can_run_together(a, b));
    }

    /// Keeps the results for the next audit. A missed mutant is not kept, as its proof may be large.
    pub fn remember(&self, lab: &Lab) {
        let mut memo = Memo {
            caught: Default::default(),
            undistinguished: Default::default(),
            ..self.keys
        };
        for (mutant, fate) in self.builds.mutants.iter().zip(&self.fates) {
            match fate {
                Fate::Caught(test) => _ = memo.caught.insert(mutant.id(), *test),
                Fate::Undistinguished if self.flaw.is_none() => {
                    memo.undistinguished.insert(mutant.id());
                }
                _ => {}
            }
        }
        memo.save(lab.problem, &self.name);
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
            left_out: self.builds.left_out,
            flaw: self.flaw.clone().map(Counterexample::from),
        }
    }
}

fn keys(lab: &Lab, original: &Executable, tests: &[Test]) -> Result<Memo, Diagnostic> {
    let problem = lab.problem;
    let rules = format!("{} {:?}", lab.judge.identity(), problem.limits);
    let jury = problem.reference.iter().chain(&problem.validators);
    let jury = jury.map(|program| lab.runner.fingerprint(program));
    let mut search = jury.collect::<Result<Vec<_>, _>>()?;
    search.push(problem.digest.to_string());
    Ok(Memo {
        setting: Some(Digest::of_parts([original.key(), &rules])),
        tests: Some(Digest::of_parts(
            tests.iter().map(|it| identity(it).to_string()),
        )),
        search: Some(Digest::of_parts(search)),
        ..Memo::default()
    })
}
