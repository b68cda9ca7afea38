//! `--only`, `--quiet`, `--expect`, `--sanitize` and `--watch`, and the marks of the table.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::bench::{
    assert_verdict, column, command, echo, echo_problem, judge, one_test, reading, report,
};

#[test]
fn only_some_tests_are_run_and_no_more_is_claimed() {
    let dir = echo_problem("", [1, 2, 12]);
    dir.write("submissions/accepted/a.sh", "cat");
    dir.write("submissions/wrong_answer/b.sh", "read n; echo $((n % 10))");
    let names = column(
        &report(&dir, "--only cases-1* --only data/secret/cases-1.in"),
        "name",
    );
    assert_eq!(names, ["secret/cases-1", "secret/cases-12"]);
    judge(&dir, "--only cases-2")
        .exits(0)
        .says("on 1 of 3 tests")
        .never_says("as expected")
        .never_says("time limit");
    judge(&dir, "--only csaes-2")
        .exits(2)
        .says("did you mean `cases-2`?");
}

#[test]
fn quiet_gives_a_line_a_solution_and_expect_reads_the_folder() {
    let dir = echo_problem("", [1, 2]);
    dir.write("submissions/accepted/a.sh", "cat");
    dir.write("submissions/wrong_answer/b.sh", "echo 1");
    let run = judge(&dir, "--quiet");
    assert_eq!(run.exits(0).stdout.lines().count(), 2, "{run}");
    dir.write("old/wrong_answer/b.sh", "echo 1");
    dir.write("old/wrong_answer/c.sh", "cat");
    judge(&dir, "old/wrong_answer/b.sh").exits(1);
    judge(&dir, "old/wrong_answer/b.sh --expect")
        .exits(0)
        .says("as expected");
    judge(&dir, "old/wrong_answer/c.sh --expect")
        .exits(1)
        .says("unexpected");
    dir.write("d.sh", "cat");
    judge(&dir, "d.sh --expect")
        .exits(2)
        .says("says nothing of what to expect");
}

#[test]
fn a_sanitizers_finding_is_a_run_time_error() {
    let dir = one_test();
    let faults = [
        (
            "volatile int big = 2147483647; big += n;",
            "signed integer overflow",
        ),
        (
            "volatile char *p = malloc(4); p[3 + n] = 1;",
            "runtime error|heap-buffer-overflow",
        ),
    ];
    for (fault, findings) in faults {
        dir.write("a.c", reading(&format!("{fault} puts(\"1\");")));
        assert_verdict(&dir, "a.c --tests tests", "AC");
        let report = assert_verdict(&dir, "a.c --tests tests --sanitize", "RTE");
        let said = report["tests"][0]["stderr"].as_str().unwrap();
        assert!(findings.split('|').any(|it| said.contains(it)), "{said}");
    }
    dir.write("a.c", echo());
    dir.write("b.sh", "cat");
    judge(&dir, "a.c b.sh --tests tests --sanitize")
        .exits(0)
        .says("and so not b.sh");
}

#[test]
fn watching_judges_again_after_a_save() {
    let dir = echo_problem("", [1]);
    dir.write("a.sh", "echo 0");
    let mut watching = command(&dir, "a.sh --watch --quiet");
    let mut watching = watching
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines();
    let first = lines.next();
    dir.write("draft", "echo 1");
    std::fs::rename(dir.join("draft"), dir.join("a.sh")).unwrap();
    let second = lines.next();
    watching.kill().unwrap();
    watching.wait().unwrap();
    assert!(first.unwrap().unwrap().starts_with("a.sh: WA"));
    assert!(second.unwrap().unwrap().starts_with("a.sh: AC"));
}

#[test]
fn a_suite_that_was_partly_run_has_a_mark_of_its_own() {
    let dir = echo_problem("", []);
    for (name, text) in [("a/1", "500\n"), ("b/1", "1\n"), ("b/2", "1000\n")] {
        dir.write(format!("cases/{name}.in"), text);
        dir.write(format!("cases/{name}.ans"), text);
    }
    dir.write(
        "submissions/brute_force/a.c",
        reading(r#"if (n > 1) burn(5000); puts("1");"#),
    );
    judge(&dir, "--time-limit 100ms")
        .exits(0)
        .says("T ~")
        .says("~ passed those of its tests that were run");
}
