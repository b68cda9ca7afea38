//! The time limit and the tolerance that apply to a test, where subtasks have their own.

use std::time::Duration;

use cairn_problem::{Checker, Diagnostic, Limits, Subtask};
use cairn_sandbox::Data;

use crate::Runner;
use crate::runner::read;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub time: Duration,
    /// `None` for the problem's own way of comparing.
    pub tolerance: Option<f64>,
}

impl Terms {
    /// `None` stands for a test that is in no subtask.
    pub fn of(subtask: Option<&Subtask>, runner: &Runner) -> Self {
        let time = subtask.and_then(|it| it.time);
        Self {
            time: runner
                .imposed_time()
                .or(time)
                .unwrap_or(runner.limits().time),
            tolerance: subtask.and_then(|it| it.tolerance),
        }
    }

    /// What a solution must meet to pass an input in every subtask that it belongs to.
    pub fn strictest(runner: &Runner, input: Data) -> Result<Self, Diagnostic> {
        let common = Self::of(None, runner);
        let has_own = |it: &Subtask| it.time.is_some() || it.tolerance.is_some();
        let Some(problem) = runner
            .problem()
            .filter(|it| it.subtasks.iter().any(has_own))
        else {
            return Ok(common);
        };
        let text = read(input)?;
        let values = problem.spec.as_ref().and_then(|it| it.read(&text).ok());
        let name = match input {
            Data::File(path) => path
                .with_extension("")
                .strip_prefix(problem.data_dir())
                .ok()
                .map(|it| it.display().to_string()),
            Data::Bytes(_) => None,
        };
        let admits = |subtask: &&Subtask| {
            let by_name = name
                .as_ref()
                .map_or(!subtask.picks_by_name(), |it| subtask.admits_name(it));
            by_name && subtask.admits_input(values.as_ref())
        };
        let own = match &problem.checker {
            Checker::Compare(it) => it.absolute_tolerance.or(it.relative_tolerance),
            Checker::Program(_) => None,
        };
        let width = |terms: Self| terms.tolerance.or(own).unwrap_or(-1.0);
        let stricter = |a: Self, b: Self| Self {
            time: a.time.min(b.time),
            tolerance: if width(a) <= width(b) {
                a.tolerance
            } else {
                b.tolerance
            },
        };
        let all = problem.subtasks.iter().filter(admits);
        Ok(all
            .map(|it| Self::of(Some(it), runner))
            .reduce(stricter)
            .unwrap_or(common))
    }

    /// `limits`, with their time changed as these terms change the problem's.
    pub fn scale(self, limits: Limits, runner: &Runner) -> Limits {
        let factor = self.time.div_duration_f64(runner.limits().time);
        Limits {
            time: limits.time.mul_f64(factor),
            ..limits
        }
    }
}
