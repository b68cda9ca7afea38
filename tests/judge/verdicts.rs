//! Ordinary misbehaving submissions: each is in the folder of the verdict that it must get.

use std::fs;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::bench::{command, housed, programs_running};
use crate::support::{Folder, Run, needs};

/// One for each way of ending; all but two take next to no time.
const SAMPLE: [&str; 8] = [
    "AC/leaves_child.c",
    "AC/plain_c.c",
    "MLE/malloc_touch.c",
    "OLE/print_flood.c",
    "RTE/failed_assert.c",
    "RTE/segfault.c",
    "TLE/child_burns_cpu.c",
    "WA/empty_output.c",
];

fn fixtures() -> Folder {
    Folder::copy_of("tests/fixtures/verdicts")
}

#[track_caller]
fn assert_verdicts(dir: &Folder, mut command: Command, files: &[&str]) {
    let run = Run::of(command.args(["--json", "--tests", "tests"]).args(files));
    let document = run.json();
    let reports = document["submissions"]
        .as_array()
        .unwrap_or_else(|| panic!("{run}"));
    assert_eq!(reports.len(), files.len());
    for (file, report) in files.iter().zip(reports) {
        let verdict = report["verdict"].as_str().unwrap();
        // Whether 40 GB of static data links, loads or fills depends on the toolchain.
        let is_allowed = file.starts_with(verdict)
            || (file.contains("static_40gb") && ["CE", "RTE"].contains(&verdict));
        assert!(is_allowed, "{report:#}");
    }
    assert_eq!(programs_running(dir), 0);
    let left: Vec<_> = fs::read_dir(dir.join("tmp")).unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}

fn judge_all(tool: &str, wanted: impl Fn(&str) -> bool) {
    if !needs(tool) {
        return;
    }
    let dir = fixtures();
    let all = dir.files("");
    let files: Vec<_> = all
        .keys()
        .map(String::as_str)
        .filter(|file| wanted(file))
        .collect();
    assert!(!files.is_empty());
    assert_verdicts(&dir, command(&dir, ""), &files);
}

#[test]
fn c() {
    judge_all("cc", |file| file.ends_with(".c"));
}

#[test]
fn cpp() {
    judge_all("g++", |file| file.ends_with(".cpp"));
}

#[test]
fn rust() {
    judge_all("rustc", |file| file.ends_with(".rs"));
}

#[test]
fn python() {
    judge_all("python3", |file| {
        file.ends_with(".py") && !file.contains("pypy")
    });
}

#[test]
fn pypy() {
    judge_all("pypy3", |file| file.contains("pypy"));
}

#[test]
fn java() {
    judge_all("javac", |file| file.ends_with(".java"));
}

#[test]
fn javascript() {
    judge_all("node", |file| file.ends_with(".js"));
}

#[test]
fn every_language_through_the_posix_back_end() {
    if !["g++", "python3", "pypy3", "javac", "node"]
        .into_iter()
        .all(needs)
    {
        return;
    }
    let dir = fixtures();
    let all = dir.files("");
    let files: Vec<_> = all
        .keys()
        .map(String::as_str)
        .filter(|it| !it.starts_with("tests/"))
        .collect();
    assert_verdicts(&dir, command(&dir, "--isolation posix"), &files);
}

/// As on a Mac: libc++, which has no `bits/stdc++.h`, and no static linking.
#[test]
fn c_and_cpp_by_clang_through_the_posix_back_end() {
    if !needs("clang++") {
        return;
    }
    let dir = fixtures();
    dir.write(
        "config/cairn/languages.toml",
        "[c]\ntool = ['clang']\nstatic_flags = ''\n\
         [cpp]\ntool = ['clang++']\nstatic_flags = ''\nflags = '-O2 -std=gnu++20 -w -stdlib=libc++'\n",
    );
    let plain = dir.read("AC/plain_cpp.cpp");
    let body = plain.lines().filter(|it| !it.starts_with("#include"));
    let lines = Vec::from_iter(["#include <bits/stdc++.h>"].into_iter().chain(body));
    dir.write("AC/all_headers.cpp", lines.join("\n"));
    let all = dir.files("");
    let is_native = |file: &&str| file.ends_with(".c") || file.ends_with(".cpp");
    let files: Vec<_> = all.keys().map(String::as_str).filter(is_native).collect();
    assert_verdicts(&dir, command(&dir, "--isolation posix"), &files);
}

const TIGHT: &str = "--time-limit 400ms --memory-limit 32";

#[test]
fn with_limits_alone() {
    let dir = fixtures();
    assert_verdicts(
        &dir,
        command(&dir, &format!("{TIGHT} --isolation limits")),
        &SAMPLE,
    );
}

#[test]
fn as_an_ordinary_user_on_an_older_kernel() {
    const NOBODY: u32 = 65534;
    let dir = fixtures();
    // The checkout may be closed to that user.
    let copied = Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_cairn"))
        .arg(dir.path())
        .status();
    assert!(copied.unwrap().success());
    let mut command = housed(Command::new(dir.join("cairn")), &dir);
    command
        .current_dir(dir.path())
        .args(["judge", "--isolation", "abi4"])
        .args(TIGHT.split(' '));
    if rustix::process::geteuid().is_root() {
        for folder in ["", "tmp"] {
            chown(dir.join(folder), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    assert_verdicts(&dir, command, &SAMPLE);
}
