//! Makes every input in parallel, then settles repeats in order, so that `-j` changes no byte.

use std::collections::{HashMap, HashSet};

use cairn_generate::Seed;
use cairn_problem::{Case, Diagnostic};

use super::derived::DerivedSuite;
use super::maker::{Maker, NewInput, Refusal, StagedTest};
use super::test_list::{PlannedTest, SuiteInputs, TestList};
use super::warnings::Warning;

enum Made<'a> {
    Test(Box<StagedTest<'a>>),
    /// There is no such input, and no harm in that.
    Nothing,
    /// A derived input that could not be built, or that an outside validator refused.
    Refused(Box<Refusal>),
}

impl<'a> Made<'a> {
    fn of(staged: Option<StagedTest<'a>>) -> Self {
        staged.map_or(Self::Nothing, |staged| Self::Test(Box::new(staged)))
    }

    fn staged(self) -> Option<StagedTest<'a>> {
        match self {
            Self::Test(staged) => Some(*staged),
            Self::Nothing | Self::Refused(_) => None,
        }
    }
}

impl Maker<'_> {
    pub fn make_inputs<'p>(
        &self,
        list: &'p TestList,
        refusals: &mut Vec<Refusal>,
    ) -> Result<(Vec<StagedTest<'p>>, Vec<Warning>), Diagnostic> {
        let planned = list.planned();
        self.progress
            .begin("generating inputs", planned.len() as u64);
        let made = self.jury.runner.pool().try_map(&planned, |test| {
            let made = match *test {
                PlannedTest::Case(case) => Made::of(Some(self.copy_case(case)?)),
                PlannedTest::Declared(suite, index) => {
                    Made::of(self.make_declared_test(suite, index, 0, &HashSet::new())?)
                }
                PlannedTest::Probe(suite, index) => self.draw_probe(suite, index)?,
            };
            self.progress.advance(1);
            Ok::<_, Diagnostic>(made)
        })?;

        let refusal = |made: &Made| match made {
            Made::Refused(refusal) => Some(Refusal::clone(refusal)),
            _ => None,
        };
        refusals.extend(made.iter().filter_map(refusal));
        let mut warnings = Vec::new();
        let mut made = made.into_iter().map(Made::staged);
        let mut tests: Vec<StagedTest> = made.by_ref().take(list.cases.len()).flatten().collect();
        for suite in &list.declared {
            let slots = made.by_ref().take(suite.count).collect();
            tests.extend(self.settle_suite(suite, slots, &mut warnings)?);
        }
        warnings.extend(duplicates(&tests, list));
        self.add_new_inputs(&mut tests, made.flatten())?;
        if tests.is_empty() {
            return Err(Diagnostic::usage("the problem has no tests")
                .help("add a [[sample]], a [[suite]] or a file cases/NAME.in"));
        }
        Ok((tests, warnings))
    }

    fn copy_case<'p>(&self, case: &'p Case) -> Result<StagedTest<'p>, Diagnostic> {
        let (text, values) = case.read_input(self.problem)?;
        let new = NewInput::new(text, values);
        let validity = self.validate(&case.origin(), &new)?;
        validity.map_err(|invalid| case.input.mark(invalid, ""))?;
        let mut staged = self.stage_input(&case.name, &case.suite, &new)?;
        staged.case = Some(case);
        Ok(staged)
    }

    fn draw_probe<'p>(&self, derived: &DerivedSuite, index: usize) -> Result<Made<'p>, Diagnostic> {
        let (name, probe) = &derived.probes[index];
        let identity = format!("{}/{}", derived.suite, probe.name);
        let seed = Seed::for_test(self.problem.seed, &identity, 0);
        let refused = |why| Ok(Made::Refused(Box::new((name.clone(), why))));
        let spec = derived.generator.spec();
        let drawn = match self.kept_input(derived, index) {
            Some(kept) => kept,
            None => match derived.generator.draw(&probe.recipe, seed) {
                Ok(input) => NewInput::new(spec.write(&input), Some(input)),
                Err(error) => return refused(self.problem.explain(error).within(name)),
            },
        };
        let new = match self.repaired(name, drawn, spec)? {
            Ok(new) => new,
            Err(why) => return refused(why),
        };
        match self.validate(name, &new)? {
            Ok(()) => Ok(Made::of(Some(self.stage_input(
                name,
                &derived.suite,
                &new,
            )?))),
            Err(why) => refused(why),
        }
    }

    /// An input as it was drawn for choosing. Only a subtask's `where` needs its values.
    fn kept_input(&self, derived: &DerivedSuite, index: usize) -> Option<NewInput> {
        let text = derived.texts.get(index)?.as_deref()?;
        let values = match self.problem.subtasks.iter().any(|it| it.spec.is_some()) {
            true => Some(derived.generator.spec().read(text).ok()?),
            false => None,
        };
        Some(NewInput::new(text.to_vec(), values))
    }

    /// Derived tests give way to any other with the same input.
    fn add_new_inputs<'p>(
        &self,
        tests: &mut Vec<StagedTest<'p>>,
        derived: impl Iterator<Item = StagedTest<'p>>,
    ) -> Result<(), Diagnostic> {
        let mut seen: HashSet<_> = tests.iter().map(|staged| staged.input.digest).collect();
        for staged in derived {
            match seen.insert(staged.input.digest) {
                true => tests.push(staged),
                false => self.unstage(&staged)?,
            }
        }
        Ok(())
    }
}

/// One warning for each suite that repeats earlier tests. A sample may well be repeated among the secret
/// tests, and an exhaustive suite cannot help repeating the small ones.
fn duplicates(tests: &[StagedTest], list: &TestList) -> Vec<Warning> {
    let listed = list
        .declared
        .iter()
        .filter(|suite| matches!(suite.source, SuiteInputs::Listed(_)));
    let listed: HashSet<&str> = listed
        .map(|declared| declared.suite.name.as_str())
        .collect();
    let mut seen = HashMap::new();
    let mut warnings = Vec::new();
    for suite in tests.chunk_by(|a, b| a.input.suite == b.input.suite) {
        let name = &suite[0].input.suite;
        if suite[0]
            .case
            .is_some_and(|case| case.suite == cairn_problem::SAMPLE_SUITE)
        {
            continue;
        }
        let pairs: Vec<_> = (suite.iter().map(|staged| &staged.input))
            .filter_map(|input| {
                let first = *seen.entry(input.digest).or_insert(input);
                let excused = listed.contains(&*first.suite) != listed.contains(&**name);
                (first.name != input.name && !excused)
                    .then(|| (first.name.clone(), input.name.clone()))
            })
            .collect();
        if !pairs.is_empty() {
            warnings.push(Warning::Duplicates {
                suite: name.clone(),
                pairs,
            });
        }
    }
    warnings
}
