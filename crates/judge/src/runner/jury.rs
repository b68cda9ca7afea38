//! Runs the programs that make and check inputs and answers. When one fails, the judging is broken.

use std::time::Duration;

use cairn_checker::text::excerpt;
use cairn_problem::{Diagnostic, Program, Protocol, Verdict};
use cairn_sandbox::{Data, End, Job, Limits, Outcome};
use cairn_toolchain::Executable;

use super::solution::{RunLimits, said, time_factor};
use super::{Explain, Runner};
use crate::Run;
use crate::output_validator::KATTIS_ACCEPTS;

const GENERATOR_TIME: Duration = Duration::from_secs(60);
const MIN_TIME: Duration = Duration::from_secs(5);
/// A jury's program may take this many times the time limit, and a second for every so many bytes.
const TIME_FACTOR: u32 = 10;
const BYTES_PER_SECOND: u64 = 4 << 20;
const STDERR_LINES: usize = 8;
const STDERR_WIDTH: usize = 240;

impl Runner<'_> {
    /// The limits of the reference, a validator, a checker or an interactor on this input.
    pub(crate) fn jury_limits(&self, input: Data) -> Limits {
        let size = match input {
            Data::File(path) => path.metadata().map_or(0, |it| it.len()),
            Data::Bytes(bytes) => bytes.len() as u64,
        };
        let of_subtasks = self.subtasks().iter().filter_map(|it| it.time);
        let time = (of_subtasks.fold(self.limits.time, Duration::max) * TIME_FACTOR).max(MIN_TIME);
        let limits = Limits::for_tool(time + Duration::from_secs(size / BYTES_PER_SECOND));
        Limits {
            memory: limits.memory.max(self.limits.memory),
            stack: limits.stack.max(self.limits.memory),
            ..limits
        }
    }

    /// The reference's output for the test called `test`.
    pub fn answer(
        &self,
        reference: &Executable,
        test: &str,
        input: Data,
    ) -> Result<Vec<u8>, Diagnostic> {
        let run = self.run_reference(reference, input, 1.0)?;
        let Some(failure) = run.failure else {
            return Ok(run.output);
        };
        let how = format!("{} on {test}", failure.reason);
        let error = failure_of("reference", reference, &how, &run.stderr);
        Err(match failure.verdict {
            Verdict::OutputLimit => {
                error.help("if the answer is that long, raise `output` under [limits]")
            }
            _ => error,
        })
    }

    /// Runs the reference on an input that need not become a test, and gives up on it sooner.
    pub fn try_reference(&self, reference: &Executable, input: Data) -> Result<Run, Diagnostic> {
        self.run_reference(reference, input, 0.3)
    }

    fn run_reference(
        &self,
        reference: &Executable,
        input: Data,
        share_of_time: f64,
    ) -> Result<Run, Diagnostic> {
        let limits = self.jury_limits(input);
        let factor = time_factor(reference).max(1.0);
        let limits = Limits {
            cpu: limits.cpu.mul_f64(factor * share_of_time),
            wall: limits.wall.mul_f64(factor),
            output: self.limits.output,
            ..limits
        };
        self.run_within(reference, input, RunLimits::of(limits))
    }

    /// What a repair program prints for an input.
    pub fn repair(&self, program: &Executable, input: Data) -> Result<Vec<u8>, Diagnostic> {
        self.output_of("repair program", program, input)
    }

    pub fn generate(&self, generator: &Executable, args: &[String]) -> Result<Vec<u8>, Diagnostic> {
        self.output_of("generator", &generator.with_args(args), Data::Bytes(b""))
    }

    fn output_of(
        &self,
        role: &str,
        program: &Executable,
        input: Data,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut job = program.job(Limits::for_tool(GENERATOR_TIME));
        job.stdin = input;
        let outcome = self.pool.lanes.run(&job).explain()?;
        match outcome.end {
            End::Exited(0) => Ok(outcome.stdout),
            _ => Err(breakdown(role, program, &job, &outcome)),
        }
    }

    /// Asks an outside validator. The inner error says why the input is invalid.
    pub fn validate(
        &self,
        validator: &Executable,
        program: &Program,
        input: Data,
    ) -> Result<Result<(), String>, Diagnostic> {
        let mut job = validator.job(self.jury_limits(input));
        job.stdin = input;
        job.merge_output = true;
        if program.protocol == Protocol::Cms {
            job.attach(input);
            // The number of a subtask comes next, and 0 stands for none.
            job.command
                .extend(program.args.is_empty().then(|| "0".into()));
        }
        job.command.extend(program.args.iter().map(Into::into));
        let outcome = self.pool.lanes.run(&job).explain()?;
        let valid = if program.protocol == Protocol::Kattis {
            KATTIS_ACCEPTS
        } else {
            0
        };
        match outcome.end {
            End::Exited(status) if status == valid => Ok(Ok(())),
            End::Exited(KATTIS_ACCEPTS) => Ok(Err(
                "it exited with status 42; if that means valid, set protocol = \"kattis\""
                    .to_owned(),
            )),
            End::Exited(0) => Ok(Err(
                "it exited with status 0, and in the kattis protocol only 42 means valid"
                    .to_owned(),
            )),
            // A failed assertion is a common way to reject.
            end if matches!(end, End::Exited(_)) || end.is_abort() => {
                let why = last_lines(&said(validator, &outcome), STDERR_LINES);
                Ok(Err(if why.is_empty() {
                    format!("it {}", end.describe(&job.limits))
                } else {
                    why
                }))
            }
            _ => Err(breakdown("validator", validator, &job, &outcome).at(&program.place, "")),
        }
    }
}

fn breakdown(role: &str, program: &Executable, job: &Job, outcome: &Outcome) -> Diagnostic {
    let how = outcome.end.describe(&job.limits);
    failure_of(role, program, &how, &said(program, outcome))
}

fn failure_of(role: &str, program: &Executable, how: &str, stderr: &str) -> Diagnostic {
    let error = Diagnostic::judge(format!("the {role} {} {how}", program.name()));
    match last_lines(stderr, STDERR_LINES) {
        end if end.is_empty() => error,
        end => error.note(format!("its standard error ends:\n{end}")),
    }
}

/// The end of what a program said, fit to print.
pub fn last_lines(text: &str, count: usize) -> String {
    // A sanitizer follows its finding with a dump of memory.
    let text = text.split("Shadow bytes around").next().unwrap_or(text);
    // A Java stack trace says what matters first, and may then run to a thousand frames.
    let mut frames = 0;
    let is_kept = |line: &&str| {
        frames = if line.starts_with("\tat ") {
            frames + 1
        } else {
            0
        };
        frames <= count / 2 && !line.trim().is_empty()
    };
    let lines: Vec<_> = text.lines().filter(is_kept).collect();
    let printable = |line: &&str| excerpt(line.replace('\t', "    ").as_bytes(), STDERR_WIDTH);
    let end = lines[lines.len().saturating_sub(count)..].iter();
    end.map(printable).collect::<Vec<_>>().join("\n")
}
