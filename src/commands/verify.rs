//! `cairn verify`.

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

/// Check everything before a contest
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|_| Err(Diagnostic::usage("`cairn verify` is not built yet")))
}
