//! Importing packages as other tools write them, and refusing those that are unsound.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use crate::support::{Folder, Run, SUM_C};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const SMALLEST: [(&str, &str); 3] = [
    ("problem.yaml", "limits: {time_limit: 1}\n"),
    ("data/secret/1.in", "1\n2\n"),
    ("data/secret/1.ans", "2\n"),
];

fn last_only() -> String {
    SUM_C.replace("+=", "=")
}

fn write_zip(dir: &Folder, files: &[(&str, &str)], links: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(dir.join("package.zip")).unwrap());
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(name, target, SimpleFileOptions::default())
            .unwrap();
    }
    zip.finish().unwrap();
}

pub fn package(files: &[(&str, &str)]) -> Folder {
    let dir = Folder::new();
    files
        .iter()
        .for_each(|(name, text)| dir.write(format!("package/{name}"), text));
    dir
}

pub fn import(dir: &Folder, package: &str) -> Run {
    dir.cairn(&["import", package, "-o", "new"])
}

/// Every solution must do as its folder says.
pub fn scores(dir: &Folder) -> Vec<f64> {
    let report = dir.cairn(&["-C", "new", "judge", "--json"]).exits(0).json();
    let solutions = report["submissions"].as_array().unwrap().iter();
    solutions.map(|it| it["score"].as_f64().unwrap()).collect()
}

#[test]
fn a_legacy_package_with_its_quirks() {
    let dir = package(&[
        (
            "problem.yaml",
            "\u{feff}# no name here\r\nauthor: The Jury\r\nvalidator_flags: float_tolerance 1e-4\r\nlimits:\r\n",
        ),
        (
            "problem_statement/problem.en.tex",
            "\\problemname{Old Sum}\nAdd $n$ numbers.\n\\section*{Input}\nThem.\n",
        ),
        ("data/sample/1.in", "1\n5\n"),
        ("data/sample/1.ans", "5.00001\n"),
        ("data/secret/deep/er/a b.in", "2\n1 2\n"),
        ("data/secret/deep/er/a b.ans", "3\n"),
        ("data/secret/deep/er/a b.desc", "a remark"),
        ("data/secret/testdata.yaml", "# nothing\n"),
        ("input_format_validators/format.viva", "<n>;"),
        (
            "input_format_validators/any/build",
            "#!/bin/sh\ncc -o run any.c\n",
        ),
        (
            "input_format_validators/any/any.c",
            "int main(void) { return 42; }\n",
        ),
        (
            "input_format_validators/strict.c",
            "int main(void) { return 43; }\n",
        ),
        ("submissions/accepted/sum.c", SUM_C),
        ("submissions/accepted/sum.hs", "main = return ()\n"),
        (
            "submissions/accepted/old.py",
            "#!/usr/bin/env python2\nprint 1\n",
        ),
        (
            "submissions/run_time_error/two/a.c",
            "int fail(void);\nint main(void) { return fail(); }\n",
        ),
        (
            "submissions/run_time_error/two/b.c",
            "int fail(void) { return 1; }\n",
        ),
    ]);
    import(&dir, "package")
        .exits(0)
        .says("\"Old Sum\" (from kattis, 2 tests, 2 solutions)")
        .says("skipped unjudged/accepted/sum.hs")
        .says("Python 2")
        .says("format.viva is not used")
        .says("strict.c is not used")
        .says("5 times the slowest accepted run");
    assert_eq!(scores(&dir), [100.0, 0.0]);
    assert!(
        dir.read("new/problem.toml")
            .contains("jury/input_format_validators/any")
    );
    assert_eq!(
        dir.read("new/statement.md"),
        "Add $n$ numbers.\n\n## Input\n\nThem.\n"
    );
    assert_eq!(dir.read("new/data/secret/deep-er-a_b.in"), "2\n1 2\n");
}

#[test]
fn a_2025_package_with_groups_links_and_constants() {
    let dir = package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nname: {de: Summe, en: Sum}\ntype: [scoring]\ncredits: {authors: [{name: The Jury}]}\nlimits: {time_limit: 1.5}\nconstants: {right: 42}\n",
        ),
        (
            "statement/problem.en.md",
            "Exit with {{right}}.\n{{nextsample}}\n",
        ),
        ("data/secret/g1/test_group.yaml", "max_score: 30\n"),
        ("data/secret/g1/1.in", "1\n5\n"),
        ("data/secret/g1/1.ans", "5\n"),
        (
            "data/secret/g1-more/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\n",
        ),
        ("data/secret/g1-more/2.in", "2\n1 2\n"),
        ("data/secret/g1-more/2.ans", "3\n"),
        (
            "data/secret/g2/test_group.yaml",
            "max_score: 10\nrequire_pass: secret/g1-more\n",
        ),
        ("data/secret/g2/3.in", "1\n0\n"),
        ("data/secret/g2/3.ans", "0\n"),
        (
            "output_validator/exit.h",
            "enum { RIGHT = {{right}}, WRONG };\n",
        ),
        (
            "output_validator/same.c",
            "#include <stdio.h>\n#include \"exit.h\"\nint main(int argc, char **argv) { return getchar() == getc(fopen(argv[2], \"r\")) ? RIGHT : WRONG; }\n",
        ),
        (
            "submissions/submissions.yaml",
            "mixed/*:\n  required: [WA, TLE]\n  score: [50, 70]\n",
        ),
        ("submissions/accepted/sum.c", SUM_C),
        ("submissions/mixed/last.c", &last_only()),
    ]);
    for file in ["1.in", "1.ans"] {
        symlink(
            format!("../g1/{file}"),
            dir.join(format!("package/data/secret/g1-more/{file}")),
        )
        .unwrap();
    }
    import(&dir, "package")
        .exits(0)
        .says("\"Sum\" (from kattis-2025, 3 tests, 3 subtasks");
    assert_eq!(scores(&dir), [100.0, 60.0]);
    let manifest = dir.read("new/problem.toml");
    for line in [
        "time = \"1.5s\"",
        "author = \"The Jury\"",
        "rejected/last.c\"\nscore = [50, 70]",
    ] {
        assert!(manifest.contains(line), "{manifest}");
    }
    assert_eq!(dir.read("new/statement.md"), "Exit with 42.\n\n");
}

#[test]
fn a_domjudge_zip_made_on_a_mac() {
    let dir = Folder::new();
    let marked = last_only() + "/* @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT */\n";
    let files = [
        (
            "sum/domjudge-problem.ini",
            "name = 'Sum; again'\ntimelimit='2.5'\n",
        ),
        ("sum/data/secret/1.in", "2\n1 2\n"),
        ("sum\\data\\secret\\1.ans", "3\n"),
        ("sum/submissions/other/last.c", &marked),
        ("__MACOSX/sum/data/secret/._1.in", "junk"),
    ];
    write_zip(&dir, &files, &[]);
    import(&dir, "package.zip")
        .exits(0)
        .says("\"Sum; again\" (from domjudge, 1 test");
    assert!(dir.exists("new/submissions/rejected/last.c"));
    assert!(dir.read("new/problem.toml").contains("time = \"2.5s\""));
    assert_eq!(scores(&dir), [0.0]);
}

const POLYGON_XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="sum" url="">
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum &amp; Co"/></names>
  <judging cpu-name="any" input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test cmd="gen 1" group="1" method="generated" points="25.0" sample="false"/>
        <test group="0" method="manual" points="0.0" sample="true"/>
        <test group="2" method="manual" points="75.0"/>
      </tests>
      <groups>
        <group name="0" points-policy="each-test"/>
        <group name="1" points-policy="each-test"/>
        <group name="2" points="75.0" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp" type="cpp.g++17"/><binary path="check.exe" type="exe.win32"/><testset><test-count>0</test-count><tests/></testset></checker>
    <validators><validator><source path="files/val.cpp" type="cpp.g++17"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/last.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
  <tags><tag value="math"/></tags>
</problem>
"#;

#[test]
fn a_polygon_package_made_on_windows() {
    let dir = package(&[
        ("problem.xml", POLYGON_XML),
        ("tests/01", "1\r\n5\r\n"),
        ("tests/01.a", "5\r\n"),
        ("tests/02", "2\r\n1 2\r\n"),
        ("tests/02.a", "3\r\n"),
        ("tests/03", "1\r\n9\r\n"),
        ("files/val.cpp", "#include \"testlib.h\"\n"),
        ("solutions/sum.c", SUM_C),
        ("solutions/last.c", &last_only()),
    ]);
    import(&dir, "package")
        .exits(2)
        .says("lacks tests/03.a")
        .says("full package");
    dir.write("package/tests/03.a", "9\r\n");
    import(&dir, "package")
        .exits(0)
        .says("Sum & Co")
        .says("needs a testlib.h");
    assert_eq!(scores(&dir), [100.0, 25.0]);
    let samples: Vec<_> = dir.files("new/data/sample").into_values().collect();
    assert_eq!(samples, ["3\n", "2\n1 2\n"].map(Vec::from));
}

#[test]
fn a_path_that_leaves_the_package_is_refused() {
    let dir = Folder::new();
    for name in [
        "../outside",
        "data/../../outside",
        "..\\outside",
        "C:/outside",
    ] {
        write_zip(&dir, &[&SMALLEST[..], &[(name, "x")]].concat(), &[]);
        import(&dir, "package.zip")
            .exits(2)
            .says("leaves the package");
    }
    let outside = dir.join("package.zip").display().to_string();
    for target in ["../../../package.zip", &outside] {
        write_zip(&dir, &SMALLEST, &[("data/secret/2.in", target)]);
        import(&dir, "package.zip")
            .exits(2)
            .says("leaves the package");
    }
    write_zip(&dir, &SMALLEST, &[("data/secret/again", "..")]);
    import(&dir, "package.zip").exits(2).says("circle");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);

    let dir = package(&SMALLEST);
    symlink("../../../private", dir.join("package/data/secret/2.in")).unwrap();
    import(&dir, "package").exits(2).says("leaves the package");
}

#[test]
fn a_package_past_the_stated_size_is_refused() {
    let dir = package(&SMALLEST);
    let grow = |name: &str, size| File::create(dir.join(name)).unwrap().set_len(size).unwrap();
    grow("package/huge", 3 << 30);
    import(&dir, "package")
        .exits(2)
        .says("larger than 2048 MiB");
    grow("package/huge", 2 << 30);
    for copy in 0..4 {
        symlink("huge", dir.join(format!("package/copy{copy}"))).unwrap();
    }
    import(&dir, "package").exits(2).says("more than 8 GiB");

    // The size that the zip's directory states for its last file is changed, to more and to less.
    for (size, message) in [(3u32 << 30, "larger than 2048 MiB"), (1, "sound zip")] {
        write_zip(&dir, &SMALLEST, &[]);
        let mut bytes = fs::read(dir.join("package.zip")).unwrap();
        let header = bytes
            .windows(4)
            .rposition(|it| it == b"PK\x01\x02")
            .unwrap();
        bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
        dir.write("package.zip", bytes);
        import(&dir, "package.zip").exits(2).says(message);
    }
    assert!(!dir.exists("new"));
}

#[test]
fn an_existing_folder_is_never_overwritten() {
    let dir = package(&SMALLEST);
    dir.write("new/mine.txt", "keep me");
    import(&dir, "package").exits(2).says("exists already");
    assert!(dir.files("new").into_keys().eq(["mine.txt"]));
}

#[test]
fn what_cairn_cannot_judge_is_refused() {
    for (yaml, message) in [
        ("type: multi-pass\n", "has none"),
        ("validation: custom\n", "has none"),
        ("validator_flags: nearly\n", "unknown flag"),
        ("limits: {memory: lots}\n", "not a size"),
        ("name: [\n", "not YAML"),
    ] {
        let dir = package(&SMALLEST);
        dir.write("package/problem.yaml", yaml);
        import(&dir, "package").exits(2).says(message);
        assert!(!dir.exists("new"));
    }
}
