//! Unlike inputs for the places that the tests never visited.
//!
//! A gap shows a blind spot, and one shrunk input closes the gap but lights little of the spot: the
//! mistakes nobody has thought of lie beside it. So inputs that close a gap are also collected by how
//! they look, and those that differ most are kept.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use cairn_spec::{Input, Model, VarId};

use super::{CoverSet, cover};
use crate::harness::Candidate;

/// No larger input is kept for variety's sake.
pub(crate) const MAX_VARIED_BYTES: usize = 64 << 10;

/// One coarse fact about the values of a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fact {
    Least(i8),
    Middle(i8),
    Greatest(i8),
    Distinct(i8),
    Order { rises: bool, falls: bool },
}

/// A fact about a variable, at a size of input.
type Look = (usize, Fact, i8);

/// 0, 1, 2 to 3, 4 to 7, 8 to 15, and then up to 8, 16, 32 and 64 bits; with the value's sign.
fn magnitude(value: i128) -> i8 {
    let class = match i128::BITS - value.unsigned_abs().leading_zeros() {
        bits @ ..=4 => bits,
        bits => 2 + bits.next_power_of_two().ilog2(),
    };
    class as i8 * value.signum() as i8
}

fn looks(model: &Model, input: &Input) -> Vec<Look> {
    // Up to 7 values, up to 63, up to 511 and so on.
    let size = (input.size().max(1).ilog2() / 3) as i8;
    let mut looks = Vec::new();
    for var in 0..model.variables.len() {
        let column = input.column(VarId(var));
        let mut values = column.stored.clone();
        let order = Fact::Order {
            rises: values.windows(2).any(|pair| pair[0] < pair[1]),
            falls: values.windows(2).any(|pair| pair[0] > pair[1]),
        };
        values.sort_unstable();
        let count = values.len();
        if count < 2 {
            let only = values
                .first()
                .map(|&it| magnitude(i128::from(it) + column.bias));
            looks.extend(only.map(|it| (var, Fact::Least(it), 0)));
            continue;
        }
        let at = |place: usize| magnitude(i128::from(values[place]) + column.bias);
        let distinct = magnitude(values.chunk_by(i64::eq).count() as i128);
        let extent = [
            Fact::Least(at(0)),
            Fact::Middle(at(count / 2)),
            Fact::Greatest(at(count - 1)),
        ];
        let facts = extent.into_iter().chain([Fact::Distinct(distinct), order]);
        looks.extend(facts.map(|fact| (var, fact, size)));
    }
    looks
}

/// Inputs that close gaps of type `G`, each of which did so with a look that none had before.
pub(crate) struct Variety<G> {
    seen: HashSet<(G, Look)>,
    candidates: Vec<Candidate>,
    sets: Vec<CoverSet<(G, Look)>>,
}

impl<G: Clone + Ord + Hash> Variety<G> {
    pub fn new() -> Self {
        Self {
            seen: HashSet::new(),
            candidates: Vec::new(),
            sets: Vec::new(),
        }
    }

    pub fn offer(&mut self, model: &Model, candidate: &Candidate, gaps: &[G]) {
        let looks = looks(model, &candidate.input);
        let pairs = |gap: &G| {
            looks
                .iter()
                .map(|look| (gap.clone(), *look))
                .collect::<Vec<_>>()
        };
        let goals: BTreeSet<_> = gaps.iter().flat_map(pairs).collect();
        let known = self.seen.len();
        self.seen.extend(goals.iter().cloned());
        if self.seen.len() > known {
            let bytes = candidate.text.len();
            self.candidates.push(candidate.clone());
            self.sets.push(CoverSet { goals, bytes });
        }
    }

    /// The inputs that add most first, each with the gaps for which it does.
    pub fn ranked(&self) -> impl Iterator<Item = (&Candidate, Vec<G>)> {
        cover(&self.sets).into_iter().map(|(index, goals)| {
            let mut gaps: Vec<_> = goals.into_iter().map(|(gap, _)| gap).collect();
            gaps.dedup();
            (&self.candidates[index], gaps)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn magnitudes_are_fine_near_zero_and_follow_the_integer_types() {
        let values = [0, 1, 3, 4, 15, 16, 255, 256, 65_536, 1 << 32, -3];
        assert_eq!(values.map(magnitude), [0, 1, 2, 3, 4, 5, 5, 6, 7, 8, -2]);
    }
}
