//! Measures the tests: bounds, answers, wrong solutions and mutants.

use std::path::PathBuf;
use std::time::Duration;

use cairn_generate::{Scale, Seed};
use cairn_judge::Progress;
use cairn_problem::{Diagnostic, Expected, Fault, Submission, Test};

use crate::gaps::{BoundReached, Gaps, MissingAnswer, Spread, WrongSolution};
use crate::harness::{Candidate, Harness, InputSource};
use crate::mutants::{MutantCounts, MutantSet, Mutated};
use crate::search::{Batch, Budget, Corpus, CpuMeter, Feedback, Origin, Scheduler, Search};
use crate::stress::ALL_SIZES;

const SMALL_STAGE: Budget = Budget::runs(1500);
const LARGE_STAGE: Budget = Budget::runs(5000);
const LARGE_SIZES: [(Origin, u64); 2] = [
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Drawn(Scale::Greatest), 5),
];
const LARGE_DRAWS: u64 = 96;
const EDGE_CASES: usize = 60;
/// Edge cases are drawn until they hold this many values together.
const EDGE_VALUES: usize = 8_000_000;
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

/// The feedback of an audit, which can be taken further.
pub(crate) struct AuditState<'t> {
    harness: &'t Harness<'t>,
    source: Option<&'t InputSource>,
    pub gaps: Gaps,
    pub mutant_sets: Vec<MutantSet<'t>>,
    /// `None` where a search may cost the reference and the mutants any time.
    pub oracle_time: Option<CpuMeter>,
    /// The number of inputs at which the stage ends, and how many there have been.
    last_input: usize,
    inputs: usize,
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
    ) -> Result<(Audit, AuditState<'t>), Diagnostic> {
        let mut submissions = self.problem.submissions()?;
        submissions.retain(|it| !it.is_outputs);
        let mut skipped = Vec::new();
        let (gaps, spread) = Gaps::of(self, tests)?;
        let wrong_solutions = self.wrong_solutions(&submissions, tests, &mut skipped, progress)?;
        let mut state = AuditState {
            harness: self,
            source,
            gaps,
            mutant_sets: self.mutant_sets(&submissions, tests, options, &mut skipped, progress)?,
            oracle_time: None,
            last_input: usize::MAX,
            inputs: 0,
        };
        let searched = source.map(|it| state.search(it, progress)).transpose()?;
        state.mutant_sets.iter().for_each(|it| it.remember(self));
        let audit = Audit {
            tests: tests.len(),
            searched,
            bounds: state.gaps.bounds(),
            spread,
            missing_answers: state.gaps.missing_answers(),
            wrong_solutions,
            mutated: state.mutant_sets.iter().map(MutantSet::summary).collect(),
            skipped,
        };
        Ok((audit, state))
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
        options: &AuditOptions,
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
                _ => MutantSet::examine(
                    self,
                    (path, name),
                    tests,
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

impl AuditState<'_> {
    /// In stages. Small inputs first: they are cheap, and make the plainest proofs.
    fn search(
        &mut self,
        source: &InputSource,
        progress: &dyn Progress,
    ) -> Result<usize, Diagnostic> {
        let (problem, generator) = (self.harness.problem, &source.generator);
        progress.begin("searching", 0);
        let mut search = Search::new(self.harness, source, problem.seed, progress);
        let mut stage = |state: &mut Self, scheduler: Scheduler, budget, inputs: u64| {
            state.oracle_time = Some(CpuMeter::default());
            state.last_input = state.inputs.saturating_add(inputs as usize);
            search.run(scheduler, budget, state)
        };
        let small = Scheduler::from_smallest(source, &ALL_SIZES[..3]);
        let budget = if small.is_finite() {
            Budget::runs(3000)
        } else {
            SMALL_STAGE
        };
        if !stage(self, small, budget, u64::MAX)? {
            // With the derived suite on, these are among the tests.
            let count = if problem.auto_count == 0 {
                EDGE_CASES
            } else {
                0
            };
            let probes = generator.edge_cases(count, problem.seed).into_iter();
            let drawn = probes.filter_map(|it| {
                generator
                    .draw(&it.recipe, Seed::for_test(problem.seed, &it.name, 0))
                    .ok()
            });
            let mut values = 0;
            let drawn = drawn.take_while(|it| {
                values += it.size();
                values - it.size() < EDGE_VALUES
            });
            stage(
                self,
                Scheduler::only(source, drawn.collect()),
                LARGE_STAGE,
                u64::MAX,
            )?;
            stage(
                self,
                Scheduler::new(source, Vec::new(), &LARGE_SIZES),
                LARGE_STAGE,
                LARGE_DRAWS,
            )?;
        }
        // Last come inputs made for the bounds that the tests do not reach, which are all needed.
        (self.oracle_time, self.last_input) = (None, usize::MAX);
        let reaching = Scheduler::only(source, self.gaps.reaching(problem.seed));
        search.run(reaching, Budget::runs(u64::MAX), self)?;
        Ok(search.tally.tried as usize)
    }

    pub fn examine(&mut self, candidates: &[&Candidate]) -> Result<(), Diagnostic> {
        let Some(source) = self.source else {
            return Ok(());
        };
        self.inputs += candidates.len();
        for candidate in candidates {
            self.gaps.offer(candidate);
            if let Some(meter) = &self.oracle_time {
                meter.charge(candidate.oracle_time, source.start_cost());
            }
        }
        let afresh = self.oracle_time.is_none();
        self.mutant_sets
            .iter_mut()
            .try_for_each(|it| it.search(self.harness, source, candidates, afresh))
    }
}

impl Feedback for AuditState<'_> {
    type Observation = ();

    fn observe(&self, _: &Candidate) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn update(&mut self, batch: Batch<Self>, _: &mut Corpus) -> Result<(), Diagnostic> {
        self.examine(&batch.iter().map(|it| &it.0).collect::<Vec<_>>())
    }

    fn is_done(&self) -> bool {
        self.inputs >= self.last_input
            || self
                .oracle_time
                .as_ref()
                .is_some_and(|it| it.spent() >= ORACLE_TIME)
    }
}
