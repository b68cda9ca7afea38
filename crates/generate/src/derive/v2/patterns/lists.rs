//! Lists of numbers with some order of their own, or made from another list.

use cairn_spec::VarId;

use super::super::case::{Case, within};
use super::{Pattern, Role, pattern};

pub(super) const SHAPES: &[Pattern] = &[
    pattern("nearly-sorted", (4, 3), |case, var| {
        let mut values = case.values(var);
        values.sort_unstable();
        let last = values.len().checked_sub(1)?;
        for _ in 0..=case.random.up_to(2) {
            values.swap(case.random.index(last + 1), case.random.index(last + 1));
        }
        set(case, var, values)
    }),
    pattern("zigzag", (3, 3), |case, var| {
        let mut values = case.values(var);
        values.sort_unstable();
        let last = values.len().checked_sub(1)?;
        let zigzag = (0..=last).map(|at| values[if at % 2 == 0 { at / 2 } else { last - at / 2 }]);
        set(case, var, zigzag.collect())
    }),
    pattern("in-pairs", (3, 3), |case, var| {
        let mut values: Vec<i128> = case
            .values(var)
            .chunks(2)
            .flat_map(|two| vec![two[0]; two.len()])
            .collect();
        case.random.shuffle(&mut values);
        set(case, var, values)
    }),
    pattern("small-steps", (5, 4), |case, var| {
        let (count, range) = case.room(var)?;
        let (step, mut value) = (
            case.random.pick(&[1, 1, 3]),
            (count as i128 / 2).clamp(range.least, range.greatest),
        );
        case.fill(var, |random, _| {
            value = (value + within(random, -step, step)).clamp(range.least, range.greatest);
            value
        });
        Some(())
    }),
    pattern("long-runs", (4, 4), |case, var| {
        let values = case.values(var);
        let (usual, mut kept) = (values.len().isqrt() as u64 + 1, 0);
        case.fill(var, |random, at| {
            kept = if random.one_in(usual) { at } else { kept };
            values[kept]
        });
        Some(())
    }),
    pattern("evenly-spaced", (3, 3), |case, var| {
        let (count, range) = case.room(var)?;
        let step = Some((range.greatest - range.least) / count as i128).filter(|&it| it > 0)?;
        let mut values: Vec<_> = (0..count as i128)
            .map(|at| range.greatest - at * step)
            .collect();
        case.random.shuffle(&mut values);
        set(case, var, values)
    }),
    pattern("common-factor", (3, 3), |case, var| {
        let (_, range) = case.room(var)?;
        let factor = 2 + i128::from(
            case.random
                .any_magnitude((range.greatest.max(0) / 8) as u64),
        );
        let (least, greatest) = (
            (range.least + factor - 1).div_euclid(factor),
            range.greatest.div_euclid(factor),
        );
        (least < greatest)
            .then(|| case.fill(var, |random, _| within(random, least, greatest) * factor))
    }),
    pattern("majority", (3, 3), |case, var| {
        let mut values = case.values(var);
        let (common, half) = (*values.first()?, values.len() / 2);
        values[..=half].fill(common);
        case.random.shuffle(&mut values);
        set(case, var, values)
    }),
    pattern("doubling", (2, 1), |case, var| {
        let (_, range) = case.room(var)?;
        let (first, mut value) = (range.least.max(1), i128::MAX);
        case.fill(var, |_, _| {
            value = if value > range.greatest / 2 {
                first
            } else {
                value * 2
            };
            value
        });
        Some(())
    }),
];

/// Each value is closed by its like, as brackets are.
pub(super) const NESTED: &[Pattern] = &[pattern("nested-pairs", (4, 4), |case, var| {
    let (drawn, mut open) = (case.values(var), Vec::new());
    let few = 3 + case.random.any_magnitude(drawn.len() as u64) as usize;
    let opening = case.random.pick(&[2, 2, 8]);
    case.fill(var, |random, at| {
        let must_close = open.len() >= drawn.len() - at;
        let closed = (must_close || random.one_in(opening)).then(|| open.pop());
        closed.flatten().unwrap_or_else(|| {
            open.push(drawn[random.index(few.min(drawn.len()))]);
            open[open.len() - 1]
        })
    });
    Some(())
})];

pub(super) const RUNS: &[Pattern] = &[
    pattern("sawtooth", (3, 4), |case, var| {
        let mut values = case.values(var);
        let (length, sign) = (values.len().isqrt() + 1, case.random.pick(&[-1, 1]));
        values.sort_unstable_by_key(|it| it * sign);
        values.chunks_mut(length).for_each(<[_]>::reverse);
        set(case, var, values)
    }),
    pattern("shuffled-count", (5, 4), |case, var| {
        let (count, range) = case.room(var)?;
        let first = range.least.max(0).min(range.greatest + 1 - count as i128);
        let mut values: Vec<_> = (first..).take(count).collect();
        case.random.shuffle(&mut values);
        (first >= range.least).then(|| case.set(var, values))
    }),
];

/// Many statements ask to share a total out evenly, which a long random list hardly ever allows.
pub(super) const MEANS: &[Pattern] = &[pattern("whole-mean", (4, 7), |case, var| {
    let (mut values, (count, range)) = (case.values(var), case.room(var)?);
    let mut excess = values.iter().sum::<i128>().rem_euclid(count as i128);
    for value in values.iter_mut().rev() {
        let cut = excess.min(*value - range.least).max(0);
        (*value, excess) = (*value - cut, excess - cut);
    }
    (excess == 0).then(|| case.set(var, values))
})];

/// The first five only rearrange, and so suit positions too.
pub(super) const RELATIONS: &[Pattern] = &[
    pattern("copy", (3, 3), |case, var| {
        from_earlier(case, var, |_, _| {})
    }),
    pattern("reversal", (3, 3), |case, var| {
        from_earlier(case, var, |values, _| values.reverse())
    }),
    pattern("rotation", (4, 4), |case, var| {
        from_earlier(case, var, |values, case| {
            let by = case.random.index(values.len());
            values.rotate_left(by)
        })
    }),
    pattern("shuffle", (5, 5), |case, var| {
        from_earlier(case, var, |values, case| case.random.shuffle(values))
    }),
    pattern("one-swap", (4, 3), |case, var| {
        from_earlier(case, var, |values, case| {
            let count = values.len();
            values.swap(case.random.index(count), case.random.index(count))
        })
    }),
    pattern("nearly-copy", (4, 4), |case, var| {
        from_earlier(case, var, |values, case| {
            values
                .iter_mut()
                .for_each(|it| *it += within(case.random, 0, 2))
        })
    }),
    // The more of one, the less of the other: no item beats another.
    pattern("trade-off", (5, 5), |case, var| {
        let source = case.values(earlier(case, var)?);
        let mut values = case.values(var);
        let mut order: Vec<usize> = (0..source.len().min(values.len())).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(source[at]));
        let mut sorted = values[..order.len()].to_vec();
        sorted.sort_unstable();
        order
            .into_iter()
            .zip(sorted)
            .for_each(|(at, value)| values[at] = value);
        set(case, var, values)
    }),
];

pub(super) const INTERVALS: &[Pattern] = &[
    pattern("touching", (5, 4), |case, var| {
        along_the_line(case, var, 0, 1)
    }),
    pattern("apart", (3, 4), |case, var| along_the_line(case, var, 1, 1)),
    pattern("overlapping", (4, 4), |case, var| {
        along_the_line(case, var, 0, 3)
    }),
];

fn set(case: &mut Case, var: VarId, values: Vec<i128>) -> Option<()> {
    case.set(var, values);
    Some(())
}

/// The latest list of the same role before this one.
fn earlier(case: &Case, var: VarId) -> Option<VarId> {
    let is_position = case.those(|role| role == Role::Positions).contains(&var);
    let role = if is_position {
        Role::Positions
    } else {
        Role::List
    };
    case.those(|it| it == role)
        .into_iter()
        .rfind(|&it| it < var)
}

fn from_earlier(
    case: &mut Case,
    var: VarId,
    change: impl Fn(&mut Vec<i128>, &mut Case),
) -> Option<()> {
    let mut values = Some(case.values(earlier(case, var)?)).filter(|it| !it.is_empty())?;
    change(&mut values, case);
    case.set(var, values.into_iter().cycle());
    Some(())
}

/// Intervals in any order, each from a point of a rising row, plus `gap`, to the point `reach` further.
fn along_the_line(case: &mut Case, var: VarId, gap: i128, reach: usize) -> Option<()> {
    let pair = case
        .generator
        .plan
        .pairs
        .iter()
        .find(|pair| pair.from == var)?;
    let (low, high) = if pair.direction != crate::engine::plan::Direction::Descending {
        (pair.from, pair.to)
    } else {
        (pair.to, pair.from)
    };
    let ((count, starts), (_, ends)) = (case.room(low)?, case.room(high)?);
    let widest = (ends.greatest - starts.least) / (count + reach) as i128;
    let step = Some(if case.random.one_in(2) {
        widest
    } else {
        widest.min(3 + gap)
    })
    .filter(|&it| it > gap)?;
    let mut points = vec![starts.least];
    for at in 0..count + reach {
        points.push(points[at] + within(case.random, gap + 1, step));
    }
    let mut order: Vec<usize> = (0..count).collect();
    case.random.shuffle(&mut order);
    case.set(low, order.iter().map(|&at| points[at] + gap));
    case.set(high, order.iter().map(|&at| points[at + reach]));
    Some(())
}
