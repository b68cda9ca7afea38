//! Targets and budgets that have to do with the rest of the input.

use cairn_spec::VarId;

use super::super::case::{Case, within};
use super::{Pattern, Role, pattern};
use crate::random::Random;

/// The values of a list in a random order, and their running sums from 0.
struct Items {
    values: Vec<i128>,
    sums: Vec<i128>,
}

impl Items {
    fn total(&self) -> i128 {
        self.sums[self.values.len()]
    }

    /// A sum of some of them that is at most `most`.
    fn some(&self, random: &mut Random, most: i128) -> i128 {
        let fitting = self.sums[1..].partition_point(|&sum| sum <= most);
        self.sums[1 + random.index(fitting.max(1))]
    }
}

pub(super) const OF_LIST: &[Pattern] = &[
    pattern("element", (5, 4), |case, var| {
        of_list(case, var, |it, random, _| random.pick(&it.values))
    }),
    pattern("near-element", (3, 2), |case, var| {
        of_list(case, var, |it, random, _| {
            random.pick(&it.values) + random.pick(&[-1, 1])
        })
    }),
    pattern("sum-of-two", (5, 5), |case, var| {
        of_list(case, var, |it, random, _| {
            random.pick(&it.values) + random.pick(&it.values)
        })
    }),
    pattern("difference", (3, 3), |case, var| {
        of_list(case, var, |it, random, _| {
            (random.pick(&it.values) - random.pick(&it.values)).abs()
        })
    }),
    pattern("sum-of-some", (8, 7), |case, var| {
        of_list(case, var, |it, random, most| it.some(random, most))
    }),
    pattern("near-sum", (5, 4), |case, var| {
        of_list(case, var, |it, random, most| {
            it.some(random, most) + random.pick(&[-1, -1, 1])
        })
    }),
    pattern("total", (4, 4), |case, var| {
        of_list(case, var, |it, _, _| it.total())
    }),
    pattern("below-total", (3, 3), |case, var| {
        of_list(case, var, |it, _, _| it.total() - 1)
    }),
    pattern("half-total", (5, 6), |case, var| {
        of_list(case, var, |it, _, _| it.total() / 2)
    }),
    pattern("mean", (3, 3), |case, var| {
        of_list(case, var, |it, _, _| it.total() / it.values.len() as i128)
    }),
];

pub(super) const OF_SIZE: &[Pattern] = &[
    pattern("near-size", (4, 4), |case, var| {
        of_size(case, var, |size, random| size + within(random, -1, 1))
    }),
    pattern("part-of-size", (6, 6), |case, var| {
        of_size(case, var, |size, random| {
            within(random, size / 4, size - size / 4)
        })
    }),
    pattern("root-of-size", (1, 4), |case, var| {
        of_size(case, var, |size, _| size.isqrt())
    }),
    pattern("times-size", (3, 3), |case, var| {
        of_size(case, var, |size, random| size * within(random, 2, 6))
    }),
];

pub(super) const OF_OTHERS: &[Pattern] = &[
    pattern("multiple", (4, 4), |case, var| {
        of_others(case, var, multiple)
    }),
    pattern("near-multiple", (3, 3), |case, var| {
        of_others(case, var, |others, random, most| {
            multiple(others, random, most) + random.pick(&[-1, 1])
        })
    }),
    pattern("fraction", (4, 4), |case, var| {
        of_others(case, var, |[one, _], random, _| {
            one / within(random, 2, 4) + within(random, 0, 1)
        })
    }),
    pattern("near-sum-of-others", (3, 3), |case, var| {
        of_others(case, var, |[one, other], random, _| {
            one + other + random.pick(&[-1, 0, 0, 1])
        })
    }),
    pattern("near-product", (3, 3), |case, var| {
        of_others(case, var, |[one, other], random, _| {
            one.saturating_mul(other)
                .saturating_add(random.pick(&[-1, 0, 0, 1]))
        })
    }),
];

/// Numbers at which answers tend to step, and on which Euclid's algorithm is slowest.
pub(super) const SEQUENCES: &[Pattern] = &[
    pattern("near-triangular", (2, 2), |case, var| {
        write(case, var, |random, most| {
            let side =
                i128::from(random.any_magnitude((2 * most.max(0)).isqrt() as u64)).max(2) - 1;
            side * (side + 1) / 2 + within(random, -1, 1)
        })
    }),
    pattern("fibonacci", (1, 2), |case, var| {
        write(case, var, |random, most| {
            let all = std::iter::successors(Some((1, 1)), |&(a, b)| {
                Some((b, a + b)).filter(|_| b <= most)
            });
            let all: Vec<i128> = all.map(|it| it.0).collect();
            all[all.len().saturating_sub(1 + random.index(2))]
        })
    }),
    pattern("nines", (2, 2), |case, var| {
        write(case, var, |random, most| {
            10i128.pow(1 + random.index(most.max(10).ilog10() as usize) as u32) - 1
        })
    }),
];

fn multiple([one, _]: [i128; 2], random: &mut Random, most: i128) -> i128 {
    let times = most
        .checked_div(one.abs())
        .unwrap_or(0)
        .clamp(2, u64::MAX.into());
    one * (2 + i128::from(random.any_magnitude(times as u64 - 2)))
}

/// `value` also gets the greatest that is allowed.
fn write(
    case: &mut Case,
    var: VarId,
    mut value: impl FnMut(&mut Random, i128) -> i128,
) -> Option<()> {
    let (count, range) = case.room(var)?;
    let values: Vec<_> = (0..count)
        .map(|_| value(case.random, range.greatest))
        .collect();
    values
        .iter()
        .any(|&it| range.contains(it))
        .then(|| case.set(var, values))
}

fn of_list(
    case: &mut Case,
    var: VarId,
    value: fn(&Items, &mut Random, i128) -> i128,
) -> Option<()> {
    let (model, mut lists) = (
        case.generator.spec.model(),
        case.those(|role| matches!(role, Role::List | Role::Grid)),
    );
    lists.retain(|&it| model.var(it).is_number() && model.var(it).series != model.var(var).series);
    let list = *lists.get(case.random.index(lists.len().max(1)))?;
    let mut values = Some(case.values(list)).filter(|it| !it.is_empty())?;
    // Left in order, the sums are those of the first so many.
    if !case.random.one_in(3) {
        case.random.shuffle(&mut values);
    }
    let mut sums = vec![0];
    values
        .iter()
        .enumerate()
        .for_each(|(at, value)| sums.push(sums[at] + value));
    let items = Items { values, sums };
    write(case, var, |random, most| value(&items, random, most))
}

fn of_size(case: &mut Case, var: VarId, value: fn(i128, &mut Random) -> i128) -> Option<()> {
    let size = case.random.pick(&case.generator.roles.sizes);
    let size = case.values(size).first()?.abs();
    write(case, var, |random, _| value(size, random))
}

fn of_others(
    case: &mut Case,
    var: VarId,
    value: fn([i128; 2], &mut Random, i128) -> i128,
) -> Option<()> {
    let mut others = case.those(|role| role == Role::Parameter);
    others.retain(|&it| it != var);
    case.random.shuffle(&mut others);
    let [one, other] =
        [others.first()?, others.last()?].map(|&it| case.values(it).first().copied());
    let both = [one?, other?];
    write(case, var, |random, most| value(both, random, most))
}
