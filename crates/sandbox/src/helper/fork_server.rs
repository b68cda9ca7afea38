//! The helper's end of a fork server's socket. The toolchain's runtime is the other end.

use std::ffi::CStr;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::child::{Reaped, end_of};
use crate::Memory;

pub struct ForkServer {
    pub socket: UnixStream,
    pub is_alive: bool,
    /// Processes started since the last request, of which the child is one.
    pub forks: usize,
    /// Whether the socket can bring no reply any more.
    pub is_broken: bool,
}

impl ForkServer {
    /// Also returns the server's end.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        Ok((
            Self {
                socket,
                is_alive: true,
                forks: 0,
                is_broken: false,
            },
            theirs.into(),
        ))
    }

    pub fn request(&mut self, variable: &CStr) {
        self.forks = 0;
        self.is_broken = self.socket.write_all(variable.to_bytes_with_nul()).is_err();
    }

    /// The child's wait status, CPU microseconds and peak KiB.
    pub fn reply(&mut self) -> Option<Reaped> {
        let mut numbers = [[0; 8]; 3];
        self.is_broken = self.socket.read_exact(numbers.as_flattened_mut()).is_err();
        let [status, micros, kib] = numbers.map(u64::from_ne_bytes);
        (!self.is_broken).then(|| Reaped {
            end: end_of(status as i32),
            cpu: Duration::from_micros(micros.min(1 << 40)),
            memory: Memory::from_kib(kib),
        })
    }
}
