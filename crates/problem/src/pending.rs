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
