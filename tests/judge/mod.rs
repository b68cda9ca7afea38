//! `cairn judge` and `cairn doctor`, with real programs.

mod bench;
mod builds;
mod checkers;
mod folders;
mod interaction;
mod isolation;
mod limits;
mod pairs;
mod verdicts;
