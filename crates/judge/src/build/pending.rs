//! Stands in for the generator until that crate is in place. Every draw is refused.

use cairn_spec::{Fragment, Input, Spec, SpecError};
fn missing() -> SpecError {
    SpecError {
        message: "the generator is not built yet".to_owned(),
        labels: Vec::new(),
        help: None,
    }
}
pub const VERSION: u32 = 1;
#[derive(Clone, Copy)]
pub struct Seed(u64);
impl Seed {
    pub fn for_test(a: u64, _: &str, b: u64) -> Self {
        Self(a ^ b)
    }
    pub fn retry(self, a: u64) -> Self {
        Self(self.0 + (a << 20))
    }
    pub fn to_u64(self) -> u64 {
        self.0
    }
}
pub struct Recipe;
pub struct Probe {
    pub name: String,
    pub recipe: Recipe,
}
pub struct Generator(Spec);
impl Generator {
    pub fn new(spec: &Spec) -> Self {
        Self(spec.clone())
    }
    pub fn spec(&self) -> &Spec {
        &self.0
    }
    pub fn recipe(&self, _: &[(Fragment, Fragment)]) -> Result<Recipe, SpecError> {
        Err(missing())
    }
    pub fn draw(&self, _: &Recipe, _: Seed) -> Result<Input, SpecError> {
        Err(missing())
    }
    pub fn exhaustive(&self, _: usize) -> Result<Vec<Input>, SpecError> {
        Err(missing())
    }
    pub fn edge_cases(&self, _: usize, _: u64) -> Vec<Probe> {
        Vec::new()
    }
}
