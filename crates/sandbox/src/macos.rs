//! What macOS does in another way than Linux. This is compiled in CI, and has not been run.

use std::ffi::c_int;
use std::time::Duration;

pub use std::env::current_exe as own_executable;

use libc::pid_t;
use rustix::net::{RecvFlags, SendFlags};
pub use tempfile::tempfile as memory_file;

use crate::Memory;
use crate::helper::{Group, Usage};

pub const DESCRIPTORS: &str = "/dev/fd";
/// `OPEN_MAX`, which setrlimit(2) gives as the most that it accepts.
pub const MOST_DESCRIPTORS: u64 = 10240;
/// getrusage(2) gives `ru_maxrss` in bytes.
pub const MAX_RSS_UNIT: u64 = 1;
/// SIGPIPE is ignored in Cairn and blocked in its helper.
pub const SEND_FLAGS: SendFlags = SendFlags::empty();
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
pub const STACK_HOLDER: &str = "macOS";
/// More than a program may have.
const MOST_MEMBERS: usize = 1024;

/// macOS binds no thread to a core, so there are none to choose from.
pub fn cores() -> Vec<usize> {
    Vec::new()
}

pub fn current_core() -> Option<usize> {
    None
}

pub struct SharedCore;

impl SharedCore {
    pub fn join(_core: usize) -> Self {
        Self
    }
}

/// The most that the linker grants on arm64, which compiled solutions ask for.
pub fn stack_ceiling() -> Option<Memory> {
    Some(Memory::from_mib(512))
}

/// Memory is that of the largest process, since forked ones share their pages.
pub fn measure(group: Group) -> Usage {
    let mut members = [0; MOST_MEMBERS];
    let bytes = size_of_val(&members) as c_int;
    // SAFETY: the call writes at most `bytes`. It returns a count of processes, not of bytes.
    let count =
        unsafe { libc::proc_listpgrppids(group.leader, members.as_mut_ptr().cast(), bytes) };
    let mut usage = Usage::default();
    for task in members
        .into_iter()
        .take(count.max(0) as usize)
        .filter_map(task_of)
    {
        usage.cpu += from_mach_time(task.pti_total_user + task.pti_total_system);
        usage.memory = usage.memory.max(Memory::from_bytes(task.pti_resident_size));
        usage.tasks += task.pti_threadnum as usize;
        usage.is_busy |= task.pti_numrunning > 0;
    }
    usage
}

fn task_of(process: pid_t) -> Option<libc::proc_taskinfo> {
    let bytes = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is a valid value of this plain struct, and the call writes at most `bytes`.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(
            process,
            libc::PROC_PIDTASKINFO,
            0,
            (&raw mut task).cast(),
            bytes,
        );
        (written == bytes).then_some(task)
    }
}

/// A tick is a nanosecond on Intel, but not on Apple's processors.
fn from_mach_time(ticks: u64) -> Duration {
    let mut scale = mach2::mach_time::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call fills exactly that struct.
    unsafe { mach2::mach_time::mach_timebase_info(&raw mut scale) };
    Duration::from_nanos(ticks * u64::from(scale.numer) / u64::from(scale.denom))
}
