//! Which tests a solution still needs, given how it has failed so far.

use cairn_problem::{Expected, Test};

use super::report::promised_verdicts;
use super::scoring::Scorer;
use crate::{Judgement, Verdict};

/// After so many time-outs, nothing is run merely in the hope of another verdict.
const MAX_TIME_OUTS: usize = 3;

#[derive(Clone)]
pub struct EarlyStop {
    expected: Option<Expected>,
    keep_going: bool,
    failures: Vec<Failed>,
}

#[derive(Clone)]
struct Failed {
    index: usize,
    verdict: Verdict,
    stopped: bool,
    input_size: u64,
    subtasks: Vec<usize>,
}

impl EarlyStop {
    pub fn new(expected: Option<Expected>, keep_going: bool) -> Self {
        Self {
            expected,
            keep_going,
            failures: Vec::new(),
        }
    }

    pub fn record(&mut self, index: usize, test: &Test, judgement: &Judgement) {
        if !judgement.verdict.is_accepted() && !self.keep_going {
            let Judgement {
                verdict, stopped, ..
            } = *judgement;
            let (input_size, mut subtasks) = (test.input_size, test.subtasks.clone());
            subtasks.retain(|&it| !judgement.in_subtask(it).0.is_accepted());
            self.failures.push(Failed {
                index,
                verdict,
                stopped,
                input_size,
                subtasks,
            });
        }
    }

    /// Only failures on earlier tests count.
    pub fn needs(&self, index: usize, test: &Test, scorer: &Scorer) -> bool {
        let earlier: Vec<_> = self.failures.iter().filter(|it| it.index < index).collect();
        if earlier.is_empty() {
            return true;
        }
        let is_lost = |subtask: &usize| {
            scorer.is_all_or_nothing(*subtask)
                && earlier.iter().any(|it| it.subtasks.contains(subtask))
        };
        let is_broken = earlier.iter().any(|it| it.verdict == Verdict::JudgeError);
        !is_broken && (!test.subtasks.iter().all(is_lost) || self.may_tell_more(test, &earlier))
    }

    /// Whether a test could still show that a solution does, or does not, match its folder.
    fn may_tell_more(&self, test: &Test, earlier: &[&Failed]) -> bool {
        let time_outs = || earlier.iter().filter(|it| it.verdict == Verdict::TimeLimit);
        time_outs().count() < MAX_TIME_OUTS
            && match self.expected {
                Some(Expected::BruteForce) => {
                    earlier.iter().all(|it| it.verdict != Verdict::WrongAnswer)
                        && time_outs().all(|it| test.input_size < it.input_size)
                }
                // A narrow miss says little of how slow it can get.
                Some(Expected::TimeLimitExceeded) => !time_outs().any(|it| it.stopped),
                Some(expected) => {
                    let promised = promised_verdicts(expected);
                    !promised.is_empty() && !earlier.iter().any(|it| promised.contains(&it.verdict))
                }
                None => false,
            }
    }
}
