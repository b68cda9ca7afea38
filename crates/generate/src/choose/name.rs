//! Names a test for what it has.

use std::collections::BTreeSet;

use super::candidate::Candidate;
use super::pool::Pool;
use crate::derive::v2::Start;

const LONGEST_NAME: usize = 56;

impl Pool<'_> {
    /// No two are alike.
    pub(super) fn names(&self, chosen: &[usize]) -> Vec<String> {
        let has_kinds = chosen
            .iter()
            .any(|&it| self.candidates[it].kind != self.candidates[chosen[0]].kind);
        let mut taken = BTreeSet::new();
        let name = |&place: &usize| {
            let candidate = &self.candidates[place];
            let is_paired = candidate
                .threshold
                .is_some_and(|it| it.partner.is_none_or(|it| chosen.contains(&it)));
            let name = self.name(candidate, is_paired, has_kinds);
            let numbered = (2..).map(|number| format!("{name}-{number}"));
            [name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| taken.insert(it.to_lowercase()))
                .unwrap_or_default()
        };
        chosen.iter().map(name).collect()
    }

    /// The sizes, as many traits as fit, and what is special about the answer.
    fn name(&self, candidate: &Candidate, is_paired: bool, has_kinds: bool) -> String {
        let derivation = &candidate.derivation;
        let mut last = Vec::new();
        last.extend(
            matches!(derivation.start, Start::AtBound { .. }).then(|| "at-bound".to_owned()),
        );
        last.extend(is_paired.then(|| "threshold".to_owned()));
        last.extend(
            self.keywords
                .word(candidate.kind)
                .filter(|_| has_kinds)
                .map(|it| format!("answer-{it}")),
        );
        let mut parts = vec![candidate.label.profile.clone()];
        let features = self
            .generator
            .features_v2()
            .iter()
            .zip(&candidate.traits)
            .zip(&derivation.traits);
        for ((feature, name), _) in
            features.filter(|(_, chosen)| **chosen > 0 && derivation.start != Start::VariedCases)
        {
            let length: usize = parts.iter().chain(&last).map(|it| it.len() + 1).sum();
            parts.extend(
                name.as_ref()
                    .map(|name| format!("{}-{name}", feature.name))
                    .filter(|it| length + it.len() <= LONGEST_NAME),
            );
        }
        if parts.len() == 1 && last.is_empty() && derivation.start != Start::VariedCases {
            let is_uniform =
                derivation.edits.is_empty() && derivation.traits.iter().all(|&it| it == 0);
            parts.push(if is_uniform { "random" } else { "mixed" }.to_owned());
        }
        let words = parts
            .iter()
            .chain(&last)
            .flat_map(|it| it.split(['-', '_']))
            .filter(|it| !it.is_empty());
        words.collect::<Vec<_>>().join("-")
    }
}
