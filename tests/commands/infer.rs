//! `cairn infer`, and searching a problem that has no description.

use serde_json::json;

use crate::support::{Folder, SUM_C};

/// Up to 500 different numbers, from -70 to 9000.
const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    static char seen[10000];
    long n, value;
    if (scanf("%ld", &n) != 1 || n < 1 || n > 500) return 1;
    while (n--) if (scanf("%ld", &value) != 1 || value < -70 || value > 9000 || seen[value + 70]++) return 1;
    return scanf("%ld", &value) != EOF;
}
"#;

fn lists() -> Vec<Vec<i64>> {
    let list = |length: i64| (0..length).map(|it| (it * 37 + length) % 61 + 1).collect();
    [3, 7, 12, 20, 33, 41].map(list).into()
}

fn undescribed(input_keys: &str) -> Folder {
    let dir = Folder::with(&[
        (
            "problem.toml",
            &format!("name = \"Sum\" # the title\n\n[input]\n{input_keys}"),
        ),
        ("validator.c", VALIDATOR),
        ("submissions/accepted/sum.c", SUM_C),
    ]);
    for list in lists() {
        let words: Vec<_> = list.iter().map(i64::to_string).collect();
        dir.write(
            format!("cases/{}.in", list.len()),
            format!("{}\n{}\n", list.len(), words.join(" ")),
        );
        dir.write(
            format!("cases/{}.ans", list.len()),
            format!("{}\n", list.iter().sum::<i64>()),
        );
    }
    dir
}

fn wrong_below_zero() -> String {
    SUM_C.replace("sum += value", "sum += value < 0 ? 0 : value")
}

#[test]
fn the_validator_gives_the_bounds_that_no_test_reaches() {
    let dir = undescribed("validator = \"validator.c\"\n");
    let found = dir.cairn(&["infer", "--write", "--json"]).exits(0).json();
    assert_eq!(found["layout"], "n\na[n]\n");
    assert_eq!(
        found["constraints"],
        json!(["1 <= n <= 500", "-70 <= a[i] <= 9000", "distinct(a)"])
    );
    assert_eq!(
        found["evidence"],
        json!(["validator", "validator", "validator"])
    );
    assert_eq!(found["reference"], "submissions/accepted/sum.c");
    let written = dir.read("problem.toml");
    assert!(
        written.contains("# the title") && written.contains("validator.c"),
        "{written}"
    );
    dir.cairn(&["gen"]).exits(0);
    dir.cairn(&["infer", "--write"])
        .exits(2)
        .says("never replaces");
    assert_eq!(dir.read("problem.toml"), written);
}

#[test]
fn untidy_files_give_the_same_description() {
    let dir = undescribed("");
    let described = |folder| dir.cairn(&["infer", folder, "--json"]).exits(0).json();
    for (name, bytes) in dir.files("cases") {
        let text = String::from_utf8(bytes).unwrap().replace('\n', " \r\n");
        dir.write(format!("untidy/{name}"), format!("\u{feff}{text}\r\n"));
    }
    let clean = described("cases");
    assert_eq!(clean["evidence"][0], "tests");
    assert_eq!(described("untidy"), clean);
}

#[test]
fn a_line_that_fits_no_layout_is_named_and_nothing_is_written() {
    let dir = undescribed("");
    dir.write("cases/odd.in", "2\n1 2\nwhat is this\n");
    dir.write("cases/odd.ans", "3\n");
    let before = dir.read("problem.toml");
    dir.cairn(&["infer", "--write"])
        .exits(1)
        .says("odd.in:3")
        .says("a[n]");
    assert_eq!(dir.read("problem.toml"), before);
}

#[test]
fn a_validator_is_enough_to_search_without_a_layout() {
    let dir = undescribed("validator = \"validator.c\"\n");
    dir.write("submissions/wrong_answer/positive.c", wrong_below_zero());
    let stress = dir.cairn(&["stress", "submissions/wrong_answer/positive.c", "--json"]);
    assert_eq!(stress.exits(1).json()["input"], "1\n-1\n");
    dir.cairn(&["judge"]).exits(1);
    dir.cairn(&["harden", "--time", "3s", "--mutants", "0"])
        .exits(0);
    dir.cairn(&["judge"]).exits(0);
    assert!(!dir.read("problem.toml").contains("layout"));
}

#[test]
fn stress_needs_no_problem_but_samples_a_layout_or_a_generator() {
    let generator = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srand(atoi(argv[1]));
    int n = 1 + rand() % 6;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 20 - 2, n ? ' ' : '\n');
}
"#;
    let dir = Folder::with(&[
        ("right.c", SUM_C),
        ("mine.c", &wrong_below_zero()),
        ("gen.c", generator),
        ("samples/1.in", "3\n5 1 4\n"),
        ("samples/2.in", "4\n9 2 2 7\n"),
    ]);
    let sources: [&[&str]; 3] = [
        &["--tests", "samples", "--where", "|a[i]| <= 9"],
        &[
            "--layout",
            "n / a[n]",
            "--where",
            "1 <= n <= 9",
            "--where",
            "|a[i]| <= 9",
        ],
        &["--generator", "gen.c {seed}"],
    ];
    for source in sources {
        let words = [
            &["stress", "mine.c", "--against", "right.c", "--json"],
            source,
        ]
        .concat();
        assert_eq!(
            dir.cairn(&words).exits(1).json()["input"],
            "1\n-1\n",
            "{source:?}"
        );
    }
    dir.cairn(&["stress", "mine.c", "--against", "right.c"])
        .exits(2)
        .says("--tests");
}

#[test]
fn the_statements_bound_replaces_a_tighter_guess() {
    let intervals: String = (0..12)
        .map(|it| format!("{} {}\n", 1 + it / 3, 4 + it % 2))
        .collect();
    let wrong = "read n d; while read l r; do test $l = $d && echo edge; done; true";
    let dir = Folder::with(&[
        ("samples/1.in", &format!("12 5\n{intervals}")),
        ("samples/2.in", "2 3\n1 3\n2 2\n"),
        ("wrong.sh", wrong),
        ("right.sh", "true"),
    ]);
    let stress = |more: &[&str]| {
        let words = [
            &["stress", "wrong.sh", "--against", "right.sh", "--json"],
            more,
        ];
        dir.cairn(&words.concat()).exits(1).json()
    };
    let found = stress(&["--tests=samples", r"--where=k \ge r \geq l ≥ 1"]);
    assert_eq!(found["input"], "1 1\n1 1\n", "{found}");
    let bounds = ["--where=1 <= n <= 3", "--where=1 <= l <= r <= d <= 3"];
    let found = stress(&[&["--layout=n d / repeat n: l r"], &bounds[..]].concat());
    assert_eq!(found["input"], "1 1\n1 1\n");
}

fn inferred(inputs: impl Iterator<Item = String>, validator: Option<&str>) -> serde_json::Value {
    let key = validator.map_or("", |_| "validator = \"validator.c\"");
    let dir = Folder::with(&[
        ("problem.toml", &format!("name = \"A\"\n[input]\n{key}\n")),
        ("validator.c", validator.unwrap_or_default()),
    ]);
    for (number, input) in inputs.enumerate() {
        dir.write(format!("cases/{number}.in"), input);
        dir.write(format!("cases/{number}.ans"), "0\n");
    }
    dir.cairn(&["infer", "--json"]).exits(0).json()
}

#[test]
fn a_long_block_of_short_lines_does_not_hide_what_follows_it() {
    let input = |test: usize| {
        let (n, m) = (300 + 37 * test, 5 + test * test % 17);
        let edges = (2..=n).map(|it| format!("{} {it}\n", 1 + it * it % 7 % (it - 1)));
        let walk = Vec::from_iter((0..m).map(|it| (1 + it * 11 % n).to_string()));
        format!("{n} {m}\n{}{}\n", String::from_iter(edges), walk.join(" "))
    };
    let found = inferred((0..24).map(input), None);
    assert_eq!(found["layout"], "n m\nrepeat n - 1:\n  u v\na[m]\n");
}

#[test]
fn a_rule_that_tests_may_keep_by_chance_needs_the_validator() {
    let validator = r#"#include <stdio.h>
        #include <string.h>
        int main(void) {
            static char s[1 << 22];
            return scanf("%s", s) != 1 || strlen(s) > 50 || !strchr(s, 'b');
        }"#;
    let inputs = || (2..12).map(|it| "ab".repeat(it) + &"a".repeat(it % 3) + "\n");
    let rules = |validator| {
        let all = inferred(inputs(), validator)["constraints"].clone();
        let all: Vec<String> = serde_json::from_value(all).unwrap();
        Vec::from_iter(all.into_iter().filter(|it| it.starts_with("count")))
    };
    assert_eq!(rules(Some(validator)), [r#"count(s[i] = "b") >= 1"#]);
    assert!(rules(None).is_empty());
}

#[test]
fn an_empty_list_confirms_no_bound() {
    let validator = r#"#include <stdio.h>
        int main(void) {
            long n, value;
            if (scanf("%ld", &n) != 1 || n < 0 || n > 100) return 1;
            while (n--) if (scanf("%ld", &value) != 1 || value < 3 || value > 70) return 1;
            return 0;
        }"#;
    let input = |n: usize| {
        let values = (0..n).map(|it| format!("{}\n", 5 + (it * it + n) % 41));
        format!("{n}\n{}", String::from_iter(values))
    };
    let found = inferred(
        [0, 2, 9, 14, 25, 33].into_iter().map(input),
        Some(validator),
    );
    assert_eq!(
        found["constraints"],
        json!(["0 <= n <= 100", "3 <= a <= 70"])
    );
}

/// Infers from what a description derives.
fn inferred_again(layout: &str, constraints: &[&str]) -> Vec<String> {
    let input = format!("[input]\nlayout = '''\n{layout}\n'''\nconstraints = {constraints:?}\n");
    let dir = Folder::with(&[
        (
            "problem.toml",
            &format!("name = \"A\"\nreference = \"zero.c\"\n{input}"),
        ),
        ("zero.c", "int main(void) { return 0; }\n"),
    ]);
    dir.cairn(&["gen"]).exits(0);
    let found = dir
        .cairn(&["infer", "data/secret", "--json"])
        .exits(0)
        .json();
    serde_json::from_value(found["constraints"].clone()).unwrap()
}

#[test]
fn promises_about_grids_points_intervals_and_multiples_are_found() {
    let border = r##"if i = 1 or i = n or j = 1 or j = m then row[i][j] = "#""##;
    let grid = "n m\nrepeat n:\n  row:string";
    let pairs = "n\nrepeat n:\n  x y";
    #[rustfmt::skip]
    let cases: [(&str, &[&str], &str); 5] = [
        (grid, &["3 <= n <= 20", "3 <= m <= 30", "len(row) = m", "row in [.#]", border], "row[i][j] = \"#\""),
        (grid, &["3 <= n, m <= 20", "len(row) = m", "row in [.#]", "connected(row, \".\")"], "connected(row, \".\")"),
        (pairs, &["3 <= n <= 50", "|x|, |y| <= 10^4", "convex(x, y)"], "convex(x, y)"),
        (pairs, &["1 <= n <= 50", "1 <= x <= y <= 10^6", "y[i] < x[j] or y[j] < x[i]"], "[j] or "),
        ("n\na[n]", &["1 <= n <= 50", "0 <= a[i] <= 10^6", "a[i] % 25 = 0"], "a[i] % 25 = 0"),
    ];
    for (layout, constraints, promise) in cases {
        let found = inferred_again(layout, constraints);
        let count = |part| found.iter().filter(|it| it.contains(part)).count();
        assert_eq!([count(promise), count("% 5")], [1, 0], "{found:?}");
    }
}

/// The rules that are inferred from `inputs`, where a validator's `main` does `checks`.
fn asked(inputs: impl Iterator<Item = String>, checks: &str) -> Vec<String> {
    let validator =
        format!("#include <assert.h>\n#include <stdio.h>\nint main(void) {{ {checks} }}");
    serde_json::from_value(inferred(inputs, Some(&validator))["constraints"].clone()).unwrap()
}

#[test]
fn refusals_are_explained_by_rules_that_the_tests_keep() {
    let checks = r#"long n, k, last;
        assert(scanf("%ld %ld", &n, &k) == 2 && 1 <= n && n <= 1000 && 1 <= k && k <= 1000 && n * k <= 2000);
        while (n--) assert(scanf("%ld", &last) == 1 && 0 <= last && last <= 5);
        assert(last != 0);"#;
    let input = |n: usize| {
        let values = String::from_iter((1..n).map(|it| format!("{} ", (it * it + n) % 7 % 6)));
        format!("{n} {}\n{values}{}\n", (2000 / n).min(1000), 1 + n % 5)
    };
    let found = asked(
        [1, 2, 5, 8, 21, 40, 100, 333, 1000].map(input).into_iter(),
        checks,
    );
    assert_eq!(found[3..], ["a[n] != 0", "n * k <= 2000"], "{found:?}");
}

#[test]
fn a_promise_that_no_rule_states_is_not_made_up() {
    let checks = r#"long a, b, c;
        assert(scanf("%ld %ld %ld", &a, &b, &c) == 3 && (a * 31 + b * 17 + c) % 7 > 1);
        assert(a >= 1 && a <= 100 && b >= 1 && b <= 100 && c >= 1 && c <= 100);"#;
    let triples = (0..40).map(|it| [1 + it * 37 % 100, 1 + it * it % 97, 1 + it * 13 % 100]);
    let valid = triples.filter(|[a, b, c]| (a * 31 + b * 17 + c) % 7 > 1);
    let found = asked(valid.map(|[a, b, c]| format!("{a} {b} {c}\n")), checks);
    assert_eq!(found.len(), 3, "{found:?}");
}

#[test]
fn the_pattern_of_a_token_and_the_spelling_of_reals_are_found() {
    let input = |test: usize| {
        let line = |it: usize| {
            format!(
                "{:02}:{:02} {it}.{}\n",
                it % 24,
                it * 7 % 60,
                1 + it * 2 % 98
            )
        };
        format!("{test}\n{}", String::from_iter((test..2 * test).map(line)))
    };
    let found = inferred((3..14).map(input), None);
    assert_eq!(
        found["layout"],
        "n\nrepeat n:\n  s:string x:real(2, short)\n"
    );
    let pattern = r#"s matches "[0-9]{2}:[0-9]{2}""#;
    assert!(
        found["constraints"]
            .as_array()
            .unwrap()
            .contains(&json!(pattern)),
        "{found}"
    );
}

#[test]
fn answer_files_that_are_hints_for_the_checker_outlast_the_description() {
    let checker = r#"#include <stdio.h>
        int main(int count, char **paths) {
            long hinted, given;
            fscanf(fopen(paths[2], "r"), "%*[^-0-9]%ld", &hinted) == 1 || fscanf(fopen(paths[2], "r"), "%ld", &hinted);
            return scanf("%ld", &given) == 1 && given == hinted ? 42 : 43;
        }"#;
    let dir =
        undescribed("[checker]\nprogram = \"check.c\"\nprotocol = \"kattis\"\n[auto]\ncount = 0\n");
    dir.write("check.c", checker);
    dir.write("cases/3.ans", format!("sum {}", dir.read("cases/3.ans")));
    dir.cairn(&["infer", "--write"]).exits(0);
    dir.cairn(&["gen"]).exits(0);
}

#[test]
fn spaces_inside_a_line_of_text_stay_in_the_tests() {
    let dir = Folder::with(&[
        ("problem.toml", "name = \"A\"\n[input]\n[auto]\ncount = 0\n"),
        (
            "submissions/accepted/zero.c",
            "int main(void) { return 0; }\n",
        ),
    ]);
    let texts = [
        "pea soup\n",
        "pea  soup and more\n",
        "rice\n",
        "a b c d e\n",
    ];
    for (number, text) in texts.into_iter().enumerate() {
        dir.write(format!("cases/{number}.in"), text);
        dir.write(format!("cases/{number}.ans"), "");
    }
    dir.cairn(&["infer", "--write"]).exits(0).says(":line");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/secret/cases-1.in"), texts[1]);
}
