//! Spoils a text in the ways that jury programs tend not to expect.

use std::ops::Range;

/// A text to try on a jury program.
pub struct Probe {
    /// Completes "the checker accepts ..." or "the validator accepts ...".
    pub what: String,
    pub text: Vec<u8>,
    pub flaw: Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Empty,
    Truncated,
    Junk,
    /// The whole text, and then more.
    Extra,
    /// The right tokens, not written as an input must be.
    Form,
    /// Perhaps right, but apt to be used as an index or a size unchecked.
    Extreme,
}

const JUNK_WORDS: &[u8] = b"%junk? @junk!\n";

fn probe(flaw: Flaw, what: impl Into<String>, text: impl Into<Vec<u8>>) -> Probe {
    Probe {
        what: what.into(),
        text: text.into(),
        flaw,
    }
}

/// Texts that are neither a right output nor a valid input, whatever form `text` has.
pub fn spoilt(text: &[u8]) -> Vec<Probe> {
    let mut probes = vec![
        probe(Flaw::Junk, "two words of junk", JUNK_WORDS),
        probe(
            Flaw::Junk,
            "binary junk",
            (0..=u8::MAX).rev().collect::<Vec<_>>(),
        ),
        probe(
            Flaw::Extra,
            "a line of junk after the end",
            [text, JUNK_WORDS].concat(),
        ),
    ];
    let tokens = tokens(text);
    let first = |count: usize| [&text[..tokens[count - 1].end], b"\n"].concat();
    if !tokens.is_empty() {
        probes.insert(0, probe(Flaw::Empty, "an empty file", ""));
    }
    if tokens.len() >= 2 {
        probes.push(probe(
            Flaw::Truncated,
            "a file without its last token",
            first(tokens.len() - 1),
        ));
    }
    if tokens.len() >= 4 {
        probes.push(probe(
            Flaw::Truncated,
            "only the first half of the tokens",
            first(tokens.len() / 2),
        ));
    }
    probes
}

/// `answer` with an awkward value in place of its first or its last number.
pub fn with_awkward_numbers(answer: &[u8]) -> Vec<Probe> {
    let mut numbers = tokens(answer);
    numbers.retain(|token| is_number(&answer[token.clone()]));
    let places = [
        ("first", numbers.first()),
        ("last", numbers.iter().skip(1).next_back()),
    ];
    let mut probes = vec![probe(
        Flaw::Junk,
        "one token of 100,000 characters",
        "9#".repeat(50_000) + "\n",
    )];
    for (which, token) in places
        .into_iter()
        .filter_map(|(which, token)| Some((which, token?)))
    {
        // NaN passes a test such as `if (error > tolerance) reject`.
        let values = [
            (Flaw::Junk, "nan"),
            (Flaw::Extreme, "-1"),
            (Flaw::Extreme, "2147483647"),
            (Flaw::Extreme, "99999999999999999999"),
        ];
        for (flaw, value) in values {
            let what = format!("`{value}` in place of the answer's {which} number");
            probes.push(probe(flaw, what, replaced(answer, token, value.as_bytes())));
        }
    }
    probes
}

/// `input` with the same tokens, written in ways that some language's reader trips over.
pub fn badly_written(input: &[u8]) -> Vec<Probe> {
    let tokens = tokens(input);
    let mut probes = Vec::new();
    let mut add = |what: &str, at: Range<usize>, with: &[u8]| {
        probes.push(probe(Flaw::Form, what, replaced(input, &at, with)))
    };
    if let Some(first) = tokens.first() {
        add(
            "an extra space after the first token",
            first.end..first.end,
            b" ",
        );
    }
    if let Some(number) = tokens
        .iter()
        .find(|&token| input[token.clone()].iter().all(u8::is_ascii_digit))
    {
        add("a leading zero", number.start..number.start, b"0");
    }
    if input.ends_with(b"\n") && !input.ends_with(b"\r\n") {
        let end = input.len();
        add("a line that ends in CRLF", end - 1..end, b"\r\n");
        add("a last line without its LF", end - 1..end, b"");
        add("a blank line at the end", end..end, b"\n");
    }
    probes
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let mut start = 0;
    let words = text.split(u8::is_ascii_whitespace).map(|word| {
        let range = start..start + word.len();
        start = range.end + 1;
        range
    });
    words.filter(|range| !range.is_empty()).collect()
}

fn is_number(token: &[u8]) -> bool {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    unsigned.first().is_some_and(u8::is_ascii_digit)
        && unsigned
            .iter()
            .all(|&byte| byte.is_ascii_digit() || byte == b'.')
}

fn replaced(text: &[u8], range: &Range<usize>, with: &[u8]) -> Vec<u8> {
    [&text[..range.start], with, &text[range.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(probes: Vec<Probe>, flaw: Flaw) -> Vec<String> {
        let chosen = probes.into_iter().filter(|probe| probe.flaw == flaw);
        chosen
            .map(|probe| String::from_utf8(probe.text).unwrap())
            .collect()
    }

    #[test]
    fn truncation_drops_whole_tokens() {
        assert_eq!(
            texts(spoilt(b"3\n10 20  30\n"), Flaw::Truncated),
            ["3\n10 20\n", "3\n10\n"]
        );
        assert!(texts(spoilt(b"0.123456\n"), Flaw::Truncated).is_empty());
    }

    #[test]
    fn an_empty_file_is_no_flaw_where_the_text_is_blank() {
        assert!(texts(spoilt(b" \n"), Flaw::Empty).is_empty());
        assert_eq!(texts(spoilt(b"1\n"), Flaw::Empty), [""]);
    }

    #[test]
    fn only_numbers_are_replaced() {
        let junk = texts(with_awkward_numbers(b"Yes\n-1.5 x 7\n"), Flaw::Junk);
        assert_eq!(junk[1..], ["Yes\nnan x 7\n", "Yes\n-1.5 x nan\n"]);
    }

    #[test]
    fn every_probe_differs_from_its_source() {
        for text in ["", "\n", "7", "a b\r\n", "2\n1 2\n"].map(str::as_bytes) {
            let mut probes = spoilt(text).into_iter().chain(badly_written(text));
            assert!(probes.all(|probe| probe.text != text));
        }
    }
}
