//! Lowers what is said of a `bigint`, which is a string that spells an integer.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{Lowering, Operand, Scope};
use crate::numeral::{self, MAX_DIGITS};
use crate::syntax::{Term, TermKind};
use crate::{Expr, Kind, Model, Numeral, Op, Relation, Rule, SpecError, Test, VarId};

const SPELLING: &str = "0|-?[1-9][0-9]*";
const MAX_BITS: usize = MAX_DIGITS * 10 / 3;

/// A constant bound, and the place of the rule that it comes from.
pub(crate) type End = Option<(Arc<[i64]>, usize)>;

impl Lowering<'_> {
    fn bigint(&mut self, term: &Term) -> Result<Option<VarId>, SpecError> {
        let var = term.name().and_then(|name| self.scope.named(name));
        if !var.is_some_and(|var| self.scope.model.var(var).is_big) {
            return Ok(None);
        }
        Ok(var.filter(|_| matches!(self.operand(term), Ok(Operand::String(_)))))
    }

    /// The value of a term that has only integer constants, `+`, `-`, `*` and powers.
    fn big_constant(&self, term: &Term) -> Result<Option<IBig>, SpecError> {
        let integer =
            |number: crate::Number| (number.places == 0).then(|| IBig::from(number.digits));
        let (op, left, right) = match &term.kind {
            TermKind::Number(number) => return Ok(integer(*number)),
            TermKind::Name(name) => return Ok(self.scope.constants.get(name).and_then(integer)),
            TermKind::Negate(inner) => return Ok(self.big_constant(inner)?.map(|value| -value)),
            TermKind::Binary(op, left, right) => {
                (op, self.big_constant(left)?, self.big_constant(right)?)
            }
            _ => return Ok(None),
        };
        let Some((left, right)) = left.zip(right) else {
            return Ok(None);
        };
        let bits = |value: &IBig| value.unsigned_abs().bit_len();
        let value = match (op, usize::try_from(&right)) {
            (Op::Add, _) => Some(left + right),
            (Op::Subtract, _) => Some(left - right),
            (Op::Multiply, _) => Some(left * right),
            (Op::Power, Ok(exponent)) => (bits(&left)
                .saturating_sub(1)
                .max(1)
                .saturating_mul(exponent)
                <= MAX_BITS)
                .then(|| left.pow(exponent)),
            _ => return Ok(None),
        };
        let too_long = || {
            SpecError::at(
                term.span,
                format!("this number has more than {MAX_DIGITS} digits"),
            )
            .help("bound the length instead, as in `x >= 0` with `len(x) <= 10^7`")
        };
        value
            .filter(|value| bits(value) <= MAX_BITS)
            .map(Some)
            .ok_or_else(too_long)
    }

    fn numeral(&mut self, term: &Term) -> Result<Numeral, SpecError> {
        Ok(match (self.bigint(term)?, self.big_constant(term)?) {
            (Some(var), _) => Numeral::Text(var),
            (_, Some(value)) => Numeral::Fixed(numeral::spell(value).into()),
            _ => Numeral::Small(self.integer(term)?),
        })
    }

    /// The comparison, if a side is a `bigint` or the absolute value of one.
    pub(super) fn order(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
    ) -> Result<Option<Test>, SpecError> {
        for (own, relation, other) in [(left, relation, right), (right, relation.flipped(), left)] {
            if let Some(var) = self.bigint(own)? {
                return Ok(Some(Test::Order(
                    Numeral::Text(var),
                    relation,
                    self.numeral(other)?,
                )));
            }
            let inner = match &own.kind {
                TermKind::Abs(inner) => inner,
                TermKind::Call(name, parts) if name == "abs" => &parts[0],
                _ => continue,
            };
            let Some(var) = self.bigint(inner)? else {
                continue;
            };
            let Numeral::Fixed(bound) = self.numeral(other)? else {
                return Err(SpecError::at(
                    other.span,
                    format!("`{own}` can only be compared with a constant"),
                )
                .help(format!("for its length, write `len({inner})`")));
            };
            let (is_negative, digits) = numeral::split(&bound);
            let holds = Test::Compare(Expr::Const(0), relation, Expr::Const(-1));
            let sides = [
                (relation, bound.clone()),
                (relation.flipped(), numeral::signed(true, digits).into()),
            ];
            let sides = sides
                .map(|(relation, bound)| {
                    Test::Order(Numeral::Text(var), relation, Numeral::Fixed(bound))
                })
                .into();
            return Ok(Some(match relation {
                _ if is_negative => holds,
                Relation::Less | Relation::AtMost | Relation::NotEqual => Test::All(sides),
                _ => Test::Any(sides),
            }));
        }
        Ok(None)
    }
}

fn bigints(model: &Model) -> impl Iterator<Item = VarId> + '_ {
    model.ids().filter(|&var| {
        model.var(var).is_big && matches!(model.var(var).kind, Kind::Character { .. })
    })
}

/// For each variable that is a `bigint`, the least and the greatest value that chains of comparisons allow.
pub(crate) fn numeral_ranges(model: &Model, rules: &[Rule]) -> Vec<[End; 2]> {
    let mut ranges: Vec<[End; 2]> = vec![[None, None]; model.variables.len()];
    for var in bigints(model).flat_map(|_| bigints(model)) {
        for (place, rule) in rules
            .iter()
            .enumerate()
            .filter(|it| model.covers(&it.1.guards, var))
        {
            let is_everywhere = rule.series == model.parent(model.var(var).series);
            let Some((relation, other)) = rule
                .test()
                .and_then(|test| test.about_numeral(var))
                .filter(|_| is_everywhere)
            else {
                continue;
            };
            let (sides, is_strict): (&[usize], _) = match relation {
                Relation::Greater | Relation::AtLeast => (&[0], relation == Relation::Greater),
                Relation::Less | Relation::AtMost => (&[1], relation == Relation::Less),
                Relation::Equal => (&[0, 1], false),
                Relation::NotEqual => continue,
            };
            for &side in sides {
                let end = match other {
                    Numeral::Fixed(bound) => Some((bound.clone(), place)),
                    Numeral::Text(other) => ranges[other.0][side].clone(),
                    Numeral::Small(_) => None,
                };
                let Some((mut bound, origin)) = end else {
                    continue;
                };
                if is_strict {
                    bound = numeral::neighbour(&bound, side == 0).into();
                }
                let is_tighter = |known: &(Arc<[i64]>, usize)| {
                    numeral::compare(&bound, &known.0)
                        == if side == 0 {
                            std::cmp::Ordering::Greater
                        } else {
                            std::cmp::Ordering::Less
                        }
                };
                if ranges[var.0][side].as_ref().is_none_or(is_tighter) {
                    ranges[var.0][side] = Some((bound, origin));
                }
            }
        }
    }
    ranges
}

impl Scope<'_> {
    /// An integer has one spelling.
    pub(super) fn spelling_rules(&self) -> Result<Vec<Rule>, SpecError> {
        let mut rules = Vec::new();
        for var in bigints(self.model) {
            let (span, name) = (self.model.var(var).span, &self.model.var(var).name);
            if let Test::All(tests) =
                self.with_consequences(self.pattern_test(var, SPELLING, span)?)
            {
                for test in tests {
                    rules.push(self.rule(test, Vec::new(), span, format!("{name}:bigint"))?);
                }
            }
        }
        Ok(rules)
    }

    /// What the ranges of `bigint`s mean for their lengths and characters, which are what is drawn first.
    pub(crate) fn numeral_consequences(&self, rules: &[Rule]) -> Result<Vec<Rule>, SpecError> {
        let (model, ranges, mut found) =
            (self.model, numeral_ranges(self.model, rules), Vec::new());
        let is_natural = |var: VarId| {
            ranges[var.0][0]
                .as_ref()
                .is_some_and(|least| !numeral::split(&least.0).0)
        };
        for var in bigints(model) {
            let (length, [least, greatest]) = (model.count_of(var), &ranges[var.0]);
            let long = |relation, bound: usize| {
                Test::Compare(length.clone(), relation, Expr::Const(bound as i128))
            };
            let mut tests = Vec::new();
            for (end, relation) in [(least, Relation::AtLeast), (greatest, Relation::AtMost)] {
                tests.extend(end.clone().map(|(bound, origin)| {
                    (
                        Test::Order(Numeral::Text(var), relation, Numeral::Fixed(bound)),
                        origin,
                    )
                }));
            }
            if let Some((least, origin)) = least.as_ref().filter(|_| is_natural(var)) {
                tests.push((
                    Test::In(Expr::Value(var), (b'0'..=b'9').map(i128::from).collect()),
                    *origin,
                ));
                tests.push((long(Relation::AtLeast, least.len()), *origin));
            }
            if let (Some(least), Some(greatest)) = (least, greatest) {
                if numeral::compare(&least.0, &greatest.0).is_gt() {
                    let [one, other] = [least, greatest].map(|end| &rules[end.1]);
                    return Err(SpecError::at(
                        other.span,
                        format!(
                            "`{}` and `{}` leave no value for `{}`",
                            one.text,
                            other.text,
                            model.var(var).name
                        ),
                    )
                    .label(one.span, format!("with {}", one.text))
                    .help("loosen or remove one of them"));
                }
                let longer = if least.0.len() > greatest.0.len() {
                    least
                } else {
                    greatest
                };
                tests.push((long(Relation::AtMost, longer.0.len()), longer.1));
            }
            for (origin, rule) in rules
                .iter()
                .enumerate()
                .filter(|it| is_natural(var) && model.covers(&it.1.guards, var))
            {
                if let Some((Relation::Less | Relation::AtMost, Numeral::Text(above))) =
                    rule.test().and_then(|test| test.about_numeral(var))
                {
                    tests.push((
                        Test::Compare(
                            length.clone(),
                            Relation::AtMost,
                            model.count_of(*above).clone(),
                        ),
                        origin,
                    ));
                }
            }
            for (test, origin) in tests
                .into_iter()
                .filter(|it| rules.iter().all(|rule| rule.test() != Some(&it.0)))
            {
                found.push(self.rule(
                    test,
                    Vec::new(),
                    rules[origin].span,
                    rules[origin].text.clone(),
                )?);
            }
        }
        Ok(found)
    }
}
