//! Keeps `(x, y) in (u, v)`: pairs that are edges of an earlier list, and walks along them.

use std::sync::Arc;

use cairn_spec::{Demand, Expr, Input, Key, Place, Rule, Spec, Test, Total, VarId};
use foldhash::{HashMap, HashSet};

use super::Repair;
use crate::random::Random;

type Edge = [i128; 2];
/// A variable and one of its repetitions.
type Cell = (VarId, usize);

#[derive(Debug)]
pub(super) struct ListedPairs {
    rule: Rule,
    key: [Expr; 2],
    list: Arc<Total>,
    /// The rule also takes the pair the other way round.
    is_undirected: bool,
    is_distinct: bool,
}

pub(super) fn find(spec: &Spec, rule: &Rule) -> Option<Repair> {
    fn lookup(test: &Test) -> Option<(&[Expr; 2], &Arc<Total>)> {
        match test.lookup()? {
            (Key::Pair(key), list) => Some((key, list)),
            _ => None,
        }
    }
    let (key, list, is_undirected) = match rule.test()? {
        Test::Any(parts) if let [one, other] = &parts[..] => {
            let ((key, list), ([x, y], other)) = (lookup(one)?, lookup(other)?);
            (list == other && [y, x] == key.each_ref()).then_some((key, list, true))?
        }
        test => lookup(test).map(|(key, list)| (key, list, false))?,
    };
    let own = Key::Pair(key.clone()).as_expr().variables();
    let is_distinct = spec.rules().iter().any(|it| {
        matches!(it.demand, Demand::Distinct(_) | Demand::Graph(_)) && it.variables() == own
    });
    let is_apart = own.iter().all(|&it| !list.term.mentions(it));
    is_apart.then(|| {
        Repair::ListedPairs(Box::new(ListedPairs {
            rule: rule.clone(),
            key: key.clone(),
            list: Arc::clone(list),
            is_undirected,
            is_distinct: is_distinct && own.len() == 2,
        }))
    })
}

/// The list within one repetition of its scope.
#[derive(Default)]
struct Edges {
    all: Vec<Edge>,
    /// For each end of a pair, the partners of a value. Only looked up.
    partners: [HashMap<i128, Vec<i128>>; 2],
}

impl Edges {
    /// With `is_walk`, edges that only lead to dead ends are left out, unless all do.
    fn new(mut all: Vec<Edge>, is_undirected: bool, is_walk: bool) -> Self {
        let index = |all: &[Edge]| {
            let mut partners: [HashMap<_, Vec<_>>; 2] = Default::default();
            let turned = all.iter().filter(|_| is_undirected).map(|&[u, v]| [v, u]);
            for [u, v] in all.iter().copied().chain(turned) {
                partners[0].entry(u).or_default().push(v);
                partners[1].entry(v).or_default().push(u);
            }
            partners
        };
        let mut partners = index(&all);
        if is_walk && !is_undirected {
            let mut exits: HashMap<i128, usize> = HashMap::default();
            all.iter()
                .for_each(|it| *exits.entry(it[0]).or_default() += 1);
            let mut dead = Vec::from_iter(all.iter().map(|it| it[1]));
            dead.retain(|&it| !exits.contains_key(&it) && exits.insert(it, 0).is_none());
            while let Some(vertex) = dead.pop() {
                for &before in partners[1].get(&vertex).into_iter().flatten() {
                    let left = exits.entry(before).and_modify(|it| *it -= 1).or_default();
                    dead.extend((*left == 0).then_some(before));
                }
            }
            if all.iter().any(|it| exits[&it[1]] > 0) {
                all.retain(|it| exits[&it[1]] > 0);
                partners = index(&all);
            }
        }
        Self { all, partners }
    }
}

impl ListedPairs {
    /// A walk must be mended after the rule about its first step.
    pub fn depth(&self) -> usize {
        self.rule.series.0
    }

    /// What is listed already stays. Otherwise the drafted values say which edge it is, so shapes last.
    pub fn apply(&self, spec: &Spec, input: &mut Input, random: &mut Random) -> Option<()> {
        let (series, test) = (self.rule.series, self.rule.test()?);
        let is_walk = self.key[0].variable() == self.key[1].variable();
        // How seldom a walk turns back: at times it paces up and down, at times it goes as far as it can.
        let one_in = random.pick(&[1, 4, 64, u64::MAX]);
        let (mut place, mut scope, mut edges) = (Place::new(input), None, Edges::default());
        let (mut before, mut used, mut unused) = (None, HashSet::default(), Vec::new());
        let mut begun = None;
        for run in 0..input.run_count(series) {
            for at in input.run(series, run) {
                place.seek(input, series, at);
                let cells = self
                    .key
                    .each_ref()
                    .map(|it| self.cell(it, input, &mut place));
                let [Some(x), Some(y)] = self.key.each_ref().map(|it| place.eval(input, it)) else {
                    continue;
                };
                if !place.passes(input, &self.rule.guards) {
                    continue;
                }
                let own = place.at(self.list.scope);
                if scope.replace(own) != Some(own) {
                    edges = Edges::new(self.edges(input, &place), self.is_undirected, is_walk);
                }
                let is_first = begun.replace(run) != Some(run);
                if self.is_distinct && is_first {
                    (used, unused) = (HashSet::default(), edges.all.clone());
                    random.shuffle(&mut unused);
                }
                let mut is_new = |[x, y]: Edge| match self.is_undirected {
                    true => used.insert([x.min(y), x.max(y)]),
                    false => used.insert([x, y]),
                };
                let mut pair = [x, y];
                let is_kept = place.test(input, test)? && (!self.is_distinct || is_new(pair));
                let moved = usize::from(cells[1] > cells[0]);
                let partners = edges.partners[1 - moved].get(&pair[1 - moved]);
                match (cells[1 - moved], partners) {
                    _ if is_kept => {}
                    (anchor, Some(partners)) if is_walk || anchor.is_none() => {
                        let drafted = pair[moved].rem_euclid(partners.len() as i128) as usize;
                        let goes_on = Some(partners[drafted]) == before && !random.one_in(one_in);
                        pair[moved] = partners[(drafted + usize::from(goes_on)) % partners.len()];
                    }
                    (Some((var, _)), _) if !is_walk || is_first => {
                        let range = spec.ranges().of(var);
                        let share = (pair[1 - moved] - range.least) * edges.all.len() as i128
                            / (range.greatest - range.least + 1);
                        let [u, v] = match self.is_distinct {
                            true => std::iter::from_fn(|| unused.pop()).find(|&it| is_new(it))?,
                            false => *edges.all.get(share as usize)?,
                        };
                        let is_turned = self.is_undirected && (u < v) != (x < y);
                        pair = if is_turned { [v, u] } else { [u, v] };
                    }
                    _ => return None,
                }
                before = Some(pair[1 - moved]);
                for (cell, value) in cells.into_iter().zip(pair) {
                    if let Some((var, at)) = cell {
                        input.stored_mut(var)[at] = (value - input.column(var).bias) as i64;
                    }
                }
            }
        }
        Some(())
    }

    /// Where a part of the key is stored, if it may be changed here.
    fn cell(&self, part: &Expr, input: &Input, place: &mut Place) -> Option<Cell> {
        let var = part.variable()?;
        let series = input.column(var).series;
        match part {
            Expr::At(_, index) => {
                let skipped = usize::try_from(place.eval(input, index)? - 1).ok()?;
                let mut run = input.run(series, place.at(input.parent(series)));
                Some((var, run.nth(skipped)?))
            }
            _ => (series == self.rule.series).then(|| (var, place.at(series))),
        }
    }

    fn edges(&self, input: &Input, place: &Place) -> Vec<Edge> {
        let (list, mut place) = (&self.list, place.clone());
        let ends = list.term.variables();
        let all = input.within(list.series, list.scope, place.at(list.scope));
        let edge = |at| {
            place.seek(input, list.series, at);
            place.passes(input, &list.guards).then_some(())?;
            Some([
                input.value(*ends.first()?, at)?,
                input.value(*ends.last()?, at)?,
            ])
        };
        all.filter_map(edge).collect()
    }
}
