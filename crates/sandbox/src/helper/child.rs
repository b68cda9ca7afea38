//! The resource limits of a child process, and what it has used when it ends.

use std::ffi::c_int;
use std::io;
use std::time::Duration;

use libc::pid_t;
use rustix::process::{Resource, Rlimit, getrlimit};

use crate::{End, Limits, Memory, system};

const LIMITED: [Resource; 3] = [Resource::Stack, Resource::Fsize, Resource::Cpu];

/// The hard limits of this process, which cannot be raised.
#[derive(Clone, Copy)]
pub struct Ceilings([u64; 3]);

impl Ceilings {
    pub fn read() -> Self {
        Self(LIMITED.map(|it| getrlimit(it).maximum.unwrap_or(u64::MAX)))
    }

    pub fn resource_limits(self, limits: &Limits) -> [(Resource, Rlimit); 3] {
        let wanted = [
            limits.stack.bytes(),
            // One byte more tells a flood from an output that fits exactly.
            limits.output.bytes().saturating_add(1),
            // Matters only if the helper is killed.
            limits.cpu.as_secs().saturating_add(3),
        ];
        std::array::from_fn(|at| {
            let (resource, ceiling) = (LIMITED[at], self.0[at]);
            let current = wanted[at].min(ceiling);
            // Solutions often raise their own stack limit, and crash if refused.
            let maximum = if resource == Resource::Stack {
                ceiling
            } else {
                current
            };
            (
                resource,
                Rlimit {
                    current: Some(current),
                    maximum: Some(maximum),
                },
            )
        })
    }
}

/// An ended process, with what it and the children that it waited for have used.
pub struct Reaped {
    pub end: End,
    pub cpu: Duration,
    pub memory: Memory,
}

/// `wait4`: `None` if, with `WNOHANG`, no such child has ended yet; an error if there is none.
pub fn wait(target: pid_t, flags: c_int) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers lead to locals.
    let (child, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(target, &raw mut status, flags, &raw mut usage),
            usage,
        )
    };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    Ok((child > 0).then(|| Reaped {
        end: end_of(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: Memory::from_bytes(usage.ru_maxrss as u64 * system::MAX_RSS_UNIT),
    }))
}

pub fn end_of(wait_status: c_int) -> End {
    match libc::WTERMSIG(wait_status) {
        0 => End::Exited(libc::WEXITSTATUS(wait_status)),
        libc::SIGXFSZ => End::OutputLimit,
        signal => End::Signalled(signal),
    }
}
