//! Finds whitespace and equal bytes in a slice, many bytes at a time.

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 64;

/// C's `isspace`. Rust's `is_ascii_whitespace` leaves out VT.
#[inline]
pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// Bit `i` is set if `block[i]` is whitespace.
#[inline]
fn space_bits(block: &[u8; BLOCK]) -> u64 {
    let mut bits = 0;
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*lane);
        let above_tab = bytes - u8x16::splat(b'\t');
        let controls = above_tab
            .min(u8x16::splat(b'\r' - b'\t'))
            .simd_eq(above_tab);
        let spaces = controls | bytes.simd_eq(u8x16::splat(b' '));
        bits |= u64::from(spaces.to_bitmask()) << (16 * index);
    }
    bits
}

/// How many bytes precede the first whitespace.
pub(crate) fn token_length(text: &[u8]) -> usize {
    let blocks = text.as_chunks().0.iter();
    let skipped = BLOCK * blocks.take_while(|block| space_bits(block) == 0).count();
    let rest = text[skipped..].iter();
    skipped + rest.take_while(|&&byte| !is_space(byte)).count()
}

/// How many leading bytes two slices share.
pub(crate) fn common_prefix(left: &[u8], right: &[u8], ignore_case: bool) -> usize {
    let mut shared = 0;
    for step in [4096, BLOCK, 1] {
        let pairs = left[shared..]
            .chunks_exact(step)
            .zip(right[shared..].chunks_exact(step));
        let same = pairs.take_while(|(a, b)| a == b || ignore_case && a.eq_ignore_ascii_case(b));
        shared += step * same.count();
    }
    shared
}

/// Whether two tokens, each given by its place in a text, are the same bytes.
#[inline(always)]
pub(crate) fn same_bytes(left: &[u8], a: &Range<usize>, right: &[u8], b: &Range<usize>) -> bool {
    let length = a.end - a.start;
    if length != b.end - b.start {
        return false;
    }
    // One vector comparison that runs past the tokens' ends beats a call to `memcmp`.
    match (
        left[a.start..].first_chunk(),
        right[b.start..].first_chunk(),
    ) {
        (Some(&x), Some(&y)) if length <= 16 => {
            let equal = u8x16::from_array(x)
                .simd_eq(u8x16::from_array(y))
                .to_bitmask();
            equal.trailing_ones() as usize >= length
        }
        _ => left[a.clone()] == right[b.clone()],
    }
}

/// The tokens that end within the whole blocks of a text. The few bytes after those are left out.
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    scanned: usize,
    /// The places in the latest block where a token starts or ends, and that were not yet taken.
    edges: u64,
    /// 1 if the latest block ended inside a token.
    carry: u64,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Tokens {
            text,
            scanned: 0,
            edges: 0,
            carry: 0,
        }
    }

    #[inline(always)]
    fn next_edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            let solid = !space_bits(self.text[self.scanned..].first_chunk()?);
            self.edges = solid ^ (solid << 1 | self.carry);
            self.carry = solid >> (BLOCK - 1);
            self.scanned += BLOCK;
        }
        let edge = self.scanned - BLOCK + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        Some(self.next_edge()?..self.next_edge()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_and_scalar_whitespace_agree_on_every_byte() {
        for byte in 0..=u8::MAX {
            let mut block = [b'x'; BLOCK];
            let place = usize::from(byte) % BLOCK;
            block[place] = byte;
            assert_eq!(space_bits(&block), u64::from(is_space(byte)) << place);
        }
    }
}
