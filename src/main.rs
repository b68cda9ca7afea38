//! The `cairn` command: parses the command line, runs one command and prints what it returns.

mod app;
mod cli;
mod commands;
mod console;
mod outcome;
mod render;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use cairn_problem::Diagnostic;
use cairn_sandbox::ReportingAllocator;
use clap::Parser;

use crate::app::App;
use crate::cli::Cli;
use crate::console::Console;
use crate::outcome::Outcome;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator(console::out_of_memory);

fn main() -> ExitCode {
    let Cli { global, command } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return console::refuse(&refusal),
    };
    let console = Console::new(global.json, global.color);
    let run = || commands::run(command, &App::start(global, &console)?);
    // Even a bug must leave a documented exit status and one JSON document.
    let result = catch_unwind(AssertUnwindSafe(run))
        .unwrap_or_else(|_| Err(Diagnostic::judge("Cairn stopped on a bug of its own")));
    console.finish(result.unwrap_or_else(Outcome::from))
}
