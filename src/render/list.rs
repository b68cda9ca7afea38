//! A list of remarks under a heading.

use super::style;

/// Empty if there are no items.
pub fn bullets(heading: &str, items: &[String]) -> String {
    let lines: String = items.iter().map(|item| format!("  - {item}\n")).collect();
    match items.is_empty() {
        true => lines,
        false => format!("{}\n{lines}", style::warn(heading)),
    }
}
