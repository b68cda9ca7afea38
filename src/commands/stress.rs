//! `cairn stress`.

mod inputs;
mod sizes;

use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_checker::cli::Rules;
use cairn_judge::{Runner, Verdict};
use cairn_problem::{Checker, Diagnostic, Expected, Problem, parse_time, write_atomically};
use cairn_strength::{Found, Harness, MAX_TEXT, SizeTally, Stress, StressOptions};
use serde_json::json;

use self::inputs::Inputs;
use super::judge::setup::comparison;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, counterexample, style};

/// Search for an input on which a solution fails, and shrink it
///
/// Draws valid inputs, the tiniest first and then of all shapes and sizes, and judges the solution
/// against the reference's answers. Exits with 1 if it finds a wrong answer, a crash or a time-out.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn stress solution.cpp
  cairn stress solution.cpp --where 'n <= 8' --time 1m --save
  cairn stress submissions/accepted/fast.cpp --brute-force
  cairn stress solution.cpp --slowest

Without a problem.toml:
  cairn stress mine.cpp --against brute.py --tests samples
  cairn stress mine.cpp --against brute.py --generator 'gen.py {seed}'
  cairn stress mine.cpp --against brute.py --layout 'n / a[n]' \\
    --where '1 <= n <= 8' --where '0 <= a[i] <= 9'")]
pub struct Args {
    /// The solution to try
    file: PathBuf,
    /// How long to search and shrink; a late find gets 3 s more
    #[arg(long, default_value = "10s", value_parser = parse_time)]
    time: Duration,
    /// Draw only inputs that also meet this constraint (may be repeated)
    #[arg(long = "where", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    narrowing: Vec<String>,
    /// Repeat an earlier search [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save the input in cases/, which makes it a test
    #[arg(long)]
    save: bool,
    /// Search for the input that takes longest
    #[arg(long)]
    slowest: bool,
    /// Take the answers from this solution; inputs that it cannot answer quickly are skipped
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Like --against, with the first solution in submissions/brute_force/
    #[arg(long, conflicts_with = "against")]
    brute_force: bool,
    #[command(flatten)]
    inputs: Inputs,
    /// CPU time for one run [default: the problem's, or 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(
        flatten,
        next_help_heading = "Comparing, in place of the problem's checker"
    )]
    rules: Rules,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let written = problem(&args, app)?;
    let prepared = args
        .inputs
        .prepare(&written, &args.narrowing, args.against.is_some(), app)?;
    let problem = prepared.problem;
    let options = StressOptions {
        time: args.time,
        seed: args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        narrowing: prepared.narrowing,
        against: oracle(&args, &problem, app)?,
        saves: args.save,
    };
    let runner = Runner::new(&problem, app.pool()?)?;
    let served = Runner::new(&problem, app.pool()?)?.served();
    let harness = Harness::new(&problem, &prepared.supply, &runner, &served)?;
    let search = if args.slowest {
        Harness::slowest
    } else {
        Harness::stress
    };
    let stress = search(&harness, &args.file, &options, &app.progress())?;
    let total = stress.tally.total();
    if total.tried == 0 {
        return Err(nothing_tried(total));
    }
    let found = stress.found.as_ref();
    let saved = found
        .filter(|_| args.save)
        .map(|it| save(&args, &written, it));
    let saved = saved.transpose()?;
    let has_failed = found.is_some_and(|it| !it.example.judgement.is_full_marks());
    let doubt = (!has_failed).then(|| sizes::doubt(&stress)).flatten();
    let mut text = match found {
        Some(found) => describe(&args, found, saved.as_deref()),
        None => describe_nothing(&args, &stress, doubt.is_some()),
    };
    if !has_failed {
        text += &sizes::table(&stress.tally);
    }
    text += &describe_search(&stress, options.seed);
    let mut json = counterexample::json(found.map(|it| &it.example));
    json.extend([
        ("found".to_owned(), json!(has_failed)),
        ("tried".to_owned(), json!(total.tried)),
        ("sizes".to_owned(), sizes::json(&stress.tally)),
        ("guided".to_owned(), json!(stress.is_guided)),
        ("work".to_owned(), json!(found.and_then(|it| it.work))),
        (
            "skipped".to_owned(),
            json!(total.invalid + total.unanswered),
        ),
        ("exhaustive".to_owned(), json!(stress.is_exhaustive)),
        ("seed".to_owned(), json!(options.seed)),
        ("elapsed_ms".to_owned(), json!(stress.elapsed.as_millis())),
        (
            "cpu_ms".to_owned(),
            json!(found.map(|it| it.example.judgement.cpu.as_millis())),
        ),
        ("saved".to_owned(), json!(saved)),
        ("guess".to_owned(), prepared.guess),
    ]);
    let status = doubt
        .as_ref()
        .map_or(Status::failed_if(has_failed), |it| it.fault.into());
    Ok(Outcome::new(status, text, json.into()).errors(Vec::from_iter(doubt)))
}

/// With the limit and the comparison that the flags ask for.
fn problem(args: &Args, app: &App) -> Result<Problem, Diagnostic> {
    let mut problem = match app.problem_if_any()? {
        None if args.inputs.is_given() && args.against.is_some() => {
            Problem::unwritten(Path::new("."))?
        }
        None if args.inputs.is_given() || args.against.is_some() => {
            return Err(Diagnostic::usage(
                "without a problem.toml, stress needs both inputs and answers",
            )
            .help("give --against FILE, and one of --tests, --generator and --layout"));
        }
        Some(problem) if !app.all() => problem,
        _ => app.problem()?,
    };
    problem.limits.time = args.time_limit.unwrap_or(problem.limits.time);
    if let Some(comparison) = comparison(&args.rules, Some(&problem))? {
        problem.checker = Checker::Compare(comparison);
    }
    Ok(problem)
}

/// The solution that gives the answers, unless it is the reference.
fn oracle(args: &Args, problem: &Problem, app: &App) -> Result<Option<PathBuf>, Diagnostic> {
    let is_asked_for = args.brute_force || args.against.is_some();
    if problem.task.interactor().is_some() {
        if is_asked_for {
            app.note("the interactor decides alone, so no other solution is run");
        }
        return Ok(None);
    }
    if args.brute_force {
        let mut submissions = problem.submissions()?.into_iter();
        let first = submissions.find(|it| it.expected == Expected::BruteForce);
        return first.map(|it| Some(it.path)).ok_or_else(|| {
            Diagnostic::usage("there is no solution in submissions/brute_force/")
                .help("put one there, or name another with --against FILE")
        });
    }
    let real = |path: &Path| path.canonicalize().ok();
    let is_reference = (problem.reference.iter()).any(|it| real(&it.path) == real(&args.file));
    if is_reference && !is_asked_for && !args.slowest {
        app.note(
            "this is the reference, so only a crash or a time-out can show; \
             --brute-force or --against FILE checks its answers",
        );
    }
    Ok(args.against.clone())
}

fn nothing_tried(total: SizeTally) -> Diagnostic {
    let (why, help) = if total.invalid > 0 {
        let refused = render::count(total.invalid, "drawn input");
        let help = "say more of what it demands in `constraints`, or with --where";
        (format!("the validator refused all {refused}"), help)
    } else if total.unanswered > 0 {
        let inputs = render::count(total.unanswered, "input");
        let help = "keep the inputs within its reach with --where";
        (format!("the other solution failed on all {inputs}"), help)
    } else {
        let help = "give it more --time, or loosen --where";
        ("no valid input could be drawn in the time".to_owned(), help)
    };
    Diagnostic::usage(format!("nothing was tried: {why}")).help(help)
}

fn save(args: &Args, problem: &Problem, found: &Found) -> Result<String, Diagnostic> {
    let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
    let purpose = if args.slowest { "slowest" } else { "stress" };
    save_find(
        problem,
        &format!("{purpose}-{stem}"),
        (&found.example.input, &found.example.expected),
        found.recipe.as_deref(),
    )
}

/// Gives the path, as it is shown.
pub fn save_find(
    problem: &Problem,
    name: &str,
    (input, answer): (&[u8], &[u8]),
    recipe: Option<&str>,
) -> Result<String, Diagnostic> {
    let path = match recipe {
        Some(recipe) => problem.save_recipe(name, recipe)?,
        None => problem.save_case(name, input)?,
    };
    if problem.reference.is_none() {
        let folder = problem.cases_dir();
        write_atomically(&path.with_extension("ans"), answer, &folder)?;
    }
    Ok(render::path(&path))
}

fn describe(args: &Args, found: &Found, saved: Option<&str>) -> String {
    let (example, name) = (&found.example, render::path(&args.file));
    let judgement = &example.judgement;
    let mut text = if judgement.is_full_marks() {
        let time = style::bold(render::duration(judgement.cpu));
        let work = found.work.map(|it| format!(", with {it} counted steps"));
        format!(
            "{name} takes {time} on the slowest input found{}\n\n",
            work.unwrap_or_default()
        )
    } else {
        let verdict = style::bad(counterexample::verdict(judgement));
        format!("{verdict} {name}: {}\n\n", judgement.message)
    };
    text += &counterexample::blocks(example);
    text += "\n";
    let size = |bytes: usize| render::size(bytes as u64);
    if example.input.len() < found.first_size {
        let (from, to) = (size(found.first_size), size(example.input.len()));
        let cut = found.may_shrink_further.then_some(", until time ran out");
        text += &format!("shrunk from {from} to {to}{}\n", cut.unwrap_or_default());
    }
    if !found.is_repeatable && judgement.verdict != Verdict::TimeLimit {
        let doubt = "it does not fail every time: is something uninitialised, or random?";
        text += &format!("{}\n", style::warn(doubt));
    }
    match saved {
        Some(path) if found.recipe.is_none() && example.input.len() > MAX_TEXT => {
            text + &format!("saved as {path}, in full: no short recipe gives such an input\n")
        }
        Some(path) => text + &format!("saved as {path}\n"),
        None if counterexample::is_cut(example) => {
            text + "--save writes the whole input to cases/; --json holds it too\n"
        }
        None => text,
    }
}

fn describe_nothing(args: &Args, stress: &Stress, is_doubtful: bool) -> String {
    let scope = match stress.is_exhaustive {
        true if args.narrowing.is_empty() => "passes on every valid input".to_owned(),
        true => "passes on every valid input that meets --where".to_owned(),
        false => format!(
            "no failure found, on inputs of up to {} and in at most {} each",
            render::size(stress.tally.largest as u64),
            render::duration(stress.longest_run.max(Duration::from_millis(1)))
        ),
    };
    format!(
        "{} {}: {scope}\n",
        if is_doubtful {
            style::warn("unsure")
        } else {
            style::good("ok")
        },
        render::path(&args.file)
    )
}

fn describe_search(stress: &Stress, seed: u64) -> String {
    let total = stress.tally.total();
    let tried = render::count(total.tried, "input");
    let mut text = format!("{tried} tried in {}", render::duration(stress.elapsed));
    if total.invalid > 0 {
        text += &format!(", {} more refused by the validator", total.invalid);
    }
    if total.unanswered > 0 {
        text += &format!(
            ", {} more too hard for the other solution",
            total.unanswered
        );
    }
    format!("{}\n", style::dim(format!("{text}; --seed {seed}")))
}
