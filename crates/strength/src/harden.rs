//! Finds inputs that close the gaps of an audit, and picks a small set of them.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use cairn_judge::{Executable, Progress, Verdict};
use cairn_problem::{Diagnostic, Test, file_name};

use crate::audit::{Audit, AuditOptions, AuditState};
use crate::gaps::{CoverSet, MAX_VARIED_BYTES, Property, Variety, WrongSolution, cover};
use crate::harness::{Candidate, Harness, InputSource};
use crate::search::{
    Batch, Budget, Corpus, Feedback, Scheduler, Search, ShrinkBudget, stuck_after,
};
use crate::stress::ALL_SIZES;

/// The share of the time kept for choosing among the finds, and for the audit that follows.
const CLOSING_SHARE: f64 = 0.2;
/// The share of the time for which the search goes on, however long the first audit took.
const LEAST_SHARE: f64 = 0.25;
/// Inputs that close no gap are added only while there are fewer than this in all.
const MAX_WITH_EXTRAS: usize = 20;
/// Each input that closes a gap may bring this many others for variety.
const VARIETY_PER_GAP: usize = 6;
/// Variety is sought against at most this many programs, as each must run on every input.
const MAX_WATCHED: usize = 6;
const NAME_LENGTH: usize = 48;

pub struct Hardening {
    pub before: Audit,
    /// Mutants that only the longer search proved wrong.
    pub more_missed: usize,
    pub searched: usize,
    pub additions: Vec<Addition>,
}

/// An input to be saved as a test.
pub struct Addition {
    pub name: String,
    pub input: Vec<u8>,
    /// What it does that no test does; the name tells the first.
    pub reasons: Vec<String>,
    /// Whether an audit fails for want of it.
    pub closes_gap: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Goal {
    Catch(usize),
    Have(Property),
}

impl Goal {
    fn is_essential(&self) -> bool {
        match self {
            Self::Catch(_) => true,
            Self::Have(wanted) => wanted.is_essential(),
        }
    }
}

/// A program that passes the tests and is wrong.
struct Survivor {
    name: String,
    program: Executable,
    /// Whether it fails by running out of time, which makes each try dear.
    is_slow: bool,
}

struct Hardener<'h> {
    harness: &'h Harness<'h>,
    source: &'h InputSource,
    state: AuditState<'h>,
    survivors: Vec<Survivor>,
    finds: Vec<Candidate>,
    variety: Variety<Goal>,
    progress: &'h dyn Progress,
}

impl Harness<'_> {
    /// Audits the tests, and searches for the rest of `time`. Writes nothing in the problem's folder.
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
        let source = source.ok_or_else(|| Diagnostic::usage("no inputs can be drawn"))?;
        let (before, state) = self.start_audit(Some(&source), tests, options, progress)?;
        let left = time
            .mul_f64(1.0 - CLOSING_SHARE)
            .saturating_sub(start.elapsed());
        let deadline = Instant::now() + left.max(time.mul_f64(LEAST_SHARE));
        let mut hardener = Hardener {
            harness: self,
            source: &source,
            state,
            survivors: Vec::new(),
            finds: Vec::new(),
            variety: Variety::new(),
            progress,
        };
        hardener.pursue_wrong_solutions(&before.wrong_solutions, deadline)?;
        hardener.adopt_missed_mutants();
        let known = hardener.survivors.len();
        let further = hardener.search(deadline)?;
        Ok(Hardening {
            more_missed: hardener.survivors.len() - known,
            searched: before.searched.unwrap_or(0) + further,
            additions: hardener.choose()?,
            before,
        })
    }
}

impl Hardener<'_> {
    /// Each gets an equal part of the time, and most need little of it.
    fn pursue_wrong_solutions(
        &mut self,
        all: &[WrongSolution],
        deadline: Instant,
    ) -> Result<(), Diagnostic> {
        let (harness, source, seed) = (self.harness, self.source, self.harness.problem.seed);
        let passing: Vec<_> = all.iter().filter(|it| it.passes()).collect();
        for (done, wrong) in passing.iter().enumerate() {
            self.progress.begin(&file_name(&wrong.name), 0);
            let parts = (passing.len() - done + 1) as u32;
            let part = deadline.saturating_duration_since(Instant::now()) / parts;
            let program = &wrong.program;
            let (_, failure) = match wrong.is_slow {
                true => harness.find_slowest(source, program, seed, part, self.progress)?,
                false => harness.find_failure(source, program, seed, part, self.progress)?,
            };
            let Some(mut failure) = failure.filter(|it| !it.judgement.is_full_marks()) else {
                continue;
            };
            if !(wrong.is_slow && failure.judgement.verdict == Verdict::TimeLimit) {
                let budget = ShrinkBudget::Until(Instant::now() + part / 2);
                failure = harness.shrink(source, program, &failure, budget, self.progress)?;
            }
            self.finds.push(failure.candidate);
            self.survivors.push(Survivor {
                name: file_name(&wrong.name),
                program: program.clone(),
                is_slow: failure.judgement.verdict == Verdict::TimeLimit,
            });
        }
        Ok(())
    }

    fn adopt_missed_mutants(&mut self) {
        for set in &self.state.mutant_sets {
            for (edit, proof) in set.missed() {
                if self
                    .survivors
                    .iter()
                    .all(|it| it.program.key() != proof.program.key())
                {
                    self.finds
                        .extend([proof.smallest.candidate.clone(), proof.first.clone()]);
                    self.survivors.push(Survivor {
                        name: format!("{}:{}", file_name(&set.name), edit.line),
                        program: proof.program.clone(),
                        is_slow: proof.smallest.judgement.verdict == Verdict::TimeLimit,
                    });
                }
            }
        }
    }

    /// Fresh draws, and neighbours of the inputs that have shown something.
    fn search(&mut self, deadline: Instant) -> Result<usize, Diagnostic> {
        if Scheduler::from_smallest(self.source, &ALL_SIZES).is_finite() {
            return Ok(0);
        }
        self.progress.begin("searching further", 0);
        self.state
            .mutant_sets
            .iter_mut()
            .for_each(|it| it.search_for(|_| true));
        let mut search = Search::new(
            self.harness,
            self.source,
            !self.harness.problem.seed,
            self.progress,
        );
        search.run(
            Scheduler::new(self.source, Vec::new(), &ALL_SIZES),
            Budget::until(deadline),
            self,
        )?;
        Ok(search.tally.tried as usize)
    }

    fn caught_by(
        &self,
        candidate: &Candidate,
        survivors: &[usize],
    ) -> Result<Vec<(usize, Verdict)>, Diagnostic> {
        let failures = self.harness.pool().try_map(survivors, |&survivor| {
            let failure = self
                .harness
                .confirm(&self.survivors[survivor].program, candidate, 3)?;
            Ok::<_, Diagnostic>(failure.map(|it| (survivor, it.verdict)))
        })?;
        Ok(failures.into_iter().flatten().collect())
    }

    fn choose(&self) -> Result<Vec<Addition>, Diagnostic> {
        let found = self.state.gaps.found().map(|(_, candidate)| candidate);
        let mut candidates: Vec<_> = self.finds.iter().chain(found).collect();
        candidates.sort_by_key(|&it| (it.text.len(), &it.text));
        candidates.dedup_by_key(|it| &it.text);
        self.progress.begin("choosing", candidates.len() as u64);
        let mut settled = HashSet::new();
        let sets = candidates
            .iter()
            .map(|candidate| self.assess(candidate, &mut settled));
        let sets = sets.collect::<Result<Vec<_>, _>>()?;
        let mut picks = cover(&sets);
        picks.sort_by_key(|(_, goals)| !goals.iter().any(Goal::is_essential));
        let essential = picks.partition_point(|(_, goals)| goals.iter().any(Goal::is_essential));
        picks.truncate(essential.max(MAX_WITH_EXTRAS));
        let add =
            |(index, goals): &(usize, Vec<Goal>)| self.addition(candidates[*index], goals, false);
        let mut additions: Vec<_> = picks.iter().map(add).collect();
        let room = MAX_WITH_EXTRAS.saturating_sub(additions.len());
        let extras = self
            .variety
            .ranked()
            .map(|(candidate, gaps)| self.addition(candidate, &gaps, true));
        let extras = extras.filter(|extra| additions.iter().all(|it| it.input != extra.input));
        let extras: Vec<_> = extras.take(room.min(essential * VARIETY_PER_GAP)).collect();
        additions.extend(extras);
        Ok(additions)
    }

    /// A survivor that a smaller input has made time out is `settled`: waiting for it again is dear.
    fn assess(
        &self,
        candidate: &Candidate,
        settled: &mut HashSet<usize>,
    ) -> Result<CoverSet<Goal>, Diagnostic> {
        let news = self.state.gaps.news(candidate);
        let mut goals: BTreeSet<_> = news.into_iter().map(Goal::Have).collect();
        let open: Vec<_> = (0..self.survivors.len())
            .filter(|it| !settled.contains(it))
            .collect();
        for (survivor, verdict) in self.caught_by(candidate, &open)? {
            goals.insert(Goal::Catch(survivor));
            settled.extend((verdict == Verdict::TimeLimit).then_some(survivor));
        }
        self.progress.advance(1);
        Ok(CoverSet {
            goals,
            bytes: candidate.text.len(),
        })
    }

    fn addition(&self, candidate: &Candidate, goals: &[Goal], is_for_variety: bool) -> Addition {
        let describe = |goal: &Goal| match goal {
            Goal::Catch(survivor) => format!("catches {}", self.survivors[*survivor].name),
            Goal::Have(wanted) => self.state.gaps.describe(wanted),
        };
        let mut reasons: Vec<_> = goals.iter().map(describe).collect();
        reasons.dedup();
        if is_for_variety {
            reasons = reasons
                .iter()
                .take(1)
                .map(|it| format!("also {it}"))
                .collect();
        }
        Addition {
            name: slug(reasons.first().map_or("hardened", String::as_str)),
            input: candidate.text.clone(),
            reasons,
            closes_gap: !is_for_variety && goals.iter().any(Goal::is_essential),
        }
    }
}

impl Feedback for Hardener<'_> {
    /// The gaps that a small input closes.
    type Observation = Vec<Goal>;

    fn observe(&self, candidate: &Candidate) -> Result<Vec<Goal>, Diagnostic> {
        if candidate.text.len() > MAX_VARIED_BYTES {
            return Ok(Vec::new());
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
            let judgement = self.harness.run(
                &survivor.program,
                candidate,
                stuck_after(candidate.oracle_time),
            )?;
            if !judgement.is_full_marks() && !judgement.stopped {
                gaps.push(Goal::Catch(index));
            }
        }
        Ok(gaps)
    }

    fn update(&mut self, batch: Batch<Self>, corpus: &mut Corpus) -> Result<(), Diagnostic> {
        self.state
            .examine(&batch.iter().map(|it| &it.0).collect::<Vec<_>>())?;
        self.adopt_missed_mutants();
        for (candidate, gaps) in batch.iter().filter(|it| !it.1.is_empty()) {
            self.variety
                .offer(self.source.generator.spec().model(), candidate, gaps);
        }
        let found = self.state.gaps.found().map(|(_, candidate)| candidate);
        let parents = self
            .finds
            .iter()
            .chain(found)
            .chain(self.variety.candidates());
        let parents = parents.filter(|it| it.text.len() <= MAX_VARIED_BYTES);
        corpus.inputs = parents.map(|it| it.input.clone()).collect();
        Ok(())
    }
}

/// `reaches a[i] = -5` becomes `reaches-a-i-minus-5`.
fn slug(reason: &str) -> String {
    let reason = reason
        .replace("= -", "minus ")
        .replace('^', "p")
        .to_lowercase();
    let words = reason.split(|it: char| !it.is_ascii_alphanumeric());
    let mut slug = words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    slug.truncate(NAME_LENGTH);
    slug.trim_end_matches('-').to_owned()
}
