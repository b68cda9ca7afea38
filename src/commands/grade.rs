//! `cairn grade`: marks for a class.

mod sheet;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cairn_judge::{JudgeOptions, Report, Runner, Solution, Verdict};
use cairn_problem::{Diagnostic, Problem, Test, file_name, list, natural_order, write_atomically};

use super::judge::setup::{self, Setup};
use super::judge::{Results, json, styled_verdict};
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::Align::{Left, Right};
use crate::render::{self, Table, clip, count, points, printable, style};

const NAME_WIDTH: usize = 32;
const EXCEPTION_WIDTH: usize = 200;

/// Judge every file or folder in DIR, and write the marks for a spreadsheet
///
/// A submission that does not compile, is in no known language or misbehaves costs only its own row.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn grade class/ -o marks.csv
  cairn grade class/ -o marks.csv --share --tests tests/ --time-limit 2s")]
pub struct Args {
    /// The folder of submissions: a source file, or a folder of them, for each person
    dir: PathBuf,
    /// The CSV file to write
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Score by the share of tests passed, whatever the subtasks say
    #[arg(long)]
    share: bool,
    /// Run every test, even after a failure
    #[arg(short, long)]
    keep_going: bool,
    /// Run the tests again even if nothing has changed; builds stay cached
    #[arg(long)]
    no_cache: bool,
    /// Use the inputs and answers in DIR; no problem.toml is needed
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if app.all() {
        return Err(Diagnostic::usage(
            "a class solves one problem, so this cannot take --all or --shard",
        ));
    }
    if let Some(output) = &args.output {
        check_output(output)?;
    }
    let solutions = args.submissions()?;
    warn_of_repeated_names(&solutions, app);
    match &args.tests {
        Some(folder) => {
            let (problem, pairs) = setup::pairs(folder, app)?;
            args.grade(&solutions, problem.as_ref(), &pairs.tests, app)
        }
        None => {
            let problem = app.problem()?;
            args.grade(&solutions, Some(&problem), &app.build(&problem)?.tests, app)
        }
    }
}

/// Before the work, which may be long.
fn check_output(output: &Path) -> Result<(), Diagnostic> {
    if !output
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("csv"))
    {
        let error = Diagnostic::usage(format!(
            "the marks are CSV, but {} does not end in .csv",
            output.display()
        ));
        return Err(error.help("a spreadsheet program opens such a file"));
    }
    match folder_of(output).is_dir() {
        true => Ok(()),
        false => Err(Diagnostic::usage(format!(
            "there is no folder {}",
            folder_of(output).display()
        ))),
    }
}

fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|it| !it.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

impl Args {
    fn submissions(&self) -> Result<Vec<Solution>, Diagnostic> {
        if !self.dir.is_dir() {
            return Err(Diagnostic::usage(format!(
                "there is no folder {}",
                self.dir.display()
            )));
        }
        let ours: Vec<_> = (self.output.iter().chain(&self.tests))
            .filter_map(|it| it.canonicalize().ok())
            .collect();
        let mut paths = list(&self.dir)?;
        paths.retain(|path| !path.canonicalize().is_ok_and(|it| ours.contains(&it)));
        paths.sort_by_cached_key(|path| natural_order(&file_name(path)));
        if paths.is_empty() {
            return Err(Diagnostic::usage(format!(
                "{} has no submissions",
                self.dir.display()
            )));
        }
        Ok(paths
            .into_iter()
            .map(|path| Solution::new(path.clone(), render::path(&path)))
            .collect())
    }

    fn grade(
        &self,
        solutions: &[Solution],
        problem: Option<&Problem>,
        tests: &[Test],
        app: &App,
    ) -> Result<Outcome, Diagnostic> {
        // Or one could hand in a line that includes a neighbour's work, or the reference.
        let runner = self.setup.runner(problem, app)?.without_imports();
        self.setup.note_unsanitized(solutions, &runner, app);
        let unjudged = warn_of_unjudged(solutions, &runner, app);
        let options = JudgeOptions {
            keep_going: self.keep_going,
            no_cache: self.no_cache,
            forgiving: true,
            by_share: self.share,
            time: None,
        };
        let judge = self.setup.judge(problem, &runner)?;
        let results = Results {
            reports: judge.solutions(solutions, tests, &options, &app.progress())?,
            problem,
            limits: runner.limits(),
            tests,
            total: tests.len(),
            advice: None,
            disagreement: None,
        };
        let mut text = table(&results, app.width()) + &summary(&results.reports, unjudged);
        let mut json = json::document(&results);
        if let Some(output) = &self.output {
            let real = output.canonicalize().unwrap_or_else(|_| output.clone());
            let sheet =
                sheet::of(&results).map_err(|error| Diagnostic::io("write", output, error))?;
            write_atomically(&real, &sheet, folder_of(&real))?;
            text += &format!("; wrote {}", output.display());
        }
        json["output"] = self.output.as_deref().map(render::path).into();
        let is_broken = results
            .reports
            .iter()
            .any(|it| it.verdict == Verdict::JudgeError);
        Ok(Outcome::new(
            if is_broken { Status::Judge } else { Status::Ok },
            text,
            json,
        ))
    }
}

/// Who handed a submission in.
fn person(path: &Path) -> String {
    match path.is_dir() {
        true => file_name(path),
        false => file_name(path.with_extension("")),
    }
}

/// A spreadsheet that looks a name up finds only its first row, whatever the case.
fn warn_of_repeated_names(solutions: &[Solution], app: &App) {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for Solution { path, .. } in solutions {
        let of_person = files.entry(person(path).to_lowercase()).or_default();
        of_person.push(printable(&file_name(path)));
    }
    for files in files.values().filter(|it| it.len() > 1) {
        let warning = Diagnostic::usage(format!(
            "one name has {} rows: {}",
            files.len(),
            files.join(", ")
        ));
        app.warn(
            &warning.help("keep one submission, or put files that belong together in a folder"),
        );
    }
}

/// Such a zero may not be the student's fault. Gives how many there are.
fn warn_of_unjudged(solutions: &[Solution], runner: &Runner, app: &App) -> usize {
    let mut causes: Vec<(Diagnostic, Vec<String>)> = Vec::new();
    for solution in solutions {
        let Some(obstacle) = runner.obstacle(&solution.path) else {
            continue;
        };
        let name = printable(&file_name(&solution.path));
        match causes.iter_mut().find(|it| it.0.help == obstacle.help) {
            Some((_, others)) => others.push(name),
            None => causes.push((
                obstacle.within(&format!("{name} is not judged")),
                Vec::new(),
            )),
        }
    }
    let count = causes.iter().map(|it| 1 + it.1.len()).sum();
    for (cause, others) in causes {
        app.warn(&match others.is_empty() {
            true => cause,
            false => cause.note(format!("the same goes for {}", others.join(", "))),
        });
    }
    count
}

fn is_empty(path: &Path) -> bool {
    match path.is_dir() {
        true => list(path).is_ok_and(|it| it.is_empty()),
        false => path.metadata().is_ok_and(|it| it.len() == 0),
    }
}

/// Why it does not have full marks, in one line.
fn remark(report: &Report, tests: &[Test]) -> String {
    if !report.is_full_marks() && is_empty(&report.solution.path) {
        return "the submission is empty".to_owned();
    }
    if let Some(message) = &report.compile_error {
        let first = message
            .lines()
            .find(|line| line.to_lowercase().contains("error"));
        return printable(first.or(message.lines().next()).unwrap_or_default());
    }
    let Some((index, failure)) = report.evidence() else {
        return String::new();
    };
    let remark = format!("{}: {}", tests[index].name, failure.message);
    // Python and Java indent the trace, and not the exception.
    let mut said = failure.stderr.lines().rev();
    match said.find(|it| it.starts_with(|first: char| !first.is_whitespace())) {
        Some(exception) if failure.verdict == Verdict::RunTimeError => {
            format!("{remark}; {}", clip(&printable(exception), EXCEPTION_WIDTH))
        }
        _ => remark,
    }
}

fn table(results: &Results, width: usize) -> String {
    let name = |report: &Report| clip(&printable(&file_name(&report.solution.path)), NAME_WIDTH);
    let taken = results
        .reports
        .iter()
        .map(|it| render::width(&name(it)))
        .max()
        .unwrap_or(0)
        + "  TLE  100.00  ".len();
    let mut table = Table::new(&[Left, Left, Right, Left]);
    for report in &results.reports {
        let remark = clip(
            &remark(report, results.tests),
            width.saturating_sub(taken).min(100),
        );
        table.row([
            name(report),
            styled_verdict(report.verdict),
            points(report.score),
            style::dim(remark),
        ]);
    }
    format!("{table}\n")
}

fn summary(reports: &[Report], unjudged: usize) -> String {
    let full = reports.iter().filter(|it| it.is_full_marks()).count();
    let mean = reports.iter().map(|it| it.score).sum::<f64>() / reports.len() as f64;
    let summary = format!(
        "{}, {full} with full marks, mean {}",
        count(reports.len(), "submission"),
        points(mean)
    );
    match unjudged {
        0 => summary,
        _ => format!("{summary}; {unjudged} not judged, and counted as 0"),
    }
}
