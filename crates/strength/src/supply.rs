//! Where a search's inputs come from, which depends on how far the description can be trusted.

use cairn_judge::{Executable, Runner};
use cairn_problem::{Diagnostic, Problem, Program, read_untidy};
use cairn_spec::{Input, Spec};
use cairn_testset::inference::GivenInput;

use crate::search::Origin;

/// Of the given inputs, a search starts from the smallest, up to so many bytes in all.
const MAX_GIVEN_BYTES: u64 = 2 << 20;

#[derive(Default)]
pub struct Supply {
    pub trust: Trust,
    pub generators: Vec<Program>,
    /// Valid inputs to start from.
    pub given: Vec<GivenInput>,
    /// Whether nothing is tried but what the generators print, and what that shrinks to.
    pub is_generated_only: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Trust {
    /// The user wrote the description.
    #[default]
    Stated,
    /// It was inferred, so its bounds are not the problem's.
    Guessed,
    /// It only splits an input into lines and tokens, and a validator knows the rest.
    Lines,
    /// It is the same without a validator, so no input may be changed.
    None,
}

impl Supply {
    pub(crate) fn allows(&self, origin: Origin) -> bool {
        match origin {
            Origin::Listed => true,
            Origin::Generated => !self.generators.is_empty(),
            Origin::Drawn(_) | Origin::Grown => self.draws(),
            Origin::Varied | Origin::VariedLarge => {
                !self.is_generated_only && self.trust != Trust::None
            }
        }
    }

    pub(crate) fn draws(&self) -> bool {
        !self.is_generated_only && matches!(self.trust, Trust::Stated | Trust::Guessed)
    }
}

/// The inputs of a supply that are not drawn.
pub(crate) struct Outside {
    pub given: Vec<Input>,
    generators: Vec<(Program, Executable)>,
    /// A guess is no reason to refuse what a generator prints.
    reader: Spec,
    /// The constraints of `--where` alone.
    filter: Spec,
}

impl Outside {
    /// `narrowed` is the problem's description with those of `--where` after it.
    pub fn new(
        supply: &Supply,
        problem: &Problem,
        narrowed: &Spec,
        runner: &Runner,
    ) -> Result<Self, Diagnostic> {
        let own = Vec::from_iter(0..problem.spec()?.rules().len());
        let reader = problem
            .spec()?
            .without_rules(if supply.trust == Trust::Stated {
                &[]
            } else {
                &own
            });
        let mut smallest: Vec<_> = supply.given.iter().collect();
        smallest.sort_by_key(|it| it.size());
        let (mut given, mut bytes) = (Vec::new(), 0);
        for input in smallest {
            bytes += input.size();
            if bytes <= MAX_GIVEN_BYTES {
                given.extend(read_untidy(narrowed, input.read()?).1);
            }
        }
        let built = runner
            .pool()
            .try_map(&supply.generators, |it| runner.jury(it))?;
        Ok(Self {
            given,
            generators: supply.generators.iter().cloned().zip(built).collect(),
            reader,
            filter: narrowed.without_rules(&own),
        })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Executable> {
        self.generators.iter().map(|it| &it.1)
    }

    /// What the `number`th run prints, unless `--where` rules it out. The generators take turns.
    pub fn generate(
        &self,
        problem: &Problem,
        runner: &Runner,
        number: u64,
        seed: u64,
    ) -> Result<Option<Input>, Diagnostic> {
        let (program, built) = &self.generators[number as usize % self.generators.len()];
        let (command, text) = generate(runner, program, built, number, seed)?;
        match read_untidy(&self.reader, text) {
            (text, Ok(_)) => Ok(read_untidy(&self.filter, text).1.ok()),
            (text, Err(error)) => {
                Err(problem.explain_input(&format!("the output of `{command}`"), &text, &error))
            }
        }
    }
}

/// A generator's command line and its output.
pub fn generate(
    runner: &Runner,
    program: &Program,
    built: &Executable,
    number: u64,
    seed: u64,
) -> Result<(String, Vec<u8>), Diagnostic> {
    // As in a suite, the seed fits an `int`. `{index}` stays within what a suite may have asked for.
    let args = program.args_for(
        seed % i32::MAX as u64 + 1,
        if program.mentions("seed") {
            1
        } else {
            number as usize + 1
        },
    );
    let command = [std::slice::from_ref(&program.name), &args]
        .concat()
        .join(" ");
    let text = runner
        .generate(built, &args)
        .map_err(|error| error.note(format!("the command: {command}")))?;
    Ok((command, text))
}
