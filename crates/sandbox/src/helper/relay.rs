//! Carries a conversation between a solution and its partner, and keeps its transcript.
//!
//! With the helper in between, neither side ever gets SIGPIPE, and the partner does not see the end of
//! its input before the helper has seen the solution end. Direct pipes keep both of these, as the
//! helper holds their ends too, but have no transcript.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, read, write};

use super::excerpt::Transcript;
use super::{BackEnd, pipe};

/// A program's ends of the conversation: the one to read, and the one to write.
pub type Ends = (OwnedFd, OwnedFd);

pub struct Relay {
    pub from_solution: Channel,
    pub from_partner: Channel,
    /// How often anything has moved.
    pub messages: u64,
    pub transcript: Transcript,
}

impl Relay {
    /// Also returns the ends of the solution and of the partner.
    pub fn new(is_direct: bool, back_end: &dyn BackEnd) -> io::Result<(Self, [Ends; 2])> {
        let channel = if is_direct {
            Channel::direct
        } else {
            Channel::relayed
        };
        let (from_solution, (partner_reads, solution_writes)) = channel(b'>', pipe()?)?;
        let (mut from_partner, (solution_reads, partner_writes)) = channel(b'<', pipe()?)?;
        back_end.widen(&partner_reads);
        back_end.widen(&solution_reads);
        if is_direct {
            // The solution must see at once that its partner has closed the pipe.
            from_partner.sink = None;
        }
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
            .flat_map(Channel::interests)
    }

    /// Whether anything moved.
    pub fn carry(&mut self, buffer: &mut [u8]) -> bool {
        let moved = self.from_solution.carry(buffer, &mut self.transcript)
            | self.from_partner.carry(buffer, &mut self.transcript);
        self.messages += u64::from(moved);
        moved
    }

    pub fn into_transcript(self, is_given_up: bool) -> Vec<u8> {
        let text = self.transcript.text;
        if is_given_up {
            text.into_head()
        } else {
            text.into_bytes()
        }
    }
}

/// One direction.
#[derive(Default)]
pub struct Channel {
    mark: u8,
    source: Option<OwnedFd>,
    /// `None` once nobody listens; what is said after that is dropped.
    sink: Option<OwnedFd>,
    pending: Vec<u8>,
    /// What a solution has said beyond that. It is never kept waiting, so that it meets its own
    /// limits however slowly its partner reads; and the helper's memory must stay small.
    backlog: Option<Backlog>,
    /// Whether source and sink are the ends of the programs' own pipe.
    is_direct: bool,
    /// Whether the listener has ended.
    pub is_unheard: bool,
    /// Whether the listener may now be told that no more will come.
    pub released: bool,
    /// Bytes said so far.
    pub carried: u64,
}

struct Backlog {
    file: File,
    unread: std::ops::Range<u64>,
}

impl Channel {
    fn relayed(mark: u8, (listener, sink): Ends) -> io::Result<(Self, Ends)> {
        let (source, speaker) = pipe()?;
        fcntl_setfl(&source, OFlags::NONBLOCK)?;
        fcntl_setfl(&sink, OFlags::NONBLOCK)?;
        let (source, sink) = (Some(source), Some(sink));
        Ok((
            Self {
                mark,
                source,
                sink,
                ..Self::default()
            },
            (listener, speaker),
        ))
    }

    fn direct(mark: u8, (listener, speaker): Ends) -> io::Result<(Self, Ends)> {
        // Opened anew, since a copy would share its flags with the listener.
        let source = File::open(format!("/proc/self/fd/{}", listener.as_raw_fd()))?;
        fcntl_setfl(&source, OFlags::NONBLOCK)?;
        let (source, sink) = (Some(source.into()), Some(speaker.try_clone()?));
        Ok((
            Self {
                mark,
                source,
                sink,
                is_direct: true,
                ..Self::default()
            },
            (listener, speaker),
        ))
    }

    /// A direct pipe is read only to keep its speaker from waiting for a listener that has ended.
    fn source_to_read(&self) -> Option<&OwnedFd> {
        let has_room = self.pending.is_empty() || self.mark == b'>';
        let is_wanted = if self.is_direct {
            self.is_unheard
        } else {
            has_room
        };
        if is_wanted {
            self.source.as_ref()
        } else {
            None
        }
    }

    fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        let source = self
            .source_to_read()
            .map(|it| PollFd::new(it, PollFlags::IN));
        let sink = self.sink.iter().take(self.pending.len());
        source
            .into_iter()
            .chain(sink.map(|it| PollFd::new(it, PollFlags::OUT)))
    }

    fn carry(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let moved = self.take_in(buffer, transcript) | self.pass_on(buffer);
        let is_over = self.source.is_none() && self.pending.is_empty();
        if (self.released && self.is_direct) || (is_over && (self.released || self.mark == b'<')) {
            self.sink = None;
        }
        moved
    }

    fn take_in(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let Some(source) = self.source_to_read() else {
            return false;
        };
        let said = match read(source, &mut *buffer) {
            Err(Errno::AGAIN) if !self.released => return false,
            Ok(0) | Err(_) => {
                self.source = None;
                return false;
            }
            Ok(length) => &buffer[..length],
        };
        self.carried += said.len() as u64;
        if !self.is_direct {
            transcript.record(self.mark, said);
            if self.pending.is_empty() || self.add_to_backlog(said).is_err() {
                self.pending.extend(said);
            }
        }
        true
    }

    fn add_to_backlog(&mut self, said: &[u8]) -> io::Result<()> {
        let backlog = match &mut self.backlog {
            Some(backlog) => backlog,
            none => none.insert(Backlog {
                file: tempfile::tempfile()?,
                unread: 0..0,
            }),
        };
        backlog.file.write_all_at(said, backlog.unread.end)?;
        backlog.unread.end += said.len() as u64;
        Ok(())
    }

    fn pass_on(&mut self, buffer: &mut [u8]) -> bool {
        if self.pending.is_empty() {
            return false;
        }
        match self.sink.as_ref().map(|sink| write(sink, &self.pending)) {
            Some(Err(Errno::AGAIN)) => return false,
            Some(Ok(length)) => drop(self.pending.drain(..length)),
            Some(Err(_)) | None => {
                (self.sink, self.backlog) = (None, None);
                self.pending.clear();
            }
        }
        if let Some(Backlog { file, unread }) = &mut self.backlog
            && self.pending.is_empty()
        {
            let length = file.read_at(buffer, unread.start).unwrap_or(0);
            unread.start += length as u64;
            self.pending.extend(&buffer[..length]);
        }
        true
    }
}
