//! Lowers the structure words: `distinct`, `sorted`, `permutation`, `prime` and those of graphs.

use super::terms::{Lowering, Operand};
use super::{FACTS, FUNCTIONS, Scope};
use crate::syntax::{Term, TermKind};
use crate::{
    Demand, Expr, GraphProperty, Model, Op, Relation, Rule, SeriesId, SpecError, Test, VarId,
};

/// The least and greatest value that the rules give `var` directly, each the same throughout a run.
pub(crate) fn declared_range(model: &Model, rules: &[Rule], var: VarId) -> [Option<Expr>; 2] {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for rule in rules.iter().filter(|rule| model.covers(&rule.guards, var)) {
        let Some((relation, other)) = rule.test().and_then(|test| test.about(var)) else {
            continue;
        };
        if !model.is_steady(other, model.var(var).series) || other.mentions(var) {
            continue;
        }
        let strictness = i128::from(matches!(relation, Relation::Less | Relation::Greater));
        if matches!(
            relation,
            Relation::Greater | Relation::AtLeast | Relation::Equal
        ) {
            lower.push(other.clone().plus(strictness));
        }
        if matches!(
            relation,
            Relation::Less | Relation::AtMost | Relation::Equal
        ) {
            upper.push(other.clone().plus(-strictness));
        }
    }
    [(lower, Op::Max), (upper, Op::Min)].map(|(mut bounds, op)| {
        bounds.sort();
        bounds.into_iter().reduce(|all, bound| all.with(op, bound))
    })
}

impl Scope<'_> {
    pub(super) fn fact(&self, call: &Term, declared: &[Rule]) -> Result<Vec<Rule>, SpecError> {
        let TermKind::Call(name, arguments) = &call.kind else {
            return Ok(Vec::new());
        };
        let graph = |property| self.graph(property, arguments, call, declared);
        match (name.as_str(), arguments.as_slice()) {
            ("prime", _) => arguments
                .iter()
                .map(|term| self.prime(term, call))
                .collect(),
            ("distinct", _) => Ok(vec![self.distinct(arguments, call)?]),
            ("sorted", [term]) => self.sorted(term, call),
            ("permutation", [term]) => self.permutation(term, call, declared),
            ("tree", [_, _]) => graph(GraphProperty::Tree),
            ("simple", [_, _]) => graph(GraphProperty::Simple),
            ("connected", [_, _]) => graph(GraphProperty::Connected),
            ("acyclic", [_, _]) => graph(GraphProperty::Acyclic),
            ("sorted" | "permutation", _) => Err(SpecError::at(
                call.span,
                format!("`{name}` takes one array"),
            )),
            (name, _) if FACTS.contains(&name) => Err(SpecError::at(
                call.span,
                format!("`{name}` takes the two ends of an edge"),
            )
            .help(format!(
                "write `{name}(u, v)`; an array of parents needs only `1 <= parent[i] <= i`"
            ))),
            (name, _) if FUNCTIONS.contains(&name) => Err(SpecError::at(
                call.span,
                "this is a number, not a constraint",
            )
            .help(format!("compare it with something, as in `{call} <= 100`"))),
            (name, _) => Err(
                SpecError::at(call.span, format!("unknown constraint `{name}`")).suggest(
                    name,
                    FACTS,
                    format!(
                        "the structure words are {}; for anything else use `[input] validator`",
                        FACTS.join(", ")
                    ),
                ),
            ),
        }
    }

    fn prime(&self, term: &Term, call: &Term) -> Result<Rule, SpecError> {
        let mut lowering = Lowering::new(*self, self.position(&[term])?);
        let test = Test::Prime(lowering.integer(term)?);
        self.rule(
            test,
            lowering.cell_guards,
            call.span,
            format!("prime({term})"),
        )
    }

    /// The variable that an argument names, and the series over which it is taken.
    fn member(&self, term: &Term) -> Result<(VarId, SeriesId), SpecError> {
        if matches!(&term.kind, TermKind::Index(_, indices) if indices.len() > 1) {
            return Err(SpecError::at(
                term.span,
                "this word holds within each row, so it takes no row's index",
            )
            .help("name the array alone; for a whole matrix, use `[input] validator`"));
        }
        let (var, series) = match Lowering::new(*self, self.position(&[term])?).operand(term)? {
            Operand::String(var) => (var, self.whole(var)),
            Operand::Number(super::scaled::Scaled {
                expr: Expr::Value(var),
                ..
            })
            | Operand::Character(Expr::Value(var))
            | Operand::Word(_, Expr::Value(var)) => (var, self.model.var(var).series),
            _ => return Err(SpecError::at(term.span, "expected the name of a variable")),
        };
        if series == SeriesId::ROOT {
            return Err(SpecError::at(term.span, format!("`{term}` has only one value")).help(
                "this takes an array, characters as in `s[i]`, or a value inside a `repeat`; for two single values write `a != b`",
            ));
        }
        Ok((var, series))
    }

    fn structure(
        &self,
        terms: &[Term],
        call: &Term,
        demand: impl FnOnce(Vec<VarId>) -> Result<Demand, SpecError>,
    ) -> Result<Rule, SpecError> {
        let members = terms
            .iter()
            .map(|term| self.member(term))
            .collect::<Result<Vec<_>, _>>()?;
        let series = members[0].1;
        let mut seen = Vec::new();
        for (term, &(var, own)) in terms.iter().zip(&members) {
            if own != series || seen.contains(&var) {
                return Err(SpecError::at(
                    term.span,
                    "these must be different values of one `repeat`, or arrays of one length",
                ));
            }
            seen.push(var);
        }
        let reads = seen
            .iter()
            .map(|&var| match self.model.var(var).series == series {
                true => Expr::Value(var),
                false => Expr::At(var, Box::new(Expr::Const(1))),
            });
        let guards = self.presence_guards(
            &reads.fold(Expr::Const(0), |all, read| all.with(Op::Add, read)),
            call.span,
        )?;
        Ok(Rule {
            series,
            guards,
            demand: demand(seen)?,
            span: call.span,
            text: call.to_string(),
        })
    }

    fn distinct(&self, terms: &[Term], call: &Term) -> Result<Rule, SpecError> {
        self.structure(terms, call, |mut members| {
            members.sort();
            Ok(Demand::Distinct(members))
        })
    }

    fn sorted(&self, term: &Term, call: &Term) -> Result<Vec<Rule>, SpecError> {
        let (var, series) = self.member(term)?;
        if self.model.var(var).series != series || self.model.var(var).presence.is_some() {
            return Err(SpecError::at(
                term.span,
                "`sorted` takes numbers or characters that stand in every repetition",
            ));
        }
        let before = Expr::At(var, Box::new(Expr::Repetition(series).plus(-1)));
        let test = Test::Compare(before, Relation::AtMost, Expr::Value(var));
        Ok(vec![self.rule(
            test,
            Vec::new(),
            call.span,
            call.to_string(),
        )?])
    }

    /// Of 1 to the length, or of 0 to one less if the declared range starts at 0.
    fn permutation(
        &self,
        term: &Term,
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let (var, series) = self.member(term)?;
        let variable = self.model.var(var);
        if variable.kind != crate::Kind::Integer || variable.presence.is_some() {
            return Err(SpecError::at(
                term.span,
                "`permutation` takes integers that stand in every repetition",
            ));
        }
        let [least, greatest] = declared_range(self.model, declared, var);
        let count = self.model.series[series.0].count.clone();
        let first = i128::from(
            least != Some(Expr::Const(0))
                || greatest.is_some_and(|last| last != count.clone().plus(-1)),
        );
        let mut rules = vec![self.distinct(std::slice::from_ref(term), call)?];
        for (relation, bound) in [
            (Relation::AtLeast, Expr::Const(first)),
            (Relation::AtMost, count.plus(first - 1)),
        ] {
            rules.push(self.rule(
                Test::Compare(Expr::Value(var), relation, bound),
                Vec::new(),
                call.span,
                call.to_string(),
            )?);
        }
        Ok(rules)
    }

    fn graph(
        &self,
        property: GraphProperty,
        ends: &[Term],
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let rule = self.structure(ends, call, |ends| {
            let (from, to) = (ends[0], ends[1]);
            let [[from_first, from_last], [to_first, to_last]] =
                [from, to].map(|end| declared_range(self.model, declared, end));
            let either =
                |a: Option<Expr>, b, op| a.into_iter().chain(b).reduce(|a, b| a.with(op, b));
            let is_integer = |end| self.model.var(end).kind == crate::Kind::Integer;
            match (
                either(from_first, to_first, Op::Min),
                either(from_last, to_last, Op::Max),
            ) {
                (Some(first), Some(last)) if is_integer(from) && is_integer(to) => {
                    Ok(Demand::Graph {
                        property,
                        from,
                        to,
                        first,
                        last,
                    })
                }
                _ => Err(
                    SpecError::at(call.span, "cannot tell which vertices this graph has").help(
                        format!(
                            "give both ends an integer range, as in `1 <= {}, {} <= n`",
                            self.model.var(from).name,
                            self.model.var(to).name
                        ),
                    ),
                ),
            }
        })?;
        Ok(vec![rule])
    }
}
