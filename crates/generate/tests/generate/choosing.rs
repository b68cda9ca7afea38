//! Generator 2: what it can build, and what it keeps once it sees answers.

use std::collections::BTreeSet;
use std::time::Duration;

use cairn_generate::{Examined, Examiner, Generator, Outcome, Pace, Request, Version};
use cairn_spec::Input;

use crate::{generator, seed, values};

/// A reference that is a function of the input's numbers.
struct Solver(fn(&[i64]) -> Option<String>);

impl Examiner for Solver {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(work);
    }

    fn examine(&self, text: &[u8]) -> Examined {
        let answer = self.0(&numbers(text));
        Examined {
            repaired: None,
            outcome: answer.map_or(Outcome::Refused, |it| Outcome::Answer(it.into_bytes())),
            time: Duration::ZERO,
        }
    }
}

fn numbers(text: &[u8]) -> Vec<i64> {
    let words = str::from_utf8(text).unwrap().split_whitespace();
    words.filter_map(|it| it.parse().ok()).collect()
}

struct Test {
    name: String,
    input: Input,
    numbers: Vec<i64>,
}

fn second(layout: &str, constraints: &[&str]) -> Generator {
    Generator::new(generator(layout, constraints).spec(), Version::V2)
}

fn request() -> Request {
    Request {
        count: 60,
        seed: seed(0),
        bytes: 1 << 30,
        pace: Pace {
            micros_per_run: 2_000,
            nanos_per_value: 2_000,
        },
        suites: 1,
    }
}

fn rebuilt(generator: &Generator, tests: Vec<(String, String)>) -> Vec<Test> {
    let test = |(name, derivation): (String, String)| {
        let input = generator
            .derived_input(&derivation, seed(0))
            .expect(&derivation);
        assert!(generator.spec().satisfied_by(&input), "{derivation}");
        Test {
            name,
            numbers: numbers(&generator.spec().write(&input)),
            input,
        }
    };
    tests.into_iter().map(test).collect()
}

fn chosen(generator: &Generator, solve: fn(&[i64]) -> Option<String>) -> Vec<Test> {
    rebuilt(generator, generator.choose(request(), &Solver(solve)).tests)
}

/// With no answers to go by.
fn derived(generator: &Generator) -> Vec<Test> {
    let request = Request {
        pace: Pace::SLOWEST,
        ..request()
    };
    rebuilt(
        generator,
        generator
            .choose(request, &Solver(|_| Some(String::new())))
            .tests,
    )
}

fn word(holds: bool) -> Option<String> {
    Some(if holds { "yes" } else { "no" }.to_owned())
}

#[test]
fn a_rare_answer_is_kept_at_every_size_and_no_answer_has_over_two_thirds() {
    let generator = second("n\na[n]", &["3 <= n <= 2000", "1 <= a[i] <= 10^9"]);
    // The second half adds up to the first.
    let is_even = |all: &[i64]| {
        let (left, right) = all[1..].split_at(all[0] as usize / 2);
        left.iter().sum::<i64>() == right.iter().sum::<i64>()
    };
    let tests = chosen(&generator, |all| {
        let (left, right) = all[1..].split_at(all[0] as usize / 2);
        word(left.iter().sum::<i64>() == right.iter().sum::<i64>())
    });
    assert_eq!(tests.len(), 60);
    for answer in [true, false] {
        let own: Vec<_> = tests
            .iter()
            .filter(|it| is_even(&it.numbers) == answer)
            .collect();
        assert!(own.len() <= 40, "{answer}: {}", own.len());
        for sizes in [3..=30, 31..=1900, 2000..=2000] {
            assert!(
                own.iter().any(|it| sizes.contains(&it.numbers[0])),
                "{answer} {sizes:?}"
            );
        }
        assert!(
            own.iter()
                .all(|it| it.name.contains("answer-yes") == answer)
        );
    }
}

#[test]
fn a_budget_is_met_exactly_and_missed_by_one() {
    let generator = second(
        "n k\na[n]",
        &["1 <= n <= 1000", "0 <= k <= 10^15", "1 <= a[i] <= 10^6"],
    );
    let tests = chosen(&generator, |all| {
        word(all[2..].iter().map(|it| 3 * it + 1).sum::<i64>() <= all[1])
    });
    let spare = |all: &[i64]| all[1] - all[2..].iter().map(|it| 3 * it + 1).sum::<i64>();
    for wanted in [0, -1] {
        assert!(tests.iter().any(|it| spare(&it.numbers) == wanted
            && it.numbers[0] > 20
            && it.name.contains("threshold")));
    }
}

#[test]
fn a_huge_number_is_tried_on_both_sides_of_a_step() {
    let generator = second("n", &["1 <= n <= 10^15"]);
    let tests = chosen(&generator, |all| {
        Some((all[0] / 7).isqrt().isqrt().to_string())
    });
    let all: BTreeSet<i64> = tests.iter().map(|it| it.numbers[0]).collect();
    let answer = |n: i64| (n / 7).isqrt().isqrt();
    assert!(
        all.iter()
            .any(|&n| n > 1 << 40 && all.contains(&(n + 1)) && answer(n) != answer(n + 1))
    );
}

#[test]
fn a_size_at_which_the_answer_turns_has_a_test_on_each_side() {
    let generator = second("n\na[n]", &["1 <= n <= 10^4", "1 <= a[i] <= 10^9"]);
    let tests = chosen(&generator, |all| word(all[0] < 377));
    for size in [376, 377] {
        assert!(tests.iter().any(|it| it.numbers[0] == size), "{size}");
    }
}

#[test]
fn an_answer_that_depends_on_order_is_tried_where_only_the_order_is_wrong() {
    fn cancels(values: &[i64]) -> bool {
        let mut open = Vec::new();
        for value in values {
            if open.pop_if(|it| *it == value).is_none() {
                open.push(value);
            }
        }
        open.is_empty()
    }
    let generator = second("n\na[2 * n]", &["1 <= n <= 1000", "1 <= a[i] <= 10^9"]);
    let tests = chosen(&generator, |all| word(cancels(&all[1..])));
    let is_paired = |all: &[i64]| {
        let mut sorted = all.to_vec();
        sorted.sort_unstable();
        cancels(&sorted) && sorted.chunk_by(PartialEq::eq).count() > 2
    };
    for answer in [true, false] {
        let mut lists = tests.iter().map(|it| &it.numbers[1..]);
        assert!(lists.any(|it| it.len() > 100 && is_paired(it) && cancels(it) == answer));
    }
}

#[test]
fn queries_on_a_large_tree_go_to_its_deepest_vertices() {
    let generator = second(
        "n\nparent[n - 1]\nq\nv[q]",
        &[
            "2 <= n <= 2000",
            "1 <= parent[i] <= i",
            "1 <= q <= 2000",
            "1 <= v[i] <= n",
        ],
    );
    let steps = |it: &Test| {
        let parents = values(&generator, &it.input, "parent");
        let up = |&at: &usize| (at > 1).then(|| parents[at - 2] as usize);
        let asked: BTreeSet<_> = values(&generator, &it.input, "v").into_iter().collect();
        let depths = asked
            .iter()
            .map(|&at| std::iter::successors(Some(at as usize), up).count());
        depths.min().filter(|_| asked.len() > 100)
    };
    assert!(derived(&generator).iter().any(|it| steps(it) > Some(500)));
}

#[test]
fn a_list_of_cases_is_once_long_and_made_of_small_values() {
    let generator = second(
        "t\nrepeat t:\n  a b c d",
        &["1 <= t <= 5000", "0 <= a, b, c, d <= 10^9"],
    );
    assert!(derived(&generator).iter().any(|it| {
        let cases: BTreeSet<_> = it.numbers[1..].chunks(4).collect();
        cases.len() > 2000 && it.numbers[1..].iter().all(|&it| it <= 20)
    }));
}

#[test]
fn cases_that_have_too_little_room_do_not_cost_the_others_their_small_values() {
    let generator = second(
        "t\nrepeat t:\n  w h x y u v",
        &[
            "1 <= t <= 5000",
            "1 <= w, h <= 10^9",
            "1 <= x, u <= w",
            "1 <= y, v <= h",
            "x != u or y != v",
        ],
    );
    assert!(derived(&generator).iter().any(|it| {
        let cases: BTreeSet<_> = it.numbers[1..].chunks(6).collect();
        cases.len() > 2000 && it.numbers[1..].iter().all(|&it| it <= 20)
    }));
}

#[test]
fn a_word_of_the_reference_is_tried_as_it_is_and_with_a_slip() {
    struct Finder;
    impl Examiner for Finder {
        fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
            (0..count).for_each(work);
        }

        fn examine(&self, text: &[u8]) -> Examined {
            let found = str::from_utf8(text).unwrap().contains("granite");
            Examined {
                repaired: None,
                outcome: Outcome::Answer(word(found).unwrap().into_bytes()),
                time: Duration::ZERO,
            }
        }

        fn source(&self) -> &str {
            "print('yes' if \"granite\" in input() else 'no')"
        }
    }
    let generator = second("s:string", &["1 <= len(s) <= 1000", "s in [a-z]"]);
    let tests = rebuilt(&generator, generator.choose(request(), &Finder).tests);
    let texts: Vec<_> = (tests.iter())
        .map(|it| String::from_utf8(generator.spec().write(&it.input)).unwrap())
        .collect();
    assert!(texts.iter().any(|it| it.contains("granite")));
    let slips = ["ganite", "grnite", "graite", "grante", "granie"];
    assert!(
        slips
            .iter()
            .any(|slip| texts.iter().any(|it| it.contains(slip)))
    );
}

#[test]
fn small_tests_are_those_whose_answer_depends_on_their_values() {
    // Most draws have no value next to the first, and then only their length counts.
    fn rank(all: &[i64]) -> usize {
        let near = |it: &&i64| (**it - all[1]).abs() <= 1;
        all[0] as usize + all[2..].iter().filter(near).count()
    }
    let generator = second("n\na[n]", &["2 <= n <= 1000", "1 <= a[i] <= 10^9"]);
    let tests = chosen(&generator, |all| Some(rank(all).to_string()));
    let small: Vec<_> = (tests.iter().map(|it| &it.numbers))
        .filter(|it| (4..=30).contains(&it[0]))
        .collect();
    let telling = small.iter().filter(|it| rank(it) > it[0] as usize);
    assert!(4 * telling.count() > 3 * small.len());
}

#[test]
fn a_promise_that_few_draws_keep_is_kept_by_varied_inputs_of_every_size() {
    let generator = second("n\na[n]", &["2 <= n <= 1000", "1 <= a[i] <= 1000"]);
    let tests = chosen(&generator, |all| {
        let is_gentle = all[1..].windows(2).all(|two| (two[0] - two[1]).abs() <= 2);
        is_gentle.then(|| all[1..].iter().sum::<i64>().to_string())
    });
    assert_eq!(tests.len(), 60);
    assert!(tests.iter().all(|it| {
        it.numbers[1..]
            .windows(2)
            .all(|two| (two[0] - two[1]).abs() <= 2)
    }));
    let is_varied = |it: &&Test| {
        it.numbers[0] == 1000 && it.numbers[1..].iter().collect::<BTreeSet<_>>().len() > 2
    };
    assert!(tests.iter().filter(is_varied).count() >= 5);
}

#[test]
fn a_parameter_that_shares_a_bound_with_a_size_gets_its_part_of_it() {
    let generator = second(
        "n k\na[n]",
        &["1 <= n, k <= 10^4", "n * k <= 20000", "1 <= a[i] <= 1000"],
    );
    let tests = derived(&generator);
    for sizes in [2..=2, 20..=50, 150..=250] {
        let is_full = |all: &[i64]| sizes.contains(&all[0]) && all[0] * all[1] > 19_000;
        assert!(tests.iter().any(|it| is_full(&it.numbers)), "{sizes:?}");
    }
}

#[test]
fn intervals_that_share_a_bound_with_their_range_are_as_many_as_fit() {
    let generator = second(
        "m k\nrepeat m:\n  l r",
        &[
            "1 <= m, k",
            "m * k <= 10^4",
            "1 <= l <= r <= k",
            "r[i] < l[j] or r[j] < l[i]",
        ],
    );
    let tests = derived(&generator);
    let full = tests.iter().filter(|it| it.numbers[0] >= 99).count();
    assert!(full >= 3, "{full}");
}

#[test]
fn a_graph_that_may_be_complete_is_also_sparse_and_half_full_at_its_greatest_order() {
    let generator = second(
        "n m\nrepeat m:\n  u v",
        &[
            "1 <= n <= 100",
            "0 <= m <= n(n-1)/2",
            "1 <= u, v <= n",
            "simple(u, v)",
        ],
    );
    let tests = derived(&generator);
    for edges in [100..=200, 2400..=2500] {
        let fits = |it: &Test| it.numbers[0] == 100 && edges.contains(&it.numbers[1]);
        assert!(tests.iter().any(fits), "{edges:?}");
    }
}

#[test]
fn large_tests_are_mostly_those_whose_miniature_has_a_telling_answer() {
    /// Nothing is affordable unless the budget suits both lists.
    fn affordable(all: &[i64]) -> usize {
        let fits = |it: &&[i64]| it[0] <= all[1] / 1000 && it[1] <= all[1] / 1000;
        all[2..].chunks(2).filter(fits).count()
    }
    let generator = second(
        "n k\nrepeat n:\n  a b",
        &["1 <= n <= 10^4", "1 <= k <= 10^9", "1 <= a, b <= 10^9"],
    );
    let tests = chosen(&generator, |all| Some(affordable(all).to_string()));
    let large: Vec<_> = (tests.iter().map(|it| &it.numbers))
        .filter(|it| it[0] > 9000)
        .collect();
    let dull = large.iter().filter(|it| affordable(it) == 0).count();
    assert!(
        large.len() >= 20 && 2 * dull <= large.len(),
        "{dull} of {}",
        large.len()
    );
}

#[test]
fn an_answer_with_the_most_digits_is_kept() {
    let generator = second("a b c", &["1 <= a, b, c <= 10^9"]);
    let tests = chosen(&generator, |all| {
        let (whole, rest) = (all[0] * all[1] / all[2], all[0] * all[1] % all[2]);
        Some(format!("{whole}.{:09}", rest * 1_000_000_000 / all[2]))
    });
    let is_long = |all: &[i64]| {
        let product = i128::from(all[0] * all[1]);
        product / i128::from(all[2]) > 10_i128.pow(15) && (product << 8) % i128::from(all[2]) != 0
    };
    assert!(tests.iter().any(|it| is_long(&it.numbers)));
}

#[test]
fn a_text_that_choosing_kept_is_what_its_derivation_builds() {
    let generator = second(
        "n k\na[n]",
        &["1 <= n <= 25000", "0 <= k <= 10^9", "1 <= a[i] <= 10^4"],
    );
    let solver = Solver(|all| word(all[2..].iter().sum::<i64>() == all[1]));
    let choice = generator.choose(request(), &solver);
    let kept = choice.texts.iter().flatten().count();
    for (test, text) in rebuilt(&generator, choice.tests).iter().zip(choice.texts) {
        assert!(
            text.is_none_or(|it| *it == generator.spec().write(&test.input)),
            "{}",
            test.name
        );
    }
    assert!(kept >= 20, "{kept}");
}

#[test]
fn a_name_says_only_what_the_test_has() {
    let generator = second(
        "n\na[n]",
        &["1 <= n <= 500", "0 <= a[i] <= 1000", "sum(a) <= 2000"],
    );
    let tests = chosen(&generator, |all| Some(all[1..].iter().max()?.to_string()));
    let mut checked = 0;
    for Test { name, numbers, .. } in &tests {
        let a = &numbers[1..];
        for (word, holds) in [
            (
                "a-max",
                a.iter().filter(|&&it| it == 1000).count() * 10 >= a.len() * 9,
            ),
            ("a-ascending", a.is_sorted() && a[0] < a[a.len() - 1]),
            ("a-equal", a.iter().all(|&it| it == a[0])),
            ("answer-0", a.iter().all(|&it| it == 0)),
        ] {
            assert!(holds || !name.contains(word), "{name}: {a:?}");
            checked += usize::from(name.contains(word));
        }
        assert!(!name.starts_with("max-size") || a.len() >= 490, "{name}");
    }
    assert!(checked >= 3);
}

#[test]
fn every_bound_that_enumeration_finds_is_offered_and_has_a_test() {
    let descriptions: [(&str, &[&str]); 5] = [
        ("n\na[n]", &["1 <= n <= 6", "0 <= a[i] <= n", "sum(a) = n"]),
        (
            "t\nrepeat t:\n  n k",
            &["1 <= t <= 3", "1 <= k <= n", "sum(n) <= 7"],
        ),
        (
            "n m\nrepeat m:\n  u v",
            &[
                "2 <= n <= 4",
                "1 <= m <= 6",
                "1 <= u < v <= n",
                "simple(u, v)",
                "sorted(u)",
            ],
        ),
        (
            "n m\nrepeat m:\n  a b c",
            &[
                "3 <= n <= 4",
                "1 <= m <= 4",
                "1 <= a < b < c <= n",
                "distinct(a, b, c)",
            ],
        ),
        ("x y z", &["0 <= x < y < z <= 30", "x + y + z <= 40"]),
    ];
    for (layout, constraints) in descriptions {
        let generator = second(layout, constraints);
        let (all, bounds, tests) = (
            generator.exhaustive(5000).unwrap(),
            generator.bounds(),
            derived(&generator),
        );
        for var in generator.spec().model().ids() {
            let ends = |inputs: &mut dyn Iterator<Item = &Input>| {
                let seen: BTreeSet<i64> = inputs
                    .flat_map(|it| it.column(var).stored.clone())
                    .collect();
                (seen.first().copied(), seen.last().copied())
            };
            assert_eq!(
                ends(&mut tests.iter().map(|it| &it.input)),
                ends(&mut all.iter()),
                "{layout}"
            );
        }
        for bound in bounds
            .iter()
            .filter(|&it| all.iter().any(|input| generator.reaches(input, it)))
        {
            assert!(
                tests.iter().any(|it| generator.reaches(&it.input, bound)),
                "{bound}"
            );
        }
    }
}

#[test]
fn bounds_are_reached_at_the_greatest_size_too() {
    let generator = second(
        "n\na[n]",
        &["1 <= n <= 10^4", "0 <= a[i] <= n", "sum(a) = n"],
    );
    assert!(
        derived(&generator)
            .iter()
            .any(|it| it.numbers[1..].contains(&10_000))
    );

    let generator = second(
        "t\nrepeat t:\n  n k",
        &["1 <= t <= 10^4", "1 <= k <= n", "sum(n) <= 2*10^5"],
    );
    assert!(
        derived(&generator)
            .iter()
            .any(|it| it.numbers == [1, 200_000, 200_000])
    );

    let generator = second(
        "n m\nrepeat m:\n  u v",
        &[
            "2 <= n <= 1000",
            "1 <= m <= 2000",
            "1 <= u < v <= n",
            "simple(u, v)",
            "sorted(u)",
        ],
    );
    assert!(
        derived(&generator)
            .iter()
            .any(|it| it.numbers[..2] == [1000, 2000])
    );
}

#[test]
fn a_short_range_is_covered_whole() {
    let generator = second(
        "k\ns:string",
        &["1 <= len(s) <= 24", "s in [a-z]", "1 <= k <= 30"],
    );
    let tests = derived(&generator);
    let lengths: BTreeSet<_> = tests
        .iter()
        .map(|it| values(&generator, &it.input, "s").len())
        .collect();
    assert_eq!(lengths.len(), 24);
    assert_eq!(
        tests
            .iter()
            .map(|it| it.numbers[0])
            .collect::<BTreeSet<_>>()
            .len(),
        30
    );
}

#[test]
fn rules_that_tie_values_together_leave_many_large_and_varied_tests() {
    let descriptions: [(&str, &[&str]); 8] = [
        (
            "n\np[n]",
            &["1 <= n <= 2000", "permutation(p)", "p[p[i]] = i"],
        ),
        (
            "n\nrepeat n:\n  x y",
            &[
                "1 <= n <= 2000",
                "|x|, |y| <= 1000",
                "x*x + y*y <= 10^6",
                "distinct(x, y)",
            ],
        ),
        (
            "n\na[n]",
            &[
                "3 <= n <= 2000",
                "0 <= a[i] <= 10^9",
                "a[i+1] - a[i] <= a[i+2] - a[i+1]",
            ],
        ),
        (
            "n\nrepeat n:\n  a b c d",
            &[
                "1 <= n <= 2000",
                "0 <= a, b, c, d < 998244353",
                "(a * d - b * c) % 998244353 = 1",
            ],
        ),
        (
            "n m\nrepeat m:\n  u v",
            &[
                "2 <= n <= 2000",
                "1 <= m <= 4000",
                "1 <= u, v <= n",
                "acyclic(u, v)",
                "connected(u, v)",
                "distinct(u, v)",
            ],
        ),
        (
            "n q\nrepeat q:\n  one of:\n    1 x\n    2 y",
            &["1 <= n, q <= 2000", "1 <= x, y <= n", "distinct(x)"],
        ),
        (
            "n\na[n]\nb[n]",
            &[
                "1 <= n <= 2001",
                "0 <= a[i] <= 1",
                "1 <= b[i] <= 10^6",
                "count(a[i] = 0) = count(a[i] = 1)",
            ],
        ),
        (
            "n m\nrepeat m:\n  a b c",
            &[
                "3 <= n <= 2000",
                "1 <= m <= 2000",
                "1 <= a < b < c <= n",
                "distinct(a, b, c)",
            ],
        ),
    ];
    for (layout, constraints) in descriptions {
        let tests = derived(&second(layout, constraints));
        let is_rich = |it: &&Test| {
            let steps: BTreeSet<i64> = it.numbers.windows(2).map(|two| two[1] - two[0]).collect();
            it.numbers.len() >= 2000 && steps.len() > 20
        };
        assert_eq!(tests.len(), 60, "{constraints:?}");
        assert!(tests.iter().filter(is_rich).count() >= 8, "{constraints:?}");
    }
}

#[test]
fn hard_inputs_are_among_the_tests_that_have_room_for_them() {
    let generator = second("n\na[n]", &["1 <= n <= 40000", "1 <= a[i] <= 10^9"]);
    let in_one_bucket = |it: &Test| {
        let keys: BTreeSet<_> = it.numbers[1..].iter().collect();
        keys.len() > 10_000
            && [20_753, 42_043]
                .iter()
                .any(|count| keys.iter().all(|&it| it % count == 0))
    };
    assert!(derived(&generator).iter().any(in_one_bucket));

    let generator = second("n\np[n]", &["1 <= n <= 1000", "1 <= p[i] <= n"]);
    let steps_back = |it: &Test| {
        let walk = std::iter::successors(Some(it.numbers[1]), |&at| Some(it.numbers[at as usize]));
        walk.take(1000).position(|at| at == 1)
    };
    assert!(
        derived(&generator)
            .iter()
            .any(|it| steps_back(it) == Some(999))
    );
}

#[test]
fn the_bytes_allowed_cost_large_tests_and_leave_the_count() {
    let generator = second("n\na[n]", &["1 <= n <= 10^4", "1 <= a[i] <= 10^9"]);
    let request = Request {
        bytes: 400_000,
        pace: Pace::SLOWEST,
        ..request()
    };
    let tests = rebuilt(
        &generator,
        generator
            .choose(request, &Solver(|_| Some(String::new())))
            .tests,
    );
    let bytes: usize = tests
        .iter()
        .map(|it| generator.spec().write(&it.input).len())
        .sum();
    assert!(
        bytes <= 400_000 && tests.len() == 60,
        "{bytes} {}",
        tests.len()
    );
    assert!(tests.iter().filter(|it| it.numbers[0] == 10_000).count() >= 3);
}

#[test]
fn a_damaged_derivation_gives_no_input_or_a_valid_one() {
    let generator = second("n k\na[n]", &["1 <= k <= n <= 50", "-9 <= a[i] <= 9"]);
    let extremes = [
        "-9223372036854775808",
        "-1",
        "0",
        "3",
        "9223372036854775807",
    ];
    let mut built = 0;
    for key in [
        "seed", "size", "low", "traits", "listed", "bound", "set", "vary", "blend", "grow",
        "enlarge", "spell", "swap",
    ] {
        for code in 0..extremes.len().pow(3) {
            let numbers = [code % 5, code / 5 % 5, code / 25].map(|it| extremes[it]);
            for count in (1..=3).filter(|&count| code < 5usize.pow(count as u32)) {
                let derivation = format!("seed=1 {key}={}", numbers[..count].join(","));
                let input = generator.derived_input(&derivation, seed(0));
                assert!(
                    input.iter().all(|it| generator.spec().satisfied_by(it)),
                    "{derivation}"
                );
                built += usize::from(input.is_some());
            }
        }
    }
    assert!(built > 50);
}
