//! The samples, as a statement shows them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cairn_problem::{Diagnostic, Problem, Task, Test};

use super::document::{Block, Speaker};

/// Of one input or answer: some pages' worth.
const MAX_BYTES: usize = 8 << 10;

pub(super) fn blocks(
    problem: &Problem,
    tests: &[Test],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Block>, Diagnostic> {
    match problem.task {
        Task::Batch | Task::Files(_) | Task::OutputOnly => {
            let samples = (1..).zip(tests.iter().filter(|test| test.is_sample()));
            let block = |(number, test): (usize, &Test)| {
                Ok(Block::Sample {
                    number,
                    input: shown_text(&test.input, warnings)?,
                    output: shown_text(&test.answer, warnings)?,
                })
            };
            samples.map(block).collect()
        }
        // The input is the interactor's, and may hold its secrets.
        Task::Interactive(_) | Task::MultiPass { .. } => Ok(dialogues(problem, warnings)),
    }
}

fn dialogues(problem: &Problem, warnings: &mut Vec<Diagnostic>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (number, case) in (1..).zip(&problem.samples) {
        if let Some(transcript) = &case.transcript {
            let turns = turns(transcript);
            blocks.push(Block::Dialogue { number, turns });
        } else {
            let message = format!("sample {number} has no `transcript`, so it is not shown");
            let help =
                "give it the dialogue: `<` starts a line of the judge, `>` one of the solution";
            warnings.push(Diagnostic::usage(message).help(help));
        }
    }
    blocks
}

fn shown_text(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::io("read", path, error))?;
    if bytes.len() > MAX_BYTES {
        bytes.truncate(MAX_BYTES);
        bytes.extend("…".bytes());
        let (file, most) = (cairn_problem::shown(path), MAX_BYTES >> 10);
        let message = format!("the statement shows only the first {most} KiB of {file}");
        warnings.push(Diagnostic::usage(message));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.lines().collect::<Vec<_>>().join("\n"))
}

/// Joins the lines that one side sends in a row.
fn turns(transcript: &str) -> Vec<(Speaker, String)> {
    let mut turns: Vec<(Speaker, String)> = Vec::new();
    for line in transcript.lines() {
        let (speaker, text) = match line.trim_start().split_at_checked(1) {
            Some(("<", text)) => (Speaker::Judge, text),
            Some((">", text)) => (Speaker::Solution, text),
            _ => continue,
        };
        match turns.last_mut() {
            Some((last, said)) if *last == speaker => said.extend(["\n", text]),
            _ => turns.push((speaker, text.to_owned())),
        }
    }
    turns
}
