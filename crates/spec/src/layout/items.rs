//! Splits a line of the layout into literals and declarations.

use super::{Builder, Row, check_name};
use crate::{Item, Line, Presence, SeriesId, Span, SpecError};

const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
const MAX_PLACES: u32 = 18;

/// `name`, `name[length]`, and either with `:type`.
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub span: Span,
    pub length: Option<(&'a str, Span)>,
    pub token: Token,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Integer,
    Real(u32),
    String,
    Line,
}

impl Builder<'_> {
    pub(super) fn line(
        &mut self,
        row: &Row,
        series: SeriesId,
        presence: Option<&Presence>,
    ) -> Result<Line, SpecError> {
        let mut items = Vec::new();
        let words = words(row.text);
        for (place, &word) in words.iter().enumerate() {
            let is_line = word
                .rsplit_once(':')
                .is_some_and(|it| it.1.trim() == "line");
            if is_line && (place + 1 < words.len() || word.contains('[')) {
                return Err(SpecError::at(
                    row.span_of(word),
                    "this takes the rest of its line, so nothing can follow it",
                )
                .help(
                    "put one `name:line` last on a line; for several lines, put it in a `repeat`",
                ));
            }
            items.push(match literal(word, row.span_of(word))? {
                Some(literal) => Item::Literal(literal.to_owned()),
                None => self.declare(&declaration(word, row)?, series, presence)?,
            });
        }
        Ok(Line {
            items,
            text: row.text.to_owned(),
        })
    }
}

/// Splits at blanks that are not within brackets or quotes, nor next to a colon.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let (mut start, mut depth, mut quoted) = (0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        match c {
            _ if QUOTES.contains(&c) => quoted = !quoted,
            '[' | '(' if !quoted => depth += 1,
            ']' | ')' if !quoted => depth -= 1,
            _ => {}
        }
        let word = text[start..at].trim();
        let is_inside =
            depth > 0 || quoted || word.ends_with(':') || text[at..].trim_start().starts_with(':');
        if at == text.len() || (c.is_whitespace() && !is_inside) {
            words.extend(Some(word).filter(|word| !word.is_empty()));
            start = at;
        }
    }
    words
}

fn literal(word: &str, span: Span) -> Result<Option<&str>, SpecError> {
    if word.parse::<i128>().is_ok() {
        return Ok(Some(word));
    }
    let Some(opened) = word.strip_prefix(QUOTES) else {
        return Ok(None);
    };
    match opened.strip_suffix(QUOTES) {
        Some(text) if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(Some(text))
        }
        _ => Err(SpecError::at(span, "this literal is not one token")
            .help("put printable ASCII characters between quotes, and quote each word by itself")),
    }
}

fn declaration<'a>(word: &'a str, row: &Row) -> Result<Declaration<'a>, SpecError> {
    let span = row.span_of(word);
    let (head, token) = match word.rsplit_once(':') {
        Some((head, name)) => (head.trim(), token(name.trim(), span)?),
        None => (word, Token::Integer),
    };
    let (name, length) = match head.split_once('[') {
        None => (head, None),
        Some((name, rest)) => match rest
            .strip_suffix(']')
            .filter(|length| !length.contains("]["))
        {
            Some(length) => (name, Some((length, row.span_of(length)))),
            None => {
                return Err(SpecError::at(
                    span,
                    "an array has one length, in one pair of brackets",
                )
                .help("write a matrix as `repeat n:` with `a[m]` indented under it"));
            }
        },
    };
    check_name(name, span).map_err(|error| {
        error.help(
            "separate values by spaces, write an array as `a[n]`, and quote a literal as \"?\"",
        )
    })?;
    Ok(Declaration {
        name,
        span,
        length,
        token,
    })
}

fn token(name: &str, span: Span) -> Result<Token, SpecError> {
    if name == "string" {
        return Ok(Token::String);
    }
    if name == "line" {
        return Ok(Token::Line);
    }
    let Some(rest) = name.strip_prefix("real") else {
        return Err(SpecError::at(span, format!("`{name}` is not a type"))
            .help("the types are `:string`, `:line`, `:real(6)` and `:bigint`; a value without one is an integer"));
    };
    let places = rest
        .trim()
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match places.and_then(|places| places.trim().parse().ok()) {
        Some(places @ 1..=MAX_PLACES) => Ok(Token::Real(places)),
        _ => Err(
            SpecError::at(span, "a real needs its greatest number of decimal places")
                .help(format!("write `real(6)`, with 1 to {MAX_PLACES} places")),
        ),
    }
}
