//! Internal to Cairn: how strong the tests are, and inputs that make them stronger.
//!
//! Everything starts from a [`Lab`]. [`Lab::stress`] searches for an input on which one solution
//! fails. [`Lab::audit`] measures the tests against bounds, kinds of answer, wrong solutions and
//! mutants of the accepted ones; it calls something a gap only with a valid input that shows it.
//! [`Lab::harden`] searches longer, and picks a few inputs that close the gaps.

mod allowance;
mod audit;
mod counterexample;
mod cover;
mod coverage;
mod harden;
mod lab;
mod mutate;
mod mutation;
mod plan;
mod slowest;
mod stream;
mod stress;
mod variety;
mod wrong;

pub use audit::{Audit, AuditOptions};
pub use counterexample::Counterexample;
pub use coverage::{BoundReached, Column, MissingAnswer, Spread};
pub use harden::{Addition, Hardening};
pub use lab::Lab;
pub use mutate::{Edit, Mistake};
pub use mutation::{Missed, MutantCounts, Mutated};
pub use stress::{Found, Stress, StressOptions};
pub use wrong::WrongSolution;

/// A worker that panics ends the whole search, so a poisoned lock hides nothing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}
