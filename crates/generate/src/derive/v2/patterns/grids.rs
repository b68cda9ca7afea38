//! Maps of walls and open cells, and grids of heights.

use cairn_spec::VarId;

use super::super::case::{Case, within};
use super::{Pattern, pattern};
use crate::random::Random;

pub(super) const MAPS: &[Pattern] = &[
    pattern("maze", (6, 8), |case, var| map(case, var, maze)),
    pattern("islands", (6, 6), |case, var| {
        map(case, var, |random, rows, columns| {
            let mut walls = vec![false; rows * columns];
            let side = rows.max(columns).isqrt() + 1;
            for _ in 0..=2 * rows * columns / (side.min(rows) * side.min(columns)) {
                let (top, left) = (random.index(rows), random.index(columns));
                let right = columns.min(left + 1 + random.index(side));
                (top..rows.min(top + 1 + random.index(side)))
                    .for_each(|row| walls[row * columns..][left..right].fill(true));
            }
            walls
        })
    }),
    pattern("rings", (3, 4), |case, var| {
        map(case, var, |_, rows, columns| {
            let depth = |at: usize| {
                (at / columns)
                    .min(rows - 1 - at / columns)
                    .min(at % columns)
                    .min(columns - 1 - at % columns)
            };
            (0..rows * columns).map(|at| depth(at) % 2 == 1).collect()
        })
    }),
    // Mostly open, and every other kind of cell now and then.
    pattern("sparse-marks", (8, 8), |case, var| {
        let (letters, (open, _)) = (case.alphabet(var), open_and_wall(case, var)?);
        let count = case.room(var)?.0 as u64;
        let gap = 2 + case.random.any_magnitude(count / 8);
        case.fill(var, |random, _| {
            if random.one_in(gap) {
                random.pick(&letters)
            } else {
                open
            }
        });
        Some(())
    }),
    pattern("mirrored", (3, 2), |case, var| {
        let (values, (rows, columns)) = (case.values(var), shape(case, var)?);
        case.fill(var, |_, at| match rows == columns {
            true => values[at.min(at % columns * columns + at / columns)],
            false => values[at.min(at / columns * columns + columns - 1 - at % columns)],
        });
        Some(())
    }),
];

pub(super) const HEIGHTS: &[Pattern] = &[
    pattern("rising-snake", (3, 7), |case, var| {
        let ((_, columns), (count, range)) = (shape(case, var)?, case.room(var)?);
        let along = |at: usize| {
            if (at / columns).is_multiple_of(2) {
                at
            } else {
                at / columns * columns + columns - 1 - at % columns
            }
        };
        case.fill(var, |_, at| {
            range.least + (range.greatest - range.least) * along(at) as i128 / count as i128
        });
        Some(())
    }),
    pattern("hill", (4, 5), |case, var| {
        let ((rows, columns), (_, range)) = (shape(case, var)?, case.room(var)?);
        let (step, sign) = (
            ((range.greatest - range.least) / (rows + columns + 2) as i128).max(1),
            case.random.one_in(2),
        );
        case.fill(var, |random, at| {
            let distance = (at / columns).abs_diff(rows / 2) + (at % columns).abs_diff(columns / 2);
            let fall = (step * (distance as i128 + within(random, 0, 1)))
                .min(range.greatest - range.least);
            if sign {
                range.greatest - fall
            } else {
                range.least + fall
            }
        });
        Some(())
    }),
];

/// Rows and columns, if all rows are equally long.
fn shape(case: &Case, var: VarId) -> Option<(usize, usize)> {
    let lengths = case.run_lengths(var);
    let columns = *lengths.first().filter(|&&it| it > 0)?;
    (lengths.iter().all(|&it| it == columns) && case.places(var).len() == lengths.len() * columns)
        .then_some((lengths.len(), columns))
}

fn open_and_wall(case: &Case, var: VarId) -> Option<(i128, i128)> {
    let (letters, (_, range)) = (case.alphabet(var), case.room(var)?);
    if case.generator.spec.model().var(var).is_number() {
        return Some((range.least.max(0).min(range.greatest - 1), range.greatest));
    }
    let among = |usual: &[u8]| {
        usual
            .iter()
            .map(|&it| i128::from(it))
            .find(|it| letters.contains(it))
    };
    let wall = among(b"#*Xx1");
    let open = among(b".0").or(letters.iter().copied().find(|&it| Some(it) != wall))?;
    Some((
        open,
        wall.or(letters.iter().copied().rfind(|&it| it != open))?,
    ))
}

fn map(
    case: &mut Case,
    var: VarId,
    walls: fn(&mut Random, usize, usize) -> Vec<bool>,
) -> Option<()> {
    let ((rows, columns), (open, wall)) = (shape(case, var)?, open_and_wall(case, var)?);
    let walls = walls(case.random, rows, columns);
    case.set(
        var,
        walls
            .into_iter()
            .map(|is_wall| if is_wall { wall } else { open }),
    );
    Some(())
}

/// Corridors dug by a depth-first walk, so that there is one long way between any two cells.
fn maze(random: &mut Random, rows: usize, columns: usize) -> Vec<bool> {
    let mut walls = vec![true; rows * columns];
    let mut way = vec![(0usize, 0usize)];
    walls[0] = false;
    while let Some(&(row, column)) = way.last() {
        let around = [
            (row + 2, column),
            (row, column + 2),
            (row.wrapping_sub(2), column),
            (row, column.wrapping_sub(2)),
        ];
        let start = random.index(4);
        let mut around = (0..4).map(|turn| around[(start + turn) % 4]);
        match around.find(|&(r, c)| r < rows && c < columns && walls[r * columns + c]) {
            Some((r, c)) => {
                (
                    walls[r * columns + c],
                    walls[(r + row) / 2 * columns + (c + column) / 2],
                ) = (false, false);
                way.push((r, c));
            }
            None => drop(way.pop()),
        }
    }
    // With an even side, the last corner would be walled in.
    walls[rows * columns - 1] = false;
    walls[(rows - 1) * columns + (columns - 1) / 2 * 2] = false;
    walls
}
