//! Splits a run where tests of the position change, so that a rule about a grid's border is not
//! tried on every cell.

use std::ops::Range;

use crate::{Expr, Input, Model, Place, SeriesId, Test};

/// All that some tests compare the position with. They read nothing else that changes within a run.
#[derive(Clone, Debug)]
pub struct Stretches {
    positions: Vec<Expr>,
}

impl Stretches {
    pub fn of<'t>(
        model: &Model,
        series: SeriesId,
        tests: impl IntoIterator<Item = &'t Test>,
    ) -> Option<Self> {
        let (own, mut positions) = (Expr::Repetition(series), Vec::new());
        for atom in tests.into_iter().flat_map(Test::atoms) {
            match atom {
                _ if model.is_steady(&atom.clone().indicator(), series) => {}
                Test::Compare(left, _, right) if *left == own => positions.push(right.clone()),
                Test::Compare(left, _, right) if *right == own => positions.push(left.clone()),
                _ => return None,
            }
        }
        let are_steady = positions.iter().all(|it| model.is_steady(it, series));
        (are_steady && series != SeriesId::ROOT).then_some(Self { positions })
    }

    /// The parts of the current run, in each of which every test has one outcome.
    pub fn split(&self, input: &Input, place: &mut Place, run: Range<usize>) -> Vec<Range<usize>> {
        let mut cuts = vec![run.start, run.end];
        for position in self.positions.iter().filter_map(|it| place.eval(input, it)) {
            let cut = |at: i128| run.start + at.clamp(0, run.len() as i128) as usize;
            cuts.extend([cut(position - 1), cut(position)]);
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|two| two[0]..two[1]).collect()
    }
}
