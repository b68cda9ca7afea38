//! Valid neighbours of an input, for searches that climb.

use cairn_spec::Input;

use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::shrink::without_any;

impl Generator {
    /// A valid input that differs a little from this one, if a few tries find one.
    pub fn vary(&self, input: &Input, seed: Seed) -> Option<Input> {
        const TRIES: usize = 8;
        let mut random = Random::new(seed);
        (0..TRIES).find_map(|_| {
            let smaller = if random.one_in(8) {
                without_any(self, input, &mut random)
            } else {
                None
            };
            let edited = smaller.unwrap_or_else(|| nudged(self, input, &mut random));
            self.mend(&edited).filter(|varied| varied != input)
        })
    }
}

/// The input with one value, one stretch or one set of equal values changed. It still needs mending.
pub(crate) fn nudged(generator: &Generator, input: &Input, random: &mut Random) -> Input {
    let mut edited = input.clone();
    let steps: Vec<_> = generator
        .plan
        .steps
        .iter()
        .filter(|step| !input.column(step.var).stored.is_empty())
        .collect();
    if steps.is_empty() {
        return edited;
    }
    let step = random.pick(&steps);
    let stored = edited.stored_mut(step.var);
    let (least, greatest) = (
        (step.range.least - step.bias) as i64,
        (step.range.greatest - step.bias) as i64,
    );
    let (at, other) = (random.index(stored.len()), random.index(stored.len()));
    let old = stored[at];
    let is_size = generator.roles.sizes.contains(&step.var);
    let new = match random.up_to(if is_size { 3 } else { 7 }) {
        0 => old.saturating_add(1),
        1 => old.saturating_sub(1),
        2 => old.saturating_mul(2),
        3 => old / 2,
        4 => stored[other],
        5 => random.pick(&[least, greatest]),
        6 => random.between(least, greatest),
        _ => old.saturating_add(random.between(-8, 8)),
    };
    let stretch = at.min(other)..=at.max(other);
    match random.up_to(if is_size { 0 } else { 9 }) {
        5 | 6 => stored
            .iter_mut()
            .filter(|stored| **stored == old)
            .for_each(|stored| *stored = new),
        7 => stored[stretch].fill(new),
        8 if random.one_in(2) => stored[stretch].sort_unstable(),
        8 => stored[stretch].reverse(),
        9 => stored.swap(at, other),
        _ => stored[at] = new,
    }
    edited
}
