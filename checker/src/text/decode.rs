//! Reads a file that starts with a byte order mark as the UTF-8 text that it holds.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};

const CHUNK: u64 = 32 << 10;

/// How a file was saved, going by its byte order mark.
///
/// UTF-16 without a mark is not guessed at: `7` and a NUL byte must not pass for `7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The encoding of a file that starts so, and the length of its mark.
    fn detect(start: &[u8]) -> (Encoding, usize) {
        match start {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8Bom, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
            _ => (Encoding::Plain, 0),
        }
    }

    fn unit_reader(self) -> Option<fn([u8; 2]) -> u16> {
        match self {
            Encoding::Plain | Encoding::Utf8Bom => None,
            Encoding::Utf16Le => Some(u16::from_le_bytes),
            Encoding::Utf16Be => Some(u16::from_be_bytes),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Encoding::Plain => "UTF-8",
            Encoding::Utf8Bom => "UTF-8 with a byte order mark",
            Encoding::Utf16Le | Encoding::Utf16Be => "UTF-16",
        })
    }
}

/// The text that `bytes` hold, without a byte order mark. Line ends are left alone.
pub fn decode(bytes: &[u8]) -> (Cow<'_, [u8]>, Encoding) {
    let (encoding, mark) = Encoding::detect(bytes);
    let text = match encoding.unit_reader() {
        Some(unit) => Cow::Owned(from_utf16(&bytes[mark..], unit)),
        None => Cow::Borrowed(&bytes[mark..]),
    };
    (text, encoding)
}

/// Broken UTF-16 becomes invalid UTF-8, not U+FFFD, so that files that differ still differ.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = Vec::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(error) => {
                let [high, low] = error.unpaired_surrogate().to_be_bytes();
                text.extend([0xff, high, low]);
            }
        }
    }
    if let &[byte] = odd {
        text.extend([0xfe, byte]);
    }
    text
}

/// [`decode`] for a stream.
pub struct Decoder<R> {
    reader: R,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoder<R> {
    pub fn new(reader: R) -> Self {
        Decoder {
            reader,
            encoding: None,
            undecoded: Vec::new(),
            decoded: io::Cursor::default(),
        }
    }

    /// `Plain` until the first read.
    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or(Encoding::Plain)
    }

    fn read_mark(&mut self) -> io::Result<()> {
        self.pull(3)?;
        let (encoding, mark) = Encoding::detect(&self.undecoded);
        self.undecoded.drain(..mark);
        if encoding.unit_reader().is_none() {
            self.decoded = io::Cursor::new(std::mem::take(&mut self.undecoded));
        }
        self.encoding = Some(encoding);
        Ok(())
    }

    /// Reads that many bytes. False if the file ended first.
    fn pull(&mut self, bytes: u64) -> io::Result<bool> {
        let mut limited = self.reader.by_ref().take(bytes);
        Ok(limited.read_to_end(&mut self.undecoded)? as u64 == bytes)
    }

    fn decode_chunk(&mut self, unit: fn([u8; 2]) -> u16) -> io::Result<()> {
        let more = self.pull(CHUNK)?;
        let mut whole = self.undecoded.len();
        if more {
            // Half a unit, or half a surrogate pair, waits for the next chunk.
            whole -= whole % 2;
            let last = unit([self.undecoded[whole - 2], self.undecoded[whole - 1]]);
            if (0xd800..0xdc00).contains(&last) {
                whole -= 2;
            }
        }
        self.decoded = io::Cursor::new(from_utf16(&self.undecoded[..whole], unit));
        self.undecoded.drain(..whole);
        Ok(())
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.encoding.is_none() {
            self.read_mark()?;
        }
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            match self.encoding().unit_reader() {
                Some(unit) => self.decode_chunk(unit)?,
                None => return self.reader.read(buffer),
            }
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn streamed(bytes: &[u8]) -> (Vec<u8>, Encoding) {
        let (mut decoder, mut text) = (Decoder::new(bytes), Vec::new());
        decoder.read_to_end(&mut text).unwrap();
        assert_eq!(decode(bytes), (Cow::from(&text), decoder.encoding()));
        (text, decoder.encoding())
    }

    #[test]
    fn surrogate_pairs_survive_the_ends_of_chunks() {
        for lead in ["", "a"] {
            let text = lead.to_owned() + &"🦀".repeat(CHUNK as usize);
            let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
            let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
            assert_eq!(streamed(&little), (text.clone().into(), Encoding::Utf16Le));
            assert_eq!(streamed(&big), (text.into(), Encoding::Utf16Be));
        }
    }

    #[test]
    fn only_a_whole_leading_mark_is_dropped() {
        assert_eq!(streamed(b"\xef\xbb\xbf7"), ("7".into(), Encoding::Utf8Bom));
        for plain in [&b""[..], b"7", b"7\0", b"\xef\xbb", b"7\xef\xbb\xbf"] {
            assert_eq!(streamed(plain), (plain.to_vec(), Encoding::Plain));
        }
    }

    #[test]
    fn broken_utf16_files_stay_different() {
        let tails: [&[u8]; 5] = [b"", b"\n", b"\0\xd8", b"\x01\xd8", b"\xfd\xff"];
        let texts = tails.map(|tail| streamed(&[b"\xff\xfe7\0", tail].concat()).0);
        assert_eq!(std::collections::HashSet::from(texts).len(), tails.len());
    }
}
