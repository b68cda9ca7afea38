//! `cairn check`. The comparison itself is tested with the `checker` binary.

use crate::support::Folder;

fn files() -> Folder {
    Folder::with(&[("in", ""), ("out", "1 2.5\n"), ("ans", "1 2\n")])
}

#[test]
fn it_needs_no_problem_and_exits_as_each_protocol_asks() {
    let dir = files();
    dir.cairn(&["check", "ans", "ans"]).exits(0).says("ok ");
    dir.cairn(&["check", "out", "ans"])
        .exits(1)
        .says("+ 1 | 1 2.5");
    dir.cairn(&["check", "out", "gone"]).exits(3).says("FAIL");
    let kattis = ["check", "--protocol", "kattis", "in"];
    dir.cairn(&[&kattis[..], &["in", "."]].concat()).exits(42);
    dir.cairn(&[&kattis[..], &["ans", "."]].concat()).exits(43);
    let cms = dir.cairn(&["check", "--protocol", "cms", "in", "ans", "out"]);
    assert_eq!((cms.status, &*cms.stdout), (0, "0.0\n"));
    assert!(cms.stderr.starts_with("translate:wrong\n"));
}

#[test]
fn json_gives_the_place_and_the_error() {
    let dir = files();
    let wrong = dir
        .cairn(&["check", "--json", "out", "ans"])
        .exits(1)
        .json();
    assert_eq!(wrong["verdict"], "WA");
    assert_eq!((&wrong["line"], &wrong["column"]), (&1.into(), &3.into()));
    let close = dir.cairn(&["check", "--json", "--tolerance", "0.5", "out", "ans"]);
    assert_eq!(close.exits(0).json()["largest_error"]["relative"], 0.25);
    let broken = dir
        .cairn(&["check", "--json", "out", "gone"])
        .exits(3)
        .json();
    assert_eq!(broken["errors"].as_array().map(Vec::len), Some(1));
}

#[test]
fn inside_a_problem_it_says_that_the_checker_is_unused_and_can_use_it() {
    let dir = Folder::sum_problem("[checker]\ncompare = 'unordered-lines'\n");
    for (name, text) in [
        ("in", "1\n5\n"),
        ("ans", "1 2\n3 4\n"),
        ("out", "3  4\r\n\n1 2"),
        ("mixed", "1 4\n3 2\n"),
    ] {
        dir.write(name, text);
    }
    dir.cairn(&["check", "out", "ans"])
        .exits(1)
        .says("--problem uses it");
    dir.cairn(&["check", "--problem", "out", "ans"])
        .exits(0)
        .never_says("not used");
    dir.cairn(&["check", "--problem", "mixed", "ans"])
        .exits(1)
        .says("1 too few of \"1 2\"");
    dir.cairn(&["check", "--problem", "--tolerance", "1", "out", "ans"])
        .exits(2)
        .says("cannot be compared with a tolerance");
    dir.edit(
        "problem.toml",
        "compare = 'unordered-lines'",
        "program = 'check.sh'",
    );
    dir.write(
        "check.sh",
        "cmp -s $1 $2 || { echo 'not the input' >&2; exit 1; }",
    );
    dir.cairn(&["check", "--problem", "in", "in", "ans"])
        .exits(0);
    dir.cairn(&["check", "--problem", "in", "ans", "ans"])
        .exits(1)
        .says("wrong answer not the input");
    dir.cairn(&["check", "--problem", "out", "ans"])
        .exits(2)
        .says("INPUT OUTPUT ANSWER");
}
