//! Copies a package's tests into `cases/`, and names them as the problem will.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use cairn_problem::{CASES_SUITE, Diagnostic, Digest, SAMPLE_SUITE, file_name, numbered};

use super::importer::Importer;
use crate::names::{Unique, portable, split_extension};

/// A test as the package has it.
pub(super) struct PackageTest {
    pub is_sample: bool,
    /// Its folder in `cases/`; empty for none.
    pub group: String,
    pub stem: String,
    /// The names of its files in the package.
    pub input: String,
    pub answer: Option<String>,
    /// The text itself.
    pub transcript: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct CopyOptions {
    /// A test that stands in several groups becomes one case.
    pub merges_repeats: bool,
    pub converts_crlf: bool,
}

#[derive(Default)]
pub(super) struct Cases {
    /// Each one's suite, and the name by which a subtask picks it.
    names: Vec<(String, String)>,
    /// Each one's files, without their extensions.
    pub places: Vec<String>,
    /// The case for which an output-only task takes a file, by that file's name without extension.
    outputs: HashMap<String, usize>,
}

impl Cases {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn are_all_samples(&self) -> bool {
        self.names.iter().all(|(suite, _)| suite == SAMPLE_SUITE)
    }

    /// What an output of the package is called here, if it is for a test.
    pub fn output_name(&self, name: &str) -> Option<String> {
        let case = self.outputs.get(split_extension(&file_name(name)).0)?;
        Some(format!("{}.out", file_name(&self.names[*case].1)))
    }

    /// Globs that match exactly these cases: one for each whole suite, and the names of the rest.
    pub fn globs(&self, members: &[usize]) -> Vec<String> {
        let members: BTreeSet<usize> = members.iter().copied().collect();
        let (mut globs, mut whole) = (Vec::new(), HashMap::new());
        for &member in &members {
            let (suite, name) = &self.names[member];
            let prefix = &name[..=suite.len()];
            let is_whole = *whole.entry(prefix).or_insert_with(|| {
                let mut all = self.names.iter().enumerate();
                all.all(|(index, (_, name))| !name.starts_with(prefix) || members.contains(&index))
            });
            globs.push(if is_whole {
                format!("{prefix}*")
            } else {
                name.clone()
            });
        }
        globs.sort();
        globs.dedup();
        globs
    }
}

impl Importer<'_> {
    /// Returns the index of the case that each test became. Samples must come first.
    pub fn add_cases(
        &mut self,
        tests: &[PackageTest],
        options: CopyOptions,
    ) -> Result<Vec<usize>, Diagnostic> {
        let samples = tests.iter().filter(|test| test.is_sample).count();
        let (mut names, mut indices) = (Unique::default(), Vec::new());
        let mut known = HashMap::<[Digest; 2], (usize, (bool, &str))>::new();
        self.progress.begin("copying tests", tests.len() as u64);
        for test in tests {
            self.progress.advance(1);
            let input = self.read_test(Some(&test.input), options)?;
            let answer = self.read_test(test.answer.as_ref(), options)?;
            let (index, home) = (self.cases.len(), (test.is_sample, test.group.as_str()));
            if options.merges_repeats {
                let digests = [Digest::of(&input), Digest::of(&answer)];
                let (first, first_home) = *known.entry(digests).or_insert((index, home));
                if first_home != home {
                    indices.push(first);
                    continue;
                }
            }
            let (suite, name, place) = match test.is_sample {
                true => {
                    let name = format!("{SAMPLE_SUITE}/{}", numbered(index, samples));
                    (SAMPLE_SUITE.to_owned(), name.clone(), name)
                }
                false => secret_names(test, &mut names),
            };
            self.write(&format!("cases/{place}.in"), input)?;
            self.write(&format!("cases/{place}.ans"), answer)?;
            if let Some(transcript) = &test.transcript {
                self.write(&format!("cases/{place}.interaction"), transcript)?;
            }
            self.cases.names.push((suite, name));
            self.cases.places.push(format!("cases/{place}"));
            indices.push(index);
        }
        for (test, &case) in tests.iter().zip(&indices) {
            let stem = split_extension(&file_name(&test.input)).0.to_owned();
            let cms_number = stem
                .strip_prefix("input")
                .map(|number| format!("output_{number:0>3}"));
            self.cases.outputs.extend(
                cms_number
                    .into_iter()
                    .chain([stem])
                    .map(|name| (name, case)),
            );
        }
        Ok(indices)
    }

    fn read_test(
        &mut self,
        name: Option<&String>,
        options: CopyOptions,
    ) -> Result<Vec<u8>, Diagnostic> {
        let Some(name) = name else {
            return Ok(Vec::new());
        };
        let path = self.files.path(name)?;
        let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
        if options.converts_crlf && bytes.ends_with(b"\r\n") {
            self.note("the tests had Windows line ends, and now have LF");
            return Ok(cairn_problem::with_lf(&bytes));
        }
        Ok(bytes)
    }
}

/// A secret test's suite, its name and its place in `cases/`.
fn secret_names(test: &PackageTest, names: &mut Unique) -> (String, String, String) {
    let suite = match portable(&test.group) {
        _ if test.group.is_empty() => CASES_SUITE.to_owned(),
        suite if suite.eq_ignore_ascii_case(SAMPLE_SUITE) => suite + "s",
        suite => suite,
    };
    let name = names.take(&format!("{suite}-{}", portable(&test.stem)), "");
    let stem = &name[suite.len() + 1..];
    let place = match suite == CASES_SUITE {
        true => stem.to_owned(),
        false => format!("{suite}/{stem}"),
    };
    (suite, name, place)
}
