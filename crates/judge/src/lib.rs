//! Internal to Cairn: builds the tests, judges solutions, verifies problems.
//!
//! Nothing here prints. Work reports to a [`Progress`] and returns values for the caller to draw.

mod progress;

pub use progress::{Progress, Silent};
