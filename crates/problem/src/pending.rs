//! Stands in for the input language until that crate is in place. Every layout is refused.

#[derive(Clone, Debug)]
pub struct Fragment {
    pub id: usize,
    pub text: String,
}
impl Fragment {
    pub fn new(id: usize, text: impl Into<String>) -> Self {
        Self {
            id,
            text: text.into(),
        }
    }
}
pub struct Span {
    pub fragment: usize,
    pub start: usize,
    pub end: usize,
}
pub struct Label {
    pub span: Span,
    pub text: String,
}
pub struct SpecError {
    pub message: String,
    pub labels: Vec<Label>,
    pub help: Option<String>,
}
fn missing() -> SpecError {
    SpecError {
        message: "the input language is not built yet".to_owned(),
        labels: Vec::new(),
        help: None,
    }
}
#[derive(Clone, Default)]
pub struct Constants {}
impl Constants {
    pub fn define(&mut self, _: &Fragment, _: &Fragment) -> Result<(), SpecError> {
        Err(missing())
    }
    pub fn iter(&self) -> impl Iterator<Item = (&str, u8)> {
        std::iter::empty()
    }
}
#[derive(Clone)]
pub struct Input;
#[derive(Clone)]
pub enum Spec {}
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub offset: usize,
    pub message: String,
    pub constraint: Option<Span>,
}
impl Spec {
    pub fn parse(_: &Fragment, _: &[Fragment], _: &Constants) -> Result<Spec, SpecError> {
        Err(missing())
    }
    pub fn narrow(&self, _: &[Fragment]) -> Result<Spec, SpecError> {
        match *self {}
    }
    pub fn read(&self, _: &[u8]) -> Result<Input, InputError> {
        match *self {}
    }
    pub fn check(&self, _: &Input) -> Result<(), InputError> {
        match *self {}
    }
}
impl Spec {
    pub fn write(&self, _: &Input) -> Vec<u8> {
        match *self {}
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
        match *spec {}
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
