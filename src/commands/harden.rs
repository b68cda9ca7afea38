//! `cairn harden`.

use std::time::Duration;

use cairn_problem::{Diagnostic, Problem, parse_time};
use cairn_strength::{Addition, Audit, AuditOptions};
use serde_json::{Value, json};

use super::audit::{self, Depth, with_harness, wording};
use super::stress::save_find;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::Align::{Left, Right};
use crate::render::{self, Table, count, style};

/// A mutant can hide behind another until that one is caught, so hardening may take a second pass.
const MAX_PASSES: usize = 3;
/// Each audit gets a part of the time, but never less than most need.
const LEAST_FOR_FIRST_AUDIT: Duration = Duration::from_secs(30);
const LEAST_FOR_LATER_AUDIT: Duration = Duration::from_secs(20);
const SHOWN_REASONS: usize = 3;

/// Find tests that close the gaps of an audit, and save them in cases/
///
/// Searches for inputs that catch missed mutants and wrong solutions that still pass, reach unreached
/// bounds, and have answers of new kinds. Exits with 1 if a gap remains.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn harden
  cairn harden --time 5m
  cairn harden --all --time 20s")]
pub struct Args {
    /// About how long to take for each problem, with the audits before and after
    #[arg(long, default_value = "60s", value_parser = parse_time)]
    time: Duration,
    #[command(flatten)]
    depth: Depth,
}

struct Saved {
    path: String,
    addition: Addition,
}

struct Results {
    before: Audit,
    after: Option<Audit>,
    saved: Vec<Saved>,
    more_missed: usize,
    searched: usize,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|problem| {
        let results = harden(problem, &args, app)?;
        let status = Status::failed_if(results.after().has_gaps());
        Ok(Outcome::new(status, results.text(), results.json()).summary(results.summary()))
    })
}

fn harden(problem: &Problem, args: &Args, app: &App) -> Result<Results, Diagnostic> {
    let pass = |options: &AuditOptions, time| {
        // Loaded again, so that it lists the cases saved since.
        let problem = Problem::load(&problem.root)?;
        with_harness(&problem, app, |harness, tests| {
            harness.harden(tests, options, time, &app.progress_of(&problem))
        })
    };
    let options = AuditOptions {
        time: Some(LEAST_FOR_FIRST_AUDIT.max(args.time / 2)),
        ..args.depth.options()
    };
    let first = pass(&options, args.time)?;
    let mut results = Results {
        before: first.before,
        after: None,
        saved: Vec::new(),
        more_missed: first.more_missed,
        searched: first.searched,
    };
    let options = AuditOptions {
        remembers: true,
        time: Some(LEAST_FOR_LATER_AUDIT.max(args.time / 4)),
        ..args.depth.options()
    };
    let mut additions = first.additions;
    for _ in 0..MAX_PASSES {
        if additions.is_empty() {
            break;
        }
        for addition in additions {
            let path = save_find(
                problem,
                &addition.name,
                (&addition.input, &addition.answer),
                addition.recipe.as_deref(),
            )?;
            results.saved.push(Saved { path, addition });
        }
        let next = pass(&options, Duration::ZERO).map_err(|error| {
            let paths = Vec::from_iter(results.saved.iter().map(|it| it.path.as_str()));
            error.note(format!(
                "these tests were added first, and stay:\n{}",
                paths.join("\n")
            ))
        })?;
        additions = next.additions;
        additions.retain(|it| it.closes_gap && !next.before.is_cut_short);
        results.after = Some(next.before);
    }
    Ok(results)
}

impl Results {
    fn after(&self) -> &Audit {
        self.after.as_ref().unwrap_or(&self.before)
    }

    fn summary(&self) -> String {
        let added = match self.saved.len() {
            0 => "nothing to add".to_owned(),
            tests => format!("added {}", count(tests, "test")),
        };
        match &wording::gaps(self.after())[..] {
            [] => format!("{added}; no gap found, {}", wording::grounds(self.after())),
            gaps => format!("{added}; still {}", gaps.join(", ")),
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        if !self.saved.is_empty() {
            text += &format!("{}\n{}\n", self.additions(), self.comparison());
        }
        let mut search = format!("{} tried", count(self.searched, "input"));
        if self.more_missed > 0 {
            let more = count(self.more_missed, "more mutant");
            search += &format!("; the longer search proved {more} wrong");
        }
        for (name, what) in &self.after().unjudged {
            text += &format!("{name}: {what}\n");
        }
        text += &format!("{}\n", style::dim(search));
        match self.after().has_gaps() {
            true => text + &style::bad(self.summary()) + "\n`cairn audit` has the details\n",
            false => text + &style::good(self.summary()) + "\n",
        }
    }

    fn additions(&self) -> Table {
        let mut table = Table::new(&[Left, Right, Left]);
        for Saved { path, addition } in &self.saved {
            let (shown, rest) = addition
                .reasons
                .split_at(addition.reasons.len().min(SHOWN_REASONS));
            let mut reasons = shown.join(", ");
            if !rest.is_empty() {
                reasons += &format!(" and {} more", rest.len());
            }
            table.row([path, &render::size(addition.input.len() as u64), &reasons]);
        }
        table
    }

    fn comparison(&self) -> Table {
        let mut table = Table::new(&[Left, Right]).header(["", "before", "after"]);
        let (before, after) = (measures(&self.before), measures(self.after()));
        for ((name, before), (_, after)) in before.into_iter().zip(after) {
            table.row([name.to_owned(), before.to_string(), after.to_string()]);
        }
        table
    }

    fn json(&self) -> Value {
        let added = self.saved.iter().map(|Saved { path, addition }| {
            json!({"path": path, "bytes": addition.input.len(), "reasons": addition.reasons})
        });
        json!({
            "added": Value::from_iter(added),
            "tried": self.searched,
            "before": audit::json::of(&self.before),
            "after": audit::json::of(self.after()),
        })
    }
}

fn measures(audit: &Audit) -> [(&'static str, usize); 7] {
    [
        ("tests", audit.tests),
        ("mutants caught", audit.mutants().caught),
        ("mutants missed", audit.mutants().missed),
        (
            "wrong solutions not caught",
            audit.passing_wrong_solutions(),
        ),
        (
            "bounds not reached",
            audit.bounds.iter().filter(|it| it.tests == 0).count(),
        ),
        (
            "lines not reached",
            audit.branches.iter().map(|it| it.unreached.len()).sum(),
        ),
        ("kinds of answer not seen", audit.missing_answers.len()),
    ]
}
