//! The commands, a file each. A command returns its [`Outcome`] and prints nothing itself.

mod audit;
mod check;
mod completions;
mod doctor;
mod export;
mod r#gen;
mod grade;
mod harden;
mod import;
mod infer;
mod judge;
mod man;
mod new;
mod report;
mod run;
mod schema;
mod statement;
mod stress;
mod tests;
mod time;
mod validate;
mod verify;

use cairn_problem::Diagnostic;

use crate::app::App;
use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::Args),
    Gen(r#gen::Args),
    Tests(tests::Args),
    Validate(validate::Args),
    Run(run::Args),
    Judge(judge::Args),
    Time(time::Args),
    Grade(grade::Args),
    Stress(stress::Args),
    Audit(audit::Args),
    Harden(harden::Args),
    Verify(verify::Args),
    Report(report::Args),
    Statement(statement::Args),
    Export(export::Args),
    Import(import::Args),
    Infer(infer::Args),
    Check(check::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
    Schema(schema::Args),
}

pub fn run(command: Command, app: &App) -> Result<Outcome, Diagnostic> {
    match command {
        Command::New(args) => new::run(args, app),
        Command::Gen(args) => r#gen::run(args, app),
        Command::Validate(args) => validate::run(args, app),
        Command::Tests(args) => tests::run(args, app),
        Command::Time(args) => time::run(args, app),
        Command::Grade(args) => grade::run(args, app),
        Command::Run(args) => run::run(args, app),
        Command::Judge(args) => judge::run(args, app),
        Command::Stress(args) => stress::run(args, app),
        Command::Audit(args) => audit::run(args, app),
        Command::Harden(args) => harden::run(args, app),
        Command::Verify(args) => verify::run(args, app),
        Command::Report(args) => report::run(args, app),
        Command::Statement(args) => statement::run(args, app),
        Command::Export(args) => export::run(args, app),
        Command::Import(args) => import::run(args, app),
        Command::Infer(args) => infer::run(args, app),
        Command::Check(args) => check::run(args, app),
        Command::Doctor(args) => doctor::run(args, app),
        Command::Completions(args) => completions::run(args, app),
        Command::Man(args) => man::run(args, app),
        Command::Schema(args) => schema::run(args, app),
    }
}
