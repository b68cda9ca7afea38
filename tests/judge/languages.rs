//! The languages whose compilers are too slow to start in every test: one program shows all.

use super::bench::{assert_verdict, column, judge, one_test, report};
use crate::support::{Folder, needs};

/// Each program echoes 1, crashes on 2, takes 500 MB on 3, and recurses a million deep on 4.
fn gets_each_verdict(tool: &str, extension: &str) {
    if !needs(tool) {
        return;
    }
    let dir = Folder::copy_of("tests/fixtures/languages");
    for number in 1..=4 {
        dir.write(format!("tests/{number}.in"), format!("{number}\n"));
        dir.write(format!("tests/{number}.ans"), format!("{number}\n"));
    }
    let words = format!("four.{extension} --tests tests --keep-going --time-limit 10");
    let report = report(&dir, &words);
    let verdicts = column(&report, "verdict");
    assert_eq!(verdicts, ["AC", "RTE", "MLE", "AC"], "{report:#}");
}

#[test]
fn go() {
    gets_each_verdict("go", "go");
}

#[test]
fn kotlin() {
    gets_each_verdict("kotlinc", "kt");
}

#[test]
fn c_sharp() {
    gets_each_verdict("mcs", "cs");
}

#[test]
fn pascal() {
    gets_each_verdict("fpc", "pas");
}

#[test]
fn a_compilers_cache_is_filled_once_and_no_build_changes_it_for_the_next() {
    let dir = one_test();
    let language = "[notes]\nextensions = ['note']\ntool = 'sh'\nwarm_up = 'warm'\n\
        compile = \"{tool} -c 'mkdir -p .cache; cat $0 >> .cache/seen; cat .cache/seen > out' {main}\"\n\
        run = 'cat {dir}/out'\n";
    dir.write("config/cairn/languages.toml", language);
    for name in ["first", "second"] {
        dir.write("a.note", name);
        dir.write("tests/1.ans", format!("warm{name}\n"));
        assert_verdict(&dir, "a.note --tests tests", "AC");
    }
    dir.write(
        "problem.toml",
        "name = 'A'\n[input]\n[languages.go]\nwarm_up = ''\n",
    );
    judge(&dir, "a.note --tests tests")
        .exits(2)
        .says("may not set `warm_up`");
}
