//! Draws, derives and shrinks inputs for a [`cairn_spec::Spec`]. Internal: its interface may change in
//! any release.
//!
//! The bytes that [`Generator::draw`], [`Generator::exhaustive`] and [`Generator::edge_cases`] lead to
//! may not: stored problems must regenerate exactly. So nothing here uses floats, hash order or the
//! width of `usize`, and a change to how they draw needs a new [`Version`] beside the old way.

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod bounds;
mod breach;
mod choose;
mod corrupt;
mod derive;
mod engine;
mod exhaustive;
mod explore;
mod generator;
mod lattice;
mod pack;
mod random;
mod recipe;
mod roles;
mod shrink;
mod style;
mod vary;
mod version;

#[cfg(feature = "arbitrary")]
pub use arbitrary::{PROMISES, arbitrary_promise, arbitrary_spec};
pub use bounds::Bound;
pub use breach::Breach;
pub use choose::{Choice, Examined, Examiner, Outcome, Pace, Request};
pub use corrupt::Corruption;
pub use derive::{FullSize, Probe};
pub use explore::Scale;
pub use generator::Generator;
pub use random::Seed;
pub use recipe::Recipe;
pub use version::Version;
