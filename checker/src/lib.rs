//! Compares a contestant's output with the jury's answer.
//!
//! Both are streamed, so memory stays at a few MiB whatever their size.
//!
//! ```
//! use cairn_checker::Comparison;
//!
//! let mut comparison = Comparison::default();
//! comparison.absolute_tolerance = Some(1e-6);
//! let answer = "area 0.5\n".as_bytes();
//!
//! assert!(comparison.compare("area\n0.5000001".as_bytes(), answer)?.is_accepted());
//!
//! let outcome = comparison.compare("Area 0.5\n".as_bytes(), answer)?;
//! assert_eq!(
//!     outcome.mismatch.unwrap().to_string(),
//!     r#"line 1, column 1: expected "area", got "Area"; only case differs"#
//! );
//! # Ok::<(), cairn_checker::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod comparison;
mod diff;
mod number;
mod ordered;
mod outcome;
mod scan;
mod source;
mod unordered;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod text;

pub use comparison::{Comparison, Mode};
pub use number::Deviation;
pub use outcome::{Error, Mismatch, Outcome};
pub use source::Position;
