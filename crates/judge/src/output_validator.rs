//! How checkers and interactors are called, and how their verdicts are read, in each protocol.

use std::fmt;
use std::path::Path;

use cairn_checker::text::excerpt;
use cairn_problem::{Diagnostic, PointsScale, Program, Protocol};
use cairn_sandbox::{Data, End, Job, Limits, Outcome, Partner, Wiring};
use cairn_toolchain::Executable;

use crate::runner::Explain;
use crate::{Check, Runner, Verdict, last_lines};

pub const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
/// Wrong answer, wrong format, leftover output and early end.
const TESTLIB_REJECTS: [i32; 4] = [1, 2, 4, 8];
const TESTLIB_FAILS: i32 = 3;
const TESTLIB_POINTS: i32 = 7;
/// Where a testlib interactor writes what its checker is to read.
pub const TESTLIB_LOG: &str = "interactor.log";

const JUDGE_MESSAGE: &str = "judgemessage.txt";
const TEAM_MESSAGE: &str = "teammessage.txt";
const SCORE: &str = "score.txt";
const MULTIPLIER: &str = "score_multiplier.txt";
pub const NEXT_PASS: &str = "nextpass.in";
const FEEDBACK: [&str; 5] = [JUDGE_MESSAGE, TEAM_MESSAGE, SCORE, MULTIPLIER, NEXT_PASS];

const MESSAGE_LENGTH: usize = 300;

/// A built checker or interactor.
pub struct OutputValidator {
    role: &'static str,
    executable: Executable,
    pub program: Program,
    pub may_ask_for_pass: bool,
}

/// Shows all that its verdicts depend on, and so serves as a key in caches.
impl fmt::Debug for OutputValidator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Program {
            args,
            protocol,
            points,
            ..
        } = &self.program;
        (self.executable.key(), args, protocol, points).fmt(f)
    }
}

impl OutputValidator {
    pub fn build(
        role: &'static str,
        program: &Program,
        runner: &Runner,
    ) -> Result<Box<Self>, Diagnostic> {
        Ok(Box::new(Self {
            role,
            executable: runner.jury(program)?,
            program: program.clone(),
            may_ask_for_pass: false,
        }))
    }

    /// Such as "the checker check.cpp".
    pub fn title(&self) -> String {
        format!("the {} {}", self.role, self.program.name)
    }

    /// Runs it as a checker; in `folder`, if its files must outlast the run.
    pub fn check(
        &self,
        runner: &Runner,
        input: Data,
        output: &[u8],
        answer: Data,
        folder: Option<&Path>,
    ) -> Result<Check, Diagnostic> {
        let limits = runner.jury_limits(input);
        let mut job = self.as_checker(input, Data::Bytes(output), answer, limits);
        job.folder = folder;
        let outcome = runner.pool().lanes.run(&job).explain()?;
        Ok(self.verdict(&outcome, &limits))
    }

    fn as_checker<'a>(
        &self,
        input: Data<'a>,
        output: Data<'a>,
        answer: Data<'a>,
        limits: Limits,
    ) -> Job<'a> {
        let mut job = self.executable.job(limits);
        job.attach(input);
        match self.program.protocol {
            Protocol::Testlib => [output, answer]
                .into_iter()
                .for_each(|file| job.attach(file)),
            Protocol::Cms => [answer, output]
                .into_iter()
                .for_each(|file| job.attach(file)),
            Protocol::Kattis => {
                job.stdin = output;
                add_feedback_folder(&mut job, answer);
            }
        }
        job.command.extend(self.program.args.iter().map(Into::into));
        job
    }

    pub fn as_interactor<'a>(
        &self,
        input: Data<'a>,
        answer: Data<'a>,
        limits: Limits,
    ) -> Partner<'a> {
        let mut job = self.executable.job(limits);
        let (wiring, final_statuses): (_, &[i32]) = match self.program.protocol {
            Protocol::Testlib => {
                job.attach(input);
                job.command.push(TESTLIB_LOG.into());
                job.attach(answer);
                job.collect = &[TESTLIB_LOG];
                (Wiring::Streams, &TESTLIB_REJECTS)
            }
            Protocol::Kattis => {
                job.attach(input);
                add_feedback_folder(&mut job, answer);
                (Wiring::Streams, &[KATTIS_REJECTS])
            }
            Protocol::Cms => {
                job.stdin = input;
                (Wiring::Arguments, &[])
            }
        };
        job.command.extend(self.program.args.iter().map(Into::into));
        Partner {
            job,
            wiring,
            final_statuses,
        }
    }

    /// Anything but a clear verdict is a judge error.
    pub fn verdict(&self, outcome: &Outcome, limits: &Limits) -> Check {
        let stderr = self
            .executable
            .in_users_terms(&String::from_utf8_lossy(&outcome.stderr));
        let signs = &self.executable.definition().uncaught;
        let read = match (outcome.end, self.program.protocol) {
            (End::Exited(1 | 2), _) if signs.iter().any(|sign| stderr.contains(sign)) => {
                Err("crashed".to_owned())
            }
            (End::Exited(status), Protocol::Testlib) => {
                read_testlib(status, stderr.trim(), self.program.points)
            }
            (End::Exited(KATTIS_ACCEPTS), Protocol::Kattis)
                if outcome.files.contains_key(NEXT_PASS) =>
            {
                match self.may_ask_for_pass {
                    true => Ok(Check {
                        next_pass: outcome.files.get(NEXT_PASS).cloned(),
                        ..Check::new(Verdict::Accepted, "")
                    }),
                    false => {
                        Err("asked for another pass; if that is meant, set `passes`".to_owned())
                    }
                }
            }
            (End::Exited(status), Protocol::Kattis) => read_kattis(status, outcome, &stderr),
            (End::Exited(0), Protocol::Cms) => read_cms(&outcome.stdout, &stderr),
            (end, _) => Err(end.describe(limits)),
        };
        read.unwrap_or_else(|how| Check {
            diff: last_lines(&stderr, 8),
            ..Check::new(Verdict::JudgeError, format!("{} {how}", self.title()))
        })
    }
}

fn add_feedback_folder<'a>(job: &mut Job<'a>, answer: Data<'a>) {
    job.attach(answer);
    job.command.push("./".into());
    job.collect = &FEEDBACK;
}

/// What follows `prefix` on the last line that starts with it: a program may log before its verdict.
fn after_line_start<'a>(said: &'a str, prefix: &str) -> Option<&'a str> {
    let mut found = said.rmatch_indices(prefix);
    let (at, _) = found.find(|&(at, _)| at == 0 || said[..at].ends_with('\n'))?;
    Some(&said[at + prefix.len()..])
}

fn read_points(said: &str, scale: Option<PointsScale>) -> Result<Check, String> {
    // A log line may also have been left without its line feed.
    let marked = after_line_start(said, "points").or(said
        .rsplit_once("points ")
        .map(|it| it.1)
        .filter(|it| it.starts_with(|it: char| it.is_ascii_digit())));
    let said = marked.unwrap_or(said).trim_start();
    // As quitpi writes it.
    let said = said.strip_prefix("points_info=").unwrap_or(said);
    let (value, rest) = said.split_once(char::is_whitespace).unwrap_or((said, ""));
    match (number(value)?, scale) {
        (value, Some(PointsScale::Share)) | (value @ ..=1.0, None) => fraction(value, rest),
        (value, Some(PointsScale::Percent)) => fraction(value / 100.0, rest),
        (0.0, Some(PointsScale::Points)) => fraction(0.0, rest),
        (value, Some(PointsScale::Points) | None) => Ok(points(value, rest)),
    }
}

fn read_testlib(status: i32, said: &str, scale: Option<PointsScale>) -> Result<Check, String> {
    let after = |prefixes: &[&str]| {
        one_line(
            prefixes
                .iter()
                .find_map(|it| said.strip_prefix(it))
                .unwrap_or(said),
        )
    };
    // Its status is the percentage itself, which may look like any other.
    if let Some((percent, rest)) =
        after_line_start(said, "partially correct (").and_then(|it| it.split_once(')'))
    {
        return fraction(number(percent)? / 100.0, rest);
    }
    match status {
        0 => Ok(Check::new(Verdict::Accepted, after(&["ok "]))),
        _ if TESTLIB_REJECTS.contains(&status) => {
            Ok(Check::new(Verdict::WrongAnswer, after(&["wrong answer "])))
        }
        TESTLIB_FAILS => Err("found a fault of the jury's".to_owned()),
        TESTLIB_POINTS => read_points(said, scale),
        KATTIS_ACCEPTS | KATTIS_REJECTS => Err(format!(
            "exited with status {status}; if that is its verdict, set protocol = \"kattis\""
        )),
        _ => Err(format!(
            "exited with status {status}, which is no verdict in the testlib protocol"
        )),
    }
}

fn read_kattis(status: i32, outcome: &Outcome, stderr: &str) -> Result<Check, String> {
    let file = |name: &str| {
        outcome
            .files
            .get(name)
            .map(|bytes| String::from_utf8_lossy(bytes))
    };
    let written = [JUDGE_MESSAGE, TEAM_MESSAGE]
        .into_iter()
        .filter_map(file)
        .find(|it| !it.is_empty());
    let said = written.as_deref().unwrap_or(stderr);
    match (status, file(MULTIPLIER), file(SCORE)) {
        (KATTIS_REJECTS, ..) => Ok(Check::new(Verdict::WrongAnswer, one_line(said))),
        (KATTIS_ACCEPTS, None, None) => Ok(Check::new(Verdict::Accepted, one_line(said))),
        (KATTIS_ACCEPTS, Some(value), None) => fraction(number(&value)?, said),
        (KATTIS_ACCEPTS, None, Some(value)) => Ok(points(number(&value)?, said)),
        (KATTIS_ACCEPTS, ..) => Err(format!("wrote both {SCORE} and {MULTIPLIER}")),
        _ => Err(format!(
            "exited with status {status}, but the kattis protocol knows only 42 and 43"
        )),
    }
}

fn read_cms(stdout: &[u8], stderr: &str) -> Result<Check, String> {
    let outcome = number(String::from_utf8_lossy(stdout).lines().next().unwrap_or(""))?;
    let said = match stderr.lines().next().unwrap_or("").trim() {
        "translate:success" => "the output is correct",
        "translate:partial" => "the output is partly correct",
        "translate:wrong" => "the output is not correct",
        own => own,
    };
    fraction(outcome, said)
}

fn number(text: &str) -> Result<f64, String> {
    let value = text
        .trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.ok_or_else(|| format!("gave \"{}\" where a score belongs", one_line(text)))
}

fn fraction(score: f64, said: &str) -> Result<Check, String> {
    if score > 1.0 {
        return Err(format!("gave {score} times a test's full score"));
    }
    let verdict = if score > 0.0 {
        Verdict::Accepted
    } else {
        Verdict::WrongAnswer
    };
    Ok(Check {
        score,
        ..Check::new(verdict, one_line(said))
    })
}

fn points(points: f64, said: &str) -> Check {
    Check {
        points: Some(points),
        ..Check::new(Verdict::Accepted, one_line(said))
    }
}

fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(MESSAGE_LENGTH).collect();
    excerpt(words.join(" ").as_bytes(), MESSAGE_LENGTH)
}
