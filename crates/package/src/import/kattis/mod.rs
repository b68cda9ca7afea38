//! Reads a Kattis package of any version, or a DOMjudge archive.

mod data;
mod jury;
mod scoring;
mod solutions;
mod yaml;

use cairn_problem::{Diagnostic, file_name, parse_size, parse_time};
use serde_json::Value;

use super::importer::Importer;
use crate::names::split_extension;
use data::Folder;

const DEFAULT_MEMORY: &str = "2048";
const DEFAULT_OUTPUT: &str = "8";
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

pub(super) fn read(importer: &mut Importer) -> Result<(), Diagnostic> {
    let yaml = yaml::load(importer.files, "problem.yaml")?;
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
    if let Some(kind) = ["multi-pass", "submit-answer"]
        .iter()
        .find(|it| metadata.is(it))
    {
        return Err(Diagnostic::usage(format!(
            "Cairn cannot judge a {kind} problem"
        )));
    }
    read_credit(importer, &metadata.yaml);
    read_limits(importer, &metadata)?;
    for (name, value) in metadata.yaml["constants"].as_object().into_iter().flatten() {
        if let Some(value) = yaml::text(value).or_else(|| yaml::text(&value["value"])) {
            let spellings = [name.clone(), format!("{name}.value")];
            let placeholders = spellings.map(|name| (format!("{{{{{name}}}}}"), value.clone()));
            importer.placeholders.extend(placeholders);
        }
    }

    let data = Folder::import(importer, &metadata)?;
    if metadata.is("scoring") {
        scoring::add_subtasks(importer, &metadata, &data);
    }
    jury::add_output_validator(importer, &metadata, &data)?;
    jury::add_input_validators(importer, &data)?;
    solutions::add(importer)?;
    for (folder, what) in [
        ("include", "files that are compiled with every solution"),
        ("graders", "a custom grader"),
        ("attachments", "attachments"),
        ("generators", "generators"),
        ("static_validator", "a static validator"),
    ] {
        if importer.files.below(folder).next().is_some() {
            importer.note(format!("{folder}/ is left out ({what})"));
        }
    }
    add_statement(importer)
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
    importer.output = size("output", DEFAULT_OUTPUT).map_err(bad)?;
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

fn add_statement(importer: &mut Importer) -> Result<(), Diagnostic> {
    let files = importer.files;
    let mut names = [
        files.children("statement"),
        files.children("problem_statement"),
    ]
    .concat();
    names.extend(
        ["problem.pdf", "problem.html", "problem.txt"]
            .iter()
            .filter(|it| files.has(it)),
    );
    for name in &names {
        importer.keep_original_statement(name)?;
    }
    names.retain(|name| {
        file_name(name).starts_with("problem.")
            && [".md", ".tex"].contains(&split_extension(name).1)
    });
    let is_english =
        |name: &str| name.contains(".en.") || file_name(name).matches('.').count() == 1;
    let Some(name) = names
        .into_iter()
        .min_by_key(|name| (!is_english(name), *name))
    else {
        importer.note_lack_of_statement();
        return Ok(());
    };
    let (text, folder) = (
        files.text(name)?,
        name.split('/').next().unwrap_or_default(),
    );
    if importer.name.is_empty() {
        let title = text
            .split_once("\\problemname{")
            .and_then(|(_, rest)| rest.split_once('}'));
        importer.name = title.map_or("", |(title, _)| title).to_owned();
    }
    match name.ends_with(".md") {
        true => importer.add_markdown_statement(&text, folder),
        false => importer.add_tex_statement(&text, folder),
    }
}
