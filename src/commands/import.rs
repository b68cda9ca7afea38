//! `cairn import`.

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

/// Turn a package into a problem
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|_| Err(Diagnostic::usage("`cairn import` is not built yet")))
}
