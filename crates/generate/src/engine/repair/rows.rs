//! Keeps rules between the values of one line that no bound can express: a point in a circle, an
//! equation modulo a prime, or three ordered values that never come again.

use cairn_spec::solve::Interval;
use cairn_spec::{Demand, Expr, Input, Op, Place, Relation, Rule, SeriesId, Spec, Test, VarId};
use foldhash::{HashSet, HashSetExt};

use super::{Found, Repair, looks_beyond_its_row};
use crate::engine::plan::Plan;
use crate::random::Random;

/// Tries near the drafted line, and then anywhere, before the lines are listed in order.
const NEAR_TRIES: u32 = 96;
const FAR_TRIES: u32 = 96;
const MAX_LISTED: usize = 50_000_000;

#[derive(Debug)]
pub(super) struct Rows {
    series: SeriesId,
    /// The variables that may be changed.
    moved: Vec<VarId>,
    /// Every test that reads one of them.
    tests: Vec<Rule>,
    distinct: Option<Rule>,
}

pub(super) fn find(spec: &Spec, plan: &Plan, sizes: &[VarId]) -> Vec<Found> {
    let series = (1..spec.model().series.len()).map(SeriesId);
    series
        .filter_map(|series| in_series(spec, plan, sizes, series))
        .collect()
}

fn in_series(spec: &Spec, plan: &Plan, sizes: &[VarId], series: SeriesId) -> Option<Found> {
    let (model, rules) = (spec.model(), spec.rules());
    let own = |rule: &Rule| {
        let mut own = rule.variables();
        own.retain(|&var| model.var(var).series == series);
        own
    };
    let is_hard = |rule: &Rule| match &rule.demand {
        Demand::Distinct(members) => members.len() > 2 && super::implied::is_chain(spec, members),
        Demand::Test(test @ Test::Compare(_, relation, _)) => {
            let is_filtered = |var: &VarId| !plan.step(*var).filters.is_empty();
            let is_curved = |part: &Expr| match part {
                Expr::Binary(Op::Multiply, _, by) => by.constant().is_none(),
                _ => matches!(part, Expr::Binary(Op::Power | Op::Remainder, ..)),
            };
            *relation != Relation::NotEqual
                && own(rule).len() > 1
                && own(rule).iter().any(is_filtered)
                && test.contains(is_curved)
        }
        _ => false,
    };
    let places = 0..rules.len();
    let mut deferred: Vec<usize> = places
        .filter(|&place| rules[place].series == series && is_hard(&rules[place]))
        .collect();
    let mut moved: Vec<VarId> = deferred.iter().flat_map(|&it| own(&rules[it])).collect();
    moved.sort();
    moved.dedup();
    let is_plain = |var: &VarId| model.var(*var).is_number() && !sizes.contains(var);
    if moved.is_empty() || !moved.iter().all(is_plain) {
        return None;
    }
    let (mut tests, mut distinct) = (Vec::new(), None);
    for (place, rule) in rules.iter().enumerate() {
        if !rule.variables().iter().any(|var| moved.contains(var)) {
            continue;
        }
        match &rule.demand {
            _ if rule.series != series || looks_beyond_its_row(rule) => return None,
            Demand::Test(_) => tests.push(rule.clone()),
            Demand::Distinct(members) if distinct.is_none() && own(rule) == *members => {
                distinct = Some(rule.clone());
                deferred.push(place);
            }
            _ => return None,
        }
    }
    let rows = Rows {
        series,
        moved,
        tests,
        distinct,
    };
    Some((deferred, Repair::Rows(Box::new(rows))))
}

/// One run under repair.
struct Mending<'a> {
    rows: &'a Rows,
    input: &'a mut Input,
    place: Place,
    random: &'a mut Random,
    ranges: Vec<Interval>,
    seen: HashSet<Vec<i64>>,
    /// A line that passed the tests, towards which others are pulled.
    inside: Vec<i128>,
    /// The number of bits by which the last repair had to move.
    last_reach: u32,
    /// The next line to list, once random ones have run out.
    cursor: Option<Vec<i128>>,
}

impl Rows {
    pub fn apply(&self, spec: &Spec, plan: &Plan, input: &mut Input, random: &mut Random) {
        for parent in 0..input.run_count(self.series) {
            let run = input.run(self.series, parent);
            if run.is_empty() {
                continue;
            }
            let range = |var: &VarId| plan.step(*var).steady_range(spec.model(), input, run.start);
            let ranges: Vec<_> = self.moved.iter().map(range).collect();
            let mut mending = Mending {
                rows: self,
                place: Place::new(input),
                input,
                random,
                inside: (ranges.iter().map(|it| 0.clamp(it.least, it.greatest))).collect(),
                ranges,
                seen: HashSet::new(),
                last_reach: 0,
                cursor: None,
            };
            if run.into_iter().any(|row| !mending.mend(plan, row)) {
                return;
            }
        }
    }
}

impl Mending<'_> {
    fn mend(&mut self, plan: &Plan, row: usize) -> bool {
        self.place.seek(self.input, self.rows.series, row);
        let mut steps = self.rows.moved.iter().map(|&var| plan.step(var));
        if !steps.all(|step| self.place.passes(self.input, &step.presence)) {
            return true;
        }
        let value = |var: &VarId| self.input.value(*var, row).unwrap_or(0);
        let mut drafted: Vec<i128> = self.rows.moved.iter().map(value).collect();
        if self.accepts(row, &drafted) {
            return true;
        }
        if self.cursor.is_none() {
            for attempt in 0..NEAR_TRIES {
                let reach = (self.last_reach.saturating_sub(1) + attempt / 3).min(62);
                let moved = self.near(&drafted, if attempt == 0 { 0 } else { 1 << reach });
                if self.accepts(row, &moved) || self.solve(row, moved) {
                    self.last_reach = reach;
                    return true;
                }
                self.store(row, &drafted);
                if !self.passes_tests() && self.congruence().is_none() {
                    drafted = self.border(row, drafted);
                }
            }
            for _ in 0..FAR_TRIES {
                let anywhere = self.near(&drafted, 1 << 64);
                if self.accepts(row, &anywhere) || self.solve(row, anywhere) {
                    return true;
                }
            }
        }
        self.list(row)
    }

    fn near(&mut self, line: &[i128], reach: i128) -> Vec<i128> {
        let moved = line.iter().zip(&self.ranges).map(|(value, range)| {
            let least = (value - reach).clamp(range.least, range.greatest);
            let greatest = (value + reach).clamp(range.least, range.greatest);
            least + i128::from(self.random.up_to((greatest - least) as u64))
        });
        moved.collect()
    }

    /// The last line that passes the tests, on the way from one that does to `outside`.
    fn border(&mut self, row: usize, mut outside: Vec<i128>) -> Vec<i128> {
        let mut inside = self.inside.clone();
        for _ in 0..10 {
            let middle: Vec<_> = (inside.iter().zip(&outside).map(|(a, b)| (a + b) / 2)).collect();
            self.store(row, &middle);
            match self.passes_tests() {
                true => inside = middle,
                false => outside = middle,
            }
        }
        inside
    }

    fn congruence(&self) -> Option<(Expr, Expr, Expr)> {
        self.rows.tests.iter().find_map(|rule| match rule.test()? {
            Test::Compare(Expr::Binary(Op::Remainder, whole, modulus), Relation::Equal, rest) => {
                Some(((**whole).clone(), (**modulus).clone(), rest.clone()))
            }
            _ => None,
        })
    }

    /// Solves an equation of remainders for one variable, if it is linear in that.
    fn solve(&mut self, row: usize, mut line: Vec<i128>) -> bool {
        let Some((whole, modulus, rest)) = self.congruence() else {
            return false;
        };
        let which = self.random.index(line.len());
        let least = self.ranges[which].least;
        let mut at = |value, expr: &Expr| {
            line[which] = value;
            self.store(row, &line);
            self.place.eval(self.input, expr)
        };
        let values = [
            (least, &whole),
            (least + 1, &whole),
            (least, &modulus),
            (least, &rest),
        ];
        let [
            Some(first),
            Some(second),
            Some(modulus @ 1..=0x4000_0000_0000_0000),
            Some(rest),
        ] = values.map(|(value, expr)| at(value, expr))
        else {
            return false;
        };
        let steps = inverse((second - first).rem_euclid(modulus), modulus)
            * (rest - first).rem_euclid(modulus);
        line[which] = least + steps.rem_euclid(modulus);
        self.ranges[which].contains(line[which]) && self.accepts(row, &line)
    }

    /// Takes the next line in counting order that is valid and new.
    fn list(&mut self, row: usize) -> bool {
        let first = self.ranges.iter().map(|range| range.least).collect();
        let mut line = self.cursor.take().unwrap_or(first);
        for _ in 0..MAX_LISTED {
            if self.accepts(row, &line) {
                self.cursor = Some(line);
                return true;
            }
            let Some(which) = (0..line.len()).rfind(|&it| line[it] < self.ranges[it].greatest)
            else {
                break;
            };
            line[which] += 1;
            (which + 1..line.len()).for_each(|later| line[later] = self.ranges[later].least);
        }
        false
    }

    fn store(&mut self, row: usize, line: &[i128]) {
        for (&var, value) in self.rows.moved.iter().zip(line) {
            self.input.stored_mut(var)[row] = (value - self.input.column(var).bias) as i64;
        }
    }

    fn passes_tests(&mut self) -> bool {
        self.rows.tests.iter().all(|rule| {
            !self.place.passes(self.input, &rule.guards)
                || rule
                    .test()
                    .and_then(|test| self.place.test(self.input, test))
                    != Some(false)
        })
    }

    /// Stores a line, and takes it if it is valid and new.
    fn accepts(&mut self, row: usize, line: &[i128]) -> bool {
        self.store(row, line);
        if !self.passes_tests() {
            return false;
        }
        if self.seen.is_empty() {
            self.inside = line.to_vec();
        }
        let Some(Demand::Distinct(members)) = self.rows.distinct.as_ref().map(|it| &it.demand)
        else {
            return true;
        };
        let key = members
            .iter()
            .map(|&var| self.input.column(var).stored[row]);
        self.seen.insert(key.collect())
    }
}

/// The inverse of `value` modulo `modulus` if it has one, by Euclid's algorithm.
fn inverse(value: i128, modulus: i128) -> i128 {
    let ((mut old, mut new), (mut old_factor, mut factor)) = ((modulus, value), (0, 1));
    while new != 0 {
        let quotient = old / new;
        (old, new) = (new, old - quotient * new);
        (old_factor, factor) = (factor, old_factor - quotient * factor);
    }
    i128::rem_euclid(old_factor, modulus)
}
