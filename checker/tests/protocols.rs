//! The `checker` binary, run as each judge runs it.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

/// A folder with the files `in`, `out` and `ans`.
struct Files(TempDir);

struct Reply {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Files {
    fn new(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Files {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("in"), "").unwrap();
        fs::write(folder.path().join("out"), output).unwrap();
        fs::write(folder.path().join("ans"), answer).unwrap();
        Files(folder)
    }

    /// Runs the checker with `out` on its standard input.
    fn check(&self, arguments: &str) -> Reply {
        let done = Command::new(env!("CARGO_BIN_EXE_checker"))
            .args(arguments.split_whitespace())
            .env_remove("CLICOLOR_FORCE")
            .current_dir(self.0.path())
            .stdin(File::open(self.0.path().join("out")).unwrap())
            .output()
            .unwrap();
        Reply {
            status: done.status.code().unwrap(),
            stdout: String::from_utf8(done.stdout).unwrap(),
            stderr: String::from_utf8(done.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn expect(&self, arguments: &str, status: i32, message: &str) {
        let reply = self.check(arguments);
        assert_eq!(reply.status, status, "{}", reply.stderr);
        assert!(reply.stderr.contains(message), "{}", reply.stderr);
    }
}

fn utf16(text: &str) -> Vec<u8> {
    let units = std::iter::once(0xfeff).chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

#[test]
fn kattis_cases_get_their_verdicts() {
    let cases = include_str!("fixtures/kattis.jsonl").lines();
    assert_eq!(cases.clone().count(), 122);
    for line in cases {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        // Each code point stands for one byte.
        let bytes = |key: &str| -> Vec<u8> {
            let text = case[key].as_str().unwrap();
            text.chars().map(|c| u8::try_from(c).unwrap()).collect()
        };
        let flags: Vec<String> = serde_json::from_value(case["flags"].clone()).unwrap();
        let reply = Files::new(bytes("output"), bytes("answer"))
            .check(&format!("--protocol kattis in ans ./ {}", flags.join(" ")));
        let expected = if case["verdict"] == "AC" { 42 } else { 43 };
        assert_eq!(reply.status, expected, "{}", case["name"]);
    }
}

#[test]
fn kattis_gets_the_message_in_its_feedback_folder() {
    let files = Files::new("1 3\n", "1 2\n");
    assert_eq!(files.check("--protocol kattis in ans ./").status, 43);
    let message = fs::read_to_string(files.0.path().join("judgemessage.txt")).unwrap();
    assert!(message.starts_with("wrong answer at line 1, column 3: expected \"2\", got \"3\"\n"));
    files.expect("--protocol kattis in ans gone/", 3, "gone/judgemessage.txt");
}

#[test]
fn bad_kattis_flags_give_no_verdict() {
    let files = Files::new("1\n", "1\n");
    for (flags, message) in [
        ("case_insensitive", "unknown flag `case_insensitive`"),
        ("float_tolerance", "must be followed"),
        ("float_tolerance nan", "must be followed"),
        ("float_tolerance 1 float_tolerance 1", "already set"),
        (
            "float_absolute_tolerance 1 float_tolerance 1",
            "already set",
        ),
    ] {
        files.expect(&format!("--protocol kattis in ans ./ {flags}"), 2, message);
    }
}

#[test]
fn cms_compares_lines_and_hides_the_answer_from_the_contestant() {
    for (output, score, first_line) in [
        ("1  2\r\n3\n\n", "1.0\n", "translate:success"),
        ("1 2 3\n", "0.0\n", "translate:wrong"),
    ] {
        let reply = Files::new(output, "1 2\n3\n").check("--protocol cms in ans out");
        assert_eq!((reply.status, &*reply.stdout), (0, score));
        assert_eq!(reply.stderr.lines().next(), Some(first_line));
    }
}

#[test]
fn cms_takes_the_answer_before_the_output() {
    let arguments = "--protocol cms --relative-tolerance 0.5 in ans out";
    assert_eq!(Files::new("2", "4").check(arguments).stdout, "1.0\n");
    assert_eq!(Files::new("4", "2").check(arguments).stdout, "0.0\n");
}

#[test]
fn testlib_order_is_output_then_answer() {
    let files = Files::new("yes\n", "YES\n");
    for arguments in ["out ans", "in out ans", "- ans"] {
        files.expect(arguments, 1, r#"expected "YES", got "yes""#);
    }
    files.expect("--ignore-case out ans", 0, "ok ");
}

#[test]
fn an_unreadable_jury_file_is_never_a_wrong_answer() {
    let files = Files::new("1\n", "2\n");
    files.expect("out gone", 3, "FAIL cannot read the answer gone");
    files.expect("out .", 3, "FAIL cannot read the answer .");
    files.expect("gone out ans", 3, "FAIL cannot read the input gone");
    files.expect("lost gone", 3, "the answer gone");
    files.expect("lost ans", 2, "cannot read the output lost");
}

#[test]
fn bad_usage_says_what_to_type() {
    let files = Files::new("1\n", "1\n");
    files.expect("out", 2, "[INPUT] OUTPUT ANSWER, but got 1");
    files.expect("- -", 2, "cannot both be standard input");
    files.expect("--tolerance -1e-6 out ans", 2, "not negative");
    files.expect("--compare line out ans", 2, "lines");
}

#[test]
fn marked_files_are_read_as_text_with_a_note() {
    let files = Files::new(utf16("é 1\r\n"), "\u{feff}é 1\n");
    files.expect("out ans", 0, "note: the output is saved as UTF-16");
    files.expect("- ans", 0, "the answer is saved as UTF-8 with a byte order");
    Files::new(utf16("é 2"), "é 1").expect("out ans", 1, "line 1, column 3");
}

#[test]
fn a_tolerance_reports_the_largest_error() {
    let files = Files::new("1.0000001 2.0000008 0.5\n", "1 2 0.5\n");
    let largest = "largest error 8e-7 absolute, 4e-7 relative";
    files.expect("--tolerance 1e-6 out ans", 0, largest);
    files.expect("--tolerance 1e-6 ans ans", 0, "largest error 0");
    let missed = "absolute error 8e-7 > 5e-7";
    files.expect("--absolute-tolerance 5e-7 out ans", 1, missed);
}

#[test]
fn non_finite_words_are_text() {
    for (output, answer) in [("nan", "0.5"), ("0", "inf"), ("inf", "1e400")] {
        Files::new(output, answer).expect("--tolerance 1e-6 out ans", 1, "wrong answer");
    }
    Files::new("nan inf", "nan inf ").expect("--tolerance 1e-6 out ans", 0, "ok");
}

#[test]
fn zero_needs_no_division() {
    for flag in ["--tolerance", "--relative-tolerance"] {
        Files::new("0 2", "0.0 2.0").expect(&format!("{flag} 1e-6 out ans"), 0, "ok");
    }
}

#[test]
fn invisible_bytes_are_wrong_and_shown() {
    Files::new("7\0", "7\n").expect("out ans", 1, r#"got "7\0""#);
    Files::new("7\0\0\0", "7\n").expect("out ans", 1, r#"got "7\0\0\0""#);
    Files::new("7 \n", "7\n").expect("--compare exact out ans", 1, r#"got " \n""#);
}

#[test]
fn a_giant_token_that_differs_last_gets_a_short_message() {
    let start = "7".repeat(10_000_000);
    let files = Files::new(format!("{start}1\n"), format!("{start}2\n"));
    for flags in ["", "--tolerance 1e-6", "--compare unordered"] {
        let reply = files.check(&format!("{flags} out ans"));
        assert_eq!(reply.status, 1);
        assert!(reply.stderr.len() < 400, "{}", reply.stderr);
    }
    files.expect("out ans", 1, "column 10000001");
}
