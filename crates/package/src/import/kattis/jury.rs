//! The validators of a Kattis package.

use std::collections::BTreeMap;
use std::path::Path;

use cairn_problem::{Diagnostic, Protocol, file_name};
use serde_json::Value;

use super::data::Folder;
use super::{Metadata, yaml};
use crate::checker_table::checker_table;
use crate::import::draft::{Command, Draft};
use crate::names::split_extension;

/// The arguments that most tests give a program, and whether all do. A key's value may also be a
/// map from the names of programs.
fn usual_arguments(
    draft: &Draft,
    data: &Folder,
    keys: [&str; 2],
    program: &str,
) -> (Vec<String>, bool) {
    let (name, mut counts) = (file_name(program), BTreeMap::<_, usize>::new());
    for test in data.all_tests() {
        let given = keys.map(|key| match &test.settings[key] {
            map @ Value::Object(_) => [&map[&name], &map[split_extension(&name).0]]
                .map(yaml::words)
                .concat(),
            value => yaml::words(value),
        });
        let filled = given
            .concat()
            .into_iter()
            .map(|it| draft.fill_placeholders(it));
        *counts.entry(filled.collect::<Vec<_>>()).or_default() += 1;
    }
    let is_unanimous = counts.len() <= 1;
    let usual = counts.into_iter().max_by_key(|(_, count)| *count);
    (usual.unwrap_or_default().0, is_unanimous)
}

/// The programs in a folder, without the notes and headers that lie beside them.
fn programs_in<'a>(draft: &Draft<'a>, folder: &str) -> Vec<&'a str> {
    let mut programs = draft.tree.children(folder);
    programs.retain(|name| {
        !draft.tree.has(name)
            || !["", ".md", ".txt", ".h", ".hpp"].contains(&split_extension(name).1)
    });
    programs
}

/// Copies a program, with the headers that lie beside it if it is one file.
fn command(draft: &mut Draft, name: &str, args: Vec<String>) -> Result<Command, Diagnostic> {
    let (tree, folder) = (draft.tree, name.split('/').next().unwrap_or_default());
    let home = format!("jury/{folder}");
    let is_header = |it: &&str| [".h", ".hpp"].contains(&split_extension(it).1);
    for header in tree
        .children(folder)
        .into_iter()
        .filter(is_header)
        .filter(|_| name != folder)
    {
        draft.copy(header, &format!("jury/{header}"))?;
    }
    Ok(Command {
        path: draft.copy_program(name, if name == folder { "jury" } else { &home })?,
        args,
        protocol: Protocol::Kattis,
    })
}

fn output_validators<'a>(draft: &Draft<'a>, metadata: &Metadata) -> Vec<&'a str> {
    match draft.tree.children("output_validator")[..] {
        // Early drafts kept the program in a folder within.
        [only] if !draft.tree.has(only) => vec![only],
        [_, ..] => vec!["output_validator"],
        [] if metadata.is_legacy && !metadata.is("custom") && !metadata.is("interactive") => {
            Vec::new()
        }
        [] => programs_in(draft, "output_validators"),
    }
}

pub(super) fn add_output_validator(
    draft: &mut Draft,
    metadata: &Metadata,
    data: &Folder,
) -> Result<(), Diagnostic> {
    let programs = output_validators(draft, metadata);
    if let [first, second, ..] = programs[..] {
        draft.note(format!(
            "only the output validator {first} is used, not {second}"
        ));
    }
    if let Some(first) = programs.first()
        && draft.take_back(first)?
    {
        return Ok(());
    }
    let keys = ["output_validator_flags", "output_validator_args"];
    let (own, is_unanimous) = usual_arguments(draft, data, keys, programs.first().unwrap_or(&""));
    if !is_unanimous {
        let own = own.join(" ");
        draft.note(format!(
            "the groups give the output validator different flags; all now get \"{own}\""
        ));
    }
    let flags = [yaml::words(&metadata.yaml["validator_flags"]), own].concat();
    match programs.first() {
        Some(name) if metadata.is("interactive") => {
            draft.interactor = Some(command(draft, name, flags)?)
        }
        Some(name) => draft.checker = Some(command(draft, name, flags)?),
        None if metadata.is("custom") || metadata.is("interactive") => {
            return Err(Diagnostic::usage(
                "problem.yaml calls for an output validator, and the package has none",
            ));
        }
        None => {
            let flags: Vec<_> = flags.iter().map(Path::new).collect();
            let comparison = cairn_checker::cli::kattis_rules(&flags);
            let comparison =
                comparison.map_err(|why| Diagnostic::usage(why).within("the default validator"))?;
            draft.comparison = checker_table(&comparison);
        }
    }
    Ok(())
}

pub(super) fn add_input_validators(draft: &mut Draft, data: &Folder) -> Result<(), Diagnostic> {
    let folders = ["input_validators", "input_format_validators"];
    for name in folders.map(|folder| programs_in(draft, folder)).concat() {
        let keys = ["input_validator_flags", "input_validator_args"];
        let (args, is_unanimous) = usual_arguments(draft, data, keys, name);
        let validator = command(draft, name, if is_unanimous { args } else { Vec::new() })?;
        if !is_unanimous {
            let path = &validator.path;
            draft.note(format!(
                "the groups give {path} different arguments, and here it gets none"
            ));
        }
        draft.validators.push(validator);
    }
    Ok(())
}
