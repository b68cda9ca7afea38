//! The range that a variable has throughout one run.

use cairn_spec::solve::Interval;
use cairn_spec::{Input, Model, Place, SeriesId};

use super::plan::{Bound, Step};

impl Step {
    /// What the bounds that are the same for a whole run leave, in the run round `repetition`.
    pub(crate) fn steady_range(&self, model: &Model, input: &Input, repetition: usize) -> Interval {
        let mut place = Place::new(input);
        place.seek(input, self.series, repetition);
        let mut value = |bound: &Bound| {
            let is_steady =
                self.series == SeriesId::ROOT || model.is_steady(&bound.expr, self.series);
            (is_steady && bound.guards.is_empty()).then(|| place.eval(input, &bound.expr))?
        };
        let least = (self.lower.iter().filter_map(&mut value)).fold(self.range.least, i128::max);
        let upper = self.upper.iter().filter_map(&mut value);
        Interval::new(least, upper.fold(self.range.greatest, i128::min).max(least))
    }
}
