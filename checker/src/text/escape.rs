//! Turns any bytes into one line in which nothing is invisible.

/// Each character or stray byte as it is shown.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let stray = chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}"));
        chunk.valid().chars().map(show).chain(stray)
    })
}

fn show(character: char) -> String {
    match character {
        '"' | '\'' => character.to_string(),
        '\x01'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\x7f' => {
            format!("\\x{:02x}", u32::from(character))
        }
        _ => character.escape_debug().to_string(),
    }
}

/// The leading pieces that fit in `most` characters, and `…` if any were left.
fn fit(pieces: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let (mut kept, mut width) = (Vec::new(), 0);
    for piece in pieces {
        width += piece.chars().count();
        if width > most {
            kept.push("…".to_owned());
            break;
        }
        kept.push(piece);
    }
    kept
}

/// Escapes control and invisible characters, backslashes and invalid UTF-8.
pub fn escape(bytes: &[u8]) -> String {
    pieces(bytes).collect()
}

/// Like [`escape`], but cut after `most` characters, with a final `…`.
pub fn excerpt(bytes: &[u8], most: usize) -> String {
    // No character is longer than four bytes, so the rest need not be looked at.
    let enough = bytes.len().min(most.saturating_add(1).saturating_mul(4));
    fit(pieces(&bytes[..enough]), most).concat()
}

/// Like [`excerpt`], but keeps the end.
pub(crate) fn excerpt_end(bytes: &[u8], most: usize) -> String {
    let all: Vec<_> = pieces(bytes).collect();
    fit(all.into_iter().rev(), most).into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_bytes_are_spelt_out() {
        assert_eq!(escape(b"a\0\t\r\n\x1b\\\xff"), r"a\0\t\r\n\x1b\\\xff");
        let text = "\u{feff}é\u{a0}\u{202e}\"日\"";
        assert_eq!(escape(text.as_bytes()), r#"\u{feff}é\u{a0}\u{202e}"日""#);
    }

    #[test]
    fn excerpts_cut_between_characters() {
        assert_eq!(excerpt(b"abc", 3), "abc");
        assert_eq!(excerpt("🦀🦀🦀".as_bytes(), 2), "🦀🦀…");
        assert_eq!(excerpt(b"ab\n", 3), "ab…");
        assert_eq!(excerpt_end("añb".as_bytes(), 2), "…ñb");
    }
}
