//! Inputs as text: reading, writing, and finding a value's place.

mod array;
mod fault;
mod locate;
mod numbers;
mod read;
mod skim;
mod write;

pub(crate) use locate::{Wanted, locate};
pub(crate) use read::{read, skim};
pub(crate) use skim::can_skim;
pub(crate) use write::write;
