//! Tries a checker program on the jury's answers, and on outputs that it must not accept.

use cairn_problem::{Diagnostic, Fault, Program, Test, excerpt};

use super::probes::{self, Flaw, Probe};
use super::rules::{self, Rule};
use super::{Examined, Finding, Step, ignored, read, spread};
use cairn_judge::{Check, Data, Judge, Progress, Verdict};

const PROBED_TESTS: usize = 6;
const LINES_SHOWN: usize = 3;

pub fn examine(
    checker: &Program,
    judge: &Judge,
    tests: &[Test],
    progress: &dyn Progress,
) -> Result<Step, Diagnostic> {
    let probed = spread(tests, PROBED_TESTS);
    progress.begin("trying the checker", (tests.len() + probed.len()) as u64);
    let pool = judge.runner().pool();
    let tester = Tester { checker, judge };
    let on_answers = pool.try_map(tests, |test| {
        tester.own_answer(test).inspect(|_| progress.advance(1))
    })?;
    let (own_checks, on_answers): (Vec<_>, Vec<_>) = on_answers.into_iter().unzip();
    let on_bad = pool.try_map(&probed, |test| {
        tester.bad_outputs(test).inspect(|_| progress.advance(1))
    })?;

    let mut bad_outputs = on_bad.iter().map(Vec::len).sum();
    let mut findings: Vec<Finding> = Vec::new();
    // One fault shows on many tests; its first example is enough.
    for finding in on_answers
        .into_iter()
        .chain(on_bad.into_iter().flatten())
        .flatten()
    {
        if findings
            .iter()
            .all(|known| known.diagnostic.name != finding.diagnostic.name)
        {
            findings.push(finding);
        }
    }
    // One that breaks may have looped up to its limit, and would again.
    if findings
        .iter()
        .all(|it| it.diagnostic.fault != Fault::Judge)
    {
        let (finding, tried) = ignored::examine(checker, judge, tests, &own_checks)?;
        findings.extend(finding);
        bad_outputs += tried;
    }
    let examined = Examined::Checker {
        answers: tests.len(),
        bad_outputs,
    };
    Ok(Step { examined, findings })
}

struct Tester<'a> {
    checker: &'a Program,
    judge: &'a Judge<'a>,
}

impl Tester<'_> {
    fn own_answer(&self, test: &Test) -> Result<(Check, Option<Finding>), Diagnostic> {
        const WHAT: &str = "the jury's own answer";
        let answer = read(&test.answer)?;
        let check = self.check(test, &answer)?;
        let finding = match check.verdict {
            Verdict::Accepted => None,
            Verdict::JudgeError => Some(self.crash(test, WHAT, &answer, &check)),
            _ => {
                let error = self.evidence(format!("rejects {WHAT}"), test, &answer, &check);
                let help = "mend the checker or the reference, or see that `protocol` is the one that the checker speaks";
                Some(rules::CHECKER_REJECTS_ANSWER.found(error.help(help)))
            }
        };
        Ok((check, finding))
    }

    /// One entry for each output tried.
    fn bad_outputs(&self, test: &Test) -> Result<Vec<Option<Finding>>, Diagnostic> {
        let answer = read(&test.answer)?;
        let own = self.check(test, &answer)?;
        let mut results = Vec::new();
        for probe in probes::spoilt(&answer)
            .into_iter()
            .chain(probes::with_awkward_numbers(&answer))
        {
            let check = self.check(test, &probe.text)?;
            if check.verdict == Verdict::JudgeError {
                // It may have looped up to its limit, and would again.
                results.push(Some(self.crash(test, &probe.what, &probe.text, &check)));
                break;
            }
            // Part of the score for part of the answer is a checker's right.
            results.push(match check.is_as_good_as(&own) {
                true => self.acceptance(test, &probe, &check),
                false => None,
            });
        }
        Ok(results)
    }

    fn check(&self, test: &Test, output: &[u8]) -> Result<Check, Diagnostic> {
        self.judge
            .check(Data::File(&test.input), output, Data::File(&test.answer))
    }

    fn acceptance(&self, test: &Test, probe: &Probe, check: &Check) -> Option<Finding> {
        let (rule, help) = rule_against(probe.flaw)?;
        let error = self.evidence(format!("accepts {}", probe.what), test, &probe.text, check);
        Some(rule.found(error.help(help)))
    }

    fn crash(&self, test: &Test, what: &str, output: &[u8], check: &Check) -> Finding {
        let error = self
            .evidence(format!("breaks on {what}"), test, output, check)
            .blame(Fault::Judge);
        rules::CHECKER_CRASHES.found(
            error.help(
                "a checker must give a verdict on any output: check each value before using it",
            ),
        )
    }

    fn evidence(&self, does: String, test: &Test, output: &[u8], check: &Check) -> Diagnostic {
        let mut error = Diagnostic::subject(format!(
            "the checker {} {does}, on {}",
            self.checker.name, test.name
        ));
        if !output.is_empty() {
            error = error.note(format!("the output:\n{}", excerpt(output, LINES_SHOWN)));
        }
        if !check.message.is_empty() {
            error = error.note(format!("the result: {}", check.message));
        }
        error
    }
}

fn rule_against(flaw: Flaw) -> Option<(Rule, &'static str)> {
    const READ_ALL: &str = "give a wrong answer when the output ends before all of it is read";
    match flaw {
        Flaw::Empty => Some((rules::CHECKER_ACCEPTS_EMPTY, READ_ALL)),
        Flaw::Truncated => Some((rules::CHECKER_ACCEPTS_TRUNCATED, READ_ALL)),
        Flaw::Junk => Some((
            rules::CHECKER_ACCEPTS_JUNK,
            "give a wrong answer when a token is not of the form expected",
        )),
        Flaw::Extra => Some((
            rules::CHECKER_ACCEPTS_EXTRA,
            "after the last token, see that only whitespace is left",
        )),
        Flaw::Form | Flaw::Extreme => None,
    }
}
