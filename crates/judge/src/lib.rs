//! Internal to Cairn: runs the programs of a problem, and judges solutions.
//!
//! Nothing here prints. Work reports to a [`Progress`] and returns values for the caller to draw.

mod checker;
mod output_validator;
mod pairs;
mod pool;
mod progress;
mod runner;
mod submissions;
mod task;
mod terms;
mod verdict;

pub use cairn_problem::Verdict;
pub use cairn_sandbox::{Data, Isolation, Live, Memory, Stream, Viewer};
pub use cairn_toolchain::{CompileError, Compiled, Counter, Executable, SourceLine};
pub use pairs::Pairs;
pub use pool::Pool;
pub use progress::{Progress, Silent};
pub use runner::{Runner, compile_failure, jury_reach, last_lines};
pub use submissions::{
    Advice, HEADROOM, JudgeOptions, Measured, OVERTIME, Report, Solution, Timing, round_limits,
};
pub use task::{Judge, Outputs};
pub use verdict::{Check, Judgement, Run, RunFailure};
