//! Combinations of traits that should have a test. Most are hard for a well-known algorithm.

use super::candidate::{Proposal, Tier};
use super::pool::Pool;
use crate::derive::v2::Role;

/// The first trait must exist. Each feature takes the first of them that it has.
const STRUCTURES: &[&[&str]] = &[
    &["wide", "in-turn"],
    &["path", "farthest", "last"],
    &["star-on-last"],
    &["one-cycle", "max"],
    &["tail-and-cycle", "max"],
    &["empty", "max"],
    &["far-apart", "path"],
    &["deepest", "broom"],
    &["leaves", "caterpillar"],
];
const ORDERS: &[&[&str]] = &[
    &["ascending"],
    &["descending"],
    &["equal"],
    &["mountain"],
    &["shuffled-count"],
];

/// All values of one small magnitude, where coincidences are common. With many features, a mix of
/// traits never comes to that.
const SCALES: &[&[&str]] = &[
    &["up-to-10", "up-to-20", "small"],
    &["up-to-100", "up-to-1000"],
    &["small", "three-letters"],
];
const MARKS: [&str; 2] = ["deepest", "leaves"];
const ZEROS: &[&str] = &["zeros", "zero"];

/// What a string that is sought looks like, where the text is one letter throughout.
const NEEDLES: [&str; 3] = ["last-differs", "first-differs", "one-differs"];

/// The first so many numbers are the themes of generator 1.
const THEMES_PER_TIER: usize = 100;

impl Pool<'_> {
    /// The most telling come first.
    pub(super) fn themes(&mut self, tier: Tier) -> Vec<Proposal> {
        let features = self.generator.features_v2().len();
        // Such a list may be one of test cases, and then the longest tries nearly all small ones.
        let has_cases = self.generator.roles.is_list && self.generator.free_variables().len() > 1;
        let plain = match tier {
            Tier::Least => &[ZEROS],
            Tier::Large if has_cases => &SCALES[..2],
            Tier::Small | Tier::Medium if has_cases || features > 3 => SCALES,
            _ => &[],
        };
        let mut themes: Vec<_> = (plain.iter())
            .filter_map(|it| self.combination(it, tier))
            .collect();
        if tier == Tier::Large {
            themes.extend(self.shared_bounds());
            themes.extend(self.hard_themes());
            themes.extend(self.densities());
        }
        for (theme, number) in themes
            .iter_mut()
            .zip(THEMES_PER_TIER * (tier as usize + 1)..)
        {
            theme.label.theme = Some(number);
        }
        themes
    }

    /// A parameter as great as the sizes let it be, and all else at random.
    fn shared_bounds(&mut self) -> Vec<Proposal> {
        let features = self.generator.features_v2();
        let shared = self.sizes.shared.clone();
        let theme = |(var, profile)| {
            let traits = features.iter().map(|feature| {
                let greatest = feature.traits.iter().position(|it| it.name == "max");
                greatest.filter(|_| feature.var == var).unwrap_or(0)
            });
            let mut theme = self.proposal(Tier::Large, &profile, traits.collect());
            theme.label.is_fixed = true;
            theme
        };
        shared.into_iter().map(theme).collect()
    }

    /// Where there may be far more edges than vertices, the greatest graph is nearly complete, and has
    /// no long paths and little variety. These are random ones that are sparse, and half full.
    fn densities(&mut self) -> Vec<Proposal> {
        let (generator, ranges) = (self.generator, self.generator.spec.ranges());
        let sizes = generator.plan.pairs.iter().find_map(|pair| {
            let edges =
                generator.roles.lengths[generator.plan.step(pair.from).series.0].variable()?;
            let vertices = *pair.vertices.as_ref()?.1.variables().first()?;
            Some((edges, ranges.of(vertices).greatest))
        });
        let Some((edges, vertices)) = sizes.filter(|it| ranges.of(it.0).greatest >= 6 * it.1)
        else {
            return Vec::new();
        };
        let theme = |(name, count): (&str, i128)| {
            let name = format!("{}-{name}-rest-max", self.sizes.sizer.name(edges));
            let profile = self.sizes.sizer.resolve(name, &[(edges, count)]);
            self.proposal(
                Tier::Large,
                &profile,
                vec![0; generator.features_v2().len()],
            )
        };
        let half = ranges.of(edges).greatest / 2;
        [("sparse", 3 * vertices / 2), ("half", half)]
            .map(theme)
            .into()
    }

    fn hard_themes(&mut self) -> Vec<Proposal> {
        let features = self.generator.features_v2();
        let mut hard: Vec<&str> = Vec::new();
        for pattern in features
            .iter()
            .flat_map(|it| &it.traits)
            .filter_map(|it| it.pattern)
        {
            if pattern.is_hard && !hard.contains(&pattern.name) {
                hard.push(pattern.name);
            }
        }
        let mut themes: Vec<Proposal> = STRUCTURES
            .iter()
            .filter_map(|it| self.combination(it, Tier::Large))
            .collect();
        themes.extend(
            hard.into_iter()
                .filter_map(|name| self.combination(&[name, "farthest"], Tier::Large)),
        );
        themes.extend(NEEDLES.into_iter().filter_map(|it| self.naive_matching(it)));
        let has_list = features
            .iter()
            .any(|it| matches!(it.role, Role::List | Role::Positions));
        themes.extend(
            ORDERS
                .iter()
                .filter(|_| has_list)
                .filter_map(|it| self.combination(it, Tier::Large)),
        );
        themes
    }

    fn combination(&mut self, names: &[&str], tier: Tier) -> Option<Proposal> {
        let features = self.generator.features_v2();
        let place = |feature: usize, name: &str| {
            features[feature]
                .traits
                .iter()
                .position(|it| it.name == name)
        };
        let first = (0..features.len()).find_map(|at| Some((at, place(at, names[0])?)))?;
        let mut traits = self.traits_with(tier, first);
        for (at, chosen) in traits.iter_mut().enumerate() {
            let is_single = matches!(features[at].role, Role::Parameter | Role::Position);
            let mut names = names
                .iter()
                .filter(|&&it| is_single || !matches!(it, "max" | "last"));
            let others = if is_single { *chosen } else { 0 };
            *chosen = names.find_map(|it| place(at, it)).unwrap_or(others);
        }
        let (step, sizer) = (
            self.generator.plan.step(features[first.0].var),
            &self.sizes.sizer,
        );
        let count = self.generator.roles.lengths[step.series.0].variable();
        let profile = match (tier, count) {
            // At its longest, a list of different vertices would name them all.
            (Tier::Large, Some(count)) if step.is_distinct() && MARKS.contains(&names[0]) => {
                let half = self.generator.spec.ranges().of(count).greatest / 2;
                let name = format!("{}-half-rest-max", sizer.name(count));
                sizer.resolve(name, &[(count, half)])
            }
            (Tier::Least | Tier::Large, _) => self.sizes.first(tier).clone(),
            (Tier::Small | Tier::Medium, _) => self.sizes.longest(tier).clone(),
        };
        Some(self.proposal(tier, &profile, traits))
    }

    fn naive_matching(&mut self, shape: &str) -> Option<Proposal> {
        let (sizer, features) = (&self.sizes.sizer, self.generator.features_v2());
        let needle = *sizer.needles.first()?;
        let half = self.generator.spec.ranges().of(needle).greatest / 2;
        let profile = sizer.resolve(
            format!("{}-half-rest-max", sizer.name(needle)),
            &[(needle, half)],
        );
        let last = features
            .iter()
            .rposition(|it| matches!(it.role, Role::Text | Role::Words))?;
        let traits = features.iter().enumerate().map(|(at, feature)| {
            let name = if at == last { shape } else { "first-letter" };
            feature
                .traits
                .iter()
                .position(|it| it.name == name)
                .unwrap_or(0)
        });
        Some(self.proposal(Tier::Large, &profile, traits.collect()))
    }
}
