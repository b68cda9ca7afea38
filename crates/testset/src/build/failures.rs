//! Says on which tests the reference fails, and shows the smallest input on which it does.

use std::time::Duration;

use cairn_generate::{Generator, Version};
use cairn_judge::{Data, Verdict};
use cairn_problem::{Diagnostic, Digest, excerpt, shown};
use cairn_spec::Input;

use super::derived::DerivedSuite;
use super::maker::{Maker, StagedTest};
use super::warnings::Warning;

const MAX_LISTED: usize = 200;
/// Shrinking stops after so many runs, with a large input counting for several, or so much CPU time.
const MAX_TRIES: usize = 1_000;
const BYTES_OF_A_TRY: usize = 50_000;
const MAX_CPU: Duration = Duration::from_secs(4);

pub(super) const WAYS_OUT: &str = "mend the reference; or, if the statement rules such an input out, state that promise under [input]";

impl Maker<'_> {
    /// The error for the tests to which the reference gave no answer, of which there is at least one.
    pub fn failures(&self, mut failed: Vec<(&StagedTest, Diagnostic)>) -> Diagnostic {
        let reason = |(test, error): &(&StagedTest, Diagnostic)| {
            let start = format!(
                "the reference {} ",
                self.problem.reference.as_ref().map_or("", |it| &it.name)
            );
            let reason = error
                .message
                .trim_start_matches(&start)
                .trim_end_matches(&format!(" on {}", test.input.name));
            format!("{}: {reason}", test.input.name)
        };
        let (count, rows) = (
            failed.len(),
            failed
                .iter()
                .take(MAX_LISTED)
                .map(reason)
                .collect::<Vec<_>>(),
        );
        failed.sort_by_key(|(test, _)| test.input.size);
        let (smallest, mut error) = failed.swap_remove(0);
        if count > 1 {
            let more = if count > MAX_LISTED {
                format!("\nand {} more", count - MAX_LISTED)
            } else {
                String::new()
            };
            error = error.note(format!(
                "it fails on {count} tests:\n{}{more}",
                rows.join("\n")
            ));
        }
        let text = std::fs::read(self.stage.path(&smallest.input.file())).unwrap_or_default();
        error.notes.extend(self.show_failing(&text));
        error.help.get_or_insert_with(|| WAYS_OUT.to_owned());
        error
    }

    /// A warning for a candidate that did not become a test, if an ordinary run fails on it too.
    pub fn further_failure(
        &self,
        suite: &DerivedSuite,
        input: Option<Input>,
        count: usize,
    ) -> Result<Option<Warning>, Diagnostic> {
        let (Some(input), Some(reference)) = (input, &self.jury.answerer()?.reference) else {
            return Ok(None);
        };
        let (spec, name) = (
            suite.generator.spec(),
            "a valid input that is not among the tests",
        );
        let mut text = spec.write(&input);
        if let Ok(Some((repaired, _))) = self.validators.repair(name, &text, spec)? {
            text = repaired;
        }
        let error = self
            .jury
            .runner
            .answer(reference, name, Data::Bytes(&text))
            .err();
        Ok(error.map(|mut error| {
            error.notes.extend(
                (count > 1).then(|| format!("it fails on {count} of the inputs that were tried")),
            );
            error.notes.extend(self.show_failing(&text));
            Warning::ReferenceFails {
                message: error.message,
                notes: error.notes,
            }
        }))
    }

    /// The stage is about to go, and the setter will want to try the input by hand.
    pub fn show_failing(&self, text: &[u8]) -> Option<String> {
        let shrunk = self.shrunk(text).filter(|it| it != text);
        let (what, text) = match &shrunk {
            Some(shrunk) => ("the input, shrunk and kept as", &shrunk[..]),
            None => ("the input, kept as", text),
        };
        let folder = self.problem.cache_dir().ok()?.join("failed");
        let path = folder.join(format!("failed-{:.8}.in", Digest::of(text)));
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(&path, text))
            .ok()?;
        Some(format!("{what} {}:\n{}", shown(&path), excerpt(text, 5)))
    }

    /// An input on which the reference is too slow stays as it is: each try would take the whole limit.
    fn shrunk(&self, text: &[u8]) -> Option<Vec<u8>> {
        let (spec, reference) = (
            self.problem.spec.as_ref()?,
            self.jury.answerer().ok()?.reference.as_ref()?,
        );
        let run = |text: &[u8]| {
            self.jury
                .runner
                .try_reference(reference, Data::Bytes(text))
                .ok()
        };
        let verdict = run(text)?.failure?.verdict;
        // Only the repair program knows whether a smaller input keeps its promise.
        if verdict == Verdict::TimeLimit
            || (self.problem.repair.is_some() && self.problem.validators.is_empty())
        {
            return None;
        }
        let (mut tries, mut spent) = (0, Duration::ZERO);
        let small =
            Generator::new(spec, Version::NEWEST).shrink(spec.read(text).ok()?, &mut |candidate| {
                let text = spec.write(candidate);
                tries += 1 + text.len() / BYTES_OF_A_TRY;
                if tries > MAX_TRIES || spent > MAX_CPU {
                    return None;
                }
                if self
                    .validators
                    .check_outside("a shrunk input", &text)
                    .ok()?
                    .is_err()
                {
                    return Some(false);
                }
                let run = run(&text)?;
                spent += run.cpu;
                Some(run.failure.is_some_and(|it| it.verdict == verdict))
            });
        Some(spec.write(&small))
    }
}
