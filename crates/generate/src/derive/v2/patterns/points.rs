//! Points of the plane that lie in lines, on a circle, on a lattice or in clusters.

use cairn_spec::VarId;

use super::super::case::{Case, within};
use super::{Pattern, pattern};
use crate::generator::Generator;
use crate::random::Random;

pub(super) const POINTS: &[Pattern] = &[
    pattern("on-a-line", (6, 6), |case, var| on_lines(case, var, 1, 0)),
    pattern("on-two-lines", (5, 4), |case, var| {
        on_lines(case, var, 2, 0)
    }),
    pattern("on-a-few-lines", (5, 4), |case, var| {
        on_lines(case, var, 4, 0)
    }),
    pattern("nearly-on-a-line", (4, 4), |case, var| {
        on_lines(case, var, 1, 1)
    }),
    pattern("on-a-circle", (3, 6), |case, var| {
        points(case, var, |random, count, side| {
            let radius = side.min(1 << 62) / 2;
            let point = |_| {
                let along = within(random, -radius, radius);
                let across = (radius * radius - along * along).isqrt() * random.pick(&[-1, 1]);
                random.pick(&[
                    (radius + along, radius + across),
                    (radius + across, radius + along),
                ])
            };
            (0..count).map(point).collect()
        })
    }),
    pattern("on-a-lattice", (5, 5), |case, var| {
        points(case, var, |random, count, side| {
            let columns = (count as i128 - 1).isqrt() + 1;
            let step = if random.one_in(2) {
                1
            } else {
                (side / columns).max(1)
            };
            (0..count as i128)
                .map(|at| (at % columns * step, at / columns * step))
                .collect()
        })
    }),
    pattern("in-clusters", (3, 4), |case, var| {
        points(case, var, |random, count, side| {
            let radius = (count as i128).isqrt().min(side / 8) + 1;
            let mut anywhere = || within(random, 0, (side - radius).max(0));
            let centres = [(); 3].map(|()| (anywhere(), anywhere()));
            let point = |at: usize| {
                (
                    centres[at % 3].0 + within(random, 0, radius),
                    centres[at % 3].1 + within(random, 0, radius),
                )
            };
            (0..count).map(point).collect()
        })
    }),
];

/// The next variable, if it stands beside this one and has about its range.
pub(super) fn second_coordinate(generator: &Generator, x: VarId) -> Option<VarId> {
    let (model, ranges) = (generator.spec.model(), generator.spec.ranges());
    let is_twin = |one: VarId, other: VarId| {
        let (a, b) = (ranges.of(one), ranges.of(other));
        let widths = [a.greatest - a.least, b.greatest - b.least];
        model.var(one).series == model.var(other).series
            && model.var(one).kind == model.var(other).kind
            && widths[0] >= 8
            && (widths[0] / 2..=widths[0] * 2).contains(&widths[1])
    };
    // In `x1 y1 x2 y2`, `y1` and `x2` are no point.
    let before = model
        .ids()
        .rev()
        .filter(|&it| it < x)
        .take_while(|&it| is_twin(it, x));
    let y = model.ids().find(|&it| it > x)?;
    (before.count() % 2 == 0 && is_twin(x, y) && !generator.roles.sizes.contains(&y)).then_some(y)
}

/// `all` gets the number of points and the side of the square, from 0, in which they must lie.
fn points(
    case: &mut Case,
    x: VarId,
    all: impl Fn(&mut Random, usize, i128) -> Vec<(i128, i128)>,
) -> Option<()> {
    let y = second_coordinate(case.generator, x)?;
    let ((count, xs), (_, ys)) = (case.room(x)?, case.room(y)?);
    let side = (xs.greatest - xs.least).min(ys.greatest - ys.least);
    let mut all = all(case.random, count, side);
    case.random.shuffle(&mut all);
    case.set(x, all.iter().map(|it| xs.least + it.0));
    case.set(y, all.iter().map(|it| ys.least + it.1));
    Some(())
}

/// Lines through the middle, and parallel to those. One point is moved off by `miss`.
fn on_lines(case: &mut Case, x: VarId, lines: usize, miss: i128) -> Option<()> {
    points(case, x, |random, count, side| {
        let reach = (count.div_ceil(lines) as i128 + 3).min(side / 2);
        let longest = (side / 2 / reach.max(1)).max(1);
        let longest = if miss > 0 || random.one_in(2) {
            longest
        } else {
            longest.min(3)
        };
        let mut direction = || match random.up_to(5) {
            0 if miss == 0 => (0, longest),
            1 if miss == 0 => (longest, 0),
            2 => (longest, longest),
            _ => (
                within(random, 1, longest),
                within(random, -longest, longest),
            ),
        };
        let directions: Vec<_> = (0..lines).map(|_| direction()).collect();
        let mut steps: Vec<i128> = (-reach..=reach).collect();
        random.shuffle(&mut steps);
        let point = |at: usize| {
            let ((dx, dy), step) = (directions[at % lines], steps[at / lines % steps.len()]);
            let step = if step == 0 && !at.is_multiple_of(lines) {
                steps[steps.len() - 1]
            } else {
                step
            };
            (
                side / 2 + step * dx,
                side / 2 + step * dy + if at == 0 { miss } else { 0 },
            )
        };
        (0..count).map(point).collect()
    })
}
