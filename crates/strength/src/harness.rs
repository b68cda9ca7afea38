//! Tries programs on inputs that are not among the tests.
//!
//! A search runs programs through their fork servers. What it reports or saves is first confirmed
//! by ordinary runs of the validators, the oracle, the program and the checker.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use cairn_generate::{Generator, Scale, Seed, Version};
use cairn_judge::{Counter, Data, Executable, Judge, Judgement, Pool, Runner, Verdict};
use cairn_problem::{Diagnostic, Limits, Problem, Test, excerpt};
use cairn_spec::{Input, Spec};
use cairn_testset::build::Validators;

use crate::mutants::source::Dialect;
use crate::search::{hash, is_large};
use crate::supply::{Outside, Supply};

/// A solution other than the reference that gives the answers has at most this long for one.
const OTHER_ORACLE_TIME: Duration = Duration::from_millis(300);
const SHOWN_LINES: usize = 12;
const DRAWN: &str = "a drawn input";

/// A problem with its judge and validators built.
pub struct Harness<'a> {
    pub(crate) problem: &'a Problem,
    /// Builds programs that are served.
    pub(crate) runner: &'a Runner<'a>,
    pub(crate) supply: &'a Supply,
    served: Jury<'a>,
    spawned: Jury<'a>,
}

struct Jury<'a> {
    judge: Judge<'a>,
    validators: Validators<'a>,
    /// The reference, if its answer can make an input invalid.
    reference: Option<Executable>,
}

/// Who says what the right answer is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It must answer every valid input.
    Reference,
    /// It may give up on an input, as a brute force does on all but small ones.
    Other,
    /// The very program under test, whose failures are then the ones sought.
    Subject,
}

/// A valid input with its right answer.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub input: Input,
    pub text: Vec<u8>,
    /// Empty in an interactive problem.
    pub answer: Vec<u8>,
    pub oracle_time: Duration,
    /// The oracle's, if it ran with counters.
    pub counters: Vec<Counter>,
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

impl Candidate {
    /// Picks a share of all inputs. What a thinner pick holds, a fuller one holds too.
    pub fn is_one_in(&self, count: usize) -> bool {
        count <= 1 || hash(&self.input) < u64::MAX / count as u64
    }
}

/// What makes candidates: a description of the inputs, and who answers them.
pub(crate) struct InputSource {
    pub generator: Generator,
    pub outside: Outside,
    pub oracle: Executable,
    pub role: Role,
    /// The oracle with counters, which once it is set answers the small inputs.
    pub counted_oracle: OnceLock<Executable>,
    /// How many times as long as compiled programs those of a step take to start.
    pub start_cost: usize,
    most_values: OnceLock<usize>,
}

pub(crate) fn start_cost(program: &Executable) -> usize {
    Dialect::of(program.language())
        .unwrap_or(Dialect::Java)
        .start_cost()
}

impl InputSource {
    pub fn new(
        harness: &Harness,
        spec: &Spec,
        oracle: Executable,
        role: Role,
    ) -> Result<Self, Diagnostic> {
        let outside = Outside::new(harness.supply, harness.problem, spec, harness.runner)?;
        // A generator has other arguments each time, so no fork server spares it its start.
        let generators = outside.programs().map(|it| 3 * start_cost(it));
        Ok(Self {
            generator: Generator::new(spec, Version::NEWEST),
            start_cost: generators.fold(start_cost(&oracle), usize::max),
            outside,
            oracle,
            role,
            counted_oracle: OnceLock::new(),
            most_values: OnceLock::new(),
        })
    }

    /// About the most values that a valid input has.
    pub fn most_values(&self) -> usize {
        let greatest = |step| {
            self.generator
                .explore(Seed::for_test(0, "greatest", 0), step, Scale::Greatest)
        };
        *self.most_values.get_or_init(|| {
            (0..3)
                .filter_map(greatest)
                .map(|it| it.size())
                .max()
                .unwrap_or(0)
        })
    }
}

impl<'a> Harness<'a> {
    /// `served` is `runner` once more, after [`Runner::served`].
    pub fn new(
        problem: &'a Problem,
        supply: &'a Supply,
        runner: &'a Runner<'a>,
        served: &'a Runner<'a>,
    ) -> Result<Self, Diagnostic> {
        let jury = |runner: &'a Runner<'a>| {
            let rules_out_answers = !problem.never_answer.is_empty();
            Ok::<_, Diagnostic>(Jury {
                judge: Judge::new(runner)?,
                validators: Validators::prepare(runner, problem)?,
                reference: rules_out_answers.then(|| runner.reference()).transpose()?,
            })
        };
        Ok(Self {
            problem,
            supply,
            runner: served,
            spawned: jury(runner)?,
            served: jury(served)?,
        })
    }

    pub fn judge(&self) -> &Judge<'a> {
        &self.spawned.judge
    }

    pub(crate) fn pool(&self) -> &'a Pool {
        self.runner.pool()
    }

    /// The problem's own inputs and reference, if it has both.
    pub(crate) fn source(&self) -> Result<Option<InputSource>, Diagnostic> {
        let (Some(spec), Some(_)) = (&self.problem.spec, &self.problem.reference) else {
            return Ok(None);
        };
        InputSource::new(self, spec, self.runner.reference()?, Role::Reference).map(Some)
    }

    /// A solution, or another text of it, built with counters. They only help a search, so it is no
    /// error if that cannot be done.
    pub(crate) fn with_counters(&self, path: &Path, text: Option<&str>) -> Option<Executable> {
        self.runner.with_counters(path, text).ok().flatten()
    }

    pub(crate) fn time_limit(&self) -> Duration {
        self.problem.limits.time
    }

    fn limits(&self, time: Duration) -> Limits {
        Limits {
            time,
            ..self.problem.limits
        }
    }

    pub(crate) fn run(
        &self,
        program: &Executable,
        case: &impl Judgeable,
        time: Duration,
    ) -> Result<Judgement, Diagnostic> {
        self.served
            .judge
            .test(program, case.input(), case.answer(), self.limits(time))
    }

    /// As `cairn judge` would run it.
    pub(crate) fn run_ordinarily(
        &self,
        program: &Executable,
        case: &impl Judgeable,
        time: Duration,
    ) -> Result<Judgement, Diagnostic> {
        self.spawned.judge.test(
            &program.spawned(),
            case.input(),
            case.answer(),
            self.limits(time),
        )
    }

    /// A program's counters and CPU time, without checking its output.
    pub(crate) fn count(
        &self,
        program: &Executable,
        case: &impl Judgeable,
        time: Duration,
    ) -> Result<(Vec<Counter>, Duration), Diagnostic> {
        let run = self.runner.run(program, case.input(), self.limits(time))?;
        Ok((Counter::read_all(&run.counters), run.cpu))
    }

    /// A checker that breaks has caught nothing, so that is an error.
    pub(crate) fn passes(
        &self,
        program: &Executable,
        test: &Test,
        time: Duration,
    ) -> Result<bool, Diagnostic> {
        let judgement = self.judgement(program, test, time)?;
        match judgement.verdict {
            Verdict::JudgeError => {
                Err(broken_jury(judgement).note(format!("the test: {}", test.name)))
            }
            _ => Ok(judgement.is_full_marks()),
        }
    }

    /// A failure is confirmed by an ordinary run, unless that would be a second wait.
    pub(crate) fn judgement(
        &self,
        program: &Executable,
        test: &Test,
        time: Duration,
    ) -> Result<Judgement, Diagnostic> {
        match self.run(program, test, time)? {
            it if it.is_full_marks() || it.verdict == Verdict::TimeLimit => Ok(it),
            _ => self.run_ordinarily(program, test, time),
        }
    }

    /// Has an input repaired, validated and answered. A skip comes with the input's bytes.
    pub(crate) fn candidate(
        &self,
        source: &InputSource,
        input: Input,
    ) -> Result<Result<Candidate, (Skip, usize)>, Diagnostic> {
        let input = match self.problem.repair {
            None => input,
            Some(_) => {
                let spec = source.generator.spec();
                let text = spec.write(&input);
                match self.served.validators.repair(DRAWN, &text, spec)? {
                    Ok(repaired) => repaired.map_or(input, |it| it.1),
                    Err(_) => return Ok(Err((Skip::Invalid, text.len()))),
                }
            }
        };
        let oracle = match source.counted_oracle.get() {
            Some(counted) if !is_large(&input) => counted,
            _ => &source.oracle,
        };
        self.candidate_by(&self.served, source, oracle, input)
    }

    /// The same input as ordinary runs validate and answer it.
    pub(crate) fn confirmed(
        &self,
        source: &InputSource,
        input: &Input,
    ) -> Result<Option<Candidate>, Diagnostic> {
        let (oracle, input) = (source.oracle.spawned(), input.clone());
        Ok(self
            .candidate_by(&self.spawned, source, &oracle, input)?
            .ok())
    }

    fn candidate_by(
        &self,
        jury: &Jury,
        source: &InputSource,
        oracle: &Executable,
        input: Input,
    ) -> Result<Result<Candidate, (Skip, usize)>, Diagnostic> {
        let text = source.generator.spec().write(&input);
        let validity = jury.validators.check_outside(DRAWN, &text);
        if validity.map_err(|it| with_input(it, &text))?.is_err() {
            return Ok(Err((Skip::Invalid, text.len())));
        }
        let mut candidate = Candidate {
            input,
            text,
            answer: Vec::new(),
            oracle_time: Duration::ZERO,
            counters: Vec::new(),
        };
        // The interactor decides alone.
        if !jury.judge.needs_answers() {
            return Ok(Ok(candidate));
        }
        let time = match source.role {
            Role::Other => self.time_limit().min(OTHER_ORACLE_TIME),
            Role::Reference | Role::Subject => self.time_limit(),
        };
        let text = Data::Bytes(&candidate.text);
        let run = self.runner.run(oracle, text, self.limits(time))?;
        (candidate.oracle_time, candidate.counters) = (run.cpu, Counter::read_all(&run.counters));
        candidate.answer = match (run.failure, source.role) {
            (None, _) => run.output,
            (Some(_), Role::Subject) => {
                candidate.oracle_time = Duration::ZERO;
                Vec::new()
            }
            (Some(_), Role::Other) => return Ok(Err((Skip::Unanswered, candidate.text.len()))),
            // With the roomy limits that it has when it answers a test.
            (Some(_), Role::Reference) => {
                let answer = self
                    .runner
                    .answer(&source.oracle.spawned(), "a valid input", text);
                answer.map_err(|it| with_input(reference_failed(it), &candidate.text))?
            }
        };
        if let Some(reference) = &jury.reference {
            // Another solution need not print what the reference does where the promise is broken.
            let own = (source.role == Role::Other)
                .then(|| self.runner.try_reference(reference, text))
                .transpose()?;
            let answer = own.as_ref().map_or(&candidate.answer, |it| &it.output);
            if self.problem.check_answer(DRAWN, answer).is_err() {
                return Ok(Err((Skip::Invalid, candidate.text.len())));
            }
        }
        Ok(Ok(candidate))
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
