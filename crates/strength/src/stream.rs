//! An endless, repeatable sequence of inputs: the tiniest first, then all shapes and sizes in turn.

use cairn_generate::{Generator, Scale, Seed};
use cairn_spec::Input;

/// How many of the tiniest inputs come first.
const SMALLEST: usize = 200;
/// A problem with no more inputs than this is searched to its end.
const EXHAUSTIBLE: usize = 2000;
/// The scales repeat after this many steps.
const ROUND: u64 = 32;
/// Inputs of this size cost about as much as a round of small ones.
const BYTES_OF_A_ROUND: usize = 200_000;

pub(crate) struct Stream<'g> {
    generator: &'g Generator,
    seed: Seed,
    opening: Vec<Input>,
    is_complete: bool,
    /// Large inputs come in one round of so many, lest they take all the time.
    rounds_per_large: u64,
}

impl<'g> Stream<'g> {
    pub fn new(generator: &'g Generator, seed: u64) -> Self {
        let seed = Seed::for_test(seed, "search", 0);
        let all = generator.exhaustive(EXHAUSTIBLE).ok();
        let greatest = (0..4).find_map(|step| generator.explore(seed, step, Scale::Greatest));
        let bytes = greatest.map_or(0, |input| generator.spec().write(&input).len());
        Self {
            generator,
            seed,
            is_complete: all.is_some(),
            opening: all.unwrap_or_else(|| generator.smallest(SMALLEST)),
            rounds_per_large: (1 + bytes / BYTES_OF_A_ROUND).min(16) as u64,
        }
    }

    /// For a search that follows one which has tried the tiniest inputs.
    pub fn without_opening(mut self) -> Self {
        self.opening.clear();
        self
    }

    /// The number of steps, if they are all the valid inputs that there are.
    pub fn length(&self) -> Option<u64> {
        self.is_complete.then_some(self.opening.len() as u64)
    }

    pub fn opening_length(&self) -> u64 {
        self.opening.len() as u64
    }

    /// `None` where a draw came to nothing.
    pub fn input(&self, step: u64) -> Option<Input> {
        match self.scale(step) {
            Some(scale) => self.drawn(step, scale),
            None => self.opening.get(step as usize).cloned(),
        }
    }

    pub fn drawn(&self, step: u64, scale: Scale) -> Option<Input> {
        self.generator.explore(self.seed, step, scale)
    }

    /// `None` in the opening.
    pub fn scale(&self, step: u64) -> Option<Scale> {
        let step = step.checked_sub(self.opening.len() as u64)?;
        let (round, place) = (step / ROUND, step % ROUND);
        let has_large = round % self.rounds_per_large == 0;
        let scale = match place {
            31 if has_large => Scale::Greatest,
            30 if has_large => Scale::Large,
            26.. => Scale::Medium,
            _ if place % 3 == 0 => Scale::Tiny,
            _ => Scale::Small,
        };
        (!self.is_complete).then_some(scale)
    }
}
