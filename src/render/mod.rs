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
pub use quantity::{count, duration, points, size};
pub use table::{Align, Table, clip, width};

/// One line of a stranger's text, which must not drive the terminal.
pub fn printable(line: &str) -> String {
    const MAX_LENGTH: usize = 200;
    let kept = line.chars().filter(|it| *it == '\t' || !it.is_control());
    kept.take(MAX_LENGTH).collect()
}
