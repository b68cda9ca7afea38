//! Graders, named files, output-only and multi-pass tasks, and what differs by subtask or language.

use std::io::Write;

use serde_json::json;

use super::bench::{assert_verdict, c, column, echo_problem, judge, reading, report};
use crate::support::{Folder, needs};

#[test]
fn a_grader_calls_the_solution_in_each_language() {
    let languages = [
        ("c", "c", "cc"),
        ("cpp", "cpp", "g++"),
        ("rust", "rs", "rustc"),
        ("python", "py", "python3"),
        ("java", "java", "javac"),
    ];
    for (language, extension, _) in languages.into_iter().filter(|it| needs(it.2)) {
        let dir = Folder::new();
        dir.cairn(&["new", ".", "--kind", "grader", "-l", language])
            .exits(0);
        dir.edit("problem.toml", "[input]", "[auto]\ncount = 0\n[input]");
        let wrong = format!("submissions/wrong_answer/starts_at_zero.{extension}");
        let run = judge(
            &dir,
            &format!("{wrong} --only sample --only rising-negatives-01 --json"),
        );
        let verdicts = column(&run.json()["submissions"][0], "verdict");
        assert_eq!(verdicts, ["AC", "WA"], "{run}");
    }
}

#[test]
fn a_solution_without_a_grader_or_its_function_is_told_so() {
    let dir = echo_problem(
        "[grader]\nc = 'jury/grader.c'\npython = 'jury/grader.py'\n",
        [7],
    );
    dir.write("jury/same.h", "int same(int n);\n");
    dir.write(
        "jury/grader.c",
        reading(r#"int same(int); printf("%d\n", same(n));"#),
    );
    dir.write(
        "jury/grader.py",
        "import solution\nprint(solution.same(int(input())))\n",
    );
    dir.write(
        "a.c",
        "#include \"same.h\"\nint same(int n) { return n; }\n",
    );
    // The jury's header wins over the contestant's copy.
    dir.write("same.h", "#error a stale copy\n");
    assert_verdict(&dir, "a.c", "AC");
    dir.write("other.c", "int other(int n) { return n; }\n");
    judge(&dir, "other.c").exits(1).says("CE").says("same");
    dir.write("a.sh", "echo 7");
    judge(&dir, "a.sh")
        .exits(2)
        .says("in Shell, for which the problem has no grader")
        .says("graders for C, Python");
    if needs("python3") {
        dir.write("typo.py", "def same(n) return n\n");
        judge(&dir, "typo.py").exits(1).says("CE").says("typo.py");
    }
    dir.edit("problem.toml", "python =", "pyton =");
    judge(&dir, "a.c").exits(2).says("no language \"pyton\"");
}

#[test]
fn named_files_replace_the_streams() {
    let dir = echo_problem("[files]\ninput = 'n.in'\noutput = 'n.out'\n", [7]);
    let solutions = [
        ("cat n.in > n.out; echo noise", "AC"),
        ("cat > n.out", "WA"),
        ("cat n.in", "WA"),
        ("ln -s n.in n.out", "WA"),
        ("head -c 9000000 /dev/zero > n.out", "RTE"),
    ];
    for (source, verdict) in solutions {
        dir.write("a.sh", source);
        assert_verdict(&dir, "a.sh", verdict);
    }
    dir.write("a.sh", "cat n.in");
    judge(&dir, "a.sh")
        .says("wrote no file n.out; what it prints on standard output does not count");
    dir.write("a.sh", "cat n.in > n.out; echo 8 > n.in");
    assert_verdict(&dir, "a.sh", "AC");
    assert_eq!(dir.read("data/secret/cases-7.in"), "7\n");
    dir.edit("problem.toml", "n.out", "../n.out");
    judge(&dir, "a.sh")
        .exits(2)
        .says("cannot be the name of a file");
}

#[test]
fn outputs_are_matched_by_name_and_a_missing_one_is_named() {
    let dir = echo_problem("", 1..=4);
    dir.edit("problem.toml", "[input]", "output_only = true\n[input]");
    dir.write("cases/sample/1.in", "9\n");
    dir.write("cases/sample/1.ans", "9\n");
    let files = [
        ("cases-1.out", "1\n"),
        ("deep/2.TXT", "\u{feff}2\r\n"),
        ("3.out", "0\n"),
        ("sample/4.out", "4\n"),
    ];
    let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.join("mine.zip")).unwrap());
    for (name, text) in files {
        dir.write(format!("mine/{name}"), text);
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for submission in ["mine", "mine.zip"] {
        let report = assert_verdict(&dir, submission, "WA");
        assert_eq!(column(&report, "verdict"), ["AC", "AC", "WA", "WA"]);
        assert_eq!(report["score"], 50.0);
        judge(&dir, submission)
            .exits(1)
            .says("has no file cases-4.out")
            .says("50 of 100 points");
    }
    dir.write("torn.zip", "PK");
    judge(&dir, "torn.zip")
        .exits(2)
        .says("cannot read torn.zip");
}

#[test]
fn nothing_but_the_jurys_input_reaches_the_next_pass() {
    let dir = Folder::copy_of("examples/marble-post");
    dir.cairn(&["judge"]).exits(0);
    judge(&dir, "submissions/wrong_answer/keeps_a_note.c")
        .exits(1)
        .says("not the integer that was sent (in pass 2)")
        .says("<send 5\n    >0\n    ---\n    <receive 0");
}

#[test]
fn an_interactor_may_ask_for_passes_but_no_more_than_stated() {
    let dir = echo_problem("[interactor]\nprogram = 'jury.sh'\npasses = 3\n", [3]);
    let jury = "read n < $1; echo $n; read got; [ \"$got\" = $n ] || exit 43\n\
        [ $n -gt 1 ] && echo $((n - 1)) > $3/nextpass.in; exit 42";
    dir.write("jury.sh", jury);
    dir.write("a.sh", "read n; echo $n");
    dir.write("b.sh", "read n; echo 3");
    assert_verdict(&dir, "a.sh", "AC");
    let wrong = assert_verdict(&dir, "b.sh", "WA");
    assert_eq!(column(&wrong, "transcript"), ["<3\n>3\n---\n<2\n>3\n"]);
    dir.edit("problem.toml", "passes = 3", "passes = 2");
    judge(&dir, "a.sh")
        .exits(3)
        .says("asked for another pass, but `passes` is 2");
    dir.edit("problem.toml", "passes = 2", "protocol = 'kattis'");
    judge(&dir, "a.sh").exits(3).says("set `passes`");
}

#[test]
fn kinds_of_task_exclude_one_another() {
    let dir = echo_problem(
        "[interactor]\nprogram = 'a.sh'\n[files]\ninput = 'a.in'\n",
        [1],
    );
    dir.write("a.sh", "");
    judge(&dir, "a.sh")
        .exits(2)
        .says("a problem with an interactor cannot have [files]");
}

#[test]
fn one_test_is_judged_by_each_subtasks_own_tolerance() {
    let dir = Folder::copy_of("examples/mean-height");
    let partial = "submissions/partially_accepted/two_places.c";
    let report = assert_verdict(&dir, partial, "WA");
    assert_eq!(report["score"], 40.0);
    assert_eq!(
        report["subtask_verdicts"],
        json!({"rough": "AC", "precise": "WA"})
    );
    judge(&dir, "").exits(0).says("rough\n").says("40 WA");
    dir.edit(
        "problem.toml",
        "rough = \"AC\"",
        "rough = [\"TLE\", \"WA\"]",
    );
    judge(&dir, "")
        .exits(1)
        .says("gets AC on subtask rough, but should get TLE or WA");
    dir.edit("problem.toml", "rough = [", "rouhg = [");
    judge(&dir, "").exits(2).says("did you mean `rough`?");
}

#[test]
fn a_subtask_and_a_language_have_their_own_time() {
    let subtasks = "[limits]\ntime = '50ms'\n[[subtask]]\nname = 'quick'\npoints = 70\n\
        [[subtask]]\nname = 'patient'\npoints = 30\ntime = '2s'\n";
    let dir = echo_problem(subtasks, [1]);
    dir.write("a.c", c(r#"burn(120); puts("1");"#));
    let slow = assert_verdict(&dir, "a.c", "TLE");
    assert_eq!(
        slow["subtask_verdicts"],
        json!({"quick": "TLE", "patient": "AC"})
    );
    assert_eq!(report(&dir, "a.c --time-limit 50ms")["score"], 0.0);
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[languages.c]\ntime_factor = 20\n",
    );
    assert_eq!(assert_verdict(&dir, "a.c", "AC")["score"], 100.0);
    dir.edit("problem.toml", "time_factor = 20", "time_factor = 0");
    judge(&dir, "a.c")
        .exits(2)
        .says("`time_factor` is a number from");
}

fn doubling() -> Folder {
    let manifest = "name = 'Double'\nreference = 'right.sh'\n[input]\nlayout = 'n'\n\
        constraints = '1 <= n <= 3'\nhidden = []\n[interactor]\nprogram = 'talk.sh'\n";
    Folder::with(&[
        ("problem.toml", manifest),
        ("talk.sh", "cat $1; read got; echo $got > $2"),
        ("right.sh", "read n; echo $((2 * n))"),
        ("wrong.sh", "read n; echo -1"),
        ("mute.sh", "read n; echo"),
    ])
}

#[test]
fn what_a_testlib_interactor_writes_is_compared() {
    let dir = doubling();
    assert_verdict(&dir, "right.sh", "AC");
    assert!(dir.files("data").values().any(|it| it == b"6\n"));
    assert_verdict(&dir, "wrong.sh", "WA");
    assert_verdict(&dir, "mute.sh", "WA");
    dir.cairn(&["stress", "wrong.sh"]).exits(1);
}

#[test]
fn a_stored_interactive_problem_keeps_its_empty_answers_with_a_warning() {
    let dir = doubling();
    dir.edit(
        "problem.toml",
        "[interactor]",
        "[auto]\ncount = 0\n[interactor]",
    );
    dir.write("cases/a.in", "2\n");
    let [input, empty] = [&b"2\n"[..], b""].map(cairn_problem::Digest::of);
    let files =
        format!("\"secret/cases-a.ans\" = \"{empty}\"\n\"secret/cases-a.in\" = \"{input}\"\n");
    dir.write(
        "problem.lock",
        format!("format = 1\ngenerator = 1\n[files]\n{files}"),
    );
    dir.cairn(&["gen"])
        .exits(0)
        .says("which matches problem.lock")
        .says("warning[unchecked-interactor-output]");
    assert_verdict(&dir, "right.sh", "AC");
    dir.cairn(&["gen", "--upgrade"])
        .exits(0)
        .never_says("unchecked");
    assert_eq!(dir.read("data/secret/cases-a.ans"), "4\n");
    assert_verdict(&dir, "wrong.sh", "WA");
}
