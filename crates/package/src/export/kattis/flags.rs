//! Says a comparison in the flags of Kattis's default validator.

use cairn_checker::{Comparison, Mode};

use crate::checker_table::tolerances;

/// `None` if no flags make that validator compare exactly so.
pub(super) fn flags_for(comparison: &Comparison) -> Option<Vec<String>> {
    let mut flags = Vec::new();
    if !comparison.ignore_case {
        flags.push("case_sensitive".to_owned());
    }
    match comparison.mode {
        Mode::Tokens => {}
        Mode::Exact => flags.push("space_change_sensitive".to_owned()),
        _ => return None,
    }
    for (key, tolerance) in tolerances(comparison) {
        flags.extend([format!("float_{key}"), format!("{tolerance:e}")]);
    }
    Some(flags)
}
