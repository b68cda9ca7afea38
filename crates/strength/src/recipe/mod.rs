//! Finds a recipe for a large input, so that `cases/` stays small.

mod alike;
mod exact;

use cairn_judge::Executable;
use cairn_problem::{Diagnostic, recipe};

use crate::harness::{Candidate, Harness, InputSource};
use crate::search::FailedRun;

/// A larger input is saved as a recipe, of less than so many bytes.
pub const MAX_TEXT: usize = 64 << 10;
const MAX_RECIPE: usize = 4 << 10;

fn finished(body: String) -> Option<String> {
    Some(format!("{}\n{body}", recipe::FIRST_LINE)).filter(|it| it.len() < MAX_RECIPE)
}

fn escaped(byte: u8) -> String {
    match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"\\\"{}".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    }
}

fn repeated(count: usize, body: &str) -> String {
    let body: String = body.lines().map(|line| format!(" {line}\n")).collect();
    format!("repeat {count}\n{body}end\n")
}

impl Harness<'_> {
    /// A recipe for the input itself if that is regular. Otherwise one for an input of the same form
    /// with other random values, which takes its place if it is valid and `serves` as well.
    pub(crate) fn recipe(
        &self,
        source: &InputSource,
        candidate: &mut Candidate,
        serves: impl FnOnce(&Candidate) -> Result<bool, Diagnostic>,
    ) -> Result<Option<String>, Diagnostic> {
        if candidate.text.len() <= MAX_TEXT {
            return Ok(None);
        }
        let expanded = |it: &str| recipe::expand(it, 2 * candidate.text.len()).ok();
        let exact = exact::fit(&candidate.text, MAX_RECIPE).and_then(finished);
        if exact
            .as_deref()
            .and_then(expanded)
            .is_some_and(|it| it == candidate.text)
        {
            return Ok(exact);
        }
        // Other values would lose what a program planted, and nothing need notice.
        let is_planted = self.problem.repair.is_some() || self.supply.is_generated_only;
        let alike = alike::fit(&candidate.text).filter(|_| !is_planted);
        let Some(recipe) = alike.and_then(finished) else {
            return Ok(None);
        };
        let input = expanded(&recipe).and_then(|it| source.generator.spec().read(&it).ok());
        if let Some(input) = input
            && let Ok(Some(alike)) = self.confirmed(source, &input)
            && serves(&alike)?
        {
            *candidate = alike;
            return Ok(Some(recipe));
        }
        Ok(None)
    }

    /// An input serves as well if `program` fails on it too, or else takes nearly as long.
    pub(crate) fn recipe_for_run(
        &self,
        source: &InputSource,
        program: &Executable,
        run: &mut FailedRun,
    ) -> Result<Option<String>, Diagnostic> {
        let FailedRun {
            candidate,
            judgement,
        } = run;
        self.recipe(source, candidate, |alike| {
            let new = match judgement.is_full_marks() {
                true => Some(self.run_ordinarily(program, alike, self.time_limit())?)
                    .filter(|it| it.cpu * 10 >= judgement.cpu * 9),
                false => self.confirm(program, alike, 2)?,
            };
            Ok(new.map(|new| *judgement = new).is_some())
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn expanded(body: String) -> String {
        String::from_utf8(recipe::expand(&finished(body).unwrap(), 1 << 24).unwrap()).unwrap()
    }

    #[test]
    fn regular_inputs_come_back_exactly() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for _ in 0..40 {
            let mut text = String::new();
            for _ in 0..random.random_range(1..5) {
                let words = ["-", " ", "\n", "0", "{\"\\", "é", ".", "ab", "1.50 "];
                let mut column = || {
                    (
                        random.random_range(-99..99),
                        random.random_range(-2..3),
                        words[random.random_range(1..3)],
                    )
                };
                let columns = [column(), column(), column()];
                for round in 0..random.random_range(0..400) {
                    text.extend(
                        columns
                            .map(|(first, step, word)| format!("{}{word}", first + step * round)),
                    );
                }
                let row = words[random.random_range(0..words.len())]
                    .repeat(random.random_range(0..200))
                    + "\n";
                text += &row.repeat(random.random_range(0..90));
            }
            assert_eq!(
                expanded(exact::fit(text.as_bytes(), MAX_RECIPE).unwrap()),
                text
            );
        }
    }

    #[test]
    fn an_irregular_input_keeps_its_form() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let permutation: Vec<_> = (0..3001)
            .map(|it: u64| (u128::from(it).pow(7) % 3001 + 1).to_string())
            .collect();
        let mut text = format!("3001 2\n{}\n", permutation.join(" "));
        for line in 0..3000 {
            text += &format!(
                "{line} {} {}\n",
                random.random_range(5..=9),
                ["x.", ".x"][random.random_range(0..2)]
            );
        }
        assert!(exact::fit(text.as_bytes(), MAX_RECIPE).is_none());
        let alike = expanded(alike::fit(text.as_bytes()).unwrap());
        let lines: Vec<_> = alike.lines().collect();
        assert_eq!((lines[0], lines.len()), ("3001 2", 3002));
        let mut values: Vec<u64> = lines[1].split(' ').map(|it| it.parse().unwrap()).collect();
        values.sort_unstable();
        assert_eq!(values, Vec::from_iter(1..=3001));
        assert!(lines[3001].starts_with("2999 ") && lines[3001].len() == 9);
    }
}
