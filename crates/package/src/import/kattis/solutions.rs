//! The solutions of a Kattis package, and what is expected of them.

use cairn_problem::{Diagnostic, Expected, file_name};
use globset::GlobBuilder;
use serde_json::{Map, Value};

use super::yaml;
use crate::import::importer::Importer;
use crate::names::split_extension;

const DOMJUDGE_MARK: &str = "@EXPECTED_RESULTS@:";

pub(super) fn add(importer: &mut Importer) -> Result<(), Diagnostic> {
    let files = importer.files;
    let rules = yaml::load(files, "submissions/submissions.yaml")?;
    for folder in files.children("submissions") {
        for name in files.children(folder) {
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
            importer.add_solution(name, expected, score(&rule["score"]))?;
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

fn score(value: &Value) -> Option<[f64; 2]> {
    match value.as_array().map(Vec::as_slice) {
        Some([least, most]) => Some([yaml::number(least)?, yaml::number(most)?]),
        _ => yaml::number(value).map(|exact| [exact; 2]),
    }
}

fn expectation(folder: &str, rule: &Value, text: &str) -> Result<Expected, String> {
    let is_python_2 = |line: &str| line.starts_with("#!") && line.contains("python2");
    if text.lines().next().is_some_and(is_python_2) || rule["language"] == "python2" {
        return Err("it is in Python 2".to_owned());
    }
    if let Some(expected) = Expected::from_folder(folder) {
        return Ok(expected);
    }
    let (permitted, required) = match text.split_once(DOMJUDGE_MARK) {
        Some((_, rest)) => {
            let listed = rest.lines().next().unwrap_or_default().split(',');
            let results: Vec<_> = listed.filter_map(verdict).collect();
            (results.clone(), results)
        }
        None => {
            let verdicts = |key| -> Vec<_> {
                let words = yaml::words(&rule[key]);
                words.iter().filter_map(|it| verdict(it)).collect()
            };
            let mut required = verdicts("required");
            required.extend(verdict(folder));
            (verdicts("permitted"), required)
        }
    };
    match (&permitted[..], &required[..]) {
        ([Expected::Accepted], _) => Ok(Expected::Accepted),
        (_, &[only]) if only != Expected::Accepted || permitted.is_empty() => Ok(only),
        (_, [_, ..]) if !required.contains(&Expected::Accepted) => Ok(Expected::Rejected),
        ([_, ..], _) if !permitted.contains(&Expected::WrongAnswer) => Ok(Expected::BruteForce),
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
