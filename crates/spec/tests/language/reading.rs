//! The reader is strict, and says where and why.

use crate::spec;

#[track_caller]
fn refuses(text: &[u8], line: usize, column: usize, cause: &str) {
    let spec = spec(
        "n\na[n]",
        &[
            "1 <= n <= 5",
            "-9 <= a[i] <= 10^18",
            "distinct(a)",
            "max(a) >= 1",
        ],
    );
    let error = spec.read(text).unwrap_err();
    assert_eq!((error.line, error.column), (line, column), "{error}");
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn a_number_has_one_spelling() {
    refuses(b"2\n5 +1\n", 2, 3, "plus sign");
    refuses(b"2\n5 01\n", 2, 3, "leading zeros");
    refuses(b"2\n5 -0\n", 2, 3, "zero has no sign");
    refuses(b"2\n5 18446744073709551616\n", 2, 3, "out of range");
    refuses(b"2\n5 1\x002\n", 2, 4, "NUL");
    refuses(b"2\n5 1.0\n", 2, 3, "the integer `a[i]`");
    refuses("2\n5 −1\n".as_bytes(), 2, 3, "typographic minus");
}

#[test]
fn blanks_are_exact() {
    refuses(b"2\n5  1\n", 2, 3, "extra space");
    refuses(b"2\n5 1", 2, 4, "line feed");
    refuses(b"2\n5 1 \n", 2, 4, "space at the end of the line");
    refuses(b"2\n5\t1\n", 2, 2, "tab");
    refuses(b"2\r\n5 1\r\n", 1, 2, "CRLF");
    refuses(b"2\n\n5 1\n", 2, 1, "empty line");
    refuses(b"2\n5 1\n\n", 3, 1, "end of the file");
    refuses("2\n5\u{a0}1\n".as_bytes(), 2, 2, "non-breaking space");
    refuses("\u{feff}2\n5 1\n".as_bytes(), 1, 1, "BOM");
    refuses(b"\xff\xfe2\0\n\0", 1, 1, "UTF-16");
}

#[test]
fn lengths_are_exact() {
    refuses(b"", 1, 1, "the integer `n`");
    refuses(b"3\n5 1\n", 2, 4, "too few values");
    refuses(b"1\n5 1\n", 2, 2, "too many values");
}

#[test]
fn the_earliest_fault_is_named_with_its_value() {
    refuses(
        b"3\n5 -10 5\n",
        2,
        3,
        "a[2] = -10, which breaks `-9 <= a[i]`",
    );
    refuses(b"3\n5 4 5\n", 2, 5, "a[3] = 5 came before");
    refuses(b"2\n0 -1\n", 2, 1, "the maximum of a is 0");
    for length in ["6", "-1", "100000000", "9000000000000000000"] {
        refuses(
            format!("{length}\n1\n").as_bytes(),
            1,
            1,
            &format!("n = {length}, which breaks"),
        );
    }
}

#[test]
fn a_fault_in_a_graph_points_at_its_edge() {
    let spec = spec(
        "n m\nrepeat m:\n u v",
        &["1 <= n, m <= 9", "1 <= u, v <= n", "acyclic(u, v)"],
    );
    let error = spec.read(b"4 4\n1 2\n3 4\n4 3\n4 1\n").unwrap_err();
    assert!(
        [3, 4].contains(&error.line) && error.message.contains("lies on a cycle"),
        "{error}"
    );
}
