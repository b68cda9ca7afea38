//! Keeps processes that wait for each other on one core. All of this only saves time, so it may fail.
//!
//! Only one of them runs at a time anyway. Waking another core for each message can triple the CPU
//! time that an interactive solution is charged, and halve the rate of a fork server.

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::seccomp::Secret;
use crate::helper::{Program, numbers_in};

/// Those that this thread may use.
pub fn cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    Vec::from_iter((0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)))
}

pub fn current_core() -> Option<usize> {
    Some(sched_getcpu())
}

/// Sets this thread free again when dropped.
pub struct SharedCore {
    before: Option<CpuSet>,
}

impl SharedCore {
    /// Moves this thread, and what it starts, to one of [`cores`].
    pub fn join(core: usize) -> Self {
        let (before, mut only) = (sched_getaffinity(None).ok(), CpuSet::new());
        only.set(core);
        Self {
            before: before.filter(|_| sched_setaffinity(None, &only).is_ok()),
        }
    }

    /// Moves the programs to this thread's core.
    pub(super) fn gather(programs: &[Program], secret: Secret) -> Self {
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
