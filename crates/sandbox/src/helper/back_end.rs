//! What the helper needs of the system, to start and to end programs.

use std::any::Any;
use std::ffi::c_int;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::time::Duration;

use libc::pid_t;

use super::{Program, Reaped};
use crate::wire::Launch;
use crate::{Memory, Protection};

/// The methods with a body are for what only Linux can do.
pub trait BackEnd {
    fn protection(&self) -> Protection;

    /// Readable when a child has ended.
    fn child_ended(&self) -> BorrowedFd<'_>;

    /// Starts a program as the leader of a new process group. `descriptors` are in the order of its slots.
    fn spawn(&mut self, launch: &Launch, descriptors: &[BorrowedFd]) -> io::Result<pid_t>;

    /// Kills a process, or with a negative number a group. One that is gone already is no error.
    fn kill(&self, target: pid_t);

    /// `None` if, with `WNOHANG`, no such child has ended yet; an error if there is none.
    fn reap(&self, target: pid_t, flags: c_int) -> io::Result<Option<Reaped>>;

    /// Readable when a program's system call waits for consent.
    fn waiting_calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn answer_call(&self, _programs: &mut [Program]) {}

    /// Ends the processes that have left their program's group.
    fn kill_orphans(&self) {}

    /// Keeps the programs on one core until the result is dropped.
    fn share_core(&self, _programs: &[Program]) -> Box<dyn Any> {
        Box::new(())
    }

    fn widen(&self, _pipe: &OwnedFd) {}

    /// Bytes that a process has written anywhere.
    fn written(&self, _process: pid_t) -> u64 {
        0
    }
}

/// The processes of one program.
#[derive(Clone, Copy)]
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "it has no seccomp"))]
pub struct Group {
    pub leader: pid_t,
    /// Until it forks, its leader tells everything.
    pub may_have_children: bool,
    /// Whether the leader is a fork server, which is not itself measured.
    pub is_served: bool,
    /// The size of its input if it has mapped that: page cache is not its memory.
    pub mapped_input: Memory,
    /// Below this, a rough measure will do.
    pub memory_limit: Memory,
}

/// What a group uses at one moment.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: Memory,
    /// Threads and processes.
    pub tasks: usize,
    /// Whether any is running, waits for a core or a disk, or has ended unnoticed.
    pub is_busy: bool,
}
