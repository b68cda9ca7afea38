//! What `cairn export` writes, refuses and reports.

use std::fs::File;
use std::io::Read;

use crate::support::{Folder, SUM_C, SUM_TOML, needs};
use zip::ZipArchive;

const SUITE: &str = "[[sample]]\ninput = \"1\\n5\\n\"\n[[suite]]\nname = \"any\"\ncount = 3\n";
const SUBTASKS: &str = r#"
[[suite]]
name = "single"
where = ["n = 1"]
[[subtask]]
name = "one"
points = 30
where = ["n = 1"]
[[subtask]]
name = "all"
points = 70
"#;

fn export(dir: &Folder, format: &str, path: &str) -> crate::support::Run {
    dir.cairn(&["export", format, "-o", path])
}

#[test]
fn a_hundred_and_one_tests_keep_their_order() {
    let dir = Folder::sum_problem(
        "[[suite]]\nname = \"z\"\ncount = 99\n[[suite]]\nname = \"a\"\ncount = 2\n",
    );
    let sources = (1..=99)
        .map(|it| format!("z-{it:02}"))
        .chain(["a-01".into(), "a-02".into()]);
    export(&dir, "kattis", "kattis").exits(0);
    export(&dir, "polygon", "polygon").exits(0);
    let inputs: Vec<_> = sources
        .map(|it| dir.read(format!("data/secret/{it}.in")).into_bytes())
        .collect();
    for (folder, answer) in [("kattis/data/secret", ".ans"), ("polygon/tests", ".a")] {
        let files = dir.files(folder).into_iter();
        let by_name = files
            .filter(|(name, _)| !name.ends_with(answer))
            .map(|(_, it)| it);
        assert_eq!(by_name.collect::<Vec<_>>(), inputs, "{folder}");
    }
    assert!(dir.read("polygon/problem.xml").contains("tests/%03d.a"));
}

#[test]
fn a_checker_is_shipped_whole_and_scripts_keep_their_mode() {
    let dir = Folder::copy_of("tests/fixtures/packages");
    dir.write(
        "problem.toml",
        format!("{SUM_TOML}{SUITE}[checker]\nprogram = \"checker.c testlib\"\n"),
    );
    dir.write("submissions/accepted/sum.c", SUM_C);
    export(&dir, "kattis", "sum.zip").exits(0);
    let mut zip = ZipArchive::new(File::open(dir.join("sum.zip")).unwrap()).unwrap();
    for (name, mode) in [("build", 0o755), ("checker.c", 0o644), ("report.h", 0o644)] {
        let mut entry = zip
            .by_name(&format!("output_validators/validator/{name}"))
            .unwrap();
        assert_eq!(entry.unix_mode().unwrap() & 0o777, mode, "{name}");
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        assert!(name == "build" || text == dir.read(name));
    }
}

#[test]
fn a_changed_limit_reaches_the_statement_the_validator_and_the_tests() {
    let dir = Folder::sum_problem(
        "[limits]\ntime = \"1s\"\n[[suite]]\nname = \"max\"\nshape = { n = \"greatest\" }\n",
    );
    export(&dir, "kattis-2025", "out").exits(0);
    dir.edit("problem.toml", "n <= 10\"", "n <= 37\"");
    dir.edit("problem.toml", "1s", "2.5s");
    export(&dir, "kattis-2025", "out").exits(0);
    assert!(dir.read("out/statement/problem.en.tex").contains("37"));
    assert!(
        dir.read("out/input_validators/layout/layout.cpp")
            .contains("n_ <= 37")
    );
    assert!(dir.read("out/data/secret/01-max-01.in").starts_with("37\n"));
    assert!(dir.read("out/problem.yaml").contains("time_limit: 2.5"));
}

#[test]
fn what_a_format_cannot_express_is_listed() {
    let dir = Folder::sum_problem(&format!("{SUITE}{SUBTASKS}[about]\nlicense = \"MIT\"\n"));
    dir.write("submissions/brute_force/slow.c", SUM_C);
    let losses = |format| {
        let run = dir.cairn(&["export", format, "-o", "out", "--json"]);
        run.exits(0).json()["losses"].to_string()
    };
    assert!(losses("kattis").contains("brute_force/slow.c"));
    assert!(losses("kattis-2025").contains("MIT"));
    assert!(losses("polygon").contains("[about]"));
    assert!(losses("domjudge").contains("subtasks"));
    assert!(dir.exists("out/submissions/accepted/slow.c"));
}

#[test]
fn promises_about_the_answer_are_listed_as_losses() {
    let dir = Folder::sum_problem(&format!("never_answer = '-1'\n{SUITE}{SUBTASKS}"));
    dir.edit(
        "problem.toml",
        "points = 30",
        "points = 30\nnever_answer = '-2'",
    );
    export(&dir, "kattis", "out")
        .exits(0)
        .says("`never_answer`: the validator cannot")
        .says("subtasks' limits on the answer");
}

#[test]
fn what_would_make_a_package_useless_is_refused() {
    let dir = Folder::sum_problem(&format!("{SUITE}{SUBTASKS}"));
    dir.edit("problem.toml", "points = 30", "points = 30.5");
    export(&dir, "kattis-2025", "out")
        .exits(2)
        .says("whole points");

    let dir = Folder::sum_problem(&format!("{SUITE}[checker]\nprogram = \"check.rs\"\n"));
    dir.write("check.rs", "fn main() {}\n");
    export(&dir, "kattis", "out")
        .exits(2)
        .says("check.rs")
        .says("to have Rust");
    assert!(!dir.exists("out"));
}

#[test]
fn the_judges_own_comparison_is_used_only_where_it_is_the_same() {
    let dir = Folder::sum_problem(&format!(
        "{SUITE}[checker]\ncompare = \"tokens\"\ntolerance = 1e-6\n"
    ));
    export(&dir, "kattis", "out").exits(0);
    assert!(
        dir.read("out/problem.yaml")
            .contains("case_sensitive float_tolerance 1e-6")
    );
    assert!(!dir.exists("out/output_validators"));
    dir.edit("problem.toml", "tokens", "lines");
    export(&dir, "kattis", "out").exits(0);
    assert!(dir.read("out/problem.yaml").contains("validation: custom"));
    assert!(dir.exists("out/output_validators/validator/compare.cpp"));
}

#[test]
fn cms_gets_each_subtask_as_a_run_of_tests() {
    if !needs("typst") {
        return;
    }
    let dir = Folder::sum_problem(&format!(
        "{SUBTASKS}[[suite]]\nname = \"long\"\nwhere = [\"n = 9\"]\n[checker]\ncompare = \"lines\"\n"
    ));
    export(&dir, "cms", "out").exits(0);
    let task: String = dir.read("out/task.yaml").split_whitespace().collect();
    assert!(
        task.contains("n_input:3") && task.contains("--30-1--70-2"),
        "{task}"
    );
    let inputs: Vec<_> = dir.files("out/input").into_values().collect();
    assert!(inputs[0] == inputs[1] && inputs[2].starts_with(b"9\n"));
    assert!(dir.exists("out/statement/statement.pdf") && !dir.exists("out/check"));
}

#[test]
fn a_zip_is_the_same_from_any_folder() {
    let zips = [(); 2].map(|()| {
        let dir = Folder::sum_problem(&format!("{SUITE}{SUBTASKS}"));
        for format in ["kattis", "kattis-2025", "domjudge", "polygon"] {
            export(&dir, format, &format!("out/{format}.zip")).exits(0);
        }
        dir.files("out")
    });
    assert!(zips[0].len() == 4 && zips[0] == zips[1]);
}

#[test]
fn only_an_untouched_export_is_replaced() {
    let dir = Folder::sum_problem(&format!("{SUITE}{SUBTASKS}"));
    let force = |path| dir.cairn(&["export", "kattis", "-o", path, "--force"]);
    dir.write("mine/problem.yaml", "name: Mine\n");
    dir.write("mine.zip", "not even a zip");
    for path in ["mine", "mine.zip", ".", "problem.toml"] {
        force(path).exits(2).says("Cairn did not write it");
    }
    assert_eq!(dir.read("mine/problem.yaml"), "name: Mine\n");
    force("cases/out").exits(2).says("cannot go into cases/");

    for path in ["out", "out.zip", "out", "out.zip"] {
        export(&dir, "kattis", path).exits(0);
    }
    dir.write("out/notes.txt", "keep me");
    export(&dir, "polygon", "out").exits(2).says("was changed");
    force("out")
        .exits(2)
        .says("notes.txt is no part of this export");
    assert_eq!(dir.read("out/notes.txt"), "keep me");
    dir.remove("out/notes.txt");
    dir.edit("out/problem.yaml", "Sum", "Edited");
    export(&dir, "kattis", "out").exits(2).says("was changed");
    force("out").exits(0);
    assert!(!dir.read("out/problem.yaml").contains("Edited"));
    export(&dir, "kattis", "submissions/../beside").exits(0);
}

#[test]
fn a_java_file_is_named_after_its_class() {
    let dir = Folder::sum_problem(SUITE);
    for name in ["accepted/first", "accepted/Main", "wrong_answer/Main"] {
        dir.write(format!("submissions/{name}.java"), "public class Main {}\n");
    }
    for (format, folder, expected) in [
        (
            "domjudge",
            "submissions",
            [
                "accepted/Main.java",
                "accepted/first/Main.java",
                "wrong_answer/Main.java",
            ],
        ),
        (
            "polygon",
            "solutions",
            ["Main.java", "Main/Main.java", "first/Main.java"],
        ),
    ] {
        export(&dir, format, format).exits(0);
        let mut files = dir.files(format!("{format}/{folder}"));
        files.retain(|name, _| name.ends_with(".java"));
        assert_eq!(Vec::from_iter(files.into_keys()), expected);
    }
}

#[test]
fn domjudge_finds_a_solution_that_is_a_folder() {
    let dir = Folder::sum_problem(SUITE);
    dir.write("submissions/accepted/two/main.c", SUM_C);
    dir.write("submissions/accepted/two/other.c", "int unused;\n");
    export(&dir, "domjudge", "out.zip").exits(0);
    let mut zip = ZipArchive::new(File::open(dir.join("out.zip")).unwrap()).unwrap();
    assert!(zip.by_name("submissions/accepted/two/").unwrap().is_dir());
}

#[test]
fn a_judge_without_scores_rejects_a_partial_one() {
    let checker = "[checker]\nprogram = 'half.c'\nprotocol = 'kattis'\n";
    let dir = Folder::sum_problem(&format!("{SUITE}{checker}"));
    let half = r#"#include <stdio.h>
int main(int argc, char **argv) {
    char path[4096];
    sprintf(path, "%sscore_multiplier.txt", argv[3]);
    if (getchar() == 'h') fputs("0.5", fopen(path, "w"));
    return 42;
}"#;
    dir.write("half.c", half);
    export(&dir, "domjudge", "out").exits(0);
    let script = "cd out/output_validators/validator && ./build && for said in full half; do \
        mkdir $said; echo $said | ./run half.c half.c $said/; echo $said $?; done";
    super::programs::shell(&dir, script).says("full 42\nhalf 43");
}

#[test]
fn an_accepted_solution_that_fails_is_a_warning() {
    let dir = Folder::sum_problem(SUITE);
    dir.write("submissions/accepted/mute.c", "int main(void) {}");
    export(&dir, "kattis", "out")
        .exits(0)
        .says("warning[failing-accepted]")
        .says("mute.c");
}

#[test]
fn an_emitted_checker_that_was_edited_comes_back_as_a_program() {
    let dir = Folder::sum_problem(&format!("{SUITE}[checker]\ncompare = \"lines\"\n"));
    export(&dir, "kattis-2025", "out").exits(0);
    let source = "out/output_validator/compare.cpp";
    dir.edit(source, "IGNORES_CASE = false", "IGNORES_CASE = true");
    dir.cairn(&["import", "out", "-o", "back"]).exits(0);
    assert!(dir.read("back/problem.toml").contains("program = "));
}

#[test]
fn a_contest_for_domjudge_has_its_list_of_problems() {
    let dir = Folder::with(&[("contest.toml", "problems = [\"problems/*\"]\n")]);
    for (folder, title) in [("one", "First: Sum"), ("two", "Second")] {
        let manifest = format!("{SUM_TOML}{SUITE}").replace("Sum", title);
        dir.write(format!("problems/{folder}/problem.toml"), manifest);
        dir.write(
            format!("problems/{folder}/submissions/accepted/sum.c"),
            SUM_C,
        );
    }
    for path in ["out", "out", "out.zip"] {
        dir.cairn(&["export", "domjudge", "--all", "-o", path])
            .exits(0);
    }
    let zip = ZipArchive::new(File::open(dir.join("out.zip")).unwrap()).unwrap();
    for name in [
        "firstsum.zip",
        "firstsum/problem.yaml",
        "problems.yaml",
        "second.zip",
    ] {
        assert!(
            dir.exists(format!("out/{name}")) && zip.index_for_name(name).is_some(),
            "{name}"
        );
    }
    assert!(
        dir.read("out/problems.yaml")
            .contains("id: second\n  label: B\n")
    );
}
