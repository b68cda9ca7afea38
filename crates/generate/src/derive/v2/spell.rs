//! Writes given words into an input's strings.

use cairn_spec::{Input, Kind, VarId};

use super::case::Case;
use crate::generator::Generator;
use crate::random::Random;

impl Generator {
    /// The strings that may hold the word, whole or as a part.
    pub(crate) fn strings_for(&self, word: &[u8]) -> Vec<VarId> {
        let fits = |&var: &VarId| {
            let (Kind::Character { length }, step) =
                (&self.spec.model().var(var).kind, self.plan.step(var))
            else {
                return false;
            };
            let is_allowed = |&code: &u8| {
                step.lattice
                    .window(cairn_spec::solve::Interval::point(code.into()))
                    .is_some()
                    && step.range.contains(code.into())
            };
            self.plan.step(*length).range.greatest >= word.len() as i128
                && word.iter().all(is_allowed)
        };
        self.spec.model().ids().filter(fits).collect()
    }

    /// Some of the strings become one of the words, nearly one, or get them as parts. It still needs mending.
    pub(super) fn spell(&self, input: &mut Input, words: &[u8], random: &mut Random) {
        let words: Vec<&[u8]> = words
            .split(|&it| it == 0)
            .filter(|it| !it.is_empty())
            .collect();
        let mut strings: Vec<VarId> = words.iter().flat_map(|it| self.strings_for(it)).collect();
        strings.sort();
        strings.dedup();
        for var in strings {
            let own: Vec<&[u8]> = words
                .iter()
                .copied()
                .filter(|it| self.strings_for(it).contains(&var))
                .collect();
            let (stored, step) = (&input.column(var).stored, self.plan.step(var));
            let old = |run| {
                input
                    .run(step.series, run)
                    .map(|at| i128::from(stored[at]) + step.bias)
                    .collect::<Vec<_>>()
            };
            let old: Vec<Vec<i128>> = (0..input.run_count(step.series)).map(old).collect();
            let (rarity, is_part) = (
                random.pick(&[1, 2, 2, 3, 5, 12]),
                old.len() < 2 || random.one_in(5),
            );
            let (mut old, mut written) = (old.into_iter(), Vec::new());
            Case::new(self, input, 0, random, &mut written).set_all_strings(var, |random, _| {
                let mut string = old.next().unwrap_or_default();
                let word = |random: &mut Random| {
                    random
                        .pick(&own)
                        .iter()
                        .map(|&it| i128::from(it))
                        .collect::<Vec<_>>()
                };
                if is_part {
                    for _ in 0..string.len() / (4 * rarity * rarity) as usize
                        + usize::from(!string.is_empty())
                    {
                        let (word, start) = (word(random), random.index(string.len()));
                        let start = start.min(string.len().saturating_sub(word.len()));
                        string[start..]
                            .iter_mut()
                            .zip(word)
                            .for_each(|(place, code)| *place = code);
                    }
                } else if random.one_in(rarity) {
                    string = word(random);
                    match random.up_to(15) {
                        0 => string.push(string[0]),
                        1 => string.truncate((string.len() - 1).max(1)),
                        _ => {}
                    }
                }
                string
            });
        }
    }
}
