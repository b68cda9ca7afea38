//! Searches for the input on which a solution takes longest. Counted work finds the patterns among
//! small inputs, where runs are cheap; those are grown to full size, where time decides.

use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant};

use cairn_judge::{Counter, Executable, OVERTIME, Progress, Verdict};
use cairn_problem::Diagnostic;

use crate::gaps::counters;
use crate::harness::{Candidate, Harness, InputSource, decided};
use crate::search::{
    Batch, Budget, Corpus, FOR_WORK, FailedRun, Feedback, Focus, Guide, Scheduler, Search, Site,
    TOTAL, is_large, total,
};
use crate::stress::{Found, Stress, StressOptions, Subject};

/// How many of the slowest inputs are timed again at the end.
const FINALISTS: usize = 3;
/// Where the guide is told of CPU time, as if it were a second program's count.
const TIME: u8 = 1;

impl Harness<'_> {
    /// `found` holds the slowest input, or the first on which the solution fails.
    pub fn slowest(
        &self,
        path: &Path,
        options: &StressOptions,
        progress: &dyn Progress,
    ) -> Result<Stress, Diagnostic> {
        let (program, source) = self.build_pair(path, options, progress)?;
        let subject = Subject {
            program: &program,
            path,
            text: None,
        };
        let search = Search::new(self, &source, options.seed, progress);
        let (mut stress, run) = search.for_most_work(subject, Budget::ANY, options.time)?;
        if let (Some(found), Some(mut run), true) = (&mut stress.found, run, options.saves) {
            found.recipe = self.recipe_for_run(&source, &program, &mut run)?;
            if run.candidate.text != found.example.input {
                (found.first_size, found.work) = (run.candidate.text.len(), None);
                found.example = run.into();
            }
        }
        Ok(stress)
    }
}

impl Search<'_> {
    /// The run is also in the result's `found`.
    pub(crate) fn for_most_work(
        mut self,
        subject: Subject,
        budget: Budget,
        time: Duration,
    ) -> Result<(Stress, Option<FailedRun>), Diagnostic> {
        let (harness, source) = (self.harness, self.source);
        let mut feedback = MostWork {
            harness,
            source,
            program: subject.program,
            counted: harness.with_counters(subject.path, subject.text),
            guide: Guide::default(),
            slowest: Vec::new(),
            failure: None,
        };
        let start = Instant::now();
        self.progress.begin("searching", 0);
        let mut scheduler =
            Scheduler::new(harness, source, source.outside.given.clone(), &FOR_WORK);
        self.run(&mut scheduler, budget.until(start + time), &mut feedback)?;
        let slowest = feedback.slowest_run()?;
        let found = slowest.clone().map(|slowest| {
            let counted = feedback
                .counted
                .as_ref()
                .filter(|_| slowest.judgement.is_full_marks());
            let work = counted.and_then(|it| counters(harness, it, &slowest.candidate).ok());
            Found {
                first_size: slowest.candidate.text.len(),
                may_shrink_further: false,
                is_repeatable: true,
                recipe: None,
                work: work.map(|it| total(&it)).filter(|it| *it > 0),
                example: slowest.into(),
            }
        });
        let stress = Stress {
            tally: self.tally,
            is_exhaustive: false,
            has_seen_all_sizes: scheduler.has_drawn_greatest(),
            is_guided: feedback.counted.is_some(),
            longest_run: slowest
                .as_ref()
                .map_or(Duration::ZERO, |it| it.judgement.cpu),
            elapsed: start.elapsed(),
            found,
        };
        Ok((stress, slowest))
    }
}

struct MostWork<'f> {
    harness: &'f Harness<'f>,
    source: &'f InputSource,
    program: &'f Executable,
    counted: Option<Executable>,
    guide: Guide,
    /// By the time of a served run, which noise may have lengthened.
    slowest: Vec<(Duration, Candidate)>,
    failure: Option<FailedRun>,
}

#[derive(Default)]
struct Measured {
    counters: Vec<Counter>,
    /// Of the build without counters, if that ran.
    cpu: Option<Duration>,
    failure: Option<Box<FailedRun>>,
}

impl MostWork<'_> {
    fn overtime(&self) -> Duration {
        self.harness.time_limit().mul_f64(OVERTIME)
    }

    /// Times the slowest inputs and the one of the most work by ordinary runs.
    fn slowest_run(&mut self) -> Result<Option<FailedRun>, Diagnostic> {
        if self.failure.is_some() {
            return Ok(self.failure.take());
        }
        let most = self.guide.most_counts();
        let most = most
            .get(&Site {
                program: 0,
                site: TOTAL,
            })
            .map(|it| &it.1.candidate);
        let mut runs = Vec::new();
        for candidate in most.into_iter().chain(self.slowest.iter().map(|it| &it.1)) {
            let is_new = runs
                .iter()
                .all(|it: &FailedRun| it.candidate.text != candidate.text);
            if is_new
                && let Some(candidate) = self.harness.confirmed(self.source, &candidate.input)?
            {
                let judgement =
                    self.harness
                        .run_ordinarily(self.program, &candidate, self.overtime())?;
                runs.push(FailedRun {
                    judgement: decided(judgement, &candidate)?,
                    candidate,
                });
            }
        }
        // Times this close say nothing, and the first has the most work.
        let margin = |place| Duration::from_millis(if place == 0 { 2 } else { 0 });
        let ranked = runs.into_iter().enumerate().min_by_key(|(place, it)| {
            (
                it.judgement.is_full_marks(),
                Reverse(it.judgement.cpu + margin(*place)),
            )
        });
        Ok(ranked.map(|(_, mut slowest)| {
            let judgement = &mut slowest.judgement;
            if judgement.is_full_marks() && judgement.cpu > self.harness.time_limit() {
                judgement.verdict = Verdict::TimeLimit;
                judgement.message = "took longer than the time limit".to_owned();
            }
            slowest
        }))
    }
}

impl Feedback for MostWork<'_> {
    type Observation = Measured;

    fn observe(&self, candidate: &Candidate) -> Result<Measured, Diagnostic> {
        let mut measured = Measured::default();
        let is_small = !is_large(&candidate.input);
        if let Some(counted) = &self.counted
            && is_small
        {
            let judgement = self.harness.run(counted, candidate, self.overtime())?;
            measured.counters = Counter::read_all(&judgement.counters);
            // A small input can take long too, and in a library, where nothing is counted.
            if judgement.is_full_marks()
                && !crate::search::is_slow(judgement.cpu, self.source.start_cost)
            {
                return Ok(measured);
            }
        }
        let judgement = self.harness.run(self.program, candidate, self.overtime())?;
        if !judgement.is_full_marks() {
            let failure =
                self.harness
                    .failure(self.source, self.program, candidate, self.overtime())?;
            measured.failure = failure.map(Box::new);
            return Ok(measured);
        }
        measured.cpu = Some(judgement.cpu);
        // Counting is worth its time where the clock cannot tell two inputs apart.
        let longest = self.slowest.first().map_or(Duration::ZERO, |it| it.0);
        if let Some(counted) = &self.counted
            && !is_small
            && judgement.cpu * 2 >= longest
            && judgement.cpu * 10 < self.harness.time_limit()
        {
            measured.counters = counters(self.harness, counted, candidate)?;
        }
        Ok(measured)
    }

    fn is_final(measured: &Measured) -> bool {
        measured.failure.is_some()
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        for (candidate, measured) in batch {
            self.failure = measured.failure.map(|it| *it);
            let mut profile = vec![Vec::new(); usize::from(TIME) + 1];
            profile[0] = measured.counters;
            let timed = |cpu: Duration| Counter {
                site: 0,
                count: cpu.as_micros() as u64 * 100,
                comparison: None,
            };
            profile[usize::from(TIME)].extend(measured.cpu.map(timed));
            self.guide.offer(&candidate, &profile);
            self.slowest
                .extend(measured.cpu.map(|cpu| (cpu, candidate)));
            self.slowest.sort_by_key(|it| Reverse(it.0));
            self.slowest.truncate(FINALISTS);
        }
        *corpus = self.guide.corpus(Focus::Work);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.failure.is_some()
    }
}
