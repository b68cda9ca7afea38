//! Cairn's input language. Internal: its interface may change in any release.
//!
//! A [`Spec`] is made in three steps:
//!
//! 1. [`syntax`] parses each constraint as it was written.
//! 2. Lowering turns it into [`Rule`]s over integers alone. A real is a scaled integer, a word is its
//!    place in a list, and a string is a length and a series of character codes.
//! 3. [`solve`] finds the range of every variable, or the constraints that conflict.
//!
//! An [`Input`] holds one column per variable. Arrays, strings and `repeat` blocks are all
//! [`Series`]; two with the same parent and the same length are one series, so their values line up.

pub mod arithmetic;
mod check;
mod condition;
mod constants;
mod doubts;
mod error;
mod expr;
mod graph;
mod input;
mod layout;
mod lower;
mod model;
mod number;
pub mod numeral;
mod pair_index;
mod pairs;
mod pattern;
mod place;
pub mod plane;
pub mod regions;
mod rule;
pub mod solve;
mod spec;
mod state;
mod stretches;
pub mod syntax;
mod text;
mod words;

pub use condition::{Relation, Test};
pub use constants::Constants;
pub use doubts::Doubt;
pub use error::{Fragment, InputError, Label, Span, SpecError};
pub use expr::{Expr, Key, Op, Total, TotalKind};
pub use graph::Components;
pub use input::{Column, Input};
pub use model::{
    Item, Kind, Line, Model, Node, Presence, Series, SeriesId, Until, VarId, Variable,
};
pub use number::Number;
pub use numeral::Numeral;
pub use pair_index::PairIndex;
pub use pairs::{Beside, Pairs, Rest};
pub use pattern::Pattern;
pub use place::Place;
pub use rule::{Demand, Graph, GraphProperty, Incidence, PlaneProperty, Points, Region, Rule};
pub use spec::Spec;
pub use state::{
    Action, Assignment, Broken, Change, Effect, Held, Sign, StateId, StateKind, StateRules,
    StateTest, StateVariable, Undo,
};
pub use stretches::Stretches;
pub use words::{Fact, Function, Word};

/// The most values that one variable may have in one input.
pub const MAX_VALUES: usize = 200_000_000;
/// How deep blocks, and brackets in an expression, may nest.
pub const MAX_NESTING: usize = 32;
/// The most variables in a layout.
pub const MAX_VARIABLES: usize = 256;
/// The most comparisons that the constraints may expand to.
pub const MAX_RULES: usize = 2_000;
/// The most terms in one constraint or length.
pub const MAX_TERMS: usize = 500;
/// The longest list whose pairs are compared one by one.
pub const MAX_PAIRED: usize = 5_000;
