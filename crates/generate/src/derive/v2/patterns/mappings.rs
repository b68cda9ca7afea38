//! Lists in which each place names a place: permutations, and graphs with one edge out of each vertex.

use cairn_spec::VarId;

use super::super::case::Case;
use super::{Pattern, pattern};

pub(super) const MAPPINGS: &[Pattern] = &[
    pattern("one-cycle", (5, 10), |case, var| {
        mapping(case, var, true, |at, count| (at + 1) % count)
    }),
    pattern("cycle-in-order", (3, 6), |case, var| {
        mapping(case, var, false, |at, count| (at + 1) % count)
    }),
    pattern("tail-and-cycle", (6, 9), |case, var| {
        mapping(case, var, true, |at, count| {
            if at + 1 < count { at + 1 } else { count / 2 }
        })
    }),
    pattern("long-tail", (3, 7), |case, var| {
        mapping(case, var, false, |at, count| {
            if at + 1 < count {
                at + 1
            } else {
                count.saturating_sub(2)
            }
        })
    }),
    pattern("two-cycles", (3, 3), |case, var| {
        mapping(case, var, true, |at, count| (at ^ 1).min(count - 1))
    }),
    // Cycles of 2, 3, 4 and so on, whose least common multiple is huge.
    pattern("growing-cycles", (4, 5), |case, var| {
        mapping(case, var, true, |at, count| {
            let length = (8 * at + 9).isqrt().div_ceil(2);
            let start = length * (length - 1) / 2 - 1;
            if at + 1 < count.min(start + length) {
                at + 1
            } else {
                start
            }
        })
    }),
];

/// `next` gets a place and their number. Shuffling keeps the first place first, as a walk may start there.
fn mapping(
    case: &mut Case,
    var: VarId,
    is_shuffled: bool,
    next: fn(usize, usize) -> usize,
) -> Option<()> {
    let (count, range) = case.room(var)?;
    let first = Some(range.greatest - count as i128 + 1)
        .filter(|it| (range.least..=range.least + 2).contains(it))?;
    let mut labels: Vec<usize> = (0..count).collect();
    if is_shuffled {
        case.random.shuffle(&mut labels[1..]);
    }
    let mut values = vec![0; count];
    (0..count).for_each(|at| values[labels[at]] = first + labels[next(at, count)] as i128);
    case.set(var, values);
    Some(())
}
