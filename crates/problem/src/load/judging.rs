//! The keys that say how inputs and solutions are judged.

use cairn_checker::cli::conflict;
use cairn_checker::{Comparison, Mode};

use super::Loader;
use crate::located::{At, Scalar};
use crate::manifest::{self, Compare, Manifest};
use crate::{Checker, Diagnostic, Limits, Program, parse_size, parse_time};

impl Loader<'_> {
    pub(super) fn limits(&self, written: Option<&manifest::Limits>) -> Result<Limits, Diagnostic> {
        let default = Limits::default();
        let Some(written) = written else {
            return Ok(default);
        };
        Ok(Limits {
            time: (self.limit(&written.time, parse_time)?).unwrap_or(default.time),
            memory: (self.limit(&written.memory, parse_size)?).unwrap_or(default.memory),
            output: (self.limit(&written.output, parse_size)?).unwrap_or(default.output),
        })
    }

    pub(super) fn limit<T>(
        &self,
        written: &Option<At<Scalar>>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Diagnostic> {
        let parse = |text: &At<Scalar>| parse(&text.0).map_err(|it| self.document.fault(text, it));
        written.as_ref().map(parse).transpose()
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
            let needless = [
                (
                    "protocol",
                    written.protocol.as_ref().map(|it| self.document.place(it)),
                ),
                (
                    "points",
                    written.points.as_ref().map(|it| self.document.place(it)),
                ),
                (
                    "passes",
                    written.passes.as_ref().map(|it| self.document.place(it)),
                ),
            ];
            return match needless.into_iter().find_map(|(key, at)| Some((key, at?))) {
                Some((key, at)) => {
                    Err(Diagnostic::usage(format!("`{key}` needs a `program`")).at(&at, ""))
                }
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
        self.output_validator(command, &written.protocol, &written.points, &written.passes)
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
            Some(Compare::Unordered | Compare::UnorderedLines) => Mode::Unordered,
        };
        comparison.by_lines = matches!(written.compare.as_deref(), Some(Compare::UnorderedLines));
        comparison.ignore_case = written.ignore_case.as_deref() == Some(&true);
        comparison.absolute_tolerance = tolerance(&written.absolute_tolerance)?;
        comparison.relative_tolerance = tolerance(&written.relative_tolerance)?;
        match (conflict(&comparison), &written.compare) {
            (Some(why), Some(compare)) => Err(self.document.fault(compare, why)),
            _ => Ok(comparison),
        }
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

    pub(super) fn subtask_tolerance(
        &self,
        subtask: &manifest::Subtask,
        manifest: &Manifest,
    ) -> Result<Option<f64>, Diagnostic> {
        let Some(tolerance) = &subtask.tolerance else {
            return Ok(None);
        };
        let has_program = manifest
            .checker
            .as_ref()
            .is_some_and(|it| it.program.is_some());
        if has_program || manifest.has_dialogue() {
            let message = "a checker program or an interactor does its own comparing";
            let error = Diagnostic::usage(message);
            return Err(error.at(
                &self.document.place(tolerance),
                "so this would have no effect",
            ));
        }
        let compare = manifest
            .checker
            .as_ref()
            .and_then(|it| it.compare.as_deref());
        if matches!(compare, Some(Compare::UnorderedLines)) {
            let message = "lines in any order cannot be compared with a tolerance";
            return Err(self.document.fault(tolerance, message));
        }
        self.amount(tolerance, "a tolerance").map(Some)
    }

    pub(super) fn validator_args(
        &self,
        subtask: &manifest::Subtask,
        manifest: &Manifest,
    ) -> Result<Option<Vec<String>>, Diagnostic> {
        let Some(args) = &subtask.validator_args else {
            return Ok(None);
        };
        if manifest.input.validator.is_empty() {
            let message = "`validator_args` needs a `validator` under [input]";
            return Err(self.document.fault(args, message));
        }
        let unclosed = || self.document.fault(args, "a quote here is not closed");
        let words = shlex::split(args).ok_or_else(unclosed)?;
        let filled: Result<_, _> = words.iter().map(|word| self.scope().fill(word)).collect();
        let located = |error: Diagnostic| error.at(&self.document.place(args), "");
        filled.map(Some).map_err(located)
    }
}
