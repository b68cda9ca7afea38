//! The one input of a run, and its answer if one can be had.

use std::io::Read;
use std::path::{Path, PathBuf};

use cairn_judge::{Data, Runner};
use cairn_problem::{Diagnostic, Problem, caps, read_input_file, read_up_to};
use cairn_testset::build::{Built, Validators};

use crate::app::App;
use crate::commands::judge::setup::matching;
use crate::render::{self, count};

const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];

pub struct Input {
    /// `None` for standard input.
    pub name: Option<String>,
    source: Source,
    answer: Option<Vec<u8>>,
}

enum Source {
    /// The tests stay in place for as long as this lives.
    Test(PathBuf, #[expect(dead_code)] Built),
    Text(Vec<u8>),
}

impl Input {
    pub fn read_all(stream: impl Read) -> Result<Self, Diagnostic> {
        let (mut text, most) = (Vec::new(), caps::TEST_MIB << 20);
        let read = stream.take(most + 1).read_to_end(&mut text);
        read.map_err(|error| Diagnostic::usage(format!("cannot read standard input: {error}")))?;
        if text.len() as u64 > most {
            let message = format!("standard input has more than {}", render::size(most));
            return Err(Diagnostic::usage(message));
        }
        Ok(Self {
            name: None,
            source: Source::Text(text),
            answer: None,
        })
    }

    /// A file if there is one of that name outside `data/`, and otherwise a test.
    pub fn find(name: &str, problem: Option<&Problem>, app: &App) -> Result<Self, Diagnostic> {
        let path = Path::new(name);
        let in_data = |problem: &Problem| {
            let (path, data) = (
                path.canonicalize().ok()?,
                problem.data_dir().canonicalize().ok()?,
            );
            Some(path.strip_prefix(data).ok()?.to_str()?.to_owned())
        };
        match (problem, problem.and_then(in_data)) {
            (Some(problem), Some(name)) => Self::test(&name, problem, app),
            _ if path.exists() && !path.is_dir() => Self::file(path, problem, app),
            (Some(problem), None) => Self::test(name, problem, app),
            (None, _) => Err(Diagnostic::usage(format!("there is no file {name}"))),
        }
    }

    fn test(name: &str, problem: &Problem, app: &App) -> Result<Self, Diagnostic> {
        let built = app.build(problem)?;
        let tests = matching(&[name.to_owned()], &built.tests)?;
        let [test] = &tests[..] else {
            let message = format!("`{name}` matches {}", count(tests.len(), "test"));
            return Err(Diagnostic::usage(message).help(format!(
                "name one, such as {}, or use `cairn judge --only`",
                tests[0].name
            )));
        };
        Ok(Self {
            name: Some(test.name.clone()),
            answer: Some(read_up_to(&test.answer, caps::TEST_MIB)?),
            source: Source::Test(test.input.clone(), built),
        })
    }

    fn file(path: &Path, problem: Option<&Problem>, app: &App) -> Result<Self, Diagnostic> {
        let (name, text) = (render::path(path), read_input_file(path)?);
        let beside = ANSWER_EXTENSIONS.map(|it| path.with_extension(it));
        let beside = beside.iter().find(|it| *it != path && it.is_file());
        let answer = match (beside, problem) {
            (Some(file), _) => Some(read_input_file(file)?),
            (None, Some(problem)) => answer_of_problem(&name, &text, problem, app)?,
            (None, None) => None,
        };
        Ok(Self {
            name: Some(name),
            source: Source::Text(text),
            answer,
        })
    }

    pub fn data(&self) -> Data<'_> {
        match &self.source {
            Source::Test(path, _) => Data::File(path),
            Source::Text(text) => Data::Bytes(text),
        }
    }

    pub fn answer(&self) -> Option<&[u8]> {
        self.answer.as_deref()
    }
}

/// The reference's answer. An invalid input has none, but a solution may still be tried on it.
fn answer_of_problem(
    name: &str,
    text: &[u8],
    problem: &Problem,
    app: &App,
) -> Result<Option<Vec<u8>>, Diagnostic> {
    let runner = Runner::new(problem, app.pool()?)?;
    if let Err(invalid) = Validators::prepare(&runner, problem)?.check(name, text)? {
        // The jury's programs rely on a valid input, and there is no dialogue without them.
        if !problem.task.has_plain_output() {
            return Err(invalid);
        }
        app.warn(&invalid);
        return Ok(None);
    }
    match (runner.answer_rules()?, &problem.reference) {
        (None, _) => Ok(Some(Vec::new())),
        (Some(_), None) => Ok(None),
        (Some(_), Some(_)) => {
            (runner.answer(&runner.reference()?, name, Data::Bytes(text))).map(Some)
        }
    }
}
