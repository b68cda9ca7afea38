//! The validators of a Kattis package.

use std::collections::BTreeMap;
use std::path::Path;

use cairn_problem::{Diagnostic, Protocol, file_name};
use serde_json::Value;

use super::data::Folder;
use super::{Metadata, yaml};
use crate::checker_table::checker_table;
use crate::import::importer::{Importer, JuryCommand};
use crate::names::split_extension;

/// The arguments that most tests give a program, and whether all do. A key's value may also be a
/// map from the names of programs.
fn usual_arguments(
    importer: &Importer,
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
            .map(|it| importer.fill_placeholders(it));
        *counts.entry(filled.collect::<Vec<_>>()).or_default() += 1;
    }
    let is_unanimous = counts.len() <= 1;
    let usual = counts.into_iter().max_by_key(|(_, count)| *count);
    (usual.unwrap_or_default().0, is_unanimous)
}

/// The programs in a folder, without the notes and headers that lie beside them.
fn programs_in<'a>(importer: &Importer<'a>, folder: &str) -> Vec<&'a str> {
    let mut programs = importer.files.children(folder);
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
    let is_header = |it: &&str| [".h", ".hpp"].contains(&split_extension(it).1);
    if name != folder {
        for header in files.children(folder).into_iter().filter(is_header) {
            importer.copy(header, &format!("jury/{header}"))?;
        }
    }
    Ok(JuryCommand {
        path: importer.copy_program(name, if name == folder { "jury" } else { &home })?,
        args,
        protocol: Protocol::Kattis,
    })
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
    let keys = ["output_validator_flags", "output_validator_args"];
    let (own, is_unanimous) =
        usual_arguments(importer, data, keys, programs.first().unwrap_or(&""));
    if !is_unanimous {
        let own = own.join(" ");
        importer.note(format!(
            "the groups give the output validator different flags; all now get \"{own}\""
        ));
    }
    let flags = [yaml::words(&metadata.yaml["validator_flags"]), own].concat();
    match programs.first() {
        Some(name) if metadata.is("interactive") => {
            importer.interactor = Some(command(importer, name, flags)?)
        }
        Some(name) => importer.checker = Some(command(importer, name, flags)?),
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
            importer.comparison = checker_table(&comparison);
        }
    }
    Ok(())
}

pub(super) fn add_input_validators(
    importer: &mut Importer,
    data: &Folder,
) -> Result<(), Diagnostic> {
    let folders = ["input_validators", "input_format_validators"];
    for name in folders.map(|folder| programs_in(importer, folder)).concat() {
        let keys = ["input_validator_flags", "input_validator_args"];
        let (args, is_unanimous) = usual_arguments(importer, data, keys, name);
        let validator = command(importer, name, if is_unanimous { args } else { Vec::new() })?;
        if !is_unanimous {
            let path = &validator.path;
            importer.note(format!(
                "the groups give {path} different arguments, and here it gets none"
            ));
        }
        importer.validators.push(validator);
    }
    Ok(())
}
