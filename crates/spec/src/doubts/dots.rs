//! In many countries `100.000` is a hundred thousand, and `2.10^5` is a product.

use super::Reader;
use crate::syntax::{Condition, TermKind};
use crate::{Kind, Span, SpecError};

/// The doubt about the number that starts `text`, with its length.
fn other_reading(text: &str, is_integer: bool) -> Option<(usize, String, String)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (whole, rest) = text.split_at(digits(text));
    let rest = rest.strip_prefix('.').filter(|_| !whole.is_empty())?;
    let (fraction, rest) = rest.split_at(digits(rest));
    let written = format!("{whole}.{fraction}");
    let value = written.trim_end_matches('0').trim_end_matches('.');
    let is_raised = rest
        .trim_start()
        .starts_with(|c| "^⁰¹²³⁴⁵⁶⁷⁸⁹⁻".contains(c))
        || rest.trim_start().starts_with("**");
    let is_grouped =
        is_integer && whole.len() <= 3 && fraction.len() == 3 && !rest.starts_with(['e', 'E']);
    let (message, help) = match whole {
        "0" => return None,
        _ if fraction == "10" && is_raised => (
            format!(
                "`{written}` is read as the decimal {value}, but its dot could mean {whole} times a power of 10"
            ),
            format!(
                "write `{whole} * 10^...` for the product, or `{value}^...` for the power of the decimal"
            ),
        ),
        _ if is_grouped => (
            format!(
                "`{written}` is read as the decimal {value}, but it could mean {whole}{fraction}"
            ),
            format!(
                "write {whole}_{fraction}, or else {}",
                if value == written {
                    format!("{written}0")
                } else {
                    value.to_owned()
                }
            ),
        ),
        _ => return None,
    };
    Some((written.len(), message, help))
}

impl Reader<'_> {
    pub(super) fn dots(&mut self, condition: &Condition) {
        let terms = condition.all_terms();
        let mut variables = terms
            .iter()
            .filter_map(|term| self.scope.named(term.name()?));
        let is_integer =
            !variables.any(|var| matches!(self.scope.model.var(var).kind, Kind::Real { .. }));
        for term in terms {
            match &term.kind {
                TermKind::Binary(crate::Op::Power, base, _)
                    if matches!(base.kind, TermKind::Number(_)) =>
                {
                    self.dots_in(term.span, is_integer)
                }
                TermKind::Number(_) => self.dots_in(term.span, is_integer),
                TermKind::Name(name) if let Some(value) = self.scope.constants.written(name) => {
                    self.dots_of(value.span(), &value.text, is_integer)
                }
                _ => {}
            }
        }
    }

    pub(super) fn dots_in(&mut self, span: Span, is_integer: bool) {
        self.dots_of(span, self.source(span), is_integer);
    }

    fn dots_of(&mut self, span: Span, text: &str, is_integer: bool) {
        let is_start = |&at: &usize| {
            !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.')
        };
        for at in text.char_indices().map(|it| it.0).filter(is_start) {
            if let Some((length, message, help)) = other_reading(&text[at..], is_integer) {
                let start = span.start + at;
                self.note(
                    SpecError::at(
                        Span {
                            start,
                            end: start + length,
                            ..span
                        },
                        message,
                    )
                    .help(help),
                    true,
                );
            }
        }
    }
}
