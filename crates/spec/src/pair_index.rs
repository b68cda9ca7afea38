//! Checks the usual rules about all pairs of positions without trying each pair.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use crate::arithmetic::gcd;
use crate::{Beside, Expr, Input, Pairs, Place, Rest, SeriesId};

type Keys = SmallVec<[i128; 2]>;
/// The intervals of a list, by their keys. Most keys have one.
type Reaches = HashMap<Keys, SmallVec<[Reach; 1]>>;

/// Spares the many short runs their regrowing. A long run may have few keys, or fail early.
const MAX_RESERVED: usize = 56;

/// The positions of one run that were taken in so far, of which no two conflict.
pub struct PairIndex {
    groups: HashMap<Keys, Group>,
    /// For vectors: any position, and one whose vector is zero and so parallel to all.
    any: Option<i128>,
    zero: Option<i128>,
    /// The other list, if the rule is between two.
    others: OnceCell<Reaches>,
}

/// Among the intervals that start at `start` or earlier, the one that ends last.
struct Reach {
    start: i128,
    end: i128,
    position: i128,
}

impl Beside {
    fn reaches(&self, count: usize, input: &Input, place: &mut Place) -> Reaches {
        let mut groups = Reaches::default();
        for position in 1..=count as i128 {
            place.other = position;
            let key: Option<Keys> = self
                .other_keys
                .iter()
                .map(|it| place.eval(input, it))
                .collect();
            let ends = self.other.each_ref().map(|it| place.eval(input, it));
            if let (Some(key), [Some(start), Some(end)]) = (key, ends) {
                groups.entry(key).or_default().push(Reach {
                    start,
                    end,
                    position,
                });
            }
        }
        for group in groups.values_mut() {
            group.sort_by_key(|it| it.start);
            for at in 1..group.len() {
                if group[at - 1].end > group[at].end {
                    (group[at].end, group[at].position) =
                        (group[at - 1].end, group[at - 1].position);
                }
            }
        }
        groups
    }
}

#[derive(Default)]
struct Group {
    /// Of intervals, the first and those that run backwards. So a group of one allocates nothing.
    listed: SmallVec<[(i128, (i128, i128)); 1]>,
    intervals: BTreeMap<(i128, i128), i128>,
}

/// What the index needs to know of one position.
pub struct Entry {
    position: i128,
    key: Keys,
    interval: (i128, i128),
}

impl PairIndex {
    /// For a run of so many positions.
    pub fn new(positions: usize) -> Self {
        Self {
            groups: HashMap::with_capacity(positions.min(MAX_RESERVED)),
            any: None,
            zero: None,
            others: OnceCell::new(),
        }
    }

    /// `None` if the rule does not apply to the current position of `series`.
    pub fn entry(
        pairs: &Pairs,
        series: SeriesId,
        input: &Input,
        place: &mut Place,
    ) -> Option<Entry> {
        let mut eval = |expr: &Expr| place.eval(input, expr);
        let mut key = pairs.keys.iter().map(&mut eval).collect::<Option<Keys>>()?;
        let mut interval = (0, 0);
        match &pairs.rest {
            Rest::Apart(from, to) => interval = (eval(from)?, eval(to)?),
            Rest::Beside(it) => interval = (eval(&it.own[0])?, eval(&it.own[1])?),
            Rest::Skew(x, y) => {
                let (x, y) = (eval(x)?, eval(y)?);
                let unit = gcd(x, y).max(1) * if (x, y) < (0, 0) { -1 } else { 1 };
                key = [x / unit, y / unit].into();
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
            let Rest::Beside(beside) = &pairs.rest else {
                return (1..=count as i128).find(|&other| fails(place, other));
            };
            let others = self
                .others
                .get_or_init(|| beside.reaches(count, input, place));
            let (group, (from, to)) = (others.get(&entry.key)?, entry.interval);
            let begun = group[..group.partition_point(|it| it.start <= to)].last()?;
            return (begun.end >= from).then_some(begun.position);
        }
        let group = self.groups.get(&entry.key);
        let mut listed = group.iter().flat_map(|group| &group.listed);
        match pairs.rest {
            Rest::Skew(..) if entry.key[..] == [0, 0] => self.any,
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
            Rest::Test | Rest::Beside(_) => {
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
        if matches!(pairs.rest, Rest::Beside(_)) {
            return;
        }
        self.any = Some(entry.position);
        if matches!(pairs.rest, Rest::Skew(..)) && entry.key[..] == [0, 0] {
            self.zero = self.any;
        }
        let group = self.groups.entry(entry.key).or_default();
        match pairs.rest {
            Rest::Apart(..)
                if !group.listed.is_empty() && entry.interval.0 <= entry.interval.1 + 1 =>
            {
                _ = group.intervals.insert(entry.interval, entry.position)
            }
            _ => group.listed.push((entry.position, entry.interval)),
        }
    }
}
