use serde_json::Value;

use super::{sum_with, weak_problem};
use crate::support::{Folder, SUM_C, needs};

fn missed(json: &Value) -> &[Value] {
    json["solutions"][0]["missed"].as_array().unwrap()
}

fn has(list: &Value, field: &str, text: &str) -> bool {
    list.as_array().unwrap().iter().any(|it| it[field] == text)
}

#[test]
fn every_missed_mutant_passes_the_tests_and_fails_on_its_input() {
    let dir = weak_problem();
    let json = dir.cairn(&["audit", "--json"]).exits(1).json();
    let solution = &json["solutions"][0];
    assert!(has(&solution["missed"], "after", "if (0) here = 0;"));
    assert!(has(&solution["missed"], "mistake", "narrower type"));
    assert!(has(
        &solution["undistinguished"],
        "after",
        "if (here >= best) best = here;"
    ));
    assert_eq!(json["mutants"]["missed"], missed(&json).len());

    let source = dir.read("submissions/accepted/stretch.c");
    for mutant in missed(&json) {
        let text = |field: &str| mutant[field].as_str().unwrap();
        dir.write("mutant.c", source.replace(text("before"), text("after")));
        dir.cairn(&["judge", "mutant.c"]).exits(0);
        dir.write("proof/1.in", text("input"));
        dir.write("proof/1.ans", text("expected"));
        dir.cairn(&["validate", "proof/1.in"]).exits(0);
        dir.cairn(&["judge", "mutant.c", "--tests", "proof"])
            .exits(1);
    }

    assert_eq!(dir.cairn(&["audit", "--json"]).json(), json);
    assert_eq!(
        dir.cairn(&["audit", "--json", "--no-cache", "-j3"]).json(),
        json
    );
}

/// Audits the solution in another language, with the C one out of the way.
fn has_caught_and_missed_mutants(file: &str, tool: &str, mutants: &str) {
    if !needs(tool) {
        return;
    }
    let dir = weak_problem();
    dir.remove("submissions");
    dir.edit("problem.toml", "submissions/accepted/stretch.c", file);
    let json = dir
        .cairn(&["audit", "--json", "--mutants", mutants])
        .exits(1)
        .json();
    assert!(!missed(&json).is_empty(), "{json}");
    assert!(json["mutants"]["caught"].as_u64() > Some(0));
}

#[test]
fn cpp_is_mutated_though_some_mutants_do_not_compile_together() {
    has_caught_and_missed_mutants("others/stretch.cpp", "g++", "20");
}

#[test]
fn rust_is_mutated() {
    has_caught_and_missed_mutants("others/stretch.rs", "rustc", "7");
}

#[test]
fn python_is_mutated() {
    has_caught_and_missed_mutants("others/stretch.py", "python3", "6");
}

/// Without a layout, as a search would start the JVM hundreds of times.
#[test]
fn java_is_mutated() {
    if !needs("javac") {
        return;
    }
    let dir = weak_problem();
    dir.remove("submissions");
    dir.write(
        "problem.toml",
        "name = \"Java\"\nreference = \"others/Stretch.java\"\n[input]\n",
    );
    dir.write("cases/a.in", "2\n1 2\n");
    let json = dir.cairn(&["audit", "--json"]).exits(0).json();
    let survivors = &json["solutions"][0]["undistinguished"];
    assert!(has(survivors, "after", "if (false) here = 0;"));
    assert!(!has(survivors, "after", "best = Math.min(best, here);"));
    assert!(json["mutants"]["caught"].as_u64() > Some(3));
}

#[test]
fn bounds_answers_and_wrong_solutions_are_measured() {
    let dir = Folder::sum_problem(
        "[[sample]]\ninput = \"1\\n0\\n\"\n[[sample]]\ninput = \"2\\n1 2\\n\"\n",
    );
    let verdict = SUM_C.replace(
        r#"printf("%lld\n", sum)"#,
        r#"puts(sum > 50 ? "Many" : "Few")"#,
    );
    dir.write("submissions/accepted/sum.c", &verdict);
    dir.write(
        "submissions/wrong_answer/passes.c",
        verdict.replace("50", "9"),
    );
    dir.write(
        "submissions/wrong_answer/barely.c",
        verdict.replace("50", "2"),
    );
    let run = dir.cairn(&["audit", "--mutants=0"]);
    run.exits(1)
        .says("always Few")
        .says("never Many")
        .says("n = 10");
    run.says("passes every test")
        .says("hangs on sample/02 alone");
}

#[test]
fn an_accepted_solution_that_is_wrong_is_a_finding_of_its_own() {
    let dir = Folder::sum_problem("[[sample]]\ninput = \"1\\n2\\n\"\n");
    dir.edit("problem.toml", "n <= 10", "n <= 1");
    dir.write(
        "submissions/accepted/flawed.c",
        sum_with("if (value == 100) sum--;"),
    );
    let json = dir.cairn(&["audit", "--json"]).exits(1).json();
    assert_eq!(json["solutions"][1]["fails_on"]["input"], "1\n100\n");
}

#[test]
fn without_a_layout_mutants_are_run_but_none_is_called_missed() {
    let toml = "name = \"Sum\"\nreference = \"sum.c\"\n[input]\n";
    let dir = Folder::with(&[
        ("problem.toml", toml),
        ("sum.c", SUM_C),
        ("cases/a.in", "1\n5\n"),
    ]);
    dir.cairn(&["audit"])
        .exits(0)
        .says("no mutant can be proved wrong");
    let json = dir.cairn(&["audit", "--json"]).json();
    assert!(json["searched"].is_null() && json["mutants"]["caught"].as_u64() > Some(0));
    dir.cairn(&["harden"]).exits(2).says("`layout`");
}

#[test]
fn a_checker_that_crashes_catches_nothing() {
    let dir =
        Folder::sum_problem("[[suite]]\nname = \"any\"\n[checker]\nprogram = \"fragile.c\"\n");
    let checker = r#"#include <assert.h>
        #include <stdio.h>
        int main(int count, char **paths) { int sum; assert(fscanf(fopen(paths[2], "r"), "%d", &sum) == 1); }"#;
    dir.write("fragile.c", checker);
    dir.write("submissions/wrong_answer/silent.c", "int main(void) {}");
    dir.cairn(&["audit", "--mutants=0"])
        .exits(3)
        .says("secret/any-01");
}

#[test]
fn mutants_on_which_the_checker_crashes_are_not_counted() {
    let dir =
        Folder::sum_problem("[[suite]]\nname = \"any\"\n[checker]\nprogram = \"fragile.c\"\n");
    let checker = r#"#include <assert.h>
        #include <stdio.h>
        long first(char *path) { long value = -1; fscanf(fopen(path, "r"), "%ld", &value); return value; }
        int main(int count, char **paths) { assert(first(paths[2]) == first(paths[3])); }"#;
    dir.write("fragile.c", checker);
    let audit = dir.cairn(&["audit", "--json", "--mutants=12"]).json();
    let reason = audit["unjudged"][0]["reason"].as_str().unwrap_or_default();
    assert!(reason.contains("of its mutants got no verdict"), "{audit}");
    assert_eq!(audit["mutants"]["missed"], 0);
}

#[test]
fn an_audit_without_time_says_that_it_was_cut_short_and_hides_nothing_from_the_next() {
    let dir = weak_problem();
    let json = dir.cairn(&["audit", "--time=1ms", "--json"]).json();
    assert_eq!(json["cut_short"], true);
    assert!(json["mutants"]["caught"].as_u64() > Some(0));
    dir.cairn(&["audit", "--time=1ms"]).says("cut short");

    let after = dir.cairn(&["audit", "--json"]).exits(1).json();
    let afresh = dir.cairn(&["audit", "--json", "--no-cache"]).json();
    assert!(missed(&after).len() > 2);
    assert_eq!(after["mutants"], afresh["mutants"]);
}
