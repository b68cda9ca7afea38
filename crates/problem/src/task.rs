//! The kinds of task: how a solution gets a test, and gives its result.

use crate::Program;

#[derive(Clone, Debug)]
pub enum Task {
    /// It reads the input, and prints an output for the checker.
    Batch,
    /// As a batch task, with files in place of the standard streams.
    Files(NamedFiles),
    /// A submission is the outputs themselves. The jury's programs run as in a batch task.
    OutputOnly,
    /// It talks to this interactor, which alone reads the input.
    Interactive(Program),
    /// It runs up to `passes` times, each on an input that the checker or the interactor wrote
    /// after the pass before.
    MultiPass {
        passes: u32,
        interactor: Option<Program>,
    },
}

/// The files in a solution's working folder. `None` stands for the standard stream.
#[derive(Clone, Debug)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Task {
    pub fn interactor(&self) -> Option<&Program> {
        match self {
            Self::Batch | Self::Files(_) | Self::OutputOnly => None,
            Self::Interactive(interactor) => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    /// The most times that a solution runs on one test.
    pub fn passes(&self) -> u32 {
        match self {
            Self::Batch | Self::Files(_) | Self::OutputOnly | Self::Interactive(_) => 1,
            Self::MultiPass { passes, .. } => *passes,
        }
    }

    /// Whether a solution turns the input into one output, with no program of the jury's between.
    pub fn has_plain_output(&self) -> bool {
        match self {
            Self::Batch | Self::Files(_) | Self::OutputOnly => true,
            Self::Interactive(_) | Self::MultiPass { .. } => false,
        }
    }
}
