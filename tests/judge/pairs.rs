//! `--tests DIR`: folders of inputs and answers from elsewhere.

use super::bench::{assert_verdict, column, judge};
use crate::support::Folder;

#[test]
fn the_common_namings_pair_up_in_natural_order() {
    let namings = [
        ("N.in", "N.ans", "N"),
        ("N.IN", "N.OUT", "N"),
        ("inputN.txt", "outputN.txt", "inputN"),
        ("input/inputN.txt", "output/outputN.txt", "input/inputN"),
        ("in/N.txt", "out/N.txt", "in/N"),
        ("in/N.in", "out/N.out", "in/N"),
        ("zoom-in/N.in", "zoom-in/N.out", "zoom-in/N"),
        ("task.in.N", "task.out.N", "task.in.N"),
        ("N", "N.a", "N"),
    ];
    for (input, answer, name) in namings {
        let dir = Folder::with(&[("a.sh", "read n; echo $((n + 1))"), ("t/README.md", "")]);
        let numbered = |pattern: &str, number: u32| pattern.replacen('N', &number.to_string(), 1);
        for number in [10, 2] {
            dir.write(
                format!("t/{}", numbered(input, number)),
                format!("{number}\n"),
            );
            dir.write(
                format!("t/{}", numbered(answer, number)),
                format!("{}\n", number + 1),
            );
        }
        let report = assert_verdict(&dir, "a.sh --tests t", "AC");
        assert_eq!(
            column(&report, "name"),
            [numbered(name, 2), numbered(name, 10)]
        );
    }
}

#[test]
fn files_count_as_the_text_that_they_hold() {
    let dir = Folder::with(&[
        ("a.sh", "read n; echo $((n + 1))"),
        ("t/1.in", "\u{feff}1\r\n"),
    ]);
    dir.write("t/1.out", b"\xff\xfe2\0\r\0\n\0");
    assert_verdict(&dir, "a.sh --tests t --compare exact", "AC");
}

#[test]
fn nothing_is_skipped_in_silence() {
    let dir = Folder::with(&[("a.sh", "cat"), ("t/1.in", "1\n")]);
    judge(&dir, "a.sh --tests t")
        .exits(2)
        .says("no input with an answer");
    judge(&dir, "a.sh --tests nowhere")
        .exits(2)
        .says("there is no folder nowhere");
    judge(&dir, "b.sh --tests t")
        .exits(2)
        .says("there is no file b.sh");
    dir.write("t/2.in", "2\n");
    dir.write("t/2.ans", "2\n");
    judge(&dir, "a.sh --tests t")
        .exits(0)
        .says("want of an answer")
        .says("t/1.in");
}
