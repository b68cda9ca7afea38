//! Chooses the order in which variables are drawn.

use cairn_spec::{Demand, Expr, Model, Spec, Test, VarId};

/// "Must be drawn before", kept transitive and free of cycles.
struct Precedence {
    before: Vec<Vec<bool>>,
}

impl Precedence {
    /// Does nothing if that would close a cycle.
    fn require(&mut self, first: VarId, second: VarId) {
        if first == second || self.before[second.0][first.0] || self.before[first.0][second.0] {
            return;
        }
        let mut later = self.before[second.0].clone();
        later[second.0] = true;
        for (var, row) in self.before.iter_mut().enumerate() {
            if var == first.0 || row[first.0] {
                row.iter_mut()
                    .zip(&later)
                    .for_each(|(known, new)| *known |= new);
            }
        }
    }
}

/// The order of the layout, except that an outer value comes before inner ones that it bounds, and
/// after those whose total bounds it: with `k <= sum(a)`, drawing `k` first would distort `a`.
pub(super) fn drawing_order(spec: &Spec, wishes: &[(VarId, VarId)]) -> Vec<VarId> {
    let model = spec.model();
    let count = model.variables.len();
    let mut precedence = Precedence {
        before: vec![vec![false; count]; count],
    };
    for var in model.ids() {
        let variable = model.var(var);
        let lengths = model
            .lineage(variable.series)
            .flat_map(|series| model.series[series.0].extent().variables());
        let choices = variable.presence.iter().map(|presence| presence.choice);
        for needed in lengths
            .chain(choices)
            .chain(variable.condition.iter().flat_map(Test::variables))
        {
            precedence.require(needed, var);
        }
    }
    for rule in spec.rules() {
        rule.with_guards().walk(&mut |part| {
            if let Expr::Find(key, list) = part {
                for (listed, item) in pairs(&list.term.variables(), &key.as_expr().variables())
                    .filter(|it| it.0 != it.1)
                {
                    let position = model.position_of(item);
                    precedence.require(listed, position.unwrap_or(model.holder(item)));
                    position
                        .into_iter()
                        .for_each(|position| precedence.require(position, model.holder(item)));
                }
            }
            true
        });
    }
    let (mut outer_first, mut as_written, mut totals_first) = (Vec::new(), Vec::new(), Vec::new());
    for rule in spec.rules() {
        let (direct, totalled) = match &rule.demand {
            Demand::Test(test) => reads(&test.clone().indicator()),
            Demand::Graph(graph) => {
                let vertices = [&graph.first, &graph.last]
                    .into_iter()
                    .chain(&graph.arguments)
                    .flat_map(Expr::variables)
                    .collect();
                ([vec![graph.from, graph.to], vertices].concat(), Vec::new())
            }
            Demand::Pairs(pairs) => (pairs.test.variables(), Vec::new()),
            Demand::Distinct(_)
            | Demand::Points(_)
            | Demand::Brackets(_)
            | Demand::Region(_)
            | Demand::State(_) => {
                continue;
            }
        };
        for group in [&direct, &totalled] {
            outer_first.extend(
                pairs(group, group).filter(|&(outer, inner)| is_outside(model, outer, inner)),
            );
        }
        as_written.extend(pairs(&direct, &direct).filter(|(first, second)| first < second));
        totals_first.extend(pairs(&totalled, &direct));
    }
    for mut preferences in [outer_first, wishes.to_vec(), as_written, totals_first] {
        preferences.sort();
        preferences
            .into_iter()
            .for_each(|(first, second)| precedence.require(first, second));
    }
    let mut waiting: Vec<VarId> = model.ids().collect();
    let mut order = Vec::new();
    while let Some(next) = waiting.iter().position(|var| {
        waiting
            .iter()
            .all(|other| !precedence.before[other.0][var.0])
    }) {
        order.push(waiting.remove(next));
    }
    order
}

/// With `a < b` and `distinct(b)`, values of `a` that were drawn first would leave `b` no room.
pub(super) fn distinct_first(spec: &Spec) -> Vec<(VarId, VarId)> {
    let (model, rules) = (spec.model(), || spec.rules().iter());
    let is_distinct = |var| {
        rules().any(|it| matches!(&it.demand, Demand::Distinct(members) if *members == [var]))
    };
    let is_constructed = |var| {
        let others = rules().filter(|it| it.test().is_none() && it.variables().len() > 1);
        others.flat_map(|it| it.variables()).any(|it| it == var)
    };
    let wish = |test: &Test| match *test {
        Test::Compare(Expr::Value(one), _, Expr::Value(other)) => {
            let (earlier, later) = (one.min(other), one.max(other));
            let is_wished = model.var(one).series == model.var(other).series
                && is_distinct(later)
                && !is_distinct(earlier)
                && !is_constructed(later);
            is_wished.then_some((later, earlier))
        }
        _ => None,
    };
    rules().filter_map(|it| wish(it.test()?)).collect()
}

fn pairs<'a>(
    firsts: &'a [VarId],
    seconds: &'a [VarId],
) -> impl Iterator<Item = (VarId, VarId)> + 'a {
    firsts
        .iter()
        .flat_map(move |&first| seconds.iter().map(move |&second| (first, second)))
}

fn is_outside(model: &Model, outer: VarId, inner: VarId) -> bool {
    let (outer, inner) = (model.var(outer).series, model.var(inner).series);
    outer != inner && model.encloses(outer, inner)
}

/// The variables that are read directly, and those that are read within totals.
fn reads(expr: &Expr) -> (Vec<VarId>, Vec<VarId>) {
    let (mut direct, mut totalled) = (Vec::new(), Vec::new());
    expr.walk(&mut |part| {
        match part {
            Expr::Value(var) => direct.push(*var),
            Expr::Total(_) => totalled.extend(part.variables()),
            _ => {}
        }
        !matches!(part, Expr::Total(_))
    });
    (direct, totalled)
}
