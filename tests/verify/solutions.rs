//! Findings about the solutions and the time limit.

use super::{REFERENCE, finds, generated, problem};
use crate::support::Folder;

#[test]
fn a_wrong_solution_that_passes_is_sent_to_stress() {
    let dir = generated(problem(""));
    dir.write("submissions/wrong_answer/right.c", dir.read(REFERENCE));
    finds(&dir, 1, &["unexpected-verdict"]);
    dir.cairn(&["verify"])
        .says("passes every test")
        .says("cairn stress submissions/wrong_answer/right.c");
}

#[test]
fn an_accepted_solution_that_fails_is_shown_with_its_test() {
    let dir = generated(problem(""));
    dir.write(
        "submissions/accepted/digit.c",
        dir.read(REFERENCE).replace("n + 1);", "(n + 1) % 10);"),
    );
    dir.cairn(&["verify"])
        .exits(1)
        .says("error[unexpected-verdict]")
        .says("gets WA on secret/nine-01");
}

#[test]
fn a_solution_that_does_not_compile_matches_no_folder() {
    let dir = generated(problem(""));
    dir.write(
        "submissions/rejected/broken.c",
        "int main(void) { return nothing; }\n",
    );
    dir.cairn(&["verify"])
        .exits(1)
        .says("does not compile")
        .says("nothing");
}

#[test]
fn the_reference_is_judged_when_accepted_is_empty() {
    let dir = problem("");
    dir.remove(REFERENCE);
    dir.edit("problem.toml", REFERENCE, "successor.c");
    generated(dir).cairn(&["verify"]).exits(0).says("1 judged");
}

#[test]
fn a_problem_that_nothing_solves_gets_a_warning() {
    let dir = Folder::with(&[
        ("problem.toml", "name = \"Imported\"\n[input]\n"),
        ("cases/sample/1.in", "1\n"),
        ("cases/sample/1.ans", "2\n"),
        ("cases/nine.in", "9\n"),
        ("cases/nine.ans", "10\n"),
    ]);
    finds(&generated(dir), 0, &["no-accepted-solution"]);
}

#[test]
fn a_solution_in_an_unknown_language_gets_a_warning() {
    let dir = generated(problem(""));
    dir.write(
        "submissions/accepted/successor.hs",
        "main = readLn >>= print . succ\n",
    );
    finds(&dir, 0, &["unknown-language"]);
}

#[test]
fn a_missing_compiler_is_an_error_that_hides_no_other_solution() {
    let dir = generated(problem("[languages.go]\ntool = [\"no-such-compiler\"]\n"));
    dir.write("submissions/accepted/successor.go", "package main\n");
    dir.write("submissions/wrong_answer/right.c", dir.read(REFERENCE));
    finds(&dir, 3, &["missing-compiler", "unexpected-verdict"]);
}

/// Under a limit of one second, a solution in `folder` that uses `milliseconds` of CPU on one test.
/// It watches its own clock, so the load on the machine does not change that.
fn with_slow_solution(folder: &str, milliseconds: u32) -> Folder {
    let dir = problem("");
    let spin = format!(
        "while (n == 9 && clock() < CLOCKS_PER_SEC / 1000 * {milliseconds}) {{}}\n    printf"
    );
    let source = format!(
        "#include <time.h>\n{}",
        dir.read(REFERENCE).replace("printf", &spin)
    );
    dir.write(format!("submissions/{folder}/slow.c"), source);
    generated(dir)
}

#[test]
fn an_accepted_solution_near_the_limit_gets_a_warning() {
    let dir = with_slow_solution("accepted", 600);
    finds(&dir, 0, &["thin-margin"]);
    dir.cairn(&["verify"]).says("time = \"1500ms\"");
}

#[test]
fn a_slow_solution_near_the_limit_gets_a_warning() {
    finds(
        &with_slow_solution("time_limit_exceeded", 1150),
        0,
        &["barely-too-slow"],
    );
}

#[test]
fn solutions_that_side_against_the_reference_are_said_first_on_a_shrunk_input() {
    let dir = Folder::sum_problem("[[suite]]\nname = 'full'\nwhere = ['n = 10', 'a[i] >= 60']\n");
    let reference = "submissions/accepted/sum.c";
    let right = dir.read(reference);
    dir.edit(reference, "sum += value", "sum += value % 50");
    dir.write("submissions/accepted/one.c", &right);
    let dir = generated(dir);
    dir.cairn(&["verify"])
        .exits(1)
        .says("accepted/one.c prints")
        .says("either one side is wrong")
        .says("promise")
        .never_says("reference-outvoted");
    dir.write(
        "submissions/accepted/two.sh",
        "read n; read a; echo $((${a// /+}))",
    );
    finds(
        &dir,
        1,
        &[
            "no-samples",
            "reference-outvoted",
            "unexpected-verdict",
            "unexpected-verdict",
        ],
    );
    dir.write("mine.c", right + "\n");
    for words in [&["judge"][..], &["judge", "mine.c"]] {
        let run = dir.cairn(words);
        assert!(
            run.exits(1)
                .stdout
                .starts_with("warning[reference-outvoted]"),
            "{run}"
        );
    }
    let found = dir.cairn(&["judge", "--json"]).json()["disagreement"].take();
    assert_eq!(found["input"], "1\n50\n");
    assert_eq!(
        found["sides"][0],
        serde_json::json!({"solutions": [reference], "result": "0"})
    );
    assert_eq!(found["sides"][1]["solutions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_solution_in_a_language_without_a_grader_is_not_passed_over() {
    let dir = problem("[grader]\nc = 'grader.c'\n");
    dir.write("grader.c", "int unused;\n");
    dir.write(
        "submissions/accepted/successor.sh",
        "read n; echo $((n + 1))",
    );
    finds(&generated(dir), 2, &["no-grader"]);
}
