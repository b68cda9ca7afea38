//! What the end-to-end tests share: temporary problems, and running the binary in them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const SUM_TOML: &str = r#"name = "Sum"
reference = "submissions/accepted/sum.c"

[auto]
count = 0

[input]
layout = '''
n
a[n]
'''
constraints = ["1 <= n <= 10", "0 <= a[i] <= 100"]

"#;

pub const SUM_C: &str = r#"#include <stdio.h>

int main(void) {
    int n;
    long long sum = 0, value;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%lld", &value) == 1) sum += value;
    printf("%lld\n", sum);
    return 0;
}
"#;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Whether a program is installed. If not, the test is skipped with a note, or fails in CI.
pub fn needs(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|dir| dir.join(program).is_file()) {
        return true;
    }
    let in_ci = env::var("CI").is_ok_and(|value| value == "true");
    assert!(!in_ci, "CI must install {program}");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Written past the harness, which hides what a passing test prints.
    let note = format!("skipped {test}: {program} is not installed\n");
    io::stderr().write_all(note.as_bytes()).unwrap();
    false
}

/// A temporary folder, removed when dropped.
pub struct Folder {
    dir: TempDir,
}

impl Folder {
    pub fn new() -> Self {
        let dir = tempfile::Builder::new().prefix("cairn-test-").tempdir();
        Self { dir: dir.unwrap() }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// A problem that asks for the sum of an array, with `extra` added to its problem.toml.
    pub fn sum_problem(extra: &str) -> Self {
        Self::with(&[
            ("problem.toml", &format!("{SUM_TOML}{extra}")),
            ("submissions/accepted/sum.c", SUM_C),
        ])
    }

    /// A copy of a folder of the checkout, without caches.
    pub fn copy_of(source: &str) -> Self {
        let folder = Self::new();
        let source = checkout().join(source);
        let kept = |entry: &walkdir::DirEntry| {
            !matches!(
                entry.file_name().to_str(),
                Some(".cairn" | ".git" | "target")
            )
        };
        for entry in WalkDir::new(&source)
            .min_depth(1)
            .into_iter()
            .filter_entry(kept)
        {
            let entry = entry.unwrap();
            let copy = folder.join(entry.path().strip_prefix(&source).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.join(name);
        match fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) => panic!("{}: {error}", path.display()),
        }
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} does not hold {from:?}");
        self.write(name, text.replace(from, to));
    }

    pub fn exists(&self, name: impl AsRef<Path>) -> bool {
        self.join(name).exists()
    }

    /// Removes a file or a whole folder.
    pub fn remove(&self, name: impl AsRef<Path>) {
        let path = self.join(name);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }

    /// Every file below a folder, by its path from there. A missing folder is empty.
    pub fn files(&self, name: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
        let root = self.join(name);
        let entries = WalkDir::new(&root).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let load = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&root).unwrap();
            (name.display().to_string(), fs::read(entry.path()).unwrap())
        };
        files.map(load).collect()
    }

    /// The `cairn` binary, ready to run in this folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cairn"));
        command
            .args(args)
            .current_dir(self.path())
            .stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn cairn(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }
}

/// A finished command. Its assertions can be chained, and show all that it printed when they fail.
pub struct Run {
    /// -1 if a signal ended it.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert!(
            self.status == status,
            "expected exit status {status}\n{self}"
        );
        self
    }

    /// On standard output or standard error.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.holds(text), "expected {text:?}\n{self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.holds(text), "did not expect {text:?}\n{self}");
        self
    }

    fn holds(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("expected one JSON document: {error}\n{self}"),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit status {}", self.status)?;
        write!(f, "--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}
