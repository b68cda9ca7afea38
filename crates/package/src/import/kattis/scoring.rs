//! Turns the groups of a Kattis scoring problem into subtasks.

use cairn_problem::{FULL_SCORE, Scoring};
use serde_json::Value;

use super::data::Folder;
use super::{Metadata, yaml};
use crate::import::importer::{ImportedSubtask, Importer};

pub(super) fn add_subtasks(importer: &mut Importer, metadata: &Metadata, data: &Folder) {
    // Packages that call themselves 2023-07-draft come with either set of keys.
    let has_legacy_keys = |folder: &&Folder| {
        let keys = ["accept_score", "grader_flags", "range"];
        keys.iter().any(|key| !folder.own[key].is_null())
    };
    if metadata.yaml["grading"]["objective"] == "min" {
        importer.note("the package wants the lowest score, and Cairn the highest");
    }
    let is_legacy = metadata.is_legacy || data.all_folders().iter().any(has_legacy_keys);
    importer.subtasks = match data.folders.iter().find(|it| !it.is_sample()) {
        _ if is_legacy => legacy(importer, data, metadata.is("score")),
        Some(secret) => modern(importer, data, secret),
        None => Vec::new(),
    };
    importer.subtasks.retain(|subtask| subtask.points > 0.0);
}

fn subtask(folder: &Folder, points: f64, scoring: Scoring, tests: Vec<usize>) -> ImportedSubtask {
    ImportedSubtask {
        name: folder.name(),
        points,
        scoring,
        tests,
        ..ImportedSubtask::default()
    }
}

/// The subtasks whose scores add up to the folder's.
fn legacy(importer: &mut Importer, folder: &Folder, has_own_scores: bool) -> Vec<ImportedSubtask> {
    let flags = yaml::words(&folder.settings["grader_flags"]);
    let mut known = flags
        .iter()
        .filter(|it| ["sum", "avg", "min", "max"].contains(&it.as_str()));
    let is_custom = folder.settings["grading"] == "custom";
    // Under a grader of the package's own, one test may get more than its share of a sum.
    let unstated = match is_custom && has_own_scores && folder.folders.is_empty() {
        true => "min",
        false => "sum",
    };
    let aggregation = known.next_back().map_or(unstated, String::as_str);
    let per_test = yaml::number(&folder.settings["accept_score"]).unwrap_or(1.0);
    let range = yaml::words(&folder.settings["range"]);
    let most = match &range[..] {
        [_, most, ..] if has_own_scores => yaml::number(&Value::from(&**most)),
        _ => None,
    };
    if is_custom || aggregation == "max" {
        importer.note(format!(
            "{} is scored in a way that Cairn lacks: check its subtask",
            folder.path
        ));
    }

    let mut parts = Vec::new();
    if !folder.tests.is_empty() {
        let tests: Vec<_> = folder.tests.iter().map(|test| test.case).collect();
        let can_score = !folder.is_sample();
        let is_added_up = matches!(aggregation, "sum" | "avg") && tests.len() > 1;
        if can_score && is_added_up && folder.settings["on_reject"] != "continue" {
            importer.note(format!(
                "{} stops at its first failure, but here its later tests still earn points",
                folder.path
            ));
        }
        if can_score && has_own_scores && folder.own["range"].is_null() {
            importer.note(format!(
                "{} states no range of its own: check its points",
                folder.path
            ));
        }
        let count = if aggregation == "sum" { tests.len() } else { 1 };
        let points = most.unwrap_or(per_test * count as f64);
        parts.push(subtask(folder, points, Scoring::Sum, tests));
    }
    let ignores_sample = flags.iter().any(|flag| flag == "ignore_sample");
    for inner in folder
        .folders
        .iter()
        .filter(|it| !(it.is_sample() && ignores_sample))
    {
        let mut own = legacy(importer, inner, has_own_scores);
        if aggregation == "avg" {
            own.iter_mut()
                .for_each(|it| it.points /= folder.folders.len() as f64);
        }
        parts.extend(own);
    }
    // A group that has set its own `min` passes it on, so one part alone changes nothing.
    let is_wrapper = folder.tests.is_empty() && parts.len() < 2;
    if aggregation != "min" || is_wrapper {
        return parts;
    }
    let points = parts
        .iter()
        .fold(f64::MAX, |least, it| it.points.min(least));
    let tests = parts.into_iter().flat_map(|part| part.tests).collect();
    vec![subtask(folder, points, Scoring::Min, tests)]
}

/// A key of 2025-09, or the same in the draft's `scoring` map.
fn setting<'a>(folder: &'a Folder, key: &str, draft_key: &str) -> &'a Value {
    match &folder.own[key] {
        Value::Null => &folder.own["scoring"][draft_key],
        value => value,
    }
}

fn modern(importer: &mut Importer, data: &Folder, secret: &Folder) -> Vec<ImportedSubtask> {
    let points = |folder| yaml::number(setting(folder, "max_score", "score"));
    let aggregation = |folder| yaml::text(setting(folder, "score_aggregation", "aggregation"));
    let scoring = |is_summed| match is_summed {
        true => Scoring::Sum,
        false => Scoring::Min,
    };
    let is_summed = aggregation(secret).is_none_or(|it| it == "sum");
    if !is_summed || secret.folders.iter().all(|group| points(group).is_none()) {
        if setting(secret, "max_score", "score") == "unbounded" {
            importer.note(format!(
                "scores are unbounded, and here they are out of {FULL_SCORE}"
            ));
        }

        let points = points(secret).unwrap_or(FULL_SCORE);
        return vec![subtask(
            secret,
            points,
            scoring(is_summed),
            secret.all_cases(),
        )];
    }
    let mut subtasks: Vec<ImportedSubtask> = Vec::new();
    for group in &secret.folders {
        let is_summed = aggregation(group).is_some_and(|it| it == "sum");
        let mut tests = group.all_cases();
        for required in yaml::words(setting(group, "require_pass", "require_pass")) {
            let path = format!("data/{required}");
            let earlier = secret
                .folders
                .iter()
                .zip(&subtasks)
                .find(|(it, _)| it.path == path);
            let samples = data.folders.iter().find(|it| it.path == path);
            match earlier {
                _ if is_summed => importer.note(format!(
                    "{} scores each test, so its require_pass is left out",
                    group.path
                )),
                Some((_, earlier)) => tests.extend(&earlier.tests),
                None if samples.is_none() => {
                    importer.note(format!(
                        "{} requires {required}, which is no earlier group",
                        group.path
                    ));
                }
                None => tests.extend(samples.into_iter().flat_map(Folder::all_cases)),
            }
        }
        tests.sort_unstable();
        tests.dedup();
        if points(group).is_none() {
            importer.note(format!(
                "{} has no greatest score, and earns nothing here",
                group.path
            ));
        }

        let points = points(group).unwrap_or(0.0);
        subtasks.push(subtask(group, points, scoring(is_summed), tests));
    }
    subtasks
}
