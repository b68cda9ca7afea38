//! Reads the bulk of an array of integers.
//!
//! The gaps between numbers are found first, 64 bytes at a time, so that converting one number need
//! not wait for the length of the one before.

use wide::u8x16;

use super::numbers::{number, short_integer};

const BLOCK: usize = 64;

/// Appends up to `most` integers that follow `text[position]`, each after one space, and returns where
/// the last one ends. It stops early at anything odd, and near the end of the text.
#[inline(never)]
pub(super) fn read_integers(
    text: &[u8],
    mut position: usize,
    most: usize,
    values: &mut Vec<i64>,
) -> usize {
    if most == 0 || text.get(position) != Some(&b' ') {
        return position;
    }
    let full = values.len() + most;
    values.reserve(most.min((text.len() - position) / 2));
    let first = position + 1;
    for (index, block) in text[first..].as_chunks().0.iter().enumerate() {
        let mut gaps = gap_bits(block);
        while gaps != 0 {
            let end = first + index * BLOCK + gaps.trailing_zeros() as usize;
            gaps &= gaps - 1;
            let Some(value) = integer(&text[..end], position + 1) else {
                return position;
            };
            values.push(value);
            position = end;
            if values.len() == full || text[end] == b'\n' {
                return position;
            }
        }
    }
    position
}

/// Bit `i` is set if `block[i]` is a space or a line feed.
#[inline(always)]
fn gap_bits(block: &[u8; BLOCK]) -> u64 {
    let mut bits = 0;
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*lane);
        let gaps = bytes.simd_eq(u8x16::splat(b' ')) | bytes.simd_eq(u8x16::splat(b'\n'));
        bits |= u64::from(gaps.to_bitmask()) << (16 * index);
    }
    bits
}

/// The integer that `text[start..]` is, whole.
#[inline(always)]
fn integer(text: &[u8], start: usize) -> Option<i64> {
    let token = &text[start..];
    match text.last_chunk() {
        Some(window) if token.len() <= window.len() => short_integer(window, token.len()),
        _ => number(token, 0)
            .filter(|&(_, length)| length == token.len())
            .and_then(|(value, _)| value.try_into().ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::read_integers;

    /// What is read of `token` when it stands `offset` bytes into a long line.
    fn read(token: &str, offset: usize) -> Option<i64> {
        let text = format!("{} {token}{}", "9".repeat(offset), " 1".repeat(64));
        let mut values = Vec::new();
        let end = read_integers(text.as_bytes(), offset, 1, &mut values);
        assert_eq!(end > offset, !values.is_empty());
        assert!(end == offset || end == offset + 1 + token.len());
        values.pop()
    }

    #[test]
    fn a_token_is_read_exactly_if_it_is_how_its_value_is_written() {
        let digits = "98765432109876543210";
        let mut tokens = Vec::new();
        for length in 0..=digits.len() {
            let plain = [&digits[..length], &"10000000000000000000"[..length]];
            for token in plain
                .into_iter()
                .flat_map(|it| [it.into(), format!("-{it}")])
            {
                for place in 0..=token.len() {
                    let with = |odd| [&token[..place], odd, &token[place..]].concat();
                    tokens.extend(["", "0", "-", "+", "/", ":", "\0", "\t", "é"].map(with));
                }
            }
        }
        for token in &tokens {
            let value = token
                .parse()
                .ok()
                .filter(|it: &i64| it.to_string() == *token);
            for offset in [1, 20] {
                assert_eq!(read(token, offset), value, "{token:?}");
            }
        }
    }

    #[test]
    fn it_stops_at_the_end_of_the_line_or_of_the_array() {
        let text = format!("0 1 2 3\n4{}", " 5".repeat(64));
        for (most, end, expected) in [(2, 5, &[1, 2][..]), (9, 7, &[1, 2, 3])] {
            let mut values = Vec::new();
            assert_eq!(read_integers(text.as_bytes(), 1, most, &mut values), end);
            assert_eq!(values, expected);
        }
    }
}
