//! Plays the solution's part of each sample's transcript, and listens to what the jury really says.

use cairn_judge::{Data, Judge, Judgement, Verdict};
use cairn_problem::{Case, Diagnostic, Problem, Test, excerpt};

use super::Finding;
use super::rules::WRONG_TRANSCRIPT;

const BETWEEN_PASSES: &str = "---";
/// Of a longer dialogue the judge keeps only the ends, so only its verdict is compared.
const MAX_COMPARED_BYTES: usize = 4 << 10;
const MAX_COMPARED_LINES: usize = 40;

/// One entry for each sample that has a transcript.
pub fn replay_all(
    problem: &Problem,
    judge: &Judge,
    tests: &[Test],
) -> Result<Vec<Option<Finding>>, Diagnostic> {
    let mut results = Vec::new();
    for sample in &problem.samples {
        let test = tests.iter().find(|test| test.name == sample.name);
        let (Some(written), Some(test)) = (&sample.transcript, test) else {
            continue;
        };
        let lines: Vec<_> = written.lines().map(str::trim_start).collect();
        let passes = lines.split(|line| line.trim_end() == BETWEEN_PASSES);
        let scripts = passes.map(|pass| judge.runner().script(&script(pass)));
        let scripts = scripts.collect::<Result<Vec<_>, _>>()?;
        let judged =
            judge.test_passes(&scripts, Data::File(&test.input), Data::File(&test.answer))?;
        results.push(finding(sample, written, &judged));
    }
    Ok(results)
}

fn script(lines: &[&str]) -> String {
    let step = |line: &&str| match line.split_at_checked(1) {
        Some(("<", _)) => "read -r line\n".to_owned(),
        Some((">", said)) => format!("printf '%s\\n' '{}'\n", said.trim().replace('\'', r"'\''")),
        _ => String::new(),
    };
    lines.iter().map(step).collect::<String>() + "exit 0\n"
}

/// What the jury says, line by line, with any spacing made one blank.
fn jury_lines(transcript: &str) -> Vec<String> {
    let said = transcript
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix('<'));
    let said = said.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    said.filter(|line| !line.is_empty()).collect()
}

fn finding(sample: &Case, written: &str, judged: &Judgement) -> Option<Finding> {
    let (shown, real) = (jury_lines(written), jury_lines(&judged.transcript));
    let is_whole = written.len() <= MAX_COMPARED_BYTES && !judged.transcript.contains('…');
    let differs = |at: &usize| is_whole && shown.get(*at) != real.get(*at);
    let quoted = |line: &String| format!("\"{}\"", excerpt(line.as_bytes(), 1));
    let how = match (0..shown.len().max(real.len())).find(differs) {
        Some(at) => match (shown.get(at), real.get(at)) {
            (Some(shown), Some(real)) => format!(
                "the jury says {} where it shows {}",
                quoted(real),
                quoted(shown)
            ),
            (Some(shown), None) => format!("the jury never says {}", quoted(shown)),
            (None, real) => format!("it ends before the jury says {}", quoted(real?)),
        },
        None if judged.verdict == Verdict::Accepted => return None,
        None => format!("a solution that talks so gets {}", judged.verdict),
    };
    let mut error = Diagnostic::subject(format!(
        "the transcript of {} is wrong: {how}",
        sample.origin()
    ));
    if !judged.verdict.is_accepted() && !judged.message.is_empty() {
        error = error.note(format!("the result: {}", judged.message));
    }
    let replayed = excerpt(judged.transcript.as_bytes(), MAX_COMPARED_LINES);
    let error = error.note(format!("played again, the dialogue is:\n{replayed}"));
    let error = error.help("`cairn run` with the reference shows a true dialogue");
    Some(WRONG_TRANSCRIPT.found(sample.input.mark(error, "")))
}
