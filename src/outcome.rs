//! What a command returns: its exit status, and its result as text and as JSON.

use cairn_problem::{Diagnostic, Fault};
use serde_json::{Map, Value};

use crate::render;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Ok = 0,
    /// The thing examined is at fault.
    Subject = 1,
    /// Bad usage, or a bad problem.toml.
    Usage = 2,
    /// The judging itself broke.
    Judge = 3,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Subject } else { Self::Ok }
    }
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Subject => Self::Subject,
            Fault::Usage => Self::Usage,
            Fault::Judge => Self::Judge,
        }
    }
}

pub struct Outcome {
    pub status: Status,
    /// For standard output; may be styled.
    pub text: String,
    /// An object, printed in place of the text under `--json`.
    pub json: Value,
    /// The problem's line under `--all`.
    pub summary: Option<String>,
    /// For standard error.
    pub errors: Vec<Diagnostic>,
    pub foreign: Option<Foreign>,
}

/// How a command ends when it speaks another system's protocol.
pub struct Foreign {
    pub code: u8,
    pub stderr: String,
}

impl Outcome {
    pub fn new(status: Status, text: String, json: Value) -> Self {
        Self {
            status,
            text,
            json,
            summary: None,
            errors: Vec::new(),
            foreign: None,
        }
    }

    /// An outcome whose exit status and streams another system's protocol prescribes.
    pub fn foreign(stdout: String, stderr: String, code: u8, json: Value) -> Self {
        Self {
            foreign: Some(Foreign { code, stderr }),
            ..Self::new(Status::Ok, stdout, json)
        }
    }

    pub fn exit_code(&self) -> u8 {
        let foreign = self.foreign.as_ref();
        foreign.map_or(self.status as u8, |foreign| foreign.code)
    }

    #[must_use]
    pub fn summary(mut self, line: impl Into<String>) -> Self {
        self.summary = Some(line.into());
        self
    }

    #[must_use]
    pub fn errors(mut self, errors: Vec<Diagnostic>) -> Self {
        self.errors = errors;
        self
    }

    /// The command's own fields, with those that every command has.
    pub fn document(&self) -> Map<String, Value> {
        let mut document = self.json.as_object().cloned().unwrap_or_default();
        document.insert("status".to_owned(), self.exit_code().into());
        let errors = self.errors.iter().map(render::diagnostic_json);
        document.entry("errors").or_insert_with(|| errors.collect());
        document
    }
}

impl From<Diagnostic> for Outcome {
    fn from(error: Diagnostic) -> Self {
        Self::new(error.fault.into(), String::new(), Value::Null)
            .summary(&error.message)
            .errors(vec![error])
    }
}
