//! Derived tests that are chosen by their answers, stored in the lock, and held to the problem's promises.

use crate::support::{Folder, SUM_C};

const REFERENCE: &str = "submissions/accepted/sum.c";

/// Whether the values add up to a multiple of 50.
const ROUND_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, sum = 0, value;
    scanf("%d", &n);
    while (n--) scanf("%d", &value), sum += value;
    puts(sum % 50 ? "no" : "yes");
}
"#;

/// Makes the last value equal the first.
const PLANT_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, a[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    a[n - 1] = a[0];
    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", a[i], i + 1 < n ? ' ' : '\n');
}
"#;

/// `input` is added to [input], and may go on with further tables.
fn problem(reference: &str, input: &str) -> Folder {
    let manifest = format!(
        "name = 'Sum'\nreference = '{REFERENCE}'\n[auto]\ncount = 12\n[input]\nlayout = '''\nn\na[n]\n'''\n\
         constraints = ['2 <= n <= 100', '1 <= a[i] <= 1000']\n{input}"
    );
    Folder::with(&[("problem.toml", &manifest), (REFERENCE, reference)])
}

/// The values of each secret test whose name starts so.
fn inputs(folder: &Folder, start: &str) -> Vec<Vec<i64>> {
    let files = folder.files("data/secret").into_iter();
    let files = files.filter(|(name, _)| name.starts_with(start) && name.ends_with(".in"));
    let values = |text: Vec<u8>| {
        String::from_utf8(text)
            .unwrap()
            .split_whitespace()
            .skip(1)
            .map(|it| it.parse().unwrap())
            .collect()
    };
    files.map(|(_, text)| values(text)).collect()
}

fn is_round(values: &[i64]) -> bool {
    values.iter().sum::<i64>() % 50 == 0
}

#[test]
fn the_choice_is_the_same_with_any_jobs_and_a_lock_spares_the_search() {
    let [one, other] = ["1", "3"].map(|jobs| {
        let folder = problem(ROUND_C, "");
        folder.cairn(&["gen", "-j", jobs]).exits(0);
        folder
    });
    let lock = one.read("problem.lock");
    assert_eq!(lock, other.read("problem.lock"));
    assert!(lock.contains("generator = 2") && lock.contains("[derived.auto.tests]"));
    assert!(
        (4..=8).contains(
            &inputs(&one, "auto")
                .iter()
                .filter(|it| is_round(it))
                .count()
        )
    );

    // A search would not leave this test out.
    let last = lock.lines().last().unwrap();
    let name = last.split('"').nth(1).unwrap();
    let shorter: Vec<&str> = lock.lines().filter(|it| !it.contains(name)).collect();
    other.write("problem.lock", shorter.join("\n") + "\n");
    other.remove("data");
    other.remove(".cairn");
    other.edit("problem.toml", "2 <= n <= 100", "2<=n<=100");
    other
        .cairn(&["gen"])
        .exits(0)
        .says("11 tests")
        .says("matches problem.lock");
    other.cairn(&["gen", "--upgrade"]).exits(0);
    assert_eq!(inputs(&other, "auto"), inputs(&one, "auto"));
}

#[test]
fn tests_are_chosen_again_when_an_answer_or_the_description_changes_and_only_then() {
    let folder = problem(ROUND_C, "");
    folder.cairn(&["gen"]).exits(0);
    let first = inputs(&folder, "auto");
    folder.edit(REFERENCE, "int n,", "int unused, n,");
    folder.cairn(&["gen"]).exits(0).says("nothing changed");

    folder.edit(REFERENCE, "sum % 50", "sum % 37 != 5");
    folder
        .cairn(&["gen", "--check"])
        .exits(1)
        .says("answer changed");
    assert_eq!(inputs(&folder, "auto"), first);
    folder.cairn(&["gen"]).exits(0);
    let rare = inputs(&folder, "auto")
        .into_iter()
        .filter(|it| it.iter().sum::<i64>() % 37 == 5);
    assert!(rare.count() >= 4);

    folder.edit("problem.toml", "n <= 100", "n <= 300");
    folder.cairn(&["gen"]).exits(0);
    assert!(inputs(&folder, "auto").iter().any(|it| it.len() == 300));
    folder.cairn(&["gen", "--check"]).exits(0);
}

#[test]
fn an_answer_that_is_ruled_out_makes_an_input_invalid_everywhere() {
    let folder = problem(
        ROUND_C,
        "never_answer = 'no'\n[[suite]]\nname = 'plain'\ncount = 2\n",
    );
    folder.cairn(&["gen"]).exits(0).never_says("left out");
    let all = inputs(&folder, "");
    assert!(all.len() == 14 && all.iter().all(|it| is_round(it)));
    assert!(inputs(&folder, "auto").iter().any(|it| it.len() == 100));

    folder.write("cases/odd.in", "2\n1 2\n");
    folder
        .cairn(&["gen"])
        .exits(1)
        .says("the reference's answer is `no`")
        .says("never_answer");
    folder
        .cairn(&["validate", "cases/odd.in"])
        .exits(1)
        .says("the reference's answer is `no`");

    folder.remove("cases");
    folder.edit("problem.toml", "'no'", "['no', 'y*']");
    folder
        .cairn(&["gen"])
        .exits(2)
        .says("keeps the problem's promises")
        .says("`repair`");
}

#[test]
fn a_subtask_that_restricts_the_answer_has_such_tests_and_no_others() {
    let subtasks = "[[subtask]]\nname = 'round'\npoints = 40\nanswer = 'yes'\n[[subtask]]\nname = 'rest'\npoints = 60\nnever_answer = 'yes'\n";
    let folder = problem(ROUND_C, subtasks);
    let made = folder.cairn(&["gen", "--json"]).exits(0).json();
    for test in made["tests"].as_array().unwrap() {
        let answer = folder.read(format!("data/{}.ans", test["name"].as_str().unwrap()));
        assert_eq!(
            test["subtasks"],
            serde_json::json!([if answer == "yes\n" { "round" } else { "rest" }])
        );
    }
    assert!(inputs(&folder, "round-auto").len() >= 8);
}

#[test]
fn a_repair_program_gets_every_draw_and_what_it_prints_is_validated() {
    let folder = problem(
        SUM_C,
        "repair = 'plant.c {seed}'\n[[suite]]\nname = 'plain'\ncount = 2\n",
    );
    folder.write("plant.c", PLANT_C);
    folder.cairn(&["gen"]).exits(0);
    let all = inputs(&folder, "");
    assert!(all.len() >= 13 && all.iter().all(|it| it.first() == it.last()));
    folder.cairn(&["gen", "--check"]).exits(0);

    folder.edit("plant.c", "= a[0];", "= 0;");
    folder
        .cairn(&["gen"])
        .exits(1)
        .says("the output of plant.c is invalid")
        .says("it was given");
}

#[test]
fn what_a_validator_refuses_is_drawn_again() {
    let folder = problem(
        SUM_C,
        "validator = 'odd.c'\n[[suite]]\nname = 'plain'\ncount = 3\n",
    );
    folder.write("odd.c", "#include <stdio.h>\nint main(void) { int n, a; scanf(\"%d%d\", &n, &a); return a % 4 != 1; }\n");
    folder.cairn(&["gen"]).exits(0).never_says("left out");
    let all = inputs(&folder, "");
    assert!(all.len() == 15 && all.iter().all(|it| it[0] % 4 == 1));
}

#[test]
fn every_test_on_which_the_reference_fails_is_listed_and_the_smallest_shrunk() {
    let folder = problem(
        &SUM_C.replace("while (n--", "if (n > 40) return 9;\n    while (n--"),
        "",
    );
    let run = folder.cairn(&["gen"]);
    run.exits(3)
        .says("it fails on")
        .says("shrunk")
        .says("41\n")
        .says("1 1 1")
        .says("mend the reference");
    assert!(
        run.stderr.matches("exited with status 9").count() > 3,
        "{run}"
    );
}

#[test]
fn a_failure_on_an_input_that_is_no_test_is_a_warning() {
    let folder = problem(
        &ROUND_C.replace(
            "puts(",
            "if (sum % 50 == 7 && sum > 200 && sum < 9000) return 9;\n    puts(",
        ),
        "",
    );
    folder
        .cairn(&["gen"])
        .exits(0)
        .says("warning[reference-fails]")
        .says("shrunk");
}

#[test]
fn a_word_that_only_the_reference_knows_gets_into_the_tests() {
    let manifest = "name = 'Menu'\nreference = 'menu.c'\n[auto]\ncount = 12\n[input]\nlayout = 'n w[n]:string'\n\
                    constraints = ['1 <= n <= 50', '1 <= len(w) <= 20', 'w in [a-z]']\n";
    let menu = "#include <stdio.h>\n#include <string.h>\nint main(void) {\n char w[32]; int found = 0;\n\
                while (scanf(\"%31s\", w) == 1) found += !strcmp(w, \"waffles\");\n printf(\"%d\\n\", found);\n}\n";
    let folder = Folder::with(&[("problem.toml", manifest), ("menu.c", menu)]);
    folder.cairn(&["gen"]).exits(0).never_says("lopsided");
    let files = folder.files("data/secret").into_iter();
    assert!(
        files
            .filter(|(name, text)| name.ends_with(".ans") && text != b"0\n")
            .count()
            >= 4
    );
    folder.cairn(&["gen", "--check"]).exits(0);
}
