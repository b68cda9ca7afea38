//! Carries a conversation between a solution and its partner, and keeps its transcript.
//!
//! With the helper in between, neither side ever gets SIGPIPE, and neither sees the end of its
//! input before the helper has seen the other one end.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, read, write};
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

use super::excerpt::Excerpt;

const PIPE_SIZE: usize = 1 << 20;

/// A program's ends of the conversation: the one to read, and the one to write.
pub type Ends = (OwnedFd, OwnedFd);

pub struct Relay {
    pub from_solution: Channel,
    pub from_partner: Channel,
    /// How often anything has moved.
    pub messages: u64,
    transcript: Transcript,
}

impl Relay {
    /// Also returns the ends of the solution and of the partner.
    pub fn new() -> io::Result<(Self, [Ends; 2])> {
        let (from_solution, (partner_reads, solution_writes)) = Channel::new(b'>')?;
        let (from_partner, (solution_reads, partner_writes)) = Channel::new(b'<')?;
        let relay = Self {
            from_solution,
            from_partner,
            messages: 0,
            transcript: Transcript::default(),
        };
        Ok((
            relay,
            [
                (solution_reads, solution_writes),
                (partner_reads, partner_writes),
            ],
        ))
    }

    pub fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        [&self.from_solution, &self.from_partner]
            .into_iter()
            .filter_map(Channel::interest)
    }

    /// Whether anything moved.
    pub fn carry(&mut self, buffer: &mut [u8]) -> bool {
        let moved = self.from_solution.carry(buffer, &mut self.transcript)
            | self.from_partner.carry(buffer, &mut self.transcript);
        self.messages += u64::from(moved);
        moved
    }

    pub fn into_transcript(self) -> Vec<u8> {
        self.transcript.text.into_bytes()
    }
}

/// One direction.
pub struct Channel {
    mark: u8,
    source: Option<OwnedFd>,
    /// `None` once nobody listens; what is said after that is dropped.
    sink: Option<OwnedFd>,
    pending: Vec<u8>,
    /// Whether the listener may now be told that no more will come.
    pub released: bool,
    /// Bytes said so far.
    pub carried: u64,
}

impl Channel {
    fn new(mark: u8) -> io::Result<(Self, Ends)> {
        let (source, speaker) = pipe_with(PipeFlags::CLOEXEC)?;
        let (listener, sink) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&source, OFlags::NONBLOCK)?;
        fcntl_setfl(&sink, OFlags::NONBLOCK)?;
        // Contest systems give this much room; a user's quota may not.
        let _ = fcntl_setpipe_size(&sink, PIPE_SIZE);
        let (source, sink) = (Some(source), Some(sink));
        let channel = Self {
            mark,
            source,
            sink,
            pending: Vec::new(),
            released: false,
            carried: 0,
        };
        Ok((channel, (listener, speaker)))
    }

    fn interest(&self) -> Option<PollFd<'_>> {
        if self.pending.is_empty() {
            Some(PollFd::new(self.source.as_ref()?, PollFlags::IN))
        } else {
            Some(PollFd::new(self.sink.as_ref()?, PollFlags::OUT))
        }
    }

    fn carry(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let moved = self.take_in(buffer, transcript) | self.pass_on();
        if self.released && self.source.is_none() && self.pending.is_empty() {
            self.sink = None;
        }
        moved
    }

    fn take_in(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let Some(source) = self.source.as_ref().filter(|_| self.pending.is_empty()) else {
            return false;
        };
        match read(source, &mut *buffer) {
            Err(Errno::AGAIN) if !self.released => false,
            Ok(0) | Err(_) => {
                self.source = None;
                false
            }
            Ok(length) => {
                transcript.record(self.mark, &buffer[..length]);
                self.pending.extend(&buffer[..length]);
                self.carried += length as u64;
                true
            }
        }
    }

    fn pass_on(&mut self) -> bool {
        if self.pending.is_empty() {
            return false;
        }
        match self.sink.as_ref().map(|sink| write(sink, &self.pending)) {
            Some(Err(Errno::AGAIN)) => return false,
            Some(Ok(length)) => drop(self.pending.drain(..length)),
            Some(Err(_)) | None => {
                self.sink = None;
                self.pending.clear();
            }
        }
        true
    }
}

#[derive(Default)]
struct Transcript {
    text: Excerpt,
    /// The mark of a line that has not ended yet.
    speaking: Option<u8>,
}

impl Transcript {
    fn record(&mut self, mark: u8, said: &[u8]) {
        for line in said.split_inclusive(|byte| *byte == b'\n') {
            match self.speaking {
                Some(speaker) if speaker == mark => {}
                Some(_) => self.text.push(&[b'\n', mark]),
                None => self.text.push(&[mark]),
            }
            self.text.push(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(mark);
        }
    }
}
