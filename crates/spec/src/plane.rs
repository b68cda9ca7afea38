//! Finds where a list of points fails to be a convex or simple polygon, or has three on a line.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use crate::PlaneProperty;

pub type Point = (i64, i64);

/// Coordinates up to this size keep every cross product within 128 bits.
pub const MAX_COORDINATE: i128 = 1 << 61;

const FIRST_SIDES: usize = 24;

/// Positive if the way from `a` by `b` to `c` turns left.
pub fn turn(a: Point, b: Point, c: Point) -> i128 {
    // A product of 64-bit factors is one instruction, and this is the inner loop of every sweep.
    let near = |(x, y): Point| Some((x.checked_sub(a.0)?, y.checked_sub(a.1)?));
    if let Some((b, c)) = near(b).zip(near(c)) {
        return i128::from(b.0) * i128::from(c.1) - i128::from(b.1) * i128::from(c.0);
    }
    let from_a = |(x, y): Point| {
        (
            i128::from(x) - i128::from(a.0),
            i128::from(y) - i128::from(a.1),
        )
    };
    let (b, c) = (from_a(b), from_a(c));
    b.0.saturating_mul(c.1)
        .saturating_sub(b.1.saturating_mul(c.0))
}

/// The place of a point at fault, and what is wrong.
pub fn find_fault(property: PlaneProperty, points: &[Point]) -> Option<(usize, &'static str)> {
    let is_huge =
        |&(x, y): &Point| i128::from(x.unsigned_abs().max(y.unsigned_abs())) > MAX_COORDINATE;
    if let Some(place) = points.iter().position(is_huge) {
        return Some((place, "this point is out of range"));
    }
    match property {
        PlaneProperty::NoThreeCollinear => Some((
            third_on_a_line(points)?,
            "this point is on a line with two earlier ones",
        )),
        _ if points.len() < 3 => Some((0, "there are fewer than three points")),
        PlaneProperty::Convex => Some((
            dent(points)?,
            "the polygon is not strictly convex at this point",
        )),
        PlaneProperty::SimplePolygon if is_plainly_simple(points) => None,
        PlaneProperty::SimplePolygon => {
            Some((crossing(points)?, "the side that starts here meets another"))
        }
        PlaneProperty::Clockwise => {
            (direction(points) >= 0).then_some((0, "the polygon does not run clockwise"))
        }
        PlaneProperty::Counterclockwise => {
            (direction(points) <= 0).then_some((0, "the polygon does not run counterclockwise"))
        }
    }
}

fn corner(points: &[Point], at: usize) -> [Point; 3] {
    [points.len() - 1, 0, 1].map(|step| points[(at + step) % points.len()])
}

/// Positive if a simple polygon runs counterclockwise, as it then does at its least vertex.
pub fn direction(points: &[Point]) -> i128 {
    let [a, b, c] = corner(
        points,
        (0..points.len()).min_by_key(|&at| points[at]).unwrap_or(0),
    );
    turn(a, b, c).signum()
}

fn dent(points: &[Point]) -> Option<usize> {
    let (way, mut reversals) = (direction(points), 0);
    (0..points.len()).find(|&at| {
        let [a, b, c] = corner(points, at);
        reversals += usize::from((a < b) != (b < c));
        turn(a, b, c).signum() * way <= 0 || reversals > 2
    })
}

fn third_on_a_line(points: &[Point]) -> Option<usize> {
    if points.len() < 3 || dent(points).is_none() {
        return None;
    }
    (2..points.len()).find(|&last| {
        let centre = points[last];
        let upward =
            |&(x, y): &Point| (x - centre.0, y - centre.1).max((centre.0 - x, centre.1 - y));
        let mut rays: Vec<Point> = points[..last].iter().map(upward).collect();
        rays.contains(&(0, 0)) || {
            rays.sort_unstable_by(|&a, &b| turn((0, 0), a, b).cmp(&0));
            rays.windows(2).any(|two| turn((0, 0), two[0], two[1]) == 0)
        }
    })
}

/// A fan, or two chains along either axis, as most large polygons are. It spares them the sweep.
fn is_plainly_simple(points: &[Point]) -> bool {
    let from_least = |turned: fn(&Point) -> Point| {
        let mut points: Vec<_> = points.iter().map(turned).collect();
        let least = (0..points.len()).min_by_key(|&at| points[at]);
        points.rotate_left(least.unwrap_or(0));
        points
    };
    let is_fan = |points: &[Point]| {
        let turns = |two: &[Point]| turn(points[0], two[0], two[1]).signum();
        let way = turns(&points[1..]);
        way != 0 && points[1..].windows(2).all(|two| turns(two) == way)
    };
    let upright = from_least(|&it| it);
    is_fan(&upright) || is_two_chains(&upright) || is_two_chains(&from_least(|&(x, y)| (y, x)))
}

/// From the least point, which is the first, to the greatest and back, on either side of their line.
fn is_two_chains(points: &[Point]) -> bool {
    let top = points.windows(2).take_while(|it| it[0] < it[1]).count();
    let side = |point: &Point| turn(points[0], points[top], *point).signum();
    let is_apart = |one: &[Point], other: &[Point]| {
        one.first().map(side).is_some_and(|way| {
            way != 0
                && one.iter().all(|it| side(it) == way)
                && other.iter().all(|it| side(it) != way)
        })
    };
    let (onward, back) = (&points[top.min(1)..top], &points[top + 1..]);
    points[top..].is_sorted_by(|a, b| a > b)
        && points[points.len() - 1] > points[0]
        && (is_apart(onward, back) || is_apart(back, onward))
}

/// From its lesser end to its greater. Sides are ordered by how a sweeping line meets them.
#[derive(Clone, Copy)]
struct Side {
    from: Point,
    to: Point,
    place: usize,
}

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.from > other.from {
            return other.cmp(self).reverse();
        }
        let side = |point| 0.cmp(&turn(self.from, self.to, point));
        side(other.from).then_with(|| side(other.to))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Side {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Side {}

impl Side {
    fn meets(&self, other: &Self) -> bool {
        let straddles = |a: &Self, b: &Self| {
            turn(a.from, a.to, b.from).signum() * turn(a.from, a.to, b.to).signum() <= 0
        };
        self.from.max(other.from) <= self.to.min(other.to)
            && straddles(self, other)
            && straddles(other, self)
    }
}

/// Shamos and Hoey's sweep: two sides that meet are neighbours at some time before.
fn crossing(points: &[Point]) -> Option<usize> {
    let count = points.len();
    let side = |place: usize| {
        let (a, b) = (points[place], points[(place + 1) % count]);
        Side {
            from: a.min(b),
            to: a.max(b),
            place,
        }
    };
    // Most drafts fail at once, and are spared the sorting.
    let meets_earlier = |&place: &usize| (0..place - 1).any(|it| side(it).meets(&side(place)));
    let is_flat =
        || points[0] != points[1] && points.iter().all(|&it| turn(points[0], points[1], it) == 0);
    let early = (2..FIRST_SIDES.min(count - 1)).find(meets_earlier);
    let early = early.or_else(|| is_flat().then_some(count - 1));
    if let Some(place) = early.or_else(|| crate::check::first_repeat(|| points.iter())) {
        return Some(place);
    }
    let ends = |side: Side| [(side.from, true, side.place), (side.to, false, side.place)];
    let mut events: Vec<_> = (0..count).map(side).flat_map(ends).collect();
    events.sort_unstable();
    let clash = |a: Option<Side>, b: Option<Side>| {
        let (a, b) = (a?, b?);
        let are_neighbours = [1, count - 1].contains(&a.place.abs_diff(b.place));
        (!are_neighbours && a.meets(&b)).then_some(a.place.max(b.place))
    };
    let mut swept = BTreeSet::new();
    events.into_iter().find_map(|(_, starts, place)| {
        let side = side(place);
        let below = swept.range(..side).next_back().copied();
        let above = swept.range((Excluded(side), Unbounded)).next().copied();
        match starts {
            true if !swept.insert(side) => Some(place),
            true => clash(below, Some(side)).or(clash(Some(side), above)),
            false => {
                swept.remove(&side);
                clash(below, above)
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_plainly_simple_passes_the_sweep() {
        let mut plain = 0;
        for count in 3..=6 {
            for code in 0..9_i64.pow(count) {
                let digit = |place| code / 9_i64.pow(place) % 9;
                let points: Vec<_> = (0..count).map(digit).map(|it| (it / 3, it % 3)).collect();
                if is_plainly_simple(&points) {
                    assert_eq!(crossing(&points), None, "{points:?}");
                    plain += 1;
                }
            }
        }
        assert!(plain > 5000, "{plain}");
    }
}
