//! The solutions of a Kattis package, and what is expected of them.

use cairn_problem::{Diagnostic, Expected, file_name};
use globset::GlobBuilder;
use serde_json::{Map, Value};

use super::data::Folder;
use super::yaml;
use crate::import::importer::{Expectation, Importer};
use crate::names::split_extension;

const DOMJUDGE_MARK: &str = "@EXPECTED_RESULTS@:";

pub(super) fn add(importer: &mut Importer, data: &Folder) -> Result<(), Diagnostic> {
    let files = importer.files;
    let rules = yaml::load(files, "submissions/submissions.yaml")?;
    for folder in files.children("submissions") {
        if files.has(folder)
            && !["", ".md", ".txt", ".yaml", ".json"].contains(&split_extension(folder).1)
        {
            importer.add_solution(
                folder,
                Err("it is in no verdict's folder".to_owned()),
                Expectation::default(),
            )?;
        }
        for name in files.children(folder) {
            if files.is_binary(name) {
                continue;
            }
            if files.has(name) && [".h", ".hpp"].contains(&split_extension(name).1) {
                importer.copy(name, name)?;
                continue;
            }
            if files.has(name) && ["", ".md", ".txt", ".yaml"].contains(&split_extension(name).1) {
                continue;
            }
            let rule = rule(&rules, &name["submissions/".len()..]);
            let sources = files.program_files(name);
            let text: String = sources
                .iter()
                .filter_map(|it| files.text(it).ok())
                .collect();
            let expected = expectation(&file_name(folder), &rule, &text);
            let (score, verdicts) = (score(&rule["score"]), verdicts(importer, data, &rule));
            importer.add_solution(name, expected, Expectation { score, verdicts })?;
        }
    }
    Ok(())
}

/// All that submissions.yaml says of a solution, under any pattern that matches it or its folder.
fn rule(rules: &Value, name: &str) -> Value {
    let folder = name.split('/').next().unwrap_or(name);
    let mut merged = Map::new();
    for (pattern, rule) in rules.as_object().into_iter().flatten() {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(true)
            .build();
        let matcher = glob.map(|glob| glob.compile_matcher());
        if matcher.is_ok_and(|matcher| matcher.is_match(name) || matcher.is_match(folder)) {
            merged.extend(rule.as_object().cloned().unwrap_or_default());
        }
    }
    Value::Object(merged)
}

/// What a rule says of the groups that became subtasks.
fn verdicts(importer: &Importer, data: &Folder, rule: &Value) -> Vec<(usize, Vec<String>)> {
    let of_group = |group: &Folder| {
        let own = &rule[group.path.strip_prefix("data/")?];
        let mut allowed = [&own["required"], &own["permitted"]]
            .into_iter()
            .map(yaml::words)
            .find(|it| !it.is_empty())?;
        allowed.retain(|it| ["AC", "WA", "TLE", "RTE"].contains(&it.as_str()));
        let number = importer
            .subtasks
            .iter()
            .position(|it| it.name == group.name())?;
        (!allowed.is_empty()).then_some((number, allowed))
    };
    data.all_folders()
        .into_iter()
        .filter_map(of_group)
        .collect()
}

fn score(value: &Value) -> Option<[f64; 2]> {
    match value.as_array().map(Vec::as_slice) {
        Some([least, most]) => Some([yaml::number(least)?, yaml::number(most)?]),
        _ => yaml::number(value).map(|exact| [exact; 2]),
    }
}

fn expectation(folder: &str, rule: &Value, text: &str) -> Result<Expected, String> {
    if rule["language"] == "python2" {
        return Err("it is in Python 2".to_owned());
    }
    let verdicts = |key| -> Vec<_> {
        let words = yaml::words(&rule[key]);
        words.iter().filter_map(|it| verdict(it)).collect()
    };
    // A rule may forbid the very verdict that its folder is named after.
    let permitted = verdicts("permitted");
    let is_overruled =
        verdict(folder).is_some_and(|own| !permitted.is_empty() && !permitted.contains(&own));
    if let Some(expected) = Expected::from_folder(folder).filter(|_| !is_overruled) {
        return Ok(expected);
    }
    let (permitted, required) = match text.split_once(DOMJUDGE_MARK) {
        Some((_, rest)) => {
            let listed = rest.lines().next().unwrap_or_default().split(',');
            let results: Vec<_> = listed.filter_map(verdict).collect();
            (results.clone(), results)
        }
        None => {
            let mut required = verdicts("required");
            required.extend(verdict(folder).filter(|_| !is_overruled));
            (permitted, required)
        }
    };
    match (&permitted[..], &required[..]) {
        (&[only], _) => Ok(only),
        (_, &[only]) if only != Expected::Accepted || permitted.is_empty() => Ok(only),
        (_, [_, ..]) if !required.contains(&Expected::Accepted) => Ok(Expected::Rejected),
        ([_, ..], _) if !permitted.contains(&Expected::WrongAnswer) => Ok(Expected::BruteForce),
        _ if score(&rule["score"]).is_some_and(|[least, _]| least > 0.0) => {
            Ok(Expected::PartiallyAccepted)
        }
        ([_, ..], _) => Err("it may be accepted or wrong, which no folder here says".to_owned()),
        _ => Err(format!(
            "the folder {folder} does not say what to expect of it"
        )),
    }
}

/// A verdict as Kattis or DOMjudge spells it.
fn verdict(word: &str) -> Option<Expected> {
    let word = word.split_whitespace().next()?.to_uppercase();
    Some(match &*word.replace('_', "-") {
        "AC" | "CORRECT" | "ACCEPTED" => Expected::Accepted,
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => Expected::WrongAnswer,
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Expected::TimeLimitExceeded,
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => Expected::RunTimeError,
        _ => return None,
    })
}
