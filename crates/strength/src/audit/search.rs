//! The search of an audit. Its work is counted, so that every audit tries the same inputs.

use std::time::Duration;

use cairn_generate::{Scale, Seed};
use cairn_judge::Progress;
use cairn_problem::Diagnostic;
use cairn_spec::Input;

use crate::gaps::{Gaps, Profiler};
use crate::harness::{Candidate, Harness, InputSource};
use crate::mutants::MutantSet;
use crate::search::{
    Batch, Budget, Corpus, Deadline, Feedback, Focus, Origin, Profile, SMALL_SIZES, Scheduler,
    Search, is_large,
};

const SMALL_RUNS: u64 = 2000;
/// Enough for every input of a problem that has few.
const EXHAUSTIVE_RUNS: u64 = 3000;
const LARGE_RUNS: u64 = 3000;
const LARGE_SIZES: [(Origin, u64); 3] = [
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Drawn(Scale::Greatest), 4),
    (Origin::Grown, 4),
];
const LARGE_INPUTS: usize = 96;
const EDGE_CASES: usize = 60;
/// Edge cases are drawn until they hold this many values together.
const EDGE_VALUES: usize = 8_000_000;
/// A stage ends once the accepted solutions have thought this long, beyond their start.
const STAGE_TIME: Duration = Duration::from_secs(3);
/// The search against one slow mutant.
const SLOW_MUTANT_RUNS: u64 = 6000;
const SLOW_MUTANT_TIME: Duration = Duration::from_secs(4);

/// The feedback of an audit, which hardening takes further.
pub(crate) struct AuditState<'t> {
    pub harness: &'t Harness<'t>,
    pub source: &'t InputSource,
    pub gaps: Gaps,
    pub profiler: Profiler,
    pub mutant_sets: Vec<MutantSet<'t>>,
    pub focus: Focus,
    /// Without a stage, mutants get new allowances for each batch.
    pub stage: Option<Stage>,
    pub deadline: Deadline,
}

pub(crate) struct Stage {
    inputs_left: usize,
    thought: Duration,
}

impl AuditState<'_> {
    /// Small inputs first: they are cheap, and make the plainest proofs. Gives how many were tried,
    /// and whether a slow program cut a stage short.
    pub fn search(&mut self, progress: &dyn Progress) -> Result<(usize, bool), Diagnostic> {
        let (harness, source, seed) = (self.harness, self.source, self.harness.problem.seed);
        progress.begin("searching", 0);
        let (mut search, mut is_cut) = (Search::new(self.harness, source, seed, progress), false);
        let deadline = self.deadline;
        let budget = |runs| Budget {
            deadline,
            ..Budget::runs(runs)
        };
        let mut stage = |state: &mut Self, mut scheduler: Scheduler, runs, inputs_left| {
            state.stage = Some(Stage {
                inputs_left,
                thought: Duration::ZERO,
            });
            let is_whole = search.run(&mut scheduler, budget(runs), state);
            is_cut |= state
                .stage
                .take()
                .is_some_and(|it| it.thought >= STAGE_TIME);
            is_whole
        };
        let small = Scheduler::from_smallest(harness, source, &SMALL_SIZES);
        if small.is_finite() {
            stage(self, small, EXHAUSTIVE_RUNS, usize::MAX)?;
        } else {
            stage(self, small, SMALL_RUNS, usize::MAX)?;
            self.focus = Focus::Work;
            stage(
                self,
                Scheduler::only(harness, source, self.edge_cases()),
                LARGE_RUNS,
                usize::MAX,
            )?;
            stage(
                self,
                Scheduler::new(harness, source, Vec::new(), &LARGE_SIZES),
                LARGE_RUNS,
                LARGE_INPUTS,
            )?;
        }
        // Last come inputs made for the bounds that the tests do not reach, which are all needed.
        search.run(
            &mut Scheduler::only(harness, source, self.gaps.reaching(seed)),
            Budget::ANY,
            self,
        )?;
        for set in &mut self.mutant_sets {
            set.search_slow(
                self.harness,
                source,
                seed,
                (budget(SLOW_MUTANT_RUNS), SLOW_MUTANT_TIME),
                progress,
            )?;
        }
        if deadline.has_passed() {
            self.mutant_sets.iter_mut().for_each(MutantSet::hurry);
        }
        let tried = search.tally.total().tried as usize;
        Ok((tried, is_cut || deadline.has_passed()))
    }

    /// None if the derived suite is on, as they are then among the tests.
    fn edge_cases(&self) -> Vec<Input> {
        let (problem, generator) = (self.harness.problem, &self.source.generator);
        let is_wanted = problem.auto_count == 0 && !self.deadline.has_passed();
        let count = if is_wanted && self.harness.supply.draws() {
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
        let within = drawn.take_while(|it| {
            values += it.size();
            values - it.size() < EDGE_VALUES
        });
        within.collect()
    }

    /// Mutants cost many runs for each input. They get those that did something new, and one in
    /// `thinning` of the others.
    pub fn examine(
        &mut self,
        batch: &[(&Candidate, &Profile)],
        thinning: usize,
    ) -> Result<(), Diagnostic> {
        let mut picked = Vec::new();
        for &(candidate, profile) in batch {
            if self.gaps.wants(candidate)
                && let Some(confirmed) = self.harness.confirmed(self.source, &candidate.input)?
            {
                self.gaps.offer(&confirmed);
            }
            if self.profiler.guide.offer(candidate, profile) || candidate.is_one_in(thinning) {
                picked.push(candidate);
            }
        }
        let afresh = self.stage.is_none();
        for set in &mut self.mutant_sets {
            set.search(self.harness, self.source, &picked, afresh, self.deadline)?;
        }
        Ok(())
    }
}

impl Feedback for AuditState<'_> {
    type Observation = (Profile, Duration);

    fn observe(&self, candidate: &Candidate) -> Result<Self::Observation, Diagnostic> {
        let (profile, thought) =
            self.profiler
                .profile(self.harness, candidate, self.source.start_cost)?;
        Ok((
            profile,
            thought + crate::search::thought(candidate.oracle_time, self.source.start_cost),
        ))
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        if let Some(stage) = &mut self.stage {
            stage.inputs_left = stage.inputs_left.saturating_sub(batch.len());
            // The work of large inputs is bounded by their bytes, unless a program is slow on them.
            let share = |it: &Candidate| if is_large(&it.input) { 2 } else { 1 };
            stage.thought += batch
                .iter()
                .map(|(it, (_, thought))| *thought / share(it))
                .sum();
        }
        self.examine(
            &batch
                .iter()
                .map(|(it, seen)| (it, &seen.0))
                .collect::<Vec<_>>(),
            1,
        )?;
        *corpus = self.profiler.guide.corpus(self.focus);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.stage
            .as_ref()
            .is_some_and(|it| it.inputs_left == 0 || it.thought >= STAGE_TIME)
    }
}
