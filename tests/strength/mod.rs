//! `cairn stress`, `audit`, `harden` and `report`, with real programs.

mod audit;
mod harden;
mod report;
mod stress;

use crate::support::{Folder, SUM_C};

/// A problem whose tests have no negative and no large value.
fn weak_problem() -> Folder {
    Folder::copy_of("tests/fixtures/strength/best-stretch")
}

/// The reference of the sum problem, with `code` run for each value that it reads.
fn sum_with(code: &str) -> String {
    SUM_C.replace("sum += value;", &format!("{{ sum += value; {code} }}"))
}
