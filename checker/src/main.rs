//! The `checker` binary.

use std::io::Write;
use std::process::ExitCode;

use cairn_checker::cli;
use clap::Parser;

/// Compares a contestant's output with the jury's answer
#[derive(Parser)]
#[command(
    name = "checker",
    version,
    arg_required_else_help = true,
    override_usage = "checker [OPTIONS] [INPUT] OUTPUT ANSWER",
    after_help = cli::EXAMPLES.replace("{command}", "checker")
)]
struct Command {
    #[command(flatten)]
    args: cli::Args,
}

fn main() -> ExitCode {
    let reply = cli::run(&Command::parse().args).reply();
    // The status carries the verdict even if nobody reads the message.
    let _ = anstream::stderr().write_all(reply.stderr.as_bytes());
    let _ = std::io::stdout().write_all(reply.stdout.as_bytes());
    ExitCode::from(reply.status)
}
