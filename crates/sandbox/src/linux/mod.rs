//! The back end for Linux: Landlock, seccomp, and the fastest way to start a process.

mod cpu_affinity;
mod landlock;
mod procfs;
mod seccomp;
mod seccomp_notify;
mod spawn;
pub mod system;
mod trim_memory;

use std::any::Any;
use std::ffi::c_int;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::pid_t;
use rustix::pipe::fcntl_setpipe_size;
use rustix::process;
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use self::cpu_affinity::SharedCore;
use self::landlock::FileRules;
use self::seccomp::Filter;
use self::spawn::Spawner;
use crate::helper::{BackEnd, Program, Reaped};
use crate::wire::{Launch, Slot};
use crate::{Isolation, Protection};

/// Contest systems give a pipe this much room; a user's quota may not.
const PIPE_SIZE: usize = 1 << 20;

pub struct Linux {
    child_ended: OwnedFd,
    filter: Filter,
    rules: Option<FileRules>,
    spawner: Spawner,
}

impl Linux {
    /// Restricts this process, for its children to inherit.
    pub fn new(isolation: Isolation) -> io::Result<Self> {
        let child_ended = watch_children()?;
        process::set_child_subreaper(Some(process::getpid()))?;
        thread::set_name(c"cairn-sandbox")?;
        let (filter, rules) = if isolation == Isolation::Limits {
            (Filter::default(), None)
        } else {
            drop_privileges()?;
            (Filter::install(), FileRules::new(isolation))
        };
        let spawner = Spawner::new(filter.secret);
        trim_memory::drop_clean_pages();
        Ok(Self {
            child_ended,
            filter,
            rules,
            spawner,
        })
    }
}

impl BackEnd for Linux {
    fn protection(&self) -> Protection {
        Protection {
            landlock: self.rules.as_ref().map(FileRules::version),
            seccomp: self.filter.installed,
            supervised: self.filter.listener.is_some(),
            ends_strays: true,
        }
    }

    fn child_ended(&self) -> BorrowedFd<'_> {
        self.child_ended.as_fd()
    }

    fn spawn(&mut self, launch: &Launch, descriptors: &[BorrowedFd]) -> io::Result<pid_t> {
        let slots = launch.slots.iter().zip(descriptors);
        let on_disk: Vec<_> = slots
            .filter(|it| *it.0 == Slot::DiskFile)
            .map(|it| *it.1)
            .collect();
        let ruleset = (self.rules.as_mut().zip(launch.readable.as_ref()))
            .map(|(rules, readable)| rules.ruleset(readable, &on_disk, &launch.folder))
            .transpose()?;
        self.spawner
            .spawn(launch, descriptors, ruleset.as_deref().map(AsFd::as_fd))
    }

    fn kill(&self, target: pid_t) {
        self.spawner.kill(target);
    }

    fn reap(&self, target: pid_t, flags: c_int) -> io::Result<Option<Reaped>> {
        spawn::reap(target, flags)
    }

    fn waiting_calls(&self) -> Option<BorrowedFd<'_>> {
        self.filter.listener.as_ref().map(AsFd::as_fd)
    }

    fn answer_call(&self, programs: &mut [Program]) {
        if let Some(listener) = &self.filter.listener {
            seccomp_notify::answer(listener, programs);
        }
    }

    /// Without seccomp a process can leave its group, but it still falls to the helper in the end.
    fn kill_orphans(&self) {
        while spawn::reap(-1, libc::WNOHANG).is_ok() {
            for child in procfs::children_of(process::getpid().as_raw_pid()) {
                self.kill(child);
                let _ = spawn::reap(child, 0);
            }
        }
    }

    fn share_core(&self, programs: &[Program]) -> Box<dyn Any> {
        Box::new(SharedCore::gather(programs, self.filter.secret))
    }

    fn widen(&self, pipe: &OwnedFd) {
        let _ = fcntl_setpipe_size(pipe, PIPE_SIZE);
    }

    fn written(&self, process: pid_t) -> u64 {
        procfs::bytes_written(process).unwrap_or(0)
    }
}

fn watch_children() -> io::Result<OwnedFd> {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `set` is filled before it is used, and the new descriptor has no other owner.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        match libc::signalfd(-1, set.as_ptr(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor)),
        }
    }
}

/// Root keeps only its way past file modes, since the problem may belong to another user.
fn drop_privileges() -> io::Result<()> {
    thread::set_no_new_privs(true)?;
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable,
    };
    Ok(thread::set_capabilities(None, sets)?)
}
