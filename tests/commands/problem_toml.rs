//! Reading problem.toml: its errors, the ways people save it, its schema and its manual.

use std::fs;

use crate::support::{Folder, Run, SUM_C, SUM_TOML, checkout};
use cairn_problem::{Expected, Problem};

/// Loads the problem, and builds nothing.
fn load(dir: &Folder) -> Run {
    dir.write("one.in", "1\n5\n");
    dir.cairn(&["validate", "one.in"])
}

#[test]
fn each_mistake_is_pointed_at_and_explained() {
    let suite = |rest: &str| format!("[[suite]]\nname = \"s\"\n{rest}");
    let generator = |rest: &str| suite(&format!("generator = \"submissions/accepted/sum.c{rest}"));
    let cases = [
        ("[[suites]]".to_owned(), "14:3", "did you mean `suite`?"),
        (
            "[suite]\nname = \"s\"".to_owned(),
            "14:1",
            "it is written [[suite]]",
        ),
        ("seed = 5".to_owned(), "14:1", "goes at the top"),
        ("time = 2".to_owned(), "14:1", "goes under [limits]"),
        ("[limits]\ntime = \"fast\"".to_owned(), "15:8", "not a time"),
        (
            "[limits]\nmemory = 268435456".to_owned(),
            "15:10",
            "a bare number means MiB",
        ),
        (
            "[checker]\ncompare = \"token\"".to_owned(),
            "15:11",
            "did you mean `tokens`?",
        ),
        ("[checker]\ntolerance = -1".to_owned(), "15:13", "0 or more"),
        (
            "[checker]\nprotocol = \"cms\"".to_owned(),
            "15:12",
            "needs a `program`",
        ),
        (
            "[checker]\nprogram = \"c.c\"\ntolerance = 0.1".to_owned(),
            "16:13",
            "no effect",
        ),
        ("[constants]\nN = 10^9".to_owned(), "15:", "goes in quotes"),
        (
            "[[sample]]\nanswer = \"1\"".to_owned(),
            "14:1",
            "needs `input`",
        ),
        ("[[suite]]\nname = “s”".to_owned(), "15:8", "a curly quote"),
        (
            "[[suite]]\nname\u{a0}= \"s\"".to_owned(),
            "15:5",
            "a non-breaking space",
        ),
        (
            "[[suite]]\nname = \"../s\"".to_owned(),
            "15:8",
            "cannot be the name",
        ),
        (
            "[[suite]]\nname = \"auto\"".to_owned(),
            "15:8",
            "choose another name",
        ),
        (
            suite("[[suite]]\nname = \"S\""),
            "17:8",
            "two suites are named",
        ),
        (suite("cuont = 3"), "16:1", "did you mean `count`?"),
        (suite("count = -3"), "16:9", "a whole number"),
        (
            suite("count = 1000000000000"),
            "16:9",
            "at most 100000 tests",
        ),
        (
            suite("count = 2\nexhaustive = true"),
            "16:9",
            "cannot have `count`",
        ),
        (
            suite("where = [\"n = 3\", \"\\u2264 \\le\"]"),
            "16:",
            "single quotes",
        ),
        (suite("where = [\"1 \\u2264 m\"]"), "16:20", "`m`"),
        (suite("where = \"n = 11\""), "", "suite \"s\""),
        (suite("answer = \"[\""), "16:10", "not a valid glob"),
        (generator(" {sede}\""), "16:13", "did you mean `seed`?"),
        (generator("\"\ncount = 3"), "16:13", "add {seed}"),
        (
            suite("generator = \"python3 one.in\""),
            "16:13",
            "start with `one.in`",
        ),
        (
            "[[subtask]]\nname = \"a\"\npoints = nan".to_owned(),
            "16:10",
            "finite",
        ),
        (
            "[[submission]]\npath = \"one.in\"\nscore = 1".to_owned(),
            "15:8",
            "not a solution",
        ),
        (
            "<<<<<<< HEAD\na = 1\n=======\n>>>>>>> b".to_owned(),
            "14:1",
            "merge conflict",
        ),
    ];
    for (extra, position, message) in cases {
        let run = load(&Folder::sum_problem(&extra));
        run.exits(2)
            .says(&format!("problem.toml:{position}"))
            .says(message);
    }
}

#[test]
fn what_is_required_is_asked_for() {
    let cases = [
        ("name = \"Sum\"\n", "", "has no `name`"),
        (
            "reference = \"submissions/accepted/sum.c\"\n",
            "",
            "has no `reference`",
        ),
        (
            "accepted/sum.c",
            "acepted/sum.c",
            "did you mean `submissions/accepted/sum.c`?",
        ),
        (
            "name =",
            "format = 2\nhologram = true\nname =",
            "from a newer Cairn",
        ),
        ("a[n]", "a[k]", "problem.toml:10:3"),
        ("layout = '''\nn\na[n]\n'''", "", "needs a `layout`"),
    ];
    for (from, to, message) in cases {
        let dir = Folder::sum_problem("");
        dir.edit("problem.toml", from, to);
        load(&dir).exits(2).says(message);
    }
}

#[test]
fn however_it_is_saved_the_tests_are_the_same() {
    let extra =
        "[[sample]]\ninput = \"\"\"\n2\n1 2\n\"\"\"\n\n[[suite]]\nname = \"any\"\ncount = 3\n";
    let clean = format!("{SUM_TOML}{extra}");
    let crlf = clean.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let forms: [Vec<u8>; 6] = [
        crlf.clone().into(),
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean
            .replace('\n', " \t\n")
            .replace("\"\"\" \t", "\"\"\"")
            .trim_end()
            .into(),
        clean
            .replace("n <= 10", "n\u{a0}≤\u{a0}10")
            .replace("accepted/", "accepted\\\\")
            .into(),
    ];
    let dir = Folder::sum_problem(extra);
    dir.cairn(&["gen"]).exits(0);
    for form in forms {
        dir.write("problem.toml", form);
        dir.cairn(&["gen", "--check"]).exits(0);
    }
    dir.write("problem.toml", b"name = \"Caf\xe9\"");
    load(&dir)
        .exits(2)
        .says("not UTF-8")
        .says("problem.toml:1:12");
}

#[test]
fn a_huge_or_deep_file_is_refused() {
    load(&Folder::sum_problem(&"# padding\n".repeat(110_000)))
        .exits(2)
        .says("limit of 1 MiB");
    load(&Folder::sum_problem(&format!(
        "x = {}",
        "[".repeat(100_000)
    )))
    .exits(2);
    let dir = Folder::new();
    std::os::unix::fs::symlink("/dev/zero", dir.join("problem.toml")).unwrap();
    load(&dir).exits(2).says("limit of 1 MiB");
}

#[test]
fn submissions_are_files_or_folders_and_litter_is_not() {
    let scored =
        "[[submission]]\npath = \"submissions/partially_accepted/half way.PY\"\nscore = [20, 40]";
    let dir = Folder::sum_problem(scored);
    let files = [
        "wrong_answer/many/main.c",
        "wrong_answer/many/part.c",
        "partially_accepted/half way.PY",
        "accepted/shared.h",
        "accepted/sum.c~",
        "accepted/sum",
        "accepted/.DS_Store",
        "accepted/__pycache__/a.pyc",
        "README.md",
    ];
    for file in files {
        dir.write(format!("submissions/{file}"), SUM_C);
    }
    let problem = Problem::load(dir.path()).unwrap();
    let found = problem.submissions().unwrap();
    let found: Vec<_> = found
        .iter()
        .map(|it| (it.name.as_str(), it.expected, it.score.clone()))
        .collect();
    let expected = [
        ("submissions/accepted/sum.c", Expected::Accepted, None),
        (
            "submissions/partially_accepted/half way.PY",
            Expected::PartiallyAccepted,
            Some(20.0..=40.0),
        ),
        ("submissions/wrong_answer/many", Expected::WrongAnswer, None),
    ];
    assert_eq!(found, expected);

    dir.write("submissions/wrong-answer/a.c", SUM_C);
    let help = problem.submissions().unwrap_err().help.unwrap();
    assert_eq!(help, "did you mean `wrong_answer`?");
}

#[test]
fn saving_a_case_never_overwrites_another() {
    let dir = Folder::sum_problem("");
    let problem = Problem::load(dir.path()).unwrap();
    for input in ["1\n1\n", "1\n2\n", "1\n1\n"] {
        problem.save_case("off by one", input.as_bytes()).unwrap();
    }
    let names: Vec<_> = dir.files("cases").into_keys().collect();
    assert_eq!(names, ["off-by-one-2.in", "off-by-one.in"]);
    assert_eq!(dir.read("cases/off-by-one.in"), "1\n1\n");
}

#[test]
fn the_committed_schema_is_current() {
    let committed = fs::read_to_string(checkout().join("docs/problem.schema.json")).unwrap();
    let current = Folder::new().cairn(&["schema"]).stdout;
    assert!(
        committed == current,
        "run: cargo run -- schema > docs/problem.schema.json"
    );
}

#[test]
fn the_manual_names_every_key() {
    fn keys(schema: &serde_json::Value) -> Vec<String> {
        let tables = [&schema["properties"], &schema["items"]["properties"]];
        let entries = tables
            .into_iter()
            .filter_map(|table| table.as_object())
            .flatten();
        entries
            .flat_map(|(key, value)| [vec![key.clone()], keys(value)].concat())
            .collect()
    }
    let manual = fs::read_to_string(checkout().join("docs/problem-toml.md")).unwrap();
    let keys = keys(&cairn_problem::schema());
    assert!(keys.len() > 40, "{keys:?}");
    for key in keys {
        let spellings = [format!("`{key}`"), format!("[{key}]"), format!("[{key}.")];
        assert!(
            spellings.iter().any(|spelling| manual.contains(spelling)),
            "{key}"
        );
    }
}
