//! Combinations of traits that are hard for a well-known algorithm, and need the greatest size.

use super::candidate::{Proposal, Tier};
use super::pool::Pool;
use crate::derive::v2::Role;

/// The first trait must exist. Each feature takes the first of them that it has.
const COMBINATIONS: &[&[&str]] = &[
    &["wide", "in-turn"],
    &["path", "farthest", "last"],
    &["one-cycle", "max"],
    &["tail-and-cycle", "max"],
    &["empty", "max"],
    &["ascending"],
    &["descending"],
    &["equal"],
    &["mountain"],
];

/// What a string that is sought looks like, where the text is one letter throughout.
const NEEDLES: [&str; 3] = ["last-differs", "first-differs", "one-differs"];

/// Lower numbers are the themes of generator 1.
const FIRST_THEME: usize = 100;

impl Pool<'_> {
    /// The most telling come first.
    pub(super) fn themes(&mut self) -> Vec<Proposal> {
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
        let (structures, orders) = COMBINATIONS.split_at(5);
        let mut themes: Vec<Proposal> = structures
            .iter()
            .filter_map(|it| self.combination(it))
            .collect();
        themes.extend(
            hard.into_iter()
                .filter_map(|name| self.combination(&[name, "farthest"])),
        );
        themes.extend(NEEDLES.into_iter().filter_map(|it| self.naive_matching(it)));
        let has_list = features
            .iter()
            .any(|it| matches!(it.role, Role::List | Role::Positions));
        themes.extend(
            orders
                .iter()
                .filter(|_| has_list)
                .filter_map(|it| self.combination(it)),
        );
        for (theme, number) in themes.iter_mut().zip(FIRST_THEME..) {
            theme.label.theme = Some(number);
        }
        themes
    }

    fn combination(&mut self, names: &[&str]) -> Option<Proposal> {
        let features = self.generator.features_v2();
        let place = |feature: usize, name: &str| {
            features[feature]
                .traits
                .iter()
                .position(|it| it.name == name)
        };
        let first = (0..features.len()).find_map(|at| Some((at, place(at, names[0])?)))?;
        let mut traits = self.traits_with(Tier::Large, first);
        for (at, chosen) in traits.iter_mut().enumerate() {
            let is_single = matches!(features[at].role, Role::Parameter | Role::Position);
            let mut names = names
                .iter()
                .filter(|&&it| is_single || !matches!(it, "max" | "last"));
            let others = if is_single { *chosen } else { 0 };
            *chosen = names.find_map(|it| place(at, it)).unwrap_or(others);
        }
        let profile = self.sizes.first(Tier::Large).clone();
        Some(self.proposal(Tier::Large, &profile, traits))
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
