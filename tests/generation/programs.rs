//! `cairn gen` with outside generators and validators.

use crate::support::{Folder, Run};

/// A problem with a suite of three tests from a C generator that begins with `seeding`.
fn with_generator(seeding: &str) -> Folder {
    let suite =
        "[[suite]]\nname = \"made\"\ncount = 3\ngenerator = \"my tools/gen.c {seed} {SIZE}\"\n";
    let dir = Folder::sum_problem(&format!("[constants]\nSIZE = \"2 * 3\"\n{suite}"));
    let source = format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int argc, char **argv) {{
    {seeding};
    int n = atoi(argv[2]);
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", rand() % 101, i < n ? ' ' : '\n');
}}"#
    );
    dir.write("my tools/gen.c", source);
    dir
}

const SEEDED: &str = "srand(atoi(argv[1]))";

#[test]
fn a_generator_gets_a_seed_and_constants_and_is_validated() {
    let dir = with_generator(SEEDED);
    dir.cairn(&["gen"]).exits(0).never_says("warning");
    let first = dir.read("data/secret/made-01.in");
    assert!(first.starts_with("6\n") && first != dir.read("data/secret/made-02.in"));
    dir.cairn(&["gen", "--check"]).exits(0);

    dir.edit("problem.toml", "count = 3", "count = 3\nwhere = \"n < 6\"");
    dir.cairn(&["gen"])
        .exits(1)
        .says("my tools/gen.c")
        .says("n < 6");
    dir.edit("problem.toml", "n < 6", "n = 6");
    dir.edit("my tools/gen.c", "rand() % 101", "101");
    dir.cairn(&["gen"]).exits(1).says("0 <= a[i] <= 100");
    dir.edit("my tools/gen.c", SEEDED, "abort()");
    dir.cairn(&["gen"])
        .exits(3)
        .says("suite \"made\"")
        .says("SIGABRT");
    assert_eq!(dir.read("data/secret/made-01.in"), first);
}

#[test]
fn a_generator_that_ignores_its_seed_is_reported_every_time() {
    let dir = with_generator("srand(1)");
    for count in ["count = 3", "count = 1"] {
        dir.edit("problem.toml", "count = 3", count);
        dir.cairn(&["gen"]).exits(3).says("ignores its seed");
    }
    assert!(!dir.exists("data"));
}

#[test]
fn a_generator_that_reads_the_clock_is_reported_every_time() {
    for seeding in ["srand(time(0))", "srand(time(0) + atoi(argv[1]))"] {
        let dir = with_generator(seeding);
        for _ in 0..2 {
            dir.cairn(&["gen"]).exits(3).says("does not repeat itself");
        }
        assert!(!dir.exists("data"));
    }
}

/// Refuses an n above its argument, with the exit statuses of a protocol.
fn validator(valid: i32, invalid: i32) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {{
    int n;
    if (scanf("%d", &n) == 1 && n <= atoi(argv[1])) return {valid};
    fputs("FAIL n is too large\n", stderr);
    return {invalid};
}}"#
    )
}

#[test]
fn an_outside_validator_sees_every_input() {
    let dir = Folder::sum_problem(
        "validator = \"small.c 5\"\n[[suite]]\nname = \"s\"\nwhere = \"n = 5\"\n",
    );
    dir.write("small.c", validator(0, 3));
    dir.cairn(&["gen"]).exits(0);
    dir.write("six.in", "6\n1 1 1 1 1 1\n");
    dir.cairn(&["validate", "six.in"])
        .exits(1)
        .says("n is too large");

    dir.edit("problem.toml", "count = 0", "count = 20");
    dir.write("problem.lock", "format = 1\ngenerator = 1\n[files]\n");
    dir.cairn(&["gen"])
        .exits(0)
        .says("warning[dropped-edge-cases]");
    dir.cairn(&["gen", "--upgrade"]).exits(0).says("21 tests");
    dir.cairn(&["validate"]).exits(0);

    dir.edit("problem.toml", "small.c 5", "small.c 4");
    dir.cairn(&["gen"])
        .exits(1)
        .says("secret/s-01 is invalid")
        .says("n is too large");
    dir.edit("small.c", "int n;", "int n; __builtin_trap();");
    dir.cairn(&["gen"]).exits(3).says("small.c");
}

#[test]
fn outside_programs_can_stand_in_for_the_layout() {
    let dir = with_generator(SEEDED);
    let layout =
        "layout = '''\nn\na[n]\n'''\nconstraints = [\"1 <= n <= 10\", \"0 <= a[i] <= 100\"]";
    dir.edit(
        "problem.toml",
        layout,
        "validator = [\"v.c 9\", \"v.c {SIZE}\"]\nprotocol = \"kattis\"",
    );
    dir.write("v.c", validator(42, 43));
    dir.cairn(&["gen"]).exits(0).says("3 tests");
    dir.write("cases/seven.in", "7\n");
    dir.cairn(&["gen"])
        .exits(1)
        .says("cases/seven.in is invalid");
}

#[test]
fn a_missing_compiler_is_named() {
    let dir = Folder::sum_problem("[[suite]]\nname = \"s\"\n");
    Run::of(dir.command(&["gen"]).env("PATH", dir.join("empty")))
        .exits(3)
        .says("cc");
    assert!(!dir.exists("data"));
}

#[test]
fn a_checker_program_decides_whether_a_written_answer_stands() {
    let dir = Folder::sum_problem(
        "[checker]\nprogram = \"parity.c\"\n[[sample]]\ninput = \"1\\n4\"\nanswer = \"6\"\n",
    );
    let parity = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int output, answer;
    if (fscanf(fopen(argv[3], "r"), "%d", &answer) != 1) return 3;
    return fscanf(fopen(argv[2], "r"), "%d", &output) != 1 || output % 2 != answer % 2;
}"#;
    dir.write("parity.c", parity);
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/sample/01.ans"), "6\n");
    dir.edit("problem.toml", "\"6\"", "\"six\"");
    dir.cairn(&["gen"]).exits(1).says("the sample says: six");
    dir.edit("parity.c", "int output,", "__builtin_trap(); int output,");
    dir.cairn(&["gen"])
        .exits(3)
        .says("the checker broke on sample 1");
}

#[test]
fn each_command_of_a_list_writes_its_tests_and_each_program_is_checked() {
    let suite = "[[suite]]\nname = 'made'\ncount = 2\n\
        generator = ['one.sh {index}', 'two.sh {index} 7', 'one.sh 1{index}']\n";
    let dir = Folder::sum_problem(suite);
    dir.write("one.sh", "echo 1; echo $1");
    dir.write("two.sh", "echo 2; echo $1 $2");
    dir.cairn(&["gen"]).exits(0).never_says("warning");
    let inputs = (1..=6).map(|number| dir.read(format!("data/secret/made-0{number}.in")));
    let expected = [
        "1\n1\n", "1\n2\n", "2\n3 7\n", "2\n4 7\n", "1\n15\n", "1\n16\n",
    ];
    assert_eq!(Vec::from_iter(inputs), expected);

    dir.edit("problem.toml", "{index} 7", "5 7 {seed}");
    dir.cairn(&["gen"]).exits(3).says("two.sh ignores its seed");
    dir.edit("problem.toml", "'two.sh", "'tow.sh");
    dir.cairn(&["gen"]).exits(2).says("did you mean `two.sh`?");
}
