//! `cairn time`: which time limits separate the accepted solutions from the slow ones.

use std::path::PathBuf;
use std::time::Duration;

use cairn_judge::{HEADROOM, Judge, Measured, OVERTIME, Runner, Solution, round_limits};
use cairn_problem::{Diagnostic, Expected, Problem, Test, parse_time};
use serde_json::{Value, json};

use super::judge::json::millis;
use super::judge::setup::must_exist;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::Align::{Left, Right};
use crate::render::{self, Table, clip, duration, style};

/// An accepted solution is waited for this many times the limit.
const ACCEPTED_PATIENCE: u32 = 10;
/// A slow one is waited for this many times the least limit that could do, or the present one.
const SLOW_PATIENCE: u32 = 3;

/// Measure the solutions, and name the time limits that separate them
///
/// Each solution in accepted/ and time_limit_exceeded/ runs on every test, and then several times
/// on its slowest tests while nothing else runs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn time
  cairn time mine.py --runs 9   would this pass too?
  cairn time --up-to 30s        wait longer for the slow solutions")]
pub struct Args {
    /// More solutions that must pass
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How often to repeat each of the slowest tests
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// Stop a run after this much CPU time [default: several times the limit]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    up_to: Option<Duration>,
}

/// The limits that leave a margin on both sides.
struct Separation {
    least: Duration,
    /// `None` without a slow solution.
    most: Option<Duration>,
    /// Whether every slow solution was stopped, so that longer limits might do too.
    is_open: bool,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    args.files.iter().try_for_each(|file| must_exist(file))?;
    let one = |problem: &Problem| args.measure(problem, app);
    if args.files.is_empty() {
        // Problems measured side by side would disturb one another.
        let turn = std::sync::Mutex::new(());
        return app.each_problem(|problem| {
            let _alone = turn.lock();
            one(problem)
        });
    }
    one(&app.problem()?)
}

impl Args {
    fn measure(&self, problem: &Problem, app: &App) -> Result<Outcome, Diagnostic> {
        let built = app.build(problem)?;
        let runner = Runner::new(problem, app.pool()?)?;
        let judge = Judge::new(&runner)?;
        let [accepted, slow] = self.solutions(problem, &runner, app)?;
        let limit = problem.limits.time;
        let measure = |solutions, most| {
            let effort = (self.runs.into(), self.up_to.unwrap_or(most));
            judge.measure(solutions, &built.tests, effort, &app.progress_of(problem))
        };
        let accepted = measure(&accepted, limit * ACCEPTED_PATIENCE)?;
        let slowest = accepted.iter().flat_map(|it| &it.times).max();
        let least = slowest.copied().unwrap_or_default() * HEADROOM;
        let slow = measure(&slow, least.max(limit) * SLOW_PATIENCE)?;

        // One that fails in another way is rejected under any limit.
        let bounding = || slow.iter().filter(|it| it.failure.is_none());
        let fastest = bounding().flat_map(|it| &it.times).min();
        let separation = Separation {
            least,
            most: fastest.map(|it| it.div_f64(OVERTIME)),
            is_open: bounding().all(|it| it.stopped),
        };
        let unknown = accepted
            .iter()
            .find(|it| it.stopped || it.failure.is_some());
        let holds = |time: &Duration| unknown.is_none() && separation.holds(*time);
        let suggested = round_limits()
            .filter(holds)
            .min_by_key(|it| it.abs_diff(limit));
        let is_possible = unknown.is_none() && separation.holds(least);
        let conclusion = match unknown {
            Some(it) if it.stopped => {
                format!("{} did not end; --up-to waits longer", it.solution.name)
            }
            Some(it) => format!("{} fails, so its time is not known", it.solution.name),
            None => separation.describe(limit, suggested),
        };
        let all: Vec<_> = accepted.iter().chain(&slow).collect();
        let json = json!({
            "solutions": Value::from_iter(all.iter().map(|it| document(it, &built.tests))),
            "time_ms": millis(limit),
            "fits": holds(&limit),
            "least_ms": is_possible.then(|| millis(least)),
            "most_ms": if is_possible { separation.most.map(millis) } else { None },
            "suggested_ms": suggested.map(millis),
        });
        let text = format!("{}\n{conclusion}", table(&all, &built.tests, app.width()));
        Ok(Outcome::new(Status::failed_if(!is_possible), text, json).summary(conclusion))
    }

    /// Those that must pass, and those that must not.
    fn solutions(
        &self,
        problem: &Problem,
        runner: &Runner,
        app: &App,
    ) -> Result<[Vec<Solution>; 2], Diagnostic> {
        let mut submissions = problem.submissions()?;
        submissions.retain(|it| {
            !it.is_outputs
                && matches!(
                    it.expected,
                    Expected::Accepted | Expected::TimeLimitExceeded
                )
        });
        let (solutions, unjudged) = runner.sift(submissions.iter().map(Solution::from).collect());
        app.warn_of(problem, &unjudged);
        let is_accepted = |it: &Solution| it.expected == Some(Expected::Accepted);
        let (mut accepted, slow): (Vec<_>, _) = solutions.into_iter().partition(is_accepted);
        accepted.extend(
            self.files
                .iter()
                .map(|it| Solution::new(it.clone(), render::path(it))),
        );
        if accepted.is_empty() {
            let reference = problem.reference.as_ref().ok_or_else(|| {
                Diagnostic::usage("there is no solution to measure")
                    .help("put one in submissions/accepted/, or name a FILE")
            })?;
            accepted.push(Solution::new(
                reference.path.clone(),
                reference.name.clone(),
            ));
        }
        Ok([accepted, slow])
    }
}

impl Separation {
    fn holds(&self, time: Duration) -> bool {
        self.least <= time && self.most.is_none_or(|most| time <= most)
    }

    fn describe(&self, limit: Duration, suggested: Option<Duration>) -> String {
        let least = duration(self.least.max(Duration::from_millis(1)));
        let range = match self.most {
            None => format!("limits from {least} leave a margin; no slow solution bounds them"),
            Some(most) if most < self.least => {
                return style::bad("no limit separates them")
                    + &format!(
                        "\nthe accepted need {least} or more, and the slow allow {} at most",
                        duration(most)
                    )
                    + "\nmake the tests harder for the slow solution, or the accepted ones faster";
            }
            Some(most) if self.is_open => format!(
                "limits from {least} to at least {} separate them",
                duration(most)
            ),
            Some(most) => format!("limits from {least} to {} separate them", duration(most)),
        };
        let present = format!("the present limit, {},", duration(limit));
        match (self.holds(limit), suggested) {
            (true, _) => format!(
                "{range}\n{}",
                style::good(format!("{present} is among them"))
            ),
            (false, None) => format!(
                "{range}\n{}",
                style::warn(format!("{present} is not among them"))
            ),
            (false, Some(better)) => {
                let advice = format!(
                    "{present} is not among them; try time = \"{}ms\"",
                    better.as_millis()
                );
                format!("{range}\n{}", style::warn(advice))
            }
        }
    }
}

fn table(all: &[&Measured], tests: &[Test], width: usize) -> String {
    let mut table = Table::new(&[Left, Right, Right, Right, Left]);
    table.row(["solution", "least", "median", "most", "on"]);
    for it in all {
        let shown = |time: Option<&Duration>| time.map_or(String::new(), |it| duration(*it));
        let [least, median, most] = match it.stopped {
            true => [
                String::new(),
                format!("> {}", duration(it.median())),
                String::new(),
            ],
            false => [
                it.times.first(),
                it.times.get(it.times.len() / 2),
                it.times.last(),
            ]
            .map(shown),
        };
        let test = it.test.map_or("", |index| tests[index].stem());
        let remark = it
            .failure
            .map_or(test.to_owned(), |verdict| format!("fails with {verdict}"));
        let name = &it.solution.name;
        table.row([
            name.strip_prefix("submissions/").unwrap_or(name),
            &least,
            &median,
            &most,
            &remark,
        ]);
    }
    table
        .to_string()
        .lines()
        .map(|line| clip(line, width) + "\n")
        .collect()
}

fn document(it: &Measured, tests: &[Test]) -> Value {
    json!({
        "path": it.solution.name,
        "expected": it.solution.expected.map(Expected::folder),
        "test": it.test.map(|index| &tests[index].name),
        "cpu_ms": Value::from_iter(it.times.iter().copied().map(millis)),
        "stopped": it.stopped,
        "failure": it.failure,
    })
}
