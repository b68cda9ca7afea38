//! The streaming comparison agrees with a naive one, however the bytes arrive.

use cairn_checker::{Comparison, Mode, Outcome, Position};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

#[path = "support/naive.rs"]
mod naive;
#[path = "support/trickle.rs"]
mod trickle;

use trickle::Trickle;

fn compare(rules: &Comparison, output: &[u8], answer: &[u8], steps: [usize; 2]) -> Outcome {
    let trickle = |text, step| Trickle { text, step };
    let outcome = rules.compare(trickle(output, steps[0]), trickle(answer, steps[1]));
    outcome.unwrap()
}

/// Spellings that match under some rules and not under others.
const FAMILIES: [&[&[u8]]; 9] = [
    &[b"0", b"-0", b"0.0", b"1e-400", b"0.2"],
    &[b"1", b"+1.", b"1.25", b"1.5", b"1e"],
    &[b"100", b"1e2", b"1E2", b"120", b"0x64"],
    &[b"-8", b"-8.25", b"-10", b"-.8e1"],
    &[b"yes", b"YES", b"ye", b"yes\0"],
    &[b"inf", b"INF", b"nan", b"1e400"],
    &[b"\xc3\xa9", b"\xc3\x89", b"\xff", b"\xa0"],
    &[
        b"sixteen-letters!",
        b"sixteen-letters?",
        b"sixteen-letters!!",
    ],
    &[&[b'a'; 70], &[b'A'; 70], &[b'a'; 71], &[b'1'; 700]],
];
const GAPS: [&[u8]; 8] = [
    b" ",
    b"\n",
    b"  ",
    b"\r\n",
    b"\t\x0b\x0c",
    b" \n",
    b"\n\n",
    b"",
];

fn rules() -> impl Strategy<Value = Comparison> {
    let tolerance = || select(&[None, None, Some(0.0), Some(0.25)][..]);
    let parts = (
        select(&Mode::ALL[..]),
        any::<bool>(),
        tolerance(),
        tolerance(),
    );
    parts.prop_map(|(mode, ignore_case, absolute, relative)| {
        let mut rules = Comparison::default();
        rules.mode = mode;
        rules.ignore_case = ignore_case;
        rules.absolute_tolerance = absolute;
        rules.relative_tolerance = relative;
        rules
    })
}

/// An output and an answer that are a few edits apart, so that both verdicts are common.
fn texts() -> impl Strategy<Value = [Vec<u8>; 2]> {
    let token = (0..FAMILIES.len(), any::<Index>(), 0..GAPS.len() - 1);
    let edit = (0..5, any::<Index>(), any::<Index>());
    let parts = (
        prop::collection::vec(token, 1..60),
        prop::collection::vec(edit, 0..3),
        any::<bool>(),
    );
    parts.prop_map(|(answer, edits, pad)| {
        let mut output = answer.clone();
        for (kind, place, choice) in edits {
            let (place, last) = (place.index(output.len()), output.len() - 1);
            match kind {
                0 => output[place].1 = choice,
                1 => output[place].2 = choice.index(GAPS.len()),
                2 => output[last].2 = choice.index(GAPS.len()),
                3 => output.swap(place, choice.index(last + 1)),
                _ => output.truncate(place + 1),
            }
        }
        let spell = |tokens: Vec<(usize, Index, usize)>, padding: &[u8]| {
            let pieces = tokens.into_iter().flat_map(|(family, spelling, gap)| {
                [padding, *spelling.get(FAMILIES[family]), GAPS[gap]]
            });
            pieces.collect::<Vec<_>>().concat()
        };
        [
            spell(output, if pad { b" " } else { b"" }),
            spell(answer, b""),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verdicts_are_the_naive_ones_whatever_the_reads(
        rules in rules(),
        [output, answer] in texts(),
        steps in prop::array::uniform2(select(&[1, 2, 7, 64, 200][..])),
    ) {
        let whole = compare(&rules, &output, &answer, [usize::MAX; 2]);
        prop_assert_eq!(whole.is_accepted(), naive::accepts(&rules, &output, &answer));
        let trickled = compare(&rules, &output, &answer, steps);
        let told = |outcome: Outcome| outcome.mismatch.map(|m| (m.to_string(), m.diff()));
        prop_assert_eq!(whole.largest_error, trickled.largest_error);
        prop_assert_eq!(told(whole), told(trickled));
    }
}

fn unordered(tolerance: Option<f64>) -> Comparison {
    let mut rules = Comparison::default();
    rules.mode = Mode::Unordered;
    rules.absolute_tolerance = tolerance;
    rules
}

fn spaced(tokens: impl Iterator<Item = impl ToString>) -> Vec<u8> {
    let tokens = tokens.map(|token| token.to_string() + " ");
    tokens.collect::<String>().into_bytes()
}

#[test]
fn positions_are_counted_across_many_buffers() {
    let start = "1 é\n".repeat(100_000) + &"é ".repeat(200_000);
    let [output, answer] = ["x", "y"].map(|last| (start.clone() + last).into_bytes());
    let outcome = compare(&Comparison::default(), &output, &answer, [usize::MAX, 999]);
    let (line, column) = (100_001, 400_001);
    let position = outcome.mismatch.unwrap().position();
    assert_eq!(position, Some(Position { line, column }));
}

#[test]
fn one_wrong_token_among_very_many_unordered_is_named() {
    let answer = spaced(0..100_000);
    let check = |output: Vec<u8>| compare(&unordered(None), &output, &answer, [usize::MAX; 2]);
    assert!(check(spaced((0..100_000).rev())).is_accepted());
    let tripled = check(spaced((0..100_000).rev().chain([77, 77])));
    let message = tripled.mismatch.unwrap().to_string();
    assert_eq!(message, r#"the output has 2 too many of "77""#);
    let all_wrong = check(spaced(100_000..200_000)).mismatch.unwrap();
    assert!(all_wrong.to_string().contains("too few of"), "{all_wrong}");
}

#[test]
fn giant_unordered_tokens_match_however_they_are_read() {
    let giant = "x".repeat(3 << 20);
    let check = |output: String| {
        let answer = format!("{giant}a 1 {giant}");
        compare(
            &unordered(None),
            output.as_bytes(),
            answer.as_bytes(),
            [4099, usize::MAX],
        )
    };
    assert!(check(format!("1 {giant} {giant}a")).is_accepted());
    assert!(!check(format!("1 {giant} {giant}b")).is_accepted());
}

#[test]
fn more_unordered_numbers_than_fit_in_memory_are_paired() {
    const COUNT: i64 = 600_000;
    let answer = spaced(-COUNT / 2..COUNT / 2);
    let shuffled = (0..COUNT).map(|index| index * 7919 % COUNT - COUNT / 2);
    let output = spaced(shuffled.map(|n| format!("{n}.{}", if n == 5 { 4 } else { 1 })));
    let check = |tolerance| {
        compare(
            &unordered(Some(tolerance)),
            &output,
            &answer,
            [usize::MAX; 2],
        )
    };
    assert!(check(0.45).is_accepted());
    let message = check(0.2).mismatch.unwrap().to_string();
    assert!(message.contains("expected 5, got 5.4"), "{message}");
}

#[test]
fn equal_unordered_numbers_may_need_other_partners() {
    let outcome = compare(&unordered(Some(1.0)), b"1 0 ", b"1 2 ", [usize::MAX; 2]);
    assert!(outcome.is_accepted());
}

proptest! {
    #[test]
    fn lines_in_any_order_match_their_sorted_forms(
        lines in prop::collection::vec("[ab \t]{0,5}|a{22,25}|a{4094,4098}( b)?", 0..6),
        change in prop::option::of("[aAb ]{0,3}"),
        ignore_case: bool,
    ) {
        let answer = lines.join("\n");
        let mut output: Vec<_> = lines.iter().rev().map(|line| line.replace(' ', "  ")).collect();
        if let (Some(line), Some(change)) = (output.first_mut(), change) {
            line.push_str(&change);
        }
        let output = output.join("\r\n");
        let sorted = |text: &str| {
            let text = if ignore_case { text.to_lowercase() } else { text.to_owned() };
            let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
            let mut lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
            lines.sort();
            lines
        };
        let mut rules = Comparison::default();
        (rules.mode, rules.by_lines, rules.ignore_case) = (Mode::Unordered, true, ignore_case);
        let outcome = rules.compare(output.as_bytes(), answer.as_bytes()).unwrap();
        prop_assert_eq!(outcome.is_accepted(), sorted(&output) == sorted(&answer));
    }
}
