//! Checker programs in each protocol, partial scores and subtasks.

use serde_json::json;

use super::bench::{assert_verdict, column, echo, echo_problem, judge, reading, report};
use crate::support::{Folder, needs};

/// A problem with one test, 7, and the solutions `same.sh` and `other.sh`.
fn checked_by(name: &str, source: &str, protocol: &str) -> Folder {
    let dir = echo_problem(
        &format!("[checker]\nprogram = '{name}'\nprotocol = '{protocol}'\n"),
        [7],
    );
    dir.write("cases/7.ans", "70\n");
    dir.write(name, source);
    dir.write("same.sh", "echo 70");
    dir.write("other.sh", "echo 71");
    dir
}

#[test]
fn each_protocol_gets_its_files_in_its_own_order() {
    let checkers = [
        (
            "testlib",
            r#"[ "$(cat $1) $(cat $3)" = "7 70" ] || exit 3; cmp -s $2 $3 || { echo "wrong answer off by $(cat $2)" >&2; exit 1; }"#,
        ),
        (
            "kattis",
            r#"[ "$(cat $1) $(cat $2)" = "7 70" ] || exit 1; read got; [ $got = 70 ] && exit 42; echo "off by $got" > ${3}judgemessage.txt; exit 43"#,
        ),
        (
            "cms",
            r#"[ "$(cat $1) $(cat $2)" = "7 70" ] || exit 1; cmp -s $2 $3 && echo 1.0 || { echo 0.0; echo "off by $(cat $3)" >&2; }"#,
        ),
    ];
    for (protocol, source) in checkers {
        let dir = checked_by("check.sh", source, protocol);
        judge(&dir, "same.sh").exits(0);
        let wrong = assert_verdict(&dir, "other.sh", "WA");
        assert_eq!(column(&wrong, "message"), ["off by 71"], "{protocol}");
    }
}

#[test]
fn partial_scores() {
    let checkers = [
        ("testlib", "echo 'points 0.25 nearly' >&2; exit 7"),
        (
            "testlib",
            "echo 'partially correct (25) nearly' >&2; exit 25",
        ),
        ("kattis", "echo 0.25 > ${3}score_multiplier.txt; exit 42"),
        ("kattis", "echo 25 > ${3}score.txt; exit 42"),
        ("cms", "echo 0.25; echo translate:partial >&2"),
    ];
    for (protocol, source) in checkers {
        let dir = checked_by("check.sh", source, protocol);
        assert_eq!(
            assert_verdict(&dir, "same.sh", "AC")["score"],
            25.0,
            "{source}"
        );
        judge(&dir, "same.sh").exits(1).says("25 of 100 points");
    }
}

#[test]
fn a_checker_without_a_clear_verdict_is_a_judge_error() {
    let checkers = [
        ("testlib", "kill -SEGV $$", "SIGSEGV"),
        (
            "testlib",
            "echo 'FAIL bad answer file' >&2; exit 3",
            "bad answer file",
        ),
        ("testlib", "exit 42", "protocol = \"kattis\""),
        (
            "testlib",
            "echo 'points nan' >&2; exit 7",
            "where a score belongs",
        ),
        ("kattis", "exit 0", "only 42 and 43"),
        (
            "kattis",
            "echo 101 > ${3}score.txt; exit 42",
            "a test worth 100",
        ),
        ("cms", "echo 1.5", "1.5 times"),
        ("cms", "echo 0.0; exit 1", "exited with status 1"),
    ];
    for (protocol, source, reason) in checkers {
        let dir = checked_by("check.sh", source, protocol);
        judge(&dir, "other.sh")
            .exits(3)
            .says("JE")
            .says(reason)
            .never_says("WA");
    }
}

#[test]
fn an_uncaught_exception_is_not_a_wrong_answer() {
    if needs("python3") {
        judge(&checked_by("check.py", "int('x')", "testlib"), "same.sh")
            .exits(3)
            .says("ValueError");
    }
}

#[test]
fn a_checker_that_loops_is_stopped() {
    let dir = checked_by(
        "check.sh",
        "while [ $SECONDS -lt 120 ]; do :; done",
        "testlib",
    );
    judge(&dir, "same.sh --time-limit 200ms")
        .exits(3)
        .says("check.sh used more than 5 s of CPU time");
}

#[test]
fn a_checker_sees_the_constants_and_the_problems_headers() {
    let source = "#include <testlib.h>\n#include \"constants.h\"\n#include <stdlib.h>\n\
        int main(void) { return LIMIT == EXPECTED && atoi(getenv(\"LIMIT\")) == EXPECTED ? 0 : 1; }";
    let dir = checked_by("jury/check.c", source, "testlib");
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[constants]\nLIMIT = '10^3'\n",
    );
    judge(&dir, "other.sh")
        .exits(3)
        .says("put your testlib.h beside it");
    dir.write("testlib.h", "#define EXPECTED 1000\n");
    assert_verdict(&dir, "other.sh", "AC");
    dir.edit("problem.toml", "10^3", "10^4");
    assert_verdict(&dir, "other.sh", "WA");
}

const SUBTASKS: &str = "
[[subtask]]
name = 'low'
points = 20
tests = ['cases-[12]']
[[subtask]]
name = 'middle'
points = 50
tests = ['cases-[2345]']
[[subtask]]
name = 'high'
points = 30
tests = ['cases-[678]']
scoring = 'sum'
";

#[test]
fn a_failure_costs_only_its_own_subtasks() {
    let dir = echo_problem(SUBTASKS, 1..=8);
    dir.write(
        "a.c",
        reading(r#"printf("%d\n", n == 3 || n == 7 ? 0 : n);"#),
    );
    for jobs in [1, 8] {
        let report = assert_verdict(&dir, &format!("a.c --no-cache -j{jobs}"), "WA");
        assert_eq!(report["score"], 40.0);
        assert_eq!(
            report["subtasks"][2],
            json!({"name": "high", "score": 20.0, "points": 30.0})
        );
        assert_eq!(
            column(&report, "verdict"),
            ["AC", "AC", "WA", "AC", "WA", "AC"]
        );
    }
    assert_eq!(report(&dir, "a.c --keep-going")["score"], 40.0);
}

#[test]
fn a_declared_score_is_checked() {
    let declared = "[[submission]]\npath = 'submissions/partially_accepted/a.c'\nscore = 70\n";
    let dir = echo_problem(&format!("{SUBTASKS}{declared}"), 1..=8);
    dir.write("submissions/accepted/all.c", echo());
    dir.write(
        "submissions/partially_accepted/a.c",
        reading(r#"printf("%d\n", n < 6 ? n : 0);"#),
    );
    judge(&dir, "").exits(0);
    dir.edit("problem.toml", "score = 70", "score = [20, 60]");
    judge(&dir, "")
        .exits(1)
        .says("scores 70, but should score 20 to 60");
}

#[test]
fn points_are_found_after_log_lines_and_read_on_the_stated_scale() {
    let cases = [
        ("", "read 3 points\\npoints 0.5 half", 50.0),
        ("", "a log without its end; points 0.5", 50.0),
        ("", "log\\npartially correct (25) nearly", 25.0),
        ("", "points points_info=0.25 nearly", 25.0),
        ("points = 'share'", "points 1", 100.0),
        ("points = 'percent'", "points 1", 1.0),
        ("points = 'points'", "points 0.5", 0.5),
    ];
    for (key, said, score) in cases {
        let dir = checked_by(
            "check.sh",
            &format!("printf '{said}' >&2; exit 7"),
            "testlib",
        );
        dir.write("problem.toml", dir.read("problem.toml") + key);
        assert_eq!(
            assert_verdict(&dir, "same.sh", "AC")["score"],
            score,
            "{said}"
        );
    }
}

#[test]
fn a_jurys_header_is_found_at_the_contests_root() {
    let dir = Folder::with(&[
        ("contest.toml", "problems = ['p']\n"),
        ("shared.h", "#define STATUS 0\n"),
        (
            "p/problem.toml",
            "name = 'P'\n[input]\n[checker]\nprogram = 'check.c'\n",
        ),
        (
            "p/check.c",
            "#include \"shared.h\"\nint main(void) { return STATUS; }\n",
        ),
        ("p/cases/1.in", "1\n"),
        ("p/cases/1.ans", "1\n"),
        ("p/a.sh", "echo 2"),
    ]);
    assert_verdict(&dir, "-C p a.sh", "AC");
}
