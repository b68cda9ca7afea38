//! Lowers `x in list`.
//!
//! A string that must come from a list gets a hidden variable, its position there. Drawing, shrinking and
//! the graph words then work on that number.

use std::sync::Arc;

use super::{Lowering, Operand, Scope};
use crate::syntax::{Condition, Set, Term, TermKind};
use crate::{
    Constants, Demand, Expr, Key, Kind, Model, Relation, Rule, SeriesId, Span, SpecError, Test,
    Total, TotalKind, VarId, Variable,
};

pub(crate) fn add_positions(
    model: &mut Model,
    constants: &Constants,
    conditions: &[(Condition, Span)],
) -> Result<(), SpecError> {
    for (condition, _) in conditions {
        let Condition::Member {
            items,
            set: Set::List(list),
        } = condition
        else {
            continue;
        };
        let mut lookups = Vec::new();
        for item in items.iter().filter(|_| list.tuple().len() == 1) {
            let bindings = Scope::new(model, constants).bindings(&[item, list])?;
            lookups.extend(bindings.into_iter().map(|chosen| (item, chosen)));
        }
        for (item, chosen) in &lookups {
            let scope = Scope {
                chosen,
                ..Scope::new(model, constants)
            };
            let test = Lowering::new(scope, scope.position(&[item])?).lookup(item, list)?;
            let Some((key @ &Key::Text(string), total)) = test.lookup() else {
                continue;
            };
            let is_plain = total.guards.is_empty()
                && model.parent(total.series) == total.scope
                && model.series[total.series.0].presence.is_none();
            let is_copy = total
                .term
                .variable()
                .is_some_and(|listed| model.position_of(listed).is_some());
            if is_plain && !is_copy && model.position_of(string).is_none() {
                let length = model.var(model.holder(string)).clone();
                model.variables.push(Variable {
                    name: format!("{}-position", length.name),
                    kind: Kind::Integer,
                    found: Some(Expr::Find(Box::new(key.clone()), Arc::clone(total))),
                    ..length
                });
            }
        }
    }
    Ok(())
}

impl Scope<'_> {
    /// All values of `var` within the repetition of `scope`, to look others up in.
    pub(crate) fn list_of(
        &self,
        var: VarId,
        scope: SeriesId,
        span: Span,
    ) -> Result<Arc<Total>, SpecError> {
        let term = match self.model.var(var).kind {
            Kind::Character { .. } => Key::Text(var).as_expr(),
            _ => Expr::Value(var),
        };
        let (series, guards) = (self.whole(var), self.presence_guards(&term, span)?);
        Ok(Arc::new(Total {
            kind: TotalKind::Distinct,
            series,
            scope,
            guards,
            term,
        }))
    }

    /// A lookup, with what it says of the hidden position.
    pub(super) fn with_position(&self, test: Test) -> Test {
        let Some((key @ &Key::Text(string), list)) = test.lookup() else {
            return test;
        };
        let found = Expr::Find(Box::new(key.clone()), Arc::clone(list));
        let position = self.model.position_of(string);
        let Some(position) =
            position.filter(|&it| self.model.var(it).found.as_ref() == Some(&found))
        else {
            return test;
        };
        let bounds = [
            (Relation::AtLeast, Expr::Const(1)),
            (
                Relation::AtMost,
                self.model.series[list.series.0].count.clone(),
            ),
            (Relation::Equal, found),
        ];
        let bounds =
            bounds.map(|(relation, bound)| Test::Compare(Expr::Value(position), relation, bound));
        Test::All([test].into_iter().chain(bounds).collect())
    }

    /// Strings that differ have different positions: the rule that says so, if there is one.
    pub(super) fn about_positions(&self, rule: &Rule) -> Option<Rule> {
        let position = |var: VarId| self.model.position_of(var);
        let list = |var: VarId| match &self.model.var(position(var)?).found {
            Some(Expr::Find(_, list)) => Some(list),
            _ => None,
        };
        let demand = match &rule.demand {
            Demand::Distinct(members)
                if members
                    .iter()
                    .any(|&var| position(var).is_some() && self.whole(var) == rule.series) =>
            {
                Demand::Distinct(
                    members
                        .iter()
                        .map(|&var| position(var).unwrap_or(var))
                        .collect(),
                )
            }
            Demand::Test(Test::Not(same))
                if let Test::SameText(first, second) = **same
                    && list(first)? == list(second)? =>
            {
                Demand::Test(Test::Compare(
                    Expr::Value(position(first)?),
                    Relation::NotEqual,
                    Expr::Value(position(second)?),
                ))
            }
            _ => return None,
        };
        Some(Rule {
            demand,
            ..rule.clone()
        })
    }
}

impl Lowering<'_> {
    pub(crate) fn lookup(&mut self, item: &Term, list: &Term) -> Result<Test, SpecError> {
        let model = self.scope.model;
        if list.tuple().len() > 1 {
            return self.pair_lookup(item, list);
        }
        let TermKind::Name(name) = &list.kind else {
            return Err(SpecError::at(list.span, "expected the name of a list")
                .help("after `in` comes a name, a set such as {1, 2}, a range such as [1, n], or characters such as [a-z]"));
        };
        if let Some(test) = self.membership(item, list)? {
            return Ok(test);
        }
        let var = self.variable(name, list)?;
        let (series, kind) = (self.scope.whole(var), &model.var(var).kind);
        let key = match (self.operand(item)?, kind) {
            (Operand::String(string), Kind::Character { .. }) if string != var && series != SeriesId::ROOT => Key::Text(string),
            (Operand::Character(character), Kind::Character { .. }) => {
                let (series, term) = (model.var(var).series, Expr::Value(var));
                let list = Total { kind: TotalKind::Distinct, series, scope: model.parent(series), guards: Vec::new(), term };
                return Ok(is_found(Key::Number(character), Arc::new(list)));
            }
            (Operand::Number(number), Kind::Integer) if number.places == 0 => Key::Number(number.expr),
            (Operand::Number(number), Kind::Real { places, .. }) if number.places == *places => Key::Number(number.expr),
            (Operand::Word(own, word), _) if model.var(own).kind == *kind => Key::Number(word),
            _ => return Err(SpecError::at(item.span.to(list.span), format!("`{item}` cannot be looked up in `{list}`"))
                .help("both must be integers, reals with the same places, or strings; for the characters of a string write `s[i] in t`")),
        };
        if series == SeriesId::ROOT {
            return Err(
                SpecError::at(list.span, format!("`{list}` has only one value"))
                    .help(format!("write `{item} = {list}`")),
            );
        }
        let scope = self.scope_of_lookup(&key, series);
        Ok(is_found(key, self.scope.list_of(var, scope, list.span)?))
    }

    /// `(x, y) in (u, v)`
    fn pair_lookup(&mut self, item: &Term, list: &Term) -> Result<Test, SpecError> {
        let model = self.scope.model;
        let listed = |term: &Term| match &term.kind {
            TermKind::Name(name) => self.variable(name, term).map(Some),
            _ => Ok(None),
        };
        let ends = list
            .tuple()
            .iter()
            .map(listed)
            .collect::<Result<Vec<_>, _>>()?;
        let is_list = |u: VarId, v: VarId| {
            let series = model.var(u).series;
            let fits = |it| model.var(it).kind == Kind::Integer && model.var(it).series == series;
            u != v && series != SeriesId::ROOT && fits(u) && fits(v)
        };
        let (u, v, x, y) = match (&ends[..], item.tuple()) {
            (&[Some(u), Some(v)], [x, y]) if is_list(u, v) => (u, v, x, y),
            _ => return Err(SpecError::at(item.span.to(list.span), format!("`{item}` cannot be looked up in `{list}`"))
                .help("write `(x, y) in (u, v)`, where u and v are two integers of one `repeat`; keep other tuples in a `let` set")),
        };
        let mut parts = [self.integer(x)?, self.integer(y)?];
        // The generator takes the list's two variables in the order of the layout.
        if v < u {
            parts.reverse();
        }
        let (key, series) = (Key::Pair(parts), model.var(u).series);
        let term = Key::Pair([u.min(v), u.max(v)].map(Expr::Value)).as_expr();
        let list = Total {
            kind: TotalKind::Distinct,
            series,
            scope: self.scope_of_lookup(&key, series),
            guards: self.scope.presence_guards(&term, list.span)?,
            term,
        };
        Ok(is_found(key, Arc::new(list)))
    }

    /// The innermost block round both the key and the list.
    fn scope_of_lookup(&self, key: &Key, list: SeriesId) -> SeriesId {
        let model = self.scope.model;
        let home = model.home(&key.as_expr());
        let mut around = model.lineage(model.parent(list));
        around
            .find(|&outer| model.encloses(outer, home))
            .unwrap_or(SeriesId::ROOT)
    }
}

fn is_found(key: Key, list: Arc<Total>) -> Test {
    Test::Compare(
        Expr::Find(Box::new(key), list),
        Relation::AtLeast,
        Expr::Const(1),
    )
}
