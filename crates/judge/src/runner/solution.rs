//! Runs a solution, and says which limit or fault ended it.

use std::time::Duration;

use cairn_problem::{Diagnostic, Limits};
use cairn_sandbox::{Data, End, Job, Lane, Memory, Outcome};
use cairn_toolchain::Executable;

use super::{Explain, Runner};
use crate::task::{TestRun, run_alone};
use crate::{Check, Judgement, Run, RunFailure, Verdict};

/// How long a solution may wait for somebody to type.
const TYPING_TIME: Duration = Duration::from_secs(24 * 3600);

/// The limits of one run, and how they are enforced.
#[derive(Clone, Copy)]
pub(crate) struct RunLimits {
    pub limits: cairn_sandbox::Limits,
    /// When it is killed; later than its limit where it matters by how much it is too slow.
    pub killed_at: Duration,
    /// Whether nothing else may run meanwhile.
    pub alone: bool,
}

impl RunLimits {
    /// With the time factor of the program's language.
    pub fn exactly(limits: Limits, program: &Executable) -> Self {
        let time = limits.time.mul_f64(time_factor(program));
        Self::of(cairn_sandbox::Limits::new(
            time,
            limits.memory,
            limits.output,
        ))
    }

    pub fn of(limits: cairn_sandbox::Limits) -> Self {
        Self {
            limits,
            killed_at: limits.cpu,
            alone: false,
        }
    }

    pub fn time(&self) -> Duration {
        self.limits.cpu
    }

    pub fn assess(&self, program: &Executable, outcome: Outcome) -> Run {
        let stderr = said(program, &outcome);
        let end = if outcome.cpu > self.time() {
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
            counters: outcome.counters,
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
        let mut reason = reason.unwrap_or_else(|| end.describe(&self.limits));
        if verdict == Verdict::MemoryLimit && language.overhead > 0 {
            let overhead = Memory::from_mib(language.overhead);
            reason += &format!("; {} needs about {overhead} for itself", language.name);
        }
        if let Some(hint) = Executable::sandbox_hint(stderr)
            && verdict == Verdict::RunTimeError
        {
            reason += &format!("; {hint}");
        }
        Some(RunFailure { verdict, reason })
    }
}

pub(super) fn time_factor(program: &Executable) -> f64 {
    program.definition().time_factor.unwrap_or(1.0)
}

/// A program's standard error, with its files called by their own names.
pub(super) fn said(program: &Executable, outcome: &Outcome) -> String {
    match &outcome.stderr[..] {
        [] => String::new(),
        stderr => program.in_users_terms(&String::from_utf8_lossy(stderr)),
    }
}

impl Runner<'_> {
    /// Runs a solution as its task asks, and stops it as soon as it passes one of `limits`.
    pub fn run(
        &self,
        program: &Executable,
        input: Data,
        limits: Limits,
    ) -> Result<Run, Diagnostic> {
        self.run_within(program, input, RunLimits::exactly(limits, program))
    }

    pub(crate) fn run_within(
        &self,
        program: &Executable,
        input: Data,
        run_limits: RunLimits,
    ) -> Result<Run, Diagnostic> {
        let test = TestRun {
            solution: program,
            input,
            answer: Data::Bytes(b""),
            limits: run_limits,
        };
        self.task()?.run(self, test)
    }

    /// Runs a solution without the jury's programs. AC means only that it ended well.
    pub fn run_unchecked(
        &self,
        program: &Executable,
        input: Data,
    ) -> Result<Judgement, Diagnostic> {
        let test = TestRun {
            solution: program,
            input,
            answer: Data::Bytes(b""),
            limits: RunLimits::exactly(self.limits, program),
        };
        let run = run_alone(self, test)?;
        let check = (run.failure.as_ref()).map_or(Check::new(Verdict::Accepted, ""), Check::from);
        Ok(Judgement {
            time_limit: test.limits.time(),
            ..Judgement::new(run, check)
        })
    }

    pub(crate) fn job(&self, test: TestRun) -> Job<'_> {
        let mut job = test.solution.job(cairn_sandbox::Limits {
            cpu: test.limits.killed_at,
            ..test.limits.limits
        });
        job.live = self.live;
        if self.live.is_some_and(|it| it.typed.is_some()) {
            job.limits.wall = TYPING_TIME;
        }
        job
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
