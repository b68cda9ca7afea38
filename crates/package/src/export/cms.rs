//! A CMS task in the italy_yaml layout.

use std::time::Duration;

use cairn_checker::{Comparison, Mode};
use cairn_judge::compile_failure;
use cairn_problem::{Checker, Diagnostic, FULL_SCORE, Fault, Protocol, Scoring, Task};
use cairn_sandbox::Limits;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::groups::Group;
use super::jury::{Adapter, Launch, Role, Scores, comparison_source, static_folder};
use super::{Export, Exporter, Keys, amount, short_name, yaml};
use crate::archive::Package;
use crate::names::Unique;

/// CMS numbers tests with three digits, and sorts those numbers as text.
const MAX_ORDERED_TESTS: usize = 1000;

pub(super) fn export(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    let problem = exporter.problem;
    let statement = exporter.statement.pdf();
    let statement = statement.map_err(|error| error.note("CMS takes a statement only as PDF"))?;
    export.package.add("statement/statement.pdf", statement);
    let runs = add_tests(exporter, export)?;
    let memory = export.whole_mib("memory", problem.limits.memory);
    let count: usize = runs.iter().map(|(_, count)| count).sum();
    let mut keys = vec![
        ("name", json!(short_name(problem))),
        ("title", json!(problem.name)),
        ("time_limit", json!(problem.limits.time.as_secs_f64())),
        ("memory_limit", json!(memory)),
        ("infile", json!("")),
        ("outfile", json!("")),
        ("primary_language", json!("en")),
        ("token_mode", json!("disabled")),
        ("public_testcases", json!("all")),
        ("score_mode", json!("max_subtask")),
        ("score_precision", json!(2)),
        ("n_input", json!(count)),
        ("score_type", json!("GroupMin")),
        ("score_type_parameters", json!(runs)),
    ];
    let name = match problem.task {
        Task::Batch | Task::Files(_) | Task::OutputOnly => {
            for test in exporter.tests.iter().filter(|test| test.is_sample()) {
                let [input, answer] =
                    ["input", "output"].map(|it| format!("att/{it}{}.txt", test.stem()));
                export.package.add_test(input, answer, test);
            }
            "checker"
        }
        Task::Interactive(_) | Task::MultiPass { .. } => {
            keys.extend([("user_io", json!("std_io")), ("num_processes", json!(1))]);
            "manager"
        }
    };
    export.package.add("task.yaml", yaml(&Keys(keys))?);

    if let Some(folder) = judging_folder(exporter, export)? {
        let executable = build(exporter, &folder)?;
        export
            .package
            .add_executable(format!("check/{name}"), executable);
        export.package.nest("check/source", folder);
    }
    if let Some(source) = exporter.layout_validator(Protocol::Testlib) {
        export.package.add("gen/validator.cpp", source);
    }
    let validators = Vec::from_iter(problem.validators.iter().map(|it| it.name.clone()));
    export.lose_each("outside validators, which CMS would not run", &validators);
    export.lose_credit_and_output_limit(problem);
    add_solutions(exporter, export)
}

fn add_tests(exporter: &Exporter, export: &mut Export) -> Result<Vec<(Value, usize)>, Diagnostic> {
    let mut groups = exporter.groups()?;
    if groups.is_empty() {
        if exporter.may_give_scores()? {
            export.lose("partial scores, if the checker gives any: without a [[subtask]] the worst test decides, not the mean");
        }
        groups.push(Group {
            name: String::new(),
            points: FULL_SCORE,
            scoring: Scoring::Min,
            tests: exporter.tests_where(|_| true),
        });
    }
    let members = groups.iter().flat_map(|group| &group.tests);
    for (number, &index) in members.enumerate() {
        let [input, answer] = ["input", "output"].map(|it| format!("{it}/{it}{number}.txt"));
        export
            .package
            .add_test(input, answer, &exporter.tests[index]);
    }
    let runs = |group: &Group| match group.scoring {
        Scoring::Min => vec![(amount(group.points), group.tests.len())],
        Scoring::Sum => vec![(amount(group.worth()), 1); group.tests.len()],
    };
    let runs: Vec<_> = groups.iter().flat_map(runs).collect();
    if runs.len() > 1 && runs.iter().map(|(_, count)| count).sum::<usize>() > MAX_ORDERED_TESTS {
        let message = format!("CMS can divide at most {MAX_ORDERED_TESTS} tests into subtasks");
        return Err(Diagnostic::usage(message).note("a test counts once for each of its subtasks"));
    }
    Ok(runs)
}

/// The sources of the checker or the manager; `None` if CMS's own comparison is the problem's.
fn judging_folder(exporter: &Exporter, export: &mut Export) -> Result<Option<Package>, Diagnostic> {
    let programs = exporter.judging_programs()?;
    if let (Checker::Compare(comparison), []) = (&exporter.problem.checker, &programs[..]) {
        let mut white_diff = Comparison::default();
        white_diff.mode = Mode::Lines;
        let source = || static_folder("compare.cpp", comparison_source(comparison, Protocol::Cms));
        return Ok((*comparison != white_diff).then(source));
    }
    let is_interactive = programs[0].role == Role::Interactor;
    let launch = match &programs[..] {
        [only] if is_interactive && only.source.is_c_family() => Launch::Linked,
        _ => Launch::Embedded,
    };
    if is_interactive && launch == Launch::Embedded {
        export.lose("the manager needs a sandbox that lets it start a process and write a file");
    }
    let has_answer =
        |test: &cairn_problem::Test| test.answer.metadata().is_ok_and(|it| it.len() > 0);
    if is_interactive && exporter.tests.iter().any(has_answer) {
        export.lose("the answers: CMS gives a manager none, so the interactor gets an empty file");
    }
    if programs
        .iter()
        .any(|it| it.program.protocol != Protocol::Cms && it.may_give_scores())
    {
        export.lose("a score in points, if the checker gives one, is taken as out of 100");
    }
    let adapter = Adapter {
        programs,
        judge: Protocol::Cms,
        scores: Scores::Never,
    };
    adapter.folder(launch).map(Some)
}

fn build(exporter: &Exporter, folder: &Package) -> Result<Vec<u8>, Diagnostic> {
    let unwritable = |error| Diagnostic::io("write in", &std::env::temp_dir(), error);
    let scratch = TempDir::with_prefix("cairn-").map_err(unwritable)?;
    let place = scratch.path().join("checker");
    folder.write_folder(&place).map_err(unwritable)?;
    let built = exporter.runner.solution(&place)?.map_err(|error| {
        compile_failure(&error, Fault::Judge)
            .note("CMS wants a static executable, which is built here")
    })?;
    let run = &built.job(Limits::for_tool(Duration::ZERO)).command[0];
    std::fs::read(run).map_err(|error| Diagnostic::io("read", run.as_ref(), error))
}

/// CMS runs none of them. In folders, none can be taken for a grader or a stub.
fn add_solutions(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    let (mut places, mut scored) = (Unique::default(), Vec::new());
    for solution in exporter.solutions(export)? {
        scored.extend(solution.score.as_ref().map(|_| solution.title()));
        let folder = solution.expected.folder();
        let place = solution.place_in(&format!("sol/{folder}/"), &mut places);
        solution.add_to(export, &place);
    }
    export.lose_each("expected scores", &scored);
    Ok(())
}
