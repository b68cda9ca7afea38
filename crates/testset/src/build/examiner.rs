//! Runs the repair program, the validators and the reference on the candidates for derived tests.

use std::sync::OnceLock;
use std::time::Duration;

use cairn_generate::{Choice, Examined, Examiner, Outcome, Pace, Request};
use cairn_judge::{Data, Executable, Progress, Runner};
use cairn_problem::{Diagnostic, Problem};

use super::Validators;
use super::derived::DerivedSuite;
use super::maker::Maker;

const CANDIDATE: &str = "a candidate for a derived test";

pub(super) struct Programs<'a> {
    problem: &'a Problem,
    runner: &'a Runner<'a>,
    validators: Validators<'a>,
    progress: &'a dyn Progress,
    /// `None` if the task has no use for its answers.
    reference: Option<Executable>,
    source: String,
}

/// The examiner of one suite.
struct Suite<'a> {
    programs: &'a Programs<'a>,
    suite: &'a DerivedSuite<'a>,
    /// A program that broke. Nothing more is run after that.
    error: OnceLock<Diagnostic>,
    /// Why some candidate was refused.
    refusal: OnceLock<Diagnostic>,
}

impl<'a> Programs<'a> {
    pub fn new(maker: &'a Maker) -> Result<Self, Diagnostic> {
        let source =
            (maker.problem.reference.as_ref()).map(|it| maker.jury.runner.source(&it.path));
        Ok(Self {
            source: source.transpose()?.unwrap_or_default().1,
            problem: maker.problem,
            runner: maker.jury.runner,
            validators: maker.validators.served(),
            progress: maker.progress,
            reference: maker
                .jury
                .answerer()?
                .reference
                .as_ref()
                .map(Executable::served),
        })
    }

    pub fn pace(&self) -> Pace {
        let all = self.reference.iter().chain(self.validators.programs());
        let add = |sum: Pace, program: &Executable| {
            let (start, value) = match program.language() {
                "c" | "cpp" | "rust" | "go" | "pascal" => (600, 100),
                "python" | "pypy" => (3_000, 800),
                _ => (50_000, 300),
            };
            Pace {
                micros_per_run: sum.micros_per_run + start,
                nanos_per_value: sum.nanos_per_value + value,
            }
        };
        // A repair program has other arguments each time, so it is started each time.
        let repair = self
            .validators
            .repair_program()
            .filter(|it| matches!(it.language(), "python" | "pypy"));
        let drawing = Pace {
            micros_per_run: if repair.is_some() { 15_000 } else { 100 },
            nanos_per_value: 150,
        };
        all.fold(drawing, add)
    }

    pub fn choose(&self, suite: &DerivedSuite, request: Request) -> Result<Choice, Diagnostic> {
        let examiner = Suite {
            programs: self,
            suite,
            error: OnceLock::new(),
            refusal: OnceLock::new(),
        };
        let choice = suite.generator.choose(request, &examiner);
        match (examiner.error.into_inner(), examiner.refusal.into_inner()) {
            (Some(error), _) => Err(error),
            (None, Some(refusal)) if choice.tests.is_empty() => {
                Err(nothing_valid(self.problem, suite, choice.tried, refusal))
            }
            _ => Ok(choice),
        }
    }
}

fn nothing_valid(
    problem: &Problem,
    suite: &DerivedSuite,
    tried: usize,
    refusal: Diagnostic,
) -> Diagnostic {
    let message = format!(
        "suite \"{}\": none of {tried} drawn inputs keeps the problem's promises",
        suite.suite
    );
    let help = match problem.repair {
        Some(_) => {
            "mend the `repair` program, or set `[auto] count = 0` and write the inputs with a `generator`"
        }
        None => {
            "state more of them in `constraints`, or name under [input] a `repair` program that makes an input keep them"
        }
    };
    let mut error = Diagnostic::usage(message).note(&refusal.message).help(help);
    error.notes.extend(refusal.notes);
    error.marks = refusal.marks;
    error
}

impl Examiner for Suite<'_> {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let places: Vec<usize> = (0..count).collect();
        self.programs.runner.pool().map(&places, |&it| work(it));
    }

    fn source(&self) -> &str {
        &self.programs.source
    }

    fn examine(&self, text: &[u8]) -> Examined {
        let mut examined = Examined {
            repaired: None,
            outcome: Outcome::Refused,
            time: Duration::ZERO,
        };
        if self.error.get().is_none() {
            match self.outcome(text, &mut examined) {
                Ok(Ok(outcome)) => examined.outcome = outcome,
                Ok(Err(refusal)) => _ = self.refusal.set(refusal),
                Err(error) => _ = self.error.set(error),
            }
        }
        self.programs.progress.advance(1);
        examined
    }
}

impl Suite<'_> {
    /// The inner error is a refusal.
    fn outcome(
        &self,
        text: &[u8],
        examined: &mut Examined,
    ) -> Result<Result<Outcome, Diagnostic>, Diagnostic> {
        let validators = &self.programs.validators;
        let repaired = match validators.repair(CANDIDATE, text, self.suite.generator.spec())? {
            Ok(repaired) => repaired,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let (own, values) = repaired.unzip();
        let text = own.as_deref().unwrap_or(text);
        examined.repaired = values;
        if let Err(refusal) = validators.check_outside(CANDIDATE, text)? {
            return Ok(Err(refusal));
        }
        let Some(reference) = &self.programs.reference else {
            return Ok(Ok(Outcome::Valid));
        };
        let run = self
            .programs
            .runner
            .try_reference(reference, Data::Bytes(text))?;
        examined.time = run.cpu;
        if run.failure.is_some() {
            return Ok(Ok(Outcome::Failed));
        }
        let kept = self.programs.problem.check_answer(CANDIDATE, &run.output);
        let kept = kept.and_then(|()| {
            self.suite
                .subtask
                .map_or(Ok(()), |it| it.check_answer(CANDIDATE, &run.output))
        });
        Ok(kept.map(|()| Outcome::Answer(run.output)))
    }
}
