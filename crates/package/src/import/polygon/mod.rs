//! Reads a full Polygon package.

mod statement;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cairn_checker::{Comparison, Mode};
use cairn_problem::{Diagnostic, Expected, Memory, Protocol, Scoring, file_name, numbered};

use super::cases::{CopyOptions, PackageTest};
use super::importer::{ImportedSubtask, Importer, JuryCommand};
use crate::checker_table::checker_table;
use crate::names::is_header;
use crate::names::split_extension;
use crate::polygon_xml::{Asset, COMPLETE_GROUP, ProblemXml, TestGroup, Testset};

pub(super) const DESCRIPTOR: &str = "problem.xml";
/// Polygon states no output limit.
const OUTPUT_LIMIT: Memory = Memory::from_mib(256);

pub(super) fn read(importer: &mut Importer) -> Result<(), Diagnostic> {
    let parsed = quick_xml::de::from_str(&importer.files.text(DESCRIPTOR)?);
    let xml: ProblemXml = parsed.map_err(|it| Diagnostic::usage(format!("{DESCRIPTOR}: {it}")))?;
    if xml.judging.run_count.is_some_and(|runs| runs > 1) {
        return Err(Diagnostic::usage(
            "the problem runs a solution twice in Polygon's way, and Cairn knows only Kattis's",
        )
        .help("rewrite the interactor to write nextpass.in, and set `passes`"));
    }
    for (key, file) in [
        ("input", &xml.judging.input_file),
        ("output", &xml.judging.output_file),
    ] {
        if !["", "stdin", "stdout"].contains(&file.as_str()) && xml.assets.interactor.is_none() {
            importer
                .named_files
                .insert(key.to_owned(), file.clone().into());
        }
    }
    let names = &xml.names.name;
    let name = names
        .iter()
        .find(|it| it.language == "english")
        .or(names.first());
    importer.format = "polygon";
    importer.name = name.map_or(&xml.short_name, |name| &name.value).clone();

    let testsets = &xml.judging.testset;
    let testset = testsets
        .iter()
        .find(|it| it.name == "tests")
        .or(testsets.first());
    let testset = testset.ok_or_else(|| Diagnostic::usage("problem.xml has no <testset>"))?;
    for other in testsets.iter().filter(|other| other.name != testset.name) {
        importer.note(format!("the testset \"{}\" is left out", other.name));
    }
    if testset.time_limit == 0 || testset.memory_limit == 0 {
        return Err(Diagnostic::usage(
            "problem.xml lacks <time-limit> or <memory-limit>",
        ));
    }
    importer.time = Some(Duration::from_millis(testset.time_limit));
    (importer.memory, importer.output) = (Memory::from_bytes(testset.memory_limit), OUTPUT_LIMIT);
    statement::add(importer, &xml)?;
    let examples = statement::examples(importer, name.map_or("english", |name| &name.language));
    let cases = add_tests(
        importer,
        testset,
        xml.assets.interactor.is_some(),
        &examples,
    )?;
    add_subtasks(importer, testset, &cases);
    add_jury(importer, &xml, &testset.name)?;
    for solution in &xml.assets.solutions.solution {
        importer.add_solution(
            &solution.source.path,
            expectation(solution),
            Default::default(),
        )?;
    }
    for attachment in xml.files.attachments.iter().flat_map(|it| &it.file) {
        importer.copy(
            &attachment.path,
            &format!("attachments/{}", file_name(&attachment.path)),
        )?;
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d`.
fn test_path(pattern: &str, number: usize) -> Result<String, Diagnostic> {
    let filled = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = format!("0{width}").parse::<u8>().ok()?.into();
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.ok_or_else(|| Diagnostic::usage(format!("problem.xml has the path pattern {pattern:?}")))
}

/// Returns the case that each of the testset's tests became.
fn add_tests(
    importer: &mut Importer,
    testset: &Testset,
    is_interactive: bool,
    examples: &[[String; 2]],
) -> Result<Vec<usize>, Diagnostic> {
    let (tests, mut found) = (&testset.tests.test, Vec::new());
    let mut order: Vec<_> = (0..tests.len()).collect();
    order.sort_by_key(|&index| tests[index].sample != Some(true));
    for &index in &order {
        let input = test_path(&testset.input_path_pattern, index + 1)?;
        let answer = test_path(&testset.answer_path_pattern, index + 1)?;
        let needed = [&input, if is_interactive { &input } else { &answer }];
        if let Some(lacking) = needed.iter().find(|name| !importer.files.has(name)) {
            return Err(
                Diagnostic::usage(format!("the package lacks {}", lacking.escape_debug()))
                    .help("download a full package from Polygon, or run this one's doall.sh"),
            );
        }
        let is_sample = tests[index].sample == Some(true);
        let mut transcript = None;
        if is_sample && let Some([shown_input, shown_answer]) = examples.get(found.len()) {
            let is_own = importer
                .files
                .text(&input)
                .is_ok_and(|it| it.trim_end() == shown_input.trim_end());
            match (is_interactive, is_own) {
                (true, true) => {}
                (true, false) => {
                    transcript = Some(statement::transcript(shown_input, shown_answer))
                }
                (false, true) => importer
                    .shown_answers
                    .push((found.len(), shown_answer.clone())),
                (false, false) => {
                    let what = format!("what the package shows for sample {}", found.len() + 1);
                    importer.show_in_statements(&what, &format!("{shown_input}\n{shown_answer}"));
                }
            }
        }
        found.push(PackageTest {
            is_sample,
            group: tests[index].group.clone().unwrap_or_default(),
            stem: numbered(index, tests.len()),
            answer: importer.files.has(&answer).then_some(answer),
            input,
            transcript,
        });
    }
    let options = CopyOptions {
        merges_repeats: testset.groups.is_some(),
        converts_crlf: true,
    };
    let mut cases: Vec<_> = order
        .into_iter()
        .zip(importer.add_cases(&found, options)?)
        .collect();
    cases.sort_unstable();
    Ok(cases.into_iter().map(|(_, case)| case).collect())
}

fn add_subtasks(importer: &mut Importer, testset: &Testset, cases: &[usize]) {
    // Each group's cases, with their points.
    let mut members = BTreeMap::<&str, Vec<(usize, f64)>>::new();
    for (test, &case) in testset.tests.test.iter().zip(cases) {
        let group = members
            .entry(test.group.as_deref().unwrap_or(""))
            .or_default();
        group.push((case, test.points.unwrap_or(0.0)));
    }
    let declared = testset.groups.as_ref().map_or(&[][..], |it| &it.group);
    let undeclared = members
        .keys()
        .filter(|name| declared.iter().all(|it| it.name != **name));
    let groups = declared.iter().map(|group| (&*group.name, Some(group)));
    for (name, group) in groups.chain(undeclared.map(|name| (*name, None))) {
        let Some(own) = members.get(name) else {
            continue;
        };
        match group {
            Some(group) if group.points_policy == COMPLETE_GROUP => {
                let needed = with_dependencies(name, declared);
                let tests = needed.iter().filter_map(|name| members.get(name)).flatten();
                let sum = own.iter().map(|(_, points)| points).sum();
                importer.subtasks.push(ImportedSubtask {
                    name: name.to_owned(),
                    points: group.points.filter(|&points| points > 0.0).unwrap_or(sum),
                    scoring: Scoring::Min,
                    tests: tests.map(|(case, _)| *case).collect(),
                    ..ImportedSubtask::default()
                });
            }
            _ => {
                if with_dependencies(name, declared).len() > 1 {
                    importer.note(format!(
                        "group {name} scores each test, so its dependencies are left out"
                    ));
                }
                importer.subtasks.extend(by_points(name, own));
            }
        }
    }
    importer.subtasks.retain(|subtask| subtask.points > 0.0);
}

fn with_dependencies<'a>(name: &'a str, groups: &'a [TestGroup]) -> BTreeSet<&'a str> {
    let (mut needed, mut waiting) = (BTreeSet::new(), vec![name]);
    while let Some(name) = waiting.pop() {
        if needed.insert(name) {
            let own = groups.iter().filter(|group| group.name == name);
            let lists = own.flat_map(|group| &group.dependencies);
            waiting.extend(lists.flat_map(|it| &it.dependency).map(|it| &*it.group));
        }
    }
    needed
}

/// The tests of a subtask share its points equally, so each worth makes a subtask.
fn by_points(name: &str, tests: &[(usize, f64)]) -> Vec<ImportedSubtask> {
    let mut tests = tests.to_vec();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let subtask = |equal: &[(usize, f64)]| ImportedSubtask {
        name: name.to_owned(),
        points: equal[0].1 * equal.len() as f64,
        scoring: Scoring::Sum,
        tests: equal.iter().map(|(case, _)| *case).collect(),
        ..ImportedSubtask::default()
    };
    tests.chunk_by(|a, b| a.1 == b.1).map(subtask).collect()
}

/// The comparison that gives a standard checker's verdicts on the answers that it is meant for.
fn standard_comparison(checker: &Asset) -> Option<Comparison> {
    let name = checker.name.as_ref()?.strip_prefix("std::")?;
    let mut comparison = Comparison::default();
    match split_extension(name).0 {
        "wcmp" | "ncmp" | "hcmp" => {}
        "lcmp" => comparison.mode = Mode::Lines,
        "uncmp" => comparison.mode = Mode::Unordered,
        "yesno" | "nyesno" => comparison.ignore_case = true,
        name @ ("rcmp4" | "rcmp6" | "rcmp9") => {
            // These allow a little more than their tolerance, for rounding.
            let tolerance = format!("1.000001e-{}", &name[4..]).parse().ok();
            (comparison.absolute_tolerance, comparison.relative_tolerance) = (tolerance, tolerance);
        }
        _ => return None,
    }
    Some(comparison)
}

fn add_jury(importer: &mut Importer, xml: &ProblemXml, testset: &str) -> Result<(), Diagnostic> {
    let scale = if xml.judging.points_are_percent == Some(true) {
        "percent"
    } else {
        "points"
    };
    let command = |importer: &mut Importer, asset: &Asset| {
        let path = importer.copy_program(&asset.source.path, "jury")?;
        let mut command = JuryCommand::new(path, Vec::new(), Protocol::Testlib);
        command.points = Some(scale.to_owned());
        Ok::<_, Diagnostic>(command)
    };
    let (graders, resources): (Vec<_>, Vec<_>) = xml
        .files
        .resources
        .file
        .iter()
        .partition(|it| it.is_for_solutions());
    let (headers, graders): (Vec<_>, Vec<_>) = graders
        .iter()
        .map(|it| &*it.path)
        .partition(|it| is_header(it));
    for grader in graders {
        importer.add_grader(grader, &headers, "solution")?;
    }
    for resource in resources {
        match split_extension(&resource.path).1 {
            ".h" | ".hpp" | ".py" if importer.files.has(&resource.path) => {
                importer.copy_program(&resource.path, "jury")?;
            }
            ".cpp" | ".java" | ".pas" => {
                importer.note(format!("the resource {} is left out", resource.path))
            }
            _ => {}
        }
    }
    let assets = &xml.assets;
    if let Some(interactor) = &assets.interactor
        && !importer.restore(&interactor.source.path)?
    {
        importer.interactor = Some(command(importer, interactor)?);
    }
    if let Some(checker) = &assets.checker {
        // After an interaction only a program can read what the interactor wrote.
        match (standard_comparison(checker), &assets.interactor) {
            (Some(comparison), None) => importer.comparison = checker_table(&comparison),
            _ if importer.restore(&checker.source.path)? => {}
            _ => importer.checker = Some(command(importer, checker)?),
        }
    }
    for validator in &assets.validators.validator {
        let mut validator = command(importer, validator)?;
        validator.args = vec!["--testset".to_owned(), testset.to_owned()];
        importer.validators.push(validator);
    }
    let of_group = |group: &str| {
        ["--testset", testset, "--group", group]
            .map(str::to_owned)
            .to_vec()
    };
    for subtask in importer
        .subtasks
        .iter_mut()
        .filter(|it| !it.name.is_empty())
    {
        subtask.validator_args = Some(of_group(&subtask.name));
    }
    // The last group's constraints are usually the problem's.
    let of_groups = importer
        .subtasks
        .iter()
        .rev()
        .filter_map(|it| it.validator_args.clone());
    importer.other_validator_args = of_groups.chain([Vec::new()]).collect();
    Ok(())
}

fn expectation(solution: &Asset) -> Result<Expected, String> {
    if ["python.2", "python.pypy2"].contains(&&*solution.source.kind) {
        return Err("it is in Python 2".to_owned());
    }
    Ok(match solution.tag.as_deref().unwrap_or_default() {
        "main" | "accepted" => Expected::Accepted,
        "wrong-answer" | "presentation-error" => Expected::WrongAnswer,
        "time-limit-exceeded" => Expected::TimeLimitExceeded,
        "memory-limit-exceeded" => Expected::MemoryLimitExceeded,
        "time-limit-exceeded-or-accepted" => Expected::BruteForce,
        "rejected" | "time-limit-exceeded-or-memory-limit-exceeded" => Expected::Rejected,
        tag => return Err(format!("its tag is \"{tag}\"")),
    })
}
