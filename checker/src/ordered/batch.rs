//! The tight loop over tokens that lie wholly in both buffers.

use super::Walk;
use crate::number::{self, Gauge};
use crate::scan::{Tokens, same_bytes};
use crate::{Comparison, Mode};

impl Walk<'_> {
    /// Moves to the end of the last buffered pair of tokens up to which everything matches.
    pub(super) fn skip_matching_tokens(&mut self) {
        let line_breaks = |gap: &[u8]| gap.iter().filter(|&&byte| byte == b'\n').count();
        match self.rules.mode {
            Mode::Tokens | Mode::Unordered => self.skip_while(|_, _| true),
            Mode::Lines => self.skip_while(|a, b| line_breaks(a) == line_breaks(b)),
            Mode::Exact => self.skip_while(|a, b| a == b),
        }
    }

    fn skip_while(&mut self, gaps_match: impl Fn(&[u8], &[u8]) -> bool) {
        let (output, answer) = (self.output.ahead(), self.answer.ahead());
        let (mut got_tokens, mut expected_tokens) = (Tokens::new(output), Tokens::new(answer));
        let (mut output_done, mut answer_done) = (0, 0);
        while let Some(got) = got_tokens.next()
            && let Some(expected) = expected_tokens.next()
            && gaps_match(
                &output[output_done..got.start],
                &answer[answer_done..expected.start],
            )
        {
            let ends = (got.end, expected.end);
            if !same_bytes(output, &got, answer, &expected)
                && !equivalent(
                    &self.rules,
                    &mut self.gauge,
                    &output[got],
                    &answer[expected],
                )
            {
                break;
            }
            (output_done, answer_done) = ends;
        }
        self.output.advance(output_done);
        self.answer.advance(answer_done);
    }
}

/// Whether two tokens that are spelt differently match all the same.
#[inline(never)]
fn equivalent(rules: &Comparison, gauge: &mut Gauge, got: &[u8], expected: &[u8]) -> bool {
    if rules.has_tolerance()
        && let Some(expected) = number::parse(expected)
    {
        return number::parse(got).is_some_and(|got| gauge.accepts(got, expected));
    }
    rules.ignore_case && got.eq_ignore_ascii_case(expected)
}
