//! Judges every solution against its folder, and the time limit against the solutions.

use std::time::Duration;

use cairn_problem::{Diagnostic, Expected, Fault, Problem, Test};

use super::rules::{
    BARELY_TOO_SLOW, JUDGE_ERROR, MISSING_COMPILER, NO_ACCEPTED_SOLUTION, THIN_MARGIN,
    UNEXPECTED_VERDICT, UNKNOWN_LANGUAGE,
};
use super::{Examined, Finding, Step};
use cairn_judge::{
    Advice, HEADROOM, Judge, JudgeOptions, OVERTIME, Progress, Report, Solution, Timing, Verdict,
    advise,
};

pub fn examine(
    problem: &Problem,
    judge: &Judge,
    tests: &[Test],
    progress: &dyn Progress,
) -> Result<Vec<Step>, Diagnostic> {
    let (solutions, obstacles) = judge.runner().sift(solutions(problem)?);
    let reports = judge.solutions(&solutions, tests, &JudgeOptions::default(), progress)?;
    let mismatches = reports.iter().filter_map(|report| mismatch(report, tests));
    let mut findings: Vec<_> = obstacles
        .into_iter()
        .map(not_judged)
        .chain(mismatches)
        .collect();
    if solutions
        .iter()
        .all(|it| it.expected != Some(Expected::Accepted))
    {
        let warning = Diagnostic::subject("no solution shows that the problem can be solved");
        findings.push(NO_ACCEPTED_SOLUTION.found(warning.help("put one in submissions/accepted/")));
    }
    let mut steps = vec![Step {
        examined: Examined::Solutions {
            total: reports.len(),
        },
        findings,
    }];
    let limit = problem.limits.time;
    if let Some(advice) = advise(&reports, limit) {
        let examined = Examined::Time {
            slowest: advice.slowest_accepted.cpu,
            limit,
        };
        steps.push(Step {
            examined,
            findings: margins(&advice, &reports, limit),
        });
    }
    Ok(steps)
}

/// The reference stands in where `accepted/` is empty. Elsewhere it may be a slow but sure solution
/// that is not meant to keep the limits.
fn solutions(problem: &Problem) -> Result<Vec<Solution>, Diagnostic> {
    let mut solutions: Vec<_> = problem.submissions()?.iter().map(Solution::from).collect();
    if let Some(reference) = &problem.reference
        && solutions
            .iter()
            .all(|it| it.expected != Some(Expected::Accepted) && it.path != reference.path)
    {
        let (path, name) = (reference.path.clone(), reference.name.clone());
        solutions.insert(
            0,
            Solution {
                path,
                name,
                expected: Some(Expected::Accepted),
                score: None,
            },
        );
    }
    Ok(solutions)
}

fn not_judged(obstacle: Diagnostic) -> Finding {
    match obstacle.fault {
        Fault::Judge => MISSING_COMPILER.found(obstacle),
        Fault::Usage | Fault::Subject => UNKNOWN_LANGUAGE.found(obstacle),
    }
}

fn mismatch(report: &Report, tests: &[Test]) -> Option<Finding> {
    let name = &report.solution.name;
    let mut error = Diagnostic::subject(format!("{name} {}", report.surprise(tests)?));
    let evidence = report.evidence().map(|(_, judgement)| &judgement.message);
    if let Some(why) = report
        .compile_error
        .as_ref()
        .or(evidence)
        .filter(|it| !it.is_empty())
    {
        error = error.note(why);
    }
    if report.verdict == Verdict::JudgeError {
        return Some(JUDGE_ERROR.found(error.blame(Fault::Judge)));
    }
    let help = if report.is_full_marks() {
        format!("`cairn stress {name} --save` looks for a test that it fails")
    } else {
        format!("`cairn judge {name}` shows more")
    };
    Some(UNEXPECTED_VERDICT.found(error.help(help)))
}

fn margins(advice: &Advice, reports: &[Report], limit: Duration) -> Vec<Finding> {
    let warning = |timing: Timing, which_is: String, remedy: &str| {
        let (name, cpu) = (
            &reports[timing.report].solution.name,
            timing.cpu.as_millis(),
        );
        let message = format!(
            "{name} takes {cpu} ms, {which_is} the limit of {} ms",
            limit.as_millis()
        );
        Diagnostic::subject(message).help(match advice.suggested {
            Some(time) => format!(
                "time = \"{}ms\" under [limits] would suit every solution",
                time.as_millis()
            ),
            None => remedy.to_owned(),
        })
    };
    let mut findings = Vec::new();
    // Beyond the limit there is no margin to speak of, and the verdict has said so.
    let slowest = advice.slowest_accepted;
    if slowest.cpu <= limit && slowest.cpu * HEADROOM > limit {
        let remedy =
            "no limit suits both it and the slow solutions: make it faster, or the tests larger";
        findings.push(THIN_MARGIN.found(warning(
            slowest,
            format!("more than 1/{HEADROOM} of"),
            remedy,
        )));
    }
    if let Some(fastest) = advice
        .fastest_too_slow
        .filter(|it| !it.stopped && it.cpu > limit)
    {
        let remedy = "it may pass on a faster machine: add tests on which it is slower";
        findings.push(BARELY_TOO_SLOW.found(warning(
            fastest,
            format!("less than {OVERTIME} times"),
            remedy,
        )));
    }
    findings
}
