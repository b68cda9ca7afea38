//! What a mismatch says and shows.

use cairn_checker::{Comparison, Mismatch, Mode};

fn mismatch(mode: Mode, output: &str, answer: &str) -> Mismatch {
    let mut rules = Comparison::default();
    rules.mode = mode;
    let outcome = rules.compare(output.as_bytes(), answer.as_bytes());
    outcome.unwrap().mismatch.expect("a wrong answer")
}

#[track_caller]
fn assert_says(mode: Mode, output: &str, answer: &str, message: &str) {
    assert_eq!(mismatch(mode, output, answer).to_string(), message);
}

#[track_caller]
fn assert_shows(mode: Mode, output: &str, answer: &str, lines: &[&str]) {
    assert_eq!(
        mismatch(mode, output, answer).diff(),
        lines.join("\n") + "\n"
    );
}

#[test]
fn a_short_or_long_output_is_named_as_such() {
    let short = r#"line 1, column 4: expected "9", got the end of the file"#;
    assert_says(Mode::Tokens, "7 8\n", "7 8 9\n", short);
    let long = r#"line 3, column 1: expected the end of the file, got "x""#;
    assert_says(Mode::Tokens, "7\n\nx", "7\n", long);
    let early = r#"line 1, column 2: expected "2", got the end of the line"#;
    assert_says(Mode::Lines, "1\n3\n", "1 2\n3\n", early);
}

#[test]
fn a_sole_cause_is_named_only_if_it_holds_to_the_end() {
    for (mode, output, answer, cause) in [
        (Mode::Tokens, "yes  no", "YES NO\n", "only case differs"),
        (Mode::Lines, "1 2", "1\n2\n", "only whitespace differs"),
        (Mode::Exact, "1\n2", "1\n2\n", "only whitespace differs"),
        (Mode::Tokens, "12 34", "1234", "only whitespace differs"),
        (Mode::Exact, "1\r\n2\r\n", "1\n2\n", "only line ends differ"),
    ] {
        let message = mismatch(mode, output, answer).to_string();
        assert!(message.contains(cause), "{message}");
        let spoilt = mismatch(mode, &format!("{output} 0"), answer).to_string();
        assert!(!spoilt.contains("only"), "{spoilt}");
    }
}

#[test]
fn a_lookalike_letter_is_named() {
    let message = "line 1, column 1: expected \"A\", got \"\u{410}\"; \"\u{410}\" is U+0410";
    assert_says(Mode::Tokens, "\u{410}", "A", message);
}

#[test]
fn long_tokens_are_quoted_where_they_part_ways() {
    let start = "é".repeat(100);
    let message = r#"line 1, column 101: expected "…ééééééééééééè", got "…ééééééééééééê""#;
    assert_says(
        Mode::Tokens,
        &format!("{start}ê"),
        &format!("{start}è"),
        message,
    );
}

#[test]
fn unordered_names_what_is_missing_and_extra() {
    let message = r#"the output has 1 too few of "3" and 1 too many of "2""#;
    assert_says(Mode::Unordered, "2 2 1", "1 2 3", message);
}

#[test]
fn the_diff_marks_real_faults_and_not_spacing() {
    let lines = [
        "  2 | b",
        "  3 | c",
        "- 4 | 7 8 9",
        "+ 4 | 7 0 9",
        "    |   ^",
        "  5 | d   e",
        "  6 | f",
    ];
    let answer = "a\nb\nc\n7 8 9\nd e\nf\ng\n";
    assert_shows(
        Mode::Tokens,
        "a\nb\nc\n7 0 9\r\nd   e\nf\ng\n",
        answer,
        &lines,
    );
}

#[test]
fn a_missing_line_is_one_change() {
    let lines = ["  1 | a", "- 2 | b", "  2 | c", "  3 | d"];
    assert_shows(Mode::Lines, "a\nc\nd\n", "a\nb\nc\nd\n", &lines);
}

#[test]
fn exact_mode_shows_line_ends() {
    let lines = [r"- 1 | 7\n", r"+ 1 | 7 \n", "    |  ^"];
    assert_shows(Mode::Exact, "7 \n", "7\n", &lines);
}

#[test]
fn a_long_line_is_cut_round_the_difference() {
    let side = "12345 ".repeat(100_000);
    let [output, answer] = ["x", "y"].map(|middle| format!("{side}{middle} {side}"));
    let diff = mismatch(Mode::Tokens, &output, &answer).diff();
    let rows: Vec<Vec<char>> = diff.lines().map(|row| row.chars().collect()).collect();
    assert!(rows.iter().all(|row| row.len() < 80), "{diff}");
    let caret = rows[2].len() - 1;
    assert_eq!([0, 1, 2].map(|row| rows[row][caret]), ['y', 'x', '^']);
}
