//! Internal to Cairn: builds `data/`, and verifies problems.

pub mod build;
pub mod verify;
