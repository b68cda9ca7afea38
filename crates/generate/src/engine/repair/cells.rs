//! Keeps a bound on how often a value occurs in a whole matrix, by spreading the values in their order.

use std::sync::Arc;

use cairn_spec::{Expr, Input, Place, Relation, Rule, Spec, Test, Total, TotalKind, VarId};

use super::Repair;
use crate::engine::plan::Plan;
use crate::random::Random;

#[derive(Debug)]
pub(super) struct Spreading {
    var: VarId,
    frequency: Arc<Total>,
    most: Expr,
}

pub(super) fn find(spec: &Spec, rule: &Rule) -> Option<Repair> {
    let (frequency, relation, bound) = match rule.test()? {
        Test::Compare(Expr::Total(total), relation, bound) => (total, *relation, bound),
        Test::Compare(bound, relation, Expr::Total(total)) => (total, relation.flipped(), bound),
        _ => return None,
    };
    let most = match relation {
        Relation::AtMost | Relation::Equal => bound.clone(),
        Relation::Less => bound.clone().plus(-1),
        _ => return None,
    };
    let Expr::Value(var) = frequency.term else {
        return None;
    };
    let is_of_matrix = frequency.scope != spec.model().parent(frequency.series);
    (frequency.kind == TotalKind::Frequency && is_of_matrix).then(|| {
        Repair::Spreading(Spreading {
            var,
            frequency: Arc::clone(frequency),
            most,
        })
    })
}

impl Spreading {
    pub fn apply(
        &self,
        spec: &Spec,
        plan: &Plan,
        input: &mut Input,
        random: &mut Random,
    ) -> Option<()> {
        let (Total { series, scope, .. }, step) = (&*self.frequency, plan.step(self.var));
        let mut place = Place::new(input);
        for repetition in 0..input.repetitions(*scope) {
            let mut cells = Vec::from_iter(input.within(*series, *scope, repetition));
            let Some(&first) = cells.first() else {
                continue;
            };
            place.seek(input, *scope, repetition);
            let most = usize::try_from(place.eval(input, &self.most)?)
                .ok()
                .filter(|&it| it > 0)?;
            let window = step
                .lattice
                .window(step.steady_range(spec.model(), input, first))?;
            // Which of equal values rises decides whether other rules survive, so attempts differ in it.
            match random.up_to(2) {
                0 => cells.reverse(),
                1 => random.shuffle(&mut cells),
                _ => {}
            }
            let stored = input.stored_mut(self.var);
            cells.sort_by_key(|&at| stored[at]);
            let mut ranks = Vec::from_iter(cells.iter().map(|&at| step.rank(stored[at])));
            for at in 1..ranks.len() {
                let crowded = at.checked_sub(most).map(|it| ranks[it].saturating_add(1));
                ranks[at] = ranks[at]
                    .max(crowded.unwrap_or(i64::MIN))
                    .max(ranks[at - 1]);
            }
            for (from_top, (&at, rank)) in cells.iter().zip(ranks).rev().enumerate() {
                let ceiling = window.below_greatest((from_top / most) as u64);
                stored[at] = step.stored(rank.min(ceiling));
            }
        }
        Some(())
    }
}
