//! The derived tests of the problem and of each subtask: as the lock has them, or chosen afresh.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cairn_generate::{Choice, Generator, Probe, Request, Seed, Version};
use cairn_problem::{ChosenSuite, DERIVED_SUITE, Diagnostic, Digest, Problem, Subtask, numbered};
use cairn_spec::Spec;

use super::examiner::Programs;
use super::maker::Maker;
use super::warnings::Warning;

/// By the name of the suite.
pub(super) type Choices = BTreeMap<String, ChosenSuite>;

pub(super) struct DerivedSuite<'a> {
    pub suite: String,
    pub subtask: Option<&'a Subtask>,
    pub generator: Generator,
    /// Each with the name of its test.
    pub probes: Vec<(String, Probe)>,
    /// The inputs that choosing kept, by their places in `probes`.
    pub texts: Vec<Option<Arc<[u8]>>>,
    /// `None` under generator 1, which chooses nothing.
    pub chosen: Option<ChosenSuite>,
    pub warnings: Vec<Warning>,
    /// What choosing could not do.
    pub notes: Vec<String>,
}

impl<'a> DerivedSuite<'a> {
    fn new(
        subtask: Option<&'a Subtask>,
        spec: &Spec,
        problem: &Problem,
        version: Version,
    ) -> Result<Self, Diagnostic> {
        let suite = subtask.map_or(DERIVED_SUITE.to_owned(), |it| {
            format!("{}-{DERIVED_SUITE}", it.name)
        });
        let generator = Generator::new(spec, version);
        generator
            .check_derivable()
            .map_err(|error| problem.explain(error).within(&format!("suite \"{suite}\"")))?;
        Ok(Self {
            suite,
            subtask,
            generator,
            probes: Vec::new(),
            texts: Vec::new(),
            chosen: None,
            warnings: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn seed(&self, problem: &Problem) -> Seed {
        Seed::for_test(problem.seed, &self.suite, 0)
    }

    /// Of all in problem.toml that the choice rests on. Locks hold it, so it may never be made otherwise.
    fn description(&self, problem: &Problem) -> Digest {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let mut parts = vec![format!(
            "{} {} {}",
            problem.seed,
            problem.auto_count,
            problem.auto_bytes.bytes()
        )];
        parts.extend(
            problem
                .layout
                .iter()
                .flat_map(|it| it.lines())
                .map(|it| it.trim_end().to_owned())
                .filter(|it| !it.is_empty()),
        );
        let narrowing = self.subtask.iter().flat_map(|it| &it.constraints);
        parts.extend(
            problem
                .constraints
                .iter()
                .chain(narrowing)
                .map(|it| squeezed(&it.text)),
        );
        parts.extend(
            problem
                .constants
                .iter()
                .map(|(name, value)| format!("{name}={value}")),
        );
        let never = problem
            .never_answer
            .iter()
            .chain(self.subtask.iter().flat_map(|it| &it.never_answer));
        parts.extend(never.map(|it| format!("never {}", it.pattern())));
        parts.extend(
            self.subtask
                .iter()
                .flat_map(|it| &it.answer)
                .map(|it| format!("answer {}", it.pattern())),
        );
        parts.extend(
            problem
                .repair
                .iter()
                .chain(&problem.validators)
                .map(|it| format!("{} {}", it.name, it.args.join(" "))),
        );
        Digest::of_parts(parts)
    }
}

/// The tests of a chosen suite, as the lock's files name them.
pub(super) fn test_names<'a>(
    suite: &'a str,
    chosen: &'a ChosenSuite,
) -> impl Iterator<Item = String> {
    chosen
        .tests
        .keys()
        .map(move |name| format!("secret/{suite}-{name}"))
}

impl<'a> Maker<'a> {
    /// The suites in `outdated` are chosen afresh whatever is stored.
    pub fn derive(&self, outdated: &BTreeSet<String>) -> Result<Vec<DerivedSuite<'a>>, Diagnostic> {
        let (problem, pool) = (self.problem, self.jury.runner.pool());
        let Some(whole) = problem.spec.as_ref().filter(|_| problem.auto_count > 0) else {
            return Ok(Vec::new());
        };
        let narrower = problem
            .subtasks
            .iter()
            .filter(|it| it.spec.is_some() || it.restricts_answers());
        let parts: Vec<_> = [None].into_iter().chain(narrower.map(Some)).collect();
        let version = self.snapshot.generator;
        let mut suites = pool.try_map(&parts, |&subtask| {
            let spec = subtask.and_then(|it| it.spec.as_ref()).unwrap_or(whole);
            let mut suite = DerivedSuite::new(subtask, spec, problem, version)?;
            match version {
                Version::V1 => suite.probes = edge_cases(&suite, problem),
                Version::V2 => {
                    let stored = self
                        .snapshot
                        .stored_choice(&suite.suite, suite.description(problem));
                    suite.chosen = stored
                        .filter(|_| !outdated.contains(&suite.suite))
                        .map(|it| it.0.clone());
                }
            }
            Ok::<_, Diagnostic>(suite)
        })?;
        if version >= Version::V2 && suites.iter().any(|it| it.chosen.is_none()) {
            self.choose(&mut suites)?;
        }
        for suite in &mut suites {
            let seed = suite.seed(problem);
            for chosen in suite.chosen.iter() {
                let probes = chosen.tests.iter().map(|(name, derivation)| {
                    Probe::derived(name.clone(), derivation.clone(), seed)
                });
                suite.probes = test_names(&suite.suite, chosen).zip(probes).collect();
            }
        }
        Ok(suites)
    }

    fn choose(&self, suites: &mut [DerivedSuite]) -> Result<(), Diagnostic> {
        let (problem, pool) = (self.problem, self.jury.runner.pool());
        let wants = pool.map(suites, |it| {
            it.generator
                .full_size()
                .bytes
                .saturating_mul(problem.auto_count as u64)
        });
        let shares = share_out(problem.auto_bytes.bytes(), &wants);
        self.progress.begin("compiling the reference", 0);
        let programs = Programs::new(self)?;
        self.progress.begin("choosing tests", 0);
        let open: Vec<usize> = (0..suites.len())
            .filter(|&it| suites[it].chosen.is_none())
            .collect();
        let chosen = pool.try_map(&open, |&place| {
            let suite = &suites[place];
            let request = Request {
                count: problem.auto_count,
                seed: suite.seed(problem),
                bytes: shares[place],
                pace: programs.pace(),
                suites: suites.len(),
            };
            let choice = programs.choose(suite, request)?;
            let mut warnings = Vec::new();
            if let Some(derivation) = choice.failures.first() {
                let input = suite.generator.derived_input(derivation, request.seed);
                warnings.extend(self.further_failure(suite, input, choice.failures.len())?);
            }
            let notes = notes(&choice, &suite.suite, place == 0);
            let name = |(index, (name, derivation))| {
                (
                    format!("{}-{name}", numbered(index, problem.auto_count)),
                    derivation,
                )
            };
            let tests = choice.tests.into_iter().enumerate().map(name).collect();
            Ok::<_, Diagnostic>((
                ChosenSuite {
                    description: suite.description(problem),
                    tests,
                },
                choice.texts,
                warnings,
                notes,
            ))
        })?;
        for (place, (chosen, texts, warnings, notes)) in open.into_iter().zip(chosen) {
            let suite = &mut suites[place];
            (suite.chosen, suite.texts) = (Some(chosen), texts);
            (suite.warnings, suite.notes) = (warnings, notes);
        }
        Ok(())
    }
}

fn edge_cases(suite: &DerivedSuite, problem: &Problem) -> Vec<(String, Probe)> {
    let name = |(index, probe): (usize, Probe)| {
        let number = numbered(index, problem.auto_count);
        (
            format!("secret/{}-{number}-{}", suite.suite, probe.name),
            probe,
        )
    };
    let probes = suite.generator.edge_cases(problem.auto_count, problem.seed);
    probes.into_iter().enumerate().map(name).collect()
}

/// Equal shares, but what the modest do not want goes to the others.
fn share_out(total: u64, wants: &[u64]) -> Vec<u64> {
    let mut order: Vec<usize> = (0..wants.len()).collect();
    order.sort_by_key(|&it| wants[it]);
    let (mut shares, mut left) = (vec![0; wants.len()], total);
    for (served, place) in order.into_iter().enumerate() {
        shares[place] = left / (wants.len() - served) as u64;
        left -= shares[place].min(wants[place]);
    }
    shares
}

/// No warnings: one depends on the clock, and a subtask is meant to lack some traits.
fn notes(choice: &Choice, suite: &str, is_whole_problem: bool) -> Vec<String> {
    let (tried, lacking) = (choice.tried, choice.lacking.join(", "));
    let cut_short = choice.is_cut_short.then(|| {
        format!("the clock ended the search for suite \"{suite}\" after {tried} candidates; commit problem.lock, as another machine may choose otherwise")
    });
    let lacking = (is_whole_problem && !lacking.is_empty()).then(|| {
        format!("no large draw kept these traits; the constraints may rule them out: {lacking}")
    });
    cut_short.into_iter().chain(lacking).collect()
}
