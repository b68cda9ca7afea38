//! `cairn schema`: the JSON Schema of problem.toml.

use cairn_problem::Diagnostic;
use serde_json::json;

use crate::app::App;
use crate::outcome::{Outcome, Status};

/// Print the JSON Schema of problem.toml, for editors
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn schema > problem.schema.json  then start problem.toml with #:schema problem.schema.json")]
pub struct Args {}

pub fn run(_: Args, _: &App) -> Result<Outcome, Diagnostic> {
    let schema = cairn_problem::schema();
    Ok(Outcome::new(
        Status::Ok,
        format!("{schema:#}"),
        json!({ "schema": schema }),
    ))
}
