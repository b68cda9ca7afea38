//! Internal to Cairn: builds `data/`, and verifies problems.

pub mod build;
pub mod disagreement;
pub mod inference;
mod test_set;
pub mod verify;
