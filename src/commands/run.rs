//! `cairn run`: one solution on one input, with all that it prints.

mod input;

use std::io::{self, IsTerminal, PipeReader};
use std::path::PathBuf;
use std::thread;

use cairn_judge::{Data, Executable, Judgement, Live, Runner, Solution, Stream, Verdict, Viewer};
use cairn_problem::{Diagnostic, NamedFiles, Problem, Task};
use serde_json::{Value, json};

use self::input::Input;
use super::judge::setup::{self, Setup};
use super::judge::{failure, memory, styled_verdict, time};
use crate::app::App;
use crate::console::Echo;
use crate::outcome::{Outcome, Status};
use crate::render::{self, printable, style};

/// Run one solution once, and show all that it prints
///
/// Its output goes to standard output. Its own standard error, and then the verdict, go to standard
/// error. For an interactive problem, the dialogue is shown as it happens.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn run mine.cpp sample/01       on a test of the problem
  cairn run mine.cpp bug.in --sanitize
  cairn run mine.cpp                 on what you type; Ctrl-D ends it
  cairn run mine.cpp < in.txt > out.txt")]
pub struct Args {
    /// The solution: a source file, or a folder of them
    file: PathBuf,
    /// A test's name, or an input file [default: standard input, and nothing is checked]
    test: Option<String>,
    /// The language of FILE, such as pypy; `cairn doctor` lists them
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    setup::must_exist(&args.file)?;
    let problem = match app.all() {
        true => Some(app.problem()?),
        false => app.problem_if_any()?,
    };
    let problem = problem.as_ref();
    let given = args.test.as_ref().map(|it| Input::find(it, problem, app));
    let given = given.transpose()?;
    let runner = (args.setup.runner(problem, app)?).in_language(args.language.clone());
    let name = render::path(&args.file);
    let solution = Solution::new(args.file.clone(), name.clone());
    args.setup.note_unsanitized(&[solution], &runner, app);
    let program = match runner.solution(&args.file)? {
        Ok(program) => program,
        Err(error) => {
            let json = json!({ "verdict": "CE", "compile_error": error.message });
            let error = cairn_judge::compile_failure(&error, cairn_problem::Fault::Subject);
            return Ok(Outcome::new(Status::Subject, String::new(), json).errors(vec![error]));
        }
    };

    let files = match problem.map(|it| &it.task) {
        Some(Task::Files(names)) => Some(names),
        _ => None,
    };
    let (input, typed) = match given {
        Some(input) => (input, None),
        None => standard_input(files, app)?,
    };
    let echo = Echo::new(app.json());
    let live = Live {
        viewer: &echo,
        typed: typed.as_ref(),
    };
    let (judgement, is_checked) = args.judge(&runner.live(live), problem, &program, &input)?;
    if let Some(name) = files.and_then(|it| it.output.as_ref())
        && !judgement.output.is_empty()
    {
        echo.show(Stream::Errors, format!("{name}:\n").as_bytes());
        echo.show(Stream::Output, &judgement.output);
    }

    let status = match judgement.verdict {
        Verdict::JudgeError => Status::Judge,
        _ => Status::failed_if(!judgement.is_full_marks()),
    };
    let is_judged = is_checked || !judgement.verdict.is_accepted();
    echo.finish(&summary(&name, &input, &judgement, is_judged));
    let json = document(&input, &judgement, is_judged);
    Ok(Outcome::new(status, String::new(), json))
}

impl Args {
    /// Also says whether the output was checked.
    fn judge(
        &self,
        runner: &Runner,
        problem: Option<&Problem>,
        program: &Executable,
        input: &Input,
    ) -> Result<(Judgement, bool), Diagnostic> {
        let Some(answer) = input.answer() else {
            return Ok((runner.run_unchecked(program, input.data())?, false));
        };
        let judge = self.setup.judge(problem, runner)?;
        let judgement = judge.test(program, input.data(), Data::Bytes(answer), runner.limits())?;
        Ok((judgement, true))
    }
}

/// What is typed reaches the program line by line, unless it has to be in a file.
fn standard_input(
    files: Option<&NamedFiles>,
    app: &App,
) -> Result<(Input, Option<PipeReader>), Diagnostic> {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        app.note("type the input; Ctrl-D ends it");
    }
    if !is_typed || files.is_some_and(|it| it.input.is_some()) {
        return Ok((Input::read_all(io::stdin())?, None));
    }
    let (reader, mut writer) =
        io::pipe().map_err(|error| Diagnostic::judge(format!("cannot make a pipe: {error}")))?;
    thread::spawn(move || io::copy(&mut io::stdin(), &mut writer));
    Ok((Input::read_all(io::empty())?, Some(reader)))
}

fn summary(name: &str, input: &Input, judgement: &Judgement, is_judged: bool) -> String {
    let verdict = match is_judged {
        true => styled_verdict(judgement.verdict),
        false => "ended".to_owned(),
    };
    let mut text = format!("{name}: {verdict}");
    if judgement.verdict.is_accepted() && judgement.score < 1.0 {
        text += &format!(" with {}%", render::points(100.0 * judgement.score));
    }
    if let Some(test) = &input.name {
        text += &format!(" on {test}");
    }
    text += &format!("; {}, {}", time(judgement), memory(judgement));
    if !is_judged {
        text += &style::dim("; its output was not checked");
    }
    let diff = match judgement.verdict {
        Verdict::JudgeError => judgement.diff.clone(),
        _ => failure::coloured(&judgement.diff),
    };
    let message = printable(&judgement.message);
    for line in message.lines().chain(diff.lines()) {
        text += &format!("\n  {line}");
    }
    text
}

fn document(input: &Input, judgement: &Judgement, is_judged: bool) -> Value {
    json!({
        "test": input.name,
        "verdict": is_judged.then(|| judgement.verdict.to_string()),
        "score": is_judged.then_some(judgement.score),
        "cpu_ms": judgement.cpu.as_millis() as u64,
        "memory_kib": judgement.memory.kib(),
        "message": judgement.message,
        "diff": judgement.diff,
        "stdout": String::from_utf8_lossy(&judgement.output),
        "stderr": judgement.stderr,
        "transcript": judgement.transcript,
        "compile_error": null,
    })
}
