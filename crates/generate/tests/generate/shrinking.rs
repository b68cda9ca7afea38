//! Shrinking ends at the input that a person would have written.

use cairn_generate::{Generator, Scale};
use cairn_spec::Input;

use crate::{generator, seed, text, values};

/// Finds a large input that fails, and shrinks it.
fn shrunk(generator: &Generator, fails: impl Fn(&Input) -> bool) -> String {
    let found = (0..2_000)
        .filter_map(|step| generator.explore(seed(0), step, Scale::Medium))
        .find(|input| input.size() > 150 && fails(input));
    text(
        generator,
        &generator.shrink(found.unwrap(), &mut |input| Some(fails(input))),
    )
}

#[test]
fn equal_values_fall_together() {
    let generator = generator("n\na[n]", &["1 <= n <= 1000", "0 <= a[i] <= 10^9"]);
    let has_three_equal_above_one = |input: &Input| {
        let mut sorted = values(&generator, input, "a");
        sorted.sort_unstable();
        sorted
            .windows(3)
            .any(|three| three[0] == three[2] && three[0] > 1)
    };
    assert_eq!(shrunk(&generator, has_three_equal_above_one), "3\n2 2 2\n");
}

#[test]
fn a_tree_loses_vertices_and_stays_a_tree() {
    let generator = generator(
        "n\nrepeat n - 1:\n  u v",
        &["1 <= n <= 1000", "1 <= u, v <= n", "tree(u, v)"],
    );
    let has_fork = |input: &Input| {
        let ends = [
            values(&generator, input, "u"),
            values(&generator, input, "v"),
        ]
        .concat();
        ends.iter()
            .any(|vertex| ends.iter().filter(|&end| end == vertex).count() >= 3)
    };
    assert_eq!(shrunk(&generator, has_fork).lines().count(), 4);
}

#[test]
fn queries_keep_pointing_at_their_elements() {
    let generator = generator(
        "n q\na[n]\nrepeat q:\n  l r",
        &["1 <= n, q <= 1000", "0 <= a[i] <= 10^9", "1 <= l <= r <= n"],
    );
    let asks_about_a_fall = |input: &Input| {
        let [a, l, r] = ["a", "l", "r"].map(|name| values(&generator, input, name));
        l.iter()
            .zip(&r)
            .any(|(&l, &r)| a[l as usize - 1] > a[r as usize - 1])
    };
    assert_eq!(shrunk(&generator, asks_about_a_fall), "2 1\n1 0\n1 2\n");
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let layout = "t\nrepeat t:\n  n m\n  repeat n:\n    row:string";
    let generator = generator(
        layout,
        &[
            "1 <= t <= 9",
            "1 <= n, m <= 50",
            "len(row) = m",
            "row in [a-c]",
        ],
    );
    assert_eq!(
        shrunk(&generator, |input| text(&generator, input).contains("cab")),
        "1\n1 3\ncab\n"
    );
}
