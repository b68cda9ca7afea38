//! The inputs that a search varies.

use cairn_generate::{Generator, Seed};
use cairn_spec::Input;

#[derive(Default)]
pub(crate) struct Corpus {
    pub inputs: Vec<Input>,
}

impl Corpus {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    pub fn vary(&self, generator: &Generator, seed: Seed, number: u64) -> Option<Input> {
        let parent = &self.inputs[number as usize % self.inputs.len()];
        generator.vary(parent, seed.retry(number))
    }
}
