//! Internal to Cairn: runs one process under limits.
//!
//! A [`Sandbox`] hands jobs to a helper process, which starts and watches them through a back end:
//! `linux`, or `posix`, which makes no call that only Linux has.

#![allow(unsafe_code)]

#[cfg(not(all(
    any(target_os = "linux", target_os = "macos"),
    target_pointer_width = "64"
)))]
compile_error!("Cairn runs programs on 64-bit Linux and macOS only; on Windows, use WSL 2");

mod allocator;
mod error;
mod fork_servers;
mod helper;
mod isolation;
mod job;
mod lanes;
#[cfg(target_os = "linux")]
mod linux;
mod live;
#[cfg(target_os = "macos")]
mod macos;
mod posix;
mod prepared;
mod sandbox;
mod scratch;
mod wire;

pub use allocator::ReportingAllocator;
pub use cairn_os::Memory;
pub use error::{DENIED_MOUNT, Error};
pub use isolation::{Isolation, Promise, Protection};
pub use job::{
    Data, End, Interaction, Job, Limits, Live, Outcome, Partner, Stream, Viewer, Wiring,
};
pub use lanes::{Lane, Lanes};
pub use sandbox::Sandbox;
pub use scratch::remove_folder;

#[cfg(target_os = "linux")]
use linux::system;
#[cfg(target_os = "macos")]
use macos as system;
