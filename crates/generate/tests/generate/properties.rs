//! What holds for every specification, tried on random ones.

use std::io::BufReader;

use cairn_generate::{Generator, PROMISES, Recipe, Scale, arbitrary_promise, arbitrary_spec};
use cairn_spec::Input;

use crate::{generator, seed, text};

const SPECS: u64 = 152;

fn for_each_spec(check: impl Fn(&Generator, Input, &str)) {
    let specs = (0..SPECS)
        .map(arbitrary_spec)
        .chain((0..PROMISES).map(arbitrary_promise));
    for (index, (layout, constraints)) in (0..).zip(specs) {
        let context = format!("{layout}{constraints:?}");
        let generator = generator(&layout, &constraints);
        let input = generator
            .draw(&Recipe::default(), seed(index))
            .unwrap_or_else(|error| panic!("{context}: {error}"));
        check(&generator, input, &context);
    }
}

#[test]
fn what_is_generated_validates_and_reads_back() {
    for_each_spec(|generator, input, context| {
        let explored = [Scale::Tiny, Scale::Small, Scale::Large, Scale::Greatest]
            .map(|scale| generator.explore(seed(0), 0, scale));
        let derived: Vec<_> = generator
            .edge_cases(8, 1)
            .iter()
            .filter_map(|probe| generator.draw(&probe.recipe, seed(0)).ok())
            .collect();
        assert!(derived.len() >= 4, "{context}");
        let others = explored
            .into_iter()
            .flatten()
            .chain(derived)
            .chain(generator.smallest(5))
            .chain(generator.vary(&input, seed(0)));
        for input in others.chain([input]) {
            assert_eq!(
                generator.spec().read(&generator.spec().write(&input)),
                Ok(input),
                "{context}"
            );
        }
    });
}

#[test]
fn skimming_in_pieces_of_any_size_agrees_with_reading() {
    for_each_spec(|generator, input, context| {
        let spec = generator.spec();
        let corrupted = generator.corruptions(&input, seed(1)).into_iter();
        let mut texts: Vec<_> = corrupted.map(|it| it.text).collect();
        texts.push(spec.write(&input));
        for var in spec
            .model()
            .ids()
            .filter(|&var| spec.model().var(var).is_array && spec.model().var(var).is_number())
        {
            let mut spoiled = input.clone();
            if let Some(last) = spoiled.stored_mut(var).last_mut() {
                *last = (spec.ranges().of(var).greatest as i64).wrapping_add(1);
                texts.push(spec.write(&spoiled));
            }
        }
        for (text, piece) in texts
            .iter()
            .flat_map(|text| [1, 7, 200].map(|it| (text, it)))
        {
            assert_eq!(
                spec.vouches_for(BufReader::with_capacity(piece, &text[..])),
                spec.read(text).is_ok(),
                "{context} {}",
                text.escape_ascii()
            );
        }
    });
}

#[test]
fn a_fault_of_format_is_refused_on_its_line() {
    for_each_spec(|generator, input, context| {
        let valid = generator.spec().write(&input);
        let corruptions = generator.corruptions(&input, seed(1));
        for needed in [
            "no line feed at the end",
            "a Windows line end",
            "a plus sign",
            "a byte order mark",
            "a space at the end of a line",
        ] {
            let corruption = corruptions
                .iter()
                .find(|corruption| corruption.what == needed)
                .unwrap_or_else(|| panic!("{needed} passed: {context}"));
            let same = valid
                .iter()
                .zip(&corruption.text)
                .take_while(|(old, new)| old == new)
                .count();
            let line = 1 + valid[..same].iter().filter(|&&byte| byte == b'\n').count();
            assert_eq!(
                generator.spec().read(&corruption.text).unwrap_err().line,
                line,
                "{needed}: {context}"
            );
        }
    });
}

#[test]
fn a_value_out_of_range_is_refused_no_later_than_its_line() {
    for_each_spec(|generator, input, context| {
        let (spec, valid) = (generator.spec(), text(generator, &input));
        let is_length = |var| {
            spec.model()
                .series
                .iter()
                .any(|series| series.count.mentions(var))
        };
        for var in spec
            .model()
            .ids()
            .filter(|&var| spec.model().var(var).is_number() && !is_length(var))
        {
            let mut spoiled = input.clone();
            let Some(last) = spoiled
                .stored_mut(var)
                .last_mut()
                .filter(|_| !spec.model().var(var).is_unsigned)
            else {
                continue;
            };
            *last = spec.ranges().of(var).greatest as i64 + 1;
            let changed = text(generator, &spoiled);
            if let Some(line) = valid
                .lines()
                .zip(changed.lines())
                .position(|(old, new)| old != new)
            {
                let error = spec.read(changed.as_bytes()).expect_err(context);
                // A rule between two values is reported at the later one.
                let is_in_place = error.line <= line + 1 || error.message.contains(" and ");
                assert!(
                    is_in_place && error.constraint.is_some(),
                    "{error}: {context}"
                );
            }
        }
    });
}

#[test]
fn each_shrink_step_is_valid_and_the_end_is_tiny() {
    for_each_spec(|generator, input, context| {
        let mut size = input.size();
        let smallest = generator.shrink(input, &mut |candidate| {
            assert!(
                generator.spec().satisfied_by(candidate) && candidate.size() <= size,
                "{context}"
            );
            size = candidate.size();
            Some(true)
        });
        assert!(
            smallest.size() <= 36,
            "{}: {context}",
            text(generator, &smallest)
        );
    });
}

#[test]
fn the_ends_that_enumeration_finds_are_bounds_and_are_reached() {
    let descriptions: [(&str, &[&str]); 4] = [
        ("n k\na[n]", &["1 <= k <= n <= 3", "-1 <= a[i] <= 2"]),
        ("x y", &["1 <= x < y <= 9", "x + y <= 12"]),
        ("n\np[n]", &["2 <= n <= 4", "permutation(p)"]),
        ("n\na[n]", &["1 <= n <= 4", "1 <= a[i] <= 6", "sum(a) <= 6"]),
    ];
    for (layout, constraints) in descriptions {
        let generator = generator(layout, constraints);
        let (model, all) = (
            generator.spec().model(),
            generator.exhaustive(1000).unwrap(),
        );
        let bounds = generator.bounds();
        for var in model.ids() {
            let seen = || all.iter().flat_map(|input| &input.column(var).stored);
            for end in [seen().min().unwrap(), seen().max().unwrap()] {
                let text = format!("{} = {end}", model.var(var).title());
                let bound = bounds.iter().find(|bound| bound.to_string() == text);
                let input = generator.reach(bound.expect(&text), seed(2)).expect(&text);
                assert!(all.contains(&input) && input.column(var).stored.contains(end));
            }
        }
    }
}

#[test]
fn spelling_changes_no_byte() {
    let plain = generator(
        "t\nrepeat t:\n  n k\n  a[2*n]",
        &[
            "1 <= t <= 50",
            "1 <= k <= n <= 100",
            "sum(n) <= 300",
            "-1000 <= a[i] <= 1000",
            "max(a) >= 1",
            "a[i] != 7",
        ],
    );
    let pasted = generator(
        "\n    t\n\n    repeat t :\n    \tn  k\n    \ta[ n * 2 ]\n",
        &[
            "7 ≠ a_i",
            "0 < max(a)",
            "|a_i| ≤ 10³",
            r"\sum n \le 3e2",
            "101 > n",
            "n ≥ k",
            "k > 0",
            "50 >= t >= 1",
        ],
    );
    let all = |generator: &Generator| {
        let recipes = generator
            .edge_cases(30, 5)
            .into_iter()
            .map(|probe| probe.recipe)
            .chain([Recipe::default()]);
        recipes
            .map(|recipe| text(generator, &generator.draw(&recipe, seed(0)).unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(all(&plain), all(&pasted));
}
