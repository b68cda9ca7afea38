//! Lets an interactor, or the checker of a multi-pass problem, talk to solutions that say nothing, or nonsense.

use cairn_problem::{Diagnostic, Problem, Program, Test};

use super::rules::{INTERACTOR_ACCEPTS_JUNK, INTERACTOR_CRASHES};
use super::{Examined, Step, spread, transcript};
use cairn_judge::{Data, Judge, Verdict};

const PROBED_TESTS: usize = 3;

/// What each does, and its text as a shell script, because no compiler is sure to be there.
const BAD_SOLUTIONS: [(&str, &str); 3] = [
    ("exits at once", "exit 0\n"),
    ("prints junk", "echo 'junk? junk!'\n"),
    (
        "prints numbers out of any range",
        "echo 2147483647 -2147483647 99999999999999999999\n",
    ),
];

pub fn examine(
    problem: &Problem,
    interactor: &Program,
    judge: &Judge,
    tests: &[Test],
) -> Result<Step, Diagnostic> {
    let runner = judge.runner();
    let role = match problem.task.interactor() {
        Some(_) => "interactor",
        None => "checker",
    };
    let mut dialogues = 0;
    let probed = spread(tests, PROBED_TESTS);
    let (mut crash, mut acceptance) = (None, None);
    for (does, script) in BAD_SOLUTIONS {
        let bad_solution = runner.script(script)?;
        let talk = |test: &&Test| {
            judge.test(
                &bad_solution,
                Data::File(&test.input),
                Data::File(&test.answer),
                runner.limits(),
            )
        };
        let results = runner.pool().try_map(&probed, talk)?;
        dialogues += results.len();
        let message = |verb: &str| {
            format!(
                "the {role} {} {verb} a solution that {does}",
                interactor.name
            )
        };
        let mut with_tests = results.iter().zip(&probed);
        if let Some((result, test)) = with_tests.find(|(it, _)| it.verdict == Verdict::JudgeError) {
            let error = Diagnostic::judge(format!("{}, on {}", message("breaks on"), test.name))
                .note(format!("the result: {}", result.message))
                .help("an interactor must give a verdict whatever it reads, the end of its input included");
            crash = Some(INTERACTOR_CRASHES.found(error));
            // It may have looped up to its limit, and would again.
            break;
        }
        // One test may need no move at all, but hardly all of them.
        if acceptance.is_none()
            && !results.is_empty()
            && results.iter().all(|it| it.is_full_marks())
        {
            let error = Diagnostic::subject(message("accepts"))
                .help("give a wrong answer when a read fails");
            acceptance = Some(INTERACTOR_ACCEPTS_JUNK.found(error));
        }
    }
    let replays = transcript::replay_all(problem, judge, tests)?;
    let transcripts = replays.len();
    let findings = crash.into_iter().chain(acceptance);
    Ok(Step {
        examined: Examined::Interactor {
            dialogues,
            transcripts,
        },
        findings: findings.chain(replays.into_iter().flatten()).collect(),
    })
}
