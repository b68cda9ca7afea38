//! Interactive problems: whose fault it is, whatever the timing.

use super::bench::{assert_verdict, c, column, echo_problem, judge, reading};
use crate::support::Folder;

const DOUBLER: &str = include_str!("../fixtures/judge/doubler.c");
const RIGHT: &str = r#"printf("%d\n", 2 * n); fflush(stdout); scanf("%d", &n);"#;

fn problem(protocol: &str, tests: u32) -> Folder {
    let argument = if protocol == "testlib" { "" } else { protocol };
    let table = format!(
        "[limits]\ntime = '300ms'\n[interactor]\nprogram = 'jury.c {argument}'\nprotocol = '{protocol}'\n"
    );
    let dir = echo_problem(&table, 1..=tests);
    dir.write("jury.c", DOUBLER);
    dir.write("right.c", reading(RIGHT));
    dir
}

#[test]
fn each_protocol_accepts_and_rejects() {
    for protocol in ["testlib", "kattis", "cms"] {
        let dir = problem(protocol, 1);
        dir.write("wrong.c", reading(r#"puts("5");"#));
        assert_verdict(&dir, "right.c", "AC");
        let wrong = assert_verdict(&dir, "wrong.c", "WA");
        assert_eq!(
            column(&wrong, "transcript"),
            ["<1\n>5\n<-1\n"],
            "{protocol}"
        );
        judge(&dir, "wrong.c")
            .exits(1)
            .says("not the double")
            .says(">5");
    }
}

#[test]
fn the_posix_back_end_carries_a_conversation() {
    for protocol in ["testlib", "kattis", "cms"] {
        let dir = problem(protocol, 2);
        dir.write(
            "wrong.c",
            reading(r#"puts("5"); fflush(stdout); while (getchar() != EOF) {} abort();"#),
        );
        assert_verdict(&dir, "right.c --isolation posix", "AC");
        let wrong = assert_verdict(&dir, "wrong.c --isolation posix", "WA");
        assert_eq!(
            column(&wrong, "transcript")[0],
            "<1\n>5\n<-1\n",
            "{protocol}"
        );
    }
}

#[test]
fn a_crash_after_a_rejection_is_a_wrong_answer_every_time() {
    let dir = problem("kattis", 40);
    let wrong = r#"puts("0"); fflush(stdout);"#;
    dir.write(
        "at_the_end.c",
        reading(&format!("{wrong} while (getchar() != EOF) {{}} abort();")),
    );
    dir.write(
        "at_the_reply.c",
        reading(&format!("{wrong} scanf(\"%d\", &n); assert(n >= 0);")),
    );
    dir.write("loops.c", reading(&format!("{wrong} burn(20000);")));
    for file in ["at_the_end.c", "at_the_reply.c", "loops.c"] {
        let report = assert_verdict(&dir, &format!("{file} --keep-going -j4"), "WA");
        assert_eq!(column(&report, "verdict"), ["WA"; 40], "{file}");
    }
}

#[test]
fn a_solution_that_fails_first_keeps_its_own_verdict() {
    let dir = problem("testlib", 1);
    let solutions = [
        (c("abort();"), "RTE"),
        (c("return 0;"), "WA"),
        (c("burn(20000);"), "TLE"),
        (reading(&format!("{RIGHT} return 1;")), "RTE"),
    ];
    for (source, verdict) in solutions {
        dir.write("a.c", source);
        assert_verdict(&dir, "a.c", verdict);
    }
}

#[test]
fn forgetting_to_flush_gets_a_hint() {
    let dir = problem("testlib", 1);
    dir.write("a.c", reading(&RIGHT.replace("fflush(stdout);", "")));
    judge(&dir, "a.c")
        .exits(1)
        .says("TLE")
        .says("does it flush");
}

#[test]
fn a_full_pipe_is_the_solutions_problem() {
    let dir = problem("testlib", 1);
    dir.write("jury.c", c(r#"for (int i = 0; i < 500000; i++) puts("12345678"); fflush(stdout); return getchar() == EOF;"#));
    dir.write("leaves.c", c("return 0;"));
    dir.write("sleeps.c", c("sleep(20);"));
    assert_verdict(&dir, "leaves.c", "WA");
    assert_verdict(&dir, "sleeps.c", "TLE");
}

#[test]
fn a_long_conversation_is_carried_whole_and_shown_by_its_ends() {
    let dir = problem("testlib", 1);
    let ask = r#"printf("%d\n", i); fflush(stdout); if (scanf("%d", &n) != 1 || n != i) return 1;"#;
    dir.write(
        "jury.c",
        c(&format!("for (int i = 0, n; i <= 4000; i++) {{ {ask} }}")),
    );
    dir.write(
        "a.c",
        c(r#"for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n % 4000);"#),
    );
    judge(&dir, "a.c --time-limit 5")
        .exits(1)
        .says("<0\n    >0\n")
        .says("<4000\n    >0\n")
        .never_says("<2000");
}

#[test]
fn a_crashed_interactor_is_a_judge_error() {
    let dir = problem("testlib", 1);
    dir.write("jury.c", c("abort();"));
    judge(&dir, "right.c")
        .exits(3)
        .says("the interactor jury.c was killed by SIGABRT");
}

#[test]
fn a_crashed_interactor_leaves_no_answer() {
    let dir = problem("testlib", 1);
    dir.remove("cases/1.ans");
    dir.edit("problem.toml", "[input]", "reference = 'right.c'\n[input]");
    dir.write("jury.c", c("abort();"));
    dir.cairn(&["gen"]).exits(3).says("SIGABRT");
    assert!(!dir.exists("data/secret/cases-1.ans"));
}

#[test]
fn a_testlib_checker_reads_the_interactors_log() {
    let dir = problem("testlib", 2);
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[checker]\nprogram = 'check.sh'\n",
    );
    dir.write("check.sh", "[ $(cat $2) = 2 ]");
    assert_eq!(
        column(&assert_verdict(&dir, "right.c", "WA"), "verdict"),
        ["AC", "WA"]
    );
}

#[test]
fn a_solution_sees_the_interactor_close_its_output() {
    let dir = problem("testlib", 1);
    dir.write(
        "jury.c",
        c(r#"puts("1 2"); fclose(stdout); return getchar() != '4';"#),
    );
    dir.write(
        "a.c",
        c(r#"int n = 0; while (getchar() != EOF) n++; printf("%d\n", n);"#),
    );
    assert_verdict(&dir, "a.c", "AC");
}

#[test]
fn a_solution_that_only_prints_meets_its_own_limit() {
    let dir = problem("testlib", 1);
    let answer = r#"for (int n, i = 0; i < 20000000 && scanf("%d", &n) == 1; i++) puts("0"), fflush(stdout);"#;
    dir.write("jury.c", c(answer));
    dir.write(
        "a.c",
        c(r#"for (int i = 0; i < 500000000; i++) puts("1");"#),
    );
    let verdict = &super::bench::report(&dir, "a.c")["verdict"];
    assert!(verdict == "OLE" || verdict == "TLE", "{verdict}");
}
