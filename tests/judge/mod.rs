//! `cairn judge` and `cairn doctor`, with real programs.

mod bench;
mod builds;
mod checkers;
mod flags;
mod folders;
mod fork_server;
mod grade;
mod interaction;
mod isolation;
mod languages;
mod limits;
mod pairs;
mod run;
mod tasks;
mod timing;
mod verdicts;
