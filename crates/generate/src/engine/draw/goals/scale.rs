//! Meets a sum by moving all values in proportion, which keeps their shape and their order.

use cairn_spec::Expr;

use super::Repair;
use crate::engine::draw::arrange;
use crate::engine::plan::linear;
use crate::lattice::Window;

/// The denominator of the share of its distance from the goal's end that each value keeps.
const WHOLE: i128 = 1 << 62;

/// A slot, the rank that it was drafted with, and the rank that would do most for the goal.
struct Mover {
    slot: usize,
    drafted: i64,
    end: i64,
}

impl Mover {
    fn keeping(&self, share: i128) -> i64 {
        (i128::from(self.end) + (i128::from(self.drafted) - i128::from(self.end)) * share / WHOLE)
            as i64
    }
}

impl Repair<'_, '_> {
    pub(super) fn scale(&mut self, which: usize, target: i128) {
        // With this sign, the sum is always too large.
        let sign = (self.tallies[which].current - target).signum();
        let Some(movers) = self.movers(which, sign) else {
            return;
        };
        let share = self.share(which, &movers, target, sign);
        for mover in &movers {
            self.move_to(mover.slot, mover.keeping(share));
        }
        // Rounding went too far: give back one step each, and then all that is left.
        for is_last in [false, true] {
            for mover in &movers {
                let missing = (target - self.tallies[which].current) * sign;
                if missing <= 0 {
                    break;
                }
                let rank = self.give_back(which, mover, missing, sign, is_last);
                self.move_to(mover.slot, rank);
            }
        }
        self.used = None;
    }

    fn move_to(&mut self, slot: usize, rank: i64) {
        let old = self.rank(slot);
        if rank != old {
            self.set(slot, rank);
            if self.step.monotone.is_none() && !self.passes_filters(slot) {
                self.set(slot, old);
            }
        }
    }

    /// The slots, in the order in which they may take back what rounding removed.
    fn movers(&mut self, which: usize, sign: i128) -> Option<Vec<Mover>> {
        let ranks: Vec<i64> = (0..self.run.len()).map(|slot| self.rank(slot)).collect();
        let is_ordered = (self.step.is_distinct() || self.step.monotone.is_some())
            && self.run.span.len() == self.run.len()
            && self.run.present.is_none();
        let mut slots: Vec<(usize, Window)> = match is_ordered {
            true => arrange::rising_windows(self.step, self.run, &ranks)
                .map(|(slots, windows)| slots.into_iter().zip(windows).collect())?,
            false => (0..ranks.len())
                .map(|slot| (slot, self.run.window(slot)))
                .collect(),
        };
        match (is_ordered, sign) {
            (true, 1) => slots.reverse(),
            (true, _) => {}
            (false, _) => self.random.shuffle(&mut slots),
        }
        let zero = self.step.lattice.rank(0);
        let mover = |(slot, window): (usize, Window)| {
            let ends = [
                ranks[slot],
                window.least,
                window.greatest,
                window.clamp_rank(zero),
            ];
            let end = ends
                .into_iter()
                .min_by_key(|&rank| self.term_at(which, slot, rank) * sign)
                .unwrap_or(ranks[slot]);
            Mover {
                slot,
                drafted: ranks[slot],
                end,
            }
        };
        Some(slots.into_iter().map(mover).collect())
    }

    fn sum_keeping(&mut self, which: usize, movers: &[Mover], share: i128) -> i128 {
        movers.iter().fold(0, |sum, mover| {
            cairn_spec::arithmetic::add(sum, self.term_at(which, mover.slot, mover.keeping(share)))
        })
    }

    /// The largest share with which the sum does not pass the target.
    fn share(&mut self, which: usize, movers: &[Mover], target: i128, sign: i128) -> i128 {
        let term = &self.tallies[which].goal.total.term;
        if linear::split(term, &Expr::Value(self.step.var)).is_some()
            && self.step.lattice.is_contiguous()
        {
            let at_ends = self.sum_keeping(which, movers, 0);
            let (room, excess) = (
                ((target - at_ends) * sign).max(0),
                (self.tallies[which].current - at_ends) * sign,
            );
            let shift = 64u32.saturating_sub(excess.leading_zeros());
            return ((room >> shift) * WHOLE)
                .checked_div((excess >> shift) + i128::from(shift > 0))
                .unwrap_or(0);
        }
        let widest = movers
            .iter()
            .map(|mover| mover.drafted.abs_diff(mover.end))
            .max()
            .unwrap_or(0);
        let (mut fitting, mut passing) = (0, WHOLE);
        while (passing - fitting) * i128::from(widest) > WHOLE && passing - fitting > 1 {
            let middle = (fitting + passing) / 2;
            if (target - self.sum_keeping(which, movers, middle)) * sign >= 0 {
                fitting = middle;
            } else {
                passing = middle;
            }
        }
        fitting
    }

    /// The rank nearest to the drafted one that takes back no more than is missing.
    fn give_back(
        &mut self,
        which: usize,
        mover: &Mover,
        missing: i128,
        sign: i128,
        is_last: bool,
    ) -> i64 {
        let (rank, term) = (self.rank(mover.slot), self.term(which, mover.slot));
        let direction = (i128::from(mover.drafted) - i128::from(rank)).signum();
        let after = |steps: i128| (i128::from(rank) + steps * direction) as i64;
        let most = i128::from(mover.drafted.abs_diff(rank));
        let (mut fitting, mut passing) = (0, if is_last { most } else { most.min(1) } + 1);
        while passing - fitting > 1 {
            let middle = (fitting + passing) / 2;
            if (self.term_at(which, mover.slot, after(middle)) - term) * sign <= missing {
                fitting = middle;
            } else {
                passing = middle;
            }
        }
        after(fitting)
    }
}
