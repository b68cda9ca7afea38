//! The subtasks of a CMS task, from task.yaml or from gen/GEN.

use cairn_problem::{Diagnostic, FULL_SCORE, Scoring};
use regex::bytes::RegexBuilder;
use serde_json::Value;

use crate::import::importer::{ImportedSubtask, Importer};
use crate::import::yaml;

const GEN: &str = "gen/GEN";

/// The subtasks, whose tests are CMS's numbers, and the number of tests.
pub(super) fn groups(
    importer: &mut Importer,
    task: &Value,
    present: usize,
) -> Result<(Vec<ImportedSubtask>, usize), Diagnostic> {
    let (listed, listed_count) = match importer.files.has(GEN) {
        true => read_gen(&importer.files.text(GEN)?)?,
        false => (Vec::new(), present),
    };
    let count = yaml::number(&task["n_input"]).map_or(listed_count, |it| it as usize);
    if count > present {
        return Ok((Vec::new(), count));
    }
    let (kind, parameters) = (
        yaml::text(&task["score_type"])
            .unwrap_or_default()
            .to_lowercase(),
        &task["score_type_parameters"],
    );
    if !["", "min", "groupmin", "sum", "groupsum"].contains(&&*kind) {
        importer.note(format!(
            "Cairn lacks the score_type {}, so the worst test decides each subtask",
            task["score_type"]
        ));
    }
    let whole = |points| {
        vec![ImportedSubtask {
            name: "all".to_owned(),
            points,
            scoring: Scoring::Sum,
            tests: (0..count).collect(),
            ..ImportedSubtask::default()
        }]
    };
    let mut groups = match (parameters.as_array(), yaml::number(parameters)) {
        (Some(parameters), _) => declared(parameters, count)?,
        (None, Some(each)) => whole(each * count as f64),
        _ if listed.is_empty() => whole(yaml::number(&task["total_value"]).unwrap_or(FULL_SCORE)),
        _ => return Ok((with_scoring(listed, &kind), count)),
    };
    if groups.len() == listed.len() {
        for (group, listed) in groups.iter_mut().zip(listed) {
            (group.name, group.validator_args) = (listed.name, listed.validator_args);
        }
    } else {
        groups = merge_single_tests(groups);
    }
    Ok((with_scoring(groups, &kind), count))
}

fn with_scoring(mut groups: Vec<ImportedSubtask>, kind: &str) -> Vec<ImportedSubtask> {
    if kind.ends_with("sum") {
        groups.iter_mut().for_each(|it| it.scoring = Scoring::Sum);
    }
    groups
}

fn group(number: usize, points: f64, tests: Vec<usize>) -> ImportedSubtask {
    ImportedSubtask {
        name: format!("subtask{number}"),
        points,
        tests,
        ..ImportedSubtask::default()
    }
}

/// Each entry picks its tests by their count, by a pattern of their names, or by a list of them.
fn declared(parameters: &[Value], count: usize) -> Result<Vec<ImportedSubtask>, Diagnostic> {
    let (mut groups, mut next) = (Vec::new(), 0);
    for (number, entry) in (1..).zip(parameters) {
        let bad = || {
            Diagnostic::usage(format!(
                "task.yaml: cannot read {entry} in score_type_parameters"
            ))
            .help(format!(
                "an entry is [points, tests], and picks some of the {count} tests"
            ))
        };
        let (points, picked) = match entry {
            Value::Object(_) => (&entry["max_score"], &entry["testcases"]),
            _ => (&entry[0], &entry[1]),
        };
        let tests: Vec<usize> = match picked {
            Value::String(pattern) => {
                let pattern = RegexBuilder::new(&format!("^(?:{pattern})"))
                    .unicode(false)
                    .build()
                    .map_err(|_| bad())?;
                (0..count)
                    .filter(|test| pattern.is_match(format!("{test:03}").as_bytes()))
                    .collect()
            }
            Value::Array(names) => names
                .iter()
                .filter_map(yaml::number)
                .map(|it| it as usize)
                .collect(),
            _ => {
                let (first, length) = (next, yaml::number(picked).ok_or_else(bad)?);
                next += (length as usize).min(count + 1);
                (first..next).collect()
            }
        };
        if tests.is_empty() || tests.iter().any(|&test| test >= count) {
            return Err(bad());
        }
        groups.push(group(number, yaml::number(points).ok_or_else(bad)?, tests));
    }
    Ok(groups)
}

/// A run of subtasks of one test and equal points is one subtask whose tests share the points.
fn merge_single_tests(groups: Vec<ImportedSubtask>) -> Vec<ImportedSubtask> {
    let runs =
        groups.chunk_by(|a, b| a.tests.len() == 1 && b.tests.len() == 1 && a.points == b.points);
    let merged = |(number, run): (usize, &[ImportedSubtask])| ImportedSubtask {
        scoring: if run.len() > 1 {
            Scoring::Sum
        } else {
            run[0].scoring
        },
        ..group(
            number,
            run[0].points * run.len() as f64,
            run.iter().flat_map(|it| it.tests.clone()).collect(),
        )
    };
    (1..).zip(runs).map(merged).collect()
}

/// The subtasks of gen/GEN, with the tests of those that they depend on, and the number of tests.
fn read_gen(text: &str) -> Result<(Vec<ImportedSubtask>, usize), Diagnostic> {
    let (mut groups, mut needs, mut count) = (Vec::<ImportedSubtask>::new(), Vec::new(), 0);
    for (number, line) in (1..).zip(text.lines()) {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let (word, value) = comment.split_once(':').unwrap_or_default();
        let (value, last) = (
            value.split('#').next().unwrap_or_default().trim(),
            groups.len().wrapping_sub(1),
        );
        match (word.trim(), groups.last_mut()) {
            (word, open) if word == "COPY" || !command.trim().is_empty() => {
                open.into_iter().for_each(|it| it.tests.push(count));
                count += 1;
            }
            ("ST", _) => {
                let bad = || {
                    Diagnostic::usage(format!(
                        "{GEN}, line {number}: {value:?} is not a number of points"
                    ))
                };
                let mut own = group(
                    groups.len() + 1,
                    yaml::number(&value.into()).ok_or_else(bad)?,
                    Vec::new(),
                );
                own.validator_args = Some(vec![(groups.len() + 1).to_string()]);
                groups.push(own);
            }
            ("STNAME", Some(open)) => open.name = value.to_owned(),
            ("STDEP", Some(_)) => needs.extend(value.split_whitespace().map(|name| (last, name))),
            _ => {}
        }
    }
    // A dependency may name a later subtask, so one round for each settles every chain.
    for _ in 0..needs.len().min(groups.len()) {
        for &(own, name) in &needs {
            let needed = groups
                .iter()
                .enumerate()
                .filter(|(at, it)| it.name == name || (name == "*" && *at < own));
            let tests: Vec<_> = needed.flat_map(|(_, it)| it.tests.clone()).collect();
            groups[own].tests.extend(tests);
            groups[own].tests.sort_unstable();
            groups[own].tests.dedup();
        }
    }
    groups.retain(|it| !it.tests.is_empty());
    Ok((groups, count))
}
