//! Measures the tests: bounds, answers, wrong solutions and mutants.

mod search;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use cairn_judge::Progress;
use cairn_problem::{Diagnostic, Expected, Fault, Submission, Test};

pub(crate) use self::search::AuditState;
use crate::gaps::{BoundReached, Branches, Gaps, MissingAnswer, Profiler, Spread, WrongSolution};
use crate::harness::{Harness, InputSource};
use crate::mutants::{Deadlines, MutantCounts, MutantSet, Mutated};
use crate::search::{Deadline, Focus, OUT_OF_TIME};

/// With more solutions than this to mutate, they share this many solutions' worth of mutants.
const FULL_SHARES: usize = 3;
/// Of an audit's time: by when the mutants must have run on the tests, and the counters.
const MUTANTS_SHARE: f64 = 0.5;
const COUNTERS_SHARE: f64 = 0.7;

pub struct AuditOptions {
    /// The most mutants of one solution; 0 for none.
    pub mutants: usize,
    /// Whether to use what earlier audits found.
    pub remembers: bool,
    /// About how long it may take. What is left then is skipped, and the audit says so.
    pub time: Option<Duration>,
}

impl AuditOptions {
    pub const DEFAULT_MUTANTS: usize = 150;
}

pub struct Audit {
    pub tests: usize,
    /// How many inputs beyond the tests were tried; `None` without a layout or a reference.
    pub searched: Option<usize>,
    /// Whether a part of the audit was skipped for lack of time.
    pub is_cut_short: bool,
    pub bounds: Vec<BoundReached>,
    pub spread: Spread,
    pub missing_answers: Vec<MissingAnswer>,
    pub wrong_solutions: Vec<WrongSolution>,
    pub mutated: Vec<Mutated>,
    pub branches: Vec<Branches>,
    /// Accepted solutions that gave no counters, each with the reason.
    pub uncounted: Vec<(String, String)>,
    /// Solutions with mutants on which the checker broke, each with what to say of those.
    pub unjudged: Vec<(String, String)>,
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

impl Harness<'_> {
    pub fn audit(
        &self,
        tests: &[Test],
        options: &AuditOptions,
        progress: &dyn Progress,
    ) -> Result<Audit, Diagnostic> {
        Ok(self
            .start_audit(self.source()?.as_ref(), tests, options, progress)?
            .0)
    }

    pub(crate) fn start_audit<'t>(
        &'t self,
        source: Option<&'t InputSource>,
        tests: &'t [Test],
        options: &AuditOptions,
        progress: &dyn Progress,
    ) -> Result<(Audit, Option<AuditState<'t>>), Diagnostic> {
        let start = Instant::now();
        let after = |share| Deadline(options.time.map(|it| start + it.mul_f64(share)));
        let mut submissions = self.problem.submissions()?;
        submissions.retain(|it| !it.is_outputs);
        let mut skipped = Vec::new();
        let (gaps, spread) = Gaps::of(self, tests)?;
        let wrong_solutions = self.wrong_solutions(&submissions, tests, &mut skipped, progress)?;
        let mutant_sets = self.mutant_sets(
            &submissions,
            tests,
            (
                options,
                Deadlines {
                    costly: after(MUTANTS_SHARE),
                    any: after(1.0),
                },
            ),
            &mut skipped,
            progress,
        )?;
        let mut audit = Audit {
            tests: tests.len(),
            searched: None,
            is_cut_short: mutant_sets.iter().any(MutantSet::is_hurried)
                || skipped.iter().any(|it| it.1 == OUT_OF_TIME),
            bounds: Vec::new(),
            spread,
            missing_answers: Vec::new(),
            wrong_solutions,
            mutated: Vec::new(),
            branches: Vec::new(),
            uncounted: Vec::new(),
            unjudged: Vec::new(),
            skipped,
        };
        let Some(source) = source else {
            self.conclude(&mut audit, &gaps, &mutant_sets);
            return Ok((audit, None));
        };
        progress.begin("counting branches", 0);
        let right = self.right_solutions(&submissions);
        let mut state = AuditState {
            harness: self,
            source,
            gaps,
            profiler: Profiler::new(
                self,
                source,
                &right,
                (tests, after(COUNTERS_SHARE)),
                &mut audit.uncounted,
            )?,
            mutant_sets,
            focus: Focus::Rarity,
            stage: None,
            deadline: after(1.0),
        };
        let (searched, is_cut_short) = state.search(progress)?;
        audit.searched = Some(searched);
        audit.is_cut_short |= is_cut_short;
        audit.branches = state.profiler.summary(self)?;
        self.conclude(&mut audit, &state.gaps, &state.mutant_sets);
        Ok((audit, Some(state)))
    }

    fn conclude(&self, audit: &mut Audit, gaps: &Gaps, mutant_sets: &[MutantSet]) {
        mutant_sets.iter().for_each(|it| it.remember(self));
        let unjudged = mutant_sets
            .iter()
            .filter_map(|it| Some((it.name.clone(), it.unjudged()?)));
        audit.unjudged = unjudged.collect();
        audit.bounds = gaps.bounds();
        audit.missing_answers = gaps.missing_answers();
        audit.mutated = mutant_sets.iter().map(MutantSet::summary).collect();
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

    fn mutant_sets<'t>(
        &self,
        submissions: &[Submission],
        tests: &'t [Test],
        (options, deadlines): (&AuditOptions, Deadlines),
        skipped: &mut Vec<(String, String)>,
        progress: &dyn Progress,
    ) -> Result<Vec<MutantSet<'t>>, Diagnostic> {
        let mut right = self.right_solutions(submissions);
        if options.mutants == 0 {
            right.clear();
        }
        let most = options
            .mutants
            .saturating_mul(FULL_SHARES)
            .div_ceil(right.len().max(FULL_SHARES));
        progress.begin("mutants", 0);
        let results = self.pool().try_map(&right, |(path, name)| {
            let set = match self.runner.solution(path) {
                Err(unbuildable) if unbuildable.fault != Fault::Subject => Err(unbuildable.message),
                _ if deadlines.any.has_passed() && *path != right[0].0 => {
                    Err(OUT_OF_TIME.to_owned())
                }
                _ => MutantSet::examine(
                    self,
                    (path, name),
                    (tests, deadlines),
                    most,
                    options.remembers,
                    progress,
                )?,
            };
            Ok::<_, Diagnostic>(set.map_err(|why| (name.clone(), why)))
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
