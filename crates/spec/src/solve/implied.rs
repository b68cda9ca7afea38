//! The bounds on lengths that follow from structure: a tree has one edge fewer than vertices, and so on.

use super::{Ranges, declared_range};
use crate::{
    Demand, Expr, Graph, GraphProperty, Incidence, Item, Kind, Model, Op, PlaneProperty, Points,
    Relation, Rule, SeriesId, Test, VarId,
};

/// A rule that every valid input obeys though nobody wrote it.
#[derive(Clone, Debug)]
pub struct Implied {
    pub rule: Rule,
    /// What the rule counts, for messages: "edges" or "values".
    pub(crate) counted: &'static str,
}

struct Deduction<'a> {
    model: &'a Model,
    rules: &'a [Rule],
    ranges: &'a Ranges,
    found: Vec<Implied>,
}

pub(crate) fn implied(model: &Model, rules: &[Rule], ranges: &Ranges) -> Vec<Implied> {
    let mut deduction = Deduction {
        model,
        rules,
        ranges,
        found: Vec::new(),
    };
    deduction.lengths();
    deduction.nonempty_strings();
    for rule in rules.iter().filter(|rule| rule.guards.is_empty()) {
        match &rule.demand {
            Demand::Graph(graph) => deduction.graph(rule, graph),
            Demand::Points(points) => deduction.points(rule, points),
            Demand::Pairs(_) | Demand::Brackets(_) | Demand::Region(_) | Demand::State(_) => {}
            Demand::Distinct(members) => deduction.distinct(rule, members),
            Demand::Test(test) => deduction.strictly_ordered(rule, test),
        }
    }
    deduction.found
}

fn size(first: Expr, last: Expr) -> Expr {
    match first.constant() {
        Some(first) => last.plus(1 - first),
        None => last.with(Op::Subtract, first).plus(1),
    }
}

/// `n * (n + offset) / 2`
fn triangle(n: Expr, offset: i128) -> Expr {
    n.clone()
        .with(Op::Multiply, n.plus(offset))
        .with(Op::Divide, Expr::Const(2))
}

impl Deduction<'_> {
    fn bound_count(
        &mut self,
        cause: &Rule,
        relation: Relation,
        bound: Expr,
        counted: &'static str,
    ) {
        let series = &self.model.series[cause.series.0];
        let rule = Rule {
            series: series.parent,
            guards: series
                .presence
                .iter()
                .flat_map(crate::Presence::tests)
                .collect(),
            demand: Demand::Test(Test::Compare(series.count.clone(), relation, bound)),
            ..cause.clone()
        };
        self.found.push(Implied { rule, counted });
    }

    fn at_least(&mut self, series: SeriesId, least: i128) {
        let text = format!("{} >= {least}", self.model.series[series.0].count_text);
        let cause = Rule {
            series,
            guards: Vec::new(),
            demand: Demand::Distinct(Vec::new()),
            span: self.model.series[series.0].span,
            text,
        };
        self.bound_count(&cause, Relation::AtLeast, Expr::Const(least), "");
    }

    fn lengths(&mut self) {
        (1..self.model.series.len()).for_each(|series| self.at_least(SeriesId(series), 0));
    }

    /// An empty string can be read only as an empty line.
    fn nonempty_strings(&mut self) {
        let shared = self
            .model
            .lines()
            .filter(|line| !matches!(line.items[..], [Item::Token(_)]));
        for var in shared
            .flat_map(|line| &line.items)
            .flat_map(Item::variables)
        {
            if matches!(self.model.var(*var).kind, Kind::Character { .. }) {
                self.at_least(self.model.var(*var).series, 1);
            }
        }
    }

    fn graph(&mut self, rule: &Rule, graph: &Graph) {
        let vertices = size(graph.first.clone(), graph.last.clone());
        let (relation, edges) = match graph.property {
            GraphProperty::Tree => (Relation::Equal, vertices.plus(-1)),
            GraphProperty::Connected => (Relation::AtLeast, vertices.plus(-1)),
            GraphProperty::Forest => (
                Relation::AtMost,
                vertices.plus(-1).with(Op::Max, Expr::Const(0)),
            ),
            GraphProperty::StronglyConnected => {
                let is_simple = self.has(graph, GraphProperty::Simple);
                // Two vertices would need an edge each way.
                if is_simple {
                    let test = Test::Compare(vertices.clone(), Relation::NotEqual, Expr::Const(2));
                    self.bound_count(
                        rule,
                        Relation::AtMost,
                        test.indicator().with(Op::Multiply, Expr::Const(1 << 40)),
                        "edges",
                    );
                }
                (
                    Relation::AtLeast,
                    vertices.clone().with(
                        Op::Min,
                        vertices.plus(-1).with(Op::Multiply, Expr::Const(2)),
                    ),
                )
            }
            GraphProperty::Bipartite if self.has(graph, GraphProperty::Simple) => (
                Relation::AtMost,
                vertices
                    .clone()
                    .with(Op::Multiply, vertices)
                    .with(Op::Divide, Expr::Const(4)),
            ),
            GraphProperty::Reaches | GraphProperty::Joins => {
                let differ = Test::Compare(
                    graph.arguments[0].clone(),
                    Relation::NotEqual,
                    graph.arguments[1].clone(),
                );
                (Relation::AtLeast, differ.indicator())
            }
            GraphProperty::Degree(incidence, relation) => {
                let ends = vertices.with(Op::Multiply, graph.arguments[0].clone());
                match incidence {
                    Incidence::Both => (
                        relation,
                        ends.plus((relation == Relation::AtLeast).into())
                            .with(Op::Divide, Expr::Const(2)),
                    ),
                    Incidence::In | Incidence::Out => (relation, ends),
                }
            }
            GraphProperty::Simple => (Relation::AtMost, triangle(vertices, -1)),
            GraphProperty::Acyclic | GraphProperty::Bipartite => (
                Relation::AtMost,
                triangle(vertices, -1).with(Op::Multiply, Expr::Const(1 << 40)),
            ),
        };
        self.bound_count(rule, relation, edges, "edges");
    }

    fn has(&self, graph: &Graph, property: GraphProperty) -> bool {
        self.rules.iter().any(|rule| matches!(&rule.demand, Demand::Graph(it) if it.from == graph.from && it.property == property))
    }

    fn points(&mut self, rule: &Rule, points: &Points) {
        if points.property != PlaneProperty::NoThreeCollinear {
            self.bound_count(rule, Relation::AtLeast, Expr::Const(3), "points");
        }
        // A vertical or horizontal line holds at most two.
        if matches!(
            points.property,
            PlaneProperty::NoThreeCollinear | PlaneProperty::Convex
        ) {
            for var in [points.x, points.y] {
                self.bound_count(
                    rule,
                    Relation::AtMost,
                    self.capacity(var, rule.series)
                        .with(Op::Multiply, Expr::Const(2)),
                    "points",
                );
            }
        }
    }

    /// The bounds of a variable that hold throughout a run.
    fn steady_range(&self, var: VarId) -> (Expr, Expr) {
        let [least, greatest] = declared_range(self.model, self.rules, var);
        let range = self.ranges.of(var);
        let varying = |bound: Option<Expr>| bound.filter(|bound| bound.constant().is_none());
        (
            varying(least).unwrap_or(Expr::Const(range.least)),
            varying(greatest).unwrap_or(Expr::Const(range.greatest)),
        )
    }

    /// The shortest list that `var` must come from.
    fn listed(&self, var: VarId) -> Option<i128> {
        let lengths = self.rules.iter().filter_map(|rule| match rule.test()? {
            Test::In(Expr::Value(own), values)
                if *own == var && self.model.covers(&rule.guards, var) =>
            {
                Some(values.len() as i128)
            }
            _ => None,
        });
        lengths.min()
    }

    /// At most this many different values of `var` fit in a run of `series`.
    fn capacity(&self, var: VarId, series: SeriesId) -> Expr {
        let (least, greatest) = self.steady_range(var);
        let values = self.listed(var).map_or(size(least, greatest), Expr::Const);
        match self.model.var(var).kind {
            Kind::Character { length } if self.model.var(var).series != series => {
                let (shortest, longest) = self.steady_range(length);
                let letters = Expr::Const(self.ranges.span(self.model, &values).greatest);
                let of_length = |length: Expr| letters.clone().with(Op::Power, length);
                if shortest == longest {
                    return of_length(longest);
                }
                let shortest = self.ranges.of(length).least.max(0);
                match letters {
                    Expr::Const(letters @ 2..) => of_length(longest.plus(1))
                        .with(Op::Subtract, of_length(Expr::Const(shortest.min(8))))
                        .with(Op::Divide, Expr::Const(letters - 1)),
                    _ => size(Expr::Const(shortest), longest),
                }
            }
            _ => values,
        }
    }

    fn distinct(&mut self, rule: &Rule, members: &[VarId]) {
        let capacities = members.iter().map(|&var| self.capacity(var, rule.series));
        let product = capacities.fold(Expr::Const(1), |product, capacity| {
            product.with(Op::Multiply, capacity)
        });
        self.bound_count(rule, Relation::AtMost, product, "values");
        let &[first, second] = members else {
            return;
        };
        for relation in self
            .rules
            .iter()
            .filter(|rule| rule.guards.is_empty())
            .filter_map(|rule| rule.test()?.about(first))
        {
            let (low, high) = match relation {
                (Relation::Greater | Relation::AtLeast, Expr::Value(other)) if *other == second => {
                    (second, first)
                }
                (_, Expr::Value(other)) if *other == second => (first, second),
                _ => continue,
            };
            let values = size(self.steady_range(low).0, self.steady_range(high).1);
            let pairs = match relation.0 {
                Relation::Less | Relation::Greater => triangle(values, -1),
                Relation::AtMost | Relation::AtLeast => triangle(values, 1),
                Relation::NotEqual if self.steady_range(low) == self.steady_range(high) => {
                    values.clone().with(Op::Multiply, values.plus(-1))
                }
                _ => continue,
            };
            self.bound_count(rule, Relation::AtMost, pairs, "pairs");
        }
    }

    /// `a[i] < a[i+1]` makes the values distinct.
    fn strictly_ordered(&mut self, rule: &Rule, test: &Test) {
        for var in test.variables() {
            let neighbours = [1, -1]
                .map(|step| Expr::At(var, Box::new(Expr::Repetition(rule.series).plus(step))));
            if matches!(test.about(var), Some((Relation::Less | Relation::Greater, other)) if neighbours.contains(other))
            {
                self.bound_count(
                    rule,
                    Relation::AtMost,
                    self.capacity(var, rule.series),
                    "values",
                );
            }
        }
    }
}
