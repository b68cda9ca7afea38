//! What Linux does in one way and macOS in another, whatever the back end.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::{RecvFlags, SendFlags};
use rustix::process::{Resource, getrlimit};

pub use super::cpu_affinity::{SharedCore, cores, current_core};
pub use super::procfs::measure;
use crate::Memory;

pub const DESCRIPTORS: &str = "/proc/self/fd";
pub const MOST_DESCRIPTORS: u64 = 1 << 16;
pub const MAX_RSS_UNIT: u64 = 1024;
pub const SEND_FLAGS: SendFlags = SendFlags::NOSIGNAL;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
pub const STACK_HOLDER: &str = "`ulimit -Hs`";

pub fn stack_ceiling() -> Option<Memory> {
    getrlimit(Resource::Stack).maximum.map(Memory::from_bytes)
}

/// This name holds even if the file has been replaced.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"cairn", MemfdFlags::CLOEXEC)?.into())
}
