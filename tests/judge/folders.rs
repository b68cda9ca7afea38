//! All of `submissions/`: each solution against its folder, and advice on the time limit.

use super::bench::{assert_verdict, c, column, echo, echo_problem, judge, reading};

const RIGHT: &str = "read n; echo $n";
const WRONG_ON_2: &str = "read n; echo $((n == 2 ? 0 : n))";
const CRASHES_ON_1: &str = "read n; [ $n != 1 ] && echo $n";

#[test]
fn each_folder_takes_what_it_promises_and_nothing_else() {
    let cases = [
        ("accepted", RIGHT, None),
        (
            "accepted",
            WRONG_ON_2,
            Some("gets WA on secret/cases-2, but should be accepted"),
        ),
        ("wrong_answer", WRONG_ON_2, None),
        (
            "wrong_answer",
            RIGHT,
            Some("passes every test, but should get WA"),
        ),
        (
            "wrong_answer",
            CRASHES_ON_1,
            Some("gets RTE on secret/cases-1, but should get WA"),
        ),
        ("run_time_error", CRASHES_ON_1, None),
        (
            "time_limit_exceeded",
            WRONG_ON_2,
            Some("but should get TLE"),
        ),
        (
            "memory_limit_exceeded",
            CRASHES_ON_1,
            Some("but should get MLE"),
        ),
        ("rejected", CRASHES_ON_1, None),
        ("rejected", RIGHT, Some("but should fail")),
        ("rejected", "if then", Some("does not compile")),
        ("brute_force", CRASHES_ON_1, None),
        (
            "brute_force",
            "read n; [ $n != 1 ] && echo 2",
            Some("gets WA on secret/cases-3, but should never be wrong"),
        ),
    ];
    for (folder, source, surprise) in cases {
        let dir = echo_problem("", 1..=3);
        dir.write(format!("submissions/{folder}/a.sh"), source);
        judge(&dir, "")
            .exits(surprise.is_some().into())
            .says(surprise.unwrap_or("1 solution as expected on 3 tests"));
    }
}

#[test]
fn a_solution_that_cannot_be_built_here_does_not_hide_the_others() {
    let dir = echo_problem("[languages.rust]\ntool = 'no-such-rustc'\n", [1]);
    dir.write("submissions/accepted/a.sh", RIGHT);
    dir.write("submissions/accepted/b.hs", "main = interact id");
    judge(&dir, "")
        .exits(0)
        .says("b.hs is not judged")
        .says("1 solution as expected");
    dir.write("submissions/accepted/c.rs", "fn main() {}");
    judge(&dir, "")
        .exits(3)
        .says("c.rs is not judged")
        .says("1 solution as expected");
}

#[test]
fn judging_stops_at_the_first_failure_whatever_the_number_of_jobs() {
    let dir = echo_problem("", 1..=9);
    dir.write("a.sh", WRONG_ON_2);
    for jobs in [1, 9] {
        let report = assert_verdict(&dir, &format!("a.sh --no-cache -j{jobs}"), "WA");
        assert_eq!(
            column(&report, "name"),
            ["secret/cases-1", "secret/cases-2"]
        );
    }
    assert_eq!(
        column(&assert_verdict(&dir, "a.sh --keep-going", "WA"), "name").len(),
        9
    );
}

#[test]
fn a_failure_is_shown_with_its_input_and_its_cause() {
    let dir = echo_problem("", [12345]);
    dir.write("wrong.sh", "echo 54321");
    dir.write(
        "crash.c",
        c(r#"fputs("last \033[2Jwords\n", stderr); *(volatile int *)0 = 1;"#),
    );
    judge(&dir, "wrong.sh")
        .exits(1)
        .says("expected \"12345\", got \"54321\"")
        .says("data/secret/cases-12345.in");
    judge(&dir, "crash.c")
        .exits(1)
        .says("SIGSEGV")
        .says("last \\x1b[2Jwords");
}

#[test]
fn the_time_limit_is_set_against_both_kinds_of_solution() {
    let dir = echo_problem("", [1]);
    let burning = |ms| reading(&format!(r#"burn({ms}); printf("%d\n", n);"#));
    let advice = |limit| {
        judge(&dir, &format!("--json --time-limit {limit}")).json()["time_limit_advice"].take()
    };
    dir.write("submissions/accepted/quick.c", echo());
    dir.write("submissions/accepted/slow.c", burning(105));
    dir.write("submissions/time_limit_exceeded/slower.c", burning(600));
    let tight = advice("200ms");
    assert_eq!(
        tight["slowest_accepted"]["path"],
        "submissions/accepted/slow.c"
    );
    assert_eq!(tight["suggested_ms"], 250);
    assert_eq!(advice("300ms")["fits"], true);
    judge(&dir, "--time-limit 2s")
        .exits(1)
        .says("is loose; 300 ms would leave a margin");
}
