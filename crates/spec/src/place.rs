//! A position in an input, at which expressions are evaluated.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::{
    Expr, Held, Input, Key, Numeral, Op, SeriesId, Test, Total, TotalKind, VarId, arithmetic,
    numeral,
};

/// The current repetition of every series.
#[derive(Clone, Debug)]
pub struct Place {
    at: Vec<usize>,
    /// The latest value of each total, so that `a[i] <= max(a)` stays linear.
    totals: Known<i128>,
    /// For each list, the first position of each of its values.
    lists: Known<Positions>,
    /// For each total of slices, a segment tree of its terms.
    trees: Known<Vec<i128>>,
    /// The value of [`Expr::OtherPosition`].
    pub other: i128,
    /// What each `let` holds; empty until the first has been performed.
    pub state: Vec<Held>,
}

#[derive(Clone, Debug, Default)]
struct Positions {
    of_numbers: HashMap<i128, usize>,
    of_strings: HashMap<Text, usize>,
}

/// Most names fit without an allocation.
type Text = SmallVec<[u8; 16]>;

/// What was worked out for each total, in one repetition of its scope.
type Known<T> = Vec<(Arc<Total>, usize, T)>;

fn recall<T>(known: &Known<T>, total: &Arc<Total>, scope: usize) -> Option<usize> {
    known
        .iter()
        .position(|it| Arc::ptr_eq(&it.0, total) && it.1 == scope)
}

fn remember<T>(known: &mut Known<T>, total: &Arc<Total>, scope: usize, value: T) -> usize {
    known.retain(|it| !Arc::ptr_eq(&it.0, total));
    known.push((Arc::clone(total), scope, value));
    known.len() - 1
}

impl Place {
    pub fn new(input: &Input) -> Self {
        Self {
            at: vec![0; input.series_count()],
            totals: Vec::new(),
            lists: Vec::new(),
            trees: Vec::new(),
            other: 0,
            state: Vec::new(),
        }
    }

    #[inline]
    pub fn at(&self, series: SeriesId) -> usize {
        self.at[series.0]
    }

    /// Moves within the current run.
    #[inline]
    pub fn step(&mut self, series: SeriesId, repetition: usize) {
        self.at[series.0] = repetition;
    }

    /// Moves to any repetition, and the enclosing series with it.
    #[inline]
    pub fn seek(&mut self, input: &Input, mut series: SeriesId, mut repetition: usize) {
        while series != SeriesId::ROOT {
            self.at[series.0] = repetition;
            let parent = input.parent(series);
            let current = self.at[parent.0];
            repetition = [current, current + 1]
                .into_iter()
                .find(|&near| input.run(series, near).contains(&repetition))
                .unwrap_or_else(|| input.owner(series, repetition));
            series = parent;
        }
    }

    /// Must be called after a change to a value that a total reads.
    pub fn forget_totals(&mut self) {
        self.totals.clear();
        self.lists.clear();
        self.trees.clear();
    }

    /// Enough after a change within the current repetition of `scope`, if no wider total reads it.
    pub fn forget_totals_in(&mut self, scope: SeriesId) {
        self.totals.retain(|known| known.0.scope != scope);
        self.trees.retain(|known| known.0.scope != scope);
    }

    #[inline]
    pub fn eval(&mut self, input: &Input, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Value(var) => input.value(*var, self.at(input.column(*var).series)),
            _ => self.eval_compound(input, expr),
        }
    }

    fn eval_compound(&mut self, input: &Input, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Const(_) | Expr::Value(_) => self.eval(input, expr),
            Expr::At(var, index) => {
                let series = input.column(*var).series;
                let skipped = usize::try_from(self.eval(input, index)? - 1).ok()?;
                let mut run = input.run(series, self.at(input.parent(series)));
                input.value(*var, run.nth(skipped)?)
            }
            Expr::Repetition(series) => {
                let start = input.run(*series, self.at(input.parent(*series))).start;
                Some(self.at(*series) as i128 - start as i128 + 1)
            }
            Expr::Abs(inner) => Some(self.eval(input, inner)?.abs()),
            Expr::Binary(op, left, right) => {
                op.apply(self.eval(input, left)?, self.eval(input, right)?)
            }
            Expr::Total(total) => self.total(input, total),
            Expr::OtherPosition => Some(self.other),
            Expr::Held(state) => Some(self.state.get(state.0)?.number),
            Expr::Has(set, keys) => {
                let key = self.spelling(input, keys)?;
                Some(
                    self.state
                        .get(set.0)?
                        .members
                        .get(&key)
                        .map_or(0, |&count| count.into()),
                )
            }
            Expr::Cell(var, row, column) => {
                let series = input.column(*var).series;
                let rows = input.parent(series);
                let row = usize::try_from(self.eval(input, row)? - 1).ok()?;
                let column = usize::try_from(self.eval(input, column)? - 1).ok()?;
                let row = input.run(rows, self.at(input.parent(rows))).nth(row)?;
                input.value(*var, input.run(series, row).nth(column)?)
            }
            Expr::Find(key, list) => self.find(input, key, list),
            Expr::Slice(total, from, to) => {
                let (from, to) = (self.eval(input, from)?, self.eval(input, to)?);
                Some(self.slice(input, total, from, to))
            }
            Expr::Holds(test) => self.test(input, test).map(i128::from),
        }
    }

    /// `None` where the test reads a value that is not there.
    pub fn test(&mut self, input: &Input, test: &Test) -> Option<bool> {
        Some(match test {
            Test::Compare(left, relation, right) => {
                relation.holds(self.eval(input, left)?, self.eval(input, right)?)
            }
            Test::In(inner, values) => values.binary_search(&self.eval(input, inner)?).is_ok(),
            Test::Prime(inner) => arithmetic::is_prime(self.eval(input, inner)?),
            Test::SameText(first, second) => {
                self.string(input, *first)? == self.string(input, *second)?
            }
            Test::Not(inner) => !self.test(input, inner)?,
            Test::Matches(var, pattern) => pattern.matches(self.string(input, *var)?),
            Test::Order(left, relation, right) => {
                let order =
                    numeral::compare(&self.numeral(input, left)?, &self.numeral(input, right)?);
                relation.holds(order, std::cmp::Ordering::Equal)
            }
            Test::Any(parts) => {
                for part in parts {
                    if self.test(input, part)? {
                        return Some(true);
                    }
                }
                false
            }
            Test::All(parts) => {
                for part in parts {
                    if !self.test(input, part)? {
                        return Some(false);
                    }
                }
                true
            }
        })
    }

    #[inline]
    pub fn passes(&mut self, input: &Input, guards: &[Test]) -> bool {
        guards
            .iter()
            .all(|guard| self.test(input, guard) == Some(true))
    }

    fn total(&mut self, input: &Input, total: &Arc<Total>) -> Option<i128> {
        let scope = self.at(total.scope);
        if let Some(slot) = recall(&self.totals, total, scope) {
            return Some(self.totals[slot].2);
        }
        let value = self.fold(input, total)?;
        remember(&mut self.totals, total, scope, value);
        Some(value)
    }

    /// The character codes of the string here.
    pub fn string<'a>(&self, input: &'a Input, var: VarId) -> Option<&'a [i64]> {
        input.string(var, self.at(input.parent(input.column(var).series)))
    }

    pub fn numeral<'a>(
        &mut self,
        input: &'a Input,
        numeral: &'a Numeral,
    ) -> Option<Cow<'a, [i64]>> {
        Some(match numeral {
            Numeral::Text(var) => self.string(input, *var)?.into(),
            Numeral::Fixed(codes) => codes[..].into(),
            Numeral::Small(expr) => numeral::spell(self.eval(input, expr)?).into(),
        })
    }

    /// Appends a spelling of the key that no other value has, even as part of a tuple.
    pub fn spell(&mut self, input: &Input, key: &Key, spelling: &mut Vec<i64>) -> Option<()> {
        match key {
            Key::Number(expr) => {
                let value = self.eval(input, expr)?;
                spelling.extend([value as i64, (value >> 64) as i64]);
            }
            Key::Pair(_) => self.spell(input, &Key::Number(key.as_expr()), spelling)?,
            Key::Text(var) => spelling.extend(self.string(input, *var)?.iter().chain(&[0])),
        }
        Some(())
    }

    /// Visits the repetitions that a total takes in, with their places in it from 0, and comes back.
    fn each_term(&mut self, input: &Input, total: &Total, mut visit: impl FnMut(&mut Self, usize)) {
        let outside = self.at.clone();
        for (place, repetition) in input
            .within(total.series, total.scope, self.at(total.scope))
            .enumerate()
        {
            self.seek(input, total.series, repetition);
            if self.passes(input, &total.guards) {
                visit(self, place);
            }
        }
        self.at = outside;
    }

    fn find(&mut self, input: &Input, key: &Key, list: &Arc<Total>) -> Option<i128> {
        let text = |place: &Self, var| -> Option<Text> {
            Some(
                place
                    .string(input, var)?
                    .iter()
                    .map(|&it| it as u8)
                    .collect(),
            )
        };
        // First, as it may look up another list.
        let number = match key {
            Key::Number(expr) => self.eval(input, expr)?,
            Key::Pair([x, y]) => {
                let high = Op::Multiply.apply(self.eval(input, x)?, Key::PAIR_BASE)?;
                Op::Add.apply(high, self.eval(input, y)?)?
            }
            Key::Text(_) => 0,
        };
        let scope = self.at(list.scope);
        let slot = recall(&self.lists, list, scope).unwrap_or_else(|| {
            let mut positions = Positions::default();
            self.each_term(input, list, |here, place| {
                match (key, list.term.variable()) {
                    (Key::Text(_), Some(var)) => text(here, var)
                        .map(|it| positions.of_strings.entry(it).or_insert(place + 1)),
                    _ => (here.eval(input, &list.term))
                        .map(|it| positions.of_numbers.entry(it).or_insert(place + 1)),
                };
            });
            remember(&mut self.lists, list, scope, positions)
        });
        let positions = &self.lists[slot].2;
        let position = match key {
            Key::Text(var) => positions.of_strings.get(&text(self, *var)?),
            Key::Number(_) | Key::Pair(_) => positions.of_numbers.get(&number),
        };
        Some(position.map_or(0, |&it| it as i128))
    }

    fn slice(&mut self, input: &Input, total: &Arc<Total>, from: i128, to: i128) -> i128 {
        let (scope, kind) = (self.at(total.scope), total.kind);
        let length = input.run(total.series, scope).len();
        let slot = recall(&self.trees, total, scope).unwrap_or_else(|| {
            let mut tree = vec![kind.empty(); 2 * length];
            self.each_term(input, total, |here, place| {
                tree[length + place] = here.eval(input, &total.term).unwrap_or(kind.empty())
            });
            for node in (1..length).rev() {
                tree[node] = kind.fold(tree[2 * node], tree[2 * node + 1]);
            }
            remember(&mut self.trees, total, scope, tree)
        });
        let leaf = |position: i128| length + position.clamp(0, length as i128) as usize;
        let (tree, mut value) = (&self.trees[slot].2, kind.empty());
        let (mut left, mut right) = (leaf(from - 1), leaf(to));
        while left < right {
            if left % 2 == 1 {
                value = kind.fold(value, tree[left]);
            }
            if right % 2 == 1 {
                value = kind.fold(value, tree[right - 1]);
            }
            (left, right) = (left.div_ceil(2), right / 2);
        }
        value
    }

    fn fold(&mut self, input: &Input, total: &Total) -> Option<i128> {
        let repetitions = input.within(total.series, total.scope, self.at(total.scope));
        if let (Expr::Value(var), []) = (&total.term, total.guards.as_slice()) {
            let column = input.column(*var);
            if column.series == total.series && !total.kind.groups() {
                return Some(fold_plain(
                    total.kind,
                    column.stored.get(repetitions.clone())?,
                    column.bias,
                ));
            }
        }
        // A count of one mark, which a grid of millions of cells asks for at each check.
        if let (Expr::Holds(test), TotalKind::Sum, []) =
            (&total.term, total.kind, &total.guards[..])
            && let Test::Compare(Expr::Value(var), relation, Expr::Const(mark)) = &**test
            && let column = input.column(*var)
            && column.series == total.series
            && let Some(stored) = column.stored.get(repetitions)
        {
            let holds = |it: &&i64| relation.holds(i128::from(**it) + column.bias, *mark);
            return Some(stored.iter().filter(holds).count() as i128);
        }
        let (mut value, mut different) = (total.kind.empty(), Vec::new());
        self.each_term(input, total, |here, _| {
            match (here.eval(input, &total.term), total.kind) {
                (Some(term), kind) if kind.groups() => different.push(term),
                (Some(term), kind) => value = kind.fold(value, term),
                (None, _) => {}
            }
        });
        different.sort_unstable();
        let groups = different.chunk_by(|a, b| a == b);
        Some(groups.fold(value, |value, group| {
            total.kind.fold(value, group.len() as i128)
        }))
    }
}

fn fold_plain(kind: TotalKind, stored: &[i64], bias: i128) -> i128 {
    let value = |stored: &i64| i128::from(*stored) + bias;
    match kind {
        TotalKind::Sum => stored.iter().map(value).sum(),
        TotalKind::Xor
        | TotalKind::Product
        | TotalKind::Gcd
        | TotalKind::Distinct
        | TotalKind::Frequency => stored
            .iter()
            .map(value)
            .fold(kind.empty(), |total, term| kind.fold(total, term)),
        TotalKind::Max => stored.iter().max().map_or(kind.empty(), value),
        TotalKind::Min => stored.iter().min().map_or(kind.empty(), value),
    }
}
