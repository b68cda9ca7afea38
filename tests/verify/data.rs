//! Findings about the tests and the lock.

use super::{REFERENCE, SAMPLE, SUITE, finds, generated, problem};
use crate::support::Folder;

const GENERATOR_1: &str = "format = 1\ngenerator = 1\n[files]\n";

#[test]
fn a_missing_lock_is_reported_and_not_written() {
    let dir = problem("");
    finds(&dir, 1, &["no-lock"]);
    assert!(!dir.exists("problem.lock"));
}

#[test]
fn a_changed_input_is_drift_until_gen_is_run() {
    let dir = generated(problem(""));
    let lock = dir.read("problem.lock");
    dir.edit("problem.toml", "n = 9", "n = 8");
    finds(&dir, 1, &["lock-drift"]);
    dir.cairn(&["verify"])
        .exits(1)
        .says("secret/nine-01.in has changed");
    assert_eq!(dir.read("problem.lock"), lock);
    finds(&generated(dir), 0, &[]);
}

#[test]
fn a_changed_reference_is_drift_in_the_answers() {
    let dir = generated(problem(""));
    dir.edit(REFERENCE, "n + 1);", "n + 2);");
    dir.cairn(&["verify"])
        .exits(1)
        .says("error[lock-drift]")
        .says("sample/01.ans has changed");
}

#[test]
fn an_invalid_case_is_reported() {
    let dir = generated(problem(""));
    dir.write("cases/ten.in", "10\n");
    finds(&dir, 1, &["invalid-input"]);
}

#[test]
fn a_sample_that_disagrees_with_the_reference_is_reported() {
    let dir = generated(problem(""));
    dir.edit("problem.toml", SAMPLE, &format!("{SAMPLE}answer = \"5\"\n"));
    finds(&dir, 1, &["wrong-sample-answer"]);
}

#[test]
fn a_file_edited_in_data_is_reported_and_kept() {
    let dir = generated(problem(""));
    dir.write("data/secret/nine-01.ans", "11\n");
    finds(&dir, 1, &["edited-data"]);
    assert_eq!(dir.read("data/secret/nine-01.ans"), "11\n");
}

#[test]
fn samples_alone_are_not_enough() {
    let dir = problem("");
    dir.edit("problem.toml", SUITE, "");
    finds(&generated(dir), 1, &["no-secret-tests"]);
}

#[test]
fn a_problem_without_a_sample_gets_a_warning() {
    let dir = problem("");
    dir.edit("problem.toml", SAMPLE, "");
    finds(&generated(dir), 0, &["no-samples"]);
}

#[test]
fn two_suites_with_one_input_get_a_warning() {
    let dir = problem(&SUITE.replace("nine", "again"));
    finds(&generated(dir), 0, &["duplicate-input"]);
}

#[test]
fn a_suite_that_asks_for_more_inputs_than_exist_gets_a_warning() {
    let dir = problem("[[suite]]\nname = \"low\"\ncount = 5\nwhere = [\"n <= 2\"]\n");
    finds(&generated(dir), 0, &["too-few-inputs"]);
}

#[test]
fn derived_tests_that_a_validator_refuses_are_replaced_or_under_generator_1_missed() {
    let dir = problem(
        "validator = \"validator.c strict\"
",
    );
    dir.edit("problem.toml", "count = 0", "count = 20");
    dir.edit("problem.toml", "n <= 9", "n <= 1000");
    let dir = generated(dir);
    finds(&dir, 0, &[]);
    dir.remove("data");
    dir.write("problem.lock", GENERATOR_1);
    finds(&generated(dir), 0, &["dropped-edge-cases"]);
}

#[test]
fn a_stored_problem_with_a_doubtful_constraint_gets_a_warning() {
    let misread = problem("");
    misread.write("problem.lock", GENERATOR_1);
    misread.edit("problem.toml", "n <= 9", "n <= 9.000");
    finds(&generated(misread), 0, &["misread-constraint"]);
}

fn with_generator(expression: &str) -> Folder {
    let dir =
        problem("[[suite]]\nname = \"outside\"\ncount = 3\ngenerator = \"generator.c {seed}\"\n");
    dir.edit("problem.toml", "n <= 9", "n <= 10^18");
    let source = format!(
        "#include <stdio.h>\n#include <time.h>\n\
         int main(void) {{ struct timespec now; timespec_get(&now, TIME_UTC); printf(\"%ld\\n\", {expression}); }}\n"
    );
    dir.write("generator.c", source);
    dir
}

#[test]
fn a_generator_that_reads_the_clock_is_reported() {
    finds(
        &with_generator("now.tv_nsec + 10"),
        3,
        &["unrepeatable-generator"],
    );
}

#[test]
fn a_generator_that_ignores_its_seed_is_reported() {
    finds(&with_generator("5L"), 3, &["ignored-seed"]);
}

#[test]
fn a_subtask_without_tests_is_a_warning_in_gen_and_an_error_here() {
    let dir = problem("[[subtask]]\nname = 'easy'\npoints = 30\ntests = 'nien-*'\n");
    dir.cairn(&["gen"])
        .exits(0)
        .says("warning[empty-subtask]")
        .says("no test's name matches");
    finds(&dir, 1, &["empty-subtask"]);
    dir.edit("problem.toml", "tests = 'nien-*'", "where = 'n = 3'");
    dir.cairn(&["verify"]).exits(1).says("no tests but samples");
}

#[test]
fn one_answer_for_every_test_gets_a_warning() {
    let dir = problem("[[suite]]\nname = 'low'\nwhere = 'n < 9'\nexhaustive = true\n");
    dir.edit(super::REFERENCE, "n + 1);", "n > 0);");
    dir.cairn(&["gen"])
        .exits(0)
        .says("all 9 secret tests have the same answer");
    finds(&dir, 0, &["lopsided-answers"]);
    dir.edit(super::REFERENCE, "n > 0);", "n > 1);");
    finds(&generated(dir), 0, &[]);
}

#[test]
fn an_interactors_output_that_an_old_lock_leaves_unchecked_gets_a_warning() {
    let dir = problem("[interactor]\nprogram = 'talk.sh'\n");
    dir.write(
        "talk.sh",
        "read n < $1; echo $n; read got; [ \"$got\" = $((n + 1)) ]",
    );
    let dir = generated(dir);
    let files = dir
        .read("problem.lock")
        .split_once("[files]")
        .unwrap()
        .1
        .to_owned();
    dir.write(
        "problem.lock",
        format!("format = 1\ngenerator = 1\n[files]{files}"),
    );
    dir.edit("talk.sh", "read got;", "read got; echo $got > $2;");
    dir.cairn(&["verify", "--json"])
        .says("\"unchecked-interactor-output\"")
        .never_says("lock-drift");
    let name = "unchecked-interactor-output";
    super::allow(&dir, name);
    dir.cairn(&["verify"]).never_says(name);
}

#[test]
fn a_constraint_with_two_readings_gets_a_warning() {
    let dir = problem("");
    dir.edit("problem.toml", "layout = \"n\"", "layout = \"n a b c\"");
    let more = "n <= 9\", \"1 <= a, b, c <= 20\", \"n < a, b < c";
    dir.edit("problem.toml", "n <= 9", more);
    dir.edit("problem.toml", "3\\n", "3 4 4 5\\n");
    finds(&generated(dir), 0, &["ambiguous-constraint"]);
}

/// Without a lock `verify` chooses the derived tests itself. `code` runs before the answer is printed.
fn unchosen(code: &str) -> Folder {
    let dir = problem("");
    dir.edit("problem.toml", "count = 0", "count = 8");
    dir.edit("problem.toml", "n <= 9", "n <= 10^6");
    dir.edit(REFERENCE, "#include", "#include <time.h>\n#include");
    dir.edit(REFERENCE, "printf(", &format!("{code} printf("));
    dir
}

#[test]
fn a_reference_that_fails_on_a_candidate_gets_a_warning() {
    let dir = unchosen("if (n > 100 && n < 999000 && n % 23 == 5) return 9;");
    finds(&dir, 1, &["reference-fails", "no-lock"]);
}

#[test]
fn a_reference_that_is_too_slow_to_choose_by_gets_a_note() {
    let dir = unchosen("while (clock() < CLOCKS_PER_SEC / 20);");
    dir.cairn(&["gen"])
        .exits(0)
        .says("the clock ended")
        .never_says("warning");
    dir.cairn(&["gen"]).exits(0).never_says("the clock ended");
}
