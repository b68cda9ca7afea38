//! CMS's italy_yaml layout, as task-maker writes it and as CMS's loader leaves it.

use super::import::{import, package, scores};
use crate::support::{Folder, SUM_C, needs};

const TASK: &str =
    "name: somma\ntitle: La somma\ntime_limit: 1.5\nmemory_limit: 64\ninfile: ''\noutfile: ''\n";
const GEN: &str = "#ST: 0\n#COPY: testo/input0.txt\n# a remark\n#ST: 30\n#STNAME: uno\n1 7\n\
    #ST: 70\n#STNAME: tutti\n#STDEP: uno\n2 1 # two\n";

fn task() -> Folder {
    let wrong = "// @check-accepted: uno\n// @check-wrong-answer: tutti\n".to_owned()
        + &SUM_C.replace("+=", "=");
    package(&[
        ("task.yaml", TASK),
        ("gen/GEN", GEN),
        ("input/input0.txt", "1\n5\n"),
        ("output/output0.txt", "5\n"),
        ("input/input1.txt", "1\n7\n"),
        ("output/output1.txt", "7\n"),
        ("input/input2.txt", "2\n1 2\n"),
        ("output/output2.txt", "3\n"),
        ("testo/testo.md", "Somma i numeri.\n"),
        ("sol/soluzione.c", SUM_C),
        ("sol/ultimo.c", &wrong),
        ("sol/boh.c", SUM_C),
    ])
}

#[test]
fn a_task_of_task_makers() {
    let dir = task();
    import(&dir, "package")
        .exits(0)
        .says("\"La somma\" (from cms, 3 tests")
        .says("skipped unjudged/boh.c");
    assert_eq!(scores(&dir), [100.0, 30.0]);
    assert!(
        dir.read("new/problem.toml")
            .contains("time = \"1.5s\"\nmemory = \"64MiB\"")
    );
    assert_eq!(dir.read("new/cases/sample/01.in"), "1\n5\n");
    assert_eq!(dir.read("new/statement.it.md"), "Somma i numeri.\n");
}

#[test]
fn a_task_that_cannot_be_judged_is_refused_with_its_reason() {
    for (name, text, reason) in [
        ("gen/GEN", "1\n2\n3\n4\n", "lacks input/input3.txt"),
        ("gen/GEN", "#ST: many\n1\n", "line 1"),
        ("check/checker", "\0ELF", "its source is not beside it"),
    ] {
        let dir = task();
        dir.write(format!("package/{name}"), text);
        import(&dir, "package").exits(2).says(reason);
    }
}

#[test]
fn a_contest_sums_its_tests_and_is_replaced_after_cms_has_read_it() {
    if !needs("typst") {
        return;
    }
    let tables = "[checker]\ncompare = 'lines'\n[[suite]]\nname = 'any'\ncount = 4\n\
        [[subtask]]\nname = 'all'\npoints = 100\nscoring = 'sum'\n";
    let dir = Folder::sum_problem(tables);
    dir.write("contest.toml", "name = 'Spring Cup'\nproblems = ['.']\n");
    let export = || dir.cairn(&["export", "cms", "--all", "-o", "out"]);
    export().exits(0);
    let task = dir.read("out/sum/task.yaml");
    for line in [
        "score_mode: max\n",
        "score_type: Sum\n",
        "score_type_parameters: 25\n",
    ] {
        assert!(task.contains(line), "{task}");
    }
    assert!(
        dir.read("out/contest.yaml")
            .contains("description: Spring Cup")
    );
    for mark in [".itime_contest", "sum/.itime", "sum/.import_error"] {
        dir.write(format!("out/{mark}"), "");
    }
    export().exits(0);
    assert!(!dir.exists("out/sum/.itime"));
}
