//! What the derived suite holds.

use std::collections::BTreeSet;

use cairn_generate::Generator;
use cairn_spec::Input;

use crate::{generator, seed, text, values};

fn derived(generator: &Generator) -> Vec<Input> {
    let probes = generator.edge_cases(60, 7);
    assert_eq!(
        probes
            .iter()
            .map(|probe| &probe.name)
            .collect::<BTreeSet<_>>()
            .len(),
        probes.len()
    );
    probes
        .iter()
        .zip(0..)
        .map(|(probe, index)| generator.draw(&probe.recipe, seed(index)).unwrap())
        .collect()
}

#[test]
fn a_small_space_is_listed_whole() {
    let generator = generator("a b", &["1 <= a <= b <= 3"]);
    let all: Vec<String> = derived(&generator)
        .iter()
        .map(|input| text(&generator, input))
        .collect();
    assert_eq!(all.len(), 6);
    assert_eq!(all[0], "1 1\n");
}

#[test]
fn extremes_meet_in_an_array() {
    let generator = generator("n\na[n]", &["1 <= n <= 6000", "|a[i]| <= 10^9"]);
    let arrays: Vec<Vec<i64>> = derived(&generator)
        .iter()
        .map(|input| values(&generator, input, "a"))
        .collect();
    assert_eq!(arrays.iter().collect::<BTreeSet<_>>().len(), 60);
    for length in [1, 6000] {
        for value in [-1_000_000_000, 1_000_000_000] {
            assert!(
                arrays.contains(&vec![value; length]),
                "{length} times {value}"
            );
        }
    }
    let longest = || {
        arrays
            .iter()
            .filter(|array| array.len() >= 5999 && array[0] != array[5998])
    };
    assert!(
        longest().any(|array| array.is_sorted())
            && longest().any(|array| array.iter().rev().is_sorted())
    );
    assert!(longest().any(|array| array.iter().all(|value| value.abs() <= 3)));
}

#[test]
fn the_longest_path_has_the_greatest_weights() {
    let generator = generator(
        "n\nrepeat n - 1:\n  u v w",
        &[
            "1 <= n <= 6000",
            "1 <= u, v <= n",
            "tree(u, v)",
            "1 <= w <= 10^9",
        ],
    );
    let is_heavy_path = |input: &Input| {
        let mut degrees = [0; 6001];
        ["u", "v"]
            .iter()
            .flat_map(|end| values(&generator, input, end))
            .for_each(|vertex| degrees[vertex as usize] += 1);
        let weights = values(&generator, input, "w");
        weights.len() >= 5998
            && degrees.iter().all(|&degree| degree <= 2)
            && weights.iter().all(|&weight| weight == 1_000_000_000)
    };
    assert!(derived(&generator).iter().any(is_heavy_path));
}

#[test]
fn sizes_are_lopsided_both_ways() {
    let grid = generator(
        "n m\nrepeat n:\n  row:string",
        &["1 <= n, m", "n * m <= 10^4", "len(row) = m", "row in [.#]"],
    );
    let sides: Vec<_> = derived(&grid)
        .iter()
        .map(|input| (values(&grid, input, "n")[0], values(&grid, input, "m")[0]))
        .collect();
    assert!(
        [(1, 1), (1, 10_000), (10_000, 1), (100, 100)]
            .iter()
            .all(|wanted| sides.contains(wanted)),
        "{sides:?}"
    );

    let cases = generator(
        "t\nrepeat t:\n  n\n  a[n]",
        &[
            "1 <= t <= 1000",
            "1 <= n",
            "sum(n) <= 6000",
            "0 <= a[i] <= 9",
        ],
    );
    let sizes: Vec<_> = derived(&cases)
        .iter()
        .map(|input| values(&cases, input, "n"))
        .collect();
    assert!(sizes.contains(&vec![6000]) && sizes.contains(&vec![6; 1000]));
}

#[test]
fn in_some_test_every_item_fits_and_is_worth_most() {
    let constraints = ["1 <= n <= 100", "1 <= w <= W <= 10^9", "1 <= v <= 1000"];
    let generator = generator("n W\nrepeat n:\n w v", &constraints);
    let fits = |input: &Input| {
        let [room, weights, worths] = ["W", "w", "v"].map(|name| values(&generator, input, name));
        worths == [1000; 100] && weights.iter().sum::<i64>() <= room[0]
    };
    assert!(derived(&generator).iter().any(fits));
}

#[test]
fn some_points_differ_by_what_32_bits_cannot_multiply() {
    let constraints = ["1 <= n <= 300", "|x|, |y| <= 10^9", "distinct(x, y)"];
    let generator = generator("n\nrepeat n:\n x y", &constraints);
    let is_round = |input: &Input| {
        let columns = ["x", "y"].map(|name| values(&generator, input, name));
        let varies = |column: &Vec<i64>| column.iter().any(|value| *value != column[0]);
        columns.iter().all(varies) && columns.concat().iter().all(|value| value % 65_536 == 0)
    };
    assert!(derived(&generator).iter().any(is_round));
}

#[test]
fn edges_form_a_path_though_one_end_also_stands_alone() {
    for lone in ["u", "v"] {
        let layout = format!("n q\nrepeat q:\n one of:\n  1 u v\n  2 {lone}");
        let generator = generator(&layout, &["1 <= n, q <= 6000", "1 <= u, v <= n"]);
        let is_path_with_queries = |input: &Input| {
            let text = text(&generator, input);
            let joins = text.lines().filter(|line| line.starts_with("1 "));
            let path = joins
                .zip(1..)
                .take_while(|(line, at)| *line == format!("1 {at} {}", at + 1));
            let asked: BTreeSet<_> = text.lines().filter(|line| line.starts_with("2 ")).collect();
            path.count() > 2000 && asked.len() > 100
        };
        assert!(
            derived(&generator).iter().any(is_path_with_queries),
            "{lone}"
        );
    }
}

#[test]
fn each_of_a_few_numbers_meets_what_floats_get_wrong() {
    let generator = generator("a b", &["0 <= a, b <= 10^18"]);
    let inputs = derived(&generator);
    let is_square = |value: i64| value.isqrt().pow(2) == value;
    for name in ["a", "b"] {
        let large = inputs
            .iter()
            .map(|input| values(&generator, input, name)[0]);
        let large: Vec<i64> = large.filter(|&value| value > 1 << 54).collect();
        assert!(large.contains(&999_999_999_999_999_999), "{name}");
        assert!(
            large
                .iter()
                .any(|&value| is_square(value) && value % 10 != 0),
            "{name}"
        );
        assert!(
            large
                .iter()
                .any(|&value| is_square(value + 1) && value % 10 != 9),
            "{name}"
        );
        assert!(
            large.iter().any(|&value| value & (value + 1) == 0),
            "{name}"
        );
    }
}

#[test]
fn the_greatest_budget_meets_one_least_item() {
    let generator = generator("n x\nc[n]", &["1 <= n <= 100", "1 <= x, c[i] <= 10^6"]);
    let is_corner = |input: &Input| text(&generator, input) == "1 1000000\n1\n";
    assert!(derived(&generator).iter().any(is_corner));
}

#[test]
fn a_list_of_cases_has_every_small_one_and_the_slowest() {
    let constraints = ["1 <= t <= 6000", "1 <= k <= n <= 10^9"];
    let generator = generator("t\nrepeat t:\n n k", &constraints);
    let inputs = derived(&generator);
    let has_every_small_case = |input: &Input| {
        let text = text(&generator, input);
        let lines: BTreeSet<&str> = text.lines().collect();
        (1..=10).all(|n| (1..=n).all(|k| lines.contains(&*format!("{n} {k}"))))
    };
    assert!(inputs.iter().any(has_every_small_case));
    let is_all_primes = |input: &Input| {
        let all = values(&generator, input, "n");
        all.len() >= 5999
            && all
                .iter()
                .all(|&n| cairn_spec::arithmetic::is_prime(n.into()))
    };
    assert!(inputs.iter().any(is_all_primes));
}
