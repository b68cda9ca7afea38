//! Tests that are given rather than generated: samples and the files in `cases/`.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cairn_spec::{Input, InputError, Spec};

use crate::files::{draft, extension, walk_files};
use crate::fragments::within_string;
use crate::text::{read_up_to, tidy_input, tidy_lines, too_large};
use crate::{
    CASES_SUITE, Diagnostic, Digest, Place, Problem, SAMPLE_SUITE, caps, read_text, recipe, shown,
};

#[derive(Clone, Debug)]
pub struct Case {
    /// The name of the test that it becomes.
    pub name: String,
    pub suite: String,
    pub input: Content,
    pub answer: Option<Content>,
    /// For a sample of an interactive problem, in the form of Kattis's `.interaction` files.
    pub transcript: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A string in problem.toml.
    Inline(String, Place),
    File(PathBuf),
}

impl Content {
    fn read(&self) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::Inline(text, _) => Ok(text.clone().into_bytes()),
            Self::File(path) if extension(path) == recipe::EXTENSION => {
                recipe::expand(&read_text(path)?, (caps::TEST_MIB << 20) as usize).map_err(|why| {
                    Diagnostic::usage(format!("{} gives no input: {why}", shown(path)))
                        .help("docs/test-strength.md describes recipes")
                })
            }
            Self::File(path) => read_up_to(path, caps::TEST_MIB),
        }
    }

    /// Points a diagnostic at the text, if problem.toml holds it.
    pub fn mark(&self, diagnostic: Diagnostic, label: &str) -> Diagnostic {
        match self {
            Self::Inline(_, place) => diagnostic.at(place, label),
            Self::File(_) => diagnostic,
        }
    }
}

impl Case {
    /// What the user calls it: `sample 2` or `cases/tricky.in`.
    pub fn origin(&self) -> String {
        match &self.input {
            Content::File(path) => shown(path),
            Content::Inline(..) => {
                let number = crate::test::stem(&self.name).trim_start_matches('0');
                format!("sample {number}")
            }
        }
    }

    /// The input in its clean form and, if there is a layout, its values, which meet the constraints.
    pub fn read_input(&self, problem: &Problem) -> Result<(Vec<u8>, Option<Input>), Diagnostic> {
        let written = self.input.read()?;
        let Some(spec) = &problem.spec else {
            return Ok((self.input.verbatim(written), None));
        };
        if let Ok(input) = spec.read(&written) {
            return Ok((written, Some(input)));
        }
        match read_untidy(spec, written) {
            (text, Ok(input)) => Ok((text, Some(input))),
            (text, Err(error)) => Err(self.explain(problem, &text, &error)),
        }
    }

    /// The hand-written answer in its clean form.
    pub fn read_answer(&self, problem: &Problem) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(answer) = &self.answer else {
            return Ok(None);
        };
        let written = answer.read()?;
        Ok(Some(match problem.spec {
            None => answer.verbatim(written),
            Some(_) if problem.checker.minds_spaces() => with_last_lf(&written),
            Some(_) => tidy_lines(&written),
        }))
    }

    fn explain(&self, problem: &Problem, text: &[u8], error: &InputError) -> Diagnostic {
        let mut diagnostic = problem.explain_input(&self.origin(), text, error);
        if let Content::Inline(written, place) = &self.input {
            let token = text.iter().skip(error.offset);
            let end = error.offset + token.take_while(|byte| !byte.is_ascii_whitespace()).count();
            let unchanged = text
                .get(..end)
                .is_some_and(|start| written.as_bytes().starts_with(start));
            diagnostic.marks[0].place = match unchanged {
                true => within_string(place, error.offset..end),
                false => place.clone(),
            };
        }
        diagnostic
    }
}

impl Content {
    /// Without a layout nothing says which bytes matter, so a file is kept as it is.
    fn verbatim(&self, written: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Inline(..) => with_last_lf(&written),
            Self::File(_) => written,
        }
    }
}

/// Reads an input whatever its blanks and line ends, and gives the text that was read.
pub fn read_untidy(spec: &Spec, written: Vec<u8>) -> (Vec<u8>, Result<Input, InputError>) {
    // An input may end in empty lines, for arrays of length 0, which editors add and strip.
    const MAX_EMPTY_LINES: usize = 16;
    let mut text = tidy_input(written);
    let (length, first) = (text.len(), spec.read(&text));
    if first.as_ref().is_err_and(|it| it.offset + 1 >= length) {
        for added in 1..=MAX_EMPTY_LINES {
            text.resize(length + added, b'\n');
            if let Ok(input) = spec.read(&text) {
                return (text, Ok(input));
            }
        }
        text.truncate(length);
    }
    (text, first)
}

fn with_last_lf(written: &[u8]) -> Vec<u8> {
    let mut text = crate::with_lf(&cairn_checker::text::decode(written).0);
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    text
}

impl Problem {
    /// The secret tests in `cases/`, by name.
    pub fn cases(&self) -> Result<Vec<Case>, Diagnostic> {
        let folder = self.cases_dir();
        let samples = folder.join(SAMPLE_SUITE);
        let mut files = walk_files(&folder)?;
        files.retain(|file| !file.starts_with(&samples));
        let mut cases = pair(files)?;
        let mut taken = HashSet::new();
        for (stem, case) in &mut cases {
            let inside = stem.strip_prefix(&folder).unwrap_or(stem);
            let mut parts: Vec<_> = inside
                .iter()
                .map(|part| portable(&part.to_string_lossy()))
                .collect();
            if parts.len() == 1 {
                parts.insert(0, CASES_SUITE.to_owned());
            }
            case.suite = parts[0].clone();
            case.name = format!("secret/{}", parts.join("-"));
            if !taken.insert(case.name.to_lowercase()) {
                let digest = Digest::of(inside.as_os_str().as_encoded_bytes());
                case.name += &format!("-{digest:.8}");
            }
        }
        let mut cases: Vec<Case> = cases.into_iter().map(|(_, case)| case).collect();
        cases.sort_by(|a, b| (&a.suite, &a.name).cmp(&(&b.suite, &b.name)));
        Ok(cases)
    }

    /// Saves an input as `cases/NAME.in`, or as `NAME-2.in` and so on if that holds another.
    pub fn save_case(&self, name: &str, input: &[u8]) -> Result<PathBuf, Diagnostic> {
        self.save_case_as(name, ["in", recipe::EXTENSION], input)
    }

    /// The same for `cases/NAME.recipe`.
    pub fn save_recipe(&self, name: &str, recipe: &str) -> Result<PathBuf, Diagnostic> {
        self.save_case_as(name, [recipe::EXTENSION, "in"], recipe.as_bytes())
    }

    fn save_case_as(
        &self,
        name: &str,
        [ending, rival]: [&str; 2],
        input: &[u8],
    ) -> Result<PathBuf, Diagnostic> {
        let folder = self.cases_dir();
        let unwritable = |error| Diagnostic::io("write in", &folder, error);
        fs::create_dir_all(&folder).map_err(unwritable)?;
        let mut file = draft(&folder, input).map_err(unwritable)?;
        let name = portable(name);
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(match number {
                1 => format!("{name}.{ending}"),
                _ => format!("{name}-{number}.{ending}"),
            });
            if path.with_extension(rival).exists() {
                continue;
            }
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => {
                    file = refusal.file;
                }
                Err(refusal) => return Err(unwritable(refusal.error)),
            }
            if fs::read(&path).is_ok_and(|saved| saved == input) {
                return Ok(path);
            }
        }
    }
}

/// The samples in `cases/sample/`, not yet named.
pub(crate) fn sample_files(cases: &Path) -> Result<Vec<Case>, Diagnostic> {
    let mut samples = pair(walk_files(&cases.join(SAMPLE_SUITE))?)?;
    // Shorter names first, so that 2.in comes before 10.in.
    samples.sort_by_key(|(stem, _)| {
        stem.to_string_lossy()
            .matches(|c: char| c.is_ascii_digit())
            .count()
    });
    Ok(samples.into_iter().map(|(_, case)| case).collect())
}

/// Joins each `.in` with its `.ans` and `.interaction`, and gives it with their common stem.
fn pair(files: Vec<PathBuf>) -> Result<Vec<(PathBuf, Case)>, Diagnostic> {
    let mut stems = BTreeMap::<PathBuf, [Option<PathBuf>; 3]>::new();
    for file in files {
        let role = match extension(&file).as_str() {
            "in" | recipe::EXTENSION => 0,
            "ans" | "out" => 1,
            "interaction" => 2,
            "md" | "desc" => continue,
            _ if file
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("readme")) =>
            {
                continue;
            }
            _ => {
                let message = format!("{} is neither an input nor an answer", shown(&file));
                let help = "name an input NAME.in and its answer NAME.ans, or move the file away";
                return Err(Diagnostic::usage(message).help(help));
            }
        };
        // Before anything reads it, even for its digest.
        if file
            .metadata()
            .is_ok_and(|it| it.len() > caps::TEST_MIB << 20)
        {
            return Err(too_large(&file, caps::TEST_MIB));
        }
        let slot = &mut stems.entry(file.with_extension("")).or_default()[role];
        if let Some(other) = slot.replace(file.clone()) {
            let message = format!("{} and {} play the same part", shown(&other), shown(&file));
            return Err(Diagnostic::usage(message).help("remove or rename one of them"));
        }
    }
    let to_case = |(stem, [input, answer, transcript]): (PathBuf, [Option<PathBuf>; 3])| {
        let Some(input) = input else {
            let orphan = shown(&answer.or(transcript).unwrap_or_default());
            let help = format!("add {}.in, or remove it", shown(&stem));
            return Err(Diagnostic::usage(format!("{orphan} has no input")).help(help));
        };
        let case = Case {
            name: String::new(),
            suite: SAMPLE_SUITE.to_owned(),
            input: Content::File(input),
            answer: answer.map(Content::File),
            transcript: transcript.as_deref().map(read_text).transpose()?,
        };
        Ok((stem, case))
    };
    stems.into_iter().map(to_case).collect()
}

/// A name in the characters that every judge allows.
fn portable(name: &str) -> String {
    let safe = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' => character,
        ' ' => '-',
        _ => '_',
    };
    name.chars().map(safe).collect()
}
