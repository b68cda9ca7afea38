//! Text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cairn_checker::text::decode;

use crate::{Diagnostic, Fault, Place, caps};

/// Reads a file that a person wrote, as UTF-8 with LF line ends, whether it was saved with a byte
/// order mark, as UTF-16 or with CRLF.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    read_text_up_to(path, caps::TEXT_FILE_MIB)
}

pub(crate) fn read_text_up_to(path: &Path, max_mib: u64) -> Result<String, Diagnostic> {
    let bytes = read_up_to(path, max_mib)?;
    let bytes = with_lf(&decode(&bytes).0);
    String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        let text = String::from_utf8_lossy(error.as_bytes());
        let shown = path.display().to_string();
        Diagnostic::usage(format!("{shown} is not UTF-8 text"))
            .at(
                &Place::new(&shown, &text, offset..offset + 1),
                format!("the byte {:#04x}", error.as_bytes()[offset]),
            )
            .help("save the file as UTF-8")
    })
}

/// Reads an input or an answer that a person saved: as the text that it holds, if it is text.
pub fn read_input_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = read_up_to(path, caps::TEST_MIB)?;
    let text = decode(&bytes).0;
    Ok(if text.contains(&0) {
        bytes
    } else {
        with_lf(&text)
    })
}

/// Reads a whole file, unless it is larger than a stated limit.
pub fn read_up_to(path: &Path, max_mib: u64) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error| Diagnostic::io("read", path, error).blame(Fault::Usage);
    let too_large = || too_large(path, max_mib);
    let most = max_mib << 20;
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > most {
        return Err(too_large());
    }
    // A pipe or a device has no size, so the limit is applied while reading too.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let read = file.take(most + 1).read_to_end(&mut bytes);
    if read.map_err(unreadable)? as u64 > most {
        return Err(too_large());
    }
    Ok(bytes)
}

pub(crate) fn too_large(path: &Path, max_mib: u64) -> Diagnostic {
    let shown = path.display();
    Diagnostic::usage(format!("{shown} is larger than the limit of {max_mib} MiB"))
}

/// Turns CRLF and a lone CR into LF.
pub fn with_lf(bytes: &[u8]) -> Vec<u8> {
    let mut pieces = bytes.split(|&byte| byte == b'\r');
    let mut result = Vec::with_capacity(bytes.len());
    result.extend_from_slice(pieces.next().unwrap_or_default());
    for piece in pieces {
        result.push(b'\n');
        result.extend_from_slice(piece.strip_prefix(b"\n").unwrap_or(piece));
    }
    result
}

/// UTF-8 without a byte order mark, every line ending in LF, and no blanks before a line's end.
pub(crate) fn tidy_lines(bytes: &[u8]) -> Vec<u8> {
    let bytes = with_lf(&decode(bytes).0);
    let mut result = Vec::with_capacity(bytes.len() + 1);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        result.extend_from_slice(line.trim_ascii_end());
        result.push(b'\n');
    }
    result
}

/// Separates the values of each line by one space, in place of tabs, no-break spaces and runs.
pub(crate) fn single_spaced(bytes: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len());
    let mut rest = bytes;
    let mut gap = false;
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b' ' | b'\t' => gap = true,
            0xc2 if after.first() == Some(&0xa0) => (rest, gap) = (&after[1..], true),
            _ => {
                let within_line = byte != b'\n' && result.last().is_some_and(|&last| last != b'\n');
                if std::mem::take(&mut gap) && within_line {
                    result.push(b' ');
                }
                result.push(byte);
            }
        }
    }
    result
}

/// One space between values, LF after each line, and no empty line at the end.
pub fn tidy_input(mut bytes: Vec<u8>) -> Vec<u8> {
    let is_tidy = bytes.is_ascii()
        && !bytes.starts_with(b" ")
        && memchr::memchr3(b'\r', b'\t', 0, &bytes).is_none()
        && [b"  ", b" \n", b"\n "]
            .iter()
            .all(|it| memchr::memmem::find(&bytes, *it).is_none());
    if !is_tidy {
        bytes = single_spaced(&tidy_lines(&bytes));
    }
    bytes.truncate(bytes.trim_ascii_end().len());
    bytes.push(b'\n');
    bytes
}

/// The first `lines` lines of any bytes, fit to print: long lines are cut and control bytes escaped.
pub fn excerpt(bytes: &[u8], lines: usize) -> String {
    const WIDTH: usize = 100;
    if bytes.is_empty() {
        return "(empty)".to_owned();
    }
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut all = bytes.split(|&byte| byte == b'\n');
    let shown = all.by_ref().take(lines);
    let mut shown: Vec<_> = shown
        .map(|line| cairn_checker::text::excerpt(line, WIDTH))
        .collect();
    match all.count() {
        0 => {}
        1 => shown.push("… 1 more line".to_owned()),
        more => shown.push(format!("… {more} more lines")),
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn tidying_mends_line_ends_and_keeps_empty_lines() {
        assert_eq!(tidy_lines(b"\xef\xbb\xbf1 \r\n\r\n2\t\r3"), b"1\n\n2\n3\n");
        assert_eq!(tidy_lines(b""), b"");
    }

    #[test]
    fn single_spacing_handles_tabs_and_no_break_spaces() {
        assert_eq!(
            single_spaced("  1\t 2\u{a0}3 \n 4\n".as_bytes()),
            b"1 2 3\n4\n"
        );
    }

    #[test]
    fn an_excerpt_counts_what_it_leaves_out() {
        assert_eq!(excerpt(b"1\n\x002\n3\n4\n", 2), "1\n\\02\n… 2 more lines");
    }

    proptest! {
        #[test]
        fn tidy_text_stays_as_it_is(text in "[ab \t\r\n]{0,30}") {
            let tidy = single_spaced(&tidy_lines(text.as_bytes()));
            prop_assert_eq!(single_spaced(&tidy_lines(&tidy)), tidy);
        }
    }
}
