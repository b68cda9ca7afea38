//! Finds inputs that close the gaps of an audit, and picks a small set of them.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use cairn_generate::Seed;
use cairn_judge::{Executable, Progress, Verdict};
use cairn_problem::{Diagnostic, Test, file_name};

use crate::audit::{Audit, AuditOptions, Inquiry, hunt};
use crate::counterexample::{Budget, patience};
use crate::cover::{Candidate, cover};
use crate::coverage::Trait;
use crate::lab::{Lab, Source, Trial};
use crate::lock;
use crate::slowest::Climb;
use crate::stream::Stream;
use crate::stress::Search;
use crate::variety::{self, Variety};
use crate::wrong::WrongSolution;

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
    pub deeds: Vec<String>,
    /// Whether an audit fails for want of it.
    pub closes_gap: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Goal {
    Catch(usize),
    Have(Trait),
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
struct Culprit {
    name: String,
    program: Executable,
    /// Whether it fails by running out of time, which makes each try dear.
    is_slow: bool,
}

struct Hardener<'h, 't> {
    lab: &'h Lab<'h>,
    source: &'h Source,
    inquiry: Inquiry<'t>,
    culprits: Vec<Culprit>,
    finds: Vec<Trial>,
    variety: Variety<Goal>,
    progress: &'h dyn Progress,
}

impl Lab<'_> {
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
        let (before, mut inquiry) = self.inquire(tests, options, progress)?;
        let left = time
            .mul_f64(1.0 - CLOSING_SHARE)
            .saturating_sub(start.elapsed());
        let deadline = Instant::now() + left.max(time.mul_f64(LEAST_SHARE));
        let source = inquiry
            .source
            .take()
            .ok_or_else(|| Diagnostic::usage("no inputs can be drawn"))?;
        let mut hardener = Hardener {
            lab: self,
            source: &source,
            inquiry,
            culprits: Vec::new(),
            finds: Vec::new(),
            variety: Variety::new(),
            progress,
        };
        hardener.pursue_wrong_solutions(&before.wrong_solutions, deadline)?;
        hardener.adopt_missed_mutants();
        let known = hardener.culprits.len();
        hardener.search(deadline)?;
        Ok(Hardening {
            more_missed: hardener.culprits.len() - known,
            searched: hardener.inquiry.batches.tried,
            additions: hardener.choose()?,
            before,
        })
    }
}

impl Hardener<'_, '_> {
    /// Each gets an equal part of the time, and most need little of it.
    fn pursue_wrong_solutions(
        &mut self,
        all: &[WrongSolution],
        deadline: Instant,
    ) -> Result<(), Diagnostic> {
        let (lab, source, seed) = (self.lab, self.source, self.lab.problem.seed);
        let passing: Vec<_> = all.iter().filter(|it| it.passes()).collect();
        for (done, wrong) in passing.iter().enumerate() {
            self.progress.begin(&file_name(&wrong.name), 0);
            let parts = (passing.len() - done + 1) as u32;
            let part = deadline.saturating_duration_since(Instant::now()) / parts;
            let program = &wrong.program;
            let (_, failure) = match wrong.is_slow {
                true => Climb::new(lab, source, program, seed).run(part, self.progress)?,
                false => Search::new(lab, source, program, seed).run(part, self.progress)?,
            };
            let Some(mut failure) = failure.filter(|it| !it.judgement.is_full_marks()) else {
                continue;
            };
            if !(wrong.is_slow && failure.judgement.verdict == Verdict::TimeLimit) {
                let budget = Budget::Until(Instant::now() + part / 2);
                failure = lab.shrink(source, program, &failure, budget, self.progress)?;
            }
            self.finds.push(failure.trial);
            self.culprits.push(Culprit {
                name: file_name(&wrong.name),
                program: program.clone(),
                is_slow: failure.judgement.verdict == Verdict::TimeLimit,
            });
        }
        Ok(())
    }

    fn adopt_missed_mutants(&mut self) {
        for brood in &self.inquiry.broods {
            let brood = lock(brood);
            for (edit, proof) in brood.missed() {
                if self
                    .culprits
                    .iter()
                    .all(|it| it.program.key() != proof.program.key())
                {
                    self.finds
                        .extend([proof.smallest.trial.clone(), proof.first.clone()]);
                    self.culprits.push(Culprit {
                        name: format!("{}:{}", file_name(&brood.name), edit.line),
                        program: proof.program.clone(),
                        is_slow: proof.smallest.judgement.verdict == Verdict::TimeLimit,
                    });
                }
            }
        }
    }

    /// Fresh draws, and neighbours of the inputs that have shown something.
    fn search(&mut self, deadline: Instant) -> Result<(), Diagnostic> {
        let (lab, source) = (self.lab, self.source);
        let stream = Stream::new(&source.generator, !lab.problem.seed).without_opening();
        if stream.length().is_some() {
            return Ok(());
        }
        self.progress.begin("searching further", 0);
        self.inquiry
            .broods
            .iter()
            .for_each(|it| lock(it).hunt_for(|_| true));
        let seed = Seed::for_test(lab.problem.seed, "harden", 0);
        let mut steps = 0..;
        loop {
            let found = self.inquiry.coverage.found().map(|(_, trial)| trial);
            let parents: Vec<_> = self
                .finds
                .iter()
                .chain(found)
                .chain(self.variety.trials())
                .filter(|it| it.text.len() <= variety::MAX_BYTES)
                .collect();
            let in_time = steps.by_ref().take_while(|_| Instant::now() < deadline);
            let mut inputs = in_time.filter_map(|step: u64| match parents.len() {
                count @ 1.. if step.is_multiple_of(5) => {
                    let parent = &parents[(step / 5) as usize % count].input;
                    source.generator.vary(parent, seed.retry(step))
                }
                _ => stream.input(step),
            });

            let Some(trials) = self.inquiry.batches.next(lab, source, &mut inputs)? else {
                return Ok(());
            };
            trials.iter().for_each(|it| self.inquiry.coverage.offer(it));
            hunt(lab, source, &self.inquiry.broods, &trials, true)?;
            self.adopt_missed_mutants();
            self.collect_variety(&trials, deadline)?;
            self.progress.advance(trials.len() as u64);
        }
    }

    fn collect_variety(&mut self, trials: &[Trial], deadline: Instant) -> Result<(), Diagnostic> {
        let mut watched: Vec<_> = self
            .culprits
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_slow)
            .collect();
        watched.dedup_by_key(|(_, it)| &it.name);
        watched.truncate(MAX_WATCHED);
        let trials: Vec<_> = trials
            .iter()
            .filter(|it| it.text.len() <= variety::MAX_BYTES)
            .collect();
        let gaps = self.lab.pool().try_map(&trials, |&trial| {
            let news = self.inquiry.coverage.news(trial).into_iter();
            let mut gaps: Vec<_> = news.map(Goal::Have).filter(Goal::is_essential).collect();
            for (index, culprit) in watched.iter().take_while(|_| Instant::now() < deadline) {
                let judgement =
                    self.lab
                        .run(&culprit.program, trial, patience(trial.oracle_time))?;
                if !judgement.is_full_marks() && !judgement.stopped {
                    gaps.push(Goal::Catch(*index));
                }
            }
            Ok::<_, Diagnostic>(gaps)
        })?;
        let model = self.source.generator.spec().model();
        for (trial, gaps) in trials.into_iter().zip(gaps) {
            self.variety.offer(model, trial, &gaps);
        }
        Ok(())
    }

    fn caught_by(
        &self,
        trial: &Trial,
        culprits: &[usize],
    ) -> Result<Vec<(usize, Verdict)>, Diagnostic> {
        let failures = self.lab.pool().try_map(culprits, |&culprit| {
            let failure = self
                .lab
                .confirm(&self.culprits[culprit].program, trial, 3)?;
            Ok::<_, Diagnostic>(failure.map(|it| (culprit, it.verdict)))
        })?;
        Ok(failures.into_iter().flatten().collect())
    }

    fn choose(&self) -> Result<Vec<Addition>, Diagnostic> {
        let found = self.inquiry.coverage.found().map(|(_, trial)| trial);
        let mut trials: Vec<_> = self.finds.iter().chain(found).collect();
        trials.sort_by_key(|&it| (it.text.len(), &it.text));
        trials.dedup_by_key(|it| &it.text);
        self.progress.begin("choosing", trials.len() as u64);
        let mut settled = HashSet::new();
        let candidates = trials.iter().map(|trial| self.assess(trial, &mut settled));
        let candidates = candidates.collect::<Result<Vec<_>, _>>()?;
        let mut picks = cover(&candidates);
        picks.sort_by_key(|(_, goals)| !goals.iter().any(Goal::is_essential));
        let essential = picks.partition_point(|(_, goals)| goals.iter().any(Goal::is_essential));
        picks.truncate(essential.max(MAX_WITH_EXTRAS));
        let add = |(index, goals): &(usize, Vec<Goal>)| self.addition(trials[*index], goals, false);
        let mut additions: Vec<_> = picks.iter().map(add).collect();
        let room = MAX_WITH_EXTRAS.saturating_sub(additions.len());
        let extras = self
            .variety
            .ranked()
            .map(|(trial, gaps)| self.addition(trial, &gaps, true));
        let extras = extras.filter(|extra| additions.iter().all(|it| it.input != extra.input));
        let extras: Vec<_> = extras.take(room.min(essential * VARIETY_PER_GAP)).collect();
        additions.extend(extras);
        Ok(additions)
    }

    /// A culprit that a smaller input has made time out is `settled`: waiting for it again is dear.
    fn assess(
        &self,
        trial: &Trial,
        settled: &mut HashSet<usize>,
    ) -> Result<Candidate<Goal>, Diagnostic> {
        let news = self.inquiry.coverage.news(trial);
        let mut goals: BTreeSet<_> = news.into_iter().map(Goal::Have).collect();
        let open: Vec<_> = (0..self.culprits.len())
            .filter(|it| !settled.contains(it))
            .collect();
        for (culprit, verdict) in self.caught_by(trial, &open)? {
            goals.insert(Goal::Catch(culprit));
            settled.extend((verdict == Verdict::TimeLimit).then_some(culprit));
        }
        self.progress.advance(1);
        Ok(Candidate {
            goals,
            bytes: trial.text.len(),
        })
    }

    fn addition(&self, trial: &Trial, goals: &[Goal], is_for_variety: bool) -> Addition {
        let describe = |goal: &Goal| match goal {
            Goal::Catch(culprit) => format!("catches {}", self.culprits[*culprit].name),
            Goal::Have(wanted) => self.inquiry.coverage.describe(wanted),
        };
        let mut deeds: Vec<_> = goals.iter().map(describe).collect();
        deeds.dedup();
        if is_for_variety {
            deeds = deeds
                .iter()
                .take(1)
                .map(|it| format!("also {it}"))
                .collect();
        }
        Addition {
            name: slug(deeds.first().map_or("hardened", String::as_str)),
            input: trial.text.clone(),
            deeds,
            closes_gap: !is_for_variety && goals.iter().any(Goal::is_essential),
        }
    }
}

/// `reaches a[i] = -5` becomes `reaches-a-i-minus-5`.
fn slug(deed: &str) -> String {
    let deed = deed
        .replace("= -", "minus ")
        .replace('^', "p")
        .to_lowercase();
    let words = deed.split(|it: char| !it.is_ascii_alphanumeric());
    let mut slug = words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    slug.truncate(NAME_LENGTH);
    slug.trim_end_matches('-').to_owned()
}
