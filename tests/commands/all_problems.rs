//! contest.toml, `--all` and `--shard`.

use crate::support::{Folder, SUM_C, SUM_TOML};

fn contest(toml: &str, problems: &[&str]) -> Folder {
    let dir = Folder::with(&[("contest.toml", toml)]);
    for name in problems {
        let manifest = format!("{SUM_TOML}[[suite]]\nname = \"any\"\n");
        dir.write(format!("problems/{name}/problem.toml"), manifest);
        dir.write(format!("problems/{name}/submissions/accepted/sum.c"), SUM_C);
    }
    dir
}

fn listed(dir: &Folder, args: &[&str]) -> Vec<String> {
    let document = dir.cairn(&[&["gen", "--json"], args].concat()).json();
    let problems = document["problems"].as_array().unwrap().iter();
    let line = |problem: &serde_json::Value| {
        format!(
            "{} {} {}",
            problem["label"], problem["path"], problem["status"]
        )
        .replace('"', "")
    };
    problems.map(line).collect()
}

#[test]
fn a_broken_problem_does_not_hide_the_others() {
    let dir = contest("problems = [\"problems/*\", \"gone\"]", &["a", "b", "c"]);
    dir.edit("problems/b/problem.toml", "reference", "refrence");
    dir.write("problems/notes/ideas.md", "A folder that is no problem.");
    let run = dir.cairn(&["gen", "--all"]);
    run.exits(2)
        .says("problems/b/problem.toml:2:1")
        .says("did you mean `reference`?");
    let summary: Vec<_> = run.stdout.lines().rev().take(4).collect();
    assert!(
        summary[1].starts_with("C  problems/c  ok      1 test"),
        "{run}"
    );
    assert!(
        summary[2].starts_with("B  problems/b  broken  unknown key"),
        "{run}"
    );
    assert!(dir.exists("problems/c/data/secret/any-01.ans"));
    let expected = [
        "A problems/a 0",
        "B problems/b 2",
        "C problems/c 0",
        "D gone 2",
    ];
    assert_eq!(listed(&dir, &["--all", "-C", "problems/a"]), expected);
}

#[test]
fn shards_share_the_problems_out_and_keep_their_labels() {
    let toml = "name = \"Cup\"\nproblems = [\"problems/c\", \"problems/*\"]\nlabels = [\"X\", \"Y\", \"Z\"]";
    let dir = contest(toml, &["a", "b", "c"]);
    assert_eq!(
        listed(&dir, &["--all", "--shard", "1/2"]),
        ["X problems/c 0", "Z problems/b 0"]
    );
    assert_eq!(listed(&dir, &["--shard", "2/2"]), ["Y problems/a 0"]);
    dir.cairn(&["gen", "--shard", "4/4"])
        .exits(0)
        .says("no problems");
    dir.cairn(&["gen", "--shard", "3/2"])
        .exits(2)
        .says("K from 1 to N");
}

#[test]
fn a_bad_contest_is_explained() {
    let cases = [
        ("problem = []", "did you mean `problems`?"),
        ("problems = []", "the contest has no problems"),
        (
            "problems = [\"tasks/*\"]",
            "no folder that matches `tasks/*`",
        ),
        (
            "problems = [\"problems/*\"]\nlabels = [\"A\"]",
            "one label for each problem",
        ),
        (
            "problems = [\"problems/*\"]\nlabels = [\"A\", \"A\"]",
            "two problems are labelled A",
        ),
    ];
    for (toml, message) in cases {
        contest(toml, &["a", "b"])
            .cairn(&["gen", "--all"])
            .exits(2)
            .says(message);
    }
    Folder::sum_problem("")
        .cairn(&["gen", "--all"])
        .exits(2)
        .says("no contest.toml");
    contest("problems = [\"problems/*\"]", &["a"])
        .cairn(&["gen"])
        .exits(2)
        .says("--all");
}
