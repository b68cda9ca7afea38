//! Meets rules such as `sum(a[1..i]) >= 0`, from the first value to the last.

use std::sync::Arc;

use cairn_spec::{Expr, Total, TotalKind};

use super::{Drawer, Run};
use crate::engine::plan::{Clause, Step};

/// The terms of a total so far, and the totals of their prefixes.
struct Running {
    total: Arc<Total>,
    terms: Vec<i128>,
    prefixes: Vec<i128>,
}

impl Running {
    fn slice(&self, from: i128, to: i128) -> i128 {
        let to = to.clamp(0, self.terms.len() as i128) as usize;
        let (from, kind) = ((from - 1).clamp(0, to as i128) as usize, self.total.kind);
        match kind {
            _ if from == 0 => self.prefixes[to],
            TotalKind::Sum => self.prefixes[to] - self.prefixes[from],
            TotalKind::Xor => self.prefixes[to] ^ self.prefixes[from],
            _ => self.terms[from..to]
                .iter()
                .fold(kind.empty(), |all, &term| kind.fold(all, term)),
        }
    }
}

struct Prefixes<'a> {
    step: &'a Step,
    running: Vec<Running>,
    /// Each with how far beyond its position its slices end.
    clauses: Vec<(&'a Clause, usize)>,
}

impl Drawer<'_> {
    /// Returns whether it changed a value, rather than only their order.
    pub(super) fn meet_prefixes(&mut self, step: &Step, run: &Run) -> Option<bool> {
        if step.prefixes.is_empty() || run.present.is_some() {
            return Some(false);
        }
        let mut prefixes = self.prefixes(step, run);
        // Putting a value off until later keeps sums and distinctness as they are.
        let may_swap = step.monotone.is_none() && (!step.goals.is_empty() || step.is_distinct());
        let (mut later, mut has_changed) = (0, false);
        for slot in 0..run.len() {
            let (at, drafted) = (
                run.repetition(slot),
                self.partial.rank(step, run.repetition(slot)),
            );
            let mut holds = |drawer: &mut Self, rank| {
                drawer.try_set(step, run, slot, rank)
                    && drawer.prefixes_hold(&mut prefixes, run, slot)
            };
            if holds(self, drafted) {
                continue;
            }
            later = later.max(slot + 1);
            while may_swap
                && later < run.len()
                && !(run.window(later).contains(drafted)
                    && holds(self, self.partial.rank(step, run.repetition(later))))
            {
                later += 1;
            }
            if may_swap && later < run.len() {
                self.partial.set(step, run.repetition(later), drafted);
                continue;
            }
            let window = run.window(slot);
            let mut ends = vec![
                window.least,
                window.greatest,
                window.clamp_rank(step.lattice.rank(0)),
            ];
            ends.extend((0..32).map(|_| self.random.between(window.least, window.greatest)));
            let (mut good, mut bad) = (ends.into_iter().find(|&rank| holds(self, rank))?, drafted);
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *if holds(self, middle) {
                    &mut good
                } else {
                    &mut bad
                } = middle;
            }
            self.partial.set(step, at, good);
            has_changed |= holds(self, good);
        }
        self.partial
            .place
            .forget_totals_in(self.partial.model.parent(step.series));
        Some(has_changed)
    }

    fn prefixes<'a>(&mut self, step: &'a Step, run: &Run) -> Prefixes<'a> {
        let mut prefixes = Prefixes {
            step,
            running: Vec::new(),
            clauses: Vec::new(),
        };
        self.partial.place.step(step.series, run.span.start);
        for clause in &step.prefixes {
            let mut ahead = 0;
            clause.test.walk(&mut |part| {
                if let Expr::Slice(total, _, to) = part
                    && total.term.mentions(step.var)
                {
                    ahead = ahead.max(
                        self.partial
                            .place
                            .eval(&self.partial.input, to)
                            .unwrap_or(1)
                            - 1,
                    );
                    prefixes.running.push(Running {
                        total: Arc::clone(total),
                        terms: Vec::new(),
                        prefixes: vec![total.kind.empty()],
                    });
                }
                true
            });
            prefixes
                .clauses
                .push((clause, ahead.min(run.len() as i128 - 1) as usize));
        }
        prefixes
    }

    /// Takes in the slot's value, and tests the clauses whose slices end there.
    fn prefixes_hold(&mut self, prefixes: &mut Prefixes, run: &Run, slot: usize) -> bool {
        let (input, place, series) = (
            &self.partial.input,
            &mut self.partial.place,
            prefixes.step.series,
        );
        place.step(series, run.repetition(slot));
        for Running {
            total,
            terms,
            prefixes,
        } in &mut prefixes.running
        {
            let term = place
                .passes(input, &total.guards)
                .then(|| place.eval(input, &total.term))
                .flatten()
                .unwrap_or(total.kind.empty());
            terms.truncate(slot);
            prefixes.truncate(slot + 1);
            terms.push(term);
            prefixes.push(total.kind.fold(prefixes[slot], term));
        }
        prefixes
            .clauses
            .iter()
            .filter(|it| it.1 <= slot)
            .all(|(clause, ahead)| {
                place.step(series, run.repetition(slot - ahead));
                let test = clause.test.rewrite(&mut |part| {
                    let Expr::Slice(total, from, to) = part else {
                        return None;
                    };
                    let running = prefixes
                        .running
                        .iter()
                        .find(|it| Arc::ptr_eq(&it.total, total))?;
                    Some(Expr::Const(
                        running.slice(place.eval(input, from)?, place.eval(input, to)?),
                    ))
                });
                !place.passes(input, &clause.guards) || place.test(input, &test) != Some(false)
            })
    }
}
