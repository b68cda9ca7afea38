//! Tries programs on inputs that are not among the tests.

use std::time::Duration;

use cairn_generate::{Generator, Version};
use cairn_judge::{Data, Executable, Judge, Judgement, Pool, Runner, Verdict};
use cairn_problem::{Diagnostic, Limits, Problem, Test, excerpt};
use cairn_spec::Input;
use cairn_testset::build::Validators;

use crate::mutants::source::Dialect;

/// A solution other than the reference that gives the answers has at most this long for one.
const OTHER_ORACLE_TIME: Duration = Duration::from_millis(300);
const SHOWN_LINES: usize = 12;

/// A problem with its judge and validators built.
pub struct Harness<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) runner: &'a Runner<'a>,
    pub(crate) judge: Judge<'a>,
    validators: Validators<'a>,
}

/// Who says what the right answer is.
pub(crate) enum Oracle {
    /// It must answer every valid input.
    Reference(Executable),
    /// It may give up on an input, as a brute force does on all but small ones.
    Other(Executable),
    /// The very program under test, whose failures are then the ones sought.
    Itself(Executable),
}

/// A valid input with its right answer.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub input: Input,
    pub text: Vec<u8>,
    /// Empty in an interactive problem.
    pub answer: Vec<u8>,
    pub oracle_time: Duration,
}

/// Why an input makes no candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skip {
    Invalid,
    Unanswered,
}

/// Anything on which a program can be judged.
pub(crate) trait Judgeable: Sync {
    fn input(&self) -> Data<'_>;
    fn answer(&self) -> Data<'_>;
}

impl Judgeable for Candidate {
    fn input(&self) -> Data<'_> {
        Data::Bytes(&self.text)
    }

    fn answer(&self) -> Data<'_> {
        Data::Bytes(&self.answer)
    }
}

impl Judgeable for Test {
    fn input(&self) -> Data<'_> {
        Data::File(&self.input)
    }

    fn answer(&self) -> Data<'_> {
        Data::File(&self.answer)
    }
}

/// What makes candidates: a description of the inputs, and who answers them.
pub(crate) struct InputSource {
    pub generator: Generator,
    pub oracle: Oracle,
}

impl InputSource {
    /// How many times as long as a compiled program the oracle takes to start.
    pub fn start_cost(&self) -> usize {
        let (Oracle::Reference(program) | Oracle::Other(program) | Oracle::Itself(program)) =
            &self.oracle;
        Dialect::of(program.language())
            .unwrap_or(Dialect::Python)
            .start_cost()
    }
}

impl<'a> Harness<'a> {
    pub fn new(problem: &'a Problem, runner: &'a Runner<'a>) -> Result<Self, Diagnostic> {
        Ok(Self {
            problem,
            runner,
            judge: Judge::new(runner)?,
            validators: Validators::prepare(runner, problem)?,
        })
    }

    pub fn judge(&self) -> &Judge<'a> {
        &self.judge
    }

    pub(crate) fn pool(&self) -> &'a Pool {
        self.runner.pool()
    }

    /// The problem's own inputs and reference, if it has both.
    pub(crate) fn source(&self) -> Result<Option<InputSource>, Diagnostic> {
        let (Some(spec), Some(_)) = (&self.problem.spec, &self.problem.reference) else {
            return Ok(None);
        };
        Ok(Some(InputSource {
            generator: Generator::new(spec, Version::NEWEST),
            oracle: Oracle::Reference(self.runner.reference()?),
        }))
    }

    pub(crate) fn time_limit(&self) -> Duration {
        self.problem.limits.time
    }

    pub(crate) fn run(
        &self,
        program: &Executable,
        case: &impl Judgeable,
        time: Duration,
    ) -> Result<Judgement, Diagnostic> {
        let limits = self.limits(time);
        self.judge
            .test(program, case.input(), case.answer(), limits)
    }

    /// A checker that breaks has caught nothing, so that is an error.
    pub(crate) fn passes(
        &self,
        program: &Executable,
        test: &Test,
        time: Duration,
    ) -> Result<bool, Diagnostic> {
        let judgement = self.run(program, test, time)?;
        match judgement.verdict {
            Verdict::JudgeError => {
                Err(broken_jury(judgement).note(format!("the test: {}", test.name)))
            }
            _ => Ok(judgement.is_full_marks()),
        }
    }

    fn limits(&self, time: Duration) -> Limits {
        Limits {
            time,
            ..self.problem.limits
        }
    }

    /// Has an input validated and answered.
    pub(crate) fn candidate(
        &self,
        source: &InputSource,
        input: Input,
    ) -> Result<Result<Candidate, Skip>, Diagnostic> {
        let text = source.generator.spec().write(&input);
        let validity = self.validators.check_outside("a drawn input", &text);
        if validity.map_err(|it| with_input(it, &text))?.is_err() {
            return Ok(Err(Skip::Invalid));
        }
        let answered = self.answer(&source.oracle, &text);
        let answered = answered.map_err(|it| with_input(it, &text))?;
        let candidate = answered.map(|(answer, oracle_time)| Candidate {
            input,
            text,
            answer,
            oracle_time,
        });
        Ok(candidate.ok_or(Skip::Unanswered))
    }

    fn answer(
        &self,
        oracle: &Oracle,
        text: &[u8],
    ) -> Result<Option<(Vec<u8>, Duration)>, Diagnostic> {
        // The interactor decides alone.
        if !self.judge.needs_answers() {
            return Ok(Some((Vec::new(), Duration::ZERO)));
        }
        let (program, time) = match oracle {
            Oracle::Reference(program) | Oracle::Itself(program) => (program, self.time_limit()),
            Oracle::Other(program) => (program, self.time_limit().min(OTHER_ORACLE_TIME)),
        };
        let input = Data::Bytes(text);
        let run = self.runner.run(program, input, self.limits(time))?;
        Ok(match (run.failure, oracle) {
            (None, _) => Some((run.output, run.cpu)),
            (Some(_), Oracle::Itself(_)) => Some((Vec::new(), Duration::ZERO)),
            (Some(_), Oracle::Other(_)) => None,
            // With the roomy limits that it has when it answers a test.
            (Some(_), Oracle::Reference(_)) => {
                let answer = self.runner.answer(program, "a valid input", input);
                Some((answer.map_err(reference_failed)?, run.cpu))
            }
        })
    }
}

fn reference_failed(error: Diagnostic) -> Diagnostic {
    error.help("`cairn stress` with the reference as its FILE shrinks such an input")
}

pub(crate) fn with_input(error: Diagnostic, text: &[u8]) -> Diagnostic {
    error.note(format!("the input:\n{}", excerpt(text, SHOWN_LINES)))
}

/// Turns the verdict JE, which says nothing of the program, into an error.
pub(crate) fn decided(
    judgement: Judgement,
    candidate: &Candidate,
) -> Result<Judgement, Diagnostic> {
    match judgement.verdict {
        Verdict::JudgeError => Err(with_input(broken_jury(judgement), &candidate.text)),
        _ => Ok(judgement),
    }
}

fn broken_jury(judgement: Judgement) -> Diagnostic {
    let error = Diagnostic::judge(judgement.message);
    match &judgement.output[..] {
        [] => error,
        output => error.note(format!("the output:\n{}", excerpt(output, SHOWN_LINES))),
    }
}
