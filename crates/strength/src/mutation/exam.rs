//! Runs mutants on the tests.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cairn_judge::{Executable, OVERTIME, Progress};
use cairn_problem::{Diagnostic, Digest, Test};

use super::builds::Builds;
use super::groups;
use crate::allowance::is_dear;
use crate::counterexample::patience;
use crate::lab::Lab;

/// Each mutant runs alone on this many of the smallest tests, which catch nearly all that are caught.
const OPENING_TESTS: usize = 48;
const LEAST_OPENING_TESTS: usize = 6;
/// The combined program may take this many times the time limit: its switches slow it down.
pub(super) const SWITCHING_COST: u32 = 4;

/// The tests, cheap and small ones first, each with the time that a mutant gets for it.
pub(super) struct Exam<'t> {
    questions: Vec<Question<'t>>,
}

struct Question<'t> {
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

impl<'t> Exam<'t> {
    /// Times a program that has no mutant in force. The inner error is a test that it fails.
    pub fn set(
        lab: &Lab,
        (sound, thinning): (&Executable, usize),
        tests: &'t [Test],
    ) -> Result<Result<Self, &'t Test>, Diagnostic> {
        let mut tests: Vec<_> = tests.iter().collect();
        tests.sort_by_key(|test| test.input_size);
        let generous = lab.time_limit() * SWITCHING_COST;
        let results = lab.pool().try_map(&tests, |&test| {
            let judgement = lab.run(sound, test, generous)?;
            let longest = (judgement.cpu * 3).max(lab.time_limit().mul_f64(OVERTIME));
            let question = judgement.is_full_marks().then(|| Question {
                test,
                is_cheap: !is_dear(judgement.cpu, thinning),
                time: patience(judgement.cpu).min(longest),
                catches: AtomicUsize::new(0),
            });
            Ok::<_, Diagnostic>(question.ok_or(test))
        })?;
        let questions: Result<Vec<_>, _> = results.into_iter().collect();
        Ok(questions.map(|mut questions| {
            questions.sort_by_key(|it| !it.is_cheap);
            Self { questions }
        }))
    }

    /// A test that `program` fails, if there is one.
    pub fn catch(&self, lab: &Lab, program: &Executable) -> Result<Option<Digest>, Diagnostic> {
        first_catch(lab, program, &self.questions)
    }

    /// The mutants that a test catches. `veterans` have passed other tests, and skip the opening.
    pub fn hold(
        &self,
        lab: &Lab,
        builds: &Builds,
        [novices, veterans]: [Vec<usize>; 2],
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Digest)>, Diagnostic> {
        let small = self.questions.partition_point(|it| it.is_cheap);
        let opening = small.min(OPENING_TESTS / builds.dialect.thinning());
        let opening = opening.max(LEAST_OPENING_TESTS).min(self.questions.len());
        let catch = |members: &[usize], questions: &[Question]| match builds.program(members) {
            Some(program) => first_catch(lab, &program, questions),
            None => Ok(None),
        };
        let first = lab.pool().try_map(&novices, |&mutant| {
            progress.advance(1);
            catch(&[mutant], &self.questions[..opening])
        })?;
        let (mut caught, mut left) = (Vec::new(), Vec::new());
        for (mutant, test) in novices.into_iter().zip(first) {
            match test {
                Some(test) => caught.push((mutant, test)),
                None => left.push(mutant),
            }
        }
        let grouped = |members: &[usize], from: usize| {
            let groups = groups::form(members, |a, b| builds.can_run_together(a, b));
            groups.into_iter().map(move |group| (group, from))
        };
        let work: Vec<_> = grouped(&left, opening)
            .chain(grouped(&veterans, 0))
            .collect();
        let sifted = lab.pool().try_map(&work, |(group, from)| {
            let one = std::slice::from_ref;
            groups::sift(
                group,
                &self.questions[*from..],
                |members, question| Ok(catch(members, one(question))?.is_none()),
                |member, question| catch(&[member], one(question)),
            )
        })?;
        caught.extend(sifted.into_iter().flat_map(|it| it.fallen));
        Ok(caught)
    }
}

/// Tries first the tests that have caught most.
fn first_catch(
    lab: &Lab,
    program: &Executable,
    questions: &[Question],
) -> Result<Option<Digest>, Diagnostic> {
    let mut order: Vec<_> = questions.iter().collect();
    order.sort_by_cached_key(|it| Reverse(it.catches.load(Relaxed)));
    for question in order {
        if !lab.passes(program, question.test, question.time)? {
            question.catches.fetch_add(1, Relaxed);
            return Ok(Some(identity(question.test)));
        }
    }
    Ok(None)
}
