//! `cairn judge` and `cairn doctor`, with real programs.

mod bench;
mod builds;
mod checkers;
mod flags;
mod folders;
#[cfg(target_os = "linux")]
mod fork_server;
mod grade;
mod interaction;
#[cfg(target_os = "linux")]
mod isolation;
mod languages;
mod limits;
mod pairs;
mod run;
mod tasks;
mod timing;
mod verdicts;
