//! Puts the first fault into words, and finds out whether only case or whitespace is to blame.

use super::{Fault, Walk};
use crate::diff::{Diff, Window};
use crate::scan::{common_prefix, is_space, token_length};
use crate::source::{Source, continues_character};
use crate::text::{excerpt, excerpt_end};
use crate::{Error, Mismatch, Mode};

/// Characters quoted from a token.
const QUOTED: usize = 40;
/// Tokens that share more bytes than this are shown where they part ways, not from their start.
const SHORT_PREFIX: usize = 24;

impl Walk<'_> {
    pub(super) fn explain(mut self, fault: Fault) -> Result<Mismatch, Error> {
        let differs_in_case = matches!(fault, Fault::Text { .. })
            && self.output.peek()?.map(|byte| byte.to_ascii_lowercase())
                == self.answer.peek()?.map(|byte| byte.to_ascii_lowercase());
        let inside_token = self.move_to_focus(fault)?;
        let (output, answer) = (self.output.window()?, self.answer.window()?);

        let mode = self.rules.mode;
        let mut reason = format!(
            "expected {}, got {}",
            describe(&answer, mode, inside_token),
            describe(&output, mode, inside_token)
        );
        let remark = match fault {
            Fault::NotANumber => Some("that is not a finite decimal number".to_owned()),
            Fault::TooFar(deviation) => Some(self.gauge.explain(deviation)),
            Fault::Gap | Fault::Text { .. } => None,
        };
        let rules = self.rules;
        let sole_cause = if differs_in_case {
            self.rules.ignore_case = true;
            self.first_fault()?.is_none().then_some("only case differs")
        } else {
            self.whitespace_to_blame()?
        };
        let remarks = [remark, lookalike(&output, &answer)];
        let remarks = remarks.iter().flatten().map(String::as_str);
        for remark in remarks.chain(sole_cause) {
            reason = format!("{reason}; {remark}");
        }
        let diff = Some(Box::new(Diff {
            rules,
            output,
            answer,
        }));
        Ok(Mismatch { reason, diff })
    }

    /// Moves the cursors back to where a reader would look. True if that is inside a token.
    fn move_to_focus(&mut self, fault: Fault) -> Result<bool, Error> {
        let (back, inside_token) = match fault {
            Fault::Text { shared } if shared <= SHORT_PREFIX => (shared, false),
            Fault::Text { .. } => (self.split_character()?, true),
            Fault::Gap if self.rules.mode == Mode::Tokens => {
                return_to_last_token(&mut self.output, &self.answer)?;
                return_to_last_token(&mut self.answer, &self.output)?;
                (0, false)
            }
            Fault::Gap | Fault::NotANumber | Fault::TooFar(_) => (0, false),
        };
        self.output.retreat(back);
        self.answer.retreat(back);
        Ok(inside_token)
    }

    /// How many bytes of the character at the output's cursor lie behind it.
    fn split_character(&mut self) -> Result<usize, Error> {
        if !self.output.peek()?.is_some_and(continues_character) {
            return Ok(0);
        }
        let behind = self.output.behind().iter().rev().take(2);
        Ok(1 + behind.take_while(|&&b| continues_character(b)).count())
    }

    /// Reads on, to see whether the rest is the same but for whitespace.
    fn whitespace_to_blame(&mut self) -> Result<Option<&'static str>, Error> {
        let mut verdict = "only line ends differ (CRLF and LF)";
        loop {
            let (output, answer) = (self.output.ready()?, self.answer.ready()?);
            let same = common_prefix(output, answer, self.rules.ignore_case);
            if same > 0 {
                self.advance(same);
                continue;
            }
            let (source, byte) = match (output.first().copied(), answer.first().copied()) {
                (None, None) => return Ok(Some(verdict)),
                (Some(b'\r'), _) => (&mut self.output, b'\r'),
                (_, Some(byte)) if is_space(byte) => (&mut self.answer, byte),
                (Some(byte), _) if is_space(byte) => (&mut self.output, byte),
                _ => return Ok(None),
            };
            source.advance(1);
            if byte != b'\r' || source.peek()? != Some(b'\n') {
                verdict = "only whitespace differs";
            }
        }
    }
}

/// If `source` has ended while `other` is in the middle of a line, points at its last line.
fn return_to_last_token(source: &mut Source, other: &Source) -> Result<(), Error> {
    let mut before = other.behind().iter().rev();
    let mid_line = before
        .find(|&&byte| byte == b'\n' || !is_space(byte))
        .is_some_and(|&byte| byte != b'\n');
    if mid_line && source.peek()?.is_none() {
        let behind = source.behind().iter().rev();
        source.retreat(behind.take_while(|&&byte| is_space(byte)).count());
    }
    Ok(())
}

/// Names what a file holds at its focus.
fn describe(window: &Window, mode: Mode, inside_token: bool) -> String {
    let rest = window.after();
    let token = &rest[..token_length(rest)];
    if inside_token {
        let lead = excerpt_end(window.before(), SHORT_PREFIX / 2);
        return format!("\"{lead}{}\"", excerpt(token, QUOTED - SHORT_PREFIX));
    }
    let gap = &rest[..rest.iter().take_while(|&&byte| is_space(byte)).count()];
    match mode {
        _ if !token.is_empty() => format!("\"{}\"", excerpt(token, QUOTED)),
        Mode::Exact if !gap.is_empty() => format!("\"{}\"", excerpt(gap, QUOTED)),
        Mode::Lines if !gap.is_empty() => "the end of the line".to_owned(),
        _ => "the end of the file".to_owned(),
    }
}

/// Names a character that stands where the answer has ASCII: a Cyrillic `А` looks like `A`.
fn lookalike(output: &Window, answer: &Window) -> Option<String> {
    let got = &output.after()[..token_length(output.after())];
    let shared = common_prefix(got, answer.after(), false);
    let character = got[shared..].utf8_chunks().next()?.valid().chars().next()?;
    let expected_ascii = answer.after().get(shared)?.is_ascii_graphic();
    let printed = character.escape_debug().len() == 1;
    (expected_ascii && printed && !character.is_ascii())
        .then(|| format!("\"{character}\" is U+{:04X}", u32::from(character)))
}
