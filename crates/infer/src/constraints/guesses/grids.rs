//! Rules about a grid of characters: its border, its corners and its regions.

use super::{Guess, marks};
use crate::layout::Variable;

pub(super) fn of(variables: &[Variable]) -> Vec<Guess> {
    let grids = variables.iter().filter(|it| it.is_grid());
    grids
        .flat_map(|it| [edges(it, variables), regions(it)].concat())
        .collect()
}

fn edges(grid: &Variable, variables: &[Variable]) -> Vec<Guess> {
    let lengths = grid.column.lengths.map(|it| (it.0 as i128, it.1 as i128));
    let mut widths = variables
        .iter()
        .filter(|it| it.governs(grid) && it.column.range == lengths);
    // In a square grid either size will do, and otherwise the width comes last.
    let (Some(rows), Some(width)) = (&grid.repetitions, widths.next_back()) else {
        return Vec::new();
    };
    let (name, width) = (&grid.name, &width.name);
    let of_mark = |mark| {
        let border = format!(
            "if i = 1 or i = {rows} or j = 1 or j = {width} then {name}[i][j] = \"{mark}\""
        );
        let corners = [("1", "1"), (rows, width)].map(|(row, column)| {
            Guess::new(format!("{name}[{row}][{column}] = \"{mark}\""), &[&border]).speculative()
        });
        corners.into_iter().chain([Guess::new(border, &[])])
    };
    marks(grid).into_iter().flat_map(of_mark).collect()
}

/// `#` is a wall, and two capitals are a start and a goal.
fn regions(grid: &Variable) -> Vec<Guess> {
    let (name, marks) = (&grid.name, marks(grid));
    if !marks.contains(&'#') {
        return Vec::new();
    }
    let open: String = marks.iter().filter(|&&it| it != '#').collect();
    let ends: String = open.chars().filter(char::is_ascii_uppercase).collect();
    let whole = format!("connected({name}, \"{open}\")");
    let way = Guess::new(
        format!("connected({name}, \"{open}\", \"{ends}\")"),
        &[&whole],
    );
    let mut guesses = vec![
        Guess::new(whole, &[]),
        Guess::new(format!("connected({name}, \"#\")"), &[]).speculative(),
    ];
    guesses.extend((ends.len() == 2).then_some(way));
    guesses
}
