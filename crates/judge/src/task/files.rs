//! The solution finds its input in a file of a given name, or leaves its output in one.

use std::fs;

use cairn_problem::{Diagnostic, NamedFiles};
use cairn_sandbox::Data;

use super::TestRun;
use crate::runner::{Explain, WorkingFolder};
use crate::{Run, RunFailure, Runner, Verdict};

pub fn run(names: &NamedFiles, runner: &Runner, test: TestRun) -> Result<Run, Diagnostic> {
    let folder = WorkingFolder::new()?;
    let collected = Vec::from_iter(names.output.as_deref());
    let mut job = runner.job(test);
    job.folder = Some(folder.path());
    job.collect = &collected;
    match &names.input {
        None => job.stdin = test.input,
        Some(name) => {
            // A copy, since the solution may write to all that is in its folder.
            let path = folder.path().join(name);
            let copied = match test.input {
                Data::File(input) => fs::copy(input, &path).map(drop),
                Data::Bytes(input) => fs::write(&path, input),
            };
            copied.map_err(|error| Diagnostic::io("write", &path, error))?;
        }
    }
    let mut outcome = runner.lane(test.limits)?.run(&job).explain()?;
    let written = outcome.files.pop_first();
    let mut run = test.limits.assess(test.solution, outcome);
    match (&names.output, written) {
        (None, _) => {}
        (Some(_), Some((_, output))) => run.output = output,
        (Some(name), None) => {
            let hint = match run.output.is_empty() {
                true => "",
                false => "; what it prints on standard output does not count",
            };
            run.failure.get_or_insert(RunFailure {
                verdict: Verdict::WrongAnswer,
                reason: format!("wrote no file {name}{hint}"),
            });
        }
    }
    Ok(run)
}
