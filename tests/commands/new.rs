//! `cairn new`.

use crate::support::{Folder, needs};

fn works_in(language: &str) {
    let dir = Folder::new();
    dir.cairn(&["new", "my problem", "--language", language])
        .exits(0);
    dir.edit(
        "my problem/problem.toml",
        "[input]",
        "[auto]\ncount = 3\n\n[input]",
    );
    dir.edit("my problem/problem.toml", "count = 5", "count = 1");
    dir.cairn(&["-C", "my problem", "gen"])
        .exits(0)
        .never_says("warning");
    dir.cairn(&["-C", "my problem", "judge"])
        .exits(0)
        .says("starts_at_zero");
}

#[test]
fn the_new_problem_passes_verify() {
    let dir = Folder::new();
    dir.cairn(&["new", "two-sum", "-l", "c"]).exits(0);
    assert!(
        dir.read("two-sum/problem.toml")
            .contains("name = \"Two Sum\"")
    );
    assert!(dir.read("two-sum/.gitattributes").contains("data/** -text"));
    assert!(dir.read("two-sum/.gitignore").contains(".cairn"));
    dir.cairn(&["-C", "two-sum", "gen"])
        .exits(0)
        .never_says("warning");
    dir.cairn(&["-C", "two-sum", "verify"])
        .exits(0)
        .never_says("warning[");
}

#[test]
fn it_works_in_each_tested_language() {
    let tools = [
        ("rust", "rustc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("pypy", "pypy3"),
        ("java", "javac"),
        ("javascript", "node"),
        ("csharp", "mcs"),
        ("pascal", "fpc"),
    ];
    for (language, tool) in tools {
        if needs(tool) {
            works_in(language);
        }
    }
}

#[test]
fn each_kind_verifies_as_it_is_written() {
    let in_c = ["checker", "interactive", "subtasks", "grader", "contest"].map(|kind| (kind, "c"));
    let in_python = ["checker", "interactive"].map(|kind| (kind, "python"));
    let in_python = in_python.into_iter().filter(|_| needs("python3"));
    for (kind, language) in in_c.into_iter().chain(in_python) {
        let dir = Folder::new();
        dir.cairn(&["new", ".", "--kind", kind, "-l", language])
            .exits(0);
        if language == "python" && kind == "checker" {
            dir.edit("problem.toml", "[input]", "[auto]\ncount = 3\n[input]");
        }
        let all = if kind == "contest" { "--all" } else { "-j2" };
        dir.cairn(&["gen", all]).exits(0).never_says("warning");
        dir.cairn(&["verify", all]).exits(0).never_says("warning");
    }
}

#[test]
fn it_overwrites_nothing() {
    let dir = Folder::with(&[("taken/problem.toml", "mine"), (".gitignore", "*.o")]);
    dir.cairn(&["new", "taken"]).exits(2).says("not empty");
    dir.cairn(&["new", "taken/problem.toml"]).exits(2);
    assert_eq!(dir.files("taken").len(), 1);
    dir.remove("taken");
    dir.cairn(&["new", "."]).exits(0);
    assert!(dir.read(".gitignore").starts_with("*.o\n/.cairn/"));
}
