//! Reads a file that starts with a byte order mark as the UTF-8 text that it holds.
//!
//! UTF-16 without a mark is not guessed at: `7` and a NUL byte must not pass for `7`.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How a file with a byte order mark was saved, in words.
pub type Saved = Option<&'static str>;

fn name(encoding: &Encoding) -> &'static str {
    match encoding == UTF_8 {
        true => "UTF-8 with a byte order mark",
        false => "UTF-16",
    }
}

/// The text that `bytes` hold, without a byte order mark. Line ends are left alone.
pub fn decode(bytes: &[u8]) -> (Cow<'_, [u8]>, Saved) {
    let Some((encoding, mark)) = Encoding::for_bom(bytes) else {
        return (bytes.into(), None);
    };
    let text = match encoding == UTF_8 {
        true => bytes[mark..].into(),
        false => encoding.decode(bytes).0.into_owned().into_bytes().into(),
    };
    (text, Some(name(encoding)))
}

/// [`decode`] for a stream.
pub fn decode_stream(mut reader: impl Read) -> io::Result<(impl Read, Saved)> {
    let mut start = Vec::new();
    reader.by_ref().take(3).read_to_end(&mut start)?;
    let saved = Encoding::for_bom(&start).map(|(encoding, _)| name(encoding));
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(io::Cursor::new(start).chain(reader));
    Ok((decoder, saved))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_leading_mark_counts() {
        let plain = [&b""[..], b"7", b"7\0", b"\xef\xbb", b"7\xef\xbb\xbf\xff"];
        let marked: [(&[u8], &[u8]); 4] = [
            (b"\xef\xbb\xbf7\xff", b"7\xff"),
            (b"\xff\xfe7\0\x3e\xd8\x80\xdd", "7🦀".as_bytes()),
            (b"\xfe\xff\x007", b"7"),
            (b"\xff\xfe", b""),
        ];
        for (bytes, text) in plain.map(|it| (it, it)).into_iter().chain(marked) {
            let ((mut stream, saved), mut streamed) = (decode_stream(bytes).unwrap(), Vec::new());
            stream.read_to_end(&mut streamed).unwrap();
            assert_eq!(streamed, text);
            assert_eq!(decode(bytes), (text.into(), saved));
        }
    }
}
