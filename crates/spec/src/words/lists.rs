//! Lowers the words about lists: `distinct`, `sorted`, `permutation` and `prime`.

use crate::lower::{Lowering, Operand, Position, Scaled, Scope};
use crate::solve::declared_range;
use crate::syntax::{Term, TermKind};
use crate::{
    Demand, Expr, Fact, Op, Relation, Rule, SeriesId, SpecError, Test, TotalKind, VarId, Word,
};

impl Scope<'_> {
    pub(super) fn rule_for(&self, test: Test, call: &Term) -> Result<Rule, SpecError> {
        self.rule(test, Vec::new(), call.span, call.to_string())
    }

    pub(super) fn prime(&self, term: &Term, call: &Term) -> Result<Rule, SpecError> {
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
    pub(super) fn member(&self, term: &Term) -> Result<(VarId, SeriesId), SpecError> {
        if matches!(&term.kind, TermKind::Index(_, indices) if indices.len() > 1) {
            return Err(SpecError::at(
                term.span,
                "this word holds within each row, so it takes no row's index",
            )
            .help("name the array alone; over a whole matrix there are `distinct(a[i][j])` and `max_frequency(a[i][j])`"));
        }
        let (var, series) = match Lowering::new(*self, self.position(&[term])?).operand(term)? {
            Operand::String(var) => (var, self.whole(var)),
            Operand::Number(Scaled {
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

    pub(super) fn structure(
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
        let mut guards = self.presence_guards(
            &reads.fold(Expr::Const(0), |all, read| all.with(Op::Add, read)),
            call.span,
        )?;
        for term in terms.iter().filter(|term| term.is_slice()) {
            if call.word() != Some(Word::Fact(Fact::Distinct)) {
                return Err(no_slice(term));
            }
            guards.extend(self.slice_guards(term)?);
        }
        Ok(Rule {
            series,
            guards,
            demand: demand(seen)?,
            span: call.span,
            text: call.to_string(),
        })
    }

    pub(super) fn distinct(&self, terms: &[Term], call: &Term) -> Result<Rule, SpecError> {
        self.structure(terms, call, |mut members| {
            members.sort();
            Ok(Demand::Distinct(members))
        })
    }

    fn slice_guards(&self, term: &Term) -> Result<Vec<Test>, SpecError> {
        let mut lowering = Lowering::new(*self, self.position(&[term])?);
        lowering.operand(term)?;
        Ok(lowering.cell_guards)
    }

    /// Values that repeat together are a tuple. Lists of their own lengths are taken as one list.
    pub(super) fn distinct_lists(
        &self,
        terms: &[Term],
        call: &Term,
    ) -> Result<Vec<Rule>, SpecError> {
        if let [cells] = terms
            && self.is_every_cell(cells)
        {
            let frequency =
                Lowering::new(*self, Position::NONE).grouping(TotalKind::Frequency, cells)?;
            let test = Test::Compare(frequency.expr, Relation::AtMost, Expr::Const(1));
            return Ok(vec![self.rule_for(test, call)?]);
        }
        let mut lists = terms
            .iter()
            .map(|term| Ok(self.member(term)?.1))
            .collect::<Result<Vec<_>, SpecError>>()?;
        lists.sort();
        lists.dedup();
        if lists.len() < terms.len().max(2) {
            return Ok(vec![self.distinct(terms, call)?]);
        }
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.name().and_then(|name| self.named(name)));
        let mut rules = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            if term.is_slice() {
                return Err(no_slice(term));
            }
            rules.push(self.distinct(std::slice::from_ref(term), call)?);
            for earlier in &terms[..place] {
                let list = Term {
                    kind: TermKind::Name(earlier.name().unwrap_or_default().to_owned()),
                    span: earlier.span,
                };
                let shared = Lowering::new(*self, self.position(&[term])?).lookup(term, &list)?;
                rules.push(self.rule_for(shared.negated(), call)?);
            }
        }
        Ok(rules)
    }

    pub(super) fn sorted(&self, term: &Term, call: &Term) -> Result<Vec<Rule>, SpecError> {
        let (var, series) = self.member(term)?;
        if self.model.var(var).series != series || !self.model.is_everywhere(var) {
            return Err(SpecError::at(
                term.span,
                "`sorted` takes numbers or characters that stand in every repetition",
            ));
        }
        let before = Expr::At(var, Box::new(Expr::Repetition(series).plus(-1)));
        let test = Test::Compare(before, Relation::AtMost, Expr::Value(var));
        // The first of a slice has nothing before it.
        let after_first = |guard| match guard {
            Test::Compare(position, Relation::AtLeast, from) => {
                Test::Compare(position, Relation::Greater, from)
            }
            guard => guard,
        };
        let guards = self
            .slice_guards(term)?
            .into_iter()
            .map(after_first)
            .collect();
        Ok(vec![self.rule(
            test,
            guards,
            call.span,
            call.to_string(),
        )?])
    }

    /// Of 1 to the length, or of 0 to one less if the declared range starts at 0.
    pub(super) fn permutation(
        &self,
        term: &Term,
        call: &Term,
        declared: &[Rule],
    ) -> Result<Vec<Rule>, SpecError> {
        let (var, series) = self.member(term)?;
        if term.is_slice() {
            return Err(no_slice(term));
        }
        let variable = self.model.var(var);
        if variable.kind != crate::Kind::Integer || !self.model.is_everywhere(var) {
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
            let test = Test::Compare(Expr::Value(var), relation, bound);
            rules.push(self.rule_for(test, call)?);
        }
        Ok(rules)
    }
}

fn no_slice(term: &Term) -> SpecError {
    SpecError::at(term.span, "this word takes a whole list")
        .help("only `distinct` of one list, `sorted` and the totals take a slice")
}
