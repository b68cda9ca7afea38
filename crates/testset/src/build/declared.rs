//! Fills the places of a declared suite. Each gets the first of its own draws that is new to the suite
//! and has a wanted answer, so a test depends on no later one.

use std::collections::HashSet;
use std::sync::PoisonError;

use cairn_generate::Seed;
use cairn_problem::{AnswerFilter, Diagnostic, Digest, excerpt};

use super::maker::{Maker, NewInput, StagedTest};
use super::test_list::{DeclaredSuite, SuiteInputs, explain};
use super::warnings::Warning;
use cairn_judge::Data;

impl DeclaredSuite<'_> {
    /// How many draws one place may take. It depends on sizes alone, never on the machine's speed.
    fn max_draws(&self, index: usize, input_size: usize) -> u64 {
        let affordable = (32 << 20) / (input_size as u64 + 1);
        let least = if self.suite.answer.is_some() { 64 } else { 8 };
        match &self.source {
            SuiteInputs::Drawn(..) => affordable.clamp(least, 1000),
            _ if self
                .generator(index)
                .is_some_and(|it| it.0.mentions("seed")) =>
            {
                affordable.clamp(least, 100)
            }
            SuiteInputs::Outside(..) | SuiteInputs::Listed(_) => 1,
        }
    }
}

impl Maker<'_> {
    /// Stages a test whose input is not `taken`, trying from draw `first` on.
    pub fn make_declared_test<'d>(
        &self,
        declared: &DeclaredSuite,
        index: usize,
        first: u64,
        taken: &HashSet<Digest>,
    ) -> Result<Option<StagedTest<'d>>, Diagnostic> {
        let (suite, name) = (declared.suite, declared.test_name(index));
        let mut seen = Vec::new();
        let (mut attempt, mut refusal) = (first, None);
        loop {
            let (new, command) = self.draw(declared, index, attempt)?;
            let size = new.text.len();
            let new = match command {
                Some(_) => Ok(new),
                None => self.repaired(
                    &name,
                    new,
                    suite.spec.as_ref().unwrap_or(self.problem.spec()?),
                )?,
            };
            let new = match new {
                Ok(new) if !taken.contains(&new.digest) => {
                    match self.keeps_promises(&name, &new)? {
                        Ok(()) => Some(new),
                        Err(invalid) => {
                            let input = format!(
                                "the input:
{}",
                                excerpt(&new.text, 5)
                            );
                            let invalid =
                                invalid.at(&suite.place, "made by this suite").note(input);
                            // A generator is the setter's own, and meant to write valid inputs.
                            if command.is_some() {
                                return Err(invalid);
                            }
                            refusal.get_or_insert(invalid);
                            None
                        }
                    }
                }
                Ok(_) => None,
                Err(why) => {
                    refusal.get_or_insert(why.at(&suite.place, "in this suite"));
                    None
                }
            };
            if let Some(new) = new {
                let filter = suite.answer.as_ref();
                let answer =
                    filter.map(|filter| self.wanted_answer(&name, &new, filter, &mut seen));
                if let answer @ (None | Some(Some(_))) = answer.transpose()? {
                    let mut staged = self.stage_input(&name, &suite.name, &new)?;
                    let answer = answer
                        .flatten()
                        .map(|answer| self.stage_answer(&staged.input, &answer));
                    (staged.answer, staged.attempt, staged.input.command) =
                        (answer.transpose()?, attempt, command);
                    return Ok(Some(staged));
                }
            }
            attempt += 1;
            if attempt >= declared.max_draws(index, size) {
                break;
            }
        }
        let is_drawn = matches!(declared.source, SuiteInputs::Drawn(..));
        if let Some(refusal) = refusal.filter(|_| is_drawn && first == 0 && seen.is_empty()) {
            return Err(refusal
                .note(format!("so were all {attempt} draws for this test"))
                .help("make valid inputs likelier with `where` or `shape`, or name a `repair` program under [input]"));
        }
        match (&suite.answer, &declared.source) {
            (None, _) | (_, SuiteInputs::Listed(_)) => Ok(None),
            (Some(filter), _) => {
                let tried =
                    format!("none of {attempt} draws for {name} was new and had such an answer");
                Err(too_few_answers(declared, filter, &tried, &seen))
            }
        }
    }

    /// The inner error is the refusal of a validator, or of `never_answer`.
    fn keeps_promises(
        &self,
        name: &str,
        new: &NewInput,
    ) -> Result<Result<(), Diagnostic>, Diagnostic> {
        let validity = self.validate(name, new)?;
        if validity.is_err() || self.problem.never_answer.is_empty() {
            return Ok(validity);
        }
        let answer = self.reference_answer(name, new.digest, Data::Bytes(&new.text))?;
        Ok(self.problem.check_answer(name, &answer))
    }

    /// An input and, if an outside generator wrote it, the digest of the command.
    fn draw(
        &self,
        declared: &DeclaredSuite,
        index: usize,
        attempt: u64,
    ) -> Result<(NewInput, Option<Digest>), Diagnostic> {
        let input = match &declared.source {
            SuiteInputs::Outside(_) => {
                let command = self
                    .command(declared, index, attempt)
                    .expect("each test has a command");
                return Ok((self.generate(&command)?, Some(command.digest())));
            }
            SuiteInputs::Listed(inputs) => inputs[index].clone(),
            SuiteInputs::Drawn(generator, recipe) => generator
                .draw(recipe, self.seed(declared, index, attempt))
                .map_err(|error| explain(declared.suite, self.problem, error))?,
        };
        Ok((
            NewInput::new(self.problem.spec()?.write(&input), Some(input)),
            None,
        ))
    }

    pub fn seed(&self, declared: &DeclaredSuite, index: usize, attempt: u64) -> Seed {
        Seed::for_test(self.problem.seed, &declared.suite.name, index as u64).retry(attempt)
    }

    /// The reference's answer, if it matches. Otherwise its start is added to `seen`.
    fn wanted_answer(
        &self,
        name: &str,
        new: &NewInput,
        filter: &AnswerFilter,
        seen: &mut Vec<String>,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let answerer = self.jury.answerer()?;
        let parts: [&[u8]; 3] = [
            answerer.key.as_ref(),
            new.digest.as_ref(),
            filter.pattern().as_ref(),
        ];
        let draw = Digest::of_parts(parts);
        let turned_down = || {
            self.turned_down
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if !self.earlier.turned_down(draw) && !turned_down().contains(&draw) {
            let answer = self.reference_answer(name, new.digest, Data::Bytes(&new.text))?;
            if filter.matches(&answer) {
                return Ok(Some(answer));
            }
            seen.push(excerpt(&answer, 1).replace('\n', " "));
        }
        turned_down().insert(draw);
        Ok(None)
    }

    /// Draws again for each test that repeats an earlier one of its suite.
    pub fn settle_suite<'d>(
        &self,
        declared: &DeclaredSuite,
        slots: Vec<Option<StagedTest<'d>>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<StagedTest<'d>>, Diagnostic> {
        for index in declared.checked_tests() {
            if let Some(test) = &slots[index] {
                self.check_generator_uses_seed(declared, index, test)?;
            }
        }
        let mut taken = HashSet::new();
        let mut tests = Vec::new();
        // The commands whose draws have run out. Without any, the suite counts as one.
        let mut ran_dry = HashSet::new();
        for (index, mut slot) in slots.into_iter().enumerate() {
            if let Some(repeat) = slot.take_if(|staged| taken.contains(&staged.input.digest)) {
                self.unstage(&repeat)?;
                let command = declared.generator(index).map(|it| (&it.0.path, &it.0.args));
                if !ran_dry.contains(&command) {
                    slot = self.make_declared_test(declared, index, repeat.attempt + 1, &taken)?;
                    ran_dry.extend(slot.is_none().then_some(command));
                }
            }
            taken.extend(slot.as_ref().map(|staged| staged.input.digest));
            tests.extend(slot);
        }
        if !ran_dry.is_empty() {
            let (suite, wanted, found) = (declared.suite.name.clone(), declared.count, tests.len());
            warnings.push(Warning::TooFewInputs {
                suite,
                wanted,
                found,
            });
        }
        match &declared.suite.answer {
            Some(filter) if tests.is_empty() && declared.count > 0 => {
                let tried = format!("none of its {} inputs has such an answer", declared.count);
                Err(too_few_answers(declared, filter, &tried, &[]))
            }
            _ => Ok(tests),
        }
    }
}

fn too_few_answers(
    declared: &DeclaredSuite,
    filter: &AnswerFilter,
    tried: &str,
    seen: &[String],
) -> Diagnostic {
    let message = format!(
        "{}: too few inputs have an answer that matches \"{}\"",
        declared.title(),
        filter.pattern()
    );
    let error = Diagnostic::usage(message)
        .at(&filter.place, tried)
        .help("make such answers likelier with `where` or `shape`, or lower `count`");
    let mut distinct = HashSet::new();
    let examples: Vec<&str> = seen
        .iter()
        .map(String::as_str)
        .filter(|answer| distinct.insert(*answer))
        .take(4)
        .collect();
    match examples.is_empty() {
        true => error,
        false => error.note(format!(
            "among the answers seen: `{}`",
            examples.join("`, `")
        )),
    }
}
