//! Writes a statement in each format.

pub(super) mod html;
pub(super) mod latex;
pub(super) mod typst;

/// Samples with a longer line than this go one above the other, not side by side.
const HALF_WIDTH: usize = 40;

fn is_wide(input: &str, output: &str) -> bool {
    let mut lines = input.lines().chain(output.lines());
    lines.any(|line| line.chars().count() > HALF_WIDTH)
}
