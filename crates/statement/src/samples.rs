//! The samples, as a statement shows them.

use cairn_problem::{Diagnostic, Problem};

use super::document::{Block, Speaker};
use super::phrases::Phrases;

/// Of one input or answer: some pages' worth.
const MAX_BYTES: usize = 8 << 10;

pub struct Sample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

pub(super) fn blocks(
    problem: &Problem,
    samples: &[Sample],
    phrases: &Phrases,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    // An interactor's input may hold its secrets, and one pass does not show the next.
    if problem.task.has_plain_output() {
        for (number, sample) in (1..).zip(samples) {
            blocks.push(Block::Sample {
                captions: ["Sample input {0}", "Sample output {0}"]
                    .map(|it| phrases.format(it, [&number])),
                input: shown_text(&sample.input, number, warnings),
                output: shown_text(&sample.answer, number, warnings),
            });
        }
        return blocks;
    }
    for (number, case) in (1..).zip(&problem.samples) {
        let Some(transcript) = &case.transcript else {
            let message = format!("sample {number} has no `transcript`, so it is not shown");
            let help =
                "give it the dialogue: `<` starts a line of the judge, `>` one of the solution";
            warnings.push(Diagnostic::usage(message).help(help));
            continue;
        };
        let lines: Vec<_> = transcript.lines().collect();
        let passes: Vec<_> = lines.split(|line| line.trim() == "---").collect();
        for (pass, lines) in (1..).zip(&passes) {
            let reads = match passes.len() {
                1 => phrases.format("Sample {0}: you read", [&number]),
                _ => phrases.format("Sample {0}, run {1}: you read", [&number, &pass]),
            };
            blocks.push(Block::Dialogue {
                captions: [reads, phrases.text("You write")],
                turns: turns(lines),
            });
        }
    }
    blocks
}

fn shown_text(bytes: &[u8], number: usize, warnings: &mut Vec<Diagnostic>) -> String {
    let mut text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_BYTES)]);
    if bytes.len() > MAX_BYTES {
        text += "…";
        let most = MAX_BYTES >> 10;
        let message = format!("the statement shows only the first {most} KiB of sample {number}");
        warnings.push(Diagnostic::usage(message));
    }
    text.lines().collect::<Vec<_>>().join("\n")
}

/// Joins the lines that one side sends in a row.
fn turns(lines: &[&str]) -> Vec<(Speaker, String)> {
    let mut turns: Vec<(Speaker, String)> = Vec::new();
    for line in lines {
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
