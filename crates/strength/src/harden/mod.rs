//! Searches on after an audit, for inputs that close its gaps or do what no test does.

mod choose;

use std::time::{Duration, Instant};

use cairn_judge::{Executable, Progress, Verdict};
use cairn_problem::{Diagnostic, Test, file_name};

pub use self::choose::Addition;
use self::choose::Goal;
use crate::audit::{Audit, AuditOptions, AuditState};
use crate::gaps::{MAX_VARIED_BYTES, Variety, WrongSolution};
use crate::harness::{Candidate, Harness};
use crate::mutants::source::Edit;
use crate::search::{
    ALL_SIZES, Batch, Budget, Corpus, Deadline, FOR_WORK, Feedback, Focus, Profile, Scheduler,
    Search, ShrinkBudget, stuck_after,
};
use crate::stress::Subject;

/// The share of the time kept for choosing among the finds, and for the audit that follows.
const CLOSING_SHARE: f64 = 0.2;
/// The share of the time for which the search goes on, however long the first audit took.
const LEAST_SHARE: f64 = 0.25;
/// Of that search: the shares for rare behaviour, and for the most work. Slow mutants get the rest.
const RARITY_SHARE: f64 = 0.55;
const WORK_SHARE: f64 = 0.3;
/// Variety is sought against at most this many programs, as each must run on every input.
const MAX_WATCHED: usize = 6;
/// Of the inputs that do nothing new, one in so many is tried on the mutants.
const THINNING: usize = 4;

pub struct Hardening {
    pub before: Audit,
    /// Mutants that only the longer search proved wrong.
    pub more_missed: usize,
    pub searched: usize,
    pub additions: Vec<Addition>,
}

/// A program that passes the tests and is wrong.
struct Survivor {
    name: String,
    /// The solution's name and the slip, if it is a mutant.
    mutant: Option<(String, Edit)>,
    program: Executable,
    /// Whether it fails by running out of time, which makes each try slow.
    is_slow: bool,
}

struct Hardener<'h> {
    state: AuditState<'h>,
    survivors: Vec<Survivor>,
    finds: Vec<Candidate>,
    variety: Variety<Goal>,
    deadline: Instant,
    progress: &'h dyn Progress,
}

impl Harness<'_> {
    /// Audits the tests, and searches for the rest of `time`. Writes nothing in the problem's folder.
    /// With no time at all, it only closes the gaps of the audit.
    pub fn harden(
        &self,
        tests: &[Test],
        options: &AuditOptions,
        time: Duration,
        progress: &dyn Progress,
    ) -> Result<Hardening, Diagnostic> {
        self.problem.spec()?;
        self.problem.reference()?;
        let start = Instant::now();
        let source = self.source()?;
        let (before, state) = self.start_audit(source.as_ref(), tests, options, progress)?;
        let left = time
            .mul_f64(1.0 - CLOSING_SHARE)
            .saturating_sub(start.elapsed());
        let deadline = Instant::now() + left.max(time.mul_f64(LEAST_SHARE));
        let mut state = state.ok_or_else(|| Diagnostic::usage("no inputs can be drawn"))?;
        state.deadline = Deadline(Some(deadline));
        let mut hardener = Hardener {
            state,
            survivors: Vec::new(),
            finds: Vec::new(),
            variety: Variety::new(),
            deadline,
            progress,
        };
        hardener.search_wrong_solutions(&before.wrong_solutions)?;
        hardener.adopt_missed_mutants();
        let known = hardener.missed();
        let further = if time.is_zero() {
            0
        } else {
            hardener.search()?
        };
        Ok(Hardening {
            more_missed: hardener.missed() - known,
            searched: before.searched.unwrap_or(0) + further,
            additions: hardener.choose(!time.is_zero())?,
            before,
        })
    }
}

impl Hardener<'_> {
    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn missed(&self) -> usize {
        let sets = self.state.mutant_sets.iter();
        sets.map(|it| it.missed().count()).sum()
    }

    /// Each gets an equal part of the time, and most need little of it.
    fn search_wrong_solutions(&mut self, all: &[WrongSolution]) -> Result<(), Diagnostic> {
        let (harness, source) = (self.state.harness, self.state.source);
        let passing: Vec<_> = all.iter().filter(|it| it.passes()).collect();
        for (done, wrong) in passing.iter().enumerate() {
            let part = self.time_left() / (passing.len() - done + 1) as u32;
            if part.is_zero() {
                break;
            }
            let (program, path) = (&wrong.program, &wrong.path);
            let subject = Subject {
                program,
                path,
                text: None,
            };
            let search = Search::new(harness, source, harness.problem.seed, self.progress);
            let (_, failure) = match wrong.is_slow {
                true => search.for_most_work(subject, Budget::ANY, part)?,
                false => search.for_failure(subject, None, Instant::now() + part)?,
            };
            let Some(mut failure) = failure.filter(|it| !it.judgement.is_full_marks()) else {
                continue;
            };
            let is_slow = failure.judgement.verdict == Verdict::TimeLimit;
            if !(wrong.is_slow && is_slow) {
                let budget = ShrinkBudget::Until(Instant::now() + part / 2);
                failure = harness.shrink(source, program, &failure, budget, self.progress)?;
            }
            self.finds.push(failure.candidate);
            self.survivors.push(Survivor {
                name: file_name(&wrong.name),
                mutant: None,
                program: program.clone(),
                is_slow,
            });
        }
        Ok(())
    }

    fn adopt_missed_mutants(&mut self) {
        for set in &self.state.mutant_sets {
            let missed = set.missed().map(|(edit, proof)| {
                let is_slow = proof.smallest.judgement.verdict == Verdict::TimeLimit;
                let finds = vec![&proof.smallest.candidate, &proof.first];
                (edit, proof.program.clone(), finds, is_slow)
            });
            let suspects =
                (set.suspects()).map(|(edit, program, find)| (edit, program, vec![find], false));
            for (edit, program, finds, is_slow) in missed.chain(suspects) {
                let mutant = Some((set.name.clone(), edit.clone()));
                if self.survivors.iter().all(|it| it.mutant != mutant) {
                    self.finds.extend(finds.into_iter().cloned());
                    self.survivors.push(Survivor {
                        name: format!("{}:{}", file_name(&set.name), edit.line),
                        mutant,
                        program,
                        is_slow,
                    });
                }
            }
        }
    }

    /// Gives how many inputs were tried.
    fn search(&mut self) -> Result<usize, Diagnostic> {
        let (harness, source) = (self.state.harness, self.state.source);
        if Scheduler::from_smallest(harness, source, &ALL_SIZES).is_finite() {
            return Ok(0);
        }
        self.state
            .mutant_sets
            .iter_mut()
            .for_each(|it| it.search_for(|_| true));
        let (seed, time) = (!harness.problem.seed, self.time_left());
        let slow_mutants: usize = self.state.mutant_sets.iter().map(|it| it.slow.len()).sum();
        let slow_share = if slow_mutants == 0 {
            0.0
        } else {
            1.0 - RARITY_SHARE - WORK_SHARE
        };
        let mut search = Search::new(harness, source, seed, self.progress);
        let stages = [
            (
                "searching for rare behaviour",
                Focus::Rarity,
                &ALL_SIZES[..],
                WORK_SHARE + slow_share,
            ),
            (
                "searching for the most work",
                Focus::Work,
                &FOR_WORK[..],
                slow_share,
            ),
        ];
        for (what, focus, shares, later_share) in stages {
            self.progress.begin(what, 0);
            self.state.focus = focus;
            search.corpus = self.state.profiler.guide.corpus(focus);
            let budget = Budget::ANY.until(self.deadline - time.mul_f64(later_share));
            search.run(
                &mut Scheduler::new(harness, source, Vec::new(), shares),
                budget,
                self,
            )?;
        }
        let part = time.mul_f64(slow_share) / slow_mutants.max(1) as u32;
        for set in &mut self.state.mutant_sets {
            set.search_slow(harness, source, seed, (Budget::ANY, part), self.progress)?;
        }
        self.adopt_missed_mutants();
        Ok(search.tally.total().tried as usize)
    }
}

impl Feedback for Hardener<'_> {
    /// With the gaps that a small input closes.
    type Observation = (Profile, Vec<Goal>);

    fn observe(&self, candidate: &Candidate) -> Result<Self::Observation, Diagnostic> {
        let (profile, _) = self.state.observe(candidate)?;
        if candidate.text.len() > MAX_VARIED_BYTES || !candidate.is_one_in(THINNING) {
            return Ok((profile, Vec::new()));
        }
        let mut watched: Vec<_> = self
            .survivors
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_slow)
            .collect();
        watched.dedup_by_key(|(_, it)| &it.name);
        let news = self.state.gaps.news(candidate).into_iter();
        let mut gaps: Vec<_> = news.map(Goal::Have).filter(Goal::is_essential).collect();
        for (index, survivor) in watched.into_iter().take(MAX_WATCHED) {
            let time = stuck_after(candidate.oracle_time);
            let judgement = self.state.harness.run(&survivor.program, candidate, time)?;
            if !judgement.is_full_marks() && !judgement.stopped {
                gaps.push(Goal::Catch(index));
            }
        }
        Ok((profile, gaps))
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        let profiled: Vec<_> = batch
            .iter()
            .map(|(it, (profile, _))| (it, profile))
            .collect();
        self.state.examine(&profiled, THINNING)?;
        self.adopt_missed_mutants();
        for (candidate, (_, gaps)) in batch.iter().filter(|it| !it.1.1.is_empty()) {
            self.variety
                .offer(self.state.source.generator.spec().model(), candidate, gaps);
        }
        *corpus = self.state.profiler.guide.corpus(self.state.focus);
        if self.state.focus == Focus::Rarity {
            let found = self.state.gaps.found().map(|(_, candidate)| candidate);
            corpus.add(&self.finds.iter().chain(found).collect::<Vec<_>>());
        }
        Ok(())
    }
}
