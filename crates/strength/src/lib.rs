//! Internal to Cairn: how strong the tests are, and inputs that make them stronger.
//!
//! Everything starts from a [`Harness`]. [`Harness::stress`] searches for an input on which one
//! solution fails. [`Harness::audit`] measures the tests against bounds, kinds of answer, wrong
//! solutions and mutants of the accepted ones; it calls something a gap only with a valid input that
//! shows it. [`Harness::harden`] searches longer, and picks a few inputs that close the gaps. Each
//! is a feedback for the one loop in `search`.

mod audit;
mod gaps;
mod guess;
mod harden;
mod harness;
mod mutants;
mod recipe;
mod search;
mod slowest;
mod stress;
mod supply;

pub use audit::{Audit, AuditOptions};
pub use gaps::{
    BoundReached, Branches, Column, MissingAnswer, Spread, UnreachedBranch, WrongSolution,
};
pub use guess::{Guess, own_generators};
pub use harden::{Addition, Hardening};
pub use harness::Harness;
pub use mutants::source::{Edit, Mistake};
pub use mutants::{Missed, MutantCounts, Mutated};
pub use recipe::MAX_TEXT;
pub use search::{Counterexample, SizeTally, Tally};
pub use stress::{Found, Stress, StressOptions};
pub use supply::{Supply, Trust};
