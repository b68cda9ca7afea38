//! Works out a description from inputs, with the help of the problem's validators.

use std::path::PathBuf;
use std::time::Duration;

use cairn_infer::{Description, Tests, Unexplained, Validator};
use cairn_judge::{Judge, JudgeOptions, Progress, Runner, Solution, Verdict};
use cairn_problem::{
    Diagnostic, Expected, Place, Problem, Program, Test, caps, read_untidy, read_up_to, shown,
    tidy_input,
};

use crate::build::Validators;

const GUESS: &str = "the guessed layout";

pub enum GivenInput {
    File(PathBuf),
    /// With the command that printed it.
    Printed(String, Vec<u8>),
}

impl GivenInput {
    pub fn read(&self) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::File(path) => read_up_to(path, caps::TEST_MIB),
            Self::Printed(_, text) => Ok(text.clone()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::File(path) => shown(path),
            Self::Printed(command, _) => format!("the output of `{command}`"),
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |it| it.len()),
            Self::Printed(_, text) => text.len() as u64,
        }
    }
}

struct Inputs<'a>(&'a [GivenInput]);

impl Tests for Inputs<'_> {
    type Error = Diagnostic;

    fn sizes(&self) -> Vec<u64> {
        self.0.iter().map(GivenInput::size).collect()
    }

    fn read(&self, test: usize) -> Result<Vec<u8>, Diagnostic> {
        self.0[test].read().map(tidy_input)
    }

    fn has_wide_gaps(&self, test: usize) -> Result<bool, Diagnostic> {
        let text = self.0[test].read()?;
        let mut lines = text.split(|&it| it == b'\n').map(<[u8]>::trim_ascii);
        Ok(lines.any(|line| line.windows(2).any(|two| two == b"  ")))
    }
}

pub struct Inferred {
    pub description: Description,
    /// The problem with that description, which then reads every input; or why there is none.
    pub described: Result<Problem, Diagnostic>,
}

/// `runner` is the problem's.
pub fn infer(
    problem: &Problem,
    runner: &Runner,
    inputs: &[GivenInput],
    progress: &dyn Progress,
) -> Result<Inferred, Diagnostic> {
    progress.begin("inferring the description", 0);
    let validators = Validators::prepare(runner, problem)?.served();
    // Many a validator crashes on what it was never meant to see.
    let is_valid = |text: &[u8]| {
        progress.advance(1);
        Ok(matches!(
            validators.check_outside("a trial input", text),
            Ok(Ok(()))
        ))
    };
    let validator: Validator<Diagnostic> = &is_valid;
    let validator = (!problem.validators.is_empty()).then_some(validator);
    let description = cairn_infer::infer(&Inputs(inputs), validator)?;
    let described = match &description.unexplained {
        Some(unexplained) => Err(explain(inputs, unexplained)?),
        None => checked(problem, &description, inputs, runner),
    };
    Ok(Inferred {
        description,
        described,
    })
}

fn checked(
    problem: &Problem,
    description: &Description,
    inputs: &[GivenInput],
    runner: &Runner,
) -> Result<Problem, Diagnostic> {
    let described = problem.described(GUESS, &description.layout, &description.corrected(&[]))?;
    runner.pool().try_map(inputs, |input| {
        match read_untidy(described.spec()?, input.read()?) {
            (_, Ok(_)) => Ok(()),
            (text, Err(error)) => Err(described
                .explain_input(&input.name(), &text, &error)
                .named("unexplained-input")
                .note("by the description that came nearest")),
        }
    })?;
    Ok(described)
}

fn explain(inputs: &[GivenInput], unexplained: &Unexplained) -> Result<Diagnostic, Diagnostic> {
    let (name, offset) = (inputs[unexplained.test].name(), unexplained.offset);
    let text = Inputs(inputs).read(unexplained.test)?;
    let line = 1 + text[..offset].iter().filter(|&&it| it == b'\n').count();
    let message = match offset < text.len() {
        true => format!("line {line} of {name} fits no layout that was found"),
        false => format!("{name} ends too soon for any layout that was found"),
    };
    let error = Diagnostic::subject(message).named("unexplained-input");
    let error = error.at(&Place::in_input(&name, &text, offset, (line, 1)), "");
    Ok(match unexplained.read {
        0 => error.help("complete the layout by hand; docs/input-language.md has the words"),
        read => error
            .note(format!(
                "the layout reads {read} of the {} inputs",
                inputs.len()
            ))
            .help("if that input is damaged, mend it; otherwise complete the layout by hand"),
    })
}

/// Of the accepted solutions that pass every test.
pub fn fastest_accepted(
    problem: &Problem,
    runner: &Runner,
    tests: &[Test],
    progress: &dyn Progress,
) -> Result<Option<Program>, Diagnostic> {
    let mut accepted = problem.submissions()?;
    accepted.retain(|it| it.expected == Expected::Accepted && !it.is_outputs);
    let solutions: Vec<Solution> = accepted.iter().map(Solution::from).collect();
    let options = JudgeOptions {
        forgiving: true,
        ..JudgeOptions::default()
    };
    let reports = Judge::new(runner)?.solutions(&solutions, tests, &options, progress)?;
    let passing = accepted
        .iter()
        .zip(reports)
        .filter(|it| it.1.verdict == Verdict::Accepted);
    let fastest =
        passing.min_by_key(|(_, report)| report.results().map(|it| it.1.cpu).sum::<Duration>());
    Ok(fastest.map(|it| Program::of_submission(it.0, &problem.root)))
}
