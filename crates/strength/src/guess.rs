//! Makes a problem that has no description fit to be searched.

use cairn_infer::{ANY_LINES, Description};
use cairn_judge::{Progress, Runner};
use cairn_problem::{Diagnostic, Problem, Program, SuiteSource};
use cairn_testset::inference::{GivenInput, infer};

use crate::supply::{Supply, Trust, generate};

/// So many outputs of the generators show their layout.
const SAMPLE_OUTPUTS: u64 = 40;

pub struct Guess {
    /// With a description.
    pub problem: Problem,
    pub supply: Supply,
    /// Or why no layout was found.
    pub description: Result<Description, Diagnostic>,
}

/// Those of the suites that give another input for each seed.
pub fn own_generators(problem: &Problem) -> Vec<Program> {
    let programs = problem.suites.iter().flat_map(|suite| match &suite.source {
        SuiteSource::Generator { programs, .. } => &programs[..],
        _ => &[],
    });
    programs.filter(|it| it.mentions("seed")).cloned().collect()
}

impl Guess {
    /// From the supply's inputs, or if it has none from what its generators print.
    pub fn new(
        problem: &Problem,
        runner: &Runner,
        mut supply: Supply,
        progress: &dyn Progress,
    ) -> Result<Self, Diagnostic> {
        if supply.given.is_empty() {
            supply.given = sample_outputs(&supply.generators, runner)?;
        }
        let inferred = infer(problem, runner, &supply.given, progress)?;
        let (trust, problem, description) = match inferred.described {
            Ok(described) => (Trust::Guessed, described, Ok(inferred.description)),
            Err(why) => {
                let trust = if problem.validators.is_empty() {
                    Trust::None
                } else {
                    Trust::Lines
                };
                let (layout, constraints) = (ANY_LINES.0, ANY_LINES.1.map(String::from));
                (
                    trust,
                    problem.described("any lines", layout, &constraints)?,
                    Err(why),
                )
            }
        };
        Ok(Self {
            problem,
            supply: Supply { trust, ..supply },
            description,
        })
    }
}

fn sample_outputs(generators: &[Program], runner: &Runner) -> Result<Vec<GivenInput>, Diagnostic> {
    let mut outputs = Vec::new();
    for program in generators {
        let built = runner.jury(program)?;
        let numbers = Vec::from_iter(0..SAMPLE_OUTPUTS.div_ceil(generators.len() as u64).max(2));
        let printed = runner
            .pool()
            .try_map(&numbers, |&it| generate(runner, program, &built, it, it))?;
        if printed.iter().all(|it| it.1 == printed[0].1) {
            return Err(Diagnostic::usage(format!(
                "{} prints the same input every time",
                program.name
            ))
            .at(&program.place, "")
            .help("give it {seed} as an argument, and seed its random numbers with that"));
        }
        outputs.extend(
            printed
                .into_iter()
                .map(|(command, text)| GivenInput::Printed(command, text)),
        );
    }
    Ok(outputs)
}
