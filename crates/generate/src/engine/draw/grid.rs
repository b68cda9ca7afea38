//! Drafts one row of a grid or matrix from a pattern of walls.

use super::draft::Sampler;
use crate::style::Pattern;

impl Sampler<'_> {
    /// `.` is open and `#` a wall where those are allowed; otherwise the least and the greatest value.
    pub(super) fn grid_row(
        &mut self,
        pattern: Pattern,
        is_inverted: bool,
        (row, rows): (usize, usize),
        is_text: bool,
    ) -> Vec<i64> {
        let columns = self.length;
        let all = self.window(columns / 2);
        let rank_of = |byte: u8| {
            Some(self.lattice.rank(byte.into())).filter(|&rank| {
                is_text && all.contains(rank) && self.lattice.value(rank) == byte.into()
            })
        };
        let wall = [b'#', b'*'].into_iter().find_map(rank_of);
        let open = rank_of(b'.').unwrap_or(if wall == Some(all.least) {
            all.greatest
        } else {
            all.least
        });
        let wall = wall.unwrap_or(if open == all.greatest {
            all.least
        } else {
            all.greatest
        });
        self.each(|sampler, column| {
            let is_wall = match pattern {
                Pattern::Empty => false,
                Pattern::Scattered => sampler.random.one_in(5),
                Pattern::Chequered => (row + column) % 2 == 1,
                Pattern::Snake => is_snake_wall(row, column, columns),
                Pattern::UprightSnake => is_snake_wall(column, row, rows),
                Pattern::Divided => row + column == (rows + columns) / 2 - 1,
                Pattern::Frame => {
                    row == 0 || column == 0 || row + 1 == rows || column + 1 == columns
                }
            };
            if is_wall != is_inverted { wall } else { open }
        })
    }
}

/// Every second lane is a wall, with a gap at alternate ends.
fn is_snake_wall(lane: usize, along: usize, length: usize) -> bool {
    lane % 2 == 1 && along != if lane % 4 == 1 { length - 1 } else { 0 }
}
