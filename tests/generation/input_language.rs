//! The examples in the manual's page on the input language work as printed.

use crate::support::{Folder, checkout};

const COUNT_BYTES: &str = "#include <stdio.h>
int main(void) {
    long bytes = 0;
    while (getchar() != EOF) bytes++;
    printf(\"%ld\\n\", bytes);
}
";

#[test]
fn every_example_generates_valid_tests() {
    let page = std::fs::read_to_string(checkout().join("docs/input-language.md")).unwrap();
    let examples: Vec<&str> = page
        .split("```toml\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(examples.len() >= 12);
    let folder = Folder::with(&[("count.c", COUNT_BYTES)]);
    for example in examples {
        folder.write(
            "problem.toml",
            format!(
                "name = \"Example\"\nreference = \"count.c\"\n\n[auto]\ncount = 4\n\n{example}"
            ),
        );
        folder.cairn(&["gen"]).exits(0);
        folder.cairn(&["validate"]).exits(0);
        let inputs = folder
            .files("data")
            .into_keys()
            .filter(|name| name.contains("auto-") && name.ends_with(".in"));
        assert_eq!(inputs.count(), 4, "{example}");
    }
}

fn gen_with(layout: &str, constraints: &str) -> crate::support::Run {
    let manifest = format!(
        "name = \"Odd\"\nreference = \"count.c\"\n[input]\nlayout = {layout:?}\nconstraints = [{constraints}]\n"
    );
    Folder::with(&[("count.c", COUNT_BYTES), ("problem.toml", &manifest)]).cairn(&["gen"])
}

#[test]
fn what_cannot_be_derived_is_said() {
    gen_with("x y", r#""1 <= x, y <= 10^9", "x < y", "y < x""#)
        .exits(2)
        .says("`x < y`")
        .says("`y < x`");
    gen_with("n\na[n]", r#""1 <= n <= 10^12", "0 <= a[i] <= 1""#)
        .exits(2)
        .says("can be 1000000000000");
    gen_with(
        "n\na[n]",
        r#""2 <= n <= 6000", "a[i] in {-1, 1}", "sum(a) = 0""#,
    )
    .exits(0)
    .says("60 tests")
    .says("may rule them out: a-max, a-min");
}

#[test]
fn a_misread_constraint_is_an_error_unless_a_lock_of_generator_1_was_made_with_it() {
    let manifest = |bound: &str| {
        format!(
            "name = \"Dots\"\nreference = \"count.c\"\n[constants]\nN = {bound}\n[auto]\ncount = 4\n[input]\nlayout = \"n\"\nconstraints = [\"1 <= n <= N\"]\n"
        )
    };
    let folder = Folder::with(&[
        ("count.c", COUNT_BYTES),
        ("problem.toml", &manifest("100.000")),
    ]);
    folder
        .cairn(&["gen"])
        .exits(2)
        .says("decimal 100, but it could mean 100000");

    folder.write("problem.toml", manifest("100"));
    folder.write("problem.lock", "format = 1\ngenerator = 1\n[files]\n");
    folder.cairn(&["gen"]).exits(0);
    let data = folder.files("data");
    folder.write("problem.toml", manifest("100.000"));
    folder
        .cairn(&["gen"])
        .exits(0)
        .says("warning[misread-constraint]");
    folder
        .cairn(&["gen", "--upgrade"])
        .exits(2)
        .says("could mean 100000");
    assert_eq!(folder.files("data"), data);

    gen_with("a b c d", r#""1 <= a, b, c, d <= 2", "a <= b, c <= d""#)
        .exits(0)
        .says("warning[ambiguous-constraint]");
}

#[test]
fn the_statement_says_what_the_layout_promises() {
    let layout = "repeat t until 0:\n  let live = {}\n  q\n  repeat q:\n    one of:\n      1 a[k...] then live += a\n      2 x when x in live then live -= x";
    let manifest = format!(
        "name = \"Set\"\nreference = \"count.c\"\n[input]\nlayout = {layout:?}\nconstraints = [\"1 <= t, q, k, a[i], x <= 9\", \"max_frequency(a) <= 2\"]\n"
    );
    let folder = Folder::with(&[
        ("count.c", COUNT_BYTES),
        ("problem.toml", &manifest),
        ("statement.md", "Text.\n"),
    ]);
    folder.cairn(&["statement", "-o", "set.html"]).exits(0);
    let page = std::fs::read_to_string(folder.join("set.html")).unwrap();
    for words in [
        "number of blocks before the line <code>0</code>",
        "on their line",
        "is empty, in each block",
        "A line <code>2 x</code> comes only when",
        "is removed from",
        "how often the commonest",
    ] {
        assert!(page.contains(words), "{words}");
    }
}
