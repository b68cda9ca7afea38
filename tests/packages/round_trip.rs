//! Export and then import give the same tests and the same verdicts.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Folder, SUM_C, SUM_TOML, needs};

const TESTS: &str = r#"
[[sample]]
input = "1\n5\n"
[[suite]]
name = "single"
count = 2
where = ["n = 1"]
[[suite]]
name = "tiny"
where = ["n = 3", "a[i] <= 2"]
[[suite]]
name = "long"
count = 2
where = ["n = 10"]
"#;
const SUBTASKS: &str = r#"
[[subtask]]
name = "one"
points = 20
where = ["n = 1"]
[[subtask]]
name = "low"
points = 30
where = ["a[i] <= 5"]
scoring = "sum"
[[subtask]]
name = "all"
points = 50
"#;

fn problem(extra: &str) -> Folder {
    let dir = Folder::copy_of("tests/fixtures/packages");
    dir.write("problem.toml", format!("{SUM_TOML}{TESTS}{extra}"));
    dir.write("submissions/accepted/sum.c", SUM_C);
    dir.write(
        "submissions/accepted/parts/main.c",
        SUM_C
            .replace("+= value", "= add(sum, value)")
            .replace("<stdio.h>", "<stdio.h>\n#include \"add.h\""),
    );
    dir.write(
        "submissions/accepted/parts/add.h",
        "#define add(a, b) ((a) + (b))\n",
    );
    dir.write("submissions/wrong_answer/last.c", SUM_C.replace("+=", "="));
    dir
}

/// Whether each is a sample, its input and its answer.
fn tests(dir: &Folder, problem: &str) -> BTreeSet<(bool, Vec<u8>, Vec<u8>)> {
    let files = dir.files(format!("{problem}/data"));
    let test = |(name, input): (&String, &Vec<u8>)| {
        let answer = &files[&format!("{}.ans", name.strip_suffix(".in")?)];
        Some((name.starts_with("sample"), input.clone(), answer.clone()))
    };
    files.iter().filter_map(test).collect()
}

/// Each solution's verdict and score, by its name without folder and extension.
fn verdicts(dir: &Folder, problem: &str) -> BTreeMap<String, String> {
    let report = dir
        .cairn(&["-C", problem, "judge", "--json"])
        .exits(0)
        .json();
    let entry = |solution: &serde_json::Value| {
        let path = std::path::Path::new(solution["path"].as_str().unwrap());
        let result = format!("{} {}", solution["verdict"], solution["score"]);
        (path.file_stem().unwrap().display().to_string(), result)
    };
    report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(entry)
        .collect()
}

pub fn round_trip(dir: &Folder, formats: &[&str]) {
    let expected = verdicts(dir, ".");
    assert!(expected.len() >= 2);
    for format in formats {
        let (zip, back) = (
            format!("{}.zip", format.replace('-', "")),
            format!("back-{format}"),
        );
        dir.cairn(&["export", format, "-o", &zip]).exits(0);
        dir.cairn(&["import", &zip, "-o", &back]).exits(0);
        assert_eq!(verdicts(dir, &back), expected, "{format}");
        assert_eq!(tests(dir, &back), tests(dir, "."), "{format}");
    }
}

#[test]
fn with_subtasks_and_a_checker() {
    if needs("g++") {
        let dir = problem(&format!(
            "{SUBTASKS}[checker]\nprogram = \"checker.c cms\"\nprotocol = \"cms\"\n"
        ));
        round_trip(&dir, &["kattis", "kattis-2025", "polygon"]);
        assert!(
            dir.read("back-kattis/problem.toml")
                .contains("checker.c cms\"\nprotocol = \"cms\"")
        );
    }
}

#[test]
fn with_a_comparison_that_the_judge_lacks() {
    if needs("g++") {
        let dir = problem(&format!(
            "{SUBTASKS}[checker]\ncompare = \"unordered\"\ntolerance = 1e-9\n"
        ));
        round_trip(&dir, &["kattis"]);
        assert!(
            dir.read("back-kattis/problem.toml")
                .contains("compare = \"unordered\"\ntolerance")
        );
    }
}

#[test]
fn with_an_interactor() {
    if needs("g++") {
        let dir = problem("[interactor]\nprogram = \"interactor.c testlib\"\n");
        round_trip(&dir, &["domjudge", "polygon"]);
    }
}
