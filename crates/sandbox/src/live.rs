//! Passes what a program prints to a viewer while it runs, and keeps it for the outcome too.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use crate::{End, Error, Limits, Live, Outcome, Stream};

const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// Enough to empty a pipe. Without seccomp a stray process could go on writing for ever.
const READS_AFTER_THE_END: usize = 64;

/// The program's ends.
pub struct Pipes<'a> {
    pub typed: Option<&'a PipeReader>,
    /// For its standard output, or for the dialogue if it has a partner.
    pub output: PipeWriter,
    pub errors: PipeWriter,
}

/// What came through each pipe, up to one byte more than the output limit.
pub struct Seen {
    output: Vec<u8>,
    errors: Vec<u8>,
    /// Whether `output` is the program's own, and no dialogue.
    has_output: bool,
}

impl Seen {
    pub fn add_to(self, outcome: &mut Outcome, limits: &Limits) {
        outcome.stderr = self.errors;
        if self.has_output {
            if self.output.len() as u64 > limits.output.bytes() {
                outcome.end = End::OutputLimit;
            }
            outcome.stdout = self.output;
        }
    }
}

/// `first` is what the pipe for output carries.
pub fn follow<T>(
    live: Live,
    first: Stream,
    limits: &Limits,
    run: impl FnOnce(&Pipes) -> Result<T, Error>,
) -> Result<(T, Seen), Error> {
    let ((output, output_writer), (errors, errors_writer)) = (io::pipe()?, io::pipe()?);
    let pipes = Pipes {
        typed: live.typed,
        output: output_writer,
        errors: errors_writer,
    };
    let has_ended = &AtomicBool::new(false);
    let most = limits.output.bytes() as usize + 1;
    thread::scope(|scope| {
        // A slow viewer must not keep the program waiting.
        let (sender, receiver) = mpsc::channel::<(Stream, Vec<u8>)>();
        scope.spawn(move || {
            for (stream, bytes) in receiver {
                live.viewer.show(stream, &bytes);
            }
        });
        let sources = [(Stream::Errors, errors), (first, output)];
        let reading = scope.spawn(move || read_all(&sources, most, has_ended, &sender));
        let result = run(&pipes);
        drop(pipes);
        has_ended.store(true, Ordering::SeqCst);
        let [errors, output] = reading.join().map_err(|_| Error::Gone)??;
        let seen = Seen {
            output,
            errors,
            has_output: first == Stream::Output,
        };
        Ok((result?, seen))
    })
}

fn read_all(
    sources: &[(Stream, PipeReader); 2],
    most: usize,
    has_ended: &AtomicBool,
    sender: &Sender<(Stream, Vec<u8>)>,
) -> io::Result<[Vec<u8>; 2]> {
    let (mut kept, mut buffer) = ([Vec::new(), Vec::new()], vec![0; 64 << 10]);
    let mut reads_left = READS_AFTER_THE_END;
    loop {
        let is_over = has_ended.load(Ordering::SeqCst);
        let mut waits = sources
            .each_ref()
            .map(|it| PollFd::new(&it.1, PollFlags::IN));
        retry_on_intr(|| poll(&mut waits, Some(&TICK)))?;
        let mut has_read = false;
        for (((stream, pipe), wait), kept) in sources.iter().zip(&waits).zip(&mut kept) {
            if wait.revents().contains(PollFlags::IN) {
                let length = { pipe }.read(&mut buffer)?;
                has_read |= length > 0;
                let wanted = &buffer[..length.min(most - kept.len())];
                if !wanted.is_empty() {
                    kept.extend(wanted);
                    let _ = sender.send((*stream, wanted.to_vec()));
                }
            }
        }
        reads_left -= usize::from(is_over);
        if is_over && (!has_read || reads_left == 0) {
            return Ok(kept);
        }
    }
}
