//! Reads and writes one number in its only valid spelling.

/// A word with 1 in each byte.
const EACH: u64 = 0x0101_0101_0101_0101;
/// Of ten.
const POWERS: [u64; 17] = {
    let mut powers = [1; 17];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// The value of the digits that `text` starts with, and how many there are; at most 24 are read.
#[inline(always)]
fn digits(text: &[u8]) -> (u128, usize) {
    let (first, count) = up_to_eight_digits(text);
    if count < 8 {
        return (first.into(), count);
    }
    let (second, more) = up_to_eight_digits(&text[8..]);
    let value = first * POWERS[more] + second;
    if more < 8 {
        return (value.into(), 8 + more);
    }
    let (third, more) = up_to_eight_digits(&text[16..]);
    (
        u128::from(value) * u128::from(POWERS[more]) + u128::from(third),
        16 + more,
    )
}

/// Converts all eight bytes at once, in one word.
#[inline(always)]
fn up_to_eight_digits(text: &[u8]) -> (u64, usize) {
    let bytes = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 8];
        padded[..text.len()].copy_from_slice(text);
        padded
    });
    let values = u64::from_le_bytes(bytes) ^ (EACH * 0x30);
    let count = above_nine(values).trailing_zeros() as usize / 8;
    match values.checked_shl(64 - 8 * count as u32) {
        Some(values) => (value_of_eight(values), count),
        None => (0, 0),
    }
}

/// Sets the top bit of each byte above 9. A carry can only spoil bytes after the first of those.
#[inline(always)]
fn above_nine(values: u64) -> u64 {
    (values | values.wrapping_add(EACH * 0x76)) & (EACH * 0x80)
}

/// The number whose digits are the bytes of a word, the lowest byte first.
#[inline(always)]
fn value_of_eight(values: u64) -> u64 {
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The integer that the last `length` bytes of `window` are. No branch depends on its sign or length.
#[inline(always)]
pub(super) fn short_integer(window: &[u8; 16], length: usize) -> Option<i64> {
    const ZEROS: u128 = u128::from_le_bytes([b'0'; 16]);
    /// For each number of digits: the bytes that they take, and the least value without a leading zero.
    const BY_COUNT: [(u128, u64); 17] = {
        let mut table = [(0, u64::MAX); 17];
        let mut count = 1;
        while count < table.len() {
            let least = if count == 1 { 0 } else { POWERS[count - 1] };
            table[count] = (u128::MAX << (8 * (16 - count)), least);
            count += 1;
        }
        table
    };
    let sign = u64::from(*window.get(window.len() - length)? == b'-');
    let (mask, least) = BY_COUNT[length - sign as usize];
    let values = (u128::from_le_bytes(*window) ^ ZEROS) & mask;
    let (leading, following) = (values as u64, (values >> 64) as u64);
    if above_nine(leading) | above_nine(following) != 0 {
        return None;
    }
    let size = value_of_eight(leading) * POWERS[8] + value_of_eight(following);
    (size >= least.max(sign)).then_some(size as i64 * (1 - 2 * sign as i64))
}

/// The number at the start of `text`, times 10^places, and its length in bytes. `None` for a leading
/// zero, a negative zero or no digits. The caller checks what follows.
#[inline(always)]
pub(super) fn number(text: &[u8], places: u32) -> Option<(i128, usize)> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let (mut size, count) = digits(&text[sign..]);
    if count == 0 || count > 20 || (count > 1 && text[sign] == b'0') {
        return None;
    }
    let mut length = sign + count;
    if places > 0 {
        size *= 10u128.pow(places);
        if text.get(length) == Some(&b'.') {
            let (fraction, count) = digits(&text[length + 1..]);
            let missing = places.checked_sub(count as u32).filter(|_| count > 0)?;
            size += fraction * 10u128.pow(missing);
            length += 1 + count;
        }
    }
    match sign {
        0 => Some((size as i128, length)),
        _ => (size > 0).then_some((-(size as i128), length)),
    }
}

/// The eight digits of a number below 10^8, as the bytes of one word, each still less `'0'`.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let pairs = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - tens * 10) << 8
}

/// Appends the number and a space. Copies of a fixed length are what make this quick.
#[inline(always)]
pub(super) fn push_number(text: &mut Vec<u8>, value: u64) {
    const ZEROS: u64 = 0x3030_3030_3030_3030;
    const EIGHT: u64 = 100_000_000;
    let (leading, following) = match value {
        ..EIGHT => (value, None),
        _ if value < EIGHT * EIGHT => (value / EIGHT, Some(value % EIGHT)),
        _ => {
            text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
            return text.push(b' ');
        }
    };
    let digits = eight_digits(leading);
    let skipped = (digits | 1 << 56).trailing_zeros() / 8;
    let end = text.len() + 8 - skipped as usize;
    text.extend_from_slice(&((digits | ZEROS) >> (8 * skipped)).to_le_bytes());
    text.truncate(end);
    if let Some(following) = following {
        text.extend_from_slice(&(eight_digits(following) | ZEROS).to_le_bytes());
    }
    text.push(b' ');
}

#[cfg(test)]
mod tests {
    use super::{number, push_number};

    #[test]
    fn writes_as_the_standard_library_does() {
        let powers = (0..20).flat_map(|exponent| [10u64.pow(exponent) - 1, 10u64.pow(exponent)]);
        let scattered =
            (0..20_000u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (index % 64));
        for value in (0..20_000).chain(powers).chain(scattered) {
            let mut text = Vec::new();
            push_number(&mut text, value);
            assert_eq!(text, format!("{value} ").as_bytes());
        }
    }

    #[test]
    fn reads_numbers_of_every_length() {
        let mut value: i128 = 0;
        for digit in (1..=9).cycle().take(20) {
            value = value * 10 + digit;
            for (value, after) in [
                (value, ""),
                (-value, " 12345678"),
                (value, ":\u{ff}"),
                (value, "/"),
            ] {
                let text = format!("{value}{after}");
                assert_eq!(
                    number(text.as_bytes(), 0),
                    Some((value, text.len() - after.len()))
                );
            }
        }
    }

    #[test]
    fn scales_decimals() {
        assert_eq!(number(b"-0.25\n", 3), Some((-250, 5)));
        assert_eq!(number(b"7 ", 2), Some((700, 1)));
        for text in ["1.", ".5", "0.1234", "-0.00", "01.5"] {
            assert_eq!(number(text.as_bytes(), 3), None, "{text}");
        }
    }
}
