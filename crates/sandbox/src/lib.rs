//! Internal to Cairn: runs one process under limits.
//!
//! A back end, such as `linux`, provides [`Sandbox`] with its `start`, `protection`, `run` and
//! `interact`. All else here is shared by the back ends.

#![allow(unsafe_code)]

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
compile_error!(
    "Cairn runs programs on 64-bit Linux only; elsewhere, use WSL 2 or a Linux container"
);

mod allocator;
mod error;
mod isolation;
mod job;
mod lanes;
#[cfg(target_os = "linux")]
mod linux;
mod scratch;

pub use allocator::ReportingAllocator;
pub use cairn_os::Memory;
pub use error::{DENIED_MOUNT, Error};
pub use isolation::{Isolation, Promise, Protection};
pub use job::{
    Data, End, Interaction, Job, Limits, Live, Outcome, Partner, Stream, Viewer, Wiring,
};
pub use lanes::{Lane, Lanes};
#[cfg(target_os = "linux")]
pub use linux::Sandbox;
pub use scratch::remove_folder;
