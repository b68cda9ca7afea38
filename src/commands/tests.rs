//! `cairn tests`: what each test is.

use cairn_problem::{DERIVED_SUITE, Diagnostic, Problem, Test, caps, excerpt, read_up_to};
use cairn_spec::{Kind, SeriesId};
use serde_json::{Map, Value, json};

use super::judge::setup::matching;
use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::Align::{Left, Right};
use crate::render::{self, Table, clip, count, size, style};

const MAX_VALUES: usize = 4;
const VALUES_WIDTH: usize = 26;
const ANSWER_WIDTH: usize = 12;
const LINES_SHOWN: usize = 20;
/// Of a longer input or answer, the JSON has only the path.
const MAX_JSON_BYTES: usize = 64 << 10;

/// List the tests, or show one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn tests            size, main values, answer, subtasks, what each probes
  cairn tests 'max-*'
  cairn tests auto-07    that test's input and answer")]
pub struct Args {
    /// Names of tests or suites, or globs
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

struct Described<'a> {
    test: &'a Test,
    /// The numbers that the input has once, and the lengths of such strings.
    values: Vec<(String, String)>,
    /// The start of the answer, on one line.
    answer: String,
    subtasks: Vec<&'a str>,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    app.each_problem(|problem| {
        let built = app.build(problem)?;
        let tests = matching(&args.names, &built.tests)?;
        let all: Vec<_> = tests.iter().collect();
        let described = app.pool()?.try_map(&all, |test| describe(test, problem))?;
        let mut documents: Vec<_> = described.iter().map(document).collect();
        let bytes = tests.iter().map(|test| test.input_size).sum();
        let summary = format!("{}, {}", count(tests.len(), "test"), size(bytes));
        let text = match &described[..] {
            [one] if !args.names.is_empty() => show(one, &mut documents[0])?,
            _ => list(&described, app.width()) + &summary,
        };
        Ok(Outcome::new(Status::Ok, text, json!({ "tests": documents })).summary(summary))
    })
}

fn describe<'a>(test: &'a Test, problem: &'a Problem) -> Result<Described<'a>, Diagnostic> {
    let mut values = Vec::new();
    if let Some(spec) = &problem.spec
        && let Ok(input) = spec.read(&read_up_to(&test.input, caps::TEST_MIB)?)
    {
        for id in spec.model().ids() {
            let variable = spec.model().var(id);
            let is_main = variable.is_number() || matches!(variable.kind, Kind::Length);
            if is_main && variable.series == SeriesId::ROOT {
                values.extend(
                    input
                        .value(id, 0)
                        .map(|it| (variable.title(), variable.show(it))),
                );
            }
        }
    }
    let answer = read_up_to(&test.answer, caps::TEST_MIB)?;
    let words = answer
        .split(u8::is_ascii_whitespace)
        .filter(|it| !it.is_empty());
    let start = words.take(ANSWER_WIDTH * 2).collect::<Vec<_>>().join(&b' ');
    let subtasks = test
        .subtasks
        .iter()
        .map(|&it| problem.subtasks[it].name.as_str());
    Ok(Described {
        test,
        values,
        answer: if start.is_empty() {
            String::new()
        } else {
            excerpt(&start, 1)
        },
        subtasks: subtasks.collect(),
    })
}

impl Described<'_> {
    /// A derived test's name is its suite, its number, and what it probes.
    fn name_and_probe(&self) -> (&str, Option<&str>) {
        let Test { suite, name, .. } = self.test;
        let stem = if self.test.is_sample() {
            name
        } else {
            self.test.stem()
        };
        let is_derived = suite.rsplit('-').next() == Some(DERIVED_SUITE);
        let rest = stem
            .strip_prefix(suite.as_str())
            .and_then(|it| it.strip_prefix('-'));
        match rest.and_then(|it| it.split_once('-')) {
            Some((_, probe)) if is_derived => (&stem[..stem.len() - probe.len() - 1], Some(probe)),
            _ => (stem, None),
        }
    }

    fn values(&self, most: usize) -> String {
        let values = self.values.iter().take(most);
        let values: Vec<_> = values
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        values.join(" ")
    }
}

fn list(described: &[Described], width: usize) -> String {
    let cells = |it: &Described| {
        let (name, probe) = it.name_and_probe();
        [
            name.to_owned(),
            size(it.test.input_size),
            clip(&it.values(MAX_VALUES), VALUES_WIDTH),
            clip(&it.answer, ANSWER_WIDTH),
            it.subtasks.join(","),
            probe.unwrap_or_default().to_owned(),
        ]
    };
    let rows: Vec<_> = described.iter().map(cells).collect();
    let headings = ["test", "size", "values", "answer", "subtasks", "probes"];
    let used: Vec<_> = (0..headings.len())
        .filter(|&at| rows.iter().any(|row| !row[at].is_empty()))
        .collect();
    let mut table = Table::new(&[Left, Right, Left]);
    table.row(used.iter().map(|&at| headings[at]));
    for row in &rows {
        table.row(used.iter().map(|&at| &row[at]));
    }
    let table = table.to_string();
    let line = |(number, line): (usize, &str)| match number {
        0 => style::dim(clip(line, width)) + "\n",
        _ => clip(line, width) + "\n",
    };
    table.lines().enumerate().map(line).collect()
}

fn show(one: &Described, document: &mut Value) -> Result<String, Diagnostic> {
    let mut table = Table::new(&[Left]);
    let facts = [
        ("values", one.values(usize::MAX)),
        ("subtasks", one.subtasks.join(", ")),
        (
            "probes",
            one.name_and_probe().1.unwrap_or_default().to_owned(),
        ),
    ];
    for (label, fact) in facts.into_iter().filter(|(_, fact)| !fact.is_empty()) {
        table.row([style::dim(label), fact]);
    }
    let mut text = format!("{}\n{table}", style::bold(&one.test.name));
    for (label, path) in [("input", &one.test.input), ("answer", &one.test.answer)] {
        let bytes = read_up_to(path, caps::TEST_MIB)?;
        let title = format!(
            "{label} ({}, {})",
            render::path(path),
            size(bytes.len() as u64)
        );
        text += &format!(
            "\n{}\n{}\n",
            style::dim(title),
            excerpt(&bytes, LINES_SHOWN)
        );
        let is_small = bytes.len() <= MAX_JSON_BYTES;
        document[label] = json!(is_small.then(|| String::from_utf8_lossy(&bytes)));
    }
    Ok(text)
}

fn document(it: &Described) -> Value {
    let values = it
        .values
        .iter()
        .map(|(name, value)| (name.clone(), json!(value)));
    json!({
        "name": it.test.name,
        "suite": it.test.suite,
        "input_path": render::path(&it.test.input),
        "answer_path": render::path(&it.test.answer),
        "input_bytes": it.test.input_size,
        "values": Map::from_iter(values),
        "answer_start": it.answer,
        "subtasks": it.subtasks,
        "probes": it.name_and_probe().1,
    })
}
