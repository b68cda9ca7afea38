//! Lowers the words about graphs.

use crate::lower::Scope;
use crate::solve::declared_range;
use crate::syntax::Term;
use crate::{Demand, Expr, Graph, GraphProperty, Kind, Op, Rule, SpecError};

impl Scope<'_> {
    pub(super) fn graph(
        &self,
        property: GraphProperty,
        ends: &[Term],
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let rule = self.structure(ends, call, |ends| {
            let (from, to) = (ends[0], ends[1]);
            let either = |side: usize, op| {
                let bound = |&end| declared_range(self.model, declared, end)[side].clone();
                let bounds = ends.iter().filter_map(bound);
                bounds.reduce(|a: Expr, b| a.with(op, b))
            };
            let is_integer = |&end| self.model.var(end).kind == Kind::Integer;
            match (either(0, Op::Min), either(1, Op::Max)) {
                (Some(first), Some(last)) if ends.iter().all(is_integer) => {
                    Ok(Demand::Graph(Graph {
                        property,
                        from,
                        to,
                        first,
                        last,
                    }))
                }
                _ => {
                    let [u, v] = [from, to].map(|end| &self.model.var(end).name);
                    let help =
                        format!("give both ends an integer range, as in `1 <= {u}, {v} <= n`");
                    Err(
                        SpecError::at(call.span, "cannot tell which vertices this graph has")
                            .help(help),
                    )
                }
            }
        })?;
        Ok(vec![rule])
    }
}
