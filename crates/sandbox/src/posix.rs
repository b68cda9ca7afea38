//! The back end that makes no call which only Linux has: process groups, resource limits and `wait4`.

use std::ffi::{OsStr, c_int};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::pid_t;
use rustix::process::{Pid, WaitId, WaitIdOptions, setrlimit, waitid};

use crate::Protection;
use crate::helper::{BackEnd, Ceilings, Reaped, path_of, pipe, wait};
use crate::wire::Launch;

pub struct Posix {
    child_ended: OwnedFd,
    ceilings: Ceilings,
}

impl Posix {
    pub fn new() -> io::Result<Self> {
        let (child_ended, writer) = pipe()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        let mut set = MaybeUninit::uninit();
        // SAFETY: `set` is filled before it is used.
        unsafe {
            libc::sigemptyset(set.as_mut_ptr());
            libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
            libc::sigprocmask(libc::SIG_UNBLOCK, set.as_ptr(), std::ptr::null_mut());
        }
        Ok(Self {
            child_ended,
            ceilings: Ceilings::read(),
        })
    }
}

impl BackEnd for Posix {
    fn protection(&self) -> Protection {
        Protection::default()
    }

    fn child_ended(&self) -> BorrowedFd<'_> {
        self.child_ended.as_fd()
    }

    fn spawn(&mut self, launch: &Launch, descriptors: &[BorrowedFd]) -> io::Result<pid_t> {
        let mut words = launch.command.iter().map(|it| path_of(it));
        let mut command = Command::new(words.next().ok_or(io::ErrorKind::NotFound)?);
        let variables = launch.env.iter().filter_map(|entry| {
            let mut parts = entry
                .to_bytes()
                .splitn(2, |it| *it == b'=')
                .map(OsStr::from_bytes);
            parts.next().zip(parts.next())
        });
        command.args(words).env_clear().envs(variables);
        command
            .current_dir(path_of(&launch.folder))
            .process_group(0);
        let limits = self.ceilings.resource_limits(&launch.limits);
        let descriptors: Vec<_> = descriptors.iter().map(AsRawFd::as_raw_fd).collect();
        let prepare = move || {
            for (resource, limit) in limits {
                setrlimit(resource, limit)?;
            }
            let mut no_signals = MaybeUninit::uninit();
            // SAFETY: the descriptors are open until `spawn` returns, and the set is filled before use.
            unsafe {
                for (number, descriptor) in (0..).zip(&descriptors) {
                    if libc::dup2(*descriptor, number) < 0 {
                        return Err(io::Error::last_os_error());
                    }
                }
                libc::sigemptyset(no_signals.as_mut_ptr());
                libc::sigprocmask(libc::SIG_SETMASK, no_signals.as_ptr(), std::ptr::null_mut());
            }
            Ok(())
        };
        // SAFETY: `prepare` makes only system calls, and does not allocate.
        let child = unsafe { command.pre_exec(prepare) }.spawn()?;
        Ok(child.id() as pid_t)
    }

    fn kill(&self, target: pid_t) {
        // SAFETY: the call reads no memory.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }

    /// What a leader leaves behind does not fall to the helper here. So its group is killed first,
    /// while the leader still reserves the group's number.
    fn reap(&self, target: pid_t, flags: c_int) -> io::Result<Option<Reaped>> {
        if let Some(leader) = Pid::from_raw(target.max(0)) {
            let mut options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            options.set(WaitIdOptions::NOHANG, flags & libc::WNOHANG != 0);
            if waitid(WaitId::Pid(leader), options)?.is_none() {
                return Ok(None);
            }
            self.kill(-target);
        }
        wait(target, flags)
    }
}
