//! The checker, manager, validator, graders and solutions of a CMS task.

use cairn_checker::{Comparison, Mode};
use cairn_problem::{Diagnostic, Expected, Protocol, file_name};
use globset::Glob;
use serde_json::Value;

use crate::checker_table::checker_table;
use crate::import::importer::{Expectation, Importer, JuryCommand};
use crate::import::yaml;
use crate::names::is_header;
use crate::names::split_extension;

/// task-maker's words after `@check-`, with the verdict and the folder that each stands for.
const CHECKS: [(&str, &[&str], Expected); 8] = [
    ("accepted", &["AC"], Expected::Accepted),
    ("partial-score", &[], Expected::PartiallyAccepted),
    ("wrong-answer", &["WA"], Expected::WrongAnswer),
    ("time-limit-exceeded", &["TLE"], Expected::TimeLimitExceeded),
    (
        "wall-time-limit-exceeded",
        &["TLE"],
        Expected::TimeLimitExceeded,
    ),
    (
        "memory-limit-exceeded",
        &["MLE"],
        Expected::MemoryLimitExceeded,
    ),
    ("runtime-error", &["RTE"], Expected::RunTimeError),
    ("zero", &["WA", "TLE", "MLE", "RTE"], Expected::Rejected),
];

/// The files of `folders` that have one of these names, with or without an extension.
fn named<'a>(importer: &Importer<'a>, folders: &[&str], stems: &[&str]) -> Vec<&'a str> {
    let mut found: Vec<_> = folders
        .iter()
        .flat_map(|it| importer.files.children(it))
        .collect();
    found.retain(|name| stems.contains(&split_extension(&file_name(name)).0) && !is_header(name));
    found
}

/// Copies the program whose source is among `found`, with the files that it may need.
fn command(importer: &mut Importer, found: &[&str]) -> Result<Option<JuryCommand>, Diagnostic> {
    let files = importer.files;
    let Some(source) = found
        .iter()
        .find(|it| !split_extension(it).1.is_empty() && !files.is_binary(it))
    else {
        return Ok(None);
    };
    let folder = source.split('/').next().unwrap_or_default();
    for helper in files.children(folder) {
        if helper != *source
            && (is_header(helper) || helper.ends_with(".py") || helper.ends_with(".yaml"))
            && !helper.contains("generator")
        {
            importer.copy(helper, &format!("jury/{helper}"))?;
        }
    }
    let path = importer.copy_program(source, &format!("jury/{folder}"))?;
    Ok(Some(JuryCommand::new(path, Vec::new(), Protocol::Cms)))
}

pub(super) fn add_jury(importer: &mut Importer, task: &Value) -> Result<(), Diagnostic> {
    let find = |stems| named(importer, &["check", "cor"], stems);
    let (managers, checkers) = (find(&["manager"]), find(&["checker", "correttore"]));
    let stubs = named(importer, &["sol"], &["stub"]);
    let refuse = |why: &str| {
        Err(Diagnostic::usage(format!(
            "Cairn cannot judge this task: {why}"
        )))
    };
    if !find(&["controller"]).is_empty()
        || (!managers.is_empty() && yaml::number(&task["num_processes"]) > Some(1.0))
    {
        return refuse("it runs several copies of a solution at once");
    }
    if !managers.is_empty()
        && yaml::text(&task["user_io"]).map_or(!stubs.is_empty(), |it| it == "fifo_io")
    {
        return refuse("its solutions open the pipes that their arguments name").map_err(|it| {
            it.help("let the stubs use the standard streams, and set `user_io: std_io`")
        });
    }
    let headers: Vec<_> = importer
        .files
        .children("sol")
        .into_iter()
        .filter(|it| is_header(it))
        .collect();
    for grader in if managers.is_empty() {
        named(importer, &["sol"], &["grader"])
    } else {
        stubs
    } {
        importer.add_grader(
            grader,
            &headers,
            &yaml::text(&task["name"]).unwrap_or_default(),
        )?;
    }
    if importer.restore("check/source")? {
        return Ok(());
    }
    let found = if managers.is_empty() {
        &checkers
    } else {
        &managers
    };
    match (command(importer, found)?, found.first()) {
        (None, Some(binary)) => {
            return refuse(&format!(
                "{binary} is compiled, and its source is not beside it"
            ));
        }
        (None, None) => {
            let mut white_diff = Comparison::default();
            white_diff.mode = Mode::Lines;
            importer.comparison = checker_table(&white_diff);
        }
        (checker, _) if managers.is_empty() => importer.checker = checker,
        (manager, _) => importer.interactor = manager,
    }
    Ok(())
}

pub(super) fn add_validator(importer: &mut Importer) -> Result<(), Diagnostic> {
    let found = named(importer, &["gen"], &["validator", "valida"]);
    let is_ours = |name: &&str| {
        importer
            .files
            .text(name)
            .is_ok_and(|it| it.starts_with("// Input validator, written by Cairn"))
    };
    let protocol = if found.iter().any(is_ours) {
        Protocol::Testlib
    } else {
        Protocol::Cms
    };
    let validator = command(importer, &found)?;
    importer
        .validators
        .extend(validator.map(|it| JuryCommand { protocol, ..it }));
    // The last subtask's constraints are usually the problem's.
    importer.other_validator_args = importer
        .subtasks
        .iter()
        .rev()
        .filter_map(|it| it.validator_args.clone())
        .collect();
    Ok(())
}

pub(super) fn add_solutions(importer: &mut Importer) -> Result<(), Diagnostic> {
    let files = importer.files;
    for name in files.children("sol") {
        let file = file_name(name);
        let (stem, extension) = split_extension(&file);
        if let Some(expected) = Expected::from_folder(&file) {
            for inner in files.children(name) {
                importer.add_solution(inner, Ok(expected), Expectation::default())?;
            }
        } else if !(["grader", "stub"].contains(&stem)
            || is_header(name)
            || extension.is_empty()
            || files.is_binary(name))
        {
            let (mut expected, verdicts) = checks(importer, &files.text(name)?);
            if ["solution", "soluzione"].contains(&stem) {
                expected = Some(Expected::Accepted);
            }
            let expected = expected
                .ok_or("it has no @check comment that says what to expect of it".to_owned());
            importer.add_solution(
                name,
                expected,
                Expectation {
                    score: None,
                    verdicts,
                },
            )?;
        }
    }
    Ok(())
}

/// What a solution's `@check-RESULT: SUBTASK…` comments say.
fn checks(importer: &Importer, text: &str) -> (Option<Expected>, Vec<(usize, Vec<String>)>) {
    let (mut results, mut verdicts) = (Vec::new(), Vec::new());
    for (word, patterns) in text
        .lines()
        .filter_map(|line| line.split_once("@check-")?.1.split_once(':'))
    {
        let Some((_, allowed, expected)) = CHECKS.iter().find(|check| check.0 == word) else {
            continue;
        };
        let globs: Vec<_> = patterns
            .split_whitespace()
            .filter_map(|it| Some(Glob::new(it).ok()?.compile_matcher()))
            .collect();
        for (number, subtask) in importer.subtasks.iter().enumerate() {
            if globs.iter().any(|glob| glob.is_match(&subtask.name)) {
                results.push(*expected);
                verdicts.extend(
                    (!allowed.is_empty())
                        .then(|| (number, allowed.iter().map(|it| it.to_string()).collect())),
                );
            }
        }
    }
    let is_whole = results.len() >= importer.subtasks.len();
    results.sort_unstable();
    results.dedup();
    let expected = match results[..] {
        [] => None,
        [Expected::Accepted] if !is_whole => None,
        [only] => Some(only),
        [Expected::Accepted | Expected::PartiallyAccepted, ..] => Some(Expected::PartiallyAccepted),
        _ => Some(Expected::Rejected),
    };
    (expected, verdicts)
}
