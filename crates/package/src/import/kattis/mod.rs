//! Reads a Kattis package of any version, or a DOMjudge archive.

mod data;
mod jury;
mod scoring;
mod solutions;
mod yaml;

use cairn_problem::{Diagnostic, file_name, parse_size, parse_time};
use serde_json::Value;

use super::draft::Draft;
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

pub(super) fn read(draft: &mut Draft) -> Result<(), Diagnostic> {
    let yaml = yaml::load(draft.tree, "problem.yaml")?;
    draft.format = match yaml::text(&yaml["problem_format_version"]).as_deref() {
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
        is_legacy: draft.format == "kattis",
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
    read_credit(draft, &metadata.yaml);
    read_limits(draft, &metadata)?;
    for (name, value) in metadata.yaml["constants"].as_object().into_iter().flatten() {
        if let Some(value) = yaml::text(value).or_else(|| yaml::text(&value["value"])) {
            let spellings = [name.clone(), format!("{name}.value")];
            let placeholders = spellings.map(|name| (format!("{{{{{name}}}}}"), value.clone()));
            draft.placeholders.extend(placeholders);
        }
    }

    let data = Folder::import(draft, &metadata)?;
    if metadata.is("scoring") {
        scoring::add_subtasks(draft, &metadata, &data);
    }
    jury::add_output_validator(draft, &metadata, &data)?;
    jury::add_input_validators(draft, &data)?;
    solutions::add(draft)?;
    for (folder, what) in [
        ("include", "files that are compiled with every solution"),
        ("graders", "a custom grader"),
        ("attachments", "attachments"),
        ("generators", "generators"),
        ("static_validator", "a static validator"),
    ] {
        if draft.tree.below(folder).next().is_some() {
            draft.note(format!("{folder}/ is left out ({what})"));
        }
    }
    add_statement(draft)
}

fn read_credit(draft: &mut Draft, yaml: &Value) {
    let first_name = || yaml["name"].as_object()?.values().find_map(yaml::text);
    let name = yaml::text(&yaml["name"]).or_else(|| yaml::text(&yaml["name"]["en"]));
    let name = name
        .or_else(first_name)
        .or_else(|| domjudge_setting(draft, "name"));
    draft.name = name.unwrap_or_default();
    let authors = [
        &yaml["author"],
        &yaml["credits"],
        &yaml["credits"]["authors"],
    ];
    draft.about.author = authors.into_iter().find_map(yaml::names);
    draft.about.source = yaml::names(&yaml["source"]);
    let addresses = [&yaml["source_url"], &yaml["source"]["url"]];
    draft.about.source_url = addresses.into_iter().find_map(yaml::text);
    draft.about.license = yaml::text(&yaml["license"]).filter(|it| it != "unknown");
}

fn domjudge_setting(draft: &Draft, key: &str) -> Option<String> {
    let text = draft.tree.text(DOMJUDGE_SETTINGS).ok()?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let value = settings.rfind(|(name, _)| name.trim() == key)?.1.trim();
    let value = match value.chars().next()? {
        quote @ ('"' | '\'') => value.split(quote).nth(1)?,
        _ => value.split(';').next()?.trim(),
    };
    Some(value.to_owned()).filter(|value| !value.is_empty())
}

fn read_limits(draft: &mut Draft, metadata: &Metadata) -> Result<(), Diagnostic> {
    let limits = &metadata.yaml["limits"];
    let bad = |why: String| Diagnostic::usage(format!("a limit of the package is wrong: {why}"));
    let time = (yaml::text(&limits["time_limit"]))
        .or_else(|| domjudge_setting(draft, "timelimit"))
        .or_else(|| draft.tree.text(".timelimit").ok());
    draft.time = time
        .map(|it| parse_time(it.trim()))
        .transpose()
        .map_err(bad)?;
    let multiplier = [
        &limits["time_multiplier"],
        &limits["time_multipliers"]["ac_to_time_limit"],
    ];
    let multiplier = multiplier.into_iter().find_map(yaml::number);
    draft.time_multiplier = multiplier.unwrap_or(if metadata.is_legacy { 5.0 } else { 2.0 });
    let size = |key, default| parse_size(yaml::text(&limits[key]).as_deref().unwrap_or(default));
    draft.memory = size("memory", DEFAULT_MEMORY).map_err(bad)?;
    draft.output = size("output", DEFAULT_OUTPUT).map_err(bad)?;
    if draft.tree.has(DOMJUDGE_SETTINGS) {
        draft.format = "domjudge";
    }
    for key in ["special_compare", "special_run"] {
        if let Some(program) = domjudge_setting(draft, key) {
            draft.note(format!(
                "{key} names \"{program}\" on the DOMjudge server, which is not used"
            ));
        }
    }
    Ok(())
}

fn add_statement(draft: &mut Draft) -> Result<(), Diagnostic> {
    let tree = draft.tree;
    let mut files = [
        tree.children("statement"),
        tree.children("problem_statement"),
    ]
    .concat();
    files.extend(
        ["problem.pdf", "problem.html", "problem.txt"]
            .iter()
            .filter(|it| tree.has(it)),
    );
    for name in &files {
        draft.keep_original_statement(name)?;
    }
    files.retain(|name| {
        file_name(name).starts_with("problem.")
            && [".md", ".tex"].contains(&split_extension(name).1)
    });
    let is_english =
        |name: &str| name.contains(".en.") || file_name(name).matches('.').count() == 1;
    let Some(name) = files
        .into_iter()
        .min_by_key(|name| (!is_english(name), *name))
    else {
        draft.note_lack_of_statement();
        return Ok(());
    };
    let (text, folder) = (tree.text(name)?, name.split('/').next().unwrap_or_default());
    if draft.name.is_empty() {
        let title = text
            .split_once("\\problemname{")
            .and_then(|(_, rest)| rest.split_once('}'));
        draft.name = title.map_or("", |(title, _)| title).to_owned();
    }
    match name.ends_with(".md") {
        true => draft.add_markdown_statement(&text, folder),
        false => draft.add_tex_statement(&text, folder),
    }
}
