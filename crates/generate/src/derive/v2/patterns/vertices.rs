//! Queries and marks on a tree or graph, where walks are longest.

use cairn_spec::VarId;

use super::super::case::Case;
use super::{Pattern, Role, pattern};

pub(super) const LISTS: &[Pattern] = &[
    pattern("deepest", (5, 9), |case, var| {
        let (graph, count) = (Graph::beside(case, var)?, case.room(var)?.0);
        let is_distinct = case.generator.plan.step(var).is_distinct();
        let mut deepest = graph.deepest_from(0);
        deepest.truncate(if is_distinct { count } else { graph.few() });
        case.set(var, deepest.iter().cycle().map(|&it| graph.label(it)));
        Some(())
    }),
    // In the order of a depth-first walk.
    pattern("leaves", (6, 8), |case, var| {
        let (graph, count) = (Graph::beside(case, var)?, case.room(var)?.0);
        let walk = graph.walk(0).into_iter().map(|it| it.0);
        let (mut chosen, inner): (Vec<_>, Vec<_>) =
            walk.partition(|&it| it > 0 && graph.next[it].len() == 1);
        if chosen.is_empty() || case.generator.plan.step(var).is_distinct() {
            chosen.extend(inner.into_iter().take(count.saturating_sub(chosen.len())));
        }
        case.fill(var, |_, at| graph.label(chosen[at * chosen.len() / count]));
        Some(())
    }),
];

pub(super) const PAIRS: &[Pattern] = &[pattern("far-apart", (4, 9), |case, var| {
    let graph = Graph::beside(case, var)?;
    let pair = case.generator.plan.pairs.iter().find(|it| it.from == var)?;
    let one = graph.deepest_from(0);
    let other = graph.deepest_from(one[0]);
    let few = graph.few().min(one.len());
    let mut ends = |_| {
        let ends = [&one, &other].map(|it| it[case.random.index(few)]);
        pair.oriented(ends[0], ends[1])
    };
    let count = case.input.column(var).stored.len();
    let ends: Vec<_> = (0..count.min(graph.next.len())).map(&mut ends).collect();
    case.set(pair.from, ends.iter().cycle().map(|it| graph.label(it.0)));
    case.set(pair.to, ends.iter().cycle().map(|it| graph.label(it.1)));
    Some(())
})];

/// Without directions.
struct Graph {
    first: i128,
    next: Vec<Vec<usize>>,
}

impl Graph {
    /// From a list of edges, or of parents.
    fn beside(case: &Case, var: VarId) -> Option<Self> {
        let (plan, model) = (&case.generator.plan, case.generator.spec.model());
        let edges = case.those(|role| role == Role::Edges).into_iter().next();
        let (first, from, to) = match edges.filter(|&it| it != var) {
            Some(from) => {
                let pair = plan.pairs.iter().find(|it| it.from == from)?;
                let at = *case.places(from).first()?;
                let first = pair.vertex_range(case.input, at)?.0;
                (first, case.values(from), case.values(pair.to))
            }
            None => {
                let mut lists = case.those(|role| role == Role::Positions).into_iter();
                let parent = lists.find(|&it| plan.step(it).grows_with_position(model))?;
                let (first, parents) = (plan.step(parent).range.least, case.values(parent));
                let children = (first + 1..).take(parents.len()).collect();
                (first, parents, children)
            }
        };
        let count = from.iter().chain(&to).max()? - first + 1;
        let count = usize::try_from(count).ok();
        let mut next = vec![Vec::new(); count.filter(|&it| it <= 16 * from.len() + 1000)?];
        for (from, to) in from.into_iter().zip(to) {
            let [from, to] = [from, to].map(|it| usize::try_from(it - first).ok());
            next[from?].push(to?);
            next[to?].push(from?);
        }
        next.iter_mut().for_each(|it| it.sort_unstable());
        (!next.is_empty()).then_some(Self { first, next })
    }

    fn label(&self, vertex: usize) -> i128 {
        self.first + vertex as i128
    }

    /// Enough different vertices that remembering a few answers does not help.
    fn few(&self) -> usize {
        self.next.len().div_ceil(8)
    }

    /// The vertices that a depth-first walk reaches, each with its depth.
    fn walk(&self, start: usize) -> Vec<(usize, usize)> {
        let (mut open, mut is_seen) = (vec![(start, 0)], vec![false; self.next.len()]);
        let mut walk = Vec::new();
        is_seen[start] = true;
        while let Some((vertex, depth)) = open.pop() {
            walk.push((vertex, depth));
            let next = self.next[vertex].iter().rev();
            let new = next.filter(|&&it| !std::mem::replace(&mut is_seen[it], true));
            open.extend(new.map(|&it| (it, depth + 1)));
        }
        walk
    }

    fn deepest_from(&self, start: usize) -> Vec<usize> {
        let mut walk = self.walk(start);
        walk.sort_by_key(|it| std::cmp::Reverse(it.1));
        walk.into_iter().map(|it| it.0).collect()
    }
}
