//! The bounds that good tests reach: each end of each range, and each comparison where it is tight.

use std::fmt;
use std::sync::Arc;

use cairn_spec::{
    Demand, Expr, Input, Kind, Numeral, Place, Relation, Rule, SeriesId, Span, Test, Total,
    TotalKind, VarId,
};

use crate::derive::v2::WAYS_TO_BOUND;
use crate::explore::Scale;
use crate::generator::Generator;
use crate::random::Seed;
use crate::recipe::Recipe;
use crate::style::{Band, Style};

/// Something that holds somewhere in an input that is at a limit.
#[derive(Clone, Debug)]
pub struct Bound {
    text: String,
    pub(crate) series: SeriesId,
    guards: Vec<Test>,
    pub(crate) test: Test,
}

impl Bound {
    /// The variable and its value, if this is an end of a range.
    pub(crate) fn end(&self) -> Option<(VarId, i128)> {
        match self.test {
            Test::Compare(Expr::Value(var), Relation::Equal, Expr::Const(value)) => {
                Some((var, value))
            }
            _ => None,
        }
    }

    /// The rule that every repetition is at the bound.
    pub(crate) fn everywhere(&self) -> Rule {
        Rule {
            series: self.series,
            guards: self.guards.clone(),
            demand: Demand::Test(self.test.clone()),
            span: Span::default(),
            text: self.text.clone(),
        }
    }

    /// The rule that some repetition is at the bound, if there can be several.
    pub(crate) fn somewhere(&self) -> Option<Rule> {
        let count = Expr::Total(Arc::new(Total {
            kind: TotalKind::Sum,
            series: self.series,
            scope: SeriesId::ROOT,
            guards: self.guards.clone(),
            term: self.test.clone().indicator(),
        }));
        (self.series != SeriesId::ROOT).then(|| Rule {
            series: SeriesId::ROOT,
            guards: Vec::new(),
            demand: Demand::Test(Test::Compare(count, Relation::AtLeast, Expr::Const(1))),
            ..self.everywhere()
        })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Generator {
    /// The bounds that are not shown to be out of reach.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds = self.all_bounds();
        bounds.retain(|bound| !self.is_impossible(bound));
        bounds
    }

    /// A lock of generator 2 names a bound by its place here.
    pub(crate) fn all_bounds(&self) -> Vec<Bound> {
        let mut bounds = self.ends();
        bounds.extend(self.spec.rules().iter().filter_map(tight));
        let mut texts = std::collections::HashSet::new();
        bounds.retain(|bound| texts.insert(bound.text.clone()));
        bounds
    }

    pub(crate) fn narrowed_to(&self, rule: Rule) -> Option<Generator> {
        Some(Generator::new(
            &self.spec.with_rule(rule).ok()?,
            self.version,
        ))
    }

    /// By the ranges that the rules leave, or by trying every input.
    fn is_impossible(&self, bound: &Bound) -> bool {
        const FEW: usize = 200;
        let rule = bound.somewhere().unwrap_or_else(|| bound.everywhere());
        let Some(narrowed) = self.narrowed_to(rule) else {
            return true;
        };
        narrowed.plan.contradiction.is_some()
            || (self.reach(bound, Seed::for_test(0, "bounds", 0)).is_none()
                && (self.exhaustive(FEW))
                    .is_ok_and(|all| !all.iter().any(|it| self.reaches(it, bound))))
    }

    fn ends(&self) -> Vec<Bound> {
        let model = self.spec.model();
        let mut bounds = Vec::new();
        for var in model.ids() {
            let (variable, step) = (model.var(var), self.plan.step(var));
            if variable.is_big && variable.kind != Kind::Length {
                bounds.extend(self.numeral_ends(var));
                continue;
            }
            let Some(range) = step
                .lattice
                .window(step.range)
                .map(|window| step.lattice.interval(window))
            else {
                continue;
            };
            let end = |value: i128, relation| Bound {
                text: format!("{} = {}", variable.title(), variable.show(value)),
                series: variable.series,
                guards: step.presence.clone(),
                test: Test::Compare(Expr::Value(var), relation, Expr::Const(value)),
            };
            let values = match variable.kind {
                _ if range.single().is_some() || self.plan.tied(var).is_some() => Vec::new(),
                Kind::Choice { .. } | Kind::Word { .. } => (range.least..=range.greatest).collect(),
                Kind::Integer if variable.series == SeriesId::ROOT => vec![
                    self.farthest(range.greatest, range.least, |it| end(it, Relation::AtMost)),
                    self.farthest(range.least, range.greatest, |it| end(it, Relation::AtLeast)),
                ],
                _ => vec![range.least, range.greatest],
            };
            bounds.extend(values.into_iter().map(|it| end(it, Relation::Equal)));
        }
        bounds
    }

    /// The last value on the way to `far` that is not ruled out. Ranges alone allow x = 8 under
    /// `x < y <= 9` and `x + y <= 12`; only assuming it shows the contradiction.
    fn farthest(&self, mut near: i128, mut far: i128, beyond: impl Fn(i128) -> Bound) -> i128 {
        let is_possible = |value| {
            self.narrowed_to(beyond(value).everywhere())
                .is_some_and(|it| it.plan.contradiction.is_none())
        };
        if is_possible(far) {
            return far;
        }
        while (far - near).abs() > 1 {
            let middle = near + (far - near) / 2;
            *(if is_possible(middle) {
                &mut near
            } else {
                &mut far
            }) = middle;
        }
        near
    }

    fn numeral_ends(&self, var: VarId) -> impl Iterator<Item = Bound> {
        let (model, ends) = (self.spec.model(), self.spec.numeral_range(var));
        let length = self.plan.step(model.holder(var));
        ends.into_iter()
            .zip(["least", "greatest"])
            .filter_map(move |(end, which)| {
                Some(Bound {
                    text: format!("{} at its {which}", model.var(var).name),
                    series: length.series,
                    guards: length.presence.clone(),
                    test: Test::Order(Numeral::Text(var), Relation::Equal, end?),
                })
            })
    }

    pub fn reaches(&self, input: &Input, bound: &Bound) -> bool {
        if let Some((var, value)) = bound.end().filter(|_| bound.guards.is_empty()) {
            let column = input.column(var);
            return i64::try_from(value - column.bias).is_ok_and(|it| column.stored.contains(&it));
        }
        let mut place = Place::new(input);
        (0..input.repetitions(bound.series)).any(|repetition| {
            place.seek(input, bound.series, repetition);
            place.passes(input, &bound.guards) && place.test(input, &bound.test) == Some(true)
        })
    }

    /// An input that reaches the bound, with sizes as small as that allows.
    pub fn reach(&self, bound: &Bound, seed: Seed) -> Option<Input> {
        let sized = |band| {
            let mut recipe = Recipe::default();
            recipe.insists = true;
            (self.roles.sizes.iter()).for_each(|&size| recipe.set(size, Style::band(band)));
            recipe
        };
        let recipes = [Band::Low(0, 3), Band::Low(4, 12), Band::LEAST].map(sized);
        let built = recipes.iter().flat_map(|recipe| {
            (0..WAYS_TO_BOUND).filter_map(move |way| self.at_bound(bound, way, recipe, seed))
        });
        let scales = [Scale::Tiny; 24].into_iter().chain([Scale::Greatest; 2]);
        let explored = scales
            .zip(0..)
            .filter_map(|(scale, step)| self.explore(seed, step, scale));
        built
            .chain(explored)
            .find(|input| self.reaches(input, bound))
    }
}

/// The case in which a comparison between varying things only just holds.
fn tight(rule: &Rule) -> Option<Bound> {
    let Test::Compare(left, relation, right) = rule.test()? else {
        return None;
    };
    let is_plain_end =
        |one: &Expr, other: &Expr| matches!(one, Expr::Value(_)) && other.constant().is_some();
    let symbol = format!(" {} ", relation.symbol());
    if is_plain_end(left, right)
        || is_plain_end(right, left)
        || rule.text.matches(&symbol).count() != 1
    {
        return None;
    }
    let (margin, text) = match relation {
        Relation::AtMost | Relation::AtLeast => (0, rule.text.replace(&symbol, " = ")),
        Relation::Less => (1, format!("{}, only just", rule.text)),
        Relation::Greater => (-1, format!("{}, only just", rule.text)),
        Relation::Equal | Relation::NotEqual => return None,
    };
    let test = Test::Compare(left.clone().plus(margin), Relation::Equal, right.clone());
    Some(Bound {
        text,
        series: rule.series,
        guards: rule.guards.clone(),
        test,
    })
}
