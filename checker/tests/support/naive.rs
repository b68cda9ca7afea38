//! The rules of comparison, written plainly and with everything in memory.

use cairn_checker::{Comparison, Mode};

pub fn accepts(rules: &Comparison, output: &[u8], answer: &[u8]) -> bool {
    let in_order = |got: &[&[u8]], expected: &[&[u8]]| {
        let mut pairs = got.iter().zip(expected);
        got.len() == expected.len() && pairs.all(|(got, expected)| matches(rules, got, expected))
    };
    let same_tokens = in_order(&tokens(output), &tokens(answer));
    match rules.mode {
        Mode::Tokens => same_tokens,
        Mode::Lines => same_tokens && tokens_per_line(output) == tokens_per_line(answer),
        Mode::Exact => same_tokens && spacing(output) == spacing(answer),
        Mode::Unordered => in_order(&sorted(rules, output), &sorted(rules, answer)),
    }
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let pieces = text.split(is_space);
    pieces.filter(|token| !token.is_empty()).collect()
}

fn tokens_per_line(text: &[u8]) -> Vec<usize> {
    let lines = text.split(|&byte| byte == b'\n');
    let mut counts: Vec<_> = lines.map(|line| tokens(line).len()).collect();
    while counts.pop_if(|count| *count == 0).is_some() {}
    counts
}

/// The text with each token turned into one `x`.
fn spacing(text: &[u8]) -> Vec<u8> {
    let masked = text.iter().map(|b| if is_space(b) { *b } else { b'x' });
    let mut spacing: Vec<u8> = masked.collect();
    spacing.dedup_by(|a, b| (*a, *b) == (b'x', b'x'));
    spacing
}

fn sorted<'a>(rules: &Comparison, text: &'a [u8]) -> Vec<&'a [u8]> {
    let key = |token: &[u8]| match rules.ignore_case {
        true => (number(rules, token), token.to_ascii_lowercase()),
        false => (number(rules, token), token.to_vec()),
    };
    let mut tokens = tokens(text);
    tokens.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
    tokens
}

fn number(rules: &Comparison, token: &[u8]) -> Option<f64> {
    rules.absolute_tolerance.or(rules.relative_tolerance)?;
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

fn matches(rules: &Comparison, got: &[u8], expected: &[u8]) -> bool {
    let Some(expected) = number(rules, expected) else {
        return got == expected || rules.ignore_case && got.eq_ignore_ascii_case(expected);
    };
    number(rules, got).is_some_and(|got| {
        let error = (got - expected).abs();
        let relative = rules.relative_tolerance.map(|share| share * expected.abs());
        let mut limits = [rules.absolute_tolerance, relative].into_iter().flatten();
        limits.any(|limit| error <= limit)
    })
}
