//! Rules about all pairs of positions, and an index that checks the usual ones without trying each pair.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::arithmetic::gcd;
use crate::{Expr, Input, Model, Op, Place, Relation, SeriesId, Test};

/// The test holds for each position of the run with each other position of `other`.
#[derive(Clone, Debug)]
pub struct Pairs {
    pub test: Test,
    pub other: SeriesId,
    /// The test holds wherever two positions differ in one of these.
    pub keys: Vec<Expr>,
    pub rest: Rest,
}

/// What two positions with equal keys need.
#[derive(Clone, Debug, PartialEq)]
pub enum Rest {
    /// Nothing saves them.
    Nothing,
    /// Their intervals, from the first expression to the second, do not meet.
    Apart(Expr, Expr),
    /// Their vectors are not parallel.
    Skew(Expr, Expr),
    /// The test, tried on each pair.
    Test,
}

fn is_own(expr: &Expr) -> bool {
    !expr.contains(|part| *part == Expr::OtherPosition)
}

impl Pairs {
    pub(crate) fn new(model: &Model, test: Test, series: SeriesId, other: SeriesId) -> Self {
        let swap = |expr: &Expr| expr.rewrite(&mut |part| swapped(model, series, part));
        let parts = match &test {
            _ if series != other => Vec::new(),
            Test::Any(parts) => parts.iter().collect(),
            only => vec![only],
        };
        let (mut keys, mut others) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Test::Compare(left, Relation::NotEqual, right)
                    if swap(left) == *right && (is_own(left) || is_own(right)) =>
                {
                    keys.push(if is_own(left) { left } else { right }.clone());
                }
                part => others.push(part),
            }
        }
        let rest = match others[..] {
            [] if !keys.is_empty() => Some(Rest::Nothing),
            [only] => skew(only, &swap)
                .filter(|_| keys.is_empty())
                .or_else(|| spaced(only, &swap, |it| model.is_steady(it, series))),
            [first, second] => apart(first, second, &swap),
            _ => None,
        };
        Self {
            rest: rest.unwrap_or(Rest::Test),
            test,
            other,
            keys,
        }
    }
}

fn swapped(model: &Model, series: SeriesId, part: &Expr) -> Option<Expr> {
    match part {
        Expr::Value(var) if model.var(*var).series == series => {
            Some(Expr::At(*var, Box::new(Expr::OtherPosition)))
        }
        Expr::At(var, index)
            if **index == Expr::OtherPosition && model.var(*var).series == series =>
        {
            Some(Expr::Value(*var))
        }
        Expr::Repetition(own) if *own == series => Some(Expr::OtherPosition),
        Expr::OtherPosition => Some(Expr::Repetition(series)),
        Expr::Total(_) => Some(part.clone()),
        _ => None,
    }
}

type Swap<'a> = dyn Fn(&Expr) -> Expr + 'a;

/// The test as `low < high`.
fn strict(test: &Test) -> Option<(Expr, Expr)> {
    match test.clone() {
        Test::Compare(low, Relation::Less, high) | Test::Compare(high, Relation::Greater, low) => {
            Some((low, high))
        }
        Test::Compare(low, Relation::AtMost, high)
        | Test::Compare(high, Relation::AtLeast, low) => Some((low.plus(-1), high)),
        _ => None,
    }
}

/// `r[i] < l[j] or r[j] < l[i]`
fn apart(first: &Test, second: &Test, swap: &Swap) -> Option<Rest> {
    let (mut first, mut second) = (strict(first)?, strict(second)?);
    if !is_own(&first.0) {
        std::mem::swap(&mut first, &mut second);
    }
    let is_mirrored = (swap(&first.0), swap(&first.1)) == second;
    (is_mirrored && is_own(&first.0) && is_own(&second.1)).then_some(Rest::Apart(second.1, first.0))
}

/// `|x[i] - x[j]| >= d`
fn spaced(test: &Test, swap: &Swap, is_steady: impl Fn(&Expr) -> bool) -> Option<Rest> {
    let (gap, Expr::Abs(difference)) = strict(test)? else {
        return None;
    };
    let Expr::Binary(Op::Subtract, left, right) = *difference else {
        return None;
    };
    let (own, other) = if is_own(&left) {
        (*left, *right)
    } else {
        (*right, *left)
    };
    // With a negative gap the two tests differ, but then the first always holds and the intervals are empty.
    let fits = is_own(&own) && swap(&own) == other && is_own(&gap) && is_steady(&gap);
    fits.then(|| Rest::Apart(own.clone(), own.with(Op::Add, gap)))
}

/// `x[i] * y[j] != x[j] * y[i]`
fn skew(test: &Test, swap: &Swap) -> Option<Rest> {
    let Test::Compare(left @ Expr::Binary(Op::Multiply, a, b), Relation::NotEqual, right) = test
    else {
        return None;
    };
    let (own, other) = if is_own(a) {
        (a, swap(b))
    } else {
        (b, swap(a))
    };
    (swap(left) == *right && is_own(own) && is_own(&other))
        .then(|| Rest::Skew((**own).clone(), other))
}

/// The positions of one run that were taken in so far, of which no two conflict.
#[derive(Default)]
pub struct PairIndex {
    groups: HashMap<Vec<i128>, Group>,
    /// For vectors: any position, and one whose vector is zero and so parallel to all.
    any: Option<i128>,
    zero: Option<i128>,
}

#[derive(Default)]
struct Group {
    /// With the interval, if there is one that runs backwards.
    listed: Vec<(i128, (i128, i128))>,
    intervals: BTreeMap<(i128, i128), i128>,
}

/// What the index needs to know of one position.
pub struct Entry {
    position: i128,
    key: Vec<i128>,
    interval: (i128, i128),
}

impl PairIndex {
    /// `None` if the rule does not apply to the current position of `series`.
    pub fn entry(
        pairs: &Pairs,
        series: SeriesId,
        input: &Input,
        place: &mut Place,
    ) -> Option<Entry> {
        let mut eval = |expr: &Expr| place.eval(input, expr);
        let mut key = pairs
            .keys
            .iter()
            .map(&mut eval)
            .collect::<Option<Vec<_>>>()?;
        let mut interval = (0, 0);
        match &pairs.rest {
            Rest::Apart(from, to) => interval = (eval(from)?, eval(to)?),
            Rest::Skew(x, y) => {
                let (x, y) = (eval(x)?, eval(y)?);
                let unit = gcd(x, y).max(1) * if (x, y) < (0, 0) { -1 } else { 1 };
                key = vec![x / unit, y / unit];
            }
            Rest::Nothing | Rest::Test => {}
        }
        Some(Entry {
            position: eval(&Expr::Repetition(series))?,
            key,
            interval,
        })
    }

    /// A position with which the current one breaks the rule.
    pub fn conflict(
        &self,
        pairs: &Pairs,
        series: SeriesId,
        entry: &Entry,
        input: &Input,
        place: &mut Place,
    ) -> Option<i128> {
        let fails = |place: &mut Place, other| {
            place.other = other;
            place.test(input, &pairs.test) == Some(false)
        };
        if pairs.other != series {
            let count = input
                .run(pairs.other, place.at(input.parent(pairs.other)))
                .len();
            return (1..=count as i128).find(|&other| fails(place, other));
        }
        let group = self.groups.get(&entry.key);
        let mut listed = group.iter().flat_map(|group| &group.listed);
        match pairs.rest {
            Rest::Skew(..) if entry.key == [0, 0] => self.any,
            Rest::Nothing | Rest::Skew(..) => listed.next().map(|it| it.0).or(self.zero),
            Rest::Apart(..) => {
                let (from, to) = entry.interval;
                let before = group?.intervals.range(..=(to, i128::MAX)).next_back();
                let candidates = before
                    .map(|(&interval, &position)| (position, interval))
                    .into_iter();
                candidates
                    .chain(listed.copied())
                    .find(|(_, other)| other.0 <= to && from <= other.1)
                    .map(|it| it.0)
            }
            Rest::Test => {
                let here = place.at(series);
                listed.map(|it| it.0).find(|&other| {
                    place.step(series, (here as i128 + other - entry.position) as usize);
                    let fails_from_there = fails(place, entry.position);
                    place.step(series, here);
                    fails_from_there || fails(place, other)
                })
            }
        }
    }

    pub fn insert(&mut self, pairs: &Pairs, entry: Entry) {
        self.any = Some(entry.position);
        if matches!(pairs.rest, Rest::Skew(..)) && entry.key == [0, 0] {
            self.zero = self.any;
        }
        let group = self.groups.entry(entry.key).or_default();
        match pairs.rest {
            Rest::Apart(..) if entry.interval.0 <= entry.interval.1 + 1 => {
                _ = group.intervals.insert(entry.interval, entry.position)
            }
            _ => group.listed.push((entry.position, entry.interval)),
        }
    }
}
