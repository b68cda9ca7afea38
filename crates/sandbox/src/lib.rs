//! Internal to Cairn: runs one process under limits.
//!
//! A [`Sandbox`] talks to one small, long-lived helper process, which starts the programs and
//! watches them. The helper exists for three reasons: the kernel counts a parent's size in its
//! child's peak memory; a system-call filter that is inherited costs nothing per run; and somebody
//! must end the programs when Cairn itself is killed.

#![allow(unsafe_code)]

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
compile_error!(
    "Cairn runs programs on 64-bit Linux only; elsewhere, use WSL 2 or a Linux container"
);

mod helper;
mod isolation;
mod job;
mod lanes;
mod sandbox;
mod scratch;
mod wire;

pub use cairn_os::Memory;
pub use isolation::{Isolation, Promise, Protection};
pub use job::{Data, End, Interaction, Job, Limits, Outcome, Partner, Wiring};
pub use lanes::{Lane, Lanes};
pub use sandbox::{Error, Sandbox};
pub use scratch::remove_folder;
