//! Inputs that no blind retry would find, shapes, and exhaustive listing.

use std::collections::BTreeSet;

use cairn_generate::{Generator, Recipe, Version};
use cairn_spec::Fragment;

use crate::{generator, generator_of, seed, text, values};

const GRAPH: &str = "n m\nrepeat m:\n  u v";

fn shaped(generator: &Generator, name: &str, shape: &str) -> cairn_spec::Input {
    let recipe = generator
        .recipe(&[(Fragment::new(0, name), Fragment::new(0, shape))])
        .unwrap();
    generator.draw(&recipe, seed(0)).unwrap()
}

#[test]
fn tight_constraints_are_constructed() {
    let cases: &[(&str, &[&str])] = &[
        (
            "n\na[n]",
            &["n = 10^5", "1 <= a[i] <= 10^9", "xor(a) = 0", "distinct(a)"],
        ),
        (
            "n\na[n]",
            &[
                "n = 9999",
                "0 <= a[i] <= 10^9",
                "xor(a[i] * (i % 2)) = 2^29",
                "xor(a) = 0",
            ],
        ),
        (
            "n\na[n]",
            &["n = 9999", "|a[i]| <= 10^9", "sum(a) = 0", "a[i] != 0"],
        ),
        (
            "n\na[n]",
            &[
                "n = 1000",
                "1 <= a[i] <= 10^9",
                "sum(a) <= 500500",
                "a[i] < a[i+1]",
            ],
        ),
        (
            "n\na[n]",
            &["n = 1000", "1 <= a[i] <= 10^9", "a[i] = a[n + 1 - i]"],
        ),
        (
            "n\na[n]",
            &["n = 1000", "1 <= a[i] <= 10^9", "sum(a) % n = 0"],
        ),
        (
            "n\na[n]",
            &["n = 1000", "1 <= a[i] <= 10^9", "max(a) - min(a) <= 5"],
        ),
        (
            "n\np[n]",
            &["n = 1000", "permutation(p)", "p[i] != i", "p[1] = 500"],
        ),
        (
            "n\np[n]",
            &[
                "n = 100",
                "10^15 <= p[i] <= 10^18",
                "prime(p)",
                "distinct(p)",
            ],
        ),
        (
            "n\nrepeat n:\n  x y",
            &["n = 10^4", "1 <= x, y <= 100", "distinct(x, y)"],
        ),
        (
            "n\nrepeat n:\n  s:string",
            &["n = 1022", "1 <= len(s) <= 9", "s in [ab]", "distinct(s)"],
        ),
        (
            "n\ns:string",
            &[
                "n = 10^4",
                "len(s) = n",
                "s in [()]",
                "count(s[i] = \"(\") = count(s[i] = \")\")",
            ],
        ),
        ("x y", &["1 <= x, y <= 10^9", "y = 4*x - 1"]),
        ("a b", &["2 <= b < a <= 10^6", "a % b = 0"]),
        (
            "t\nrepeat t:\n  n m",
            &["t = 10^4", "1 <= n, m <= 10^6", "sum(n * m) = 10^6"],
        ),
        (
            GRAPH,
            &[
                "n = 400",
                "m = n * (n - 1) / 2",
                "1 <= u, v <= n",
                "simple(u, v)",
                "acyclic(u, v)",
            ],
        ),
        (
            GRAPH,
            &[
                "n = 10^4",
                "m = n - 1",
                "1 <= u < v <= n",
                "connected(u, v)",
            ],
        ),
        (
            GRAPH,
            &[
                "n = 60",
                "m = n * (n - 1)",
                "1 <= u, v <= n",
                "u != v",
                "distinct(u, v)",
            ],
        ),
    ];
    for (layout, constraints) in cases {
        let generator = generator(layout, constraints);
        let input = generator
            .draw(&Recipe::default(), seed(0))
            .unwrap_or_else(|error| panic!("{constraints:?}: {error}"));
        assert_eq!(
            generator.spec().read(text(&generator, &input).as_bytes()),
            Ok(input)
        );
    }
}

#[test]
fn a_contradiction_that_ranges_cannot_see_is_named() {
    let cyclic = generator(
        "x y z",
        &["1 <= x, y, z <= 10^9", "x < y", "y < z", "z < x"],
    );
    let message = cyclic
        .draw(&Recipe::default(), seed(0))
        .unwrap_err()
        .message;
    assert!(
        ["`x < y`", "`y < z`", "`z < x`"]
            .iter()
            .all(|rule| message.contains(rule)),
        "{message}"
    );
    let odd = generator("a[3]", &["a[i] in {0, 2}", "sum(a) = 3"]);
    assert!(
        odd.draw(&Recipe::default(), seed(0))
            .unwrap_err()
            .message
            .contains("`sum(a) = 3`")
    );
}

#[test]
fn a_test_beyond_the_limit_is_refused_before_it_is_made() {
    let huge = generator("n\na[n]", &["n = 10^15", "0 <= a[i] <= 1"]);
    assert!(
        huge.draw(&Recipe::default(), seed(0))
            .unwrap_err()
            .message
            .contains("more than")
    );
}

#[test]
fn array_shapes_look_like_their_names() {
    let generator = generator("a[200]", &["0 <= a[i] <= 10^9"]);
    let draw = |shape| values(&generator, &shaped(&generator, "a", shape), "a");
    let kinds = |values: Vec<i64>| values.into_iter().collect::<BTreeSet<_>>();
    assert!(kinds(draw("uniform")).len() > 190);
    assert_eq!(kinds(draw("equal")).len(), 1);
    assert!((2..=5).contains(&kinds(draw("few-values")).len()));
    assert_eq!(kinds(draw("extremes")), [0, 1_000_000_000].into());
    assert_eq!(
        draw("spike")
            .into_iter()
            .filter(|&value| value > 2)
            .collect::<Vec<_>>(),
        [1_000_000_000]
    );
    assert!(draw("sparse").iter().filter(|&&value| value == 0).count() > 160);
    assert!(draw("ascending").is_sorted() && draw("descending").iter().rev().is_sorted());
    assert_eq!(draw("alternating")[..3], [0, 1_000_000_000, 0]);
    assert!(
        draw("powers-of-two")
            .iter()
            .all(|value| value.count_ones() == 1)
    );
}

#[test]
fn tree_shapes_have_their_degrees() {
    let generator = generator("repeat 98:\n  u v", &["1 <= u, v <= 99", "tree(u, v)"]);
    for (shape, greatest_degree, leaves) in [
        ("path", 2, 2),
        ("star", 98, 98),
        ("binary", 3, 50),
        ("broom", 51, 51),
        ("caterpillar", 3, 50),
    ] {
        let input = shaped(&generator, "u", shape);
        let mut degrees = [0; 100];
        ["u", "v"]
            .iter()
            .flat_map(|end| values(&generator, &input, end))
            .for_each(|vertex| degrees[vertex as usize] += 1);
        assert_eq!(
            (
                *degrees.iter().max().unwrap(),
                degrees.iter().filter(|&&degree| degree == 1).count()
            ),
            (greatest_degree, leaves),
            "{shape}"
        );
    }
    let error = generator
        .recipe(&[(Fragment::new(0, "u"), Fragment::new(0, "stars"))])
        .unwrap_err();
    assert_eq!(error.help.unwrap(), "did you mean `star`?");
}

#[test]
fn exhaustive_listing_finds_as_many_as_there_are() {
    let cases: &[(&str, &[&str], usize)] = &[
        (
            "p\na[p]",
            &["1 <= p <= 3", "0 <= a[i] <= 2", "max(a) >= 1"],
            2 + 8 + 26,
        ),
        ("a[6]", &["permutation(a)"], 720),
        ("a[5]", &["0 <= a[i] <= 10^9", "sum(a) = 4"], 70),
        // Cayley's 16 trees, each with its three edges in any order.
        (
            "repeat 3:\n  u v",
            &["1 <= u < v <= 4", "tree(u, v)"],
            16 * 6,
        ),
        (
            "repeat 2:\n  one of:\n    1 x\n    2 s:string",
            &["1 <= x <= 3", "1 <= len(s) <= 2", "s in [ab]"],
            81,
        ),
    ];
    for &(layout, constraints, count) in cases {
        let generator = generator(layout, constraints);
        let all: BTreeSet<String> = generator
            .exhaustive(count)
            .unwrap()
            .iter()
            .map(|input| text(&generator, input))
            .collect();
        assert_eq!(all.len(), count, "{constraints:?}");
        assert!(generator.exhaustive(count - 1).is_err());
    }
}

/// A pattern that read all the strings for each test case would not end.
#[test]
fn every_pattern_of_strings_is_built_over_many_test_cases() {
    let layout = "t\nrepeat t:\n  s:string w:string";
    let constraints = [
        "1 <= t <= 30000",
        "1 <= len(s), len(w) <= 2",
        "s, w in [a-z]",
    ];
    let generator = generator_of(Version::V2, layout, &constraints);
    let derived = |derivation: &str| generator.derived_input(derivation, seed(0));
    let built =
        (0..60).filter_map(|it| derived(&format!("seed=1 size=30000 size=2 size=2 traits=0,{it}")));
    assert!(built.collect::<Vec<_>>().len() > 20);
}

#[test]
fn different_words_of_a_bounded_total_are_as_many_as_can_be() {
    let words = [
        "1 <= n <= 5000",
        "1 <= len(w)",
        "sum(len(w)) <= 5000",
        "w in [a-z]",
        "distinct(w)",
    ];
    let generator = generator_of(Version::V2, "n\nrepeat n:\n  w:string", &words);
    // 26 of one letter, 676 of two, and three letters each for what is left.
    let most = 26 + 676 + (5000 - 26 - 2 * 676) / 3;
    let input = shaped(&generator, "n", "greatest");
    assert_eq!(values(&generator, &input, "n"), [most]);
}

#[test]
fn a_rooted_tree_may_be_given_as_edges_to_different_children() {
    let rules = ["n = 20000", "1 <= a < b <= n", "distinct(b)"];
    let generator = generator_of(Version::V2, "n\nrepeat n - 1:\n  a b", &rules);
    let input = generator.draw(&Recipe::default(), seed(0)).unwrap();
    let parents = BTreeSet::from_iter(values(&generator, &input, "a"));
    assert!(parents.len() > 8000, "{}", parents.len());
}
