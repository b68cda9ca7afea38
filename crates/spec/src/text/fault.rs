//! Names the cause when a text does not have the layout.

use crate::{InputError, Kind, Line, MAX_VALUES, Variable};

pub(super) enum Expected<'a> {
    Token(&'a Variable),
    Literal(&'a str),
    Space(&'a Line),
    LineEnd(&'a Line),
    Sentinel(&'a Line),
    End,
    /// A usable length: its expression, and the value that it had instead.
    Length(&'a str, Option<i128>),
}

const LONGEST_QUOTE: usize = 30;

pub(super) fn describe(text: &[u8], position: usize, expected: Expected) -> InputError {
    let rest = &text[position..];
    let token = &rest[..rest
        .iter()
        .take_while(|byte| byte.is_ascii_graphic())
        .count()];
    // A stray byte straight after a token is the cause, if the token was cut short by it.
    let stray = if matches!(expected, Expected::Token(_) | Expected::Literal(_)) {
        token.len()
    } else {
        0
    };
    let is_line_end = stray > 0 && rest.get(stray).is_some_and(u8::is_ascii_whitespace);
    if let Some(cause) = invisible(&rest[stray..], position + stray)
        .filter(|_| !is_line_end && !matches!(expected, Expected::Length(..)))
    {
        return InputError::at(text, position + stray, cause);
    }
    let found = match rest {
        [] => "the end of the file".to_owned(),
        [b'\n', ..] if position == 0 || text[position - 1] == b'\n' => "an empty line".to_owned(),
        [b'\n', ..] => "the end of the line".to_owned(),
        [b' ', ..] => "an extra space".to_owned(),
        _ => quote(token),
    };
    let message = match expected {
        Expected::Token(variable) => format!(
            "expected {}, found {found}{}",
            wanted(variable),
            flaw(variable, token)
        ),
        Expected::Literal(literal) => format!("expected `{literal}`, found {found}"),
        Expected::Space(line) => format!("too few values for `{}`: found {found}", line.text),
        Expected::LineEnd(_) if rest.is_empty() => {
            "the last line does not end in a line feed".to_owned()
        }
        Expected::LineEnd(_)
            if rest.trim_ascii_start().len() < rest.len() && is_blank_to_line_end(rest) =>
        {
            "a space at the end of the line".to_owned()
        }
        Expected::LineEnd(line) => format!(
            "too many values for `{}`: expected the end of the line",
            line.text
        ),
        Expected::Sentinel(line) => format!(
            "expected another block or the closing line `{}`, found {found}",
            line.text
        ),
        Expected::End => format!("expected the end of the file, found {found}"),
        Expected::Length(text, Some(count)) if count > 0 => {
            format!(
                "the length `{text}` is {count}, which is more than the constraints, or the limit of {MAX_VALUES} values, allow"
            )
        }
        Expected::Length(text, Some(count)) => {
            format!("the length `{text}` is {count}, which is negative")
        }
        Expected::Length(text, None) => format!("the length `{text}` has no value"),
    };
    InputError::at(text, position, message)
}

fn is_blank_to_line_end(rest: &[u8]) -> bool {
    rest.iter()
        .take_while(|&&byte| byte != b'\n')
        .all(u8::is_ascii_whitespace)
}

fn quote(token: &[u8]) -> String {
    let more = if token.len() > LONGEST_QUOTE {
        "..."
    } else {
        ""
    };
    format!(
        "`{}{more}`",
        String::from_utf8_lossy(&token[..token.len().min(LONGEST_QUOTE)])
    )
}

/// Names a byte or character that an editor would not show as a fault.
fn invisible(rest: &[u8], position: usize) -> Option<String> {
    let cause = match rest {
        [0xEF, 0xBB, 0xBF, ..] => "a byte order mark (BOM); save the file as UTF-8 without one",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] if position == 0 => {
            "the file is in UTF-16; save it as UTF-8"
        }
        [b'\r', b'\n', ..] => "a Windows line end (CRLF); lines end in a line feed alone",
        [b'\r', ..] => "a carriage return (CR); lines end in a line feed alone",
        [b'\t', ..] => "a tab; values are separated by one space",
        [0xC2, 0xA0, ..] => {
            "a non-breaking space (U+00A0); values are separated by one plain space"
        }
        [0xE2, 0x88, 0x92, ..] => "a typographic minus (U+2212); write `-`",
        [0, ..] => "a NUL byte",
        [] | [b' '..=b'~' | b'\n', ..] => return None,
        [byte, ..] => {
            return Some(
                match rest[..rest.len().min(4)]
                    .utf8_chunks()
                    .next()?
                    .valid()
                    .chars()
                    .next()
                {
                    Some(c) => format!(
                        "the character U+{:04X}, which is not printable ASCII",
                        c as u32
                    ),
                    None => format!("the byte 0x{byte:02X}, which is not printable ASCII"),
                },
            );
        }
    };
    Some(cause.to_owned())
}

fn wanted(variable: &Variable) -> String {
    let name = if variable.is_array {
        format!("{}[i]", variable.name)
    } else {
        variable.name.clone()
    };
    match &variable.kind {
        Kind::Real { places, .. } => format!("`{name}`, a decimal with up to {places} places"),
        Kind::Word { words } => format!("`{name}`, one of {}", words.join(", ")),
        Kind::Choice { literals } => {
            format!("a line of one of the kinds {}", literals.join(", "))
        }
        Kind::Character { .. } if !variable.is_big => format!("the string `{name}`"),
        _ => format!("the integer `{name}`"),
    }
}

/// Why a token that looks like a number is not accepted as one.
fn flaw(variable: &Variable, token: &[u8]) -> &'static str {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let is_whole = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    match digits {
        _ if !variable.is_number() => "",
        [b'+', b'0'..=b'9', ..] => ": a plus sign is not allowed",
        [b'0', b'0'..=b'9', ..] => ": leading zeros are not allowed",
        [b'0', ..]
            if digits.len() < token.len() && digits.iter().all(|byte| b"0.".contains(byte)) =>
        {
            ": zero has no sign"
        }
        _ if is_whole => ": it is out of range",
        _ => "",
    }
}
