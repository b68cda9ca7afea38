//! A reader that puts the end of a buffer everywhere.

use std::io::{self, Read};

/// Hands out at most `step` bytes at a time.
pub struct Trickle<'a> {
    pub text: &'a [u8],
    pub step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.step);
        self.text.read(&mut buffer[..most])
    }
}
