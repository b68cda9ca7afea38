//! Runs a solution, and says which limit or fault ended it.

use std::time::Duration;

use cairn_problem::{Diagnostic, Limits};
use cairn_sandbox::{Data, End, Job, Lane, Memory, Outcome};
use cairn_toolchain::Executable;

use super::{Explain, Runner};
use crate::{Run, RunFailure, Verdict};

/// The limits of one run, and how they are enforced.
#[derive(Clone, Copy)]
pub(crate) struct RunLimits {
    pub limits: Limits,
    /// When it is killed; later than its limit where it matters by how much it is too slow.
    pub killed_at: Duration,
    /// Whether nothing else may run meanwhile.
    pub alone: bool,
}

impl RunLimits {
    pub fn exactly(limits: Limits) -> Self {
        Self {
            limits,
            killed_at: limits.time,
            alone: false,
        }
    }

    fn stated(&self) -> cairn_sandbox::Limits {
        let Limits {
            time,
            memory,
            output,
        } = self.limits;
        cairn_sandbox::Limits::new(time, memory, output)
    }

    pub fn job<'a>(&self, program: &Executable) -> Job<'a> {
        program.job(cairn_sandbox::Limits {
            cpu: self.killed_at,
            ..self.stated()
        })
    }

    pub fn assess(&self, program: &Executable, outcome: Outcome) -> Run {
        let stderr = said(program, &outcome);
        let end = if outcome.cpu > self.limits.time {
            End::CpuLimit
        } else {
            outcome.end
        };
        Run {
            failure: self.failure(program, end, &stderr),
            cpu: outcome.cpu,
            memory: outcome.memory,
            stopped: outcome.end == End::WallLimit || outcome.cpu > self.killed_at,
            output: outcome.stdout,
            stderr,
        }
    }

    fn failure(&self, program: &Executable, end: End, stderr: &str) -> Option<RunFailure> {
        let language = program.definition();
        let is_out_of_memory = language
            .out_of_memory
            .iter()
            .any(|sign| stderr.contains(sign));
        let (verdict, reason) = match end {
            End::Exited(0) | End::Dismissed => return None,
            End::CpuLimit | End::WallLimit => (Verdict::TimeLimit, None),
            End::MemoryLimit => (Verdict::MemoryLimit, None),
            End::OutputLimit => (Verdict::OutputLimit, None),
            _ if is_out_of_memory => {
                let reason = format!("asked for more memory than fits in {}", self.limits.memory);
                (Verdict::MemoryLimit, Some(reason))
            }
            End::Exited(_) | End::Signalled(_) | End::ProcessLimit => (Verdict::RunTimeError, None),
        };
        let mut reason = reason.unwrap_or_else(|| end.describe(&self.stated()));
        if verdict == Verdict::MemoryLimit && language.overhead > 0 {
            let overhead = Memory::from_mib(language.overhead);
            reason += &format!("; {} needs about {overhead} for itself", language.name);
        }
        Some(RunFailure { verdict, reason })
    }
}

/// A program's standard error, with its files called by their own names.
pub(super) fn said(program: &Executable, outcome: &Outcome) -> String {
    match &outcome.stderr[..] {
        [] => String::new(),
        stderr => program.in_users_terms(&String::from_utf8_lossy(stderr)),
    }
}

impl Runner<'_> {
    /// Runs a solution, and stops it as soon as it passes one of `limits`.
    pub fn run(
        &self,
        program: &Executable,
        input: Data,
        limits: Limits,
    ) -> Result<Run, Diagnostic> {
        self.run_within(program, input, RunLimits::exactly(limits))
    }

    pub(crate) fn run_within(
        &self,
        program: &Executable,
        input: Data,
        run_limits: RunLimits,
    ) -> Result<Run, Diagnostic> {
        let mut job = run_limits.job(program);
        job.stdin = input;
        let outcome = self.lane(run_limits)?.run(&job).explain()?;
        Ok(run_limits.assess(program, outcome))
    }

    pub(crate) fn lane(&self, run_limits: RunLimits) -> Result<Lane<'_>, Diagnostic> {
        let lanes = &self.pool.lanes;
        if run_limits.alone {
            lanes.take_alone()
        } else {
            lanes.take()
        }
        .explain()
    }
}
