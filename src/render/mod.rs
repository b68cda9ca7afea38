//! Turning values into text for a terminal. Styles are ANSI codes, which the console strips as needed.

pub mod counterexample;
mod diagnostic;
mod list;
mod quantity;
pub mod style;
mod table;

pub use cairn_problem::{excerpt, shown as path};
pub use diagnostic::{diagnostic, diagnostic_json, warning};
pub use list::bullets;
pub use quantity::{count, duration, size};
pub use table::{Align, Table};
