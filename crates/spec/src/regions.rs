//! Finds where brackets fail to match, and where the cells of a grid fall apart.

use std::ops::Range;

use crate::{Input, Region};

/// Each opening bracket, and then the one that closes it.
pub const BRACKETS: &[u8] = b"()[]{}<>";

/// The place of a character among [`BRACKETS`].
pub fn bracket(code: i64) -> Option<usize> {
    BRACKETS.iter().position(|&known| i64::from(known) == code)
}

/// The place of a bracket that has no partner. Other characters do not count.
pub fn unmatched(codes: &[i64]) -> Option<usize> {
    let mut open = Vec::new();
    for (place, &code) in codes.iter().enumerate() {
        match bracket(code) {
            Some(kind) if kind % 2 == 0 => open.push((place, kind)),
            Some(kind) if open.pop().is_none_or(|last| last.1 + 1 != kind) => return Some(place),
            _ => {}
        }
    }
    open.pop().map(|last| last.0)
}

/// A row and a column, from 0.
pub type Cell = (usize, usize);

/// The repetitions of each row's characters. Rows may differ in length.
pub struct Grid(pub Vec<Range<usize>>);

impl Grid {
    pub fn new(input: &Input, region: &Region, rows: Range<usize>) -> Self {
        Self(
            rows.map(|row| input.run(input.column(region.cells).series, row))
                .collect(),
        )
    }

    /// The repetitions of all its cells.
    pub fn span(&self) -> Range<usize> {
        self.0.first().map_or(0, |row| row.start)..self.0.last().map_or(0, |row| row.end)
    }

    pub fn at(&self, (row, column): Cell) -> usize {
        self.0[row].start + column
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(row, run)| (0..run.len()).map(move |column| (row, column)))
    }

    pub fn neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> + '_ {
        [
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
            (row + 1, column),
            (row, column + 1),
        ]
        .into_iter()
        .filter(|&(row, column)| self.0.get(row).is_some_and(|run| column < run.len()))
    }

    /// The first marked cell, and one that cannot be reached from it.
    pub(crate) fn cut_off(&self, input: &Input, region: &Region) -> Option<[Cell; 2]> {
        let (codes, span) = (&input.column(region.cells).stored, self.span());
        let is = |set: &[u8], cell| set.contains(&(codes[self.at(cell)] as u8));
        let mut marked = self.cells().filter(|&cell| is(&region.marked, cell));
        let first = marked.next()?;
        let (mut is_reached, mut stack) = (vec![false; span.len()], vec![first]);
        while let Some(cell) = stack.pop() {
            for next in self.neighbours(cell).filter(|&next| is(&region.open, next)) {
                if !std::mem::replace(&mut is_reached[self.at(next) - span.start], true) {
                    stack.push(next);
                }
            }
        }
        Some([
            first,
            marked.find(|&cell| !is_reached[self.at(cell) - span.start])?,
        ])
    }
}
