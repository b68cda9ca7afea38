//! The validators of a Kattis package.

use std::collections::BTreeMap;
use std::path::Path;

use cairn_checker::Comparison;
use cairn_problem::{Diagnostic, Protocol, file_name};
use serde_json::Value;

use super::data::{Folder, GroupTest};
use super::{Metadata, yaml};
use crate::checker_table::checker_table;
use crate::import::importer::{Importer, JuryCommand};
use crate::names::is_header;
use crate::names::split_extension;

const INPUT_KEYS: [&str; 2] = ["input_validator_flags", "input_validator_args"];
const OUTPUT_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

/// The arguments that a test gives a program. A key's value may also be a map from the names of
/// programs.
fn arguments(test: &GroupTest, keys: [&str; 2], program: &str) -> Vec<String> {
    let name = file_name(program);
    let given = keys.map(|key| match &test.settings[key] {
        map @ Value::Object(_) => [&map[&name], &map[split_extension(&name).0]]
            .map(yaml::words)
            .concat(),
        value => yaml::words(value),
    });
    given.concat()
}

/// Each list of arguments that a test gives a program, the commonest first.
fn all_arguments(data: &Folder, keys: [&str; 2], program: &str) -> Vec<Vec<String>> {
    let mut counts = BTreeMap::<_, usize>::new();
    for test in data.all_tests() {
        *counts.entry(arguments(test, keys, program)).or_default() += 1;
    }
    let mut all = Vec::from_iter(counts);
    all.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    all.into_iter().map(|(args, _)| args).collect()
}

/// The arguments of the group that a subtask was made from, if its tests agree on them.
fn subtask_arguments(
    data: &Folder,
    subtask: &str,
    keys: [&str; 2],
    program: &str,
) -> Option<Vec<String>> {
    let group = data
        .all_folders()
        .into_iter()
        .find(|it| it.name() == subtask)?;
    let mut all = all_arguments(group, keys, program);
    (all.len() == 1).then(|| all.remove(0))
}

/// The programs in a folder, without the notes and headers that lie beside them.
fn programs_in<'a>(importer: &Importer<'a>, folder: &str) -> Vec<&'a str> {
    let mut programs = importer.files.children(folder);
    programs.retain(|name| !importer.files.is_binary(name));
    programs.retain(|name| {
        !importer.files.has(name)
            || !["", ".md", ".txt", ".h", ".hpp"].contains(&split_extension(name).1)
    });
    programs
}

/// Copies a program, with the headers that lie beside it if it is one file.
fn command(
    importer: &mut Importer,
    name: &str,
    args: Vec<String>,
) -> Result<JuryCommand, Diagnostic> {
    let (files, folder) = (importer.files, name.split('/').next().unwrap_or_default());
    let home = format!("jury/{folder}");

    if name != folder {
        for header in files
            .children(folder)
            .into_iter()
            .filter(|it| is_header(it))
        {
            importer.copy(header, &format!("jury/{header}"))?;
        }
    }
    let path = importer.copy_program(name, if name == folder { "jury" } else { &home })?;
    Ok(JuryCommand::new(path, args, Protocol::Kattis))
}

fn output_validators<'a>(importer: &Importer<'a>, metadata: &Metadata) -> Vec<&'a str> {
    match importer.files.children("output_validator")[..] {
        // Early drafts kept the program in a folder within.
        [only] if !importer.files.has(only) => vec![only],
        [_, ..] => vec!["output_validator"],
        [] if metadata.is_legacy && !metadata.is("custom") && !metadata.is("interactive") => {
            Vec::new()
        }
        [] => programs_in(importer, "output_validators"),
    }
}

pub(super) fn add_output_validator(
    importer: &mut Importer,
    metadata: &Metadata,
    data: &Folder,
) -> Result<(), Diagnostic> {
    let programs = output_validators(importer, metadata);
    if let [first, second, ..] = programs[..] {
        importer.note(format!(
            "only the output validator {first} is used, not {second}"
        ));
    }
    if let Some(first) = programs.first()
        && importer.restore(first)?
    {
        return Ok(());
    }
    let keys = OUTPUT_KEYS;
    let mut all = all_arguments(data, keys, programs.first().unwrap_or(&""));
    let common = yaml::words(&metadata.yaml["validator_flags"]);
    let is_custom = ["custom", "interactive", "multi-pass"]
        .iter()
        .any(|it| metadata.is(it));
    if all.len() > 1
        && programs.is_empty()
        && !is_custom
        && keep_tolerances(importer, data, &common)?
    {
        return Ok(());
    }
    all.resize(all.len().max(1), Vec::new());
    if all.len() > 1 {
        importer.note(format!(
            "the groups give the output validator different flags; all now get \"{}\"",
            all[0].join(" ")
        ));
    }
    let flags = [common, all.remove(0)].concat();
    match programs.first() {
        Some(name) if metadata.is("interactive") => {
            importer.interactor = Some(command(importer, name, flags)?)
        }
        Some(name) => importer.checker = Some(command(importer, name, flags)?),
        None if is_custom => {
            return Err(Diagnostic::usage("problem.yaml calls for an output validator, and the package has none")
.help("put one in output_validators/, or take `validation` and `type` out of problem.yaml to compare tokens"));
        }
        None => importer.comparison = checker_table(&comparison(&flags)?),
    }
    Ok(())
}

fn comparison(flags: &[String]) -> Result<Comparison, Diagnostic> {
    let flags: Vec<_> = flags.iter().map(Path::new).collect();
    let comparison = cairn_checker::cli::kattis_rules(&flags);
    comparison.map_err(|why| Diagnostic::usage(why).within("the default validator"))
}

/// Gives subtasks their own tolerances, if the groups' flags differ in nothing else.
fn keep_tolerances(
    importer: &mut Importer,
    data: &Folder,
    common: &[String],
) -> Result<bool, Diagnostic> {
    let compared = |own: &[String]| comparison(&[common, own].concat());
    let Some(first) = data.all_tests().next() else {
        return Ok(false);
    };
    let usual = compared(&arguments(first, OUTPUT_KEYS, ""))?;
    let mut tolerances = Vec::new();
    for subtask in &importer.subtasks {
        let Some(flags) = subtask_arguments(data, &subtask.name, OUTPUT_KEYS, "") else {
            return Ok(false);
        };
        let own = compared(&flags)?;
        let is_plain =
            own.absolute_tolerance.is_some() && own.absolute_tolerance == own.relative_tolerance;
        tolerances.push(
            match (own.mode, own.ignore_case) == (usual.mode, usual.ignore_case) {
                _ if own == usual => None,
                true if is_plain => own.absolute_tolerance,
                _ => return Ok(false),
            },
        );
    }
    importer.comparison = checker_table(&usual);
    importer
        .subtasks
        .iter_mut()
        .zip(tolerances)
        .for_each(|(subtask, own)| subtask.tolerance = own);
    Ok(!importer.subtasks.is_empty())
}

pub(super) fn add_input_validators(
    importer: &mut Importer,
    data: &Folder,
) -> Result<(), Diagnostic> {
    let folders = ["input_validators", "input_format_validators"];
    for name in folders.map(|folder| programs_in(importer, folder)).concat() {
        let all = all_arguments(data, INPUT_KEYS, name);
        if all.len() > 1 && importer.other_validator_args.is_empty() {
            for subtask in &mut importer.subtasks {
                subtask.validator_args = subtask_arguments(data, &subtask.name, INPUT_KEYS, name);
            }
            if importer.subtasks.is_empty() {
                importer.note("the groups' own arguments for the validator are left out, as they are not subtasks");
            }
            // The last group's constraints are usually the problem's.
            let last = data
                .all_tests()
                .last()
                .map(|test| arguments(test, INPUT_KEYS, name));
            importer.other_validator_args = last.into_iter().chain(all.iter().cloned()).collect();
        }
        let args = match &all[..] {
            [only] => only.clone(),
            _ => Vec::new(),
        };
        let validator = command(importer, name, args)?;
        importer.validators.push(validator);
    }
    Ok(())
}
