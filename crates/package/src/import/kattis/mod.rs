//! Reads a Kattis package of any version, or a DOMjudge archive.

mod data;
mod jury;
mod scoring;
mod solutions;

use cairn_problem::{Diagnostic, file_name, parse_size, parse_time};
use serde_json::Value;

use super::importer::Importer;
use super::package_files::PackageFiles;
use super::statement::Original;
use super::yaml;
use crate::names::is_header;
use crate::names::split_extension;
use data::Folder;

pub(super) const DESCRIPTOR: &str = "problem.yaml";
const DEFAULT_MEMORY: &str = "2048";
const DEFAULT_OUTPUT: &str = "8";
/// Kattis does not limit what a solution says to an interactor.
const INTERACTIVE_OUTPUT: &str = "1024";
const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";

/// problem.yaml.
struct Metadata {
    yaml: Value,
    is_legacy: bool,
    /// The words of `type` and `validation`.
    kinds: Vec<String>,
}

impl Metadata {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }
}

/// Each constant, and each of its variants as `name.variant`.
pub(super) fn constants(files: &PackageFiles) -> Result<Vec<(String, String)>, Diagnostic> {
    let (yaml, mut constants) = (yaml::load(files, DESCRIPTOR)?, Vec::new());
    for (name, given) in yaml["constants"].as_object().into_iter().flatten() {
        let value = yaml::text(given).or_else(|| yaml::text(&given["value"]));
        constants.extend(value.iter().flat_map(|value| {
            [name.clone(), format!("{name}.value")].map(|name| (name, value.clone()))
        }));
        let variants = given.as_object().into_iter().flatten();
        constants.extend(variants.filter_map(|(variant, value)| {
            Some((format!("{name}.{variant}"), yaml::text(value)?))
        }));
    }
    Ok(constants)
}

pub(super) fn read(importer: &mut Importer) -> Result<(), Diagnostic> {
    let yaml = yaml::load(importer.files, DESCRIPTOR)?;
    importer.format = match yaml::text(&yaml["problem_format_version"]).as_deref() {
        None | Some("legacy" | "legacy-icpc") => "kattis",
        Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft") => "kattis-2025",
        Some(other) => {
            return Err(
                Diagnostic::usage(format!("unknown problem_format_version {other:?}"))
                    .help("Cairn reads legacy, 2023-07-draft and 2025-09"),
            );
        }
    };
    let metadata = Metadata {
        is_legacy: importer.format == "kattis",
        kinds: [yaml::words(&yaml["type"]), yaml::words(&yaml["validation"])].concat(),
        yaml,
    };
    importer.is_output_only = metadata.is("submit-answer");
    if metadata.is("multi-pass") {
        importer.passes = Some(
            metadata.yaml["limits"]["validation_passes"]
                .as_i64()
                .unwrap_or(2),
        );
    }
    read_credit(importer, &metadata.yaml);
    read_limits(importer, &metadata)?;
    add_statements(importer, &metadata)?;

    let data = Folder::import(importer, &metadata)?;
    if metadata.is("scoring") {
        scoring::add_subtasks(importer, &metadata, &data);
    }
    jury::add_output_validator(importer, &metadata, &data)?;
    jury::add_input_validators(importer, &data)?;
    solutions::add(importer, &data)?;
    add_included_files(importer)?;
    for name in importer.files.children("attachments") {
        importer.copy(name, name)?;
    }
    for (folder, what) in [
        ("answer_validators", "validators of answers"),
        ("solution", "the editorial"),
        ("graders", "a program that adds up scores"),
        ("generators", "generators"),
        ("static_validator", "a static validator"),
    ] {
        if importer.files.below(folder).next().is_some() {
            importer.note(format!("{folder}/ is left out ({what})"));
        }
    }
    Ok(())
}

fn read_credit(importer: &mut Importer, yaml: &Value) {
    let first_name = || yaml["name"].as_object()?.values().find_map(yaml::text);
    let name = yaml::text(&yaml["name"]).or_else(|| yaml::text(&yaml["name"]["en"]));
    let name = name
        .or_else(first_name)
        .or_else(|| domjudge_setting(importer, "name"));
    importer.name = name.unwrap_or_default();
    let authors = [
        &yaml["author"],
        &yaml["credits"],
        &yaml["credits"]["authors"],
    ];
    importer.about.author = authors.into_iter().find_map(yaml::names);
    importer.about.source = yaml::names(&yaml["source"]);
    let addresses = [&yaml["source_url"], &yaml["source"]["url"]];
    importer.about.source_url = addresses.into_iter().find_map(yaml::text);
    importer.about.license = yaml::text(&yaml["license"]).filter(|it| it != "unknown");
}

fn domjudge_setting(importer: &Importer, key: &str) -> Option<String> {
    let text = importer.files.text(DOMJUDGE_SETTINGS).ok()?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let value = settings.rfind(|(name, _)| name.trim() == key)?.1.trim();
    let value = match value.chars().next()? {
        quote @ ('"' | '\'') => value.split(quote).nth(1)?,
        _ => value.split(';').next()?.trim(),
    };
    Some(value.to_owned()).filter(|value| !value.is_empty())
}

fn read_limits(importer: &mut Importer, metadata: &Metadata) -> Result<(), Diagnostic> {
    let limits = &metadata.yaml["limits"];
    let bad = |why: String| Diagnostic::usage(format!("a limit of the package is wrong: {why}"));
    let time = (yaml::text(&limits["time_limit"]))
        .or_else(|| domjudge_setting(importer, "timelimit"))
        .or_else(|| importer.files.text(".timelimit").ok());
    importer.time = time
        .map(|it| parse_time(it.trim()))
        .transpose()
        .map_err(bad)?;
    let multiplier = [
        &limits["time_multiplier"],
        &limits["time_multipliers"]["ac_to_time_limit"],
    ];
    let multiplier = multiplier.into_iter().find_map(yaml::number);
    importer.time_multiplier = multiplier.unwrap_or(if metadata.is_legacy { 5.0 } else { 2.0 });
    let size = |key, default| parse_size(yaml::text(&limits[key]).as_deref().unwrap_or(default));
    importer.memory = size("memory", DEFAULT_MEMORY).map_err(bad)?;
    let output = match metadata.is("interactive") {
        true => INTERACTIVE_OUTPUT,
        false => DEFAULT_OUTPUT,
    };
    importer.output = size("output", output).map_err(bad)?;
    if importer.files.has(DOMJUDGE_SETTINGS) {
        importer.format = "domjudge";
    }
    for key in ["special_compare", "special_run"] {
        if let Some(program) = domjudge_setting(importer, key) {
            importer.note(format!(
                "{key} names \"{program}\" on the DOMjudge server, which is not used"
            ));
        }
    }
    Ok(())
}

/// What is compiled with every solution: a grader, or headers that the solutions include.
fn add_included_files(importer: &mut Importer) -> Result<(), Diagnostic> {
    let files = importer.files;
    for folder in files.children("include") {
        let all = files.children(folder);
        let has_main = |name: &&str| {
            let is_entry = ["__main__.py", "main.py"].contains(&&*file_name(name));
            is_entry
                || files
                    .text(name)
                    .is_ok_and(|it| it.contains(" main(") || it.contains(" main ("))
        };
        let sources: Vec<_> = all.iter().copied().filter(|it| !is_header(it)).collect();
        match (sources.iter().copied().find(has_main), &sources[..]) {
            (Some(main), _) | (None, &[main]) => {
                let others: Vec<_> = all.iter().copied().filter(|it| *it != main).collect();
                importer.add_grader(main, &others, "solution")?;
            }
            (None, []) => {
                for header in all {
                    for solution in &importer.solutions {
                        let folder = match solution.path.rsplit_once('/') {
                            Some((folder, _)) if !importer.root.join(&solution.path).is_dir() => {
                                folder
                            }
                            _ => &solution.path,
                        };
                        importer.copy(header, &format!("{folder}/{}", file_name(header)))?;
                    }
                }
            }
            (None, _) => importer.note(format!(
                "{folder}/ is left out: none of its files is a grader's main one"
            )),
        }
    }
    Ok(())
}

fn add_statements(importer: &mut Importer, metadata: &Metadata) -> Result<(), Diagnostic> {
    let (files, mut originals) = (importer.files, Vec::new());
    let mut names = ["statement", "problem_statement"]
        .map(|it| files.children(it))
        .concat();
    names.extend(
        ["problem.pdf", "problem.html", "problem.txt"]
            .iter()
            .filter(|it| files.has(it)),
    );
    for name in names {
        importer.keep_original_statement(name)?;
        let file = file_name(name);
        let (stem, extension @ (".md" | ".tex")) = split_extension(&file) else {
            continue;
        };
        let code = match stem.split_once('.') {
            Some(("problem", code)) => Some(code),
            None if stem == "problem" => None,
            _ => continue,
        };
        let Ok(language) = code.map(cairn_statement::parse_language).transpose() else {
            importer.note(format!(
                "{name} is not converted: its name gives no language"
            ));
            continue;
        };
        originals.push(Original {
            language,
            title: code.and_then(|code| yaml::text(&metadata.yaml["name"][code])),
            text: files.text(name)?,
            is_tex: extension == ".tex",
            folder: name.split('/').next().unwrap_or_default().to_owned(),
        });
    }
    importer.add_statements(originals)
}
