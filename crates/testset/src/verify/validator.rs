//! Tries the outside validators on corrupted inputs.

use cairn_generate::{Corruption, Generator, Seed, Version};
use cairn_problem::{Diagnostic, Problem, Test, excerpt};

use super::rules::{LENIENT_VALIDATOR, VALIDATOR_ACCEPTS_ALL};
use super::{Examined, Finding, Step, probes, read, spread};
use crate::build::Validators;
use cairn_judge::Runner;

const PROBED_TESTS: usize = 3;
/// Each corruption is a copy of its input, so the large tests are left out if there are small ones.
const LARGE_INPUT: u64 = 64 << 10;
const MAX_KINDS_SHOWN: usize = 8;
const LINES_SHOWN: usize = 4;

pub fn examine(problem: &Problem, runner: &Runner, tests: &[Test]) -> Result<Step, Diagnostic> {
    let least = tests.iter().map(|test| test.input_size).min().unwrap_or(0);
    let mut small = tests.to_vec();
    small.retain(|test| test.input_size <= least.max(LARGE_INPUT));
    let breaches = problem.spec.as_ref().map_or(Vec::new(), |spec| {
        Generator::new(spec, Version::NEWEST).breaches(Seed::for_test(problem.seed, "breaches", 0))
    });
    let constraints = breaches.len();
    let mut inputs = Vec::from_iter(breaches.into_iter().filter_map(|breach| {
        Some(Corruption {
            what: format!("`{}`", breach.constraint),
            text: breach.text?,
        })
    }));
    let broken_constraints = inputs.len();
    for test in spread(&small, PROBED_TESTS) {
        inputs.extend(corruptions(problem, test)?);
    }

    let validators = Validators::prepare(runner, problem)?;
    // A validator that crashes on such an input has not let it through.
    let accepts = |input: &Corruption| {
        matches!(
            validators.check_outside("a corrupted input", &input.text),
            Ok(Ok(()))
        )
    };
    let verdicts = runner.pool().map(&inputs, accepts);
    let unchecked = verdicts[..broken_constraints]
        .iter()
        .filter(|it| **it)
        .count();
    let accepted: Vec<_> = inputs
        .iter()
        .zip(verdicts)
        .filter_map(|(input, accepted)| accepted.then_some(input))
        .collect();
    let findings = finding(problem, &accepted, unchecked, inputs.len())
        .into_iter()
        .collect();
    Ok(Step {
        examined: Examined::Validator {
            corrupted_inputs: inputs.len(),
            broken_constraints,
            constraints,
        },
        findings,
    })
}

/// With a layout these are known to be invalid, and break constraints too. Without one they are a guess.
fn corruptions(problem: &Problem, test: &Test) -> Result<Vec<Corruption>, Diagnostic> {
    let text = read(&test.input)?;
    let probes = probes::spoilt(&text)
        .into_iter()
        .chain(probes::badly_written(&text));
    let mut inputs: Vec<_> = probes
        .map(|it| Corruption {
            what: it.what,
            text: it.text,
        })
        .collect();
    if let Some(spec) = &problem.spec
        && let Ok(input) = spec.read(&text)
    {
        inputs.retain(|it| spec.read(&it.text).is_err());
        let seed = Seed::for_test(problem.seed, &test.name, 0);
        inputs.extend(Generator::new(spec, Version::NEWEST).corruptions(&input, seed));
    }
    Ok(inputs)
}

/// The first `unchecked` of the accepted inputs each break the constraint that they name.
fn finding(
    problem: &Problem,
    accepted: &[&Corruption],
    unchecked: usize,
    tried: usize,
) -> Option<Finding> {
    let example = accepted
        .iter()
        .find(|input| !input.text.is_empty())
        .or(accepted.first())?;
    let names: Vec<_> = problem
        .validators
        .iter()
        .map(|it| it.name.as_str())
        .collect();
    let subject = match names[..] {
        [name] => format!("the validator {name} accepts"),
        _ => format!("the validators {} all accept", names.join(", ")),
    };
    if accepted.len() == tried {
        let error = Diagnostic::subject(format!(
            "{subject} all {tried} corrupted inputs, even binary junk"
        ));
        return Some(
            VALIDATOR_ACCEPTS_ALL
                .found(error.help("make it fail when a read fails or a value is out of bounds")),
        );
    }
    let (breaches, others) = accepted.split_at(unchecked);
    let mut kinds: Vec<&str> = Vec::new();
    for input in others {
        if kinds.len() < MAX_KINDS_SHOWN && !kinds.contains(&input.what.as_str()) {
            kinds.push(&input.what);
        }
    }
    let help = match problem.spec {
        Some(_) => {
            "the layout still refuses these; if the validator is meant only to add to it, add \"lenient-validator\" to `allow` under [verify]"
        }
        None => "make it strict, or describe the input with `layout` and `constraints`",
    };
    let mut warning = Diagnostic::subject(format!(
        "{subject} {} of {tried} corrupted inputs",
        accepted.len()
    ));
    let constraints = breaches.iter().map(|it| it.what.as_str()).collect();
    for (title, lines) in [
        ("inputs pass that break", constraints),
        ("among them", kinds),
    ] {
        if !lines.is_empty() {
            warning = warning.note(format!("{title}:\n{}", lines.join("\n")));
        }
    }
    let warning = warning.note(format!(
        "for example:\n{}",
        excerpt(&example.text, LINES_SHOWN)
    ));
    Some(LENIENT_VALIDATOR.found(warning.help(help)))
}
