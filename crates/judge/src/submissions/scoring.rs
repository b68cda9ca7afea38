//! From the results on tests to the scores of subtasks and solutions.

use cairn_problem::{Checker, FULL_SCORE, PointsScale, Scoring, Subtask, Test};

use crate::{Judgement, Runner, Verdict};

pub struct Scorer {
    groups: Vec<Group>,
    /// The tests that count where there are no subtasks.
    counted: Vec<usize>,
    /// Whether, without subtasks, a failed test costs only its own share.
    by_share: bool,
    /// Whether the subtasks serve only to say what a test is worth.
    ignores_subtasks: bool,
    /// Whether the problem says that points are points even when they are 1 or less.
    has_exact_points: bool,
}

struct Group {
    name: String,
    points: f64,
    scoring: Scoring,
    /// Indices of its tests.
    tests: Vec<usize>,
}

impl Scorer {
    /// Tests that come from outside the problem are in no subtask, and are scored without any.
    pub fn new(runner: &Runner, tests: &[Test], by_share: bool) -> Self {
        let is_output_only = runner.is_output_only();
        let counts = |at: &usize| !(is_output_only && tests[*at].is_sample());
        let counted: Vec<_> = (0..tests.len()).filter(counts).collect();
        let group = |(number, subtask): (usize, &Subtask)| Group {
            name: subtask.name.clone(),
            points: subtask.points,
            scoring: subtask.scoring,
            tests: (counted.iter().copied())
                .filter(|at| tests[*at].subtasks.contains(&number))
                .collect(),
        };
        let mut groups: Vec<_> = runner.subtasks().iter().enumerate().map(group).collect();
        if groups.iter().all(|group| group.tests.is_empty()) {
            groups.clear();
        }
        let has_exact_points = runner.problem().is_some_and(|problem| {
            let last = match &problem.checker {
                Checker::Program(checker) => Some(checker),
                Checker::Compare(_) => problem.task.interactor(),
            };
            last.is_some_and(|it| it.points == Some(PointsScale::Points))
        });
        Self {
            groups,
            counted,
            by_share: by_share || is_output_only,
            ignores_subtasks: by_share,
            has_exact_points,
        }
    }

    fn scored_groups(&self) -> &[Group] {
        if self.ignores_subtasks {
            &[]
        } else {
            &self.groups
        }
    }

    pub fn counts_every_test(&self) -> bool {
        self.by_share
    }

    /// Each subtask's verdict: that of its first test to fail. `None` where that is not known.
    pub fn verdicts(&self, results: &[Option<Judgement>]) -> Vec<(String, Option<Verdict>)> {
        let verdict = |(number, group): (usize, &Group)| {
            let all =
                || (group.tests.iter()).map(|at| Some(results[*at].as_ref()?.in_subtask(number).0));
            let passes = all().all(|it| it.is_some()) && !group.tests.is_empty();
            let failure = all().flatten().find(|it| !it.is_accepted());
            (
                group.name.clone(),
                failure.or(passes.then_some(Verdict::Accepted)),
            )
        };
        self.scored_groups()
            .iter()
            .enumerate()
            .map(verdict)
            .collect()
    }

    pub fn is_all_or_nothing(&self, subtask: usize) -> bool {
        self.groups
            .get(subtask)
            .is_none_or(|it| it.scoring == Scoring::Min)
    }

    pub fn greatest(&self) -> f64 {
        if self.scored_groups().is_empty() {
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
        let worth_in = |group: &Group| match group {
            group if group.scoring == Scoring::Min => group.points,
            group => group.points / group.tests.len() as f64,
        };
        let unscored = if points <= 1.0 && !self.has_exact_points {
            1.0
        } else {
            FULL_SCORE
        };
        let worth = test
            .subtasks
            .iter()
            .filter_map(|subtask| self.groups.get(*subtask))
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
        let mean = |sum: f64, count: usize| sum / count.max(1) as f64;
        if self.scored_groups().is_empty() {
            let counted = || self.counted.iter().map(|at| results[*at].as_ref());
            let passes = counted().all(|it| it.is_some_and(|it| it.verdict.is_accepted()));
            let sum = match passes || self.by_share {
                true => counted().flatten().map(|it| it.score).sum(),
                false => 0.0,
            };
            return (
                rounded(FULL_SCORE * mean(sum, self.counted.len())),
                Vec::new(),
            );
        }
        let points_of = |(number, group): (usize, &Group)| {
            let share = |at: &usize| {
                results[*at]
                    .as_ref()
                    .map_or(0.0, |it| it.in_subtask(number).1)
            };
            let shares = group.tests.iter().map(share);
            group.points
                * match group.scoring {
                    Scoring::Min => shares.reduce(f64::min).unwrap_or(0.0),
                    Scoring::Sum => mean(shares.sum(), group.tests.len()),
                }
        };
        let points: Vec<_> = self.groups.iter().enumerate().map(points_of).collect();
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
