//! Finds the rules that explain why the validator refuses inputs which keep the description.

use cairn_generate::{Generator, Scale, Seed, Version};
use cairn_spec::{Input, Spec};

use super::Draft;
use super::check::Trial;
use super::guesses::Guess;
use crate::{Acceptance, Validator};

const SMALL_DRAWS: [(Scale, u64); 3] = [(Scale::Tiny, 70), (Scale::Small, 24), (Scale::Medium, 6)];
const LARGE_DRAWS: [(Scale, u64); 2] = [(Scale::Large, 3), (Scale::Greatest, 3)];
/// Of one round's draws.
const MAX_VALUES: usize = 40_000_000;
const MAX_ROUNDS: u64 = 6;
/// A hundred rules may be on trial, so each must be this unlikely to fit the refusals by chance.
const MAX_CHANCE: f64 = 1e-3;
/// Where the refusals are never all explained, a rule that explains fewer is likely a mere symptom.
const MANY_REFUSALS: usize = 15;

impl Draft<'_> {
    /// Takes rules from the reserve for as long as they help. `stage` varies the draws.
    pub(super) fn explain_refusals<E>(
        &mut self,
        stage: u64,
        validator: Validator<E>,
    ) -> Result<Acceptance, E> {
        let mut acceptance = Acceptance::default();
        let mut before_doubts = None;
        for round in 0..=MAX_ROUNDS {
            let Some(spec) = self.spec() else { break };
            let large = LARGE_DRAWS
                .into_iter()
                .filter(|_| stage > 0 && !self.reserve_bounds.is_empty());
            let (generator, mut judged) = (Generator::new(&spec, Version::NEWEST), Vec::new());
            let mut values = 0;
            for (scale, count) in SMALL_DRAWS.into_iter().chain(large) {
                let seed = Seed::for_test(stage * 100 + round, "refusals", scale as _);
                let drawn = (0..count).filter_map(|step| generator.explore(seed, step, scale));
                for input in drawn {
                    values += input.size();
                    if values > MAX_VALUES {
                        break;
                    }
                    let is_valid = validator(&spec.write(&input))?;
                    judged.push((input, is_valid));
                }
            }
            acceptance = Acceptance {
                accepted: judged.iter().filter(|it| it.1).count(),
                drawn: judged.len(),
            };
            let before = self.clone();
            match (round < MAX_ROUNDS)
                .then(|| self.take_best(&spec, &judged))
                .flatten()
            {
                Some(..MANY_REFUSALS) => _ = before_doubts.get_or_insert((before, acceptance)),
                Some(_) => {}
                None => break,
            }
        }
        let is_explained = 20 * acceptance.accepted >= 19 * acceptance.drawn;
        if let Some(before) = before_doubts.filter(|_| !is_explained) {
            (*self, acceptance) = before;
        }
        Ok(acceptance)
    }

    /// Puts in force the rule that most refused inputs break, and hardly any others. Gives how many
    /// do, less three for each accepted input that does.
    fn take_best(&mut self, spec: &Spec, judged: &[(Input, bool)]) -> Option<usize> {
        let all_refused = judged.iter().filter(|it| !it.1).count();
        let worth = |text: &String| {
            let trial = Trial::new(spec, text)?;
            let broken = judged.iter().filter(|it| !trial.spec.satisfied_by(&it.0));
            let (accepted, refused): (Vec<_>, Vec<_>) = broken.partition(|it| it.1);
            let (accepted, refused) = (accepted.len(), refused.len());
            let worth = refused.checked_sub(3 * accepted)?;
            let keeping = judged.len() - accepted - refused;
            let usual = (all_refused - refused + 1) as f64 / (keeping + 2) as f64;
            (usual.powi(worth as i32) <= MAX_CHANCE).then(|| (worth, text.clone()))
        };
        let all = self.reserve_bounds.iter().chain(&self.reserve);
        let mut helpful = Vec::from_iter(all.filter(|_| all_refused > 0).filter_map(worth));
        // Of two that are worth the same, the later is the weaker.
        helpful.sort_by_key(|it| it.0);
        helpful.into_iter().rev().find_map(|(worth, text)| {
            let mut with_it = self.clone();
            // A tighter bound takes the place of one that was taken before.
            if let Some((subject, _)) = text
                .split_once(" <= ")
                .filter(|_| self.reserve_bounds.contains(&text))
            {
                let is_looser = |it: &Guess| {
                    self.reserve_bounds.contains(&it.text)
                        && it.text.starts_with(&format!("{subject} <= "))
                };
                with_it.guesses.retain(|it| !is_looser(it));
            }
            with_it.add(Guess::new(text, &[]).speculative()).then(|| {
                *self = with_it;
                worth
            })
        })
    }
}
