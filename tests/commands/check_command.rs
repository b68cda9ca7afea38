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
