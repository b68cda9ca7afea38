//! Keeps rules about the order of a whole run: lines sorted by one column, an involution, convexity.

use cairn_spec::{Demand, Expr, Input, Place, Relation, Rule, SeriesId, Spec, Test, VarId};

use super::{Repair, looks_beyond_its_row};
use crate::engine::plan::{Plan, linear};
use crate::random::Random;

#[derive(Debug)]
pub(super) struct SortedRows {
    key: VarId,
    is_descending: bool,
}

#[derive(Debug)]
pub(super) struct Involution {
    var: VarId,
    has_fixed_points: bool,
}

#[derive(Debug)]
pub(super) struct Convex {
    var: VarId,
    /// 1 if convex, -1 if concave.
    sign: i128,
    is_strict: bool,
}

pub(super) fn find(spec: &Spec, plan: &Plan, rule: &Rule) -> Option<Repair> {
    let (test @ Test::Compare(_, relation, _), &[var]) = (rule.test()?, &rule.variables()[..])
    else {
        return None;
    };
    let (model, step) = (spec.model(), plan.step(var));
    if rule.series != step.series || !step.presence.is_empty() || !model.var(var).is_number() {
        return None;
    }
    let mut indices = Vec::new();
    test.walk(&mut |part| {
        match part {
            Expr::At(_, index) => indices.push((**index).clone()),
            Expr::Value(_) => indices.push(Expr::Repetition(rule.series)),
            _ => {}
        }
        !matches!(part, Expr::At(..))
    });
    if *relation == Relation::Equal && indices.iter().any(|index| index.mentions(var)) {
        let forbids_fixed_points = |other: &Rule| {
            let about = other.test().and_then(|test| test.about(var));
            about.is_some_and(|it| it.0 == Relation::NotEqual) && looks_beyond_its_row(other)
        };
        let has_fixed_points = !spec.rules().iter().any(forbids_fixed_points);
        return Some(Repair::Involution(Involution {
            var,
            has_fixed_points,
        }));
    }
    indices.sort();
    indices.dedup();
    match indices.len() {
        2 => sorted_rows(spec, plan, rule, var),
        3 => convex(spec, test, rule.series, var),
        _ => None,
    }
}

/// Sorting one column alone would part the ends of edges, or make equal lines.
fn sorted_rows(spec: &Spec, plan: &Plan, rule: &Rule, key: VarId) -> Option<Repair> {
    let monotone = plan.step(key).monotone.filter(|it| it.gap == 0)?;
    let others = || spec.rules().iter().filter(|it| !std::ptr::eq(*it, rule));
    let is_bound_to_others = others().any(|other| {
        let members = other.variables();
        !matches!(other.demand, Demand::Test(_)) && members.len() > 1 && members.contains(&key)
    });
    let minds_order = |other: &Rule| other.series == rule.series && looks_beyond_its_row(other);
    let has_inner_series = spec
        .model()
        .series
        .iter()
        .any(|it| it.parent == rule.series);
    let is_descending = monotone.is_descending;
    (is_bound_to_others && !others().any(minds_order) && !has_inner_series)
        .then_some(Repair::SortedRows(SortedRows { key, is_descending }))
}

/// Tries the test on a straight line, and on a parabola either way up.
fn convex(spec: &Spec, test: &Test, series: SeriesId, var: VarId) -> Option<Repair> {
    let blank = Input::blank(spec.model());
    let holds = |curve: i128, slope: i128| {
        let on_curve = test.rewrite(&mut |part| {
            let offset = match part {
                Expr::At(_, index) => linear::offset(index, &Expr::Repetition(series))?,
                Expr::Value(_) => 0,
                _ => return None,
            };
            Some(Expr::Const(offset * (curve * offset + slope)))
        });
        Place::new(&blank).test(&blank, &on_curve)
    };
    let always = |curve| Some(holds(curve, 1000)? && holds(curve, -1000)?);
    let sign = i128::from(always(1)?) - i128::from(always(-1)?);
    let is_strict = !always(0)?;
    (sign != 0).then_some(Repair::Convex(Convex {
        var,
        sign,
        is_strict,
    }))
}

impl SortedRows {
    pub fn apply(&self, spec: &Spec, input: &mut Input) {
        let series = input.column(self.key).series;
        let keys = &input.column(self.key).stored;
        let mut order: Vec<usize> = (0..keys.len()).collect();
        for parent in 0..input.run_count(series) {
            let key = |&row: &usize| {
                if self.is_descending {
                    !keys[row]
                } else {
                    keys[row]
                }
            };
            order[input.run(series, parent)].sort_by_key(key);
        }
        for var in spec
            .model()
            .ids()
            .filter(|&var| spec.model().var(var).series == series)
        {
            let stored = input.stored_mut(var);
            *stored = order
                .iter()
                .filter_map(|&row| stored.get(row).copied())
                .collect();
        }
    }
}

impl Involution {
    /// Keeps each drafted pair whose two places are still free.
    pub fn apply(&self, input: &mut Input, random: &mut Random) {
        let series = input.column(self.var).series;
        for parent in 0..input.run_count(series) {
            let run = input.run(series, parent);
            let values = &mut input.stored_mut(self.var)[run];
            let first = values.iter().copied().min().unwrap_or(0).min(1);
            let mut partners = vec![None; values.len()];
            for (at, value) in values.iter().enumerate() {
                let other = usize::try_from(value - first)
                    .unwrap_or(at)
                    .min(values.len() - 1);
                let is_free = partners[at].is_none() && partners[other].is_none();
                if is_free && (other != at || self.has_fixed_points) {
                    (partners[at], partners[other]) = (Some(other), Some(at));
                }
            }
            let left: Vec<usize> = (0..values.len())
                .filter(|&at| partners[at].is_none())
                .collect();
            if !self.has_fixed_points || random.one_in(2) {
                for &[one, other] in left.as_chunks().0 {
                    (partners[one], partners[other]) = (Some(other), Some(one));
                }
            }
            for (at, (value, partner)) in values.iter_mut().zip(partners).enumerate() {
                *value = first + partner.unwrap_or(at) as i64;
            }
        }
    }
}

impl Convex {
    /// Takes the drafted values, sorted, as the slopes, and scales them to fit the range.
    pub fn apply(&self, spec: &Spec, plan: &Plan, input: &mut Input, random: &mut Random) {
        let (step, gap) = (plan.step(self.var), i128::from(self.is_strict));
        for parent in 0..input.run_count(step.series) {
            let run = input.run(step.series, parent);
            let value = |at| input.value(self.var, at).unwrap_or(0) * self.sign;
            let mut slopes: Vec<i128> = run.clone().map(value).collect();
            if slopes.windows(3).all(|it| it[0] + it[2] - 2 * it[1] >= gap) {
                continue;
            }
            let range = step.steady_range(spec.model(), input, run.start);
            slopes.pop();
            slopes.sort_unstable();
            let (count, width) = (slopes.len(), range.greatest - range.least);
            let lowest = match step.monotone {
                Some(order) if order.is_descending == (self.sign > 0) => count - 1,
                Some(_) => 0,
                None if gap * (count * count) as i128 > width => count / 2,
                None => random.index(count),
            };
            let level = slopes[lowest];
            let side = |side: &[i128]| side.iter().map(|it| (it - level).abs()).sum::<i128>();
            let height = side(&slopes[..lowest]).max(side(&slopes[lowest..])).max(1);
            let farthest = lowest.max(count - lowest) as i128;
            let room = (width - gap * farthest * (farthest + 1) / 2).clamp(0, 1 << 62);
            let mut curve = vec![0];
            for (at, slope) in slopes.iter().enumerate() {
                let scaled = (slope - level) * room / height + gap * (at as i128 - lowest as i128);
                curve.push(curve[at] + scaled);
            }
            for (at, point) in run.zip(&curve) {
                let rise = (point - curve[lowest]).min(width);
                let value = if self.sign > 0 {
                    range.least + rise
                } else {
                    range.greatest - rise
                };
                input.stored_mut(self.var)[at] = (value - step.bias) as i64;
            }
        }
    }
}
