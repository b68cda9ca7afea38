//! The document that `cairn judge --json` prints.

use std::time::Duration;

use cairn_judge::{Judgement, Report, Timing, Verdict};
use cairn_testset::disagreement::Disagreement;
use serde_json::{Value, json};

use super::Results;

pub fn document(results: &Results) -> Value {
    let timing = |it: Timing| json!({"path": results.reports[it.report].solution.name, "cpu_ms": millis(it.cpu), "stopped": it.stopped});
    let advice = results.advice.map(|advice| {
        json!({
            "slowest_accepted": timing(advice.slowest_accepted),
            "fastest_too_slow": advice.fastest_too_slow.map(timing),
            "fits": advice.fits,
            "suggested_ms": advice.suggested.map(millis),
        })
    });
    json!({
        "limits": {
            "time_ms": millis(results.limits.time),
            "memory_kib": results.limits.memory.kib(),
            "output_kib": results.limits.output.kib(),
        },
        "submissions": Value::from_iter(results.reports.iter().map(|it| submission(it, results))),
        "time_limit_advice": advice,
        "disagreement": results.disagreement.as_ref().map(disagreement),
    })
}

fn disagreement(found: &Disagreement) -> Value {
    let sides = found.sides.iter();
    let sides = sides.map(|side| json!({ "solutions": side.names, "result": side.result }));
    json!({
        "against_reference": found.is_against_reference(),
        "input": String::from_utf8_lossy(&found.input),
        "sides": Value::from_iter(sides),
    })
}

fn submission(report: &Report, results: &Results) -> Value {
    let declared = results.problem.iter().flat_map(|problem| &problem.subtasks);
    let earned = report.subtasks.iter().zip(&report.subtask_verdicts);
    let subtasks = declared.zip(earned).map(|(subtask, (score, _))| {
        json!({"name": subtask.name, "score": score, "points": subtask.points})
    });
    let verdicts = report.subtask_verdicts.iter();
    let verdicts = verdicts.map(|(name, verdict)| (name.clone(), json!(verdict)));
    let tests = report
        .results()
        .map(|(index, judgement)| test(&results.tests[index].name, judgement));
    let mut submission = json!({
        "path": report.solution.name,
        "verdict": report.verdict,
        "score": report.score,
        "max_score": report.greatest_score,
        "expected": report.solution.expected.map(|it| it.folder()),
        "as_expected": results.surprise(report).is_none(),
        "compile_error": report.compile_error,
        "subtasks": Value::from_iter(subtasks),
        "subtask_verdicts": Value::from_iter(verdicts),
    });
    // Set afterwards, because the macro would copy it.
    submission["tests"] = Value::from_iter(tests);
    submission
}

fn test(name: &str, judgement: &Judgement) -> Value {
    let mut test = json!({
        "name": name,
        "verdict": judgement.verdict,
        "score": judgement.score,
        "cpu_ms": millis(judgement.cpu),
        "memory_kib": judgement.memory.kib(),
        "cached": judgement.cached,
        "rerun": judgement.rerun,
    });
    let remarks = if judgement.verdict == Verdict::JudgeError {
        "jury_stderr"
    } else {
        "diff"
    };
    let texts = [
        ("message", &judgement.message),
        (remarks, &judgement.diff),
        ("stderr", &judgement.stderr),
        ("transcript", &judgement.transcript),
    ];
    for (key, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
        test[key] = text.as_str().into();
    }
    test
}

pub fn millis(time: Duration) -> u64 {
    (time.as_secs_f64() * 1000.0).round() as u64
}
