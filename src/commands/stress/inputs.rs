//! The flags that say where the inputs of `stress` come from.

use std::path::PathBuf;

use cairn_judge::{Pairs, Runner};
use cairn_problem::{Diagnostic, Problem};
use cairn_strength::{Guess, Supply, Trust, own_generators};
use cairn_testset::inference::GivenInput;
use serde_json::{Value, json};

use crate::app::App;

// A doc comment here would replace the command's help.
#[derive(clap::Args)]
pub struct Inputs {
    /// Try only what this program prints, such as 'gen.py {seed}'
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// Guess the layout from the inputs in DIR; --where corrects the guess
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The layout, with ` / ` for a new line and --where for the constraints
    #[arg(long, value_name = "LAYOUT", conflicts_with = "tests")]
    layout: Option<String>,
}

pub struct Prepared {
    /// It has a description.
    pub problem: Problem,
    pub supply: Supply,
    /// The constraints of --where, unless the description holds them.
    pub narrowing: Vec<String>,
    /// For `--json`.
    pub guess: Value,
}

impl Inputs {
    pub fn is_given(&self) -> bool {
        self.generator.is_some() || self.tests.is_some() || self.layout.is_some()
    }

    pub fn prepare(
        &self,
        problem: &Problem,
        own: &[String],
        has_oracle: bool,
        app: &App,
    ) -> Result<Prepared, Diagnostic> {
        let generator = self
            .generator
            .iter()
            .map(|it| problem.generator("--generator", it));
        let files = self.tests.as_deref().map(Pairs::inputs).transpose()?;
        let mut prepared = Prepared {
            problem: problem.clone(),
            supply: Supply {
                generators: generator.collect::<Result<_, _>>()?,
                given: files.into_iter().flatten().map(GivenInput::File).collect(),
                is_generated_only: self.generator.is_some(),
                ..Supply::default()
            },
            narrowing: own.to_vec(),
            guess: Value::Null,
        };
        let has_source = !problem.validators.is_empty() || !own_generators(problem).is_empty();
        if problem.spec.is_none() && !self.is_given() && !has_source {
            return Err(undescribed());
        }
        let needs_tests = problem.spec.is_none() && (!self.is_given() || !has_oracle);
        let built = needs_tests.then(|| app.build(problem)).transpose()?;
        let tests = built.as_ref().map_or(&[][..], |it| &it.tests);
        if let Some(layout) = &self.layout {
            prepared.problem = problem.described("--layout", &with_lines(layout), own)?;
            prepared.narrowing.clear();
        } else if self.tests.is_some() || (problem.spec.is_none() && self.generator.is_some()) {
            prepared = prepared.guessed(app)?;
        } else if problem.spec.is_none() {
            let guess = app.guess(problem, tests)?.ok_or_else(undescribed)?;
            app.note_guess(problem, &guess.supply);
            (prepared.problem, prepared.supply) = (guess.problem, guess.supply);
        }
        if !has_oracle {
            prepared.problem = app.with_reference(&prepared.problem, tests)?;
        }
        Ok(prepared)
    }
}

impl Prepared {
    fn guessed(self, app: &App) -> Result<Self, Diagnostic> {
        let runner = Runner::new(&self.problem, app.pool()?)?;
        let guess = Guess::new(&self.problem, &runner, self.supply, &app.progress())?;
        let mut prepared = Self {
            problem: guess.problem,
            supply: guess.supply,
            narrowing: self.narrowing,
            guess: Value::Null,
        };
        let description = match (guess.description, prepared.supply.trust) {
            (Ok(description), _) => description,
            (Err(why), Trust::None) if !prepared.supply.is_generated_only => {
                return Err(why.help("give the layout with --layout, or a program that prints inputs with --generator"));
            }
            (Err(why), _) => {
                app.note(&format!(
                    "{}; with --layout, a failing input is shrunk further",
                    why.message
                ));
                return Ok(prepared);
            }
        };
        let is_generated = prepared.supply.is_generated_only;
        let own = if is_generated {
            Vec::new()
        } else {
            std::mem::take(&mut prepared.narrowing)
        };
        let constraints = description.corrected(&own);
        let purpose = match is_generated {
            true => "a failing input is shrunk within this guess at what the generator prints",
            false => {
                "inputs follow this guess; --where corrects a bound, and --layout replaces --tests"
            }
        };
        let lines = description
            .layout
            .lines()
            .chain([""])
            .chain(constraints.iter().map(String::as_str));
        let lines: String = lines
            .map(|it| format!("\n    {it}").trim_end_matches(' ').to_owned())
            .collect();
        app.note(&format!("{purpose}\n{lines}\n"));
        prepared.problem =
            self.problem
                .described("the guessed layout", &description.layout, &constraints)?;
        prepared.guess = json!({"layout": description.layout, "constraints": constraints});
        Ok(prepared)
    }
}

fn undescribed() -> Diagnostic {
    Diagnostic::usage("inputs cannot be drawn or shrunk: problem.toml has no `layout`")
        .note(
            "it has no validator and no generator either; `cairn judge FILE` still runs the tests",
        )
        .help("`cairn infer --write` works out a `layout` from the tests")
}

/// A layout on one line has no indentation, so a block there runs to the end.
fn with_lines(layout: &str) -> String {
    let layout = layout.replace("\\n", "\n");
    if layout.contains('\n') {
        return layout;
    }
    let (mut text, mut indent, mut depth) = (String::new(), String::new(), 0);
    // Within brackets a slash divides.
    let is_line_end = |it: char| {
        depth += i32::from("[(".contains(it)) - i32::from("])".contains(it));
        it == '/' && depth == 0
    };
    let lines = layout.split(is_line_end).map(str::trim);
    let lines = lines.flat_map(|line| match line.starts_with("repeat ") {
        true => line.split_inclusive(": ").map(str::trim).collect(),
        false => vec![line],
    });
    for line in lines {
        text += &format!("{indent}{line}\n");
        indent += if line.ends_with(':') { "  " } else { "" };
    }
    text
}
