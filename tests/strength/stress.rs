use super::sum_with;
use crate::support::{Folder, SUM_C, checkout};

/// Ample for a search that ends by finding something, however busy the machine.
const AMPLE: &str = "--time=120s";

fn with_solution(extra: &str, source: &str) -> Folder {
    let dir = Folder::sum_problem(extra);
    dir.write("mine.c", source);
    dir
}

#[test]
fn a_wrong_answer_is_shrunk_shown_and_saved() {
    let dir = with_solution("", &sum_with("if (value >= 70 && n > 0) sum++;"));
    let run = dir.cairn(&["stress", "mine.c", AMPLE, "--seed=5", "--save", "--json"]);
    let json = run.exits(1).json();
    assert_eq!(json["found"], true);
    assert_eq!(json["input"], "2\n70 0\n");
    assert_eq!([&json["expected"], &json["got"]], ["70\n", "71\n"]);
    assert_eq!(dir.read("cases/stress-mine.in"), "2\n70 0\n");
    dir.cairn(&["judge", "mine.c"]).exits(1);
    let run = dir.cairn(&["stress", "mine.c", AMPLE, "--seed=5", "-j1"]);
    run.says("70 0").says("--seed 5");
}

#[test]
fn the_board_of_seventeen_piles_is_found() {
    let dir = Folder::new();
    let read = |path| std::fs::read(checkout().join(path)).unwrap();
    for file in ["problem.toml", "submissions/accepted/simulator.rs"] {
        dir.write(file, read(file));
    }
    dir.write(
        "mine.c",
        read("tests/fixtures/strength/gives_up_above_four.c"),
    );
    let run = dir.cairn(&["stress", "mine.c", AMPLE, "--seed=1", "--json"]);
    assert_eq!(
        run.exits(1).json()["input"],
        format!("17\n{}\n", ["5"; 17].join(" "))
    );
}

#[test]
fn a_right_solution_raises_no_alarm() {
    let dir = with_solution("", &sum_with(""));
    let run = dir.cairn(&["stress", "mine.c", AMPLE, "--where", "n = 1"]);
    run.exits(0)
        .says("passes on every valid input")
        .says("101 inputs");
    let json = dir
        .cairn(&["stress", "mine.c", "--time=1s", "--json"])
        .exits(0)
        .json();
    assert!(json["found"] == false && json["input"].is_null() && json["exhaustive"] == false);
}

#[test]
fn crashes_and_time_outs_are_found_and_shrunk() {
    let spin = "if (value > 8) for (volatile long i = 0; i < 9000000000; i++);";
    for (code, verdict) in [("if (value > 8) return 3;", "RTE"), (spin, "TLE")] {
        let dir = with_solution("[limits]\ntime = \"100ms\"\n", &sum_with(code));
        let json = dir
            .cairn(&["stress", "mine.c", AMPLE, "--json"])
            .exits(1)
            .json();
        assert_eq!([&json["verdict"], &json["input"]], [verdict, "1\n9\n"]);
    }
}

#[test]
fn the_slowest_search_finds_a_time_out_at_full_size() {
    let spin = "if (n == 9) for (volatile long i = 0; i < 9000000000; i++);";
    let dir = with_solution("[limits]\ntime = \"100ms\"\n", &sum_with(spin));
    let json = dir
        .cairn(&["stress", "mine.c", "--slowest", AMPLE, "--json"])
        .exits(1)
        .json();
    assert_eq!(json["verdict"], "TLE");
    assert!(json["input"].as_str().unwrap().starts_with("10\n"));
}

#[test]
fn a_brute_force_shows_up_a_wrong_reference_on_the_inputs_that_it_can_do() {
    let dir = Folder::sum_problem("");
    let reference = "submissions/accepted/sum.c";
    dir.write(reference, sum_with("if (value > 50) sum--;"));
    let stress = || dir.cairn(&["stress", reference, "--brute-force", AMPLE, "--json"]);
    stress().exits(2).says("submissions/brute_force/");
    dir.write(
        "submissions/brute_force/slow.c",
        sum_with("if (n > 2) return 1;"),
    );
    assert_eq!(stress().exits(1).json()["input"], "1\n51\n");
}

#[test]
fn a_reference_that_crashes_is_the_jurys_fault_unless_it_is_on_trial() {
    let dir = with_solution("", SUM_C);
    let reference = "submissions/accepted/sum.c";
    dir.write(reference, sum_with("if (value > 50) return 1;"));
    dir.cairn(&["stress", "mine.c", AMPLE])
        .exits(3)
        .says("the input:");
    let json = dir
        .cairn(&["stress", reference, AMPLE, "--json"])
        .exits(1)
        .json();
    assert_eq!(json["input"], "1\n51\n");
}

#[test]
fn inputs_must_pass_an_outside_validator_even_while_shrinking() {
    let dir = with_solution(
        "validator = \"odd.c\"\n",
        &sum_with("if (value >= 70) sum++;"),
    );
    dir.write("odd.c", sum_with("if (value % 2 == 0) return 1;"));
    let json = dir
        .cairn(&["stress", "mine.c", AMPLE, "--seed=1", "--json"])
        .exits(1)
        .json();
    let values = json["input"].as_str().unwrap().split_whitespace().skip(1);
    assert!(
        values
            .map(|it| it.parse::<u32>().unwrap())
            .all(|it| it % 2 == 1)
    );
    let run = dir.cairn(&[
        "stress",
        "mine.c",
        AMPLE,
        "--where=n = 1",
        "--where=a[i] = 4",
    ]);
    run.exits(2).says("the validator refused");
}

#[test]
fn a_checker_program_decides_what_is_wrong() {
    let checker = r#"#include <stdio.h>
        int main(int count, char **files) {
            int output, answer;
            fscanf(fopen(files[2], "r"), "%d", &output);
            fscanf(fopen(files[3], "r"), "%d", &answer);
            return output > answer + 1;
        }"#;
    let dir = with_solution("[checker]\nprogram = \"near.c\"\n", &sum_with("sum++;"));
    dir.write("near.c", checker);
    let json = dir
        .cairn(&["stress", "mine.c", AMPLE, "--json"])
        .exits(1)
        .json();
    assert_eq!(json["input"], "2\n0 0\n");
}

#[test]
fn an_interactive_failure_comes_with_its_dialogue() {
    let dir = Folder::copy_of("problems/nim-play");
    dir.write(
        "mine.c",
        "#include <stdio.h>\nint main(void) { puts(\"1 1\"); }",
    );
    dir.cairn(&["stress", "mine.c", AMPLE])
        .exits(1)
        .says("dialogue")
        .says(">1 1");
}

#[test]
fn what_cannot_be_searched_is_explained() {
    let dir = with_solution("", "int main(");
    dir.cairn(&["stress", "mine.c"])
        .exits(1)
        .says("does not compile");
    dir.cairn(&["stress", "absent.c"]).exits(2).says("absent.c");
    dir.cairn(&["stress", "mine.c", "--where", "n = 11"])
        .exits(2)
        .says("--where");
    dir.write(
        "problem.toml",
        "name = \"Sum\"\nreference = \"submissions/accepted/sum.c\"\n[input]\n",
    );
    dir.cairn(&["stress", "mine.c"])
        .exits(2)
        .says("`layout`")
        .says("cairn judge");
}
