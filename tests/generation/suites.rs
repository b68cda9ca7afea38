//! `cairn gen`: samples, cases, suites, subtasks and the lock.

use std::collections::{BTreeMap, HashSet};

use crate::support::Folder;
use cairn_problem::Digest;

fn suite(name: &str, rest: &str) -> String {
    format!("[[suite]]\nname = \"{name}\"\n{rest}\n")
}

/// The files of data/secret with a prefix and an extension, by name.
fn secret(dir: &Folder, prefix: &str, extension: &str) -> BTreeMap<String, String> {
    let files = dir.files("data/secret").into_iter();
    let wanted = files.filter(|(name, _)| name.starts_with(prefix) && name.ends_with(extension));
    wanted
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

fn numbers(input: &str) -> Vec<i64> {
    input
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect()
}

#[test]
fn it_writes_pairs_and_a_lock_of_their_hashes() {
    let sample = "[[sample]]\ninput = \"2\\n3 4\\n\"\nanswer = 7\n";
    let dir = Folder::sum_problem(&format!(
        "{sample}{}",
        suite("big", "count = 3\nwhere = [\"n = 10\"]")
    ));
    dir.cairn(&["gen"])
        .exits(0)
        .says("big     3  tests")
        .says("4 tests")
        .says("wrote data/ and problem.lock");
    assert_eq!(dir.read("data/sample/01.ans"), "7\n");
    for (name, input) in secret(&dir, "big-", ".in") {
        let values = numbers(&input);
        assert_eq!(values[0], 10);
        let answer = dir.read(format!("data/secret/{}", name.replace(".in", ".ans")));
        assert_eq!(numbers(&answer), [values[1..].iter().sum::<i64>()]);
    }
    let (files, lock) = (dir.files("data"), dir.read("problem.lock"));
    assert_eq!(files.len(), 8);
    for (name, bytes) in &files {
        assert!(
            lock.contains(&format!("\"{name}\" = \"{}\"", Digest::of(bytes))),
            "{lock}"
        );
    }
    assert_eq!(dir.read(".cairn/.gitignore"), "*\n");
    dir.cairn(&["gen"]).exits(0).says("nothing changed");
}

#[test]
fn the_number_of_jobs_changes_no_byte() {
    let crowded = suite("crowded", "count = 20\nwhere = [\"n = 1\", \"a[i] < 25\"]");
    let dir = Folder::sum_problem(&format!(
        "{crowded}{}",
        suite("odd", "count = 5\nanswer = \"*7\"")
    ));
    dir.edit("problem.toml", "count = 0", "count = 30");
    dir.cairn(&["gen", "-j", "1"]).exits(0);
    let first = dir.files("data");
    dir.remove("data");
    dir.cairn(&["gen", "-j", "7"])
        .exits(0)
        .says("wrote data/, which matches problem.lock");
    assert_eq!(dir.files("data"), first);
}

#[test]
fn a_suite_is_untouched_by_changes_to_others() {
    let kept = suite("kept", "count = 10");
    let dir = Folder::sum_problem(&kept);
    dir.cairn(&["gen"]).exits(0);
    let before = secret(&dir, "kept-", "");
    dir.edit(
        "problem.toml",
        &kept,
        &format!("{}{kept}", suite("many", "count = 101")),
    );
    dir.cairn(&["gen"])
        .exits(0)
        .says("101 new")
        .never_says("changed");
    assert_eq!(secret(&dir, "kept-", ""), before);
    let sorted: Vec<_> = secret(&dir, "many-", ".in").into_keys().collect();
    assert_eq!(
        sorted,
        (1..=101)
            .map(|n| format!("many-{n:03}.in"))
            .collect::<Vec<_>>()
    );

    dir.edit("problem.toml", "count = 10\n", "count = 5\n");
    dir.cairn(&["gen"])
        .exits(0)
        .says("secret/kept-06.in  removed");
    assert_eq!(
        secret(&dir, "kept-", ""),
        before.into_iter().take(10).collect()
    );
}

#[test]
fn it_says_which_inputs_and_answers_changed() {
    let dir = Folder::sum_problem(&format!(
        "[[sample]]\ninput = \"1\\n0\"\n{}",
        suite("one", "where = \"a[i] > 0\"")
    ));
    dir.cairn(&["gen"]).exits(0);
    let inputs = secret(&dir, "", ".in");
    dir.edit("submissions/accepted/sum.c", "sum += value", "sum -= value");
    dir.cairn(&["gen"])
        .exits(0)
        .says("secret/one-01.ans  answer changed")
        .never_says("sample/01");
    assert_eq!(secret(&dir, "", ".in"), inputs);
    dir.edit("problem.toml", "1\\n0", "2\\n0 0");
    let changes = &dir.cairn(&["gen", "--json"]).exits(0).json()["lock_changes"];
    assert_eq!(
        *changes,
        serde_json::json!([{ "file": "sample/01.in", "change": "changed" }])
    );
}

#[test]
fn check_compares_with_the_lock_and_with_data_and_changes_nothing() {
    let dir = Folder::sum_problem(&suite("any", "count = 2"));
    dir.cairn(&["gen", "--check"])
        .exits(1)
        .says("no problem.lock");
    assert!(!dir.exists("data") && !dir.exists("problem.lock"));
    dir.cairn(&["gen"]).exits(0);
    dir.cairn(&["gen", "--check"])
        .exits(0)
        .says("match problem.lock and data/");

    dir.write("data/secret/any-01.ans", "edited\n");
    dir.remove("data/secret/any-02.in");
    let run = dir.cairn(&["gen", "--check"]);
    run.exits(1)
        .says("any-01.ans  differs")
        .says("any-02.in   is missing");
    assert_eq!(dir.read("data/secret/any-01.ans"), "edited\n");

    dir.remove("data");
    dir.cairn(&["gen", "--check"]).exits(0);
    let lock = dir.read("problem.lock");
    dir.edit("problem.toml", "name = \"Sum\"", "name = \"Sum\"\nseed = 9");
    dir.cairn(&["gen", "--check"])
        .exits(1)
        .says("differ from problem.lock")
        .says("secret/any-01");
    assert!(!dir.exists("data") && dir.read("problem.lock") == lock);
}

#[test]
fn repeats_are_drawn_again_within_a_suite_and_reported_between_suites() {
    let narrow = "where = [\"n = 1\", \"a[i] < 8\"]";
    let dir = Folder::sum_problem(&suite("all", &format!("count = 8\n{narrow}")));
    dir.edit("problem.toml", "count = 0", "count = 60");
    dir.cairn(&["gen"]).exits(0).never_says("warning");
    assert_eq!(secret(&dir, "all-", ".in").len(), 8);
    let inputs = secret(&dir, "", ".in");
    assert!(inputs.len() > 20);
    assert_eq!(inputs.values().collect::<HashSet<_>>().len(), inputs.len());

    dir.write(
        "problem.toml",
        dir.read("problem.toml") + &suite("again", &format!("count = 9\n{narrow}")),
    );
    for _fresh_then_cached in 0..2 {
        let run = dir.cairn(&["gen"]);
        run.exits(0)
            .says("warning[duplicate-input]")
            .says("only 8 of its 9 tests");
    }
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[verify]\nallow = [\"duplicate-input\"]",
    );
    dir.cairn(&["gen"])
        .exits(0)
        .never_says("duplicate-input")
        .says("too-few-inputs");
}

#[test]
fn an_answer_glob_keeps_only_matching_draws() {
    let dir = Folder::sum_problem(&suite("round", "count = 6\nanswer = \"*0\""));
    dir.cairn(&["gen"]).exits(0);
    let answers = secret(&dir, "round-", ".ans");
    assert_eq!(answers.len(), 6);
    assert!(
        answers.values().all(|answer| answer.ends_with("0\n")),
        "{answers:?}"
    );

    dir.edit(
        "problem.toml",
        "\"*0\"",
        "\"-*\"\nwhere = [\"n = 1\", \"a[i] < 3\"]",
    );
    dir.cairn(&["gen"])
        .exits(2)
        .says("too few inputs have an answer that matches \"-*\"");
    assert_eq!(secret(&dir, "round-", ".ans"), answers);
}

#[test]
fn an_exhaustive_suite_has_every_input_or_is_refused() {
    let dir = Folder::sum_problem(&suite(
        "all",
        "exhaustive = true\nwhere = [\"n <= 2\", \"a[i] <= 2\"]",
    ));
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(
        secret(&dir, "all-", ".in")
            .into_values()
            .collect::<HashSet<_>>()
            .len(),
        3 + 9
    );
    dir.edit("problem.toml", "exhaustive", "answer = \"2\"\nexhaustive");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(secret(&dir, "all-", ".in").len(), 1 + 3);
    dir.edit("problem.toml", "n <= 2", "n <= 10");
    dir.cairn(&["gen"])
        .exits(2)
        .says("suite \"all\"")
        .says("10000");
}

#[test]
fn a_test_counts_for_every_subtask_that_it_meets() {
    let subtasks = "[[subtask]]\nname = \"pair\"\npoints = 30\nwhere = [\"n = 2\"]\n\
        [[subtask]]\nname = \"picked\"\npoints = 10\ntests = [\"auto-0*\"]\n\
        [[subtask]]\nname = \"full\"\npoints = 60\n";
    let dir = Folder::sum_problem(subtasks);
    dir.edit("problem.toml", "count = 0", "count = 20");
    let document = dir.cairn(&["gen", "--json"]).exits(0).json();
    let tests = document["tests"].as_array().unwrap();
    assert!(tests.iter().any(|test| test["suite"] == "pair-auto"));
    for test in tests {
        let name = test["name"].as_str().unwrap();
        let is_pair = numbers(&dir.read(format!("data/{name}.in")))[0] == 2;
        let memberships = [
            ("pair", is_pair),
            ("picked", name.starts_with("secret/auto-0")),
            ("full", true),
        ];
        let expected: Vec<_> = memberships
            .iter()
            .filter(|it| it.1)
            .map(|it| it.0)
            .collect();
        assert_eq!(test["subtasks"], serde_json::json!(expected), "{name}");
    }
}

#[test]
fn cases_and_samples_are_cleaned_and_their_sources_left_alone() {
    let dir = Folder::sum_problem("[[sample]]\ninput = \"2 \\r\\n1 2\"\nanswer = \"3 \\r\\n\"\n");
    let utf16 = "\u{feff}2\r\n1 4\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    dir.write("cases/crlf.in", "\u{feff}2\r\n1 3 \r\n\r\n");
    dir.write("cases/wide.IN", utf16.collect::<Vec<_>>());
    dir.write("cases/wide.ANS", "\u{feff}5\r\n");
    dir.write("cases/tabs and café.in", "2\n 1\t 5");
    dir.write("cases/group/deep/1.in", "1\n9\n");
    dir.write("cases/sample/10.in", "1\n10\n");
    dir.write("cases/sample/2.in", "1\n2\n");
    dir.write("cases/README.md", "Notes are no tests.");
    let sources = dir.files("cases");
    dir.cairn(&["gen"]).exits(0);
    let expected = [
        ("sample/01.in", "2\n1 2\n"),
        ("sample/01.ans", "3\n"),
        ("sample/02.in", "1\n2\n"),
        ("sample/03.in", "1\n10\n"),
        ("secret/cases-crlf.in", "2\n1 3\n"),
        ("secret/cases-wide.in", "2\n1 4\n"),
        ("secret/cases-wide.ans", "5\n"),
        ("secret/cases-tabs-and-caf_.in", "2\n1 5\n"),
        ("secret/group-deep-1.ans", "9\n"),
    ];
    for (name, text) in expected {
        assert_eq!(dir.read(format!("data/{name}")), text, "{name}");
    }
    assert_eq!(dir.files("cases"), sources);
}

#[test]
fn an_empty_last_line_survives_an_editor() {
    let dir = Folder::sum_problem("[[sample]]\ninput = \"0\"\n");
    dir.edit("problem.toml", "1 <= n", "0 <= n");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/sample/01.in"), "0\n\n");
}

#[test]
fn no_file_in_cases_is_silently_ignored() {
    let cases = [
        ("cases/a.txt", "1\n1\n", 2, "neither an input nor an answer"),
        ("cases/a.ans", "1\n", 2, "has no input"),
        ("cases/a.in", "2\n1 101\n", 1, "cases/a.in:2:3"),
        (
            "cases/any/01.in",
            "1\n1\n",
            2,
            "would both be data/secret/any-01.in",
        ),
    ];
    let dir = Folder::sum_problem(&suite("any", ""));
    for (name, text, status, message) in cases {
        dir.write(name, text);
        dir.cairn(&["gen"]).exits(status).says(message);
        dir.remove("cases");
    }
    Folder::sum_problem("")
        .cairn(&["gen"])
        .exits(2)
        .says("has no tests");
}

#[test]
fn without_a_layout_cases_are_kept_byte_for_byte() {
    let dir = Folder::with(&[
        ("problem.toml", "name = \"Echo\"\n[input]\n"),
        ("cases/odd.in", "  a \r\n\n"),
        ("cases/odd.ans", "a "),
    ]);
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/secret/cases-odd.in"), "  a \r\n\n");
    assert_eq!(dir.read("data/secret/cases-odd.ans"), "a ");
    dir.remove("cases/odd.ans");
    dir.cairn(&["gen"])
        .exits(2)
        .says("cases/odd.in has no answer");
}

#[test]
fn an_interactive_problem_has_empty_answers() {
    let interactor =
        "[interactor]\nprogram = \"submissions/accepted/sum.c\"\nprotocol = \"kattis\"\n";
    let dir = Folder::sum_problem(&format!(
        "{interactor}[[sample]]\ninput = \"1\\n5\"\ntranscript = \"<1\\n>5\"\n"
    ));
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/sample/01.ans"), "");
}

fn packed(layout: &str, constraints: &[&str]) -> Folder {
    let manifest = format!(
        "name = 'Cases'\nreference = 'copy.sh'\n[auto]\ncount = 0\n\
        [input]\nlayout = \"{layout}\"\nconstraints = {constraints:?}\n{}",
        suite("all", "exhaustive = true\npack = true")
    );
    Folder::with(&[("problem.toml", &manifest), ("copy.sh", "cat")])
}

#[test]
fn a_packed_suite_has_every_case_once_in_inputs_as_full_as_they_may_be() {
    let dir = packed(
        r"t\nrepeat t:\n  n\n  a[n]",
        &[
            "1 <= t <= 10",
            "1 <= n <= 3",
            "0 <= a[i] <= 2",
            "sum(n) <= 24",
        ],
    );
    dir.cairn(&["gen"]).exits(0).never_says("warning");
    dir.cairn(&["validate"]).exits(0);
    let inputs = secret(&dir, "all-", ".in");
    let cases = inputs.values().flat_map(|it| it.lines().skip(2).step_by(2));
    let cases: Vec<_> = cases.collect();
    assert_eq!(cases.len(), 3 + 9 + 27);
    assert_eq!(HashSet::<&&str>::from_iter(&cases).len(), cases.len());
    let counts: Vec<_> = inputs.values().map(|it| numbers(it)[0]).collect();
    assert_eq!(counts, [10, 8, 8, 8, 5]);
}

#[test]
fn packed_queries_share_what_stands_before_them() {
    let layout = r"n q\nrepeat q:\n  x";
    let dir = packed(layout, &["1 <= n <= 2", "1 <= q <= 9", "0 <= x <= n"]);
    dir.cairn(&["gen"]).exits(0);
    let inputs = Vec::from_iter(secret(&dir, "all-", ".in").into_values());
    assert_eq!(inputs, ["1 2\n0\n1\n", "2 3\n0\n1\n2\n"]);

    dir.edit("problem.toml", "x <= n", "x <= q");
    dir.cairn(&["gen"])
        .exits(2)
        .says("`q` does more than count them");
    let plain = packed("n", &["1 <= n <= 2"]);
    plain
        .cairn(&["gen"])
        .exits(2)
        .says("needs a layout with cases");
}
