//! Finds the constraints: a range for each value, and the rules that every test keeps.

mod ask;
mod check;
mod guesses;
mod ranges;
mod refusals;
mod rounding;

use cairn_spec::{Fragment, Spec};

use crate::layout::{Named, Node, Sort};
use crate::{Acceptance, Tests, Validator};
use guesses::Guess;
use ranges::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub text: String,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Every test keeps it.
    Tests,
    /// Of two bounds, the validator confirmed only this one.
    LowerBound,
    UpperBound,
    /// The validator also refuses inputs that break it and nothing else.
    Validator,
}

/// A description in the making.
#[derive(Clone)]
struct Draft<'a> {
    named: &'a Named,
    ranges: Vec<Range>,
    guesses: Vec<Guess>,
    /// Every rule that the tests keep, the stronger first; and bounds that only large inputs pass.
    reserve: Vec<String>,
    reserve_bounds: Vec<String>,
}

pub(crate) fn find<T: Tests>(
    tests: &T,
    readable: &[usize],
    nodes: &[Node],
    named: &Named,
    validator: Option<Validator<T::Error>>,
) -> Result<(Vec<Constraint>, Option<Acceptance>), T::Error> {
    // In a line of text they may matter, and `gen` would take them out of a test that is invalid with them.
    let has_text = named.variables.iter().any(|it| it.sort == Sort::Line);
    let mut has_wide_gaps = false;
    for &test in readable.iter().filter(|_| has_text) {
        has_wide_gaps = has_wide_gaps || tests.has_wide_gaps(test)?;
    }
    let mut draft = Draft {
        named,
        ranges: ranges::of_variables(&named.variables, readable.len(), has_wide_gaps),
        guesses: Vec::new(),
        reserve: Vec::new(),
        reserve_bounds: Vec::new(),
    };
    let read = |test: usize| Ok(crate::layout::completed(nodes, tests.read(test)?));
    let sizes = tests.sizes();
    draft.check(
        &readable
            .iter()
            .map(|&it| (it, sizes[it]))
            .collect::<Vec<_>>(),
        &read,
        validator.is_some(),
    )?;
    let acceptance = validator.map(|it| draft.ask(it)).transpose()?;
    Ok((draft.constraints(), acceptance))
}

impl Draft<'_> {
    /// A guess that bounds a value takes the place of its constant bound.
    fn constraints(&self) -> Vec<Constraint> {
        let mut all = Vec::new();
        for range in &self.ranges {
            let bound = self
                .guesses
                .iter()
                .find(|it| it.bounds.as_ref().is_some_and(|it| it.0 == range.subject));
            all.push(range.constraint(bound));
        }
        let is_shown = |guess: &Guess| {
            let first = self.guesses.iter().find(|it| {
                it.bounds.is_some()
                    && it.bounds.as_ref().map(|it| &it.0) == guess.bounds.as_ref().map(|it| &it.0)
            });
            first.is_none_or(|it| it.text != guess.text)
        };
        all.extend(
            self.guesses
                .iter()
                .filter(|it| is_shown(it))
                .map(|it| Constraint {
                    text: it.text.clone(),
                    evidence: it.evidence(),
                }),
        );
        all
    }

    fn spec(&self) -> Option<Spec> {
        crate::correct::parse(
            &self.named.text,
            self.constraints().iter().map(|it| &it.text),
        )
    }
}

fn narrowed(spec: &Spec, text: &str) -> Option<Spec> {
    spec.narrow(&[Fragment::new(usize::MAX, text)]).ok()
}
