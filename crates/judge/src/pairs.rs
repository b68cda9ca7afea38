//! Reads a bare folder of inputs and answers, named as the common judges name them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, io};

use cairn_checker::text::decode;
use cairn_problem::{
    Diagnostic, Digest, Test, caps, natural_order, read_up_to, shown, walk_files, with_lf,
};
use tempfile::TempDir;

use crate::Pool;

const ANSWER_EXTENSIONS: [&str; 5] = ["ans", "out", "a", "sol", "ok"];
/// Words for an input and its answer, in the names of files and folders.
const WORDS: [(&str, &str); 5] = [
    ("input", "output"),
    ("input", "answer"),
    ("input", "expected"),
    ("in", "out"),
    ("in", "ans"),
];

pub struct Pairs {
    /// In natural order: 2 before 10.
    pub tests: Vec<Test>,
    /// Files that look like inputs but have no answer.
    pub unanswered: Vec<PathBuf>,
    _copies: Copies,
}

/// A folder, made on demand, for clean copies of files saved with a byte order mark or CRLF.
#[derive(Default)]
struct Copies(OnceLock<io::Result<TempDir>>);

impl Copies {
    fn add(&self, original: &Path, bytes: &[u8]) -> Result<PathBuf, Diagnostic> {
        let folder = self
            .0
            .get_or_init(|| TempDir::with_prefix("cairn-"))
            .as_ref();
        let folder = folder
            .map_err(|error| Diagnostic::io("write in", &env::temp_dir(), error.kind().into()))?;
        let name = Digest::of(original.as_os_str().as_encoded_bytes());
        let copy = folder.path().join(name.to_string());
        fs::write(&copy, bytes).map_err(|error| Diagnostic::io("write", &copy, error))?;
        Ok(copy)
    }
}

impl Pairs {
    pub fn read(folder: &Path, pool: &Pool) -> Result<Self, Diagnostic> {
        let (pairs, unanswered) = find(folder)?;
        if pairs.is_empty() {
            return Err(Diagnostic::usage(format!("there is no input with an answer in {}", shown(folder)))
                .help("pairs are NAME.in with NAME.ans or NAME.out, input1.txt with output1.txt, or 01 with 01.a"));
        }
        let copies = Copies::default();
        let tests = pool.try_map(&pairs, |(input, answer)| {
            load(&relative(folder, input), input, answer, &copies)
        })?;
        Ok(Self {
            tests,
            unanswered,
            _copies: copies,
        })
    }

    /// The inputs of a folder, with or without answers.
    pub fn inputs(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let (pairs, unanswered) = find(folder)?;
        let inputs: Vec<_> = pairs.into_iter().map(|it| it.0).chain(unanswered).collect();
        if inputs.is_empty() {
            return Err(
                Diagnostic::usage(format!("there is no input in {}", shown(folder)))
                    .help("an input is called NAME.in, input1.txt or 01"),
            );
        }
        Ok(inputs)
    }
}

fn relative(folder: &Path, file: &Path) -> String {
    file.strip_prefix(folder)
        .unwrap_or(file)
        .to_string_lossy()
        .into_owned()
}

type InputAndAnswer = (PathBuf, PathBuf);

/// The pairs, and the inputs without an answer.
fn find(folder: &Path) -> Result<(Vec<InputAndAnswer>, Vec<PathBuf>), Diagnostic> {
    if !folder.is_dir() {
        return Err(Diagnostic::usage(format!(
            "there is no folder {}",
            shown(folder)
        )));
    }
    let mut files = walk_files(folder)?;
    files.sort_by_cached_key(|file| natural_order(&relative(folder, file)));
    let by_name: HashMap<_, _> = files
        .iter()
        .map(|file| (relative(folder, file).to_lowercase(), file))
        .collect();

    let (mut pairs, mut unanswered) = (Vec::new(), Vec::new());
    for input in &files {
        let name = relative(folder, input).to_lowercase();
        match answer_names(&name)
            .iter()
            .find_map(|answer| by_name.get(answer))
        {
            Some(answer) => pairs.push((input.clone(), (*answer).clone())),
            None if looks_like_input(&name) => unanswered.push(input.clone()),
            None => {}
        }
    }
    Ok((pairs, unanswered))
}

fn load(name: &str, input: &Path, answer: &Path, copies: &Copies) -> Result<Test, Diagnostic> {
    let (input, input_digest, input_size) = clean_file(input, copies)?;
    let (answer, answer_digest, _) = clean_file(answer, copies)?;
    let name = match name.rsplit_once('.') {
        Some((stem, extension)) if ["in", "txt"].contains(&&*extension.to_lowercase()) => stem,
        _ => name,
    };
    let suite = name
        .rsplit_once('/')
        .map_or("tests", |(folder, _)| folder)
        .to_owned();
    Ok(Test {
        name: name.to_owned(),
        suite,
        input,
        answer,
        input_digest,
        answer_digest,
        input_size,
        subtasks: Vec::new(),
    })
}

/// The file itself, or a clean copy if it needs one; with its digest and size.
fn clean_file(path: &Path, copies: &Copies) -> Result<(PathBuf, Digest, u64), Diagnostic> {
    let bytes = read_up_to(path, caps::TEST_MIB)?;
    let (text, _) = decode(&bytes);
    let is_text = || !text.contains(&0);
    if (*text == *bytes && !text.contains(&b'\r')) || !is_text() {
        return Ok((path.to_owned(), Digest::of(&bytes), bytes.len() as u64));
    }
    let clean = with_lf(&text);
    let copy = copies.add(path, &clean)?;
    Ok((copy, Digest::of(&clean), clean.len() as u64))
}

/// What the answer to a file could be called, if that file is an input. All in lower case.
fn answer_names(name: &str) -> Vec<String> {
    let mut names = Vec::new();
    let has_no_extension = Path::new(name).extension().is_none();
    for name in [name.to_owned()].into_iter().chain(
        WORDS
            .iter()
            .flat_map(|(from, to)| with_word_replaced(name, from, to)),
    ) {
        if let Some(stem) = name
            .strip_suffix(".in")
            .or(has_no_extension.then_some(&name))
        {
            names.extend(ANSWER_EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        }
        names.push(name);
    }
    names.retain(|answer| answer != name);
    names
}

/// With the last `from` that is a whole word replaced, and with all of them.
fn with_word_replaced(name: &str, from: &str, to: &str) -> Vec<String> {
    let words = runs(name, char::is_alphabetic);
    let Some(last) = words.iter().rposition(|word| *word == from) else {
        return Vec::new();
    };
    let replace_from = |first: usize| {
        let replaced = words.iter().enumerate().map(|(at, word)| {
            if at >= first && *word == from {
                to
            } else {
                word
            }
        });
        replaced.collect()
    };
    vec![replace_from(last), replace_from(0)]
}

fn looks_like_input(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.ends_with(".in")
        || (file.starts_with("input") && file.ends_with(".txt"))
        || file.bytes().all(|it| it.is_ascii_digit())
}

/// Splits wherever `kind` changes its mind.
fn runs(text: &str, kind: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut runs, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let (run, after) = rest.split_at(
            rest.find(|it| kind(it) != kind(first))
                .unwrap_or(rest.len()),
        );
        runs.push(run);
        rest = after;
    }
    runs
}
