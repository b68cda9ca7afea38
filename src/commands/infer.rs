//! `cairn infer`.

use std::path::{Path, PathBuf};

use cairn_infer::{Acceptance, Description, Evidence};
use cairn_judge::{Pairs, Runner};
use cairn_problem::{Diagnostic, PROBLEM_FILE, Problem};
use cairn_testset::inference::{GivenInput, Inferred, infer};
use serde_json::{Value, json};

use crate::app::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, count, style};

/// With fewer inputs than this, the bounds are those of the samples and not of the problem.
const FEW_INPUTS: usize = 5;

/// Work out the layout and the constraints from existing tests
///
/// Finds the simplest layout that reads every input, and the bounds and rules that all of them keep.
/// If the problem has a validator, each bound and rule is put to it. Exits with 1 if some input fits
/// no layout.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cairn infer samples
  cairn import old.zip -o p && cairn -C p infer --write && cairn -C p harden")]
pub struct Args {
    /// A folder of inputs [default: the problem's tests]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Put the description in problem.toml, with the fastest accepted solution as the reference
    #[arg(long)]
    write: bool,
}

pub fn run(args: Args, app: &App) -> Result<Outcome, Diagnostic> {
    match (&args.folder, args.write) {
        (None, _) => app.each_problem(|problem| args.describe(problem, app)),
        (Some(_), false) if app.problem_if_any()?.is_none() => {
            args.describe(&Problem::unwritten(Path::new("."))?, app)
        }
        (Some(_), _) => args.describe(&app.problem()?, app),
    }
}

impl Args {
    fn describe(&self, problem: &Problem, app: &App) -> Result<Outcome, Diagnostic> {
        if self.write && problem.spec.is_some() {
            return Err(Diagnostic::usage(format!(
                "{PROBLEM_FILE} has a layout, which --write never replaces"
            ))
            .help("run it without --write, and compare"));
        }
        let built = (self.write || self.folder.is_none())
            .then(|| app.build(problem))
            .transpose()?;
        let tests = built.as_ref().map_or(&[][..], |it| &it.tests);
        let mut files = self
            .folder
            .as_deref()
            .map(Pairs::inputs)
            .transpose()?
            .unwrap_or_default();
        files.extend(tests.iter().map(|it| it.input.clone()));
        if files.is_empty() {
            return Err(Diagnostic::usage("the problem has no tests to learn from")
                .help("put inputs in cases/, or name a folder of them"));
        }
        let inputs: Vec<_> = files.into_iter().map(GivenInput::File).collect();
        let runner = Runner::new(problem, app.pool()?)?;
        let Inferred {
            description,
            described,
        } = infer(problem, &runner, &inputs, &app.progress_of(problem))?;
        if inputs.len() < FEW_INPUTS && described.is_ok() {
            let inputs = count(inputs.len(), "input");
            app.note(&format!("with only {inputs}, the layout may fit by chance and the bounds are likely too narrow"));
        }
        if let Some(Acceptance { accepted, drawn }) = description.acceptance
            && accepted < drawn
            && described.is_ok()
        {
            app.note(&format!(
                "the validator refuses {} of {drawn} inputs drawn from this description, so it checks more; keep it in force",
                drawn - accepted
            ));
        }
        let mut summary = match &described {
            Ok(_) => format!("it reads {}", count(inputs.len(), "input")),
            Err(error) => error.message.clone(),
        };
        let is_written = self.write && described.is_ok();
        let mut reference = problem.reference.as_ref().map(|it| it.name.clone());
        if is_written {
            let chosen = app
                .with_reference(problem, tests)?
                .reference
                .ok_or_else(no_reference)?
                .name;
            let constraints = description.constraints.iter();
            let constraints: Vec<_> = constraints
                .map(|it| (&*it.text, comment(it.evidence)))
                .collect();
            problem.write_description(
                &description.layout,
                &constraints,
                reference.is_none().then_some(&chosen),
            )?;
            summary = format!("wrote {PROBLEM_FILE}, with {chosen} as the reference; {summary}");
            reference = Some(chosen);
        }
        let evidence = description.constraints.iter().map(|it| name(it.evidence));
        let json = json!({
            "layout": description.layout,
            "constraints": description.corrected(&[]),
            "evidence": Value::from_iter(evidence),
            "inputs": inputs.len(),
            "written": is_written,
            "reference": reference,
        });
        let mut text = as_toml(&description);
        if described.is_ok() {
            text += &format!("\n{}\n", style::dim(format!("# {summary}")));
        }
        let outcome = Outcome::new(Status::failed_if(described.is_err()), text, json);
        Ok(outcome
            .summary(summary)
            .errors(Vec::from_iter(described.err())))
    }
}

fn no_reference() -> Diagnostic {
    Diagnostic::usage(
        "a layout needs a reference, and no solution in submissions/accepted/ passes every test",
    )
    .help("`cairn judge` shows why; or name one with `reference` in problem.toml")
}

fn comment(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Validator => "confirmed by the validator",
        Evidence::LowerBound => "lower bound confirmed, upper suggested by the tests",
        Evidence::UpperBound => "upper bound confirmed, lower suggested by the tests",
        Evidence::Tests => "suggested by the tests",
    }
}

fn name(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Validator => "validator",
        Evidence::LowerBound => "lower-bound",
        Evidence::UpperBound => "upper-bound",
        Evidence::Tests => "tests",
    }
}

/// Ready to be pasted.
fn as_toml(description: &Description) -> String {
    let quoted: Vec<_> = description
        .constraints
        .iter()
        .map(|it| format!("{},", json!(it.text)))
        .collect();
    let width = quoted.iter().map(|it| render::width(it)).max().unwrap_or(0);
    let line = |(text, own): (&String, &cairn_infer::Constraint)| {
        format!(
            "  {text:width$}  {}\n",
            style::dim(format!("# {}", comment(own.evidence)))
        )
    };
    let lines: String = quoted
        .iter()
        .zip(&description.constraints)
        .map(line)
        .collect();
    format!(
        "[input]\nlayout = '''\n{}'''\nconstraints = [\n{lines}]\n",
        description.layout
    )
}
