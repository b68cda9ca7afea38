//! From the results on tests to the scores of subtasks and solutions.

use cairn_problem::{FULL_SCORE, Scoring, Subtask, Test};

use crate::{Judgement, Verdict};

pub struct Scorer {
    groups: Vec<Group>,
}

struct Group {
    points: f64,
    scoring: Scoring,
    /// Indices of its tests.
    tests: Vec<usize>,
}

impl Scorer {
    /// Tests that come from outside the problem are in no subtask, and are scored without any.
    pub fn new(subtasks: &[Subtask], tests: &[Test]) -> Self {
        let group = |(number, subtask): (usize, &Subtask)| Group {
            points: subtask.points,
            scoring: subtask.scoring,
            tests: (0..tests.len())
                .filter(|at| tests[*at].subtasks.contains(&number))
                .collect(),
        };
        let mut groups: Vec<_> = subtasks.iter().enumerate().map(group).collect();
        if groups.iter().all(|group| group.tests.is_empty()) {
            groups.clear();
        }
        Self { groups }
    }

    pub fn is_all_or_nothing(&self, subtask: usize) -> bool {
        self.groups[subtask].scoring == Scoring::Min
    }

    pub fn greatest(&self) -> f64 {
        if self.groups.is_empty() {
            FULL_SCORE
        } else {
            rounded(self.groups.iter().map(|it| it.points).sum())
        }
    }

    /// Turns points that a checker gave into a share of what the test is worth.
    pub fn convert_points(&self, test: &Test, judgement: &mut Judgement) {
        let (Some(points), false) = (judgement.points, test.is_sample()) else {
            return;
        };
        let worth_in = |subtask: &usize| match &self.groups[*subtask] {
            group if group.scoring == Scoring::Min => group.points,
            group => group.points / group.tests.len() as f64,
        };
        let unscored = if points <= 1.0 { 1.0 } else { FULL_SCORE };
        let worth = test
            .subtasks
            .iter()
            .map(worth_in)
            .reduce(f64::max)
            .unwrap_or(unscored);
        if rounded(points) > rounded(worth) {
            judgement.verdict = Verdict::JudgeError;
            judgement.message =
                format!("the checker gave {points} points for a test worth {worth}");
            judgement.score = 0.0;
        } else if rounded(points) < rounded(worth) {
            judgement.score = points / worth;
        }
    }

    /// The total, and each subtask's points. A test that was not run scores nothing.
    pub fn score(&self, results: &[Option<Judgement>]) -> (f64, Vec<f64>) {
        let share = |at: usize| results[at].as_ref().map_or(0.0, |it| it.score);
        let mean = |sum: f64, count: usize| sum / count.max(1) as f64;
        if self.groups.is_empty() {
            let passes = results
                .iter()
                .all(|it| it.as_ref().is_some_and(|it| it.verdict.is_accepted()));
            let sum = if passes {
                (0..results.len()).map(share).sum()
            } else {
                0.0
            };
            return (rounded(FULL_SCORE * mean(sum, results.len())), Vec::new());
        }
        let points_of = |group: &Group| {
            let shares = group.tests.iter().copied().map(share);
            group.points
                * match group.scoring {
                    Scoring::Min => shares.reduce(f64::min).unwrap_or(0.0),
                    Scoring::Sum => mean(shares.sum(), group.tests.len()),
                }
        };
        let points: Vec<_> = self.groups.iter().map(points_of).collect();
        (
            rounded(points.iter().sum()),
            points.into_iter().map(rounded).collect(),
        )
    }
}

/// Six places, so that three thirds make a whole.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
