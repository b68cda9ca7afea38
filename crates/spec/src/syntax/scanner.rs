//! Reads the tokens of a constraint, in plain, Unicode and TeX spellings.

use crate::{Number, Span, SpecError};

/// What a statement leaves in pasted text, and means nothing here.
const IGNORED: [&str; 16] = [
    "\\left",
    "\\right",
    "\\limits",
    "\\displaystyle",
    "\\mathrm",
    "\\mathit",
    "\\operatorname",
    "\\texttt",
    "\\text",
    "\\,",
    "\\;",
    "\\ ",
    "$",
    "~",
    "\u{200b}",
    "\u{feff}",
];
const DIGIT_GROUPINGS: [&str; 7] = ["_", "\\,", "{,}", " ", "\u{a0}", "\u{2009}", "\u{202f}"];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// Numbers stay well below where arithmetic saturates.
const MAX_DIGITS: usize = 37;

pub(super) struct Scanner<'a> {
    text: &'a str,
    /// Where `text` stands in its fragment.
    whole: Span,
    pub position: usize,
    /// Quotes and lists of characters may hold spaces.
    has_spaces: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, whole: Span, has_spaces: bool) -> Self {
        Self {
            text,
            whole,
            position: 0,
            has_spaces,
        }
    }

    /// The text that is left, blanks included.
    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// Skips blanks, and gives the position of the next token.
    pub fn start(&mut self) -> usize {
        loop {
            let rest = self.rest();
            let trimmed = rest.trim_start();
            let trimmed = IGNORED
                .iter()
                .find_map(|skip| trimmed.strip_prefix(skip))
                .unwrap_or(trimmed);
            if trimmed.len() == rest.len() {
                return self.position;
            }
            self.position += rest.len() - trimmed.len();
        }
    }

    pub fn span_from(&self, start: usize) -> Span {
        let end = start + self.text[start..self.position].trim_end().len();
        Span {
            start: self.whole.start + start,
            end: self.whole.start + end,
            ..self.whole
        }
    }

    pub fn follows_digit(&self) -> bool {
        self.text[..self.position].ends_with(|c: char| c.is_ascii_digit())
    }

    pub fn peek(&mut self) -> Option<char> {
        self.start();
        self.rest().chars().next()
    }

    /// Takes the first of the spellings that comes next as a whole token.
    pub fn eat(&mut self, spellings: &[&str]) -> bool {
        self.start();
        let rest = self.rest();
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let found = spellings.iter().find(|&&spelling| {
            rest.strip_prefix(spelling).is_some_and(|after| {
                !(spelling.ends_with(is_letter) && after.starts_with(is_letter))
            })
        });
        self.position += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    /// Takes a word that is not the start of a longer name.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.start();
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_digit() || c == '_'))
            && self.eat(&[word])
    }

    fn is_printable(&self, text: &str) -> bool {
        text.bytes()
            .all(|byte| byte.is_ascii_graphic() || (byte == b' ' && self.has_spaces))
    }

    /// Reads a regular expression in quotes, in which a backslash protects the next character.
    pub fn pattern(&mut self) -> Result<(&'a str, Span), SpecError> {
        let start = self.start();
        let closing: &[char] = if self.eat(&["\"", "“", "”"]) {
            &['"', '“', '”']
        } else if self.eat(&["'", "‘", "’"]) {
            &['\'', '‘', '’']
        } else {
            return Err(self.unexpected("a pattern in quotes"));
        };
        let (rest, mut escaped) = (self.rest(), false);
        let end = rest.char_indices().find(|&(_, c)| {
            let closes = closing.contains(&c) && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        });
        self.position += end.map_or(rest.len(), |(at, quote)| at + quote.len_utf8());
        let span = self.span_from(start);
        end.map(|(at, _)| (&rest[..at], span))
            .ok_or_else(|| SpecError::at(span, "this quote is never closed"))
    }

    pub fn expect(&mut self, spellings: &[&str]) -> Result<(), SpecError> {
        if self.eat(spellings) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{}`", spellings[0])))
        }
    }

    pub fn unexpected(&mut self, expected: &str) -> SpecError {
        let start = self.start();
        let found = match self.rest().chars().next() {
            None => "the end".to_owned(),
            Some(c) if c == '\\' || c.is_ascii_alphanumeric() => {
                self.position += 1;
                self.take_while(|c| c.is_ascii_alphanumeric());
                format!("`{}`", &self.text[start..self.position])
            }
            Some(c) => {
                self.position += c.len_utf8();
                if c.is_ascii_graphic() {
                    format!("`{c}`")
                } else {
                    format!("`{c}` (U+{:04X})", c as u32)
                }
            }
        };
        SpecError::at(
            self.span_from(start),
            format!("expected {expected}, found {found}"),
        )
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    /// Reads `1_000`, `0.5` or `2e5`.
    pub fn number(&mut self) -> Result<Number, SpecError> {
        let start = self.start();
        let is_digit = |c: char| c.is_ascii_digit();
        let mut digits = self.take_while(is_digit).to_owned();
        while let Some(group) = self.digit_group() {
            digits += group;
        }
        if digits.len() > 1 && digits.starts_with('0') {
            return Err(
                SpecError::at(self.span_from(start), "a number does not start with 0")
                    .help("commas make a list; to group digits write 1_000_000 or 10^6"),
            );
        }
        let mut exponent = 0;
        if self
            .rest()
            .strip_prefix('.')
            .is_some_and(|after| after.starts_with(is_digit))
        {
            self.position += 1;
            let fraction = self.take_while(is_digit);
            digits += fraction;
            exponent -= fraction.len() as i64;
        }
        if let Some(after) = self.rest().strip_prefix(['e', 'E']) {
            let unsigned = after.strip_prefix(['+', '-']).unwrap_or(after);
            if unsigned.starts_with(is_digit) {
                self.position += self.rest().len() - unsigned.len();
                let size = self
                    .take_while(is_digit)
                    .parse::<u16>()
                    .map_or(i64::from(u16::MAX), i64::from);
                exponent += if after.starts_with('-') { -size } else { size };
            }
        }
        let zeros = usize::try_from(exponent).unwrap_or(0);
        let places = usize::try_from(-exponent).unwrap_or(0);
        match (digits + &"0".repeat(zeros)).parse::<i128>() {
            Ok(digits) if digits < 10i128.pow(MAX_DIGITS as u32) && places <= 18 => Ok(Number {
                digits,
                places: places as u32,
            }
            .trimmed()),
            _ => Err(
                SpecError::at(self.span_from(start), "this number has too many digits").help(
                    format!("a number may have {MAX_DIGITS} digits, 18 of them after the point"),
                ),
            ),
        }
    }

    fn digit_group(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let grouping = DIGIT_GROUPINGS
            .iter()
            .find(|grouping| rest.starts_with(**grouping))?;
        let after = &rest[grouping.len()..];
        let length = after.bytes().take_while(u8::is_ascii_digit).count();
        (length == 3 || (*grouping == "_" && length > 0)).then(|| {
            self.position += grouping.len() + length;
            &after[..length]
        })
    }

    /// Reads an exponent such as `⁹` or `⁻⁶`, if one comes next.
    pub fn superscript(&mut self) -> Option<i128> {
        let is_raised = |c| SUPERSCRIPTS.contains(c);
        let unsigned = self.rest().strip_prefix('⁻').unwrap_or(self.rest());
        if !unsigned.starts_with(is_raised) {
            return None;
        }
        let sign = if self.eat(&["⁻"]) { -1 } else { 1 };
        let digits = self.take_while(is_raised).chars();
        let values = digits.filter_map(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
        Some(sign * values.fold(0, |value, digit| (value * 10 + digit as i128).min(1 << 20)))
    }

    /// Reads a string in straight or curly quotes, if one comes next.
    pub fn quoted(&mut self) -> Result<Option<&'a str>, SpecError> {
        let start = self.start();
        let closing: &[char] = if self.eat(&["\"", "“", "”"]) {
            &['"', '“', '”']
        } else if self.eat(&["'", "‘", "’"]) {
            &['\'', '‘', '’']
        } else {
            return Ok(None);
        };
        let text = self.take_while(|c| !closing.contains(&c));
        let Some(quote) = self.rest().chars().next() else {
            return Err(SpecError::at(
                self.span_from(start),
                "this quote is never closed",
            ));
        };
        self.position += quote.len_utf8();
        if text.is_empty() || !self.is_printable(text) {
            return Err(SpecError::at(
                self.span_from(start),
                "this cannot be a token of the input",
            )
            .help("a string has one or more printable ASCII characters, and no spaces unless it is declared as `name:line`"));
        }
        Ok(Some(text))
    }

    /// Reads `a-z]`, the rest of a character class.
    pub fn character_class(&mut self, start: usize) -> Result<(String, Vec<u8>), SpecError> {
        let rest = self.rest();
        let mut escaped = false;
        let closing = rest.bytes().position(|byte| {
            let closes = byte == b']' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        self.position += closing.map_or(rest.len(), |length| length + 1);
        let refuse =
            |message: &str, help: &str| SpecError::at(self.span_from(start), message).help(help);
        let Some(length) = closing else {
            return Err(refuse(
                "this `[` is never closed",
                "write a `]` inside the brackets as `\\]`",
            ));
        };
        let text = rest[..length].replace(['–', '−'], "-");
        if text.is_empty() || !self.is_printable(&text) {
            return Err(refuse(
                "these characters cannot be part of a string",
                "list printable ASCII characters with no spaces between them, as in [a-z0-9_]",
            ));
        }
        if text.starts_with('^') && text.len() > 1 {
            return Err(refuse(
                "a list of characters cannot be negated",
                "name the characters that are allowed; to allow `^`, put it last",
            ));
        }
        let is_item = |item: &str| {
            let is_quoted = item.len() == 3 && item.starts_with(['\'', '"']);
            is_quoted || matches!(item.as_bytes(), [_] | [_, b'-', _]) && item != "\\"
        };
        if text.contains(',') && text.split(',').all(is_item) {
            return Err(refuse(
                "the commas here would be allowed characters too",
                "write the characters side by side, as in [01]; to allow `,`, put it last",
            ));
        }
        match class_members(text.as_bytes()) {
            Some(members) => Ok((text, members)),
            None => Err(refuse(
                "a range of characters runs backwards, or between two signs",
                "to allow `-`, put it last",
            )),
        }
    }
}

fn class_members(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut members = Vec::new();
    loop {
        text = match text {
            [] => break,
            [b'\\', member, rest @ ..] => {
                members.push(*member);
                rest
            }
            [first, b'-', last, rest @ ..] => {
                // `+-/` is far likelier three signs than a range; `!-~` is all that is printable.
                let is_signs = first.is_ascii_punctuation() && last.is_ascii_punctuation();
                let is_range = first <= last && (!is_signs || (*first, *last) == (b'!', b'~'));
                members.extend(is_range.then_some(*first..=*last)?);
                rest
            }
            [member, rest @ ..] => {
                members.push(*member);
                rest
            }
        };
    }
    members.sort_unstable();
    members.dedup();
    Some(members)
}
