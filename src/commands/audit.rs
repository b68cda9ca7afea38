//! `cairn audit`.

pub mod json;
mod text;
pub mod wording;

use std::time::Duration;

use cairn_judge::Runner;
use cairn_problem::{Diagnostic, Problem, Test, parse_time};
use cairn_strength::{AuditOptions, Harness, Supply};

use crate::app::App;
use crate::outcome::{Outcome, Status};

/// Measure how strong the tests are
///
/// Shows the bounds that the tests reach, the spread of their answers, the wrong solutions that hang
/// on one test, and the mutants of the accepted solutions that they catch. Exits with 1 if it can show
/// a gap; `cairn harden` closes them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn audit
  cairn audit --all
  cairn audit --mutants 0    only bounds, answers and wrong solutions")]
pub struct Args {
    #[command(flatten)]
    depth: Depth,
    /// Skip the costly runs that are left after about this long, for each problem
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Also list the mutants for which no failing input was found
    #[arg(short, long)]
    verbose: bool,
}

// What audit, harden and report have in common. A doc comment would replace their own in --help.
#[derive(clap::Args)]
pub struct Depth {
    /// The most mutants of one solution; more than three solutions share three times as many
    #[arg(long, value_name = "N", default_value_t = AuditOptions::DEFAULT_MUTANTS)]
    mutants: usize,
    /// Run everything again even if nothing has changed; builds stay cached
    #[arg(long)]
    pub no_cache: bool,
}

impl Depth {
    pub fn options(&self) -> AuditOptions {
        AuditOptions {
            mutants: self.mutants,
            remembers: !self.no_cache,
            time: None,
        }
    }
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let options = AuditOptions {
        time: args.time,
        ..args.depth.options()
    };
    app.each_problem(|problem| {
        let audit = with_harness(problem, app, |harness, tests| {
            harness.audit(tests, &options, &app.progress_of(problem))
        })?;
        let status = Status::failed_if(audit.has_gaps());
        let text = text::of(&audit, args.verbose, app.width());
        let outcome = Outcome::new(status, text, json::of(&audit));
        Ok(outcome.summary(wording::summary(&audit)))
    })
}

/// Brings the tests up to date, and holds them still while `work` runs.
pub fn with_harness<T>(
    problem: &Problem,
    app: &App,
    work: impl FnOnce(&Harness, &[Test]) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let built = app.build(problem)?;
    let guess = match problem.spec {
        Some(_) => None,
        None => app.guess(problem, &built.tests)?,
    };
    let (problem, supply) = match guess {
        Some(guess) => {
            app.note_guess(problem, &guess.supply);
            (
                &app.with_reference(&guess.problem, &built.tests)?,
                guess.supply,
            )
        }
        None => (problem, Supply::default()),
    };
    let runner = Runner::new(problem, app.pool()?)?;
    let served = Runner::new(problem, app.pool()?)?.served();
    work(
        &Harness::new(problem, &supply, &runner, &served)?,
        &built.tests,
    )
}
