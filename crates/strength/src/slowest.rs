//! Searches for the input on which a solution takes longest: all shapes at full size, then neighbours
//! of the slowest ones.

use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant};

use cairn_generate::Scale;
use cairn_judge::{Executable, Judgement, OVERTIME, Progress, Verdict};
use cairn_problem::Diagnostic;

use crate::harness::{Candidate, Harness, InputSource, decided};
use crate::search::{Batch, Budget, Corpus, FailedRun, Feedback, Origin, Scheduler, Search};
use crate::stress::{Found, Stress, StressOptions};

/// How many of the slowest inputs are kept to start from.
const LEADERS: usize = 4;
const FULL_SIZE: [(Origin, u64); 3] = [
    (Origin::Drawn(Scale::Greatest), 4),
    (Origin::Drawn(Scale::Large), 1),
    (Origin::Varied, 3),
];

impl Harness<'_> {
    /// `found` holds the slowest input, or the first on which the solution fails.
    pub fn slowest(
        &self,
        solution: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let (program, source) = self.subject(solution, options, progress)?;
        progress.begin("searching", 0);
        let (mut stress, slowest) =
            self.find_slowest(&source, &program, options.seed, options.time, progress)?;
        stress.found = slowest.map(|slowest| Found {
            first_size: slowest.candidate.text.len(),
            may_shrink_further: false,
            is_repeatable: true,
            example: slowest.into(),
        });
        Ok(stress)
    }

    pub(crate) fn find_slowest(
        &self,
        source: &InputSource,
        program: &Executable,
        seed: u64,
        time: Duration,
        progress: &dyn Progress,
    ) -> Result<(Stress, Option<FailedRun>), Diagnostic> {
        let start = Instant::now();
        let mut feedback = MostTime {
            harness: self,
            program,
            leaders: Vec::new(),
        };
        let mut search = Search::new(self, source, seed, progress);
        let scheduler = Scheduler::new(source, Vec::new(), &FULL_SIZE);
        search.run(scheduler, Budget::until(start + time), &mut feedback)?;
        let mut slowest = feedback.leaders.into_iter().next();
        if let Some(FailedRun { judgement, .. }) = &mut slowest
            && judgement.is_full_marks()
            && judgement.cpu > self.time_limit()
        {
            judgement.verdict = Verdict::TimeLimit;
            judgement.message = "took longer than the time limit".to_owned();
        }
        let stress = Stress {
            tally: search.tally,
            is_exhaustive: false,
            longest_run: slowest
                .as_ref()
                .map_or(Duration::ZERO, |it| it.judgement.cpu),
            elapsed: start.elapsed(),
            found: None,
        };
        Ok((stress, slowest))
    }
}

struct MostTime<'f> {
    harness: &'f Harness<'f>,
    program: &'f Executable,
    /// Failures, then the slowest.
    leaders: Vec<FailedRun>,
}

impl Feedback for MostTime<'_> {
    type Observation = Judgement;

    fn observe(&self, candidate: &Candidate) -> Result<Judgement, Diagnostic> {
        let time = self.harness.time_limit().mul_f64(OVERTIME);
        let mut judgement = self.harness.run(self.program, candidate, time)?;
        let to_beat = self.leaders.get(LEADERS - 1).map(|it| it.judgement.cpu);
        if judgement.is_full_marks() && to_beat < Some(judgement.cpu) {
            // Noise only ever adds time, and must not make a leader.
            let again = self.harness.run(self.program, candidate, time)?;
            judgement.cpu = judgement.cpu.min(again.cpu);
        }
        decided(judgement, candidate)
    }

    fn is_final(judgement: &Judgement) -> bool {
        !judgement.is_full_marks()
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        let leaders = &mut self.leaders;
        leaders.extend(batch.into_iter().map(|(candidate, judgement)| FailedRun {
            candidate,
            judgement,
        }));
        leaders.sort_by_key(|it| (it.judgement.is_full_marks(), Reverse(it.judgement.cpu)));
        leaders.truncate(LEADERS);
        corpus.inputs = leaders
            .iter()
            .map(|it| it.candidate.input.clone())
            .collect();
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.leaders.iter().any(|it| Self::is_final(&it.judgement))
    }
}
