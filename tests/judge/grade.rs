//! `cairn grade`.

use super::bench::{echo, echo_problem, housed};
use crate::support::{Folder, Run};

fn grade(dir: &Folder, words: &str) -> Run {
    let mut command = housed(dir.command(&["grade"]), dir);
    Run::of(command.args(words.split_whitespace()))
}

/// The first four cells of each row.
fn marks(dir: &Folder, file: &str) -> Vec<String> {
    let text = dir.read(file);
    let mut sheet = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let start = |row: csv::StringRecord| row.iter().take(4).collect::<Vec<_>>().join("|");
    sheet.records().map(|row| start(row.unwrap())).collect()
}

#[test]
fn a_bad_submission_costs_only_its_own_row() {
    let dir = echo_problem("[limits]\ntime = '200ms'\n", 1..=4);
    dir.write("submissions/accepted/a.c", echo());
    let class = [
        ("=1+1;@x.sh", "cat"),
        ("copier.c", "#include \"../submissions/accepted/a.c\"\n"),
        ("essay.docx", "PK"),
        ("flood.sh", "head -c 20000000 /dev/zero"),
        ("pupil10/main.sh", "read n; echo $((n % 4))"),
        ("pupil9/one.py", ""),
        ("pupil9/two.py", ""),
        ("Ильина, 김.sh", "cat"),
        (".DS_Store", ""),
    ];
    for (name, text) in class {
        dir.write(format!("class/{name}"), text);
    }
    grade(&dir, "class -o class/marks.csv")
        .exits(0)
        .says("7 submissions, 2 with full marks")
        .says("2 not judged, and counted as 0")
        .says("essay.docx is not judged")
        .says("pupil9 is not judged");
    let mut expected = [
        "'=1+1;'@x|'=1+1;'@x.sh|AC|100",
        "copier|copier.c|CE|0",
        "essay|essay.docx|CE|0",
        "flood|flood.sh|OLE|0",
        "pupil9|pupil9|CE|0",
        "pupil10|pupil10|WA|0",
        "Ильина, 김|Ильина, 김.sh|AC|100",
    ];
    assert_eq!(marks(&dir, "class/marks.csv"), expected);
    let json = grade(&dir, "class -o class/marks.csv --share --json")
        .exits(0)
        .json();
    assert_eq!(json["submissions"][5]["score"], 75.0);
    expected[5] = "pupil10|pupil10|WA|75";
    assert_eq!(marks(&dir, "class/marks.csv"), expected);
    grade(&dir, "class -o marks.xlsx").exits(2).says(".csv");
    grade(&dir, "nowhere").exits(2).says("no folder nowhere");
}

#[test]
fn a_remark_names_an_exception_and_an_empty_file() {
    let dir = echo_problem("", 1..=1);
    dir.write("class/blank.c", "");
    let crash = "printf 'Traceback\\nValueError: no\\n  at main\\n' >&2; exit 1";
    dir.write("class/crash.sh", crash);
    grade(&dir, "class -o marks.csv").exits(0);
    let sheet = dir.read("marks.csv");
    for remark in ["the submission is empty", "status 1; ValueError: no\r\n"] {
        assert!(sheet.contains(remark), "{sheet}");
    }
}

#[test]
fn two_submissions_under_one_name_get_a_warning_and_a_row_each() {
    let dir = echo_problem("", 1..=1);
    for name in ["Pupil1.c", "pupil1.sh", "pupil2.sh"] {
        dir.write(format!("class/{name}"), "cat");
    }
    grade(&dir, "class -o marks.csv")
        .exits(0)
        .says("one name has 2 rows: ")
        .never_says("rows: pupil2");
    assert_eq!(marks(&dir, "marks.csv").len(), 3);
}
