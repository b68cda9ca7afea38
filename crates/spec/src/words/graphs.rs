//! Lowers the words about graphs.

use crate::lower::{Lowering, Operand, Scope};
use crate::solve::declared_range;
use crate::syntax::Term;
use crate::{
    Demand, Expr, Function, Graph, GraphProperty, Kind, Op, Relation, Rule, SpecError, Word,
};

impl Scope<'_> {
    pub(super) fn graph(
        &self,
        property: GraphProperty,
        call: &Term,
        arguments: Vec<Expr>,
        declared: &[Rule],
    ) -> Result<Rule, SpecError> {
        let mut rule = self.structure(&call.arguments()[..2], call, |named| {
            // A name from a list stands for its position there.
            let ends = [named[0], named[1]].map(|end| self.model.position_of(end).unwrap_or(end));
            let either = |side: usize, op| {
                let bound = |&end| declared_range(self.model, declared, end)[side].clone();
                ends.iter().filter_map(bound).reduce(|a: Expr, b| a.with(op, b))
            };
            let lists = ends.map(|end| match &self.model.var(end).found {
                Some(Expr::Find(_, list)) => Some(list),
                _ => None,
            });
            let are_alike = lists[0] == lists[1] && ends.iter().all(|&end| self.model.var(end).kind == Kind::Integer);
            let ([from, to], [u, v]) = (ends, [0, 1].map(|end| &self.model.var(named[end]).name));
            match (either(0, Op::Min), either(1, Op::Max)) {
                (Some(first), Some(last)) if are_alike => Ok(Demand::Graph(Graph { property, from, to, first, last, arguments: arguments.clone() })),
                _ => Err(SpecError::at(call.span, "cannot tell which vertices this graph has").help(format!(
                    "give both ends an integer range, as in `1 <= {u}, {v} <= n`, or one list of strings, as in `{u}, {v} in name`"
                ))),
            }
        })?;
        let outside = self.model.parent(rule.series);
        for argument in &arguments {
            if !self
                .model
                .homes(argument)
                .iter()
                .all(|&home| self.model.encloses(home, outside))
                || argument.contains(|part| matches!(part, Expr::Total(_)))
            {
                return Err(SpecError::at(
                    call.span,
                    "this must have one value for the whole graph",
                )
                .help("use constants, and values that stand outside the `repeat` of the edges"));
            }
            rule.guards
                .extend(self.presence_guards(argument, call.span)?);
        }
        Ok(rule)
    }

    pub(super) fn path(
        &self,
        property: GraphProperty,
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let vertex = |term: &Term| {
            let mut lowering = Lowering::new(*self, self.position(&[term])?);
            match lowering.operand(term)? {
                Operand::String(var) if let Some(position) = self.model.position_of(var) => {
                    Ok(Expr::Value(position))
                }
                _ => lowering.integer(term),
            }
        };
        let ends = call.arguments()[2..]
            .iter()
            .map(vertex)
            .collect::<Result<_, _>>()?;
        Ok(vec![self.graph(property, call, ends, declared)?])
    }

    /// The rules for a comparison of `degree(u, v)` with a bound; `None` for any other comparison.
    pub(crate) fn degree_bound(
        &self,
        [left, right]: [&Term; 2],
        relation: Relation,
        text: &str,
        declared: &[Rule],
    ) -> Result<Option<Vec<Rule>>, SpecError> {
        let (incidence, call, relation, bound) = match (left.word(), right.word()) {
            (Some(Word::Function(Function::Degree(incidence))), _) => {
                (incidence, left, relation, right)
            }
            (_, Some(Word::Function(Function::Degree(incidence)))) => {
                (incidence, right, relation.flipped(), left)
            }
            _ => return Ok(None),
        };
        if call.arguments().len() != 2 || relation == Relation::NotEqual {
            return Err(SpecError::at(
                call.span,
                "a degree takes the two ends of an edge, and a lower or upper bound",
            )
            .help("write `1 <= degree(u, v) <= 3`"));
        }
        let bound = Lowering::new(*self, self.position(&[bound])?).integer(bound)?;
        let sides: &[_] = match relation {
            Relation::Less => &[(Relation::AtMost, -1)],
            Relation::Greater => &[(Relation::AtLeast, 1)],
            Relation::Equal => &[(Relation::AtMost, 0), (Relation::AtLeast, 0)],
            _ => &[(relation, 0)],
        };
        let rule = |&(relation, by): &(Relation, i128)| {
            let rule = self.graph(
                GraphProperty::Degree(incidence, relation),
                call,
                vec![bound.clone().plus(by)],
                declared,
            )?;
            Ok(Rule {
                text: text.to_owned(),
                span: left.span.to(right.span),
                ..rule
            })
        };
        sides.iter().map(rule).collect::<Result<_, _>>().map(Some)
    }
}
