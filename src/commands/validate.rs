//! `cairn validate`: the strict check of inputs.

use std::fs::{File, Metadata};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use cairn_judge::{Progress, Runner};
use cairn_problem::{Diagnostic, Problem, caps, read_up_to, walk_files};
use cairn_testset::build::{EDITED_DATA, Validators};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, Align, Table, count, style};

/// Check inputs strictly against the layout, the constraints and any outside validator
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn validate                      every test of the problem
  cairn validate hack.in
  python3 gen.py 7 | cairn validate -")]
pub struct Args {
    /// Input files, folders of .in files, or - for standard input [default: every test]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

struct Checked<'p> {
    name: String,
    /// The subtasks whose constraints the input meets, or why it is invalid.
    result: Result<Vec<&'p str>, Diagnostic>,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    if !args.files.is_empty() {
        let problem = app.problem()?;
        let checked = check(&problem, &expand(&args.files)?, app)?;
        return Ok(report(&checked, true));
    }
    app.each_problem(|problem| {
        let _built = match app.build(problem) {
            // Whoever edited data/ and asks for this wants to hear about the files as they are.
            Err(error) if error.name == Some(EDITED_DATA) => {
                app.warn_of(problem, &[error]);
                None
            }
            built => Some(built?),
        };
        Ok(report(
            &check(problem, &expand(&[problem.data_dir()])?, app)?,
            false,
        ))
    })
}

/// Replaces each folder by the inputs in it.
fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut inputs = walk_files(path)?;
        inputs.retain(|file| {
            file.extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
        });
        if inputs.is_empty() {
            return Err(Diagnostic::usage(format!(
                "{} has no .in files",
                render::path(path)
            )));
        }
        files.extend(inputs);
    }
    Ok(files)
}

fn check<'p>(
    problem: &'p Problem,
    files: &[PathBuf],
    app: &App,
) -> Result<Vec<Checked<'p>>, Diagnostic> {
    if problem.spec.is_none() && problem.validators.is_empty() {
        return Err(
            Diagnostic::usage("nothing says what a valid input of this problem is")
                .help("add a `layout` or a `validator` under [input] in problem.toml"),
        );
    }
    let pool = app.pool()?;
    let runner = Runner::new(problem, pool)?;
    let bar = app.progress();
    bar.begin("validating", files.len() as u64);
    let validators = Validators::prepare(&runner, problem)?;
    pool.try_map(files, |file| {
        let (name, path) = match file == Path::new("-") {
            true => ("standard input".to_owned(), Path::new("/dev/stdin")),
            false => (render::path(file), file.as_path()),
        };
        let validity = match is_plainly_valid(problem, path) {
            true => Ok(None),
            false => validators.check(&name, &read_up_to(path, caps::TEST_MIB)?)?,
        };
        let result = validity.map(|input| {
            let by_constraints = problem
                .subtasks
                .iter()
                .filter(|subtask| !subtask.picks_by_name());
            let met = by_constraints.filter(|subtask| subtask.admits_input(input.as_ref()));
            met.map(|subtask| subtask.name.as_str()).collect()
        });
        bar.advance(1);
        Ok(Checked { name, result })
    })
}

/// The quick way, for when nobody needs the text or its values, and the file can be read again.
fn is_plainly_valid(problem: &Problem, path: &Path) -> bool {
    /// Small enough to stay in the processor's cache, along with its values.
    const PIECE: usize = 64 << 10;
    let is_alone = problem.validators.is_empty()
        && problem.subtasks.is_empty()
        && problem.never_answer.is_empty();
    let fits = |file: Metadata| file.is_file() && file.len() <= caps::TEST_MIB << 20;
    let spec = problem.spec.as_ref().filter(|_| is_alone);
    spec.is_some_and(|spec| {
        path.metadata().is_ok_and(fits)
            && File::open(path)
                .is_ok_and(|file| spec.vouches_for(BufReader::with_capacity(PIECE, file)))
    })
}

fn report(checked: &[Checked], list_valid: bool) -> Outcome {
    const MAX_EXPLAINED: usize = 5;
    const MAX_LISTED: usize = 20;
    let errors: Vec<&Diagnostic> = checked
        .iter()
        .filter_map(|input| input.result.as_ref().err())
        .collect();
    let mut table = Table::new(&[Align::Left]);
    for Checked { name, result } in checked {
        match result {
            Ok(_) if !list_valid || checked.len() > MAX_LISTED => {}
            Ok(subtasks) if subtasks.is_empty() => table.row([name, &style::good("valid")]),
            Ok(subtasks) => table.row([
                name,
                &style::good("valid"),
                &format!("subtasks: {}", subtasks.join(", ")),
            ]),
            Err(_) => table.row([name, &style::bad("invalid")]),
        }
    }
    let inputs = count(checked.len(), "input");
    let summary = match errors.len() {
        0 => format!("{inputs}, all valid"),
        invalid => format!("{inputs}, {invalid} invalid"),
    };
    let text = match list_valid && checked.len() == 1 {
        true => table.to_string(),
        false => format!("{table}{summary}"),
    };
    let json = json!({ "inputs": checked.iter().map(input_json).collect::<Value>() });
    Outcome::new(Status::failed_if(!errors.is_empty()), text, json)
        .summary(summary)
        .errors(errors.into_iter().take(MAX_EXPLAINED).cloned().collect())
}

fn input_json(Checked { name, result }: &Checked) -> Value {
    json!({
        "path": name,
        "valid": result.is_ok(),
        "subtasks": result.as_deref().unwrap_or_default(),
        "error": result.as_ref().err().map(render::diagnostic_json),
    })
}
