//! Internal to Cairn: builds the tests, judges solutions, verifies problems.
//!
//! Nothing here prints. Work reports to a [`Progress`] and returns values for the caller to draw.

pub mod build;
mod judge;
mod judging;
mod pairs;
mod pool;
mod progress;
mod protocol;
mod runner;
mod verdict;
pub mod verify;

pub use cairn_sandbox::{Data, Isolation, Memory};
pub use cairn_toolchain::{CompileError, Compiled, Executable};
pub use judge::Judge;
pub use judging::{Advice, Entrant, HEADROOM, JudgeOptions, OVERTIME, Report, Timing, advise};
pub use pairs::Pairs;
pub use pool::Pool;
pub use progress::{Progress, Silent};
pub use runner::{Runner, compile_failure, jury_reach, last_lines};
pub use verdict::{Check, Failure, Judgement, Run, Verdict};
