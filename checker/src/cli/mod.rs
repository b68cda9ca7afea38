//! The command line shared by `checker` and `cairn check`. Internal to Cairn: no stable API.

mod args;
mod kattis;
mod report;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::text::decode_stream;
use crate::{Comparison, Error, Mode, Outcome};
use args::Protocol;
pub use args::{Args, EXAMPLES, Rules, conflict};
pub use kattis::rules as kattis_rules;
pub use report::{Checked, Failure, Reply, Report};

/// One comparison, with the arguments of its protocol put in their roles.
struct Job<'a> {
    rules: Comparison,
    input: Option<&'a Path>,
    output: &'a Path,
    answer: &'a Path,
    /// Where Kattis wants the message.
    feedback: Option<PathBuf>,
}

/// Does all but print and exit.
pub fn run(args: &Args) -> Report {
    run_over(args, None)
}

/// With `base` in place of the protocol's own rules.
pub fn run_over(args: &Args, base: Option<Comparison>) -> Report {
    Report {
        protocol: args.protocol,
        result: plan(args, base).and_then(|job| job.run(args.protocol)),
    }
}

fn plan(args: &Args, base: Option<Comparison>) -> Result<Job<'_>, Failure> {
    let job = |rules, input, output, answer| Job {
        rules: args.rules.over(base.unwrap_or(rules)),
        input,
        output,
        answer,
        feedback: None,
    };
    let tokens = Comparison::default();
    let lines = Comparison {
        mode: Mode::Lines,
        ..tokens
    };
    let files: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
    match (args.protocol, &files[..]) {
        (Protocol::Testlib, &[output, answer]) => Ok(job(tokens, None, output, answer)),
        (Protocol::Testlib, &[input, output, answer]) => {
            Ok(job(tokens, Some(input), output, answer))
        }
        (Protocol::Cms, &[input, answer, output]) => Ok(job(lines, Some(input), output, answer)),
        (Protocol::Kattis, &[input, answer, folder, ref flags @ ..]) => {
            let rules = kattis::rules(flags).map_err(Failure::Usage)?;
            Ok(Job {
                feedback: Some(folder.join("judgemessage.txt")),
                ..job(rules, Some(input), Path::new("-"), answer)
            })
        }
        (protocol, _) => Err(Failure::Usage(format!(
            "expected the arguments {}, but got {}",
            protocol.arguments(),
            files.len()
        ))),
    }
}

impl Job<'_> {
    fn run(&self, protocol: Protocol) -> Result<Checked, Failure> {
        if let Some(why) = conflict(&self.rules) {
            return Err(Failure::Usage(why.to_owned()));
        }
        if is_stdin(self.output) && is_stdin(self.answer) {
            let both = "the output and the answer cannot both be standard input";
            return Err(Failure::Usage(both.to_owned()));
        }
        if let Some(input) = self.input {
            open(input).map_err(|error| Failure::Jury(unreadable("input", input, &error)))?;
        }
        let mut notes = Vec::new();
        let outcome = self.compare(protocol, &mut notes);
        let checked = Checked {
            outcome: outcome.map_err(|error| self.blame(error))?,
            has_tolerance: self.rules.has_tolerance(),
            notes,
        };
        if let Some(path) = &self.feedback {
            fs::write(path, checked.message(false)).map_err(|error| {
                Failure::Jury(format!("cannot write {}: {error}", path.display()))
            })?;
        }
        Ok(checked)
    }

    fn compare(&self, protocol: Protocol, notes: &mut Vec<String>) -> Result<Outcome, Error> {
        let answer = open(self.answer).map_err(Error::Answer)?;
        let output = open(self.output).map_err(Error::Output)?;
        // Kattis and CMS take a byte order mark for data, and so must their stand-in.
        if protocol != Protocol::Testlib {
            return self.rules.compare(output, answer);
        }
        let (output, output_saved) = decode_stream(output).map_err(Error::Output)?;
        let (answer, answer_saved) = decode_stream(answer).map_err(Error::Answer)?;
        for (role, saved) in [("output", output_saved), ("answer", answer_saved)] {
            if let Some(encoding) = saved {
                notes.push(format!(
                    "the {role} is saved as {encoding}, and was read as the text that it holds"
                ));
            }
        }
        self.rules.compare(output, answer)
    }

    fn blame(&self, error: Error) -> Failure {
        match &error {
            Error::Output(cause) => Failure::Output(unreadable("output", self.output, cause)),
            Error::Answer(cause) => Failure::Jury(unreadable("answer", self.answer, cause)),
            Error::Scratch(_) => Failure::Jury(error.to_string()),
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(Box::new(file))
}

fn unreadable(role: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot read the {role} {}: {error}", path.display())
}
