//! Follows the README and each guide as a reader would.
//!
//! A block marked `file=PATH` or `append=PATH` is saved. In a `console` block each `$` line is run, and
//! must print the lines below it, in that order; numbers and the names of derived tests may differ.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{Folder, Run, checkout, needs};

const UNITS: [&str; 5] = ["ms", "s", "B", "KiB", "MiB"];

fn outline(line: &str) -> String {
    let words = line
        .split_whitespace()
        .filter(|it| !UNITS.contains(&it.trim_end_matches([',', ';', ':'])));
    let vague = |word: &str| match word.contains(|it: char| it.is_ascii_digit()) {
        true => "#".to_owned(),
        false => word.to_owned(),
    };
    let mut words: Vec<_> = words.map(vague).collect();
    words.dedup();
    words.join(" ")
}

struct Reader {
    dir: Folder,
    here: PathBuf,
    commands: usize,
}

impl Reader {
    fn run(&mut self, command: &str, expected: &[&str]) {
        if let Some(folder) = command.strip_prefix("cd ") {
            self.here = self.here.join(folder);
            return assert!(self.here.is_dir(), "{command}");
        }
        let binaries = Path::new(env!("CARGO_BIN_EXE_cairn")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let run = Run::of(
            Command::new("sh")
                .args(["-c", &format!("{{ {command}; }} 2>&1")])
                .current_dir(&self.here)
                .env("PATH", path)
                .env("XDG_CACHE_HOME", self.dir.join(".cache"))
                .env_remove("CLICOLOR_FORCE")
                .stdin(Stdio::null()),
        );
        let mut printed = run.stdout.lines().map(outline);
        for line in expected.iter().filter(|it| !["", "…"].contains(&it.trim())) {
            assert!(
                printed.any(|it| it == outline(line)),
                "`{command}` does not print `{line}`: {run}"
            );
        }
        if expected.is_empty() {
            run.exits(0);
        }
        self.commands += 1;
    }

    fn read(&mut self, label: &str, block: &str) {
        match label.split_once(' ').and_then(|it| it.1.split_once('=')) {
            Some(("file", name)) => self.dir.write(self.here.join(name), block),
            Some(("append", name)) => {
                let path = self.here.join(name);
                self.dir.write(&path, self.dir.read(&path) + block);
            }
            _ if label == "console" => {
                for step in format!("\n{block}").split("\n$ ").skip(1) {
                    let lines: Vec<_> = step.lines().collect();
                    self.run(lines[0], &lines[1..]);
                }
            }
            // These build and install Cairn, which CI does by other means.
            _ => assert!(
                block.starts_with("cargo "),
                "nothing runs this block:\n{block}"
            ),
        }
    }
}

fn follow(page: &str) {
    if !(needs("g++") && needs("python3")) {
        return;
    }
    const PACKAGE: &str = "docs/guides/old-package";
    let dir = Folder::new();
    for (name, bytes) in Folder::copy_of(PACKAGE).files("") {
        dir.write(Path::new(PACKAGE).join(name), bytes);
    }
    let mut reader = Reader {
        here: dir.path().to_owned(),
        dir,
        commands: 0,
    };
    let text = fs::read_to_string(checkout().join(page)).unwrap();
    for block in text.split("```").skip(1).step_by(2) {
        let (label, block) = block.split_once('\n').unwrap();
        reader.read(label, block);
    }
    assert!(reader.commands > 0);
}

#[test]
fn readme() {
    follow("README.md");
}

#[test]
fn setter() {
    follow("docs/guides/setter.md");
}

#[test]
fn olympiad() {
    follow("docs/guides/olympiad.md");
}

#[test]
fn package() {
    follow("docs/guides/package.md");
}

#[test]
fn contestant() {
    follow("docs/guides/contestant.md");
}

#[test]
fn teacher() {
    follow("docs/guides/teacher.md");
}
