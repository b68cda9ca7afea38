//! Splits a line of the layout into literals and declarations.

use super::state::round;
use super::{Builder, Home, Row, check_name};
use crate::{Item, Line, Span, SpecError};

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
    Real { places: u32, is_short: bool },
    String,
    Line,
    Big,
}

impl Builder<'_> {
    pub(super) fn line(&mut self, row: &Row, home: Home) -> Result<Line, SpecError> {
        let mut words = words(row.text);
        let clauses = first_clause(&words, row).map(|at| words.split_off(at)[0]);
        let text = clauses.map_or(row.text, |keyword| round(row.text, keyword).0);
        if words.is_empty() {
            return Err(SpecError::at(row.span, "`when` and `then` need a line to belong to")
                .help("put them after the line's values, as in `\"pop\" when size > 0 then size -= 1`"));
        }
        let (mut items, mut variables, mut is_open_ended) = (Vec::new(), Vec::new(), false);
        for (place, &word) in words.iter().enumerate().filter(|_| text != "\"\"") {
            if let Some(literal) = literal(word, row.span_of(word))? {
                items.push(Item::Literal(literal.to_owned()));
                continue;
            }
            let mut parts = declarations(word, row)?;
            let length = parts[0].length.map(|it| it.0.trim());
            let counter = length.and_then(|it| it.strip_suffix("...").or(it.strip_suffix('…')));
            let is_line = parts.iter().any(|part| part.token == Token::Line);
            if ((is_line || counter.is_some()) && place + 1 < words.len())
                || (is_line && length.is_some())
            {
                return Err(SpecError::at(row.span_of(word), "this takes the rest of its line, so nothing can follow it")
                    .help("put one `name:line` or `a[k...]` last on a line; for several lines, put it in a `repeat`"));
            }
            if let Some(name) = counter.map(str::trim) {
                variables.push(self.counter(name, row.span_of(name), home)?);
                parts
                    .iter_mut()
                    .for_each(|part| part.length = Some((name, row.span_of(name))));
                is_open_ended = true;
            }
            let item = self.declare(&parts, home)?;
            variables.extend(item.variables().iter().map(|&var| self.model.holder(var)));
            items.push(item);
        }
        self.action(text, row.span, home).variables = variables;
        if clauses.is_some() {
            self.clauses(row, row.text[text.len()..].trim_start())?;
        }
        Ok(Line {
            items,
            text: text.to_owned(),
            is_open_ended,
            marks: Vec::new(),
            action: self.model.actions.len() - 1,
        })
    }
}

/// `when` and `then` are names of values, unless what follows them cannot be items.
fn first_clause(words: &[&str], row: &Row) -> Option<usize> {
    let is_item = |word: &str| {
        literal(word, row.span).is_ok_and(|it| it.is_some()) || declarations(word, row).is_ok()
    };
    let is_match = |at: usize| {
        words[at] == "matches" && words[at + 1..].iter().any(|next| next.starts_with(QUOTES))
    };
    let odd = (0..words.len()).find(|&at| !is_item(words[at]) || is_match(at))?;
    let last = |keyword| words[..odd].iter().rposition(|&word| word == keyword);
    last("when").or(last("then"))
}

/// Splits at blanks that are not within brackets or quotes, nor next to a colon.
pub(super) fn words(text: &str) -> Vec<&str> {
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

pub(super) fn literal(word: &str, span: Span) -> Result<Option<&str>, SpecError> {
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

/// One, or with `(a b)[length]` several that share a length.
fn declarations<'a>(word: &'a str, row: &Row) -> Result<Vec<Declaration<'a>>, SpecError> {
    let Some(opened) = word.strip_prefix('(') else {
        return Ok(vec![declaration(word, row)?]);
    };
    let unclear = || {
        SpecError::at(
            row.span_of(word),
            "expected single values in brackets, and how often they repeat",
        )
        .help("write `(x y)[n]` for n pairs on one line")
    };
    let (names, length) = opened
        .strip_suffix(']')
        .and_then(|it| it.split_once(")["))
        .ok_or_else(unclear)?;
    let mut parts = Vec::new();
    for name in words(names) {
        let part = declaration(name, row)?;
        if part.length.is_some() {
            return Err(unclear());
        }
        parts.push(Declaration {
            length: Some((length, row.span_of(length))),
            ..part
        });
    }
    if parts.is_empty() {
        Err(unclear())
    } else {
        Ok(parts)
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
    match name {
        "string" => return Ok(Token::String),
        "line" => return Ok(Token::Line),
        "bigint" => return Ok(Token::Big),
        _ => {}
    }
    let Some(rest) = name.strip_prefix("real") else {
        return Err(SpecError::at(span, format!("`{name}` is not a type"))
            .help("the types are `:string`, `:line`, `:real(6)` and `:bigint`; a value without one is an integer"));
    };
    let places = rest
        .trim()
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let (places, manner) = match places.and_then(|it| it.split_once(',')) {
        Some((places, manner)) => (Some(places), Some(manner.trim())),
        None => (places, None),
    };
    match (places.and_then(|it| it.trim().parse().ok()), manner) {
        (Some(places @ 1..=MAX_PLACES), None | Some("short")) => Ok(Token::Real {
            places,
            is_short: manner.is_some(),
        }),
        (Some(1..=MAX_PLACES), _) => Err(SpecError::at(span, "only `short` may follow the places")
            .help("`real(6, short)` is written without trailing zeros")),
        _ => Err(
            SpecError::at(span, "a real needs its greatest number of decimal places")
                .help(format!("write `real(6)`, with 1 to {MAX_PLACES} places")),
        ),
    }
}
