//! The two ends of a stream of any length, and of a conversation.

use std::fs::File;
use std::io::Write;

const KEPT: usize = 8 << 10;

#[derive(Default)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: Vec<u8>,
    cut: bool,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
            self.cut = true;
        }
    }

    /// The whole lines of the start, and a mark for the rest.
    pub fn into_head(mut self) -> Vec<u8> {
        let end = self.head.iter().rposition(|it| *it == b'\n');
        self.head.truncate(end.unwrap_or(KEPT));
        self.head.extend(b"\n...\n");
        self.head
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.head.extend(b"\n...\n");
        }
        self.head.append(&mut self.tail);
        self.head
    }
}

#[derive(Default)]
pub struct Transcript {
    pub text: Excerpt,
    /// Gets all of it, for somebody who follows the conversation.
    pub copy: Option<File>,
    /// The mark of a line that has not ended yet.
    speaking: Option<u8>,
}

impl Transcript {
    pub fn record(&mut self, mark: u8, said: &[u8]) {
        for line in said.split_inclusive(|byte| *byte == b'\n') {
            match self.speaking {
                Some(speaker) if speaker == mark => {}
                Some(_) => self.push(&[b'\n', mark]),
                None => self.push(&[mark]),
            }
            self.push(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(mark);
        }
    }

    fn push(&mut self, bytes: &[u8]) {
        self.text.push(bytes);
        self.copy.take_if(|copy| copy.write_all(bytes).is_err());
    }
}
