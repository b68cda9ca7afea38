//! What these tests share: short C programs, and judging with nothing of the user's involved.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Run};

/// A C program with this body for `main`, and `burn(ms)` to use CPU time.
pub fn c(body: &str) -> String {
    let headers = [
        "assert", "stdio", "stdlib", "string", "sys/mman", "time", "unistd",
    ];
    let includes = headers
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    let burn = "void burn(long ms) { while (clock() < ms * (CLOCKS_PER_SEC / 1000)) {} }";
    format!("{includes}{burn}\nint main(int argc, char **argv) {{\n{body}\n}}\n")
}

/// A C program that reads the number `n` and then does `body`.
pub fn reading(body: &str) -> String {
    c(&format!(
        "int n; if (scanf(\"%d\", &n) != 1) return 9;\n{body}"
    ))
}

/// Reads a number and prints it.
pub fn echo() -> String {
    reading(r#"printf("%d\n", n);"#)
}

/// No problem.toml; one test in `tests/`, whose input and answer are both 1.
pub fn one_test() -> Folder {
    Folder::with(&[("tests/1.in", "1\n"), ("tests/1.ans", "1\n")])
}

/// A problem whose tests `secret/cases-N` have N as both input and answer.
pub fn echo_problem(extra: &str, numbers: impl IntoIterator<Item = u32>) -> Folder {
    let dir = Folder::with(&[(
        "problem.toml",
        &format!("name = \"Echo\"\n[input]\n{extra}"),
    )]);
    for number in numbers {
        dir.write(format!("cases/{number}.in"), format!("{number}\n"));
        dir.write(format!("cases/{number}.ans"), format!("{number}\n"));
    }
    dir
}

/// Keeps the cache, the settings and the working folders inside `dir`.
pub fn housed(mut command: Command, dir: &Folder) -> Command {
    fs::create_dir_all(dir.join("tmp")).unwrap();
    command
        .env("XDG_CACHE_HOME", dir.join("cache"))
        .env("XDG_CONFIG_HOME", dir.join("config"));
    command.env("TMPDIR", dir.join("tmp"));
    command
}

/// `cairn judge` with these words after it.
pub fn command(dir: &Folder, words: &str) -> Command {
    let mut command = housed(dir.command(&["judge"]), dir);
    command.args(words.split_whitespace());
    command
}

pub fn judge(dir: &Folder, words: &str) -> Run {
    Run::of(&mut command(dir, words))
}

/// The first submission in the JSON document.
#[track_caller]
pub fn report(dir: &Folder, words: &str) -> Value {
    let run = judge(dir, &format!("--json {words}"));
    let report = run.json()["submissions"][0].take();
    assert!(report.is_object(), "{run}");
    report
}

#[track_caller]
pub fn assert_verdict(dir: &Folder, words: &str, verdict: &str) -> Value {
    let report = report(dir, words);
    assert_eq!(report["verdict"], verdict, "judge {words}: {report:#}");
    report
}

/// One field of each test of a report.
pub fn column(report: &Value, field: &str) -> Vec<Value> {
    let tests = report["tests"].as_array().unwrap();
    tests.iter().map(|test| test[field].clone()).collect()
}

/// How many processes run a program that was built in `dir`.
pub fn programs_running(dir: &Folder) -> usize {
    let folder = dir.path().to_str().unwrap();
    if cfg!(target_os = "macos") {
        let found = Run::of(Command::new("pgrep").args(["-f", &format!("{folder}.*/builds/")]));
        return found.stdout.lines().count();
    }
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let lines = processes.filter_map(|it| fs::read_to_string(it.path().join("cmdline")).ok());
    lines
        .filter(|line| line.contains(folder) && line.contains("/builds/"))
        .count()
}
