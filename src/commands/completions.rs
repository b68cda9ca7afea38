//! `cairn completions`: a shell's completion script.

use cairn_problem::Diagnostic;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::app::App;
use crate::cli::Cli;
use crate::outcome::{Outcome, Status};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn completions bash > ~/.local/share/bash-completion/completions/cairn
  cairn completions fish > ~/.config/fish/completions/cairn.fish")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(args: Args, _: &App) -> Result<Outcome, Diagnostic> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cairn", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    let json = json!({ "script": script });
    Ok(Outcome::new(Status::Ok, script, json))
}
