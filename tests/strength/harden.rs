use super::{sum_with, weak_problem};
use crate::support::Folder;

/// With no time to search further, all that it adds comes from the audits, whose work is counted.
#[test]
fn hardening_leaves_no_gap_and_only_adds_cases() {
    let dir = weak_problem();
    dir.write("cases/mine.in", "1\n5\n");
    let toml = dir.read("problem.toml");
    let json = dir
        .cairn(&["harden", "--time=1ms", "--json"])
        .exits(0)
        .json();
    assert!(json["before"]["mutants"]["missed"].as_u64() > Some(2));
    assert_eq!(json["after"]["mutants"]["missed"], 0);
    let cases = dir.files("cases");
    assert_eq!(cases.len(), json["added"].as_array().unwrap().len() + 1);
    assert!(cases.len() <= 41 && cases.keys().any(|it| it.contains("catches-stretch-c-")));
    assert_eq!(
        [dir.read("cases/mine.in"), dir.read("problem.toml")],
        ["1\n5\n", &toml]
    );
    dir.cairn(&["audit"]).exits(0).says("no gap found");
    dir.cairn(&["gen", "--check"]).exits(0);
}

#[test]
fn a_wrong_solution_gets_a_test_and_one_that_is_right_stays_a_gap() {
    let dir = Folder::sum_problem("[[sample]]\ninput = \"1\\n1\\n\"\n");
    dir.edit("problem.toml", "n <= 10", "n <= 1");
    dir.write(
        "submissions/wrong_answer/sly.c",
        sum_with("if (value == 37) sum++;"),
    );
    dir.write("submissions/wrong_answer/right.c", sum_with(""));
    let run = dir.cairn(&["harden", "--time=10m", "--mutants=0"]);
    run.exits(1).says("still 1 wrong solution not caught");
    assert_eq!(dir.read("cases/catches-sly-c.in"), "1\n37\n");
}

#[test]
fn an_error_after_saving_names_the_saved_tests() {
    let dir = Folder::sum_problem(
        "[[sample]]\ninput = \"1\\n1\\n\"\n[checker]\nprogram = \"fragile.c\"\n",
    );
    let checker = r#"#include <assert.h>
        #include <stdio.h>
        int main(int count, char **paths) {
            int got, sum;
            assert(fscanf(fopen(paths[2], "r"), "%d", &got) == 1);
            return fscanf(fopen(paths[3], "r"), "%d", &sum) != 1 || got != sum;
        }"#;
    dir.write("fragile.c", checker);
    // The sample catches it, and its silence on any larger test breaks the checker.
    let wrong = sum_with("sum++; if (value != 1) return 0;");
    dir.write("submissions/wrong_answer/silent.c", wrong);
    let run = dir.cairn(&["harden", "--time=1ms", "--mutants=0"]);
    run.exits(3).says("were added first");
    let cases = dir.files("cases");
    assert!(!cases.is_empty());
    for name in cases.keys() {
        run.says(name);
    }
}
