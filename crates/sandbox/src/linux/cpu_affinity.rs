//! Moves a conversation of many messages onto one core.
//!
//! Only one side runs at a time anyway, and waking another core for each message can triple the
//! CPU time that a solution is charged.

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::seccomp::Secret;
use crate::helper::{Program, numbers_in};

/// Sets the helper free again when dropped. All of this only saves time, so it may fail.
pub struct SharedCore {
    before: Option<CpuSet>,
}

impl SharedCore {
    pub fn new(programs: &[Program], secret: Secret) -> Self {
        let before = sched_getaffinity(None).ok();
        let (core, mut here) = (sched_getcpu(), CpuSet::new());
        if before.is_some() && core < CpuSet::MAX_CPU {
            here.set(core);
            let running = programs.iter().filter(|it| it.is_running());
            let threads = running.flat_map(|it| numbers_in(&format!("/proc/{}/task", it.leader)));
            for thread in threads.chain([0]) {
                // SAFETY: a `CpuSet` is the kernel's mask, and the call only reads it.
                unsafe {
                    libc::syscall(
                        libc::SYS_sched_setaffinity,
                        thread,
                        size_of::<CpuSet>(),
                        &raw const here,
                        secret.0,
                    )
                };
            }
        }
        Self { before }
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        if let Some(before) = &self.before {
            let _ = sched_setaffinity(None, before);
        }
    }
}
