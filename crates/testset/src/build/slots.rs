//! Fills the places of a declared suite. Each gets the first of its own draws that is new to the suite
//! and has a wanted answer, so a test depends on no later one.

use std::collections::HashSet;
use std::sync::PoisonError;

use cairn_generate::Seed;
use cairn_problem::{AnswerFilter, Diagnostic, Digest, excerpt};

use super::doubt::Doubt;
use super::maker::{Candidate, Draft, Maker};
use super::plan::{Declared, Source, explain};
use cairn_judge::Data;

impl Declared<'_> {
    /// How many draws one place may take. It depends on sizes alone, never on the machine's speed.
    fn patience(&self, input_size: usize) -> u64 {
        let affordable = (32 << 20) / (input_size as u64 + 1);
        let least = if self.suite.answer.is_some() { 64 } else { 8 };
        match &self.source {
            Source::Drawn(..) => affordable.clamp(least, 1000),
            Source::Outside(program, _) if program.mentions("seed") => affordable.clamp(least, 100),
            Source::Outside(..) | Source::Listed(_) => 1,
        }
    }
}

impl Maker<'_> {
    /// Stages a test whose input is not `taken`, trying from draw `first` on.
    pub fn fill_slot<'d>(
        &self,
        declared: &Declared,
        index: usize,
        first: u64,
        taken: &HashSet<Digest>,
    ) -> Result<Option<Draft<'d>>, Diagnostic> {
        let (suite, name) = (declared.suite, declared.test_name(index));
        let mut seen = Vec::new();
        let mut attempt = first;
        loop {
            let (candidate, command) = self.draw(declared, index, attempt)?;
            if !taken.contains(&candidate.digest) {
                self.validate(&name, &candidate)?.map_err(|invalid| {
                    let input = format!("the input:\n{}", excerpt(&candidate.text, 5));
                    invalid.at(&suite.place, "made by this suite").note(input)
                })?;
                let filter = suite.answer.as_ref();
                let answer =
                    filter.map(|filter| self.wanted_answer(&name, &candidate, filter, &mut seen));
                if let answer @ (None | Some(Some(_))) = answer.transpose()? {
                    let mut draft = self.stage_input(&name, &suite.name, &candidate)?;
                    let staged = answer
                        .flatten()
                        .map(|answer| self.stage_answer(&draft.input, &answer));
                    (draft.answer, draft.attempt, draft.input.command) =
                        (staged.transpose()?, attempt, command);
                    return Ok(Some(draft));
                }
            }
            attempt += 1;
            if attempt >= declared.patience(candidate.text.len()) {
                break;
            }
        }
        match (&suite.answer, &declared.source) {
            (None, _) | (_, Source::Listed(_)) => Ok(None),
            (Some(filter), _) => {
                let tried =
                    format!("none of {attempt} draws for {name} was new and had such an answer");
                Err(too_few_answers(declared, filter, &tried, &seen))
            }
        }
    }

    /// An input and, if an outside generator wrote it, the digest of the command.
    fn draw(
        &self,
        declared: &Declared,
        index: usize,
        attempt: u64,
    ) -> Result<(Candidate, Option<Digest>), Diagnostic> {
        let input = match &declared.source {
            Source::Outside(program, generator) => {
                let command = self.command(declared, (program, generator), index, attempt);
                return Ok((self.generate(&command)?, Some(command.digest())));
            }
            Source::Listed(inputs) => inputs[index].clone(),
            Source::Drawn(generator, recipe) => generator
                .draw(recipe, self.seed(declared, index, attempt))
                .map_err(|error| explain(declared.suite, self.problem, error))?,
        };
        Ok((
            Candidate::new(self.problem.spec()?.write(&input), Some(input)),
            None,
        ))
    }

    pub fn seed(&self, declared: &Declared, index: usize, attempt: u64) -> Seed {
        Seed::for_test(self.problem.seed, &declared.suite.name, index as u64).retry(attempt)
    }

    /// The reference's answer, if it matches. Otherwise its start is added to `seen`.
    fn wanted_answer(
        &self,
        name: &str,
        candidate: &Candidate,
        filter: &AnswerFilter,
        seen: &mut Vec<String>,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let answerer = self.jury.answerer()?;
        let parts: [&[u8]; 3] = [
            answerer.key.as_ref(),
            candidate.digest.as_ref(),
            filter.pattern().as_ref(),
        ];
        let draw = Digest::of_parts(parts);
        let turned_down = || {
            self.turned_down
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if !self.earlier.turned_down(draw) && !turned_down().contains(&draw) {
            let answer =
                self.reference_answer(name, candidate.digest, Data::Bytes(&candidate.text))?;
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
        declared: &Declared,
        slots: Vec<Option<Draft<'d>>>,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Vec<Draft<'d>>, Diagnostic> {
        if let Some(Some(first)) = slots.first() {
            self.check_generator_uses_seed(declared, first)?;
        }
        let mut taken = HashSet::new();
        let mut drafts = Vec::new();
        let mut ran_dry = false;
        for (index, mut slot) in slots.into_iter().enumerate() {
            if let Some(repeat) = slot.take_if(|draft| taken.contains(&draft.input.digest)) {
                self.unstage(&repeat)?;
                if !ran_dry {
                    slot = self.fill_slot(declared, index, repeat.attempt + 1, &taken)?;
                    ran_dry = slot.is_none();
                }
            }
            taken.extend(slot.as_ref().map(|draft| draft.input.digest));
            drafts.extend(slot);
        }
        if ran_dry {
            let (suite, wanted, found) =
                (declared.suite.name.clone(), declared.count, drafts.len());
            doubts.push(Doubt::TooFewInputs {
                suite,
                wanted,
                found,
            });
        }
        match &declared.suite.answer {
            Some(filter) if drafts.is_empty() && declared.count > 0 => {
                let tried = format!("none of its {} inputs has such an answer", declared.count);
                Err(too_few_answers(declared, filter, &tried, &[]))
            }
            _ => Ok(drafts),
        }
    }
}

fn too_few_answers(
    declared: &Declared,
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
