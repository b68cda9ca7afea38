//! Decides whether an output is right: by comparing, or by asking a checker program.

use std::fs::File;

use cairn_checker::Comparison;
use cairn_problem::{Checker, Diagnostic};
use cairn_sandbox::Data;

use crate::output_validator::OutputValidator;
use crate::{Check, Runner, Verdict};

#[derive(Debug)]
pub enum BuiltChecker {
    Compare(Comparison),
    /// From the command line, in place of all that the problem says.
    Imposed(Comparison),
    Program(Box<OutputValidator>),
}

impl BuiltChecker {
    pub fn build(checker: &Checker, runner: &Runner) -> Result<Self, Diagnostic> {
        Ok(match checker {
            Checker::Compare(comparison) => Self::Compare(*comparison),
            Checker::Program(it) => Self::Program(OutputValidator::build("checker", it, runner)?),
        })
    }

    /// `tolerance` is a subtask's own.
    pub fn check(
        &self,
        runner: &Runner,
        input: Data,
        output: &[u8],
        answer: Data,
        tolerance: Option<f64>,
    ) -> Result<Check, Diagnostic> {
        match self {
            Self::Compare(comparison) => {
                let mut comparison = *comparison;
                comparison.absolute_tolerance = tolerance.or(comparison.absolute_tolerance);
                comparison.relative_tolerance = tolerance.or(comparison.relative_tolerance);
                compare(&comparison, output, answer)
            }
            Self::Imposed(comparison) => compare(comparison, output, answer),
            Self::Program(checker) => checker.check(runner, input, output, answer, None),
        }
    }
}

fn compare(comparison: &Comparison, output: &[u8], answer: Data) -> Result<Check, Diagnostic> {
    let compared = match answer {
        Data::Bytes(answer) => comparison.compare(output, answer),
        Data::File(path) => {
            let answer = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
            comparison.compare(output, answer)
        }
    };
    Ok(match compared.map_err(Diagnostic::judge)?.mismatch {
        None => Check::new(Verdict::Accepted, ""),
        Some(mismatch) => Check {
            diff: mismatch.diff(),
            ..Check::new(Verdict::WrongAnswer, mismatch.to_string())
        },
    })
}
