//! Builds one valid input from a recipe, or from an edited input: a plan, and the drawing that follows it.

pub(crate) mod draw;
pub(crate) mod plan;
pub(crate) mod repair;
mod steady;
