//! The solutions in `submissions/`, and what their folders promise.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::files::{extension, file_name, list};
use crate::suggest::choices;
use crate::{Diagnostic, Problem, Task, Verdict, shown, walk_files};

/// What the name of a folder in `submissions/` says of its solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expected {
    Accepted,
    PartiallyAccepted,
    WrongAnswer,
    TimeLimitExceeded,
    RunTimeError,
    MemoryLimitExceeded,
    /// Fails somehow.
    Rejected,
    /// Right, but may be too slow.
    BruteForce,
}

impl Expected {
    pub const ALL: [Self; 8] = [
        Self::Accepted,
        Self::PartiallyAccepted,
        Self::WrongAnswer,
        Self::TimeLimitExceeded,
        Self::RunTimeError,
        Self::MemoryLimitExceeded,
        Self::Rejected,
        Self::BruteForce,
    ];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::PartiallyAccepted => "partially_accepted",
            Self::WrongAnswer => "wrong_answer",
            Self::TimeLimitExceeded => "time_limit_exceeded",
            Self::RunTimeError => "run_time_error",
            Self::MemoryLimitExceeded => "memory_limit_exceeded",
            Self::Rejected => "rejected",
            Self::BruteForce => "brute_force",
        }
    }

    pub fn from_folder(name: &str) -> Option<Self> {
        let named = |expected: &Self| expected.folder().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(named)
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    /// Absolute; a file, or a folder of sources.
    pub path: PathBuf,
    /// The path from the problem's folder.
    pub name: String,
    pub expected: Expected,
    /// From its `[[submission]]`.
    pub score: Option<RangeInclusive<f64>>,
    /// From its `[[submission]]`: indices of subtasks, each with the verdicts allowed there.
    pub subtasks: Vec<(usize, Vec<Verdict>)>,
    /// Whether it is a folder or zip of outputs, and so no program.
    pub is_outputs: bool,
}

/// A `[[submission]]`.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub score: Option<RangeInclusive<f64>>,
    pub subtasks: Vec<(usize, Vec<Verdict>)>,
}

/// Whether a submission to an output-only task is outputs, and not a program that writes them.
pub fn holds_outputs(path: &Path) -> bool {
    let is_output = |file: &PathBuf| ["out", "ans", "output"].contains(&&*extension(file));
    let is_plain = |file: &PathBuf| extension(file) == "txt" || extension(file).is_empty();
    let is_script = |file: &PathBuf| ["build", "run"].contains(&&*file_name(file));
    if !path.is_dir() {
        return extension(path) == "zip" || is_output(&path.into()) || extension(path) == "txt";
    }
    let files = walk_files(path).unwrap_or_default();
    files.iter().any(is_output) || files.iter().all(|file| is_plain(file) && !is_script(file))
}

/// What may lie beside solutions without being one: headers, notes and leftovers of builds and edits.
const NOT_PROGRAMS: [&str; 17] = [
    "h", "hh", "hpp", "md", "txt", "yaml", "in", "ans", "out", "o", "exe", "class", "pyc", "bak",
    "orig", "swp", "dsym",
];

impl Problem {
    /// The solutions in `submissions/`, by folder and then by name.
    pub fn submissions(&self) -> Result<Vec<Submission>, Diagnostic> {
        let mut submissions = Vec::new();
        for folder in programs_in(&self.root.join("submissions"))? {
            let expected = Expected::from_folder(&file_name(&folder));
            let expected = expected.ok_or_else(|| misplaced(&folder))?;
            for path in programs_in(&folder)? {
                let declared = self.declared.iter().find(|(known, _)| *known == path);
                let Declared { score, subtasks } =
                    declared.map(|it| it.1.clone()).unwrap_or_default();
                submissions.push(Submission {
                    name: format!("submissions/{}/{}", file_name(&folder), file_name(&path)),
                    expected,
                    score,
                    subtasks,
                    is_outputs: matches!(self.task, Task::OutputOnly) && holds_outputs(&path),
                    path,
                });
            }
        }
        submissions.sort_by_key(|submission| submission.expected);
        Ok(submissions)
    }
}

fn programs_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = list(folder)?;
    paths.retain(|path| match extension(path).as_str() {
        // A file with no extension is a compiled program or a Makefile.
        "" => path.is_dir(),
        extension => !NOT_PROGRAMS.contains(&extension),
    });
    Ok(paths)
}

fn misplaced(path: &Path) -> Diagnostic {
    let folders = Expected::ALL.map(Expected::folder);
    if path.is_dir() {
        Diagnostic::usage(format!("{} is not the name of a verdict", shown(path)))
            .help(choices(&file_name(path), &folders))
    } else {
        Diagnostic::usage(format!("nothing says what to expect of {}", shown(path)))
            .help(format!("move it into one of {}/", folders.join("/, ")))
    }
}
