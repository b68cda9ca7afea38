//! Which tests there are to make, before any is made.

use std::collections::{HashMap, HashSet};

use cairn_generate::{Generator, Recipe, Version};
use cairn_problem::{Case, Diagnostic, Problem, Program, Suite, SuiteSource, caps, numbered};
use cairn_spec::{Input, SpecError};

use super::derived::DerivedSuite;
use cairn_judge::{Executable, Runner};

pub(super) struct TestList<'a> {
    pub cases: &'a [Case],
    pub declared: Vec<DeclaredSuite<'a>>,
    pub derived: Vec<DerivedSuite<'a>>,
}

/// A `[[suite]]`, ready to draw from.
pub(super) struct DeclaredSuite<'a> {
    pub suite: &'a Suite,
    pub count: usize,
    pub source: SuiteInputs<'a>,
}

pub(super) enum SuiteInputs<'a> {
    Drawn(Box<Generator>, Recipe),
    Listed(Vec<Input>),
    /// Commands that share the suite's tests equally, in turn.
    Outside(Vec<(&'a Program, Executable)>),
}

/// One test to make.
pub(super) enum PlannedTest<'a> {
    Case(&'a Case),
    Declared(&'a DeclaredSuite<'a>, usize),
    Probe(&'a DerivedSuite<'a>, usize),
}

impl<'a> TestList<'a> {
    pub fn new(
        problem: &'a Problem,
        runner: &Runner,
        cases: &'a [Case],
        version: Version,
        derive: impl FnOnce() -> Result<Vec<DerivedSuite<'a>>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let pool = runner.pool();
        let suites: Vec<&Suite> = problem.suites.iter().collect();
        let list = Self {
            cases,
            declared: pool.try_map(&suites, |suite| {
                DeclaredSuite::new(suite, problem, runner, version)
            })?,
            derived: derive()?,
        };
        list.check_names()?;
        Ok(list)
    }

    /// In the order of the finished tests.
    pub fn planned(&self) -> Vec<PlannedTest<'_>> {
        let slots = self.declared.iter().flat_map(|suite| {
            (0..suite.count).map(move |index| PlannedTest::Declared(suite, index))
        });
        let probes = self.derived.iter().flat_map(|suite| {
            (0..suite.probes.len()).map(move |index| PlannedTest::Probe(suite, index))
        });
        self.cases
            .iter()
            .map(PlannedTest::Case)
            .chain(slots)
            .chain(probes)
            .collect()
    }

    fn check_names(&self) -> Result<(), Diagnostic> {
        let planned = self.planned();
        if planned.len() > caps::TESTS {
            let (found, most) = (planned.len(), caps::TESTS);
            return Err(Diagnostic::usage(format!(
                "the problem has {found} tests, and may have at most {most}"
            )));
        }
        let mut seen = HashMap::new();
        for test in &planned {
            if let Some(first) = seen.insert(test.name().to_lowercase(), test) {
                let (first, second, name) = (first.origin(), test.origin(), test.name());
                let message = format!("{first} and {second} would both be data/{name}.in");
                return Err(Diagnostic::usage(message).help("rename one of them"));
            }
        }
        Ok(())
    }
}

impl PlannedTest<'_> {
    fn name(&self) -> String {
        match *self {
            Self::Case(case) => case.name.clone(),
            Self::Declared(suite, index) => suite.test_name(index),
            Self::Probe(suite, index) => suite.probes[index].0.clone(),
        }
    }

    fn origin(&self) -> String {
        match self {
            Self::Case(case) => case.origin(),
            Self::Declared(declared, _) => format!("a test of {}", declared.title()),
            Self::Probe(..) => "a derived test".to_owned(),
        }
    }
}

impl<'a> DeclaredSuite<'a> {
    fn new(
        suite: &'a Suite,
        problem: &Problem,
        runner: &Runner,
        version: Version,
    ) -> Result<Self, Diagnostic> {
        let generator = || {
            Ok::<_, Diagnostic>(Generator::new(
                suite.spec.as_ref().unwrap_or(problem.spec()?),
                version,
            ))
        };
        let explain = |error| explain(suite, problem, error);
        let (count, source) = match &suite.source {
            SuiteSource::Drawn { count, shapes } => {
                let generator = generator()?;
                let recipe = generator.recipe(shapes).map_err(explain)?;
                (*count, SuiteInputs::Drawn(Box::new(generator), recipe))
            }
            SuiteSource::Exhaustive => {
                let inputs = generator()?
                    .exhaustive(caps::EXHAUSTIVE_TESTS)
                    .map_err(explain)?;
                (inputs.len(), SuiteInputs::Listed(inputs))
            }
            SuiteSource::Packed => {
                let inputs = generator()?.packed(caps::PACKED_CASES).map_err(explain)?;
                (inputs.len(), SuiteInputs::Listed(inputs))
            }
            SuiteSource::Generator { count, programs } => {
                let built = programs.iter().map(|it| Ok((it, runner.jury(it)?)));
                let built = built.collect::<Result<_, Diagnostic>>()?;
                (count * programs.len(), SuiteInputs::Outside(built))
            }
        };
        Ok(Self {
            suite,
            count,
            source,
        })
    }

    pub fn test_name(&self, index: usize) -> String {
        format!("secret/{}-{}", self.suite.name, numbered(index, self.count))
    }

    /// The command that writes a test, if an outside program does.
    pub fn generator(&self, index: usize) -> Option<(&Program, &Executable)> {
        let SuiteInputs::Outside(commands) = &self.source else {
            return None;
        };
        let (program, generator) = &commands[index * commands.len() / self.count];
        Some((program, generator))
    }

    /// The tests on which its generators are checked: each program's first with a seed, and first without.
    pub fn checked_tests(&self) -> Vec<usize> {
        let mut seen = HashSet::new();
        let is_first = |&index: &usize| {
            let program = self.generator(index).map(|it| it.0);
            program.is_some_and(|it| seen.insert((&it.path, it.mentions("seed"))))
        };
        (0..self.count).filter(is_first).collect()
    }

    pub fn title(&self) -> String {
        format!("suite \"{}\"", self.suite.name)
    }
}

/// An error of the input language that arose in a suite.
pub(super) fn explain(suite: &Suite, problem: &Problem, error: SpecError) -> Diagnostic {
    let error = problem
        .explain(error)
        .within(&format!("suite \"{}\"", suite.name));
    match error.marks.is_empty() {
        true => error.at(&suite.place, ""),
        false => error,
    }
}
