//! The submission is the outputs themselves, in a folder or a zip, matched to the tests by name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cairn_checker::text::decode;
use cairn_problem::{Diagnostic, Fault, Test, is_litter, shown, walk_files, with_lf};
use cairn_sandbox::Data;
use zip::ZipArchive;

use super::Judge;
use crate::{Judgement, Run, RunFailure, Verdict};

const EXTENSIONS: [&str; 4] = [".out", ".ans", ".txt", ".output"];

pub struct Outputs {
    path: PathBuf,
    /// Each file's path in the submission, in lower case and without its extension.
    files: Vec<(String, Stored)>,
}

enum Stored {
    File(PathBuf),
    InZip(String),
}

impl Outputs {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let mut files = Vec::new();
        if path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
            && !path.is_dir()
        {
            let zip = open_zip(path).map_err(|error| unreadable(path, error))?;
            for name in zip.file_names().flatten() {
                let plain = name.replace('\\', "/");
                if !plain.ends_with('/')
                    && !Path::new(plain.trim_start_matches("./"))
                        .iter()
                        .any(is_litter)
                {
                    files.push((key(&plain), Stored::InZip(name.into_owned())));
                }
            }
        } else {
            for file in walk_files(path)? {
                let inside = file
                    .strip_prefix(path.parent().unwrap_or(path))
                    .unwrap_or(&file);
                files.push((key(&inside.to_string_lossy()), Stored::File(file)));
            }
        }
        Ok(Self {
            path: path.to_owned(),
            files,
        })
    }

    pub(crate) fn judge(
        &self,
        judge: &Judge,
        test: &Test,
        tolerance: Option<f64>,
    ) -> Result<Judgement, Diagnostic> {
        let run = match self.output(test, judge.runner.limits().output.bytes()) {
            Ok(output) => Run {
                output,
                ..Run::default()
            },
            Err(failure) => Run {
                failure: Some(failure),
                ..Run::default()
            },
        };
        judge.judge_run(
            run,
            Data::File(&test.input),
            Data::File(&test.answer),
            tolerance,
        )
    }

    /// The output for a test, of at most `limit` bytes.
    pub fn output(&self, test: &Test, limit: u64) -> Result<Vec<u8>, RunFailure> {
        let fails = |verdict, reason| Err(RunFailure { verdict, reason });
        let stem = test.stem();
        // A file of cases/ is known by its own name too.
        let names = [stem, stem.strip_prefix("cases-").unwrap_or(stem)].map(str::to_lowercase);
        let is_for_test = |(key, _): &&(String, Stored)| {
            let mut parts = key.rsplit('/');
            let own = parts.next().unwrap_or_default();
            names.iter().any(|name| name == own) && parts.next() != Some("sample")
        };
        let stored = match self.files.iter().filter(is_for_test).collect::<Vec<_>>()[..] {
            [(_, stored)] => stored,
            [] => return fails(Verdict::WrongAnswer, format!("has no file {stem}.out")),
            ref several => {
                let names: Vec<_> = several.iter().map(|(_, stored)| stored.name()).collect();
                let reason = format!(
                    "has more than one output for this test: {}",
                    names.join(", ")
                );
                return fails(Verdict::WrongAnswer, reason);
            }
        };
        match self.read(stored, limit + 1) {
            Err(error) => fails(
                Verdict::WrongAnswer,
                format!("{} cannot be read: {error}", stored.name()),
            ),
            Ok(bytes) if bytes.len() as u64 > limit => fails(
                Verdict::OutputLimit,
                format!("{} is larger than the output limit", stored.name()),
            ),
            // Outputs are often made by hand, on any system.
            Ok(bytes) => Ok(with_lf(&decode(&bytes).0)),
        }
    }

    fn read(&self, stored: &Stored, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match stored {
            Stored::File(path) => File::open(path)?.take(limit).read_to_end(&mut bytes)?,
            Stored::InZip(name) => open_zip(&self.path)?
                .by_name(name)?
                .take(limit)
                .read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }
}

impl Stored {
    fn name(&self) -> String {
        match self {
            Self::File(path) => shown(path),
            Self::InZip(name) => name.escape_debug().to_string(),
        }
    }
}

fn key(path: &str) -> String {
    let path = path.to_lowercase();
    // Editors on Windows add .txt to a name that has an extension already.
    let path = path.strip_suffix(".txt").unwrap_or(&path);
    let stem = EXTENSIONS.iter().find_map(|it| path.strip_suffix(it));
    stem.unwrap_or(path).to_owned()
}

fn open_zip(path: &Path) -> io::Result<ZipArchive<File>> {
    Ok(ZipArchive::new(File::open(path)?)?)
}

fn unreadable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::io("read", path, error).blame(Fault::Usage)
}
