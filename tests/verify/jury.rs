//! Findings about checkers, interactors and outside validators.

use super::{INPUT, REFERENCE, SUITE, allow, finds, generated, problem};
use crate::support::Folder;

/// The answer is two numbers here, so that it can be cut short.
fn with_checker(fault: &str) -> Folder {
    let dir = problem(&format!("[checker]\nprogram = \"checker.c {fault}\"\n"));
    dir.edit(REFERENCE, "\"%d\\n\", n + 1", "\"%d %d\\n\", n, n + 1");
    generated(dir)
}

#[test]
fn a_sound_checker_has_no_findings() {
    finds(&with_checker("sound"), 0, &[]);
}

#[test]
fn a_checker_must_accept_the_jurys_answers() {
    finds(
        &with_checker("rejects-all"),
        1,
        &["checker-rejects-answer", "unexpected-verdict"],
    );
}

#[test]
fn a_checker_must_reject_empty_output_unless_that_is_allowed() {
    let dir = with_checker("accepts-empty");
    finds(&dir, 1, &["checker-accepts-empty"]);
    allow(&dir, "checker-accepts-empty");
    finds(&dir, 0, &[]);
}

#[test]
fn a_checker_must_reject_truncated_output() {
    finds(
        &with_checker("accepts-truncated"),
        1,
        &["checker-accepts-truncated"],
    );
}

#[test]
fn a_checker_must_reject_nan() {
    let dir = with_checker("accepts-nan");
    finds(&dir, 1, &["checker-accepts-junk"]);
    dir.cairn(&["verify"]).says("nan 4");
}

#[test]
fn a_checker_that_ignores_extra_output_gets_a_warning() {
    finds(
        &with_checker("accepts-extra"),
        0,
        &["checker-accepts-extra"],
    );
}

#[test]
fn a_checker_must_not_crash_on_junk() {
    finds(&with_checker("crashes-on-junk"), 3, &["checker-crashes"]);
}

#[test]
fn a_checker_that_crashes_on_a_solution_is_a_judge_error() {
    let dir = with_checker("crashes-on-12345");
    let source = "#include <stdio.h>\nint main(void) { puts(\"12345 0\"); }\n";
    dir.write("submissions/wrong_answer/odd.c", source);
    finds(&dir, 3, &["judge-error"]);
}

fn with_interactor(fault: &str) -> Folder {
    generated(problem(&format!(
        "[interactor]\nprogram = \"interactor.c {fault}\"\n"
    )))
}

#[test]
fn a_sound_interactor_has_no_findings() {
    finds(&with_interactor("sound"), 0, &[]);
}

#[test]
fn an_interactor_must_not_crash_when_the_solution_is_silent() {
    finds(&with_interactor("crashes"), 3, &["interactor-crashes"]);
}

#[test]
fn an_interactor_must_not_accept_silence() {
    finds(
        &with_interactor("accepts-silence"),
        1,
        &["interactor-accepts-junk"],
    );
}

/// The problem with the validator on top of its layout, and with the validator in its place.
fn with_validator(manner: &str) -> [Folder; 2] {
    let [on_top, in_place] =
        [(); 2].map(|()| problem(&format!("validator = \"validator.c {manner}\"\n")));
    in_place.edit("problem.toml", INPUT, "[input]\n");
    in_place.edit("problem.toml", SUITE, "");
    in_place.write("cases/nine.in", "9\n");
    [on_top, in_place].map(generated)
}

#[test]
fn a_strict_validator_has_no_findings() {
    for dir in with_validator("strict") {
        finds(&dir, 0, &[]);
    }
}

#[test]
fn a_validator_must_reject_something() {
    for dir in with_validator("idle") {
        finds(&dir, 1, &["validator-accepts-all"]);
    }
}

#[test]
fn a_lenient_validator_gets_a_warning() {
    for dir in with_validator("lenient") {
        finds(&dir, 0, &["lenient-validator"]);
        dir.cairn(&["verify"]).says("a leading zero");
    }
}

#[test]
fn a_validator_gets_the_arguments_of_each_subtask_that_a_test_is_in() {
    let subtask = "[[subtask]]\nname = 'low'\npoints = 100\nvalidator_args = '5'\n";
    let dir = problem(&format!("validator = 'at_most.sh 9'\n{subtask}"));
    dir.write("at_most.sh", "read n; [ $# = 1 ] && [ $n -le $1 ]");
    dir.cairn(&["gen"])
        .exits(1)
        .says("secret/nine-01 is invalid in subtask \"low\"");
    dir.edit(
        "problem.toml",
        "points = 100",
        "points = 100\ntests = 'sample/*'",
    );
    dir.cairn(&["gen"]).exits(0);
}

#[test]
fn each_constraint_that_a_validator_lets_through_is_named() {
    let manifest = "name = 'List'\nreference = 'copy.sh'\n[auto]\ncount = 0\n\
        [[sample]]\ninput = \"2\\n1 2\\n\"\n[[suite]]\nname = 'any'\nwhere = 'n = 3'\n\
        [input]\nlayout = \"n\\na[n]\"\nvalidator = 'valid.sh'\n\
        constraints = ['1 <= n <= 500', '1 <= a[i] <= 1000', 'distinct(a)', 'sum(a) <= 200000']\n";
    // One too many is let through, and neither repeats nor the sum are looked at.
    let validator = "read n; read -a a; [ $n -ge 1 -a $n -le 501 -a ${#a[@]} = $n ] || exit 1\n\
        for x in ${a[@]}; do [ $x -ge 1 -a $x -le 1000 ] || exit 1; done";
    let dir = generated(Folder::with(&[
        ("problem.toml", manifest),
        ("copy.sh", "cat"),
        ("valid.sh", validator),
    ]));
    let run = dir.cairn(&["verify"]);
    run.exits(0).says("warning[lenient-validator]");
    let named = run
        .stderr
        .lines()
        .filter_map(|it| it.trim().strip_prefix('`'));
    assert_eq!(
        Vec::from_iter(named),
        ["n <= 500`", "sum(a) <= 200000`", "distinct(a)`"],
        "{run}"
    );
}
