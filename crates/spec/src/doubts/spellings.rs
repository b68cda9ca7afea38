//! Spellings of statements that have a meaning here which the statement's may not be.

use super::Reader;
use crate::lower::Lowering;
use crate::syntax::{Condition, Set, Term, TermKind};
use crate::{Expr, Kind, Op, Relation, SeriesId, SpecError, Test};

impl Reader<'_> {
    /// `a < b, c < d`, which is one chain. With a constant or the same variable at its ends it is surely meant as one.
    pub(super) fn joined_chains(&mut self, condition: &Condition) {
        if let Condition::Chain { first, rest } = condition
            && let ([a], [(low, middle), (high, last)]) = (&first[..], &rest[..])
            && let ([b, c], [d]) = (&middle[..], &last[..])
            && self.has_variable(a)
            && self.has_variable(d)
            && !a.contains(&|own| {
                own.name().is_some() && d.contains(&|other| other.name() == own.name())
            })
        {
            let (low, high) = (low.symbol(), high.symbol());
            let error = SpecError::at(
                a.span.to(d.span),
                format!(
                    "this is read as one chain, which also says `{a} {low} {c}` and `{b} {high} {d}`"
                ),
            );
            self.note(error.help(format!("write `{a} {low} {b} and {c} {high} {d}` for two comparisons, or `{a} {low} {b}, {c} and {b}, {c} {high} {d}` for the chain")), false);
        }
    }

    pub(super) fn fractions(&mut self, condition: &Condition) {
        let Condition::Chain { first, rest } = condition else {
            return;
        };
        let lefts = [first].into_iter().chain(rest.iter().map(|link| &link.1));
        for (lefts, (relation, rights)) in lefts.zip(rest) {
            // Against an integer, these hold for a quotient exactly if they hold for it rounded down.
            let is_harmless = |relation| matches!(relation, Relation::AtLeast | Relation::Less);
            let sides = lefts.iter().map(|it| (it, is_harmless(*relation)));
            for (side, is_harmless) in sides.chain(
                rights
                    .iter()
                    .map(|it| (it, is_harmless(relation.flipped()))),
            ) {
                self.fractions_in(side, is_harmless);
            }
        }
    }

    fn fractions_in(&mut self, term: &Term, is_harmless: bool) {
        let source = self.source(term.span).trim_start_matches(['(', '{', ' ']);
        let is_fraction = source.starts_with("\\frac") || source.starts_with("\\dfrac");
        match &term.kind {
            _ if source.starts_with("\\lfloor") || source.starts_with('⌊') => {}
            TermKind::Binary(Op::Divide, above, below)
                if is_fraction && above.span.start > term.span.start =>
            {
                let error = SpecError::at(term.span, format!("this fraction is rounded down, so it differs from the exact one where `{below}` does not divide `{above}`"))
                    .help(format!("multiply the other side by `{below}` for the exact one, or write `{term}` to round down"));
                if !is_harmless && self.may_leave_remainder(above, below) {
                    self.note(error, false);
                }
            }
            TermKind::Binary(op, left, right) => {
                self.fractions_in(left, is_harmless && matches!(op, Op::Add | Op::Subtract));
                self.fractions_in(right, is_harmless && *op == Op::Add);
            }
            TermKind::Call(name, parts) => parts.iter().for_each(|part| {
                self.fractions_in(part, is_harmless && ["min", "max"].contains(&name.as_str()))
            }),
            TermKind::Negate(inner) | TermKind::Abs(inner) => self.fractions_in(inner, false),
            _ => {}
        }
    }

    /// Tries some values, unless a constraint says that it divides.
    fn may_leave_remainder(&self, above: &Term, below: &Term) -> bool {
        const TRIED: i128 = 24;
        let rest = self.scope.position(&[above, below]).and_then(|position| {
            let mut lowering = Lowering::new(self.scope, position);
            Ok(lowering
                .integer(above)?
                .with(Op::Remainder, lowering.integer(below)?))
        });
        let Ok(rest) = rest else {
            return false;
        };
        let divides = Test::Compare(rest.clone(), Relation::Equal, Expr::Const(0));
        let sample = |step: i128| {
            rest.rewrite(&mut |part| {
                let (var, range) = part
                    .variable()
                    .map(|var| (var, self.spec.ranges().of(var)))?;
                Some(Expr::Const(
                    (range.least + step + step / 4 * var.0 as i128).min(range.greatest),
                ))
            })
        };
        self.spec
            .rules()
            .iter()
            .all(|rule| rule.test() != Some(&divides))
            && (0..TRIED).any(|step| sample(step) != Expr::Const(0))
    }

    /// `s_i` is a character, though a statement may mean the i-th string.
    pub(super) fn subscripts(&mut self, condition: &Condition) {
        if matches!(
            condition,
            Condition::Member {
                set: Set::Characters { .. },
                ..
            }
        ) {
            return;
        }
        let model = self.spec.model();
        for term in condition.terms() {
            if let TermKind::Index(name, indices) = &term.kind
                && let Some(var) = self.scope.named(name)
                && let Kind::Character { length } = model.var(var).kind
                && indices.len() == 1
                && !model.var(var).is_array
                && self.scope.whole(var) != SeriesId::ROOT
                && self
                    .source(term.span)
                    .strip_prefix(name)
                    .is_some_and(|rest| !rest.starts_with('['))
                && (self.spec.ranges().of(length).greatest > 1
                    || !matches!(condition, Condition::Member { .. }))
            {
                let error = SpecError::at(
                    term.span,
                    format!(
                        "`{}` is read as a character of each string `{name}`, not as one of the strings",
                        self.source(term.span)
                    ),
                );
                self.note(
                    error.help(format!(
                        "write `{name}` for the whole string, or `{term}` for the character"
                    )),
                    false,
                );
            }
        }
    }
}
