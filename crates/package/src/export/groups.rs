//! Lays subtasks out as groups of tests. A test that counts for several subtasks is in several.

use cairn_problem::{Diagnostic, FULL_SCORE, Scoring, Task, Test};

use super::Exporter;
use crate::names::Unique;

pub(super) struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Indices of the problem's tests, samples included.
    pub tests: Vec<usize>,
}

impl Group {
    /// The most that one test can score.
    pub fn worth(&self) -> f64 {
        match self.scoring {
            Scoring::Min => self.points,
            Scoring::Sum => self.points / self.tests.len() as f64,
        }
    }
}

impl Exporter<'_> {
    pub(super) fn tests_where(&self, wanted: impl Fn(&Test) -> bool) -> Vec<usize> {
        let all = 0..self.tests.len();
        all.filter(|&index| wanted(&self.tests[index])).collect()
    }

    /// Empty if the problem passes or fails. Secret tests that are in no subtask make a last group, worth nothing.
    pub(super) fn groups(&self) -> Result<Vec<Group>, Diagnostic> {
        let (mut groups, mut names) = (Vec::new(), Unique::default());
        // An output-only task scores each secret test, and no sample.
        let is_output_only = matches!(self.problem.task, Task::OutputOnly);
        if is_output_only && self.problem.subtasks.is_empty() {
            return Ok(vec![Group {
                name: "all".to_owned(),
                points: FULL_SCORE,
                scoring: Scoring::Sum,
                tests: self.tests_where(|test| !test.is_sample()),
            }]);
        }
        for (number, subtask) in self.problem.subtasks.iter().enumerate() {
            let tests = self.tests_where(|test| {
                test.subtasks.contains(&number) && !(is_output_only && test.is_sample())
            });
            if tests.is_empty() {
                let message = format!("subtask \"{}\" has no tests", subtask.name);
                return Err(Diagnostic::subject(message)
                    .named("empty-subtask")
                    .at(&subtask.place, ""));
            }
            groups.push(Group {
                name: names.take(&subtask.name, ""),
                points: subtask.points,
                scoring: subtask.scoring,
                tests,
            });
        }
        let tests = self.tests_where(|test| !test.is_sample() && test.subtasks.is_empty());
        if !groups.is_empty() && !tests.is_empty() {
            groups.push(Group {
                name: names.take("unscored", ""),
                points: 0.0,
                scoring: Scoring::Min,
                tests,
            });
        }
        Ok(groups)
    }
}

pub(super) fn total_points(groups: &[Group]) -> f64 {
    groups.iter().map(|group| group.points).sum()
}
