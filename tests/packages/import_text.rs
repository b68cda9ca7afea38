//! Nothing that a package hides comes into view, and nothing that it holds vanishes without a note.

use std::os::unix::fs::symlink;

use super::import::{SMALLEST, import, package, scores};
use crate::support::{Folder, SUM_C, needs};

fn with(files: &[(&str, &str)]) -> Folder {
    package(&[&SMALLEST, files].concat())
}

#[test]
fn tex_loses_its_comments_and_keeps_its_symbols() {
    let tex = r"\problemname{Sum}
Shown. % secret
\begin{comment}
secret

secret
\end{comment}
\iffalse secret \ifx a b secret \fi secret \else Otherwise. \fi
a\textless{}b\textgreater{}c\textasciicircum{}d\textbar{}e\textbackslash{}f\textasciitilde{}g
\unheardof{kept}
";
    let dir = with(&[
        ("problem_statement/problem.en.tex", tex),
        (
            "problem_statement/problem.sv.tex",
            "\\problemname{Summa}\nHej.\n",
        ),
    ]);
    import(&dir, "package").exits(0).says("without \\unheardof");
    dir.cairn(&["-C", "new", "statement", "-o", "out.html"])
        .exits(0);
    let page = dir.read("new/out.html");
    for text in ["Shown.", "Otherwise.", "a&lt;b&gt;c^d|e\\f~g", "kept"] {
        assert!(page.contains(text), "{text}: {page}");
    }
    assert!(!dir.read("new/statement.md").contains("secret"));
    assert_eq!(dir.read("new/statement.sv.md"), "# Summa\n\nHej.\n");
}

#[test]
fn groups_keep_their_validator_arguments_and_what_is_missing_is_listed() {
    let validator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n\
        int n; return scanf(\"%d\", &n) == 1 && argc == 2 && n <= atoi(argv[1]) ? 42 : 43; }\n";
    let group = |points, most| {
        format!(
            "accept_score: 1\naccept_score: {points}\ngrader_flags: min\ninput_validator_flags: '{most}'\n"
        )
    };
    let dir = package(&[
        ("problem.yaml", "type: scoring\nlimits: {time_limit: 1}\n"),
        ("data/secret/g1/testdata.yaml", &group(30, 1)),
        ("data/secret/g1/a.in", "1\n2\n"),
        ("data/secret/g1/a.ans", "2\n"),
        ("data/secret/g2/testdata.yaml", &group(50, 2)),
        ("data/secret/g2/b.in", "2\n2 3\n"),
        ("data/secret/g2/b.ans", "5\n"),
        ("data/secret/g3/testdata.yaml", &group(20, 3)),
        ("input_validators/count.c", validator),
        ("input_validators/a.exe", "MZ"),
        ("input_validators/format.viva", "<n>;"),
        ("submissions/accepted/sum.c", SUM_C),
    ]);
    symlink("../g2/gone.in", dir.join("package/data/secret/g3/gone.in")).unwrap();
    import(&dir, "package")
        .exits(0)
        .says("repeat a key, whose last value is used")
        .says("data/secret/g3/ has no tests")
        .says("lead to no file, and are left out: data/secret/g3/gone.in")
        .says("it is in VIVA")
        .never_says("a.exe");
    assert_eq!(scores(&dir), [80.0]);
    dir.write("new/cases/g1/long.in", "2\n1 1\n");
    dir.write("new/cases/g1/long.ans", "2\n");
    dir.cairn(&["-C", "new", "gen"])
        .exits(1)
        .says("g1-long is invalid in subtask");
}

#[test]
fn constants_are_filled_in_and_links_reach_into_the_checkout() {
    let dir = with(&[("statement/problem.en.md", "At most {{most}}.\n")]);
    dir.write("package/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1}\nconstants: {most: 12, start: 0}\n");
    dir.write(".git/HEAD", "");
    dir.write("common/sum.c", SUM_C.replace("sum = 0", "sum = {{start}}"));
    dir.write("package/submissions/accepted/README", "");
    symlink(
        "../../../common/sum.c",
        dir.join("package/submissions/accepted/sum.c"),
    )
    .unwrap();
    import(&dir, "package")
        .exits(0)
        .says("leave the package, and their files are copied");
    assert_eq!(scores(&dir), [100.0]);
    assert_eq!(dir.read("new/statement.md"), "At most 12.\n");
}

#[test]
fn what_an_interrupted_run_left_is_removed_by_the_next() {
    let dir = with(&[]);
    dir.write(".cairn-draft-abc/problem/cases/1.in", "1\n");
    import(&dir, "package").exits(0);
    assert!(!dir.exists(".cairn-draft-abc"));
}

#[test]
fn a_package_whose_secret_tests_were_never_generated_says_so() {
    let dir = package(&[
        SMALLEST[0],
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "1\n"),
    ]);
    import(&dir, "package").exits(0).says("has only samples");
    import(&with(&[]), "package")
        .exits(0)
        .never_says("only samples");
}

#[test]
fn a_validator_in_checktestdata_is_converted_and_used() {
    if !(needs("pyctd") && needs("python3")) {
        return;
    }
    let script = "INT(1, 5, n) NEWLINE REP(n, SPACE) INT(1, 9) END NEWLINE EOF";
    let dir = with(&[
        ("input_validators/format.ctd", script),
        ("input_validators/broken.ctd", "INT(1,"),
    ]);
    import(&dir, "package")
        .exits(0)
        .says("format.py is converted from")
        .says("broken.ctd is not used: pyctd cannot convert it");
    for (input, status) in [("2\n9 1\n", 0), ("2\n10 1\n", 1)] {
        dir.write("new/try.in", input);
        dir.cairn(&["-C", "new", "validate", "try.in"])
            .exits(status);
    }
}

#[test]
fn scores_for_a_grader_of_the_package_are_no_judge_error() {
    let checker = "#include <stdio.h>\nint main(int argc, char **argv) { char path[4096];\n\
        sprintf(path, \"%s/score.txt\", argv[3]); fputs(\"8\", fopen(path, \"w\")); return 42; }\n";
    let metadata = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 1}\n";
    let dir = package(&[
        ("problem.yaml", metadata),
        (
            "data/secret/testdata.yaml",
            "grading: custom\nrange: 0 10\n",
        ),
        ("data/secret/a.in", "1\n2\n"),
        ("data/secret/a.ans", "2\n"),
        ("data/secret/b.in", "1\n3\n"),
        ("data/secret/b.ans", "3\n"),
        ("output_validators/eight.c", checker),
        ("submissions/partially_accepted/sum.c", SUM_C),
    ]);
    import(&dir, "package")
        .exits(0)
        .says("a way that Cairn lacks");
    assert_eq!(scores(&dir), [8.0]);
}

#[test]
fn an_interactive_package_gets_room_for_a_long_dialogue() {
    let metadata = "validation: custom interactive\nlimits: {time_limit: 1}\n";
    let dir = with(&[
        ("problem.yaml", metadata),
        ("output_validators/yes.c", "int main(void) { return 42; }\n"),
    ]);
    import(&dir, "package").exits(0);
    assert!(
        dir.read("new/problem.toml")
            .contains("output = \"1024MiB\"")
    );
}
