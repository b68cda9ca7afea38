//! `cairn stress`.

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

/// Search for an input on which a solution fails
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|_| Err(Diagnostic::usage("`cairn stress` is not built yet")))
}
