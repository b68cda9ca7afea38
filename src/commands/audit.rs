//! `cairn audit`.

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

/// Measure how strong the tests are
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|_| Err(Diagnostic::usage("`cairn audit` is not built yet")))
}
