//! One of the two files, read through a sliding buffer that knows its line and column.

use std::fmt;
use std::io::{self, Read};

use crate::Error;
use crate::diff::Window;
use crate::scan::{common_prefix, is_space, token_length};

/// Most outputs are a few bytes, so the buffer starts small.
const FIRST_SIZE: usize = 512;
/// Large enough to make system calls rare; small enough for both buffers to stay in the L2 cache.
const STEADY_SIZE: usize = 128 << 10;
/// Bytes kept before the cursor, and read after it, for showing a difference.
const CONTEXT: usize = 512;

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1. A line ends at LF.
    pub line: u64,
    /// From 1, in UTF-8 characters.
    pub column: u64,
}

impl Position {
    const START: Position = Position { line: 1, column: 1 };

    fn after(self, text: &[u8]) -> Position {
        let Some(last_break) = memchr::memrchr(b'\n', text) else {
            let column = self.column + characters(text);
            return Position { column, ..self };
        };
        Position {
            line: self.line + memchr::memchr_iter(b'\n', text).count() as u64,
            column: 1 + characters(&text[last_break + 1..]),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

fn characters(text: &[u8]) -> u64 {
    if text.is_ascii() {
        return text.len() as u64;
    }
    let starts = text.iter().filter(|&&byte| !continues_character(byte));
    starts.count() as u64
}

pub(crate) fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

pub(crate) struct Source<'a> {
    reader: &'a mut dyn Read,
    blame: fn(io::Error) -> Error,
    buffer: Vec<u8>,
    /// Where `buffer[0]` is in the file.
    start: Position,
    cursor: usize,
    filled: usize,
    exhausted: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn new(reader: &'a mut dyn Read, blame: fn(io::Error) -> Error) -> Self {
        Source {
            reader,
            blame,
            buffer: vec![0; FIRST_SIZE],
            start: Position::START,
            cursor: 0,
            filled: 0,
            exhausted: false,
        }
    }

    /// What has been read and lies after the cursor.
    pub(crate) fn ahead(&self) -> &[u8] {
        &self.buffer[self.cursor..self.filled]
    }

    /// The last few hundred bytes before the cursor.
    pub(crate) fn behind(&self) -> &[u8] {
        &self.buffer[self.cursor.saturating_sub(CONTEXT)..self.cursor]
    }

    pub(crate) fn advance(&mut self, bytes: usize) {
        self.cursor += bytes;
    }

    /// Goes back over some of [`Source::behind`].
    pub(crate) fn retreat(&mut self, bytes: usize) {
        self.cursor -= bytes;
    }

    /// Like [`Source::ahead`], but empty only at the end of the file.
    pub(crate) fn ready(&mut self) -> Result<&[u8], Error> {
        if self.cursor == self.filled {
            self.read_more()?;
        }
        Ok(self.ahead())
    }

    pub(crate) fn peek(&mut self) -> Result<Option<u8>, Error> {
        Ok(self.ready()?.first().copied())
    }

    /// Moves past the bytes that are `skippable`, and returns the first other one.
    pub(crate) fn skip(&mut self, skippable: impl Fn(u8) -> bool) -> Result<Option<u8>, Error> {
        loop {
            let ahead = self.ready()?.iter();
            match ahead.take_while(|&&byte| skippable(byte)).count() {
                0 => return Ok(self.ahead().first().copied()),
                run => self.advance(run),
            }
        }
    }

    /// The token at the cursor, or its first `most` bytes. The cursor stays.
    pub(crate) fn token(&mut self, most: usize) -> Result<&[u8], Error> {
        let mut length = 0;
        loop {
            length += token_length(&self.ahead()[length..]);
            if length >= most || length < self.ahead().len() || !self.read_more()? {
                return Ok(&self.ahead()[..length.min(most)]);
            }
        }
    }

    /// Moves both past the buffered text that they share, up to the end of its last whitespace.
    pub(crate) fn skip_identical_tokens(&mut self, other: &mut Source) {
        let shared = &self.ahead()[..common_prefix(self.ahead(), other.ahead(), false)];
        // Searching forwards is vectorised, which matters inside a giant token.
        if token_length(shared) < shared.len()
            && let Some(last_space) = shared.iter().rposition(|&byte| is_space(byte))
        {
            self.advance(last_space + 1);
            other.advance(last_space + 1);
        }
    }

    /// A copy of the text round the cursor.
    pub(crate) fn window(&mut self) -> Result<Window, Error> {
        while self.ahead().len() <= CONTEXT && self.read_more()? {}
        let (behind, ahead) = (self.behind(), self.ahead());
        Ok(Window {
            text: [behind, &ahead[..ahead.len().min(CONTEXT)]].concat(),
            focus: behind.len(),
            position: self.start.after(&self.buffer[..self.cursor]),
            cut_before: self.cursor > CONTEXT || self.start != Position::START,
            cut_after: ahead.len() > CONTEXT,
        })
    }

    /// Returns false at the end of the file.
    fn read_more(&mut self) -> Result<bool, Error> {
        if self.filled == self.buffer.len() {
            self.make_room();
        }
        while !self.exhausted {
            match self.reader.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.exhausted = true,
                Ok(bytes) => {
                    self.filled += bytes;
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err((self.blame)(error)),
            }
        }
        Ok(false)
    }

    fn make_room(&mut self) {
        let dropped = self.cursor.saturating_sub(CONTEXT);
        self.start = self.start.after(&self.buffer[..dropped]);
        self.buffer.copy_within(dropped..self.filled, 0);
        self.cursor -= dropped;
        self.filled -= dropped;
        let size = self.buffer.len();
        if size < STEADY_SIZE || dropped < size / 4 {
            self.buffer.resize(2 * size, 0);
        }
    }
}
