//! Why a program could not even be handed to its compiler.

use std::fmt::Display;
use std::path::Path;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    /// A stable name, for the faults that callers tell apart.
    pub name: Option<&'static str>,
    /// Whether the fault is in what was asked for, rather than in the machine.
    pub is_usage: bool,
}

impl Error {
    pub(crate) fn named(self, name: &'static str) -> Self {
        Self {
            name: Some(name),
            ..self
        }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self {
            is_usage: true,
            ..Self::machine(message)
        }
    }

    pub(crate) fn machine(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            help: None,
            name: None,
            is_usage: false,
        }
    }

    pub(crate) fn unreadable(path: &Path, why: impl Display) -> Self {
        Self::usage(format!("cannot read {}: {why}", path.display()))
    }

    pub(crate) fn help(self, help: impl Display) -> Self {
        Self {
            help: Some(help.to_string()),
            ..self
        }
    }
}

impl From<cairn_sandbox::Error> for Error {
    fn from(error: cairn_sandbox::Error) -> Self {
        Self::machine(error)
    }
}
