//! `cairn validate`.

use std::fs::File;

use crate::support::{Folder, Run};

#[test]
fn each_fault_is_refused_at_its_position() {
    let cases: [(&[u8], (u64, u64)); 10] = [
        (b"2\n5 +1\n", (2, 3)),
        (b"2\n5 01\n", (2, 3)),
        (b"2\n5 -0\n", (2, 3)),
        (b"2\n5 18446744073709551616\n", (2, 3)),
        (b"2\n5 1\x001\n", (2, 4)),
        (b"2\n5  1\n", (2, 3)),
        (b"2\n5 1", (2, 4)),
        (b"2\n5 1\n\n", (3, 1)),
        (b"2\n5 \xff\n", (2, 3)),
        (b"", (1, 1)),
    ];
    let dir = Folder::sum_problem("");
    for (input, (line, column)) in cases {
        dir.write("bad.in", input);
        let run = dir.cairn(&["validate", "bad.in", "--json"]);
        let place = &run.exits(1).json()["inputs"][0]["error"]["places"][0];
        assert!(
            place["line"] == line && place["column"].as_u64().unwrap().abs_diff(column) <= 1,
            "{run}"
        );
        run.says(&format!("bad.in:{}:{}", place["line"], place["column"]));
    }
}

#[test]
fn it_stays_strict_and_names_the_cause() {
    let dir = Folder::sum_problem("");
    let utf16 = "\u{feff}1\n5\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let cases: [(Vec<u8>, &str); 4] = [
        ("1\r\n5\r\n".into(), "CRLF"),
        ("\u{feff}1\n5\n".into(), "byte order mark"),
        (utf16, "UTF-16"),
        ("2\n5\t5\n".into(), "tab"),
    ];
    for (input, cause) in cases {
        dir.write("saved.in", input);
        dir.cairn(&["validate", "saved.in"]).exits(1).says(cause);
    }
}

#[test]
fn a_fault_deep_in_a_long_line_gets_a_short_message_with_the_constraint() {
    let dir = Folder::sum_problem("");
    dir.edit("problem.toml", "n <= 10\"", "n <= 10^5\"");
    dir.write(
        "long.in",
        format!(
            "100000\n{}101{}\n",
            "7 ".repeat(50_000),
            " 7".repeat(49_999)
        ),
    );
    let run = dir.cairn(&["validate", "long.in"]);
    run.exits(1)
        .says("long.in:2:100001")
        .says("a[50001]")
        .says("0 <= a[i] <= 100");
    assert!(run.stderr.len() < 1000, "{run}");
}

#[test]
fn it_takes_files_folders_and_standard_input() {
    let dir = Folder::sum_problem("[[subtask]]\nname = \"one\"\npoints = 5\nwhere = \"n = 1\"\n");
    dir.write("more/good.in", "1\n5\n");
    dir.write("more/bad.IN", "0\n\n");
    dir.cairn(&["validate", "more"])
        .exits(1)
        .says("2 inputs, 1 invalid");
    let good = File::open(dir.join("more/good.in")).unwrap();
    Run::of(dir.command(&["validate", "-"]).stdin(good))
        .exits(0)
        .says("subtasks: one");
    dir.cairn(&["validate", "missing.in"])
        .exits(2)
        .says("missing.in");
    assert!(!dir.exists("data"));
}

#[test]
fn with_no_file_it_checks_data_as_it_is() {
    let dir = Folder::sum_problem("[[suite]]\nname = \"any\"\ncount = 3\n");
    dir.cairn(&["validate"])
        .exits(0)
        .says("3 inputs, all valid");
    dir.write("data/secret/any-02.in", "1\n500\n");
    dir.cairn(&["validate"])
        .exits(1)
        .says("data/secret/any-02.in:2:1");
}
