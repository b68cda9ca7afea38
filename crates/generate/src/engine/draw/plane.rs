//! Builds convex and simple polygons, and points with no three on a line.

use std::collections::BTreeSet;

use cairn_spec::arithmetic::{gcd, is_prime};
use cairn_spec::plane::{Point, direction, find_fault, turn};
use cairn_spec::{Demand, PlaneProperty};
use foldhash::{HashSet, HashSetExt};

use super::{Drawer, Run};
use crate::engine::plan::Step;
use crate::lattice::Window;
use crate::random::Random;

/// The most points that can be built in a square, if that is fewer than are wanted.
pub(crate) fn most_points(property: PlaneProperty, side: i128, wanted: i128) -> Option<i128> {
    /// In a smaller square, chance finds more than the constructions do.
    const SMALLEST: i128 = 8;
    let mut size = (0, 0);
    let fits = |(x, y): &Point| {
        size = (size.0 + i128::from(x.abs()), size.1 + i128::from(y.abs()));
        size.0.max(size.1) <= side
    };
    let most = match property {
        _ if side < SMALLEST => return None,
        PlaneProperty::Convex => {
            2 * shortest_directions()
                .take(wanted.min(1 << 22) as usize / 2 + 1)
                .take_while(fits)
                .count() as i128
        }
        _ => greatest_prime(side + 1)?,
    };
    (most < wanted).then_some(most)
}

fn greatest_prime(most: i128) -> Option<i128> {
    (2..=most).rfind(|&it| is_prime(it))
}

/// One vector for each slope, the shortest first, in an order that keeps their widths and heights level.
fn shortest_directions() -> impl Iterator<Item = Point> {
    let of_length = |length: i64| {
        (1..(length + 1) / 2)
            .rev()
            .filter(move |&it| gcd(it.into(), length.into()) == 1)
            .map(move |short| (short, length - short))
    };
    let turned = |(a, b): Point| [(a, b), (b, a), (-a, b), (-b, a)];
    [(1, 0), (0, 1), (1, 1), (-1, 1)]
        .into_iter()
        .chain((3..).flat_map(of_length).flat_map(turned))
}

impl Drawer<'_> {
    pub(super) fn arrange_points(&mut self, step: &Step, run: &Run) -> Option<()> {
        let rules = step
            .constructed
            .iter()
            .filter_map(|rule| match &rule.demand {
                Demand::Points(points) => Some(points),
                _ => None,
            });
        let Some(first) = rules.clone().next() else {
            return Some(());
        };
        let properties: Vec<_> = rules
            .filter(|it| (it.x, it.y) == (first.x, first.y))
            .map(|it| it.property)
            .collect();
        let has = |property| properties.contains(&property);
        let steps = [first.x, first.y].map(|var| self.plan.step(var));
        let point = |slot| {
            steps
                .map(|step| self.partial.rank(step, run.repetition(slot)))
                .into()
        };
        let mut points: Vec<Point> = (0..run.len()).map(point).collect();
        let holds =
            |property, points: &[Point]| !has(property) || find_fault(property, points).is_none();
        let [whole_x, whole_y] = steps.map(|step| self.partial.window(step, run.repetition(0)));
        let span = |of: fn(&Point) -> i64| {
            Some(Window::new(
                points.iter().map(of).min()?,
                points.iter().map(of).max()?,
            ))
        };
        // The drafts' own box comes first, so that a band of small values gives a small polygon.
        let boxes = [[span(|it| it.0)?, span(|it| it.1)?], [whole_x?, whole_y?]];
        let (count, may_build) = (points.len(), self.edited.is_none());
        if !holds(PlaneProperty::Convex, &points) {
            may_build.then_some(())?;
            points = boxes
                .iter()
                .find_map(|&room| convex(count, room, self.random))?;
        } else if !holds(PlaneProperty::NoThreeCollinear, &points) {
            may_build.then_some(())?;
            points = boxes
                .iter()
                .find_map(|&room| on_a_parabola(count, room, self.random))?;
        }
        if !holds(PlaneProperty::SimplePolygon, &points) {
            points = untangled(points, boxes[0], self.random)?;
            holds(PlaneProperty::SimplePolygon, &points).then_some(())?;
        }
        // Unless told otherwise, a polygon runs counterclockwise, as most statements promise.
        let is_polygon = properties
            .iter()
            .any(|&it| it != PlaneProperty::NoThreeCollinear);
        let is_told = has(PlaneProperty::Clockwise) || has(PlaneProperty::Counterclockwise);
        if is_polygon
            && (may_build || is_told)
            && count >= 3
            && (direction(&points) < 0) != has(PlaneProperty::Clockwise)
        {
            points.reverse();
        }
        for (slot, point) in points.into_iter().enumerate() {
            self.partial.set(steps[0], run.repetition(slot), point.0);
            self.partial.set(steps[1], run.repetition(slot), point.1);
        }
        Some(())
    }
}

/// Some vertices of a polygon whose opposite sides are equal, stretched to fill the room.
fn convex(count: usize, room: [Window; 2], random: &mut Random) -> Option<Vec<Point>> {
    let [width, height] = room.map(|window| window.width() as i64);
    let size = |sides: &[Point]| {
        sides.iter().fold((0i64, 0i64), |(w, h), (x, y)| {
            (w.saturating_add(x.abs()), h.saturating_add(y.abs()))
        })
    };
    let fits = |sides: &Vec<Point>| size(sides).0 <= width && size(sides).1 <= height;
    let (needed, spare) = (
        count.div_ceil(2),
        random.any_magnitude(count as u64 / 2 + 3) as usize,
    );
    let mut sides = [(needed + spare, 7), (needed + spare, 4), (needed, 6)]
        .into_iter()
        .find_map(|(half, quarters)| {
            let reach =
                [width, height].map(|side| (i128::from(side) * quarters / 4 / half as i128) as i64);
            random_directions(half, reach, random).filter(fits)
        })
        .or_else(|| Some(shortest_directions().take(needed).collect()).filter(fits))?;
    sides.sort_unstable_by(|&a, &b| 0.cmp(&turn((0, 0), a, b)));
    let (own_width, own_height) = size(&sides);
    let scale = (
        width.checked_div(own_width)?,
        height.checked_div(own_height)?,
    );
    let leftmost: i64 = sides.iter().map(|side| side.0.min(0)).sum();
    let mut at = (room[0].least - leftmost * scale.0, room[1].least);
    if random.one_in(2) {
        at = (
            at.0 + width - own_width * scale.0,
            at.1 + height - own_height * scale.1,
        );
    }

    let mut vertices = Vec::with_capacity(2 * sides.len());
    for (x, y) in sides
        .iter()
        .copied()
        .chain(sides.iter().map(|&(x, y)| (-x, -y)))
    {
        vertices.push(at);
        at = (at.0 + x * scale.0, at.1 + y * scale.1);
    }
    let mut is_kept: Vec<bool> = (0..vertices.len()).map(|place| place < count).collect();
    random.shuffle(&mut is_kept);
    let mut kept: Vec<Point> = vertices
        .into_iter()
        .zip(is_kept)
        .filter(|it| it.1)
        .map(|it| it.0)
        .collect();
    kept.rotate_left(random.index(count));
    Some(kept)
}

/// Vectors of different slopes that point upward or to the right.
fn random_directions(
    count: usize,
    [wide, high]: [i64; 2],
    random: &mut Random,
) -> Option<Vec<Point>> {
    let (mut slopes, mut vectors) = (HashSet::new(), Vec::with_capacity(count));
    let is_roomy = i128::from(wide) * i128::from(high) >= count as i128;
    for _ in 0..if is_roomy { 6 * count + 16 } else { 0 } {
        let (x, y) = (random.between(-wide, wide), random.between(0, high));
        let unit = gcd(x.into(), y.into()) as i64;
        if (y, x) > (0, 0) && slopes.insert((x / unit, y / unit)) {
            vectors.push((x, y));
        }
        if vectors.len() == count {
            return Some(vectors);
        }
    }
    None
}

/// A line meets a parabola modulo a prime at most twice.
fn on_a_parabola(count: usize, room: [Window; 2], random: &mut Random) -> Option<Vec<Point>> {
    let prime = greatest_prime(i128::from(room[0].width().min(room[1].width())) + 1)
        .filter(|&it| it >= count as i128)? as i64;
    let mut chosen = BTreeSet::new();
    for last in prime - count as i64..prime {
        if !chosen.insert(random.between(0, last)) {
            chosen.insert(last);
        }
    }
    let [a, b, c] = [1, 0, 0].map(|least| i128::from(random.between(least, prime - 1)));
    let height = |x: i128| (((a * x + b) % i128::from(prime) * x + c) % i128::from(prime)) as i64;
    let [wide, high] = room.map(|window| window.width() as i64 / (prime - 1));
    let mut points: Vec<Point> = chosen
        .into_iter()
        .map(|x| {
            (
                room[0].least + x * wide,
                room[1].least + height(x.into()) * high,
            )
        })
        .collect();
    random.shuffle(&mut points);
    Some(points)
}

/// The same different points in an order whose sides do not cross: a fan, or two chains along either axis.
/// `None`, before the sorting, if their box is flat or has too few points.
fn untangled(mut points: Vec<Point>, own: [Window; 2], random: &mut Random) -> Option<Vec<Point>> {
    let (count, kind) = (points.len(), random.up_to(2));
    let start = random.index(count);
    let [wide, high] = own.map(|it| u128::from(it.width()) + 1);
    (wide.min(high) > 1 && wide.saturating_mul(high) >= count as u128).then_some(())?;
    points.sort_unstable_by_key(|&(x, y)| if kind == 2 { (y, x) } else { (x, y) });
    let (first, last) = (points[0], points[count - 1]);
    if kind == 0 {
        points[1..].sort_by(|&a, &b| 0.cmp(&turn(first, a, b)));
        let last = points[count - 1];
        let on_last_ray = points[1..]
            .iter()
            .rev()
            .take_while(|&&it| turn(first, it, last) == 0)
            .count();
        points[count - on_last_ray..].reverse();
    } else {
        let way = if points.iter().any(|&it| turn(first, last, it) > 0) {
            1
        } else {
            -1
        };
        let (back, onward): (Vec<_>, Vec<_>) = points
            .iter()
            .partition(|&&it| turn(first, last, it).signum() == way);
        points = onward.into_iter().chain(back.into_iter().rev()).collect();
    }
    points.rotate_left(start);
    Some(points)
}
