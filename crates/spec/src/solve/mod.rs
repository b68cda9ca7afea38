//! Finds the range of every variable, or the constraints that cannot hold together.
//!
//! Ranges are narrowed by *shaving*: an end of a range is cut off wherever interval arithmetic shows
//! that some rule fails throughout the cut. That needs no inverse of any operator, and never removes
//! a value that a valid input has.

mod conflict;
mod declared;
mod implied;
mod interval;
mod ranges;
mod safety;

pub(crate) use conflict::explain;
pub(crate) use declared::{declared_range, is_at_most};
pub use implied::Implied;
pub(crate) use implied::implied;
pub use interval::{Interval, shave, span_of, truth_of};
pub use ranges::Ranges;
pub(crate) use safety::{check_arithmetic, check_limits, settle_bounds};
