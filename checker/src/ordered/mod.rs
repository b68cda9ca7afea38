//! Compares tokens in order: the modes `tokens`, `lines` and `exact`.
//!
//! One careful step, over a gap and a token, decides every verdict and copes with the ends of
//! buffers. Between steps, two shortcuts pass over buffered text that is sure to match.

mod batch;
mod explain;

use crate::number::{self, Gauge, LONGEST_NUMBER};
use crate::scan::{common_prefix, is_space, token_length};
use crate::source::Source;
use crate::{Comparison, Deviation, Error, Mode, Outcome};

pub(crate) fn compare<'a>(
    rules: Comparison,
    output: Source<'a>,
    answer: Source<'a>,
) -> Result<Outcome, Error> {
    let mut walk = Walk {
        rules,
        gauge: Gauge::new(&rules),
        output,
        answer,
    };
    let fault = walk.first_fault()?;
    let largest_error = walk.gauge.largest_error();
    Ok(Outcome {
        mismatch: fault.map(|fault| walk.explain(fault)).transpose()?,
        largest_error,
    })
}

/// What is wrong at the two cursors.
#[derive(Clone, Copy)]
enum Fault {
    /// The whitespace differs, or only one file goes on.
    Gap,
    /// Two tokens part ways, after this many bytes that the cursors have passed.
    Text {
        shared: usize,
    },
    NotANumber,
    TooFar(Deviation),
}

/// What follows a gap in both files.
enum Next {
    Token,
    End,
    Different,
}

struct Walk<'a> {
    rules: Comparison,
    gauge: Gauge,
    output: Source<'a>,
    answer: Source<'a>,
}

impl Walk<'_> {
    fn first_fault(&mut self) -> Result<Option<Fault>, Error> {
        loop {
            self.output.skip_identical_tokens(&mut self.answer);
            self.skip_matching_tokens();
            let fault = match self.pass_gap()? {
                Next::Token => self.pass_token()?,
                Next::End => return Ok(None),
                Next::Different => Some(Fault::Gap),
            };
            if fault.is_some() {
                return Ok(fault);
            }
        }
    }

    fn pass_gap(&mut self) -> Result<Next, Error> {
        let mode = self.rules.mode;
        let free = |byte| match mode {
            Mode::Tokens | Mode::Unordered => is_space(byte),
            Mode::Lines => is_space(byte) && byte != b'\n',
            Mode::Exact => false,
        };
        loop {
            match (self.output.skip(free)?, self.answer.skip(free)?) {
                (None, None) => return Ok(Next::End),
                (Some(a), Some(b)) if !is_space(a) && !is_space(b) => return Ok(Next::Token),
                (Some(a), Some(b)) if a == b => self.advance(1),
                (Some(b'\n'), None) if mode == Mode::Lines => self.output.advance(1),
                (None, Some(b'\n')) if mode == Mode::Lines => self.answer.advance(1),
                _ => return Ok(Next::Different),
            }
        }
    }

    fn pass_token(&mut self) -> Result<Option<Fault>, Error> {
        if !self.rules.has_tolerance() {
            return self.pass_text();
        }
        let answer = self.answer.token(LONGEST_NUMBER + 1)?;
        let Some(expected) = number::parse(answer) else {
            return self.pass_text();
        };
        let output = self.output.token(LONGEST_NUMBER + 1)?;
        let Some(got) = number::parse(output) else {
            return Ok(Some(Fault::NotANumber));
        };
        if !self.gauge.accepts(got, expected) {
            return Ok(Some(Fault::TooFar(Deviation { got, expected })));
        }
        let lengths = (output.len(), answer.len());
        self.output.advance(lengths.0);
        self.answer.advance(lengths.1);
        Ok(None)
    }

    /// Compares two tokens of any length, a buffer at a time.
    fn pass_text(&mut self) -> Result<Option<Fault>, Error> {
        let mut shared = 0;
        loop {
            let (output, answer) = (self.output.ready()?, self.answer.ready()?);
            let piece = &output[..token_length(&output[..output.len().min(answer.len())])];
            let same = common_prefix(piece, answer, self.rules.ignore_case);
            if same == 0 {
                let ended = |rest: &[u8]| rest.first().is_none_or(|&byte| is_space(byte));
                let matched = ended(output) && ended(answer);
                return Ok((!matched).then_some(Fault::Text { shared }));
            }
            self.advance(same);
            shared += same;
        }
    }

    fn advance(&mut self, bytes: usize) {
        self.output.advance(bytes);
        self.answer.advance(bytes);
    }
}
