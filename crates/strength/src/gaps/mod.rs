//! What the tests hold, without running anything: the bounds that they reach, and their answers.

mod answers;
mod branches;
mod set_cover;
mod variety;
mod wrong_solutions;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use cairn_generate::{Bound, Generator, Scale, Seed, Version};
use cairn_problem::{Diagnostic, Problem, Test};
use cairn_spec::Input;

pub(crate) use self::answers::answer_features;
use self::answers::{Class, Kind, MAX_WORDS};
pub use self::answers::{Column, Spread};
pub use self::branches::{Branches, UnreachedBranch};
pub(crate) use self::branches::{Profiler, counters};
pub(crate) use self::set_cover::{CoverSet, cover};
pub(crate) use self::variety::{MAX_VARIED_BYTES, Variety};
pub use self::wrong_solutions::WrongSolution;
use crate::harness::{Candidate, Harness};
use crate::supply::{Supply, Trust};

/// A problem whose inputs have fewer values has no large inputs.
const LEAST_LARGE: usize = 25;

/// Something that some test should do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Property {
    Reaches(usize),
    Answers(Kind),
    AnswersWhenLarge(Kind),
}

pub struct BoundReached {
    /// Such as `p = 1000`.
    pub bound: String,
    pub subtask: Option<String>,
    /// How many tests reach it.
    pub tests: usize,
    /// Whether no test reaches it though a valid input does.
    pub is_gap: bool,
}

/// A kind of answer that some valid input has, and no test.
pub struct MissingAnswer {
    pub column: String,
    /// A word such as `No`, or a class of numbers such as `zero`.
    pub kind: String,
    /// Whether small tests have it, and only large ones lack it.
    pub only_when_large: bool,
    /// Whether it is a word that no test has. The others are advice.
    pub is_gap: bool,
    pub input: Vec<u8>,
}

/// The problem, or a subtask that narrows it.
struct Scope {
    subtask: Option<String>,
    generator: Generator,
}

pub(crate) struct Gaps {
    scopes: Vec<Scope>,
    /// Each with the index of its scope.
    bounds: Vec<(usize, Bound)>,
    /// An input of this many values is large: half of the most that one can have.
    pub large: Option<usize>,
    /// How many tests have each property.
    seen: BTreeMap<Property, usize>,
    /// For each property that no test has, the shortest input found with it.
    found: BTreeMap<Property, Candidate>,
    /// The words seen in each column, up to one more than makes it free text.
    words: BTreeMap<usize, BTreeSet<String>>,
}

impl Gaps {
    pub fn of(harness: &Harness, tests: &[Test]) -> Result<(Self, Spread), Diagnostic> {
        let mut gaps = Self::blank(harness.problem, harness.supply);
        let read =
            |path: &Path| fs::read(path).map_err(|error| Diagnostic::io("read", path, error));
        let properties = harness.pool().try_map(tests, |test| {
            let input = match &harness.problem.spec {
                Some(spec) => spec.read(&read(&test.input)?).ok(),
                None => None,
            };
            Ok::<_, Diagnostic>(gaps.properties(input.as_ref(), &read(&test.answer)?))
        })?;
        for seen in properties.into_iter().flatten() {
            gaps.note_word(&seen);
            *gaps.seen.entry(seen).or_default() += 1;
        }
        let mut spread = Spread::default();
        if harness.judge().needs_answers() {
            for test in tests {
                spread.add(&read(&test.answer)?);
            }
        }
        Ok((gaps, spread))
    }

    fn blank(problem: &Problem, supply: &Supply) -> Self {
        // A new case cannot join a subtask that picks its tests by name.
        let subtasks = problem.subtasks.iter().filter(|it| !it.picks_by_name());
        let subtasks = subtasks.filter_map(|it| Some((Some(it.name.clone()), it.spec.as_ref()?)));
        let scopes = problem.spec.iter().map(|spec| (None, spec)).chain(subtasks);
        let scopes = scopes.filter(|_| supply.draws());
        let scopes: Vec<_> = scopes
            .map(|(subtask, spec)| Scope {
                subtask,
                generator: Generator::new(spec, Version::NEWEST),
            })
            .collect();
        let bounds = scopes.iter().enumerate().flat_map(|(index, scope)| {
            scope
                .generator
                .bounds()
                .into_iter()
                .map(move |it| (index, it))
        });
        let seed = Seed::for_test(problem.seed, "greatest", 0);
        let greatest = |step| {
            scopes
                .first()?
                .generator
                .explore(seed, step, Scale::Greatest)
        };
        let most = (0..4).filter_map(greatest).map(|it| it.size()).max();
        Self {
            bounds: bounds.filter(|_| supply.trust == Trust::Stated).collect(),
            large: most.map(|it| it / 2).filter(|&it| it >= LEAST_LARGE),
            scopes,
            seen: BTreeMap::new(),
            found: BTreeMap::new(),
            words: BTreeMap::new(),
        }
    }

    fn properties(&self, input: Option<&Input>, answer: &[u8]) -> Vec<Property> {
        let kinds = answers::kinds(answer);
        let mut properties: Vec<_> = kinds.iter().cloned().map(Property::Answers).collect();
        let Some(input) = input else {
            return properties;
        };
        if self.large.is_some_and(|large| input.size() >= large) {
            properties.extend(kinds.into_iter().map(Property::AnswersWhenLarge));
        }
        let is_within = |scope: &Scope| scope.generator.spec().satisfied_by(input);
        let within: Vec<_> = self
            .scopes
            .iter()
            .map(|it| it.subtask.is_none() || is_within(it))
            .collect();
        let reached = self
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, (scope, bound))| {
                within[*scope] && self.scopes[*scope].generator.reaches(input, bound)
            });
        properties.extend(reached.map(|(index, _)| Property::Reaches(index)));
        properties
    }

    fn note_word(&mut self, seen: &Property) {
        if let Property::Answers(Kind {
            column,
            class: Class::Word(word),
        }) = seen
        {
            let words = self.words.entry(*column).or_default();
            if words.len() <= MAX_WORDS {
                words.insert(word.clone());
            }
        }
    }

    fn is_lacking(&self, wanted: &Property) -> bool {
        let is_free_text = match wanted {
            Property::Answers(kind) | Property::AnswersWhenLarge(kind) => {
                let words = self.words.get(&kind.column);
                words.is_some_and(|words| words.len() > MAX_WORDS)
            }
            Property::Reaches(_) => false,
        };
        !is_free_text && !self.seen.contains_key(wanted)
    }

    /// The properties of a candidate that no test has.
    pub fn news(&self, candidate: &Candidate) -> Vec<Property> {
        let mut properties = self.properties(Some(&candidate.input), &candidate.answer);
        properties.retain(|it| self.is_lacking(it));
        properties
    }

    /// Whether [`Gaps::offer`] would keep it.
    pub fn wants(&self, candidate: &Candidate) -> bool {
        let is_shortest = |new| {
            self.found
                .get(new)
                .is_none_or(|it| candidate.text.len() < it.text.len())
        };
        self.news(candidate).iter().any(is_shortest)
    }

    /// Keeps a candidate if it is the shortest yet with a property that the tests lack.
    pub fn offer(&mut self, candidate: &Candidate) {
        for new in self.news(candidate) {
            self.note_word(&new);
            let best = self.found.get(&new);
            if best.is_none_or(|best| candidate.text.len() < best.text.len()) {
                self.found.insert(new, candidate.clone());
            }
        }
    }

    /// Inputs made to reach the bounds that no test reaches.
    pub fn reaching(&self, problem_seed: u64) -> Vec<Input> {
        let bounds = self.bounds.iter().enumerate();
        let unreached = bounds.filter(|(index, _)| self.is_lacking(&Property::Reaches(*index)));
        let draw = |(index, (scope, bound)): (usize, &(usize, Bound))| {
            let seed = Seed::for_test(problem_seed, "reach", index as u64);
            self.scopes[*scope].generator.reach(bound, seed)
        };
        unreached.filter_map(draw).collect()
    }

    pub fn found(&self) -> impl Iterator<Item = (&Property, &Candidate)> {
        self.found.iter().filter(|(it, _)| self.is_lacking(it))
    }

    pub fn bounds(&self) -> Vec<BoundReached> {
        let describe = |(index, (scope, bound)): (usize, &(usize, Bound))| BoundReached {
            bound: bound.to_string(),
            subtask: self.scopes[*scope].subtask.clone(),
            tests: self
                .seen
                .get(&Property::Reaches(index))
                .copied()
                .unwrap_or(0),
            is_gap: self.found.contains_key(&Property::Reaches(index)),
        };
        self.bounds.iter().enumerate().map(describe).collect()
    }

    pub fn missing_answers(&self) -> Vec<MissingAnswer> {
        let describe = |(lacking, candidate): (&Property, &Candidate)| {
            let (kind, only_when_large) = match lacking {
                Property::Answers(kind) => (kind, false),
                Property::AnswersWhenLarge(kind)
                    if !self.is_lacking(&Property::Answers(kind.clone())) =>
                {
                    (kind, true)
                }
                _ => return None,
            };
            Some(MissingAnswer {
                column: answers::label(kind.column),
                kind: kind.class.to_string(),
                only_when_large,
                is_gap: lacking.is_essential(),
                input: candidate.text.clone(),
            })
        };
        self.found().filter_map(describe).collect()
    }

    /// What a test with this property does, to follow the test's name.
    pub fn describe(&self, wanted: &Property) -> String {
        let place = |kind: &Kind| match kind.column {
            0 => String::new(),
            column => format!(" in {}", answers::label(column)),
        };
        match wanted {
            Property::Reaches(index) => {
                let (scope, bound) = &self.bounds[*index];
                match &self.scopes[*scope].subtask {
                    Some(subtask) => format!("reaches {bound} in {subtask}"),
                    None => format!("reaches {bound}"),
                }
            }
            Property::Answers(kind) => format!("answers {}{}", kind.class, place(kind)),
            Property::AnswersWhenLarge(kind) => {
                format!("answers {}{} when large", kind.class, place(kind))
            }
        }
    }
}

impl Property {
    /// Whether the lack of it fails an audit.
    pub fn is_essential(&self) -> bool {
        matches!(
            self,
            Self::Reaches(_)
                | Self::Answers(Kind {
                    class: Class::Word(_),
                    ..
                })
        )
    }
}
