//! A CMS task in the italy_yaml layout.

use std::time::Duration;

use cairn_checker::{Comparison, Mode};
use cairn_judge::{Runner, compile_failure};
use cairn_problem::{Checker, Diagnostic, FULL_SCORE, Fault, Problem, Protocol, Scoring, Task};
use cairn_sandbox::Limits;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::groups::Group;
use super::jury::{Adapter, Launch, Role, Scores, comparison_source, static_folder};
use super::kinds::unsupported;
use super::{Export, Exporter, Keys, amount, short_name, yaml};
use crate::archive::Package;
use crate::modules::rename_module;
use crate::names::{Unique, is_header};

/// CMS numbers tests with three digits, and sorts those numbers as text.
const MAX_ORDERED_TESTS: usize = 1000;

pub(super) fn export(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    let problem = exporter.problem;
    let (program, task_keys) = task(exporter)?;
    let statements = exporter.statements_by_name(export);
    for (name, statement) in &statements {
        let pdf = statement
            .pdf()
            .map_err(|error| error.note("CMS takes a statement only as PDF"))?;
        let name = if statements.len() == 1 {
            "statement"
        } else {
            name
        };
        export.package.add(format!("statement/{name}.pdf"), pdf);
    }
    let scoring = add_tests(exporter, export)?;
    let memory = export.whole_mib("memory", problem.limits.memory);

    let mut keys = vec![
        ("name", json!(short_name(problem))),
        ("title", json!(problem.name)),
        ("time_limit", json!(problem.limits.time.as_secs_f64())),
        ("memory_limit", json!(memory)),
        (
            "primary_language",
            json!(crate::languages::code(statements[0].0)),
        ),
        ("token_mode", json!("disabled")),
        ("public_testcases", json!("all")),
        ("score_precision", json!(2)),
    ];
    keys.extend(scoring);
    keys.extend(task_keys);
    // An interactive problem's input is the manager's secret.
    let shown = if problem.task.has_plain_output() {
        exporter.tests
    } else {
        &[]
    };
    for test in shown.iter().filter(|test| test.is_sample()) {
        let [input, answer] = ["input", "output"].map(|it| format!("att/{it}{}.txt", test.stem()));
        export.package.add_test(input, answer, test);
    }
    exporter.add_attachments("att", export)?;
    add_graders(
        exporter,
        if program == "manager" {
            "stub"
        } else {
            "grader"
        },
        export,
    )?;
    export.package.add("task.yaml", yaml(&Keys(keys))?);

    if let Some(folder) = judging_folder(exporter, export)? {
        let executable = build(exporter, &folder)?;
        export
            .package
            .add_executable(format!("check/{program}"), executable);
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

type TaskKeys = Vec<(&'static str, Value)>;

/// The name of the program in `check/`, and the keys of task.yaml that give the kind of task.
fn task(exporter: &Exporter) -> Result<(&'static str, TaskKeys), Diagnostic> {
    let files = |input: Option<&str>, output: Option<&str>| {
        vec![
            ("infile", json!(input.unwrap_or(""))),
            ("outfile", json!(output.unwrap_or(""))),
        ]
    };
    let with = |more: TaskKeys| [files(None, None), more].concat();
    Ok(match &exporter.problem.task {
        Task::Batch => ("checker", files(None, None)),
        Task::Files(named) => (
            "checker",
            files(named.input.as_deref(), named.output.as_deref()),
        ),
        Task::OutputOnly => ("checker", with(vec![("output_only", json!(true))])),
        Task::Interactive(_) if exporter.comparison_after_interaction()?.is_some() => {
            return Err(Diagnostic::usage(
                "CMS gives a manager no answer to compare the interactor's output with",
            )
            .help("let the interactor decide by itself, and write no output"));
        }
        Task::Interactive(_) => (
            "manager",
            with(vec![
                ("user_io", json!("std_io")),
                ("num_processes", json!(1)),
            ]),
        ),
        Task::MultiPass { .. } => {
            return Err(unsupported(
                "CMS",
                "multi-pass tasks in Kattis's protocol",
                "kattis-2025 or domjudge",
            ));
        }
    })
}

/// CMS calls a submission's file after the task, and takes one file and headers for a grader.
fn add_graders(exporter: &Exporter, stem: &str, export: &mut Export) -> Result<(), Diagnostic> {
    let task = short_name(exporter.problem);
    for mut grader in exporter.graders()? {
        let (own_name, language) = (grader.main.clone(), grader.language_name.clone());
        grader.rename_main(stem);
        let text = String::from_utf8_lossy(grader.main_text()).into_owned();
        *grader.main_text() = rename_module(&grader.main, &text, "solution", &task).into_bytes();
        if grader.language == "java" {
            export.lose(format!("{own_name}: in CMS the grader's class must be `{stem}`, and the solution's `{task}`"));
        }
        for (name, text) in grader.files {
            match name == grader.main || is_header(&name) {
                true => export.package.add(format!("sol/{name}"), text),
                false => export.lose(format!(
                    "{name}, of the grader for {language}: CMS takes one file"
                )),
            }
        }
    }
    Ok(())
}

/// Returns the keys of task.yaml that say how the tests are scored.
fn add_tests(exporter: &Exporter, export: &mut Export) -> Result<TaskKeys, Diagnostic> {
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
    let members: Vec<usize> = groups
        .iter()
        .flat_map(|group| group.tests.clone())
        .collect();
    let names = |index, _: &_| {
        let numbers = (0..members.len()).filter(|&number| members[number] == index);
        numbers
            .map(|number| format!("output_{number:03}.txt"))
            .collect()
    };
    exporter.add_outputs("sol", names, export)?;
    for (number, &index) in members.iter().enumerate() {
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
    let count: usize = runs.iter().map(|(_, count)| count).sum();
    // Under max_subtask each test that is scored alone would keep its best result, rounded.
    let is_summed = groups.iter().any(|group| group.scoring == Scoring::Sum);
    let keys = |kind, parameters| {
        vec![
            (
                "score_mode",
                json!(if is_summed { "max" } else { "max_subtask" }),
            ),
            ("n_input", json!(count)),
            ("score_type", json!(kind)),
            ("score_type_parameters", parameters),
        ]
    };
    if let ([only], true) = (&groups[..], is_summed) {
        return Ok(keys("Sum", amount(only.worth())));
    }
    if runs.len() > 1 && count > MAX_ORDERED_TESTS {
        let message = format!("CMS can divide at most {MAX_ORDERED_TESTS} tests into subtasks");
        return Err(Diagnostic::usage(message).note("a test counts once for each of its subtasks"));
    }
    Ok(keys("GroupMin", json!(runs)))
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
    let adapter = Adapter {
        worths: exporter.worths(&programs)?,
        has_passes: false,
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
    let built = Runner::bare(exporter.runner.pool())?
        .solution(&place)?
        .map_err(|error| {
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
        scored.extend(solution.has_expectations().then(|| solution.title()));
        let folder = solution.expected.folder();
        let place = solution.place_in(&format!("sol/{folder}/"), &mut places);
        solution.add_to(export, &place);
    }
    export.lose_each("expected scores and verdicts on subtasks", &scored);
    Ok(())
}

/// contest.yaml, for the problems of a contest with their labels.
pub fn cms_contest(name: &str, problems: &[(String, Problem)]) -> Result<String, Diagnostic> {
    let id = name
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "")
        .to_lowercase();
    let tasks: Vec<_> = problems.iter().map(|(_, it)| short_name(it)).collect();
    yaml(&Keys(vec![
        ("name", json!(if id.is_empty() { "contest" } else { &id })),
        ("description", json!(name)),
        ("token_mode", json!("disabled")),
        ("tasks", json!(tasks)),
        ("users", json!([])),
    ]))
}
