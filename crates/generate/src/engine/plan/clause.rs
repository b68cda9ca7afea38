//! A test with its guards, brought to a normal form that does not depend on its spelling.

use std::sync::Arc;

use cairn_spec::{Expr, Op, Relation, SeriesId, Spec, Test, Total, TotalKind, VarId};

use super::linear::{Linear, simplified, substitute};

/// Holds in every repetition of `series` that passes the guards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clause {
    pub series: SeriesId,
    pub guards: Vec<Test>,
    /// An order is always written `expr >= 0`.
    pub test: Test,
    /// The rules that it comes from.
    pub origins: Vec<usize>,
}

pub(super) fn at_most(low: Expr, high: Expr) -> Test {
    Test::Compare(
        simplified(&high.with(Op::Subtract, low)),
        Relation::AtLeast,
        Expr::Const(0),
    )
}

impl Clause {
    pub(super) fn saying(&self, test: Test) -> Self {
        Self {
            test,
            ..self.clone()
        }
    }

    /// `expr`, if the test is `expr >= 0`.
    pub(super) fn surplus(&self) -> Option<&Expr> {
        match &self.test {
            Test::Compare(expr, Relation::AtLeast, Expr::Const(0)) => Some(expr),
            _ => None,
        }
    }

    /// The guards and the test as one test.
    pub(super) fn implication(&self) -> Test {
        let fails = Test::Not(Box::new(self.test.clone()));
        Test::Not(Box::new(Test::All(
            self.guards.iter().cloned().chain([fails]).collect(),
        )))
    }

    pub(super) fn is_absurd(&self, spec: &Spec) -> bool {
        self.series == SeriesId::ROOT
            && spec.ranges().truth(spec.model(), &self.implication()) == Some(false)
    }

    /// Simple clauses that say the same, without those that the ranges already ensure.
    pub(super) fn normalised(mut self, spec: &Spec) -> Vec<Clause> {
        let (model, ranges) = (spec.model(), spec.ranges());
        self.guards
            .retain(|guard| ranges.truth(model, guard) != Some(true));
        self.guards.sort();
        self.guards.dedup();
        if self
            .guards
            .iter()
            .any(|guard| ranges.truth(model, guard) == Some(false))
        {
            return Vec::new();
        }
        self.test = self.test.rewrite(&mut |part| settled(spec, part));
        if ranges.truth(model, &self.test) == Some(true) {
            return Vec::new();
        }
        match self.parts(spec).or_else(|| self.lifted(spec)) {
            Some(parts) => parts
                .into_iter()
                .flat_map(|part| part.normalised(spec))
                .collect(),
            None => vec![self],
        }
    }

    fn parts(&self, spec: &Spec) -> Option<Vec<Clause>> {
        let tests = match self.test.clone() {
            Test::All(tests) => tests,
            Test::SameText(first, second) => return Some(self.same_text(spec, first, second)),
            Test::Compare(_, Relation::NotEqual, _)
            | Test::Compare(Expr::Binary(Op::Gcd, ..), Relation::Equal, Expr::Const(_))
            | Test::Compare(Expr::Binary(Op::Remainder, ..), Relation::Equal, _) => return None,
            Test::Compare(left, Relation::Equal, right @ Expr::Binary(Op::Remainder, ..)) => {
                vec![Test::Compare(right, Relation::Equal, left)]
            }
            Test::Compare(left, Relation::Equal, right) => {
                vec![at_most(left.clone(), right.clone()), at_most(right, left)]
            }
            Test::Compare(low, Relation::AtMost, high) => vec![at_most(low, high)],
            Test::Compare(low, Relation::Less, high)
            | Test::Compare(high, Relation::Greater, low) => vec![at_most(low.plus(1), high)],
            Test::Compare(high, Relation::AtLeast, low) => {
                let normal = at_most(low, high);
                if normal == self.test {
                    split_extremes(self.surplus()?)?
                } else {
                    vec![normal]
                }
            }
            _ => return None,
        };
        Some(tests.into_iter().map(|test| self.saying(test)).collect())
    }

    fn same_text(&self, spec: &Spec, first: VarId, second: VarId) -> Vec<Clause> {
        let (earlier, later, model) = (first.min(second), first.max(second), spec.model());
        let length = |var| model.count_of(var).clone();
        let series = model.var(later).series;
        let same = Test::Compare(
            Expr::Value(later),
            Relation::Equal,
            Expr::At(earlier, Box::new(Expr::Repetition(series))),
        );
        vec![
            self.saying(Test::Compare(
                length(later),
                Relation::Equal,
                length(earlier),
            )),
            Clause {
                series,
                ..self.saying(same)
            },
        ]
    }

    /// A clause that reads nothing of its own series but the position is one about the series' length.
    fn lifted(&self, spec: &Spec) -> Option<Vec<Clause>> {
        let model = spec.model();
        let position = Expr::Repetition(self.series);
        let whole = self.implication().indicator();
        if self.series == SeriesId::ROOT
            || whole.contains(|part| matches!(part, Expr::Slice(..) | Expr::Cell(..)))
            || matches!(self.test, Test::Any(_)) && whole.contains(|part| *part == position)
            || !model.is_steady(&substitute(&whole, &position, &Expr::Const(1)), self.series)
        {
            return None;
        }
        let count = model.series[self.series.0].extent();
        let at = |end: &Expr| {
            let replace = &mut |part: &Expr| (*part == position).then(|| end.clone());
            let mut guards: Vec<Test> = self
                .guards
                .iter()
                .map(|guard| guard.rewrite(replace))
                .collect();
            guards.insert(0, at_most(Expr::Const(1), count.clone()));
            Clause {
                series: model.parent(self.series),
                guards,
                ..self.saying(self.test.rewrite(replace))
            }
        };
        Some(vec![at(&Expr::Const(1)), at(&count)])
    }
}

/// `k - |x| >= 0`, `k - max(a, b) >= 0` and `min(a, b) - k >= 0` each make two bounds.
fn split_extremes(surplus: &Expr) -> Option<Vec<Test>> {
    const MAX_SPLITS: usize = 6;
    let linear = Linear::of(surplus);
    let mut splittable = linear
        .terms
        .iter()
        .filter_map(|(part, &factor)| match part {
            Expr::Abs(inner) if factor < 0 => Some((
                part,
                [(**inner).clone(), super::linear::negated((**inner).clone())],
            )),
            Expr::Binary(Op::Max, left, right) if factor < 0 => {
                Some((part, [(**left).clone(), (**right).clone()]))
            }
            Expr::Binary(Op::Min, left, right) if factor > 0 => {
                Some((part, [(**left).clone(), (**right).clone()]))
            }
            _ => None,
        });
    let (part, cases) = splittable.next()?;
    let mut choices = 0;
    surplus.walk(&mut |inner| {
        choices += usize::from(matches!(
            inner,
            Expr::Abs(_) | Expr::Binary(Op::Min | Op::Max, ..)
        ));
        true
    });
    let with_case = |case: Expr| {
        let mut linear = Linear::of(surplus);
        let factor = linear.terms.remove(part).unwrap_or(0);
        at_most(
            Expr::Const(0),
            linear
                .expr()
                .with(Op::Add, case.with(Op::Multiply, Expr::Const(factor))),
        )
    };
    (choices <= MAX_SPLITS).then(|| cases.map(with_case).to_vec())
}

/// Replaces a test whose outcome the ranges decide, and a sum whose terms are all the same.
fn settled(spec: &Spec, part: &Expr) -> Option<Expr> {
    let model = spec.model();
    match part {
        Expr::Holds(test) if !test.contains(Expr::is_indexed) => spec
            .ranges()
            .truth(model, test)
            .map(|holds| Expr::Const(holds.into())),
        Expr::Total(total) if total.kind == TotalKind::Sum => {
            let term = total.term.rewrite(&mut |inner| settled(spec, inner));
            if !model.is_steady(&term, total.series) {
                return Some(Expr::Total(Arc::new(Total {
                    term,
                    ..(**total).clone()
                })));
            }
            let (series, factor) = match total.guards.as_slice() {
                [] => (
                    model.parent(total.series),
                    model.series[total.series.0].extent(),
                ),
                guards => (total.series, Test::All(guards.to_vec()).indicator()),
            };
            let term = term.with(Op::Multiply, factor);
            if series == total.scope {
                return Some(term);
            }
            let outer = Expr::Total(Arc::new(Total {
                series,
                guards: Vec::new(),
                term,
                ..**total
            }));
            Some(if series == total.series {
                outer
            } else {
                outer.rewrite(&mut |inner| settled(spec, inner))
            })
        }
        _ => None,
    }
}
