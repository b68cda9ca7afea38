//! The setter's own checks, transcripts, and places of an output that a checker ignores.

use super::{allow, finds, generated, problem};
use crate::support::Folder;

#[test]
fn the_setters_checks_are_run() {
    let dir = generated(problem(""));
    for (name, text) in [
        ("invalid-input/ten.in", "10\n"),
        ("invalid-input/crlf.in", "5\r\n"),
        ("right-output/a.in", "5\r\n"),
        ("right-output/a.out", " 6"),
        ("wrong-output/b.in", "5\n"),
        ("wrong-output/b.out", "06\n"),
    ] {
        dir.write(format!("checks/{name}"), text);
    }
    dir.cairn(&["verify"]).exits(0).says("4 run, as expected");
    dir.write("checks/invalid-input/ten.in", "9\n");
    dir.write("checks/right-output/a.out", "7\n");
    dir.write("checks/wrong-output/b.out", "6\n");
    dir.write("checks/wrong_output/c.in", "5\n");
    finds(
        &dir,
        1,
        &[
            "unused-check",
            "invalid-input-accepted",
            "right-output-rejected",
            "wrong-output-accepted",
        ],
    );
    dir.remove("checks/right-output/a.out");
    dir.cairn(&["verify"])
        .exits(2)
        .says("a.in has no output to check");
}

#[test]
fn a_transcript_is_played_against_the_interactor() {
    let dir = Folder::new();
    dir.cairn(&["new", ".", "--kind", "interactive", "-l", "c"])
        .exits(0);
    let dir = generated(dir);
    dir.cairn(&["verify"])
        .exits(0)
        .says("1 transcript replayed");
    let manifest = dir.read("problem.toml");
    let slips = [
        (
            ">2\n<>",
            ">2\n<<",
            "the jury says \">\" where it shows \"<\"",
        ),
        (">3\n<=\n", "", "a solution that talks so gets WA"),
        ("<=\n", "<=\n<bye\n", "the jury never says \"bye\""),
    ];
    for (right, wrong, said) in slips {
        dir.write("problem.toml", manifest.replace(right, wrong));
        finds(&dir, 1, &["wrong-transcript"]);
        dir.cairn(&["verify"]).says(said);
    }
}

/// The task is to list the positions of the even numbers, in any order.
const CHECKER: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "r");
    int n, a[41], seen[41] = {0}, even = 0, count, at;
    char extra, *lacks = argv[argc - 1];
    fscanf(in, "%d", &n);
    for (int i = 1; i <= n; i++) fscanf(in, "%d", &a[i]), even += a[i] % 2 == 0;
    if (fscanf(out, "%d", &count) != 1 || count < 0 || count > even) return 1;
    if (count != even && strcmp(lacks, "count")) return 1;
    for (int i = 0; i < count; i++) {
        if (fscanf(out, "%d", &at) != 1 || at < 1 || at > n) return 1;
        if (seen[at]++ && strcmp(lacks, "distinct")) return 1;
        if (a[at] % 2 && strcmp(lacks, "even") && (strcmp(lacks, "last") || i < count - 1)) return 1;
    }
    return fscanf(out, " %c", &extra) == 1;
}
"#;
const REFERENCE: &str = r#"#include <stdio.h>
int main(void) {
    int n, a, count = 0, at[41];
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) if (scanf("%d", &a) == 1 && a % 2 == 0) at[count++] = i;
    printf("%d\n", count);
    for (int i = 0; i < count; i++) printf("%d ", at[i]);
    puts("");
}
"#;

#[test]
fn a_place_that_the_checker_never_looks_at_is_named() {
    let manifest = "name = 'Even'\nreference = 'even.c'\n[auto]\ncount = 0\n[input]\nlayout = \"n\\na[n]\"\n\
        constraints = ['1 <= n <= 40', '1 <= a[i] <= 1000']\n[[sample]]\ninput = \"2\\n5 6\\n\"\n\
        [[suite]]\nname = 'random'\ncount = 8\nwhere = 'n >= 12'\n[checker]\nprogram = 'check.c nothing'\n";
    let dir = generated(Folder::with(&[
        ("problem.toml", manifest),
        ("even.c", REFERENCE),
        ("check.c", CHECKER),
    ]));
    finds(&dir, 0, &[]);
    let lapses = [
        ("count", "one item fewer, with the count mended"),
        ("distinct", "a value repeated on line 2"),
        ("last", "another number at the end of line 2"),
        ("even", "another number at the start of line 2"),
    ];
    for (lacks, damage) in lapses {
        dir.write("problem.toml", manifest.replace("nothing", lacks));
        dir.cairn(&["verify"])
            .exits(0)
            .says(&format!("check.c always accepts {damage}"));
    }
    finds(&dir, 0, &["checker-ignores-output"]);
    allow(&dir, "checker-ignores-output");
    finds(&dir, 0, &[]);
}
