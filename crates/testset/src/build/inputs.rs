//! Makes every input in parallel, then settles repeats in order, so that `-j` changes no byte.

use std::collections::{HashMap, HashSet};

use cairn_generate::Seed;
use cairn_problem::{Case, Diagnostic};

use super::doubt::Doubt;
use super::maker::{Candidate, Draft, Maker};
use super::plan::{Derived, Job, Plan, Source};

enum Made<'a> {
    Test(Box<Draft<'a>>),
    /// There is no such input, and no harm in that.
    Nothing,
    /// A derived input that could not be built, or that an outside validator refused.
    Refused(Diagnostic),
}

impl<'a> Made<'a> {
    fn of(draft: Option<Draft<'a>>) -> Self {
        draft.map_or(Self::Nothing, |draft| Self::Test(Box::new(draft)))
    }

    fn draft(self) -> Option<Draft<'a>> {
        match self {
            Self::Test(draft) => Some(*draft),
            Self::Nothing | Self::Refused(_) => None,
        }
    }
}

impl Maker<'_> {
    pub fn make_inputs<'p>(
        &self,
        plan: &'p Plan,
    ) -> Result<(Vec<Draft<'p>>, Vec<Doubt>), Diagnostic> {
        let jobs = plan.jobs();
        self.progress.begin("generating inputs", jobs.len() as u64);
        let made = self.jury.runner.pool().try_map(&jobs, |job| {
            let made = match *job {
                Job::Case(case) => Made::of(Some(self.copy_case(case)?)),
                Job::Slot(suite, index) => {
                    Made::of(self.fill_slot(suite, index, 0, &HashSet::new())?)
                }
                Job::Probe(suite, index) => self.draw_probe(suite, index)?,
            };
            self.progress.advance(1);
            Ok::<_, Diagnostic>(made)
        })?;

        let mut doubts: Vec<Doubt> = dropped_edge_cases(&made).into_iter().collect();
        let mut made = made.into_iter().map(Made::draft);
        let mut drafts: Vec<Draft> = made.by_ref().take(plan.cases.len()).flatten().collect();
        for suite in &plan.declared {
            let slots = made.by_ref().take(suite.count).collect();
            drafts.extend(self.settle_suite(suite, slots, &mut doubts)?);
        }
        doubts.extend(duplicates(&drafts, plan));
        self.add_new_inputs(&mut drafts, made.flatten())?;
        if drafts.is_empty() {
            return Err(Diagnostic::usage("the problem has no tests")
                .help("add a [[sample]], a [[suite]] or a file cases/NAME.in"));
        }
        Ok((drafts, doubts))
    }

    fn copy_case<'p>(&self, case: &'p Case) -> Result<Draft<'p>, Diagnostic> {
        let (text, values) = case.read_input(self.problem)?;
        let candidate = Candidate::new(text, values);
        let validity = self.validate(&case.origin(), &candidate)?;
        validity.map_err(|invalid| case.input.mark(invalid, ""))?;
        let mut draft = self.stage_input(&case.name, &case.suite, &candidate)?;
        draft.case = Some(case);
        Ok(draft)
    }

    fn draw_probe<'p>(&self, derived: &Derived, index: usize) -> Result<Made<'p>, Diagnostic> {
        let (name, probe) = &derived.probes[index];
        let identity = format!("{}/{}", derived.suite, probe.name);
        let seed = Seed::for_test(self.problem.seed, &identity, 0);
        let input = match derived.generator.draw(&probe.recipe, seed) {
            Ok(input) => input,
            Err(error) => return Ok(Made::Refused(self.problem.explain(error).within(name))),
        };
        let candidate = Candidate::new(derived.generator.spec().write(&input), Some(input));
        Ok(match self.validate(name, &candidate)? {
            Ok(()) => Made::of(Some(self.stage_input(name, &derived.suite, &candidate)?)),
            Err(refusal) => Made::Refused(refusal),
        })
    }

    /// Derived tests give way to any other with the same input.
    fn add_new_inputs<'p>(
        &self,
        drafts: &mut Vec<Draft<'p>>,
        derived: impl Iterator<Item = Draft<'p>>,
    ) -> Result<(), Diagnostic> {
        let mut seen: HashSet<_> = drafts.iter().map(|draft| draft.input.digest).collect();
        for draft in derived {
            match seen.insert(draft.input.digest) {
                true => drafts.push(draft),
                false => self.unstage(&draft)?,
            }
        }
        Ok(())
    }
}

fn dropped_edge_cases(made: &[Made]) -> Option<Doubt> {
    let mut refusals = made.iter().filter_map(|made| match made {
        Made::Refused(refusal) => Some(refusal),
        _ => None,
    });
    let first = refusals.next()?;
    Some(Doubt::DroppedEdgeCases {
        count: 1 + refusals.count(),
        first_reason: [std::slice::from_ref(&first.message), &first.notes]
            .concat()
            .join(": "),
    })
}

/// One doubt for each suite that repeats earlier tests. A sample may well be repeated among the secret
/// tests, and an exhaustive suite cannot help repeating the small ones.
fn duplicates(drafts: &[Draft], plan: &Plan) -> Vec<Doubt> {
    let listed = plan
        .declared
        .iter()
        .filter(|suite| matches!(suite.source, Source::Listed(_)));
    let listed: HashSet<&str> = listed
        .map(|declared| declared.suite.name.as_str())
        .collect();
    let mut seen = HashMap::new();
    let mut doubts = Vec::new();
    for suite in drafts.chunk_by(|a, b| a.input.suite == b.input.suite) {
        let name = &suite[0].input.suite;
        if suite[0]
            .case
            .is_some_and(|case| case.suite == cairn_problem::SAMPLE_SUITE)
        {
            continue;
        }
        let pairs: Vec<_> = (suite.iter().map(|draft| &draft.input))
            .filter_map(|input| {
                let first = *seen.entry(input.digest).or_insert(input);
                let excused = listed.contains(&*first.suite) != listed.contains(&**name);
                (first.name != input.name && !excused)
                    .then(|| (first.name.clone(), input.name.clone()))
            })
            .collect();
        if !pairs.is_empty() {
            doubts.push(Doubt::Duplicates {
                suite: name.clone(),
                pairs,
            });
        }
    }
    doubts
}
