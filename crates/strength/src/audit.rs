//! Measures the tests: bounds, answers, wrong solutions and mutants.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use cairn_judge::Progress;
use cairn_problem::{Diagnostic, Expected, Fault, Submission, Test};

use crate::allowance::Allowance;
use crate::coverage::{BoundReached, Coverage, MissingAnswer, Spread};
use crate::lab::{Lab, Source, Trial};
use crate::lock;
use crate::mutation::{Brood, MutantCounts, Mutated};
use crate::plan::{Batches, audit_inputs};
use crate::stream::Stream;
use crate::wrong::WrongSolution;

/// With more solutions than this to mutate, they share this many solutions' worth of mutants.
const FULL_SHARES: usize = 3;
/// A stage of the search ends once the reference has been charged this long.
const ORACLE_TIME: Duration = Duration::from_secs(3);

pub struct AuditOptions {
    /// The most mutants of one solution; 0 for none.
    pub mutants: usize,
    /// Whether to use what earlier audits found.
    pub remembers: bool,
}

impl AuditOptions {
    pub const DEFAULT_MUTANTS: usize = 150;
}

pub struct Audit {
    pub tests: usize,
    /// How many inputs beyond the tests were tried; `None` without a layout or a reference.
    pub searched: Option<usize>,
    pub bounds: Vec<BoundReached>,
    pub spread: Spread,
    pub missing_answers: Vec<MissingAnswer>,
    pub wrong_solutions: Vec<WrongSolution>,
    pub mutated: Vec<Mutated>,
    /// Solutions that were left out, each with the reason.
    pub skipped: Vec<(String, String)>,
}

impl Audit {
    pub fn mutants(&self) -> MutantCounts {
        let sum = |count: fn(&Mutated) -> usize| self.mutated.iter().map(count).sum();
        MutantCounts {
            caught: sum(|it| it.caught),
            missed: sum(|it| it.missed.len()),
            undistinguished: sum(|it| it.undistinguished.len()),
        }
    }

    pub fn unreached_bounds(&self) -> usize {
        self.bounds.iter().filter(|it| it.is_gap).count()
    }

    pub fn unseen_answers(&self) -> usize {
        self.missing_answers.iter().filter(|it| it.is_gap).count()
    }

    pub fn passing_wrong_solutions(&self) -> usize {
        self.wrong_solutions.iter().filter(|it| it.passes()).count()
    }

    pub fn failing_accepted_solutions(&self) -> usize {
        self.mutated.iter().filter(|it| it.flaw.is_some()).count()
    }

    pub fn has_gaps(&self) -> bool {
        let solutions = self.passing_wrong_solutions() + self.failing_accepted_solutions();
        self.mutants().missed + self.unreached_bounds() + self.unseen_answers() + solutions > 0
    }
}

/// An audit that can be taken further.
pub(crate) struct Inquiry<'t> {
    pub source: Option<Source>,
    pub coverage: Coverage,
    pub broods: Vec<Mutex<Brood<'t>>>,
    pub batches: Batches,
}

impl Lab<'_> {
    pub fn audit(
        &self,
        tests: &[Test],
        options: &AuditOptions,
        progress: &dyn Progress,
    ) -> Result<Audit, Diagnostic> {
        Ok(self.inquire(tests, options, progress)?.0)
    }

    pub(crate) fn inquire<'t>(
        &self,
        tests: &'t [Test],
        options: &AuditOptions,
        progress: &dyn Progress,
    ) -> Result<(Audit, Inquiry<'t>), Diagnostic> {
        let submissions = self.problem.submissions()?;
        let mut skipped = Vec::new();
        let (coverage, spread) = Coverage::of(self, tests)?;
        let wrong_solutions = self.wrong_solutions(&submissions, tests, &mut skipped, progress)?;
        let mut inquiry = Inquiry {
            source: self.source()?,
            coverage,
            broods: self.broods(&submissions, tests, options, &mut skipped, progress)?,
            batches: Batches::default(),
        };
        inquiry.search(self, progress)?;
        inquiry.broods.iter().for_each(|it| lock(it).remember(self));
        let audit = Audit {
            tests: tests.len(),
            searched: inquiry.source.as_ref().map(|_| inquiry.batches.tried),
            bounds: inquiry.coverage.bounds(),
            spread,
            missing_answers: inquiry.coverage.missing_answers(),
            wrong_solutions,
            mutated: inquiry.broods.iter().map(|it| lock(it).summary()).collect(),
            skipped,
        };
        Ok((audit, inquiry))
    }

    fn wrong_solutions(
        &self,
        submissions: &[Submission],
        tests: &[Test],
        skipped: &mut Vec<(String, String)>,
        progress: &dyn Progress,
    ) -> Result<Vec<WrongSolution>, Diagnostic> {
        let is_wrong =
            |it: &&Submission| !matches!(it.expected, Expected::Accepted | Expected::BruteForce);
        let wrong: Vec<_> = submissions.iter().filter(is_wrong).collect();
        progress.begin("wrong solutions", wrong.len() as u64);
        let results = self.pool().try_map(&wrong, |submission| {
            let result = match self.runner.solution(&submission.path) {
                Ok(Ok(program)) => Ok(WrongSolution::examine(self, submission, program, tests)?),
                Ok(Err(_)) => Err("it does not compile".to_owned()),
                Err(unbuildable) => Err(unbuildable.message),
            };
            progress.advance(1);
            Ok::<_, Diagnostic>(result.map_err(|why| (submission.name.clone(), why)))
        })?;
        Ok(sort_out(results, skipped))
    }

    fn broods<'t>(
        &self,
        submissions: &[Submission],
        tests: &'t [Test],
        options: &AuditOptions,
        skipped: &mut Vec<(String, String)>,
        progress: &dyn Progress,
    ) -> Result<Vec<Mutex<Brood<'t>>>, Diagnostic> {
        let mut right = self.right_solutions(submissions);
        right.retain(|_| options.mutants > 0);
        let most = options
            .mutants
            .saturating_mul(FULL_SHARES)
            .div_ceil(right.len().max(FULL_SHARES));
        progress.begin("mutants", 0);
        let results = self.pool().try_map(&right, |(path, name)| {
            let brood = match self.runner.solution(path) {
                Err(unbuildable) if unbuildable.fault != Fault::Subject => Err(unbuildable.message),
                _ => Brood::examine(self, (path, name), tests, most, options.remembers, progress)?,
            };
            Ok::<_, Diagnostic>(brood.map(Mutex::new).map_err(|why| (name.clone(), why)))
        })?;
        Ok(sort_out(results, skipped))
    }

    /// The reference, then the other accepted solutions.
    fn right_solutions(&self, submissions: &[Submission]) -> Vec<(PathBuf, String)> {
        // A mutant is run as a solution is, without arguments.
        let reference = self
            .problem
            .reference
            .iter()
            .filter(|it| it.args.is_empty());
        let mut right: Vec<_> = reference
            .map(|it| (it.path.clone(), it.name.clone()))
            .collect();
        for submission in submissions
            .iter()
            .filter(|it| it.expected == Expected::Accepted)
        {
            if right.iter().all(|(path, _)| *path != submission.path) {
                right.push((submission.path.clone(), submission.name.clone()));
            }
        }
        right
    }
}

fn sort_out<T, E>(results: Vec<Result<T, E>>, errors: &mut Vec<E>) -> Vec<T> {
    let values = results
        .into_iter()
        .map(|it| it.map_err(|error| errors.push(error)));
    values.flatten().collect()
}

impl Inquiry<'_> {
    fn search(&mut self, lab: &Lab, progress: &dyn Progress) -> Result<(), Diagnostic> {
        let Some(source) = &self.source else {
            return Ok(());
        };
        progress.begin("searching", 0);
        let stream = Stream::new(&source.generator, lab.problem.seed);
        let drawn = audit_inputs(lab, source, &stream).map(Some);
        // Last come inputs made for the bounds that the tests do not reach, which are all needed.
        for stage in drawn.into_iter().chain([None]) {
            let is_last = stage.is_none();
            let reaching = || Box::new(self.coverage.reaching(lab.problem.seed).into_iter()) as _;
            let (mut inputs, oracle) = (stage.unwrap_or_else(reaching), Allowance::default());
            while (is_last || oracle.spent() < ORACLE_TIME)
                && let Some(trials) = self.batches.next(lab, source, &mut inputs)?
            {
                for trial in &trials {
                    oracle.charge(trial.oracle_time, source.thinning());
                    self.coverage.offer(trial);
                }
                hunt(lab, source, &self.broods, &trials, is_last)?;
                progress.advance(trials.len() as u64);
            }
        }
        Ok(())
    }
}

pub(crate) fn hunt(
    lab: &Lab,
    source: &Source,
    broods: &[Mutex<Brood>],
    trials: &[Trial],
    afresh: bool,
) -> Result<(), Diagnostic> {
    let hunts = lab
        .pool()
        .try_map(broods, |it| lock(it).hunt(lab, source, trials, afresh));
    hunts.map(drop)
}
