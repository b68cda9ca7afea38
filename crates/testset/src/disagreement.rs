//! When solutions that should be right disagree: who sides with whom, on a small input.

use std::time::Duration;

use cairn_generate::{Generator, Version};
use cairn_judge::{Data, Executable, Judge, Report, Verdict};
use cairn_problem::{Diagnostic, Expected, Problem, Test, caps, excerpt, read_up_to};

use crate::build::Validators;

/// Shrinking ends after this many inputs, or when the programs have used this much time.
const MAX_TRIES: usize = 400;
const MAX_CPU: Duration = Duration::from_secs(4);
/// A try counts once more for every so many bytes of its input.
const BYTES_OF_A_TRY: usize = 200_000;
/// A brute force is asked only about inputs up to this size.
const BRUTE_FORCE_BYTES: usize = 256;
const INPUT_LINES: usize = 12;
const RESULT_LINES: usize = 3;

pub struct Disagreement {
    /// Such as "secret/max-01".
    origin: String,
    is_shrunk: bool,
    pub input: Vec<u8>,
    /// The reference's side first, then the others from the largest.
    pub sides: Vec<Side>,
}

/// Solutions whose outputs pass for one another, or that fail in the same way.
pub struct Side {
    pub names: Vec<String>,
    /// Their output, or how they fail; fit to print.
    pub result: String,
    output: Option<Vec<u8>>,
}

/// Looks at the first test on which a solution that should be right is wrong or crashes.
pub fn among(
    reports: &[Report],
    tests: &[Test],
    problem: &Problem,
    judge: &Judge,
) -> Result<Option<Disagreement>, Diagnostic> {
    let failure = |report: &Report| {
        let verdicts: &[Verdict] = match report.solution.expected {
            Some(Expected::Accepted) => &[
                Verdict::WrongAnswer,
                Verdict::RunTimeError,
                Verdict::JudgeError,
            ],
            Some(Expected::BruteForce) | None => &[Verdict::WrongAnswer],
            Some(_) => &[],
        };
        let mut failures = report
            .results()
            .filter(|(_, it)| verdicts.contains(&it.verdict));
        failures.next().map(|(index, _)| index)
    };
    let mut failed: Vec<_> = reports.iter().filter_map(failure).collect();
    failed.sort_unstable();
    // The test that most of them fail says most about the reference.
    let shared = failed
        .chunk_by(|a, b| a == b)
        .rev()
        .max_by_key(|same| same.len());
    let Some(test) = shared.map(|same| &tests[same[0]]) else {
        return Ok(None);
    };
    let strangers = reports
        .iter()
        .filter(|it| it.solution.expected.is_none() && failure(it).is_some());
    let strangers: Vec<_> = strangers
        .filter_map(|it| judge.runner().solution(&it.solution.path).ok()?.ok())
        .collect();
    let input = read_up_to(&test.input, caps::TEST_MIB)?;
    on(&input, &test.name, &strangers, problem, judge)
}

/// Asks the problem's accepted solutions and brute forces about an input. `None` unless one of
/// them differs from the reference. The `others` are shown on their sides, but start no quarrel.
pub fn on(
    input: &[u8],
    origin: &str,
    others: &[Executable],
    problem: &Problem,
    judge: &Judge,
) -> Result<Option<Disagreement>, Diagnostic> {
    let (runner, Some(reference)) = (judge.runner(), &problem.reference) else {
        return Ok(None);
    };
    let mut submissions = problem.submissions().unwrap_or_default();
    submissions.retain(|it| {
        matches!(it.expected, Expected::Accepted | Expected::BruteForce)
            && it.path != reference.path
            && it.score.is_none()
    });
    // One that cannot be built has no say.
    let built = runner.pool().map(&submissions, |it| {
        Some((runner.solution(&it.path).ok()?.ok()?, it.expected))
    });
    let voters: Vec<_> = built.into_iter().flatten().collect();
    if voters.is_empty() {
        return Ok(None);
    }
    let poll = Poll {
        judge,
        reference: runner.reference()?,
    };
    let asked = |input: &[u8]| {
        let is_small = input.len() <= BRUTE_FORCE_BYTES;
        let asked = voters
            .iter()
            .filter(move |(_, expected)| is_small || *expected == Expected::Accepted);
        asked
            .map(|(program, expected)| (program, *expected == Expected::BruteForce))
            .collect::<Vec<_>>()
    };
    let sides = poll.sides(input, &asked(input))?;
    let Some(opposed) = sides.get(1) else {
        return Ok(None);
    };
    let is_opposed =
        |program: &&Executable| opposed.names.iter().any(|name| name == program.name());
    let opposed: Vec<_> = voters.iter().map(|it| &it.0).filter(is_opposed).collect();
    let small = poll.shrink(input, &opposed, problem)?;
    let shown = small.as_deref().unwrap_or(input);
    let mut programs = asked(shown);
    let is_new = |it: &&Executable| {
        it.key() != poll.reference.key() && voters.iter().all(|voter| voter.0.key() != it.key())
    };
    programs.extend(others.iter().filter(is_new).map(|it| (it, false)));
    let sides = poll.sides(shown, &programs)?;
    Ok((sides.len() > 1).then(|| Disagreement {
        origin: origin.to_owned(),
        is_shrunk: small.is_some(),
        input: shown.to_vec(),
        sides,
    }))
}

struct Poll<'a> {
    judge: &'a Judge<'a>,
    reference: Executable,
}

impl Poll<'_> {
    /// Each program comes with whether it may give up, as a brute force does.
    fn sides(
        &self,
        input: &[u8],
        programs: &[(&Executable, bool)],
    ) -> Result<Vec<Side>, Diagnostic> {
        let mut sides = vec![self.vote(&self.reference, input)?.0];
        let votes = self
            .judge
            .runner()
            .pool()
            .try_map(programs, |(it, _)| self.vote(it, input))?;
        'votes: for ((vote, verdict, _), (_, may_give_up)) in votes.into_iter().zip(programs) {
            // Being slow is no opinion.
            if verdict == Verdict::TimeLimit || (*may_give_up && vote.output.is_none()) {
                continue;
            }
            for side in &mut sides {
                if self.agrees(&vote, side, input)? {
                    side.names.extend(vote.names);
                    continue 'votes;
                }
            }
            sides.push(vote);
        }
        sides[1..].sort_by_key(|side| std::cmp::Reverse((side.names.len(), side.output.is_some())));
        Ok(sides)
    }

    fn vote(
        &self,
        program: &Executable,
        input: &[u8],
    ) -> Result<(Side, Verdict, Duration), Diagnostic> {
        let (runner, input) = (self.judge.runner(), Data::Bytes(input));
        let (verdict, output, cpu) = if self.judge.needs_answers() && runner.has_plain_output() {
            let run = runner.run(program, input, runner.limits())?;
            let verdict = run.failure.map_or(Verdict::Accepted, |it| it.verdict);
            (verdict, Some(run.output), run.cpu)
        } else {
            let answer = match self.judge.needs_answers() {
                true => runner.run(&self.reference, input, runner.limits())?.output,
                false => Vec::new(),
            };
            let judged = self
                .judge
                .test(program, input, Data::Bytes(&answer), runner.limits())?;
            (judged.verdict, None, judged.cpu)
        };
        let output = if verdict.is_accepted() { output } else { None };
        let side = Side {
            names: vec![program.name().to_owned()],
            result: output
                .as_ref()
                .map_or_else(|| verdict.to_string(), |it| excerpt(it, RESULT_LINES)),
            output,
        };
        Ok((side, verdict, cpu))
    }

    fn agrees(&self, vote: &Side, side: &Side, input: &[u8]) -> Result<bool, Diagnostic> {
        Ok(match (&vote.output, &side.output) {
            (Some(output), Some(answer)) => {
                output == answer
                    || self
                        .judge
                        .check(Data::Bytes(input), output, Data::Bytes(answer))?
                        .score
                        >= 1.0
            }
            (None, None) => vote.result == side.result,
            _ => false,
        })
    }

    /// A smaller valid input on which all of `opposed` still differ from the reference.
    fn shrink(
        &self,
        input: &[u8],
        opposed: &[&Executable],
        problem: &Problem,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some((spec, Ok(values))) = problem.spec.as_ref().map(|it| (it, it.read(input))) else {
            return Ok(None);
        };
        let validators = Validators::prepare(self.judge.runner(), problem)?;
        let (mut tries, mut spent) = (0, Duration::ZERO);
        let still_differs = |text: &[u8], spent: &mut Duration| -> Result<bool, Diagnostic> {
            if validators.check("a shrunk input", text)?.is_err() {
                return Ok(false);
            }
            let (own, own_verdict, cpu) = self.vote(&self.reference, text)?;
            *spent += cpu;
            for program in opposed {
                let (vote, verdict, cpu) = self.vote(program, text)?;
                *spent += cpu;
                if [verdict, own_verdict].contains(&Verdict::TimeLimit)
                    || self.agrees(&vote, &own, text)?
                {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let small = Generator::new(spec, Version::NEWEST).shrink(values, &mut |candidate| {
            let text = spec.write(candidate);
            tries += 1 + text.len() / BYTES_OF_A_TRY;
            // What breaks the jury on the way is no reason to lose the input in hand.
            (tries <= MAX_TRIES && spent < MAX_CPU)
                .then(|| still_differs(&text, &mut spent).unwrap_or(false))
        });
        Ok(Some(spec.write(&small)).filter(|small| small != input))
    }
}

impl Disagreement {
    /// Whether several solutions agree on an output, and the reference has no more on its side.
    pub fn is_against_reference(&self) -> bool {
        let (own, other) = (&self.sides[0], &self.sides[1]);
        other.output.is_some() && other.names.len() >= own.names.len().max(2)
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let (reference, origin) = (&self.sides[0].names[0], &self.origin);
        let diagnostic = match self.is_against_reference() {
            true => Diagnostic::subject(format!(
                "{} solutions side against the reference on {origin}, so its answer may be the wrong one",
                self.sides[1].names.len()
            ))
            .named("reference-outvoted"),
            false => Diagnostic::subject(format!("solutions that should be right disagree on {origin}"))
                .named("solutions-disagree"),
        };
        let title = if self.is_shrunk {
            "the input, shrunk"
        } else {
            "the input"
        };
        let mut diagnostic =
            diagnostic.note(format!("{title}:\n{}", excerpt(&self.input, INPUT_LINES)));
        for side in &self.sides {
            let name = |name: &String| {
                let short = name.strip_prefix("submissions/").unwrap_or(name);
                let role = if name == reference {
                    " (the reference)"
                } else {
                    ""
                };
                format!("{short}{role}")
            };
            let names: Vec<_> = side.names.iter().map(name).collect();
            let (verb, gap) = match side.output {
                Some(_) => ("print", ":\n"),
                None => ("get", " "),
            };
            let ending = if names.len() == 1 { "s" } else { "" };
            diagnostic = diagnostic.note(format!(
                "{} {verb}{ending}{gap}{}",
                names.join(",\n"),
                side.result
            ));
        }
        diagnostic.help(
            "either one side is wrong: work this input out by hand, and mend it;\n\
             or the statement promises that no such input comes, and [input] lacks\n\
             that promise: add it to `constraints`, `never_answer` or a `validator`",
        )
    }
}
