//! The setter's own tests of the validator and the checker, in `checks/`.

use std::path::{Path, PathBuf};

use cairn_judge::{Data, Judge, Verdict};
use cairn_problem::{
    Case, Content, Diagnostic, Fault, Problem, caps, excerpt, file_name, nearest, read_up_to,
    shown, walk_files,
};

use super::rules::{
    CHECKER_CRASHES, INVALID_INPUT_ACCEPTED, RIGHT_OUTPUT_REJECTED, UNUSED_CHECK,
    WRONG_OUTPUT_ACCEPTED,
};
use super::{Examined, Finding, Step};
use crate::build::Validators;

const INVALID_INPUT: &str = "invalid-input";
const RIGHT_OUTPUT: &str = "right-output";
const WRONG_OUTPUT: &str = "wrong-output";
const FOLDERS: [&str; 3] = [INVALID_INPUT, RIGHT_OUTPUT, WRONG_OUTPUT];
const LINES_SHOWN: usize = 4;

/// `None` if the problem has no checks.
pub fn examine(problem: &Problem, judge: &Judge) -> Result<Option<Step>, Diagnostic> {
    let root = problem.root.join("checks");
    let (mut checks, mut findings) = (Vec::new(), Vec::new());
    for file in walk_files(&root)? {
        let inside = file.strip_prefix(&root).unwrap_or(&file);
        let folder = file_name(inside.iter().next().unwrap_or_default());
        let known = FOLDERS.into_iter().find(|known| *known == folder);
        let has_input = file.with_extension("in").is_file();
        let why = match (known, file.extension().and_then(|it| it.to_str())) {
            (_, Some("md" | "desc")) => continue,
            (Some(folder), Some("in")) => {
                checks.push((folder, file));
                continue;
            }
            (Some(RIGHT_OUTPUT | WRONG_OUTPUT), Some("out" | "ans")) if has_input => continue,
            (Some(INVALID_INPUT), _) => "an invalid input is called NAME.in".to_owned(),
            (Some(_), _) => "a check is NAME.in with NAME.out".to_owned(),
            (None, _) => match nearest(&folder, FOLDERS) {
                Some(near) if inside.iter().count() > 1 => format!("did you mean checks/{near}/?"),
                // The folder may serve another purpose.
                _ if !has_input => continue,
                _ => format!("move it into one of checks/{}/", FOLDERS.join("/, ")),
            },
        };
        let warning = Diagnostic::subject(format!("{} is not run", shown(&file)));
        findings.push(UNUSED_CHECK.found(warning.help(why)));
    }
    if checks.is_empty() && findings.is_empty() {
        return Ok(None);
    }
    let validators = Validators::prepare(judge.runner(), problem)?;
    let check = |(folder, input): &(&str, PathBuf)| match *folder {
        INVALID_INPUT => invalid_input(input, &validators),
        folder => output(input, folder == RIGHT_OUTPUT, problem, judge, &validators),
    };
    findings.extend(
        judge
            .runner()
            .pool()
            .try_map(&checks, check)?
            .into_iter()
            .flatten(),
    );
    let examined = Examined::Checks {
        total: checks.len(),
    };
    Ok(Some(Step { examined, findings }))
}

/// The file is taken byte for byte, since its fault may be a line end.
fn invalid_input(path: &Path, validators: &Validators) -> Result<Option<Finding>, Diagnostic> {
    let text = read_up_to(path, caps::TEST_MIB)?;
    Ok(validators.check(&shown(path), &text)?.is_ok().then(|| {
        let error = Diagnostic::subject(format!("{} passes as a valid input", shown(path)));
        let error = error.note(format!("the input:\n{}", excerpt(&text, LINES_SHOWN)));
        INVALID_INPUT_ACCEPTED
            .found(error.help("add the constraint that it breaks, or mend the validator"))
    }))
}

fn output(
    path: &Path,
    is_right: bool,
    problem: &Problem,
    judge: &Judge,
    validators: &Validators,
) -> Result<Option<Finding>, Diagnostic> {
    let (name, output_path, answer_path) = (
        shown(path),
        path.with_extension("out"),
        path.with_extension("ans"),
    );
    if !output_path.is_file() {
        let error = Diagnostic::usage(format!("{name} has no output to check"));
        return Err(error.help(format!("add {}", shown(&output_path))));
    }
    if !problem.task.has_plain_output() {
        let message = format!("{name} is not run: this problem's solutions have no one output");
        return Ok(Some(UNUSED_CHECK.found(Diagnostic::subject(message))));
    }
    let case = Case {
        name: name.clone(),
        suite: String::new(),
        input: Content::File(path.to_owned()),
        answer: answer_path.is_file().then_some(Content::File(answer_path)),
        transcript: None,
    };
    let input = match case.read_input(problem) {
        Ok((input, _)) => input,
        Err(invalid) if invalid.name.is_some() => return Ok(Some(Finding::error(invalid))),
        Err(error) => return Err(error),
    };
    if let Err(invalid) = validators.check(&name, &input)? {
        return Ok(Some(Finding::error(invalid)));
    }
    let runner = judge.runner();
    let answer = match case.read_answer(problem)? {
        Some(answer) => answer,
        None => runner.answer(&runner.reference()?, &name, Data::Bytes(&input))?,
    };
    let as_output = Case {
        answer: Some(Content::File(output_path.clone())),
        ..case
    };
    let output = as_output.read_answer(problem)?.unwrap_or_default();
    let check = judge.check(Data::Bytes(&input), &output, Data::Bytes(&answer))?;
    let own = judge.check(Data::Bytes(&input), &answer, Data::Bytes(&answer))?;
    let (rule, does, fault) = match (check.verdict, check.is_as_good_as(&own), is_right) {
        (Verdict::JudgeError, ..) => (CHECKER_CRASHES, "breaks on", Fault::Judge),
        (_, false, true) => (RIGHT_OUTPUT_REJECTED, "does not accept", Fault::Subject),
        (_, true, false) => (WRONG_OUTPUT_ACCEPTED, "accepts", Fault::Subject),
        _ => return Ok(None),
    };
    let mut error = Diagnostic::subject(format!("the checker {does} {}", shown(&output_path)))
        .blame(fault)
        .note(format!("the output:\n{}", excerpt(&output, LINES_SHOWN)))
        .note(format!("the answer:\n{}", excerpt(&answer, LINES_SHOWN)));
    if !check.message.is_empty() {
        error = error.note(format!("the result: {}", check.message));
    }
    Ok(Some(rule.found(error)))
}
