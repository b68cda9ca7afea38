//! A CMS task in the italy_yaml layout.

use cairn_checker::{Comparison, Mode};
use cairn_problem::{Checker, Diagnostic, FULL_SCORE, Protocol, Scoring};
use serde::Serialize;
use tempfile::TempDir;

use super::groups::Group;
use super::jury::{Adapter, Launch, Scores, comparison_source, static_folder};
use super::{Amount, Export, Job, short_name, yaml};
use crate::archive::Package;
use crate::names::Unique;

/// CMS numbers tests with three digits, and sorts those numbers as text.
const MAX_ORDERED_TESTS: usize = 1000;

#[derive(Serialize)]
struct Task<'a> {
    name: String,
    title: &'a str,
    time_limit: f64,
    memory_limit: u64,
    infile: &'static str,
    outfile: &'static str,
    primary_language: &'static str,
    token_mode: &'static str,
    public_testcases: &'static str,
    score_mode: &'static str,
    score_precision: u32,
    n_input: usize,
    score_type: &'static str,
    /// The points and the number of tests of each run of consecutive tests.
    score_type_parameters: Vec<(Amount, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_io: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    num_processes: Option<u32>,
}

pub(super) fn export(job: &Job, export: &mut Export) -> Result<(), Diagnostic> {
    let problem = job.problem;
    let statement = job.statement.pdf();
    let statement = statement.map_err(|error| error.note("CMS takes a statement only as PDF"))?;
    export.package.add("statement/statement.pdf", statement);
    let runs = add_tests(job, export)?;
    let is_interactive = problem.task.interactor().is_some();
    let task = Task {
        name: short_name(problem),
        title: &problem.name,
        time_limit: problem.limits.time.as_secs_f64(),
        memory_limit: export.whole_mib("memory", problem.limits.memory),
        infile: "",
        outfile: "",
        primary_language: "en",
        token_mode: "disabled",
        public_testcases: "all",
        score_mode: "max_subtask",
        score_precision: 2,
        n_input: runs.iter().map(|(_, count)| count).sum(),
        score_type: "GroupMin",
        score_type_parameters: runs,
        user_io: is_interactive.then_some("std_io"),
        num_processes: is_interactive.then_some(1),
    };
    export.package.add("task.yaml", yaml(&task)?);

    if let Some(folder) = judging_folder(job, export)? {
        let name = if is_interactive { "manager" } else { "checker" };
        let executable = build(job, &folder)?;
        export
            .package
            .add_executable(format!("check/{name}"), executable);
        export.package.nest("check/source", folder);
    }
    if let Some(source) = job.layout_validator(Protocol::Testlib) {
        export.package.add("gen/validator.cpp", source);
    }
    let validators: Vec<_> = problem
        .validators
        .iter()
        .map(|it| it.name.clone())
        .collect();
    export.lose_each("outside validators, which CMS would not run", &validators);
    export.lose_credit_and_output_limit(problem);
    add_solutions(job, export)
}

fn add_tests(job: &Job, export: &mut Export) -> Result<Vec<(Amount, usize)>, Diagnostic> {
    let mut groups = job.groups()?;
    if groups.is_empty() {
        if job.may_give_scores()? {
            export.lose("partial scores, if the checker gives any: without a [[subtask]] the worst test decides, not the mean");
        }
        groups.push(Group {
            name: String::new(),
            points: FULL_SCORE,
            scoring: Scoring::Min,
            tests: job.tests_where(|_| true),
        });
    }
    let members = groups.iter().flat_map(|group| &group.tests);
    for (number, &index) in members.enumerate() {
        let [input, answer] = ["input", "output"].map(|it| format!("{it}/{it}{number}.txt"));
        export.package.add_test(input, answer, &job.tests[index]);
    }
    // An interactive problem's input is the manager's secret.
    let is_shown = job.problem.task.interactor().is_none();
    for test in job.tests.iter().filter(|test| is_shown && test.is_sample()) {
        let [input, answer] = ["input", "output"].map(|it| format!("att/{it}{}.txt", test.stem()));
        export.package.add_test(input, answer, test);
    }
    let runs = |group: &Group| match group.scoring {
        Scoring::Min => vec![(Amount(group.points), group.tests.len())],
        Scoring::Sum => vec![(Amount(group.worth()), 1); group.tests.len()],
    };
    let runs: Vec<_> = groups.iter().flat_map(runs).collect();
    if runs.len() > 1 && runs.iter().map(|(_, count)| count).sum::<usize>() > MAX_ORDERED_TESTS {
        let message = format!("CMS can divide at most {MAX_ORDERED_TESTS} tests into subtasks");
        return Err(Diagnostic::usage(message).note("a test counts once for each of its subtasks"));
    }
    Ok(runs)
}

/// The sources of the checker or the manager; `None` if CMS's own comparison is the problem's.
fn judging_folder(job: &Job, export: &mut Export) -> Result<Option<Package>, Diagnostic> {
    let programs = job.arbiters()?;
    if let (Checker::Compare(comparison), []) = (&job.problem.checker, &programs[..]) {
        let mut white_diff = Comparison::default();
        white_diff.mode = Mode::Lines;
        let source = || static_folder("compare.cpp", comparison_source(comparison, Protocol::Cms));
        return Ok((*comparison != white_diff).then(source));
    }
    let is_interactive = job.problem.task.interactor().is_some();
    let launch = match &programs[..] {
        [only] if is_interactive && only.source.is_c_family() => Launch::Linked,
        _ => Launch::Embedded,
    };
    if is_interactive && launch == Launch::Embedded {
        export.lose("the manager needs a sandbox that lets it start a process and write a file");
    }
    let has_answer =
        |test: &cairn_problem::Test| test.answer.metadata().is_ok_and(|it| it.len() > 0);
    if is_interactive && job.tests.iter().any(has_answer) {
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

fn build(job: &Job, folder: &Package) -> Result<Vec<u8>, Diagnostic> {
    let unwritable = |error| Diagnostic::io("write in", &std::env::temp_dir(), error);
    let scratch = TempDir::with_prefix("cairn-").map_err(unwritable)?;
    let place = scratch.path().join("checker");
    folder.write_folder(&place).map_err(unwritable)?;
    let built = job.workshop.build(&place);
    built.map_err(|error| error.note("CMS wants a static executable, which is built here"))
}

/// CMS runs none of them. In folders, none can be taken for a grader or a stub.
fn add_solutions(job: &Job, export: &mut Export) -> Result<(), Diagnostic> {
    let (mut places, mut scored) = (Unique::default(), Vec::new());
    for solution in job.solutions(export)? {
        scored.extend(solution.score.as_ref().map(|_| solution.title()));
        let folder = solution.expected.folder();
        let place = solution.place_in(&format!("sol/{folder}/"), &mut places);
        solution.add_to(export, &place);
    }
    export.lose_each("expected scores", &scored);
    Ok(())
}
