//! The one form in which errors and warnings reach the user: what, where, and how to mend it.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::Place;

/// Who is to blame, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The thing examined: a solution, an input, a file in `data/`.
    Subject,
    /// The command line or a configuration file.
    Usage,
    /// The judging itself: a jury program or the machine.
    Judge,
}

/// An error or a warning.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub fault: Fault,
    /// A stable name, by which scripts know it and `[verify] allow` silences a warning.
    pub name: Option<&'static str>,
    pub message: String,
    /// The first is where the fault lies; the others give context.
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

/// A place that a diagnostic points at, with the words to show beside it.
#[derive(Clone, Debug)]
pub struct Mark {
    pub place: Place,
    pub label: String,
}

impl Diagnostic {
    fn new(fault: Fault, message: impl Display) -> Self {
        Self {
            fault,
            name: None,
            message: message.to_string(),
            marks: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn subject(message: impl Display) -> Self {
        Self::new(Fault::Subject, message)
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Fault::Usage, message)
    }

    pub fn judge(message: impl Display) -> Self {
        Self::new(Fault::Judge, message)
    }

    /// "cannot ACTION PATH: why".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        if let (io::ErrorKind::NotFound, Ok(target)) = (error.kind(), path.read_link()) {
            let (path, target) = (path.display(), target.display());
            return Self::judge(format!("{path} is a dangling link: there is no {target}"))
                .help("restore what it points to, or remove the link");
        }
        let diagnostic = Self::judge(format!("cannot {action} {}: {error}", path.display()));
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                diagnostic.help("free some space on that disk and run the command again")
            }
            _ => diagnostic,
        }
    }

    #[must_use]
    pub fn at(mut self, place: &Place, label: impl Display) -> Self {
        self.marks.push(Mark {
            place: place.clone(),
            label: label.to_string(),
        });
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        self.name = Some(name);
        self
    }

    /// Says what was being worked on: "CONTEXT: message".
    #[must_use]
    pub fn within(mut self, context: &str) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    #[must_use]
    pub fn blame(mut self, fault: Fault) -> Self {
        self.fault = fault;
        self
    }
}
