//! `cairn run`.

use std::fs::File;

use super::bench::{c, echo_problem, housed, one_test, reading};
use crate::support::{Folder, Run};

fn run(dir: &Folder, words: &str) -> Run {
    let mut command = housed(dir.command(&["run"]), dir);
    if let Ok(input) = File::open(dir.join("stdin")) {
        command.stdin(input);
    }
    Run::of(command.args(words.split_whitespace()))
}

#[test]
fn all_that_is_printed_is_shown_and_checked_where_there_is_an_answer() {
    let dir = one_test();
    let chatty =
        r#"for (int i = 0; i < 20000; i++) fprintf(stderr, "step %d\n", i); printf("%d", n);"#;
    dir.write("a.c", reading(chatty));
    let right = run(&dir, "a.c tests/1.in");
    right
        .exits(0)
        .says("\nstep 9999\n")
        .says("a.c: AC on tests/1.in");
    assert_eq!(right.stdout, "1");

    dir.write("tests/1.ans", "\u{feff}2\r\n");
    run(&dir, "a.c tests/1.in")
        .exits(1)
        .says("expected \"2\", got \"1\"");

    dir.write("stdin", "7\n");
    run(&dir, "a.c")
        .exits(0)
        .says("not checked")
        .never_says("AC");
    let json = run(&dir, "a.c --json").json();
    assert!(json["verdict"].is_null());
    assert_eq!(json["stdout"], "7");
    dir.write("stdin", "");
    run(&dir, "a.c").exits(1).says("RTE").says("status 9");
}

#[test]
fn a_flood_is_cut_at_the_limit_and_a_compile_error_is_shown() {
    let dir = one_test();
    dir.write(
        "a.c",
        c(r#"for (int i = 0; i < 1 << 20; i++) puts("123");"#),
    );
    let flood = run(&dir, "a.c tests/1.in --output-limit 1MiB");
    assert_eq!(flood.stdout.len(), (1 << 20) + 1);
    flood.exits(1).says("OLE");
    dir.write("a.c", "oops");
    run(&dir, "a.c tests/1.in")
        .exits(1)
        .says("does not compile");
}

#[test]
fn in_a_problem_a_test_goes_by_name_and_a_file_gets_the_references_answer() {
    let dir = echo_problem(
        "layout = 'n'\nconstraints = '1 <= n <= 5'\n[auto]\ncount = 0",
        1..=2,
    );
    dir.edit("problem.toml", "[input]", "reference = 'right.sh'\n[input]");
    dir.write("right.sh", "cat");
    dir.write("two.sh", "echo 2");
    run(&dir, "two.sh cases-2")
        .exits(0)
        .says("AC on secret/cases-2");
    run(&dir, "two.sh data/secret/cases-1.in")
        .exits(1)
        .says("WA on secret/cases-1");
    run(&dir, "two.sh cases").exits(2).says("matches 2 tests");
    dir.write("mine.txt", "3\r\n");
    run(&dir, "two.sh mine.txt").exits(1).says("expected \"3\"");
    dir.write("mine.txt", "6\n");
    run(&dir, "two.sh mine.txt")
        .exits(0)
        .says("n <= 5")
        .says("not checked");
}

#[test]
fn a_dialogue_is_shown_whole() {
    let dir = echo_problem("hidden = []\n[interactor]\nprogram = 'talk.c'", [1]);
    let talk = r#"for (int i = 0, got; i < 5000; i++) {
        printf("%d\n", i); fflush(stdout); if (scanf("%d", &got) != 1 || got != -i) return 1; }"#;
    dir.write("talk.c", c(talk));
    let reply = r#"for (int i = 0, n; i < 5000 && scanf("%d", &n); i++) { printf("%d\n", -n); fflush(stdout); }
        fputs("done", stderr);"#;
    dir.write("a.c", c(reply));
    let talked = run(&dir, "a.c cases-1 --time-limit 10");
    talked.exits(0).says("done\na.c: AC");
    let expected: String = (0..5000).map(|i| format!("<{i}\n>{}\n", -i)).collect();
    assert!(talked.stdout == expected, "{talked}");
}
