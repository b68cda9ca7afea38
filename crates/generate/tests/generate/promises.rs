//! Promises are kept by inputs of the greatest size, and not only by trivial ones.

use std::collections::{BTreeSet, VecDeque};

use cairn_generate::{Generator, Recipe, Scale};
use cairn_spec::{Fragment, Input};

use crate::{generator, seed, text, values};

const EDGES: &str = "n m\nrepeat m:\n  u v";
const WALK: &str = "n m\nrepeat m:\n  u v\nw[n]";
const POINTS: &str = "n\nrepeat n:\n  x y";

const SET: &str = "q\nlet live = {}\nrepeat q:\n  one of:\n    \"add\" x when x not in live then live += x\n    \"remove\" x when x in live then live -= x\n    \"least\" when len(live) > 0";

fn described(layout: &str, constraints: &str) -> Generator {
    generator(layout, &constraints.split("; ").collect::<Vec<_>>())
}

/// Inputs of the greatest size in all kinds of styles; most of those asked for must be built.
fn greatest(generator: &Generator, count: u64) -> Vec<Input> {
    let all: Vec<_> = (0..count)
        .filter_map(|step| generator.explore(seed(0), step, Scale::Greatest))
        .collect();
    assert!(
        all.len() as u64 * 4 >= count * 3,
        "{} of {count}: {:?}",
        all.len(),
        generator
            .spec()
            .conditions()
            .last()
            .map(|it| it.0.to_string())
    );
    all
}

fn different(values: Vec<i64>) -> usize {
    BTreeSet::from_iter(values).len()
}

#[test]
fn each_is_built_at_full_size_with_many_different_values() {
    #[rustfmt::skip]
    let cases = [
        (POINTS, "n = 10^5; |x|, |y| <= 10^9; convex(x, y)", "x", 10_000),
        (POINTS, "n = 500; 0 <= x, y <= 2000; convex(x, y)", "x", 200),
        (POINTS, "n = 20000; |x|, |y| <= 10^5; simple_polygon(x, y)", "x", 10_000),
        (POINTS, "n = 400; 1 <= x, y <= 500; no_three_collinear(x, y)", "y", 150),
        (POINTS, "n = 20000; 1 <= x <= y <= 10^9; y[i] < x[j] or y[j] < x[i]", "x", 20_000),
        (POINTS, "n = 20000; 1 <= x <= y <= 10^9; y[i] < x[j] or y[j] < x[i]; sum(y - x) <= 10^8", "y", 20_000),
        (POINTS, "n = 5000; 1 <= x < y <= 10000; y[i] < x[j] or y[j] < x[i]", "x", 5_000),
        (POINTS, "n = 20000; 1 <= x, y <= 1000; x[i] * y[j] != x[j] * y[i]", "x", 900),
        ("n\nrepeat n:\n  x y r", "n = 300; |x|, |y| <= 1000; 1 <= r <= 1000; (x[i] - x[j])^2 + (y[i] - y[j])^2 > (r[i] + r[j])^2", "r", 10),
        ("n\na[n]", "n = 20000; |a[i]| <= 1000; sum(a[1..i]) >= 0; sum(a) = 0", "a", 1_000),
        ("n\na[n]", "n = 20000; 0 <= a[i] <= 100; sum(a[i..i+9]) <= 300", "a", 50),
        ("n\na[n]", "n = 20000; 1 <= a[i] <= 10^9; count_distinct(a) <= 10", "a", 10),
        ("n\na[n]", "n = 20000; 1 <= a[i] <= 10^9; gcd(a) = 6", "a", 10_000),
        ("n\na[n]", "n = 1000; 1 <= a[i] <= 10^9; 2^17 <= product(a) <= 2^18", "a", 2),
        ("n\na[n]", "n = 20; 1 <= a[i] <= 100; product(a) = 720720", "a", 3),
        ("n\na[n]\nq\nb[q]", "n, q = 20000; 1 <= a[i] <= 10^9; b in a", "b", 5_000),
        ("n\na[n]\nb[n]", "n = 20000; 1 <= a[i], b[i] <= 2 * n; distinct(a); distinct(b); b not in a", "b", 20_000),
        ("n\nrepeat n:\n  a[n]", "n = 150; 0 <= a[i][j] <= 10^9; a[i][j] = a[j][i]", "a", 10_000),
        (EDGES, "n = 10000; m = 15000; 1 <= u, v <= n; simple(u, v); connected(u, v); degree(u, v) = 3", "u", 5_000),
        (EDGES, "n = 100; m = 2500; 1 <= u, v <= n; simple(u, v); bipartite(u, v)", "u", 50),
        (EDGES, "n = 10000; m = 10050; 1 <= u, v <= n; simple(u, v); strongly_connected(u, v)", "u", 10_000),
        (EDGES, "n = 10000; m = 20000; 1 <= u < v <= n; reaches(u, v, 2, n); distinct(u, v)", "u", 5_000),
        (SET, "q = 20000; 1 <= x <= 10^9", "x", 5_000),
        ("n\nlet seen = {}\nrepeat n:\n  x when x not in seen then seen += x", "n = 20000; 1 <= x <= n", "x", 20_000),
        ("repeat t until 0 0:\n  x y", "t = 20000; 0 <= x, y <= 100", "x", 101),
        ("n\na[3 * n]", "n = 7000; 1 <= a[i] <= n; max_frequency(a) <= 3", "a", 7_000),
        ("repeat 150:\n  g:string", "len(g) = 150; g in [.#]; g[i][j] = \".\" or g[i+1][j] = \".\" or g[i][j+1] = \".\" or g[i+1][j+1] = \".\"", "g", 2),
        ("n\nrepeat n:\n  a[n]", "n = 150; 1 <= a[i][j] <= n * n; distinct(a[i][j])", "a", 22_500),
        (WALK, "n = 20000; m = 2 * n; 1 <= u, v, w[i] <= n; (w[i], w[i+1]) in (u, v)", "w", 1_000),
        ("n\nrepeat n:\n  u v\nrepeat n:\n  x y", "n = 20000; 1 <= u, v, x, y <= 10^9; distinct(u, v); (x, y) in (u, v); distinct(x, y)", "x", 19_000),
        ("n m\nx[n]\nrepeat m:\n  l r", "n, m = 20000; 1 <= x[i] <= 10^9; 1 <= l <= r <= 10^9; x[i] < l[j] or r[j] < x[i]", "r", 10_000),
        ("x:bigint", "10^9999 <= x < 10^10000", "x", 10),
        ("s:string", "len(s) = 10^5; s matches \"([a-e][0-9]{2}|xy)*\"", "s", 17),
    ];
    for (layout, constraints, name, least) in cases {
        let generator = described(layout, constraints);
        let input = generator
            .draw(&Recipe::default(), seed(0))
            .unwrap_or_else(|error| panic!("{constraints}: {error}"));
        let found = different(values(&generator, &input, name));
        assert!(found >= least, "{constraints}: {found}");
        greatest(&generator, 4);
    }
}

#[test]
fn a_required_path_is_sometimes_short_and_sometimes_the_only_one_and_very_long() {
    let generator = described(
        EDGES,
        "n = 500; m = 900; 1 <= u, v <= n; u != v; reaches(u, v, 1, n)",
    );
    let distance = |input: &Input| {
        let edges: Vec<_> = values(&generator, input, "u")
            .into_iter()
            .zip(values(&generator, input, "v"))
            .collect();
        let (mut distances, mut queue) = ([None; 501], VecDeque::from([(1, 0)]));
        while let Some((vertex, distance)) = queue.pop_front() {
            if distances[vertex as usize].is_none() {
                distances[vertex as usize] = Some(distance);
                queue.extend(
                    edges
                        .iter()
                        .filter(|it| it.0 == vertex)
                        .map(|it| (it.1, distance + 1)),
                );
            }
        }
        distances[500].unwrap()
    };
    let distances: BTreeSet<i32> = greatest(&generator, 40).iter().map(distance).collect();
    assert!(
        distances.first() <= Some(&3) && distances.last() == Some(&499) && distances.len() > 5,
        "{distances:?}"
    );
}

#[test]
fn a_walk_sometimes_paces_up_and_down_and_sometimes_goes_far() {
    let generator = described(
        WALK,
        "n = 500; m = n - 1; 1 <= u, v, w[i] <= n; tree(u, v); (w[i], w[i+1]) in (u, v) or (w[i+1], w[i]) in (u, v)",
    );
    let visited = |input: &Input| different(values(&generator, input, "w"));
    let counts: BTreeSet<_> = greatest(&generator, 40).iter().map(visited).collect();
    assert!(
        counts.first() <= Some(&3) && counts.last() > Some(&250) && counts.len() > 8,
        "{counts:?}"
    );
}

#[test]
fn brackets_are_sometimes_deep_and_sometimes_flat() {
    let generator = described("s:string", "len(s) = 2000; brackets(s)");
    let depth = |input: &Input| {
        let depths = text(&generator, input)
            .into_bytes()
            .into_iter()
            .scan(0, |depth, byte| {
                *depth += if byte == b'(' { 1 } else { -1 };
                Some(*depth)
            });
        depths.max().unwrap()
    };
    let depths: BTreeSet<i32> = greatest(&generator, 30).iter().map(depth).collect();
    assert!(
        depths.first() == Some(&1) && depths.last() == Some(&1000) && depths.len() > 4,
        "{depths:?}"
    );
}

#[test]
fn a_connected_maze_keeps_most_of_its_walls() {
    let generator = described(
        "n m\nrepeat n:\n  row:string",
        "n, m = 100; len(row) = m; row in [.#]; row[1][j] = \"#\"; connected(row, \".\")",
    );
    let recipe = generator
        .recipe(&[(Fragment::new(0, "row"), Fragment::new(0, "chequered"))])
        .unwrap();
    let maze = text(&generator, &generator.draw(&recipe, seed(0)).unwrap());
    assert!(
        (2_000..5_000).contains(&maze.matches('#').count()),
        "{maze}"
    );
}

/// The counts are known from combinatorics, so they test the checks as well as the listing.
#[test]
fn small_cases_are_counted_rightly() {
    const TWO_EDGES: &str = "repeat 2:\n  u v";
    #[rustfmt::skip]
    let cases = [
        ("s:string", "len(s) = 8; brackets(s)", 14),
        ("a[6]", "a[i] in {-1, 1}; sum(a[1..i]) >= 0; sum(a) = 0", 5),
        ("s:string", "s matches \"(a|bc){1,3}\"", 14),
        ("a[4]", "1 <= a[i] <= 3; count_distinct(a) = 2", 42),
        ("a[3]", "1 <= a[i] <= 12; product(a) = 12", 18),
        ("x y", "1 <= x, y <= 6; gcd(x, y) = 1", 23),
        ("x y", "0 <= x, y <= 2; not (x = 0 and y = 0); if x = 2 then y < 1", 6),
        ("repeat 3:\n  a[3]", "0 <= a[i][j] <= 1; a[i][j] != a[j][i]; a[i][i] = 0", 8),
        ("repeat 2:\n  l r", "1 <= l <= r <= 4; r[i] < l[j] or r[j] < l[i]", 30),
        ("repeat 4:\n  x y", "0 <= x, y <= 1; simple_polygon(x, y)", 8),
        ("repeat 4:\n  x y", "0 <= x, y <= 1; convex(x, y); clockwise(x, y)", 4),
        ("repeat 3:\n  x y", "0 <= x, y <= 2; no_three_collinear(x, y)", 76 * 6),
        (TWO_EDGES, "1 <= u, v <= 3; forest(u, v)", 24),
        (TWO_EDGES, "1 <= u, v <= 3; reaches(u, v, 1, 3)", 19),
        ("repeat 3:\n  u v", "1 <= u, v <= 3; strongly_connected(u, v)", 12),
        ("repeat 3:\n  u v", "1 <= u, v <= 3; bipartite(u, v)", 216 - 48),
        ("repeat 2:\n  row:string", "len(row) = 2; row in [.#]; connected(row, \".\")", 14),
        ("w[2]:string\ns:string", "len(w) = 1; w in [ab]; s in w", 6),
        ("let d = 0\nrepeat 6:\n  one of:\n    1 then d += 1\n    2 when d > 0 then d -= 1", "d <= 6", 20),
        (SET, "q = 2; 1 <= x <= 2", 6),
        ("repeat t until 0:\n  x", "0 <= t <= 2; 0 <= x <= 2", 7),
        ("n\nif n = 1:\n  x\nelse:\n  a[k...]", "1 <= n <= 2; 1 <= x <= 3; 0 <= k <= 2; 0 <= a[i] <= 1", 10),
        ("a[4]", "1 <= a[i] <= 2; max_frequency(a) <= 2", 6),
        ("(x y)[2]", "1 <= x < y <= 3; distinct(x, y)", 6),
        ("k s:string", "1 <= k <= 3; len(s) = 2; s in [a-z]; s[i] < \"a\" + k", 14),
        ("repeat 2:\n  a[2]", "1 <= a[i][j] <= 4; distinct(a[i][j])", 24),
        ("repeat 2:\n  u v\nx y", "0 <= u, v, x, y <= 1; (x, y) in (u, v)", 4 + 12 * 2),
        ("x[2]\nrepeat 1:\n  l r", "1 <= x[i] <= 3; 1 <= l <= r <= 3; x[i] < l[j] or r[j] < x[i]", 3 * 4 + 2),
        ("x:bigint", "-12 <= x < 12", 24),
        ("a[2]\nb[1]", "1 <= a[i] <= 3; 1 <= b[i] <= 3; distinct(a, b)", 6),
    ];
    for (layout, constraints, count) in cases {
        assert_eq!(
            described(layout, constraints)
                .exhaustive(1_000)
                .map(|all| all.len()),
            Ok(count),
            "{constraints}"
        );
    }
}

#[test]
fn a_set_is_sometimes_huge_and_sometimes_often_empty() {
    let generator = described(SET, "q = 2000; 1 <= x <= 10^9");
    let (mut largest, mut most_emptied, mut most_removed) = (0, 0, 0);
    for input in greatest(&generator, 30) {
        let (mut size, mut emptied, mut removed) = (0, 0, 0);
        for line in text(&generator, &input).lines() {
            size += i32::from(line.starts_with("add"));
            if line.starts_with("remove") {
                (size, emptied, removed) = (size - 1, emptied + i32::from(size == 1), removed + 1);
            }
            largest = largest.max(size);
        }
        (most_emptied, most_removed) = (most_emptied.max(emptied), most_removed.max(removed));
    }
    assert!(
        largest > 1_500 && most_emptied > 300 && most_removed > 900,
        "{largest} {most_emptied} {most_removed}"
    );
}

#[test]
fn the_longest_bigints_are_not_all_the_bound() {
    let generator = described("l:bigint r:bigint", "-10^200 <= l <= r <= 10^200");
    let texts: BTreeSet<String> = greatest(&generator, 30)
        .iter()
        .map(|input| text(&generator, input))
        .collect();
    let has = |part: &str| texts.iter().any(|text| text.contains(part));
    // Styles that the order of the two leaves no room for give a short input.
    let long = texts.iter().filter(|text| text.len() > 200).count();
    assert!(long > 15 && long + 1 >= texts.len(), "{texts:?}");
    assert!(
        has("-") && has(&"9".repeat(200)) && has(&format!("1{}", "0".repeat(200))),
        "{texts:?}"
    );
}

#[test]
fn lines_of_which_none_can_come_first_are_named() {
    let layout = "q\nlet size = 0\nrepeat q:\n  one of:\n    1 when size > 5 then size += 1\n    2 when size > 0 then size -= 1";
    let error = described(layout, "1 <= q <= 9")
        .draw(&Recipe::default(), seed(0))
        .unwrap_err();
    assert!(
        error
            .message
            .contains("`1 when size > 5`, `2 when size > 0`"),
        "{error}"
    );
}
