//! `cairn gen`: writes `data/` and the lock, or checks them.

use std::collections::HashMap;

use cairn_problem::{Diagnostic, LOCK_FILE, Problem, Test};
use cairn_testset::build::{Built, Change, ChangeKind, LINE_ENDS_HELP, Mode, Options};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, Align, Table, count, style};

/// Write the tests to data/, and their hashes to problem.lock
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn gen                write what has changed
  cairn gen --check --all  prove that every problem of the contest reproduces")]
pub struct Args {
    /// Make every test afresh and compare with the lock and data/; change nothing
    #[arg(long, conflicts_with_all = ["force", "upgrade"])]
    check: bool,
    /// Discard files in data/ that were added or edited by hand
    #[arg(long)]
    force: bool,
    /// Draw the tests in this release's way, even if the lock names an older one, and choose the derived tests afresh
    #[arg(long)]
    upgrade: bool,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    let options = Options {
        mode: if args.check {
            Mode::Check
        } else {
            Mode::Update
        },
        force: args.force,
        upgrade: args.upgrade,
    };
    app.each_problem(|problem| {
        let built = app.build_with(problem, options)?;
        app.warn_of(problem, &built.warnings);
        built.choice_notes.iter().for_each(|it| app.note(it));
        let errors = if args.check {
            mismatches(&built)
        } else {
            Vec::new()
        };
        let summary = match errors.first() {
            Some(error) => error.message.clone(),
            None => summary(&built, args.check),
        };
        let text = match (errors.is_empty(), args.check) {
            (false, _) => String::new(),
            (true, true) => summary.clone(),
            (true, false) => format!("{}{}{summary}", suites(&built), changed_tests(&built)),
        };
        let status = Status::failed_if(!errors.is_empty());
        Ok(Outcome::new(status, text, document(problem, &built))
            .summary(summary)
            .errors(errors))
    })
}

fn input_bytes(tests: &[Test]) -> u64 {
    tests.iter().map(|test| test.input_size).sum()
}

fn summary(built: &Built, checked: bool) -> String {
    let has_data = built.data_drift.is_some();
    let same_data = built.data_drift.as_ref().is_some_and(Vec::is_empty);
    let what = match (built.drift.is_empty(), same_data) {
        _ if checked && has_data => format!("made afresh, they match {LOCK_FILE} and data/"),
        _ if checked => format!("made afresh, they match {LOCK_FILE}"),
        (true, true) => "nothing changed".to_owned(),
        (true, false) => format!("wrote data/, which matches {LOCK_FILE}"),
        (false, true) => format!("wrote {LOCK_FILE}; data/ was up to date"),
        (false, false) => format!("wrote data/ and {LOCK_FILE}"),
    };
    let size = render::size(input_bytes(&built.tests));
    format!("{}, {size}: {what}", count(built.tests.len(), "test"))
}

/// What became of each test that differs, by its name, in the order of `changes`.
fn by_test(changes: &[Change]) -> Vec<(&str, &'static str)> {
    let mut tests: Vec<(&str, &str)> = Vec::new();
    let mut positions = HashMap::new();
    for change in changes {
        let (name, extension) = change.file.rsplit_once('.').unwrap_or((&change.file, ""));
        let what = match (change.kind, extension) {
            (ChangeKind::Added, _) => "new",
            (ChangeKind::Removed, _) => "removed",
            (_, "in") => "input changed",
            _ => "answer changed",
        };
        let position = *positions.entry(name).or_insert_with(|| {
            tests.push((name, what));
            tests.len() - 1
        });
        if tests[position].1 != what {
            tests[position].1 = "input and answer changed";
        }
    }
    tests
}

/// A line for each suite.
fn suites(built: &Built) -> Table {
    let changes: HashMap<_, _> = by_test(&built.drift).into_iter().collect();
    let mut table = Table::new(&[
        Align::Left,
        Align::Right,
        Align::Left,
        Align::Right,
        Align::Left,
    ]);
    for tests in built.tests.chunk_by(|a, b| a.suite == b.suite) {
        let kinds = tests
            .iter()
            .filter_map(|test| changes.get(test.name.as_str()));
        let new = kinds.clone().filter(|&&what| what == "new").count();
        let notes = [(new, "new"), (kinds.count() - new, "changed")].into_iter();
        let notes = notes.filter(|&(number, _)| number > 0 && built.had_lock);
        let notes: Vec<_> = notes
            .map(|(number, what)| style::warn(format!("{number} {what}")))
            .collect();
        table.row([
            tests[0].suite.clone(),
            tests.len().to_string(),
            if tests.len() == 1 { "test" } else { "tests" }.to_owned(),
            render::size(input_bytes(tests)),
            notes.join(", "),
        ]);
    }
    table
}

/// The tests that the lock had and that are now different or gone.
fn changed_tests(built: &Built) -> String {
    let mut tests = by_test(&built.drift);
    tests.retain(|&(_, what)| what != "new");
    match tests.is_empty() {
        true => "\n".to_owned(),
        false => format!("\n{}\n", list_tests(&tests)),
    }
}

/// Each test with what became of it, naming the file that changed.
fn list_tests(tests: &[(&str, &'static str)]) -> String {
    let file = |&(name, what): &(&str, &'static str)| match what {
        "answer changed" => (format!("{name}.ans"), what),
        _ => (format!("{name}.in"), what),
    };
    list(&tests.iter().map(file).collect::<Vec<_>>())
}

fn list(rows: &[(String, &str)]) -> String {
    const MAX_LISTED: usize = 12;
    let mut table = Table::new(&[Align::Left]);
    for (name, what) in rows.iter().take(MAX_LISTED) {
        table.row([name, *what]);
    }
    match rows.len().saturating_sub(MAX_LISTED) {
        0 => table.to_string(),
        more => format!("{table}and {more} more, which --json lists\n"),
    }
}

/// What `--check` found wrong.
fn mismatches(built: &Built) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    if !built.had_lock {
        let missing = Diagnostic::subject(format!("there is no {LOCK_FILE} to check against"));
        errors.push(missing.help("run `cairn gen`, and commit the lock"));
    } else if !built.drift.is_empty() {
        errors.push(
            Diagnostic::subject(format!("the tests differ from {LOCK_FILE}"))
                .note(list_tests(&by_test(&built.drift)))
                .help("if that is meant, run `cairn gen` and commit the lock"),
        );
    }
    // A data/ that lags just as the lock does is the same news again.
    let data = built
        .data_drift
        .as_ref()
        .filter(|data| !data.is_empty() && **data != built.drift);
    errors.extend(data.map(|changes| data_mismatch(changes)));
    errors
}

fn data_mismatch(changes: &[Change]) -> Diagnostic {
    let rows = changes.iter().map(|change| {
        let what = match change.kind {
            ChangeKind::Added => "is missing",
            ChangeKind::Removed => "is not one of the tests",
            ChangeKind::Changed => "differs",
            ChangeKind::LineEnds => "has CRLF line ends",
        };
        (change.file.clone(), what)
    });
    let error = match changes
        .iter()
        .all(|change| change.kind == ChangeKind::LineEnds)
    {
        true => {
            Diagnostic::subject("data/ was rewritten: only line ends differ").help(LINE_ENDS_HELP)
        }
        false => Diagnostic::subject("data/ differs from the tests that problem.toml gives")
            .help("`cairn gen` brings it up to date; tests made by hand belong in cases/"),
    };
    error.note(list(&rows.collect::<Vec<_>>()))
}

fn document(problem: &Problem, built: &Built) -> Value {
    let tests = built.tests.iter().map(|test| {
        let subtasks = test
            .subtasks
            .iter()
            .map(|&index| problem.subtasks[index].name.as_str());
        json!({
            "name": test.name,
            "suite": test.suite,
            "input_bytes": test.input_size,
            "subtasks": subtasks.collect::<Value>(),
        })
    });
    let change = |change: &Change| {
        let kind = match change.kind {
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
            ChangeKind::Changed => "changed",
            ChangeKind::LineEnds => "line-ends",
        };
        json!({ "file": change.file, "change": kind })
    };
    json!({
        "tests": tests.collect::<Value>(),
        "lock_changes": built.drift.iter().map(change).collect::<Value>(),
        "data_changes": built.data_drift.as_ref().map(|data| data.iter().map(change).collect::<Value>()),
    })
}
