//! Reads a CMS task in the italy_yaml layout, once task-maker has written its tests.

mod programs;
mod scoring;

use cairn_problem::{Diagnostic, Memory, file_name, numbered, parse_size, parse_time};
use serde_json::Value;

use super::cases::{CopyOptions, PackageTest};
use super::importer::Importer;
use super::statement::Original;
use super::yaml;
use crate::languages;
use crate::names::split_extension;

pub(super) const DESCRIPTOR: &str = "task.yaml";
/// CMS's own limit is far higher than any answer.
const OUTPUT_LIMIT: Memory = Memory::from_mib(256);
const RUN_TASK_MAKER: &str =
    "run task-maker in the task's folder first, which writes input/ and output/";

pub(super) fn read(importer: &mut Importer) -> Result<(), Diagnostic> {
    let task = yaml::load(importer.files, DESCRIPTOR)?;
    let text = |keys: &[&str]| keys.iter().find_map(|key| yaml::text(&task[key]));
    let bad = |why: String| Diagnostic::usage(format!("a limit in {DESCRIPTOR} is wrong: {why}"));
    importer.format = "cms";
    importer.name = text(&["title", "nome", "name", "nome_breve"]).unwrap_or_default();
    importer.time = text(&["time_limit", "timeout"])
        .map(|it| parse_time(&it))
        .transpose()
        .map_err(bad)?;
    if let Some(memory) = text(&["memory_limit", "memlimit"]) {
        importer.memory = parse_size(&memory).map_err(bad)?;
    }
    importer.output = OUTPUT_LIMIT;
    importer.is_output_only =
        text(&["output_only"]).is_some_and(|it| it.eq_ignore_ascii_case("true"));
    programs::add_jury(importer, &task)?;
    if importer.interactor.is_none() && !importer.is_output_only {
        for (key, own, default) in [
            ("infile", "input", "input.txt"),
            ("outfile", "output", "output.txt"),
        ] {
            let name = task.get(key).map_or(Some(default.to_owned()), yaml::text);
            importer
                .named_files
                .extend(name.map(|name| (own.to_owned(), name.into())));
        }
    }
    add_statements(importer, &task)?;
    let examples = add_tests(importer, &task)?;
    programs::add_validator(importer)?;
    programs::add_solutions(importer)?;
    for name in importer.files.children("att") {
        if !examples.iter().any(|example| example == name) {
            importer.copy(name, &format!("attachments/{}", file_name(name)))?;
        }
    }
    if importer
        .files
        .children("gen")
        .iter()
        .any(|it| it.contains("generator"))
    {
        importer.note("the generators in gen/ are left out");
    }
    if ["output_only_testcases", "output_optional_testcases"]
        .iter()
        .any(|key| !task[key].is_null())
    {
        importer.note("some tests take outputs in CMS, and here all take the program");
    }
    Ok(())
}

/// The examples that contestants get: each input's name and its answer's.
fn examples(importer: &Importer) -> Vec<(String, String)> {
    let of_folder = |folder| -> Vec<_> {
        let pair = |name: &str| {
            let answer = format!("{folder}/{}", file_name(name).replace("input", "output"));
            (answer != name && importer.files.has(&answer)).then(|| (name.to_owned(), answer))
        };
        importer
            .files
            .children(folder)
            .into_iter()
            .filter_map(pair)
            .collect()
    };
    let found = ["att", "statement", "testo"]
        .into_iter()
        .map(of_folder)
        .find(|it| !it.is_empty());
    let mut found = found.unwrap_or_default();
    found.sort_by_key(|(name, _)| name.len());
    found
}

/// Returns the names of the files that became samples.
fn add_tests(importer: &mut Importer, task: &Value) -> Result<Vec<String>, Diagnostic> {
    let files = importer.files;
    let input = |number| format!("input/input{number}.txt");
    let present = (0..)
        .take_while(|&number| files.has(&input(number)))
        .count();
    let (groups, count) = scoring::groups(importer, task, present)?;
    if present < count.max(1) {
        return Err(
            Diagnostic::usage(format!("the package lacks {}", input(present))).help(RUN_TASK_MAKER),
        );
    }
    let examples = if importer.interactor.is_none() {
        examples(importer)
    } else {
        Vec::new()
    };
    let example = |(input, answer): &(String, String)| PackageTest {
        is_sample: true,
        group: String::new(),
        stem: String::new(),
        input: input.clone(),
        answer: Some(answer.clone()),
        transcript: None,
    };
    let mut tests: Vec<_> = examples.iter().map(example).collect();
    for number in 0..count {
        let answer = format!("output/output{number}.txt");
        if !files.has(&answer) && importer.interactor.is_none() {
            return Err(
                Diagnostic::usage(format!("the package lacks {answer}")).help(RUN_TASK_MAKER)
            );
        }
        let group = groups
            .iter()
            .filter(|it| it.tests.contains(&number))
            .min_by_key(|it| it.tests.len());
        // By custom, a first subtask that is worth nothing holds the examples.
        let is_sample = examples.is_empty()
            && groups.len() > 1
            && groups[0].points == 0.0
            && groups[0].tests.contains(&number);
        tests.push(PackageTest {
            is_sample: is_sample && tests.iter().all(|it| it.is_sample),
            group: group.map_or(String::new(), |it| it.name.clone()),
            stem: numbered(number, count),
            input: input(number),
            answer: files.has(&answer).then_some(answer),
            transcript: None,
        });
    }
    let options = CopyOptions {
        merges_repeats: true,
        converts_crlf: false,
    };
    let cases = importer.add_cases(&tests, options)?;
    for mut group in groups.into_iter().filter(|it| it.points > 0.0) {
        group
            .tests
            .iter_mut()
            .for_each(|test| *test = cases[examples.len() + *test]);
        importer.subtasks.push(group);
    }
    Ok(examples.into_iter().flat_map(<[String; 2]>::from).collect())
}

fn add_statements(importer: &mut Importer, task: &Value) -> Result<(), Diagnostic> {
    let (files, mut originals) = (importer.files, Vec::new());
    let primary = yaml::text(&task["primary_language"]).unwrap_or("it".to_owned());
    for folder in ["statement", "testo"] {
        for name in files.children(folder) {
            importer.keep_original_statement(name)?;
            let file = file_name(name);
            let (stem, extension) = split_extension(&file);
            let code = if stem == folder {
                Some(&*primary)
            } else {
                languages::code(stem)
            };
            if let (Some(code), ".md" | ".tex") = (code, extension) {
                originals.push(Original {
                    language: cairn_statement::parse_language(code).ok(),
                    title: None,
                    text: files.text(name)?,
                    is_tex: extension == ".tex",
                    folder: folder.to_owned(),
                });
            }
        }
    }
    importer.add_statements(originals)
}
