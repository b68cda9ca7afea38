//! Turns wishes for sizes into sizes that the constraints allow together.

use cairn_spec::solve::{Interval, Ranges};
use cairn_spec::{Kind, Rule, SeriesId, VarId};

use crate::engine::plan::all_rules;
use crate::generator::Generator;
use crate::style::{Band, Style};
use crate::version::Version;

/// Nested sizes that nothing bounds together are not multiplied beyond this.
const USUAL_VOLUME: i128 = 16_000_000;
/// In generator 2, strings that are never longer are names, and none is sought in another.
const LONGEST_NAME: i128 = 100;
/// The wish for a size to be as large as it can.
pub(crate) const MAX: i128 = 1 << 70;

#[derive(Clone)]
pub(crate) struct Profile {
    pub name: String,
    pub styles: Vec<(VarId, Style)>,
    /// About how many values the largest series has.
    pub volume: i128,
    /// There are many test cases, and each should have a style of its own.
    pub is_varied: bool,
}

/// Fixes sizes one after another, each as near to its wish as the earlier ones allow.
pub(crate) struct Sizer<'a> {
    pub generator: &'a Generator,
    rules: Vec<&'a Rule>,
    /// The sizes within a test case.
    pub inner: Vec<VarId>,
    pub cases: Option<VarId>,
    /// The lengths of strings, if there are several: one may be sought in another. The last comes first.
    pub needles: Vec<VarId>,
}

impl<'a> Sizer<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        let cases = generator.roles.cases.map(|cases| cases.0);
        let inner = generator
            .roles
            .sizes
            .iter()
            .copied()
            .filter(|&size| Some(size) != cases)
            .collect();
        let model = generator.spec.model();
        let is_first = generator.version == Version::V1;
        let strings = model
            .ids()
            .rev()
            .filter(|&var| matches!(model.var(var).kind, Kind::Character { .. }))
            .filter(|&var| is_first || generator.plan.step(var).list.is_none());
        let mut needles: Vec<VarId> = strings
            .filter_map(|var| generator.roles.lengths[model.var(var).series.0].variable())
            .collect();
        needles.dedup();
        needles.retain(|needle| generator.roles.sizes.contains(needle));
        let is_text = |it: &VarId| generator.spec.ranges().of(*it).greatest > LONGEST_NAME;
        if needles.len() < 2 || !(is_first || needles.iter().any(is_text)) {
            needles.clear();
        }
        Self {
            generator,
            rules: all_rules(&generator.spec).collect(),
            inner,
            cases,
            needles,
        }
    }

    fn volume(&self, ranges: &Ranges) -> i128 {
        let model = self.generator.spec.model();
        (0..model.series.len())
            .map(|series| {
                ranges
                    .repetitions(model, SeriesId(series), SeriesId::ROOT)
                    .least
            })
            .max()
            .unwrap_or(1)
    }

    fn confined(&self, ranges: &Ranges, var: VarId, interval: Interval) -> Option<Ranges> {
        let (model, all) = (self.generator.spec.model(), self.generator.spec.ranges());
        let longest = model
            .series
            .iter()
            .map(|series| all.span(model, &series.count).greatest)
            .max()
            .unwrap_or(0);
        let allowed = USUAL_VOLUME.max(longest).max(self.volume(ranges));
        let mut confined = ranges.clone();
        confined.set(var, interval);
        (confined.narrow(model, &self.rules) && self.volume(&confined) <= allowed)
            .then_some(confined)
    }

    /// The ranges with `var` fixed at the greatest value up to `wish` that is possible, or else its least.
    fn fix(&self, ranges: &Ranges, var: VarId, wish: i128) -> Ranges {
        let range = ranges.of(var);
        let wish = wish.clamp(range.least, range.greatest);
        let from = |least| self.confined(ranges, var, Interval::new(least, wish));
        let (mut possible, mut impossible) = if from(wish).is_some() {
            (wish, wish + 1)
        } else {
            (range.least, wish)
        };
        while impossible - possible > 1 {
            let middle = (possible + impossible) / 2;
            if from(middle).is_some() {
                possible = middle
            } else {
                impossible = middle
            }
        }
        self.confined(ranges, var, Interval::point(possible))
            .unwrap_or_else(|| ranges.clone())
    }

    /// Sizes without a wish are made as large as they can be, the number of test cases last.
    pub fn resolve(&self, name: String, wishes: &[(VarId, i128)]) -> Profile {
        let rest = self
            .inner
            .iter()
            .chain(&self.cases)
            .map(|&size| (size, MAX));
        let mut ranges = self.generator.spec.ranges().clone();
        for (size, wish) in wishes.iter().copied().chain(rest) {
            if ranges.of(size).single().is_none() {
                ranges = self.fix(&ranges, size, wish);
            }
        }
        let exactly = |&size: &VarId| (size, Style::band(Band::exactly(ranges.of(size).least)));
        Profile {
            name,
            styles: self.generator.roles.sizes.iter().map(exactly).collect(),
            volume: self.volume(&ranges),
            is_varied: false,
        }
    }

    /// The inner sizes as large as they can be together, as a square grid is.
    pub fn balanced(&self, name: &str, first: &[(VarId, i128)]) -> Profile {
        let start = first.iter().fold(
            self.generator.spec.ranges().clone(),
            |ranges, &(size, wish)| self.fix(&ranges, size, wish),
        );
        let all_reach = |level: i128| {
            self.inner.iter().try_fold(start.clone(), |ranges, &size| {
                let (least, range) = (level.min(start.of(size).greatest), ranges.of(size));
                self.confined(
                    &ranges,
                    size,
                    Interval::new(least.max(range.least), range.greatest),
                )
                .filter(|_| least <= range.greatest)
            })
        };
        let top = self
            .inner
            .iter()
            .map(|&size| start.of(size).greatest)
            .max()
            .unwrap_or(0);
        let (mut possible, mut impossible) = if all_reach(top).is_some() {
            (top, top + 1)
        } else {
            (0, top)
        };
        while impossible - possible > 1 {
            let middle = (possible + impossible) / 2;
            if all_reach(middle).is_some() {
                possible = middle
            } else {
                impossible = middle
            }
        }
        let level = self
            .inner
            .iter()
            .rev()
            .skip(1)
            .rev()
            .map(|&size| (size, possible));
        self.resolve(
            name.to_owned(),
            &first.iter().copied().chain(level).collect::<Vec<_>>(),
        )
    }

    pub fn name(&self, size: VarId) -> &str {
        &self.generator.spec.model().var(size).name
    }

    /// Every inner size drawn from a band, and as many test cases of that size as fit, up to `cases`.
    pub fn banded(
        &self,
        name: &str,
        bands: impl Fn(usize) -> (i128, i128),
        cases: i128,
    ) -> Profile {
        let tops: Vec<_> = self
            .inner
            .iter()
            .enumerate()
            .map(|(place, &size)| (size, bands(place).1))
            .collect();
        let mut profile = self.resolve(
            name.to_owned(),
            &tops
                .into_iter()
                .chain(self.cases.map(|count| (count, cases)))
                .collect::<Vec<_>>(),
        );
        for (place, size) in self.inner.iter().enumerate() {
            let (least, greatest) = bands(place);
            let band = Band::Values(least, greatest);
            profile
                .styles
                .iter_mut()
                .filter(|entry| entry.0 == *size)
                .for_each(|entry| entry.1 = Style::band(band));
        }
        profile
    }
}
