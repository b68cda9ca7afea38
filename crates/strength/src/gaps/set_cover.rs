//! Picks a few sets that together do what all of them do.

use std::collections::BTreeSet;

/// A test of this many bytes costs as much as one more test.
const BYTES_OF_A_TEST: usize = 16 << 10;

pub(crate) struct CoverSet<G> {
    pub goals: BTreeSet<G>,
    pub bytes: usize,
}

/// Greedily, by goals for the cost, and without any that later picks made needless. Gives each pick's
/// index with the goals that no earlier pick meets.
pub(crate) fn cover<G: Ord + Clone>(sets: &[CoverSet<G>]) -> Vec<(usize, Vec<G>)> {
    let mut open: BTreeSet<_> = sets.iter().flat_map(|it| &it.goals).collect();
    let mut picks = Vec::new();
    while !open.is_empty() {
        let worth = |index: &usize| {
            let CoverSet { goals, bytes } = &sets[*index];
            let gain = goals.iter().filter(|it| open.contains(it)).count();
            gain as f64 / (BYTES_OF_A_TEST + bytes) as f64
        };
        let best = (0..sets.len())
            .rev()
            .max_by(|a, b| worth(a).total_cmp(&worth(b)));
        picks.extend(best);
        open.retain(|goal| best.is_some_and(|best| !sets[best].goals.contains(goal)));
    }
    for pick in picks.clone() {
        let others = || picks.iter().filter(|&&other| other != pick);
        let is_met = |goal| others().any(|&other| sets[other].goals.contains(goal));
        if sets[pick].goals.iter().all(is_met) {
            picks.retain(|&other| other != pick);
        }
    }
    let mut met = BTreeSet::new();
    let credit = |pick: usize| {
        let new = sets[pick].goals.iter().filter(|&it| met.insert(it));
        (pick, new.cloned().collect())
    };
    picks.into_iter().map(credit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(sets: &[(&[u8], usize)]) -> Vec<usize> {
        let set = |&(goals, bytes): &(&[u8], usize)| CoverSet {
            goals: goals.iter().copied().collect(),
            bytes,
        };
        let sets: Vec<_> = sets.iter().map(set).collect();
        cover(&sets).into_iter().map(|it| it.0).collect()
    }

    #[test]
    fn one_input_beats_two_unless_it_is_far_larger() {
        assert_eq!(picked(&[(&[1], 5), (&[2], 5), (&[1, 2], 900)]), [2]);
        assert_eq!(picked(&[(&[1], 5), (&[2], 5), (&[1, 2], 900_000)]), [0, 1]);
    }

    #[test]
    fn a_pick_that_a_later_one_makes_needless_goes() {
        assert_eq!(picked(&[(&[1], 5), (&[1, 2], 900_000)]), [1]);
    }
}
