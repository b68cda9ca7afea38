//! Makes the samples' inputs and answers, and no other test.

use cairn_judge::{Data, Judge, Runner};
use cairn_problem::{Case, Diagnostic, Problem, excerpt};
use cairn_statement::Sample;
use cairn_testset::build::Validators;

use crate::app::App;

pub fn build(problem: &Problem, app: &App) -> Result<Vec<Sample>, Diagnostic> {
    let runner = Runner::new(problem, app.pool()?)?;
    let validators = Validators::prepare(&runner, problem)?;
    let sample = |case: &Case| {
        let (input, _) = case.read_input(problem)?;
        validators.check_outside(&case.origin(), &input)??;
        let answer = answer(problem, case, &input, &runner)?;
        Ok(Sample { input, answer })
    };
    problem.samples.iter().map(sample).collect()
}

/// The written answer, which the reference must agree with, or else the reference's.
fn answer(
    problem: &Problem,
    case: &Case,
    input: &[u8],
    runner: &Runner,
) -> Result<Vec<u8>, Diagnostic> {
    let written = match (case.read_answer(problem)?, &problem.reference) {
        (Some(written), None) => return Ok(written),
        (written, _) => written,
    };
    let computed = runner.answer(&runner.reference()?, &case.name, Data::Bytes(input))?;
    let Some(written) = written else {
        return Ok(computed);
    };
    let judge = Judge::new(runner)?;
    // A checker trusts its answer file, so each side has to pass as the other's output. But
    // without a layout, an answer may be a hint for the checker and no output.
    let sides = [(&computed, &written), (&written, &computed)];
    for (output, answer) in sides
        .into_iter()
        .take(1 + usize::from(problem.spec.is_some()))
    {
        let check = judge.check(Data::Bytes(input), output, Data::Bytes(answer))?;
        if !check.verdict.is_accepted() {
            let message = format!(
                "the reference disagrees with the answer of {}",
                case.origin()
            );
            return Err(Diagnostic::subject(message)
                .named("wrong-sample-answer")
                .note(format!("the sample says: {}", excerpt(&written, 8)))
                .note(format!("the reference says: {}", excerpt(&computed, 8)))
                .help(
                    "mend the answer or the reference; without an answer, the reference's is used",
                ));
        }
    }
    Ok(written)
}
