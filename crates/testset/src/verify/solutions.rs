//! Judges every solution against its folder, and the time limit against the solutions.

use std::time::Duration;

use cairn_problem::{Diagnostic, Expected, Fault, Problem, Test};

use super::rules::{
    BARELY_TOO_SLOW, JUDGE_ERROR, MISSING_COMPILER, NO_ACCEPTED_SOLUTION, NO_GRADER,
    REFERENCE_OUTVOTED, THIN_MARGIN, UNEXPECTED_VERDICT, UNKNOWN_LANGUAGE,
};
use super::{Examined, Finding, Step};
use crate::disagreement::{self, Disagreement};
use cairn_judge::{
    Advice, HEADROOM, Judge, JudgeOptions, OVERTIME, Progress, Report, Solution, Timing, Verdict,
};

pub fn examine(
    problem: &Problem,
    judge: &Judge,
    tests: &[Test],
    progress: &dyn Progress,
) -> Result<Vec<Step>, Diagnostic> {
    let (solutions, obstacles) = judge.runner().sift(solutions(problem)?);
    let options = JudgeOptions::default();
    let reports = judge.solutions(&solutions, tests, &options, progress)?;
    let mut mismatches: Vec<_> = reports
        .iter()
        .filter_map(|report| mismatch(report, tests))
        .collect();
    if let Some(found) = disagreement::among(&reports, tests, problem, judge)? {
        explain(&found, &mut mismatches);
    }
    let mut findings = mismatches;
    findings.splice(0..0, obstacles.into_iter().map(not_judged));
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
            wrong: reports.iter().filter(|it| !it.is_full_marks()).count(),
        },
        findings,
    }];
    let limit = problem.limits.time;
    // The verdict has said so already if an accepted solution is too slow, and no margin is known.
    let advice = judge.advise(&reports, tests, &options, progress)?;
    if let Some(advice) = advice.filter(|it| it.is_measured && it.slowest_accepted.cpu <= limit) {
        let examined = Examined::Time {
            slowest: advice.slowest_accepted.cpu,
            has_slow_solution: advice.fastest_too_slow.is_some(),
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
                expected: Some(Expected::Accepted),
                ..Solution::new(path, name)
            },
        );
    }
    Ok(solutions)
}

/// A reference that is outvoted is said first. Otherwise the sides go with the first of those who differ.
fn explain(found: &Disagreement, mismatches: &mut Vec<Finding>) {
    let told = found.diagnostic();
    if found.is_against_reference() {
        return mismatches.insert(0, REFERENCE_OUTVOTED.found(told));
    }
    let names = found.sides[1..].iter().flat_map(|side| &side.names);
    let is_about = |it: &&mut Finding| {
        names
            .clone()
            .any(|name| it.diagnostic.message.starts_with(name))
    };
    if let Some(Finding { diagnostic, .. }) = mismatches.iter_mut().find(is_about) {
        diagnostic.notes.extend(told.notes);
        diagnostic.help = told.help;
    }
}

fn not_judged(obstacle: Diagnostic) -> Finding {
    match obstacle.fault {
        _ if obstacle.name == Some(NO_GRADER.name) => NO_GRADER.found(obstacle),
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
    let slowest = advice.slowest_accepted;
    if slowest.cpu * HEADROOM > limit {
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
        .filter(|it| !it.stopped && it.cpu > limit && it.cpu < limit.mul_f64(OVERTIME))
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
