//! Searching a problem whose problem.toml does not describe its input.

use cairn_judge::Runner;
use cairn_problem::{Diagnostic, Problem, Test};
use cairn_strength::{Guess, Supply, Trust, own_generators};
use cairn_testset::inference::{GivenInput, fastest_accepted};

use super::App;

impl App<'_> {
    /// The problem with a guessed description. `None` if nothing could vouch for a new input.
    pub fn guess(&self, problem: &Problem, tests: &[Test]) -> Result<Option<Guess>, Diagnostic> {
        let generators = own_generators(problem);
        let has_validator = !problem.validators.is_empty();
        if tests.is_empty() || (generators.is_empty() && !has_validator) {
            return Ok(None);
        }
        let supply = Supply {
            generators,
            given: tests
                .iter()
                .map(|it| GivenInput::File(it.input.clone()))
                .collect(),
            is_generated_only: !has_validator,
            ..Supply::default()
        };
        let runner = Runner::new(problem, self.pool()?)?;
        let mut guess = Guess::new(problem, &runner, supply, &self.progress_of(problem))?;
        // What is found may become a test, so it must be valid beyond doubt.
        if !has_validator {
            guess.supply.trust = Trust::None;
        }
        Ok(Some(guess))
    }

    /// The same with a reference, if it has an accepted solution that can stand in for one.
    pub fn with_reference(&self, problem: &Problem, tests: &[Test]) -> Result<Problem, Diagnostic> {
        let mut answered = problem.clone();
        if problem.reference.is_none() {
            let runner = Runner::new(problem, self.pool()?)?;
            answered.reference =
                fastest_accepted(problem, &runner, tests, &self.progress_of(problem))?;
        }
        Ok(answered)
    }

    pub fn note_guess(&self, problem: &Problem, supply: &Supply) {
        let inputs = match supply.trust {
            _ if supply.is_generated_only => "come from its generators",
            Trust::Guessed => {
                "follow a guessed one, and must pass its validator; `cairn infer` shows the guess"
            }
            _ => "are variations of its tests that pass its validator",
        };
        self.note(&format!(
            "{}the problem has no layout, so new inputs {inputs}",
            self.prefix(problem)
        ));
    }
}
