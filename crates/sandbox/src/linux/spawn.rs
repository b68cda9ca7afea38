//! Starting, killing and reaping processes.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;

use libc::pid_t;
use rustix::process::{self, Resource, Rlimit, Signal};

use super::seccomp::Secret;
use crate::helper::{Ceilings, Reaped, wait};
use crate::wire::Launch;

const STACK_WORDS: usize = 4096;

pub struct Spawner {
    secret: Secret,
    ceilings: Ceilings,
    stack: Box<[MaybeUninit<u128>]>,
}

/// All that a child needs, made beforehand: it shares the helper's memory and must not allocate.
struct ExecArgs<'a> {
    launch: &'a Launch,
    command: Vec<*const c_char>,
    env: Vec<*const c_char>,
    descriptors: &'a [BorrowedFd<'a>],
    ruleset: Option<BorrowedFd<'a>>,
    limits: [(Resource, Rlimit); 3],
    secret: Secret,
    failure: Option<io::Error>,
}

impl Spawner {
    pub fn new(secret: Secret) -> Self {
        Self {
            secret,
            ceilings: Ceilings::read(),
            stack: Box::new_uninit_slice(STACK_WORDS),
        }
    }

    /// Starts a program as the leader of a new process group.
    pub fn spawn(
        &mut self,
        launch: &Launch,
        descriptors: &[BorrowedFd],
        ruleset: Option<BorrowedFd>,
    ) -> io::Result<pid_t> {
        let mut args = ExecArgs {
            launch,
            command: pointers(&launch.command),
            env: pointers(&launch.env),
            descriptors,
            ruleset,
            limits: self.ceilings.resource_limits(&launch.limits),
            secret: self.secret,
            failure: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let stack = self.stack.as_mut_ptr_range().end.cast();
        // Architectures order the last two arguments differently, so both hold the secret.
        let (address, Secret(secret)) = ((&raw mut args).cast(), self.secret);
        // SAFETY: the helper has one thread and no signal handlers, and is suspended until the
        // child has left this memory; the child runs on a stack of its own.
        let child = unsafe { libc::clone(start, stack, flags, address, 0usize, secret, secret) };
        check(child)?;
        match args.failure {
            None => Ok(child),
            Some(failure) => reap(child, 0).and(Err(failure)),
        }
    }

    /// Kills a process, or with a negative number a group. One that is gone already is no error.
    pub fn kill(&self, target: pid_t) {
        // SAFETY: the call reads no memory.
        unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, 0, self.secret.0) };
    }
}

extern "C" fn start(args: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its args, and does not run again until this process is done with it.
    let args = unsafe { &mut *args.cast::<ExecArgs>() };
    args.failure = args.execute().err();
    127
}

impl ExecArgs<'_> {
    /// Returns only on failure.
    fn execute(&self) -> io::Result<()> {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        process::chdir(&self.launch.folder)?;
        for (resource, limit) in self.limits {
            process::setrlimit(resource, limit)?;
        }
        let mut no_signals = MaybeUninit::uninit();
        // SAFETY: the signal set is filled before use, and both lists end in a null pointer.
        unsafe {
            check(libc::syscall(libc::SYS_setpgid, 0, 0, 0, self.secret.0))?;
            for (number, descriptor) in (0..).zip(self.descriptors) {
                check(libc::dup2(descriptor.as_raw_fd(), number))?;
            }
            if let Some(ruleset) = self.ruleset {
                check(libc::syscall(
                    libc::SYS_landlock_restrict_self,
                    ruleset.as_raw_fd(),
                    0,
                ))?;
            }
            libc::sigemptyset(no_signals.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, no_signals.as_ptr(), ptr::null_mut());
            check(libc::execve(
                self.command[0],
                self.command.as_ptr(),
                self.env.as_ptr(),
            ))
        }
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings
        .iter()
        .map(|it| it.as_ptr())
        .chain([ptr::null()])
        .collect()
}

fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

pub fn reap(target: pid_t, flags: c_int) -> io::Result<Option<Reaped>> {
    wait(target, flags | libc::__WALL)
}
