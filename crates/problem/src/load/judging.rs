//! The keys that say how inputs and solutions are judged.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use cairn_checker::{Comparison, Mode};

use super::Loader;
use crate::located::{At, Scalar};
use crate::manifest::{self, Compare};
use crate::{Checker, Diagnostic, Limits, Program, parse_size, parse_time};

impl Loader<'_> {
    pub(super) fn limits(&self, written: Option<&manifest::Limits>) -> Result<Limits, Diagnostic> {
        let default = Limits::default();
        let Some(written) = written else {
            return Ok(default);
        };
        Ok(Limits {
            time: self.limit(&written.time, parse_time, default.time)?,
            memory: self.limit(&written.memory, parse_size, default.memory)?,
            output: self.limit(&written.output, parse_size, default.output)?,
        })
    }

    fn limit<T>(
        &self,
        written: &Option<At<Scalar>>,
        parse: fn(&str) -> Result<T, String>,
        default: T,
    ) -> Result<T, Diagnostic> {
        match written {
            Some(text) => parse(&text.0).map_err(|message| self.document.fault(text, message)),
            None => Ok(default),
        }
    }

    pub(super) fn validators(&self, input: &manifest::Input) -> Result<Vec<Program>, Diagnostic> {
        if let (Some(protocol), []) = (&input.protocol, &input.validator[..]) {
            return Err(self
                .document
                .fault(protocol, "`protocol` needs a `validator`"));
        }
        let program = |command| self.program(command, &input.protocol);
        input.validator.iter().map(program).collect()
    }

    pub(super) fn checker(
        &self,
        written: Option<&At<manifest::Checker>>,
    ) -> Result<Checker, Diagnostic> {
        let Some(written) = written else {
            return Ok(Checker::Compare(Comparison::default()));
        };
        let Some(command) = &written.program else {
            return match &written.protocol {
                Some(protocol) => Err(self
                    .document
                    .fault(protocol, "`protocol` needs a `program`")),
                None => self.comparison(written).map(Checker::Compare),
            };
        };
        let place = |value: &Option<At<f64>>| value.as_ref().map(|at| self.document.place(at));
        let ignored = (written.compare.as_ref().map(|at| self.document.place(at)))
            .or(written
                .ignore_case
                .as_ref()
                .map(|at| self.document.place(at)))
            .or(place(&written.tolerance))
            .or(place(&written.absolute_tolerance))
            .or(place(&written.relative_tolerance));
        if let Some(ignored) = ignored {
            return Err(
                Diagnostic::usage("a checker program does its own comparing")
                    .at(&ignored, "so this would have no effect")
                    .at(&self.document.place(command), "")
                    .help("remove one of the two"),
            );
        }
        self.program(command, &written.protocol)
            .map(Checker::Program)
    }

    fn comparison(&self, written: &manifest::Checker) -> Result<Comparison, Diagnostic> {
        let single = written
            .absolute_tolerance
            .as_ref()
            .or(written.relative_tolerance.as_ref());
        if let (Some(both), Some(single)) = (&written.tolerance, single) {
            return Err(Diagnostic::usage("two tolerances of one kind are given")
                .at(&self.document.place(single), "")
                .at(
                    &self.document.place(both),
                    "this sets the absolute and the relative one",
                )
                .help("use `tolerance` alone, or `absolute_tolerance` and `relative_tolerance`"));
        }
        let tolerance = |specific: &Option<At<f64>>| {
            let given = specific.as_ref().or(written.tolerance.as_ref());
            given
                .map(|value| self.amount(value, "a tolerance"))
                .transpose()
        };
        let mut comparison = Comparison::default();
        comparison.mode = match written.compare.as_deref() {
            None | Some(Compare::Tokens) => Mode::Tokens,
            Some(Compare::Lines) => Mode::Lines,
            Some(Compare::Exact) => Mode::Exact,
            Some(Compare::Unordered) => Mode::Unordered,
        };
        comparison.ignore_case = written.ignore_case.as_deref() == Some(&true);
        comparison.absolute_tolerance = tolerance(&written.absolute_tolerance)?;
        comparison.relative_tolerance = tolerance(&written.relative_tolerance)?;
        Ok(comparison)
    }

    /// A finite number that is not negative.
    pub(super) fn amount(&self, written: &At<f64>, what: &str) -> Result<f64, Diagnostic> {
        match written.is_finite() && written.value >= 0.0 {
            true => Ok(written.value),
            false => Err(self
                .document
                .fault(written, format!("{what} is a finite number, 0 or more"))),
        }
    }

    pub(super) fn scores(
        &self,
        written: &[manifest::Submission],
    ) -> Result<Vec<(PathBuf, RangeInclusive<f64>)>, Diagnostic> {
        let mut scores: Vec<(PathBuf, _)> = Vec::new();
        for submission in written {
            let path = self.program(&submission.path, &None)?.path;
            let fault = |message| Err(self.document.fault(&submission.path, message));
            if path.parent().and_then(Path::parent) != Some(&self.root.join("submissions")) {
                return fault("this is not a solution in a folder of submissions/");
            }
            if scores.iter().any(|(scored, _)| *scored == path) {
                return fault("this solution has a [[submission]] already");
            }
            let (least, most) = match &submission.score[..] {
                [exact] => (exact, exact),
                [least, most] if least.value <= most.value => (least, most),
                _ => return fault("`score` is one number, or two: [least, most]"),
            };
            let range = self.amount(least, "a score")?..=self.amount(most, "a score")?;
            scores.push((path, range));
        }
        Ok(scores)
    }
}
