//! Limits on lengths that follow from the rules, and that generator 1 does not know.

use std::sync::Arc;

use cairn_spec::{
    Demand, Expr, Op, Pairs, Relation, Rest, Rule, SeriesId, Spec, Test, Total, TotalKind, VarId,
};

use crate::engine::draw::Drawer;
use crate::engine::plan::Plan;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Band, Style};

/// The same inputs, with a rule for each list of different values or of intervals that can run out of room.
pub(crate) fn with_implied_counts(spec: &Spec, plan: &Plan) -> Option<Spec> {
    let rules = spec.rules().iter().filter_map(|rule| {
        let most = match &rule.demand {
            Demand::Distinct(members) => {
                capacity(spec, plan, rule, members).or_else(|| strings(spec, plan, rule, members))
            }
            Demand::Pairs(pairs) => intervals(spec, rule, pairs),
            _ => None,
        }?;
        let series = &spec.model().series[rule.series.0];
        let lines = match rule.guards.is_empty() {
            true => series.extent(),
            false => Expr::Total(Arc::new(Total {
                kind: TotalKind::Sum,
                series: rule.series,
                scope: series.parent,
                guards: Vec::new(),
                term: match &rule.guards[..] {
                    [guard] => guard.clone().indicator(),
                    guards => Test::All(guards.to_vec()).indicator(),
                },
            })),
        };
        Some(Rule {
            series: series.parent,
            guards: Vec::new(),
            demand: Demand::Test(Test::Compare(lines, Relation::AtMost, most)),
            ..rule.clone()
        })
    });
    let rules: Vec<Rule> = rules
        .filter(|rule| spec.rules().iter().all(|it| it.test() != rule.test()))
        .collect();
    let first = spec.with_rule(rules.first()?.clone()).ok()?;
    rules[1..]
        .iter()
        .try_fold(first, |spec, rule| spec.with_rule(rule.clone()).ok())
}

/// How many values lie from the least `first` to the greatest `last`, if that is the same on every line.
fn value_count(spec: &Spec, rule: &Rule, first: VarId, last: VarId) -> Option<Expr> {
    let ([least, _], [_, greatest]) = (spec.declared_range(first), spec.declared_range(last));
    let values = greatest?.with(Op::Subtract, least?).plus(1);
    Some(values).filter(|it| spec.model().is_steady(it, rule.series))
}

fn capacity(spec: &Spec, plan: &Plan, rule: &Rule, members: &[VarId]) -> Option<Expr> {
    let (&first, &last) = (members.first()?, members.last()?);
    let values = value_count(spec, rule, first, last)?;
    let is_dag =
        |pair: &crate::engine::plan::Pair| pair.is_acyclic && members == [pair.from, pair.to];
    let repeats = match members {
        _ if !spec.model().var(first).is_number() => return None,
        [_] if !rule.guards.is_empty() => 0,
        [_, _] if plan.pairs.iter().any(is_dag) => 0,
        [_, _, _] | [_, _, _, _] if is_chain(spec, members) => {
            let is_weak = |two: &&[VarId]| order(spec, two) == Some(Relation::AtMost);
            members.windows(2).filter(is_weak).count() as i128
        }
        _ => return None,
    };
    // So many choose the number of members.
    let factor = |ways: Expr, taken: i128| {
        let more = ways.with(Op::Multiply, values.clone().plus(repeats - taken));
        more.with(Op::Divide, Expr::Const(taken + 1))
    };
    Some((1..members.len() as i128).fold(values.clone().plus(repeats), factor))
}

/// How many different strings there are within their lengths and their total, if more may be asked for.
fn strings(spec: &Spec, plan: &Plan, rule: &Rule, members: &[VarId]) -> Option<Expr> {
    let (model, &[string]) = (spec.model(), members) else {
        return None;
    };
    let length = model.holder(string);
    let letters = i128::from(plan.step(length).letters_of_distinct?);
    let total = |rule: &Rule| match rule.test()? {
        Test::Compare(Expr::Total(sum), Relation::AtMost, most)
            if sum.kind == TotalKind::Sum
                && sum.term == Expr::Value(length)
                && rule.guards.is_empty() =>
        {
            Some(spec.ranges().span(model, most).greatest)
        }
        _ => None,
    };
    let mut left = spec
        .rules()
        .iter()
        .filter_map(total)
        .min()
        .unwrap_or(i128::MAX);
    let wanted = spec
        .ranges()
        .span(model, &model.series[rule.series.0].count)
        .greatest;
    let (lengths, mut most) = (spec.ranges().of(length), 0);
    for length in lengths.least..=lengths.greatest {
        let affordable = left.checked_div(length).unwrap_or(1);
        let count = letters
            .saturating_pow(length.min(128) as u32)
            .min(affordable);
        (most, left) = (count.saturating_add(most), left - count * length);
        if most >= wanted || left <= length {
            break;
        }
    }
    (most < wanted).then_some(Expr::Const(most))
}

/// How many intervals that do not meet fit in their range, if more may be asked for.
fn intervals(spec: &Spec, rule: &Rule, pairs: &Pairs) -> Option<Expr> {
    let (Rest::Apart(Expr::Value(start), to), []) = (&pairs.rest, &pairs.keys[..]) else {
        return None;
    };
    let (model, end) = (spec.model(), *to.variables().first()?);
    let is_open = order(spec, &[*start, end])? == Relation::Less;
    let is_never_empty = *to == Expr::Value(end) || is_open && *to == Expr::Value(end).plus(-1);
    let values = value_count(spec, rule, *start, end)?;
    let span = |expr: &Expr| spec.ranges().span(model, expr);
    let can_run_out = span(&values).least < span(&model.series[rule.series.0].count).greatest;
    (is_never_empty && model.var(end).is_number() && can_run_out).then_some(values)
}

fn order(spec: &Spec, two: &[VarId]) -> Option<Relation> {
    spec.rules()
        .iter()
        .find_map(|rule| match rule.test()?.about(two[0])? {
            (relation @ (Relation::Less | Relation::AtMost), next)
                if *next == Expr::Value(two[1]) =>
            {
                Some(relation)
            }
            _ => None,
        })
}

/// Whether each member is below, or at most, the next.
pub(super) fn is_chain(spec: &Spec, members: &[VarId]) -> bool {
    members.windows(2).all(|two| order(spec, two).is_some())
}

/// For each size at which small draws succeed only every second, third or fourth time, as where two
/// counts must be equal, a rule that keeps to those sizes.
pub(super) fn parities(spec: &Spec, plan: &Plan, sizes: &[VarId]) -> Vec<Rule> {
    const TRIED: i128 = 12;
    let fixes_a_total = |rule: &Rule| {
        let is_total = |part: &Expr| matches!(part, Expr::Total(_));
        matches!(rule.test(), Some(test @ Test::Compare(_, Relation::Equal, _)) if test.contains(is_total))
    };
    let Some(cause) = spec.rules().iter().find(|rule| fixes_a_total(rule)) else {
        return Vec::new();
    };
    let parity = |&size: &VarId| {
        let (range, mut recipe) = (spec.ranges().of(size), Recipe::default());
        let start = range.least + 4;
        if start + TRIED > range.greatest.min(100) || !plan.step(size).lattice.is_contiguous() {
            return None;
        }
        (sizes.iter()).for_each(|&other| recipe.set(other, Style::band(Band::Low(0, 0))));
        let mut random = Random::new(Seed::for_test(0, "parity", 0));
        let is_possible = |&value: &i128| {
            recipe.set(size, Style::band(Band::exactly(value)));
            let (drawn, _) = Drawer::new(spec, plan, &recipe, &mut random).draw();
            drawn.is_ok_and(|input| spec.satisfied_by(&input))
        };
        let possible: Vec<i128> = (start..start + TRIED).filter(is_possible).collect();
        let period = TRIED
            .checked_div(possible.len() as i128)
            .filter(|it| (2..=4).contains(it))?;
        let remainder = Expr::Value(size).with(Op::Remainder, Expr::Const(period));
        possible
            .windows(2)
            .all(|two| two[1] - two[0] == period)
            .then(|| Rule {
                series: spec.model().var(size).series,
                guards: Vec::new(),
                demand: Demand::Test(Test::Compare(
                    remainder,
                    Relation::Equal,
                    Expr::Const(possible[0] % period),
                )),
                ..cause.clone()
            })
    };
    let is_unconditional = |size: &&VarId| {
        let series = spec.model().var(**size).series;
        series == SeriesId::ROOT || plan.step(**size).presence.is_empty()
    };
    sizes
        .iter()
        .filter(is_unconditional)
        .take(3)
        .filter_map(parity)
        .collect()
}
