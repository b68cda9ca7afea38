//! `cairn export`.

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

/// Write a package for another judge
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|_| Err(Diagnostic::usage("`cairn export` is not built yet")))
}
