//! The kinds of task: how a solution gets a test, and gives its result.

use crate::Program;

#[derive(Clone, Debug)]
pub enum Task {
    /// It reads the input, and prints an output for the checker.
    Batch,
    /// It talks to this interactor, which alone reads the input.
    Interactive(Program),
}

impl Task {
    pub fn interactor(&self) -> Option<&Program> {
        match self {
            Self::Batch => None,
            Self::Interactive(interactor) => Some(interactor),
        }
    }
}
