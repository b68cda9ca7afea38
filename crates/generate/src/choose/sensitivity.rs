//! Measures how much an answer depends on the values of its input. Where a solution's slip changes
//! nothing, as when all items fit anyway, a change of one value changes nothing either.

use super::Outcome;
use super::budget::Cost;
use super::candidate::{Candidate, Tier};
use super::pool::{Pool, digest, map};
use crate::derive::v2::{Built, Edit};
use crate::random::{Random, Seed};

/// Changes that are tried on one candidate.
const CHANGES: u64 = 8;
/// After so many changes without effect, the rest are spared.
const PATIENCE: u64 = 4;
const BATCH: usize = 8;

impl Pool<'_> {
    /// Measures candidates, and in every other round the children of the most sensitive.
    pub(super) fn seek_sensitive(&mut self, tier: Tier, share: u64) {
        let most_rounds = 2 * self.budgets[tier as usize].quota;
        for round in 0..most_rounds {
            let runs = CHANGES as usize;
            let count = self.runs_left(tier, share, BATCH * runs) / runs;
            if count == 0 {
                return;
            }
            let known = self.candidates.len();
            if round % 2 == 1 {
                let parents: Vec<_> = (0..count).filter_map(|_| self.sensitive(tier)).collect();
                let children: Vec<_> = parents.into_iter().map(|it| self.child(it, tier)).collect();
                self.try_all(&children);
            }
            let mut places: Vec<_> = (known..self.candidates.len()).collect();
            if places.is_empty() {
                places = self.unmeasured(tier, count);
            }
            let seeded = |it| (it, self.request.seed.retry(self.random.bits()));
            let places: Vec<_> = places.into_iter().map(seeded).collect();
            let measured = map(self.examiner, &places, |&(place, seed)| {
                self.sensitivity(&self.candidates[place], seed)
            });
            for ((place, _), (sensitivity, cost)) in places.into_iter().zip(measured) {
                self.candidates[place].sensitivity = sensitivity;
                self.budgets[tier as usize].spend(cost);
            }
        }
    }

    /// Each kind of answer is as likely.
    fn unmeasured(&mut self, tier: Tier, count: usize) -> Vec<usize> {
        let mut groups = self.groups(|it| (it.kind, it.derivation.edits.is_empty()));
        for group in &mut groups {
            group.retain(|&it| {
                let own = &self.candidates[it];
                own.tier == tier && own.sensitivity.is_none() && own.built.is_some()
            });
            self.random.shuffle(group);
        }
        self.random.shuffle(&mut groups);
        let turns = (0..count).flat_map(|turn| groups.iter().filter_map(move |it| it.get(turn)));
        turns.copied().take(count).collect()
    }

    /// The best of a few.
    fn sensitive(&mut self, tier: Tier) -> Option<usize> {
        let measured: Vec<_> = (0..self.candidates.len())
            .filter(|&it| self.candidates[it].tier == tier)
            .filter(|&it| self.candidates[it].sensitivity > Some(0))
            .collect();
        let few: Vec<_> = (0..measured.len().min(3))
            .map(|_| self.random.pick(&measured))
            .collect();
        few.into_iter()
            .max_by_key(|&it| self.candidates[it].sensitivity)
    }

    fn sensitivity(&self, candidate: &Candidate, seed: Seed) -> (Option<u64>, Cost) {
        let (mut random, mut cost) = (Random::new(seed), Cost::default());
        let (Some(built), Some(answer)) = (&candidate.built, candidate.answer_digest()) else {
            return (None, cost);
        };
        let (mut tried, mut changed) = (0, 0);
        for turn in 0..3 * CHANGES {
            if tried == CHANGES || (tried == PATIENCE && changed == 0) {
                break;
            }
            let edited = self
                .change(built, turn % 2 == 0, &mut random)
                .and_then(|edit| {
                    let derivation = candidate.derivation.then(edit);
                    (self.generator).with_last_edit(built, &derivation, self.request.seed)
                });
            let text = edited.map(|it| self.generator.spec.write(&it.input));
            let Some(text) = text.filter(|it| digest(it) != candidate.digest) else {
                continue;
            };
            let examined = self.examiner.examine(&text);
            cost += Cost {
                runs: 1,
                work: self.request.pace.work(built.input.size()),
                time: examined.time,
            };
            if let Outcome::Answer(output) = examined.outcome {
                tried += 1;
                changed += u64::from(digest(&output) != answer);
            }
        }
        cost.work += self.request.pace.work(built.input.size());
        ((tried >= PATIENCE).then(|| 100 * changed / tried), cost)
    }

    /// One value, mostly of a list, moves by 1 or becomes another of that list.
    fn change(&self, built: &Built, is_fine: bool, random: &mut Random) -> Option<Edit> {
        let (generator, input) = (self.generator, &built.input);
        let mut variables = generator.free_variables();
        variables.retain(|&it| !input.column(it).stored.is_empty());
        let two = [(); 2].map(|()| variables.get(random.index(variables.len().max(1))));
        let var = *two
            .into_iter()
            .flatten()
            .max_by_key(|&&it| generator.repeats(it))?;
        let (step, stored) = (generator.plan.step(var), &input.column(var).stored);
        let at = random.index(stored.len());
        let range = step.steady_range(generator.spec.model(), input, at);
        let [least, greatest] = [range.least, range.greatest].map(|end| (end - step.bias) as i64);
        let (old, other) = (stored[at], random.pick(stored));
        let new = match () {
            () if !is_fine && other != old => other,
            () if old > least && (old >= greatest || random.one_in(2)) => old - 1,
            () => old.saturating_add(1),
        };
        Some(Edit::Set {
            var: var.0,
            at,
            stored: new,
        })
    }
}
