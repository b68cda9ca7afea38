//! Works out which variables are sizes, from how the layout and the rules use them.

use cairn_spec::{Expr, Item, Kind, Node, SeriesId, Spec, VarId};

use crate::engine::plan::Plan;

#[derive(Debug)]
pub(crate) struct Roles {
    /// The variables that decide how large an input is, in the order of the layout.
    pub sizes: Vec<VarId>,
    /// The size that counts test cases, and their series.
    pub cases: Option<(VarId, SeriesId)>,
    /// The input is a count and so many lines of numbers, which may be test cases as well as items.
    pub is_list: bool,
    /// For each series, its length with `len(row)` replaced by the `m` that it must equal.
    pub lengths: Vec<Expr>,
}

impl Roles {
    pub fn new(spec: &Spec, plan: &Plan) -> Self {
        let model = spec.model();
        let lengths: Vec<Expr> = model
            .series
            .iter()
            .map(|series| untied(plan, &series.count))
            .collect();
        let mut sizes: Vec<VarId> = Vec::new();
        let repeated = plan
            .pairs
            .iter()
            .filter(|pair| model.var(pair.from).series != SeriesId::ROOT);
        let universes: Vec<Expr> = repeated
            .flat_map(|pair| [pair.from, pair.to])
            .filter_map(|end| spec.declared_range(end)[1].clone())
            .collect();
        for expr in lengths.iter().chain(&universes) {
            sizes.extend(untied(plan, expr).variables());
        }
        sizes.retain(|&var| {
            matches!(model.var(var).kind, Kind::Integer | Kind::Length)
                && spec.ranges().of(var).single().is_none()
        });
        sizes.sort();
        sizes.dedup();
        let nodes = Vec::from_iter(
            model
                .nodes
                .iter()
                .filter(|node| !matches!(node, Node::Let(_))),
        );
        let block = match nodes[..] {
            [Node::Repeat { series, .. }] => model
                .counter(*series)
                .filter(|count| sizes.contains(count))
                .map(|count| (count, *series)),
            [
                Node::Line(line),
                Node::Repeat {
                    series,
                    until: None,
                    ..
                },
            ] => match line.items[..] {
                [Item::Token(count)] if sizes.contains(&count) => Some((count, *series)),
                _ => None,
            },
            _ => None,
        };
        let has_graph = plan.pairs.iter().any(|pair| pair.vertices.is_some());
        Self {
            cases: block.filter(|_| sizes.len() > 1),
            is_list: block.is_some() && sizes.len() == 1 && model.series.len() == 2 && !has_graph,
            sizes,
            lengths,
        }
    }
}

/// `expr` with each variable that must equal an expression replaced by that expression.
pub(crate) fn untied(plan: &Plan, expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| match part {
        Expr::Value(var) => plan.tied(*var).map(|tied| untied(plan, tied)),
        _ => None,
    })
}
