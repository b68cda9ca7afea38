//! Runs mutants on the tests.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cairn_judge::{Executable, OVERTIME, Progress, Verdict};
use cairn_problem::{Diagnostic, Digest, Test};

use super::builds::Builds;
use super::groups;
use super::{Deadlines, Fate};
use crate::harness::Harness;
use crate::search::{Deadline, QUICK_BYTES, is_slow, stuck_after};

/// Each mutant runs alone on this many of the smallest tests, which catch nearly all that are caught.
const OPENING_TESTS: usize = 48;
const LEAST_OPENING_TESTS: usize = 6;
/// So many mutants of a solution are run however late it is.
const SURE_MUTANTS: usize = 12;
/// The combined program may take this many times the time limit: its switches slow it down.
pub(super) const SWITCHING_COST: u32 = 4;

/// The tests, cheap and small ones first, each with the time that a mutant gets for it.
pub(super) struct TimedTests<'t> {
    timed: Vec<TimedTest<'t>>,
    has_skipped: AtomicBool,
}

struct TimedTest<'t> {
    test: &'t Test,
    /// Whether the solution is quick on it.
    is_cheap: bool,
    time: Duration,
    catches: AtomicUsize,
}

/// Changes with a test's input and with its answer.
pub(super) fn identity(test: &Test) -> Digest {
    Digest::of_parts([test.input_digest.as_bytes(), test.answer_digest.as_bytes()])
}

impl<'t> TimedTests<'t> {
    /// Times a program that has no mutant in force. The inner error is a test that it fails.
    pub fn new(
        harness: &Harness,
        (sound, start_cost): (&Executable, usize),
        (tests, deadline): (&'t [Test], Deadline),
    ) -> Result<Result<Self, &'t Test>, Diagnostic> {
        let mut tests: Vec<_> = tests.iter().collect();
        tests.sort_by_key(|test| test.input_size);
        let generous = harness.time_limit() * SWITCHING_COST;
        let results = harness.pool().try_map(&tests, |&test| {
            // Mutants are spared it too.
            if test.input_size > QUICK_BYTES && deadline.has_passed() {
                return Ok(Ok(TimedTest {
                    test,
                    is_cheap: false,
                    time: generous,
                    catches: AtomicUsize::new(0),
                }));
            }
            let judgement = harness.run(sound, test, generous)?;
            let longest = (judgement.cpu * 3).max(harness.time_limit().mul_f64(OVERTIME));
            let timed = judgement.is_full_marks().then(|| TimedTest {
                test,
                is_cheap: !is_slow(judgement.cpu, start_cost),
                time: stuck_after(judgement.cpu).min(longest),
                catches: AtomicUsize::new(0),
            });
            Ok::<_, Diagnostic>(timed.ok_or(test))
        })?;
        let timed: Result<Vec<_>, _> = results.into_iter().collect();
        Ok(timed.map(|mut timed| {
            timed.sort_by_key(|it| !it.is_cheap);
            Self {
                timed,
                has_skipped: AtomicBool::new(false),
            }
        }))
    }

    /// Whether some mutant was spared a costly test, as the time had run out.
    pub fn has_skipped(&self) -> bool {
        self.has_skipped.load(Relaxed)
    }

    fn skips(&self, test: &TimedTest, deadline: Deadline) -> bool {
        let skips = !test.is_cheap && deadline.has_passed();
        self.has_skipped.fetch_or(skips, Relaxed);
        skips
    }

    /// `None` if `program` passes every test.
    pub fn catch(
        &self,
        harness: &Harness,
        program: &Executable,
    ) -> Result<Option<Fate>, Diagnostic> {
        first_catch(harness, program, &self.timed)
    }

    /// The mutants that do not pass. `passed_others` have passed other tests, and skip the opening.
    pub fn catch_all(
        &self,
        harness: &Harness,
        builds: &Builds,
        [untested, passed_others]: [Vec<usize>; 2],
        Deadlines {
            costly: deadline,
            any,
        }: Deadlines,
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Fate)>, Diagnostic> {
        let is_slow = |it: &usize| builds.is_slow(*it);
        let slow = Vec::from_iter(
            untested
                .iter()
                .chain(&passed_others)
                .copied()
                .filter(is_slow),
        );
        let [untested, passed_others] = [untested, passed_others]
            .map(|all| Vec::from_iter(all.into_iter().filter(|it| !is_slow(it))));
        let small = self.timed.partition_point(|it| it.is_cheap);
        let opening = small.min(OPENING_TESTS / builds.dialect.start_cost());
        let opening = opening.max(LEAST_OPENING_TESTS).min(self.timed.len());
        let catch = |members: &[usize], timed: &[TimedTest]| match builds.program(members) {
            Some(program) => first_catch(harness, &program, timed),
            None => Ok(None),
        };
        let first = harness.pool().try_map(&untested, |&mutant| {
            progress.advance(1);
            if any.has_passed() && untested.iter().skip(SURE_MUTANTS).any(|&it| it == mutant) {
                return Ok(Some(Fate::Untried));
            }
            let tests = &self.timed[..opening];
            let affordable = tests
                .iter()
                .take_while(|it| it.test.input_size <= QUICK_BYTES || !self.skips(it, deadline));
            catch(&[mutant], &tests[..affordable.count()])
        })?;
        let (mut caught, mut left) = (Vec::new(), Vec::new());
        for (mutant, fate) in untested.into_iter().zip(first) {
            match fate {
                Some(fate) => caught.push((mutant, fate)),
                None => left.push(mutant),
            }
        }
        let grouped = |members: &[usize], from: usize| {
            let groups = groups::form(members, |a, b| builds.can_run_together(a, b));
            groups.into_iter().map(move |group| (group, from))
        };
        let work: Vec<_> = grouped(&left, opening)
            .chain(grouped(&passed_others, 0))
            .collect();
        let sifted = harness.pool().try_map(&work, |(group, from)| {
            let catch = |members: &[usize], timed| match self.skips(timed, deadline) {
                true => Ok(None),
                false => catch(members, std::slice::from_ref(timed)),
            };
            groups::sift(
                group,
                &Vec::from_iter(&self.timed[*from..]),
                |members, timed| Ok(catch(members, *timed)?.is_none()),
                |member, timed| catch(&[member], *timed),
            )
        })?;
        caught.extend(sifted.into_iter().flat_map(|it| it.failed));
        let timed_out = harness.pool().try_map(&slow, |&mutant| {
            let fate = builds
                .program(&[mutant])
                .map(|it| self.catch_slow(harness, &it, deadline));
            Ok::<_, Diagnostic>(fate.transpose()?.flatten().map(|fate| (mutant, fate)))
        })?;
        caught.extend(timed_out.into_iter().flatten());
        Ok(caught)
    }

    /// Only the problem's own limit catches a mutant that is merely slow.
    fn catch_slow(
        &self,
        harness: &Harness,
        program: &Executable,
        deadline: Deadline,
    ) -> Result<Option<Fate>, Diagnostic> {
        let timed = self.timed.iter().rev();
        for TimedTest { test, .. } in timed.filter(|it| !self.skips(it, deadline)) {
            if let Some(fate) = fate(harness, program, test, harness.time_limit())? {
                return Ok(Some(fate));
            }
        }
        Ok(None)
    }
}

/// Tries first the tests that have caught most.
fn first_catch(
    harness: &Harness,
    program: &Executable,
    timed: &[TimedTest],
) -> Result<Option<Fate>, Diagnostic> {
    let mut order: Vec<_> = timed.iter().collect();
    order.sort_by_cached_key(|it| Reverse(it.catches.load(Relaxed)));
    for timed in order {
        if let Some(fate) = fate(harness, program, timed.test, timed.time)? {
            timed.catches.fetch_add(1, Relaxed);
            return Ok(Some(fate));
        }
    }
    Ok(None)
}

/// `None` if it passes.
fn fate(
    harness: &Harness,
    program: &Executable,
    test: &Test,
    time: Duration,
) -> Result<Option<Fate>, Diagnostic> {
    let judgement = harness.judgement(program, test, time)?;
    Ok(match judgement.verdict {
        _ if judgement.is_full_marks() => None,
        Verdict::JudgeError => Some(Fate::Unjudged(format!(
            "on {}, {}",
            test.name, judgement.message
        ))),
        _ => Some(Fate::Caught(identity(test))),
    })
}
