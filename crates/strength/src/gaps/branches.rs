//! The accepted solutions, built with counters: the branches that no test reaches, and how near the
//! tests come to the most work that an input was found to cause.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_judge::{Counter, Executable, SourceLine};
use cairn_problem::{Diagnostic, Test};

use crate::harness::{Candidate, Harness, InputSource, Judgeable};
use crate::search::{Deadline, Guide, OUT_OF_TIME, Profile, QUICK_BYTES, Site, TOTAL, thought};

/// Each runs on every input that is tried.
const MAX_PROGRAMS: usize = 3;
/// Counters may slow a program down this many times.
const COUNTING_COST: u32 = 5;

/// What the counters show of one accepted solution.
pub struct Branches {
    pub name: String,
    /// How many lines with a branch the tests reach; `None` if the lines could not be told.
    pub reached: Option<usize>,
    pub unreached: Vec<UnreachedBranch>,
    /// The most branches and comparisons that it passes on a test, and on any input tried.
    pub tests_work: u64,
    pub most_work: u64,
    /// The bytes of the input with the most work, if that is no test.
    pub most_work_bytes: Option<usize>,
}

/// A line that no test runs, and a valid input that does.
pub struct UnreachedBranch {
    pub line: usize,
    pub code: String,
    pub input: Vec<u8>,
}

struct Counted {
    name: String,
    path: PathBuf,
    program: Executable,
    /// Otherwise the time ran out, and its counters only guide the search.
    has_met_all_tests: bool,
}

#[derive(Default)]
pub(crate) struct Profiler {
    programs: Vec<Counted>,
    pub guide: Guide,
}

impl Profiler {
    /// Runs the solutions on the tests. `unmeasured` gets those that give no counters, with the reason.
    pub fn new(
        harness: &Harness,
        source: &InputSource,
        solutions: &[(PathBuf, String)],
        (tests, deadline): (&[Test], Deadline),
        unmeasured: &mut Vec<(String, String)>,
    ) -> Result<Self, Diagnostic> {
        let mut profiler = Self::default();
        let mut profiles = vec![Profile::new(); tests.len()];
        for (path, name) in solutions {
            let measured = match profiler.programs.len() {
                MAX_PROGRAMS => Err(format!("only {MAX_PROGRAMS} solutions get counters")),
                1.. if deadline.has_passed() => Err(OUT_OF_TIME.to_owned()),
                _ => on_tests(harness, path, tests, deadline)?,
            };
            match measured {
                Ok((program, counters)) => {
                    let has_met_all_tests = counters.iter().all(|it| !it.is_empty());
                    if !has_met_all_tests {
                        unmeasured.push((name.clone(), OUT_OF_TIME.to_owned()));
                    }
                    profiles
                        .iter_mut()
                        .zip(counters)
                        .for_each(|(all, own)| all.push(own));
                    profiler.programs.push(Counted {
                        name: name.clone(),
                        path: path.clone(),
                        program,
                        has_met_all_tests,
                    });
                }
                Err(reason) => unmeasured.push((name.clone(), reason)),
            }
        }
        let read =
            |path: &Path| fs::read(path).map_err(|error| Diagnostic::io("read", path, error));
        let values = harness.pool().try_map(tests, |test| {
            let input = source.generator.spec().read(&read(&test.input)?);
            Ok::<_, Diagnostic>(input.map_or(usize::MAX, |it| it.size()))
        })?;
        for ((test, profile), values) in tests.iter().zip(&profiles).zip(values) {
            profiler
                .guide
                .add_test(values, profile, &read(&test.answer)?);
        }
        Ok(profiler)
    }

    /// Also gives how long the programs thought. Those that take long to start leave some inputs out.
    pub fn profile(
        &self,
        harness: &Harness,
        candidate: &Candidate,
        start_cost: usize,
    ) -> Result<(Profile, Duration), Diagnostic> {
        let (mut profile, mut time) = (Profile::new(), Duration::ZERO);
        for Counted { program, .. } in &self.programs {
            let own_cost = crate::harness::start_cost(program);
            let mut counters = Vec::new();
            if candidate.is_one_in(own_cost.div_ceil(start_cost)) {
                let cpu;
                (counters, cpu) = harness.count(program, candidate, harness.time_limit() * 2)?;
                time += thought(cpu, own_cost);
            }
            profile.push(counters);
        }
        Ok((profile, time))
    }

    pub fn whole_profile(
        &self,
        harness: &Harness,
        candidate: &Candidate,
    ) -> Result<Profile, Diagnostic> {
        harness.pool().try_map(&self.programs, |it| {
            counters(harness, &it.program, candidate)
        })
    }

    /// The line of each site that was passed, where that is known.
    pub fn lines(&self, harness: &Harness) -> BTreeMap<Site, SourceLine> {
        let mut lines = BTreeMap::new();
        for (program, counted) in (0..).zip(&self.programs) {
            let own = self
                .guide
                .sites()
                .filter(|it| it.program == program && it.site != TOTAL);
            let sites = Vec::from_iter(own.map(|it| it.site).collect::<BTreeSet<_>>());
            let found = harness
                .runner
                .source_lines(&counted.program, &sites)
                .unwrap_or_default();
            lines.extend(
                sites
                    .into_iter()
                    .zip(found)
                    .filter_map(|(site, line)| Some((Site { program, site }, line?))),
            );
        }
        lines
    }

    pub fn name(&self, program: u8) -> Option<&str> {
        Some(&self.programs.get(usize::from(program))?.name)
    }

    pub fn summary(&self, harness: &Harness) -> Result<Vec<Branches>, Diagnostic> {
        let (lines, most, entries) = (
            self.lines(harness),
            self.guide.most_counts(),
            self.guide.entries(),
        );
        let summarise = |(program, counted): (u8, &Counted)| {
            let own = || {
                lines
                    .iter()
                    .filter(move |(site, _)| site.program == program)
            };
            let reached: BTreeSet<_> = own()
                .filter(|(site, _)| self.guide.tests_count(**site) > 0)
                .map(|(_, it)| it.number)
                .collect();
            let mut shortest = BTreeMap::<usize, &[u8]>::new();
            for entry in &entries {
                for counter in entry
                    .profile
                    .get(usize::from(program))
                    .into_iter()
                    .flatten()
                {
                    if let Some(line) = lines.get(&Site {
                        program,
                        site: counter.site,
                    }) && !line.is_inlined
                        && !reached.contains(&line.number)
                    {
                        let text = &entry.candidate.text[..];
                        let known = shortest.entry(line.number).or_insert(text);
                        *known = std::cmp::min_by_key(*known, text, |it| it.len());
                    }
                }
            }
            let (_, source) = harness.runner.source(&counted.path)?;
            let unreached = shortest.into_iter().map(|(line, input)| UnreachedBranch {
                line,
                code: source
                    .lines()
                    .nth(line.saturating_sub(1))
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
                input: input.to_vec(),
            });
            let total = Site {
                program,
                site: TOTAL,
            };
            let tests_work = self.guide.tests_count(total);
            let found = most.get(&total).filter(|it| it.0 > tests_work);
            Ok(Branches {
                name: counted.name.clone(),
                reached: (!reached.is_empty()).then_some(reached.len()),
                unreached: unreached.collect(),
                tests_work,
                most_work: found.map_or(tests_work, |it| it.0),
                most_work_bytes: found.map(|it| it.1.candidate.text.len()),
            })
        };
        let programs = (0..).zip(&self.programs);
        programs
            .filter(|it| it.1.has_met_all_tests)
            .map(summarise)
            .collect()
    }
}

type OnTests = Result<(Executable, Vec<Vec<Counter>>), String>;

fn on_tests(
    harness: &Harness,
    path: &Path,
    tests: &[Test],
    deadline: Deadline,
) -> Result<OnTests, Diagnostic> {
    let Some(program) = harness.with_counters(path, None) else {
        return Ok(Err(
            "it cannot be built with counters, which C, C++, Rust and Python take".to_owned(),
        ));
    };
    // The first test without counters ends it: each may have cost a long wait.
    let counted = harness.pool().try_map(tests, |test| {
        if test.input_size > QUICK_BYTES && deadline.has_passed() {
            return Ok(Vec::new());
        }
        match counters(harness, &program, test) {
            Ok(counters) if counters.is_empty() => {
                Err(Ok(format!("it gave no counts on {}", test.name)))
            }
            other => other.map_err(Err),
        }
    });
    match counted {
        Ok(counted) => Ok(Ok((program, counted))),
        Err(reason) => reason.map(Err),
    }
}

/// None if it crashes, is stopped or leaves by `_exit`.
pub(crate) fn counters(
    harness: &Harness,
    program: &Executable,
    case: &impl Judgeable,
) -> Result<Vec<Counter>, Diagnostic> {
    Ok(harness
        .count(program, case, harness.time_limit() * COUNTING_COST)?
        .0)
}
