//! Each kind of task in each format: export and then import keep every verdict and score, or the
//! export is refused. The problems have no layout, which spares building its validator each time.

use super::round_trip::round_trip;
use crate::support::{Folder, SUM_C, needs};

const FORMATS: [&str; 5] = ["kattis", "kattis-2025", "domjudge", "polygon", "cms"];
const SUBTASKS: &str = "[[subtask]]\nname = 'short'\npoints = 40\ntests = ['cases-a']\n\
    [[subtask]]\nname = 'long'\npoints = 60\ntests = ['cases-b', 'cases-c']\nscoring = 'sum'\n";
const LINES: &str = "[checker]\ncompare = 'lines'\n";

fn problem(manifest: &str) -> Folder {
    let dir = Folder::copy_of("tests/fixtures/packages");
    dir.write("problem.toml", format!("name = 'The Sum'\n{manifest}"));
    dir.write("statement.md", "Add them up.\n");
    for (name, input, answer) in [
        ("a", "1\n4\n", "4\n"),
        ("b", "2\n0 3\n", "3\n"),
        ("c", "2\n1 5\n", "6\n"),
    ] {
        dir.write(format!("cases/{name}.in"), input);
        dir.write(format!("cases/{name}.ans"), answer);
    }
    dir
}

fn with_programs(manifest: &str, right: &str) -> Folder {
    let dir = problem(manifest);
    dir.write("submissions/accepted/sum.c", right);
    dir.write("submissions/wrong_answer/last.c", right.replace("+=", "="));
    dir
}

fn check(dir: &Folder, formats: &[&str]) {
    if !needs("typst") {
        return;
    }
    round_trip(dir, formats);
    for format in FORMATS.iter().filter(|it| !formats.contains(it)) {
        dir.cairn(&["export", format, "-o", "refused"])
            .exits(2)
            .says("unsupported-task");
        assert!(!dir.exists("refused"));
    }
}

#[test]
fn batch() {
    check(
        &with_programs(&format!("[input]\n{LINES}"), SUM_C),
        &FORMATS,
    );
}

#[test]
fn partial_scores_in_subtasks() {
    let dir = with_programs(
        &format!("[input]\n[checker]\nprogram = 'checker.c testlib'\n{SUBTASKS}"),
        SUM_C,
    );
    dir.write(
        "submissions/partially_accepted/above.c",
        SUM_C.replace("sum = 0", "sum = 1"),
    );
    if needs("typst") {
        round_trip(&dir, &["kattis", "kattis-2025", "polygon", "cms"]);
    }
}

#[test]
fn interactive() {
    let manifest = "[input]\nhidden = []\n[interactor]\nprogram = 'interactor.c kattis'\nprotocol = 'kattis'\n";
    let dir = with_programs(manifest, SUM_C);
    for name in ["a", "b", "c"] {
        dir.write(format!("cases/{name}.ans"), "");
    }
    check(&dir, &FORMATS);
}

#[test]
fn graders_and_attachments() {
    if !needs("python3") || !needs("typst") {
        return;
    }
    let graders = "[grader]\nc = 'jury/main.c'\npython = 'jury/main.py'\n";
    let function = "#include \"sum.h\"\nint add(int sum, int value) { return sum += value; }\n";
    let dir = with_programs(&format!("[input]\n{graders}{LINES}{SUBTASKS}"), function);
    dir.write("jury/sum.h", "int add(int sum, int value);\n");
    dir.write(
        "jury/main.c",
        "#include \"sum.h\"\n".to_owned() + &SUM_C.replace("+= value", "= add(sum, value)"),
    );
    dir.write(
        "jury/main.py",
        "import solution\ninput()\nprint(solution.total(map(int, input().split())))\n",
    );
    dir.write("submissions/accepted/short.py", "total = sum\n");
    dir.write("attachments/hint.txt", "add\n");
    round_trip(&dir, &["kattis", "kattis-2025", "cms"]);
    dir.cairn(&["export", "polygon", "-o", "out"])
        .exits(0)
        .says("the grader for Python");
    dir.remove("submissions/accepted/short.py");
    round_trip(&dir, &["polygon"]);
    for format in ["kattis", "kattis-2025", "polygon", "cms"] {
        assert_eq!(
            dir.read(format!("back-{format}/attachments/hint.txt")),
            "add\n"
        );
    }
    dir.cairn(&["export", "domjudge", "-o", "out"])
        .exits(2)
        .says("DOMjudge has no graders");
}

#[test]
fn named_files() {
    let opens = "int n;\nfreopen(\"sum.in\", \"r\", stdin), freopen(\"sum.out\", \"w\", stdout);";
    let manifest = format!("[input]\n[files]\ninput = 'sum.in'\noutput = 'sum.out'\n{LINES}");
    check(
        &with_programs(&manifest, &SUM_C.replace("int n;", opens)),
        &["polygon", "cms"],
    );
}

#[test]
fn output_only() {
    for subtasks in ["", SUBTASKS] {
        let dir = problem(&format!("output_only = true\n[input]\n{LINES}{subtasks}"));
        dir.write("cases/sample/1.in", "1\n9\n");
        dir.write("cases/sample/1.ans", "9\n");
        for (name, output) in [("a", "4\n"), ("b", "3\n"), ("c", "6\n")] {
            dir.write(format!("submissions/accepted/all/{name}.out"), output);
        }
        dir.write("submissions/partially_accepted/one/b.out", "3\n");
        check(&dir, &["kattis-2025", "cms"]);
    }
}

#[test]
fn multi_pass() {
    let jury = "read n < $1; read got; [ \"$got\" = $n ] || exit 43\n\
        [ $n = 2 ] && echo 1 > $3/nextpass.in; exit 42";
    for (table, jury) in [
        ("checker", jury.to_owned()),
        ("interactor", format!("cat $1; {jury}")),
    ] {
        let dir = problem(&format!(
            "[input]\nhidden = []\n[{table}]\nprogram = 'jury.sh'\npasses = 2\n"
        ));
        dir.write("jury.sh", jury);
        let echo = SUM_C.replace("while", "sum = n; while (0) if");
        dir.write("submissions/accepted/echo.c", &echo);
        dir.remove("cases/a.in");
        dir.remove("cases/a.ans");
        dir.write(
            "submissions/wrong_answer/first_pass.c",
            echo.replace("sum = n", "sum = 2"),
        );
        check(&dir, &["kattis-2025", "domjudge"]);
    }
}
