//! Answers the system calls that wait for the helper's consent.

use std::os::fd::{AsRawFd, OwnedFd};

use libc::{c_long, pid_t};

use super::procfs::group_of;
use super::seccomp::SIGNALLING;
use crate::helper::Program;

/// Answers one waiting call. Decisions rest on registers alone, which the caller cannot change
/// while it waits.
pub fn answer(listener: &OwnedFd, programs: &mut [Program]) {
    // SAFETY: all zeros is a valid value of this plain struct, and the kernel demands it.
    let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    let listener = listener.as_raw_fd();
    // SAFETY: this request fills exactly that struct.
    if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
        return; // The caller has been interrupted or killed meanwhile.
    }
    let group = group_of(call.pid as pid_t);
    let caller = programs
        .iter_mut()
        .find(|program| Some(program.leader) == group);
    let decision = caller.map_or(Err(libc::EPERM), |program| decide(program, &call.data));
    let (error, flags) = match decision {
        Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Err(errno) => (-errno, 0),
    };
    let mut response = libc::seccomp_notif_resp {
        id: call.id,
        val: 0,
        error,
        flags,
    };
    // SAFETY: this request reads exactly that struct. It fails only if the caller is gone.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}

fn decide(program: &mut Program, call: &libc::seccomp_data) -> Result<(), i32> {
    let first = call.args[0];
    match c_long::from(call.nr) {
        libc::SYS_mmap => {
            program.note_mapped_input();
            Ok(())
        }
        number if SIGNALLING.contains(&number) => {
            let group = match first as pid_t {
                0 => program.leader,
                group @ ..0 => group.wrapping_neg(),
                process => group_of(process).ok_or(libc::ESRCH)?,
            };
            (group == program.leader).then_some(()).ok_or(libc::EPERM)
        }
        number => {
            let thread = number == libc::SYS_clone && first & libc::CLONE_THREAD as u64 != 0;
            program.admit_task(thread).then_some(()).ok_or(libc::EAGAIN)
        }
    }
}
