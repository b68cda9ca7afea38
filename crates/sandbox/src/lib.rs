//! Internal to Cairn: runs one process under limits.

mod isolation;
mod memory;

pub use isolation::{Isolation, Protection};
pub use memory::Memory;
