//! Internal to Cairn: runs the programs of a problem, and judges solutions.
//!
//! Nothing here prints. Work reports to a [`Progress`] and returns values for the caller to draw.

mod judge;
mod pairs;
mod pool;
mod progress;
mod protocol;
mod runner;
mod submissions;
mod verdict;

pub use cairn_sandbox::{Data, Isolation, Memory};
pub use cairn_toolchain::{CompileError, Compiled, Executable};
pub use judge::Judge;
pub use pairs::Pairs;
pub use pool::Pool;
pub use progress::{Progress, Silent};
pub use runner::{Runner, compile_failure, jury_reach, last_lines};
pub use submissions::{Advice, HEADROOM, JudgeOptions, OVERTIME, Report, Solution, Timing, advise};
pub use verdict::{Check, Failure, Judgement, Run, Verdict};
