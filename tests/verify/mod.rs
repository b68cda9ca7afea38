//! `cairn verify`: each finding fires on a problem that has its fault, and not on a sound one.

mod checks;
mod data;
mod jury;
mod solutions;

use crate::support::{Folder, checkout};

const SAMPLE: &str = "[[sample]]\ninput = \"3\\n\"\n";
const SUITE: &str = "[[suite]]\nname = \"nine\"\nwhere = [\"n = 9\"]\n";
const INPUT: &str = "[input]\nlayout = \"n\"\nconstraints = [\"1 <= n <= 9\"]\n";
const REFERENCE: &str = "submissions/accepted/successor.c";

/// "Print n + 1", with one sample, one secret test and no lock. `extra` ends its problem.toml.
fn problem(extra: &str) -> Folder {
    let dir = Folder::copy_of("tests/fixtures/verify");
    dir.write(REFERENCE, dir.read("successor.c"));
    let head = format!("name = \"Successor\"\nreference = \"{REFERENCE}\"\n[auto]\ncount = 0\n");
    dir.write(
        "problem.toml",
        [&head, SAMPLE, SUITE, INPUT, extra].concat(),
    );
    dir
}

fn generated(dir: Folder) -> Folder {
    dir.cairn(&["gen"]).exits(0);
    dir
}

/// Asserts the exit status, and that exactly these findings are made.
#[track_caller]
fn finds(dir: &Folder, status: i32, expected: &[&str]) {
    let run = dir.cairn(&["verify", "--json"]);
    let json = run.exits(status).json();
    let findings = json["findings"]
        .as_array()
        .unwrap_or_else(|| panic!("no findings in {json:#}"));
    let names: Vec<_> = findings
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, expected, "{json:#}");
}

fn allow(dir: &Folder, name: &str) {
    let toml = dir.read("problem.toml");
    dir.write(
        "problem.toml",
        format!("{toml}\n[verify]\nallow = [\"{name}\"]\n"),
    );
}

#[test]
fn a_sound_problem_has_no_findings() {
    let dir = generated(problem(""));
    finds(&dir, 0, &[]);
    let run = dir.cairn(&["verify"]);
    run.exits(0)
        .says("2 valid inputs, 1 sample among them")
        .says("1 judged, as expected");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_warning_is_silenced_by_name() {
    let dir = problem("");
    dir.edit("problem.toml", SAMPLE, "");
    let dir = generated(dir);
    dir.cairn(&["verify"]).exits(0).says("warning[no-samples]");
    allow(&dir, "no-samples");
    dir.cairn(&["verify"]).exits(0).never_says("no-samples");
}

#[test]
fn a_misspelt_name_in_allow_gets_the_nearest() {
    let dir = problem("");
    allow(&dir, "thin-margins");
    dir.cairn(&["verify"])
        .exits(2)
        .says("problem.toml:")
        .says("did you mean \"thin-margin\"?");
}

#[test]
fn a_certain_error_cannot_be_silenced() {
    let dir = problem("");
    allow(&dir, "lock-drift");
    dir.cairn(&["verify"])
        .exits(2)
        .says("\"lock-drift\" cannot be silenced");
}

#[test]
fn under_all_each_problem_keeps_its_own_findings() {
    let contest = Folder::with(&[("contest.toml", "name = \"C\"\nproblems = [\"p/*\"]\n")]);
    let sound = generated(problem(""));
    for name in ["sound", "unlocked"] {
        for file in ["problem.toml", REFERENCE] {
            contest.write(format!("p/{name}/{file}"), sound.read(file));
        }
    }
    contest.write("p/sound/problem.lock", sound.read("problem.lock"));
    let json = contest
        .cairn(&["verify", "--all", "--json"])
        .exits(1)
        .json();
    assert_eq!(json["problems"][0]["status"], 0);
    assert_eq!(json["problems"][1]["findings"][0]["name"], "no-lock");
    contest
        .cairn(&["verify", "--all", "--shard", "1/2"])
        .exits(0)
        .says("2 tests, 1 solution");
}

#[test]
fn every_finding_has_a_row_in_the_manual_and_a_test() {
    let read = |path: &str| std::fs::read_to_string(checkout().join(path)).unwrap();
    let manual = read("docs/verify.md");
    let tests = ["checks", "data", "jury", "solutions"]
        .map(|name| read(&format!("tests/verify/{name}.rs")))
        .concat();
    for name in cairn_testset::verify::finding_names() {
        assert!(
            (manual.lines()).any(|row| row
                .split(" | ")
                .next()
                .unwrap()
                .contains(&format!("`{name}`"))),
            "{name} is not in the manual"
        );
        assert!(
            tests.contains(&format!("\"{name}\"")),
            "no test expects {name}"
        );
    }
}
