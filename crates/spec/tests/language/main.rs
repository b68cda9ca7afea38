//! The input language, through its public interface.

mod constraints;
mod doubts;
mod layouts;
mod mistakes;
mod reading;

use cairn_spec::{Constants, Fragment, Spec, SpecError};

/// The layout is fragment 0, and the constraints follow it.
fn parse(layout: &str, constraints: &[&str]) -> Result<Spec, SpecError> {
    let constraints: Vec<_> = constraints
        .iter()
        .zip(1..)
        .map(|(text, id)| Fragment::new(id, *text))
        .collect();
    Spec::parse(
        &Fragment::new(0, layout),
        &constraints,
        &Constants::default(),
    )
}

fn spec(layout: &str, constraints: &[&str]) -> Spec {
    parse(layout, constraints).unwrap_or_else(|error| panic!("{constraints:?}: {error:?}"))
}
